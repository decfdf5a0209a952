"""How long work reports its progress."""

from collections.abc import Callable, Iterable
from typing import Any

Track = Callable[[Iterable[Any], int, str], Iterable[Any]]
"""Passes items through, given their number and a caption, and may show how far they have got."""
