"""`set_cells` and `append_rows`."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from functions.documents.errors import CannotEdit
from functions.documents.files import Edited, File
from functions.documents.opening import Edit
from functions.documents.workbook.areas import LAST_COLUMN, LAST_ROW, Area, unquoted
from functions.documents.workbook.book import Book, Table
from functions.documents.workbook.editing import BookEditor
from functions.documents.workbook.formulas import Formula
from functions.documents.workbook.formulas.superseded import Formulas, Place
from ontology.errors import InvalidValue, brief, no_such


def set_cells(file: File, cells: Mapping[str, Any]) -> Edited:
    """Write values, as in `{"Sheet1!B2": 5}`. Text stays text: for a formula, give a `Formula`."""
    if not isinstance(cells, Mapping):
        raise InvalidValue(f'set_cells takes {{"Sheet1!B2": value}}, not {brief(cells)}.')
    edit = Edit(file)
    editor = BookEditor(edit.package)
    places = {_place(editor.book, address): value for address, value in cells.items()}
    held = {
        (sheet, cell.row, cell.column): cell
        for sheet in {place[0] for place in places}
        for cell in editor.book.cells(sheet, {row for name, row, _ in places if name == sheet})
    }
    for place, value in places.items():
        old = held.get(place)
        is_same = (
            old and old.formula is None and type(old.value) is type(value) and old.value == value
        )
        if not (is_same or (old is None and value is None)):
            editor.put(*place, value)
    return edit.result(editor.finish())


def append_rows(
    file: File, target: str, rows: Iterable[Sequence[Any] | Mapping[str, Any]]
) -> Edited:
    """Add rows below a table or a sheet, styled like its last. A table's rows may be dicts."""
    edit = Edit(file)
    editor = BookEditor(edit.package)
    book, given = editor.book, list(rows)
    table = next((each for each in book.tables if each.name.casefold() == target.casefold()), None)
    sheet = table.sheet if table else book.sheet_named(target)
    last, left = (table.area.bottom, table.area.left) if table else (_last_row(book, sheet), 1)
    ending = [each for each in book.tables if (each.sheet, each.area.bottom) == (sheet, last)]
    if not table and len(ending) == 1:  # Or the rows would sit just outside it.
        table, left = ending[0], ending[0].area.left
    if last + len(given) > LAST_ROW:
        raise CannotEdit(f"A sheet holds {LAST_ROW:,} rows.")
    lists = _extend(book, table, given) if table and given else [*map(_as_list, given)]
    for each in book.grid(sheet).edit_frame().iterfind("{*}autoFilter"):
        if (area := Area.named(each.get("ref"))).bottom == last:
            each.set("ref", str(area._replace(bottom=last + len(lists))))
    styles = {column: cell.get("s") for _, column, cell in book.grid(sheet).cells([last])}
    for row, values in enumerate(lists, last + 1):
        for column, value in enumerate(values, left):
            if styles.get(column) and last > 1:
                book.grid(sheet).edit(row, column).set("s", styles[column])
            if value is not None or table:  # A table that grows changes what refers to it.
                editor.put(sheet, row, column, value)
    return edit.result(editor.finish())


def _place(book: Book, address: object) -> Place:
    match = re.fullmatch(r"(?:(.+)!)?(\$?[A-Za-z]{1,3}\$?[1-9]\d{0,6})", str(address).strip())
    if not match or not Area(1, 1, LAST_ROW, LAST_COLUMN).holds(*Area.named(match[2])[:2]):
        raise InvalidValue(f"{brief(address)} is not one cell. Write it as {book.sheets[0]}!B2.")
    if match[1] is None and len(book.sheets) > 1:
        raise InvalidValue(f"Say which sheet {address} is on: {', '.join(book.sheets)}.")
    name = unquoted(match[1] or book.sheets[0])
    return book.sheet_named(name), *Area.named(match[2])[:2]


def _last_row(book: Book, sheet: str) -> int:
    filled = (
        row for row in sorted(book.grid(sheet).rows, reverse=True) if any(book.cells(sheet, [row]))
    )
    return next(filled, 0)


def _as_list(row: object) -> list[Any]:
    if isinstance(row, str | bytes | Mapping) or not isinstance(row, Iterable):
        raise InvalidValue(f"A row is a list of values, not {brief(row)}.")
    return list(row)


def _extend(book: Book, table: Table, rows: list[Any]) -> list[list[Any]]:
    """Make room in the table. Returns the rows, with its calculated columns filled in."""
    root, area = book.package.changed(table.part), table.area
    grown = area._replace(bottom=area.bottom + len(rows))
    below = book.cells(table.sheet, range(area.bottom + 1, grown.bottom + 1))
    if root.get("totalsRowCount", "0") != "0" or any(grown.holds(x.row, x.column) for x in below):
        raise CannotEdit(
            f"The table {table.name} has totals or other cells right below it, and moving those "
            "would leave references behind. Insert the rows in Excel."
        )
    for each in (root, *root.iterfind("{*}autoFilter")):
        each.set("ref", str(grown))
    book.tables[book.tables.index(table)] = replace(table, area=grown)
    columns = root.findall("{*}tableColumns/{*}tableColumn")
    names = [each.get("name") for each in columns]
    formulas = Formulas(book)
    calculated = {
        index: above
        for index, column in enumerate(columns)
        if column.find("{*}calculatedColumnFormula") is not None
        and (above := formulas.cells.get((table.sheet, area.bottom, area.left + index)))
    }
    lists = [_in_order(table, names, row) for row in rows]
    for number, values in enumerate(lists, area.bottom + 1):
        for index, above in calculated.items():
            if values[index] is None:
                values[index] = Formula(formulas.text_at(above, number))
    return lists


def _in_order(table: Table, names: list[str], row: Any) -> list[Any]:
    if isinstance(row, Mapping):
        for name in row.keys() - set(names):
            raise InvalidValue(no_such(f"The table {table.name}", "column", name, names))
        return [row.get(name) for name in names]
    if len(values := _as_list(row)) > len(names):
        raise InvalidValue(f"The table {table.name} has {len(names)} columns, not {len(values)}.")
    return values + [None] * (len(names) - len(values))
