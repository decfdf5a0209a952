"""What becomes of a workbook's sheets, tables and cells, and so of the formulas that use them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from functions.documents.workbook.areas import LAST_COLUMN, LAST_ROW, Area, Place
from functions.documents.workbook.axes import Layout
from functions.documents.workbook.formulas.references import (
    Corner,
    Reference,
    Scope,
    name_of,
    rewrite_references,
    rewrite_scopes,
    sheet_of,
)
from functions.documents.workbook.formulas.structured import table_reference_of
from functions.documents.workbook.formulas.tokens import Kind, Token, tokenize

BROKEN = "#REF!"


class Renames:
    """New names for some sheets, tables or columns, where None stands for a deleted one.

    `order` lists all the old names. With it, a span such as `Jan:Dec` survives the loss of an end.
    """

    def __init__(
        self, new: Mapping[str, str | None] | None = None, order: Sequence[str] = ()
    ) -> None:
        self._new = {old.casefold(): name for old, name in (new or {}).items() if name != old}
        self._order = order

    def __bool__(self) -> bool:
        return bool(self._new)

    def new_name(self, old: str) -> str | None:
        return self._new.get(old.casefold(), old)

    def new_span(self, first: str, last: str) -> tuple[str, str] | None:
        """Return the new ends of a span of names, or None if all of it is deleted."""
        start, end = self.new_name(first), self.new_name(last)
        if start and end:
            return start, end
        ends = first.casefold(), last.casefold()
        at = [index for index, name in enumerate(self._order) if name.casefold() in ends]
        between = self._order[at[0] : at[-1] + 1] if at else ()
        kept = [name for name in map(self.new_name, between) if name]
        return (kept[0], kept[-1]) if kept else None


class Usage(Enum):
    """How a formula is used, which decides how its references follow."""

    SINGLE = auto()
    FILLED = auto()
    """It is one of a column of like formulas, so a range that slides along with it cannot grow."""
    NAME = auto()
    """It defines a name, so a row or a column without `$` means a distance, which stays."""
    SERIES = auto()
    """It gives a chart's points, so even a single cell can grow."""


class Growth(NamedTuple):
    """New rows of a list, which a range that covers all of the list's old rows takes in."""

    sheet: str
    old: Area
    """The list's rows, before any moved."""
    new_rows: range

    def is_covered_by(self, reference: Reference, usage: Usage) -> bool:
        area, old = reference.area, self.old
        is_range = reference.last is not None or usage is Usage.SERIES
        if not is_range or area.left < old.left or area.right > old.right:
            return False
        is_at_the_top = self.new_rows.start <= old.top
        if usage is Usage.FILLED:
            if not reference.corners[-1].is_row_absolute:
                return False
            if not reference.first.is_row_absolute:  # Such as the sum of what is left, B7:B$9.
                return area.bottom == old.bottom and not is_at_the_top
        if is_at_the_top:
            return area.top == old.top and area.bottom >= old.bottom
        return area.top <= old.top and area.bottom == old.bottom


