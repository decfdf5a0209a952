"""Tells from a formula's text whether a part of it may give more than one value."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from functions.documents.workbook.formulas.references import reference_of
from functions.documents.workbook.formulas.structured import ALL, DATA, table_reference_of
from functions.documents.workbook.formulas.tokens import Kind, Token
from functions.documents.workbook.formulas.tree import Expression, Node

_NEVER_ZERO = ("MATCH", "XMATCH", "ROW", "COLUMN", "ROWS", "COLUMNS")


class Shape(NamedTuple):
    is_tall: bool = False
    """Whether it may have several rows."""
    is_wide: bool = False
    is_reference: bool = False
    """Whether it is cells, rather than calculated values."""

    @property
    def is_many(self) -> bool:
        return self.is_tall or self.is_wide


ONE, ARRAY, RANGE = Shape(), Shape(True, True), Shape(True, True, is_reference=True)


def calculated_from(shapes: Iterable[Shape]) -> Shape:
    """Return the shape of the result of an operation on each value of these."""
    many = [each for each in shapes if each.is_many]
    return Shape(any(x.is_tall for x in many), any(x.is_wide for x in many)) if many else ONE


def either(*shapes: Shape) -> Shape:
    """Return the shape of what may be any of these."""
    is_reference = any(each.is_reference and each.is_many for each in shapes)
    return calculated_from(shapes)._replace(is_reference=is_reference)


def shape_of_cells(token: Token) -> Shape:
    """Return the shape of a reference. `$A$1:A1` counts as a range, since its copies are."""
    if token.kind is Kind.TABLE:
        _, items, names, _ = table_reference_of(token)
        return Shape(len(items) != 1 or items[0] in (ALL, DATA), len(names) != 1, True)
    if ":" not in token.text:
        return ONE
    first, last, _ = reference_of(token)
    if last is None:
        return ONE
    rows = {(each.row, each.is_row_absolute) for each in (first, last)}
    columns = {(each.column, each.is_column_absolute) for each in (first, last)}
    return Shape(not first.row or len(rows) > 1, not first.column or len(columns) > 1, True)


def shape_of_selection(call: Node, shapes: Sequence[Shape]) -> Shape:
    """Return the shape of the cells that a function such as INDEX returns. Others give `ONE`."""
    match call.function, shapes:
        case "INDEX", [source, _, *_]:
            return _indexed(source, call.arguments[1:])
        case "OFFSET", [source, *_]:
            height, width, *_ = (*call.arguments[3:], Expression(), Expression())
            is_tall = _number(height) != 1 if height else source.is_tall
            is_wide = _number(width) != 1 if width else source.is_wide
            return Shape(is_tall, is_wide, True)
        case "XLOOKUP", [_, keys, results, *_]:
            is_tall = results.is_tall and (keys.is_wide or not keys.is_tall)
            is_wide = results.is_wide and (keys.is_tall or not keys.is_wide)
            is_list = not (results.is_tall and results.is_wide)
            return ONE if is_list and keys.is_many else Shape(is_tall, is_wide, True)
        case "INDIRECT" | "ANCHORARRAY", _:
            return RANGE
        case "_TRO_ALL" | "_TRO_LEADING" | "_TRO_TRAILING", [source]:
            return source
    return ONE


def _indexed(source: Shape, numbers: Sequence[Expression]) -> Shape:
    """Return the shape that INDEX gives, for which a number that is 0 or left out means all."""
    picks_row, picks_column, *_ = (*map(_is_never_zero, numbers), False)
    if len(numbers) == 1 and not source.is_tall:
        picks_column = picks_row
    return source._replace(
        is_tall=source.is_tall and not picks_row, is_wide=source.is_wide and not picks_column
    )


def _is_never_zero(expression: Expression) -> bool:
    is_count = len(expression) == 1 and expression[0].function in _NEVER_ZERO
    return is_count or (_number(expression) or 0) >= 1


def _number(expression: Expression) -> float | None:
    is_number = len(expression) == 1 and expression[0].token.kind is Kind.NUMBER
    return float(expression[0].token.text) if is_number else None
