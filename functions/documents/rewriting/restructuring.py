"""The part of `replace` for matches that take in the end of a paragraph, or give a new one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from functions.documents.editing.notes import Routine
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element
from functions.documents.paragraphs.differences import Change, changed
from functions.documents.paragraphs.editor import listed_places
from functions.documents.paragraphs.markup import PARAGRAPH_END
from functions.documents.rewriting.blocks import BlockWriter
from functions.documents.rewriting.comment_replacing import CommentReplacing
from functions.documents.rewriting.consecutive import Consecutive, Crossings, consecutive_in
from functions.documents.rewriting.replacements import Found, without_overlaps
from functions.documents.rewriting.replacer import Replacer, without_shared_words, word_by_word

_SPACE = re.compile(r"\s+")
_WITH_NEWLINE = re.compile(r"[^\S\n]*\n\s*")


class _Edit(NamedTuple):
    """A match, with its place and its changes in the text of all the consecutive paragraphs."""

    found: Found
    start: int
    end: int
    changes: list[Change]


@dataclass
class _Section:
    """The paragraphs from one index to another, which some matches tie together."""

    first: int
    last: int
    edits: list[_Edit] = field(default_factory=list)

    @property
    def changes(self) -> list[Change]:
        return [change for each in self.edits for change in each.changes]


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

    def apply(self, comments: CommentReplacing) -> None:
        makes_paragraphs = any(PARAGRAPH_END in x.new for x in self._replacer.replacements.all)
        if self._crossing or makes_paragraphs:
            for block in consecutive_in(self._package):
                for section in self._sections_in(block):
                    first = block.paragraphs[section.first]
                    if comments.spares(first):
                        comments.leave(first, [each.found for each in section.edits])
                    else:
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
        sections: list[_Section] = []
        for edit in self._edits_in(block):
            first, last = block.index_at(edit.start), block.index_at(edit.end)
            if not sections or sections[-1].last < first:
                sections.append(_Section(first, last))
            sections[-1].last = last
            sections[-1].edits.append(edit)
        return [
            each
            for each in sections
            if each.first < each.last or any(PARAGRAPH_END in x.new for x in each.changes)
        ]

    def _edits_in(self, block: Consecutive) -> list[_Edit]:
        """Return every match in order. One over several paragraphs wins over one inside it."""
        crossing = (Found(x, match) for x in self._crossing for match in block.crossing(x.pattern))
        edits = [
            _Edit(each, *each.match.span(), _changes_across(each, block.text_with_ends))
            for each in without_overlaps(crossing)
        ]
        taken = {at for each in edits for at in range(each.start, each.end)}
        for paragraph, offset in zip(block.paragraphs, block.starts, strict=False):
            for found in self._replacer.replacements.found_in(paragraph.text):
                start, end = (offset + each for each in found.match.span())
                if paragraph.text and taken.isdisjoint(range(start, max(end, start + 1))):
                    edits.append(_Edit(found, start, end, [Change(start, end, found.new)]))
        return sorted(edits, key=lambda each: (each.start, each.end))

    def _rewrite(self, block: Consecutive, section: _Section) -> None:
        indexes = range(section.first, section.last + 1)
        paragraphs = {index: block.paragraphs[index] for index in indexes}
        for paragraph in paragraphs.values():
            self.done.update(each.element for each in self._writer.with_copies(paragraph))
        start, end = block.starts[section.first], block.starts[section.last + 1] - 1
        changes = [Change(x.start - start, x.end - start, x.new) for x in section.changes]
        texts = changed(block.text_with_ends[start:end], changes).split(PARAGRAPH_END)
        self._record(section, str(block.address_of(section.first, section.last)), len(texts))
        for change in reversed(section.changes):
            if _joins_paragraphs(block, change):
                first, last = block.index_at(change.start), block.index_at(change.end)
                for index in range(first + 1, last):
                    self._writer.remove(paragraphs.pop(index))
                self._writer.join(paragraphs[first], paragraphs.pop(last))
        self._writer.write(list(paragraphs.values()), texts)

    def _record(self, section: _Section, place: str, paragraphs_left: int) -> None:
        self._replacer.counts.update(each.found.replacement for each in section.edits)
        if section.first < section.last:
            self._crossed.append(place)
        has_fewer = paragraphs_left <= section.last - section.first
        if has_fewer and not any("\n" in each.found.old for each in section.edits):
            self._joined_unasked.append(place)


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
        return word_by_word(change, match.string)
    if _WITH_NEWLINE.findall(old) != _WITH_NEWLINE.findall(new):
        return [Change(*match.span(), new.replace("\n", PARAGRAPH_END))]
    # Between the same lines, there stays what there was: a line break, or a blank paragraph.
    gaps = zip(_SPACE.findall(old), _SPACE.finditer(match.string, *match.span()), strict=False)
    kept = (text_with_ends[gap.start() : gap.end()] for asked, gap in gaps if "\n" in asked)
    return [Change(*match.span(), _WITH_NEWLINE.sub(lambda _: next(kept), new))]
