"""A formula as it is when copied to another cell."""

import re
from collections.abc import Callable

from functions.documents.workbook.areas import LAST_COLUMN, LAST_ROW
from functions.documents.workbook.formulas.references import (
    Corner,
    Reference,
    reference_of,
    rewrite_references,
)
from functions.documents.workbook.formulas.tokens import Kind, split_prefix, tokenize

_RELATIVE_ROW = re.compile(r"(?<![$0-9])[0-9]+")


def shifted(formula: str, rows: int, columns: int = 0) -> str:
    """Return the formula as it is when copied so many rows down and columns to the right.

    A reference that would leave the sheet becomes `#REF!`.
    """
    if not rows and not columns:
        return formula
    return rewrite_references(formula, lambda each: shifted_reference(each, rows, columns))


def filled_down(formula: str) -> Callable[[int], str]:
    """Return a function that gives the formula as it is so many rows further down.

    For many rows it is much faster than `shifted`, but it does not check the edge of the sheet.
    """
    pieces, rows = [], []
    for token in tokenize(formula):
        prefix, rest = split_prefix(token) if token.kind is Kind.REFERENCE else (token.text, "")
        pieces.append(prefix.replace("%", "%%") + _RELATIVE_ROW.sub("%d", rest))
        if rest:
            rows += [x.row for x in reference_of(token).corners if x.row and not x.is_row_absolute]
    pattern = "".join(pieces)
    return lambda distance: pattern % tuple([row + distance for row in rows])


def wrapped(formula: str, rows: int, columns: int) -> str:
    """Like `shifted`, but a reference that leaves the sheet comes back in at the other edge.

    That is how a conditional format or a validation applies to each cell of its range.
    """

    def moved(corner: Corner) -> Corner:
        row, column, is_row_absolute, is_column_absolute = corner
        if row and not is_row_absolute:
            row = (row + rows - 1) % LAST_ROW + 1
        if column and not is_column_absolute:
            column = (column + columns - 1) % LAST_COLUMN + 1
        return corner._replace(row=row, column=column)

    return rewrite_references(
        formula, lambda x: x._replace(first=moved(x.first), last=x.last and moved(x.last))
    )


def shifted_reference(reference: Reference, rows: int, columns: int) -> Reference | None:
    """Return a reference as it is in a copy of its formula, or None if it would leave the sheet."""
    first = _shifted_corner(reference.first, rows, columns)
    last = reference.last and _shifted_corner(reference.last, rows, columns)
    if first is None or (reference.last and last is None):
        return None
    return Reference(first, last, reference.scope)


def _shifted_corner(corner: Corner, rows: int, columns: int) -> Corner | None:
    row, column, is_row_absolute, is_column_absolute = corner
    if row is not None and not is_row_absolute:
        row += rows
        if not 1 <= row <= LAST_ROW:
            return None
    if column is not None and not is_column_absolute:
        column += columns
        if not 1 <= column <= LAST_COLUMN:
            return None
    return Corner(row, column, is_row_absolute, is_column_absolute)
