"""Checks that a workbook's tables agree with their cells, and keep clear of each other."""

import re
from collections.abc import Iterator
from contextlib import suppress

from functions.documents.addresses import Address, Named
from functions.documents.errors import UnreadableFile
from functions.documents.findings import Fault, Finding, Version, repeats
from functions.documents.opc.xml import Element
from functions.documents.workbook.areas import Sheet, address_of, area_named, column_number
from functions.documents.workbook.book import Book, Cell
from functions.documents.workbook.checking.formulas import FormulaChecker
from functions.documents.workbook.checking.frame import merged_areas, overlaps
from functions.documents.workbook.checking.names import BAD_NAME, is_valid_name
from functions.documents.workbook.checking.sheet_xml import SheetXml
from functions.documents.workbook.strings import unescaped
from functions.documents.workbook.tables import Table, column_elements, read_table
from ontology.errors import brief

_BAD_RANGE = Fault("damage", "The table is for {name!r}, which is no range. Write one like A1:C9.")
_REPEATED = Fault("damage", "Its {subject} {value!r} is already in use. Give it another.")
_WRONG_WIDTH = Fault(
    "damage",
    "Its range {area} is {width} columns wide, but it defines {count}. Give it one <tableColumn> "
    "for each column.",
)
_NO_BODY = Fault("damage", "Its range {area} has no row for data. Add one, even if it is empty.")
_OVERLAP = Fault(
    "damage", "Its range {area} overlaps {subject}, at {other}. Move, shrink or remove one of them."
)
_WRONG_HEADER = Fault(
    "damage",
    "The table {table!r} calls this column {subject!r}, but its header holds {found}. Put that "
    "name back, as text. To rename a column, set its header in the original with "
    "documents.set_cells, which changes the table too.",
)
_WRONG_TOTAL = Fault(
    "damage",
    "The table {table!r} has {subject} for this cell, which holds {found}. Put back what it held, "
    "or change it in the original with documents.set_cells, which changes the table too.",
)
_DOUBTFUL_TOTAL = Fault("warning", _WRONG_TOTAL.template)

_BREAK = re.compile(r"\r\n|[\r\n\t]")
"""XML turns each of these into a space in an attribute, unless its writer escaped it."""
_SUBTOTALS = {
    "average": 101,
    "countNums": 102,
    "count": 103,
    "max": 104,
    "min": 105,
    "stdDev": 107,
    "sum": 109,
    "var": 110,
}


def check_table_names(version: Version) -> Iterator[Finding]:
    """Find tables with a malformed range or name, or with a name or an id that is in use."""
    book = version.package.view(Book)
    for part, root in version.roots("table"):
        if area_named(root.get("ref")) is None:
            yield _BAD_RANGE.at(part, name=root.get("ref", ""))
    tables = [table for sheet in book.sheets for table in tables_on(version, sheet)]
    taken = {each.name.lower() for each in book.names if each.sheet is None}
    for table in tables:
        if not is_valid_name(table.name):
            yield BAD_NAME.at(_address(table), subject=table.name)
        if table.name.lower() in taken:
            yield _REPEATED.at(_address(table), subject="name", value=table.name)
        taken.add(table.name.lower())
    ids = {each: version.package.xml(each.part).get("id") for each in tables}
    for table in repeats(tables, ids.get):
        yield _REPEATED.at(_address(table), subject="id", value=ids[table])


def tables_on(version: Version, sheet: str) -> list[Table]:
    """Return those of a sheet's tables that can be read."""
    package, tables = version.package, []
    for each in version.relationships(package.view(Book).parts[sheet]):
        if each.type == "table":
            with suppress(UnreadableFile):
                tables.append(read_table(package, sheet, each.target))
    return tables


def check_tables(version: Version, sheet: str, xml: SheetXml) -> Iterator[Finding]:
    """Find the faults of the tables on one sheet."""
    tables = tables_on(version, sheet)
    yield from _check_overlaps(tables, xml.frame)
    for table in tables:
        columns = column_elements(version.package.xml(table.part))
        yield from _check_definition(version, table, columns)
        if len(columns) != len(table.area.columns):
            continue
        book = version.package.view(Book)
        if table.has_header:
            yield from _check_header(table, _cells(book, table, xml, table.area.top))
        if table.has_totals:
            yield from _check_totals(table, columns, _cells(book, table, xml, table.area.bottom))


