"""The replacements that `replace` was given: where each matches, and its new text there."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from functions.documents.paragraphs.markup import PARAGRAPH_END
from functions.documents.reading.patterns import (
    Words,
    is_whole_words,
    matches_of,
    pattern_for,
    shown,
)
from functions.documents.rewriting.new_texts import NewText, checked, paragraphs_in
from ontology.errors import InvalidValue, brief


@dataclass(frozen=True, eq=False)
class Replacement:
    old: Words
    new: str
    """For a pattern, a template. A list's paragraphs have `PARAGRAPH_END` between them."""
    pattern: re.Pattern[str]

    def __str__(self) -> str:
        return shown(self.old)


class Found(NamedTuple):
    """A match of one of the replacements."""

    replacement: Replacement
    match: re.Match[str]

    @property
    def old(self) -> str:
        """The text that was asked for. A pattern asks for whatever it matches."""
        old = self.replacement.old
        return old if isinstance(old, str) else self.match[0]

    @property
    def new(self) -> str:
        if not isinstance(self.replacement.old, str):
            templates = self.replacement.new.split(PARAGRAPH_END)
            return PARAGRAPH_END.join(checked(self.match.expand(each)) for each in templates)
        if self.match.re.flags & re.IGNORECASE:
            return _in_case_of(self.match[0], self.old, self.replacement.new)
        return self.replacement.new


class Replacements:
    def __init__(self, given: Mapping[Words, NewText], ignore_case: bool) -> None:
        if not isinstance(given, Mapping) or not given:
            raise InvalidValue(f'replace takes {{"old": "new"}}, not {brief(given)}.')
        every = [_replacement(old, new, ignore_case) for old, new in given.items()]
        self._patterns = [each for each in every if not isinstance(each.old, str)]
        texts = (each for each in every if isinstance(each.old, str))
        self._texts = sorted(texts, key=lambda each: len(str(each.old)), reverse=True)
        self.all = [*self._texts, *self._patterns]
        self.ignores_case = ignore_case
        self._by_text = {each.old: each for each in self._texts}
        self._new_texts = {each.new for each in every}
        any_text = "|".join(f"({each.pattern.pattern})" for each in self._texts) or "(?!)"
        self._in_any_case = re.compile(any_text, re.IGNORECASE)
        self._any_text = self._in_any_case if ignore_case else re.compile(any_text)

    def is_near(self, text: str) -> bool:
        """Return whether a text has a match, or would have one in another case."""
        if self._texts and self._in_any_case.search(text):
            return True
        return any(each.pattern.search(text) for each in self._patterns)

    def found_in(self, text: str) -> list[Found]:
        """Return the matches in a text, in order. Of two that overlap, the first or longer wins."""
        found = [Found(self._text_for(x), x) for x in self._any_text.finditer(text)]
        if not self._patterns:
            return found
        found += (Found(x, match) for x in self._patterns for match in matches_of(x.pattern, text))
        return list(without_overlaps(found))

    def in_other_case(self, text: str, found: list[Found]) -> Iterator[str]:
        """Yield the words of a text that were not found only because of their case."""
        if self.ignores_case:
            return
        taken = {at for each in found for at in range(*each.match.span())}
        for match in self._in_any_case.finditer(text):
            is_left = taken.isdisjoint(range(*match.span()))
            if is_left and is_whole_words(match) and match[0] not in self._new_texts:
                yield match[0]

    def _text_for(self, match: re.Match[str]) -> Replacement:
        """Of texts that differ only by case, the one that is spelled as the match has it."""
        return self._by_text.get(match[0]) or self._texts[(match.lastindex or 1) - 1]


def without_overlaps(found: Iterable[Found]) -> Iterator[Found]:
    """Yield matches in order, without those that overlap an earlier or a longer one."""
    end = 0
    for each in sorted(found, key=lambda x: (x.match.start(), bool(x.match[0]), -x.match.end())):
        if each.match.start() >= end:
            end = each.match.end()
            yield each


def _replacement(old: Words, new: NewText, ignore_case: bool) -> Replacement:
    pattern = pattern_for(old, ignore_case)
    text = PARAGRAPH_END.join(map(checked, paragraphs_in(new, shown(old))))
    if not isinstance(old, str):
        try:
            pattern.sub(text, "")
        except (re.error, IndexError) as error:
            raise InvalidValue(
                f"The new text for {shown(old)} is wrong: {error}. It may use the pattern's "
                r"groups, as in r'\1' or r'\g<name>', and a backslash is written twice."
            ) from None
    return Replacement(old, text, pattern)


def _in_case_of(found: str, old: str, new: str) -> str:
    """Return new text in the case of a match, if that is not the case of the old text."""
    if old.casefold() == new.casefold() or _case_of(found) == _case_of(old):
        return new
    first = next(iter(new.split()), "")
    match _case_of(found):
        case "upper":
            return new.upper()
        case "lower" if _case_of(old) != "upper":
            return re.sub(r"\w+", lambda x: x[0].lower() if x[0].istitle() else x[0], new)
        case "title" if " " in found.strip() and new.islower():
            return re.sub(r"(?<!\S)\w", lambda letter: letter[0].upper(), new)
        case "title" | "sentence" if first.islower():
            return new[:1].upper() + new[1:]
    return new


def _case_of(text: str) -> str | None:
    if text.isupper() and sum(map(str.isalpha, text)) > 1:
        return "upper"
    if text.islower():
        return "lower"
    if text.istitle():
        return "title"
    return "sentence" if text[:1].isupper() else None
