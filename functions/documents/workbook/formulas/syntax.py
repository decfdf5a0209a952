"""Parses a formula, to say why Excel would not accept it."""

import re
from dataclasses import dataclass

from functions.documents.workbook.formulas.arguments import check_cell_arguments
from functions.documents.workbook.formulas.mistakes import WORDS_AS_OPERATORS, Mistake, unexpected
from functions.documents.workbook.formulas.signatures import MOST_ARGUMENTS, SIGNATURES
from functions.documents.workbook.formulas.structured import (
    ADJACENT_ITEMS,
    is_abbreviated,
    lists_columns,
    table_reference_of,
)
from functions.documents.workbook.formulas.tokens import (
    Kind,
    Token,
    builtin_name,
    text_value,
    tokenize,
)
from functions.documents.workbook.strings import length_of
from ontology.errors import counted

_LONGEST_FORMULA, _LONGEST_TEXT, _DEEPEST_CALL = 8192, 255, 65
_RANGES = (Kind.REFERENCE, Kind.TABLE, Kind.NAME, Kind.ERROR)
_CONSTANTS = (Kind.NUMBER, Kind.TEXT, Kind.BOOLEAN, Kind.ERROR)
_OPENINGS = (Kind.FUNCTION, Kind.OPEN)
_NOT_TYPED = re.compile(r"_xl(?:fn|ws|pm|op|eta|udf)\.|(?<![\w.])[\w.]++\[\[#This Row\],")
"""What a file adds to a formula as Excel shows it, and the limit on its length leaves out."""
_R1C1 = re.compile(r"R\d+C\d+|R(?:\d*C)?\[-?\d+\]", re.IGNORECASE)
_RANGE_MEND = "Write a range like A1:B2, and a time as TIME(9,30,0)"


def syntax_error(formula: str, *, is_name: bool = False) -> str | None:
    """Return what is wrong with a stored formula, in whole sentences, or None if it parses."""
    try:
        checked_tokens(formula, is_name=is_name)
    except Mistake as mistake:
        return str(mistake)
    return None


def checked_tokens(formula: str, *, is_name: bool = False, is_typed: bool = False) -> list[Token]:
    """Return a formula's tokens after any leading `=`. Raise `Mistake` if it does not parse.

    `is_name` says that it defines a name or a chart's source, which may list ranges without
    brackets. `is_typed` allows what Excel shows but never stores, such as `A2#`.
    """
    start = 1 if formula.startswith("=") else 0
    if not formula[start:].strip():
        raise Mistake(None, "is empty", "To empty a cell, give None")
    if len(formula) * 2 > _LONGEST_FORMULA:
        _check_length(formula[start:])
    tokens = tokenize(formula, is_typed=is_typed)[start:]
    _Parser(formula, is_name, is_typed).parse(tokens)
    check_cell_arguments(tokens)
    return tokens


