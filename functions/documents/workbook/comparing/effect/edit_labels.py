"""Gives the changes to values and formulas their labels, and shows them as they are typed."""

from collections.abc import Mapping
from dataclasses import replace

from functions.documents.compare.changes import Difference
from functions.documents.compare.report import Report
from functions.documents.workbook.areas import Cells, Place
from functions.documents.workbook.book import Book
from functions.documents.workbook.comparing.sheet_pair import CellPair
from functions.documents.workbook.reading.figures import exact_percentage
from functions.documents.workbook.reading.labels import Labels
from functions.documents.workbook.reading.typed_formulas import typed_text

_MOST_LABELLED = 500
_LONGEST_TYPED = 1000


def label_edits(report: Report, book: Book, edits: Mapping[Place, CellPair]) -> None:
    """Label the first of a report's changes to values and formulas."""
    labels = book.package.view(Labels)
    lines = [each for each in report.lines if each.change.kind in ("value", "formula")]
    for line in lines[:_MOST_LABELLED]:
        match line.change.location.steps:
            case [Cells(sheet, area)]:
                label, displayed = labels.of(sheet, area), None
                cell = edits.get((sheet, area.top, area.left))
                if cell and line.change.kind == "formula":
                    displayed = _as_typed(book, sheet, cell, line.change)
                elif cell and area.size == 1:
                    displayed = _as_percentages(book, cell)
                line.change = replace(line.change, label=label, displayed=displayed)


def _as_typed(book: Book, sheet: str, cell: CellPair, change: Difference) -> tuple[str, str] | None:
    """Return a change with its formulas as they are typed, if its two sides then still differ."""

    def typed(text: str, formula: str | None) -> str:
        if formula is None:
            return text
        return text.replace(formula, f"={typed_text(book, formula[1:], sheet)}", 1)

    old, new = cell.old.formula, cell.new.formula
    stored = change.before or "", change.after or ""
    if max(map(len, stored)) > _LONGEST_TYPED or typed(old or "", old) == typed(new or "", new):
        return None
    displayed = typed(stored[0], old), typed(stored[1], new)
    return None if displayed == stored or displayed[0] == displayed[1] else displayed


def _as_percentages(book: Book, cell: CellPair) -> tuple[str, str] | None:
    """Return a typed number before and after, if its cell shows it as a percentage."""
    old, new = cell.old.value, cell.new.value
    is_typed = cell.old.formula is None and cell.new.formula is None
    if not (is_typed and isinstance(old, float) and isinstance(new, float)):
        return None
    code = book.number_format(cell.new.style)
    before, after = exact_percentage(old, code), exact_percentage(new, code)
    return (before, after) if before and after else None
