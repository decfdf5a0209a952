"""Warns of what can run or fetch from a file, and of a signature that no longer holds."""

import hashlib
import re
from collections.abc import Iterator
from typing import NamedTuple

from functions.documents.addresses import WHOLE_FILE, Address
from functions.documents.compare.changes import Alert
from functions.documents.compare.losses import outline_tree
from functions.documents.compare.units import excerpt
from functions.documents.opc.package import Package
from functions.documents.opc.relationships import ROOT, Relationship, listing_of
from functions.documents.stories import part_addresses, stories_of
from functions.documents.word.fields.field import Fields
from ontology.errors import listing

_ACTIVE_PARTS = {
    "vbaProject": "a macro project, whose code was not compared",
    "xlMacrosheet": "a sheet of Excel 4 macros",
    "xlIntlMacrosheet": "a sheet of Excel 4 macros",
    "oleObject": "an embedded object",
    "package": "an embedded file",
    "control": "an ActiveX control",
    "activeXControlBinary": "an ActiveX control",
    "aFChunk": "content that Word imports on opening, which was not compared",
    "extensibility": "a ribbon of its own, which can run macros",
    "webextension": "an add-in",
    "connections": "a data connection, which fetches from outside the file",
}
_FETCHING_FIELD = re.compile(
    r"\s*(INCLUDE\w*|IMPORT|LINK|DDE\w*|DATABASE|HYPERLINK(?!\s+\\l)|MACROBUTTON|RD)\b", re.I
)
_PLAIN_LINK = re.compile(r'HYPERLINK\s+"([^"]+)"(?:\s+\\[a-z](?:\s+"[^"]*")?)*')
_FETCHING_CALLS = (
    b"WEBSERVICE( HYPERLINK( IMAGE( RTD( STOCKHISTORY( REGISTER.ID( CALL( EXEC(".split()
)
_FETCHING_FORMULA = re.compile(
    b"|".join([*map(re.escape, _FETCHING_CALLS), rb"\|['\w][^!<]*!"]), re.IGNORECASE
)
_FORMULA = re.compile(rb"<(?:\w+:)?(?:f|definedName)(?:\s[^>]*)?(?<!/)>([^<]+)")
_RUNS_A_PROGRAM = ("ppaction://program", "ppaction://macro", "ppaction://ole")


class _Finding(NamedTuple):
    owner: str
    phrase: str
    """What it is, as in "an add-in"."""
    content: bytes = b""
    """What tells it from another finding that has the same phrase."""


def active_content_alerts(old: Package | None, new: Package) -> Iterator[Alert]:
    """Yield an alert for each macro, embedded object, link or fetching field that is new."""
    if findings := list(_findings(new, old)):
        earlier = list(_findings(old, new)) if old else []
        if old and old.kind == "document":
            earlier += _deleted_links(old)
        known = {(each.phrase, each.content) for each in earlier}
        addresses = part_addresses(new)
        by_place: dict[Address, dict[str, None]] = {}
        for owner, phrase, content in findings:
            if (phrase, content) not in known:
                by_place.setdefault(addresses.get(owner, WHOLE_FILE), {})[phrase] = None
        opening = "This is new or changed:" if old else "It has"
        for address, phrases in by_place.items():
            yield Alert(address, f"{opening} {listing(list(phrases), 8, separator='; ')}.")


def signature_alerts(old: Package, new: Package) -> Iterator[Alert]:
    """Yield an alert if the old file was signed. The caller has found that the new one differs."""
    if old.related(ROOT, "origin"):
        what = "no longer holds" if new.related(ROOT, "origin") else "is removed"
        yield Alert(WHOLE_FILE, f"The file's digital signature {what}. It must be signed again.")


def _findings(package: Package, other: Package | None) -> Iterator[_Finding]:
    """Yield the active content of a file, leaving out some that the other certainly shares."""
    differing = set(package.differing_from(other))
    for owner in (ROOT, *sorted(package.reachable_from())):
        for each in package.relationships(owner):
            yield from _of_relationship(package, owner, each)
        if owner in differing or listing_of(owner) in differing:
            yield from _of_content(package, owner)


def _of_relationship(package: Package, owner: str, each: Relationship) -> Iterator[_Finding]:
    if each.is_external and not each.target.startswith("#"):
        if each.type == "hyperlink":
            yield _Finding(owner, f"a link to {each.target!r}")
        else:
            yield _Finding(owner, f"a link that loads content from {each.target!r}")
    elif each.target in package and _is_active(package, owner, each):
        digest = hashlib.sha256(package.read(each.target)).digest()
        yield _Finding(owner, _ACTIVE_PARTS[each.type], digest)


def _is_active(package: Package, owner: str, each: Relationship) -> bool:
    """Return whether a part can run or be opened. A chart's own workbook is only its data."""
    if each.type == "package" and each.target.endswith(".xlsx"):
        return "chart" not in (package.content_type(owner) or "")
    return each.type in _ACTIVE_PARTS


def _of_content(package: Package, part: str) -> Iterator[_Finding]:
    if package.kind == "workbook" and part.endswith(".xml"):
        for formula in _fetching_formulas(package.read(part)):
            phrase = f"the formula {excerpt(formula, 120)}, which can reach outside the file"
            yield _Finding(part, phrase)
    if (root := outline_tree(package, part)) is None:
        return
    for code in (each.instruction.strip() for each in Fields(root).all):
        if _FETCHING_FIELD.match(code):
            yield _Finding(part, _phrase_for_field(code))
    for link in root.iter("{*}hlinkClick", "{*}hlinkHover", "{*}hlinkMouseOver"):
        if (action := link.get("action", "")).startswith(_RUNS_A_PROGRAM):
            yield _Finding(part, f"a shape that runs {action!r} on a click or a pointer")


def _phrase_for_field(code: str) -> str:
    if link := _PLAIN_LINK.fullmatch(code):
        return f"a link to {link[1]!r}"
    return f"the field {excerpt(code, 120)}, which can reach outside the file"


def _deleted_links(package: Package) -> Iterator[_Finding]:
    """Yield the links in Word's tracked deletions, which are not new when those are rejected."""
    for story in package.view(stories_of):
        for field in Fields(story.root).all:
            code = "".join(each.text or "" for each in field.other_nodes).strip()
            if _PLAIN_LINK.fullmatch(code):
                yield _Finding(story.part, _phrase_for_field(code))


def _fetching_formulas(xml: bytes) -> Iterator[str]:
    capitals = xml.upper() if b"(" in xml else b""
    if b"|" not in xml and not any(each in capitals for each in _FETCHING_CALLS):
        return  # Looking for these is many times quicker than going through the formulas.
    for formula in dict.fromkeys(_FORMULA.findall(xml)):
        if _FETCHING_FORMULA.search(formula):
            yield formula.decode(errors="replace")