def _check_length(formula: str) -> None:
    if (length := length_of(_NOT_TYPED.sub("", formula))) > _LONGEST_FORMULA:
        fault = f"has {length:,} characters, and the limit is {_LONGEST_FORMULA:,}"
        raise Mistake(None, fault, "Split it over several cells")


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

    def __init__(self, formula: str, is_name: bool, is_typed: bool) -> None:
        self._formula, self._is_name, self._is_typed = formula, is_name, is_typed
        self._open: list[_Bracket] = []
        self._last: Token | None = None
        self._has_operand = False
        self._has_closed_a_group = False
        """Whether the last `)` ended a group, rather than a call."""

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
            raise Mistake(self._last, "has nothing after it", "Add a value, or remove it")
        if self._open:
            raise Mistake(self._open[-1].opening, "is never closed", "Add a )")
        if self._last and not self._has_operand:
            raise self._unexpected(self._last)

    def _operand(self, token: Token) -> None:
        """Take a token where a value should start."""
        last = self._last
        if last and self._joins_ranges(last) and token.kind not in (*_RANGES, *_OPENINGS):
            raise Mistake(token, f"follows {last.text!r} but is not a range", _RANGE_MEND)
        if token.kind in _OPENINGS:
            self._enter(token)
        elif token.kind in (*_RANGES, *_CONSTANTS):
            _check_operand(token)
            if token.kind is Kind.TABLE:
                _check_structured(token, self._is_typed)
            if token.text.startswith("!") and self._is_typed and not self._is_name:
                raise Mistake(token, "has no sheet before its !", "To negate it, use NOT(a)")
            self._has_operand = True
        elif token.kind in (Kind.COMMA, Kind.CLOSE) and self._is_at_an_argument():
            self._has_operand = True  # An argument may be left out.
            self._after_operand(token)
        elif token.text == "@" and not self._is_typed:
            raise Mistake(token, "is not stored in a file", "Write _xlfn.SINGLE(...) for it")
        elif token.text[0] in "<>" and self._is_at_an_argument():
            mend = 'Write a criterion as text, like ">5" or ">"&B1'
            raise Mistake(token, "has nothing before it", mend)
        elif token.text not in ("+", "-", "@") or (last and last.text == "@"):
            raise self._unexpected(token)

    def _after_operand(self, token: Token) -> None:
        """Take a token that follows a complete value."""
        last = self._last or token
        is_range = last.kind in (*_RANGES, Kind.CLOSE) or last.text == "#"
        is_adjacent = last.start + len(last.text) == token.start
        if token.kind is Kind.CLOSE and self._open:
            self._leave(self._open.pop())
        elif token.kind is Kind.COMMA:
            self._comma(token, is_range)
        elif token.text == "#":
            self._check_spill(token, last)
        elif token.text == ":" and not is_range:
            raise Mistake(token, "does not follow a range", _RANGE_MEND)
        elif token.kind is Kind.OPERATOR and token.text != "@":
            self._has_operand = token.text == "%"
        elif token.kind is Kind.OPEN and last.kind in (Kind.CLOSE, Kind.REFERENCE) and is_adjacent:
            self._call_result(token)
        elif is_range and not is_adjacent and token.kind in (*_RANGES, *_OPENINGS):
            self._check_intersection(last, token)
            self._has_operand = False
            self._operand(token)
        else:
            raise self._unexpected(token)

    def _call_result(self, bracket: Token) -> None:
        """Take the bracket with which a value calls its LAMBDA, as in `LAMBDA(x,x+1)(2)`."""
        if self._has_closed_a_group and "LAMBDA(" not in self._formula.upper():
            raise Mistake(bracket, "follows another bracket", "Multiply with *")
        self._enter(bracket._replace(kind=Kind.FUNCTION))

    def _check_spill(self, mark: Token, last: Token) -> None:
        if not self._is_typed:
            raise Mistake(mark, "is not stored in a file", "Write _xlfn.ANCHORARRAY(A2) for A2#")
        is_trimmed = ":." in last.text or ".:" in last.text
        if last.kind not in (*_RANGES, Kind.CLOSE) or is_trimmed:
            raise Mistake(mark, "does not follow a cell", "Write A2# for all that A2 spills")

    def _check_intersection(self, left: Token, right: Token) -> None:
        """Tell a space in a sheet's name, or after a function's, from one that intersects."""
        if self._is_typed and right.kind is Kind.OPEN and left.text.upper() in SIGNATURES:
            raise Mistake(left, "has a space before its bracket", f"Write {left.text.upper()}(")
        for each in (left, right):
            if self._is_typed and (mend := WORDS_AS_OPERATORS.get(each.text.upper())):
                raise Mistake(each, "is no operator", mend)
        if left.kind is Kind.NAME and "!" not in left.text and right.kind in _RANGES:
            sheet, mark, _ = right.text.partition("!")
            if mark and sheet[:1] not in ("'", "#", "["):
                raise self._unexpected(right)

    def _enter(self, token: Token) -> None:
        calls = self._open[-1].calls if self._open else 0
        if token.kind is Kind.FUNCTION:
            calls += 1
        if calls > _DEEPEST_CALL:
            raise Mistake(token, "is inside over 64 other calls", "Split it over several cells")
        self._open.append(_Bracket(token, calls))
        self._has_operand = False

    def _leave(self, bracket: _Bracket) -> None:
        opening, self._has_closed_a_group = bracket.opening, not bracket.is_call
        given = 0 if self._last is opening else bracket.commas + 1
        signature = SIGNATURES.get(builtin_name(opening) or "")
        if signature is None or not (self._is_typed or opening.text.startswith(signature.prefix)):
            return  # Without its prefix, the name of a newer function may be a macro's.
        if wanted := signature.arguments_wanted(given):
            fault = f"has {counted(given, 'argument')}, and takes {wanted}"
            raise Mistake(opening, fault, "Check its commas and brackets")

    def _comma(self, token: Token, follows_range: bool) -> None:
        if self._open and (call := self._open[-1]).is_call:
            call.commas += 1
            if call.commas >= MOST_ARGUMENTS:
                raise Mistake(call.opening, "has over 255 arguments", "Give it a range instead")
        elif not follows_range or not (self._open or self._is_name):
            mend = "Check the brackets, and write a number as 1234.5"
            raise Mistake(token, "is outside any function's brackets", mend)
        self._has_operand = False

    def _array(self, tokens: list[Token]) -> None:
        """Take the tokens from a { to its }."""
        if tokens[-1].kind is not Kind.CLOSE_ARRAY:
            raise Mistake(tokens[0], "is never closed", "Add a }")
        widths, needs_value = [0], True
        for token, following in zip(tokens[1:], [*tokens[2:], tokens[-1]], strict=True):
            if needs_value and token.text in ("-", "+") and following.kind is Kind.NUMBER:
                continue
            if needs_value and token.kind in _CONSTANTS:
                _check_operand(token)
                widths[-1] += 1
            elif needs_value or token.kind not in (Kind.COMMA, Kind.SEMICOLON, Kind.CLOSE_ARRAY):
                mend = "Between { and }, write only constants, as in {1,2;3,4}"
                raise Mistake(token, "is unexpected", mend)
            elif token.kind is Kind.SEMICOLON:
                widths.append(0)
            needs_value = not needs_value
        if len(set(widths)) > 1:
            raise Mistake(tokens[0], "has rows of different lengths", "Make them equally long")
        self._has_operand = True

    def _is_at_an_argument(self) -> bool:
        is_after_operator = self._last is not None and self._last.kind is Kind.OPERATOR
        return bool(self._open) and self._open[-1].is_call and not is_after_operator

    def _joins_ranges(self, token: Token) -> bool:
        is_in_call = bool(self._open) and self._open[-1].is_call
        return token.text == ":" or (token.kind is Kind.COMMA and not is_in_call)

    def _unexpected(self, token: Token) -> Mistake:
        if token.kind is Kind.UNKNOWN or (token.kind is Kind.CLOSE and not self._open):
            return unexpected(self._formula, token, "Remove it")
        if self._has_operand:
            return unexpected(self._formula, token, "Put an operator or a comma before it")
        return unexpected(self._formula, token, "Put a value before it, or remove it")


