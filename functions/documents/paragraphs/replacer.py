"""Finds the texts that `replace` was given in a paragraph or a cell, and works out what changes."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from functions.documents.editing.notes import Routine
from functions.documents.errors import CannotEdit
from functions.documents.opc.xml import Element, ancestor_of
from functions.documents.paragraphs.editor import listed_places
from functions.documents.paragraphs.markup import NOT_IN_XML
from functions.documents.paragraphs.runs import Runs, Span, can_overwrite, format_of, overwrite
from functions.documents.reading.searching import pattern_for
from ontology.errors import InvalidValue, brief, counted

Writer = Callable[[list[Span], str], object]
"""Puts new text in the place of some spans, as `overwrite` does."""

_BREAK = re.compile(r"[\t\n]")


class _Change(NamedTuple):
    start: int
    end: int
    new: str


class Replacer:
    """Replaces several texts in one pass, and counts what it has replaced."""

    def __init__(self, replacements: Mapping[str, str]) -> None:
        if not isinstance(replacements, Mapping) or not replacements:
            raise InvalidValue(f'replace takes {{"old": "new"}}, not {brief(replacements)}.')
        patterns = {old: pattern_for(old) for old in replacements}
        self._new = {old: _checked(new) for old, new in replacements.items()}
        self._old = sorted(replacements, key=len, reverse=True)
        self.pattern = re.compile("|".join(f"({patterns[old]})" for old in self._old))
        """Matches any of the old texts, the longest first."""
        self.counts: Counter[str] = Counter()
        self._with_several_formats: list[str] = []
        self._with_breaks: list[str] = []
        self._left: list[tuple[str, str]] = []

    def apply(
        self, paragraph: Element, place: Callable[[], object] | None, write: Writer = overwrite
    ) -> bool:
        """Replace every match in a paragraph or a cell's string. Return whether it changed.

        `place` gives its address, for the notes. With None it repeats another, and is not counted.
        """
        runs, is_changed = Runs(paragraph), False
        for match in reversed(list(self.pattern.finditer(runs.text))):
            old = self._old[(match.lastindex or 1) - 1]
            changes = _changes_for(match, old, self._new[old], runs)
            edits = [(runs.spans(start, end), new) for start, end, new in changes]
            if not all(can_overwrite(spans) for spans, _ in edits):
                if place:
                    self._left.append((old, str(place())))
                continue
            if place:
                self.counts[old] += 1
                self._remember(place, old, changes, runs)
            for spans, new in reversed(edits):
                write(spans, new)
                is_changed = True
        return is_changed

    def unmatched(self) -> list[str]:
        """Return the old texts that were nowhere. Refuse one that was only where it must stay."""
        for old, place in self._left:
            if not self.counts[old]:
                raise CannotEdit(f"{brief(old)} at {place} cannot be replaced. {_WHY_LEFT}")
        return [old for old in self._old if not self.counts[old]]

    def notes(self) -> Iterator[str]:
        """Yield how often each text was replaced, and then what the caller may not expect."""
        for old in self._old:
            yield Routine(f"Replaced {brief(old)} {counted(self.counts[old], 'time')}.")
        if places := listed_places(self._with_breaks):
            yield f"The match at {places} held a tab or a break, which went with it."
        if places := listed_places(self._with_several_formats):
            yield f"The match at {places} had several formats, and got its first."
        if places := listed_places([place for _, place in self._left]):
            yield f"The match at {places} was left as it is. {_WHY_LEFT}"

    def _remember(
        self, place: Callable[[], object], old: str, changes: list[_Change], runs: Runs
    ) -> None:
        for start, end, new in changes:
            spans = runs.spans(start, end)
            if new and len(spans) > 1 and len({format_of(span.node) for span in spans}) > 1:
                self._with_several_formats.append(str(place()))
            if _BREAK.search(runs.text, start, end) and not _BREAK.search(old):
                self._with_breaks.append(str(place()))


_WHY_LEFT = (
    "It takes in the structure of an equation, or is all in a symbol font. Replace each term of "
    "an equation on its own, and a symbol together with a letter beside it."
)


def _checked(new: object) -> str:
    if not isinstance(new, str) or NOT_IN_XML.search(new):
        raise InvalidValue(
            f"The new text must be a string with no control codes, not {brief(new)}."
        )
    return re.sub(r"\r\n?", "\n", new)


def _changes_for(match: re.Match[str], old: str, new: str, runs: Runs) -> list[_Change]:
    """Return the least that must be rewritten for a match to read as the new text."""
    if new in (old, match[0]):
        return []
    change = _without_shared_words(match, old, new)
    spans = runs.spans(change.start, change.end)
    if not can_overwrite(spans):
        return [_Change(*match.span(), new)]
    if _BREAK.search(runs.text, change.start, change.end) or len(set(map(_holder, spans))) > 1:
        return _word_by_word(change, runs.text)
    return [change]


def _without_shared_words(match: re.Match[str], old: str, new: str) -> _Change:
    """Leave out the words at either end that are only given as context."""
    found, olds, news = (re.findall(r"\s+|\S+", each) for each in (match[0], old, new))
    start, end = match.span()
    while len(found) > 2 and news[:2] == olds[:2]:
        start += len(found[0] + found[1])
        found, olds, news = found[2:], olds[2:], news[2:]
    while len(found) > 2 and news[-2:] == olds[-2:]:
        end -= len(found[-2] + found[-1])
        found, olds, news = found[:-2], olds[:-2], news[:-2]
    return _Change(start, end, "".join(news))


def _word_by_word(change: _Change, text: str) -> list[_Change]:
    """Pair the old words with as many new ones, so that tabs, breaks and links stay in place."""
    found = list(re.compile(r"\S+").finditer(text, change.start, change.end))
    words = change.new.split()
    old_text = text[change.start : change.end]
    has_outer_space = old_text != old_text.strip() or change.new != change.new.strip()
    if len(found) != len(words) or has_outer_space or _BREAK.search(change.new):
        return [change]
    pairs = zip(found, words, strict=True)
    return [_Change(*old.span(), word) for old, word in pairs if old[0] != word]


def _holder(span: Span) -> Element | None:
    """Return the link, content control or field that a span is in."""
    return ancestor_of(span.node, "hyperlink", "sdt", "fldSimple", "fld")
