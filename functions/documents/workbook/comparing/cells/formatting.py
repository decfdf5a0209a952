"""Compares how cells look, and whatever else they have. One format over a range is one line."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property

from functions.documents.compare import phrases
from functions.documents.compare.changes import ChangeKind
from functions.documents.compare.report import Feature
from functions.documents.workbook.aligning.contents import BLANK, Entry
from functions.documents.workbook.areas import Area, areas_of, bounds_of
from functions.documents.workbook.comparing.cells.rich_text import RichText, read_rich_text
from functions.documents.workbook.comparing.properties import (
    Properties,
    Property,
    PropertyChange,
    any_of,
    attribute_properties,
    property_changes,
)
from functions.documents.workbook.comparing.sheet_pair import CellPair, SheetPair, Side

_RICH_TEXT = Feature("the rich text of {} cell", "the rich text of {} cells")
_FORMAT_STAYED = PropertyChange("format", "", "formats stayed in place while the content moved")
_MOST_RANGES_ONE_BY_ONE = 3


def compare_formatting(sheet: SheetPair) -> None:
    """Report the changes to cells' formats, rich text and other attributes."""
    comparer = _FormatComparer(sheet)
    groups: dict[tuple[ChangeKind, str], dict[tuple[int, int], str]] = defaultdict(dict)
    for cell in sheet.cells:
        if cell.row not in sheet.dropped_rows:
            for kind, before, after in comparer.changes(cell):
                groups[kind, after][cell.row, cell.column] = before
    for (kind, after), befores in groups.items():
        areas = areas_of(befores)
        if len(areas) > _MOST_RANGES_ONE_BY_ONE:
            ranges = ", ".join(map(str, areas))
            before = any_of(befores.values())
            sheet.report(bounds_of(areas), kind, before or None, f"{after} (in {ranges})")
        else:
            for area in areas:
                before = any_of(befores[each] for each in area.positions())
                sheet.report(area, kind, before or None, after)
    locks = [x for (kind, after), x in groups.items() if kind == "setting" and "locked" in after]
    if locks:
        _warn_of_locks(sheet, bounds_of(each for places in locks for each in areas_of(places)))


