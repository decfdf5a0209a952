"""Reports what an edit does to a workbook's results, and warns of what looks wrong in them."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from functions.documents.compare.changes import Alert
from functions.documents.compare.report import Feature, Report
from functions.documents.opc.package import Package
from functions.documents.workbook.aligning.books import BookAlignment
from functions.documents.workbook.aligning.contents import SheetContent
from functions.documents.workbook.areas import Cells, Place
from functions.documents.workbook.book import Book
from functions.documents.workbook.calculation.stored import stored_values
from functions.documents.workbook.comparing.cells.contents import ChangedSheets
from functions.documents.workbook.comparing.cells.wording import are_close
from functions.documents.workbook.comparing.effect.causes import Causes
from functions.documents.workbook.comparing.effect.constants import alerts_for_constants
from functions.documents.workbook.comparing.effect.errors import (
    CellVersions,
    errors_in_cells,
    errors_outside_cells,
)
from functions.documents.workbook.comparing.effect.result_alerts import alerts_for_verdicts
from functions.documents.workbook.comparing.effect.result_lines import result_lines
from functions.documents.workbook.comparing.effect.totals import alerts_for_totals
from functions.documents.workbook.comparing.effect.verdicts import Earlier, Verdicts, judge
from functions.documents.workbook.comparing.settings import asks_for_calculation, was_saved_again
from functions.documents.workbook.comparing.sheet_pair import BLANK
from functions.documents.workbook.reading.formula_graph import FormulaGraph
from functions.documents.workbook.reading.labels import Labels

_RESULT = Feature.named("formula result")
_VALIDITY = Feature(
    "the validity of {} stored formula result", "the validity of {} stored formula results"
)
_MOST_LABELLED = 500


def report_effect(
    report: Report, alignment: BookAlignment, sheets: ChangedSheets, changed_names: set[str]
) -> None:
    """Label a report's edits, and add the results after them, with their warnings and losses."""
    book = alignment.new
    hides_cells = any(each.change.kind == "visibility" for each in report.lines)
    causes = Causes(alignment, sheets, changed_names, hides_cells=hides_cells)
    results = {(x.name, *cell[:2]): cell for x, changes in sheets for cell in changes.results}
    stored = {place for place, cell in results.items() if cell.new.value is not None}
    stored |= {x for x, _, new in _edited(sheets) if new.formula and new.value is not None}
    earlier = Earlier(alignment.old, alignment.old_place, causes.edited)
    verdicts = judge(book, stored, causes.affected, earlier)
    # Our helpers ask Excel to calculate on opening. Excel drops that request when it saves.
    may_be_ours = asks_for_calculation(book)
    is_from_excel = was_saved_again(alignment) and not may_be_ours

    _label_edits(report, book)
    for each in result_lines(sheets, verdicts.confirmed if may_be_ours else ()):
        report.add(each)

    unexplained = {
        place: cell.new.value
        for place, cell in results.items()
        if place not in causes.affected and place not in causes.edited
        if cell.old.value is not None and not are_close(cell.old.value, cell.new.value)
    }
    contents = [*_edited(sheets), *((place, x.old, x.new) for place, x in results.items())]
    report.alerts += [
        *alerts_for_verdicts(
            book,
            verdicts,
            unexplained,
            _untested(verdicts, causes, sheets) if is_from_excel else (),
        ),
        *errors_in_cells(book, contents),
        *errors_outside_cells(alignment.old, book),
        *alerts_for_constants(book, sheets),
        *alerts_for_totals(book, sheets),
    ]
    report.losses[_RESULT] += sum(value is None for value in unexplained.values())
    if not (stored & results.keys() or may_be_ours or was_saved_again(alignment)):
        report.losses[_VALIDITY] += _count_stale(causes, sheets, results)


def alerts_for_new_workbook(package: Package, *, is_by_code: bool) -> Iterator[Alert]:
    """Yield the warnings about the results and errors in a workbook with no earlier version."""
    book = package.view(Book)
    if is_by_code or asks_for_calculation(book):  # Otherwise its results are Excel's.
        places = set(package.view(FormulaGraph).dependencies.places_where(lambda *_: True))
        verdicts = judge(book, places, (), None)
        yield from alerts_for_verdicts(book, verdicts, (), ())
    yield from errors_in_cells(book, _cells_with_errors(book))
    yield from errors_outside_cells(None, book)


def _edited(sheets: ChangedSheets) -> Iterator[CellVersions]:
    for sheet, changes in sheets:
        yield from (((sheet.name, x.row, x.column), x.old, x.new) for x in changes.edited)


def _untested(verdicts: Verdicts, causes: Causes, sheets: ChangedSheets) -> set[Place]:
    """Return the results in doubt for which our calculation has nothing to show that it is right.

    Those are the unverified ones, and the ones that rest on a new formula.
    """
    written = {place for place, _, new in _edited(sheets) if new.formula} if verdicts.wrong else ()
    based_on_those = causes.dependencies.affected_by(written) if written else ()
    return {*verdicts.unverified, *written, *based_on_those}


def _cells_with_errors(book: Book) -> Iterator[CellVersions]:
    for name in book.sheets:
        content = SheetContent(book, name, str)
        content.read(content.rows_matching(b"#"))
        for row, cells in content.cells.items():
            yield from (((name, row, column), BLANK, entry) for column, entry in cells.items())


def _label_edits(report: Report, book: Book) -> None:
    """Give the first changes to values and formulas the labels of their cells."""
    labels = book.package.view(Labels)
    for line in [x for x in report.lines if x.change.kind in ("value", "formula")][:_MOST_LABELLED]:
        match line.change.location.steps:
            case [Cells(sheet, area)]:
                line.change = replace(line.change, label=labels.of(sheet, area))


def _count_stale(causes: Causes, sheets: ChangedSheets, results: Collection[Place]) -> int:
    """Count the results that an edit affects, and that something which patched the XML kept."""
    if not causes.edited:
        return 0
    dependencies = causes.dependencies
    kept = dependencies.affected_by(causes.edited) - causes.edited
    kept |= {place for place, old, new in _edited(sheets) if old.formula and new.formula}
    return sum(1 for _ in stored_values(dependencies.book, kept.difference(results)))
