"""Finds dates that are stored as text, such as "01/02/2026", and may have their day first."""

import re
from collections.abc import Iterable

from functions.documents.workbook.areas import Place
from functions.documents.workbook.book import Book, Cell
from functions.documents.workbook.formulas.blocks import Block
from functions.documents.workbook.formulas.dependencies import Dependencies
from functions.documents.workbook.formulas.inputs import Reading
from functions.documents.workbook.places import rows_by_sheet

_MONTHS = 12
_DATE = re.compile(r"(?<![0-9/.-])([0-3]?[0-9])([/.-])([0-3]?[0-9])\2(?:19|20)?[0-9]{2}(?![0-9])")
_LIKE_A_DATE = re.compile(rb"[/.-][0-3]?[0-9][/.-][0-9]{2}")


class TextDates:
    """The texts of a workbook that a British or European Excel would read as another date."""

    def __init__(self, book: Book) -> None:
        self._places: set[Place] = set()
        self._has_day_first = self._has_month_first = False
        package = book.package
        strings = package.related(package.main, "sharedStrings")
        is_shared = any(_LIKE_A_DATE.search(package.read(part)) for part in strings)
        for sheet in book.sheets:
            rows = book.grid(sheet).rows.items()
            likely = (n for n, xml in rows if is_shared or _may_have_inline_date(xml))
            self._add(book.cells(sheet, sorted(likely)))

    def update(self, book: Book, written: Iterable[Place]) -> None:
        """Take in the cells that were written."""
        for sheet, rows in rows_by_sheet(written).items():
            xml = book.grid(sheet).rows
            likely = [row for row in rows if _may_have_inline_date(xml.get(row, b""))]
            self._add(book.cells(sheet, likely))

    def readers(self, dependencies: Dependencies) -> set[Place]:
        """Return the results that depend on such a text, in a cell or in a formula."""

        def spells_a_date(block: Block, _: Reading) -> bool:
            return '"' in block.formula and self._record(block.formula)

        spelling = dependencies.places_where(spells_a_date)
        if self._has_month_first and not self._has_day_first:
            return set()
        return dependencies.affected_by([*self._places, *spelling]).union(spelling)

    def _add(self, cells: Iterable[Cell]) -> None:
        self._places.update(
            cell.place for cell in cells if cell.is_text and self._record(cell.text)
        )

    def _record(self, text: str) -> bool:
        """Record in which order a text has its date. Return whether the day may be first."""
        if (match := _DATE.search(text)) is None:
            return False
        first, second = int(match[1]), int(match[3])
        self._has_day_first |= first > _MONTHS >= second
        self._has_month_first |= second > _MONTHS >= first
        return first != second and second <= _MONTHS


def _may_have_inline_date(row: bytes) -> bool:
    return b"inlineStr" in row and _LIKE_A_DATE.search(row) is not None
