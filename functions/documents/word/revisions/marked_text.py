"""Reads a document as one text, deletions included, and finds the stretch that each mark is about.

Notes and text boxes are read where they are anchored, so they lie within a change that brings them.
"""

import re
from collections import defaultdict
from collections.abc import Hashable
from functools import cached_property
from typing import NamedTuple

from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, ancestor_of, parent_of, tag_of, word_attribute
from functions.documents.paragraphs.story import Story
from functions.documents.paragraphs.symbols import symbol_of
from functions.documents.word.editing.notes import COMMENT_ANCHORS
from functions.documents.word.revisions.marks import (
    MARKS,
    author_of,
    control_of,
    marks_in,
    subject_of,
    word_stories,
)
from functions.documents.word.revisions.spans import Span

# XML cannot hold these characters, so they are free to stand for boundaries.
_UNSEEN, _OBJECT_END, _ROW_END, _CELL_END = "\x1c\x1d\x1e\x1f"
_BOUNDARY = re.compile("\n?(\x1f\x1e|[\x1d\x1e\x1f])|\x1c")
_BOUNDARIES = {_OBJECT_END: "]", _CELL_END: " | ", None: ""}

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_BEGINNINGS = dict.fromkeys(
    (
        "sdt",
        "customXml",
    ),
    _UNSEEN,
)
_ENDINGS = {"p": "\n", "tc": _CELL_END, "tr": _ROW_END, **_BEGINNINGS}
_OBJECTS = {
    "txbxContent": "text box",
    "pic": "picture",
    "imagedata": "picture",
    "chart": "chart",
    "relIds": "SmartArt",
    "OLEObject": "embedded object",
}
_PROPERTIES = ("Pr", "PrEx", "tblGrid")


class Anchor(NamedTuple):
    """The start, the end or the reference of a comment, and where in the text it is."""

    story: Story
    element: Element
    position: int


