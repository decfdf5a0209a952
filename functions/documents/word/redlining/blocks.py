"""Writes the redline of one story: of its paragraphs, its tables and their rows and cells."""

import re
from collections.abc import Hashable, Iterator
from copy import deepcopy

from lxml import etree

from functions.documents.opc.xml import Element, ancestor_of, tag_of
from functions.documents.paragraphs.runs import is_properties
from functions.documents.word.redlining.carrying import Carrier
from functions.documents.word.redlining.formats import Formats
from functions.documents.word.redlining.inline import InlineWriter, is_same_control
from functions.documents.word.redlining.marks import UNMARKED, Marks, Status, status_in
from functions.documents.word.redlining.moves import Moves, can_move
from functions.documents.word.redlining.pairing import Block, Group, groups_of
from functions.documents.word.redlining.paragraph_marks import ParagraphWriter
from functions.documents.word.redlining.pieces import Reader, content_of
from functions.documents.word.redlining.versions import ANCHORS, Version
from functions.documents.word.redlining.wording import Step

_PROPERTIES = {"tbl": ("tblPr", "tblGrid"), "tr": ("tblPrEx", "trPr"), "tc": ("tcPr",)}
_CONTROLS = ("sdt", "customXml")
_ATTRIBUTE_VALUE = re.compile(rb'="([^"]*)"')


