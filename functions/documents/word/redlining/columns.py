"""Decides which cells of two rows belong together, so that a column comes or goes in every row."""

from collections.abc import Hashable, Iterator
from copy import deepcopy
from typing import NamedTuple

from functions.documents.compare.alignment import Aligned, Key, align, text_similarity
from functions.documents.opc.xml import Element, ancestor_of, children_named, parent_of
from functions.documents.paragraphs.table_grid import GridCell, cells_of
from functions.documents.word.redlining.marks import texts_in


class _Column(NamedTuple):
    number: int
    text: str


class Columns:
    def __init__(self) -> None:
        self.of_cells: dict[Element, Hashable] = {}
        """A value for each cell that its other version has too. Without one, its text decides."""
        self._of_tables: dict[Element | None, list[Aligned[_Column]]] = {}
        """The columns of each new table that has gained or lost any."""

    def add_tables(self, old: Element, new: Element) -> None:
        """Pair the columns of two versions of a table."""
        before, after = _columns_of(old), _columns_of(new)
        if len(before) != len(after):
            keys: list[Key[_Column]] = [lambda column: column.text]
            self._of_tables[new] = align(before, after, keys, _similarity, lambda _: False)

    def add_rows(self, old: Element, new: Element) -> None:
        """Pair the cells of two versions of a row."""
        before, after = list(cells_of(old)), list(cells_of(new))
        if len(before) == len(after):
            for cells in (before, after):
                self.of_cells |= {each.element: ("cell", at) for at, each in enumerate(cells)}
        elif aligned := self._of_tables.get(ancestor_of(new, "tbl")):
            pairs = {x.old.number: x.new.number for x in aligned if x.old and x.new}
            self.of_cells.update(_by_first_column(before, pairs))
            self.of_cells.update(_by_first_column(after, {each: each for each in pairs.values()}))

    def restore_grid(self, old: Element, redline: Element) -> None:
        """Put the deleted columns back in a table's grid, since their cells stay until accepted."""
        aligned = self._of_tables.get(redline, [])
        former, own = (each.findall("{*}tblGrid/{*}gridCol") for each in (old, redline))
        counts = [sum(bool(x.old) for x in aligned), sum(bool(x.new) for x in aligned)]
        has_deleted_cells = redline.find("{*}tr/{*}tc/{*}tcPr/{*}cellDel") is not None
        if not own or not has_deleted_cells or counts != [len(former), len(own)]:
            return
        if len(_columns_of(redline)) == len(aligned):  # Otherwise cells were merged.
            for at, each in enumerate(aligned):
                if each.old and not each.new:
                    parent_of(own[0]).insert(at, deepcopy(former[each.old.number]))


def _by_first_column(
    cells: list[GridCell], kept: dict[int, int]
) -> Iterator[tuple[Element, Hashable]]:
    """Yield each cell with the first of its columns that both versions have, or else itself."""
    for cell in cells:
        shared = (("column", kept[each]) for each in cell.columns if each in kept)
        yield cell.element, next(shared, cell.element)


def _columns_of(table: Element) -> list[_Column]:
    texts: list[list[str]] = []
    for cell in (each for row in children_named(table, "tr") for each in cells_of(row)):
        texts += ([] for _ in range(cell.columns.stop - len(texts)))
        if len(cell.columns) == 1:
            texts[cell.columns.start].append("".join(texts_in(cell.element)))
    return [_Column(number, " ".join(each).strip()) for number, each in enumerate(texts)]


def _similarity(old: _Column, new: _Column) -> float:
    return text_similarity(old.text, new.text)
