"""Moves the cells and the rows of a sheet. Rows are edited as bytes, which is much faster."""

import re
from collections import defaultdict
from functools import cache
from typing import NamedTuple

from functions.documents.workbook.aligning.axes import Layout
from functions.documents.workbook.areas import LAST_COLUMN, LAST_ROW, column_letters, column_number
from functions.documents.workbook.grid import Grid

_NUMBERING = re.compile(rb"""\s(?:r|spans)\s*=\s*(?:"[^"]*"|'[^']*')""")


class _Row(NamedTuple):
    attributes: bytes
    """All but its number and its `spans`, which is only a hint."""
    cells: dict[int, bytes]
    """The XML of each cell that follows its `r` attribute, by its column."""
    rest: bytes = b""
    """Any extensions that follow its cells."""


def move_cells(grid: Grid, layout: Layout) -> None:
    """Put each cell and each row where a layout says. The caller saves the grid.

    What is pushed past the edge of the sheet is dropped.
    """
    syntax, whole_rows = _Syntax(grid), layout.whole_rows
    new_column = cache(layout.columns.new_number)
    rows: dict[int, _Row] = {}
    arrived: dict[int, dict[int, bytes]] = defaultdict(dict)
    moved: dict[int, bytes] = {}
    for number, xml in grid.rows.items():
        target, home = layout.rows.new_number(number), whole_rows.new_number(number)
        are_columns_moved = not layout.columns.is_unchanged and number in layout.down
        if target == number and not are_columns_moved:
            moved[number] = xml
        elif home and home <= LAST_ROW:
            row = syntax.split(number, xml)
            if are_columns_moved:
                cells = ((new_column(n) or 0, cell) for n, cell in row.cells.items())
                row = row._replace(cells={n: cell for n, cell in cells if 0 < n <= LAST_COLUMN})
            if target == home:
                moved[home] = syntax.joined(home, row)
                continue
            rows[home] = row
            leaving = {n: row.cells.pop(n) for n in list(row.cells) if n in layout.across}
            if leaving and target and target <= LAST_ROW:
                arrived[target] = leaving
    for number in rows.keys() | arrived.keys():
        row = rows.get(number, _Row(b"", {}))
        if row.attributes or row.cells or number in arrived:
            row.cells.update(arrived.get(number, {}))
            moved[number] = syntax.joined(number, row)
    grid.replace_rows(moved)


class _Syntax:
    """Splits and joins the XML of one sheet's rows."""

    def __init__(self, grid: Grid) -> None:
        self._grid, prefix = grid, re.escape(grid.prefix)
        attributes = rb"""((?:\s+[^\s=>/]+\s*=\s*(?:"[^"]*"|'[^']*'))*)\s*"""
        self._row = re.compile(rb"<%srow%s/?>" % (prefix, attributes))
        self._usual_cell = re.compile(rb'<%sc r="([A-W]?[A-Z]{1,2})[0-9]+"' % prefix)
        self._any_cell = re.compile(rb"<%sc(?=[\s/>])%s" % (prefix, attributes))
        self._cell_start = re.compile(rb"<%sc[\s/>]" % prefix)
        self._end_of_cells = re.compile(rb"</%sc\s*>|<%sc(?=[\s/])[^>]*/>" % (prefix, prefix))
        self._name = cache(lambda n: b'<%sc r="%s' % (grid.prefix, column_letters(n).encode()))
        self._column = cache(lambda letters: column_number(letters.decode()))

    def split(self, number: int, xml: bytes) -> _Row:
        if (opening := self._row.match(xml)) is None:
            raise self._grid.damaged(f"has a malformed row {number}")
        end = max(xml.rfind(b"</%srow" % self._grid.prefix), opening.end())
        inner, rest = xml[opening.end() : end], b""
        if b"extLst" in inner:
            cut = max((each.end() for each in self._end_of_cells.finditer(inner)), default=0)
            inner, rest = inner[:cut], inner[cut:]
        pieces = self._usual_cell.split(inner)
        if len(pieces) // 2 == len(self._cell_start.findall(inner)):
            cells = dict(zip(map(self._column, pieces[1::2]), pieces[2::2], strict=True))
        else:
            pieces = self._any_cell.split(inner)
            found = zip(self._grid.cells([number]), pieces[1::2], pieces[2::2], strict=False)
            cells = {n: _NUMBERING.sub(b"", given) + after for (_, n, _), given, after in found}
        return _Row(_NUMBERING.sub(b"", opening[1]), cells, rest)

    def joined(self, number: int, row: _Row) -> bytes:
        prefix, digits, name = self._grid.prefix, b'%d"' % number, self._name
        cells = b"".join([name(n) + digits + cell for n, cell in sorted(row.cells.items())])
        return b'<%srow r="%s%s>%s%s</%srow>' % (
            *(prefix, digits, row.attributes),
            *(cells, row.rest, prefix),
        )
