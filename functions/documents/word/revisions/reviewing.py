"""`accept` and `reject`."""

from functions.documents.files import Edited, File
from functions.documents.opening import Edit
from functions.documents.word.revisions.marks import marked_stories
from functions.documents.word.revisions.settling import settle


def accept(file: File) -> Edited:
    """Accept a Word document's tracked changes."""
    edit = Edit(file)
    return edit.result(settle(edit.package, marked_stories(edit.package), accept=True))


def reject(file: File) -> Edited:
    """Reject a Word document's tracked changes."""
    edit = Edit(file)
    return edit.result(settle(edit.package, marked_stories(edit.package), accept=False))
