"""Tells what a file asks of those who edit it. Office enforces that, and our helpers do not."""

from collections.abc import Iterator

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


def protection_notes(package: Package, is_tracked: bool) -> Iterator[str]:
    """Yield a note for each protection that an edit of this file goes against."""
    if any(package.related(each, "signature") for each in package.related(ROOT, "origin")):
        yield "This edit breaks the file's digital signature. It must be signed again."
    if allowed := _restriction(package, is_tracked):
        yield f"The document is protected, and allows {allowed}. It was edited all the same."
    if _has_modify_password(package):
        yield "The file is protected by a password to modify it. It was edited all the same."
    if _is_marked_as_final(package):
        yield "The file is marked as final. It was edited all the same."


def _restriction(package: Package, is_tracked: bool) -> str | None:
    for part in package.related(package.main, "settings"):
        protection = package.xml(part).find("{*}documentProtection")
        kind = word_attribute(protection, "edit") or ""
        is_obeyed = is_tracked and kind == "trackedChanges"
        if is_true(word_attribute(protection, "enforcement")) and not is_obeyed:
            return _WHAT_WORD_ALLOWS.get(kind)
    return None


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
