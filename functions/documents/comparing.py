"""`diff`: everything that differs between two files."""

from collections.abc import Callable
from functools import partial

from functions.documents.addresses import WHOLE_FILE
from functions.documents.compare.active_content import active_content_alerts, signature_alerts
from functions.documents.compare.changes import Alert, Diff, Difference, distinct
from functions.documents.compare.comparison import CompareEmbedded, Comparison
from functions.documents.compare.losses import losses_in
from functions.documents.errors import UnreadableFile
from functions.documents.files import File, content_of, source_of
from functions.documents.formats import Kind, kind_by_name, looks_like_office
from functions.documents.opc.package import Package
from functions.documents.other_files.comparing import compare_other_files
from functions.documents.reading.concealment import newly_concealed
from functions.documents.slides.comparing.decks import compare_decks
from functions.documents.word.comparing.documents import compare_documents
from functions.documents.workbook.comparing.cells.contents import ChangedSheets
from functions.documents.workbook.comparing.effect.audit import alerts_for_new_workbook
from functions.documents.workbook.comparing.workbooks import (
    compare_with_sheets,
    compare_without_copies,
    compare_workbooks,
)
from ontology.errors import InvalidValue, LimitExceeded

_Comparer = Callable[[Package, Package, CompareEmbedded], Comparison]
_COMPARERS: dict[Kind, _Comparer] = {
    "document": compare_documents,
    "deck": compare_decks,
    "workbook": compare_workbooks,
}
_DEEPEST_EMBEDDING = 2


def diff(before: File, after: File) -> Diff:
    """Return everything that differs between two files, in a reviewer's words.

    The result has `.changes`, each with an `.address`, a `.kind`, `.before` and `.after`;
    `.losses`, which is what `after` has fewer of; and `.warnings` of what a reader would miss.
    """
    old, new = office_package(before), office_package(after)
    if old and new:
        return compare(old, new)
    (old_data, old_name), (new_data, new_name) = content_of(before), content_of(after)
    if (old or new) and not (new_name if old else old_name):
        # Bare bytes beside an Office file were meant as one too. Opening them says what is wrong.
        return compare(old or Package(old_data), new or Package(new_data))
    return compare_other_files(old_data, new_data, old_name, new_name)


def compare(old: Package, new: Package, depth: int = 0, *, is_by_code: bool = False) -> Diff:
    """Return the diff of two Office files.

    `depth` is how deeply they are embedded in others. With `is_by_code`, the new file is not
    believed when it says that Office saved it.
    """
    comparison = _comparison(old, new, depth, _COMPARERS[old.kind])
    changes = comparison.report.changes()
    if not changes:
        return Diff([])
    alerts = [
        *_concealment_alerts(old, new),
        *(each for each in comparison.report.alerts if is_by_code or not each.is_only_for_code),
        *active_content_alerts(old, new),
        *signature_alerts(old, new),
    ]
    return Diff(changes, losses_in(comparison), distinct(alerts))


def differences_between(old: Package, new: Package) -> list[Difference]:
    """Return only the changes of `compare`, with no new sheet shown as a copy of another."""
    comparer = compare_without_copies if old.kind == "workbook" else _COMPARERS[old.kind]
    return _comparison(old, new, 0, comparer).report.changes()


def compare_cells(old: Package, new: Package) -> tuple[list[Difference], ChangedSheets]:
    """Return the changes of `compare` for two workbooks, and each sheet's changed cells."""
    comparison, sheets = compare_with_sheets(old, new, partial(_compare_embedded, 1))
    return comparison.report.changes(), sheets


def cells_of_new(workbook: Package) -> ChangedSheets:
    """Return the cells of a workbook that has no earlier version, as if each sheet were added."""
    emptied = workbook.copy()
    for each in emptied.changed(emptied.main).iterchildren("{*}sheets", "{*}definedNames"):
        each.clear()
    return compare_cells(Package(emptied.snapshot(), workbook.filename), workbook)[1]


def alerts_about_new(package: Package, *, is_by_code: bool) -> list[Alert]:
    """Return what a reader would not notice in an Office file that has no earlier version."""
    alerts = [*newly_concealed(None, package), *active_content_alerts(None, package)]
    if package.kind == "workbook":
        alerts += alerts_for_new_workbook(package, is_by_code=is_by_code)
    return distinct(alerts)


def _comparison(old: Package, new: Package, depth: int, comparer: _Comparer) -> Comparison:
    if old.kind != new.kind:
        raise InvalidValue(f"A {old.kind} cannot be compared with a {new.kind}.")
    try:
        return comparer(old, new, partial(_compare_embedded, depth + 1))
    except RecursionError:
        raise LimitExceeded(f"The XML of {new.filename!r} nests too deeply to compare.") from None


def _concealment_alerts(old: Package, new: Package) -> list[Alert]:
    """A malformed cell can be compared, but not judged. That must not cost the whole diff."""
    try:
        return list(newly_concealed(old, new))
    except UnreadableFile as error:
        return [Alert(WHOLE_FILE, f"Hidden content could not be looked for. {error}")]


def office_package(file: File) -> Package | None:
    """Open an Office file, or return None for a file that does not claim to be one."""
    source, filename = source_of(file)
    try:
        return Package(source, filename)
    except UnreadableFile:
        if kind_by_name(filename) or (not filename and looks_like_office(content_of(file)[0])):
            raise
        return None


def _compare_embedded(depth: int, old: bytes, new: bytes) -> Diff | None:
    if depth > _DEEPEST_EMBEDDING:
        return None
    try:
        return compare(Package(old), Package(new), depth)
    except (UnreadableFile, InvalidValue, LimitExceeded):
        return None
