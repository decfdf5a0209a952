"""The part of `replace` for matches that take in the end of a paragraph, or give a new one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from functions.documents.editing.notes import Routine
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element
from functions.documents.paragraphs.differences import Change, changed
from functions.documents.paragraphs.editor import listed_places
from functions.documents.paragraphs.markup import PARAGRAPH_END
from functions.documents.texts.blocks import BlockWriter
from functions.documents.texts.consecutive import Consecutive, Crossings, consecutive_in
from functions.documents.texts.replacements import Found, without_overlaps
from functions.documents.texts.replacer import Replacer, without_shared_words, word_by_word

_SPACE = re.compile(r"\s+")
_WITH_NEWLINE = re.compile(r"[^\S\n]*\n\s*")


@dataclass
class _Section:
    """The paragraphs from one index to another, which some matches tie together."""

    first: int
    last: int
    matches: list[Found] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)


class Restructuring:
    """Rewrites the paragraphs that have such a match, with all the other matches in them."""

    def __init__(self, package: Package, replacer: Replacer, writer: BlockWriter) -> None:
        self._package, self._replacer, self._writer = package, replacer, writer
        replacements, crossings = replacer.replacements, Crossings(package)
        self._crossing = [
            each
            for each in replacements.all
            if crossings.are_wanted_by(each.old, replacements.ignores_case)
        ]
        self.done: set[Element] = set()
        """The paragraphs that need no more replacing."""
        self._crossed: list[str] = []
        self._joined_unasked: list[str] = []

    def apply(self) -> None:
        makes_paragraphs = any(PARAGRAPH_END in x.new for x in self._replacer.replacements.all)
        if self._crossing or makes_paragraphs:
            for block in consecutive_in(self._package):
                for section in self._sections_in(block):
                    self._rewrite(block, section)

    def notes(self) -> Iterator[str]:
        if places := listed_places(self._crossed):
            yield Routine(f"The match at {places} ran over the end of a paragraph.")
        if places := listed_places(self._joined_unasked):
            yield (
                f"The match at {places} took in the end of a paragraph, which went with it. To "
                'keep the paragraphs apart, put "\\n" in the new text.'
            )

    def _sections_in(self, block: Consecutive) -> list[_Section]:
        crossing = (Found(x, match) for x in self._crossing for match in block.crossing(x.pattern))
        sections: list[_Section] = []
        for found, changes in self._with_inner_matches(block, list(without_overlaps(crossing))):
            start, end = changes[0].start, changes[-1].end
            if found.match.string is block.text:
                start, end = found.match.span()
            first, last = block.index_at(start), block.index_at(end)
            if not sections or sections[-1].last < first:
                sections.append(_Section(first, last))
            sections[-1].last = last
            sections[-1].matches.append(found)
            sections[-1].changes += changes
        return [
            each
            for each in sections
            if each.first < each.last or any(PARAGRAPH_END in x.new for x in each.changes)
        ]

    def _with_inner_matches(
        self, block: Consecutive, crossing: list[Found]
    ) -> list[tuple[Found, list[Change]]]:
        """Return every match in order, with its changes to the text of all the paragraphs."""
        every = [(x.match.start(), x, _changes_across(x, block.text_with_ends)) for x in crossing]
        taken = {at for each in crossing for at in range(*each.match.span())}
        for paragraph, offset in zip(block.paragraphs, block.starts, strict=False):
            for found in self._replacer.replacements.found_in(paragraph.text):
                start, end = (offset + each for each in found.match.span())
                if paragraph.text and taken.isdisjoint(range(start, max(end, start + 1))):
                    every.append((start, found, [Change(start, end, found.new)]))
        return [(found, changes) for _, found, changes in sorted(every, key=lambda x: x[0])]

    def _rewrite(self, block: Consecutive, section: _Section) -> None:
        place = str(block.address_of(section.first, section.last))
        paragraphs = dict(enumerate(block.paragraphs[section.first : section.last + 1]))
        self.done.update(
            x.element for y in paragraphs.values() for x in self._writer.with_copies(y)
        )
        self._replacer.counts.update(each.replacement for each in section.matches)
        start, end = block.starts[section.first], block.starts[section.last + 1] - 1
        changes = [Change(x.start - start, x.end - start, x.new) for x in section.changes]
        texts = changed(block.text_with_ends[start:end], changes).split(PARAGRAPH_END)
        if section.first < section.last:
            self._crossed.append(place)
            if len(texts) < len(paragraphs) and not any("\n" in x.old for x in section.matches):
                self._joined_unasked.append(place)
        for change in reversed(section.changes):
            first, last = (block.index_at(x) - section.first for x in (change.start, change.end))
            if _joins_paragraphs(block, change):
                for index in range(first + 1, last):
                    self._writer.remove(paragraphs.pop(index))
                self._writer.join(paragraphs[first], paragraphs.pop(last))
        self._writer.write(list(paragraphs.values()), texts)


def _joins_paragraphs(block: Consecutive, change: Change) -> bool:
    """Return whether words of a later paragraph are to follow those of an earlier one."""
    first, last = block.index_at(change.start), block.index_at(change.end)
    has_head = change.start > block.starts[first] or change.new
    has_tail = change.end < block.starts[last + 1] - 1
    return bool(first < last and has_head and has_tail and PARAGRAPH_END not in change.new)


def _changes_across(found: Found, text_with_ends: str) -> list[Change]:
    """Return the changes for a match over several paragraphs. Each new line is a paragraph."""
    match, old, new = found.match, found.old, found.new
    if not re.search(f"[\n{PARAGRAPH_END}]", old + new):
        change = without_shared_words(match, old, new)
        return word_by_word(change, match.string) or [Change(change.end, change.end, "")]
    if _WITH_NEWLINE.findall(old) != _WITH_NEWLINE.findall(new):
        return [Change(*match.span(), new.replace("\n", PARAGRAPH_END))]
    # Between the same lines, there stays what there was: a line break, or a blank paragraph.
    gaps = zip(_SPACE.findall(old), _SPACE.finditer(match.string, *match.span()), strict=False)
    kept = (text_with_ends[gap.start() : gap.end()] for asked, gap in gaps if "\n" in asked)
    return [Change(*match.span(), _WITH_NEWLINE.sub(lambda _: next(kept), new))]
