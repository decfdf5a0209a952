"""Replaces the matches in a paragraph or a string, and keeps count for the notes."""

import re
from collections import Counter
from collections.abc import Callable, Iterator

from functions.documents.editing.notes import Routine
from functions.documents.errors import CannotEdit
from functions.documents.opc.xml import Element, ancestor_of
from functions.documents.paragraphs.differences import Change, changes_between
from functions.documents.paragraphs.editor import listed_places
from functions.documents.paragraphs.markup import PARAGRAPH_END
from functions.documents.paragraphs.runs import (
    Runs,
    Span,
    Writer,
    can_overwrite,
    format_of,
    overwrite,
)
from functions.documents.rewriting.replacements import Found, Replacement, Replacements
from ontology.errors import counted

_BREAK = re.compile(r"[\t\n]")
_WHY_LEFT = (
    "It takes in the structure of an equation, or is all in a symbol font. Replace each term of "
    "an equation on its own, and a symbol together with a letter beside it."
)


class Replacer:
    """Makes several replacements in one pass, and counts what it has replaced."""

    def __init__(self, replacements: Replacements) -> None:
        self.replacements = replacements
        self.counts: Counter[Replacement] = Counter()
        self._with_several_formats: list[str] = []
        self._with_breaks: list[str] = []
        self._in_other_case: list[str] = []
        self._left: list[tuple[Replacement, str, str]] = []

    def apply(
        self,
        paragraph: Element,
        place: Callable[[], object] | None,
        write: Writer = overwrite,
        matches: list[Found] | None = None,
    ) -> bool:
        """Replace every match in a paragraph or a string, or just these. Return whether it changed.

        `place` gives its address, for the notes. With None it repeats another, and is not counted.
        """
        runs, is_changed = Runs(paragraph), False
        if matches is None:
            matches = self.found_in(runs.text, place)
        for found in reversed(matches):
            changes = _changes_for(found, runs)
            edits = [(runs.spans(start, end), new) for start, end, new in changes]
            if not all(can_overwrite(spans) for spans, _ in edits):
                if place:
                    self.leave(found, str(place()), _WHY_LEFT)
                continue
            if place:
                self.counts[found.replacement] += 1
                self._remember(place, found.old, changes, runs)
            for spans, new in reversed(edits):
                write(spans, new)
                is_changed = True
        return is_changed

    def found_in(self, text: str, place: Callable[[], object] | None) -> list[Found]:
        """Return the matches in a text, and remember the words that only their case kept out."""
        found = self.replacements.found_in(text)
        if place:
            others = self.replacements.in_other_case(text, found)
            self._in_other_case += (f"{each!r} at {place()}" for each in others)
        return found

    def leave(self, found: Found, place: str, why: str) -> None:
        """Record that a match is not replaced. `why` is a sentence or two, with the mend."""
        self._left.append((found.replacement, place, why))

    def unmatched(self) -> list[Replacement]:
        """Return the replacements that were nowhere. Refuse one whose every match had to stay."""
        for replacement, place, why in self._left:
            if not self.counts[replacement] and not isinstance(why, Routine):
                raise CannotEdit(f"{_opening(replacement)} at {place} cannot be replaced. {why}")
        return [each for each in self.replacements.all if not self.counts[each]]

    def notes(self) -> Iterator[str]:
        """Yield how often each text was replaced, and then what the caller may not expect."""
        for each in self.replacements.all:
            yield Routine(f"Replaced {each} {counted(self.counts[each], 'time')}.")
        if places := listed_places(self._with_breaks):
            yield f"The match at {places} held a tab or a break, which went with it."
        if places := listed_places(self._with_several_formats):
            yield f"The match at {places} had several formats, and got its first."
        for why in dict.fromkeys(why for _, _, why in self._left):
            left = [(old, place) for old, place, each in self._left if each == why]
            note = f"The match at {listed_places([x for _, x in left])} was left as it is. {why}"
            is_routine = isinstance(why, Routine) and all(self.counts[old] for old, _ in left)
            yield Routine(note) if is_routine else note
        if places := listed_places(self._in_other_case):
            yield f"Left, since the case differs: {places}. To replace it, pass ignore_case=True."

    def _remember(
        self, place: Callable[[], object], old: str, changes: list[Change], runs: Runs
    ) -> None:
        for start, end, new in changes:
            spans = runs.spans(start, end)
            if new and len(spans) > 1 and len({format_of(span.node) for span in spans}) > 1:
                self._with_several_formats.append(str(place()))
            if _BREAK.search(runs.text, start, end) and not _BREAK.search(old):
                self._with_breaks.append(str(place()))


def _opening(replacement: Replacement) -> str:
    return str(replacement) if isinstance(replacement.old, str) else f"The match of {replacement}"


def _changes_for(found: Found, runs: Runs) -> list[Change]:
    """Return the least that must be rewritten for a match to read as the new text."""
    match, old = found.match, _as_found(found)
    new = found.new.replace(PARAGRAPH_END, "\n")  # A cell or a label has lines, not paragraphs.
    if new in (old, match[0]):
        return []
    if not isinstance(found.replacement.old, str):
        # The groups that a template repeats keep their formats.
        kept = changes_between(match[0], new)
        return [Change(match.start() + x.start, match.start() + x.end, x.new) for x in kept]
    change = without_shared_words(match, old, new)
    spans = runs.spans(change.start, change.end)
    if not can_overwrite(spans):
        return [Change(*match.span(), new)]
    if _BREAK.search(runs.text, change.start, change.end) or len(set(map(_holder, spans))) > 1:
        return word_by_word(change, runs.text)
    return [change]


def _as_found(found: Found) -> str:
    """Return the text that was asked for, or the match if that is in another case."""
    asked, matched = ([*filter(str.isupper, each)] for each in (found.old, found.match[0]))
    return found.old if asked == matched else found.match[0]


def without_shared_words(match: re.Match[str], old: str, new: str) -> Change:
    """Leave out the words at either end that are only given as context."""
    found, olds, news = (re.findall(r"\s+|\S+", each) for each in (match[0], old, new))
    start, end = match.span()
    while len(found) > 2 and news[:2] == olds[:2]:
        start += len(found[0] + found[1])
        found, olds, news = found[2:], olds[2:], news[2:]
    while len(found) > 2 and news[-2:] == olds[-2:]:
        end -= len(found[-2] + found[-1])
        found, olds, news = found[:-2], olds[:-2], news[:-2]
    return Change(start, end, "".join(news))


def word_by_word(change: Change, text: str) -> list[Change]:
    """Pair the old words with as many new ones, so that tabs, breaks and links stay in place."""
    found = list(re.compile(r"\S+").finditer(text, change.start, change.end))
    words = change.new.split()
    old_text = text[change.start : change.end]
    has_outer_space = old_text != old_text.strip() or change.new != change.new.strip()
    if len(found) != len(words) or has_outer_space or _BREAK.search(change.new):
        return [change]
    pairs = zip(found, words, strict=True)
    return [Change(*old.span(), word) for old, word in pairs if old[0] != word]


def _holder(span: Span) -> Element | None:
    """Return the link, content control or field that a span is in."""
    return ancestor_of(span.node, "hyperlink", "sdt", "fldSimple", "fld")
