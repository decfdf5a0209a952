"""Merges a table on a slide: its rows, its columns, and each cell where they cross."""

from collections.abc import Hashable, Iterator
from copy import deepcopy
from functools import cache

from functions.documents.compare.alignment import LAST_RESORT, Aligned, align, text_similarity
from functions.documents.compare.nodes import Node
from functions.documents.drawing.merging.edits import essence_of, is_edited
from functions.documents.drawing.merging.items import (
    arrange,
    last_of,
    merge_item,
    refuse_doubtful_places,
)
from functions.documents.drawing.merging.spans import is_covered, mend_spans, spans_are_whole
from functions.documents.drawing.merging.table_sizes import merge_grids
from functions.documents.merging.sequences import Slot, merge_sequences
from functions.documents.merging.three_way import CHANGED_AND_DELETED
from functions.documents.merging.trees import TreeMerger
from functions.documents.opc.xml import Element, append_child
from functions.documents.paragraphs.comparing.blocks import text_in


class _Table:
    """One version of a table. Making it claims the rows, the cells and the grid."""

    def __init__(self, table: Node) -> None:
        self.rows = table.claim("a:tr")
        self.grid = table.claim_one("a:tblGrid")
        self.columns = self.grid.claim("a:gridCol") if self.grid else []
        self.cells = {
            row: dict(zip(self.columns, row.claim("a:tc"), strict=False)) for row in self.rows
        }

    @property
    def is_rectangular(self) -> bool:
        counts = {len(row.element.findall("{*}tc")) for row in self.rows}
        return counts == {len(self.columns)}

    def column_texts(self) -> dict[Node, tuple[str, ...]]:
        """Return the texts of each column's cells, without the blank ones."""
        return {
            column: tuple(filter(None, (text_in(row[column]) for row in self.cells.values())))
            for column in self.columns
        }

    def cell_at(self, row: Node | None, column: Node | None) -> Node | None:
        return self.cells[row][column] if row and column else None


def merge_tables(trees: TreeMerger, base: Node, source: Node, target: Node) -> None:
    """Merge three versions of an `a:tbl`."""
    were_whole = spans_are_whole(source.element) and spans_are_whole(target.element)
    old, new, present = tables = _Table(base), _Table(source), _Table(target)
    if not (present.grid and all(each.is_rectangular for each in tables)):
        trees.conflict(base.copy(), source.copy(), target.copy(), "its rows do not fit its columns")
        return
    trees.merge_unclaimed(base, source, target)
    (new_rows, new_columns), (present_rows, present_columns) = (
        _align(old, each) for each in (new, present)
    )
    rows = merge_sequences(new_rows, present_rows, essence_of)
    contents = new.column_texts() | present.column_texts()
    columns = merge_sequences(new_columns, present_columns, contents.get)
    refuse_doubtful_places(trees, [*rows, *columns])
    merger = _TableMerger(trees, tables, columns, target.source.part)
    merge_grids(trees, columns, present.grid)
    arrange(target.element, present.grid.element, map(merger.merge_row, rows))
    if not (any(x.is_kept for x in rows) and any(x.is_kept for x in columns)):
        trees.conflict(base, None, None, "together they delete all of the table")
    elif were_whole and not mend_spans(target.element):
        trees.conflict(base, None, None, "their merged cells do not fit together")


