"""Compares the values and formulas of cells. A formula filled over a range is one line."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import NamedTuple, TypeAlias

from functions.documents.compare.changes import ChangeKind
from functions.documents.compare.report import Feature
from functions.documents.workbook.aligning.arrays import ArrayCells
from functions.documents.workbook.aligning.contents import Entry
from functions.documents.workbook.aligning.following import are_spelled_alike, equivalents
from functions.documents.workbook.areas import Area, areas_of
from functions.documents.workbook.axes import Layout
from functions.documents.workbook.comparing.cells.wording import (
    are_same_results,
    are_same_values,
    cell_in_a_list,
    content_text,
    formula_text,
    texts_of_change,
    values_text,
)
from functions.documents.workbook.comparing.sheet_pair import CellPair, SheetPair
from functions.documents.workbook.formulas.references import Corner, reference_of
from functions.documents.workbook.formulas.tokens import Kind, tokenize

_FORMULA = Feature.named("formula")
_IN_PLACE = Layout()
_MOST_CLEARED_ONE_BY_ONE = 10
_MOST_ENTERED_ONE_BY_ONE = 50
_MOST_WARNINGS = 5


class _Line(NamedTuple):
    area: Area
    kind: ChangeKind
    before: str | None
    after: str | None


@dataclass
class ContentChanges:
    """What `compare_contents` found that bears on the formulas' results."""

    edited: list[CellPair] = field(default_factory=list)
    """The cells whose value or formula changed, and those that were inserted."""
    results: list[CellPair] = field(default_factory=list)
    """The cells whose stored result differs."""


ChangedSheets: TypeAlias = list[tuple[SheetPair, ContentChanges]]
"""Each sheet of the new version that has cells, with what changed in them."""


def compare_contents(sheet: SheetPair) -> ContentChanges:
    """Report the values and formulas that changed."""
    comparer = _ContentComparer(sheet)
    for cell in sheet.cells:
        comparer.compare(cell)
    comparer.changes.results += (
        x for x in sheet.unread_results if not are_same_results(x.old, x.new)
    )
    for line in sorted(comparer.lines(), key=lambda each: each.area):
        sheet.report(*line)
    return comparer.changes


class _ContentComparer:
    def __init__(self, sheet: SheetPair) -> None:
        self._sheet = sheet
        self.changes = ContentChanges()
        self._single: list[_Line] = []
        self._entered: list[CellPair] = []
        self._cleared: list[CellPair] = []
        self._filled: dict[Hashable, list[CellPair]] = defaultdict(list)
        self._left_behind: dict[Hashable, list[CellPair]] = defaultdict(list)

    def compare(self, cell: CellPair) -> None:
        old, new = cell.old, cell.new
        if cell.origin is None or cell.row in self._sheet.dropped_rows:
            self.changes.edited.append(cell)
        elif old.formula is None and new.formula is None:
            self._compare_values(cell, cell.origin)
        else:
            if not self._has_same_formula(cell, cell.origin):
                self._add_formula(cell)
            if new.formula is not None and not are_same_results(old, new):
                self.changes.results.append(cell)

    def lines(self) -> Iterator[_Line]:
        yield from self._single
        yield from _lines_of_entries(self._entered, is_new_sheet=self._sheet.is_added)
        for area, cells in _by_area(self._cleared):
            if len(cells) > _MOST_CLEARED_ONE_BY_ONE:
                yield _Line(area, "value", values_text(each.before for each in cells), None)
            else:
                yield from map(_value_line, cells)
        for group in self._filled.values():
            for area, cells in _by_area(group):
                yield _Line(area, "formula", _what_was_in(cells), formula_text(cells[0].new))
        yield from self._lines_of_those_left_behind()

    @cached_property
    def _arrays(self) -> tuple[ArrayCells, ArrayCells]:
        old = None if self._sheet.is_added else self._sheet.old.content
        return ArrayCells(old), ArrayCells(self._sheet.new.content)

    def _compare_values(self, cell: CellPair, origin: tuple[int, int]) -> None:
        if are_same_values(cell.old, cell.new):
            return
        old_arrays, new_arrays = self._arrays
        was_filled = cell.old.value is None or old_arrays.formula_at(*origin)
        is_filled = new_arrays.formula_at(cell.row, cell.column)
        has_shrunk = was_filled and cell.new.value is None
        if has_shrunk or (is_filled and (was_filled or cell.new.value is not None)):
            if not are_same_results(cell.old, cell.new):
                self.changes.results.append(cell)
            return
        self.changes.edited.append(cell)
        if cell.new.value is None:
            self._cleared.append(cell)
        elif cell.old.value is None:
            self._entered.append(cell)
        else:
            self._single.append(_value_line(cell))

    def _has_same_formula(self, cell: CellPair, origin: tuple[int, int]) -> bool:
        old, new, sheet = cell.old, cell.new, self._sheet
        if old.formula is None or new.formula is None:
            return False
        if _array_in(old, *origin, sheet.layout) != _array_in(new, *cell[:2], _IN_PLACE):
            return False
        if not sheet.alignment.moves_references:
            return are_spelled_alike(old.formula, new.formula)
        if new.formula.count("#REF!") > old.formula.count("#REF!"):
            return False  # A reference that a deletion broke must be seen.
        forms = equivalents(sheet.alignment, old.formula, sheet.old.content.name, *origin)
        return any(are_spelled_alike(each, new.formula) for each in forms)

    def _add_formula(self, cell: CellPair) -> None:
        old, new = cell.old, cell.new
        self.changes.edited.append(cell)
        if new.formula is None and new.value is not None:
            after = content_text(new)
            if isinstance(new.value, str) and new.value.startswith("="):
                after = f"{after} (as text)"
            self._single.append(_Line(_area_of(cell), "formula", formula_text(old), after))
            if are_same_values(old, new):
                self._sheet.comparison.report.losses[_FORMULA] += 1
            return
        is_untouched = old.formula == new.formula and (old.array is None) == (new.array is None)
        is_left_behind = is_untouched and self._expected(cell) != old.formula
        group = self._left_behind if is_left_behind else self._filled
        group[relative_form(new, cell.row, cell.column)].append(cell)

    def _expected(self, cell: CellPair) -> str | None:
        """Return the formula that would mean in the new version what the old one meant."""
        if cell.origin is None or cell.old.formula is None:
            return None
        sheet = self._sheet
        return next(
            equivalents(sheet.alignment, cell.old.formula, sheet.old.content.name, *cell.origin)
        )

    def _lines_of_those_left_behind(self) -> Iterator[_Line]:
        ranges = sorted(each for group in self._left_behind.values() for each in _by_area(group))
        for index, (area, (first, *_)) in enumerate(ranges):
            formula, expected = first.new.formula, self._expected(first)
            yield _Line(area, "formula", f"{formula}, which would now be {expected}", formula)
            if index < _MOST_WARNINGS:
                self._sheet.warn(
                    self._sheet.at(area),
                    f"The formula {formula!r} did not follow the cells that it referred to, so it "
                    f"now means something else. To keep its meaning, make it {expected!r}.",
                )
        if rest := sum(area.size for area, _ in ranges[_MOST_WARNINGS:]):
            message = f"{rest:,} more of its formulas did not follow the cells they referred to."
            self._sheet.warn(self._sheet.address, message)


