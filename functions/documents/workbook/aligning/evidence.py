"""Settles what the cells' content leaves open about an insertion or a deletion.

Among blank rows, it could have been at any of them, and beside a table, it could have moved whole
rows or only the table's. Formats, sizes, merges and references tell which it was.
"""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from itertools import islice

from functions.documents.workbook.aligning.arrays import ArrayCells
from functions.documents.workbook.aligning.contents import SheetContent
from functions.documents.workbook.aligning.references import References
from functions.documents.workbook.areas import LAST_COLUMN, Area
from functions.documents.workbook.axes import ALL_COLUMNS, ALL_ROWS, Axis, Layout
from functions.documents.workbook.rewriting.mapping import ReferenceMap

_FURTHEST = 12
"""How far from where it was proposed a block may turn out to be."""
_MOST_BLOCKS = 2
_SAMPLED_CELLS = 1500


def refined(old: SheetContent, new: SheetContent, layout: Layout) -> Layout:
    """Return the layout, of those that differ little from this one, that explains the most."""
    axes = layout.rows, layout.columns
    if not 0 < sum(len(x.inserted) + len(x.deleted) for x in axes) <= _MOST_BLOCKS:
        return layout
    evidence = _Evidence(old, new, layout)
    for variants in (_slid_rows, _slid_columns, evidence.within_tables):
        if any(evidence.misfits(layout)):
            layout = min([layout, *variants(layout)], key=evidence.misfits)
    # References may be stale, so they only decide between layouts that fit the cells equally well.
    references = References(old, new)
    for variants in (evidence.within_resized_tables, _slid_rows, _slid_columns):
        if (others := list(variants(layout))) and references.misfits(layout):
            least = evidence.misfits(layout)
            alike = (each for each in others if evidence.misfits(each) <= least)
            layout = min([layout, *alike], key=references.misfits)
    return layout


def among_blanks(old: SheetContent, new: SheetContent) -> Layout:
    """Return the one insertion or deletion that explains all, where only empty cells moved."""
    (old_row, old_column), (new_row, new_column) = _extent(old), _extent(new)
    row, column = _first_difference(old, new)
    if (old_row == new_row) == (old_column == new_column):
        return Layout()
    if old_row != new_row:
        proposed = Layout(_one_block(row, new_row - old_row))
    else:
        proposed = Layout(columns=_one_block(column, new_column - old_column))
    layout = refined(old, new, proposed)
    evidence = _Evidence(old, new, layout)
    is_explained = any(evidence.misfits(Layout())) and not any(evidence.misfits(layout))
    return layout if is_explained else Layout()


