"""A workbook's sheets, cells, tables and names."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import cached_property
from itertools import groupby
from typing import NamedTuple, TypeAlias

from functions.documents.addresses import Address
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, is_true, tag_of
from functions.documents.workbook.areas import Place, address_of
from functions.documents.workbook.formulas.shifting import shifted
from functions.documents.workbook.grid import Grid
from functions.documents.workbook.number_formats import Meaning, format_codes, meaning_of
from functions.documents.workbook.places import rows_by_sheet
from functions.documents.workbook.strings import new_string, text_of, unescaped
from functions.documents.workbook.tables import Table, read_table
from ontology.errors import InvalidValue, no_such

Value: TypeAlias = str | bool | int | float | datetime | time | timedelta | None


@dataclass(slots=True)
class Cell:
    sheet: str
    row: int
    column: int
    value: Value
    """For a formula, its stored result, if it has one. An error is its text, such as "#N/A"."""
    formula: Element | None
    """Its `f` element. For the formula's text, use `Book.formula_of`."""
    string: Element | None
    """Its shared or inline string, which has the formatting of its runs, if it is a constant."""
    style: int
    """The index of its style."""
    element: Element

    @property
    def place(self) -> Place:
        return self.sheet, self.row, self.column

    @property
    def address(self) -> Address:
        return address_of(self.sheet, self.row, self.column)

    @property
    def is_error(self) -> bool:
        return self.value is not None and self.element.get("t") == "e"

    @property
    def is_text(self) -> bool:
        """Whether it holds text that is neither an error nor the result of a formula."""
        return isinstance(self.value, str) and self.formula is None and not self.is_error

    def as_string(self) -> Element:
        """Return its string element, or a new one if its text is stored as a plain value."""
        return new_string(self.element, self.text) if self.string is None else self.string

    @property
    def text(self) -> str:
        """Its value as plain text, or else the formula that is stored in it."""
        value = self.value
        if value is None:
            return "" if self.formula is None else f"={unescaped(self.formula.text or '')}"
        if isinstance(value, timedelta):
            minutes, seconds = divmod(round(abs(value).total_seconds()), 60)
            sign = "-" if value < timedelta() else ""
            return f"{sign}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
        return str(value).removesuffix(" 00:00:00") if isinstance(value, date) else str(value)


class DefinedName(NamedTuple):
    name: str
    sheet: str | None
    """The sheet that it is local to, or None if it belongs to the whole workbook."""
    formula: str
    """What it stands for, without a leading `=`."""
    element: Element


