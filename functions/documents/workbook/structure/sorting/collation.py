"""The order in which Excel sorts texts in English.

The calculation engine has such an order too, but takes over ten seconds for 100,000 texts.
"""

import unicodedata
from functools import cache

_PUNCTUATION = ' \xa0\t\n\r!"#$%&()*,./:;?@[\\]^_`{|}~+<=>'
_IGNORED = "'-\xad\u2010\u2011\u2012\u2013\u2014"
"""Apostrophes and hyphens count only between texts that are otherwise the same."""
_BASE_LETTERS = {
    "æ": "ae",
    "œ": "oe",
    "ø": "o",
    "ł": "l",
    "đ": "d",
    "ð": "d",
    "þ": "th",
    "\u0131": "i",
}
_KATAKANA, _HIRAGANA = range(0x30A1, 0x30F7), range(0x3041, 0x3097)


def collation_key(text: str) -> tuple[str, str, int]:
    """Return what to compare a text by: its letters, then their accents, then its hyphens."""
    folded = unicodedata.normalize("NFKD", text).casefold()
    accented = folded.translate(_WITHOUT_IGNORED)
    return "".join(map(_weight, accented)), accented, len(folded) - len(accented)


_WITHOUT_IGNORED = dict.fromkeys(map(ord, _IGNORED))


@cache
def _weight(character: str) -> str:
    """Return a text that sorts as a character should: punctuation, symbols, digits, letters."""
    if character in _PUNCTUATION:
        return f"\x00{chr(_PUNCTUATION.index(character))}"
    if (category := unicodedata.category(character)) == "Mn":
        return ""
    if category[0] not in "LMN":
        return f"\x01{character}"
    if ord(character) in _KATAKANA:
        return chr(_HIRAGANA[_KATAKANA.index(ord(character))])
    return _BASE_LETTERS.get(character, character)
