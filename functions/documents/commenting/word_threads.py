"""Finds which of a Word document's comments answer which, and removes them with their replies."""

from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, is_true, remove, tag_of, word_attribute
from functions.documents.paragraphs.markup import markup_of
from functions.documents.stories import stories_of
from functions.documents.word.editing.notes import COMMENT_ANCHORS, remove_comments
from functions.documents.word.names import PARAGRAPH_ID


class Threads:
    """A document's comments. Word keeps their threads in another part, by their last paragraphs."""

    def __init__(self, package: Package) -> None:
        self.comments = {
            word_attribute(each, "id") or "": each for each in _entries(package, "comments")
        }
        ids = {
            paragraph.get(PARAGRAPH_ID, "").upper(): id
            for id, comment in self.comments.items()
            for paragraph in comment.iter("{*}p")
            if paragraph.get(PARAGRAPH_ID)
        }
        self._parents: dict[str, str] = {}
        self.resolved: set[str] = set()
        for each in _entries(package, "commentsExtended"):
            id, parent = (
                ids.get((word_attribute(each, name) or "").upper())
                for name in ("paraId", "paraIdParent")
            )
            if id is not None and parent is not None:
                self._parents[id] = parent
            if id is not None and is_true(word_attribute(each, "done")):
                self.resolved.add(id)

    def first_of(self, id: str) -> str:
        """Return the id of the comment that starts a comment's thread."""
        first, seen = id, {id}
        while first in self._parents:
            if (first := self._parents[first]) in seen:
                return id
            seen.add(first)
        return first


def remove_threads(package: Package, ids: set[str]) -> None:
    """Remove these comments with their replies, and the anchors of them all."""
    threads = Threads(package)
    ids = ids | {each for each in threads.comments if threads.first_of(each) in ids}
    for story in package.view(stories_of):
        for anchor in anchors_in(story.root):
            if word_attribute(anchor, "id") in ids:
                package.changed(story.part)
                if tag_of(anchor) == "commentReference":
                    markup_of(anchor).remove(anchor)
                else:
                    remove(anchor)
    remove_comments(package, ids)


def anchors_in(root: Element) -> list[Element]:
    """Return the starts, ends and references of comments in a story, in order."""
    return list(root.iter([f"{{*}}{name}" for name in COMMENT_ANCHORS]))


def _entries(package: Package, type: str) -> list[Element]:
    parts = package.related(package.main, type)
    return [each for part in parts[:1] for each in package.xml(part).iterchildren("{*}*")]
