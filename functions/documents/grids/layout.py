"""Chooses the rows and columns that show a file's edited cells, a page of rows at a time."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

from functions.documents.compare.changes import Difference
from functions.documents.grids.grid import Grid, GridCell, GridLine, GridPage
from functions.documents.grids.sheets import ChangedSheet, Line, shortened

ROWS_A_PAGE = 50
_MOST_EDITED_COLUMNS = 40
_MOST_EXPLAINING_COLUMNS = 6
_FEW_COLUMNS = 7
"""A table this narrow is shown whole. Distant rows share a grid only while it is this narrow."""
_FEW_ROWS = 8
"""Among so few changed rows, an odd one is seen where it is."""

OddChanges = Sequence[tuple[Difference, str]]
"""Changes that are unlike the others, each with the words that say why."""
_Oddness = Mapping[tuple[ChangedSheet, Line, Line], str]


def lay_out(
    sheets: Sequence[ChangedSheet], changes: Iterable[Difference], page: int, odd: OddChanges = ()
) -> tuple[GridPage, list[Difference]]:
    """Return a page of grids, counted from 1, and the changes that it does not wholly show."""
    rows = [(sheet, row) for sheet in sheets for row in sorted(sheet.edited)]
    start = (page - 1) * ROWS_A_PAGE
    wanted = rows[start : start + ROWS_A_PAGE]
    oddness = {(x, *at): why for change, why in odd for x in sheets if (at := x.place_of(change))}
    odd_rows = {each[:2] for each in oddness} if page == 1 and len(rows) > _FEW_ROWS else set()
    blocks, odd_blocks = _blocks(wanted), _blocks(each for each in rows if each in odd_rows)
    grids, odd_grids = ([x.grid(oddness) for x in each] for each in (blocks, odd_blocks))
    others = _not_shown(changes, [*blocks, *odd_blocks])
    return GridPage(grids, start, len(wanted), len(rows), odd_grids), others


@dataclass
class _Block:
    """Edited rows that are shown under one row of headings."""

    sheet: ChangedSheet
    rows: list[Line] = field(default_factory=list)
    columns: set[Line] = field(default_factory=set)
    """Those in which the rows are edited."""
    headings: dict[Line, str | None] = field(default_factory=dict)
    """What heads the rows' edited cells."""
    shown_whole: set[tuple[Line, Line]] = field(default_factory=set)
    """The edited cells that `grid` has given in full."""

    def add(self, row: Line) -> None:
        self.rows.append(row)
        self.columns.update(self.sheet.edited[row])
        self.headings |= self._headings_in(row, self.sheet.edited[row])

    def takes(self, row: Line) -> bool:
        """Return whether a later row has this block's headings, and would not widen it much."""
        is_next = row.number - self.rows[-1].number <= 1
        most = _MOST_EDITED_COLUMNS if is_next or self.sheet.is_new else _FEW_COLUMNS
        if len(self.columns.union(self.sheet.edited[row])) > max(most, len(self.columns)):
            return False
        return self._shows_sheet_from_top or self._shares_headings(row, is_next=is_next)

    def grid(self, oddness: _Oddness) -> Grid:
        sheet, columns = self.sheet, self._shown_columns()
        headings = [self._heading(each) for each in columns]
        rows = self._shown_rows(columns, headings)
        cells = [[self._cell(row, column, oddness) for column in columns] for row in rows]
        self.shown_whole = {
            (row, column)
            for row, of_row in zip(rows, cells, strict=True)
            for column, cell in zip(columns, of_row, strict=True)
            if not cell.is_cut
        }
        column_heads = [
            replace(sheet.column_head(column), heading=heading, skipped=skipped)
            for (column, skipped), heading in zip(_with_gaps(columns), headings, strict=True)
        ]
        row_heads = [replace(sheet.row_head(x), skipped=skipped) for x, skipped in _with_gaps(rows)]
        _give_each_fill_once(cells, row_heads, column_heads)
        return Grid(sheet.name, self._note(columns), column_heads, row_heads, cells)

    def _cell(self, row: Line, column: Line, oddness: _Oddness) -> GridCell:
        cell = shortened(self.sheet.cell(row, column))
        why = oddness.get((self.sheet, row, column))
        return replace(cell, oddness=why) if why else cell

    @cached_property
    def _shows_sheet_from_top(self) -> bool:
        """Whether it begins a new sheet, whose headings are then among its rows."""
        return self.sheet.is_new and self.rows[0] == min(self.sheet.edited)

    def _heading(self, column: Line) -> str | None:
        if self._shows_sheet_from_top:
            return None
        if column in self.headings:
            return self.headings[column]
        return next(filter(None, (self.sheet.heading(row, column) for row in self.rows[:2])), None)

    def _headings_in(self, row: Line, columns: Iterable[Line]) -> dict[Line, str | None]:
        """Return the headings of some cells in a row, as many as a grid has room for."""
        return {
            each: self.sheet.heading(row, each) for each in sorted(columns)[:_MOST_EDITED_COLUMNS]
        }

    def _shares_headings(self, row: Line, *, is_next: bool) -> bool:
        """Compare those of a row's edited cells and, after a gap, those of its others too."""
        edited = self.sheet.edited[row]
        if not is_next:
            own = self._headings_in(row, self.sheet.filled_columns(row))
            own |= self._headings_in(row, edited)
            return all(self._heading(column) == heading for column, heading in own.items())
        if len(self.rows) == 1 and not any(self.headings.values()):
            return True  # The first row may hold the headings, and so have none.
        own = self._headings_in(row, edited)
        return all(self.headings.get(column, x) == x for column, x in own.items())

    def _note(self, columns: list[Line]) -> str | None:
        left_out = len(self.columns.difference(columns))
        more = f"changed columns that do not fit: {left_out:,}" if left_out else None
        return "; ".join(filter(None, (self.sheet.note, more))) or None

    def _shown_columns(self) -> list[Line]:
        sheet = self.sheet
        edited = sorted(self.columns)[:_MOST_EDITED_COLUMNS]
        # The rows beside them count too, so that a cell which a new row lacks is seen to be empty.
        near = [*self.rows, *_neighbours(self.rows)]
        filled = {column for row in near for column in sheet.filled_columns(row)}
        explaining = dict.fromkeys(
            column
            for row in self.rows
            for column in sheet.explaining_columns(row, min(sheet.edited[row]))
        )
        if len(whole := filled.union(self.columns, explaining)) <= _FEW_COLUMNS:
            return sorted(whole)
        beside = filled.intersection(_neighbours(edited))
        return sorted({*edited, *beside, *list(explaining)[:_MOST_EXPLAINING_COLUMNS]})

    def _shown_rows(self, columns: list[Line], headings: list[str | None]) -> list[Line]:
        """Return the edited rows, and their neighbours if those add anything."""

        def adds_anything(row: Line) -> bool:
            if row in self.sheet.edited:  # It is in another block.
                return False
            texts = [self.sheet.cell(row, each).after for each in columns]
            is_between = self.rows[0] < row < self.rows[-1]
            return is_between or (any(texts) and texts != headings)

        near = _neighbours(self.rows)
        # A gap of one row takes as much room as the row does.
        near |= {Line(x.number + 1) for x in near if Line(x.number + 2) in near}.difference(
            self.rows
        )
        return sorted([*self.rows, *filter(adds_anything, near)])