class MarkedText:
    """A document's text with a span for each mark, in reading order. This is a `Package.view`."""

    def __init__(self, package: Package) -> None:
        self.spans: list[Span] = []
        self.anchors: dict[str, list[Anchor]] = {}
        """The anchors of each comment, by its id."""
        self._texts: list[str] = []
        self._length = 0
        self._asides: list[tuple[int, int]] = []
        """Where each note and text box is."""
        self._moves: dict[str | None, tuple[bool, str | None]] = {}
        """Whether each open range is a move's destination, and the move's name, by the id."""
        self._range_starts: dict[tuple[str, str | None], Span] = {}
        self._open: list[Span] = []
        self._fields: list[Element] = []
        stories = word_stories(package)
        self._notes = {
            (tag_of(note), word_attribute(note, "id")): (story, note)
            for story in stories
            for note in story.root.iterchildren("{*}footnote", "{*}endnote")
        }
        self._read_notes: set[Element] = set()
        for story in stories:
            if story.root.find(".//{*}p") is not None:
                self._read(story, story.root)
            else:
                self._read_definitions(story)
            self._write(_UNSEEN)
        self.text = "".join(self._texts)
        self.spans.sort(key=lambda span: (span.start, -span.end))

    def readable(self, start: int, end: int) -> str:
        """Return some of the text, with bars between cells."""
        return _readable(self.text[start:end])

    def commented(self, id: str) -> str:
        """Return the text in a comment's range, without what is deleted unless that is all."""
        ends = [x.position for x in self.anchors.get(id, ()) if "Range" in tag_of(x.element)]
        extent = slice(min(ends, default=0), max(ends, default=0))
        return (_readable(self._current[extent]) or _readable(self.text[extent])).strip("\n")

    @cached_property
    def _current(self) -> str:
        """The text, with placeholders for what is deleted, and for notes and text boxes."""
        characters = list(self.text)
        for start, end in (*self._asides, *((x.start, x.end) for x in self.spans if x.removes)):
            characters[start:end] = _UNSEEN * (end - start)
        return "".join(characters)

    def _read(self, story: Story, element: Element) -> None:
        name = tag_of(element)
        if characters := _characters_of(element, name):
            self._write(characters)
        elif name in MARKS:
            self._read_mark(story, element)
        elif name in ("footnoteReference", "endnoteReference"):
            self._read_note(name.removesuffix("Reference"), word_attribute(element, "id"))
        elif name in COMMENT_ANCHORS:
            anchors = self.anchors.setdefault(word_attribute(element, "id") or "", [])
            anchors.append(Anchor(story, element, self._length))
        elif name == "Fallback":
            self._read_fallback(story, element)
        elif name in _OBJECTS:
            self._read_object(story, element, _OBJECTS[name])
        elif element not in self._read_notes:
            if name == "fldChar":
                self._read_field_character(element)
            self._read_inside(story, element)

    def _read_definitions(self, story: Story) -> None:
        """Add the marks in styles or numbering, where those of one definition are one change."""
        for mark in marks_in(story.root):
            self._write(_UNSEEN)
            self._add(story, mark, self._length).ties.append(
                (story, ancestor_of(mark, "style", "abstractNum", "num"), author_of(mark))
            )

    def _read_inside(self, story: Story, element: Element) -> None:
        """Read an element's content. The marks in its properties are about all of that."""
        name, start, marks = tag_of(element), self._length, []
        self._write(_BEGINNINGS.get(name, ""))
        for child in element:
            if not tag_of(child).endswith(_PROPERTIES):
                self._read(story, child)
            elif len(child):
                marks += marks_in(child, like=story.root)
        end_of_content = self._length
        if name in ("drawing", "pict", "object") and start == end_of_content:
            self._write("[drawing]")
        self._write(_ENDINGS.get(name, ""))
        for mark in marks:
            holder = tag_of(parent_of(mark))
            is_about_end = name in ("p", "body") and holder in ("rPr", "sectPr")
            self._add(story, mark, end_of_content if is_about_end else start)

    def _read_mark(self, story: Story, mark: Element) -> None:
        name, id = tag_of(mark), word_attribute(mark, "id")
        if name.endswith("End"):
            self._moves.pop(id if name.startswith("move") else None, None)
            if start := self._range_starts.pop((name.replace("End", "Start"), id), None):
                start.followers.append(mark)
                return
        elif name in ("moveFromRangeStart", "moveToRangeStart"):
            self._moves[id] = name == "moveToRangeStart", word_attribute(mark, "name")
        span = self._add(story, mark, self._length)
        if name.endswith("Start"):
            self._range_starts[name, id] = span
        if span.subject == "control":
            control = control_of(mark)
            holder = ancestor_of(mark, "sdt", "customXml") if control is None else control
            span.ties.append((holder, name))
            span.end += len(_UNSEEN)
        elif span.subject == "content":
            span.ties += _ties_by_data(mark)
            self._open.append(span)
            self._read_inside(story, mark)
            self._open.pop().end = self._length

    def _add(self, story: Story, mark: Element, start: int) -> Span:
        span = Span(story, mark, subject_of(mark), start, self._length)
        # Word marks the rows and some paragraphs of a move as inserted and deleted.
        is_in_move = span.kind == "move" or span.subject in ("row", "paragraph mark")
        is_destination = span.adds or tag_of(mark) == "moveToRangeStart"
        if is_in_move:
            names = [name for side, name in self._moves.values() if side == is_destination]
            span.ties += [("move", name, span.author) for name in names[-1:]]
        self.spans.append(span)
        return span

    def _read_field_character(self, character: Element) -> None:
        """Tie together the marks round a field's beginning and end, which cannot go singly."""
        stage = word_attribute(character, "fldCharType")
        if stage == "begin":
            self._fields.append(character)
            self._write(_UNSEEN)
        if self._fields:
            begin = self._fields.pop() if stage == "end" else self._fields[-1]
            for span in self._open:
                span.ties.append((begin, tag_of(span.mark), span.author))

    def _read_note(self, noun: str, id: str | None) -> None:
        if found := self._notes.pop((noun, id), None):
            self._read_object(*found, noun)
            self._read_notes.add(found[1])

    def _read_object(self, story: Story, element: Element, noun: str) -> None:
        start, has_text = self._length, element.find(".//{*}p") is not None
        self._write(f"[{noun}: " if has_text else f"[{noun}")
        self._read_inside(story, element)
        self._write(_OBJECT_END)
        if has_text:
            self._asides.append((start, self._length))

    def _read_fallback(self, story: Story, fallback: Element) -> None:
        """Have each mark in a copy for older programs follow the one that it repeats."""
        originals: dict[tuple[object, str], list[Span]] = defaultdict(list)
        if not (marks := marks_in(parent_of(fallback), like=story.root)):
            return
        by_mark = {x: span for span in self.spans[-len(marks) :] for x in span.marks}
        for mark in reversed(marks):
            if mark in by_mark:
                originals[mark.tag, author_of(mark)].append(by_mark[mark])
        for mark in marks_in(fallback, like=story.root):
            if alike := originals[mark.tag, author_of(mark)]:
                (alike.pop() if len(alike) > 1 else alike[0]).followers.append(mark)
            else:
                self._add(story, mark, self._length)

    def _write(self, text: str) -> None:
        self._texts.append(text)
        self._length += len(text)


def _ties_by_data(mark: Element) -> list[Hashable]:
    """Return what a mark shares with the same change in other controls that show the same data."""
    control = ancestor_of(mark, "sdt")
    if control is None or (binding := control.find("{*}sdtPr/{*}dataBinding")) is None:
        return []
    data = word_attribute(binding, "storeItemID"), word_attribute(binding, "xpath")
    earlier = len(list(mark.itersiblings(str(mark.tag), preceding=True)))
    return [(data, tag_of(mark), author_of(mark), earlier, "".join(mark.itertext()))]


def _characters_of(element: Element, name: str) -> str:
    if name in ("t", "delText"):
        return element.text or ""
    return symbol_of(element) if name in ("sym", "symEx") else _CHARACTERS.get(name, "")


def _readable(text: str) -> str:
    return _BOUNDARY.sub(lambda match: _BOUNDARIES.get(match[1], "\n"), text)
