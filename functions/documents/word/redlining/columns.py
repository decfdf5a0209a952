"""Decides which cells of two rows belong together, so that a column comes or goes in every row."""

from collections.abc import Hashable, Iterator
from copy import deepcopy
from typing import NamedTuple

from functions.documents.compare.alignment import Aligned, align, text_similarity
from functions.documents.opc.xml import Element, ancestor_of, parent_of
from functions.documents.word.redlining.marks import texts_in
from functions.documents.word.revisions.cells import Cell, cells_of, children_named


class _Column(NamedTuple):
    number: int
    text: str


class Columns:
    def __init__(self) -> None:
        self.of_cells: dict[Element, Hashable] = {}
        """A value for each cell that its other version has too. Without one, its text decides."""
        self._new_numbers: dict[Element | None, dict[int, int]] = {}

    def add_tables(self, old: Element, new: Element) -> None:
        """Pair the columns of two versions of a table, if it has gained or lost any."""
        before, after = _columns_of(old), _columns_of(new)
        if len(before) != len(after):
            aligned = align(before, after, [lambda x: x.text], _similarity, lambda _: False)
            pairs = {x.old.number: x.new.number for x in aligned if x.old and x.new}
            self._new_numbers[new] = pairs
            _add_deleted_columns(old, new, aligned)

    def add_rows(self, old: Element, new: Element) -> None:
        """Pair the cells of two versions of a row."""
        before, after = list(cells_of(old)), list(cells_of(new))
        if len(before) == len(after):
            for cells in (before, after):
                self.of_cells |= {each.element: ("cell", at) for at, each in enumerate(cells)}
        elif pairs := self._new_numbers.get(ancestor_of(new, "tbl")):
            self.of_cells.update(_by_first_column(before, pairs))
            self.of_cells.update(_by_first_column(after, {each: each for each in pairs.values()}))


def _by_first_column(cells: list[Cell], kept: dict[int, int]) -> Iterator[tuple[Element, Hashable]]:
    """Yield each cell with the first of its columns that both versions have, or else itself."""
    for cell in cells:
        shared = (("column", kept[each]) for each in cell.columns if each in kept)
        yield cell.element, next(shared, cell.element)


def _add_deleted_columns(old: Element, new: Element, aligned: list[Aligned[_Column]]) -> None:
    """Put the deleted columns back in the new grid, since their cells stay until accepted."""
    former, own = (each.findall("{*}tblGrid/{*}gridCol") for each in (old, new))
    counts = [sum(each[side] is not None for each in aligned) for side in (0, 1)]
    if own and counts == [len(former), len(own)]:
        grid = parent_of(own[0])
        for at, each in enumerate(aligned):
            if each.old and not each.new:
                grid.insert(at, deepcopy(former[each.old.number]))


def _columns_of(table: Element) -> list[_Column]:
    texts: list[list[str]] = []
    for cell in (each for row in children_named(table, "tr") for each in cells_of(row)):
        texts += ([] for _ in range(cell.columns.stop - len(texts)))
        if len(cell.columns) == 1:
            texts[cell.columns.start].append("".join(texts_in(cell.element)))
    return [_Column(number, " ".join(each).strip()) for number, each in enumerate(texts)]


def _similarity(old: _Column, new: _Column) -> float:
    return text_similarity(old.text, new.text)
