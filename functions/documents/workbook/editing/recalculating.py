"""`recalculate`."""

from functions.documents.files import Edited, File
from functions.documents.opening import Edit
from functions.documents.workbook.editing.editor import KEPT_CURRENT, BookEditor


def recalculate(file: File) -> Edited:
    """Calculate and store every formula's result. One that we doubt is cleared, with a note."""
    edit = Edit(file)
    editor = edit.package.view(BookEditor)
    editor.affect_everything()
    return edit.result(editor.finish(), current=KEPT_CURRENT)
