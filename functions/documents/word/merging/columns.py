"""Works out the columns of a merged table, and fits each side's new rows to them."""

from collections.abc import Hashable, Iterator
from copy import deepcopy

from functions.documents.compare.alignment import Aligned
from functions.documents.compare.nodes import Node
from functions.documents.merging.sequences import merge_sequences
from functions.documents.opc.xml import Element, append_child, remove, tag_of
from functions.documents.paragraphs.comparing.columns import Column, Grid, aligned_columns
from functions.documents.paragraphs.table_grid import cells_of
from functions.documents.word.merging.annotations import characters_in

_OF_ONE_CELL = ("{*}gridSpan", "{*}vMerge", "{*}hMerge", "{*}cellIns", "{*}cellDel")


class Columns:
    """What the source (side 0) and the target (side 1) did to the columns of a table."""

    def __init__(self, table: Node, rows: list[list[Aligned[Node]]]) -> None:
        sides = [_aligned(table, each) for each in rows]
        self.are_changed = [
            any(x.is_moved or not (x.old and x.new) for x in each) for each in sides
        ]
        count = max((x.old.number for each in sides for x in each if x.old), default=0)
        same = [Column(number, ()) for number in range(1, count + 1)]
        self._sides = [
            [x._replace(old=x.old and same[x.old.number - 1]) for x in each]
            or [Aligned(x, x) for x in same]
            for each in sides
        ]
        slots = merge_sequences(self._sides[0], self._sides[1], lambda _: None)
        self._merged = [(each.source, each.target) for each in slots if each.is_kept]

    def labels(self, row: Node, side: int | None) -> dict[Element, Hashable]:
        """Return the number that each cell's column has in the base, whose side is None."""
        pairs = [] if side is None else self._sides[side]
        numbers = {new.number: old and old.number for old, new, _ in pairs if new}
        starts = ((each.element, each.columns.start + 1) for each in cells_of(row.element))
        return {cell: numbers.get(start, start) for cell, start in starts}

    def fit(self, row: Element, side: int) -> bool:
        """Give one side's new row the merged columns. Return False if that would lose anything."""
        cells = row.findall("{*}tc")
        if len(cells) != sum(each.new is not None for each in self._sides[side]):
            return False
        own = (each[side] for each in self._merged)
        kept = [cells[each.number - 1] if each else None for each in own]
        if any(characters_in(each) for each in cells if each not in kept):
            return False
        for each in cells:
            remove(each)
        model = cells[0]
        for cell in kept:
            row.append(model := _blank_like(model) if cell is None else cell)
        return True

    def widths(self, source: Element, target: Element) -> Iterator[Element]:
        """Yield a `gridCol` for each merged column, from the two sides' grids."""
        grids = [each.findall("{*}gridCol") for each in (source, target)]
        for columns in self._merged:
            found = [
                x
                for grid, each in zip(grids, columns, strict=True)
                if each
                for x in grid[each.number - 1 : each.number]
            ]
            yield from map(deepcopy, found[-1:])


def _aligned(table: Node, rows: list[Aligned[Node]]) -> list[Aligned[Column]]:
    pairs = [(old, new) for old, new, _ in rows if old and new and old.name == "w:tr"]
    old, new = (Grid(table, [each[side] for each in pairs], "w") for side in (0, 1))
    is_same_shape = list(map(len, old.cells)) == list(map(len, new.cells))
    if is_same_shape and (old.has_merged_columns or new.has_merged_columns):
        return []  # Word redraws the grid under merged cells at will.
    return aligned_columns(old, new)


def _blank_like(cell: Element) -> Element:
    blank = cell.makeelement(cell.tag)
    blank.extend(deepcopy(each) for each in cell if tag_of(each) == "tcPr")
    for each in list(blank.iter(*_OF_ONE_CELL)):
        remove(each)
    append_child(blank, "p")
    return blank
