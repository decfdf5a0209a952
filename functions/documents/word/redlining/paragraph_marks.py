"""Writes whole paragraphs, each of which ends at the step for a paragraph mark."""

from collections.abc import Iterator
from copy import deepcopy

from functions.documents.opc.xml import Element, remove, tag_of
from functions.documents.word.redlining.carrying import Carrier
from functions.documents.word.redlining.formats import Formats
from functions.documents.word.redlining.inline import InlineWriter
from functions.documents.word.redlining.marks import Marks
from functions.documents.word.redlining.pieces import Piece
from functions.documents.word.redlining.versions import have_same_attributes
from functions.documents.word.redlining.wording import Step, steps_between

_LAST_PROPERTIES = ("rPr", "sectPr", "pPrChange")


class ParagraphWriter:
    def __init__(
        self, marks: Marks, formats: Formats, carrier: Carrier, inline: InlineWriter
    ) -> None:
        self._marks = marks
        self._formats = formats
        self._carrier = carrier
        self._inline = inline

    def steps(self, old: list[Piece], new: list[Piece]) -> list[Step]:
        """Return the steps between two lists of pieces, either of which may be empty."""
        if old and new and self._can_pair(old[-1], new[-1]):
            return [*steps_between(old[:-1], new[:-1]), Step(old[-1], new[-1])]
        ends = [*(Step(x, None) for x in old[-1:]), *(Step(None, x) for x in new[-1:])]
        return [*steps_between(old[:-1], new[:-1]), *ends]

    def keep_last_mark(self, steps: list[Step]) -> None:
        """Track an earlier mark in place of the one that ends a cell or a story.

        Word can never remove that one, so it would leave an empty paragraph behind.
        """
        ends = [at for at, step in enumerate(steps) if step.piece.kind == "paragraph mark"]
        if not ends or (last := steps[ends[-1]]).is_paired:
            return
        at = next((x for x in reversed(ends) if (steps[x].new if last.old else steps[x].old)), None)
        if at is None:
            return
        earlier = steps[at]
        old, new = last.old or earlier.old, last.new or earlier.new
        if old and new and old.is_compared and new.is_compared and self._can_pair(old, new):
            steps[ends[-1]] = Step(old, new)
            rest = Step(earlier.old, None) if last.old else Step(None, earlier.new)
            steps[at : at + 1] = [rest] if any(rest) else []

    def paragraphs(self, steps: list[Step]) -> Iterator[Element]:
        """Yield the paragraphs for some steps, and then any anchors that follow the last."""
        start = 0
        for at, step in enumerate(steps):
            if step.piece.kind == "paragraph mark":
                yield self._paragraph(step, self._inline.content(steps[start:at]))
                start = at + 1
        yield from self._inline.content(steps[start:])

    def _can_pair(self, old: Piece, new: Piece) -> bool:
        return old.key == new.key and self._marks.can_pair(old.status, new.status)

    def _paragraph(self, mark: Step, content: list[Element]) -> Element:
        properties = self._properties(mark)
        source = mark.piece.node
        paragraph = source.makeelement(source.tag, source.attrib)
        if len(properties):
            paragraph.append(properties)
        if not mark.new:
            self._carrier.bring(paragraph)
        elif mark.old and not have_same_attributes(mark.old.node, source):
            self._marks.may_fall_short = True
        paragraph.extend(content)
        return paragraph

    def _properties(self, mark: Step) -> Element:
        properties = self._combined(mark, "pPr")
        run = self._combined(mark, "pPr", "rPr")
        self._formats.set_status(run, self._marks.status(*mark.statuses, mark.piece.move))
        parts = [run] if len(run) else []
        if properties.find("{*}sectPr") is not None:
            parts.append(self._combined(mark, "pPr", "sectPr"))
            self._marks.may_fall_short |= not mark.is_paired
        for each in list(properties.iterchildren("{*}rPr", "{*}sectPr")):
            remove(each)
        at = sum(tag_of(each) not in _LAST_PROPERTIES for each in properties)
        properties[at:at] = parts
        return properties

    def _combined(self, mark: Step, *path: str) -> Element:
        """Return the redline of the properties at a path in the paragraphs of a mark."""
        steps = "/".join(map(self._marks.name, path))
        old, new = (None if each is None else each.find(steps) for each in mark.nodes)
        if mark.is_paired:
            return self._formats.combined(path[-1], old, new)
        if old is not None:
            return deepcopy(old)
        return self._marks.element(path[-1]) if new is None else self._formats.inserted(new)
