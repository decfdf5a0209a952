"""Finds the sheet, range, table or defined name that an address stands for."""

from collections.abc import Iterator

from functions.documents.addresses import Address, Named
from functions.documents.workbook.areas import Area, Cells, Sheet, quoted, unquoted
from functions.documents.workbook.book import Book, DefinedName
from functions.documents.workbook.formulas.references import name_of, reference_of
from functions.documents.workbook.formulas.structured import (
    THIS_ROW,
    TableReference,
    table_reference_of,
)
from functions.documents.workbook.formulas.tokens import Kind, tokenize
from functions.documents.workbook.formulas.tree import Node, parse
from functions.documents.workbook.formulas.vocabulary import Vocabulary
from ontology.errors import InvalidValue, brief

Located = Sheet | Cells | DefinedName

_DEEPEST_NESTING = 20


def locate(book: Book, address: str) -> Located | None:
    """Return the innermost of those things that an address leads to, or None if there is none.

    So "Data!B2, comment" gives the cell. Raise `InvalidValue` for a wrong address of cells.
    """
    named = {spelling.casefold(): found for spelling, found in reversed(list(_spellings(book)))}
    # A name may have a comma in it, so the longest start that means something is taken.
    steps = address.strip().split(", ")
    for count in range(len(steps), 0, -1):
        start = ", ".join(steps[:count])
        if found := named.get(start.casefold()) or _cells(book, start):
            return found
    if "!" not in address:
        return None
    sheet = book.sheet_named(unquoted(address.rpartition("!")[0]))
    raise InvalidValue(f"{brief(address)} is no range. Write it as {quoted(sheet)}!A1:F50.")


def address_of_name(name: DefinedName) -> Address:
    """Return a defined name's address, which starts with its sheet if it is local to one."""
    step = Named("name", name.name)
    return Address.of(step) if name.sheet is None else Address.of(Sheet(name.sheet), step)


def ranges_of(book: Book, name: DefinedName) -> list[Cells]:
    """Return the ranges that a name stands for, or none if it is anything but a list of them."""
    return ranges_in(book, name.formula, name.sheet)


def ranges_in(book: Book, formula: str, sheet: str | None = None) -> list[Cells]:
    """Like `ranges_of`, for a formula. It may give them through names, tables and spills."""
    return _listed(book, parse(tokenize(formula.removeprefix("="))), sheet, 0)


def spill_of(book: Book, first: Cells) -> Cells | None:
    """Return the range that the array formula in a cell fills, if the cell has one."""
    grid = book.grid(first.sheet)
    cell = grid.find(first.area.top, first.area.left)
    formula = None if cell is None else cell.find("{*}f[@t='array'][@ref]")
    return None if formula is None else Cells(first.sheet, grid.area(formula.get("ref")))


def _listed(book: Book, nodes: list[Node], sheet: str | None, depth: int) -> list[Cells]:
    """Return the ranges in a list with commas between them, or none if anything else is in it."""
    if depth > _DEEPEST_NESTING or any(x.token.kind is not Kind.COMMA for x in nodes[1::2]):
        return []
    return _joined([_ranges(book, each, sheet, depth + 1) for each in nodes[::2]])


def _joined(lists: list[list[Cells]]) -> list[Cells]:
    return [each for ranges in lists for each in ranges] if all(lists) else []


def _ranges(book: Book, node: Node, sheet: str | None, depth: int) -> list[Cells]:
    token = node.token
    if token.kind is Kind.OPEN:
        return _joined([_listed(book, each, sheet, depth) for each in node.arguments])
    if node.function == "ANCHORARRAY":
        spills = (spill_of(book, each) for each in _listed(book, node.arguments[0], sheet, depth))
        return [each for each in spills if each]
    if token.kind is Kind.REFERENCE:
        reference = reference_of(token)
        found = book.find_sheet(reference.scope.sheet or "")
        is_here = not reference.scope.is_external and not reference.scope.last_sheet
        return [Cells(found, reference.area)] if found and is_here else []
    if token.kind is Kind.TABLE:
        return _in_table(book, table_reference_of(token))
    if token.kind is not Kind.NAME:
        return []
    name = name_of(token)
    if defined := book.package.view(Vocabulary).definition(name, sheet):
        return _listed(book, parse(tokenize(defined.formula)), defined.sheet, depth)
    return _in_table(book, TableReference(name.name, (), (), name.scope))


def _in_table(book: Book, reference: TableReference) -> list[Cells]:
    table = book.find_table(reference.table)
    if table is None or reference.scope.is_external or THIS_ROW in reference.items:
        return []
    return [Cells(table.sheet, area)] if (area := reference.area_in(table)) else []


def _spellings(book: Book) -> Iterator[tuple[str, Located]]:
    """Yield each way to ask for something by name. Of two that are the same, the first wins."""
    for sheet in book.parts:
        yield from ((each, Sheet(sheet)) for each in (sheet, quoted(sheet), f"'{sheet}'"))
    for table in book.tables:
        step = Named("table", table.name)
        for spelling in (str(Address.of(Sheet(table.sheet), step)), str(step), table.name):
            yield spelling, Cells(table.sheet, table.area)
    for name in sorted(book.names, key=lambda each: each.sheet is not None):
        for spelling in (str(address_of_name(name)), str(Named("name", name.name)), name.name):
            yield spelling, name
        if name.sheet is not None:
            yield f"{quoted(name.sheet)}!{name.name}", name


def _cells(book: Book, address: str) -> Cells | None:
    name, _, cells = address.rpartition("!")
    sheet = book.find_sheet(unquoted(name))
    try:
        return Cells(sheet, Area.named(cells)) if sheet else None
    except ValueError:
        return None
