"""Parses a formula as a file stores it, to say why Excel would not open it."""

import re
from dataclasses import dataclass

from functions.documents.workbook.formulas.arguments import MOST_ARGUMENTS, arguments_wanted
from functions.documents.workbook.formulas.references import Scope
from functions.documents.workbook.formulas.structured import is_abbreviated, table_reference_of
from functions.documents.workbook.formulas.tokens import Kind, Token, text_value, tokenize
from functions.documents.workbook.strings import length_of
from ontology.errors import counted

_LONGEST_FORMULA, _LONGEST_TEXT, _DEEPEST_CALL = 8192, 255, 65
_RANGES = (Kind.REFERENCE, Kind.TABLE, Kind.NAME, Kind.ERROR)
_CONSTANTS = (Kind.NUMBER, Kind.TEXT, Kind.BOOLEAN, Kind.ERROR)
_OPENINGS = (Kind.FUNCTION, Kind.OPEN)
_NOT_TYPED = re.compile(r"_xl(?:fn|ws|pm|op|eta|udf)\.|(?<![\w.])[\w.]++\[\[#This Row\],")
"""What a file adds to a formula as Excel shows it, and the limit on its length leaves out."""
_UNQUOTED_SHEET = re.compile(r"(?<![^=(,+*/&<>^;])\s*+([^=(,+*/&<>^;!'\"]++)!")
_RANGE_MEND = "Write a range like A1:B2, and a time as TIME(9,30,0)"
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


def syntax_error(formula: str, *, is_name: bool = False) -> str | None:
    """Return what is wrong with a formula, where, and the likely mend. Return None if it parses.

    The formula may have its leading `=`. `is_name` says that it defines a name or a chart's
    source, which may list ranges without brackets. The result is one or two whole sentences.
    """
    start = 1 if formula.startswith("=") else 0
    if not formula[start:].strip():
        return "The formula is empty."
    if (length := length_of(_NOT_TYPED.sub("", formula[start:]))) > _LONGEST_FORMULA:
        return (
            f"The formula has {length:,} characters, and the limit is {_LONGEST_FORMULA:,}. "
            "Split it over several cells."
        )
    try:
        _Parser(formula, is_name).parse(tokenize(formula)[start:])
    except _Mistake as mistake:
        return str(mistake)
    return None


class _Mistake(Exception):
    """The first thing that is wrong with a formula."""


@dataclass
class _Bracket:
    """A call or a group that has not been closed yet."""

    opening: Token
    calls: int
    """How many calls are open, with this one."""
    commas: int = 0

    @property
    def is_call(self) -> bool:
        return self.opening.kind is Kind.FUNCTION


