"""Completes a table's definition, which openpyxl leaves as it was when a range or a header changes.

Excel repairs a file in which a table's columns, filter and headers do not agree with its range.
"""

from dataclasses import replace
from itertools import count
from typing import NamedTuple

from functions.documents.errors import CannotEdit
from functions.documents.opc.xml import Element, qualified, remove
from functions.documents.workbook.areas import Area, address_of, area_named
from functions.documents.workbook.book import Book, Cell
from functions.documents.workbook.merging.features.elements import (
    ensure_child,
    paired,
    pop_children,
)
from functions.documents.workbook.merging.versions import Versions
from functions.documents.workbook.reading.display import displayed_cell
from functions.documents.workbook.strings import escaped_attribute, unescaped
from functions.documents.workbook.tables import LONGEST_HEADER, Table, column_elements


class Definition(NamedTuple):
    table: Table
    root: Element
    """A portable copy of its part."""


def completed(versions: Versions, old: Definition | None, new: Definition) -> Definition:
    """Return a table of the edited version with one column for each header, and a filter to fit."""
    table, root = new
    columns = _fitted_columns(versions, old, new)
    names = _distinct(_column_names(versions, old and old.table, table, columns))
    for column, name in zip(columns, names, strict=True):
        if unescaped(column.get("name", "")) != name:
            column.set("name", escaped_attribute(name))
    ensure_child(root, "tableColumns")[:] = columns
    table = replace(_with_new_name(old, new), columns=tuple(names))
    root.set("ref", str(table.area))
    _fit_filter(root, table)
    return Definition(table, root)


def renamed_columns(old: Table, new: Table) -> dict[str, str | None]:
    """Return the new name of each column that has another, or None for one that is gone."""
    pairs = paired(old.columns, new.columns, str.casefold, by_position=True)
    return {before: after for before, after, _ in pairs if before is not None and before != after}


def cells_in_row(book: Book, table: Table, row: int) -> dict[int, Cell]:
    """Return the cells of a table's row that hold something, by their columns."""
    return {x.column: x for x in book.cells(table.sheet, [row]) if x.column in table.area.columns}


def _with_new_name(old: Definition | None, new: Definition) -> Table:
    """Give a table both of its names, if only one of them was changed."""
    name = new.table.name
    if old and name == old.table.name and new.root.get("name") != old.root.get("name"):
        name = unescaped(new.root.get("name", name))
    if not old or name != old.table.name:
        new.root.attrib.update(dict.fromkeys(("name", "displayName"), escaped_attribute(name)))
    return replace(new.table, name=name)


def _fitted_columns(versions: Versions, old: Definition | None, new: Definition) -> list[Element]:
    """Return a `tableColumn` for each column of the range."""
    table, given = new.table, column_elements(new.root)
    is_moved = old and old.table.columns == table.columns and old.table.area.left != table.area.left
    if len(given) == len(table.area.columns) and not is_moved:
        return given
    headers = cells_in_row(versions.edited, table, table.area.top) if table.has_header else {}
    by_name = dict(zip(table.columns, given, strict=True))
    named = {x: by_name.pop(headers[x].text) for x in headers if headers[x].text in by_name}
    left = old.table.area.left if old and table.has_header else table.area.left
    placed = {x: each for x, each in enumerate(given, left) if each in by_name.values()}
    new_column = qualified(new.root, "tableColumn")
    return [(placed | named).get(x, new.root.makeelement(new_column)) for x in table.area.columns]


def _column_names(
    versions: Versions, old: Table | None, table: Table, columns: list[Element]
) -> list[str]:
    """Return each column's name: what its header says, unless only the column was renamed."""
    names = [unescaped(each.get("name", "")) for each in columns]
    if not table.has_header:
        return names
    had = cells_in_row(versions.base, table, table.area.top)
    has = cells_in_row(versions.edited, table, table.area.top)
    for index, column in enumerate(table.area.columns):
        before, cell = had.get(column), has.get(column)
        was_header = old and old.area.top == table.area.top and column in old.area.columns
        is_kept = was_header and names[index] and (before and before.text) == (cell and cell.text)
        if cell and not is_kept:
            names[index] = _header_text(versions, table, cell)
        elif not cell and names[index] == "None":  # openpyxl's name for an empty header.
            names[index] = ""
    return names


def _header_text(versions: Versions, table: Table, cell: Cell) -> str:
    if cell.formula is not None:
        raise CannotEdit(
            f"{address_of(*cell.place)} is a header of the table {table.name}, so it cannot hold a "
            "formula. Give it text."
        )
    book = versions.edited
    text = cell.text if cell.is_text else displayed_cell(book, cell, book.number_format(cell.style))
    return text[:LONGEST_HEADER]


def _distinct(names: list[str]) -> list[str]:
    """Return names for columns as Excel gives them, with a number for an empty or repeated one."""
    taken, seen, distinct = {each.casefold() for each in names}, set(), []
    for name in names:
        if not name or name.casefold() in seen:
            numbered = (f"{name or 'Column'}{number}" for number in count(2 if name else 1))
            name = next(each for each in numbered if each.casefold() not in taken)
        taken.add(name.casefold())
        seen.add(name.casefold())
        distinct.append(name)
    return distinct


def _fit_filter(root: Element, table: Table) -> None:
    """Make a table's filter and sort cover its rows, and drop what they say of other columns."""
    if not table.has_header:
        pop_children(root, "autoFilter")
    for filter in root.iterfind("{*}autoFilter"):
        filter.set("ref", str(table.without_totals))
        for column in filter.findall("{*}filterColumn"):
            if int(column.get("colId", "0")) >= len(table.columns):
                remove(column)
    for sort in root.findall(".//{*}sortState"):
        if area_named(sort.get("ref")) != table.body:
            _fit_sort(sort, table.body)


def _fit_sort(sort: Element, body: Area) -> None:
    sort.set("ref", str(body))
    for condition in sort.findall("{*}sortCondition"):
        if (area := area_named(condition.get("ref"))) and area.left in body.columns:
            condition.set("ref", str(area._replace(top=body.top, bottom=body.bottom)))
        else:
            remove(condition)
    if len(sort) == 0:
        remove(sort)
