"""`sort_rows`."""

from collections.abc import Sequence

from functions.documents.editing.notes import Routine
from functions.documents.files import Edited, File
from functions.documents.opening import Edit
from functions.documents.workbook.editing.editor import KEPT_CURRENT, BookEditor
from functions.documents.workbook.structure.sorting.dependents import Dependents
from functions.documents.workbook.structure.sorting.keys import keys_of, sorted_rows
from functions.documents.workbook.structure.sorting.moving import move_rows
from functions.documents.workbook.structure.sorting.notes import notes_on_range
from functions.documents.workbook.structure.sorting.ranges import sort_range
from functions.documents.workbook.structure.sorting.state import record_sort


def sort_rows(
    file: File,
    where: str,
    by: str | Sequence[str],
    descending: bool | Sequence[bool] = False,
) -> Edited:
    """Sort a table, or a range without its header. Formats, notes and links go with their rows.

    `by` is a column's letter, a table column's name, or a list of them. `descending` may be a
    list too.
    """
    edit = Edit(file)
    editor = edit.package.view(BookEditor)
    book = editor.book
    target = sort_range(book, where)
    keys = keys_of(book, target, by, descending)
    order = sorted_rows(book, target, keys)
    moves = {old: new for old, new in zip(order, target.rows, strict=True) if old != new}
    notes = list(notes_on_range(book, target))
    if moves:
        dependents = Dependents(book, target)
        notes += dependents.notes()
        dependents.affected.affect(editor)
        record_sort(book, target, keys)
        move_rows(editor, target, moves, dependents.on_the_sheet)
    else:
        notes.append(Routine(f"{target} was in that order already."))
    return edit.result([*notes, *editor.finish()], current=KEPT_CURRENT)
