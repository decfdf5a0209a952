"""`append_rows`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from functions.documents.errors import CannotEdit
from functions.documents.files import Edited, File
from functions.documents.opc.xml import is_true
from functions.documents.opening import Edit
from functions.documents.workbook.areas import Area
from functions.documents.workbook.book import Book
from functions.documents.workbook.editing.editor import KEPT_CURRENT, BookEditor
from functions.documents.workbook.editing.rows import check_fits, extend_filter, extend_formats
from functions.documents.workbook.editing.values import is_missing
from functions.documents.workbook.formulas import Formula
from functions.documents.workbook.formulas.shifting import shifted
from functions.documents.workbook.strings import unescaped
from functions.documents.workbook.tables import Table, column_elements
from ontology.errors import InvalidValue, brief, no_such


def append_rows(
    file: File, target: str, rows: Iterable[Sequence[Any] | Mapping[str, Any]]
) -> Edited:
    """Add rows below a table or a sheet, styled like its last. A table's rows may be dicts."""
    if isinstance(rows, str | bytes | Mapping) or not isinstance(rows, Iterable):
        raise InvalidValue(f"The rows must be a list of lists or of dicts, not {brief(rows)}.")
    edit = Edit(file)
    editor = edit.package.view(BookEditor)
    book, given = editor.book, list(rows)
    if (table := book.find_table(str(target))) is None:
        if (sheet := book.find_sheet(str(target))) is None:
            names = [*book.sheets, *(each.name for each in book.tables)]
            raise InvalidValue(no_such(book.package.label, "sheet or table", target, names))
        last = book.last_row(sheet)
        # Rows just below a table would look like a part of it, and not be one.
        ending = [each for each in book.tables if (each.sheet, each.area.bottom) == (sheet, last)]
        if len(ending) == 1:
            table = ending[0]
        elif given:
            _append_to_sheet(editor, sheet, last, [_as_list(each) for each in given])
    if table and given:
        _append_to_table(editor, table, [_in_order(table, each) for each in given])
    return edit.result(editor.finish(), current=KEPT_CURRENT)


def _append_to_sheet(editor: BookEditor, sheet: str, last: int, rows: list[list[object]]) -> None:
    check_fits(new := Area(last + 1, 1, last + len(rows), max(map(len, rows))))
    if last > 1:  # The first row is taken for a header.
        extend_formats(editor, sheet, new, whole_rows=False)
    extend_filter(editor, sheet, new)
    for row, values in zip(new.rows, rows, strict=True):
        for column, value in enumerate(values, 1):
            editor.put((sheet, row, column), value)


def _append_to_table(editor: BookEditor, table: Table, rows: list[list[object]]) -> None:
    book = editor.book
    root = book.package.changed(table.part)
    # A table with no data keeps one blank row, which the first new row takes.
    is_blank = is_true(root.attrib.pop("insertRow", "")) and _is_empty(book, table, table.body)
    top = table.area.bottom + (0 if is_blank else 1)
    check_fits(new := table.area._replace(top=top, bottom=top + len(rows) - 1))
    below = new._replace(top=table.area.bottom + 1)
    _check_room(editor, table, below)
    grown = replace(table, area=table.area._replace(bottom=new.bottom))
    for each in (root, *root.iterchildren("{*}autoFilter")):
        each.set("ref", str(grown.area))
    book.tables[book.tables.index(table)] = grown
    editor.table_grew(table.name)
    if table.body.rows and below.rows:
        extend_formats(editor, table.sheet, below, whole_rows=False)
    for row, values in zip(new.rows, rows, strict=True):
        for column, value in enumerate(values, new.left):
            editor.put((table.sheet, row, column), value)
    for index, definition in enumerate(column_elements(root)):
        if formula := definition.findtext("{*}calculatedColumnFormula"):
            blank = [row for row, x in zip(new.rows, rows, strict=True) if is_missing(x[index])]
            _calculate(editor, table, new.left + index, blank, unescaped(formula))


def _calculate(editor: BookEditor, table: Table, column: int, rows: list[int], usual: str) -> None:
    """Give new cells of a calculated column the formula above them, or else the column's own."""
    cells = editor.book.cells(table.sheet, [table.area.bottom])
    above = next((x for x in cells if x.column == column and x.formula is not None), None)
    for row in rows:
        if above:
            editor.fill_down(above, row)
        else:
            editor.put((table.sheet, row, column), Formula(shifted(usual, row - table.body.top)))


def _check_room(editor: BookEditor, table: Table, below: Area) -> None:
    """Refuse to grow a table over anything else."""
    book, start = editor.book, f"The table {table.name} cannot grow into {below}"
    elsewhere = "or write the rows to another place with set_cells"
    if table.has_totals:
        raise CannotEdit(
            f"The table {table.name} has totals right below its rows, and moving those would leave "
            f"references behind. Move them and extend the table with openpyxl and store the file "
            f"that it saves, {elsewhere}."
        )
    if not below.rows:
        return
    for other in book.tables:
        if other.sheet == table.sheet and other.area.overlaps(below):
            raise CannotEdit(f"{start}: {other.name} is at {other.area}. Add fewer, {elsewhere}.")
    if area := editor.spans(table.sheet).merged.overlapping(below):
        raise CannotEdit(f"{start}: the cells {area} are merged. Add fewer, {elsewhere}.")
    if not _is_empty(book, table, below):
        raise CannotEdit(
            f"{start}: there are other cells right below it. First move those away with set_cells, "
            "where None empties a cell, and correct the formulas that refer to them."
        )


def _is_empty(book: Book, table: Table, area: Area) -> bool:
    return not any(each.column in area.columns for each in book.cells(table.sheet, area.rows))


def _as_list(row: object) -> list[object]:
    if isinstance(row, str | bytes | Mapping) or not isinstance(row, Iterable):
        raise InvalidValue(f"A row is a list of values, not {brief(row)}.")
    return list(row)


def _in_order(table: Table, row: object) -> list[object]:
    """Return a value for each of a table's columns."""
    names = table.columns
    if isinstance(row, Mapping):
        if unknown := [name for name in row if name not in names]:
            raise InvalidValue(no_such(f"The table {table.name}", "column", unknown[0], names))
        return [row.get(name) for name in names]
    if len(values := _as_list(row)) > len(names):
        raise InvalidValue(f"The table {table.name} has {len(names)} columns, not {len(values)}.")
    return values + [None] * (len(names) - len(values))