def _area_of(cell: CellPair) -> Area:
    return Area.of_cell(cell.row, cell.column)


def _value_line(cell: CellPair) -> _Line:
    return _Line(_area_of(cell), "value", *texts_of_change(cell.old, cell.new))


def _lines_of_entries(cells: list[CellPair], *, is_new_sheet: bool) -> Iterator[_Line]:
    """Yield the lines for values in cells that were empty.

    If they are many or their sheet is new, a row is a line. One line for all of them would be cut
    short where it is shown.
    """
    if len(cells) <= _MOST_ENTERED_ONE_BY_ONE and not is_new_sheet:
        yield from map(_value_line, cells)
        return
    for _, group in groupby(cells, lambda cell: cell.row):
        first, *others = row = list(group)
        if others:
            area = _area_of(first).joined(first.row, others[-1].column)
            yield _Line(area, "value", None, ", ".join(cell_in_a_list(*x.after) for x in row))
        else:
            yield _value_line(first)


def _by_area(cells: list[CellPair]) -> Iterator[tuple[Area, list[CellPair]]]:
    by_place = {(each.row, each.column): each for each in cells}
    for area in areas_of(by_place):
        yield area, [by_place[each] for each in area.positions()]


def _array_in(entry: Entry, row: int, column: int, layout: Layout) -> Hashable:
    """Return what an array formula must fill. A dynamic one fills what its result needs."""
    if entry.array is None:
        return None
    area, is_dynamic = entry.array
    is_free = is_dynamic or area == Area.of_cell(row, column)
    return is_dynamic, None if is_free else layout.new_area(area)


def _what_was_in(cells: list[CellPair]) -> str | None:
    """Return what a range held. A formula that several cells had is given for the first of them."""
    if len(cells) == 1:
        return content_text(cells[0].old)
    if all(each.old.formula is None for each in cells):
        return values_text(each.before for each in cells)
    distinct: dict[Hashable, CellPair] = {}
    for each in cells:
        distinct.setdefault(relative_form(each.old, *(each.origin or (0, 0))) or each[:2], each)
    if len(distinct) == 1:
        return formula_text(cells[0].old)
    return ", ".join(cell_in_a_list(*x.before) for x in distinct.values() if not x.old.is_blank)


def relative_form(entry: Entry, row: int, column: int) -> Hashable:
    """Return a value that is equal for a formula and for its copies in other cells."""

    def offsets(corner: Corner | None) -> Hashable:
        if corner is None:
            return None
        down = corner.row and corner.row - (0 if corner.is_row_absolute else row)
        across = corner.column and corner.column - (0 if corner.is_column_absolute else column)
        return down, across, corner.is_row_absolute, corner.is_column_absolute

    if entry.formula is None:
        return None
    form: list[Hashable] = []
    for token in tokenize(entry.formula):
        if token.kind is Kind.REFERENCE:
            first, last, scope = reference_of(token)
            form += [offsets(first), offsets(last), scope]
        else:
            form.append(token.text)
    form.append(_array_in(entry, row, column, _IN_PLACE))
    return tuple(form)