class _TableMerger:
    def __init__(
        self,
        trees: TreeMerger,
        tables: tuple[_Table, _Table, _Table],
        columns: list[Slot[Node]],
        part: str,
    ) -> None:
        self._trees, self._columns, self._part = trees, columns, part
        self._old, self._new, self._present = tables

    def merge_row(self, slot: Slot[Node]) -> Element | None:
        """Merge a row and its cells, and return its element if the result has it."""
        if not slot.is_kept:
            for column in self._columns:
                self._check_deleted(self._cells_at(slot, column))
            return merge_item(self._trees, slot, self._part, was_edited=lambda *_: False)
        row = merge_item(self._trees, slot, self._part, self._trees.merge_unclaimed)
        assert row is not None
        if slot.target is None:
            row[:] = [each for each in row if not str(each.tag).endswith("}tc")]
        arrange(row, None, list(self._merge_cells(slot, row)))
        return row

    def _merge_cells(self, slot: Slot[Node], row: Element) -> Iterator[Element | None]:
        previous = None
        for column in self._columns:
            cells = self._cells_at(slot, column)
            if not column.is_kept:
                self._check_deleted(cells)
                if cells.target:
                    self._trees.remove(cells.target)
            elif cells.source or cells.target:
                yield (previous := merge_item(self._trees, cells, self._part, self._merge_cell))
            else:  # One side added the row, and the other the column.
                yield _blank_cell(row, previous)

    def _cells_at(self, row: Slot[Node], column: Slot[Node]) -> Slot[Node]:
        return Slot(
            self._old.cell_at(row.base, column.base),
            self._new.cell_at(row.source, column.source),
            self._present.cell_at(row.target, column.target),
        )

    def _check_deleted(self, cells: Slot[Node]) -> None:
        """Record a conflict if a cell that goes with its row or its column holds new work."""
        survivor = cells.source or cells.target
        if survivor and (is_edited(cells.base, survivor) if cells.base else text_in(survivor)):
            self._trees.conflict(cells.base, cells.source, cells.target, CHANGED_AND_DELETED)

    def _merge_cell(self, base: Node, source: Node, target: Node) -> None:
        for one, other in ((source, target), (target, source)):
            is_hidden = is_covered(one.element) and not is_covered(other.element)
            if is_hidden and text_in(other) not in ("", text_in(base)):
                reason = "one changed it, and the other merged it into another cell"
                self._trees.conflict(base, source, target, reason)
                return
        self._trees.merge(base, source, target)


def _align(old: _Table, new: _Table) -> tuple[list[Aligned[Node]], list[Aligned[Node]]]:
    """Align the rows by their ids and their text, and then the columns through those rows."""
    text = cache(text_in)
    texts = {row: tuple(map(text, x.cells[row].values())) for x in (old, new) for row in x.rows}
    rows = _align_by_texts(old.rows, new.rows, texts)
    pairs = [(each.old, each.new) for each in rows if each.old and each.new]
    texts = {x: tuple(text(old.cells[row][x]) for row, _ in pairs) for x in old.columns}
    texts |= {x: tuple(text(new.cells[row][x]) for _, row in pairs) for x in new.columns}
    return rows, _align_by_texts(old.columns, new.columns, texts)


def _align_by_texts(
    old: list[Node], new: list[Node], texts: dict[Node, tuple[str, ...]]
) -> list[Aligned[Node]]:
    def by_text(line: Node) -> Hashable:
        return texts[line] if any(texts[line]) else None

    def similarity(one: Node, other: Node) -> float:
        if None not in (ids := (_id_of(one), _id_of(other))) and ids[0] != ids[1]:
            return 0
        if bool(by_text(one)) != bool(by_text(other)):
            return LAST_RESORT
        score = text_similarity(" ".join(texts[one]), " ".join(texts[other]))
        return max(score, 2 * LAST_RESORT)

    keys = (lambda line: _id_of(line) and (_id_of(line), texts[line]), _id_of, by_text)
    return align(old, new, keys, similarity)


def _id_of(line: Node) -> str | None:
    """Return the number that PowerPoint gave a row or a column."""
    found = line.element.find("{*}extLst/{*}ext/*[@val]")
    return None if found is None else found.get("val")


def _blank_cell(row: Element, like: Element | None) -> Element:
    cell = append_child(row, "tc")
    body = append_child(cell, "txBody")
    for name in ("bodyPr", "lstStyle", "p"):
        append_child(body, name)
    if like is not None and (properties := last_of(like, "tcPr")) is not None:
        cell.append(deepcopy(properties))
    return cell
