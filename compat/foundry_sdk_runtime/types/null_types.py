from enum import Enum


class _Omitted(Enum):
    OMITTED = "omitted"


class Empty:
    """`Empty.value` leaves an optional parameter out."""

    value = _Omitted.OMITTED
