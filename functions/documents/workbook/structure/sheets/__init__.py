"""`rename_sheet`, `copy_sheet` and `delete_sheet`."""

from functions.documents.files import Edited, File
from functions.documents.opening import Edit
from functions.documents.workbook.editing.editor import KEPT_CURRENT, BookEditor
from functions.documents.workbook.editing.protection import is_protected
from functions.documents.workbook.structure.sheets import operations
from functions.documents.workbook.structure.sheets.naming import existing_sheet


def rename_sheet(file: File, old: str, new: str) -> Edited:
    """Rename a sheet. Every reference to it follows."""
    edit = Edit(file)
    editor = edit.package.view(BookEditor)
    return _result(edit, editor, operations.rename(editor, {existing_sheet(editor.book, old): new}))


def copy_sheet(file: File, name: str, new: str) -> Edited:
    """Add a copy of a sheet after it, with its own tables, charts, comments and names."""
    edit = Edit(file)
    editor = edit.package.view(BookEditor)
    return _result(edit, editor, operations.copy(editor, existing_sheet(editor.book, name), new))


def delete_sheet(file: File, name: str) -> Edited:
    """Delete a sheet and whatever only it used. References to it become `#REF!`, with a note."""
    edit = Edit(file)
    editor = edit.package.view(BookEditor)
    return _result(edit, editor, operations.remove(editor, [existing_sheet(editor.book, name)]))


def _result(edit: Edit, editor: BookEditor, notes: list[str]) -> Edited:
    if is_protected(editor.book):
        notes.append("The workbook's sheets are protected. They were changed all the same.")
    return edit.result([*notes, *editor.finish()], current=KEPT_CURRENT)
