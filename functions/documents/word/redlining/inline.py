"""Writes paragraphs from the steps that lead from their old content to their new."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import replace
from itertools import groupby

from functions.documents.opc.xml import XML_SPACE, Element, tag_of, word_attribute
from functions.documents.paragraphs.runs import is_properties
from functions.documents.word.redlining.blocks import CONTROLS
from functions.documents.word.redlining.carrying import Carrier
from functions.documents.word.redlining.controls import is_same_control, with_tags_tracked
from functions.documents.word.redlining.formats import Formats
from functions.documents.word.redlining.marks import UNMARKED, Marks, Status
from functions.documents.word.redlining.pieces import (
    NOTE_REFERENCES,
    Piece,
    content_of,
    stage_of,
)
from functions.documents.word.redlining.wording import Step, steps_between
from functions.documents.word.revisions.marks import MARKS

CombineBlocks = Callable[[Element | None, Element | None], None]
"""Writes the redline of the blocks in two elements into the new one, or else into the old."""


class InlineWriter:
    """Writes what is inside the paragraphs of one story."""

    def __init__(
        self, marks: Marks, formats: Formats, carrier: Carrier, combine: CombineBlocks
    ) -> None:
        self._marks = marks
        self._formats = formats
        self._carrier = carrier
        self._combine = combine
        self.note_references: list[Step] = []
        """The references to footnotes and endnotes that were written."""
        self.has_cut_fields = False
        """Whether only a part of some field has been inserted or deleted."""

    def content(self, steps: list[Step]) -> list[Element]:
        """Return the runs and other elements for some steps, inside their marks."""
        self._marks.may_fall_short |= not all(map(_is_exact, steps))
        self.has_cut_fields |= any(stage_of(each.piece) for each in steps if not each.is_paired)
        steps = [each for step in steps for each in self._expanded(step)]
        statuses = self._statuses(steps)
        elements: list[Element] = []
        for status, marked in groupby(zip(steps, statuses, strict=True), lambda each: each[1]):
            inside = list(self._runs([step for step, _ in marked], status))
            for mark in reversed(status):
                if mark is not None and inside:
                    wrapper = self._marks.copy(mark)
                    wrapper.extend(inside)
                    inside = [wrapper]
            elements += inside
        return elements

    def _expanded(self, step: Step) -> Iterator[Step]:
        """Yield the steps for the parts of a field, and for text that must be written twice."""
        old, new = step
        piece = step.piece
        if piece.kind == "field":
            inner = steps_between(old.inside if old else [], new.inside if new else [])
            between = (each for each in inner if not stage_of(each.piece))
            self._marks.may_fall_short |= not all(map(_is_exact, between))
        elif piece.kind == "wrapper" and tag_of(piece.node) == "fldSimple" and not step.is_paired:
            inner = [Step(old and each, new and each) for each in self._spelled_out(piece)]
        elif old and new and self._has_two_changes_of_format(old, new):
            inner = [Step(old, None), Step(None, new)]
        elif piece.kind == "anchor" and piece.is_compared and not new:
            inner = []  # A range cannot be in two places.
        else:
            yield step
            return
        for each in inner:
            yield from self._expanded(each)

    def _has_two_changes_of_format(self, old: Piece, new: Piece) -> bool:
        return new.kind == "text" and self._formats.clash(_properties_of(old), _properties_of(new))

    def _spelled_out(self, simple: Piece) -> list[Piece]:
        """Return the pieces of a `fldSimple` in the long form, which alone can be tracked."""
        first = next((each.run for each in simple.inside if each.run is not None), None)

        def part(tag: str, **attributes: str) -> Piece:
            run = self._marks.element("r") if first is None else deepcopy(first)
            node = self._marks.element(tag, **attributes)
            return Piece("object", node, run, UNMARKED, move=simple.move)

        flags = {
            x: value for x in ("fldLock", "dirty") if (value := word_attribute(simple.node, x))
        }
        code = replace(part("instrText"), kind="code", key=word_attribute(simple.node, "instr"))
        begin = part("fldChar", fldCharType="begin", **flags)
        separate, end = (part("fldChar", fldCharType=each) for each in ("separate", "end"))
        return [begin, code, separate, *simple.inside, end]

    def _statuses(self, steps: list[Step]) -> list[Status]:
        """Return each step's status. An anchor that one version lacks goes with the text by it."""
        statuses = [self._status(each) for each in steps]
        for order in (range(len(steps)), reversed(range(len(steps)))):
            neighbour = UNMARKED
            for at in order:
                piece = steps[at].piece
                if piece.kind != "anchor":
                    neighbour = statuses[at]
                elif _may_go_with_text(piece):
                    goes_too = neighbour == self._marks.status(*steps[at].statuses)
                    statuses[at] = neighbour if goes_too else statuses[at]
        return statuses

    def _status(self, step: Step) -> Status:
        piece = step.piece
        if piece.kind in ("anchor", "wrapper") and not step.is_paired:
            return piece.status
        return self._marks.status(*step.statuses, piece.move)

    def _runs(self, steps: list[Step], status: Status) -> Iterator[Element]:
        is_deleted = status.deletion is not None and tag_of(status.deletion) == "del"
        for (run, former), own in groupby(steps, self._runs_of):
            if run is None:
                yield from (each for step in own for each in self._outside_run(step, is_deleted))
                continue
            together = list(own)
            if former is None and not is_deleted and _is_all_of(run, together[0]):
                yield run
                continue
            written = run.makeelement(run.tag, run.attrib)
            if (properties := self._run_properties(together[0], former)) is not None:
                written.append(properties)
            for step in together:
                self._append(written, step, is_deleted)
            yield written

    def _runs_of(self, step: Step) -> tuple[Element | None, Element | None]:
        """Return the run that a step is written like, and the old run if its format differs."""
        old, new = step
        if old and new and self._formats.differ(_properties_of(old), _properties_of(new)):
            return new.run, old.run
        return step.piece.run, None

    def _run_properties(self, step: Step, former: Element | None) -> Element | None:
        properties = _properties_of(step.piece)
        if former is not None:
            return self._formats.combined("rPr", former.find("{*}rPr"), properties)
        if properties is None:
            return None
        return deepcopy(properties) if step.old else self._formats.inserted(properties)

    def _append(self, run: Element, step: Step, is_deleted: bool) -> None:
        piece = step.piece
        if piece.kind == "code":
            tag, text = "delInstrText" if is_deleted else "instrText", str(piece.key)
        elif piece.kind == "text" and tag_of(piece.node) in ("t", "delText"):
            tag, text = "delText" if is_deleted else "t", piece.text
        else:
            run.append(self._object(step))
            return
        if len(run) and run[-1].tag == self._marks.name(tag):
            run[-1].text = f"{run[-1].text}{text}"
        else:
            run.append(node := run.makeelement(self._marks.name(tag), {XML_SPACE: "preserve"}))
            node.text = text

    def _outside_run(self, step: Step, is_deleted: bool) -> list[Element]:
        if step.piece.kind == "wrapper":
            return self._wrapper(step)
        node = self._object(step)
        if is_deleted:
            for tag, deleted in {"t": "delText", "instrText": "delInstrText"}.items():
                for each in list(node.iter(self._marks.name(tag))):
                    each.tag = self._marks.name(deleted)
        return [node]

    def _object(self, step: Step) -> Element:
        """Return the element of a picture, an anchor or the like, with its text boxes redlined."""
        node = step.piece.node
        if tag_of(node) in NOTE_REFERENCES:
            self.note_references.append(step)
        if not step.new:
            self._carrier.bring(node)
        old, new = (_text_boxes(each.node) if each else [] for each in step)
        for at in range(max(len(old), len(new))):
            self._combine(old[at] if old else None, new[at] if new else None)
        return node

    def _wrapper(self, step: Step) -> list[Element]:
        old, new = step
        node = step.piece.node
        content = content_of(node)
        had_content = any(not is_properties(each) for each in content)
        inside = self.content(steps_between(old.inside if old else [], new.inside if new else []))
        content[:] = [x for x in content if is_properties(x) or tag_of(x) == "fldData"]
        if not new:
            self._carrier.bring(node)
        content.extend(inside)
        if old and new:
            return [node]
        if tag_of(node) in CONTROLS:
            return with_tags_tracked(node, self._marks, is_inserted=not old)
        return [node] if inside or not had_content else []


