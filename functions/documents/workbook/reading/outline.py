"""A workbook's part of `outline`: its sheets and names, and the cells at an address."""

from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from operator import attrgetter

from functions.documents.opc.package import Package
from functions.documents.opc.xml import is_true
from functions.documents.paragraphs.symbols import in_font
from functions.documents.stories import part_addresses
from functions.documents.workbook.areas import (
    Cells,
    Sheet,
    cell_name,
    column_letters,
    quoted,
)
from functions.documents.workbook.book import Cell, DefinedName
from functions.documents.workbook.reading.display import displayed_cell
from functions.documents.workbook.reading.legibility import Concealment
from functions.documents.workbook.reading.locating import address_of_name, locate, ranges_of
from functions.documents.workbook.reading.number_formats import GENERAL
from functions.documents.workbook.reading.visibility import (
    SheetVisibility,
    Visibility,
    holds_content,
)
from functions.documents.workbook.strings import text_of

Section = tuple[str, list[str]]
"""A title and its lines."""

_POSITION_TAGS = {"superscript": "sup", "subscript": "sub"}
_MOST_ROWS = 400
_MOST_LISTED = 40
# These two stay under what `outline` shows of a section and of a line, so that it cuts nothing.
_LONGEST_RANGE = 9000
_LONGEST_LINE = 1400


def workbook_sections(package: Package) -> Iterator[Section]:
    """Yield a section for each sheet, and one for the defined names."""
    workbook = package.view(Visibility)
    for name in workbook.book.parts:
        yield name, list(_sheet_lines(workbook, name))
    if names := [each for each in workbook.book.names if not workbook.is_internal(each)]:
        yield "defined names", [_name_line(each) for each in names]


def addressed_section(package: Package, address: str) -> Section | None:
    """Return what lies at an address, or None if it is to be found among the sections."""
    workbook = package.view(Visibility)
    if not address or _is_in_section(package, address):
        return None
    match locate(workbook.book, address):
        case Sheet(name):
            return name, list(_sheet_lines(workbook, name))
        case Cells() as cells:
            return address, list(_range_lines(workbook, cells))
        case DefinedName() as name:
            ranges = ranges_of(workbook.book, name)[:1]
            return address, [
                _name_line(name),
                *(x for r in ranges for x in _range_lines(workbook, r)),
            ]
    if address == "workbook":  # Where `diff` puts what belongs to no sheet.
        return address, [_sheet_summary(workbook, name) for name in workbook.book.parts]
    return None


def _sheet_summary(workbook: Visibility, name: str) -> str:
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


def _sheet_lines(workbook: Visibility, name: str) -> Iterator[str]:
    yield from _state_lines(workbook, name)
    if name not in workbook.book.sheets:
        return
    sheet = workbook.sheet(name)
    yield from (f"Table {x.name}: {x.area}" for x in workbook.book.tables if x.sheet == name)
    yield from _listing("Merged", map(str, sheet.merged))
    rows = sheet.grid.rows
    filled = [number for number in sorted(rows) if holds_content(rows[number])]
    hidden = (n for n in filled if sheet.layout.may_conceal_row(rows[n]))
    yield from _listing("Hidden rows", _spans(n for n in hidden if sheet.layout.row(n).concealment))
    columns = sheet.layout.concealed_columns()
    yield from _listing(
        "Hidden columns", (f"{column_letters(x[0])}:{column_letters(x[-1])}" for x in columns)
    )
    for each in sheet.drawings:
        if each.concealment:
            yield f"The {each.noun} {each.name!r} is {each.concealment.reason}."
    if len(filled) > _MOST_ROWS:
        rest = f"{quoted(name)}!{filled[_MOST_ROWS]}:{filled[-1]}"
        yield f"{filled[-1]:,} rows. For the later ones, pass part={rest!r}."
    for _, cells in groupby(sheet.cells(filled[:_MOST_ROWS]), attrgetter("row")):
        yield from _row_lines(sheet, list(cells))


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
        for line in _row_lines(sheet, list(row)):
            length += len(line)
            yield line
    if not length:
        yield "(empty)"


