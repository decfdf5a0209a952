"""Pairs the sheets of two versions of a workbook, and finds how each one's cells moved."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from heapq import nsmallest

from functions.documents.compare.alignment import Aligned, align
from functions.documents.opc.xml import Element
from functions.documents.workbook.aligning.contents import SheetContent
from functions.documents.workbook.aligning.layouts import cell_key, find_layout
from functions.documents.workbook.aligning.skipping import ResultPair, RowFilter
from functions.documents.workbook.areas import Place
from functions.documents.workbook.axes import Layout
from functions.documents.workbook.book import Book
from functions.documents.workbook.strings import unescaped

FormatOf = Callable[[int], Hashable]
"""Returns a value for a style's index that is equal for equal styles in any workbook."""

_SAMPLED_ROWS = 50
_ALIKE = 0.4


@dataclass(eq=False)
class Tab:
    """A sheet of any kind in one version."""

    book: Book
    name: str
    entry: Element
    """Its `sheet` element in the workbook's list."""
    content: SheetContent | None
    """None if it has no cells, as when it is just a chart."""

    @property
    def part(self) -> str:
        return self.book.parts[self.name]

    @cached_property
    def sample(self) -> frozenset[Hashable]:
        """What is in its first rows, which recognises it under another name."""
        if self.content is None:
            return frozenset()
        sheet = SheetContent(self.book, self.name, self.content.format_of)
        sheet.read(nsmallest(_SAMPLED_ROWS, sheet.xml_rows))
        entries = (each for row in sheet.cells.values() for each in row.values())
        return frozenset(map(cell_key, entries)) - {None}


@dataclass(frozen=True, eq=False)
class SheetAlignment:
    """A sheet in both versions, or one that was added or deleted.

    Its content has the rows that may differ, and all of them if any moved or it is new.
    """

    old: Tab | None
    new: Tab | None
    is_moved: bool = False
    layout: Layout = field(default_factory=Layout)
    results: Sequence[ResultPair] = ()
    """The results that differ in rows with no other change, which need not be read."""


class BookAlignment:
    """Where each sheet, row and column of a workbook is in another version of it."""

    def __init__(
        self,
        old: Book,
        new: Book,
        old_format_of: FormatOf,
        new_format_of: FormatOf,
        layout_of: Callable[[SheetContent, SheetContent], Layout] = find_layout,
    ) -> None:
        self.old, self.new, self._layout_of = old, new, layout_of
        self._filter = RowFilter(old, new, old_format_of, new_format_of)
        tabs = _tabs(old, old_format_of), _tabs(new, new_format_of)
        keys = (_name, lambda tab: tab.sample or None)
        self.sheets = [self._aligned(each) for each in align(*tabs, keys, _similarity)]
        """In the new order, with each deleted sheet where it used to be."""
        self._by_old_name = {each.old.name.casefold(): each for each in self.sheets if each.old}
        self._by_new_name = {each.new.name: each for each in self.sheets if each.new}

    def of_old_sheet(self, name: str) -> SheetAlignment | None:
        """Return what became of the sheet that had this name, in any case."""
        return self._by_old_name.get(name.casefold())

    def old_place(self, place: Place) -> Place | None:
        """Return where a cell of the new version was, or None if it is new."""
        sheet = self._by_new_name[place[0]]
        if sheet.old and (found := sheet.layout.inverse.new_place(*place[1:])):
            return sheet.old.name, *found
        return None

    @cached_property
    def moves_references(self) -> bool:
        """Whether a reference may have to be written differently to mean the same cells."""
        return any(
            each.old.name != each.new.name or not each.layout.is_unchanged
            for each in self.sheets
            if each.old and each.new
        )

    def _aligned(self, tabs: Aligned[Tab]) -> SheetAlignment:
        old, new = (each and each.content for each in (tabs.old, tabs.new))
        if old and new:
            rows, results = self._filter.sift(old, new)
            if rows:
                old.read(rows)
                new.read(rows)
            layout = self._layout_of(old, new) if rows else Layout()
            return SheetAlignment(*tabs, layout, results)
        if new:
            new.read(new.xml_rows)
        return SheetAlignment(*tabs)


def _tabs(book: Book, format_of: FormatOf) -> list[Tab]:
    listed = book.root.iterfind("{*}sheets/{*}sheet")
    entries = {unescaped(each.get("name", "")): each for each in listed}
    contents = {name: SheetContent(book, name, format_of) for name in book.sheets}
    return [Tab(book, name, entries[name], contents.get(name)) for name in book.parts]


def _name(tab: Tab) -> Hashable:
    return tab.name.casefold(), tab.content is None


def _similarity(old: Tab, new: Tab) -> float:
    if (old.content is None) != (new.content is None):
        return 0
    # An id alone proves little, since openpyxl numbers the sheets afresh.
    has_same_id = old.entry.get("sheetId") == new.entry.get("sheetId")
    if not (old.sample and new.sample):
        return _ALIKE if has_same_id and not old.sample else 0
    shared = 2 * len(old.sample & new.sample) / (len(old.sample) + len(new.sample))
    return shared if shared >= _ALIKE else 0
