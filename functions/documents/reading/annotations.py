"""Says where revisions, comments and form fields go in the lines of an outline."""

from collections import defaultdict
from itertools import accumulate
from textwrap import shorten
from typing import NamedTuple

from functions.documents.commenting.comment import Comment
from functions.documents.commenting.reading import stored_comments, threads_of
from functions.documents.compare.units import excerpt
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, ancestor_of, tag_of
from functions.documents.paragraphs.locating import PARAGRAPH_TAGS
from functions.documents.paragraphs.paragraph import pieces_of
from functions.documents.paragraphs.visibility import with_invisible_characters_marked
from functions.documents.word.forms.describing import field_remarks
from functions.documents.word.revisions.changes import Change, Changes
from functions.documents.word.revisions.describing import Describer
from functions.documents.word.revisions.marked_text import MarkedText
from functions.documents.word.revisions.marks import control_of, subject_of
from functions.documents.word.revisions.spans import Span

_OPEN, _CLOSE = "⟦⟧"
_LONGEST_REMARK = 200


class Annotation(NamedTuple):
    """Some text to put among a paragraph's characters."""

    offset: int
    text: str


class _Label(NamedTuple):
    """How to show the text in one mark."""

    opening: str
    span: Span


class Annotations:
    """The annotations of a file's paragraphs. This is a `Package.view`."""

    def __init__(self, package: Package) -> None:
        self._package = package
        self._labels: dict[Element, _Label] = {}
        self._remarks: dict[Element, list[str]] = defaultdict(list)
        """What to say before a paragraph, or at an element inside it."""
        self._paragraphs: set[Element] = set()
        self.elsewhere: dict[Span, str] = {}
        """What to say of the changes that are in no paragraph, such as those of a style."""
        for comment, element, answers in package.view(stored_comments):
            noun = "comment" if answers is None else "reply"
            if (paragraph := _first_paragraph(element)) is not None:
                self._remark(paragraph, f"{noun} #{comment.id} by {comment.author}")
        if package.kind == "document":
            for element, text in field_remarks(package):
                self._remark(element, text)
            for change in package.view(Changes).all:
                self._add_change(change)
            for comment in threads_of(package):
                self._add_thread(comment)

    def __contains__(self, paragraph: Element) -> bool:
        return paragraph in self._paragraphs

    def of(self, paragraph: Element) -> list[Annotation]:
        """Return a paragraph's annotations in order."""
        if paragraph not in self:
            return []
        writer = _Writer(paragraph)
        self._annotate(paragraph, writer)
        writer.pass_to_end()
        marks = paragraph.iterfind("{*}pPr/{*}rPr/*")
        labels = [self._labels[each] for each in marks if each in self._labels]
        for label in labels:
            writer.open(label.opening)
        writer.write("¶" if labels else "")
        for _ in labels:
            writer.close()
        return writer.annotations

    def _annotate(self, element: Element, writer: "_Writer") -> None:
        if label := self._labels.get(element):
            writer.open(label.opening)
            if not writer.has_text_in(element) and not any(x in self._labels for x in element):
                writer.write(self._unseen_text(label.span))
        writer.write("".join(self._remarks.get(element, ())))
        for child in element:
            if tag_of(child) not in ("pPr", "txbxContent", "Fallback"):
                self._annotate(child, writer)
        writer.pass_over(element)
        if label:
            writer.close()

    def _unseen_text(self, span: Span) -> str:
        """Return what is in a mark but not in its paragraph's text, such as deleted words."""
        if span.adds and span.mark.find(".//{*}txbxContent") is not None:
            return "[text box]"  # It has lines of its own.
        text = self._package.view(MarkedText).readable(span.start, span.end)
        return with_invisible_characters_marked(text)

    def _add_change(self, change: Change) -> None:
        describer = self._package.view(Describer)
        spans = [each for each in change.spans if each.adds or each.removes]
        in_text = [each for each in spans if each.subject in ("content", "paragraph mark")]
        signature = f"#{change.id} by {change.author}"
        in_text = in_text if describer.text(change) else []
        for span in in_text:
            self._labels[span.mark] = _Label(f"{_noun_for(change, span)} {signature}: ", span)
            self._paragraphs.update(span.mark.iterancestors("{*}p"))
        if describer.things(change) or not in_text:
            summary = shorten(describer.summary(change), _LONGEST_REMARK, placeholder="…")
            text = f"{change.kind} {signature} {summary}".strip()
            if (paragraph := _paragraph_near(change.own_spans[0].mark)) is None:
                self.elsewhere[change.own_spans[0]] = f"{_OPEN}{text}{_CLOSE}"
            else:
                self._remark(paragraph, text)

    def _add_thread(self, comment: Comment) -> None:
        anchors = self._package.view(MarkedText).anchors.get(comment.id, [])
        if inside := [x.element for x in anchors if ancestor_of(x.element, "p") is not None]:
            about = f" on {excerpt(comment.on)}" if comment.on else ""
            state = " (resolved)" if comment.is_resolved else ""
            heads = [f"comment #{comment.id} by {comment.author}{about}{state}"]
            heads += (f"reply #{each.id} by {each.author}" for each in comment.replies)
            texts = (excerpt(each.text, _LONGEST_REMARK) for each in (comment, *comment.replies))
            self._remark(inside[-1], "; ".join(map(": ".join, zip(heads, texts, strict=True))))

    def _remark(self, element: Element, text: str) -> None:
        self._remarks[element].append(f"{_OPEN}{text}{_CLOSE}")
        self._paragraphs.update([element, *element.iterancestors("{*}p")])


class _Writer:
    """Collects the annotations of one paragraph, while its elements are passed in order."""

    def __init__(self, paragraph: Element) -> None:
        self.annotations: list[Annotation] = []
        pieces = pieces_of(paragraph)
        ends = zip(pieces, accumulate(len(each.text) for each in pieces), strict=True)
        self._ends = {piece.node: end for piece, end in ends if piece.role != "notation"}
        self._offset, self._length = 0, sum(len(each.text) for each in pieces)
        self._open: list[str] = []
        self._closed = ""

    def has_text_in(self, element: Element) -> bool:
        return any(each in self._ends for each in element.iter())

    def pass_over(self, element: Element) -> None:
        self._offset = self._ends.get(element, self._offset)

    def pass_to_end(self) -> None:
        self._offset = self._length

    def write(self, text: str) -> None:
        if text:
            self.annotations.append(Annotation(self._offset, text))

    def open(self, label: str) -> None:
        """Open a bracket, or go on with the last, since Word stores one change in many elements."""
        if label == self._closed and self.annotations[-1] == (self._offset, _CLOSE):
            self.annotations.pop()
        else:
            self.write(_OPEN + label)
        self._open.append(label)

    def close(self) -> None:
        self._closed = self._open.pop()
        self.write(_CLOSE)


def _noun_for(change: Change, span: Span) -> str:
    if change.kind == "move":
        return "move here" if span.adds else "move away"
    return span.kind


def _first_paragraph(comment: Element) -> Element | None:
    own = comment.find("{*}txBody")
    return next((comment if own is None else own).iter(PARAGRAPH_TAGS), None)


def _paragraph_near(mark: Element) -> Element | None:
    """Return the paragraph that holds a mark, or else the first of its row, table or control."""
    holder = control_of(mark) if subject_of(mark) == "control" else None
    if holder is None or holder.find(".//{*}p") is None:
        holder = ancestor_of(mark, "p", "tc", "tr", "tbl")
    return None if holder is None else next(holder.iter("{*}p"), None)
