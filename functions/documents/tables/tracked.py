"""Guards the edits of a table that has tracked deletions, whose rows and cells are still there."""

from collections.abc import Sequence

from functions.documents.errors import CannotEdit
from functions.documents.tables.table import Cell, Row, Table
from ontology.errors import listing

_MEND = "or first settle that revision with accept or reject."


def check_takes_rows(table: Table) -> None:
    """Refuse a new row beside a deleted column, which would leave it with a cell too many."""
    if columns := _deleted_columns(table):
        raise CannotEdit(
            f"A tracked change deletes column {listing(columns)} of {table.address}, so a new row "
            f"would not fit both versions. Add rows before you delete columns, {_MEND}"
        )


def check_takes_columns(table: Table) -> None:
    """Refuse a change of columns if a deleted one crosses a merged cell, which shifts its row."""
    ends = {row.cells[-1].columns.stop for row in table.standing_rows if row.cells}
    if len(ends) > 1 and (columns := _deleted_columns(table)):
        raise CannotEdit(
            f"A tracked change deletes column {listing(columns)} of {table.address}, and its rows "
            "no longer line up. Make all changes of columns untracked and pass the result to "
            f"redline(before, after), {_MEND}"
        )


def check_not_deleted(table: Table, what: str, doomed: Sequence[Row | Cell]) -> None:
    """Refuse to delete rows or cells that a tracked change deletes already."""
    if doomed and all(each.is_deleted for each in doomed):
        raise CannotEdit(
            f"A tracked change already deletes {what} of {table.address}, which keeps its number "
            "until that is accepted. Give the number that `outline` prints."
        )


def _deleted_columns(table: Table) -> list[str]:
    cells = (each for row in table.standing_rows for each in row.cells)
    return [*map(str, sorted({each.columns.start for each in cells if each.is_deleted}))]
