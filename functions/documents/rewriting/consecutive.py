"""Finds the matches that run over the end of a paragraph into the next."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate

from functions.documents.addresses import Address, Numbered
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, tag_of
from functions.documents.paragraphs.markup import PARAGRAPH_END
from functions.documents.paragraphs.paragraph import Paragraph, is_deleted
from functions.documents.reading.patterns import Words, matches_of, pattern_for
from functions.documents.stories import paragraphs_of


class Consecutive:
    """Paragraphs that follow each other, with no table or edge of a cell or shape between them."""

    def __init__(self, paragraphs: Sequence[Paragraph]) -> None:
        self.paragraphs = paragraphs
        self.text = "\n".join(each.text for each in paragraphs)
        self.starts = [0, *accumulate(len(each.text) + 1 for each in paragraphs)]
        """Where each paragraph starts in `text`."""

    @cached_property
    def text_with_ends(self) -> str:
        """Like `text`, but the end of a paragraph is told from a line break."""
        return PARAGRAPH_END.join(each.text for each in self.paragraphs)

    def index_at(self, offset: int) -> int:
        """Return which paragraph has an offset in `text`, or ends there."""
        return bisect_right(self.starts, offset) - 1

    def crossing(self, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
        """Yield the matches in `text` that take in the end of a paragraph."""
        for match in matches_of(pattern, self.text):
            if self.index_at(match.start()) < self.index_at(match.end()):
                yield match

    def address_of(self, first: int, last: int) -> Address:
        """Return the address of the paragraphs at these indexes, such as "paragraph 3 to 4"."""
        *outer, step = self.paragraphs[last].address.steps
        if not isinstance(step, Numbered) or first == last:
            return self.paragraphs[last].address
        return Address.of(*outer, Numbered(step.noun, step.number - last + first, step.number))


def consecutive_in(package: Package) -> list[Consecutive]:
    """Return every paragraph that is no copy, together with those that it follows or precedes."""
    by_first: list[list[Paragraph]] = []
    by_last: dict[Element | None, list[Paragraph]] = {}
    for paragraph in paragraphs_of(package):
        if not paragraph.is_copy and not is_deleted(paragraph.element):
            if (group := by_last.pop(_block_before(paragraph.element), None)) is None:
                by_first.append(group := [])
            group.append(paragraph)
            by_last[paragraph.element] = group
    return [Consecutive(each) for each in by_first]


class Crossings:
    """Decides which searches may run over the end of a paragraph."""

    def __init__(self, package: Package) -> None:
        self._package = package

    def are_wanted_by(self, words: Words, ignore_case: bool) -> bool:
        """Return whether a search names a newline, or has a space and is in no one paragraph."""
        if isinstance(words, re.Pattern):
            return bool(words.flags & re.DOTALL or re.search(r"\n|\\n", words.pattern))
        if "\n" in words.strip():
            return True
        if words.isspace() or not re.search(r"\s", words):
            return False
        return not pattern_for(words, ignore_case).search(self._all_text)

    @cached_property
    def _all_text(self) -> str:
        return PARAGRAPH_END.join(each.text for each in paragraphs_of(self._package))


def _block_before(paragraph: Element) -> Element | None:
    earlier = paragraph.itersiblings(preceding=True)
    return next((each for each in earlier if not tag_of(each).endswith(("Start", "End"))), None)
