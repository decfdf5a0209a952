"""Gives the changes to values and formulas their labels, and shows percentages as such."""

from collections.abc import Mapping
from dataclasses import replace

from functions.documents.compare.report import Report
from functions.documents.workbook.areas import Cells, Place
from functions.documents.workbook.book import Book
from functions.documents.workbook.comparing.sheet_pair import CellPair
from functions.documents.workbook.reading.figures import exact_percentage
from functions.documents.workbook.reading.labels import Labels

_MOST_LABELLED = 500


def label_edits(report: Report, book: Book, edits: Mapping[Place, CellPair]) -> None:
    """Label the first of a report's changes to values and formulas."""
    labels = book.package.view(Labels)
    lines = [each for each in report.lines if each.change.kind in ("value", "formula")]
    for line in lines[:_MOST_LABELLED]:
        match line.change.location.steps:
            case [Cells(sheet, area)]:
                cell = edits.get((sheet, area.top, area.left)) if area.size == 1 else None
                label, displayed = labels.of(sheet, area), cell and _as_percentages(book, cell)
                line.change = replace(line.change, label=label, displayed=displayed)


def _as_percentages(book: Book, cell: CellPair) -> tuple[str, str] | None:
    """Return a typed number before and after, if its cell shows it as a percentage."""
    old, new = cell.old.value, cell.new.value
    is_typed = cell.old.formula is None and cell.new.formula is None
    if not (is_typed and isinstance(old, float) and isinstance(new, float)):
        return None
    code = book.number_format(cell.new.style)
    before, after = exact_percentage(old, code), exact_percentage(new, code)
    return (before, after) if before and after else None
