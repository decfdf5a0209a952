"""Remembers the formulas whose stored results the engine did not reproduce."""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import lru_cache

from functions.documents.workbook.areas import Place
from functions.documents.workbook.formulas.dependencies import Dependencies
from functions.documents.workbook.formulas.tokens import Kind, tokenize


class Unreproduced:
    """The formulas whose stored results were not reproduced, and their later copies."""

    def __init__(self, dependencies: Dependencies, places: Iterable[Place]) -> None:
        self._shapes = {place: _shape_at(dependencies, place) for place in places}
        self._sheets = set(dependencies.book.sheets)

    def __iter__(self) -> Iterator[Place]:
        return iter(self._shapes)

    def __contains__(self, place: Place) -> bool:
        return place in self._shapes

    def move(self, new_place: Callable[[Place], Place | None]) -> None:
        """Follow a change of structure."""
        self._shapes = {new: x for old, x in self._shapes.items() if (new := new_place(old))}

    def update(self, dependencies: Dependencies, written: Collection[Place]) -> None:
        """Forget the overwritten formulas, and add the copies in a column or on a new sheet."""
        new_sheets = set(dependencies.book.sheets) - self._sheets
        self._sheets = set(dependencies.book.sheets)
        if not self._shapes:
            return
        known = {(sheet, column, shape) for (sheet, _, column), shape in self._shapes.items()}
        for (_, row, column), shape in list(self._shapes.items()):
            for sheet in new_sheets:
                if _shape_at(dependencies, (sheet, row, column)) == shape:
                    self._shapes[sheet, row, column] = shape
        for place in written:
            self._shapes.pop(place, None)
            if (place[0], place[2], shape := _shape_at(dependencies, place)) in known:
                self._shapes[place] = shape


def _shape_at(dependencies: Dependencies, place: Place) -> str | None:
    block = dependencies.block_at(place)
    return _shape(block.formula) if block else None


@lru_cache(maxsize=256)
def _shape(formula: str) -> str:
    """Return a formula without its references, which is the same for all its copies."""
    return "".join([x.text for x in tokenize(formula) if x.kind is not Kind.REFERENCE])
