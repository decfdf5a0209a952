"""Compares and describes parts without following their XML: pictures, macros, embedded files."""

from __future__ import annotations

import hashlib
import re
from collections import Counter
from contextlib import suppress
from io import BytesIO
from typing import TYPE_CHECKING

from functions.documents.compare import phrases
from functions.documents.compare.changes import Alert, Difference
from functions.documents.compare.markup import Term
from functions.documents.compare.versions import Version
from functions.documents.errors import UnreadableFile
from functions.documents.opc.package import Package
from functions.documents.paragraphs.paragraph import Paragraph
from functions.documents.paragraphs.story import Story
from ontology.errors import counted

if TYPE_CHECKING:
    from functions.documents.compare.parts.pair import PartPair

# In a sheet of a million rows, searching the bytes is far quicker than parsing them.
_PREFIXED_ATTRIBUTE = re.compile(
    rb""":(?:id|embed|link|pict|href|relid|blip|dm|lo|qs|cs)\s*=\s*["']([^"']*)"""
)


def is_xml(package: Package, part: str) -> bool:
    """Return whether a part is XML that Office reads, rather than a picture or other data."""
    content_type = package.content_type(part) or ""
    if content_type.startswith("image/"):
        return False
    return content_type.endswith(("xml", "vmlDrawing")) or part.endswith((".xml", ".vml"))


def are_well_formed(parts: PartPair) -> bool:
    """Return whether both parts can be parsed. Excel's VML often cannot."""
    try:
        parts.comparison.old.package.xml(parts.old)
        parts.comparison.new.package.xml(parts.new)
    except UnreadableFile:
        return False
    return True


def compare_bytes(parts: PartPair) -> None:
    """Report that a part's content changed. For an embedded Office file, say how."""
    if parts.has_same_bytes:
        return
    comparison, term = parts.comparison, parts.term
    old, new = comparison.old.package.read(parts.old), comparison.new.package.read(parts.new)
    kind = (term.kind or "setting") if term else "other"
    diff = comparison.compare_embedded(old, new)
    if diff is None:
        what = "" if _picture_size(new) else ", whose content was not compared"
        comparison.add(parts.address, kind, describe_bytes(old), describe_bytes(new) + what)
    elif diff.changes:
        inside = _inside(diff.changes, is_chart_data=parts.address.has("chart"))
        comparison.add(parts.address, kind, None, f"changed inside: {inside}")
        comparison.report.alerts += [Alert(parts.address, each) for each in diff.warnings]


def _inside(changes: list[Difference], *, is_chart_data: bool) -> str:
    """List an embedded file's changes. How a chart's own workbook would print is only counted."""
    listed = [each.in_full() for each in changes if not (is_chart_data and _is_set_up(each))]
    if others := len(changes) - len(listed):
        listed.append(f"{counted(others, 'change')} to its formats and settings")
    return "; ".join(listed)


def _is_set_up(change: Difference) -> bool:
    is_property = change.location.has("properties", "custom properties")
    return change.kind in ("format", "setting") and not is_property


def describe_bytes(content: bytes) -> str:
    """Return the size of some content, and enough of its hash to tell it from other content."""
    size = _picture_size(content)
    pixels = f"{size[0]} x {size[1]} pixels, " if size else ""
    return f"{pixels}{len(content):,} bytes (SHA-256 {hashlib.sha256(content).hexdigest()[:12]})"


def describe_part(version: Version, part: str, term: Term | None, *, with_content: bool) -> str:
    """Return what a part is and, if wanted, what it says."""
    name = term.label if term else f"part {part!r}"
    package = version.package
    if not is_xml(package, part):
        return f"{name} of {describe_bytes(package.read(part))}"
    try:
        root = version.root(part)
    except UnreadableFile:
        return f"{name} of {describe_bytes(package.read(part))}"
    if term and term.describe:
        return term.describe(root)
    if term and not term.kind:
        owned = Counter(x.type for x in package.relationships(part) if version.is_owned(x))
        return phrases.labelled(name, [f"with {counted(n, type)}" for type, n in owned.items()])
    if with_content and not root.is_empty:
        return f"{name} with {phrases.describe(root) if term else phrases.as_xml(root)}"
    return name


def paragraphs_in(version: Version, part: str) -> list[Paragraph]:
    """Return the paragraphs that have text in a part, if it is a story such as a header."""
    if part not in version.addresses or not is_xml(version.package, part):
        return []
    story = Story(version.package, part, version.addresses[part])
    return [each for each in story.paragraphs if each.text.strip() and not each.is_copy]


def relationship_ids_in(version: Version, part: str) -> set[str]:
    """Return the relationship ids that a part uses. For a workbook's part, there may be others."""
    package = version.package
    if package.kind != "workbook" and is_xml(package, part):
        with suppress(UnreadableFile):
            return {id for ids in version.root(part).source.references.values() for id in ids}
    return possible_relationship_ids(package, part)


def possible_relationship_ids(package: Package, part: str) -> set[str]:
    """Return the values of those attributes of a part that can hold a relationship's id."""
    if not is_xml(package, part):
        return set()
    return {each.decode("latin-1") for each in _PREFIXED_ATTRIBUTE.findall(package.read(part))}


def _picture_size(content: bytes) -> tuple[int, int] | None:
    from PIL import Image

    try:
        return Image.open(BytesIO(content)).size
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return None
