"""Recognises the total at the foot of a list that is not a table, so that rows can go above it."""

from collections.abc import Iterator
from typing import NamedTuple

from functions.documents.workbook.areas import LAST_COLUMN, Area, Cells
from functions.documents.workbook.book import Book, Cell
from functions.documents.workbook.editing.values import is_missing
from functions.documents.workbook.formulas import Formula
from functions.documents.workbook.formulas.references import references_in
from functions.documents.workbook.formulas.tokens import Kind, function_name, tokenize
from functions.documents.workbook.structure.mapping import sheet_of
from ontology.values import native

_TOTALLING = {"SUM", "SUBTOTAL", "AGGREGATE", "AVERAGE", "COUNT", "COUNTA", "SUMPRODUCT"}


class TotalRow(NamedTuple):
    sheet: str
    row: int
    columns: list[int]
    """Those that have a total."""
    summed: Area
    """The whole rows that every one of its totals covers."""

    def has_figures_in(self, rows: list[list[object]]) -> bool:
        """Return whether new rows have anything in a totalled column. A footnote has not."""
        totalled = (row[n - 1] for row in rows for n in self.columns if n <= len(row))
        return not all(is_missing(native(each)) for each in totalled)

    def is_read_by(self, rows: list[list[object]]) -> bool:
        """Return whether a new formula reads this row or a later one, and so belongs below it."""
        formulas = (each.text for row in rows for each in row if isinstance(each, Formula))
        references = (each for formula in formulas for each in references_in(formula))
        own = (x for x in references if sheet_of(x, self.sheet) == self.sheet and x.first.row)
        return any(each.area.bottom >= self.row for each in own)

    def note_on_rows_above(self, rows: range) -> str:
        return (
            f"The last row of {self.sheet} is a total, so the new rows went above it, from row "
            f"{rows.start} on, and it counts them. To write below a total, use set_cells."
        )

    def note_on_rows_below(self) -> str:
        total = Cells(self.sheet, Area.of_cell(self.row, self.columns[0]))
        return (
            f"The new rows are below the total at {total}, which leaves them out. To have it count "
            f"them, call insert_rows(file, {self.sheet!r}, {self.summed.bottom}, rows) instead."
        )


def total_in(book: Book, sheet: str, row: int) -> TotalRow | None:
    """Return a row as a total, if it has only labels and formulas, and one adds up its column."""
    cells = list(book.cells(sheet, [row]))
    if any(each.formula is None and not each.is_text for each in cells):
        return None
    ranges = {each.column: area for each in cells for area in _ranges_above(book, each)}
    if len({area.bottom for area in ranges.values()}) != 1:
        return None
    top, bottom = max(x.top for x in ranges.values()), max(x.bottom for x in ranges.values())
    ends = (each for each in book.cells(sheet, {top, bottom}) if each.column in ranges)
    adds_up_totals = any(any(_ranges_above(book, each)) for each in ends)
    if adds_up_totals or any(book.cells(sheet, range(bottom + 1, row))):
        return None
    return TotalRow(sheet, row, list(ranges), Area(top, 1, bottom, LAST_COLUMN))


def _ranges_above(book: Book, cell: Cell) -> Iterator[Area]:
    """Yield the ranges in its own column, and above it, that a cell's formula adds up."""
    formula = book.formula_of(cell) or ""
    if any(x.kind is Kind.FUNCTION and function_name(x) in _TOTALLING for x in tokenize(formula)):
        for each in references_in(formula):
            area, is_own = each.area, sheet_of(each, cell.sheet) == cell.sheet
            is_in_its_column = area.left == area.right == cell.column
            if each.last and is_own and is_in_its_column and area.bottom < cell.row:
                yield area
