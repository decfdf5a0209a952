"""Carries the comments that were added, changed, moved or removed.

Excel calls them notes. Each has a box in the sheet's VML drawing, and one may only stand in for a
thread, which openpyxl does not see.
"""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from functions.documents.opc.xml import (
    Element,
    append_child,
    namespace_of,
    parse,
    remove,
)
from functions.documents.workbook.areas import Area
from functions.documents.workbook.book import Book
from functions.documents.workbook.merging.features.comment_boxes import Boxes, Size, sizes_on
from functions.documents.workbook.merging.features.elements import ensure_child, paired
from functions.documents.workbook.merging.features.parts import Parts
from functions.documents.workbook.merging.features.threads import STAND_IN, Threads
from functions.documents.workbook.strings import runs_of, set_text, text_nodes, text_of

_COMMENTS = "application/vnd.openxmlformats-officedocument.spreadsheetml.comments+xml"
_ORDER = ("authors", "commentList")
_EVERY_COMMENT = "{*}commentList/{*}comment"


@dataclass(frozen=True)
class _Comment:
    cell: Area
    text: str
    author: str
    size: Size | None

    def place(self) -> Hashable:
        return self.cell

    def words(self) -> Hashable:
        return self.text, self.author


def carry_comments(parts: Parts, sheet: str) -> list[str]:
    """Carry the changes to the comments of a sheet, and return notes."""
    versions = parts.versions
    had, has = list(_comments(versions.base, sheet)), list(_comments(versions.edited, sheet))
    if had == has:
        return []
    pairs = paired(had, has, lambda each: (each.cell, each.words()), _Comment.words, _Comment.place)
    part = comments_part(parts, sheet)
    boxes, threads = Boxes(parts, sheet), Threads(versions.target, sheet)
    with parts.editing(part) as root:
        present = {_cell_of(each): each for each in root.iterfind(_EVERY_COMMENT)}
        for old, new, _ in pairs:
            element = present.get(old.cell) if old else None
            if old and new and element is not None:
                _change(root, element, old, new, boxes, threads)
            elif new:
                _add(root, new, boxes)
            elif old and element is not None:
                remove(element)
                boxes.remove(old.cell)
                threads.remove(old.cell)
    boxes.save()
    if root.find(_EVERY_COMMENT) is None:
        parts.remove(versions.target.parts[sheet], part)
    return threads.save(parts)


def _comments(book: Book, sheet: str) -> Iterator[_Comment]:
    for part in book.package.related(book.parts[sheet], "comments"):
        root, sizes = book.package.xml(part), sizes_on(book, sheet)
        authors = [each.text or "" for each in root.iterfind("{*}authors/*")]
        for each in root.iterfind(_EVERY_COMMENT):
            cell, author = _cell_of(each), authors[int(each.get("authorId", "0"))]
            text = "".join(map(text_of, each.iterfind("{*}text")))
            yield _Comment(cell, text, author, sizes.get(cell))


def _cell_of(comment: Element) -> Area:
    return Area.named(comment.get("ref", ""))


def comments_part(parts: Parts, sheet: str) -> str:
    """Return the target's list of comments for a sheet, which is made if need be."""
    book = parts.versions.target
    if found := book.package.related(book.parts[sheet], "comments"):
        return found[0]
    empty = parse(f'<comments xmlns="{namespace_of(book.root)}"/>'.encode())
    part = parts.add("comments.xml", empty, _COMMENTS)
    book.package.relate(book.parts[sheet], "comments", part)
    return part


def _add(root: Element, new: _Comment, boxes: Boxes) -> None:
    # A copy of a thread's stand-in has no thread behind it.
    author = author_id(root, "" if new.author.startswith(STAND_IN) else new.author)
    listing = ensure_child(root, "commentList", _ORDER)
    comment = append_child(listing, "comment", ref=str(new.cell))
    comment.set("authorId", author)
    _reword(append_child(comment, "text"), new.text)
    boxes.add(new.cell, new.size)


def _change(
    root: Element, comment: Element, old: _Comment, new: _Comment, boxes: Boxes, threads: Threads
) -> None:
    if old.author != new.author:
        comment.set("authorId", author_id(root, new.author))
        threads.replace_by_note(old.cell)
    elif old.text != new.text:
        threads.reword(old.cell, old.text, new.text)
    if old.text != new.text:
        _reword(ensure_child(comment, "text", ["text"]), new.text)
    if old.cell != new.cell:
        comment.set("ref", str(new.cell))
        boxes.move(old.cell, new.cell)
        threads.move(old.cell, new.cell)
    if old.size != new.size and new.size:
        boxes.resize(old.cell, new.size)


def author_id(root: Element, name: str) -> str:
    """Return an author's index in a list of comments, to which the name is added if need be."""
    authors = ensure_child(root, "authors", _ORDER)
    names = [each.text or "" for each in authors]
    if name in names:
        return str(names.index(name))
    append_child(authors, "author").text = name
    return str(len(names))


def _reword(string: Element, text: str) -> None:
    """Give a comment other words, in the look of its last run.

    Runs at its start that stay, such as the author's name, keep their own look.
    """
    nodes, runs = text_nodes(string), runs_of(string)
    if not nodes:
        set_text(append_child(string, "t"), text)
        return
    kept = 0
    while kept < len(nodes) - 1 and text.startswith(runs[kept]):
        text, kept = text.removeprefix(runs[kept]), kept + 1
    set_text(nodes[-1], text)
    for node in (*nodes[kept:-1], *string.findall("{*}rPh")):
        parent = node.getparent()
        remove(node if parent is None or parent is string else parent)
