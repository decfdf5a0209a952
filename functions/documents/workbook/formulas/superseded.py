"""Superseded by `Book.formula_of` and `dependencies`. It goes when its last caller does."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from functions.documents.workbook.areas import Area, cell_name
from functions.documents.workbook.book import Book, Cell

Place = tuple[str, int, int]
Range = tuple[str, Area]

_COLUMN = r"\$?[A-Za-z]{1,3}"
_CELL = rf"{_COLUMN}\$?\d+"
_BRACKETS = r"\[(?:[^\[\]']|'.|\[(?:[^\[\]']|'.)*\])*\]"
_TOKEN = re.compile(
    rf"""
    "(?:[^"]|"")*" | \[\d+\] | (?P<table>[\w.\\]*)(?P<columns>{_BRACKETS})
    | (?:(?P<sheet>'(?:[^']|'')+'|[\w.]+(?::[\w.]+)?)!)?
      (?: (?P<area>{_CELL}(?::{_CELL})?|{_COLUMN}:{_COLUMN}|\$?\d+:\$?\d+)(?![\w.(\[])
        | (?P<name>[\w.\\]+)(?P<call>\()? )
    | (?P<span>:)
    """,
    re.VERBOSE,
)
_STRETCHING = re.compile(r"(?i)\b(?:SUM|AVERAGE)IF\(")
_UNPREDICTABLE = {"indirect", "offset", "cell", "getpivotdata"}
_MOST_COMPARISONS = 3_000_000


class _Unpredictable(Exception):
    """What a formula reads cannot be told from its text."""


class Formulas:
    def __init__(self, book: Book) -> None:
        self._book = book
        self._sheets = {name.casefold(): name for name in book.sheets}
        self.cells: dict[Place, Cell] = {
            (sheet, cell.row, cell.column): cell
            for sheet in book.sheets
            for cell in book.cells(sheet, book.grid(sheet).rows_with(b"f"))
            if cell.formula is not None
        }

    def text_of(self, cell: Cell) -> str:
        """With its =. A cell that shares another's formula gets it as it applies there."""
        master = self._masters.get((cell.sheet, cell.formula.get("si")))
        if cell.formula.text or master is None:
            return f"={cell.formula.text or ''}"
        return _moved(f"={master.formula.text}", master, cell.row, cell.column)

    def text_at(self, cell: Cell, row: int) -> str:
        """Its formula, as filling it down to this row would leave it."""
        return _moved(self.text_of(cell), cell, row, cell.column)

    def affected_by(self, changed: Iterable[Place]) -> set[Place]:
        """The cells whose results may differ, including all those that an array formula fills."""
        readers, affected = self._readers()
        pending, work = [*changed, *(x for place in affected for x in self._filled(place))], 0
        by_sheet: dict[str, set[Area]] = defaultdict(set)
        for sheet, area in readers:
            if area[:2] != area[2:]:
                by_sheet[sheet].add(area)
        while pending and work < _MOST_COMPARISONS:
            sheet, row, column = pending.pop()
            hit = [area for area in by_sheet[sheet] if area.holds(row, column)]
            work += len(by_sheet[sheet])
            by_sheet[sheet].difference_update(hit)
            for area in (Area(row, column, row, column), *hit):
                for place in {*readers.pop((sheet, area), ())} - affected:
                    affected.add(place)
                    pending += self._filled(place)
        return {x for place in (self.cells if pending else affected) for x in self._filled(place)}

    def ranges_in(self, text: str, sheet: str, row: int | None = None) -> list[Range] | None:
        try:
            ranges = list(self._ranges(text, sheet, row, frozenset()))
        except _Unpredictable:
            return None
        if not ranges or not _STRETCHING.search(text):
            return ranges
        # These read from their last range as many cells as their first has.
        down = max(area.bottom - area.top for _, area in ranges)
        across = max(area.right - area.left for _, area in ranges)
        return [(name, x.joined(x.top + down, x.left + across)) for name, x in ranges]

    def _readers(self) -> tuple[dict[Range, list[Place]], set[Place]]:
        readers, unpredictable = defaultdict(list), set()
        for place, cell in self.cells.items():
            ranges = self.ranges_in(self.text_of(cell), cell.sheet, cell.row)
            if ranges is None or cell.formula.get("t") == "dataTable":
                unpredictable.add(place)
            for each in ranges or ():
                readers[each].append(place)
        return readers, unpredictable

    def _ranges(
        self, text: str, own: str, row: int | None, within: frozenset[str]
    ) -> Iterator[Range]:
        for token in _TOKEN.finditer(text):
            name, sheet = (token["name"] or "").casefold(), (token["sheet"] or "").strip("'")
            if token["span"] or ":" in sheet or (token["call"] and name in _UNPREDICTABLE):
                raise _Unpredictable
            if token["columns"]:
                yield from self._in_tables(token["table"].casefold(), token["columns"], own, row)
            elif token["area"]:
                if within and token["area"].count("$") < 2:  # A name that is relative to its user.
                    raise _Unpredictable
                if found := self._sheets.get(sheet.replace("''", "'").casefold()) if sheet else own:
                    yield found, Area.named(token["area"])
            elif name and name not in within:
                yield from (
                    (t.sheet, t.area) for t in self._book.tables if t.name.casefold() == name
                )
                for definition in self._names.get(name, ()):
                    yield from self._ranges(definition, own, row, within | {name})

    def _in_tables(self, name: str, columns: str, own: str, row: int | None) -> Iterator[Range]:
        """With no name, it is a table on the formula's own sheet."""
        wanted = {x.replace("'", "").casefold() for x in re.findall(r"\[@?([^\[\]#]+)\]", columns)}
        for table in self._book.tables:
            if table.name.casefold() == name or (not name and table.sheet == own):
                listed = self._book.package.xml(table.part).iterfind("{*}tableColumns/*")
                names, area = [x.get("name", "").casefold() for x in listed], table.area
                if wanted and wanted <= {*names} and "'" not in columns:
                    at = [area.left + names.index(each) for each in wanted]
                    area = area._replace(left=min(at), right=max(at))
                if row and ("#this row" in columns.casefold() or columns.startswith("[@")):
                    area = area._replace(top=row, bottom=row)
                yield table.sheet, area

    def _filled(self, place: Place) -> list[Place]:
        formula = self.cells[place].formula
        if formula.get("t") not in ("array", "dataTable") or not formula.get("ref"):
            return [place]
        top, left, bottom, right = Area.named(formula.get("ref"))
        rows = (row for row in self._book.grid(place[0]).rows if top <= row <= bottom)
        return [(place[0], row, column) for row in rows for column in range(left, right + 1)]

    @cached_property
    def _masters(self) -> dict[tuple[str, str], Cell]:
        shared = (each for each in self.cells.values() if each.formula.get("t") == "shared")
        return {(each.sheet, each.formula.get("si")): each for each in shared if each.formula.text}

    @cached_property
    def _names(self) -> dict[str, list[str]]:
        names = defaultdict(list)
        for each in self._book.root.iterfind("{*}definedNames/{*}definedName"):
            names[each.get("name").casefold()].append(each.text or "")
        return names


def _moved(text: str, origin: Cell, row: int, column: int) -> str:
    # Not at the top, since the host imports this module and openpyxl is slow to import.
    from openpyxl.formula.tokenizer import TokenizerError
    from openpyxl.formula.translate import Translator, TranslatorError

    try:
        translator = Translator(text, cell_name(origin.row, origin.column))
        return str(translator.translate_formula(cell_name(row, column)))
    except (TranslatorError, TokenizerError):
        return "=#REF!"
