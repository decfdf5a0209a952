"""Compares tables row by row and column by column, in either markup."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from functions.documents.addresses import Address, Numbered
from functions.documents.compare.alignment import LAST_RESORT, Aligned, align
from functions.documents.compare.nodes import Node
from functions.documents.compare.pairs import Pair
from functions.documents.paragraphs.comparing.blocks import (
    TextComparer,
    address_of_all,
    align_blocks,
    text_in,
)
from ontology.errors import counted


@dataclass(frozen=True, eq=False)
class Column:
    number: int
    texts: tuple[str, ...]
    """Its text in each of the rows that both versions have."""


def align_columns(
    old: Sequence[Sequence[Node]], new: Sequence[Sequence[Node]]
) -> list[Aligned[Column]]:
    """Align the columns of two tables, given the cells of the rows that both have."""

    def columns(rows: Sequence[Sequence[Node]]) -> list[Column]:
        cells = enumerate(zip(*rows, strict=True), 1)
        return [Column(number, tuple(map(text_in, each))) for number, each in cells]

    def similarity(one: Column, other: Column) -> float:
        same = sum(bool(a) and a == b for a, b in zip(one.texts, other.texts, strict=True))
        return max(same / len(one.texts), LAST_RESORT)

    keys = [lambda column: column.texts if any(column.texts) else None]
    return align(columns(old), columns(new), keys, similarity, can_move=lambda column: False)


@dataclass(frozen=True)
class TableComparer:
    text: TextComparer[Any]
    prefix: str
    """That of the markup's table elements: "w" or "a"."""

    def compare_tables(self, pair: Pair) -> None:
        rows = align_blocks(
            pair.old.claim(f"{self.prefix}:tr"), pair.new.claim(f"{self.prefix}:tr")
        )
        self._claim_columns(pair, [(x.old, x.new) for x in rows if x.old and x.new])
        for (has_old, has_new), group in groupby(rows, lambda x: (bool(x.old), bool(x.new))):
            items = list(group)
            if not (has_old and has_new):
                self._report_rows(pair, [row for x in items if (row := x.old or x.new)], has_new)
            for old, new, is_moved in items:
                if old and new:
                    if is_moved:
                        phrase = f"row {self._row(new)} moved here from {old.address}"
                        pair.report("structure", None, phrase, at=new.address)
                    pair.compare_child(old, new)

    def compare_rows(self, pair: Pair) -> None:
        """Compare cells by position or, if there are more or fewer, by their text."""
        old, new = pair.old.claim(f"{self.prefix}:tc"), pair.new.claim(f"{self.prefix}:tc")
        by_position = (Aligned(*each) for each in zip(old, new, strict=False))
        for each in by_position if len(old) == len(new) else align_blocks(old, new):
            if each.old and each.new:
                if each.is_moved:
                    pair.report("structure", None, f"cell moved here from {each.old.address}")
                pair.compare_child(each.old, each.new)
            elif cell := each.old or each.new:
                phrase = f"cell {'inserted' if each.new else 'deleted'}"
                self._report(pair, [cell], phrase, [self._cell(cell)], bool(each.new), cell.address)

    def describe_table(self, table: Node) -> str:
        rows = [each for each in table.copy().children if each.name == f"{self.prefix}:tr"]
        return f"table of {counted(len(rows), 'row')} ({'; '.join(map(self._row, rows))})"

    def _claim_columns(self, pair: Pair, rows: list[tuple[Node, Node]]) -> None:
        """Report the columns that came or went, and take their cells out of the rows."""
        old, new = ([self._cells(row[side]) for row in rows] for side in (0, 1))
        old_widths, new_widths = {len(each) for each in old}, {len(each) for each in new}
        if len(old_widths) != 1 or len(new_widths) != 1 or old_widths == new_widths:
            return
        columns = [each for each in align_columns(old, new) if not (each.old and each.new)]
        for each in columns:
            if column := each.old or each.new:
                cells = [row[column.number - 1] for row in (new if each.new else old)]
                verb = "inserted" if each.new else "deleted"
                phrase = f"1 column {verb} at {column.number}"
                self._report(pair, cells, phrase, [*map(self._cell, cells)], bool(each.new))
        deleted = {each.old.number for each in columns if each.old}
        inserted = {each.new.number for each in columns if each.new}
        self._claim_cells(pair.old, [row for row, _ in rows], deleted)
        self._claim_cells(pair.new, [row for _, row in rows], inserted)

    def _claim_cells(self, table: Node, rows: list[Node], columns: set[int]) -> None:
        for row in rows:
            _claim_numbered(row, f"{self.prefix}:tc", columns)
        if grid := table.find(f"{self.prefix}:tblGrid"):
            _claim_numbered(grid, f"{self.prefix}:gridCol", columns)

    def _report_rows(self, pair: Pair, rows: list[Node], is_added: bool) -> None:
        step = rows[0].address.steps[-1]
        number = step.number if isinstance(step, Numbered) else 1
        phrase = f"{counted(len(rows), 'row')} {'inserted' if is_added else 'deleted'} at {number}"
        self._report(pair, rows, phrase, [*map(self._row, rows)], is_added, address_of_all(rows))

    def _report(
        self,
        pair: Pair,
        nodes: list[Node],
        phrase: str,
        contents: list[str],
        is_added: bool,
        at: Address | None = None,
    ) -> None:
        with pair.comparison.report.tracked(is_added and all(map(self.text.is_tracked, nodes))):
            pair.report("structure", None, f"{phrase}: {'; '.join(contents)}", at)
        for node in nodes:
            pair.comparison.account_for(node, node.address, is_added=is_added)

    def _cells(self, row: Node) -> list[Node]:
        return [each for each in row.children if each.name == f"{self.prefix}:tc"]

    def _row(self, row: Node) -> str:
        cells = row.copy().children
        properties = (f"{self.prefix}:trPr", f"{self.prefix}:tblPrEx", f"{self.prefix}:extLst")
        return " | ".join(self._cell(each) for each in cells if each.name not in properties)

    def _cell(self, cell: Node) -> str:
        return repr(self.text.summary(cell))


def _claim_numbered(parent: Node, name: str, numbers: set[int]) -> None:
    """Take out the children of this name that have these numbers, counting from 1."""
    children = [each for each in parent.children if each.name == name]
    for number, child in enumerate(children, 1):
        if number in numbers:
            parent.claim_child(child)
