"""Compares what lies outside the parts' XML trees: stray parts, content types and the zip."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from functions.documents.addresses import WHOLE_FILE, address_of_part
from functions.documents.compare.parts import opaque
from functions.documents.compare.versions import Version
from functions.documents.opc.content_types import CONTENT_TYPES
from functions.documents.opc.package import Package
from functions.documents.opc.relationships import ROOT, listing_of
from functions.documents.opc.xml import Element, parse, tag_of

if TYPE_CHECKING:
    from functions.documents.compare.comparison import Comparison
    from functions.documents.compare.parts.pair import PartPair

# In UTF-8 or UTF-16, and not the declaration at the start.
_COMMENT_OR_INSTRUCTION = re.compile(rb"<\0?(?:!\0?-|\?(?!\0?x\0?m\0?l\0?\s))")
_RELATIONSHIPS_TYPE = "application/vnd.openxmlformats-package.relationships+xml"
_TARGET_MODES = (None, "Internal", "External")
_LISTED_ATTRIBUTES = {  # The first one identifies an entry.
    "Relationships": (),
    "Relationship": ("Id", "Type", "Target", "TargetMode"),
    "Types": (),
    "Default": ("Extension", "ContentType"),
    "Override": ("PartName", "ContentType"),
}


def compare_stray_parts(comparison: Comparison) -> None:
    """Report the parts that no comparer has reached, such as those that nothing refers to."""
    old, new = comparison.old, comparison.new
    in_use = old.package.reachable_from()
    for part in dict.fromkeys([*_unaccounted(old), *_unaccounted(new)]):
        if part in old.accounted_for and part in new.accounted_for:
            continue  # One of the earlier ones led to it.
        if part in old.package and part in new.package:
            comparison.compare_parts(part, part, "", WHOLE_FILE)
        elif part in new.package:
            what = opaque.describe_part(new, part, None, with_content=True)
            comparison.add(address_of_part(part), "other", None, f"{what} added")
        elif part in in_use:  # Office and the libraries all drop a part that nothing refers to.
            what = opaque.describe_part(old, part, None, with_content=False)
            comparison.add(address_of_part(part), "other", None, f"{what} removed")


def compare_content_types(parts: PartPair) -> None:
    """Report a change in how a part is labelled, which decides how Office treats it."""
    comparison = parts.comparison
    before = comparison.old.package.content_type(parts.old)
    after = comparison.new.package.content_type(parts.new)
    is_replaced = not opaque.is_xml(comparison.new.package, parts.new) and not parts.has_same_bytes
    if before != after and not is_replaced:
        comparison.add(parts.address, "setting", f"content type {before}", f"content type {after}")


def compare_comments(parts: PartPair) -> None:
    """Report a change in the XML comments and processing instructions, which no reader sees."""
    comparison = parts.comparison
    before = _comments_in(comparison.old.package.read(parts.old))
    after = _comments_in(comparison.new.package.read(parts.new))
    if before != after:
        comparison.add(parts.address, "other", before, after or "removed")


def compare_zips(comparison: Comparison) -> None:
    """Report a change in the file's form, in the zip's comment, or in its shadowed entries."""
    old, new = comparison.old.package, comparison.new.package
    if old.is_strict != new.is_strict:
        forms = ("Strict Open XML" if x.is_strict else "ordinary Open XML" for x in (old, new))
        comparison.add(WHOLE_FILE, "setting", *forms)
    if old.archive.comment != new.archive.comment:
        comments = (f"zip comment {each.archive.comment!r}" for each in (old, new))
        comparison.add(WHOLE_FILE, "other", *comments)
    before, after = _shadowed_entries(old), _shadowed_entries(new)
    if before != after:
        comparison.add(WHOLE_FILE, "other", before, after or "removed")


def compare_listings(comparison: Comparison) -> None:
    """Report whatever the lists of relationships and content types hold besides their entries."""
    old, new = comparison.old.package, comparison.new.package
    before, after = _oddities_in_listings(old, new), _oddities_in_listings(new, old)
    if before != after:
        comparison.add(WHOLE_FILE, "other", before, after or "removed")


def _oddities_in_listings(package: Package, other: Package) -> str | None:
    found = []
    if (content_type := package.content_type(listing_of(ROOT))) != _RELATIONSHIPS_TYPE:
        found.append(f"relationships have the content type {content_type}")
    for part in package.differing_from(other):
        if part == CONTENT_TYPES or part.endswith(".rels"):
            found += _oddities_in(package.xml(part))
            found += filter(None, [_comments_in(package.read(part))])
    return f"in the lists of parts: {'; '.join(sorted(found))}" if found else None


def _oddities_in(listing: Element) -> Iterator[str]:
    seen = set()
    for each in listing.iter("{*}*"):
        usual = _LISTED_ATTRIBUTES.get(tag_of(each))
        key = usual and (each.tag, each.get(usual[0]))
        text = f"{each.text or ''}{each.tail or ''}".strip()
        is_usual = usual is not None and set(each.keys()) <= set(usual)
        if not is_usual or text or key in seen or each.get("TargetMode") not in _TARGET_MODES:
            yield f"<{each.tag!s} {dict(each.items())}>{text}"
        seen.add(key)


def _unaccounted(version: Version) -> list[str]:
    names = version.package.names
    listings = {listing_of(each).lower() for each in (ROOT, *names)}
    own = listings | {CONTENT_TYPES.lower()}
    return [x for x in names if x not in version.accounted_for and x.lower() not in own]


def _comments_in(xml: bytes) -> str | None:
    if not _COMMENT_OR_INSTRUCTION.search(xml):
        return None
    found = parse(xml, keep_comments=True).xpath("//comment() | //processing-instruction()")
    return " ".join(map(str, found)) or None


def _shadowed_entries(package: Package) -> str | None:
    """Describe the entries that are no parts: folders with content, and those whose name recurs."""
    left = Counter(each.name.lower() for each in package.archive.entries)
    shadowed = []
    for entry in package.archive.entries:
        left[entry.name.lower()] -= 1
        if left[entry.name.lower()] or (entry.name.endswith("/") and entry.info.file_size):
            shadowed.append(f"{entry.name!r} of {opaque.describe_bytes(entry.read())}")
    return f"extra zip entry {', '.join(sorted(shadowed))}" if shadowed else None
