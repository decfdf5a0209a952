"""`add_comment`, which comments on a Word document or answers a comment."""

from functions.documents.commenting.anchoring import extents_in
from functions.documents.commenting.comment import Comment, StoredComment
from functions.documents.commenting.reading import stored_comments
from functions.documents.commenting.word_parts import CommentWriter
from functions.documents.commenting.word_threads import Threads, anchors_in
from functions.documents.editing.notes import Routine
from functions.documents.errors import CannotEdit
from functions.documents.files import Edited, File
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, ancestor_of, parent_of, tag_of, word_attribute
from functions.documents.opening import Edit
from functions.documents.paragraphs.markup import NOT_IN_XML
from functions.documents.places import Places
from functions.documents.stories import stories_of
from ontology.errors import InvalidValue, brief, listing

_ELSEWHERE = {
    "deck": 'Put the remark in the notes, as in set_text(file, {"slide 2, notes": text}).',
    "workbook": "For a note, set `cell.comment` with openpyxl, and call `reapply`.",
}


def add_comment(
    file: File, to: str | Comment, text: str = "", on: str | None = None, resolve: bool = False
) -> Edited:
    """Add a comment to a Word document, in the acting user's name.

    `to` is an address, or else a comment to reply to, or its id. `on` is the words at that address
    to anchor the comment to, which must occur there once. A newline starts a new paragraph.
    With `resolve`, the thread that `to` is in is marked as resolved, and `text` may be left out.
    """
    if text != "" or not resolve:
        _check_texts(text, on)
    edit = Edit(file)
    package = edit.package
    if advice := _ELSEWHERE.get(package.kind):
        raise CannotEdit(
            f"add_comment takes a Word document, and {package.label} is a {package.kind}. {advice}"
        )
    if (answered := _comment_meant(package, to)) is None:
        if resolve:
            raise InvalidValue(
                f"Only a comment can be resolved, and {brief(to)} is a place in the text. Pass one "
                "that `comments(file)` returns, or its id."
            )
        notes = [_add(package, str(to), text, on)]
    elif on is None:
        notes = [_reply(package, answered, text)] if text else []
        notes += [_resolve(package, answered)] if resolve else []
    else:
        raise InvalidValue("A reply is about the same words as its comment, so leave out `on`.")
    return edit.result(map(Routine, notes), allowed_by=["comments", "trackedChanges"])


def _check_texts(text: object, on: object) -> None:
    if not isinstance(text, str) or not text.strip():
        raise InvalidValue(f"A comment's text must be a non-empty string, not {brief(text)}.")
    if found := NOT_IN_XML.search(text):
        raise InvalidValue(f"A comment cannot hold the character {found[0]!r}. Remove it.")
    if on is not None and not (isinstance(on, str) and on.strip()):
        raise InvalidValue(f"`on` must be some words of the document, or None, not {brief(on)}.")


def _comment_meant(package: Package, to: object) -> str | None:
    """Return the id of the comment that `to` is, names or is the address of, if there is one."""
    if isinstance(to, Comment):
        return _existing(package, to.id, like=to).comment.id
    if isinstance(to, str | int) and (id := str(to).strip().removeprefix("#")).isdecimal():
        return _existing(package, id).comment.id
    story, element = package.view(Places).around(to)[0]
    if not story.address.has("comments"):
        return None
    comment = element if tag_of(element) == "comment" else ancestor_of(element, "comment")
    return _existing(package, word_attribute(comment, "id") or str(to)).comment.id


def _existing(package: Package, id: str, like: Comment | None = None) -> StoredComment:
    stored = package.view(stored_comments)
    for each in stored:
        signature = each.comment.author, each.comment.date
        if each.comment.id == id and (like is None or signature == (like.author, like.date)):
            return each
    ids = listing([f"#{each.comment.id} by {each.comment.author}" for each in stored]) or "none"
    whose = f" by {like.author}" if like else ""
    raise InvalidValue(
        f"{package.label} has no comment #{id}{whose}. It has: {ids}. Pass one that "
        '`comments(file)` returns, or an address such as "paragraph 3".'
    )


def _add(package: Package, address: str, text: str, on: str | None) -> str:
    extents = extents_in(package.view(Places).around(address), on and on.strip(), address)
    writer = CommentWriter(package)
    for extent in extents:
        end = writer.anchor("commentRangeEnd")
        extent.mark(writer.anchor("commentRangeStart"), end)
        _outermost_in_paragraph(end).addnext(writer.anchor("commentReference"))
    writer.write(text)
    return f"Added comment #{writer.id} at {extents[0].story.address_of(extents[0].start[0])}."


def _reply(package: Package, id: str, text: str) -> str:
    """Add a reply, whose anchors follow those of the thread's other comments."""
    threads, writer = Threads(package), CommentWriter(package)
    first = threads.first_of(id)
    thread = {each for each in threads.comments if threads.first_of(each) == first}
    last = {
        (tag_of(anchor), story.is_copy(anchor)): (story, anchor)
        for story in package.view(stories_of)
        for anchor in anchors_in(story.root)
        if word_attribute(anchor, "id") in thread
    }
    if ("commentReference", False) not in last:
        raise CannotEdit(
            f"Comment #{id} is attached to nothing, so Word shows neither it nor a reply. Comment "
            "on an address instead."
        )
    for (name, _), (story, anchor) in last.items():
        package.changed(story.part)
        (parent_of(anchor) if name == "commentReference" else anchor).addnext(writer.anchor(name))
    writer.write(text, answers=threads.comments[first])
    return f"Added #{writer.id} as a reply to comment #{first}."


def _resolve(package: Package, id: str) -> str:
    """Mark every comment of a thread as resolved, as Word does."""
    threads, writer = Threads(package), CommentWriter(package)
    first = threads.first_of(id)
    for each, comment in threads.comments.items():
        if threads.first_of(each) == first:
            writer.resolve(comment)
    return f"Resolved comment #{first}."


def _outermost_in_paragraph(element: Element) -> Element:
    """Return an element, or the link, control or insertion around it, which a comment outlives."""
    while tag_of(parent_of(element)) != "p":
        element = parent_of(element)
    return element
