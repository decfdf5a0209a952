"""Formulas: their tokens, references and syntax, and the results that depend on a cell."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Formula:
    """A formula, as the value of a cell in `set_cells`. A plain string is always text."""

    text: str
    """The formula, such as "=SUM(B2:B9)"."""
