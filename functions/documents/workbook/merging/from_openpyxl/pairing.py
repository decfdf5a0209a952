"""Finds which sheet of the base each sheet of the edited version is."""

from collections.abc import Hashable, Iterator

from lxml import etree
from openpyxl.worksheet.page import PageMargins

from functions.documents.workbook.aligning.books import Tab
from functions.documents.workbook.aligning.contents import SheetContent
from functions.documents.workbook.book import Book
from functions.documents.workbook.structure.sheets.tabs import entries

_ALIKE, _THE_SAME = 0.4, 0.8
_SETTINGS = ("{*}sheetPr", "{*}sheetViews", "{*}sheetFormatPr", "{*}cols", "{*}pageMargins")


class SheetPairs:
    """openpyxl gives a sheet no lasting id, so sheets are paired by their names and their cells."""

    def __init__(self, base: Book, edited: Book) -> None:
        self._old, self._new = _tabs(base), _tabs(edited)
        self._pairs: dict[Tab, Tab] = {}
        for candidates in (self._displaced, self._namesakes, self._alike, self._in_place):
            for old, new in candidates():
                if old not in self._pairs and new not in self._pairs.values():
                    self._pairs[old] = new
        self.names = {old.name: new.name for old, new in self._pairs.items()}
        """The new name of each sheet that was kept."""
        self.removed = [each.name for each in self._old if each not in self._pairs]
        self.added = [each.name for each in self._new if each not in self._pairs.values()]

    @property
    def share_cells(self) -> bool:
        """Whether any sheet has something in both versions, or the base has nothing."""
        is_empty = not any(each.sample for each in self._old)
        return is_empty or any(old.sample & new.sample for old, new in self._pairs.items())

    def doubtful(self) -> Iterator[tuple[str, str]]:
        """Yield each removed sheet with the added one in its place, if that may be the same."""
        for old, new in self._at_the_same_index():
            if old.name in self.removed and new.name in self.added:
                yield old.name, new.name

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
        scored = [
            (-_likeness(old, new), abs(i - j), i, j)
            for i, old in enumerate(self._old)
            for j, new in enumerate(self._new)
            if old not in self._pairs and new not in self._pairs.values() and _may_be(old, new)
        ]
        return ((self._old[i], self._new[j]) for x, _, i, j in sorted(scored) if -x >= _ALIKE)

    def _in_place(self) -> Iterator[tuple[Tab, Tab]]:
        """Yield the sheets that kept their place, and were empty or have telling settings."""
        for old, new in self._at_the_same_index():
            if old in self._pairs:
                continue
            twins = [each for each in self._old if _settings(each) == _settings(new)]
            if not _sample(old) or (twins == [old] and not _is_blank_page(old)):
                yield old, new

    def _at_the_same_index(self) -> Iterator[tuple[Tab, Tab]]:
        return (each for each in zip(self._old, self._new, strict=False) if _may_be(*each))


def _tabs(book: Book) -> list[Tab]:
    contents = {name: SheetContent(book, name, lambda _style: None) for name in book.sheets}
    return [Tab(book, name, entry, contents.get(name)) for name, entry in entries(book).items()]


def _may_be(old: Tab, new: Tab) -> bool:
    """Return whether two sheets may be one. A sheet that openpyxl made has its margins."""
    is_made = _is_blank_page(new) and not _is_blank_page(old)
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


def _is_blank_page(tab: Tab) -> bool:
    margins = tab.content.frame.find("{*}pageMargins") if tab.content else None
    return margins is not None and dict(margins.items()) == dict(PageMargins())
