"""Refuses the insertions and deletions that Excel refuses."""

from collections.abc import Iterator

from functions.documents.errors import CannotEdit
from functions.documents.workbook.areas import Area, Cells, column_letters
from functions.documents.workbook.axes import ALL_COLUMNS, Layout
from functions.documents.workbook.book import Book
from functions.documents.workbook.formulas.arrays import arrays_on
from functions.documents.workbook.pivots import pivots_on
from functions.documents.workbook.rewriting.splitting import is_moved_whole, moving_parts, new_areas
from functions.documents.workbook.tables import Table


def check_obstacles(book: Book, sheet: str, layout: Layout) -> None:
    """Raise `CannotEdit` if a layout would split an array, a table, a pivot table or a merge."""
    for what, area in _indivisible(book, sheet):
        if moving_parts(layout, area) and not is_moved_whole(layout, area):
            if _is_partly_moved(layout, area):
                raise _partial_move_error(book, what, sheet, area, layout)
            raise CannotEdit(
                f"That would cut through {what} at {Cells(sheet, area)}, which Excel does not "
                "allow. Insert before or after it, or delete all of it or none of it."
            )
    if layout.is_partial:
        for what, area in _stretchable(book, sheet):
            if _is_partly_moved(layout, area):
                raise _partial_move_error(book, what, sheet, area, layout)
    for table in book.tables_on(sheet):
        if layout.new_area(table.area):
            _check_table(book, table, layout)


def has_obstacles(book: Book, sheet: str, layout: Layout) -> bool:
    """Return whether `check_obstacles` would refuse to move a sheet's cells in this way."""
    try:
        check_obstacles(book, sheet, layout)
    except CannotEdit:
        return True
    return False


def _indivisible(book: Book, sheet: str) -> Iterator[tuple[str, Area]]:
    nouns = {"array": "the array formula", "dataTable": "the data table"}
    yield from ((nouns[kind], area) for area, kind in arrays_on(book, sheet) if kind in nouns)
    for part, area in pivots_on(book, sheet):
        yield f"the pivot table {book.package.xml(part).get('name')}", area


def _stretchable(book: Book, sheet: str) -> Iterator[tuple[str, Area]]:
    yield from ((f"the table {x.name}", x.area) for x in book.tables_on(sheet))
    yield from (("the merged cells", area) for area in book.grid(sheet).merged)
    yield from (("the spill", area) for area, kind in arrays_on(book, sheet) if kind == "spill")


def _is_partly_moved(layout: Layout, area: Area) -> bool:
    """Return whether an area sticks out of the cells that move, so that only some of it would."""
    return layout.new_area(area) == area and new_areas(layout, area) != [area]


def _partial_move_error(
    book: Book, what: str, sheet: str, area: Area, layout: Layout
) -> CannotEdit:
    """Return the refusal to move only a part of something, with the call that moves all of it."""
    if layout.across == ALL_COLUMNS:
        axis, lines, side = layout.columns, "columns", "beside"
    else:
        axis, lines, side = layout.rows, "rows", "below"
    verb, changed = ("insert", axis.inserted[0]) if axis.inserted else ("delete", axis.deleted[0])
    at = column_letters(changed.start) if lines == "columns" else changed.start
    return CannotEdit(
        f"Moving the cells {side} the table would move only a part of {what} at "
        f"{Cells(sheet, area)}. Move whole {lines} of the sheet instead, with "
        f"{verb}_{lines}(file, {_as_where(book, sheet)}, {at!r}, {len(changed)})."
    )


def _as_where(book: Book, sheet: str) -> str:
    """Return the argument that means a sheet, even if a table has its name."""
    return repr(f"'{sheet}'" if book.find_table(sheet) else sheet)


def _check_table(book: Book, table: Table, layout: Layout) -> None:
    """Refuse to take from a table, which survives, something that it cannot do without."""
    area, name = table.area, table.name
    if table.has_header and layout.new_area(area._replace(bottom=area.top)) is None:
        raise CannotEdit(
            f"Row {area.top} is the header of the table {name}, and can only be deleted with all "
            f"of it, which is rows {area.top} to {area.bottom}."
        )
    if table.body.rows and layout.new_area(table.body) is None:
        raise CannotEdit(
            f"That would leave the table {name} with no row of data. To empty it, call "
            f"delete_rows(file, {name!r}, {table.body.top}, {len(table.body.rows)})."
        )
    if layout.across != ALL_COLUMNS and _moves_filtered_rows(book, table, layout):
        raise CannotEdit(
            f"A filter hides rows of the table {name}, so its cells cannot move without their "
            f"rows. Give the sheet, {_as_where(book, table.sheet)}, to insert_rows or "
            "delete_rows instead."
        )
    for column in _sliced_columns(book, table):
        if layout.new_area(area._replace(left=column, right=column)) is None:
            raise CannotEdit(
                f"A slicer filters the table {name} by column {column_letters(column)}, so that "
                "column must stay. To empty its cells, give them None with set_cells."
            )


def _moves_filtered_rows(book: Book, table: Table, layout: Layout) -> bool:
    if book.package.xml(table.part).find("{*}autoFilter/{*}filterColumn/{*}*") is None:
        return False
    hidden, left = book.grid(table.sheet).hidden_rows & set(table.body.rows), table.area.left
    return any(layout.new_place(n, left) != (n, left) for n in hidden)


def _sliced_columns(book: Book, table: Table) -> Iterator[int]:
    package = book.package
    for part in package.related(package.main, "slicerCache"):
        ids = [each.get("tableId") for each in package.xml(part).iter("{*}tableSlicerCache")]
        column = table.column_named(package.xml(part).get("sourceName", ""))
        if column and package.xml(table.part).get("id") in ids:
            yield column
