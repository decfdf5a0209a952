"""Recognises the total at the foot of a list that is not a table, so that rows can go above it."""

from collections.abc import Iterator
from typing import NamedTuple

from functions.documents.editing.arguments import is_missing
from functions.documents.workbook.areas import LAST_COLUMN, Area, Cells, column_letters
from functions.documents.workbook.book import Book, Cell
from functions.documents.workbook.formulas import Formula
from functions.documents.workbook.formulas.references import Reference, references_in, sheet_of
from functions.documents.workbook.formulas.tokens import Kind, function_name, tokenize
from ontology.errors import listing
from ontology.values import native

_TOTALLING = {"SUM", "SUBTOTAL", "AGGREGATE", "AVERAGE", "COUNT", "COUNTA", "SUMPRODUCT"}
_MOST_CLOSING_ROWS = 6


class TotalRow(NamedTuple):
    sheet: str
    row: int
    columns: list[int]
    """Those that have a total."""
    summed: Area
    """The whole rows that every one of its totals covers."""

    @property
    def next_row(self) -> int:
        """The row at which the list would go on."""
        return self.summed.bottom + 1

    def is_read_by(self, rows: list[list[object]]) -> bool:
        """Return whether the first new formulas read this row or a later one, and so belong below.

        A formula that was written for a place above the total may read the rest of its own row.
        """
        for number, row in enumerate(map(_filled, rows), self.next_row):
            if formulas := {n: x.text for n, x in row.items() if isinstance(x, Formula)}:
                return any(
                    self._reaches(each) and not _is_within(each.area, number, row.keys() - {column})
                    for column, text in formulas.items()
                    for each in references_in(text)
                )
        return False

    def notes_on_rows_above(self, rows: list[list[object]]) -> Iterator[str]:
        yield (
            f"The list on {self.sheet} ends with a total, so the new rows went above it, from row "
            f"{self.next_row} on, and it counts them. To write below a total, use set_cells."
        )
        if empty := set(self.columns).difference(*map(_filled, rows)):
            letters = listing([column_letters(each) for each in sorted(empty)])
            yield (
                f"The new rows have nothing to add to the total in column {letters}. Only a table "
                "gives new rows its formulas, so write any that they need with set_cells."
            )

    def note_on_rows_below(self) -> str:
        total = Cells(self.sheet, Area.of_cell(self.row, self.columns[0]))
        return (
            f"The new rows are below the total at {total}, which leaves them out. To have it count "
            f"them, call insert_rows(file, {self.sheet!r}, {self.summed.bottom}, rows) instead."
        )

    def _reaches(self, reference: Reference) -> bool:
        """Return whether a reference takes in this row or a later one. A whole column does not."""
        is_own = sheet_of(reference, self.sheet) == self.sheet
        return is_own and reference.first.row is not None and reference.area.bottom >= self.row


def has_figures(row: list[object]) -> bool:
    """Return whether a new row may go on with a list. A footnote or a heading is only text."""
    return not all(isinstance(each, str) for each in _filled(row).values())


def closing_total(book: Book, sheet: str, last: int) -> TotalRow | None:
    """Return the total in a sheet's last row, or above a few rows of formulas such as a tax."""
    below: list[set[int]] = []
    for row in range(last, max(last - _MOST_CLOSING_ROWS, 0), -1):
        if not (cells := list(book.cells(sheet, [row]))):
            continue
        if not (calculated := {each.column for each in cells if each.formula is not None}):
            break
        if total := _total_in(book, sheet, row, cells):
            return total if all(each.intersection(total.columns) for each in below) else None
        below.append(calculated)
    return None


def _total_in(book: Book, sheet: str, row: int, cells: list[Cell]) -> TotalRow | None:
    """Return a row as a total, if it has only labels and formulas, and one adds up its column."""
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


def _filled(row: list[object]) -> dict[int, object]:
    """Return the values of a new row by their columns, without the missing ones."""
    return {column: x for column, x in enumerate(row, 1) if not is_missing(native(x))}


def _is_within(area: Area, row: int, columns: set[int]) -> bool:
    return area.top == area.bottom == row and not columns.isdisjoint(area.columns)


def _ranges_above(book: Book, cell: Cell) -> Iterator[Area]:
    """Yield the ranges in its own column, and above it, that a cell's formula adds up."""
    formula = book.formula_of(cell) or ""
    if any(x.kind is Kind.FUNCTION and function_name(x) in _TOTALLING for x in tokenize(formula)):
        for each in references_in(formula):
            area, is_own = each.area, sheet_of(each, cell.sheet) == cell.sheet
            is_in_its_column = area.left == area.right == cell.column
            if each.last and is_own and is_in_its_column and area.bottom < cell.row:
                yield area
