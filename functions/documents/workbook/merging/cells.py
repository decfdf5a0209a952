"""Carries the changes to the contents and styles of a sheet's cells."""

from collections.abc import Hashable, Iterator

from lxml import etree

from functions.documents.errors import CannotEdit
from functions.documents.opc.xml import Element, remove
from functions.documents.workbook.aligning.books import FormatOf
from functions.documents.workbook.aligning.contents import BLANK, Entry, SheetContent
from functions.documents.workbook.aligning.skipping import RowFilter
from functions.documents.workbook.area_index import Areas
from functions.documents.workbook.areas import Area, Cells, Place, address_of
from functions.documents.workbook.book import Book
from functions.documents.workbook.editing.formula_entry import from_openpyxl
from functions.documents.workbook.merging.entries import data_table_of, write_entry
from functions.documents.workbook.merging.formats import StyleMerge
from functions.documents.workbook.merging.versions import Versions
from ontology.errors import listing

_OVERRULED = (
    "An array formula fills {}, so the values written there were left out. To keep them, clear the "
    "formula in the range's first cell."
)


class CellMerge:
    """Writes each cell that differs between `base` and `edited`."""

    def __init__(self, versions: Versions, styles: StyleMerge) -> None:
        self._versions, self._styles = versions, styles
        self._absent: list[Place] = []

    def carry(self) -> list[str]:
        """Write the cells, and return notes."""
        base, edited, styles = self._versions.base, self._versions.edited, self._styles
        overruled: list[str] = []
        for old, new, rows in differing_sheets(base, edited, styles.base.key, styles.edited.key):
            merge = _SheetMerge(self._versions, styles, old, new)
            merge.carry(rows)
            self._absent += merge.absent
            overruled += [str(Cells(new.name, area)) for area in sorted(merge.overruled)]
        return [_OVERRULED.format(listing(overruled))] if overruled else []

    def remove_absent(self) -> None:
        """Take out the emptied cells that `edited` lacks, so that each looks like its column."""
        self._versions.editor.save()
        target = self._versions.target
        for sheet, row, column in self._absent:
            cell = target.grid(sheet).find(row, column)
            if cell is not None and len(cell) == 0:
                remove(target.grid(sheet).edit(row, column))
        for sheet in {sheet for sheet, _, _ in self._absent}:
            target.grid(sheet).save()


def differing_sheets(
    base: Book, edited: Book, base_format: FormatOf, edited_format: FormatOf
) -> Iterator[tuple[SheetContent, SheetContent, set[int]]]:
    """Yield both versions of each sheet whose cells may differ, and those rows, which are read."""
    unchanged = RowFilter(base, edited, base_format, edited_format)
    for sheet in edited.sheets:
        old = SheetContent(base, sheet, base_format)
        new = SheetContent(edited, sheet, edited_format)
        if rows := unchanged.sift(old, new).to_read:
            old.read(rows)
            new.read(rows)
            yield old, new, rows


def _content(entry: Entry) -> Hashable:
    """Return a value that is equal for two cells if the same was typed into them."""
    if entry.formula is None:
        return entry.value
    return entry.formula, entry.array and entry.array.area, frozenset(data_table_of(entry).items())


