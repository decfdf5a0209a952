"""The values that the engine gives and takes."""

from typing import TypeAlias


class ErrorValue(str):
    """An error such as #N/A, as opposed to a text that reads the same."""

    __slots__ = ()


Result: TypeAlias = float | bool | str | ErrorValue | None
"""A date is its serial number. None is an empty cell, or a function that was never called."""


def is_zero(value: Result) -> bool:
    """Return whether a value is the number 0. In Python, False equals that too."""
    return value == 0 and value is not False
