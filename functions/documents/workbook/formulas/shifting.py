"""A formula as it is when copied to another cell."""

from functions.documents.workbook.areas import LAST_COLUMN, LAST_ROW
from functions.documents.workbook.formulas.references import Corner, Reference, rewrite_references


def shifted(formula: str, rows: int, columns: int = 0) -> str:
    """Return the formula as it is when copied so many rows down and columns to the right.

    A reference that would leave the sheet becomes `#REF!`.
    """
    if not rows and not columns:
        return formula
    return rewrite_references(formula, lambda each: shifted_reference(each, rows, columns))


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
