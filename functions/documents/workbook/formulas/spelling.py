"""Turns the text of a formula as it is typed into the text that a file stores."""

import re
from collections.abc import Iterator

from functions.documents.workbook.formulas.mistakes import Mistake
from functions.documents.workbook.formulas.references import Scope, name_of, scope_of
from functions.documents.workbook.formulas.signatures import SIGNATURES
from functions.documents.workbook.formulas.structured import TableReference, table_reference_of
from functions.documents.workbook.formulas.tokens import Kind, Token, split_prefix
from functions.documents.workbook.formulas.tree import (
    Expression,
    Node,
    Splice,
    expressions_in,
    nodes_in,
    operands_of,
    unwrapped,
)
from functions.documents.workbook.formulas.variables import stored_variables
from functions.documents.workbook.formulas.vocabulary import Vocabulary
from functions.documents.workbook.tables import Table
from ontology.errors import no_such

SINGLE, FUNCTION_AS_VALUE = "_xlfn.SINGLE(", "_xleta."
TRIM_OPERATORS = {"_TRO_ALL": ".:.", "_TRO_LEADING": ".:", "_TRO_TRAILING": ":."}
WORKBOOK_FILE = re.compile(r".*\.xl[a-z]{1,2}", re.IGNORECASE)

_TAKING_FUNCTIONS = {"BYCOL", "BYROW", "GROUPBY", "LAMBDA", "MAP", "PIVOTBY", "REDUCE", "SCAN"}
_WITH_A_SCOPE = (Kind.REFERENCE, Kind.NAME, Kind.TABLE, Kind.FUNCTION, Kind.ERROR)


class Speller:
    """Spells the formulas of the cells of one sheet, which are all in `table` or all in none."""

    def __init__(self, vocabulary: Vocabulary, sheet: str, table: Table | None) -> None:
        self._vocabulary, self._sheet, self._table = vocabulary, sheet, table
        self.undefined: list[Token] = []
        """The names and functions so far that neither Excel nor the workbook defines."""

    def splices(self, whole: Expression) -> Iterator[Splice]:
        """Yield the changes that give the stored text. Raise `Mistake` if there can be none."""
        special = dict(stored_variables(whole))
        for token in functions_as_values(whole, self._vocabulary, self._sheet):
            if token not in special:
                special[token] = FUNCTION_AS_VALUE + token.text.upper().removeprefix("_XLETA.")
        for expression in expressions_in(whole):
            self._check_spans_of_sheets(expression)
            yield from _operators_as_calls(expression)
            for node in expression:
                if (text := special.get(node.token) or self._spelled(node)) != node.token.text:
                    yield Splice.of(node.token, text)

    def _check_spans_of_sheets(self, expression: Expression) -> None:
        """Refuse `Jan:'My data'!A1`, which a file would take for a range that starts at a name."""
        tokens = [each.token for each in expression]
        for first, colon, last in zip(tokens, tokens[1:], tokens[2:], strict=False):
            is_span = colon.text == ":" and first.kind is Kind.NAME and last.text.startswith("'")
            if is_span and not self._vocabulary.definition(name_of(first), self._sheet):
                span = Scope(first.text, scope_of(last).sheet)
                raise Mistake(first, "is outside the quotes", f"Write {span}")

    def _spelled(self, node: Node) -> str:
        token = node.token
        if node.function:
            return f"{SIGNATURES[node.function].prefix}{node.function}("
        if token.kind not in _WITH_A_SCOPE:
            return token.text.upper() if token.kind is Kind.BOOLEAN else token.text
        prefix, rest = split_prefix(token)
        if token.kind is Kind.ERROR:
            return token.text if prefix or token.text.startswith("#REF!") else token.text.upper()
        prefix = prefix and self._sheets(token, prefix)
        if token.kind is Kind.REFERENCE:
            return _range(prefix, rest.upper())
        if token.kind is Kind.TABLE:
            return self._structured(token)
        return prefix + self._name(token, rest)

    def _sheets(self, token: Token, prefix: str) -> str:
        """Return what precedes the `!`, as the workbook spells it, in quotes if it needs them."""
        scope = scope_of(token)
        if scope.book is not None or not scope.sheet:
            return prefix
        first = self._sheet_named(token, scope.sheet)
        found = Scope(first, scope.last_sheet and self._sheet_named(token, scope.last_sheet))
        return prefix if found == scope and prefix.startswith("'") else str(found)

    def _sheet_named(self, token: Token, name: str) -> str:
        if (sheet := self._vocabulary.sheet(name)) or WORKBOOK_FILE.fullmatch(name):
            return sheet or name
        sheets = self._vocabulary.book.parts
        raise Mistake(token, "cannot be found", no_such("The workbook", "sheet", name, sheets))

    def _name(self, token: Token, text: str) -> str:
        name, bracket = text.removesuffix("("), "(" if token.kind is Kind.FUNCTION else ""
        if defined := self._vocabulary.definition(name_of(token), self._sheet):
            return defined.name + bracket
        if text != token.text or text.lower().startswith("_xl"):
            return text
        if not bracket and (table := self._vocabulary.book.find_table(name)):
            return f"{table.name}[]"
        self.undefined.append(token)
        return text

    def _structured(self, token: Token) -> str:
        """Return a structured reference with its table's name, and with `@` spelled out."""
        typed = reference = table_reference_of(token)
        if not typed.table:
            if self._table is None:
                mend = (
                    f"The cell is in no table, so write it like Sales{token.text}, or first give "
                    "the table a new column with insert_columns"
                )
                raise Mistake(token, "needs a table's name before it", mend)
            reference = typed._replace(table=self._table.name)
        if typed.scope.book is None and (
            table := self._vocabulary.book.find_table(reference.table)
        ):
            columns = tuple(_column_named(table, each) for each in typed.columns)
            reference = TableReference(table.name, typed.items, columns)
        # Excel keeps the spaces that were typed between the parts.
        is_stored = reference == typed and _unspaced(token.text) == _unspaced(str(reference))
        return token.text if is_stored else str(reference)


