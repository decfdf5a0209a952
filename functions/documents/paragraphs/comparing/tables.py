"""Compares tables row by row and column by column, in either markup."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from functions.documents.addresses import Address, Numbered
from functions.documents.compare import phrases
from functions.documents.compare.alignment import LAST_RESORT, Aligned, align
from functions.documents.compare.nodes import Node
from functions.documents.compare.pairs import Pair
from functions.documents.opc.xml import word_attribute
from functions.documents.paragraphs.comparing.blocks import (
    TextComparer,
    address_of_all,
    align_blocks,
    text_in,
)
from ontology.errors import counted

_ROW_PROPERTIES = ("trPr", "tblPrEx", "extLst")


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
    return align(columns(old), columns(new), keys, similarity, can_move=lambda column: len(old) > 1)


def _changed_columns(old: list[list[Node]], new: list[list[Node]]) -> list[Aligned[Column]]:
    """Return the columns that came, went or moved, unless cells are better paired by position."""
    old_widths, new_widths = {len(each) for each in old}, {len(each) for each in new}
    if len(old_widths) != 1 or len(new_widths) != 1:
        return []
    changed = [x for x in align_columns(old, new) if x.is_moved or not (x.old and x.new)]
    is_reordered = all(each.is_moved for each in changed)
    return changed if old_widths != new_widths or is_reordered else []


@dataclass(frozen=True)
class TableComparer:
    text: TextComparer[Any]
    prefix: str
    """That of the markup's table elements: "w" or "a"."""

    def compare_tables(self, pair: Pair) -> None:
        """Compare the rows, and in their order whatever is among them, such as content controls."""
        properties = self._names("tblPr", "tblGrid")
        self.compare_row_lists(pair, *(x.claim_all_but(*properties) for x in (pair.old, pair.new)))

    def compare_row_lists(self, pair: Pair, old: list[Node], new: list[Node]) -> None:
        """Compare the rows that have been claimed from a table, or from a control inside one."""
        aligned = align_blocks(old, new)
        self._claim_columns(
            pair, [(x.old, x.new) for x in aligned if x.old and x.new and self._is_row(x.new)]
        )
        for (has_old, has_new, is_row), group in groupby(aligned, self._act):
            items = list(group)
            if is_row and not (has_old and has_new):
                self._report_rows(pair, [row for x in items if (row := x.old or x.new)], has_new)
                continue
            for had, has, is_moved in items:
                if had and has and is_moved:
                    what = f"row {self._row(has)}" if is_row else phrases.describe(has)
                    phrase = f"{what} moved here from {had.address}"
                    pair.report("structure", None, phrase, at=has.address)
                pair.compare_child(had, has)

    def compare_rows(self, pair: Pair) -> None:
        """Compare cells by position or, if there are more or fewer, by their text."""
        old, new = (x.claim_all_but(*self._names(*_ROW_PROPERTIES)) for x in (pair.old, pair.new))
        has_same_shape = [each.name for each in old] == [each.name for each in new]
        aligned = [*map(Aligned, old, new)] if has_same_shape else align_blocks(old, new)
        for had, has, is_moved in aligned:
            if had and has and is_moved:
                pair.report("structure", None, f"cell moved here from {had.address}", has.address)
            cell = had or has
            if (had and has) or cell is None or cell.name != f"{self.prefix}:tc":
                pair.compare_child(had, has)
            else:
                phrase = f"cell {'inserted' if has else 'deleted'}"
                self._report(pair, [cell], phrase, [self._cell(cell)], bool(has), cell.address)

    def describe_table(self, table: Node) -> str:
        """Return a table with all its text."""
        rows = list(self._rows_in(table.copy()))
        return f"table of {counted(len(rows), 'row')} ({'; '.join(map(self._row, rows))})"

    def _names(self, *local_names: str) -> list[str]:
        return [f"{self.prefix}:{each}" for each in local_names]

    def _is_row(self, node: Node) -> bool:
        return node.name == f"{self.prefix}:tr"

    def _act(self, item: Aligned[Node]) -> tuple[bool, bool, bool]:
        node = item.old or item.new
        return bool(item.old), bool(item.new), bool(node and self._is_row(node))

    def _rows_in(self, node: Node) -> Iterator[Node]:
        """Yield a table's rows, including those that a content control holds."""
        for child in node.children:
            yield from [child] if self._is_row(child) else self._rows_in(child)

    def _claim_columns(self, pair: Pair, rows: list[tuple[Node, Node]]) -> None:
        """Report the columns that came, went or moved, and take their cells out of the rows."""
        old_rows, new_rows = [row for row, _ in rows], [row for _, row in rows]
        if _spans(old_rows) != _spans(new_rows):
            return  # Word has one cell for all that are merged, so no column need have gone.
        old, new = ([*map(self._cells, each)] for each in (old_rows, new_rows))
        columns = _changed_columns(old, new)
        for had, has, _ in columns:
            were = [row[had.number - 1] for row in old] if had else []
            are = [row[has.number - 1] for row in new] if has else []
            if had and has:
                heading = self._cell(are[0])
                pair.report(
                    "structure", None, f"column {had.number} {heading} moved to {has.number}"
                )
                for cells in zip(were, are, strict=True):
                    pair.compare_child(*cells)
            elif column := had or has:
                phrase = f"1 column {'inserted' if has else 'deleted'} at {column.number}"
                self._report(pair, were + are, phrase, [*map(self._cell, were + are)], bool(has))
        if columns:
            self._claim_cells(pair.old, old_rows, {x.old.number for x in columns if x.old})
            self._claim_cells(pair.new, new_rows, {x.new.number for x in columns if x.new})

    def _claim_cells(self, table: Node, rows: list[Node], columns: set[int]) -> None:
        for row in rows:
            _claim_numbered(row, f"{self.prefix}:tc", columns)
        if grid := table.find(f"{self.prefix}:tblGrid"):
            _claim_numbered(grid, f"{self.prefix}:gridCol", columns)

    def _report_rows(self, pair: Pair, rows: list[Node], is_added: bool) -> None:
        steps = reversed(rows[0].address.steps)
        number = next((each.number for each in steps if isinstance(each, Numbered)), 1)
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
        cells = row.copy().claim_all_but(*self._names(*_ROW_PROPERTIES))
        return " | ".join(map(self._cell, cells))

    def _cell(self, cell: Node) -> str:
        return repr(self.text.summary(cell))


def _spans(rows: list[Node]) -> list[str | None]:
    return [word_attribute(x) for row in rows for x in row.element.iterfind("*/*/{*}gridSpan")]


def _claim_numbered(parent: Node, name: str, numbers: set[int]) -> None:
    """Take out the children of this name that have these numbers, counting from 1."""
    children = [each for each in parent.children if each.name == name]
    for number, child in enumerate(children, 1):
        if number in numbers:
            parent.claim_child(child)
