"""Says where a formula is wrong, and what was probably meant."""

import re
from collections.abc import Iterable

from functions.documents.workbook.formulas.references import Scope
from functions.documents.workbook.formulas.tokens import Kind, Token

WORDS_AS_OPERATORS = {
    "AND": "Use AND(a,b)",
    "OR": "Use OR(a,b)",
    "NOT": "Use NOT(a)",
    "MOD": "Use MOD(a,b)",
    "IF": "Use IF(test,a,b)",
}
_OTHER_OPERATORS = {
    "==": "Compare with a single =",
    "**": "Raise to a power with ^",
    "!=": "Write <> for not equal",
    "=>": "Write >=",
    "=<": "Write <=",
    "><": "Write <>",
    "&&": WORDS_AS_OPERATORS["AND"],
    "||": WORDS_AS_OPERATORS["OR"],
    "//": "Use QUOTIENT(a,b)",
}
_MENDS = {
    **WORDS_AS_OPERATORS,
    "?": WORDS_AS_OPERATORS["IF"],
    ";": "Separate arguments with commas, and write decimals with a point",
    '"': 'Close the text with ", and write a quote inside it as ""',
    "'": "Put text in double quotes. Single quotes are for a sheet, as in 'My data'!A1",
    "[": "Close it with ], and put ' before any [ ] # or ' in a column's name",
    "{": "If it is a placeholder of Python's, put an f before the string",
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
_MENDS_AFTER = {
    "%": "A % divides by 100. For a remainder, use MOD(a,b)",
    "\\": 'Leave out the backslash, and write a quote inside a text as ""',
}
_UNQUOTED_SHEET = re.compile(r"(?<![^=(,+*/&<>^;])\s*+([^=(,+*/&<>^;!'\"]++)!")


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
        if mend := _OTHER_OPERATORS.get(pair := formula[max(start, 0) : start + 2]):
            return Mistake(Token(token.kind, pair, start), "is no operator", mend)
    for match in _UNQUOTED_SHEET.finditer(formula):
        if match.start(1) <= token.start < match.end() and not match[1].isidentifier():
            return _needs_quotes(match[1], match.start(1))
    known = _MENDS.get(token.text.upper().removesuffix("("))
    after = _MENDS_AFTER.get(formula[: token.start].rstrip()[-1:])
    return Mistake(token, "is unexpected", known or after or usual_mend)


def misquoted_sheet(formula: str, sheets: Iterable[str]) -> Mistake | None:
    """Return the mistake of naming one of these sheets without the quotes that it needs."""
    needing_quotes = [each for each in sheets if not re.fullmatch(r"[\w.]+", each)]
    for sheet in sorted(needing_quotes, key=len, reverse=True):
        right = re.compile(re.escape(str(Scope(sheet))), re.IGNORECASE)
        formula = right.sub(lambda match: " " * len(match[0]), formula)
        wrong = re.compile(re.escape(sheet) + "(?:['\"\u2019\u201d]?!|'\\.)", re.IGNORECASE)
        if match := wrong.search(formula):
            return _needs_quotes(sheet, match.start())
    return None


def _needs_quotes(sheet: str, start: int) -> Mistake:
    return Mistake(Token(Kind.NAME, sheet, start), "needs quotes", f"Write {Scope(sheet)}A1")