def functions_as_values(whole: Expression, vocabulary: Vocabulary, sheet: str) -> list[Token]:
    """Return the names of functions that are passed to another, as in `BYROW(A1:C9,SUM)`."""
    calls = [each for each in nodes_in(whole) if each.token.kind is Kind.FUNCTION]
    if not any(each.function in _TAKING_FUNCTIONS or each.function is None for each in calls):
        return []  # `SUM(Rate)` means a name that is yet to be defined.
    arguments = [x[0].token for call in calls for x in call.arguments if len(x) == 1]
    return [
        token
        for token in arguments
        if token.kind is Kind.NAME
        and (name := token.text.upper().removeprefix("_XLETA.")) in SIGNATURES
        and not vocabulary.definition(name_of(token)._replace(name=name), sheet)
        and not vocabulary.book.find_table(name)
    ]


def _column_named(table: Table, name: str) -> str:
    """Return a column's name as its table spells it. Spaces may have been typed around it."""
    column = table.column_named(name) or table.column_named(name.strip())
    return table.columns[column - table.area.left] if column else name


def _unspaced(text: str) -> str:
    return "".join(text.split())


def _range(prefix: str, cells: str) -> str:
    """Return a reference, which is stored as a call if it is trimmed, as `A:.A` is."""
    for function, operator in TRIM_OPERATORS.items():
        if operator in cells:
            return f"_xlfn.{function}({prefix}{cells.replace('.', '')})"
    return prefix + cells


def _operators_as_calls(expression: Expression) -> Iterator[Splice]:
    """Yield the changes that turn `A2#` and `@A:A` into the calls that a file stores."""
    for index, node in enumerate(expression):
        if node.token.text == "#":
            cell = expression[index - 1].token
            start = cell.start
            if cell.kind is Kind.REFERENCE:  # In B1:A2#, only A2 spills.
                start += cell.text.rfind(":") + 1
            yield Splice(start, start, "_xlfn.ANCHORARRAY(")
            yield Splice.of(node.token, ")")
        elif node.token.text == "@":
            operand = operands_of(expression[index + 1 :])[0]
            first, last = operand[0], operand[-1]
            yield Splice.of(node.token, SINGLE)
            if first is last and first.token.kind is Kind.OPEN and len(first.arguments) == 1:
                yield from unwrapped(first, after=")")
            else:
                yield Splice(last.end, last.end, ")")
