"""Gives new rows and columns what their neighbour has: formats, size, rules and formulas."""

from copy import deepcopy

from functions.documents.opc.xml import is_true, remove
from functions.documents.workbook.areas import Area
from functions.documents.workbook.book import Book, Cell
from functions.documents.workbook.editing.editor import BookEditor
from functions.documents.workbook.editing.formula_entry import from_openpyxl
from functions.documents.workbook.formulas.shifting import shifted
from functions.documents.workbook.grid import Grid, columns_of
from functions.documents.workbook.rewriting.cell_moves import copy_styles_across
from functions.documents.workbook.rewriting.rules import extend_rules
from functions.documents.workbook.strings import escaped, unescaped
from functions.documents.workbook.tables import Table, column_elements

_HEIGHT = ("ht", "customHeight")
_LAYOUT = (*_HEIGHT, "s", "customFormat", "outlineLevel", "thickTop", "thickBot")


def model_row(book: Book, sheet: str, new: Area) -> int | None:
    """Return the row that new rows take after: the one above, or below if that is a header."""
    tables = [x for x in book.tables_on(sheet) if x.area.overlaps(new)]
    if any(each.body.top == new.top for each in tables):
        return new.bottom + 1
    frame, above = book.grid(sheet).frame, new.top - 1
    filters = (book.grid(sheet).area(x.get("ref")) for x in frame.iterfind("{*}autoFilter[@ref]"))
    pane = frame.find("{*}sheetViews/{*}sheetView/{*}pane[@state='frozen']")
    is_last_frozen = pane is not None and pane.get("ySplit") == str(above)
    if not tables and (above == 1 or is_last_frozen or any(x.top == above for x in filters)):
        return new.bottom + 1
    return above or None


def format_rows(editor: BookEditor, sheet: str, new: Area, model: int, *, whole: bool) -> None:
    """Format the cells of `new` like those in a row next to it, and extend that row's rules.

    With `whole`, the rows themselves take its style and outline level, and not only its height.
    """
    grid = editor.book.grid(sheet)
    for _, element in grid.row_elements([model]):
        layout = {name: x for name in (_LAYOUT if whole else _HEIGHT) if (x := element.get(name))}
        if is_true(element.get("hidden")) and layout.get("ht") == "0":
            layout = {name: x for name, x in layout.items() if name not in _HEIGHT}
        cells = [
            (n, x) for n, x in grid.cells_in(model, element) if n in new.columns and x.get("s")
        ]
        if not (layout or cells):
            continue
        for row in new.rows:
            if layout and (whole or (layout.get("customHeight") and row not in grid.rows)):
                grid.edit_row(row).attrib.update(layout)
            for column, cell in cells:
                editor.copy_style(cell, (sheet, row, column))
    if extend_rules(grid.frame, new._replace(top=model, bottom=model), new):
        grid.edit_frame()


def format_columns(grid: Grid, new: Area, model: int, *, whole: bool) -> None:
    """Format the cells of `new` like those in a column next to it, and extend that one's rules.

    With `whole`, the columns themselves take its width, style and outline level.
    """
    copy_styles_across(grid, model, new)
    frame = grid.edit_frame()
    extend_rules(frame, new._replace(left=model, right=model), new)
    if not whole:
        return
    for column in frame.findall("{*}cols/{*}col"):
        if model in columns_of(column):
            copy = deepcopy(column)
            copy.attrib.update({"min": str(new.left), "max": str(new.right)})
            copy.attrib.pop("collapsed", None)
            if model < new.left:
                column.addnext(copy)
            else:
                column.addprevious(copy)
            if is_true(copy.attrib.pop("hidden", "")) and float(copy.get("width", "1")) == 0:
                remove(copy)


def copy_sparklines(grid: Grid, new: Area, model: int) -> None:
    """Give each row of `new` the sparklines that a row next to it has in those columns."""
    for sparkline in list(grid.frame.iter("{*}sparkline")):
        cell = grid.area(sparkline.findtext("{*}sqref"))
        if cell.top == model and cell.left in new.columns:
            grid.edit_frame()
            for row in reversed(new.rows):
                sparkline.addnext(copy := deepcopy(sparkline))
                for each in copy:
                    each.text = escaped(shifted(unescaped(each.text or ""), row - model))


def fill_table_formulas(editor: BookEditor, table: Table, rows: range) -> None:
    """Put each calculated column's formula in new rows of a table.

    That is the formula of the row next to them, if it has one, and otherwise the column's own.
    """
    book, body = editor.book, table.body
    nearest = [n for n in (rows.start - 1, rows.start - 2) if n in body.rows]
    nearest = nearest or [n for n in (rows.stop, rows.stop + 1) if n in body.rows]
    cells = {x.place[1:]: x for x in book.cells(table.sheet, nearest) if x.formula is not None}
    definitions = column_elements(book.package.xml(table.part))
    for column, definition in zip(body.columns, definitions, strict=False):
        usual = definition.find("{*}calculatedColumnFormula")
        neighbours = [cell for row in nearest if (cell := cells.get((row, column)))]
        is_calculated = usual is not None or _are_alike(book, neighbours, len(nearest))
        if neighbours and neighbours[0].row == nearest[0] and is_calculated:
            for row in rows:
                editor.fill_down(neighbours[0], row)
        elif usual is not None and usual.text:
            for row in rows:
                text = shifted(unescaped(usual.text), row - body.top)
                array = Area.of_cell(row, column) if is_true(usual.get("array")) else None
                place = table.sheet, row, column
                editor.put(place, from_openpyxl(book, place, f"={text}", array))


def _are_alike(book: Book, cells: list[Cell], count: int) -> bool:
    """Return whether these are `count` cells with copies of one formula.

    That is the only sign of a calculated column in a table that openpyxl made.
    """
    formulas = {shifted(book.formula_of(x) or "", cells[0].row - x.row) for x in cells}
    return len(cells) == count and len(formulas) == 1
