"""A sheet's cells as compact values, which are equal if they are stored alike."""

import math
import re
from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from datetime import datetime, time, timedelta
from functools import cached_property
from itertools import compress
from typing import NamedTuple, TypeAlias

from functions.documents.errors import UnreadableFile
from functions.documents.opc.xml import Element, is_true, qualified, tag_of, whole_number
from functions.documents.workbook.areas import Area
from functions.documents.workbook.axes import ByPlace
from functions.documents.workbook.book import Book
from functions.documents.workbook.dynamic_arrays import DynamicArrays
from functions.documents.workbook.grid import Grid, columns_of
from functions.documents.workbook.number_formats import Meaning, meaning_of
from functions.documents.workbook.strings import text_of, unescaped

_CELL_ATTRIBUTES = {"r", "s", "t"}
_FORMULA_ATTRIBUTES = {"t", "ref", "si", "ca", "aca"}
_BOOLEANS = ("0", "1", "false", "true")


class Symbol(NamedTuple):
    """A value that is neither a number nor text: a boolean, or an error such as "#N/A"."""

    text: str
    is_error: bool = False


Stored: TypeAlias = float | str | Symbol | None
"""A value. A date is the number that stands for it."""


class Array(NamedTuple):
    """The cells that an array formula or a data table fills."""

    area: Area
    is_dynamic: bool


class Entry(NamedTuple):
    """What one cell holds."""

    value: Stored = None
    """For a formula, its stored result."""
    style: int = 0
    formula: str | None = None
    """With its `=`. A shared one is given as it applies in this cell."""
    array: Array | None = None
    date: str | None = None
    """The value as a date or a time, if its number format makes it one."""
    rich_text: Element | None = None
    """Its string, if that has more to it than text."""
    unusual: Element | None = None
    """Its `c` element, if that has something that the other fields do not cover."""
    is_malformed: bool = False

    @property
    def is_blank(self) -> bool:
        return self.value is None and self.formula is None


BLANK = Entry()
"""Stands for a cell that a version does not have. Its style means nothing."""