def _check_operand(token: Token) -> None:
    if token.kind is Kind.TEXT and length_of(text_value(token)) > _LONGEST_TEXT:
        raise Mistake(token, "is a text of over 255 characters", "Join shorter ones with &")
    if token.kind is Kind.NUMBER and float(token.text) == float("inf"):
        raise Mistake(token, "is too large a number", "Write it as text, in quotes")
    if token.kind in (Kind.NAME, Kind.TABLE) and _R1C1.fullmatch(token.text):
        raise Mistake(token, "is in the R1C1 style", "Write a cell like B2 or $B$2")


def _check_structured(token: Token, is_typed: bool) -> None:
    reference = table_reference_of(token)
    if len(reference.columns) > 2 or lists_columns(token):
        mend = "Write [[First]:[Last]] for adjacent ones, or join single ones with HSTACK"
        raise Mistake(token, "lists several columns", mend)
    if len(reference.items) > 1 and set(reference.items) not in ADJACENT_ITEMS:
        mend = "Only [#Data] can be joined with [#Headers] or [#Totals]"
        raise Mistake(token, "joins parts of a table that do not adjoin", mend)
    if is_abbreviated(token) and not is_typed:
        stored = reference._replace(table=reference.table or "TableName")
        raise Mistake(token, "is not stored in a file", f"Write {stored}")
