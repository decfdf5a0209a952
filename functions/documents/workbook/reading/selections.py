"""Resolves the `where` of a helper to cells, or says why it stands for none."""

import re
from contextlib import suppress
from dataclasses import dataclass

from functions.documents.addresses import Named
from functions.documents.workbook.areas import (
    LAST_COLUMN,
    LAST_ROW,
    Area,
    Cells,
    Sheet,
    quoted,
    unquoted,
)
from functions.documents.workbook.book import Book, DefinedName
from functions.documents.workbook.formulas.structured import (
    THIS_ROW,
    TableReference,
    table_reference_of,
)
from functions.documents.workbook.formulas.tokens import Kind, tokenize
from functions.documents.workbook.reading.locating import address_of_name, ranges_of, spill_of
from functions.documents.workbook.tables import Table
from ontology.errors import InvalidValue, brief, counted, listing, no_such

_A1 = re.compile(r"(?:(.+)!)?([$A-Za-z0-9]*[0-9]|[$A-Za-z0-9]+:[$A-Za-z0-9]+)(#?)", re.DOTALL)
_COMMENT = re.compile(r"(.+?), (?:comments(?: \d+)?, |comment on ')([A-Z]+\d+)'?(?:, .*)?")
_WHOLE_SHEET = Area(1, 1, LAST_ROW, LAST_COLUMN)


@dataclass(frozen=True)
class Selection:
    """A rectangle of cells that a caller asked for."""

    sheet: str
    area: Area
    """Whole rows, columns and sheets reach the edge of the sheet. `used_area` trims them."""
    table: Table | None = None
    """The table, if all of one was asked for by name. `area` then has its header and totals."""
    is_sheet: bool = False
    """Whether a sheet was asked for by name."""

    def __str__(self) -> str:
        return self.sheet if self.is_sheet else str(Cells(self.sheet, self.area))


class NotCells(InvalidValue):
    """A defined name stands for a constant or a calculation, rather than for cells."""

    def __init__(self, name: DefinedName) -> None:
        super().__init__(
            f"The name {name.name} stands for {brief('=' + name.formula)}, which is not a "
            "fixed range of this workbook. Give the cells by their address, such as Sheet1!B2:B9."
        )
        self.defined_name = name


def select_all(book: Book, where: object, *, sheet_last: bool = False) -> list[Selection]:
    """Return the cells that `where` stands for. Only a defined name gives several ranges.

    A sheet wins over a table or a defined name that is spelled alike, unless `sheet_last` is set.
    Raise `InvalidValue` if there are no such cells.
    """
    text = str(where)
    sheet = _sheet(book, text)
    if sheet and not sheet_last:
        return sheet
    text = text.strip().removeprefix("=")
    if comment := _COMMENT.fullmatch(text):
        text = f"{quoted(comment[1])}!{comment[2]}"
    if sheet and len(book.sheets) > 1 and _A1.fullmatch(text):
        return sheet  # A sheet may be called Q1.
    found = _range(book, text) or _table(book, text) or _name(book, text) or sheet
    if found := found or _range_with_steps(book, text):
        return found
    raise _unknown(book, text)


def select(book: Book, where: object, *, sheet_last: bool = False) -> Selection:
    """Like `select_all`, but refuse a name that stands for several ranges."""
    first, *others = select_all(book, where, sheet_last=sheet_last)
    if others:
        ranges = [str(each) for each in (first, *others)]
        raise InvalidValue(
            f"{brief(where)} stands for {counted(len(ranges), 'range')}: {listing(ranges, 10)}. "
            "Give one of them."
        )
    return first


def select_sheet_or_table(book: Book, where: object) -> str | Table:
    """Return the table or else the sheet that `where` names. In quotes, it is always a sheet."""
    text = str(where)
    found = _table(book, text.strip()) or _sheet(book, text)
    if found and (found[0].table or found[0].is_sheet):
        return found[0].table or found[0].sheet
    names = [*book.sheets, *(each.name for each in book.tables)]
    raise InvalidValue(no_such(book.package.label, "sheet or table", where, names))


def used_area(book: Book, selection: Selection) -> Area | None:
    """Return a selection's area, with whole rows and columns ending at their last filled cell.

    Return None if they have none. An area that does not reach the sheet's edge stays as it is.
    """
    sheet, area = selection.sheet, selection.area
    if area.bottom < LAST_ROW and area.right < LAST_COLUMN:
        return area
    rows = sorted(each for each in book.grid(sheet).rows if each in area.rows)
    filled = [(x.row, x.column) for x in book.cells(sheet, rows) if x.column in area.columns]
    if not filled:
        return None
    if area.bottom == LAST_ROW:
        area = area._replace(bottom=filled[-1][0])
    if area.right == LAST_COLUMN:
        area = area._replace(right=max(column for _, column in filled))
    return area


def _sheet(book: Book, text: str) -> list[Selection]:
    spellings = (text, text.strip(), unquoted(text.strip().removesuffix("!")))
    sheet = next(filter(None, map(book.find_sheet, spellings)), None)
    return [Selection(sheet, _WHOLE_SHEET, is_sheet=True)] if sheet else []