def _check_overlaps(tables: list[Table], frame: Element) -> Iterator[Finding]:
    if not tables:
        return
    by_area = {each.area: each for each in tables}
    for area, other in overlaps(each.area for each in tables):
        yield _OVERLAP.at(_address(by_area[area]), subject="another table", area=area, other=other)
    filters = (area_named(each.get("ref")) for each in frame.iterfind("{*}autoFilter"))
    others = {"a merged range": merged_areas(frame), "the sheet's filter": [*filter(None, filters)]}
    for noun, areas in others.items():
        for table in tables:
            for each in filter(table.area.overlaps, areas):
                yield _OVERLAP.at(_address(table), subject=noun, area=table.area, other=each)


def _check_definition(version: Version, table: Table, columns: list[Element]) -> Iterator[Finding]:
    place, area = _address(table), table.area
    if len(columns) != len(area.columns):
        yield _WRONG_WIDTH.at(place, area=area, width=len(area.columns), count=len(columns))
    if not table.body.rows:
        yield _NO_BODY.at(place, area=area)
    for name in repeats(table.columns, str.lower):
        yield _REPEATED.at(place, subject="column name", value=name)
    for id in repeats([each.get("id") for each in columns], lambda each: each):
        yield _REPEATED.at(place, subject="column id", value=id)
    formulas = version.package.view(FormulaChecker)
    for column in columns:
        for each in column.iterchildren("{*}calculatedColumnFormula", "{*}totalsRowFormula"):
            if each.text:
                yield from formulas.check(each.text, table.sheet, place, "column's formula")


def _check_header(table: Table, cells: dict[int, Cell | None]) -> Iterator[Finding]:
    for name, (column, cell) in zip(table.columns, cells.items(), strict=True):
        if cell is None or not _is_same_text(cell.value, name):
            place = address_of(table.sheet, table.area.top, column)
            yield _WRONG_HEADER.at(place, subject=name, table=table.name, found=_content(cell))


def _check_totals(
    table: Table, definitions: list[Element], cells: dict[int, Cell | None]
) -> Iterator[Finding]:
    for definition, (column, cell) in zip(definitions, cells.items(), strict=True):
        label = unescaped(definition.get("totalsRowLabel", ""))
        function = definition.get("totalsRowFunction", "none")
        formula = None if cell is None or cell.formula is None else cell.formula.text or ""
        if function != "none":
            expected = f"the totalsRowFunction {function!r}"
            call = f"SUBTOTAL({_SUBTOTALS[function]}," if function in _SUBTOTALS else ""
            agrees = formula is not None and formula.upper().replace(" ", "").startswith(call)
        else:
            expected = f"the totalsRowLabel {label!r}" if label else "no total or label"
            agrees = formula is None and _is_same_text(cell.text if cell else "", label)
        if not agrees:
            is_overwritten = cell and formula is None and (label or function != "none")
            fault = _WRONG_TOTAL if is_overwritten else _DOUBTFUL_TOTAL
            place = address_of(table.sheet, table.area.bottom, column)
            yield fault.at(place, subject=expected, table=table.name, found=_content(cell))


def _cells(book: Book, table: Table, xml: SheetXml, number: int) -> dict[int, Cell | None]:
    """Return a table's cells in one row by their columns, with None for one that is empty."""
    cells: dict[int, Cell | None] = dict.fromkeys(table.area.columns)
    row, column = xml.row(number), 0
    for element in [] if row is None else row.findall("{*}c"):
        with suppress(ValueError, UnreadableFile):  # The check of rows reports it.
            letters = element.get("r", "").rstrip("0123456789")
            column = column_number(letters) if letters else column + 1
            cell = book.cell_from(table.sheet, number, column, element)
            if column in cells and (cell.value is not None or cell.formula is not None):
                cells[column] = cell
    return cells


def _is_same_text(value: object, name: str) -> bool:
    """Return whether a cell's value is this text. A table keeps only 255 characters of it."""
    return isinstance(value, str) and _BREAK.sub(" ", value)[:255] == _BREAK.sub(" ", name)[:255]


def _content(cell: Cell | None) -> str:
    if cell is None:
        return "nothing"
    if cell.formula is not None:
        return f"the formula {brief('=' + (cell.formula.text or ''))}"
    return brief(cell.value)


def _address(table: Table) -> Address:
    return Address.of(Sheet(table.sheet), Named("table", table.name))