class _SheetMerge:
    def __init__(
        self, versions: Versions, styles: StyleMerge, old: SheetContent, new: SheetContent
    ) -> None:
        self._editor, self._styles = versions.editor, styles
        self._old, self._new, self._sheet = old, new, new.name
        self._grid = versions.target.grid(new.name)
        self._arrays = Areas(entry.array.area for _, entry in _arrays(new) if entry.array)
        """The ranges that the edited version's array formulas fill."""
        self._leftovers = Areas()
        """The ranges of array formulas that are gone, and whose results are to go with them."""
        self._cleared = Areas()
        """The ranges of array formulas that changed, which are written afresh."""
        self.absent: list[Place] = []
        self.overruled: set[Area] = set()
        """The ranges of unchanged array formulas into which values were written."""

    def carry(self, rows: set[int]) -> None:
        """Carry the changes in these rows, and in the ranges of array formulas that changed."""
        for area in self._changed_arrays():
            rows = rows | self._clear(area)
        for row in sorted(rows):
            had, has = self._old.cells.get(row, {}), self._new.cells.get(row, {})
            for column in sorted(had.keys() | has.keys()):
                old, new = had.get(column, BLANK), has.get(column, BLANK)
                self._carry_style((self._sheet, row, column), old, new)
                self._carry_content((self._sheet, row, column), old, new)
                if new is BLANK and not self._arrays.at(row, column):
                    self._editor.put((self._sheet, row, column), None)
                    self.absent.append((self._sheet, row, column))

    def _read(self, rows: set[int]) -> None:
        self._old.read(rows)
        self._new.read(rows)

    def _changed_arrays(self) -> list[Area]:
        """Return the old and the new range of each array formula that was changed."""
        areas = []
        for at in sorted({at for side in (self._old, self._new) for at, _ in _arrays(side)}):
            self._read({at[0]})
            old, new = self._old.at(*at), self._new.at(*at)
            if _content(old) != _content(new):
                areas += [each.array.area for each in (old, new) if each.array]
                if old.array and (new.formula or new.is_blank):
                    self._leftovers.add(old.array.area)
        return areas

    def _clear(self, area: Area) -> set[int]:
        """Empty a range in the target, and return those of its rows that have cells."""
        self._cleared.add(area)
        self._read(rows := {row for row in area.rows if row in self._grid.rows})
        is_array = self._editor.spans(self._sheet).arrays.overlapping(area) == area
        filled = ((row, n) for row, n, _ in self._grid.cells(sorted(rows)) if n in area.columns)
        for row, column in list(area.positions() if is_array else filled):
            self._editor.put((self._sheet, row, column), None)
        return rows

    def _carry_style(self, place: Place, old: Entry, new: Entry) -> None:
        if new is BLANK or self._styles.is_unchanged(old.style, new.style):
            return
        style = self._editor.book.style_of(self._grid.edit(*place[1:]))
        if aspects := self._styles.changes(old.style, new.style, style):
            self._editor.restyle(place, aspects)

    def _carry_content(self, place: Place, old: Entry, new: Entry) -> None:
        at = place[1:]
        is_same = _content(old) == _content(new) and not _has_other_runs(old, new)
        is_cleared = self._cleared.at(*at) is not None
        if (area := self._arrays.at(*at)) and new.formula is None:
            if not (is_same or is_cleared or new.is_blank):
                self.overruled.add(area)
        elif not is_same or (is_cleared and (new.formula or not self._leftovers.at(*at))):
            self._write(place, new)

    def _write(self, place: Place, new: Entry) -> None:
        editor = self._editor
        if new.is_malformed or (new.array and new.array.area.top_left != place[1:]):
            raise CannotEdit(
                f"reapply cannot carry what is in {address_of(*place)}. If it is an array formula, "
                "give it a range that starts at that cell. Otherwise, write it with set_cells."
            )
        if new.formula is None or data_table_of(new):
            write_entry(editor, place, new)
        else:
            area = new.array and new.array.area
            editor.put(place, from_openpyxl(editor.book, place, new.formula, area))


def _arrays(sheet: SheetContent) -> Iterator[tuple[tuple[int, int], Entry]]:
    """Yield the place and the entry of each array formula and data table."""
    sheet.read(rows := sheet.rows_matching(rb"""t=["'](?:array|dataTable)"""))
    return (((row, n), x) for row in rows for n, x in sheet.cells[row].items() if x.array)


def _has_other_runs(old: Entry, new: Entry) -> bool:
    """Return whether a text was given other formatting. One read as plain text was not."""
    return new.rich_text is not None and _runs(old.rich_text) != _runs(new.rich_text)


def _runs(string: Element | None) -> list[bytes]:
    return [] if string is None else [etree.tostring(each) for each in string]
