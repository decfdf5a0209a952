"""A workbook's part of `outline`: its sheets and names, and the cells at an address."""

from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from operator import attrgetter

from functions.documents.opc.package import Package
from functions.documents.opc.xml import is_true
from functions.documents.reading.sections import Section
from functions.documents.stories import part_addresses
from functions.documents.workbook.areas import (
    Cells,
    Sheet,
    column_letters,
    quoted,
    runs_in,
    unquoted,
)
from functions.documents.workbook.book import Book, DefinedName
from functions.documents.workbook.reading.locating import address_of_name, locate, ranges_of
from functions.documents.workbook.reading.row_lines import row_lines
from functions.documents.workbook.reading.summary import summary_lines
from functions.documents.workbook.reading.typed_formulas import typed_text
from functions.documents.workbook.reading.visibility import (
    SheetVisibility,
    Visibility,
    holds_content,
)

_SUMMARY = "summary"
_MOST_ROWS = 400
_MOST_LISTED = 40
_LONGEST_RANGE = 9000  # Under what `outline` shows of a section, so that it cuts nothing.


def workbook_sections(package: Package, room: int | None = None) -> list[Section]:
    """Return a section for each sheet, and one for the defined names.

    The longest sheets are summarised, until all the sections fit in `room` characters.
    """
    workbook = package.view(Visibility)
    sections = {name: _sheet_section(workbook, name) for name in workbook.book.parts}
    shown = (each for each in workbook.book.names if not workbook.is_internal(each))
    names = [_name_line(workbook.book, each) for each in shown]
    others = [Section("defined names", names, "defined names")] if names else []
    for name in sorted(workbook.book.sheets, key=lambda each: -sections[each].length):
        if room is None or sum(each.length for each in (*sections.values(), *others)) <= room:
            break
        summary = _summary_section(workbook, name)
        sections[name] = min(sections[name], summary, key=attrgetter("length"))
    return [*sections.values(), *others]


def summary_section(package: Package, address: str) -> Section | None:
    """Return the summary that an address such as "Data, summary" asks for, if it is one."""
    workbook = package.view(Visibility)
    name, _, last_step = address.rpartition(", ")
    if last_step.casefold() == _SUMMARY and (sheet := workbook.book.find_sheet(unquoted(name))):
        return _summary_section(workbook, sheet)
    return None


def addressed_section(package: Package, address: str) -> Section | None:
    """Return what lies at an address, or None if it is to be found among the sections."""
    workbook = package.view(Visibility)
    if not address or _is_in_section(package, address):
        return None
    match locate(workbook.book, address):
        case Sheet(name):
            return _sheet_section(workbook, name)
        case Cells() as cells:
            return Section(address, list(_range_lines(workbook, cells)), address)
        case DefinedName() as name:
            ranges = ranges_of(workbook.book, name)[:1]
            lines = [line for each in ranges for line in _range_lines(workbook, each)]
            return Section(address, [_name_line(workbook.book, name), *lines], address)
    if address == "workbook":  # Where `diff` puts what belongs to no sheet.
        return Section(address, [_sheet_line(workbook, x) for x in workbook.book.parts], address)
    return None


def _sheet_line(workbook: Visibility, name: str) -> str:
    state = workbook.hidden_sheets.get(name)
    return f"Sheet {name!r} ({state})" if state else f"Sheet {name!r}"


def _is_in_section(package: Package, address: str) -> bool:
    """Return whether an address is a sheet's title, or lies in a section such as its comments."""
    title, _, line = address.casefold().rpartition(":")
    if not line.isdigit() or not title:
        title = address.casefold()
    return any(
        title == str(each).casefold()
        or (len(each.steps) > 1 and title.startswith(f"{each},".casefold()))
        for each in part_addresses(package).values()
    )


def _sheet_section(workbook: Visibility, name: str) -> Section:
    lines = list(_state_lines(workbook, name))
    if name in workbook.book.sheets:
        sheet = workbook.sheet(name)
        filled = _filled_rows(sheet)
        lines += (f"Table {x.name}: {x.area}" for x in workbook.book.tables_on(name))
        lines += [*_layout_lines(sheet, filled), *_first_rows(sheet, filled)]
    return Section(name, lines, name)


def _summary_section(workbook: Visibility, name: str) -> Section:
    sheet = workbook.sheet(name)
    filled = _filled_rows(sheet)
    lines = [*_state_lines(workbook, name), *_layout_lines(sheet, filled)]
    return Section(name, [*lines, *summary_lines(sheet, filled)], f"{name}, {_SUMMARY}")


def _filled_rows(sheet: SheetVisibility) -> list[int]:
    return [number for number, xml in sorted(sheet.grid.rows.items()) if holds_content(xml)]


def _layout_lines(sheet: SheetVisibility, filled: list[int]) -> Iterator[str]:
    """Yield what is merged, and the rows, columns and drawings that a reader does not see."""
    yield from _listing("Merged", map(str, sheet.merged))
    hidden = (n for n in filled if sheet.layout.may_conceal_row(sheet.grid.rows[n]))
    yield from _listing("Hidden rows", _spans(n for n in hidden if sheet.layout.row(n).concealment))
    columns = sheet.layout.concealed_columns()
    yield from _listing(
        "Hidden columns", (f"{column_letters(x[0])}:{column_letters(x[-1])}" for x in columns)
    )
    for each in sheet.drawings:
        if each.concealment:
            yield f"The {each.noun} {each.name!r} is {each.concealment.reason}."


def _first_rows(sheet: SheetVisibility, filled: list[int]) -> Iterator[str]:
    if len(filled) > _MOST_ROWS:
        rest = f"{quoted(sheet.name)}!{filled[_MOST_ROWS]}:{filled[-1]}"
        yield f"{filled[-1]:,} rows. For the later ones, pass part={rest!r}."
    for _, cells in groupby(sheet.cells(filled[:_MOST_ROWS]), attrgetter("row")):
        yield from row_lines(sheet, list(cells))


def _state_lines(workbook: Visibility, name: str) -> Iterator[str]:
    if state := workbook.hidden_sheets.get(name):
        yield f"This sheet is {state}."


def _range_lines(workbook: Visibility, cells: Cells) -> Iterator[str]:
    yield from _state_lines(workbook, cells.sheet)
    sheet, area = workbook.sheet(cells.sheet), cells.area
    numbers = sorted(number for number in sheet.grid.rows if number in area.rows)
    inside = (each for each in sheet.cells(numbers) if each.column in area.columns)
    length = 0
    for number, row in groupby(inside, attrgetter("row")):
        if length > _LONGEST_RANGE:
            rest = Cells(cells.sheet, area._replace(top=number))
            yield f"(There is more: part={str(rest)!r})"
            return
        for line in row_lines(sheet, list(row)):
            length += len(line)
            yield line
    if not length:
        yield "(empty)"


def _name_line(book: Book, name: DefinedName) -> str:
    note = " (hidden)" if is_true(name.element.get("hidden")) else ""
    return f"[{address_of_name(name)}] ={typed_text(book, name.formula, name.sheet)}{note}"


def _spans(numbers: Iterable[int]) -> Iterator[str]:
    """Yield each run of consecutive rows, such as "5:9"."""
    return (f"{run[0]}:{run[-1]}" for run in runs_in(numbers))


def _listing(label: str, items: Iterable[str]) -> Iterator[str]:
    if first := list(islice(items, _MOST_LISTED + 1)):
        end = " and more" if len(first) > _MOST_LISTED else ""
        yield f"{label}: {', '.join(first[:_MOST_LISTED])}{end}"
