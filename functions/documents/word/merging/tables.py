"""Merges a Word table: its rows, its columns and its cells."""

from collections.abc import Hashable, Sequence
from itertools import pairwise

from functions.documents.compare.alignment import LAST_RESORT, Aligned, align, text_similarity
from functions.documents.compare.nodes import Node
from functions.documents.merging.meanings import mean_the_same
from functions.documents.merging.sequences import Slot
from functions.documents.merging.three_way import CHANGED_AND_DELETED
from functions.documents.opc.xml import Element, children_named, whole_number, word_attribute
from functions.documents.paragraphs.comparing.blocks import text_in
from functions.documents.paragraphs.merging.blocks import BlockMerger
from functions.documents.paragraphs.merging.dialect import Dialect
from functions.documents.paragraphs.table_grid import cells_of, continues_merge
from functions.documents.word.merging.columns import Columns

_DOES_NOT_FIT = "one added this row, and it does not fit the other's columns"
_OUT_OF_LINE = "the rows, columns and merged cells of the two do not fit together"


class TableMerger(BlockMerger):
    """Merges tables and rows. The blocks that it deals with are rows and cells."""

    def __init__(self, dialect: Dialect) -> None:
        super().__init__(dialect)
        self._labels: dict[Element, Hashable] = {}
        """The base's column for each cell, in the tables whose columns a side changed."""

    def merge_table(self, base: Node, source: Node, target: Node) -> None:
        tables = (base, source, target)
        faults = [_faults(each.element) for each in tables]
        old, new, present = (each.claim_all_but("w:tblPr", "w:tblGrid") for each in tables)
        rows = [self.align(old, new), self.align(old, present)]
        columns = Columns(base, rows)
        if any(columns.are_changed):
            self._follow_columns(columns, rows)
        self.merge_aligned(target, old, *rows)
        self._merge_grids(columns, *(each.claim_one("w:tblGrid") for each in tables))
        self._trees.merge_children(target, *(each.children for each in tables))
        if _faults(target.element) - set().union(*faults):
            self.conflict(Slot(base, source, target), _OUT_OF_LINE)

    def merge_row(self, base: Node, source: Node, target: Node) -> None:
        rows = (base, source, target)
        if self._is_struck_out(base, source, target) or self._is_struck_out(base, target, source):
            self.conflict(Slot(*rows), CHANGED_AND_DELETED)
            return
        old, new, present = (each.claim_all_but("w:tblPrEx", "w:trPr") for each in rows)
        self.merge_aligned(target, old, self._cells(old, new), self._cells(old, present))
        self._trees.merge_children(target, *(each.children for each in rows))

    def is_changed(self, base: Node | None, side: Node | None) -> bool:
        """Return whether a side edited a row or a cell. A blank new cell is no edit of a row."""
        if not (base and side and base.name == "w:tr" and self._is_labelled(side.children)):
            return super().is_changed(base, side)
        cells = self._cells(
            *([x for x in row.children if x.name == "w:tc"] for row in (base, side))
        )
        return any(
            self.is_changed(old, new) if old else text_in(new) for old, new, _ in cells if new
        )

    def uncertain(self, base: Sequence[Node], aligned: list[Aligned[Node]]) -> set[Node]:
        if self._is_labelled(base):
            return set()
        replaced = {old for old, new, _ in aligned if old and new and _is_another_row(old, new)}
        return super().uncertain(base, aligned) | replaced

    def _is_labelled(self, cells: Sequence[Node]) -> bool:
        return any(each.element in self._labels for each in cells)

    def _is_struck_out(self, base: Node, side: Node, other: Node) -> bool:
        """Return whether one side tracks the deletion of a row that the other edited."""
        was, is_now, is_too = (x.find("w:trPr", "w:del") is not None for x in (base, side, other))
        return is_now and not (was or is_too) and self.is_changed(base, other)

    def _follow_columns(self, columns: Columns, rows: list[list[Aligned[Node]]]) -> None:
        for side, aligned in enumerate(rows):
            for old, new, _ in aligned:
                if old:
                    self._labels |= columns.labels(old, None)
                if old and new:
                    self._labels |= columns.labels(new, side)
                is_added = not old and columns.are_changed[1 - side]
                if is_added and new and new.name == "w:tr" and not columns.fit(new.element, side):
                    self.conflict(Slot(target=new) if side else Slot(source=new), _DOES_NOT_FIT)

    def _cells(self, old: list[Node], new: list[Node]) -> list[Aligned[Node]]:
        """Align a row's cells by their columns if those changed, and else by place or by text."""
        if self._is_labelled(old) and all(each.name == "w:tc" for each in (*old, *new)):
            return align(old, new, [lambda cell: self._labels.get(cell.element)], lambda *_: 0)
        if [each.name for each in old] == [each.name for each in new]:
            return list(map(Aligned, old, new))
        return self.align(old, new)

    def _merge_grids(
        self, columns: Columns, base: Node | None, source: Node | None, target: Node | None
    ) -> None:
        """Merge the widths of the columns. If both changed only those, Word works them out anew."""
        if not (base and source and target) or mean_the_same(base, source):
            return
        counts = [len(each.element.findall("{*}gridCol")) for each in (base, source, target)]
        if all(columns.are_changed):
            target.element[:] = list(columns.widths(source.element, target.element))
        elif mean_the_same(base, target) or counts[0] == counts[2] != counts[1]:
            target.element[:] = list(self._trees.copy(source, target.source.part))


def _is_another_row(old: Node, new: Node) -> bool:
    """Return whether a row with several values has kept not one word of them."""
    if old.name != "w:tr" or old.xml == new.xml:
        return False
    was, now = text_in(old), text_in(new)
    return "\n" in was and bool(now) and text_similarity(was, now) <= LAST_RESORT


def _faults(table: Element) -> set[str]:
    """Return the ways in which a table's cells fail to line up."""
    rows = list(children_named(table, "tr"))
    cells = [{each.columns: each.element for each in cells_of(row)} for row in rows]
    ends = {
        max((each.stop for each in own), default=0)
        + whole_number(word_attribute(row.find("{*}trPr/{*}gridAfter")))
        for row, own in zip(rows, cells, strict=True)
    }
    faults = {"ragged"} if ends - {len(table.findall("{*}tblGrid/{*}gridCol"))} else set()
    for above, own in pairwise([{}, *cells]):
        for columns, cell in own.items():
            start = above.get(columns)
            is_loose = start is None or start.find("{*}tcPr/{*}vMerge") is None
            if is_loose and continues_merge(cell, "vMerge"):
                faults.add("merged into nothing")
    return faults