class StoryWriter:
    """Turns the new version of a story into its redline. This uses up the old version's tree."""

    def __init__(self, old: Version, new: Version, marks: Marks, formats: Formats) -> None:
        self.old, self.new = old, new
        self._marks = marks
        self._is_exact = True
        self._formats = formats
        self._old = Reader(old, new, marks, is_old=True)
        self._new = Reader(new, old, marks, is_old=False)
        self.carrier = Carrier(old, new, marks)
        self.inline = InlineWriter(marks, formats, self.carrier, self.combine)
        self._paragraphs = ParagraphWriter(marks, formats, self.carrier, self.inline)
        self._moves = Moves(marks)
        self._whole: set[Element] = set()
        """What is inserted or deleted as a whole. The cells of such a row have no marks."""

    @property
    def is_exact(self) -> bool:
        """Whether all that has been written is sure to come out right, accepted or rejected."""
        return self._is_exact and self.inline.is_exact and self._paragraphs.is_exact

    def combine(self, old: Element | None, new: Element | None) -> None:
        """Write the redline of two elements' blocks into the new one, or else into the old."""
        old_blocks, old_anchors = self._blocks_in(old, self._old)
        new_blocks, new_anchors = self._blocks_in(new, self._new)
        groups = groups_of(old_blocks, new_blocks, can_move)
        written = [*self._written(groups), *self._anchors(old_anchors, new_anchors)]
        holder = new if new is not None else old
        if holder is not None:
            former, own = (None if x is None else x.find("{*}sectPr") for x in (old, new))
            has_section = former is not None or own is not None
            sections = [self._formats.combined("sectPr", former, own)] if has_section else []
            holder[:] = [*filter(_describes_parent, holder), *written, *sections]

    def _blocks_in(
        self, holder: Element | None, reader: Reader
    ) -> tuple[list[Block], list[Element]]:
        """Return the blocks in an element, and the anchors that follow the last."""
        blocks: list[Block] = []
        anchors: list[Element] = []
        runs_on = False
        for child in () if holder is None else holder:
            name = tag_of(child)
            if name in ANCHORS:
                anchors.append(child)
            elif name == "p" and runs_on and not anchors:
                blocks[-1].elements.append(child)
                blocks[-1].xml = blocks[-1].xml, self._xml(child, reader)
                runs_on = reader.runs_on(child)
            elif name not in ("sectPr", "proofErr", "") and not _describes_parent(child):
                shape = name if name == "p" else self._shape(child, reader)
                blocks.append(Block([child], self._xml(child, reader), shape, anchors))
                anchors, runs_on = [], name == "p" and reader.runs_on(child)
        return blocks, anchors

    def _xml(self, block: Element, reader: Reader) -> Hashable:
        xml = etree.tostring(block, encoding="utf-8", with_tail=False)
        xml = xml[xml.index(b">") :]  # The opening tag has only namespaces and ids.
        if not (changed := self.carrier.changed_relationships):
            return xml
        ids = (each.decode() for each in _ATTRIBUTE_VALUE.findall(xml) if each in changed)
        return xml, *map(reader.version.target, ids)

    def _shape(self, block: Element, reader: Reader) -> Hashable:
        name = tag_of(block)
        if name in _CONTROLS:
            return reader.shell(block)
        return name if name in _PROPERTIES else reader.version.key_of(block)

    def _written(self, groups: list[Group]) -> Iterator[Element]:
        """Yield the elements for some groups. Those of changed paragraphs are written together."""
        last_pair = next((x for x in reversed(groups) if x.is_pair or not x.is_text), None)
        self._moves.add(groups)
        steps: list[Step] = []
        for group in groups:
            anchors = self._anchors(
                *([x for each in side for x in each.anchors] for side in (group.old, group.new))
            )
            may_lend_its_mark = group is last_pair and group is not groups[-1]
            is_rewritten = group.is_text and (may_lend_its_mark or not group.is_unchanged)
            if steps and (anchors or not is_rewritten):
                yield from self._paragraphs.paragraphs(steps)
                steps = []
            yield from anchors
            if is_rewritten:
                steps += self._steps(group)
            elif group.is_unchanged:
                yield from group.new[0].elements
            else:
                old, new = (
                    side[0].elements[0] if side else None for side in (group.old, group.new)
                )
                yield from self._container(old, new)
        self._paragraphs.keep_last_mark(steps)
        yield from self._paragraphs.paragraphs(steps)

    def _steps(self, group: Group) -> list[Step]:
        old, new = (
            reader.paragraphs(x for each in side for x in each.elements) if side else []
            for reader, side in ((self._old, group.old), (self._new, group.new))
        )
        steps = self._paragraphs.steps(old, new)
        return self._moves.marked(group, steps) if group.move else steps

    def _anchors(self, old: list[Element], new: list[Element]) -> list[Element]:
        """Return the new version's anchors, and those of the ranges that it has lost."""
        if not old and not new:
            return []
        names = [
            [x.anchor(each).key for each in side]
            for x, side in ((self._old, old), (self._new, new))
        ]
        self._is_exact &= names[0] == names[1]
        lost = [each for each in old if not self._old.anchor(each).is_compared]
        for each in lost:
            self.carrier.bring(each)
        return [*lost, *new]

    def _container(self, old: Element | None, new: Element | None) -> list[Element]:
        """Return the redline of a table, a row, a cell or a content control."""
        if old is not None and new is not None and not self._can_pair(old, new):
            return [*self._container(old, None), *self._container(None, new)]
        element = next(each for each in (new, old) if each is not None)
        name = tag_of(element)
        if name not in (*_PROPERTIES, *_CONTROLS):
            self._is_exact = False
            return [] if new is None else [new]
        if new is None:
            self.carrier.bring_shell(element)
        if old is None or new is None:
            self._whole.add(element)
            self._is_exact &= name != "tc" or ancestor_of(element, "tr") in self._whole
        elif name in _CONTROLS:
            self._is_exact &= is_same_control(old, new)
        self._write_properties(element, old, new)
        self.combine(*(None if each is None else content_of(each) for each in (old, new)))
        if name in _CONTROLS and (old is None or new is None):
            return self.inline.tags_tracked(element, is_inserted=old is None)
        return [element]

    def _can_pair(self, old: Element, new: Element) -> bool:
        return self._marks.can_pair(_status_of(old), _status_of(new))

    def _write_properties(self, element: Element, old: Element | None, new: Element | None) -> None:
        written = []
        for tag in _PROPERTIES.get(tag_of(element), ()):
            former, own = (None if x is None else x.find(self._marks.name(tag)) for x in (old, new))
            if old is not None and new is not None:
                properties = self._formats.combined(tag, former, own)
            elif own is not None:
                properties = self._formats.inserted(own)
            else:
                properties = self._marks.element(tag) if former is None else deepcopy(former)
            if tag == "trPr" or (tag == "tcPr" and ancestor_of(element, "tr") not in self._whole):
                statuses = (None if each is None else _status_of(each) for each in (old, new))
                self._formats.set_status(properties, self._status(tag, *statuses))
            if len(properties) or tag_of(element) == "tbl":
                written.append(properties)
        if tag_of(element) in _PROPERTIES:
            for each in list(filter(_describes_parent, element)):
                element.remove(each)
            element[:0] = written

    def _status(self, tag: str, old: Status | None, new: Status | None) -> Status:
        own = None
        if tag == "tcPr":
            own = Status(self._marks.signed("cellIns", id=""), self._marks.signed("cellDel", id=""))
        return self._marks.status(old, new, own)


def _status_of(element: Element) -> Status:
    name = tag_of(element)
    return status_in(element.find(f"{{*}}{name}Pr")) if name in ("tr", "tc") else UNMARKED


def _describes_parent(element: Element) -> bool:
    name = tag_of(element)
    return name == "tblGrid" or (is_properties(element) and name != "sectPr")
