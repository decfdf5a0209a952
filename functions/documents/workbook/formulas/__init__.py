"""Formulas: their tokens, references and syntax, and the results that depend on a cell."""

from dataclasses import dataclass

from functions.documents.workbook.areas import Area


@dataclass(frozen=True)
class Formula:
    """A formula, as the value of a cell in `set_cells`. A plain string is always text."""

    text: str
    """The formula as it is typed in Excel, such as "=SUM(B2:B9)" or "=SORT(Sales[Qty])"."""


@dataclass(frozen=True)
class StoredFormula:
    """A formula exactly as a file stores it, as the value of a cell in `BookEditor.put`."""

    text: str
    """With its prefixes, and without a leading `=`."""
    array: Area | None = None
    """The range of an array formula, which starts at its own cell. None for a plain formula."""
    is_dynamic: bool = False
    """Whether the array spills, so that its range follows the size of its result."""
    notes: tuple[str, ...] = ()
    """What to tell the caller once it is written. `{places}` stands for the cells that have it."""