class _Evidence:
    """Compares two versions of a sheet, by a sample of its cells: the first, and those nearby."""

    def __init__(self, old: SheetContent, new: SheetContent, layout: Layout) -> None:
        self._old, self._new = old, new
        starts = [each.start for each in (*layout.rows.inserted, *layout.rows.deleted)]
        near = (n for start in starts for n in range(start - _FURTHEST, start + _FURTHEST + 1))
        rows = dict.fromkeys([*near, *islice(old.cells, _SAMPLED_CELLS)])
        cells = ((n, at, x) for n in rows for at, x in old.cells.get(n, {}).items())
        arrays = ArrayCells(old)
        self._cells = [x for x in islice(cells, _SAMPLED_CELLS) if not arrays.is_result(*x[:2])]
        self._rows = {row for row, _, _ in self._cells}
        self._columns = range(1, min(_extent(old)[1] + _FURTHEST, LAST_COLUMN))

    def misfits(self, layout: Layout) -> tuple[float, int]:
        """Count the values, and then all else, that are not where a layout would put them."""
        old, new = self._old, self._new
        mapping = ReferenceMap(layouts={old.name: layout})
        values, others = 0.0, 0
        for row, column, had in self._cells:
            if (place := layout.new_place(row, column)) is None:
                values += 0 if had.is_blank else 0.5  # Likelier than that it was overwritten.
                continue
            has = new.at(*place)
            if had.formula is None and has.formula is None:
                values += had.value != has.value
            elif had.formula is None:
                values += 0 if had.is_blank else 0.5  # A constant may be replaced by its formula.
            else:
                values += has.formula is None
                others += mapping.formula(had.formula, old.name) != has.formula
            others += old.format_of(had.style) != new.format_of(has.style)
        return values, others + self._misfits_outside_cells(layout)

    def _misfits_outside_cells(self, layout: Layout) -> int:
        old, new = self._old, self._new
        rows = ((n, layout.whole_rows.new_number(n)) for n in self._rows)
        columns = ((n, layout.whole_columns.new_number(n)) for n in self._columns)
        merges = {layout.new_area(each) for each in old.merged} - {None}
        return (
            sum(_height(old, a) != _height(new, b) for a, b in rows if b)
            + sum(_width(old, a) != _width(new, b) for a, b in columns if b)
            + len(merges.difference(new.merged))
        )

    def within_tables(self, layout: Layout) -> Iterator[Layout]:
        """Yield the layout as it would be if it moved the cells of just one table."""
        for table in self._old.book.tables_on(self._old.name):
            yield from _within(table.area, layout)

    def within_resized_tables(self, layout: Layout) -> Iterator[Layout]:
        """Like `within_tables`, for the tables that grew or shrank."""
        for table in self._old.book.tables_on(self._old.name):
            now = self._new.book.find_table(table.name)
            if now and now.area.size != table.area.size:
                yield from _within(table.area, layout)


def _within(table: Area, layout: Layout) -> Iterator[Layout]:
    if layout.columns.is_unchanged:
        yield replace(layout, across=table.columns, down=ALL_ROWS)
    elif layout.rows.is_unchanged:
        yield replace(layout, across=ALL_COLUMNS, down=table.rows)


def _slid_rows(layout: Layout) -> Iterator[Layout]:
    return (replace(layout, rows=each) for each in _slid(layout.rows))


def _slid_columns(layout: Layout) -> Iterator[Layout]:
    return (replace(layout, columns=each) for each in _slid(layout.columns))


def _slid(axis: Axis) -> Iterator[Axis]:
    """Yield an axis with its block, if it has just one, at each nearby place, nearest first."""
    if len(blocks := [*axis.inserted, *axis.deleted]) == 1:
        count = len(blocks[0]) if axis.inserted else -len(blocks[0])
        for distance in sorted(range(-_FURTHEST, _FURTHEST + 1), key=abs)[1:]:
            if blocks[0].start + distance >= 1:
                yield _one_block(blocks[0].start + distance, count)


def _one_block(start: int, count: int) -> Axis:
    """Return the axis that inserts so many, or that deletes them if `count` is negative."""
    block = range(start, start + abs(count))
    return Axis(inserted=[block]) if count > 0 else Axis(deleted=[block])


def _extent(sheet: SheetContent) -> tuple[int, int]:
    """Return the last row and the last column that have a cell."""
    columns = (max(row) for row in sheet.cells.values() if row)
    return max((n for n, row in sheet.cells.items() if row), default=0), max(columns, default=0)


def _first_difference(old: SheetContent, new: SheetContent) -> tuple[int, int]:
    """Return the first row, and the first column, in which a cell's format differs."""
    had, has = (
        {(n, at, side.format_of(x.style)) for n, row in side.cells.items() for at, x in row.items()}
        for side in (old, new)
    )
    differing = had ^ has
    return min((x[0] for x in differing), default=1), min((x[1] for x in differing), default=1)


def _height(sheet: SheetContent, row: int) -> Hashable:
    attributes = sheet.row_attributes.get(row, {})
    return attributes.get("ht"), attributes.get("hidden")


def _width(sheet: SheetContent, column: int) -> Hashable:
    element = sheet.column_elements.get(column)
    return None if element is None else (element.get("width"), element.get("hidden"))
