"""Writes the redline of one story: of its paragraphs, its tables and its last section."""

from collections.abc import Iterator

from functions.documents.opc.xml import Element, tag_of
from functions.documents.word.redlining.blocks import Block, BlockReader, describes_parent, with_xml
from functions.documents.word.redlining.carrying import Carrier
from functions.documents.word.redlining.containers import ContainerWriter
from functions.documents.word.redlining.formats import Formats
from functions.documents.word.redlining.inline import InlineWriter
from functions.documents.word.redlining.marks import Marks
from functions.documents.word.redlining.moves import Moves, can_move
from functions.documents.word.redlining.pairing import Group, groups_of
from functions.documents.word.redlining.paragraph_marks import ParagraphWriter
from functions.documents.word.redlining.pieces import Piece, Reader
from functions.documents.word.redlining.unchanged import unchanged_stretches
from functions.documents.word.redlining.versions import Version
from functions.documents.word.redlining.wording import Step


class StoryWriter:
    """Turns the new version of a story into its redline. This uses up the old version's tree."""

    def __init__(self, old: Version, new: Version, marks: Marks, formats: Formats) -> None:
        self.old, self.new = old, new
        self._marks = marks
        self._formats = formats
        self.carrier = Carrier(old, new, marks)
        self.inline = InlineWriter(marks, formats, self.carrier, self.combine)
        self._paragraphs = ParagraphWriter(marks, formats, self.carrier, self.inline)
        self._containers = ContainerWriter(marks, formats, self.carrier, self.combine)
        self._moves = Moves(marks)
        self._old = Reader(old, new, marks, is_old=True)
        self._new = Reader(new, old, marks, is_old=False)
        changed, columns = self.carrier.changed_relationships, self._containers.columns.of_cells
        self._old_blocks = BlockReader(self._old, changed, columns)
        self._new_blocks = BlockReader(self._new, changed, columns)

    def combine(self, old: Element | None, new: Element | None) -> None:
        """Write the redline of two elements' blocks into the new one, or else into the old."""
        before, after = with_xml(old), with_xml(new)
        is_body = new is not None and tag_of(new) == "body"
        may_skip = is_body and not self.carrier.changed_relationships
        in_old, in_new = unchanged_stretches(before, after) if may_skip else ([], [])
        old_blocks, old_anchors = self._old_blocks.read(before, in_old)
        new_blocks, new_anchors = self._new_blocks.read(after, in_new)
        groups = groups_of(old_blocks, new_blocks, can_move)
        written = [*self._written(groups), *self._anchors(old_anchors, new_anchors)]
        former, own = (None if each is None else each.find("{*}sectPr") for each in (old, new))
        if former is not None or own is not None:
            written.append(self._formats.combined("sectPr", former, own))
        if (holder := old if new is None else new) is not None:
            _set_blocks(holder, written)

    def _written(self, groups: list[Group]) -> Iterator[Element]:
        """Yield the elements for some groups. Those of changed paragraphs are written together."""
        last_kept = next((x for x in reversed(groups) if x.is_pair or not x.is_text), None)
        self._moves.add(groups)
        steps: list[Step] = []
        for group in groups:
            anchors = self._anchors(_anchors_of(group.old), _anchors_of(group.new))
            is_unchanged = group.is_unchanged
            may_lend_its_mark = group is last_kept and group is not groups[-1]
            is_rewritten = group.is_text and (may_lend_its_mark or not is_unchanged)
            if steps and (anchors or not is_rewritten):
                yield from self._paragraphs.paragraphs(steps)
                steps = []
            yield from anchors
            if is_rewritten:
                steps += self._steps(group)
            elif is_unchanged:
                yield from group.new[0].elements
            else:
                old, new = (x[0].elements[0] if x else None for x in (group.old, group.new))
                yield from self._containers.redline(old, new)
        self._paragraphs.keep_last_mark(steps)
        yield from self._paragraphs.paragraphs(steps)

    def _steps(self, group: Group) -> list[Step]:
        steps = self._paragraphs.steps(_pieces(self._old, group.old), _pieces(self._new, group.new))
        return self._moves.marked(group, steps) if group.move else steps

    def _anchors(self, old: list[Element], new: list[Element]) -> list[Element]:
        """Return the new version's anchors between blocks, and those of the ranges that it lost."""
        if not old and not new:
            return []
        before = [each for each in map(self._old.anchor, old) if each.key]
        after = [each for each in map(self._new.anchor, new) if each.key]
        if [each.key for each in before] != [each.key for each in after]:
            self._marks.may_fall_short = True
        lost = [each.node for each in before if not each.is_compared]
        for each in lost:
            self.carrier.bring(each)
        return [*lost, *new]


def _pieces(reader: Reader, blocks: list[Block]) -> list[Piece]:
    return reader.paragraphs(x for each in blocks for x in each.elements) if blocks else []


def _anchors_of(blocks: list[Block]) -> list[Element]:
    return [anchor for each in blocks for anchor in each.anchors]


def _set_blocks(holder: Element, blocks: list[Element]) -> None:
    """Make these the blocks of an element. Those that it has already stay put, which is quicker."""
    wanted, previous = set(blocks), None
    for each in list(holder):
        if each in wanted:
            continue
        if describes_parent(each):
            previous = each
        else:
            holder.remove(each)
    for each in blocks:
        if each.getparent() is not holder or each.getprevious() is not previous:
            if previous is None:
                holder.insert(0, each)
            else:
                previous.addnext(each)
        previous = each
