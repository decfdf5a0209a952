"""Long lists go to the database a part at a time."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")

ROWS_PER_WRITE = 20_000
MOST_PARAMETERS = 5000
"""For an `IN` that binds each of its values."""


def chunks(items: Iterable[T], size: int) -> Iterator[list[T]]:
    """Like `itertools.batched`, which Python 3.11 lacks."""
    rest = iter(items)
    while chunk := list(islice(rest, size)):
        yield chunk
