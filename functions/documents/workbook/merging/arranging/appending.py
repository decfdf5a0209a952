"""Finds the lists at whose end both sides added rows, and moves the source's below the target's."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, takewhile

from functions.documents.workbook.aligning.contents import SheetContent
from functions.documents.workbook.areas import Area
from functions.documents.workbook.axes import ALL_COLUMNS, Axis, Layout
from functions.documents.workbook.book import Book
from functions.documents.workbook.editing.editor import BookEditor
from functions.documents.workbook.formulas import StoredFormula
from functions.documents.workbook.formulas.blocks import all_blocks
from functions.documents.workbook.formulas.references import references_in, sheet_of
from functions.documents.workbook.formulas.shifting import shifted
from functions.documents.workbook.merging.arranging.lines import (
    are_one_record,
    count_same,
    row_of,
    values_of,
)
from functions.documents.workbook.merging.versions import Trio
from functions.documents.workbook.structure.moving import apply_layout
from functions.documents.workbook.structure.obstacles import has_obstacles

_ROWS_SAMPLED = 50


@dataclass(frozen=True)
class DoubleAppend:
    """Different rows that both sides typed into the same empty rows below a list."""

    sheets: Trio[SheetContent]
    across: range
    """The columns of the list."""
    first: int
    source_count: int
    target_count: int

    @property
    def rows(self) -> range:
        """The rows that both sets fill together."""
        return range(self.first, self.first + self.source_count + self.target_count)

    @property
    def area(self) -> Area:
        return Area(self.rows[0], self.across[0], self.rows[-1], self.across[-1])

    @property
    def layout(self) -> Layout:
        """The move of the source's rows past the target's, which leaves all below in place."""
        rows, sheets = self.rows, self.sheets
        axis = Axis([rows[self.source_count :]], [rows[: self.target_count]])
        filled = (column for sheet in sheets for n in rows for column in row_of(sheet, n))
        is_alone = all(column in self.across for column in filled)
        return Layout(axis, across=ALL_COLUMNS if is_alone else self.across)

    def make_room(self, base: BookEditor, source: BookEditor) -> bool:
        """Move the source's rows, and the base's with them. Return whether no reference broke."""
        sheet, layout, fills = self.sheets.base.name, self.layout, list(self._filled_down())
        notes = [apply_layout(each, sheet, layout, (), {}) for each in (base, source)]
        for row, column, formula in fills:
            text = shifted(formula, self.target_count).removeprefix("=")
            source.put((sheet, row + self.target_count, column), StoredFormula(text))
        source.save()
        return notes[0] == notes[1]

    def _filled_down(self) -> Iterator[tuple[int, int, str]]:
        """Yield the source's new formulas that continue the list's, such as a running balance."""
        (base, source, _), above = self.sheets, self.first - 1
        models = ((n, x) for n, x in source.cells.get(above, {}).items() if n in self.across)
        for column, model in models:
            if model.formula is None or model.array:
                continue
            for row in self.rows[: self.source_count]:
                formula = shifted(model.formula, row - above)
                if source.at(row, column).formula == formula != base.at(row, column).formula:
                    yield row, column, formula


def double_appends(sheets: Trio[SheetContent], rows: set[int]) -> list[DoubleAppend]:
    """Return the lists that both sides made longer, given the rows that the source changed."""
    found: list[DoubleAppend] = []
    tried: set[tuple[int, int]] = set()
    for row, column in _clashes(sheets, rows):
        if (row - 1, column) not in tried and (row, column - 1) not in tried:
            is_known = any(row in x.rows and column in x.across for x in found)
            if not is_known and (append := _append_at(sheets, row, column)) and _is_certain(append):
                found.append(append)
        tried.add((row, column))
    return found


def _clashes(sheets: Trio[SheetContent], rows: set[int]) -> Iterator[tuple[int, int]]:
    """Yield the empty cells of the base to which the two sides gave different values."""
    for row in sorted(rows & sheets.target.xml_rows.keys()):
        if new := values_of(sheets.source, row).keys() - row_of(sheets.base, row).keys():
            own, other = values_of(sheets.source, row), values_of(sheets.target, row)
            yield from ((row, n) for n in sorted(new) if other.get(n, own[n]) != own[n])


def _append_at(sheets: Trio[SheetContent], row: int, column: int) -> DoubleAppend | None:
    """Return the two sets of rows that meet in a cell, if they continue a list."""
    base, source, target = sheets
    across, first = _columns_of_list(sheets, row, column), row
    while first > 1 and not values_of(base, first - 1, across):
        if not (values_of(source, first - 1, across) and values_of(target, first - 1, across)):
            return None
        first -= 1
    if first == 1:
        return None

    def added(sheet: SheetContent) -> list[object]:
        rows = takewhile(lambda n: not values_of(base, n, across), count(first))
        return list(takewhile(bool, (values_of(sheet, n, across) for n in rows)))

    own, other = added(source), added(target)
    shared = count_same(own, other)
    append = DoubleAppend(sheets, across, first + shared, len(own) - shared, len(other) - shared)
    return append if append.source_count and append.target_count else None


def _columns_of_list(sheets: Trio[SheetContent], row: int, column: int) -> range:
    """Return the columns of the table at a cell, or else the filled ones on each side of it."""
    for sheet in sheets[1:]:
        if table := sheet.book.table_at((sheet.name, row, column)):
            return table.area.columns
    above = takewhile(bool, (row_of(sheets.source, n) for n in range(row, 0, -1)[:_ROWS_SAMPLED]))
    filled = set(row_of(sheets.target, row)).union(*above)
    left = right = column
    while left - 1 in filled:
        left -= 1
    while right + 1 in filled:
        right += 1
    return range(left, right + 1)


def _is_certain(append: DoubleAppend) -> bool:
    """Return whether two sets of rows are different records, for which the list has room."""
    (base, source, target), across, rows = append.sheets, append.across, append.rows
    own = [values_of(source, n, across) for n in rows[: append.source_count]]
    other = [values_of(target, n, across) for n in rows[: append.target_count]]
    first_cell = base.name, append.first, across[0]
    is_table = all(each.book.table_at(first_cell) for each in (source, target))
    is_list = append.first > 2 and values_of(base, append.first - 2, across)
    are_records = is_table or (is_list and len(own[0]) > 1 and len(other[0]) > 1)
    return (
        bool(are_records)
        and not are_one_record(base, append.first - 1, own, other)
        and _has_room(append)
        and not any(_has_total(each, append) for each in (source, target))
        and not _has_range_ending_in(base.book, base.name, append.area)
        and not any(has_obstacles(x.book, x.name, append.layout) for x in (base, source))
    )


def _has_total(sheet: SheetContent, append: DoubleAppend) -> bool:
    """Return whether a side ended the list with a formula over its rows, which no record has."""
    above = append.first - 1
    formulas = (
        sheet.at(row, column).formula or ""
        for row in append.rows
        for column, _ in row_of(sheet, row, append.across).items() - row_of(sheet, above).items()
    )
    ranges = (x.area for each in formulas for x in references_in(each) if not x.scope.sheet)
    return any(area.top < above <= area.bottom for area in ranges)


def _has_room(append: DoubleAppend) -> bool:
    """Return whether the rows are empty but for the two sets, and any formulas that all have."""
    (base, source, target), across, rows = append.sheets, append.across, append.rows
    empty = row_of(base, append.first, across)
    unused = (
        (base, rows),
        (source, rows[append.source_count :]),
        (target, rows[append.target_count :]),
    )
    if any(row_of(sheet, n, across) != empty for sheet, numbers in unused for n in numbers):
        return False
    # What the source wrote beside its rows may belong to them, or to something else.
    beside = (row_of(source, n).items() - row_of(base, n).items() for n in rows)
    return all(column in across for cells in beside for column, _ in cells)


def _has_range_ending_in(book: Book, sheet: str, new: Area) -> bool:
    """Return whether a formula reads the list and some of its new rows, and would miss the rest."""
    formulas = [(x.formula, x.sheet) for x in book.names]
    formulas += [(x.formula, x.sheet) for x in all_blocks(book) if x.top == x.bottom]
    return any(
        each.area.overlaps(new) and each.area.top < new.top and each.area.bottom < new.bottom
        for formula, own in formulas
        for each in references_in(formula)
        if (sheet_of(each, own) or "").casefold() == sheet.casefold()
    )
