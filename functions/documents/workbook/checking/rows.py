"""Checks a worksheet's rows and cells."""

import re
from collections.abc import Iterator
from functools import cached_property

from functions.documents.addresses import Address
from functions.documents.findings import Fault, Finding
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, tag_of
from functions.documents.workbook.areas import (
    LAST_COLUMN,
    LAST_ROW,
    Area,
    Cells,
    Sheet,
    address_of,
    column_number,
)
from functions.documents.workbook.book import Book
from functions.documents.workbook.checking.formulas import FormulaChecker
from functions.documents.workbook.checking.sheet_xml import SheetXml
from functions.documents.workbook.checking.texts import check_string, check_text
from functions.documents.workbook.strings import unescaped
from ontology.errors import brief

_USE_SET_CELLS = " documents.set_cells writes cells properly."
_BAD_ROW = Fault("damage", "A row is numbered {subject!r}. Number rows from 1 to 1,048,576.")
_BAD_CELL = Fault(
    "damage",
    "A cell in this row is named {name}. Name it by its column and this row, as in B{row}.",
)
_STRAY = Fault("damage", "<{subject}> is directly inside <{parent}>. Remove it." + _USE_SET_CELLS)
_OUT_OF_ORDER = Fault(
    "damage", "The {subject} is in the XML {how}. Write each once, in order." + _USE_SET_CELLS
)
_NO_SUCH_STYLE = Fault(
    "damage",
    "It has the style {index}, but the workbook has {count:,}, numbered from 0. Use the style of "
    "another cell in this workbook.",
)
_NO_SUCH_STRING = Fault(
    "damage",
    "It refers to the shared string {index}, but the workbook has {count:,}, numbered from 0."
    + _USE_SET_CELLS,
)
_WRONG_VALUE = Fault(
    "damage",
    "Its type is {subject}, but it holds {value}. Correct its t attribute." + _USE_SET_CELLS,
)
_NO_SHARED_FORMULA = Fault(
    "damage",
    "It shares the formula of another cell, which has been overwritten or removed. Give it a "
    "formula of its own, or change that other cell with documents.set_cells, which does so.",
)

_NUMBER = re.compile(r"\s*[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?\s*")
_TYPES = {
    "n": ("a number", _NUMBER),
    "b": ("true or false", re.compile("[01]|true|false")),
    "e": ("an error", re.compile("#.+")),
    "d": ("a date", re.compile("[0-9TP].*")),
    "inlineStr": ("text", re.compile(".*", re.DOTALL)),
}


def style_count(package: Package) -> int:
    """Return how many styles a cell can choose from."""
    parts = package.related(package.main, "styles")
    return sum(len(package.xml(each).findall("{*}cellXfs/{*}xf")) for each in parts) or 1


def index_in(text: str, count: int) -> int | None:
    """Return text as a number, or None unless it is a whole one from 0 up to below `count`."""
    digits = text.strip()
    return int(digits) if digits.isdecimal() and len(digits) < 11 and int(digits) < count else None


class RowChecker:
    """Checks rows of one worksheet."""

    def __init__(self, package: Package, sheet: str, xml: SheetXml) -> None:
        self._package, self._sheet, self._xml = package, sheet, xml
        self._formulas = package.view(FormulaChecker)
        self._sound_styles: set[str | None] = {None, "0"}
        self._sound_strings: set[str] = set()

    def check(self) -> Iterator[Finding]:
        """Find the faults of the sheet's affected rows."""
        last, whole_sheet = 0, Address.of(Sheet(self._sheet))
        for row in self._xml.parsed(self._xml.affected):
            if tag_of(row) != "row":
                yield _STRAY.at(whole_sheet, subject=tag_of(row), parent="sheetData")
            elif number := index_in(row.get("r", ""), LAST_ROW + 1):
                if number <= last:
                    how = "twice" if number == last else f"after row {last}"
                    yield _OUT_OF_ORDER.at(self._row_address(number), subject="row", how=how)
                last = number
                yield from self._check_row(number, row)
            else:
                yield _BAD_ROW.at(whole_sheet, subject=row.get("r", ""))

    def _check_row(self, number: int, row: Element) -> Iterator[Finding]:
        last, digits, cell_tag = 0, str(number), str(row.tag).removesuffix("row") + "c"
        for cell in row:
            if cell.tag != cell_tag:
                if tag_of(cell) not in ("", "extLst"):
                    yield _STRAY.at(self._row_address(number), subject=tag_of(cell), parent="row")
                continue
            name = cell.get("r")
            column = last + 1 if name is None else _column_of(name, digits)
            if not 1 <= column <= LAST_COLUMN:
                yield _BAD_CELL.at(self._row_address(number), name=brief(name), row=number)
                continue
            if column <= last:
                how = "twice" if column == last else "after one to its right"
                yield _OUT_OF_ORDER.at(self._address(number, column), subject="cell", how=how)
            last = column
            yield from self._check_cell(number, column, cell)

    def _check_cell(self, row: int, column: int, cell: Element) -> Iterator[Finding]:
        if (style := cell.get("s")) not in self._sound_styles:
            count = self._package.view(style_count)
            if index_in(style or "0", count) is None:
                yield _NO_SUCH_STYLE.at(self._address(row, column), index=style, count=count)
            else:
                self._sound_styles.add(style)
        for child in cell:
            if (tag := tag_of(child)) == "v" and child.text:
                yield from self._check_value(row, column, cell.get("t", "n"), child.text)
            elif tag == "f":
                yield from self._check_formula(row, column, child)
            elif tag == "is":
                yield from check_string(child, self._address(row, column))

    def _check_value(self, row: int, column: int, type: str, value: str) -> Iterator[Finding]:
        if type == "s":
            if value not in self._sound_strings:
                yield from self._check_shared_string(value, self._address(row, column))
        elif type == "str":
            yield from check_text(unescaped(value), self._address(row, column))
        else:
            noun, pattern = _TYPES.get(type, (f"the unknown {type!r}", None))
            if pattern is None or not pattern.fullmatch(value):
                yield _WRONG_VALUE.at(self._address(row, column), subject=noun, value=brief(value))

    def _check_shared_string(self, value: str, place: Address) -> list[Finding]:
        strings = self._package.view(Book).strings
        if (index := index_in(value, len(strings))) is None:
            return [_NO_SUCH_STRING.at(place, index=value, count=len(strings))]
        if not (findings := list(check_string(strings[index], place))):
            self._sound_strings.add(value)
        return findings

    def _check_formula(self, row: int, column: int, formula: Element) -> Iterator[Finding]:
        if text := formula.text:
            if not self._formulas.is_sound(text, self._sheet):
                yield from self._formulas.check(text, self._sheet, self._address(row, column))
        elif formula.get("t") == "shared" and formula.get("si") not in self._shared_ids:
            yield _NO_SHARED_FORMULA.at(self._address(row, column))

    @cached_property
    def _shared_ids(self) -> set[str]:
        return self._xml.shared_formula_ids(self._xml.rows)

    def _address(self, row: int, column: int) -> Address:
        return address_of(self._sheet, row, column)

    def _row_address(self, row: int) -> Address:
        return Address.of(Cells(self._sheet, Area(row, 1, row, LAST_COLUMN)))


def _column_of(name: str, digits: str) -> int:
    """Return the column of a cell's name, or 0 unless it names a cell in the row `digits`."""
    try:
        return column_number(name.removesuffix(digits)) if name.endswith(digits) else 0
    except ValueError:
        return 0
