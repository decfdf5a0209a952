"""The state that the steps of one merge of workbooks share."""

from collections.abc import Callable
from dataclasses import dataclass

from functions.documents.addresses import Address
from functions.documents.merging.three_way import ThreeWay
from functions.documents.workbook.areas import Area
from functions.documents.workbook.book import Book
from functions.documents.workbook.editing.editor import BookEditor
from functions.documents.workbook.merging.extents import AddedCells
from functions.documents.workbook.merging.versions import Trio, Versions


@dataclass
class Merge:
    """Three versions that have the same sheets in the same order, and each cell at one place."""

    three_way: ThreeWay
    base: Book
    source: Book
    editor: BookEditor
    """The target's."""
    added: AddedCells
    address_of: Callable[[str, Area], Address]
    """Returns where some cells are in the base or, if it lacks them, in the merge."""
    has_replaced_text: bool = False
    """Whether a cell of the target lost its text, which must then not stay in the file."""

    @property
    def target(self) -> Book:
        return self.editor.book

    @property
    def books(self) -> Trio[Book]:
        return Trio(self.base, self.source, self.target)

    @property
    def versions(self) -> Versions:
        return Versions(self.editor, self.base, self.source)
