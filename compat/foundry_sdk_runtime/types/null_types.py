"""Foundry's marker for a parameter that is left out."""

from enum import Enum


class _Omitted(Enum):
    """The type of `Empty.value`."""

    OMITTED = "omitted"


class Empty:
    """Pass `Empty.value` for an optional parameter to leave that parameter out."""

    value = _Omitted.OMITTED