@dataclass(frozen=True)
class ReferenceMap:
    """What becomes of all that a reference can name. Every key is an old name, in any case."""

    sheets: Renames = field(default_factory=Renames)
    tables: Renames = field(default_factory=Renames)
    columns: Mapping[str, Renames] = field(default_factory=dict)
    """What becomes of the columns of each table."""
    layouts: Mapping[str, Layout] = field(default_factory=dict)
    """Where the cells of each sheet go."""
    growths: Sequence[Growth] = ()

    def layout_of(self, sheet: str | None) -> Layout:
        return self._layouts.get((sheet or "").casefold(), _UNCHANGED)

    def columns_of(self, table: str) -> Renames:
        return self._columns.get(table.casefold(), _NO_RENAMES)

    def growths_on(self, sheet: str) -> list[Growth]:
        return [each for each in self.growths if each.sheet.casefold() == sheet.casefold()]

    def new_place(self, place: Place) -> Place | None:
        """Return where a cell goes, or None if it is deleted."""
        sheet = self.sheets.new_name(place[0])
        cell = self.layout_of(place[0]).new_place(*place[1:])
        return (sheet, *cell) if sheet and cell else None

    def formula(
        self, text: str, sheet: str | None, table: str = "", usage: Usage = Usage.SINGLE
    ) -> str:
        """Return a formula as Excel leaves it, given the sheet and the table that it is in."""
        if self._layouts or self.growths:
            text = rewrite_references(text, lambda each: self._reference(each, sheet, usage))
        if self.sheets and "!" in text:
            text = rewrite_scopes(text, self._scope)
        if self.tables or (self.columns and "[" in text):
            text = "".join([self._table_token(each, table) for each in tokenize(text)])
        return text

    def _reference(self, reference: Reference, own: str | None, usage: Usage) -> Reference | None:
        if (sheet := sheet_of(reference, own)) is None:
            return reference
        layout, old = self.layout_of(sheet), reference.area
        if usage is Usage.NAME and not all(map(_is_absolute, reference.corners)):
            return _with_absolute_parts_moved(reference, layout)
        if (new := layout.new_area(old)) is None:
            return None
        for growth in self.growths_on(sheet):
            if growth.is_covered_by(reference, usage):
                new = new.joined(growth.new_rows[0], new.left).joined(growth.new_rows[-1], new.left)
                reference = reference._replace(last=reference.corners[-1])
        return reference if new == old else reference.with_area(new)

    def _scope(self, scope: Scope) -> Scope | None:
        first = scope.sheet or ""
        if (span := self.sheets.new_span(first, scope.last_sheet or first)) is None:
            return None
        is_span = scope.last_sheet and span[0] != span[1]
        return scope._replace(sheet=span[0], last_sheet=span[1] if is_span else None)

    def _table_token(self, token: Token, own: str) -> str:
        """Return a token's text with the new names of the table and the columns that it names."""
        if token.kind is Kind.NAME and not (name := name_of(token)).scope.is_external:
            new_name = self.tables.new_name(name.name)
            return token.text.removesuffix(name.name) + new_name if new_name else BROKEN
        if token.kind is not Kind.TABLE or (old := table_reference_of(token)).scope.is_external:
            return token.text
        table = self.tables.new_name(old.table)
        renames = self.columns_of(old.table or own)
        span = renames.new_span(old.columns[0], old.columns[-1]) if old.columns else ()
        if table is None or span is None:
            return BROKEN
        new = old._replace(table=table, columns=span[: len(old.columns)])
        return token.text if new == old else str(new)

    @cached_property
    def _layouts(self) -> dict[str, Layout]:
        return {name.casefold(): x for name, x in self.layouts.items() if not x.is_unchanged}

    @cached_property
    def _columns(self) -> dict[str, Renames]:
        return {name.casefold(): each for name, each in self.columns.items()}


def is_newly_broken(old: str, new: str) -> bool:
    """Return whether rewriting a formula has put a `#REF!` in it."""
    return new.count(BROKEN) > old.count(BROKEN)


def _is_absolute(corner: Corner) -> bool:
    row, column, is_row_absolute, is_column_absolute = corner
    return (not row or is_row_absolute) and (not column or is_column_absolute)


def _with_absolute_parts_moved(reference: Reference, layout: Layout) -> Reference | None:
    rows = [x.row for x in reference.corners if x.row and x.is_row_absolute]
    columns = [x.column for x in reference.corners if x.column and x.is_column_absolute]
    top, bottom = min(rows, default=1), max(rows, default=LAST_ROW)
    left, right = min(columns, default=1), max(columns, default=LAST_COLUMN)
    if (new := layout.new_area(Area(top, left, bottom, right))) is None:
        return None

    def moved(corner: Corner) -> Corner:
        if corner.is_row_absolute:
            corner = corner._replace(row=new.top if corner.row == top else new.bottom)
        if corner.is_column_absolute:
            corner = corner._replace(column=new.left if corner.column == left else new.right)
        return corner

    last = reference.last and moved(reference.last)
    return reference._replace(first=moved(reference.first), last=last)


_UNCHANGED, _NO_RENAMES = Layout(), Renames()
