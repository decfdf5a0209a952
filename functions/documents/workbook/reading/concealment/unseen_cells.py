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


def alerts_for(book: Book, unseen: Iterable[Unseen]) -> Iterator[Alert]:
    """Yield an alert for each range of one sheet's cells that is unseen for one reason."""
    by_reason: dict[str, list[Unseen]] = defaultdict(list)
    for each in unseen:
        by_reason[each.concealment.reason].append(each)
    for members in by_reason.values():
        ranges = _ranges(members)
        if len(ranges) > MOST_ALIKE:
            ranges = [members]
        yield from (_alert(book, each) for each in ranges)


def quoted_text(text: str) -> str:
    return repr(text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}…")


def _ranges(members: list[Unseen]) -> list[list[Unseen]]:
    """Split cells wherever a row without any lies between or, in hidden columns, a column."""

    def line_of(each: Unseen) -> int:
        return each.cell.column if each.concealment.is_of_column else each.cell.row

    ranks = {line: rank for rank, line in enumerate(sorted(set(map(line_of, members))))}

    def run_of(each: Unseen) -> int:
        return line_of(each) - ranks[line_of(each)]

    return [list(run) for _, run in groupby(sorted(members, key=run_of), run_of)]


def _alert(book: Book, group: list[Unseen]) -> Alert:
    rows, columns = [x.cell.row for x in group], [x.cell.column for x in group]
    area = Area(min(rows), min(columns), max(rows), max(columns))
    quotes = [quoted_text(_text_of(book, each)) for each in group[:_MOST_QUOTED]]
    if rest := len(group) - len(quotes):
        quotes.append("1 more value" if rest == 1 else f"{rest:,} more values")
    reason = group[0].concealment.reason
    if len(quotes) == 1:
        message = f"{quotes[0]} is {reason}, so a reader would miss it."
    else:
        listed = f"{', '.join(quotes[:-1])} and {quotes[-1]}"
        message = f"{listed} are {reason}, so a reader would miss them."
    return Alert(Address.of(Cells(group[0].cell.sheet, area)), message)


def _text_of(book: Book, unseen: Unseen) -> str:
    cell = unseen.cell
    if cell.value in (None, ""):
        return book.formula_of(cell) or ""
    return unseen.concealment.words or cell.text
