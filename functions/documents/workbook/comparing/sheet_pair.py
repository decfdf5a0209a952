"""A sheet in both versions, with what its comparers share."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from functions.documents.addresses import Address
from functions.documents.compare.changes import Alert, ChangeKind
from functions.documents.compare.comparison import Comparison
from functions.documents.compare.nodes import Node
from functions.documents.compare.versions import Version
from functions.documents.opc.xml import Element, is_true
from functions.documents.workbook.aligning.books import BookAlignment
from functions.documents.workbook.aligning.contents import BLANK, Entry, SheetContent
from functions.documents.workbook.aligning.skipping import ResultPair
from functions.documents.workbook.areas import Area, Cells, Sheet
from functions.documents.workbook.axes import Layout
from functions.documents.workbook.comparing.formats import Formats
from functions.documents.workbook.reading.cell_styles import index_in


@dataclass(frozen=True)
class Side:
    """One version of a sheet."""

    version: Version
    part: str
    content: SheetContent
    formats: Formats

    def node(self, element: Element) -> Node:
        """Return a node for some of the sheet's XML."""
        return self.version.root(self.part, element)

    def style_of(self, entry: Entry, row: int, column: int) -> int:
        """Return a cell's style. One that is not stored has that of its row, or else its column."""
        if entry is not BLANK:
            return entry.style
        attributes = self.content.row_attributes.get(row, {})
        if is_true(attributes.get("customFormat")):
            return index_in(attributes.get("s", "0"))
        element = self.content.column_elements.get(column)
        return 0 if element is None else index_in(element.get("style", "0"))


class CellPair(NamedTuple):
    """A cell in both versions, at its new place."""

    row: int
    column: int
    old: Entry
    new: Entry
    origin: tuple[int, int] | None
    """Its old row and column, or None if it came with an inserted row or column."""

    @property
    def before(self) -> tuple[int, int, Entry]:
        return self.row, self.column, self.old

    @property
    def after(self) -> tuple[int, int, Entry]:
        return self.row, self.column, self.new


@dataclass(frozen=True)
class SheetPair:
    """A sheet that was added is paired with a blank one."""

    comparison: Comparison
    alignment: BookAlignment
    old: Side
    new: Side
    layout: Layout
    is_added: bool
    results: Sequence[ResultPair]

    @property
    def name(self) -> str:
        return self.new.content.name

    @property
    def address(self) -> Address:
        return Address.of(Sheet(self.name))

    @cached_property
    def cells(self) -> list[CellPair]:
        """The cells that may differ, in reading order, without those that were deleted."""
        if self.alignment.moves_references and not self.is_added:
            self._read_references_to_other_sheets()
        if self.appended_rows:
            for side in (self.old, self.new):
                side.content.read([self.appended_rows.start - 1])
        return list(self._cells_that_may_differ())

    @property
    def unread_results(self) -> list[CellPair]:
        """The results that differ in rows which `cells` leaves out, without their formulas."""
        read = self.new.content.cells
        return [CellPair(*each, each[:2]) for each in self.results if each.row not in read]

    @cached_property
    def appended_rows(self) -> range:
        """The rows that were added below the last one, if that has not moved."""
        old, new = self.old.content, self.new.content
        if self.is_added or not self.layout.is_unchanged or new.cells.keys() <= old.cells.keys():
            return range(0)
        return range(max(old.xml_rows) + 1, max(new.cells) + 1) if old.xml_rows else range(0)

    @cached_property
    def dropped_rows(self) -> range:
        """The rows that are gone from the end of the sheet, unless they held just one cell.

        They are not in `layout`, because no reference can tell this from clearing them.
        """
        old, new = self.old.content, self.new.content
        if not self.layout.is_unchanged or old.cells.keys() <= new.cells.keys():
            return range(0)
        end = max(new.xml_rows, default=0)
        gone = ((number, row) for number, row in old.cells.items() if number > end)
        filled = [number for number, row in gone for each in row.values() if not each.is_blank]
        return range(min(filled), max(filled) + 1) if len(filled) > 1 else range(0)

    def at(self, area: Area) -> Address:
        return Address.of(Cells(self.name, area))

    def report(self, area: Area, kind: ChangeKind, before: str | None, after: str | None) -> None:
        """Report a change in a line of its own."""
        self.comparison.add(self.at(area), kind, before, after)

    def warn(self, address: Address, message: str) -> None:
        self.comparison.report.alerts.append(Alert(address, message))

    def _read_references_to_other_sheets(self) -> None:
        """Read the rows whose formulas may be the same bytes, and yet mean other cells now."""
        if numbers := self.new.content.rows_matching(b"!"):
            numbers |= self.new.content.rows_matching(b"shared")
            self.old.content.read(numbers)
            self.new.content.read(numbers)

    def _cells_that_may_differ(self) -> Iterator[CellPair]:
        old, new = self.layout.arranged(self.old.content.cells), self.new.content.cells
        old_key, new_key = self.old.formats.key, self.new.formats.key
        may_follow, is_in_place = self.alignment.moves_references, self.layout.is_unchanged
        for row in sorted(old.keys() | new.keys()):
            before, after = old.get(row, {}), new.get(row, {})
            for column in sorted(before.keys() | after.keys()):
                had, has = before.get(column, BLANK), after.get(column, BLANK)
                is_alike = (
                    had is not BLANK
                    and has is not BLANK
                    and had.value == has.value
                    and had[2:] == has[2:]
                    and old_key(had.style) == new_key(has.style)
                )
                if not is_alike or (may_follow and has.formula):
                    place = row, column
                    origin = place if is_in_place else self.layout.inverse.new_place(*place)
                    yield CellPair(row, column, had, has, origin)


def bounds_of_cells(cells: list[CellPair]) -> Area:
    """Return the smallest area that holds these cells."""
    rows, columns = {each.row for each in cells}, {each.column for each in cells}
    return Area(min(rows), min(columns), max(rows), max(columns))