def _row_lines(sheet: SheetVisibility, cells: list[Cell]) -> Iterator[str]:
    """Yield a row as one line or, if it is long, as several."""
    reasons = [sheet.concealment(each) for each in cells]
    of_row = sheet.layout.row(cells[0].row).concealment
    opening = ""
    if of_row and all(reasons):
        opening, reasons = f"({of_row}) ", [None for _ in cells]
    line = ""
    for cell, reason in zip(cells, reasons, strict=True):
        entry = _entry(sheet.workbook, cell, reason)
        if line and len(line) + len(entry) > _LONGEST_LINE:
            yield line
            line = ""
        line = f"{line} | {entry}" if line else opening + entry
    yield line


def _entry(workbook: Visibility, cell: Cell, concealment: Concealment | None) -> str:
    value = repr(cell.value) if isinstance(cell.value, str) and not cell.is_error else cell.text
    if (formula := workbook.book.formula_of(cell)) is not None:
        value = formula if cell.value is None else f"{formula} -> {value}"
    name = cell_name(cell.row, cell.column)
    if not (notes := "; ".join(_notes(workbook, cell, concealment))):
        return f"{name} {value}"
    if len(value) + len(notes) > _LONGEST_LINE:  # The end of the line may be cut.
        return f"{name} ({notes}) {value}"
    return f"{name} {value} ({notes})"


def _notes(workbook: Visibility, cell: Cell, concealment: Concealment | None) -> Iterator[str]:
    """Yield each way in which what a reader sees is not the cell's value."""
    if cell.is_error and cell.element.get("vm"):
        yield "in place of a picture or a linked value"
    elif shown := _as_drawn(workbook, cell) or _display(workbook, cell):
        yield shown
    if guides := _shown_guides(cell):
        yield f"phonetic guide {guides!r}"
    if concealment and concealment.words:
        yield f"{concealment.words!r} is {concealment.reason}"
    elif concealment:
        yield concealment.reason


def _shown_guides(cell: Cell) -> str:
    """Return the pronunciation printed above a text. Excel stores many that it does not show."""
    if cell.string is None or not is_true(cell.element.get("ph")):
        return ""
    return "".join(map(text_of, cell.string.iterfind("{*}rPh")))


def _as_drawn(workbook: Visibility, cell: Cell) -> str | None:
    """Say what a text shows, if a symbol font or a raised or lowered run changes its meaning."""
    if cell.string is None:
        return None
    own, drawn = workbook.styles.style(cell.style).font, ""
    for text, font in workbook.styles.runs(cell.string, own):
        tag = _POSITION_TAGS.get(font.position) if text else None
        drawn += f"<{tag}>{in_font(text, font.name)}</{tag}>" if tag else in_font(text, font.name)
    return None if drawn == cell.text else f"shows {drawn!r}"


def _display(workbook: Visibility, cell: Cell) -> str | None:
    style = workbook.styles.style(cell.style)
    if style.number_format == GENERAL or style.has_regional_date:
        return None
    if cell.value is None:
        return f"format {style.number_format}"
    shown = displayed_cell(workbook.book, cell, style.number_format)
    if shown.casefold() == cell.text.strip(" ").casefold():
        return None
    return f"shows {(shown or 'nothing') if shown.isprintable() else repr(shown)}"


def _name_line(name: DefinedName) -> str:
    note = " (hidden)" if is_true(name.element.get("hidden")) else ""
    return f"[{address_of_name(name)}] ={name.formula}{note}"


def _spans(numbers: Iterable[int]) -> Iterator[str]:
    """Yield each run of consecutive rows, such as "5:9"."""
    for _, group in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        run = [number for _, number in group]
        yield f"{run[0]}:{run[-1]}"


def _listing(label: str, items: Iterable[str]) -> Iterator[str]:
    if first := list(islice(items, _MOST_LISTED + 1)):
        end = " and more" if len(first) > _MOST_LISTED else ""
        yield f"{label}: {', '.join(first[:_MOST_LISTED])}{end}"
