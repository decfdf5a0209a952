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
from functions.documents.stories import part_addresses
from functions.documents.word.fields.field import Fields
from ontology.errors import listing

_ACTIVE_PARTS = {
    "vbaProject": "A macro project is new or changed, and its code was not compared.",
    "xlMacrosheet": "A sheet of Excel 4 macros is new or changed.",
    "xlIntlMacrosheet": "A sheet of Excel 4 macros is new or changed.",
    "oleObject": "An embedded object is new or changed.",
    "package": "An embedded file is new or changed.",
    "control": "An ActiveX control is new or changed.",
    "activeXControlBinary": "An ActiveX control is new or changed.",
    "aFChunk": "Content that Word imports on opening is new or changed, and was not compared.",
    "extensibility": "The file's own ribbon, which can run macros, is new or changed.",
    "webextension": "An add-in is new or changed.",
    "connections": "A data connection, which fetches from outside the file, is new or changed.",
}
_FETCHING_FIELD = re.compile(
    r"\s*(INCLUDE\w*|IMPORT|LINK|DDE\w*|DATABASE|HYPERLINK(?!\s+\\l)|MACROBUTTON|RD)\b", re.I
)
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
    message: str
    content: bytes = b""
    """What tells it from another finding that has the same message."""


def active_content_alerts(old: Package | None, new: Package) -> Iterator[Alert]:
    """Yield an alert for each macro, embedded object, link or fetching field that is new."""
    if findings := list(_findings(new, old)):
        known = {(each.message, each.content) for each in _findings(old, new)} if old else set()
        addresses = part_addresses(new)
        by_place: dict[Address, dict[str, None]] = {}
        for owner, message, content in findings:
            if (message, content) not in known:
                by_place.setdefault(addresses.get(owner, WHOLE_FILE), {})[message] = None
        for address, messages in by_place.items():
            yield Alert(address, listing(list(messages), 8, separator=" "))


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
            yield _Finding(owner, f"A new link leads to {each.target!r}.")
        else:
            yield _Finding(owner, f"The file now loads content from {each.target!r}.")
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
            message = f"The new formula {excerpt(formula, 120)} can reach outside the file."
            yield _Finding(part, message)
    if (root := outline_tree(package, part)) is None:
        return
    for code in (each.instruction.strip() for each in Fields(root).all):
        if _FETCHING_FIELD.match(code):
            yield _Finding(part, f"The new field {excerpt(code, 120)} can reach outside the file.")
    for link in root.iter("{*}hlinkClick", "{*}hlinkHover", "{*}hlinkMouseOver"):
        if (action := link.get("action", "")).startswith(_RUNS_A_PROGRAM):
            yield _Finding(part, f"A click or a pointer on a shape now runs {action!r}.")


def _fetching_formulas(xml: bytes) -> Iterator[str]:
    capitals = xml.upper() if b"(" in xml else b""
    if b"|" not in xml and not any(each in capitals for each in _FETCHING_CALLS):
        return  # Looking for these is many times quicker than going through the formulas.
    for formula in dict.fromkeys(_FORMULA.findall(xml)):
        if _FETCHING_FORMULA.search(formula):
            yield formula.decode(errors="replace")
