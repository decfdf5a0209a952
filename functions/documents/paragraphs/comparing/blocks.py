"""Compares sequences of paragraphs, and two versions of one, in either markup."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import groupby
from typing import Generic, TypeVar

from functions.documents.addresses import Address, Numbered
from functions.documents.compare import phrases
from functions.documents.compare.alignment import Aligned, Key, align, text_similarity
from functions.documents.compare.nodes import Node, quick_key
from functions.documents.compare.pairs import Pair, Topic, identity_of, one_sided
from functions.documents.compare.report import Subject
from functions.documents.compare.units import excerpt
from functions.documents.opc.xml import tag_of
from functions.documents.paragraphs.comparing.content import LINE_BREAK, Content, common_stretches
from functions.documents.paragraphs.comparing.formats import (
    compare_formats,
    count_lost_formatting,
    voiding,
    whole,
)
from functions.documents.paragraphs.comparing.markers import compare_markers, report_marker
from functions.documents.paragraphs.locating import heading_bookmark_of, is_fallback
from functions.documents.paragraphs.paragraph import text_of
from ontology.errors import counted

C = TypeVar("C", bound=Content)

_TELLING_WORDS = 7
_FEWEST_WORDS = 4
_DIGITS = re.compile(r"\d+")
_ORDINAL = re.compile(r"^\(?\d[\d.]*\)?\s+")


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
        for (has_old, has_new, is_moved), group in groupby(aligned, _act):
            items = list(group)
            if is_moved:
                _report_moves(inside, items)
            if has_old and has_new:
                for old, new, _ in items:
                    inside.compare_child(old, new)
            else:
                blocks = [block for each in items if (block := each.old or each.new)]
                self._report_blocks(inside, blocks, is_added=has_new)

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
        """Report a child that only one version has, with its text and its markers."""
        if block.name != self.paragraph:
            pair.compare_child(*one_sided(block, is_added=is_added))
            return
        content = self.claim_content(block.copy())
        markers = [each for each in content.markers if not each.is_in_text]
        if (text := text_of(block.element)).strip() or (text and not markers):
            pair.report("text", *one_sided(text, is_added=is_added))
        for marker in markers:
            if marker.is_implied and text.strip():
                pair.comparison.implied.add(marker.node.element)
            else:
                report_marker(pair, content, marker, is_added=is_added)
        for remark in content.remarks():
            pair.report("setting", None, f"{remark} {'added' if is_added else 'removed'}")
        if section := _section_in(block):
            pair.compare_child(*one_sided(section, is_added=is_added))
        pair.comparison.account_for(block, None, is_added=is_added)

    def summary(self, node: Node) -> str:
        """Return the text in a cell or another container, with what else it has in brackets."""
        return " / ".join(filter(None, map(self._summary_of_paragraph, self._paragraphs_in(node))))

    def _paragraphs_in(self, node: Node) -> Iterator[Node]:
        for child in node.copy().children:
            if child.name == self.paragraph:
                yield child
            elif child.name != "mc:Fallback":
                yield from self._paragraphs_in(child)

    def _summary_of_paragraph(self, paragraph: Node) -> str:
        content = self.claim_content(paragraph)
        markers = (x.node for x in content.markers if not (x.is_in_text or x.is_implied))
        extras = [*map(phrases.describe, markers), *_voided_in(content), *content.remarks()]
        # The summary is quoted in its turn, which would double the backslashes at each level.
        bracketed = ("[" + re.sub(r"\\+", r"\\", each) + "]" for each in extras)
        return " ".join(filter(None, [text_of(paragraph.element), *bracketed]))

    def _report_blocks(self, pair: Pair, blocks: list[Node], *, is_added: bool) -> None:
        """Report consecutive blocks that only one version has."""
        known, report = self._formats_around(blocks), pair.comparison.report
        first = next((x for x in blocks if x.name == self.paragraph and text_in(x).strip()), None)
        for is_empty, group in groupby(blocks, self._is_empty):
            members = list(group)
            if is_empty:
                self._report_empty(pair, members, is_added=is_added)
            for block in members:
                own = pair.about(replace(pair.topic, address=block.address))
                neighbour = _what_precedes(block) if is_added and block is first else None
                with (
                    report.tracked(is_added and self.is_tracked(block)),
                    report.following(neighbour),
                ):
                    if not is_empty:
                        self.report_block(own, block, is_added=is_added)
                    if is_added and block.name == self.paragraph:
                        self._report_formats(own, block, known)

    def _formats_around(self, blocks: list[Node]) -> set[Hashable]:
        """Return the digests of the formats in the paragraphs before and after some blocks."""
        elements = (blocks[0].element.getprevious(), blocks[-1].element.getnext())
        nodes = (Node(each, blocks[0].source) for each in elements if each is not None)
        paragraphs = (each for each in nodes if each.name == self.paragraph)
        return {format.digest for each in paragraphs for format, _ in self._formats_of(each)}

    def _report_formats(self, pair: Pair, paragraph: Node, known: set[Hashable]) -> None:
        """Report a new paragraph's formats that void text or are not `known`, and know them."""
        for format, subject in self._formats_of(paragraph):
            if voiding(format) or not (format.is_empty or format.digest in known):
                known.add(format.digest)
                pair.about(replace(pair.topic, subject=subject)).compare_child(None, format)

    def _formats_of(self, paragraph: Node) -> Iterator[tuple[Node, Subject]]:
        """Yield a paragraph's own properties and those of its runs, each with its text."""
        paragraph = paragraph.copy()
        content = self.claim_content(paragraph)
        if properties := paragraph.find(f"{self.paragraph}Pr"):
            properties.claim("w:rPr", "w:sectPr")
            yield properties, whole(content.text)
        for _, group in groupby(content.spans, lambda span: span.format and span.format.digest):
            first, *others = group
            if first.format:
                text = "".join(map(content.text_in, (first, *others)))
                # Several spans may share the format, and comparing empties it.
                yield first.format.copy(), Subject(text, is_whole=text == content.text)

    def _is_empty(self, block: Node) -> bool:
        if block.name != self.paragraph or text_of(block.element) or _section_in(block):
            return False
        content = self.claim_content(block.copy())
        return not content.remarks() and all(each.is_in_text for each in content.markers)

    def _report_empty(self, pair: Pair, blocks: list[Node], *, is_added: bool) -> None:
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


