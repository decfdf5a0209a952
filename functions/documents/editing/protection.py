"""Tells what a file asks of those who edit it. Office enforces that, and our helpers do not."""

from collections.abc import Iterator
from typing import NamedTuple

from functions.documents.opc.package import Package
from functions.documents.opc.relationships import ROOT
from functions.documents.opc.xml import is_true, word_attribute

_WHAT_WORD_ALLOWS = {
    "readOnly": "no changes",
    "comments": "only comments",
    "forms": "only the filling in of forms",
    "trackedChanges": "only tracked changes",
}
_PASSWORD_ATTRIBUTES = {"hash", "hashValue", "hashData", "reservationPassword"}


class Protection(NamedTuple):
    note: str
    """What to say of an edit that goes against it."""
    kind: str = ""
    """How Word restricts editing, such as "forms" or "trackedChanges", if that is what it does."""


def protections_of(package: Package) -> list[Protection]:
    """Return a file's protections. This is a `Package.view`, and no helper's edit alters it."""
    return [*_restrictions(package), *map(Protection, _other_notes(package))]


def tracks_changes(package: Package) -> bool:
    """Return whether a file is a document that has Track Changes on."""
    settings = map(package.xml, package.related(package.main, "settings"))
    flags = (flag for root in settings for flag in root.iterfind("{*}trackRevisions"))
    return any(is_true(word_attribute(flag) or "true") for flag in flags)


def _other_notes(package: Package) -> Iterator[str]:
    if any(package.related(each, "signature") for each in package.related(ROOT, "origin")):
        yield "This edit breaks the file's digital signature. It must be signed again."
    if _has_modify_password(package):
        yield "The file is protected by a password to modify it. It was edited all the same."
    if _is_marked_as_final(package):
        yield "The file is marked as final. It was edited all the same."


def _restrictions(package: Package) -> Iterator[Protection]:
    for part in package.related(package.main, "settings"):
        protection = package.xml(part).find("{*}documentProtection")
        kind = word_attribute(protection, "edit") or ""
        if is_true(word_attribute(protection, "enforcement")) and kind in _WHAT_WORD_ALLOWS:
            yield Protection(
                f"The document is protected, and allows {_WHAT_WORD_ALLOWS[kind]}. It was edited "
                "all the same.",
                kind,
            )


def _has_modify_password(package: Package) -> bool:
    roots = map(package.xml, [package.main, *package.related(package.main, "settings")])
    names = ("{*}writeProtection", "{*}modifyVerifier", "{*}fileSharing")
    return any(
        attribute.rpartition("}")[2] in _PASSWORD_ATTRIBUTES
        for root in roots
        for element in root.iterchildren(*names)
        for attribute in element.attrib
    )


def _is_marked_as_final(package: Package) -> bool:
    parts = package.related(ROOT, "custom-properties", "customProperties")
    return any(
        is_true(package.xml(part).findtext("{*}property[@name='_MarkAsFinal']/*"))
        for part in parts
        if b"_MarkAsFinal" in package.read(part)
    )
