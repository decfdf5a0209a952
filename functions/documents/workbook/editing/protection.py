"""Notes on edits that go against the protection of a workbook or a sheet."""

from collections.abc import Iterator, Mapping

from functions.documents.editing.notes import Routine
from functions.documents.opc.xml import Element, is_true
from functions.documents.workbook.areas import Place
from functions.documents.workbook.book import Book
from functions.documents.workbook.editing.styles import Styles


def protection_notes(book: Book, styles: Styles, edited: Mapping[Place, Element]) -> Iterator[str]:
    """Yield a note on each protection that covers some of these cells."""
    if edited and is_protected(book):
        yield "The workbook is protected. It was edited all the same, and stays protected."
    for sheet in sorted({sheet for sheet, _, _ in edited}):
        if not book.grid(sheet).is_protected:
            continue
        used = {book.style_of(cell) for place, cell in edited.items() if place[0] == sheet}
        if any(map(styles.is_locked, used)):
            yield f"The sheet {sheet} is protected. Its locked cells were edited all the same."
        else:
            yield Routine(f"The sheet {sheet} is protected. Only unlocked cells were edited.")


def is_protected(book: Book) -> bool:
    """Return whether a workbook's structure is locked."""
    locks = book.root.iterchildren("{*}workbookProtection")
    return any(is_true(each.get("lockStructure")) for each in locks)
