"""Writes structured references as plain ranges, for the engine.

The engine can read a structured reference, but does not always count it as a dependency. It would
then calculate a formula before its inputs, and not again when they change.
"""

import re
from collections import defaultdict
from functools import cache

from functions.documents.workbook.areas import Area, Place, column_letters
from functions.documents.workbook.book import Book
from functions.documents.workbook.formulas.structured import (
    THIS_ROW,
    TableReference,
    table_reference_of,
)
from functions.documents.workbook.formulas.tokens import Kind, Token, tokenize
from functions.documents.workbook.tables import Table


class TableRanges:
    """Rewrites the formulas of a workbook whose tables are as they are now."""

    def __init__(self, book: Book) -> None:
        self._tables = {each.name.casefold(): each for each in book.tables}
        self._mention = re.compile("|".join([r"\[", *(re.escape(x) for x in self._tables)]))
        self._pieces = cache(self._split)
        self.readers: dict[str, set[Place]] = defaultdict(set)
        """By a table's name, the rewritten cells that would differ if it had more rows."""

    def in_formula(self, formula: str, place: Place | None = None) -> str:
        """Return a cell's formula rewritten or, with no `place`, that of a defined name."""
        if not (self._tables and self._mention.search(formula.casefold())):
            return formula
        return "".join(
            (reference and self._range(reference, place)) or text
            for text, reference in self._pieces(formula)
        )

    def _split(self, formula: str) -> list[tuple[str, TableReference | None]]:
        return [(each.text, self._reference_in(each)) for each in tokenize(formula)]

    def _reference_in(self, token: Token) -> TableReference | None:
        if token.kind is Kind.NAME and token.text.casefold() in self._tables:
            return TableReference(token.text, (), ())
        if token.kind is Kind.TABLE and not (found := table_reference_of(token)).scope.is_external:
            return found
        return None

    def _range(self, reference: TableReference, place: Place | None) -> str | None:
        """Return what stands for a reference, or None if it names something that does not exist."""
        table = self._table_of(reference, place)
        area = table and reference.area_in(table)
        if not table or not area:
            return None
        is_of_this_row = THIS_ROW in reference.items
        sheet = "'{}'!".format(table.sheet.replace("'", "''"))
        if place is None:
            return _in_row_of_caller(sheet, area) if is_of_this_row else sheet + _written(area)
        if place[0] == table.sheet:
            sheet = ""
        if sheet or not (is_of_this_row and table.body.holds(*place[1:])):
            self.readers[table.name].add(place)
        if not is_of_this_row:
            return sheet + _written(area)
        if (row := place[1]) not in area.rows:
            return "#VALUE!"
        return sheet + _written(area._replace(top=row, bottom=row))

    def _table_of(self, reference: TableReference, place: Place | None) -> Table | None:
        if reference.table or place is None:
            return self._tables.get(reference.table.casefold())
        around = (x for x in self._tables.values() if x.sheet == place[0])
        return next((each for each in around if each.area.holds(*place[1:])), None)


def _written(area: Area) -> str:
    first = f"${column_letters(area.left)}${area.top}"
    last = f"${column_letters(area.right)}${area.bottom}"
    return first if first == last else f"{first}:{last}"


def _in_row_of_caller(sheet: str, area: Area) -> str:
    """Return a name's reference to the row that uses it. The engine would not move an address."""
    return f"INDEX({sheet}{_written(area)},ROW()-{area.top - 1},0)"
