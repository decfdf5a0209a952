"""A table as rows of cells on a grid of columns, whichever markup stores it."""

from abc import ABC, abstractmethod
from copy import deepcopy
from itertools import accumulate, pairwise
from typing import NamedTuple

from functions.documents.opc.xml import WRAPPERS, Element, children_named, parent_of, remove, tag_of
from functions.documents.paragraphs.paragraph import text_of
from functions.documents.places import Place


class Cell(NamedTuple):
    """The part of one row that a cell takes up."""

    elements: list[Element]
    """The `tc` that has the content, and then any that are merged into it from the right."""
    columns: range
    """Those of the grid that it covers, counted from 1."""
    is_continued: bool
    """Whether it is merged into the cell above."""

    @property
    def element(self) -> Element:
        return self.elements[0]

    @property
    def is_deleted(self) -> bool:
        """Whether a tracked change deletes the cell itself, as it does for a whole column."""
        return self.element.find("{*}tcPr/{*}cellDel") is not None

    @property
    def paragraphs(self) -> list[Element]:
        """Its own paragraphs, without those of a nested table."""
        body = self.element.find("{*}txBody")
        return list(children_named(self.element if body is None else body, "p"))

    @property
    def text(self) -> str:
        """Its text, with a line for each paragraph."""
        return "\n".join(map(text_of, self.paragraphs))


class Row(NamedTuple):
    element: Element
    cells: list[Cell]

    @property
    def is_deleted(self) -> bool:
        """Whether a tracked change deletes it. It keeps its number until that is accepted."""
        return self.element.find("{*}trPr/{*}del") is not None

    def cell_at(self, column: int) -> Cell | None:
        """Return the cell that covers a column. In Word, a row may start late or end early."""
        return next((each for each in self.cells if column in each.columns), None)


class Table(ABC):
    """A table's rows as they were before an edit. Each subclass reads and writes one markup."""

    def __init__(self, place: Place) -> None:
        self.story, self.element = place
        self.address = place.address
        self.rows = self.present_rows()
        self.standing_rows = [each for each in self.rows if not each.is_deleted]
        """The rows that no tracked change deletes."""
        self.column_count = max((x.cells[-1].columns[-1] for x in self.rows if x.cells), default=0)

    @property
    def headings(self) -> list[Cell]:
        """The cells of the first row."""
        return self.standing_rows[0].cells if self.standing_rows else []

    def present_rows(self) -> list[Row]:
        """Return the rows as they are now."""
        return [self.read_row(each) for each in children_named(self.element, "tr")]

    def texts(self) -> list[list[str | None]]:
        """Return each row's texts by column, with None where a cell is covered or deleted."""
        found: list[list[str | None]] = [[None] * self.column_count for _ in self.rows]
        for texts, row in zip(found, self.rows, strict=True):
            for cell in row.cells:
                if not (cell.is_continued or cell.is_deleted or row.is_deleted):
                    texts[cell.columns.start - 1] = cell.text
        return found

    @abstractmethod
    def read_row(self, element: Element) -> Row:
        """Return a row with its cells as they are now."""

    @abstractmethod
    def new_row(self, like: Row) -> Element:
        """Return a new row with the height and the format of another, and with no cells."""

    @abstractmethod
    def new_cell(self, like: Cell, text: str = "") -> Cell:
        """Return a new cell with the width and the format of another, merged with none."""

    @abstractmethod
    def set_continued(self, cell: Cell, is_continued: bool) -> None:
        """Merge a cell into the one above, or else make it the top of its own."""

    @abstractmethod
    def set_span(self, cell: Cell, span: int) -> None:
        """Make a cell cover this many columns."""

    @abstractmethod
    def set_skipped(self, row: Row, before: int, after: int) -> None:
        """Make a row leave out this many columns at its start and at its end."""

    @abstractmethod
    def fit_columns(self, sources: list[int]) -> None:
        """Give the grid a column like each of these old ones, and keep the table's width."""

    @abstractmethod
    def fit_rows(self) -> None:
        """Bring up to date what depends on the number of rows."""


def put_between(earlier: Element | None, later: Element | None, new: list[Element]) -> None:
    """Put rows between two rows, or cells between two cells, of which one may be missing.

    They go into a content control only if both neighbours are in it.
    """
    start, end = _with_wrappers(earlier), _with_wrappers(later)
    if earlier is not None and start is not None:
        for each in reversed(new):
            (earlier if start is end else start).addnext(each)
    elif end is not None:
        for each in new:
            end.addprevious(each)


def _with_wrappers(element: Element | None) -> Element | None:
    while element is not None and tag_of(parent_of(element)) in WRAPPERS:
        element = parent_of(element)
    return element


def copy_without(element: Element, *names: str) -> Element:
    """Return a deep copy of an element, without its descendants that have these names."""
    copy = deepcopy(element)
    for each in list(copy.iterdescendants(*(f"{{*}}{name}" for name in names))):
        remove(each)
    return copy


def scaled(widths: list[int], total: int) -> list[int]:
    """Return widths in the same proportions that add up to exactly `total`."""
    whole = sum(widths) or 1
    edges = [round(each * total / whole) for each in accumulate(widths, initial=0)]
    return [right - left for left, right in pairwise(edges)]