def _range(book: Book, text: str) -> list[Selection]:
    """Resolve an address such as `Data!B2:C9`, `Data!B:C` or, for a whole spill, `Data!B2#`."""
    if (match := _A1.fullmatch(text)) is None or match[2].isdigit():
        return []
    try:
        area = Area.named(match[2])
    except ValueError:
        return []
    if match[1] is None and len(book.sheets) != 1:
        if book.find_table(text) or _definitions(book, text):
            return []
        raise InvalidValue(f"Say which sheet {text} is on: {listing(book.sheets, 60)}.")
    sheet = book.sheet_named(unquoted(match[1])) if match[1] else book.sheets[0]
    if not match[3]:
        return [Selection(sheet, area)]
    if (spill := spill_of(book, Cells(sheet, area))) is None:
        raise InvalidValue(f"{Cells(sheet, area)} has no formula that spills. Leave out the #.")
    return [Selection(sheet, spill.area)]


def _range_with_steps(book: Book, text: str) -> list[Selection]:
    """Resolve the address of something in a cell, such as "Data!B2, link"."""
    steps = text.split(", ")
    for count in range(len(steps) - 1, 0, -1):
        if "!" in steps[count - 1] and not _A1.fullmatch(steps[count]):
            with suppress(InvalidValue):
                return _range(book, ", ".join(steps[:count]))
    return []


def _table(book: Book, text: str) -> list[Selection]:
    """Resolve `Sales`, `Sales[Qty]`, "Data, table 'Sales'" and the like."""
    for table in book.tables:
        step = Named("table", table.name)
        for spelling in (table.name, str(step), f"{Sheet(table.sheet)}, {step}"):
            if text.casefold() == spelling.casefold():
                return [Selection(table.sheet, table.area, table)]
            if not text.startswith(f"{spelling}, "):
                continue
            for column in table.columns:
                if text.endswith(f", {Named('column', column)}"):
                    return [_table_part(book, TableReference(table.name, (), (column,)))]
    tokens = tokenize(text)
    if len(tokens) == 1 and tokens[0].kind is Kind.TABLE:
        return [_table_part(book, table_reference_of(tokens[0]))]
    return []


def _table_part(book: Book, reference: TableReference) -> Selection:
    if (table := book.find_table(reference.table)) is None:
        names = [each.name for each in book.tables]
        raise InvalidValue(no_such(book.package.label, "table", reference.table, names))
    for name in reference.columns:
        if table.column_named(name) is None:
            raise InvalidValue(no_such(f"The table {table.name}", "column", name, table.columns))
    area = reference.area_in(table)
    if area is None or THIS_ROW in reference.items:
        raise InvalidValue(
            f"{reference} stands for no cells. The table is at {Cells(table.sheet, table.area)}."
        )
    return Selection(table.sheet, area)


def _name(book: Book, text: str) -> list[Selection]:
    names = _definitions(book, text)
    if len(names) > 1:
        choices = [f"{quoted(each.sheet or '')}!{each.name}" for each in names]
        raise InvalidValue(f"Several sheets define {brief(text)}. Give one of {listing(choices)}.")
    if names and not ranges_of(book, names[0]):
        raise NotCells(names[0])
    return [Selection(x.sheet, x.area) for name in names for x in ranges_of(book, name)]


def _definitions(book: Book, text: str) -> list[DefinedName]:
    """Return the defined name that is meant or, if only sheets define it, that of each."""
    sheet, _, bare = text.rpartition("!")
    own = book.find_sheet(unquoted(sheet))
    if sheet and own is None:
        bare = text
    folded = bare.casefold()
    found = [
        each
        for each in book.names
        if each.name.casefold() in folded or each.name.casefold() == f"_xlnm.{folded}"
        if folded in map(str.casefold, _spellings(each))
    ]
    nearest = [x for x in found if x.sheet == own] or [x for x in found if x.sheet is None]
    return nearest[:1] if nearest or own else found


def _spellings(name: DefinedName) -> tuple[str, ...]:
    shown = name.name.removeprefix("_xlnm.")
    return name.name, shown, str(Named("name", name.name)), str(address_of_name(name))


def _unknown(book: Book, text: str) -> InvalidValue:
    if "!" in text:
        sheet = book.sheet_named(unquoted(text.rpartition("!")[0]))
        return InvalidValue(
            f"{brief(text)} is no cell or range. Write it as {quoted(sheet)}!B2 or "
            f"{quoted(sheet)}!A1:F50."
        )
    names = [each.name for each in book.names if not each.name.startswith("_xl")]
    known = {*book.sheets, *(each.name for each in book.tables), *names}
    first = quoted(next(iter(book.sheets), "Sheet1"))
    missing = no_such(book.package.label, "sheet, table or defined name", text, known)
    return InvalidValue(f"{missing} Write cells as {first}!B2 or {first}!A1:F50.")