class Book:
    """Reads a workbook. `package.view(Book)` gives the one that a package's readers share."""

    def __init__(self, package: Package) -> None:
        self.package = package
        self.root = package.xml(package.main)
        self._entries = self.root.findall("{*}sheets/{*}sheet")
        related = {each.id: each for each in package.relationships(package.main)}
        self.parts: dict[str, str] = {}
        """The part of every sheet in order, even of one that is just a chart."""
        self.sheets: list[str] = []
        """The names of the sheets that have cells."""
        for entry in self._entries:
            link = related.get(entry.get(package.relationship_attribute("id"), ""))
            if link and not link.is_external and link.target in package:
                self.parts[name := unescaped(entry.get("name", ""))] = link.target
                if link.type == "worksheet":
                    self.sheets.append(name)
        self._by_folded_name = {name.casefold(): name for name in self.sheets}
        self._grids: dict[str, Grid] = {}
        self._shared: dict[str, dict[str | None, tuple[int, int, str]]] = {}

    def find_sheet(self, name: str) -> str | None:
        """Return the sheet that has this name in any case, as the workbook spells it."""
        return self._by_folded_name.get(name.casefold())

    def sheet_named(self, name: str) -> str:
        """Like `find_sheet`, but raise `InvalidValue` if there is no such sheet."""
        if (sheet := self.find_sheet(name)) is None:
            raise InvalidValue(no_such(self.package.label, "sheet", name, self.sheets))
        return sheet

    def grid(self, sheet: str) -> Grid:
        if sheet not in self._grids:
            self._grids[sheet] = Grid(self.package, self.parts[sheet])
        return self._grids[sheet]

    def cells(self, sheet: str, rows: Iterable[int] | None = None) -> Iterator[Cell]:
        """Yield the cells that hold a value or a formula, in these rows or else in all."""
        grid = self.grid(sheet)
        for row, column, element in grid.cells(sorted(grid.rows) if rows is None else rows):
            if len(element):
                cell = self.cell_from(sheet, row, column, element)
                if cell.value is not None or cell.formula is not None:
                    yield cell

    def all_cells(self) -> Iterator[Cell]:
        return (cell for sheet in self.sheets for cell in self.cells(sheet))

    def cells_at(self, places: Iterable[Place]) -> Iterator[Cell]:
        """Yield those of these cells that hold a value or a formula."""
        for sheet, columns in rows_by_sheet(places).items():
            cells = self.cells(sheet, sorted(columns))
            yield from (cell for cell in cells if cell.column in columns[cell.row])

    def cell_at(self, place: Place) -> Cell | None:
        """Return one cell, or None if it is empty."""
        return next(self.cells_at([place]), None)

    def cell_from(self, sheet: str, row: int, column: int, element: Element) -> Cell:
        """Return what a `c` element holds. Raise `UnreadableFile` if it is malformed."""
        formula = string = stored = None
        for child in element:
            if (tag := tag_of(child)) == "v":
                stored = child.text or ""
            elif tag == "f":
                formula = child
            elif tag == "is":
                string = child
        kind, style = element.get("t"), self.style_of(element)
        try:
            if kind == "s" and stored:
                string = self.strings[_index(stored)]
            value = self._value(kind, stored, style) if string is None else text_of(string)
        except (ValueError, IndexError):
            where = address_of(sheet, row, column)
            raise self.package.damaged(f"its cell {where} cannot be read") from None
        constant = string if formula is None else None
        return Cell(sheet, row, column, value, formula, constant, style, element)

    def formula_of(self, cell: Cell) -> str | None:
        """Return a cell's formula with its `=`. A shared one is given as it applies there."""
        if cell.formula is None:
            return None
        if not cell.formula.text and cell.formula.get("t") == "shared":
            id = cell.formula.get("si")
            return f"={self.shared_formula(cell.sheet, id, cell.row, cell.column)}"
        return f"={unescaped(cell.formula.text or '')}"

    def shared_formula(self, sheet: str, id: str | None, row: int, column: int) -> str:
        """Return a shared formula as it applies to a cell, or "" if no cell spells it out."""
        first_row, first_column, text = self._shared_formulas(sheet).get(id, (row, column, ""))
        return shifted(text, row - first_row, column - first_column)

    def last_row(self, sheet: str) -> int:
        """Return the last row that holds a value or a formula, or 0 if none does."""
        grid = self.grid(sheet)
        closing = b"</%sc" % grid.prefix  # Rows that are only formatted have none.
        rows = (row for row in sorted(grid.rows, reverse=True) if closing in grid.rows[row])
        return next((row for row in rows if any(self.cells(sheet, [row]))), 0)

    def text_of(self, cell: Cell) -> str:
        """Like `Cell.text`, but spell out a shared formula that has no result."""
        return (self.formula_of(cell) or "") if cell.value is None else cell.text

    def lines(self) -> Iterator[str]:
        """Yield the text of each row that holds something, with a tab between its columns."""
        for _, row in groupby(self.all_cells(), lambda cell: (cell.sheet, cell.row)):
            texts = {cell.column: self.text_of(cell) for cell in row}
            yield "\t".join(texts.get(column, "") for column in range(1, max(texts) + 1))

    def style_of(self, element: Element) -> int:
        """Return the index of a `c` element's style. Raise `UnreadableFile` if it is malformed."""
        try:
            return _index(element.get("s") or "0")
        except ValueError:
            raise self.package.damaged(f"its cell {element.get('r')} has no valid style") from None

    def number_format(self, style: int) -> str:
        """Return the code of a style's number format, such as "0.0%"."""
        return self.number_formats[style] if style < len(self.number_formats) else "General"

    @cached_property
    def number_formats(self) -> list[str]:
        """The code of each style's number format. Whoever adds a style appends to it."""
        if self.styles_part is None:
            return []
        try:
            return format_codes(self.package.xml(self.styles_part))
        except ValueError:
            raise self.package.damaged("a number format in its styles has no valid id") from None

    @cached_property
    def styles_part(self) -> str | None:
        return next(iter(self.package.related(self.package.main, "styles")), None)

    @cached_property
    def strings(self) -> list[Element]:
        """The shared strings."""
        parts = self.package.related(self.package.main, "sharedStrings")
        return [each for part in parts for each in self.package.xml(part).iterchildren("{*}si")]

    @cached_property
    def tables(self) -> list[Table]:
        """Every table. Whoever changes one replaces it here."""
        return [
            read_table(self.package, sheet, part)
            for sheet in self.sheets
            for part in self.package.related(self.parts[sheet], "table")
        ]

    def tables_on(self, sheet: str) -> list[Table]:
        return [each for each in self.tables if each.sheet == sheet]

    def table_at(self, place: Place) -> Table | None:
        """Return the table that a cell is in."""
        sheet, row, column = place
        return next((each for each in self.tables_on(sheet) if each.area.holds(row, column)), None)

    def find_table(self, name: str) -> Table | None:
        """Return the table that has this name in any case."""
        return next((x for x in self.tables if x.name.casefold() == name.casefold()), None)

    @cached_property
    def names(self) -> list[DefinedName]:
        """The defined names, including Excel's own, such as `_xlnm.Print_Area`."""
        sheets = {str(n): unescaped(each.get("name", "")) for n, each in enumerate(self._entries)}
        return [
            DefinedName(
                unescaped(each.get("name", "")),
                sheets.get(each.get("localSheetId", "")),
                unescaped(each.text or ""),
                each,
            )
            for each in self.root.iterfind("{*}definedNames/{*}definedName")
        ]

    @cached_property
    def is_1904(self) -> bool:
        """Whether dates are counted from 1904, as in old workbooks from a Mac."""
        return any(is_true(each.get("date1904")) for each in self.root.iterfind("{*}workbookPr"))

    @cached_property
    def epoch(self) -> datetime:
        """The day from which dates are counted."""
        return datetime(1904, 1, 1) if self.is_1904 else datetime(1899, 12, 30)

    def _shared_formulas(self, sheet: str) -> dict[str | None, tuple[int, int, str]]:
        """Return the row, column and text of each formula that other cells share, by its id."""
        if sheet not in self._shared:
            grid = self.grid(sheet)
            closing = b"</%sf" % grid.prefix
            rows = [n for n, xml in grid.rows.items() if b"shared" in xml and closing in xml]
            self._shared[sheet] = {
                formula.get("si"): (row, column, unescaped(formula.text))
                for row, column, cell in grid.cells(rows)
                for formula in cell.iterchildren("{*}f")
                if formula.text and formula.get("t") == "shared"
            }
        return self._shared[sheet]

    def _value(self, kind: str | None, stored: str | None, style: int) -> Value:
        if kind in ("str", "e", "inlineStr"):
            return stored and unescaped(stored)
        if not stored:
            return None
        if kind == "b":
            return is_true(stored.strip())
        if kind == "d":
            return _from_iso(stored)
        number = float(stored)
        if (meaning := meaning_of(self.number_format(style))) is not Meaning.NUMBER:
            with suppress(OverflowError, ValueError):
                return _from_serial(number, meaning, self.epoch)
        return int(number) if number.is_integer() and abs(number) < 2**53 else number


def _index(digits: str) -> int:
    if (index := int(digits)) < 0:
        raise ValueError(digits)
    return index


def _from_iso(stored: str) -> Value:
    """Return a date or a time that is stored as text, as in a Strict file."""
    for kind in (datetime, time):
        with suppress(ValueError):
            return kind.fromisoformat(stored).replace(tzinfo=None)
    return stored


def _from_serial(number: float, meaning: Meaning, epoch: datetime) -> Value:
    from openpyxl.utils.datetime import from_excel  # Slow to import.

    value: Value = from_excel(number, epoch, timedelta=meaning is Meaning.DURATION)
    return value
