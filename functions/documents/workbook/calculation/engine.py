"""Calculates a workbook's formulas with formulon. Only values are ever taken from it."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import closing, suppress
from dataclasses import replace
from itertools import compress
from typing import TYPE_CHECKING

from functions.documents.workbook.areas import Area, Place
from functions.documents.workbook.book import Book, Cell
from functions.documents.workbook.calculation.failure import EngineFailure
from functions.documents.workbook.calculation.plain_copy import needs_more_parts, plain_copy
from functions.documents.workbook.calculation.stored import parsed_value
from functions.documents.workbook.calculation.table_ranges import TableRanges
from functions.documents.workbook.calculation.translation import Translation, Translator
from functions.documents.workbook.calculation.values import Result
from functions.documents.workbook.calculation.wasm import catalog
from functions.documents.workbook.calculation.wasm.workbook import Position, Workbook
from functions.documents.workbook.places import rows_by_sheet

if TYPE_CHECKING:
    from functions.documents.workbook.calculation.wasm.instance import Instance


LOCALES = (
    *("en_US", "de_DE", "es_ES", "fr_FR", "pt_BR", "it_IT", "nl_NL"),
    *("es_MX", "ru_RU", "ja_JP", "zh_CN", "zh_TW", "ko_KR", "th_TH"),
)
_MOST_ROUNDS = 10
_BYTES_LOADED_PER_WRITE = 100
"""Writing one cell takes about as long as loading this much of a copy."""


class Engine:
    """A workbook in the engine, as its saved grids had it. It holds no stored results.

    Every failure raises `EngineFailure`, after which this object is of no more use. Engines share
    nothing, but each is for one thread at a time. A circular reference gives 0 or #REF!, a link to
    another file gives #REF!, and a function that the engine does not know gives #NAME?.
    """

    def __init__(self, book: Book, locale: str = LOCALES[0]) -> None:
        self._instance = _new_instance()
        self._locale = locale
        self._pinned: dict[Place, Result] = {}
        self.unreadable: set[Place] = set()
        """The formulas that it cannot parse. The values of their cells mean nothing."""
        self._book, self.translator = book, Translator(book)
        self._load()

    def calculate(self) -> None:
        """Calculate every formula at first, and later those that the changes since affect."""
        self._workbook.calculate()

    def settle(self, places: Collection[Place]) -> list[Place]:
        """Calculate again until these formulas stop changing. Return those that do not stop.

        It is for formulas that read more cells than they name, such as `A1:OFFSET(...)`. The engine
        may calculate those before their inputs, or miss that one has changed.
        """
        positions = self._positions(places)
        plain = [cell for cell in self._book.cells_at(places) if _can_be_written(cell)]
        formulas = self._translated(plain)
        values, changing = self._workbook.values(positions), list(places)
        for _ in range(_MOST_ROUNDS):
            if not changing:
                break
            self._set_formulas(formulas)
            self._workbook.calculate()
            earlier, values = values, self._workbook.values(positions)
            versions = zip(places, earlier, values, strict=True)
            changing = [place for place, old, new in versions if old != new]
        return changing

    def values(self, places: Iterable[Place]) -> list[Result]:
        """Return what these cells held after the last calculation. Ask for many at once."""
        return self._workbook.values(self._positions(places))

    def spills(self, places: Collection[Place]) -> dict[Place, Area]:
        """Return the range of each of these formulas whose result covers more than one cell."""
        areas = self._workbook.spills(self._positions(places))
        return {
            place: area
            for place, area in zip(places, areas, strict=True)
            if area and area.top_left == place[1:] and area.size > 1
        }

    def evaluate(self, place: Place, formula: str) -> list[list[Result]]:
        """Return the rows of values that a translated formula would give in a cell."""
        [position] = self._positions([place])
        return self._workbook.evaluate(position, self.translator.ranges.in_formula(formula, place))

    def gave_up(self, place: Place) -> bool:
        """Return whether a formula's result of 0 only means that it needs too large an array.

        The engine then makes 0 of the whole formula, and so of anything that is wrapped round it.
        """
        [position] = self._positions([place])
        formula = self._workbook.formula(position).removeprefix("=")
        return bool(formula) and self._workbook.evaluate(position, f"TYPE({formula})") == [[0.0]]

    def knows(self, function: str) -> bool:
        """Return whether the engine can calculate a function, such as "XLOOKUP"."""
        return catalog.is_implemented(self._instance, function)

    def set_locale(self, locale: str) -> None:
        """Read and write text as Excel does in one of `LOCALES`, from the next calculation on."""
        self._locale = locale
        self._workbook.set_locale(locale)

    def pin(self, values: Mapping[Place, Result]) -> None:
        """Treat these formulas' cells as constants, until `update` is told of them."""
        self._pinned |= values
        for position, value in zip(self._positions(values), values.values(), strict=True):
            self._workbook.set_value(position, value)

    def update(self, book: Book, places: Collection[Place]) -> None:
        """Take from a workbook the cells that were written, and its names and tables.

        After rows or columns have been moved or hidden, make a new engine instead.
        """
        self._book, self.translator = book, Translator(book)
        for place in places:
            self._pinned.pop(place, None)
            self.unreadable.discard(place)
        if not self._update_in_place(places):
            self._workbook.close()
            self._load()

    def close(self) -> None:
        """Free the engine's memory now, and not when it is collected."""
        self._instance.close()

    def _load(self) -> None:
        book = self._book
        self._sheets = {sheet: index for index, sheet in enumerate(book.parts)}
        self._structure, self._tables = _structure_of(book), list(book.tables)
        formulas: dict[Place, Translation] = {}
        for sheet in book.sheets:
            formulas |= self.translator.cells(sheet)
        copy = plain_copy(book, self.translator, formulas)
        self._size, self._table_readers = len(copy), self.translator.ranges.readers
        self._workbook = Workbook(self._instance, copy)
        self._set_formulas({place: x.text for place, x in formulas.items() if x.is_plain})
        if self._locale != LOCALES[0]:
            self.set_locale(self._locale)
        self.pin(self._pinned.copy())

    def _update_in_place(self, written: Collection[Place]) -> bool:
        """Write the changes one by one. Return False if loading again is quicker, or needed."""
        if _structure_of(book := self._book) != self._structure:
            return False
        pairs = enumerate(zip(self._tables, book.tables, strict=True))
        resized = [(index, old, new) for index, (old, new) in pairs if new.area != old.area]
        readers = {place for _, _, new in resized for place in self._table_readers[new.name]}
        places = list(readers.difference(self._pinned).union(written))
        if len(places) * _BYTES_LOADED_PER_WRITE > self._size:
            return False
        cells = {cell.place: cell for cell in book.cells_at(places)}
        if (
            any(new.area.bottom < old.area.bottom for _, old, new in resized)
            or not all(map(_can_be_written, cells.values()))
            or any(self._workbook.spills(self._positions(places)))
        ):
            return False
        for index, _, new in resized:
            self._workbook.resize_table(index, new.area)
        self._tables = list(book.tables)
        formulas = self._translated(cells.values())
        constants = [place for place in places if place not in formulas]
        for place, position in zip(constants, self._positions(constants), strict=True):
            cell = cells.get(place)
            value = parsed_value(book, place, cell.element) if cell else None
            self._workbook.set_value(position, value)
        self._set_formulas(formulas)
        for table, new_readers in self.translator.ranges.readers.items():
            self._table_readers[table] |= new_readers
        return True

    def _translated(self, cells: Iterable[Cell]) -> dict[Place, str]:
        """Return the plain formulas of these cells, in the form in which they can be written."""
        formulas = {x.place: text[1:] for x in cells if (text := self._book.formula_of(x))}
        for sheet, rows in rows_by_sheet(formulas).items():
            for place, translation in self.translator.cells(sheet, rows).items():
                if place in formulas:
                    formulas[place] = translation.text
        return formulas

    def _set_formulas(self, formulas: Mapping[Place, str]) -> None:
        if formulas:
            refusals = self._workbook.set_formulas(self._positions(formulas), formulas.values())
            self.unreadable.update(compress(formulas, refusals))

    def _positions(self, places: Iterable[Place]) -> list[Position]:
        sheets = self._sheets
        return [(sheets[sheet], row - 1, column - 1) for sheet, row, column in places]


