"""Keeps a table's definition in step with its cells. Excel repairs a file in which they differ."""

from collections.abc import Collection
from dataclasses import replace

from functions.documents.errors import CannotEdit
from functions.documents.opc.xml import Element, qualified, tag_of
from functions.documents.workbook.areas import Place, address_of
from functions.documents.workbook.book import Book, Cell
from functions.documents.workbook.formulas.shifting import shifted
from functions.documents.workbook.formulas.structured import TableReference, table_references_in
from functions.documents.workbook.pivots import pivot_sources
from functions.documents.workbook.strings import escaped, escaped_attribute, length_of
from functions.documents.workbook.tables import LONGEST_HEADER, Table, column_elements
from ontology.errors import InvalidValue, brief, no_such

_FORMULAS = ("calculatedColumnFormula", "totalsRowFormula")
TOTALS_FUNCTIONS = {
    101: "average",
    102: "countNums",
    103: "count",
    104: "max",
    105: "min",
    107: "stdDev",
    109: "sum",
    110: "var",
}


def update_tables(book: Book, written: Collection[Place]) -> None:
    """Bring every table up to date with these cells, whose edits are committed."""
    renamed: list[tuple[Table, str]] = []
    for index, table in enumerate(book.tables):
        columns = table.area.columns[: len(table.columns)]
        if table.has_header and any((table.sheet, table.area.top, x) in written for x in columns):
            book.tables[index] = updated = _with_new_headers(book, table, written)
            renamed += [(table, old) for old in table.columns if not updated.column_named(old)]
            table = updated
        for column in columns:
            if table.has_totals and (table.sheet, table.area.bottom, column) in written:
                update_total(book, table, column)
            rows = table.body.rows
            if rows and all((table.sheet, row, column) in written for row in rows):
                _update_calculation(book, table, column)
    for table, old in renamed:
        _check_no_pivot_reads(book, table, old)


def check_table_references(book: Book, place: Place, formula: str) -> None:
    """Refuse a formula that names a table or a column that does not exist."""
    for reference in table_references_in(formula):
        if reference.scope.book is not None:
            continue
        where = f"The formula for {address_of(*place)} cannot be stored."
        table = book.find_table(reference.table) if reference.table else book.table_at(place)
        if table is None:
            names = [each.name for each in book.tables]
            raise InvalidValue(
                f"{where} {no_such('The workbook', 'table', reference.table, names)}"
            )
        for name in reference.columns:
            if table.column_named(name) is None:
                owner = f"The table {table.name}"
                raise InvalidValue(f"{where} {no_such(owner, 'column', name, table.columns)}")


def _with_new_headers(book: Book, table: Table, written: Collection[Place]) -> Table:
    names, (top, left, _, _) = list(table.columns), table.area
    cells = {each.column: each for each in book.cells(table.sheet, [top])}
    changed = [n for n in range(len(names)) if (table.sheet, top, left + n) in written]
    for index in changed:
        cell = cells.get(left + index)
        names[index] = cell.text if cell and cell.is_text else ""
    folded = [each.casefold() for each in names]
    definitions = column_elements(book.package.changed(table.part))
    for index in changed:
        if not 0 < length_of(names[index]) <= LONGEST_HEADER or folded.count(folded[index]) > 1:
            raise CannotEdit(
                f"{address_of(table.sheet, top, left + index)} is a header of {table.name}, so it "
                f"must be text, of up to {LONGEST_HEADER} characters, that no other header has."
            )
        definitions[index].set("name", escaped_attribute(names[index]))
    return replace(table, columns=tuple(names))


def update_total(book: Book, table: Table, column: int) -> None:
    """Record what a cell of the totals row now holds."""
    definition = _definition(book, table, column)
    definition.attrib.pop("totalsRowLabel", None)
    definition.attrib.pop("totalsRowFunction", None)
    _set_formula(book, definition, "totalsRowFormula", None)
    if (cell := book.cell_at((table.sheet, table.area.bottom, column))) is None:
        return
    if cell.is_text:
        definition.set("totalsRowLabel", escaped_attribute(cell.text))
    elif formula := book.formula_of(cell):
        header = table.columns[column - table.area.left]
        usual = {
            f"=SUBTOTAL({code},{TableReference(owner, (), (header,))})": name
            for code, name in TOTALS_FUNCTIONS.items()
            for owner in (table.name, "")  # Excel 2007 and XlsxWriter leave the table's name out.
        }
        definition.set("totalsRowFunction", usual.get(formula, "custom"))
        _set_formula(book, definition, "totalsRowFormula", None if formula in usual else cell)
    else:
        raise CannotEdit(
            f"{cell.address} is in the totals row of {table.name}, which holds only text and "
            "formulas. Give text, None, or a formula such as documents.Formula('=5')."
        )


def _update_calculation(book: Book, table: Table, column: int) -> None:
    """Give a column the formula that all its cells were given, for new rows, or else none."""
    index, rows = column - table.area.left, table.body.rows
    old = column_elements(book.package.xml(table.part))[index].find(f"{{*}}{_FORMULAS[0]}")
    first = book.cell_at((table.sheet, rows[0], column))
    if old is None and (len(rows) == 1 or first is None or first.formula is None):
        return
    cells = [each for each in book.cells(table.sheet, rows) if each.column == column]
    formulas = {shifted(book.formula_of(each) or "", rows[0] - each.row) for each in cells}
    is_calculated = len(formulas) == 1 and len(cells) == len(rows)
    if is_calculated or old is not None:
        definition = _definition(book, table, column)
        _set_formula(book, definition, "calculatedColumnFormula", first if is_calculated else None)


def _check_no_pivot_reads(book: Book, table: Table, column: str) -> None:
    """Refuse to rename a pivot table's field, which its next refresh would drop from the layout."""
    if any(each.get("name") == table.name for each in pivot_sources(book)):
        raise CannotEdit(
            f"The header {brief(column)} of {table.name} cannot change, since a pivot table would "
            "lose that field. Keep that header, and change any other cells with set_cells."
        )


def _definition(book: Book, table: Table, column: int) -> Element:
    return column_elements(book.package.changed(table.part))[column - table.area.left]


def _set_formula(book: Book, definition: Element, tag: str, cell: Cell | None) -> None:
    """Make a column's definition hold a cell's formula, or none."""
    for old in definition.findall(f"{{*}}{tag}"):
        definition.remove(old)
    if cell and cell.formula is not None:
        element = definition.makeelement(qualified(definition, tag))
        element.text = escaped((book.formula_of(cell) or "").removeprefix("="))
        if cell.formula.get("t") == "array":
            element.set("array", "1")
        earlier = _FORMULAS[: _FORMULAS.index(tag)]
        definition.insert(sum(tag_of(each) in earlier for each in definition), element)