def _blocks(rows: Iterable[tuple[ChangedSheet, Line]]) -> list[_Block]:
    blocks: list[_Block] = []
    for sheet, row in rows:
        if not (blocks and blocks[-1].sheet is sheet and blocks[-1].takes(row)):
            blocks.append(_Block(sheet))
        blocks[-1].add(row)
    return blocks


def _not_shown(changes: Iterable[Difference], blocks: list[_Block]) -> list[Difference]:
    shown: dict[ChangedSheet, set[tuple[Line, Line]]] = defaultdict(set)
    for block in blocks:
        shown[block.sheet] |= block.shown_whole
    return [x for x in changes if not any(sheet.shows(x, cells) for sheet, cells in shown.items())]


def _give_each_fill_once(
    cells: list[list[GridCell]], rows: list[GridLine], columns: list[GridLine]
) -> None:
    """Have the copies of a formula name its first cell, so that one that is no copy stands out."""
    first: dict[int, str] = {}
    for row, of_row in zip(rows, cells, strict=True):
        for index, (column, cell) in enumerate(zip(columns, of_row, strict=True)):
            if cell.fill in first:
                of_row[index] = replace(cell, formulas=None, filled_from=first[cell.fill])
            elif cell.fill is not None:
                first[cell.fill] = f"{column.name}{row.name}"


def _neighbours(lines: Collection[Line]) -> set[Line]:
    """Return the lines just before and after these, in the new version."""
    before = (line.number if line.deleted else line.number - 1 for line in lines)
    after = (line.number + 1 for line in lines)
    return {Line(number) for number in (*before, *after) if number > 0}.difference(lines)


def _with_gaps(lines: list[Line]) -> Iterator[tuple[Line, int]]:
    """Yield each line with the number of those that are left out between it and the one before."""
    yield lines[0], 0
    for previous, line in pairwise(lines):
        yield line, line.number - previous.number - (0 if line.deleted else 1)
