"""The callback through which long operations report their progress."""

from collections.abc import Callable, Iterable
from typing import Any

Track = Callable[[Iterable[Any], int, str], Iterable[Any]]
"""A function that takes items, their number and a caption, and yields the same items.

It may show a progress bar as the items are consumed.
"""
