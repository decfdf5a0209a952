"""Cells that a reader will not see, how to recognise them in another version, and their alerts."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from functions.documents.addresses import Address
from functions.documents.compare.changes import Alert
from functions.documents.workbook.areas import Area, Cells
from functions.documents.workbook.book import Book, Cell
from functions.documents.workbook.formulas.tokens import Kind, split_prefix, tokenize
from functions.documents.workbook.reading.display import stored_value
from functions.documents.workbook.reading.legibility import Concealment

_MOST_QUOTED = 3
_LONGEST_QUOTE = 60
MOST_ALIKE = 5
"""How many ranges or names get an alert each for one reason. Any more share a single alert."""


class Unseen(NamedTuple):
    cell: Cell
    concealment: Concealment

    @property
    def text(self) -> str:
        return self.concealment.words or self.cell.text


def content_of(book: Book, cell: Cell) -> Hashable:
    """Return what a cell holds, in a form that does not change when it is moved or recalculated."""
    if (formula := book.formula_of(cell)) is not None:
        return "formula", without_references(formula)
    value = stored_value(cell)
    # Programs differ in the last digits that they write, most of all for a time of day.
    return f"{value:.12g}" if isinstance(value, int | float) else ("text", value)


@lru_cache(maxsize=4096)
def without_references(formula: str) -> str:
    """Return what stays the same in a formula when its cells move or sheets are renamed."""
    return "".join(
        "@" if each.kind is Kind.REFERENCE else split_prefix(each)[1].replace("#REF!", "@")
        for each in tokenize(formula)
    )


def alerts_for(sheet: str, unseen: Iterable[Unseen]) -> Iterator[Alert]:
    """Yield an alert for each range of these cells that is unseen for one reason."""
    by_reason: dict[str, list[Unseen]] = defaultdict(list)
    for each in unseen:
        by_reason[each.concealment.reason].append(each)
    for reason, members in by_reason.items():
        ranges = min(_runs(members, by_row=True), _runs(members, by_row=False), key=_untidiness)
        for group in ranges if len(ranges) <= MOST_ALIKE else [members]:
            verb = "is" if len(group) == 1 else "are"
            quotation = quoted_values([each.text for each in group[:_MOST_QUOTED]], len(group))
            message = f"{quotation} {verb} {reason}, so a reader would miss "
            yield Alert(
                Address.of(Cells(sheet, _bounds(group))),
                message + ("it." if len(group) == 1 else "them."),
            )


def quoted_values(texts: list[str], count: int) -> str:
    """Return the first of `count` values as a phrase, such as "'Tea', '10' and 4 more values"."""
    quotes = [quoted_text(each) for each in texts[:_MOST_QUOTED]]
    if rest := count - len(quotes):
        quotes.append("1 more value" if rest == 1 else f"{rest:,} more values")
    return quotes[0] if len(quotes) == 1 else f"{', '.join(quotes[:-1])} and {quotes[-1]}"


def quoted_text(text: str) -> str:
    return repr(text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}…")


def _runs(members: list[Unseen], by_row: bool) -> list[list[Unseen]]:
    """Split cells wherever a row, or else a column, that has none of them lies between."""

    def line_of(each: Unseen) -> int:
        return each.cell.row if by_row else each.cell.column

    ranks = {line: rank for rank, line in enumerate(sorted(set(map(line_of, members))))}

    def run_of(each: Unseen) -> int:
        return line_of(each) - ranks[line_of(each)]

    return [list(run) for _, run in groupby(sorted(members, key=run_of), run_of)]


def _untidiness(ranges: list[list[Unseen]]) -> tuple[bool, int]:
    """Rank ways to split cells. The best has few ranges, with few other cells in them."""
    size = sum(len(each.rows) * len(each.columns) for each in map(_bounds, ranges))
    return len(ranges) > MOST_ALIKE, size * len(ranges)


def _bounds(group: list[Unseen]) -> Area:
    rows, columns = [x.cell.row for x in group], [x.cell.column for x in group]
    return Area(min(rows), min(columns), max(rows), max(columns))