def english_function_name(name: str) -> str | None:
    """Return the English name of a function that Excel calls `name` in another language."""
    with suppress(EngineFailure), closing(_new_instance()) as instance:
        for locale in LOCALES[1:]:
            english = catalog.english_name(instance, name.upper(), locale)
            if english and english != name.upper():
                return english
    return None


def _new_instance() -> "Instance":
    try:  # Only now, since it loads wasmtime's native library, which takes a while and may fail.
        from functions.documents.workbook.calculation.wasm.instance import Instance
    except (ImportError, OSError) as error:
        raise EngineFailure(f"the engine cannot start: {error}") from error
    return Instance()


def _structure_of(book: Book) -> object:
    """Return all about a workbook's sheets, names and tables that `update` cannot write."""
    tables = [replace(each, area=each.area._replace(bottom=0)) for each in book.tables]
    ranges = TableRanges(book)
    names = [(each.name, each.sheet, ranges.in_formula(each.formula)) for each in book.names]
    return list(book.parts), names, tables


def _can_be_written(cell: Cell) -> bool:
    """Return False for a cell that the engine takes only by loading, such as an array's."""
    if cell.formula is None:
        return cell.element.get("t") != "d"
    is_plain = cell.formula.get("t", "normal") in ("normal", "shared")
    return is_plain and not needs_more_parts(cell.formula.text or "")
