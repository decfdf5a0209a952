"""Merges the contents and the styles of cells."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import islice

from functions.documents.addresses import Address
from functions.documents.compare.versions import Version
from functions.documents.merging.three_way import BOTH_CHANGED
from functions.documents.workbook.aligning.arrays import ArrayCells
from functions.documents.workbook.aligning.contents import BLANK, Entry, SheetContent
from functions.documents.workbook.aligning.following import are_spelled_alike
from functions.documents.workbook.areas import Area
from functions.documents.workbook.comparing.cells.rich_text import read_rich_text
from functions.documents.workbook.comparing.cells.wording import are_same_values, content_text
from functions.documents.workbook.comparing.workbooks import MARKUP
from functions.documents.workbook.grid import Grid
from functions.documents.workbook.merging.arranging.lines import row_of
from functions.documents.workbook.merging.cells import differing_sheets
from functions.documents.workbook.merging.combining.merge import Merge
from functions.documents.workbook.merging.combining.styles import CellStyles, StyleClash
from functions.documents.workbook.merging.entries import data_table_of, write_entry
from functions.documents.workbook.merging.features.external_links import LINK_NUMBER, links_of
from functions.documents.workbook.merging.versions import Trio

_BASE, _SOURCE, _TARGET = range(3)
_IN_AN_ARRAY = "one wrote in it, and the other's array formula fills it"
_IN_A_MERGE = "one wrote in it, and the other merged it with other cells"
_OTHER_LINK = "its link to another workbook has another number in the other version"


def combine_cells(merge: Merge, styles: CellStyles) -> None:
    """Carry each cell that the source changed, unless the target changed it differently."""
    keys = Trio(*(each.key for each in styles.formats))
    for old, new, rows in differing_sheets(merge.base, merge.source, keys.base, keys.source):
        present = SheetContent(merge.target, new.name, keys.target)
        present.read(rows)
        with _tables_kept(merge, new.name):
            _SheetMerge(merge, styles, Trio(old, new, present)).combine(rows)
            merge.editor.save()
        _empty_dropped_rows(merge.target.grid(new.name), rows - new.xml_rows.keys())


def _empty_dropped_rows(grid: Grid, rows: set[int]) -> None:
    """Remove the blank cells of rows that the source lacks, or readers would count those rows."""
    filled = {row for row, _, cell in grid.cells(rows) if len(cell) or cell.get("s", "0") != "0"}
    if blank := (rows & grid.rows.keys()) - filled:
        for row in blank:
            del grid.edit_row(row)[:]
        grid.save()


@contextmanager
def _tables_kept(merge: Merge, sheet: str) -> Iterator[None]:
    """Keep a sheet's tables as they were merged, though the editor fits them to written cells."""
    package = merge.target.package
    tables = {each.part: package.read(each.part) for each in merge.target.tables_on(sheet)}
    yield
    for part, content in tables.items():
        if package.read(part) != content:
            package.write(part, content)


