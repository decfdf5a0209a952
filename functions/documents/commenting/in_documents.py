"""Reads a Word document's comments, and the words that they are anchored to."""

from collections.abc import Iterator

from functions.documents.commenting.comment import Comment, StoredComment, moment_in, text_in
from functions.documents.commenting.word_threads import Threads
from functions.documents.opc.package import Package
from functions.documents.opc.xml import word_attribute
from functions.documents.stories import stories_of
from functions.documents.word.revisions.marked_text import MarkedText


def comments_in_document(package: Package) -> Iterator[StoredComment]:
    """Yield the comments in the order of their anchors, and then any that have none."""
    if not (threads := Threads(package)).comments:
        return
    part = package.related(package.main, "comments")[0]
    story = next(each for each in package.view(stories_of) if each.part == part)
    text = package.view(MarkedText)
    order = {id: index for index, id in enumerate(text.anchors)}
    for id in sorted(threads.comments, key=lambda id: order.get(threads.first_of(id), len(order))):
        element, anchors = threads.comments[id], text.anchors.get(id, [])
        own = str(story.address_of(element))
        comment = Comment(
            id,
            word_attribute(element, "author") or "",
            moment_in(word_attribute(element, "date")),
            str(anchors[0].story.address_of(anchors[0].element)) if anchors else own,
            text_in(element).strip(),
            own,
            text.commented(id),
            id in threads.resolved,
        )
        first = threads.first_of(id)
        yield StoredComment(comment, element, None if first == id else first)
