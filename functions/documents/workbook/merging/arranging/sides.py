"""What one side of a merge did to the base: where its cells went, and which of them it edited."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from functions.documents.addresses import Address
from functions.documents.compare.versions import Version
from functions.documents.merging.three_way import ThreeWay
from functions.documents.opc.package import Package
from functions.documents.workbook.aligning.arrays import ArrayCells
from functions.documents.workbook.aligning.books import BookAlignment
from functions.documents.workbook.aligning.contents import BLANK, Entry, SheetContent
from functions.documents.workbook.aligning.following import are_spelled_alike, equivalents
from functions.documents.workbook.aligning.layouts import find_any_layout
from functions.documents.workbook.areas import address_of
from functions.documents.workbook.axes import Layout
from functions.documents.workbook.book import Book
from functions.documents.workbook.comparing.cells.wording import are_same_values
from functions.documents.workbook.comparing.formats import Formats
from functions.documents.workbook.comparing.workbooks import MARKUP
from functions.documents.workbook.tables import Table


class Side:
    """The source or the target, aligned with the base."""

    def __init__(self, three_way: ThreeWay, *, is_source: bool) -> None:
        self._three_way, self._is_source = three_way, is_source
        package = three_way.source if is_source else three_way.original_target
        self.base, self.book = three_way.base.view(Book), package.view(Book)
        old_key, new_key = formats_of(three_way.base).key, formats_of(package).key
        self.alignment = BookAlignment(self.base, self.book, old_key, new_key, find_any_layout)
        self.names = {x.old.name: x.new.name for x in self.alignment.sheets if x.old and x.new}
        """What it calls each sheet of the base that it kept."""
        self.sheets = {
            x.old.name: SheetEdits(self, x.old.content, x.new.content, x.layout)
            for x in self.alignment.sheets
            if x.old and x.new and x.old.content and x.new.content
        }
        """What it did to each worksheet that it kept, by the base's name."""

    def conflict(
        self, address: Address | str, own: str | None, other: str | None, reason: str
    ) -> None:
        """Record a conflict, given what this side has at an address and what the other has."""
        in_source, in_target = (own, other) if self._is_source else (other, own)
        self._three_way.conflict(address, in_source, in_target, reason)

    def table(self, old: Table) -> Table | None:
        """Return what a table of the base has become, or None if this side removed it."""
        if (sheet := self.sheets.get(old.sheet)) is None:
            return None
        area = sheet.layout.new_area(old.area)
        return same_table(self.book.tables_on(sheet.new.name), old.name, area and area.top_left)


class CellEdit(NamedTuple):
    """A cell that a side changed."""

    row: int
    column: int
    origin: tuple[int, int] | None
    """Its row and column in the base, or None if it came with an inserted row or column."""
    old: Entry
    new: Entry


@dataclass(frozen=True)
class SheetEdits:
    """One side's version of a worksheet. The rows that may differ from the base have been read."""

    side: Side
    old: SheetContent
    new: SheetContent
    layout: Layout

    @cached_property
    def retyped(self) -> list[CellEdit]:
        """The cells that were filled or emptied, or in which a value came, went or changed."""
        return [each for each in self._cells() if self._is_retyped(each)]

    @cached_property
    def written(self) -> list[CellEdit]:
        """Those cells, and the ones that were given another formula, which is slower to tell."""
        return [*self.retyped, *filter(self._has_other_formula, self._cells())]

    @cached_property
    def restyled(self) -> list[CellEdit]:
        """The cells of the base that were given another format."""
        had, has = self.old.format_of, self.new.format_of
        stored = (x for x in self._cells() if x.origin and x.new is not BLANK)
        return [each for each in stored if had(each.old.style) != has(each.new.style)]

    def address_of(self, edit: CellEdit) -> Address:
        """Return where an edited cell is in the base or, if it is new, in this version."""
        if edit.origin:
            return address_of(self.old.name, *edit.origin)
        return address_of(self.new.name, edit.row, edit.column)

    def lines_in_base(self, edit: CellEdit) -> tuple[int | None, int | None]:
        """Return a cell's row and its column in the base. None stands for an inserted one."""
        back, row, column = self.layout.inverse, edit.row, edit.column
        return (
            back.rows.new_number(row) if column in back.across else row,
            back.columns.new_number(column) if row in back.down else column,
        )

    def _cells(self) -> Iterator[CellEdit]:
        old, new, layout = self.layout.arranged(self.old.cells), self.new.cells, self.layout
        is_in_place = layout.is_unchanged
        for row in sorted(old.keys() | new.keys()):
            before, after = old.get(row, {}), new.get(row, {})
            for column in sorted(before.keys() | after.keys()):
                origin = (row, column) if is_in_place else layout.inverse.new_place(row, column)
                had, has = before.get(column, BLANK), after.get(column, BLANK)
                yield CellEdit(row, column, origin, had, has)

    def _is_retyped(self, edit: CellEdit) -> bool:
        row, column, origin, old, new = edit
        if old.formula is not None or new.formula is not None:
            return old.formula is None or new.formula is None
        if are_same_values(old, new):
            return False
        was_result = origin and self._arrays[0].is_result(*origin)
        return not (self._arrays[1].is_result(row, column) or (was_result and new.is_blank))

    def _has_other_formula(self, edit: CellEdit) -> bool:
        _, _, origin, old, new = edit
        if old.formula is None or new.formula is None or origin is None:
            return False
        if not self.side.alignment.moves_references:
            return not are_spelled_alike(old.formula, new.formula)
        forms = equivalents(self.side.alignment, old.formula, self.old.name, *origin)
        return not any(are_spelled_alike(each, new.formula) for each in forms)

    @cached_property
    def _arrays(self) -> tuple[ArrayCells, ArrayCells]:
        return ArrayCells(self.old), ArrayCells(self.new)


def formats_of(package: Package) -> Formats:
    """Return a workbook's styles as the diff sees them."""
    return Formats(Version(package, MARKUP))


def same_table(tables: list[Table], name: str, first_cell: tuple[int, int] | None) -> Table | None:
    """Return the table that has this name or, if it was renamed, that starts at this cell."""
    named = (each for each in tables if each.name.casefold() == name.casefold())
    placed = (each for each in tables if each.area.top_left == first_cell)
    return next(named, None) or next(placed, None)
