"""Keeps threaded comments in step with the notes that stand in for them.

Excel shows the thread and ignores its note, which is all that openpyxl sees.
"""

import re
from collections import defaultdict

from functions.documents.errors import CannotEdit
from functions.documents.opc.xml import Element, remove
from functions.documents.workbook.areas import Area, Cells
from functions.documents.workbook.book import Book
from functions.documents.workbook.merging.features.elements import ensure_child, pop_children
from functions.documents.workbook.merging.features.parts import Parts
from functions.documents.workbook.strings import escaped

STAND_IN = "tc="
"""How the author of a thread's note starts."""

_HEADING = re.compile(r"\n[^\n]*:\n {4}")
"""What precedes each message in a thread's note, such as "Reply:" in Excel's language."""


class Threads:
    """Edits the threads of one sheet. A thread is known by the cell that it first had."""

    def __init__(self, book: Book, sheet: str) -> None:
        self._package, self._sheet, self._owner = book.package, sheet, book.parts[sheet]
        self._parts = self._package.related(self._owner, "threadedComment")
        self._messages: dict[str, list[Element]] = defaultdict(list)
        for part in self._parts:
            for each in self._package.xml(part).iterfind("{*}threadedComment"):
                self._messages[each.get("ref", "")].append(each)
        self._notes: list[str] = []

    def remove(self, cell: Area) -> None:
        for each in self._edit(cell):
            remove(each)

    def move(self, cell: Area, to: Area) -> None:
        for each in self._edit(cell):
            each.set("ref", str(to))

    def replace_by_note(self, cell: Area) -> None:
        if self._messages[str(cell)]:
            self.remove(cell)
            self._notes.append(
                f"The comment at {Cells(self._sheet, cell)} was a thread. The new comment replaces "
                "it, with any replies."
            )

    def reword(self, cell: Area, old_note: str, new_note: str) -> None:
        """Change the messages of a thread as they were changed in its note."""
        if not (messages := self._edit(cell)):
            return
        had, has = (_HEADING.split(each)[1:] for each in (old_note, new_note))
        if had == has or not len(messages) == len(had) == len(has):
            raise CannotEdit(
                f"reapply cannot carry the new text of the comment at {Cells(self._sheet, cell)}, "
                "which is a thread. Change only the words of its messages, or replace the whole "
                "thread: cell.comment = Comment(text, author)."
            )
        for message, old, new in zip(messages, had, has, strict=True):
            if old != new:
                ensure_child(message, "text", ["text"]).text = escaped(new)
                pop_children(
                    message, "mentions", "extLst"
                )  # They count characters of the old text.

    def save(self, parts: Parts) -> list[str]:
        """Remove the list of threads if it is now empty, and return notes."""
        for part in self._parts:
            if len(self._package.xml(part)) == 0:
                parts.remove(self._owner, part)
        return self._notes

    def _edit(self, cell: Area) -> list[Element]:
        """Return the messages of a cell's thread, for changing."""
        if messages := self._messages[str(cell)]:
            for part in self._parts:
                self._package.changed(part)
        return messages
