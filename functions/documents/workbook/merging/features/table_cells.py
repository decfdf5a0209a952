"""Writes the headers and totals that a new or changed table calls for, as Excel does."""

from collections.abc import Iterator

from functions.documents.errors import CannotEdit
from functions.documents.opc.xml import Element
from functions.documents.workbook.areas import Place
from functions.documents.workbook.book import Book
from functions.documents.workbook.editing.tables import TOTALS_FUNCTIONS, update_total
from functions.documents.workbook.formulas import Formula
from functions.documents.workbook.formulas.structured import TableReference
from functions.documents.workbook.merging.features.table_definitions import Definition, cells_in_row
from functions.documents.workbook.merging.features.tables import TableChange
from functions.documents.workbook.merging.versions import Versions
from functions.documents.workbook.places import listed
from functions.documents.workbook.strings import unescaped
from functions.documents.workbook.tables import Table, column_elements


def write_table_cells(versions: Versions, changes: list[TableChange]) -> list[str]:
    """Make the cells of these tables agree with their definitions, and return notes."""
    editor = versions.editor
    _check_headers_remain(versions, {new.table.name for _, new, _ in changes if new})
    tables = [(old, new) for old, new, _ in changes if new]
    headers = dict(each for _, new in tables for each in _headers(versions, new.table))
    totals = dict(each for old, new in tables for each in _totals(versions, old, new))
    for place, value in (headers | totals).items():
        editor.put(place, value)
    if with_totals := [new.table.name for _, new in tables if new.table.has_totals]:
        editor.save()
    for table in [each for each in editor.book.tables if each.name in with_totals]:
        for column in table.area.columns:
            update_total(editor.book, table, column)
    if not headers:
        return []
    return [
        f"A table's headers are the names of its columns, as text, so {listed(headers)} changed."
    ]


def _check_headers_remain(versions: Versions, changed: set[str]) -> None:
    """Refuse a table whose last column was deleted, which looks the same as emptying it."""
    for table in versions.edited.tables:
        top, _, _, right = table.area
        had, has = (right in cells_in_row(x, table, top) for x in (versions.base, versions.edited))
        if had and not has and table.has_header and table.name not in changed:
            raise CannotEdit(
                f"The column {table.columns[-1]} of the table {table.name} has lost its header. "
                "Write one, or delete the column with documents.delete_columns."
            )


def _headers(versions: Versions, table: Table) -> Iterator[tuple[Place, object]]:
    """Yield the names of the columns whose header cells hold something else."""
    if not table.has_header:
        return
    cells = cells_in_row(versions.edited, table, table.area.top)
    for column, name in enumerate(table.columns, table.area.left):
        if column not in cells or not cells[column].is_text or cells[column].text != name:
            yield (table.sheet, table.area.top, column), name


def _totals(
    versions: Versions, old: Definition | None, new: Definition
) -> Iterator[tuple[Place, object]]:
    """Yield the totals that a table's definition asks for, in cells that were not written."""
    table, row = new.table, new.table.area.bottom
    if not table.has_totals:
        return
    had, has = _typed_totals(versions.base, table), _typed_totals(versions.edited, table)
    were = {x.get("name"): _total(table, x) for x in column_elements(old.root)} if old else {}
    for column, definition in enumerate(column_elements(new.root), table.area.left):
        total = _total(table, definition)
        is_changed = total != were.get(definition.get("name"))
        if total and had.get(column) == has.get(column) and (is_changed or column not in has):
            yield (table.sheet, row, column), total


def _typed_totals(book: Book, table: Table) -> dict[int, str]:
    """Return the formula or the text of each cell in a table's last row, by its column."""
    cells = cells_in_row(book, table, table.area.bottom)
    return {column: book.formula_of(cell) or cell.text for column, cell in cells.items()}


def _total(table: Table, column: Element) -> Formula | str:
    """Return what a column's definition says that its total is."""
    codes = {name: code for code, name in TOTALS_FUNCTIONS.items()}
    if code := codes.get(column.get("totalsRowFunction", "")):
        cells = TableReference(table.name, (), (unescaped(column.get("name", "")),))
        return Formula(f"=SUBTOTAL({code},{cells})")
    if formula := column.findtext("{*}totalsRowFormula"):
        return Formula(f"={unescaped(formula)}")
    return unescaped(column.get("totalsRowLabel", ""))
