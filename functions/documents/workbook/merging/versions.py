"""The three versions of a workbook that take part in a merge."""

from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from functions.documents.workbook.book import Book
from functions.documents.workbook.editing.editor import BookEditor
from functions.documents.workbook.editing.styles import Styles

T = TypeVar("T")


class Trio(NamedTuple, Generic[T]):
    """Something for each of the three versions."""

    base: T
    source: T
    target: T


@dataclass(frozen=True)
class Versions:
    """What differs between `base` and `edited` is to be carried onto `target`.

    All three have the same sheets in the same order, and each cell is at the same place in all.
    """

    editor: BookEditor
    base: Book
    edited: Book

    @property
    def target(self) -> Book:
        return self.editor.book

    def import_differential(self, index: int) -> int:
        """Return the target's index for a differential format of `edited`, added if need be."""
        return Styles(self.target).import_differential(self.edited, index)
