"""Finds the sheet, range, table or defined name that an address stands for."""

from collections.abc import Iterator

from functions.documents.addresses import Address, Named
from functions.documents.workbook.areas import Area, Cells, Sheet, quoted, unquoted
from functions.documents.workbook.book import Book, DefinedName
from functions.documents.workbook.formulas.tokens import Kind, tokenize
from ontology.errors import InvalidValue, brief

Located = Sheet | Cells | DefinedName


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
    tokens = [each for each in tokenize(name.formula) if each.text.strip(" ,")]
    ranges = [_cells(book, each.text) for each in tokens if each.kind is Kind.REFERENCE]
    found = [each for each in ranges if each]
    return found if len(found) == len(tokens) else []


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
