"""Reads a workbook's notes and threaded comments."""

from collections.abc import Iterator

from functions.documents.commenting.comment import Comment, StoredComment, moment_in, text_in
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, is_true
from functions.documents.paragraphs.story import Story
from functions.documents.stories import stories_of
from functions.documents.workbook.areas import quoted


def comments_in_workbook(package: Package) -> Iterator[StoredComment]:
    """Yield the notes, the comments and the replies, sheet by sheet."""
    listed = package.related(package.main, "person")
    people = {x.get("id"): x.get("displayName", "") for part in listed for x in package.xml(part)}
    stories = [each for each in package.view(stories_of) if each.address.has("comments")]
    threaded = {_cell_of(x, each) for x in stories for each in x.root.iter("{*}threadedComment")}
    for story in stories:
        authors = {str(n): x.text or "" for n, x in enumerate(story.root.iter("{*}author"))}
        for note in story.root.iter("{*}comment"):
            if _cell_of(story, note) not in threaded:  # Older programs show a thread as a note.
                yield _stored(story, note, authors.get(note.get("authorId", ""), ""))
        for each in story.root.iter("{*}threadedComment"):
            yield _stored(story, each, people.get(each.get("personId"), ""))


def _stored(story: Story, element: Element, author: str) -> StoredComment:
    cell = _cell_of(story, element)
    comment = Comment(
        element.get("id") or cell,
        author,
        moment_in(element.get("dT")),
        cell,
        text_in(element).strip(),
        str(story.address_of(element)),
        is_resolved=is_true(element.get("done")),
    )
    return StoredComment(comment, element, element.get("parentId"))


def _cell_of(story: Story, comment: Element) -> str:
    return f"{quoted(str(story.address.steps[0]))}!{comment.get('ref')}"
