"""Finds a sheet's formulas quickly, and groups those that were filled down into blocks."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from html import unescape
from typing import NamedTuple

from functions.documents.workbook.areas import LAST_ROW, Area, Place, column_number
from functions.documents.workbook.book import Book
from functions.documents.workbook.formulas.references import reference_of
from functions.documents.workbook.formulas.tokens import Kind, split_prefix, tokenize
from functions.documents.workbook.grid import Grid
from functions.documents.workbook.strings import unescaped

_USUAL_CELL = re.compile(r'<c r="([A-W]?[A-Z]{1,2})[0-9]+"([^>]*)><f( [^>]*?)?(?:/>|>([^<]*))')
_ATTRIBUTE = re.compile(r"""(\w+)\s*=\s*["']([^"']*)""")
_RELATIVE_ROW = re.compile(r"(?<![$0-9])[0-9]+")
_WITHOUT_DIGITS = dict.fromkeys(b"0123456789")


@dataclass(eq=False)
class Block:
    """Cells in one column, each of which has the first one's formula as filling down leaves it."""

    sheet: str
    column: int
    top: int
    bottom: int
    formula: str
    """That of the first cell, without its `=`."""
    fills: Area | None = None
    """The cells that get their values from it, if it is an array or a data table of several."""
    is_data_table: bool = False
    is_array: bool = False
    is_dynamic: bool = False
    """Whether it is an array whose result decides how many cells it fills."""

    @property
    def is_plain(self) -> bool:
        return not (self.is_array or self.is_data_table)

    @property
    def places(self) -> list[Place]:
        """The cells that hold its formulas."""
        return [(self.sheet, row, self.column) for row in range(self.top, self.bottom + 1)]

    def continues_as(self, formula: str) -> bool:
        """Return whether the cell below the block would have this formula, if it was filled."""
        if self.top == self.bottom and _outline(formula) != _outline(self.formula):
            return False
        pattern, rows = self._pattern
        distance = self.bottom + 1 - self.top
        return formula == pattern % tuple([row + distance for row in rows])

    @cached_property
    def _pattern(self) -> tuple[str, list[int]]:
        """The formula with %d for each relative row, and those rows."""
        pieces, rows = [], []
        for token in tokenize(self.formula):
            prefix, rest = split_prefix(token) if token.kind is Kind.REFERENCE else (token.text, "")
            pieces.append(prefix.replace("%", "%%") + _RELATIVE_ROW.sub("%d", rest))
            if rest:
                corners = filter(None, reference_of(token)[:2])
                rows += [x.row for x in corners if x.row and not x.is_row_absolute]
        return "".join(pieces), rows


class _Attributes(NamedTuple):
    """What matters here among the attributes of an `f` element."""

    shared_id: str | None
    ref: str | None
    """The range that it fills, if it is an array or a data table."""
    kinds: tuple[bool, bool, bool]
    """Whether it is a data table, an array and a dynamic array."""

    @classmethod
    def of(cls, attributes: dict[str, str], has_metadata: bool) -> "_Attributes":
        kind = attributes.get("t")
        kinds = kind == "dataTable", kind == "array", kind == "array" and has_metadata
        if kind == "shared":
            return cls(attributes.get("si"), None, kinds)
        return cls(None, attributes.get("ref"), kinds)


def blocks_of(book: Book, sheet: str, rows: Iterable[int] | None = None) -> list[Block]:
    """Return blocks that hold each of a sheet's formulas once, or each of those in some rows."""
    grid = book.grid(sheet)
    blocks: list[Block] = []
    latest: dict[int, tuple[Block, _Attributes]] = {}  # By column.
    for row, column, attributes, text in _formulas_in(grid, grid.rows if rows is None else rows):
        id, ref, kinds = attributes
        above, attributes_above = latest.get(column, (None, attributes))
        if above and (above.bottom != row - 1 or attributes_above.kinds != kinds):
            above = None
        if id is not None and not text:
            if above and id == attributes_above.shared_id:
                above.bottom = row
                continue
            text = book.shared_formula(sheet, id, row, column)
        if ref and ((area := grid.area(ref)) != Area.of_cell(row, column) or kinds[0]):
            blocks.append(Block(sheet, column, row, row, text, area, *kinds))
            continue
        if above and above.continues_as(text):
            above.bottom = row
        else:
            blocks.append(above := Block(sheet, column, row, row, text, None, *kinds))
        latest[column] = above, attributes
    return blocks


def places_filled_by(book: Book, block: Block) -> list[Place]:
    """Return the cells that get their values from a block."""
    sheet, area = block.sheet, block.fills
    if area is None:
        return block.places
    if len(area.rows) * len(area.columns) <= LAST_ROW:
        return places_in(sheet, area)
    grid = book.grid(sheet)  # Of a range that is too large to list, take the cells that exist.
    return [(sheet, r, c) for r, c, _ in grid.cells(grid.rows) if area.holds(r, c)]


def places_in(sheet: str, area: Area) -> list[Place]:
    """Return every cell of an area, row by row."""
    return [(sheet, row, column) for row in area.rows for column in area.columns]


def rows_by_sheet(places: Iterable[Place]) -> dict[str, dict[int, list[int]]]:
    """Return the columns of some cells, by their sheet and row."""
    found: dict[str, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for sheet, row, column in places:
        found[sheet][row].append(column)
    return found


def _formulas_in(grid: Grid, rows: Iterable[int]) -> Iterator[tuple[int, int, _Attributes, str]]:
    """Yield the row, column, attributes and text of each `f` element.

    A pattern reads the rows that are spelled as usual, several times faster than parsing them.
    """
    opening = b"<%sf" % grid.prefix
    for number in sorted([number for number in rows if opening in grid.rows.get(number, b"")]):
        xml = grid.rows[number]
        found = _USUAL_CELL.findall(xml.decode(errors="replace"))
        if len(found) == xml.count(opening):
            for letters, of_cell, attributes, text in found:
                if "&" in text or "_x" in text:
                    text = unescaped(unescape(text))
                yield number, column_number(letters), _attributes(attributes, "cm" in of_cell), text
            continue
        for _, column, cell in grid.cells([number]):
            for each in cell.iterchildren("{*}f"):
                parsed = _Attributes.of(dict(each.items()), "cm" in cell.attrib)
                yield number, column, parsed, unescaped(each.text or "")


@lru_cache(maxsize=1024)
def _attributes(spelled: str, has_metadata: bool) -> _Attributes:
    return _Attributes.of(dict(_ATTRIBUTE.findall(spelled)), has_metadata)


def _outline(formula: str) -> str:
    return formula.translate(_WITHOUT_DIGITS)
