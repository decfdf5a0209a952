"""Changes the rows or the columns of a table in a document or a deck.

A table in a text box has a copy for older programs, so each change is made to a list of tables.
"""

from collections.abc import Callable

from functions.documents.editing.arguments import checked_count, is_count
from functions.documents.editing.removal import remove_blocks
from functions.documents.errors import CannotEdit
from functions.documents.files import Edited
from functions.documents.opc.xml import Element
from functions.documents.opening import Edit
from functions.documents.places import Place
from functions.documents.tables import columns, rows, tracked
from functions.documents.tables.finding import columns_at, row_number, tables_at
from functions.documents.tables.table import Table
from functions.documents.tables.totals import first_total, notes_on_total
from functions.documents.tables.values import Values, values_of

_MOST_NEW_CELLS = 500_000
_MOST_COLUMNS = {"document": 63, "deck": 75}  # The limits of Word and of PowerPoint.


def append_rows(edit: Edit, where: object, given: object) -> Edited:
    """Add rows of values to the end of a table, above its totals."""
    table, *_ = tables = tables_at(edit.package, where)
    at = first_total(table) or len(table.rows) + 1
    return _insert_rows(edit, tables, at, values_of(table, given))


def insert_rows(edit: Edit, where: object, at: object, given: object) -> Edited:
    """Insert rows of values, or a number of empty rows."""
    table, *_ = tables = tables_at(edit.package, where)
    first = row_number(table, at, extra=1)
    if not is_count(given):
        return _insert_rows(edit, tables, first, values_of(table, given))
    _check_size(table, count := checked_count(given))
    return _insert_rows(edit, tables, first, [[]] * count)


def delete_rows(edit: Edit, where: object, at: object, count: int) -> Edited:
    """Delete some of a table's rows."""
    table, *_ = tables = tables_at(edit.package, where)
    first = row_number(table, at)
    if not count:
        return edit.result()
    doomed = range(first, row_number(table, first + count - 1) + 1)
    own = table.rows[first - 1 : doomed.stop - 1]
    tracked.check_not_deleted(table, f"row {first}", own)
    _check_some_stay(table, "row", sum(not x.is_deleted for x in own), len(table.standing_rows))
    notes = notes_on_total(table, below=doomed.stop)
    notes += _remove(edit, tables, lambda each: rows.prepare_deletion(each, doomed))
    for each in tables:
        each.fit_rows()
    return edit.result(notes)


def insert_columns(edit: Edit, where: object, at: object, count: int) -> Edited:
    """Insert empty columns, and narrow the others so that the table keeps its width."""
    table, *_ = tables = tables_at(edit.package, where)
    first = columns_at(table, at, count=0, may_follow_last=True).start
    if not count:
        return edit.result()
    if table.column_count + count > (most := _MOST_COLUMNS[edit.package.kind]):
        raise CannotEdit(f"A table in a {edit.package.kind} may have at most {most} columns.")
    tracked.check_takes_columns(table)
    edit.package.changed(table.story.part)
    for each in tables:
        each.fit_columns(columns.insert(each, first, count))
    return edit.result()


def delete_columns(edit: Edit, where: object, at: object, count: int) -> Edited:
    """Delete some columns, and widen the others so that the table keeps its width."""
    table, *_ = tables = tables_at(edit.package, where)
    doomed = columns_at(table, at, count)
    if not count:
        return edit.result()
    tracked.check_takes_columns(table)
    cells = [each for row in table.standing_rows for each in row.cells]
    own = [each for each in cells if not set(each.columns).isdisjoint(doomed)]
    tracked.check_not_deleted(table, f"column {doomed.start}", own)
    standing = {column for each in cells if not each.is_deleted for column in each.columns}
    _check_some_stay(table, "column", len(standing.intersection(doomed)), len(standing))
    notes = _remove(edit, tables, lambda each: columns.prepare_deletion(each, doomed))
    for each in tables:
        each.fit_columns([x for x in range(1, table.column_count + 1) if x not in doomed])
    return edit.result(notes)


def _insert_rows(edit: Edit, tables: list[Table], at: int, new: list[Values]) -> Edited:
    if not new:
        return edit.result()
    _check_size(tables[0], len(new))
    tracked.check_takes_rows(tables[0])
    edit.package.changed(tables[0].story.part)
    for each in tables:
        rows.insert(each, at, new)
        each.fit_rows()
    return edit.result(notes_on_total(tables[0], below=at))


def _remove(
    edit: Edit, tables: list[Table], prepare: Callable[[Table], list[Element]]
) -> list[str]:
    edit.package.changed(tables[0].story.part)
    return remove_blocks(
        edit.package, [Place(x.story, each) for x in tables for each in prepare(x)]
    )


def _check_some_stay(table: Table, noun: str, count: int, total: int) -> None:
    if count == total:
        raise CannotEdit(
            f"That is every {noun} of the table. To remove the table, use "
            f"delete(file, {str(table.address)!r})."
        )


def _check_size(table: Table, new_rows: int) -> None:
    if (cells := new_rows * table.column_count) > _MOST_NEW_CELLS:
        raise CannotEdit(f"That is {cells:,} new cells, and the limit is {_MOST_NEW_CELLS:,}.")
