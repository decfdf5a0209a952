"""Puts plain ranges in place of references to a table, as Excel does when it converts one."""

from functions.documents.opc.xml import Element
from functions.documents.workbook.areas import Area
from functions.documents.workbook.book import Book
from functions.documents.workbook.formulas.references import Corner, Reference, Scope, name_of
from functions.documents.workbook.formulas.structured import THIS_ROW, table_reference_of
from functions.documents.workbook.formulas.tokens import Kind, Token, tokenize
from functions.documents.workbook.grid import FormulaElement
from functions.documents.workbook.rewriting.formula_elements import NewFormula, replace_formulas
from functions.documents.workbook.rewriting.mapping import BROKEN
from functions.documents.workbook.strings import escaped, escaped_attribute, unescaped
from functions.documents.workbook.tables import Table


def convert_references(book: Book, table: Table) -> None:
    """Rewrite the cells, names, other tables and pivot tables that use a table."""
    package = book.package
    for sheet in book.sheets:
        _convert_cells(book, sheet, table)
    for name in book.names:
        _convert_text(book, package.main, name.element, table, 1)
    for other in book.tables:
        root = package.xml(other.part)
        for each in root.iter("{*}calculatedColumnFormula", "{*}totalsRowFormula"):
            _convert_text(book, other.part, each, table, other.body.top)
    for part in package.related(package.main, "pivotCacheDefinition"):
        for source in package.xml(part).iter("{*}worksheetSource"):
            if unescaped(source.get("name", "")).casefold() == table.name.casefold():
                package.changed(part)
                del source.attrib["name"]
                source.set("ref", str(table.without_totals))
                source.set("sheet", escaped_attribute(table.sheet))


def _convert_cells(book: Book, sheet: str, table: Table) -> None:
    def rewritten(formula: FormulaElement) -> NewFormula | None:
        is_inside = sheet == table.sheet and table.area.holds(*formula.position)
        named = _qualified(formula.text, table) if is_inside else formula.text
        text = _converted(named, table, sheet, formula.row)
        return None if text == formula.text else (formula.attributes, text)

    grid = book.grid(sheet)
    before = grid.rows.copy()
    replace_formulas(grid, list(grid.formulas()), rewritten)
    if grid.rows != before:
        grid.save()


def _qualified(formula: str, table: Table) -> str:
    """Return a formula of the table's own with its name in each reference such as `[Qty]`."""
    return "".join(
        table.name + each.text
        if each.kind is Kind.TABLE and not table_reference_of(each).table
        else each.text
        for each in tokenize(formula)
    )


def _convert_text(book: Book, part: str, element: Element, table: Table, row: int) -> None:
    old = unescaped(element.text or "")
    if (new := _converted(old, table, None, row)) != old:
        book.package.changed(part)
        element.text = escaped(new)


def _converted(formula: str, table: Table, sheet: str | None, row: int) -> str:
    """Return a formula without the table, given the sheet and the row that the formula is in."""
    if table.name.casefold() not in formula.casefold():
        return formula
    scope = Scope(None if sheet == table.sheet else table.sheet)
    return "".join(_range_for(each, table, scope, row) or each.text for each in tokenize(formula))


def _range_for(token: Token, table: Table, scope: Scope, row: int) -> str | None:
    """Return the range that a token means, or None if it is no reference to the table."""
    name = table.name.casefold()
    if token.kind is Kind.NAME:
        is_table = name_of(token).name.casefold() == name and name_of(token).scope.book is None
        return _reference(table.body, scope) if is_table else None
    if token.kind is not Kind.TABLE:
        return None
    reference = table_reference_of(token)
    if reference.table.casefold() != name or reference.scope.book is not None:
        return None
    if (area := reference.area_in(table)) is None:
        return BROKEN
    if THIS_ROW in reference.items:
        return _reference(area._replace(top=row, bottom=row), scope, is_row_absolute=False)
    return _reference(area, scope)


def _reference(area: Area, scope: Scope, *, is_row_absolute: bool = True) -> str:
    first = Corner(area.top, area.left, is_row_absolute, is_column_absolute=True)
    last = first._replace(row=area.bottom, column=area.right)
    return str(Reference(first, None if last == first else last, scope))