def _is_exact(step: Step) -> bool:
    """Return whether both accepting and rejecting are sure to give what a step's versions have."""
    old, new = step
    piece = step.piece
    if piece.kind == "wrapper":
        return is_same_control(old.node, new.node) if old and new else _goes_with_its_text(piece)
    if piece.kind == "anchor":
        is_unmarked = step.statuses == (UNMARKED, UNMARKED)
        return is_unmarked or piece.key is None
    return step.is_paired or not stage_of(piece)


def _may_go_with_text(anchor: Piece) -> bool:
    return not anchor.is_compared and tag_of(anchor.node) not in MARKS


def _goes_with_its_text(wrapper: Piece) -> bool:
    return tag_of(wrapper.node) in ("hyperlink", "fldSimple") and bool(wrapper.inside)


def _is_all_of(run: Element, step: Step) -> bool:
    """Return whether a step keeps the whole of a run that has only text, as most do."""
    piece = step.piece
    is_whole_text = piece.text == piece.node.text and tag_of(piece.node) == "t"
    return step.is_paired and is_whole_text and len(run) == 1 + (_properties_of(piece) is not None)


def _properties_of(piece: Piece) -> Element | None:
    run = piece.run
    return run[0] if run is not None and len(run) and tag_of(run[0]) == "rPr" else None


def _text_boxes(node: Element) -> list[Element]:
    """Return the content of each text box in an object, but not of those inside another."""
    if not len(node):
        return []
    boxes = list(node.iter("{*}txbxContent"))
    inner = {each for box in boxes for each in box.iterdescendants("{*}txbxContent")}
    return [each for each in boxes if each not in inner]
