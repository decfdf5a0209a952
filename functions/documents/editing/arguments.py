"""Checks the numbers and the values that callers give to the helpers."""

import math
from decimal import Decimal
from numbers import Integral
from typing import TypeGuard

from ontology.errors import InvalidValue, brief


def is_whole(value: object) -> TypeGuard[int]:
    """Return whether a value is a whole number, of Python's or of NumPy's, and no boolean."""
    return isinstance(value, Integral) and not isinstance(value, bool)


def is_missing(value: object) -> bool:
    """Return whether a value stands for an empty cell: None, NaN, or pandas' NA or NaT."""
    if isinstance(value, Decimal):
        return value.is_nan()
    if isinstance(value, float):
        return math.isnan(value)
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def is_count(rows: object) -> bool:
    """Return whether a caller has given a number of rows, rather than their values."""
    return isinstance(rows, Integral | float)


def checked_count(count: object) -> int:
    """Return a count of rows or columns. Raise `InvalidValue` if it is not one."""
    if not is_whole(count) or count < 0:
        raise InvalidValue(f"The count must be a whole number, 0 or more, not {brief(count)}.")
    return int(count)


def plain_text(value: object) -> str:
    """Return the text for a value in a cell or a bullet. A missing one, such as NaN, has none."""
    if is_missing(value):
        return ""
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def checked_address(address: object) -> str:
    """Return an address that a caller gave. Raise `InvalidValue` if it is no text."""
    if not isinstance(address, str):
        advice = " Pass its `.address`." if hasattr(address, "address") else ""
        raise InvalidValue(
            f'An address is a text such as "paragraph 3", not {brief(address)}.{advice}'
        )
    return address
