"""Splits text into words, and builds the regular expressions that find words.

A pattern means the same to Python and to PostgreSQL under any locale, since it spells out both
the separators and each letter's cases.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

# Spaces, punctuation and symbols: ASCII's, Latin-1's, Unicode's general ones, CJK's, and emoji.
_SEPARATORS = (
    r"\u0001-\u002f\u003a-\u0040\u005b-\u0060\u007b-\u00bf\u00d7\u00f7\u2000-\u2bff"
    r"\u3000-\u3004\u3008-\u3020\ufe0f\uff01-\uff0f\uff1a-\uff20\U0001f000-\U0001faff"
)
_GAP = f"[{_SEPARATORS}]"
LETTER = f"[^{_SEPARATORS}]"
_START = f"(?:^|{_GAP})"
_END = f"(?:{_GAP}|$)"
_SHORTEST_FUZZY = 3


def words_in(terms: Iterable[str]) -> list[str]:
    """Return the words of the search terms, split at spaces, punctuation and symbols."""
    return [word for term in terms for word in re.findall(f"{LETTER}+", term)]


def patterns_for(match: str, words: Sequence[str], fuzzy: bool) -> list[str]:
    """Return the patterns that a text must all match to pass a word search.

    With no words the list is empty, which the caller must take to mean that nothing matches.
    """
    if not words:
        return []
    if match == "any":
        return [_any_word(words, fuzzy)]
    if match == "all":
        return [_any_word([word], fuzzy) for word in words]
    return [_phrase(words, open_ended=match == "prefix")]


def _any_word(words: Sequence[str], fuzzy: bool) -> str:
    """Return a pattern that finds any of these whole words."""
    spellings = (each for word in words for each in _spellings(_letters(word), fuzzy))
    return f"{_START}(?:{'|'.join(dict.fromkeys(spellings))}){_END}"


def _phrase(words: Sequence[str], open_ended: bool) -> str:
    """Return a pattern that finds the words in order. If `open_ended`, the last may go on."""
    joined = f"{_GAP}+".join("".join(_letters(word)) for word in words)
    return _START + joined + ("" if open_ended else _END)


def _spellings(letters: list[str], fuzzy: bool) -> Iterator[str]:
    """Yield a word's pattern, and if `fuzzy`, those with a letter added, dropped or changed.

    Two neighbouring letters may also be swapped.
    """
    yield "".join(letters)
    if fuzzy and len(letters) >= _SHORTEST_FUZZY:
        for at in range(len(letters) + 1):
            head, tail = letters[:at], letters[at:]
            yield "".join([*head, LETTER, *tail])
            yield "".join([*head, f"{LETTER}?", *tail[1:]])
            yield "".join([*head, *reversed(tail[:2]), *tail[2:]])


def _letters(word: str) -> list[str]:
    """Return a pattern for each letter of the word, which matches it in any case."""
    return [f"[{''.join(sorted(_cases(letter)))}]" for letter in word]


def _cases(letter: str) -> set[str]:
    """Return the letter in each of its cases, leaving out forms of several characters."""
    # Lowering after another letter gives Greek's final sigma.
    forms = {letter, letter.lower(), letter.upper(), letter.upper().lower()}
    forms.add(f"a{letter.upper()}".lower()[1:])
    return {form for form in forms if len(form) == 1}
