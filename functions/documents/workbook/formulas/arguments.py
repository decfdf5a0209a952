"""Finds calculated values in places where Excel takes only cells, as in `COUNTIF(YEAR(A:A),1)`."""

from collections.abc import Sequence

from functions.documents.workbook.formulas.mistakes import Mistake
from functions.documents.workbook.formulas.signatures import SIGNATURES, Parameter
from functions.documents.workbook.formulas.tokens import Kind, Token, builtin_name
from functions.documents.workbook.formulas.tree import Expression, nodes_in, parse

_MENDS = {
    "To count calculated values, write it like SUMPRODUCT(--(YEAR(A2:A9)=2024))": (
        "COUNTIF COUNTIFS COUNTBLANK"
    ),
    "To add up by a calculation, write it like SUMPRODUCT((YEAR(A2:A9)=2024)*B2:B9)": (
        "SUMIF SUMIFS"
    ),
    "To select by a calculation, write it like MAX(FILTER(B2:B9,YEAR(A2:A9)=2024))": (
        "AVERAGEIF AVERAGEIFS MAXIFS MINIFS"
    ),
    "Put the values in cells, and give it those": (
        "AREAS CELL COLUMN OFFSET RANK RANK.AVG RANK.EQ ROW SUBTOTAL"
    ),
}
_TAKING_CELLS = {name: mend for mend, names in _MENDS.items() for name in names.split()}
_MAY_RETURN_CELLS = """ANCHORARRAY CHOOSE DROP IF IFERROR IFNA IFS INDEX INDIRECT LAMBDA LET OFFSET
    REDUCE SINGLE SWITCH TAKE TRIMRANGE XLOOKUP _TRO_ALL _TRO_LEADING _TRO_TRAILING"""
_RETURNING_VALUES = SIGNATURES.keys() - _MAY_RETURN_CELLS.split()
_CONSTANTS = (Kind.NUMBER, Kind.TEXT, Kind.BOOLEAN, Kind.OPEN_ARRAY)


def check_cell_arguments(tokens: Sequence[Token]) -> None:
    """Raise `Mistake` if a function that takes only cells is given what cannot be cells."""
    if not any(builtin_name(each) in _TAKING_CELLS for each in tokens):
        return
    for call in nodes_in(parse(tokens)):
        if (name := call.function or "") not in _TAKING_CELLS:
            continue
        for index, argument in enumerate(call.arguments):
            if SIGNATURES[name].parameter(index) is Parameter.RANGE and _is_value(argument):
                fault = f"takes only cells as its argument {index + 1}, and was given values"
                raise Mistake(call.token, fault, _TAKING_CELLS[name])


def _is_value(expression: Expression) -> bool:
    while len(expression) == 1 and expression[0].token.kind is Kind.OPEN:
        expression = expression[0].arguments[0]
    if expression and expression[0].token.text == "+":  # It leaves cells as they are.
        expression = expression[1:]
    return any(
        node.token.kind in _CONSTANTS
        or node.function in _RETURNING_VALUES
        or (node.is_arithmetic and node.token.text != "@")
        for node in expression
    )
