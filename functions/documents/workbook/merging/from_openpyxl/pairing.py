"""Finds which sheet of the base each sheet of the edited version is."""

from collections.abc import Hashable, Iterator
from itertools import product

from lxml import etree
from openpyxl.worksheet.page import PageMargins

from functions.documents.workbook.aligning.books import Tab
from functions.documents.workbook.aligning.contents import SheetContent
from functions.documents.workbook.book import Book
from functions.documents.workbook.structure.sheets.tabs import entries

_ALIKE, _THE_SAME = 0.4, 0.8
_SETTINGS = ("{*}sheetPr", "{*}sheetViews", "{*}sheetFormatPr", "{*}cols", "{*}pageMargins")


class SheetPairs:
    """Pairs the sheets of two versions by names and cells, since openpyxl keeps no ids."""

    def __init__(self, base: Book, edited: Book) -> None:
        self._old, self._new = _tabs(base), _tabs(edited)
        self._pairs: dict[Tab, Tab] = {}
        steps = (self._displaced, self._namesakes, self._alike, self._set_up_alike, self._in_place)
        for candidates in steps:
            for old, new in candidates():
                if old not in self._pairs and new not in self._pairs.values():
                    self._pairs[old] = new
        self.names = {old.name: new.name for old, new in self._pairs.items()}
        """The new name of each sheet that was kept."""
        self.removed = [each.name for each in self._old if each not in self._pairs]

    @property
    def share_cells(self) -> bool:
        """Whether any sheet has something in both versions, or the base has nothing."""
        is_empty = not any(each.sample for each in self._old)
        return is_empty or any(old.sample & new.sample for old, new in self._pairs.items())

    def doubtful(self) -> Iterator[tuple[str, str]]:
        """Yield each removed sheet with each added one that may yet be the same."""
        return ((old.name, new.name) for old, new in self._unpaired())

    def _displaced(self) -> Iterator[tuple[Tab, Tab]]:
        """Yield the renamed sheets whose old names have gone to others."""
        namesakes = dict(self._namesakes())
        for old, new in self._at_the_same_index():
            other = namesakes.get(old, new)
            if other is not new and _likeness(old, other) < _THE_SAME <= _likeness(old, new):
                yield old, new

    def _namesakes(self) -> Iterator[tuple[Tab, Tab]]:
        by_name = {(each.name.casefold(), each.content is None): each for each in self._new}
        for old in self._old:
            if new := by_name.get((old.name.casefold(), old.content is None)):
                yield old, new

    def _alike(self) -> Iterator[tuple[Tab, Tab]]:
        """Yield the pairs with many cells in common. Of equals, the nearest come first."""

        def rank(pair: tuple[Tab, Tab]) -> tuple[float, int]:
            return -_likeness(*pair), abs(self._old.index(pair[0]) - self._new.index(pair[1]))

        return (each for each in sorted(self._unpaired(), key=rank) if _likeness(*each) >= _ALIKE)

    def _set_up_alike(self) -> Iterator[tuple[Tab, Tab]]:
        """Yield the pairs whose views, widths and margins no other old sheet has."""
        for old, new in self._unpaired():
            twins = [each for each in self._old if _settings(each) == _settings(new)]
            if twins == [old] and old.content and not _has_default_margins(old):
                yield old, new

    def _in_place(self) -> Iterator[tuple[Tab, Tab]]:
        """Yield each sheet that was empty with the sheet that is now in its place."""
        return ((old, new) for old, new in self._at_the_same_index() if not _sample(old))

    def _unpaired(self) -> list[tuple[Tab, Tab]]:
        """Return each pair that might still be made."""
        had = [each for each in self._old if each not in self._pairs]
        has = [each for each in self._new if each not in self._pairs.values()]
        return [each for each in product(had, has) if _may_be(*each)]

    def _at_the_same_index(self) -> Iterator[tuple[Tab, Tab]]:
        return (each for each in zip(self._old, self._new, strict=False) if _may_be(*each))


def _tabs(book: Book) -> list[Tab]:
    contents = {name: SheetContent(book, name, lambda _style: None) for name in book.sheets}
    return [Tab(book, name, entry, contents.get(name)) for name, entry in entries(book).items()]


def _may_be(old: Tab, new: Tab) -> bool:
    """Return whether two sheets may be one. A sheet that openpyxl made has its margins."""
    is_made = _has_default_margins(new) and not _has_default_margins(old)
    return (old.content is None) == (new.content is None) and not is_made


def _likeness(old: Tab, new: Tab) -> float:
    had, has = _sample(old), _sample(new)
    return 2 * len(had & has) / (len(had) + len(has) or 1)


def _sample(tab: Tab) -> frozenset[Hashable]:
    """Return what is in a sheet's first rows or, for a chart sheet, its chart."""
    if tab.content:
        return tab.sample
    package = tab.book.package
    drawings = package.related(tab.part, "drawing")
    return frozenset(package.read(x) for each in drawings for x in package.related(each, "chart"))


def _settings(tab: Tab) -> list[bytes]:
    found = tab.content.frame.iterchildren(*_SETTINGS) if tab.content else ()
    return [etree.tostring(each) for each in found]


def _has_default_margins(tab: Tab) -> bool:
    margins = tab.content.frame.find("{*}pageMargins") if tab.content else None
    return margins is not None and dict(margins.items()) == dict(PageMargins())
