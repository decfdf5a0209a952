"""Works out which rows a sort is to put in order, and refuses a range that Excel would."""

import re
from collections import defaultdict
from dataclasses import dataclass

from functions.documents.errors import CannotEdit
from functions.documents.workbook.areas import Area, Cells
from functions.documents.workbook.book import Book
from functions.documents.workbook.formulas.arrays import multi_cell_arrays
from functions.documents.workbook.grid import Grid
from functions.documents.workbook.pivots import pivots_on
from functions.documents.workbook.reading.selections import Selection, select, used_area
from functions.documents.workbook.tables import Table
from ontology.errors import InvalidValue

_TOTAL = re.compile(r"SUBTOTAL\(|^=SUM\(", re.IGNORECASE)


@dataclass(frozen=True)
class SortRange:
    """The cells to sort, without any header or totals."""

    sheet: str
    area: Area
    table: Table | None
    """The table that the cells are in."""
    rows: list[int]
    """The rows that take part. Hidden ones stay where they are, as in Excel."""

    def __str__(self) -> str:
        return str(Cells(self.sheet, self.area))


def sort_range(book: Book, where: object) -> SortRange:
    """Return what `where` stands for. Raise `CannotEdit` if its rows cannot be moved."""
    selection = select(book, where, sheet_last=True)
    sheet, grid = selection.sheet, book.grid(selection.sheet)
    if selection.table:
        area = selection.table.area
    elif selection.is_sheet:
        area = _list_on(book, selection)
    elif (used := used_area(book, selection)) is None:
        raise InvalidValue(f"{selection} is empty, so there is nothing to sort.")
    else:
        area = used
    table = _table_around(book, sheet, area)
    if table and area.rows == table.area.rows:
        area = area._replace(top=table.body.top, bottom=table.body.bottom)
    hidden = grid.hidden_rows
    target = SortRange(sheet, area, table, [row for row in area.rows if row not in hidden])
    _check_merges(grid, target)
    _check_no_arrays_or_pivots(book, target)
    return target


def filtered_area(grid: Grid) -> Area | None:
    """Return the rows below the header of a sheet's filter."""
    for each in grid.frame.iterfind("{*}autoFilter[@ref]"):
        area = grid.area(each.get("ref"))
        return area._replace(top=area.top + 1)
    return None


def _list_on(book: Book, selection: Selection) -> Area:
    """Return a sheet's only table or filtered list. Only those say where their header is."""
    sheet = selection.sheet
    tables = book.tables_on(sheet)
    filtered = filtered_area(book.grid(sheet))
    if len(tables) == 1 and not filtered:
        return tables[0].area
    if filtered and not tables:
        return _with_rows_below(book, sheet, filtered)
    if (used := used_area(book, selection)) is None:
        raise InvalidValue(f"{sheet} is empty, so there is nothing to sort.")
    header = next(book.cells(sheet)).row
    example = Cells(sheet, used._replace(top=min(header + 1, used.bottom)))
    raise InvalidValue(
        f"Say which rows of {sheet} to sort. Give a table's name, or a range without its header "
        f"and totals, such as {tables[0].name if tables else example}."
    )


def _with_rows_below(book: Book, sheet: str, area: Area) -> Area:
    """Return a filter's rows with those right below it, as Excel does, but not with totals."""
    while cells := [x for x in book.cells(sheet, [area.bottom + 1]) if x.column in area.columns]:
        if any(_TOTAL.search(book.formula_of(each) or "") for each in cells):
            break
        area = area._replace(bottom=area.bottom + 1)
    return area


def _table_around(book: Book, sheet: str, area: Area) -> Table | None:
    """Return the table that holds an area. Refuse an area that would take a table apart."""
    for table in (x for x in book.tables_on(sheet) if x.area.overlaps(area)):
        has_rows = area.rows == table.area.rows or _within(area.rows, table.body.rows)
        if has_rows and _within(area.columns, table.area.columns):
            return table
        raise CannotEdit(
            f"{Cells(sheet, area)} cannot be sorted, since it holds part of the table {table.name} "
            f"along with its header, its totals or other cells. Sort {table.name!r}, or a range "
            f"within {Cells(sheet, table.body)}."
        )
    return None


def _check_merges(grid: Grid, target: SortRange) -> None:
    """Refuse merged cells, unless every row is merged alike and within itself."""
    merges = [each for each in grid.merged if each.overlaps(target.area)]
    rows_by_columns: dict[range, set[int]] = defaultdict(set)
    for each in merges:
        rows_by_columns[each.columns].add(each.top)
    alike = {
        columns
        for columns, rows in rows_by_columns.items()
        if _within(columns, target.area.columns) and rows.issuperset(target.rows)
    }
    for each in merges:
        if len(each.rows) > 1 or each.columns not in alike:
            raise CannotEdit(
                f"{target} cannot be sorted, since {each} is merged and not every row is merged "
                "alike. Leave those cells out of the range, or unmerge them with openpyxl's "
                "unmerge_cells and reapply."
            )


def _check_no_arrays_or_pivots(book: Book, target: SortRange) -> None:
    if array := multi_cell_arrays(book, target.sheet).overlapping(target.area):
        raise CannotEdit(
            f"{target} cannot be sorted, since one formula fills {array}. Leave those cells out of "
            "the range, or use set_cells to put SORT around the formula or values in its place."
        )
    for _, area in pivots_on(book, target.sheet):
        if area.overlaps(target.area):
            raise CannotEdit(
                f"{target} cannot be sorted, since {area} is a pivot table. Read it with cells, "
                "and write the rows in order to another place with set_cells."
            )


def _within(inner: range, outer: range) -> bool:
    return outer.start <= inner.start and inner.stop <= outer.stop