class _Parser:
    """Checks that operands and operators alternate. A stack of brackets stands in for recursion."""

    def __init__(self, formula: str, is_name: bool) -> None:
        self._formula, self._is_name = formula, is_name
        self._open: list[_Bracket] = []
        self._last: Token | None = None
        self._has_operand = False

    def parse(self, tokens: list[Token]) -> None:
        stream = (each for each in tokens if each.kind is not Kind.SPACE)
        for token in stream:
            if self._has_operand:
                self._after_operand(token)
            elif token.kind is Kind.OPEN_ARRAY:
                inside = [token]
                while inside[-1].kind is not Kind.CLOSE_ARRAY and (each := next(stream, None)):
                    inside.append(each)
                self._array(inside)
                token = inside[-1]
            else:
                self._operand(token)
            self._last = token
        if self._last and not self._has_operand and self._last.kind is Kind.OPERATOR:
            raise _mistake(self._last, "has nothing after it", "Add a value, or remove it")
        if self._open:
            raise _mistake(self._open[-1].opening, "is never closed", "Add a )")
        if self._last and not self._has_operand:
            raise self._unexpected(self._last)

    def _operand(self, token: Token) -> None:
        """Take a token where a value should start."""
        last = self._last
        if last and self._joins_ranges(last) and token.kind not in (*_RANGES, *_OPENINGS):
            raise _mistake(token, f"follows {last.text!r} but is not a range", _RANGE_MEND)
        if token.kind in _OPENINGS:
            self._enter(token)
        elif token.kind in (*_RANGES, *_CONSTANTS):
            _check_operand(token)
            self._has_operand = True
        elif token.kind in (Kind.COMMA, Kind.CLOSE) and self._is_at_an_argument():
            self._has_operand = True  # An argument may be left out.
            self._after_operand(token)
        elif token.text == "@":
            raise _mistake(token, "is not stored in a file", "Write _xlfn.SINGLE(...) for it")
        elif token.text not in ("+", "-"):
            raise self._unexpected(token)

    def _after_operand(self, token: Token) -> None:
        """Take a token that follows a complete value."""
        last = self._last or token
        is_range = last.kind in (*_RANGES, Kind.CLOSE)
        is_adjacent = last.start + len(last.text) == token.start
        if token.kind is Kind.CLOSE and self._open:
            self._leave(self._open.pop())
        elif token.kind is Kind.COMMA:
            self._comma(token, is_range)
        elif token.text == "#":
            raise _mistake(token, "is not stored in a file", "Write _xlfn.ANCHORARRAY(A2) for A2#")
        elif token.text == ":" and not is_range:
            raise _mistake(token, "does not follow a range", _RANGE_MEND)
        elif token.kind is Kind.OPERATOR and token.text != "@":
            self._has_operand = token.text == "%"
        elif token.kind is Kind.OPEN and last.kind in (Kind.CLOSE, Kind.REFERENCE) and is_adjacent:
            self._enter(token._replace(kind=Kind.FUNCTION))  # It calls the result of a LAMBDA.
        elif is_range and not is_adjacent and token.kind in (*_RANGES, *_OPENINGS):
            self._check_intersection(last, token)
            self._has_operand = False
            self._operand(token)
        else:
            raise self._unexpected(token)

    def _check_intersection(self, left: Token, right: Token) -> None:
        """Tell the space in a sheet's name from the one that intersects two ranges."""
        if left.kind is Kind.NAME and "!" not in left.text and right.kind in _RANGES:
            sheet, mark, _ = right.text.partition("!")
            if mark and sheet[:1] not in ("'", "#", "["):
                raise self._unexpected(right)

    def _enter(self, token: Token) -> None:
        calls = self._open[-1].calls if self._open else 0
        if token.kind is Kind.FUNCTION:
            calls += 1
        if calls > _DEEPEST_CALL:
            raise _mistake(token, "is inside over 64 other calls", "Split it over several cells")
        self._open.append(_Bracket(token, calls))
        self._has_operand = False

    def _leave(self, bracket: _Bracket) -> None:
        opening = bracket.opening
        given = 0 if self._last is opening else bracket.commas + 1
        if wanted := arguments_wanted(opening.text.removesuffix("("), given):
            fault = f"has {counted(given, 'argument')}, and takes {wanted}"
            raise _mistake(opening, fault, "Check its commas and brackets")

    def _comma(self, token: Token, follows_range: bool) -> None:
        if self._open and (call := self._open[-1]).is_call:
            call.commas += 1
            if call.commas >= MOST_ARGUMENTS:
                raise _mistake(call.opening, "has over 255 arguments", "Give it a range instead")
        elif not follows_range or not (self._open or self._is_name):
            mend = "Check the brackets, and write a number as 1234.5"
            raise _mistake(token, "is outside any function's brackets", mend)
        self._has_operand = False

    def _array(self, tokens: list[Token]) -> None:
        """Take the tokens from a { to its }."""
        if tokens[-1].kind is not Kind.CLOSE_ARRAY:
            raise _mistake(tokens[0], "is never closed", "Add a }")
        widths, needs_value = [0], True
        for token, following in zip(tokens[1:], [*tokens[2:], tokens[-1]], strict=True):
            if needs_value and token.text in ("-", "+") and following.kind is Kind.NUMBER:
                continue
            if needs_value and token.kind in _CONSTANTS:
                _check_operand(token)
                widths[-1] += 1
            elif needs_value or token.kind not in (Kind.COMMA, Kind.SEMICOLON, Kind.CLOSE_ARRAY):
                mend = "Between { and }, write only constants, as in {1,2;3,4}"
                raise _mistake(token, "is unexpected", mend)
            elif token.kind is Kind.SEMICOLON:
                widths.append(0)
            needs_value = not needs_value
        if len(set(widths)) > 1:
            raise _mistake(tokens[0], "has rows of different lengths", "Make them equally long")
        self._has_operand = True

    def _is_at_an_argument(self) -> bool:
        is_after_operator = self._last is not None and self._last.kind is Kind.OPERATOR
        return bool(self._open) and self._open[-1].is_call and not is_after_operator

    def _joins_ranges(self, token: Token) -> bool:
        is_in_call = bool(self._open) and self._open[-1].is_call
        return token.text == ":" or (token.kind is Kind.COMMA and not is_in_call)

    def _unexpected(self, token: Token) -> _Mistake:
        for start in (token.start - 1, token.start):
            pair = self._formula[max(start, 0) : start + 2]
            if len(pair) == 2 and pair in _MENDS:
                return _mistake(Token(token.kind, pair, start), "is no operator", _MENDS[pair])
        for match in _UNQUOTED_SHEET.finditer(self._formula):
            if match.start(1) <= token.start < match.end() and not match[1].isidentifier():
                name = Token(Kind.NAME, match[1], match.start(1))
                return _mistake(name, "needs quotes", f"Write {Scope(match[1])}")
        if token.text in _MENDS:
            return _mistake(token, "is unexpected", _MENDS[token.text])
        if token.kind is Kind.UNKNOWN or (token.kind is Kind.CLOSE and not self._open):
            return _mistake(token, "is unexpected", "Remove it")
        if self._has_operand:
            return _mistake(token, "is unexpected", "Put an operator or a comma before it")
        return _mistake(token, "is unexpected", "Put a value before it, or remove it")


def _check_operand(token: Token) -> None:
    if token.kind is Kind.TEXT and length_of(text_value(token)) > _LONGEST_TEXT:
        raise _mistake(token, "is a text of over 255 characters", "Join shorter ones with &")
    if token.kind is Kind.NUMBER and float(token.text) == float("inf"):
        raise _mistake(token, "is too large a number", "Write it as text, in quotes")
    if token.kind is Kind.TABLE and is_abbreviated(token):
        reference = table_reference_of(token)
        stored = reference._replace(table=reference.table or "TableName")
        raise _mistake(token, "is not stored in a file", f"Write {stored}")


def _mistake(token: Token, fault: str, mend: str) -> _Mistake:
    text = token.text if len(token.text) <= 40 else f"{token.text[:37]}..."
    return _Mistake(f"{text!r} at character {token.start + 1:,} {fault}. {mend}.")