class SheetContent:
    """Reads a sheet's rows as they are asked for, and remembers them.

    `format_of` gives a value for a style's index that is equal for equal styles in any workbook.
    """

    def __init__(self, book: Book, name: str, format_of: Callable[[int], Hashable]) -> None:
        self.book, self.name, self.format_of = book, name, format_of
        self.cells: ByPlace[Entry] = {}
        """The cells of the rows that have been read."""
        self.row_attributes: dict[int, dict[str, str]] = {}
        self.strays: list[Element | str] = []
        """The elements and text that have no place among rows and cells."""
        self.strings_used: set[int] = set()
        self._strings: dict[int, tuple[str, Element | None]] = {}
        self._date_styles: dict[int, bool] = {}
        self._attribute_sets: dict[Hashable, dict[str, str]] = {}

    @property
    def grid(self) -> Grid:
        return self.book.grid(self.name)

    @property
    def xml_rows(self) -> dict[int, bytes]:
        return self.grid.rows

    @property
    def frame(self) -> Element:
        """The sheet without its rows."""
        return self.grid.frame

    @cached_property
    def column_elements(self) -> dict[int, Element]:
        """The `col` element of each column that has one."""
        columns: dict[int, Element] = {}
        for each in self.frame.iterfind("{*}cols/{*}col"):
            columns |= dict.fromkeys(columns_of(each), each)
        return columns

    @cached_property
    def merged(self) -> list[Area]:
        """The merged ranges, without any that is malformed."""
        found = []
        for each in self.frame.iterfind("{*}mergeCells/{*}mergeCell"):
            with suppress(ValueError):
                found.append(Area.named(each.get("ref", "")))
        return found

    def at(self, row: int, column: int) -> Entry:
        """Return a cell of a row that has been read, or `BLANK` if there is none."""
        return self.cells.get(row, {}).get(column, BLANK)

    def style_at(self, row: int, column: int) -> int:
        """Return the style of a cell in a row that has been read, even if it is not stored.

        It then has that of its row, or else of its column.
        """
        if (entry := self.at(row, column)) is not BLANK:
            return entry.style
        attributes = self.row_attributes.get(row, {})
        if is_true(attributes.get("customFormat")):
            return whole_number(attributes.get("s"))
        element = self.column_elements.get(column)
        return 0 if element is None else whole_number(element.get("style"))

    def rows_matching(self, pattern: bytes) -> set[int]:
        """Return the numbers of the rows in whose XML a pattern is found."""
        rows = self.xml_rows
        return set(compress(rows, map(re.compile(pattern).search, rows.values())))

    def blank(self) -> "SheetContent":
        """Return the content of an empty sheet, to compare this one with if it is new."""
        blank = SheetContent(self.book, self.name, self.format_of)
        blank.column_elements = {}
        return blank

    def read(self, numbers: Iterable[int]) -> None:
        """Add those of these rows that exist to `cells`."""
        grid = self.grid
        for number, row in grid.row_elements(sorted(set(numbers) - self.cells.keys())):
            cells = grid.cells_in(number, row)
            self.cells[number] = {at: self._entry(number, at, cell) for at, cell in cells}
            attributes = tuple([each for each in row.items() if each[0] != "r"])
            if attributes not in self._attribute_sets:
                self._attribute_sets[attributes] = dict(attributes)
            self.row_attributes[number] = self._attribute_sets[attributes]
            self._collect_strays(number, row)

    def result(self, type: bytes | None, text: bytes | None, style: int) -> Entry:
        """Return a result that is given as XML. Raise `ValueError` if its cell must be parsed."""
        if text is None:
            return Entry(None, style)
        if b"&" in text or b"\r" in text or self._is_date(style):
            raise ValueError(text)
        return Entry(self._value((type or b"n").decode(), text.decode(), None)[0], style)

    def _collect_strays(self, number: int, row: Element) -> None:
        if len(row) != len(self.cells[number]):
            kept = set(dict(self.grid.cells_in(number, row)).values())
            self.strays += [each for each in row.iterchildren("{*}*") if each not in kept]
        following = row.getnext()
        while following is not None and following.tag != row.tag:
            if tag_of(following):
                self.strays.append(following)
            following = following.getnext()
        texts = (row.text, row.tail, *(each.tail for each in row))
        self.strays += [text.strip() for text in texts if text and _is_text(text)]

    @cached_property
    def _tags(self) -> tuple[str, ...]:
        frame = self.frame
        return tuple(qualified(frame, name) for name in ("v", "f", "is"))

    def _entry(self, row: int, column: int, cell: Element) -> Entry:
        attributes = dict(cell.items())
        stored, formula, string, is_usual = self._children(cell)
        try:
            type, style = attributes.get("t", "n"), int(attributes.get("s") or 0)
            value, rich_text = self._value(type, stored, string)
            date = None
            if type == "d" and value:
                value, date = self._iso_date(row, column, cell)
            elif isinstance(value, float) and self._is_date(style):
                date = self.book.cell_from(self.name, row, column, cell).text
            text, array = self._formula(row, column, formula, attributes.get("cm"))
            if array and array.is_dynamic and self._is_marked_as_dynamic(cell):
                del attributes["cm"]
        except (ValueError, IndexError, UnreadableFile):
            return Entry(stored or None, unusual=cell, is_malformed=True)
        is_usual = is_usual and _CELL_ATTRIBUTES.issuperset(attributes)
        return Entry(value, style, text, array, date, rich_text, None if is_usual else cell)

    def _is_marked_as_dynamic(self, cell: Element) -> bool:
        return cell.get("cm") == "1" or self.book.package.view(DynamicArrays).is_dynamic(cell)

    def _children(self, cell: Element) -> tuple[str | None, Element | None, Element | None, bool]:
        """Return a cell's stored value, formula and string, and whether it has nothing else."""
        value_tag, formula_tag, string_tag = self._tags
        stored = formula = string = None
        is_usual = not _is_text(cell.text)
        for child in cell:
            tag = child.tag
            if tag == value_tag and stored is None:
                stored = child.text or ""
                is_usual = is_usual and not (len(child) or child.keys())
            elif tag == formula_tag and formula is None:
                formula = child
                is_usual = (
                    is_usual and not len(child) and _FORMULA_ATTRIBUTES.issuperset(child.keys())
                )
            elif tag == string_tag and string is None:
                string = child
            else:
                is_usual = False
            is_usual = is_usual and not _is_text(child.tail)
        return stored, formula, string, is_usual

    def _value(
        self, type: str, stored: str | None, string: Element | None
    ) -> tuple[Stored, Element | None]:
        """Return a value and its rich text. Raise `ValueError` or `IndexError` if malformed."""
        if string is not None:
            if type != "inlineStr" or stored:
                raise ValueError(type)
            return _text_and_markup(string)
        if type == "n":
            number = float(stored) if stored else None
            if number is not None and not math.isfinite(number):
                raise ValueError(stored)
            return number, None
        if type == "s":
            return self._shared_string(int(stored)) if stored else (None, None)
        if type in ("str", "inlineStr", "d"):
            return stored and unescaped(stored), None
        if type == "e":
            return Symbol(stored, is_error=True) if stored else None, None
        if type != "b" or (stored and stored not in _BOOLEANS):
            raise ValueError(type)
        return Symbol(str(is_true(stored))) if stored else None, None

    def _shared_string(self, index: int) -> tuple[str, Element | None]:
        if index not in self._strings:
            if index < 0:
                raise IndexError(index)
            self._strings[index] = _text_and_markup(self.book.strings[index])
            self.strings_used.add(index)
        return self._strings[index]

    def _is_date(self, style: int) -> bool:
        if style not in self._date_styles:
            if style < 0:
                raise IndexError(style)
            meaning = meaning_of(self.book.number_format(style))
            self._date_styles[style] = meaning is not Meaning.NUMBER
        return self._date_styles[style]

    def _iso_date(self, row: int, column: int, element: Element) -> tuple[Stored, str]:
        """Return the number and the text of a date that is stored as text."""
        from openpyxl.utils.datetime import to_excel  # Slow to import.

        cell = self.book.cell_from(self.name, row, column, element)
        if not isinstance(cell.value, datetime | time | timedelta):
            raise ValueError(cell.value)
        return float(to_excel(cell.value, self.book.epoch)), cell.text

    def _formula(
        self, row: int, column: int, formula: Element | None, metadata: str | None
    ) -> tuple[str | None, Array | None]:
        if formula is None:
            return None, None
        text, type = f"={unescaped(formula.text or '')}", formula.get("t", "normal")
        if type in ("array", "dataTable"):
            return text, Array(Area.named(formula.get("ref", "")), metadata is not None)
        if type not in ("normal", "shared"):
            raise ValueError(type)
        if type == "shared" and not formula.text:
            text = f"={self.book.shared_formula(self.name, formula.get('si'), row, column)}"
        return text, None


def is_plain(string: Element) -> bool:
    """Return whether a shared or inline string is nothing but text."""
    if string.keys() or len(string) != 1 or _is_text(string.text):
        return False
    text = string[0]
    is_bare = not (len(text) or _is_text(text.tail)) and all(
        name.endswith("}space") for name in text.attrib
    )
    return is_bare and str(text.tag).endswith("}t")


def _text_and_markup(string: Element) -> tuple[str, Element | None]:
    if is_plain(string):
        return unescaped(string[0].text or ""), None
    return text_of(string), string


def _is_text(text: str | None) -> bool:
    """Return whether there is more between two tags than the white space of a layout."""
    return bool(text and not text.isspace())
