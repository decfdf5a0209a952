"""Compares tables row by row and column by column, in either markup."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from functions.documents.addresses import Address, Numbered
from functions.documents.compare import phrases
from functions.documents.compare.alignment import Aligned
from functions.documents.compare.nodes import Node
from functions.documents.compare.pairs import Pair
from functions.documents.paragraphs.comparing.blocks import (
    TextComparer,
    address_of_all,
    align_blocks,
)
from functions.documents.paragraphs.comparing.columns import (
    Grid,
    absorbed_columns,
    changed_columns,
    claim_scaling,
    claim_spans,
)
from ontology.errors import counted

_ROW_PROPERTIES = ("trPr", "tblPrEx", "extLst")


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
        old = Grid(pair.old, [row for row, _ in rows], self.prefix)
        new = Grid(pair.new, [row for _, row in rows], self.prefix)
        if absorbed := absorbed_columns(old, new):
            claim_spans(old, new, absorbed, absorbed)
            remark = claim_scaling(old, new, absorbed, absorbed)
            new.claim(absorbed)
            self._report_columns(pair, old, absorbed, remark, is_added=False)
            return
        if not (columns := changed_columns(old, new)):
            return
        gone = {each.old.number for each in columns if each.old}
        come = {each.new.number for each in columns if each.new}
        claim_spans(old, new, gone, come)
        remark = claim_scaling(old, new, gone, come)
        for had, has in ((x.old.number, x.new.number) for x in columns if x.old and x.new):
            were, are = old.claim([had]), new.claim([has])
            pair.report("structure", None, f"column {had} {self._cell(are[0])} moved to {has}")
            for cells in zip(were, are, strict=True):
                pair.compare_child(*cells)
        deleted = [each.old.number for each in columns if each.old and not each.new]
        inserted = [each.new.number for each in columns if each.new and not each.old]
        self._report_columns(pair, old, deleted, remark, is_added=False)
        self._report_columns(pair, new, inserted, remark, is_added=True)

    def _report_columns(
        self, pair: Pair, grid: Grid, numbers: list[int], remark: str, *, is_added: bool
    ) -> None:
        """Report each stretch of neighbouring columns, with their cells row by row."""
        verb = "inserted" if is_added else "deleted"
        for _, stretch in groupby(enumerate(sorted(numbers)), lambda each: each[1] - each[0]):
            columns = [number for _, number in stretch]
            cells = grid.claim(columns)
            contents = [*map(self._cell, cells)]
            phrase = f"{counted(len(columns), 'column')} {verb} at {columns[0]}{remark}"
            self._report(pair, cells, phrase, contents if set(contents) - {"''"} else [], is_added)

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
            pair.report(
                "structure", None, f"{phrase}: {'; '.join(contents)}".removesuffix(": "), at
            )
        for node in nodes:
            pair.comparison.account_for(node, node.address, is_added=is_added)

    def _row(self, row: Node) -> str:
        cells = row.copy().claim_all_but(*self._names(*_ROW_PROPERTIES))
        return " | ".join(map(self._cell, cells))

    def _cell(self, cell: Node) -> str:
        return repr(self.text.summary(cell))
