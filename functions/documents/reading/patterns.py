"""Turns what `find` and `replace` look for into regular expressions."""

import re
from collections.abc import Iterator

from ontology.errors import InvalidValue, brief

Words = str | re.Pattern[str]

_ALIKE = ("'\u2018\u2019\u201a\u02bc", '"\u201c\u201d\u201e', "-\u2010\u2011", "\u00b5\u03bc")
_CLASSES = {letter: f"[{re.escape(group)}]" for group in _ALIKE for letter in group}


def pattern_for(words: object, ignore_case: bool = False) -> re.Pattern[str]:
    """Return the pattern for a text, in which alike characters match each other, or a pattern."""
    flags = re.IGNORECASE if ignore_case else re.NOFLAG
    if isinstance(words, re.Pattern) and isinstance(words.pattern, str):
        return re.compile(words.pattern, words.flags | flags)
    if not isinstance(words, str) or not words:
        raise InvalidValue(
            "The search text must be a non-empty string, or a pattern from re.compile, not "
            f"{brief(words)}."
        )
    tokens = re.findall(r"\s+|.", words, re.DOTALL)
    pattern = []
    for index, token in enumerate(tokens):
        if not token.isspace():
            pattern.append(_CLASSES.get(token) or re.escape(token))
        elif 0 < index < len(tokens) - 1:
            pattern.append(r"\s+")
        else:  # At either end, only as much space matches as was given.
            pattern.append(rf"\s{{{len(token)}}}")
    return re.compile("".join(pattern), flags)


def matches_of(pattern: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    """Yield a pattern's matches, but for an empty one right after another, as ".*" would give."""
    end = None
    for match in pattern.finditer(text):
        if match[0] or match.start() != end:
            yield match
        end = match.end()


def is_whole_words(match: re.Match[str]) -> bool:
    """Return whether a match does not start or end in the middle of a word."""
    text = match.string
    edges = (text[at - 1 : at + 1] for at in match.span() if 0 < at < len(text))
    return not any(each.isalnum() for each in edges)


def shown(words: Words) -> str:
    """Return what was looked for, as a message gives it."""
    return brief(words) if isinstance(words, str) else f"the pattern {brief(words.pattern)}"
