"""Recognises the rows of totals at the foot of a table, by their labels."""

import re
from functools import partial

from functions.documents.editing.notes import Provisional
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element
from functions.documents.paragraphs.paragraph import text_of
from functions.documents.stories import stories_of
from functions.documents.tables.table import Row, Table

_LABEL = re.compile(
    r"\s*(grand |sub-? ?)?(totals?|totaal|totale|summe?|sum|gesamt\w*|razem|итого|合計|合计)\b",
    re.IGNORECASE,
)
_MOST_CLOSING_ROWS = 4  # Such as a subtotal, a discount, tax and the total.


def is_total(row: Row) -> bool:
    """Return whether a row's first text is a word for a total."""
    return bool(_LABEL.match(next((x.text for x in row.cells if x.text.strip()), "")))


def first_total(table: Table) -> int | None:
    """Return the number of the first of the rows of totals that end a table, if it has any."""
    standing = [(number, row) for number, row in enumerate(table.rows, 1) if not row.is_deleted]
    closing = standing[1:][-_MOST_CLOSING_ROWS:]
    totals = [number for number, row in closing if is_total(row)]
    if not totals or totals[-1] != closing[-1][0]:
        return None
    return totals[0]


def notes_on_total(table: Table, below: int) -> list[str]:
    """Return a note if the table's totals begin at the row `below` a change, or later."""
    if (first_total(table) or 0) < below:
        return []
    note = (
        f"The rows above the total in {table.address} have changed, and it is only text, which is "
        "not recalculated. If its figures are no longer right, write them with set_text."
    )
    total = [each for each in table.rows if not each.is_deleted][-1]
    return [Provisional(note, partial(_has_total, _words_in(total.element)))]


def _has_total(words: list[str], package: Package) -> bool:
    """Return whether some table still has a total that reads so. Addresses may have shifted."""
    tables = (each for story in package.view(stories_of) for each in story.root.iter("{*}tbl"))
    rows = (row for each in tables for row in each.findall(".//{*}tr")[-_MOST_CLOSING_ROWS:])
    return any(_words_in(row) == words for row in rows)


def _words_in(row: Element) -> list[str]:
    return " ".join(map(text_of, row.iter("{*}p"))).split()
