"""Tells which sheets and cells of one workbook a reader cannot see, and why."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property

from functions.documents.opc.package import Package
from functions.documents.opc.xml import is_true
from functions.documents.paragraphs.visibility import invisible_characters
from functions.documents.workbook.aligning.skipping import have_same_parts
from functions.documents.workbook.area_index import AreaIndex
from functions.documents.workbook.areas import LAST_COLUMN, LAST_ROW, Area
from functions.documents.workbook.book import Book, Cell, DefinedName
from functions.documents.workbook.reading.cell_styles import CellStyle, CellStyles, index_in
from functions.documents.workbook.reading.conditional_formats import rules_in
from functions.documents.workbook.reading.legibility import (
    Concealment,
    can_be_read_on,
    has_runs,
    illegibility,
    may_be_illegible,
)
from functions.documents.workbook.reading.sheet_drawings import drawings_on
from functions.documents.workbook.reading.sheet_layout import SheetLayout, areas_in
from functions.documents.workbook.strings import text_of, unescaped

_STATES = {"hidden": "hidden", "veryHidden": "very hidden"}
_STYLE_INDEX = re.compile(rb"""\ss\s*=\s*["']([^"']*)""")
_STRING_INDEX = re.compile(rb"""["']s["'][^>]*>\s*<[^>]*>([^<]*)""")
_UNFILLED_TABLE_STYLE = re.compile(r"|TableStyleLight(?:[1-7]|1[5-9]|2[01])")
_PALE_TABLE_STYLE = re.compile(r"TableStyle(?:Light|Medium)\d+")
_UNREADABLE_INDEX = -1
_FEW_ROWS = 2  # Parsing these is quicker than going through the shared strings.
# Those of Excel itself, of its Solver, of custom views and of queries.
_EXCELS_NAME = re.compile(
    r"(?i)_xl\w+\.|_FilterDatabase$|solver_|Z_[0-9A-F_]+\.wvu\.|ExternalData_"
)


class Visibility:
    """A workbook as a reader sees it. Get it with `package.view(Visibility)`."""

    def __init__(self, package: Package) -> None:
        self.package = package
        self.book = package.view(Book)
        self.styles = package.view(CellStyles)
        self.hidden_sheets = {
            unescaped(each.get("name", "")): _STATES[each.get("state", "")]
            for each in self.book.root.iterfind("{*}sheets/{*}sheet")
            if each.get("state") in _STATES
        }
        """For each such sheet, "hidden" or "very hidden", which Excel's menus cannot undo."""
        self._sheets: dict[str, SheetVisibility] = {}

    def sheet(self, name: str) -> "SheetVisibility":
        if name not in self._sheets:
            self._sheets[name] = SheetVisibility(self, name)
        return self._sheets[name]

    def has_same_parts(self, other: "Visibility", *types: str) -> bool:
        """Return whether another version has the same bytes in parts such as its "styles"."""
        return all(have_same_parts(other.book, self.book, each) for each in types)

    def has_same_attachments(self, other: "Visibility", part: str, other_part: str) -> bool:
        """Return whether the drawings, tables and the like of two sheets have the same bytes."""
        own = self.package.reachable_from(part)
        return own == other.package.reachable_from(other_part) and all(
            self.package.has_same_part(each, other.package) for each in own
        )

    def is_internal(self, name: DefinedName) -> bool:
        """Return whether Excel made a name for its own use, and keeps it from the user."""
        is_excels = _EXCELS_NAME.match(name.name) or name.name in self._query_names
        return bool(is_excels) and is_true(name.element.get("hidden"))

    @cached_property
    def _query_names(self) -> set[str]:
        package = self.package
        owners = [*self.book.parts.values(), *(table.part for table in self.book.tables)]
        queries = (package.xml(x) for owner in owners for x in package.related(owner, "queryTable"))
        return {re.sub(r"\W", "_", each.get("name", "")) for each in queries}

    @cached_property
    def cell_styles(self) -> list[CellStyle]:
        return [self.styles.style(index) for index in range(len(self.styles))]

    @cached_property
    def doubtful_styles(self) -> set[int]:
        """The indexes of the styles in which some value could not be read."""
        doubtful = {each for each in set(self.cell_styles) if may_be_illegible(self.styles, each)}
        return {index for index, style in enumerate(self.cell_styles) if style in doubtful}

    @cached_property
    def doubtful_strings(self) -> set[int]:
        """The indexes of the shared strings that have runs or invisible characters."""
        parts = self.package.related(self.package.main, "sharedStrings")
        if not any(_has_unusual_text(self.package.read(each)) for each in parts):
            return set()
        return {_UNREADABLE_INDEX} | {
            index
            for index, each in enumerate(self.book.strings)
            if each.find("{*}r") is not None or any(invisible_characters(text_of(each)))
        }


class SheetVisibility:
    """One worksheet as a reader sees it, once the sheet itself is shown."""

    def __init__(self, workbook: Visibility, name: str) -> None:
        self.workbook, self.name = workbook, name
        self.grid = grid = workbook.book.grid(name)
        self.layout = SheetLayout(workbook.book, name)
        self.drawings = list(drawings_on(workbook.package, grid.part, self.layout))
        self.rules = AreaIndex(rules_in(grid.frame, workbook.styles))
        merges = grid.frame.iterfind("{*}mergeCells/{*}mergeCell")
        self.merged = [area for each in merges for area in areas_in(each.get("ref"))]
        self._merges = AreaIndex((each, each) for each in self.merged)
        self._covers = AreaIndex((each.cells, each) for each in self.drawings if each.cells)
        self._backdrops = AreaIndex((area, area) for area in self._areas_with_backdrops())

    @property
    def settings(self) -> object:
        """All that it depends on but rows and other parts, to compare with another version's."""
        covered = [area for area, _ in self._covers.entries]
        indexes = self._merges, self._backdrops, self.rules
        return self.layout.settings, covered, [each.entries for each in indexes]

    def cells(self, rows: Iterable[int] | None = None) -> Iterator[Cell]:
        return self.workbook.book.cells(self.name, rows)

    def concealment(self, cell: Cell) -> Concealment | None:
        """Return why a cell's value cannot be seen, or None if it can."""
        if cell.formula is None and isinstance(cell.value, str) and not cell.value.strip():
            return None
        if reason := self._by_place(cell.row, cell.column):
            is_of_column = reason == self.layout.column(cell.column).concealment
            return Concealment(reason, is_of_column=is_of_column)
        return self._by_style(cell) or _by_characters(cell)

    def _by_style(self, cell: Cell) -> Concealment | None:
        if cell.style not in self.workbook.doubtful_styles and not has_runs(cell):
            return None
        styles = self.workbook.styles
        style = styles.style(cell.style)
        found = illegibility(styles, cell, style)
        if found and self._may_have_other_colours(cell, style):
            return illegibility(styles, cell, style, judge_colour=False)
        return found

    def rows_that_may_conceal(self, rows: list[int]) -> list[int]:
        """Leave out the rows whose bytes show that they conceal nothing, without parsing them."""
        if len(rows) <= _FEW_ROWS or self.layout.concealed_columns():
            return rows
        styles, strings = self.workbook.doubtful_styles, self.workbook.doubtful_strings
        places = [each for each in (self._merges, self._covers) if each.entries]

        def may_conceal(number: int, xml: bytes) -> bool:
            return bool(
                self.layout.may_conceal_row(xml)
                or _has_unusual_text(xml)
                or (styles and uses_style(xml, styles))
                or (strings and not strings.isdisjoint(strings_in(xml)))
                or (places and any(each.reaches(number) for each in places))
            )

        return [number for number in rows if may_conceal(number, self.grid.rows[number])]

    def _by_place(self, row: int, column: int) -> str | None:
        if merged := self._merges.at(row, column):
            return self._in_merge(row, column, merged[0])
        reason = self.layout.row(row).concealment or self.layout.column(column).concealment
        return reason or self._cover_of(row, column, row, column)

    def _in_merge(self, row: int, column: int, area: Area) -> str | None:
        """Return why a merged cell is concealed. The first one shows wherever the range does."""
        if (row, column) != (area.top, area.left):
            return f"hidden under the merged range {area}"
        for extent_of, numbers in (self.layout.row, area.rows), (self.layout.column, area.columns):
            if all(extent_of(each).concealment for each in numbers):
                return extent_of(numbers[0]).concealment
        return self._cover_of(*area)

    def _cover_of(self, top: int, left: int, bottom: int, right: int) -> str | None:
        for each in self._covers.at(top, left):
            if each.cells and each.cells.holds(bottom, right) and each.is_opaque:
                return f"covered by the {each.noun} {each.name!r}"
        return None

    def _may_have_other_colours(self, cell: Cell, style: CellStyle) -> bool:
        """Return whether something other than its style may give a cell a readable contrast."""
        if self._backdrops.at(cell.row, cell.column):
            # A table's style gives way to a fill and a font colour that the cell has of its own.
            is_plain = style.font.colour == self.workbook.styles.style(0).font.colour
            if is_plain or not style.fill.colours:
                return True
        return any(
            each.fill and not each.font_colour and can_be_read_on(style.font.colour, each.fill)
            for rule in self.rules.at(cell.row, cell.column)
            for each in rule.overlays
        )

    def _areas_with_backdrops(self) -> Iterator[Area]:
        """Yield where a table's style, a pivot's or a background picture may be dark."""
        package = self.workbook.package
        if self.grid.frame.find("{*}picture") is not None:
            yield Area(1, 1, LAST_ROW, LAST_COLUMN)
        for part in package.related(self.grid.part, "pivotTable"):
            for location in package.xml(part).iterfind("{*}location"):
                yield from areas_in(location.get("ref"))
        for table in self.workbook.book.tables_on(self.name):
            info = package.xml(table.part).find("{*}tableStyleInfo")
            if info is None or _UNFILLED_TABLE_STYLE.fullmatch(info.get("name", "")):
                continue
            area = table.area
            edges = (
                (table.has_header, area._replace(bottom=area.top)),
                (table.has_totals, area._replace(top=area.bottom)),
                (is_true(info.get("showFirstColumn")), area._replace(right=area.left)),
                (is_true(info.get("showLastColumn")), area._replace(left=area.right)),
                (not _PALE_TABLE_STYLE.fullmatch(info.get("name", "")), area),
            )
            yield from (edge for is_filled, edge in edges if is_filled)


def _by_characters(cell: Cell) -> Concealment | None:
    if not isinstance(cell.value, str) or cell.value.isascii():
        return None
    # Marks of direction are left out, since Windows adds them to dates and numbers that are copied.
    found = [each for each in invisible_characters(cell.value) if each[1].state == "invisible"]
    if not found:
        return None
    return Concealment(f"invisible, as {found[0][1].detail}", "".join(text for text, _ in found))


def holds_content(row: bytes) -> bool:
    """Return whether a row's XML may have a value or a formula."""
    return b"v>" in row or b"f>" in row or b"is>" in row


def _has_unusual_text(xml: bytes) -> bool:
    """Return whether some XML may have text with its own font, or with invisible characters."""
    return b"rPr" in xml or not xml.isascii() or b"&#" in xml or b"_x" in xml


def uses_style(row: bytes, indexes: Collection[int]) -> bool:
    """Return whether a row's XML may have a cell in one of these styles."""
    used = {0, *(index_in(each.decode("latin-1")) for each in set(_STYLE_INDEX.findall(row)))}
    return _UNREADABLE_INDEX in used or any(each in indexes for each in used)


def strings_in(row: bytes) -> list[int]:
    """Return the indexes of the shared strings that a row's XML uses."""
    return [index_in(each.decode("latin-1")) for each in _STRING_INDEX.findall(row)]
