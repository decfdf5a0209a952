"""An index of the texts in a workbook's cells, so that a chain of searches reads them once."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from functions.documents.opc.xml import Element
from functions.documents.workbook.areas import Place
from functions.documents.workbook.book import Book, Cell
from functions.documents.workbook.formulas.tokens import texts_in
from functions.documents.workbook.strings import unescaped


class TextIndex:
    """The rows in which each text is or was, as a cell's value or in quotes in a formula."""

    def __init__(self, book: Book) -> None:
        self._book = book
        self._rows: dict[str, dict[str, list[int]]] = {}

    def cells_near(self, is_wanted: Callable[[str], bool]) -> Iterator[Cell]:
        """Yield the cells of every row that may have a wanted text."""
        for sheet in self._book.sheets:
            if sheet not in self._rows:
                self._rows[sheet] = defaultdict(list)
                self._add(self._book.cells(sheet))
            by_text = self._rows[sheet]
            rows = {row for text in filter(is_wanted, by_text) for row in by_text[text]}
            yield from self._book.cells(sheet, sorted(rows))

    def update(self, changed: Iterable[Place]) -> None:
        """Add what these cells now hold. Their edits must be committed."""
        self._add(self._book.cells_at(place for place in changed if place[0] in self._rows))

    def _add(self, cells: Iterable[Cell]) -> None:
        for cell in cells:
            by_text = self._rows[cell.sheet]
            if cell.value is not None:
                by_text[cell.text].append(cell.row)
            for text in quoted_texts(cell.formula):
                by_text[text].append(cell.row)


def quoted_texts(formula: Element | None) -> list[str]:
    """Return the texts in quotes in the formula that an element spells out."""
    return [] if formula is None else texts_in(unescaped(formula.text or ""))
