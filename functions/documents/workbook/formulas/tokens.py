"""Splits a formula into tokens. Joining their texts gives the formula back, whatever it holds."""

import re
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from functions.documents.workbook.formulas.signatures import SIGNATURES


class Kind(Enum):
    """What a token is. A reference, table, name, function or error includes its sheet."""

    SPACE = auto()
    """Spaces and line breaks. Between two ranges, they intersect them."""
    TEXT = auto()
    NUMBER = auto()
    BOOLEAN = auto()
    ERROR = auto()
    """Such as `#N/A`, `Data!#REF!`, or `#REF!A1` for a sheet that was deleted."""
    REFERENCE = auto()
    """Such as `A1`, `'My data'!$A$1:B2`, `Jan:Dec!A:A` or `[1]Data!2:5`."""
    TABLE = auto()
    """A structured reference, such as `Sales[[#This Row],[Qty]]`. `Sales` alone is a name."""
    NAME = auto()
    FUNCTION = auto()
    """A function's name with its opening bracket, such as `_xlfn.IFS(`."""
    OPERATOR = auto()
    """Including `:` between ranges that are not one token, `%`, `@` and the `#` of a spill."""
    OPEN = auto()
    CLOSE = auto()
    OPEN_ARRAY = auto()
    CLOSE_ARRAY = auto()
    COMMA = auto()
    SEMICOLON = auto()
    UNKNOWN = auto()
    """One character that starts no token."""


class Token(NamedTuple):
    kind: Kind
    text: str
    start: int
    """Its offset in the formula."""


# Names may hold almost any character beyond ASCII. Those left out are typographers' forms of
# spaces, quotes and operators, which get into formulas by mistake.
_WIDE = r"[^\x00-\xa0\xd7\xf7\u2013\u2014\u2018\u2019\u201c\u201d\u2212\u2260\u2264\u2265]"
_IN_NAME = rf"(?:[\w.\\?]|{_WIDE})"
_NAME = rf"(?![0-9.?]){_IN_NAME}++"
_COLUMN = r"\$?(?ai:[A-W][A-Z]{2}|X[A-E][A-Z]|XF[A-D]|[A-Z]{1,2})"
_ROW = r"\$?0*(?a:10[0-3]\d{4}|104[0-7]\d{3}|1048[0-4]\d\d|10485[0-6]\d|104857[0-6]|[1-9]\d{0,5})"
_CELL = _COLUMN + _ROW
_TO = "[:]"
_AREA = (
    rf"(?:{_CELL}(?:{_TO}{_CELL})?|{_COLUMN}{_TO}{_COLUMN}|{_ROW}{_TO}{_ROW})(?!{_IN_NAME}|[(\[!])"
)
_SHEET = r"[\w.\x80-\U0010ffff]++"
_SHEETS = rf"(?:(?!{_CELL}:){_SHEET}:)?{_SHEET}"
_PREFIX = rf"(?:'(?:[^']|'')++'|(?:\[[^\[\]]++\])?(?:{_SHEETS})?)!"
_IN_BRACKETS = r"(?:[^\[\]']|'.)"
_BRACKETS = rf"\[(?:{_IN_BRACKETS}|\[{_IN_BRACKETS}*+\])*+\]"
_ERRORS = (
    r"(?i:#(?:NULL!|DIV/0!|VALUE!|REF!|NAME\?|NUM!|N/A|GETTING_DATA|SPILL!|CALC!|FIELD!|BLOCKED!"
    r"|CONNECT!|BUSY!|UNKNOWN!|EXTERNAL!|PYTHON!|TIMEOUT!))"
)
_PATTERNS = {
    Kind.OPERATOR: r"<>|<=|>=|[-+*/^&=<>%:@]|(?<=[\w)\]])#(?![A-Za-z])",
    Kind.COMMA: ",",
    Kind.CLOSE: r"\)",
    Kind.OPEN: r"\(",
    Kind.SPACE: r"[ \t\r\n]+",
    Kind.TEXT: r'"(?:[^"]|"")*+"',
    Kind.REFERENCE: rf"(?:{_PREFIX})?{_AREA}",
    Kind.ERROR: rf"(?:\[[0-9]+\])?#REF!(?:#REF!|{_AREA}|{_NAME})|(?:{_PREFIX})?{_ERRORS}",
    Kind.FUNCTION: rf"(?:{_PREFIX})?{_NAME}\(",
    Kind.BOOLEAN: rf"(?i:TRUE|FALSE)(?!{_IN_NAME}|[\[!])",
    Kind.TABLE: rf"(?:{_PREFIX})?{_NAME}{_BRACKETS}|(?!{_PREFIX}){_BRACKETS}",
    Kind.NAME: rf"{_PREFIX}(?:{_NAME}|'(?:[^']|'')++')|{_NAME}",
    Kind.NUMBER: r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[Ee][-+]?[0-9]+)?",
    Kind.OPEN_ARRAY: r"\{",
    Kind.CLOSE_ARRAY: r"\}",
    Kind.SEMICOLON: ";",
    Kind.UNKNOWN: ".",
}
_KINDS = list(_PATTERNS)
_LEADING_PREFIX = re.compile(_PREFIX)


def tokenize(formula: str, *, is_typed: bool = False) -> list[Token]:
    """Return a formula's tokens. A leading `=` is an operator like any other.

    If it `is_typed` rather than stored, a reference may have dots that trim it, as `A:.A` has.
    """
    pattern = _pattern(is_typed and (".:" in formula or ":." in formula))
    return [
        Token(_KINDS[(match.lastindex or 0) - 1], match[0], match.start())
        for match in pattern.finditer(formula)
    ]


def split_prefix(token: Token) -> tuple[str, str]:
    """Return the part of a token that names its workbook and sheet, with the `!`, and the rest."""
    match = _LEADING_PREFIX.match(token.text) if "!" in token.text else None
    end = match.end() if match else 0
    return token.text[:end], token.text[end:]


def function_name(token: Token) -> str:
    """Return a function's name in capitals, without a prefix such as `_xlfn.`."""
    return re.sub(r"^(?:_XL\w+\.)+", "", split_prefix(token)[1].upper()).removesuffix("(")


def builtin_name(token: Token) -> str | None:
    """Return the name of the function that a token calls, if it is one of Excel's own."""
    if token.kind is not Kind.FUNCTION:
        return None
    name = token.text[:-1].upper().removeprefix("_XLFN.").removeprefix("_XLWS.")
    return name if name in SIGNATURES else None


def texts_in(formula: str) -> list[str]:
    """Return what each text in quotes says."""
    tokens = tokenize(formula) if '"' in formula else ()
    return [text_value(each) for each in tokens if each.kind is Kind.TEXT]


def text_value(token: Token) -> str:
    """Return what a text token says, without its quotes."""
    return token.text[1:-1].replace('""', '"')


@cache
def _pattern(with_trimming: bool) -> re.Pattern[str]:
    patterns = dict(_PATTERNS)
    if with_trimming:
        area = _AREA.replace(_TO, r"\.?:\.?")
        patterns[Kind.REFERENCE] = rf"(?:{_PREFIX})?{area}"
    return re.compile("|".join(f"({each})" for each in patterns.values()), re.DOTALL)
