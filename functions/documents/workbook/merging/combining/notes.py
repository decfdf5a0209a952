"""Merges the notes on cells. Threads are merged by message, with the sheet's other parts."""

from typing import NamedTuple

from functions.documents.addresses import Only
from functions.documents.merging.three_way import BOTH_CHANGED, CHANGED_AND_DELETED
from functions.documents.opc.xml import Element, remove, whole_number
from functions.documents.workbook.areas import Area, area_named
from functions.documents.workbook.book import Book
from functions.documents.workbook.editing.styles import adopted
from functions.documents.workbook.merging.combining.merge import Merge
from functions.documents.workbook.merging.features.comment_boxes import Boxes, sizes_on
from functions.documents.workbook.merging.features.comments import author_id, comments_part
from functions.documents.workbook.merging.features.elements import ensure_child
from functions.documents.workbook.merging.features.parts import Parts
from functions.documents.workbook.merging.features.threads import STAND_IN
from functions.documents.workbook.strings import text_of


class _Note(NamedTuple):
    text: str
    author: str
    element: Element


def combine_notes(merge: Merge) -> None:
    """Carry each note that the source added, reworded or removed."""
    for sheet in merge.source.sheets:
        had, has = _notes_on(merge.base, sheet), _notes_on(merge.source, sheet)
        cells = [each for each in had | has if _words(had.get(each)) != _words(has.get(each))]
        present = _notes_on(merge.target, sheet) if cells else {}
        cells = [
            x for x in cells if _is_wanted(merge, sheet, x, had.get(x), has.get(x), present.get(x))
        ]
        if cells:
            _carry(merge, sheet, {each: (has.get(each), present.get(each)) for each in cells})


def _notes_on(book: Book, sheet: str) -> dict[Area, _Note]:
    notes = {}
    for part in book.package.related(book.parts[sheet], "comments"):
        root = book.package.xml(part)
        authors = dict(enumerate(each.text or "" for each in root.iterfind("{*}authors/*")))
        for each in root.iterfind("{*}commentList/{*}comment"):
            text = "".join(map(text_of, each.iterfind("{*}text")))
            if cell := area_named(each.get("ref")):
                notes[cell] = _Note(text, authors.get(whole_number(each.get("authorId")), ""), each)
    return notes


def _words(note: _Note | None) -> str | None:
    return note and note.text.replace("\r\n", "\n")


def _is_wanted(
    merge: Merge,
    sheet: str,
    cell: Area,
    old: _Note | None,
    new: _Note | None,
    present: _Note | None,
) -> bool:
    """Return whether the target is to get the source's note. Record any conflict."""
    if _words(present) in (_words(old), _words(new)):
        return _words(present) == _words(old)
    # Excel shows the thread, and writes the note that stands in for it anew when it saves.
    if not (old and new and present and old.author.startswith(STAND_IN)):
        address = merge.address_of(sheet, cell).inner(Only("comment"))
        reason = BOTH_CHANGED if new and present else CHANGED_AND_DELETED
        merge.three_way.conflict(address, _words(new), _words(present), reason)
    return False


def _carry(
    merge: Merge, sheet: str, changes: dict[Area, tuple[_Note | None, _Note | None]]
) -> None:
    """Give each of these cells the source's note in place of the target's."""
    parts = Parts(merge.versions)
    part, boxes, sizes = (
        comments_part(parts, sheet),
        Boxes(parts, sheet),
        sizes_on(merge.source, sheet),
    )
    with parts.editing(part) as root:
        for cell, (new, present) in changes.items():
            if present:
                remove(present.element)
            if new:
                copy = adopted(new.element, root)
                copy.set("authorId", author_id(root, new.author))
                ensure_child(root, "commentList", ("authors", "commentList")).append(copy)
            if new and not present:
                boxes.add(cell, sizes.get(cell))
            elif not new:
                boxes.remove(cell)
    boxes.save()
    if root.find("{*}commentList/{*}comment") is None:
        parts.remove(merge.target.parts[sheet], part)
