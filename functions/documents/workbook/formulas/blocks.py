"""Finds a sheet's formulas quickly, and groups those that were filled down into blocks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from html import unescape
from typing import NamedTuple

from functions.documents.workbook.areas import Area, column_number
from functions.documents.workbook.book import Book
from functions.documents.workbook.formulas.references import reference_of
from functions.documents.workbook.formulas.tokens import Kind, split_prefix, tokenize
from functions.documents.workbook.grid import Grid
from functions.documents.workbook.strings import unescaped

_USUAL_CELL = re.compile(r'<c r="([A-W]?[A-Z]{1,2})[0-9]+"[^>]*><f( [^>]*?)?(?:/>|>([^<]*))')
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
    is_data_table: bool

    @classmethod
    def of(cls, attributes: dict[str, str]) -> "_Attributes":
        if (kind := attributes.get("t")) == "shared":
            return cls(attributes.get("si"), None, False)
        return cls(None, attributes.get("ref"), kind == "dataTable")


def blocks_of(book: Book, sheet: str) -> list[Block]:
    """Return blocks that hold each of a sheet's formulas once."""
    grid = book.grid(sheet)
    blocks: list[Block] = []
    latest: dict[int, tuple[Block, str | None]] = {}  # By column, with the id that it shares.
    for row, column, attributes, text in _formulas_in(grid):
        id = attributes.shared_id
        above, id_above = latest.get(column, (None, None))
        if above and above.bottom != row - 1:
            above = None
        if id is not None and not text:
            if above and id == id_above:
                above.bottom = row
                continue
            text = book.shared_formula(sheet, id, row, column)
        if attributes.ref:
            area = grid.area(attributes.ref)
            if attributes.is_data_table or area != Area.of_cell(row, column):
                blocks.append(Block(sheet, column, row, row, text, area, attributes.is_data_table))
                continue
        if above and above.continues_as(text):
            above.bottom = row
        else:
            blocks.append(above := Block(sheet, column, row, row, text))
        latest[column] = above, id
    return blocks


def _formulas_in(grid: Grid) -> Iterator[tuple[int, int, _Attributes, str]]:
    """Yield the row, column, attributes and text of each `f` element.

    A pattern reads the rows that are spelled as usual, several times faster than parsing them.
    """
    opening = b"<%sf" % grid.prefix
    for number in sorted([number for number, xml in grid.rows.items() if opening in xml]):
        xml = grid.rows[number]
        found = _USUAL_CELL.findall(xml.decode(errors="replace"))
        if len(found) == xml.count(opening):
            for letters, attributes, text in found:
                if "&" in text or "_x" in text:
                    text = unescaped(unescape(text))
                yield number, column_number(letters), _attributes(attributes), text
            continue
        for _, column, cell in grid.cells([number]):
            for each in cell.iterchildren("{*}f"):
                yield number, column, _Attributes.of(dict(each.items())), unescaped(each.text or "")


@lru_cache(maxsize=1024)
def _attributes(spelled: str) -> _Attributes:
    return _Attributes.of(dict(_ATTRIBUTE.findall(spelled)))


def _outline(formula: str) -> str:
    return formula.translate(_WITHOUT_DIGITS)
