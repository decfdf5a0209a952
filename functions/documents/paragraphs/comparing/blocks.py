"""Compares sequences of paragraphs, and two versions of one, in either markup."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby
from typing import Generic, TypeVar

from functions.documents.addresses import Address, Numbered
from functions.documents.compare import phrases
from functions.documents.compare.alignment import Aligned, align, text_similarity
from functions.documents.compare.nodes import Node, quick_key
from functions.documents.compare.pairs import Pair, Topic, identity_of
from functions.documents.compare.units import excerpt
from functions.documents.paragraphs.comparing.content import LINE_BREAK, Content, common_stretches
from functions.documents.paragraphs.comparing.formats import (
    compare_formats,
    count_lost_formatting,
    whole,
)
from functions.documents.paragraphs.comparing.markers import compare_markers, report_marker
from functions.documents.paragraphs.locating import is_fallback
from functions.documents.paragraphs.paragraph import text_of
from ontology.errors import counted

C = TypeVar("C", bound=Content)


class TextComparer(ABC, Generic[C]):
    """Compares text. A subclass reads the paragraphs of one markup."""

    paragraph: str
    """The name of the markup's paragraph element."""

    @abstractmethod
    def claim_content(self, paragraph: Node) -> C:
        """Claim and return all that is in a paragraph, apart from its own properties."""

    def is_tracked(self, block: Node) -> bool:
        """Return whether a paragraph, row or table that was added is a tracked insertion."""
        return False

    def compare_blocks(self, pair: Pair) -> None:
        """Compare the paragraphs and other children of a body, a cell or a text box."""
        aligned = align_blocks(pair.old.claim(), pair.new.claim())
        inside = pair.about(Topic(steps=pair.topic.steps))
        for act, group in groupby(aligned, self._act):
            items = list(group)
            if act == "moved":
                _report_moves(inside, items)
            if act in ("empty inserted", "empty deleted"):
                self._report_empty(inside, items)
                continue
            for old, new, _ in items:
                if old and new:
                    inside.compare_child(old, new)
                elif block := old or new:
                    self.report_block(inside, block, is_added=block is new)

    def compare_paragraphs(self, pair: Pair) -> None:
        """Compare two versions of a paragraph: its text, its formats and its markers."""
        old, new = self.claim_content(pair.old), self.claim_content(pair.new)
        pair = pair.about(Topic(steps=pair.topic.steps, address=pair.new.address))
        is_rewritten = self.compare_wording(pair, old, new)
        if is_rewritten:  # The text shows those that came or went.
            for content, other in ((old, new), (new, old)):
                others = {each.node.name for each in other.markers}
                content.markers = [
                    x for x in content.markers if not x.is_in_text or x.node.name in others
                ]
        common = common_stretches(old.text, new.text)
        count_lost_formatting(pair, old, new)
        compare_formats(pair, old, new, common)
        pair.about(replace(pair.topic, subject=whole(new.text))).compare_unclaimed()
        compare_markers(pair, old, new, common)

    def compare_wording(self, pair: Pair, old: C, new: C) -> bool:
        """Report a change in a paragraph's text, and return whether there is one."""
        return report_text(pair, old.text, new.text)

    def report_block(self, pair: Pair, block: Node, *, is_added: bool) -> None:
        """Report a child that only one version has."""
        own = pair.about(replace(pair.topic, address=block.address))
        with pair.comparison.report.tracked(is_added and self.is_tracked(block)):
            if block.name != self.paragraph:
                own.compare_child(*((None, block) if is_added else (block, None)))
                return
            if text := text_of(block.element):
                own.report("text", *((None, text) if is_added else (text, None)))
            self.report_markers(own, block, is_added=is_added)

    def report_markers(self, pair: Pair, paragraph: Node, *, is_added: bool) -> None:
        """Report what is in a paragraph that came or went, besides its text."""
        content = self.claim_content(paragraph)
        for marker in content.markers:
            if not marker.is_in_text:
                report_marker(pair, content, marker, is_added=is_added)
        pair.comparison.account_for(paragraph.copy(), None, is_added=is_added)

    def summary(self, node: Node) -> str:
        """Return the text in a cell or another container, with its markers in brackets."""
        return " / ".join(filter(None, map(self._summary_of_paragraph, self._paragraphs_in(node))))

    def _paragraphs_in(self, node: Node) -> Iterator[Node]:
        for child in node.copy().children:
            if child.name == self.paragraph:
                yield child
            elif child.name != "mc:Fallback":
                yield from self._paragraphs_in(child)

    def _summary_of_paragraph(self, paragraph: Node) -> str:
        markers = (each for each in self.claim_content(paragraph).markers if not each.is_in_text)
        extras = (f"[{phrases.describe(each.node)}]" for each in markers)
        return " ".join(filter(None, [text_of(paragraph.element), *extras]))

    def _act(self, item: Aligned[Node]) -> str:
        if item.old and item.new:
            return "moved" if item.is_moved else "kept"
        block = item.old or item.new
        if block and block.name == self.paragraph and not text_of(block.element):
            is_blank = not self.claim_content(block.copy()).markers
            if is_blank:
                return "empty inserted" if item.new else "empty deleted"
        return "inserted or deleted"

    def _report_empty(self, pair: Pair, items: list[Aligned[Node]]) -> None:
        blocks = [block for each in items if (block := each.old or each.new)]
        is_added = items[0].new is not None
        what = counted(len(blocks), "empty paragraph")
        with pair.comparison.report.tracked(is_added and all(map(self.is_tracked, blocks))):
            phrase = f"{what} {'inserted' if is_added else 'deleted'}"
            pair.report("structure", None, phrase, at=address_of_all(blocks))


