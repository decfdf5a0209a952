"""Splits long lists, so that they go to the database a part at a time."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")

ROWS_PER_WRITE = 20_000
MOST_PARAMETERS = 5000
"""The most values for an `IN` that binds each value as a parameter."""


def chunks(items: Iterable[T], size: int) -> Iterator[list[T]]:
    """Yield lists of up to `size` items, like `itertools.batched`, which Python 3.11 lacks."""
    rest = iter(items)
    while chunk := list(islice(rest, size)):
        yield chunk