class _FormatComparer:
    def __init__(self, sheet: SheetPair) -> None:
        self._sheet = sheet
        self._between = cache(self._changes_between)

    def changes(self, cell: CellPair) -> Iterator[PropertyChange]:
        yield from self._changes_of_style(cell)
        old, new = cell.old, cell.new
        if old.rich_text is not None or new.rich_text is not None:
            yield from self._changes_of_rich_text(old, new)
        if old.unusual is not None or new.unusual is not None:
            had, has = _unusual(self._sheet.old, old), _unusual(self._sheet.new, new)
            yield from property_changes(had, has)

    def _changes_between(self, old_style: int, new_style: int) -> list[PropertyChange]:
        old, new = self._sheet.old.formats, self._sheet.new.formats
        if old.key(old_style) == new.key(new_style):
            return []
        return list(property_changes(old.of(old_style), new.of(new_style)))

    def _changes_of_style(self, cell: CellPair) -> list[PropertyChange]:
        sheet, (row, column, old, new, origin) = self._sheet, cell
        style = sheet.new.style_of(new, row, column)
        if origin is None:
            if style == 0 or self._is_like_a_neighbour(cell, style):
                return []
            return list(property_changes(sheet.new.formats.of(0), sheet.new.formats.of(style)))
        if row in sheet.appended_rows and self._is_like(
            sheet.appended_rows.start - 1, column, style
        ):
            return []
        changes = self._between(sheet.old.style_of(old, *origin), style)
        if changes and self._kept_its_format(cell, style):
            return [_FORMAT_STAYED]
        if changes and (merge := self._merges.get((row, column))):
            return self._changes_in_a_merge(cell, origin, merge)
        return changes

    def _kept_its_format(self, cell: CellPair, style: int) -> bool:
        """Return whether a place looks as it did, as after code has sorted by writing values."""
        old, layout = self._sheet.old, self._sheet.layout
        if not (layout.rows.reordered or layout.columns.reordered):
            return False
        was_here = old.content.cells.get(cell.row, {}).get(cell.column, BLANK)
        return not self._between(old.style_of(was_here, cell.row, cell.column), style)

    def _is_like_a_neighbour(self, cell: CellPair, style: int) -> bool:
        """Return whether an inserted cell looks like one next to the insertion, as in Excel."""
        layout = self._sheet.layout.inverse
        rows, columns = layout.rows.around(cell.row), layout.columns.around(cell.column)
        return any(self._is_like(row, column, style) for row in rows for column in columns)

    def _is_like(self, row: int, column: int, style: int) -> bool:
        """Return whether a cell of the new version has the format of this style."""
        new = self._sheet.new
        entry = new.content.cells.get(row, {}).get(column, BLANK)
        return new.formats.key(new.style_of(entry, row, column)) == new.formats.key(style)

    @cached_property
    def _merges(self) -> dict[tuple[int, int], Area]:
        """The merged range of each cell that may differ and is in one."""
        columns_by_row = defaultdict(list)
        for cell in self._sheet.cells:
            columns_by_row[cell.row].append(cell.column)
        merges: dict[tuple[int, int], Area] = {}
        for area in self._sheet.new.content.merged:
            rows = area.rows if len(area.rows) < len(columns_by_row) else columns_by_row
            for row in rows:
                covered = (x for x in columns_by_row.get(row, ()) if area.holds(row, x))
                merges |= {(row, x): area for x in covered}
        return merges

    def _changes_in_a_merge(
        self, cell: CellPair, origin: tuple[int, int], merge: Area
    ) -> list[PropertyChange]:
        """Leave out what openpyxl does unseen to merged cells.

        It moves their inner borders about, and resets all else of every cell but the first.
        """
        is_outer = {
            "x:border/x:top": cell.row == merge.top,
            "x:border/x:left": cell.column == merge.left,
            "x:border/x:bottom": cell.row == merge.bottom,
            "x:border/x:right": cell.column == merge.right,
        }
        old, new = self._sheet.old, self._sheet.new
        had = old.formats.of(old.style_of(cell.old, *origin))
        has = new.formats.of(new.style_of(cell.new, cell.row, cell.column))
        is_covered = cell[:2] != merge[:2] and cell.new.is_blank
        default = new.formats.of(0)

        def counts(key: str) -> bool:
            is_reset = is_covered and has.get(key) in (default.get(key), None)
            return is_outer.get(key, not is_reset)

        before, after = ({k: v for k, v in x.items() if counts(k)} for x in (had, has))
        return list(property_changes(before, after))

    def _changes_of_rich_text(self, old: Entry, new: Entry) -> Iterator[PropertyChange]:
        sheet = self._sheet
        before, after = _rich_text(sheet.old, old), _rich_text(sheet.new, new)
        if new.value is None or not before.is_restyled_in(after):
            return
        if after.is_plain and old.value == new.value:
            sheet.comparison.report.losses[_RICH_TEXT] += 1
        yield PropertyChange("format", str(before), str(after))


def _rich_text(side: Side, entry: Entry) -> RichText:
    if entry.rich_text is None:
        return RichText()
    return read_rich_text(side.node(entry.rich_text), side.formats.of(entry.style))


def _unusual(side: Side, entry: Entry) -> Properties:
    """Return what a cell has that its entry does not cover. A malformed one is given as XML."""
    if entry.unusual is None:
        return {}
    cell = side.node(entry.unusual)
    cell.claim_attribute("r")
    if entry.is_malformed:
        return {"cell": Property("other", phrases.as_xml(cell), "a well-formed cell")}
    for name in ("s", "t"):
        cell.claim_attribute(name)
    found = attribute_properties(cell)
    for child in filter(None, map(cell.find, ("x:f", "x:v", "x:is"))):
        if child.name == "x:f":
            for name in ("t", "ref", "si"):
                child.claim_attribute(name)
            found |= attribute_properties(child)
        if child.name == "x:is" or not (
            child.children or (child.name == "x:v" and child.attributes)
        ):
            cell.claim_child(child)
    if rest := cell.text + "".join(map(phrases.as_xml, cell.children)):
        found["rest"] = Property("other", f"in <x:c>: {rest}", "nothing more")
    return found


def _warn_of_locks(sheet: SheetPair, area: Area) -> None:
    if not sheet.is_added and sheet.new.node(sheet.new.content.frame).find("x:sheetProtection"):
        sheet.warn(sheet.at(area), "Cells of a protected sheet were locked or unlocked.")
