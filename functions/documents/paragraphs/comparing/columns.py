"""Finds the columns of a table that came, went or moved, through any merged cells."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from math import isclose
from typing import NamedTuple

from functions.documents.compare.alignment import LAST_RESORT, Aligned, align
from functions.documents.compare.nodes import Node
from functions.documents.opc.xml import whole_number
from functions.documents.paragraphs.comparing.blocks import text_in
from functions.documents.paragraphs.table_grid import WIDEST_SPAN

_ROUNDING = 0.005  # How far a width may be from its share, as a fraction of it.
_WHOLE_WIDTH = 5000  # Word's 100%.


@dataclass(frozen=True, eq=False)
class Column:
    number: int
    texts: tuple[str, ...]
    """Its text in each of the rows that both versions have."""


class Cell(NamedTuple):
    """A cell and the columns that it covers."""

    nodes: list[Node]
    """Its `tc` or the content control round that, and on a slide a `tc` for each further column."""
    columns: range

    @property
    def tc(self) -> Node:
        return _tc_in(self.nodes[0])

    def count_outside(self, columns: Collection[int]) -> int:
        return sum(each not in columns for each in self.columns)


class Grid:
    """One version of a table: the cells of those rows that the other version has too."""

    def __init__(self, table: Node, rows: Sequence[Node], prefix: str) -> None:
        self._grid = table.find(f"{prefix}:tblGrid")
        children = self._grid.children if self._grid else []
        self._columns = [each for each in children if each.name == f"{prefix}:gridCol"]
        self._widths = [_number(each, "w") for each in self._columns]
        self._rows = rows
        self._claimed: set[int] = set()
        self.cells = [_cells_in(each, prefix) for each in rows]
        counts = {
            (cells[-1].columns[-1] if cells else 0) + _number(row.find("w:trPr", "w:gridAfter"))
            for row, cells in zip(rows, self.cells, strict=True)
        }
        self.column_count = counts.pop() if len(counts) == 1 else 0
        """It is 0 if the rows disagree."""

    @property
    def has_merged_columns(self) -> bool:
        return any(len(cells) != self.column_count for cells in self.cells)

    def columns(self) -> list[Column]:
        texts = [[""] * self.column_count for _ in self.cells]
        for own, cells in zip(texts, self.cells, strict=True):
            for nodes, columns in cells:
                own[columns.start - 1 : columns.stop - 1] = [text_in(nodes[0])] * len(columns)
        return [Column(number, each) for number, each in enumerate(zip(*texts, strict=True), 1)]

    def claim(self, columns: Collection[int]) -> list[Node]:
        """Take these columns out, and return the cells that go with them, row by row.

        A merged cell goes with the last of its columns to be taken out.
        """
        earlier, self._claimed = self._claimed, {*self._claimed, *columns}
        claimed = []
        for row, cells in zip(self._rows, self.cells, strict=True):
            for cell in cells:
                for node in cell.nodes[
                    cell.count_outside(self._claimed) : cell.count_outside(earlier)
                ]:
                    row.claim_child(node)
                    claimed.append(node)
        for number, column in enumerate(self._columns, 1):
            if self._grid and number in columns:
                self._grid.claim_child(column)
        return claimed

    def widths_outside(self, columns: Collection[int]) -> list[int]:
        return [width for number, width in enumerate(self._widths, 1) if number not in columns]

    def claim_widths(self) -> None:
        for column in self._columns:
            column.claim_attribute("w")

    def has_width_of_its_columns(self, cell: Cell) -> bool:
        """Return whether a cell in Word asks for just the width that the grid gives it."""
        width = cell.tc.find("w:tcPr", "w:tcW")
        own = sum(self._widths[cell.columns.start - 1 : cell.columns.stop - 1])
        if width and width.value("type") == "pct":
            own = round(_WHOLE_WIDTH * own / (sum(self._widths) or 1))
        return isclose(_number(width, "w"), own, rel_tol=_ROUNDING)


def aligned_columns(old: Grid, new: Grid) -> list[Aligned[Column]]:
    """Return the columns of two versions, aligned by their text, or none if the rows disagree."""
    if not old.column_count or not new.column_count:
        return []
    has_merges = old.has_merged_columns or new.has_merged_columns
    keys = [lambda column: column.texts if any(column.texts) else None]
    can_move = len(old.cells) > 1 and not has_merges
    return align(old.columns(), new.columns(), keys, _similarity, lambda column: can_move)


def changed_columns(old: Grid, new: Grid) -> list[Aligned[Column]]:
    """Return the columns that came, went or moved, unless cells are better paired by position."""
    aligned = aligned_columns(old, new)
    changed = [each for each in aligned if each.is_moved or not (each.old and each.new)]
    is_reordered = all(each.is_moved for each in changed)
    return changed if old.column_count != new.column_count or is_reordered else []


def absorbed_columns(old: Grid, new: Grid) -> list[int]:
    """Return the columns whose cells are gone from every row, though Word's grid keeps them.

    The cells on their left then span them, as after a tracked deletion of a column.
    """
    is_word = all(len(cell.nodes) == 1 for cells in new.cells for cell in cells)
    if not (is_word and old.column_count and old.column_count == new.column_count):
        return []
    had = [{cell.columns.start for cell in cells} for cells in old.cells]
    has = [{cell.columns.start for cell in cells} for cells in new.cells]
    absorbed = set.intersection(*had) - set.union(*has) - {1}
    is_all = all(were - absorbed == are for were, are in zip(had, has, strict=True))
    return sorted(absorbed) if is_all else []


def claim_spans(old: Grid, new: Grid, gone: Collection[int], come: Collection[int]) -> None:
    """Take out the spans and the widths of cells that have only followed the columns."""
    for old_cells, new_cells in zip(old.cells, new.cells, strict=True):
        were = [each for each in old_cells if each.count_outside(gone)]
        are = [each for each in new_cells if each.count_outside(come)]
        if [x.count_outside(gone) for x in were] != [x.count_outside(come) for x in are]:
            continue
        for had, has in zip(were, are, strict=True):
            follows_grid = old.has_width_of_its_columns(had) and new.has_width_of_its_columns(has)
            for node in (had.tc, has.tc):
                node.claim_attribute("gridSpan")
                node.claim_at("w:tcPr", "w:gridSpan")
                if follows_grid:
                    node.claim_at("w:tcPr", "w:tcW")


def claim_scaling(old: Grid, new: Grid, gone: Collection[int], come: Collection[int]) -> str:
    """Take out the widths of the other columns if all have changed alike, and say by how much."""
    were, are = old.widths_outside(gone), new.widths_outside(come)
    if len(were) != len(are) or were == are or not sum(were):
        return ""
    factor = sum(are) / sum(were)
    if not all(isclose(a * factor, b, rel_tol=_ROUNDING) for a, b in zip(were, are, strict=True)):
        return ""
    old.claim_widths()
    new.claim_widths()
    return f" (the others are {abs(factor - 1):.0%} {'wider' if factor > 1 else 'narrower'})"


def _cells_in(row: Node, prefix: str) -> list[Cell]:
    cells: list[Cell] = []
    left = 1 + min(_number(row.find("w:trPr", "w:gridBefore")), WIDEST_SPAN)
    for node in (each for each in row.children if _tc_in(each).name == f"{prefix}:tc"):
        end = left + min(_number(_tc_in(node).find("w:tcPr", "w:gridSpan")) or 1, WIDEST_SPAN)
        if cells and node.value("hMerge") == "1":
            nodes, columns = cells.pop()
            cells.append(Cell([*nodes, node], range(columns.start, end)))
        else:
            cells.append(Cell([node], range(left, end)))
        left = end
    return cells


def _tc_in(node: Node) -> Node:
    return node.find("w:sdtContent", "w:tc") or node


def _similarity(one: Column, other: Column) -> float:
    same = sum(bool(a) and a == b for a, b in zip(one.texts, other.texts, strict=True))
    return max(same / len(one.texts), LAST_RESORT)


def _number(node: Node | None, attribute: str = "val") -> int:
    return max(whole_number(node.value(attribute)), 0) if node else 0
