"""Writes a new comment into the parts in which Word keeps comments, threads and reviewers."""

from datetime import UTC, datetime

from lxml import etree

from functions.documents.editing.identifiers import attribute_values, unused_numbers
from functions.documents.opc.compatibility import declare_ignorable
from functions.documents.opc.package import Package
from functions.documents.opc.xml import (
    Element,
    append_child,
    namespace_of,
    qualified,
    tag_of,
    word_attribute,
)
from functions.documents.paragraphs.markup import markup_of
from functions.documents.run_context import current_run_context
from functions.documents.stories import stories_of
from functions.documents.word.editing.revisions import annotation_ids
from functions.documents.word.names import PARAGRAPH_ID, WORD_2010
from functions.documents.word.parts import append_word_child, root_of_part, style_id

_WORD_2012 = "http://schemas.microsoft.com/office/word/2012/wordml"
_THREADS = "http://schemas.microsoft.com/office/2011/relationships/commentsExtended"


class CommentWriter:
    """Makes one comment in the acting user's name, and the anchors that refer to it."""

    def __init__(self, package: Package) -> None:
        self._package = package
        self._namespace = namespace_of(package.xml(package.main))
        self._author = current_run_context.get().user
        self.id = str(next(package.view(annotation_ids)))
        stories = package.view(stories_of)
        taken = (x for story in stories for x in attribute_values(story.root, PARAGRAPH_ID))
        self._paragraph_ids = unused_numbers(taken, start=0x10000000, base=16)

    def anchor(self, name: str) -> Element:
        """Return a new start or end of the comment's range, or a run with its reference."""
        anchor = etree.Element(f"{{{self._namespace}}}{name}", nsmap={"w": self._namespace})
        anchor.set(qualified(anchor, "id"), self.id)
        return self._run_of(anchor) if name == "commentReference" else anchor

    def write(self, text: str, answers: Element | None = None) -> None:
        """Store the comment. `answers` is the first comment of its thread, if it is a reply."""
        comments = root_of_part(self._package, "comments", "comments", "w", self._namespace)
        initials = "".join(word[0] for word in self._author.split()).upper()[:9]
        date = f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"
        comment = append_word_child(comments, "comment", id=self.id, author=self._author, date=date)
        comment.set(qualified(comment, "initials"), initials)
        for number, line in enumerate(text.splitlines()):
            paragraph = append_child(comment, "p")
            self._apply_style(paragraph, "annotation text")
            if number == 0:
                paragraph.append(self._run_of(append_child(paragraph, "annotationRef")))
            node = append_child(append_child(paragraph, "r"), "t")
            markup_of(node).write(node, line)
        if answers is not None or self._existing("commentsExtended"):
            self._add_to_threads(comment, answers)
        self._add_reviewer()

    def resolve(self, comment: Element) -> None:
        """Mark a stored comment as resolved."""
        self._package.changed(self._existing("comments")[0])  # It may have to get an id.
        id = self._listed(comment)
        for entry in self._package.changed(self._existing("commentsExtended")[0]):
            if word_attribute(entry, "paraId") == id:
                entry.set(qualified(entry, "done"), "1")

    def _add_to_threads(self, comment: Element, answers: Element | None) -> None:
        parent = {} if answers is None else {"paraIdParent": self._listed(answers)}
        self._listed(comment, **parent)

    def _listed(self, comment: Element, **details: str) -> str:
        """Return the id by which threads know a comment, and list it there if it is not yet."""
        if comment.find("{*}p") is None:
            append_child(comment, "p")
        last = comment.findall("{*}p")[-1]
        if not (id := last.get(PARAGRAPH_ID)):
            declare_ignorable(comment.getroottree().getroot(), {"w14": WORD_2010})
            last.set(PARAGRAPH_ID, id := f"{next(self._paragraph_ids):08X}")
        threads = root_of_part(self._package, _THREADS, "commentsEx", "w15", _WORD_2012)
        if id not in (word_attribute(each, "paraId") for each in threads):
            append_word_child(threads, "commentEx", paraId=id, **details, done="0")
            for part in self._existing("commentsIds"):
                lasting = self._package.changed(part)
                taken = (word_attribute(each, "durableId") or "" for each in lasting)
                number = next(unused_numbers(taken, start=0x10000000, base=16))
                append_word_child(lasting, "commentId", paraId=id, durableId=f"{number:08X}")
        return id

    def _add_reviewer(self) -> None:
        for part in self._existing("people"):
            if self._author not in (word_attribute(x, "author") for x in self._package.xml(part)):
                person = append_word_child(
                    self._package.changed(part), "person", author=self._author
                )
                append_word_child(person, "presenceInfo", providerId="None", userId=self._author)

    def _existing(self, type: str) -> list[str]:
        return self._package.related(self._package.main, type)[:1]

    def _run_of(self, mark: Element) -> Element:
        run = mark.makeelement(qualified(mark, "r"), nsmap={"w": self._namespace})
        self._apply_style(run, "annotation reference")
        run.append(mark)
        return run

    def _apply_style(self, element: Element, name: str) -> None:
        """Give a new paragraph or run one of Word's styles for comments, if the file has it."""
        letter = tag_of(element)
        if id := style_id(self._package, name):
            append_word_child(append_child(element, f"{letter}Pr"), f"{letter}Style", val=id)