class _SheetMerge:
    def __init__(self, merge: Merge, styles: CellStyles, sheets: Trio[SheetContent]) -> None:
        self._merge, self._styles, self._sheets = merge, styles, sheets
        self._editor, self._name = merge.editor, sheets.source.name
        self._arrays = Trio(*map(ArrayCells, sheets))
        self._versions = Trio(*(Version(each.book.package, MARKUP) for each in sheets))
        self._known_conflicts = {each.address for each in merge.three_way.conflicts}

    def combine(self, rows: set[int]) -> None:
        for row in sorted(rows):
            had, has = (each.cells.get(row, {}) for each in self._sheets[:2])
            for column in sorted(had.keys() | has.keys()):
                self._combine_style(row, column)
                self._combine_content(row, column)

    def _combine_style(self, row: int, column: int) -> None:
        had, has, present = (each.style_at(row, column) for each in self._sheets)
        if self._styles.is_unchanged(had, has):
            return
        try:
            style = self._styles.merged(had, has, present)
        except StyleClash as clash:
            if self._has_borrowed_style(self._sheets.target, row, column):
                style = self._styles.overridden(had, has, present)
            else:
                style = present
                if not self._has_borrowed_style(self._sheets.source, row, column):
                    self._merge.three_way.conflict(self._address(row, column), *clash.phrases)
        if style != present:
            self._editor.set_style((self._name, row, column), style)

    def _has_borrowed_style(self, sheet: SheetContent, row: int, column: int) -> bool:
        """Return whether a cell of a side's new row only took the style of the one above it."""
        if row_of(self._sheets.base, row) or not row_of(sheet, row):
            return False
        sheet.read([row - 1])
        return sheet.style_at(row - 1, column) == sheet.style_at(row, column)

    def _combine_content(self, row: int, column: int) -> None:
        old, new = self._typed(_BASE, row, column), self._typed(_SOURCE, row, column)
        if self._are_same(old, new, _SOURCE):
            return
        present = self._typed(_TARGET, row, column)
        if _is_same_content(new, present) and self._runs(_SOURCE, new) == self._runs(
            _TARGET, present
        ):
            return
        if not self._are_same(old, present, _TARGET):
            if (merged := self._merged_formula(old, new, present)) is None:
                self._conflict(row, column, BOTH_CHANGED)
                return
            new = merged
        if reason := self._obstacle(row, column, new):
            self._conflict(row, column, reason)
        elif new.array and (taken := self._written_in_target(new.array.area)):
            self._conflict(*taken, _IN_AN_ARRAY)
        elif self._can_carry(row, column, new):
            self._write(row, column, new, present)

    def _typed(self, version: int, row: int, column: int) -> Entry:
        """Return a cell of one version. One that an array formula fills counts as empty."""
        is_result = self._arrays[version].is_result(row, column)
        return BLANK if is_result else self._sheets[version].at(row, column)

    def _are_same(self, old: Entry, new: Entry, version: int) -> bool:
        """Return whether a cell of the base is unchanged in another version."""
        return _is_same_content(old, new) and self._runs(_BASE, old) == self._runs(version, new)

    def _runs(self, version: int, entry: Entry) -> Hashable:
        """Return a value that is equal for texts whose parts are formatted alike."""
        if entry.rich_text is None:
            return None
        node = self._versions[version].root(self._sheets[version].grid.part, entry.rich_text)
        text = read_rich_text(node, self._styles.formats[version].of(entry.style))
        return None if text.is_plain else str(text)

    def _merged_formula(self, old: Entry, new: Entry, present: Entry) -> Entry | None:
        """Return the formula that has both sides' changes, if there is one."""
        fillings = {_filling(new), _filling(present)} - {_filling(old)}
        if not (old.formula and new.formula and present.formula) or len(fillings) > 1:
            return None
        added = self._merge.added
        text = added.merged_formula(old.formula, new.formula, present.formula, self._name)
        model = new if _filling(new) in fillings else present
        return None if text is None else model._replace(formula=text)

    def _obstacle(self, row: int, column: int, new: Entry) -> str | None:
        """Return why the target has no room for what the source wrote, if it has none."""
        base, _, target = self._arrays
        if new.is_blank:
            return None
        if target.is_result(row, column) and not base.is_result(row, column):
            return _IN_AN_ARRAY
        cover = self._editor.spans(self._name).merged.at(row, column)
        return _IN_A_MERGE if cover and cover.top_left != (row, column) else None

    def _written_in_target(self, area: Area) -> tuple[int, int] | None:
        """Return a cell of a range, other than its first, in which only the target wrote."""
        for sheet in self._sheets:
            sheet.read(area.rows)
        for position in islice(area.positions(), 1, None):
            old, present = self._typed(_BASE, *position), self._typed(_TARGET, *position)
            if not (present.is_blank or _is_same_content(old, present)):
                return position
        return None

    def _can_carry(self, row: int, column: int, new: Entry) -> bool:
        """Return whether a cell means the same in the target. Otherwise record that it does not."""
        has_metadata = new.unusual is not None and "vm" in new.unusual.attrib and not new.formula
        links = set(LINK_NUMBER.findall(new.formula or ""))
        if new.is_malformed or has_metadata:
            self._merge.three_way.cannot_carry(self._address(row, column), content_text(new))
        elif links and links & self._other_links:
            self._conflict(row, column, _OTHER_LINK)
        else:
            return True
        return False

    @cached_property
    def _other_links(self) -> set[str]:
        """The numbers of the source's links that lead to other workbooks in the target."""
        own, other = (
            {(str(x.number), x.address) for x in links_of(each.book)} for each in self._sheets[1:]
        )
        had = {(str(x.number), x.address) for x in links_of(self._merge.base)}
        is_only_redirected = own == had and len(other) == len(had)
        return set() if is_only_redirected else {number for number, _ in own - other}

    def _write(self, row: int, column: int, new: Entry, present: Entry) -> None:
        """Write a cell. The ranges of the array formulas that come and go are emptied first."""
        for array in (present.array, new.array):
            for position in array.area.positions() if array and array.area.size > 1 else ():
                self._editor.put((self._name, *position), None)
        write_entry(self._editor, (self._name, row, column), new)
        self._merge.has_replaced_text |= isinstance(present.value, str) and not present.formula

    def _conflict(self, row: int, column: int, reason: str) -> None:
        own, other = (content_text(each.at(row, column)) for each in self._sheets[1:])
        if str(address := self._address(row, column)) not in self._known_conflicts:
            self._merge.three_way.conflict(address, own, other, reason)

    def _address(self, row: int, column: int) -> Address:
        return self._merge.address_of(self._name, Area.of_cell(row, column))


def _is_same_content(old: Entry, new: Entry) -> bool:
    """Return whether the same was typed into two cells. A formula's result does not count."""
    if old.formula is None or new.formula is None:
        return old.formula == new.formula and are_same_values(old, new)
    return are_spelled_alike(old.formula, new.formula) and _filling(old) == _filling(new)


def _filling(entry: Entry) -> Hashable:
    """Return how a formula fills other cells. One that spills fills what its result needs."""
    if entry.array is None:
        return None
    area, is_dynamic = entry.array
    return is_dynamic or (area, frozenset(data_table_of(entry).items()))
