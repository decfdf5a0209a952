"""Gives back to a version what openpyxl dropped or rewrote on saving it, which nobody meant."""

from functions.documents.errors import CannotEdit
from functions.documents.files import Edited, File, content_of
from functions.documents.opc.package import Package
from functions.documents.opc.relationships import ROOT
from functions.documents.opening import open_package
from ontology.errors import InvalidValue

_NOTE = (
    "One version was saved by openpyxl, which drops or rewrites parts of a workbook. Only the "
    "edits that were made in it were merged."
)


def restored(base: File, side: File) -> Edited | None:
    """Return the base with the edits of a side that openpyxl made from it, or else None."""
    old, new = open_package(base), open_package(side)
    # In an undo the side is older than the base, and what it lacks is meant to go.
    if not _is_from_openpyxl(new) or _is_from_openpyxl(old) or _saved_at(new) < _saved_at(old):
        return None
    from functions.documents.workbook.merging.reapplying import reapply  # It imports openpyxl.

    try:
        result = reapply(content_of(base)[0], content_of(side)[0])
    except (CannotEdit, InvalidValue):
        return None
    return Edited(result.data, content_of(side)[1], [_NOTE, *result.notes])


def _is_from_openpyxl(package: Package) -> bool:
    parts = package.related(ROOT, "extended-properties")
    return package.kind == "workbook" and any(b"Openpyxl" in package.read(x) for x in parts)


def _saved_at(package: Package) -> str:
    """Return the second in which a file was saved, as text that sorts by time."""
    parts = package.related(ROOT, "core-properties")
    time = package.xml(parts[0]).findtext("{*}modified", "") if parts else ""
    return time[: len("2026-01-31T12:00:00")]
