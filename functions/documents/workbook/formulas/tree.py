"""Nests a formula's tokens by their brackets, and edits its text by their places."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from functions.documents.workbook.formulas.tokens import Kind, Token, builtin_name

_OPENINGS = (Kind.FUNCTION, Kind.OPEN, Kind.OPEN_ARRAY)


@dataclass(slots=True)
class Node:
    """A token or, if it opens a bracket, all up to the closing one."""

    token: Token
    end: int
    arguments: list["Expression"] = field(default_factory=list)
    """What stands between the commas in its brackets."""
    function: str | None = None
    """The name of the function of Excel's that it calls, in capitals."""

    @property
    def start(self) -> int:
        return self.token.start

    @property
    def is_arithmetic(self) -> bool:
        """Whether it is an operator on values, rather than on ranges."""
        return self.token.kind is Kind.OPERATOR and self.token.text not in (":", "#")


Expression: TypeAlias = list[Node]
"""Operands and operators in the order of the text, without spaces."""


class Splice(NamedTuple):
    """The text that replaces some characters of a formula. With no characters, it is inserted."""

    start: int
    end: int
    text: str = ""

    @classmethod
    def of(cls, token: Token, text: str) -> "Splice":
        return cls(token.start, token.start + len(token.text), text)


def parse(tokens: Iterable[Token]) -> Expression:
    """Return the tree of a formula. Brackets that do not pair are passed over."""
    current = whole = Expression()
    unclosed: list[tuple[Node, Expression]] = []
    for token in tokens:
        kind, end = token.kind, token.start + len(token.text)
        if kind in (Kind.CLOSE, Kind.CLOSE_ARRAY) and unclosed:
            node, current = unclosed.pop()
            node.end = end
        elif kind in (Kind.COMMA, Kind.SEMICOLON) and unclosed:
            unclosed[-1][0].arguments.append(current := [])
        elif kind in _OPENINGS:
            current.append(node := Node(token, end, [[]], builtin_name(token)))
            unclosed.append((node, current))
            current = node.arguments[0]
        elif kind is not Kind.SPACE:
            current.append(Node(token, end))
    return whole


def expressions_in(whole: Expression) -> Iterator[Expression]:
    """Yield an expression and all those inside it."""
    pending = [whole]
    while pending:
        yield (expression := pending.pop())
        pending += [argument for node in expression for argument in node.arguments]


def nodes_in(whole: Expression) -> Iterator[Node]:
    return (node for expression in expressions_in(whole) for node in expression)


def operands_of(expression: Expression) -> list[Expression]:
    """Return what stands between arithmetic operators. `A1:INDEX(B:B,2)` is one operand."""
    operands: list[Expression] = [[]]
    for node in expression:
        if node.is_arithmetic:
            operands.append([])
        else:
            operands[-1].append(node)
    return [each for each in operands if each]


def spliced(formula: str, splices: Iterable[Splice]) -> str:
    """Return a formula with these changes, which do not overlap."""
    pieces, done = [], 0
    for start, end, text in sorted(splices, key=lambda each: (each.start, each.end)):
        pieces += [formula[done:start], text]
        done = end
    return "".join(pieces) + formula[done:]


def unwrapped(call: Node, before: str = "", after: str = "") -> list[Splice]:
    """Return the changes that put other text in place of a call's name and closing bracket."""
    return [Splice.of(call.token, before), Splice(call.end - 1, call.end, after)]
