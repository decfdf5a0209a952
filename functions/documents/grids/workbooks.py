"""A workbook's changed sheets, as the diff has aligned their rows and columns."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from functions.documents.compare.changes import Difference
from functions.documents.errors import UnreadableFile
from functions.documents.grids.cell_texts import (
    StoredCell,
    edited_cell,
    result_cell,
    unchanged_cell,
)
from functions.documents.grids.grid import GridCell, GridLine, LineState
from functions.documents.grids.sheets import Line
from functions.documents.workbook.aligning.contents import BLANK, Entry
from functions.documents.workbook.area_index import Areas
from functions.documents.workbook.areas import Area, Cells, column_letters
from functions.documents.workbook.axes import Axis
from functions.documents.workbook.calculation.stored import has_placeholders
from functions.documents.workbook.comparing.cells.contents import ContentChanges, relative_form
from functions.documents.workbook.comparing.sheet_pair import CellPair, SheetPair
from functions.documents.workbook.reading.labels import Labels
from functions.documents.workbook.reading.visibility import Visibility


class WorkbookSheet:
    """The `ChangedSheet` for a worksheet."""

    def __init__(self, pair: SheetPair, changes: ContentChanges) -> None:
        self.name, self.is_new = pair.name, pair.is_added
        self._pair, self._layout = pair, pair.layout
        self._old, self._new = pair.old.content, pair.new.content
        self._edits = {x[:2]: x for x in changes.edited if not (x.old.is_blank and x.new.is_blank)}
        self._results: dict[int, dict[int, CellPair]] = defaultdict(dict)
        for each in changes.results:
            self._results[each.row][each.column] = each
        self._merges = Areas(self._new.merged)
        self._labels = self._new.book.package.view(Labels)
        self._visibility = self._new.book.package.view(Visibility)

    @property
    def note(self) -> str | None:
        hidden = self._visibility.hidden_sheets.get(self.name)
        notes = "new sheet" if self.is_new else None, hidden and f"{hidden} sheet"
        return ", ".join(filter(None, notes)) or None

    @cached_property
    def edited(self) -> dict[Line, set[Line]]:
        edited = defaultdict(set)
        for row, column in self._edits:
            edited[Line(row)].add(Line(column))
        for deleted_row, deleted_column in self._deleted:
            edited[deleted_row].add(deleted_column)
        return dict(edited)

    @cached_property
    def _deleted(self) -> dict[tuple[Line, Line], Entry]:
        """What was in the rows and columns that were deleted."""
        layout = self._layout
        if not (layout.rows.deleted or layout.columns.deleted):
            return {}
        deleted = {}
        for row, entries in self._old.cells.items():
            for column, entry in entries.items():
                if not entry.is_blank and layout.new_place(row, column) is None:
                    rows, columns = layout.axes_of(Area.of_cell(row, column))
                    deleted[_line_of(row, rows), _line_of(column, columns)] = entry
        return deleted

    def filled_columns(self, row: Line) -> list[Line]:
        if row.deleted:
            return []
        self._new.read([row.number])
        entries = self._new.cells.get(row.number, {})
        return [Line(column) for column, entry in entries.items() if not entry.is_blank]

    def explaining_columns(self, row: Line, column: Line) -> list[Line]:
        if row.deleted:
            return []
        at = column.number + 1 if column.deleted else column.number
        labels = self._labels.columns_that_label(self.name, row.number, at)
        first = self.filled_columns(row)[:1]
        return [*map(Line, labels), *first, *map(Line, sorted(self._results[row.number]))]

    def heading(self, row: Line, column: Line) -> str | None:
        if not (row.deleted or column.deleted):
            return self._labels.heading_of(self.name, row.number, column.number)
        old_row = row.deleted or self._layout.rows.inverse.new_number(row.number)
        old_column = column.deleted or self._layout.columns.inverse.new_number(column.number)
        if not (old_row and old_column):
            return None
        return self._old.book.package.view(Labels).heading_of(self._old.name, old_row, old_column)

    def row_head(self, row: Line) -> GridLine:
        if row.deleted:
            return GridLine(str(row.deleted), "deleted")
        number, axis = row.number, self._layout.rows
        state = _state_of(number, axis)
        if number in self._pair.appended_rows:
            state = "inserted"
        elif number in self._pair.dropped_rows:
            state = "deleted"
        is_hidden = self._visibility.sheet(self.name).layout.row(number).concealment
        was = axis.inverse.reordered.get(number)
        return GridLine(
            str(number), state, "hidden" if is_hidden else f"was {was}" if was else None
        )

    def column_head(self, column: Line) -> GridLine:
        if column.deleted:
            return GridLine(column_letters(column.deleted), "deleted")
        number = column.number
        is_hidden = self._visibility.sheet(self.name).layout.column(number).concealment
        state = _state_of(number, self._layout.columns)
        return GridLine(column_letters(number), state, "hidden" if is_hidden else None)

    def cell(self, row: Line, column: Line) -> GridCell:
        if row.deleted or column.deleted:
            entry = self._deleted.get((row, column))
            origin = row.deleted or row.number, column.deleted or column.number
            return self._edited(CellPair(*origin, entry, BLANK, origin)) if entry else GridCell()
        place = row.number, column.number
        if edit := self._edits.get(place):
            cell = self._edited(edit)
        elif result := self._results[row.number].get(column.number):
            cell = result_cell(self._was(result.old), StoredCell(self._new, result.new))
        else:
            return unchanged_cell(StoredCell(self._new, self._seen_at(*place)))
        return replace(cell, notes=[*cell.notes, *self._notes_on(*place)])

    def place_of(self, change: Difference) -> tuple[Line, Line] | None:
        match change.location.steps:
            case [Cells(self.name, area)] if (area.top, area.left) in self._edits:
                return Line(area.top), Line(area.left)
        return None

    def shows(self, change: Difference, shown: Collection[tuple[Line, Line]]) -> bool:
        match change.location.steps:
            case [Cells(self.name, area)] if change.kind in ("value", "formula"):
                if area.size > len(shown) or not (edits := self._edits_in(area)):
                    return False
                return all(_is_plain(x) and (Line(x.row), Line(x.column)) in shown for x in edits)
        return False

    def _seen_at(self, row: int, column: int) -> Entry:
        """Return a cell or, if a label is merged over several rows, that label for each."""
        merge = self._merges.at(row, column)
        top = merge.top if merge else row
        self._new.read([top, row])
        label = self._new.at(top, column)
        return label if isinstance(label.value, str) else self._new.at(row, column)

    def _edits_in(self, area: Area) -> list[CellPair]:
        return [self._edits[each] for each in area.positions() if each in self._edits]

    def _edited(self, edit: CellPair) -> GridCell:
        cell = edited_cell(self._was(edit.old), StoredCell(self._new, edit.new))
        if cell.formulas is None:
            return cell
        was = edit.origin and relative_form(edit.old, *edit.origin)
        return replace(cell, fill=hash((was, relative_form(edit.new, edit.row, edit.column))))

    def _was(self, entry: Entry) -> StoredCell:
        """Return an old cell, without a 0 that only stood in for its formula's result."""
        if entry.formula and entry.value == 0 and has_placeholders(self._old.book):
            entry = entry._replace(value=None)
        return StoredCell(self._old, entry)

    def _notes_on(self, row: int, column: int) -> Iterator[str]:
        if name := self._labels.names.get(Cells(self.name, Area.of_cell(row, column))):
            yield f"named {name}"
        with suppress(UnreadableFile):  # The diff reports a malformed cell.
            cell = self._new.book.cell_at((self.name, row, column))
            if cell and (concealment := self._visibility.sheet(self.name).concealment(cell)):
                yield concealment.reason


def _is_plain(edit: CellPair) -> bool:
    """Return whether a cell's two sides speak for themselves, as a formula left behind does not."""
    return edit.old.formula is None or edit.old.formula != edit.new.formula


def _line_of(old_number: int, axis: Axis) -> Line:
    """Return where a row or a column of the old version is shown."""
    if number := axis.new_number(old_number):
        return Line(number)
    earlier = axis.new_span(1, old_number)
    return Line(earlier[1] if earlier else 0, old_number)


def _state_of(number: int, axis: Axis) -> LineState:
    return "kept" if axis.inverse.new_number(number) else "inserted"
