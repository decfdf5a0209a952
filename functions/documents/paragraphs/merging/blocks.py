"""Merges three versions of a sequence of paragraphs, tables or rows."""

from collections.abc import Sequence
from functools import cache

from functions.documents.compare.alignment import Aligned
from functions.documents.compare.nodes import Node, are_same
from functions.documents.merging.placing import insert_after
from functions.documents.merging.sequences import Doubt, Slot, merge_sequences
from functions.documents.merging.three_way import (
    BOTH_MOVED,
    CHANGED_AND_DELETED,
    LIKE_ANOTHER,
    NO_CERTAIN_PLACE,
)
from functions.documents.opc.xml import Element, ancestor_of, tag_of
from functions.documents.paragraphs.comparing.blocks import align_blocks, text_in
from functions.documents.paragraphs.merging.certainty import Uncertainty, added_in_two_wordings
from functions.documents.paragraphs.merging.clashes import MOVED_AND_DELETED
from functions.documents.paragraphs.merging.dialect import Dialect
from functions.documents.paragraphs.merging.moves import moved_blocks, moved_sentences
from functions.documents.paragraphs.merging.passages import merge_passage
from functions.documents.paragraphs.merging.splits import passages_in

_TWO_WORDINGS = "both added this paragraph, but not in the same words or format"
_NOTHING_LEFT = "each deleted what the other kept, so nothing would be left"


