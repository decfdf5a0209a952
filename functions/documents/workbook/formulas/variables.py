"""The variables of LET and LAMBDA, which a file marks with a prefix wherever they are in scope."""

import re
from collections.abc import Iterator, Mapping

from functions.documents.workbook.formulas.mistakes import Mistake
from functions.documents.workbook.formulas.tokens import Kind, Token
from functions.documents.workbook.formulas.tree import Expression, Node

VARIABLE, OPTIONAL_VARIABLE = "_xlpm.", "_xlop."

_PREFIX = re.compile(r"^_xl(?:pm|op)\.", re.IGNORECASE)
_NAME = re.compile(r"(?![0-9.?])[\w.\\?]+")


def stored_variables(whole: Expression) -> Iterator[tuple[Token, str]]:
    """Yield each token that declares or uses a variable, and its stored form.

    Raise `Mistake` if something other than a name stands where a variable is declared.
    """
    pending: list[tuple[Expression, Mapping[str, str]]] = [(whole, {})]
    while pending:
        expression, known = pending.pop()
        for node in expression:
            if known and (stored := _use(node, known)):
                yield node.token, stored
            inner, waiting = dict(known) if node.arguments else {}, {}
            for index, argument in enumerate(node.arguments):
                if _is_declaration(node, index):
                    name, prefix = _declared(node, argument)
                    yield argument[0].token, prefix + name
                    waiting[name.lower()] = name
                    if node.function == "LAMBDA":
                        inner = inner | waiting
                else:
                    pending.append((argument, inner))
                    inner = inner | waiting  # LET's variable is known only after its value.


def _is_declaration(call: Node, index: int) -> bool:
    if index == len(call.arguments) - 1:
        return False
    return call.function == "LAMBDA" or (call.function == "LET" and index % 2 == 0)


def _declared(call: Node, argument: Expression) -> tuple[str, str]:
    """Return the name that an argument declares, and the prefix that it gets there."""
    token = argument[0].token if argument else call.token
    is_optional = call.function == "LAMBDA" and token.text.lower().startswith(("[", "_xlop."))
    name = _PREFIX.sub("", token.text.strip("[] ") if is_optional else token.text)
    if len(argument) != 1 or token.kind is Kind.BOOLEAN or not _NAME.fullmatch(name):
        example = "LET(x,1,x+1)" if call.function == "LET" else "LAMBDA(x,[y],x+y)"
        raise Mistake(token, "stands where a variable's name must", f"Write it like {example}")
    if token.kind is Kind.REFERENCE:
        raise Mistake(token, "is a cell, and cannot name a variable", f"Call it {name}_")
    return name, OPTIONAL_VARIABLE if is_optional else VARIABLE


def _use(node: Node, known: Mapping[str, str]) -> str | None:
    """Return the stored form of a token that is a variable, or a range of two such as `a:b`."""
    if node.function or node.token.kind not in (Kind.NAME, Kind.FUNCTION, Kind.REFERENCE):
        return None
    text = node.token.text.removesuffix("(")
    names = [known.get(_PREFIX.sub("", each).lower()) for each in text.split(":")]
    if not all(names):
        return None
    return ":".join(f"{VARIABLE}{each}" for each in names) + node.token.text[len(text) :]
