"""Translates a user's regular expression to a form that means the same to RE2 and PostgreSQL.

Users write as in Lucene: `. ? + * {n,m} | ( ) [ ]`, with `\\` or double quotes for literal
text. RE2 runs in linear time, so that no pattern can hold up a server.
"""

import re
from functools import lru_cache
from typing import Any

from ontology.errors import InvalidValue, LimitExceeded, Unsupported, brief, how_to_install

_LONGEST = 500
_LARGEST_PROGRAM = 3000
_MOST_REPEATS = 255  # PostgreSQL's limit.
_TOKEN = re.compile(
    r"""\\(?P<escaped>.) | "(?P<quoted>[^"]*)" | \[(?P<negated>\^?)(?P<members>(?:\\.|[^]\\])+)]
    | (?P<repeat>[?+*] | \{\d+(?:,\d*)?}) | (?P<operator>[.|()]) | (?P<plain>[^\\"[{])""",
    re.VERBOSE | re.DOTALL,
)
_MEMBER = re.compile(r"(\\.|.)(?:-(\\.|.))?", re.DOTALL)


def from_wildcard(wildcard: str) -> str:
    """Return the regular expression for a wildcard: `*` is any text, and `?` any one character."""
    meanings = {"*": ".*", "?": "."}
    letters = re.findall(r"\\.|.", wildcard, re.DOTALL)
    return "".join(meanings.get(each) or _literal(each[-1]) for each in letters)


@lru_cache(maxsize=256)
def portable(pattern: str) -> str:
    """Return a Lucene-style pattern in the syntax that RE2 and PostgreSQL share.

    Raise `InvalidValue` if it is malformed, and `LimitExceeded` if it is too long or too costly.
    """
    if len(pattern) > _LONGEST:
        raise LimitExceeded(f"A pattern can have {_LONGEST} characters at most. Shorten it.")
    tokens = list(_TOKEN.finditer(pattern))
    try:
        if sum(len(each[0]) for each in tokens) < len(pattern):
            raise ValueError
        translated = "".join(map(_translated, tokens, [None, *tokens]))
        size = _compiled(translated).programsize
    except ValueError:
        raise InvalidValue(
            f"{brief(pattern)} is not a regular expression. Use . ? + * {{n,m}} | ( ) [ ], with "
            f"at most {_MOST_REPEATS} repeats, and put \\ before any of those to mean it literally."
        ) from None
    if size > _LARGEST_PROGRAM:
        raise LimitExceeded(f"The pattern {brief(pattern)} repeats too much. Simplify it.")
    return translated


def fits(pattern: str, text: str | None) -> bool:
    """Return whether the whole text matches a pattern that `portable` has returned."""
    return text is not None and _compiled(pattern).fullmatch(text) is not None


def _translated(token: re.Match[str], previous: re.Match[str] | None) -> str:
    """Return one token in the shared syntax. Raise `ValueError` if it cannot follow `previous`."""
    if token["repeat"]:
        has_subject = previous is not None and not previous["repeat"] and previous[0] not in "(|"
        if not has_subject or any(int(n) > _MOST_REPEATS for n in re.findall(r"\d+", token[0])):
            raise ValueError
        return token[0]
    if token["members"]:
        ranges = (filter(None, ends) for ends in _MEMBER.findall(token["members"]))
        members = ("-".join(_literal(end[-1]) for end in ends) for ends in ranges)
        return f"[{token['negated']}{''.join(members)}]"
    if token["quoted"] is not None:
        return f"({''.join(map(_literal, token['quoted']))})"
    if token["escaped"] and token["escaped"] in "dDsSwW":  # Each engine has its own idea of these.
        raise InvalidValue(f"{token[0]} is not supported. List the characters, as in [0-9].")
    return token["operator"] or _literal(token[0][-1])


def _literal(letter: str) -> str:
    """Return the pattern that matches exactly this character."""
    is_punctuation = letter.isascii() and letter.isprintable() and not letter.isalnum()
    return f"\\{letter}" if is_punctuation else letter


@lru_cache(maxsize=256)
def _compiled(pattern: str) -> Any:
    """Return the pattern compiled by RE2. Raise `ValueError` if RE2 refuses it."""
    try:
        import re2
    except ImportError:
        raise Unsupported(f"Patterns need an extra. {how_to_install('server')}") from None
    options = re2.Options()
    options.dot_nl = True
    options.log_errors = False
    options.never_capture = True
    try:
        return re2.compile(pattern, options)
    except re2.error as error:
        raise ValueError(error) from None