class BlockMerger:
    """Merges blocks in the target. What is inside one that is no paragraph is `trees`' to merge."""

    def __init__(self, dialect: Dialect) -> None:
        self._dialect, self._trees = dialect, dialect.trees
        self._text = cache(stored_text)

    def merge_paragraph(self, base: Node, source: Node, target: Node) -> None:
        """Merge the wording, the formats and the objects of one paragraph."""
        merge_passage(self._dialect, [base], [source], [target])

    def align(self, base: Sequence[Node], side: Sequence[Node]) -> list[Aligned[Node]]:
        """Align one side's blocks with the base's, as the diff does."""
        return align_blocks(base, side, self._text)

    def merge(
        self, parent: Node, base: Sequence[Node], source: Sequence[Node], target: Sequence[Node]
    ) -> None:
        """Merge the blocks of a body, a cell or a shape. `parent` is that element in the target."""
        self.merge_aligned(parent, base, self.align(base, source), self.align(base, target))

    def merge_aligned(
        self,
        parent: Node,
        base: Sequence[Node],
        to_source: list[Aligned[Node]],
        to_target: list[Aligned[Node]],
    ) -> list[Slot[Node]]:
        """Merge blocks that are already aligned, and return their slots."""
        self._trees.three_way.target.changed(parent.source.part)
        slots = merge_sequences(to_source, to_target, self._dialect.gist)
        paragraph = self._dialect.paragraph
        passages = list(passages_in(slots, (to_source, to_target), self._text, paragraph))
        self._refuse_rival_changes(slots, passages)
        doubted = [self.uncertain(base, each) for each in (to_source, to_target)]
        refused = self._refuse_guesses(slots, *doubted)
        previous = _before_the_blocks(parent, to_target)
        for passage in passages:
            if len(passage) > 1 and self._is_one_text(passage):
                previous = self._merge_as_one(passage)
                continue
            for slot in passage:
                if slot in refused:
                    self.conflict(slot, LIKE_ANOTHER)
                elif (element := self._merge_slot(slot, parent, previous)) is not None:
                    previous = element
        return slots

    def conflict(self, slot: Slot[Node], reason: str) -> None:
        """Record a conflict over a block, with the text that each side has in it."""
        block = next(each for each in (slot.base, slot.source, slot.target) if each)
        in_source, in_target = (text_in(x) if x else None for x in (slot.source, slot.target))
        self._trees.three_way.conflict(block.address, in_source, in_target, reason)

    def is_changed(self, base: Node | None, side: Node | None) -> bool:
        """Return whether a side edited, added or deleted a block. Saving it anew is no edit."""
        if not (base and side):
            return base is not side
        gist = self._dialect.for_comparing(side).gist
        return not are_same(base, side) and gist(base) != gist(side)

    def uncertain(self, base: Sequence[Node], aligned: list[Aligned[Node]]) -> set[Node]:
        """Return the base's blocks of which it is not certain what one side did to them."""
        return Uncertainty(base, aligned, self._text).blocks

    def _refuse_rival_changes(
        self, slots: list[Slot[Node]], passages: list[list[Slot[Node]]]
    ) -> None:
        """Record the conflicts that show only when several blocks are seen together."""
        if slots and not any(each.is_kept for each in slots) and _both_have_some(slots):
            self.conflict(slots[0], _NOTHING_LEFT)
        for slot in (*moved_blocks(slots, self._text), *moved_sentences(passages, self._text)):
            self.conflict(slot, MOVED_AND_DELETED)
        for slot in added_in_two_wordings(slots, self._text, self._dialect.paragraph):
            self.conflict(slot, _TWO_WORDINGS)

    def _refuse_guesses(
        self, slots: list[Slot[Node]], in_source: set[Node], in_target: set[Node]
    ) -> set[Slot[Node]]:
        """Return the blocks that one side changed, and that the other may have in another place."""
        refused = set()
        for at, slot in enumerate(slots):
            for doubted, other in ((in_source, slot.target), (in_target, slot.source)):
                if slot.base in doubted and self.is_changed(slot.base, other):
                    refused.add(slot)
                elif not slot.base and other and not (slot.source and slot.target):
                    around = [slots[x] for x in (at - 1, at + 1) if 0 <= x < len(slots)]
                    if any(x.base in doubted and self._is_as_worded(x) for x in around):
                        refused.add(slot)
        return {x for x in refused if x.base is None or self._differ(x.source, x.target, x.base)}

    def _is_as_worded(self, slot: Slot[Node]) -> bool:
        """Return whether a block has text, which is the same in every version that has it."""
        texts = {self._text(each) for each in (slot.base, slot.source, slot.target) if each}
        return len(texts) == 1 and all(texts)

    def _differ(self, source: Node | None, target: Node | None, base: Node) -> bool:
        """Return False if both sides did the same to a block. Deleting one of two is not that."""
        return self.is_changed(source, target) or (source is None and bool(self._text(base)))

    def _is_one_text(self, passage: list[Slot[Node]]) -> bool:
        """Return whether both sides changed some paragraphs that were split or joined in place."""
        for slot in passage:
            block = slot.base or slot.source or slot.target
            if slot.is_moved_by_source or slot.is_moved_by_target or not block:
                return False
            if block.name != self._dialect.paragraph:
                return False
        base = [each.base for each in passage]
        sides = [each.source for each in passage], [each.target for each in passage]
        return all(any(side) and any(map(self.is_changed, base, side)) for side in sides)

    def _merge_as_one(self, passage: list[Slot[Node]]) -> Element:
        base = [each.base for each in passage if each.base]
        source = [each.source for each in passage if each.source]
        target = [each.target for each in passage if each.target]
        merge_passage(self._dialect, base, source, target)
        return target[-1].element

    def _merge_slot(
        self, slot: Slot[Node], parent: Node, previous: Element | None
    ) -> Element | None:
        """Merge one block, and return its element in the target if it has one afterwards."""
        base, source, target = slot.base, slot.source, slot.target
        if slot.doubt:
            self._report_doubt(slot, slot.doubt)
        if not slot.is_kept:
            self._delete(slot)
            return None
        if base and source and target:
            self._trees.merge(base, source, target)
        if target:
            element = target.element
        elif source:
            element = self._trees.copy(source, parent.source.part)
        if slot.must_be_placed:
            insert_after(parent.element, previous, element)
        return element

    def _delete(self, slot: Slot[Node]) -> None:
        survivor = slot.source or slot.target
        if survivor and self.is_changed(slot.base, survivor):
            self.conflict(slot, CHANGED_AND_DELETED)
        elif slot.is_moved_by_source or slot.is_moved_by_target:
            self.conflict(slot, MOVED_AND_DELETED)
        elif slot.target:
            self._trees.remove(slot.target)

    def _report_doubt(self, slot: Slot[Node], doubt: Doubt) -> None:
        if doubt is not Doubt.SHARED_GAP:
            self.conflict(slot, BOTH_MOVED if doubt is Doubt.BOTH_MOVED else NO_CERTAIN_PLACE)
        elif slot.source and self._text(slot.source).strip():
            noun = "rows" if slot.source.name.endswith(":tr") else "paragraphs"
            self._trees.three_way.note(
                f"Both versions added {noun} at one place. All are kept, so check their order."
            )


def stored_text(block: Node) -> str:
    """Return a block's text with what tracked changes delete, which is still there to be merged."""
    if next(block.element.iter("{*}del", "{*}moveFrom"), None) is None:
        return text_in(block)
    nodes = block.element.iter("{*}t", "{*}delText", "{*}p", "{*}tab", "{*}br")
    shown = (each for each in nodes if ancestor_of(each, "Fallback", "pPr") is None)
    separators = {"p": "\n", "br": "\n", "tab": "\t"}
    return "".join(separators.get(tag_of(x)) or x.text or "" for x in shown).strip("\n")


def _both_have_some(slots: list[Slot[Node]]) -> bool:
    return any(each.source for each in slots) and any(each.target for each in slots)


def _before_the_blocks(parent: Node, to_target: list[Aligned[Node]]) -> Element | None:
    """Return the child after which the first block goes, such as a cell's properties."""
    if first := next((each.new for each in to_target if each.new), None):
        return first.element.getprevious()
    return next(reversed([x for x in parent.element if tag_of(x) != "sectPr"]), None)
