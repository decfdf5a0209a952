"""Moves the cells and the rows of a sheet. Rows are edited as bytes, which is much faster."""

import re
from functools import cache
from typing import NamedTuple

from functions.documents.errors import CannotEdit
from functions.documents.workbook.areas import (
    LAST_COLUMN,
    LAST_ROW,
    Area,
    column_letters,
    column_number,
)
from functions.documents.workbook.axes import Layout
from functions.documents.workbook.grid import Grid

_NUMBERING = re.compile(rb"""\s(?:r|spans)\s*=\s*(?:"[^"]*"|'[^']*')""")
_STYLE = re.compile(rb"""\ss\s*=\s*["'][0-9]+["']""")
_CONTENT = re.compile(rb"<[^/]")


class _Row(NamedTuple):
    attributes: bytes
    """All but its number and its `spans`, which is only a hint."""
    cells: dict[int, bytes]
    """The XML of each cell that follows its `r` attribute, by its column."""
    rest: bytes = b""
    """Any extensions that follow its cells."""


def move_cells(grid: Grid, layout: Layout) -> None:
    """Put each cell and each row where a layout says. The caller saves the grid.

    Raise `CannotEdit` if a cell that holds something would be pushed off the sheet.
    """
    syntax, whole_rows = _RowSyntax(grid), layout.whole_rows
    new_column = cache(layout.columns.new_number)
    moved: dict[int, bytes] = {}
    staying: dict[int, _Row] = {}
    arriving: dict[int, dict[int, bytes]] = {}
    for number, xml in grid.rows.items():
        target = layout.rows.new_number(number)
        home = target if whole_rows is layout.rows else number
        are_columns_moved = not layout.columns.is_unchanged and number in layout.down
        if target == number and not are_columns_moved:
            moved[number] = xml
        elif home and home == target and not are_columns_moved:
            moved[home] = syntax.renumbered(xml, number, home)
        elif home:
            row = syntax.split(number, xml)
            if are_columns_moved:
                cells = {new: x for n, x in row.cells.items() if (new := new_column(n))}
                row = row._replace(cells=cells)
            if target != home:
                leaving = {n: row.cells.pop(n) for n in list(row.cells) if n in layout.across}
                staying[home] = row
                if target and leaving:
                    arriving[target] = leaving
            else:
                moved[home] = syntax.joined(home, row)
    for number in staying.keys() | arriving.keys():
        row = staying.get(number, _Row(b"", {}))
        row.cells.update(arriving.get(number, {}))
        moved[number] = syntax.joined(number, row) if row.attributes or row.cells else b""
    grid.replace_rows({number: xml for number, xml in moved.items() if xml})


def copy_styles_across(grid: Grid, model: int, new: Area) -> None:
    """Give the cells of `new`, which are not there yet, the style that each row has in a column."""
    syntax = _RowSyntax(grid)
    for number, xml in grid.rows.items():
        if number in new.rows and _STYLE.search(xml):
            row = syntax.split(number, xml)
            if style := _STYLE.search(row.cells.get(model, b"").partition(b">")[0]):
                row.cells.update(dict.fromkeys(new.columns, style[0] + b"/>"))
                grid.replace_row(number, syntax.joined(number, row))


class _RowSyntax:
    """Splits and joins the XML of one sheet's rows."""

    def __init__(self, grid: Grid) -> None:
        self._grid, prefix = grid, re.escape(grid.prefix)
        attributes = rb"""((?:\s+[^\s=>/]+\s*=\s*(?:"[^"]*"|'[^']*'))*)\s*"""
        self._row = re.compile(rb"<%srow%s/?>" % (prefix, attributes))
        self._usual_cell = re.compile(rb'<%sc r="([A-W]?[A-Z]{1,2})[0-9]+"' % prefix)
        self._any_cell = re.compile(rb"<%sc(?=[\s/>])%s" % (prefix, attributes))
        self._usual_number = re.compile(rb'(<%s(?:c|row) r="[A-Z]*)[0-9]+' % prefix)
        self._cell_start = b"<%sc" % grid.prefix
        self._end_of_cells = re.compile(rb"</%sc\s*>|<%sc(?=[\s/])[^>]*/>" % (prefix, prefix))
        self._name = cache(lambda n: b'<%sc r="%s' % (grid.prefix, column_letters(n).encode()))
        self._column = cache(lambda letters: column_number(letters.decode()))

    def renumbered(self, xml: bytes, old: int, new: int) -> bytes:
        """Return a row's XML with another number."""
        pieces = self._usual_number.split(xml)
        if len(pieces) // 2 != xml.count(self._cell_start) + 1 or new > LAST_ROW:
            return self.joined(new, self.split(old, xml))
        digits = b"%d" % new
        pieces[1::2] = [each + digits for each in pieces[1::2]]
        return b"".join(pieces)

    def split(self, number: int, xml: bytes) -> _Row:
        if (opening := self._row.match(xml)) is None:
            raise self._grid.damaged(f"has a malformed row {number}")
        end = max(xml.rfind(b"</%srow" % self._grid.prefix), opening.end())
        inner, rest = xml[opening.end() : end], b""
        if b"extLst" in inner:
            cut = max((each.end() for each in self._end_of_cells.finditer(inner)), default=0)
            inner, rest = inner[:cut], inner[cut:]
        pieces = self._usual_cell.split(inner)
        if len(pieces) // 2 == inner.count(self._cell_start):
            cells = dict(zip(map(self._column, pieces[1::2]), pieces[2::2], strict=True))
        else:
            pieces = self._any_cell.split(inner)
            found = zip(self._grid.cells([number]), pieces[1::2], pieces[2::2], strict=False)
            cells = {n: _NUMBERING.sub(b"", given) + after for (_, n, _), given, after in found}
        return _Row(_NUMBERING.sub(b"", opening[1]), cells, rest)

    def joined(self, number: int, row: _Row) -> bytes:
        """Return a row's XML without what lies past the edge of the sheet, which must be empty."""
        if number > LAST_ROW or max(row.cells, default=0) > LAST_COLUMN:
            for column in [n for n in row.cells if number > LAST_ROW or n > LAST_COLUMN]:
                if _CONTENT.search(row.cells.pop(column)):
                    raise CannotEdit(
                        "That would push cells that hold something off the end of the sheet. "
                        "Insert fewer, or first delete the last rows or columns that are in use."
                    )
            if number > LAST_ROW:
                return b""
        prefix, digits, name = self._grid.prefix, b'%d"' % number, self._name
        cells = b"".join([name(n) + digits + cell for n, cell in sorted(row.cells.items())])
        opening = b'<%srow r="%s%s>' % (prefix, digits, row.attributes)
        return b"%s%s%s</%srow>" % (opening, cells, row.rest, prefix)