def align_blocks(
    old: Sequence[Node], new: Sequence[Node], read: Callable[[Node], str] | None = None
) -> list[Aligned[Node]]:
    """Align paragraphs, tables or rows by their text, which `read` gives if `text_in` does not."""
    text = cache(read or text_in)

    def by_text(node: Node) -> Hashable:
        return (node.name, text(node)) if text(node).strip() else None

    def by_heading(node: Node) -> Hashable:
        return heading_bookmark_of(node.element)

    def without_numbers(node: Node) -> Hashable:
        """Know a clause that was moved, and whose references then got other numbers."""
        words = _DIGITS.sub("", text(node)).split()
        is_known = len(words) >= _FEWEST_WORDS and identity_of(node) is None
        return (node.name, *words) if is_known else None

    def by_words(end: slice) -> Key[Node]:
        """Return a key by which a long text is known after it was both reworded and moved."""

        def key(node: Node) -> Hashable:
            words = text(node).split()
            is_known = len(words) > _TELLING_WORDS and identity_of(node) is None
            return (node.name, *words[end]) if is_known else None

        return key

    def similarity(one: Node, other: Node) -> float:
        if one.name != other.name or identity_of(one) != identity_of(other):
            return 0
        if not text(one) and not text(other):  # Blank lines must not outweigh the text around.
            return 0.3 if one.digest == other.digest else 0.2
        return block_similarity(one.name, text(one), text(other))

    def can_move(node: Node) -> bool:
        return bool(text(node).strip()) or node.is_context_dependent

    opening, closing = by_words(slice(_TELLING_WORDS)), by_words(slice(-_TELLING_WORDS, None))
    keys = (identity_of, quick_key, by_text, by_heading, without_numbers, opening, closing)
    return align(old, new, keys, similarity, can_move)


def block_similarity(name: str, one: str, other: str) -> float:
    """Return how alike the texts of two blocks are. One label halves the difference."""
    score = text_similarity(one, other)
    label, other_label = (_label_of(each, name.endswith(":tr")) for each in (one, other))
    return (1 + score) / 2 if label and label == other_label else score


@lru_cache(maxsize=256)
def _label_of(text: str, is_row: bool) -> str | None:
    """Return a row's first cell with a name, or a paragraph's text after a typed number."""
    if is_row:
        return next((x for x in text.split("\n") if len(x) > 2 and not _DIGITS.search(x)), None)
    return text[number.end() :] if (number := _ORDINAL.match(text)) else None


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


def _act(item: Aligned[Node]) -> tuple[bool, bool, bool]:
    return item.old is not None, item.new is not None, item.is_moved


def _what_precedes(block: Node) -> str | None:
    """Return the start of the nearest earlier paragraph that has text, or else "a table"."""
    for sibling in block.element.itersiblings("{*}*", preceding=True):
        if tag_of(sibling) == "tbl":
            return "a table"
        paragraphs = [sibling] if tag_of(sibling) == "p" else list(sibling.iter("{*}p"))
        if text := next(filter(str.strip, map(text_of, reversed(paragraphs))), None):
            return excerpt(text)
    return None


def _voided_in(content: Content) -> Iterator[str]:
    """Yield a phrase for each stretch of text that is hidden or struck out."""
    for state, spans in groupby(content.spans, lambda span: voiding(span.format)):
        if state and (text := "".join(map(content.text_in, spans)).strip()):
            yield f"{state}: {text}"


def _section_in(paragraph: Node) -> Node | None:
    """Return the section that a paragraph ends, which Word keeps among its properties."""
    return paragraph.copy().find("w:pPr", "w:sectPr")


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
