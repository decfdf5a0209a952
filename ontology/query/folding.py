"""Folds text, so that a search or a sort ignores case, accents and how they are encoded.

PostgreSQL takes the same steps in SQL, with these tables, so that no locale has a say.
"""

import re
import unicodedata
from functools import cache

IGNORED = (
    r"[\u0300-\u036f"  # Accents.
    r"\u0591-\u05bd\u05c1\u05c2\u0640\u064b-\u065f\u0670"  # Hebrew's and Arabic's optional marks.
    r"\u00ad\u200b-\u200f\ufe00-\ufe0f]"  # Characters that are not seen.
)
"""A regular expression for the characters that folding drops."""
_END_OF_ALPHABETS = 0x590  # Latin, Greek, Cyrillic and Armenian come before this code point.
# Unicode does not take these apart into a letter and an accent. The last two are apostrophes.
_PLAIN_FORMS = dict(zip("øłđðħı\u2018\u2019", "olddhi''", strict=True))
_PLAIN_FORMS |= {"æ": "ae", "œ": "oe", "ẞ": "ss"}


def folded(text: str) -> str:
    """Return the text in lower case and without accents. "Straße" and "STRASSE" give the same."""
    if text.isascii():
        return text.lower()
    bare = re.sub(IGNORED, "", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", bare.translate(_translation()))


@cache
def replacements() -> dict[str, str]:
    """Return what folding puts in place of each letter, once its accents have been dropped."""
    letters = (chr(code) for code in range(_END_OF_ALPHABETS))
    bare = (x for x in letters if unicodedata.is_normalized("NFKD", x) and not re.match(IGNORED, x))
    plain = {x: _PLAIN_FORMS.get(x.casefold(), x.casefold()) for x in bare}
    return {old: new for old, new in plain.items() if old != new} | _PLAIN_FORMS


@cache
def _translation() -> dict[int, str]:
    return str.maketrans(replacements())
