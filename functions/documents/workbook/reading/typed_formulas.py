"""Shows a stored formula as Excel's formula bar does. Typed again, it means the same."""

import re
from collections.abc import Iterator

from functions.documents.opc.xml import Element, is_true
from functions.documents.workbook.book import Book, Cell
from functions.documents.workbook.dynamic_arrays import DynamicArrays
from functions.documents.workbook.formulas.intersections import intersections_in
from functions.documents.workbook.formulas.spelling import (
    FUNCTION_AS_VALUE,
    TRIM_OPERATORS,
    functions_as_values,
)
from functions.documents.workbook.formulas.structured import THIS_ROW, table_reference_of
from functions.documents.workbook.formulas.tokens import Kind, Token, split_prefix, tokenize
from functions.documents.workbook.formulas.tree import (
    Node,
    Splice,
    expressions_in,
    operands_of,
    parse,
    spliced,
    unwrapped,
)
from functions.documents.workbook.formulas.variables import OPTIONAL_VARIABLE, VARIABLE
from functions.documents.workbook.formulas.vocabulary import Vocabulary
from functions.documents.workbook.tables import Table

_CELLS = (Kind.REFERENCE, Kind.NAME)
_SIMPLE_COLUMN = re.compile(r"\[(\w+)\]")


def typed_formula(book: Book, cell: Cell) -> str | None:
    """Return a cell's formula with its `=`, or in braces if it is an array of a fixed size."""
    if cell.formula is None:
        return None
    if (kind := cell.formula.get("t")) == "dataTable":
        return _data_table(cell.formula)
    vocabulary = book.package.view(Vocabulary)
    text = (book.formula_of(cell) or "").removeprefix("=")
    if kind != "array":
        starts = [
            x.operand[0].start for x in intersections_in(text, vocabulary, cell.sheet).implicit
        ]
        text = spliced(text, [Splice(each, each, "@") for each in starts])
    text = typed_text(book, text, cell.sheet, book.table_at(cell.place))
    is_fixed = kind == "array" and not book.package.view(DynamicArrays).is_dynamic(cell.element)
    return f"{{={text}}}" if is_fixed else f"={text}"


def typed_text(
    book: Book, stored: str, sheet: str | None = None, table: Table | None = None
) -> str:
    """Return a formula's text without what a file adds to it. `table` is the one that it is in."""
    if "_xl" not in stored and "[" not in stored:
        return stored
    whole = parse(tokenize(stored))
    passed = functions_as_values(whole, book.package.view(Vocabulary), sheet or "")
    splices = [Splice.of(x, x.text[len(FUNCTION_AS_VALUE) :]) for x in passed if x.text[0] == "_"]
    for operand in (x for each in expressions_in(whole) for x in operands_of(each)):
        as_operator = _as_operator(operand[0]) if len(operand) == 1 else []
        splices += as_operator or [each for node in operand for each in _typed(node, table)]
    return spliced(stored, splices)


def _typed(node: Node, table: Table | None) -> Iterator[Splice]:
    token = node.token
    if node.function:
        yield Splice.of(token, f"{node.function}(")
    elif token.kind is Kind.TABLE:
        yield Splice.of(token, _structured(token, table))
    elif token.text.startswith(VARIABLE):
        yield Splice.of(token, token.text.removeprefix(VARIABLE))
    elif token.text.startswith(OPTIONAL_VARIABLE):
        yield Splice.of(token, f"[{token.text.removeprefix(OPTIONAL_VARIABLE)}]")


def _as_operator(call: Node) -> list[Splice]:
    """Return the changes that show a call as `@A:A`, `A2#` or `A:.A`, if it stands for one."""
    if len(call.arguments) != 1 or not (argument := call.arguments[0]):
        return []
    if call.function == "SINGLE":
        has_operator = any(x.is_arithmetic or x.function == "SINGLE" for x in argument)
        return unwrapped(call, "@(", ")") if has_operator else unwrapped(call, "@")
    token = argument[0].token
    if len(argument) > 1 or argument[0].end != call.end - 1:
        return []
    if call.function == "ANCHORARRAY" and token.kind in _CELLS and ":" not in token.text:
        return unwrapped(call, after="#")
    prefix, cells = split_prefix(token)
    if call.function in TRIM_OPERATORS and token.kind is Kind.REFERENCE and ":" in cells:
        trimmed = prefix + cells.replace(":", TRIM_OPERATORS[call.function])
        return [Splice(call.start, call.end, trimmed)]
    return []


def _structured(token: Token, own: Table | None) -> str:
    reference = table_reference_of(token)
    if token.text == f"{reference.table}[]":
        return reference.table
    if reference.items != (THIS_ROW,) or not reference.table:
        return token.text
    columns = reference.column_range
    if simple := _SIMPLE_COLUMN.fullmatch(columns):
        columns = simple[1]
    is_own = own is not None and own.name == reference.table and not str(reference.scope)
    return f"[@{columns}]" if is_own else f"{reference.scope}{reference.table}[@{columns}]"


def _data_table(formula: Element) -> str:
    """Return what Excel shows for a data table: its input cells for a row and for a column."""
    first, second = formula.get("r1", ""), formula.get("r2", "")
    if is_true(formula.get("dt2D")):
        return f"{{=TABLE({first},{second})}}"
    return f"{{=TABLE({first},)}}" if is_true(formula.get("dtr")) else f"{{=TABLE(,{first})}}"
