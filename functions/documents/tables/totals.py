"""Recognises the rows of totals at the foot of a table, by their labels."""

import re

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
    return [
        f"The rows above the total in {table.address} have changed, and its figures have not. If "
        "they should, write them with set_text."
    ]
