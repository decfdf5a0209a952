"""Says where a formula is wrong, and what was probably meant."""

import re

from functions.documents.workbook.formulas.references import Scope
from functions.documents.workbook.formulas.tokens import Kind, Token

_UNQUOTED_SHEET = re.compile(r"(?<![^=(,+*/&<>^;])\s*+([^=(,+*/&<>^;!'\"]++)!")
_MENDS = {
    "==": "Compare with a single =",
    "**": "Raise to a power with ^",
    "!=": "Write <> for not equal",
    "=>": "Write >=",
    "=<": "Write <=",
    "><": "Write <>",
    "&&": "Use AND(a,b)",
    "||": "Use OR(a,b)",
    "//": "Use QUOTIENT(a,b)",
    ";": "Separate arguments with commas, and write decimals with a point",
    '"': 'Close the text with ", and write a quote inside it as ""',
    "'": "Put text in double quotes. Single quotes are for a sheet, as in 'My data'!A1",
    "[": "Close it with ], and put ' before any [ ] # or ' in a column's name",
    "$": "Write a number without a currency sign, and a cell like $B$2",
    **dict.fromkeys("\u201c\u201d\u2018\u2019", "Use straight quotes"),
    **dict.fromkeys("\u2013\u2014\u2212", "Subtract with -"),
    "\xd7": "Multiply with *",
    "\xf7": "Divide with /",
    "\xa0": "It is a no-break space: use an ordinary one",
    "\u2260": "Write <>",
    "\u2264": "Write <=",
    "\u2265": "Write >=",
}


class Mistake(Exception):
    """The first thing that is wrong with a formula: where it is, and the likely mend."""

    def __init__(self, token: Token | None, fault: str, mend: str) -> None:
        subject = "The formula"
        if token:
            text = token.text if len(token.text) <= 40 else f"{token.text[:37]}..."
            subject = f"{text!r} at character {token.start + 1:,}"
        super().__init__(f"{subject} {fault}. {mend}{'' if mend.endswith(('.', '?')) else '.'}")


def unexpected(formula: str, token: Token, usual_mend: str) -> Mistake:
    """Return the mistake for a token that is out of place, with a better mend if one is known."""
    for start in (token.start - 1, token.start):
        pair = formula[max(start, 0) : start + 2]
        if len(pair) == 2 and pair in _MENDS:
            return Mistake(Token(token.kind, pair, start), "is no operator", _MENDS[pair])
    for match in _UNQUOTED_SHEET.finditer(formula):
        if match.start(1) <= token.start < match.end() and not match[1].isidentifier():
            name = Token(Kind.NAME, match[1], match.start(1))
            return Mistake(name, "needs quotes", f"Write {Scope(match[1])}")
    return Mistake(token, "is unexpected", _MENDS.get(token.text, usual_mend))
