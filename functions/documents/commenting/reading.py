"""`comments`, which reads the comments of a document, a deck or a workbook."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from functions.documents.commenting.comment import Comment, StoredComment
from functions.documents.commenting.in_decks import comments_in_deck
from functions.documents.commenting.in_documents import comments_in_document
from functions.documents.commenting.in_workbooks import comments_in_workbook
from functions.documents.files import File
from functions.documents.opc.package import Package
from functions.documents.opening import open_package

_READERS = {
    "document": comments_in_document,
    "deck": comments_in_deck,
    "workbook": comments_in_workbook,
}


def comments(file: File) -> list[Comment]:
    """Return a file's comments in reading order, each with its `.replies`.

    A note on a cell counts as a comment.
    """
    return list(threads_of(open_package(file)))


def stored_comments(package: Package) -> list[StoredComment]:
    """Return every comment and every reply. This is a `Package.view`."""
    return list(_READERS[package.kind](package))


def threads_of(package: Package) -> Iterator[Comment]:
    """Yield each comment that is no reply, with its replies."""
    stored = package.view(stored_comments)
    firsts = {each.comment.id for each in stored if each.answers is None}
    replies: dict[str | None, list[Comment]] = defaultdict(list)
    for each in stored:
        replies[each.answers].append(each.comment)
    for comment in (each.comment for each in stored if each.answers not in firsts):
        own = [
            replace(each, address=comment.address, on=comment.on, is_resolved=comment.is_resolved)
            for each in replies.get(comment.id, [])
        ]
        yield replace(comment, replies=own)