def report_text(pair: Pair, old_characters: str, new_characters: str) -> bool:
    """Report a paragraph's text if it changed, and return whether it did.

    The characters as stored are shown only if the text, as it is read, cannot show the change.
    """
    before, after = text_of(pair.old.element), text_of(pair.new.element)
    if before == after:
        before, after = old_characters, new_characters
    if before == after:
        return False
    if before.replace(LINE_BREAK, "\n") != after.replace(LINE_BREAK, "\n"):
        before, after = before.replace(LINE_BREAK, "\n"), after.replace(LINE_BREAK, "\n")
    pair.report("text", before or None, after or None)
    return True


def align_blocks(old: Sequence[Node], new: Sequence[Node]) -> list[Aligned[Node]]:
    """Align paragraphs, tables or rows by their text."""
    text = cache(text_in)

    def by_text(node: Node) -> Hashable:
        return (node.name, text(node)) if text(node).strip() else None

    def similarity(one: Node, other: Node) -> float:
        if one.name != other.name or identity_of(one) != identity_of(other):
            return 0
        if not text(one) and not text(other):  # Blank lines must not outweigh the text around.
            return 0.3 if one.digest == other.digest else 0.2
        return text_similarity(text(one), text(other))

    def can_move(node: Node) -> bool:
        return bool(text(node).strip()) or node.is_context_dependent

    return align(old, new, (identity_of, quick_key, by_text), similarity, can_move)


def text_in(node: Node) -> str:
    """Return the text of the paragraphs that a node is or holds, a line for each."""
    is_copy = is_fallback(node.element)
    paragraphs = (x for x in node.element.iter("{*}p") if is_copy or not is_fallback(x))
    return "\n".join(filter(None, map(text_of, paragraphs)))


def address_of_all(blocks: Sequence[Node]) -> Address:
    """Return the address of consecutive things, such as "paragraph 3 to 5", or else the first's."""
    first, last = blocks[0].address, blocks[-1].address
    if first.steps and first.steps[:-1] == last.steps[:-1] and last.steps:
        start, end = first.steps[-1], last.steps[-1]
        if isinstance(start, Numbered) and isinstance(end, Numbered) and start.noun == end.noun:
            return Address((*first.steps[:-1], replace(start, last=end.number)))
    return first


def _report_moves(pair: Pair, items: list[Aligned[Node]]) -> None:
    """Report one line for each series of blocks that moved together."""
    series: list[list[tuple[Node, Node]]] = []
    for old, new, _ in items:
        if old and new:
            if not series or series[-1][-1][0].element.getnext() is not old.element:
                series.append([])
            series[-1].append((old, new))
    for moved in series:
        were, are = [old for old, _ in moved], [new for _, new in moved]
        what = excerpt(text_in(are[0])) if text_in(are[0]) else phrases.label_of(are[0])
        phrase = f"{what} moved here from {address_of_all(were)}"
        pair.report("structure", None, phrase, at=address_of_all(are))
