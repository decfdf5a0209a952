"""A workbook's sheets, cells, tables and names.

The host imports this module, so openpyxl, which is slow to import, waits until it is needed.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import groupby
from typing import Any

from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element
from functions.documents.workbook.areas import Area, cell_name, quoted
from functions.documents.workbook.grid import Grid
from ontology.errors import InvalidValue, no_such


@dataclass(slots=True)
class Cell:
    sheet: str
    row: int
    column: int
    value: Any
    """For a formula, its stored result, if it has one."""
    formula: Element
    string: Element
    """Its text with the formatting, if it is a constant text."""

    @property
    def address(self) -> str:
        return address_of(self.sheet, self.row, self.column)

    @property
    def text(self) -> str:
        if self.value is None:
            return "" if self.formula is None else f"={self.formula.text or ''}"
        return str(self.value).removesuffix(" 00:00:00" * isinstance(self.value, datetime))


@dataclass(frozen=True)
class Table:
    name: str
    sheet: str
    part: str
    area: Area


def address_of(sheet: str, row: int, column: int) -> str:
    return f"{quoted(sheet)}!{cell_name(row, column)}"


class Book:
    def __init__(self, package: Package) -> None:
        self.package = package
        self.root = package.xml(package.main)
        listed = self.root.iterfind("{*}sheets/{*}sheet")
        parts = {each.get("name"): package.target_of(package.main, each) for each in listed}
        self.parts: dict[str, str] = {name: part for name, part in parts.items() if part}
        """Of every sheet, even one that is just a chart."""
        worksheets = package.related(package.main, "worksheet")
        self.sheets = [name for name, part in self.parts.items() if part in worksheets]
        self._grids: dict[str, Grid] = {}

    def sheet_named(self, name: str) -> str:
        for each in self.sheets:
            if each.casefold() == name.casefold():
                return each
        raise InvalidValue(no_such(self.package.label, "sheet", name, self.sheets))

    def grid(self, sheet: str) -> Grid:
        if sheet not in self._grids:
            self._grids[sheet] = Grid(self.package, self.parts[sheet])
        return self._grids[sheet]

    def cells(self, sheet: str, rows: Iterable[int] | None = None) -> Iterator[Cell]:
        """Those that hold something."""
        grid = self.grid(sheet)
        for row, column, element in grid.cells(grid.rows if rows is None else rows):
            if len(element):
                try:
                    cell = self._cell(sheet, row, column, element)
                except (ValueError, IndexError):
                    where = address_of(sheet, row, column)
                    raise self.package.damaged(f"its cell {where} cannot be read") from None
                if cell.value is not None or cell.formula is not None:
                    yield cell

    def all_cells(self) -> Iterator[Cell]:
        return (cell for sheet in self.sheets for cell in self.cells(sheet))

    def lines(self) -> Iterator[str]:
        for _, row in groupby(self.all_cells(), lambda cell: (cell.sheet, cell.row)):
            texts = {cell.column: cell.text for cell in row}
            yield "\t".join(texts.get(column, "") for column in range(1, max(texts) + 1))

    @cached_property
    def tables(self) -> list[Table]:
        related = (
            (s, p) for s in self.sheets for p in self.package.related(self.parts[s], "table")
        )
        roots = ((sheet, part, self.package.xml(part)) for sheet, part in related)
        return [Table(x.get("displayName"), s, p, Area.named(x.get("ref"))) for s, p, x in roots]

    @cached_property
    def epoch(self) -> datetime:
        from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH

        flags = (each.get("date1904") for each in self.root.iterfind("{*}workbookPr"))
        return MAC_EPOCH if {"1", "true"} & {*flags} else WINDOWS_EPOCH  # type: ignore[no-any-return]

    @cached_property
    def date_styles(self) -> set[str]:
        from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format

        styles = set()
        for root in map(self.package.xml, self.package.related(self.package.main, "styles")):
            own = root.iterfind("{*}numFmts/{*}numFmt")
            codes = BUILTIN_FORMATS | {int(x.get("numFmtId")): x.get("formatCode") for x in own}
            for index, style in enumerate(root.iterfind("{*}cellXfs/{*}xf")):
                if is_date_format(codes.get(int(style.get("numFmtId", 0)))):
                    styles.add(str(index))
        return styles

    @cached_property
    def _strings(self) -> list[Element]:
        parts = self.package.related(self.package.main, "sharedStrings")
        return [each for part in parts for each in self.package.xml(part).iterchildren("{*}si")]

    def _cell(self, sheet: str, row: int, column: int, element: Element) -> Cell:
        kind, formula = element.get("t"), element.find("{*}f")
        stored, string = element.findtext("{*}v"), element.find("{*}is")
        if kind == "s" and stored:
            string = self._strings[int(stored)]
        if string is not None:
            nodes = (*string.iterfind("{*}t"), *string.iterfind("{*}r/{*}t"))
            if "_x" in (text := "".join(each.text or "" for each in nodes)):
                from openpyxl.utils.escape import unescape

                text = unescape(text)
            return Cell(sheet, row, column, text, formula, string if formula is None else None)
        return Cell(sheet, row, column, self._value(kind, stored, element.get("s")), formula, None)

    def _value(self, kind: str | None, stored: str | None, style: str | None) -> Any:
        if kind in ("str", "e", "d"):
            return stored
        if not stored:
            return None
        if kind == "b":
            return stored in ("1", "true")
        number = float(stored)
        if style in self.date_styles:
            from openpyxl.utils.datetime import from_excel

            with suppress(OverflowError, ValueError):
                return from_excel(number, self.epoch)
        return int(number) if number.is_integer() and abs(number) < 2**53 else number
