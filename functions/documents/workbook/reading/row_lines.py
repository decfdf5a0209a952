"""A row of cells as `outline` shows it: values, formulas, and what a reader sees instead."""

from collections.abc import Iterator
from dataclasses import replace

from functions.documents.opc.xml import is_true
from functions.documents.paragraphs.symbols import in_font
from functions.documents.workbook.areas import cell_name
from functions.documents.workbook.book import Book, Cell
from functions.documents.workbook.calculation.stored import has_placeholders, parsed_value
from functions.documents.workbook.calculation.values import is_zero
from functions.documents.workbook.format_codes import GENERAL
from functions.documents.workbook.reading.display import displayed_cell
from functions.documents.workbook.reading.legibility import Concealment
from functions.documents.workbook.reading.typed_formulas import typed_formula
from functions.documents.workbook.reading.visibility import SheetVisibility, Visibility
from functions.documents.workbook.strings import text_of

_POSITION_TAGS = {"superscript": "sup", "subscript": "sub"}
_LONGEST_LINE = 1400  # Under what `outline` shows of a line, so that it cuts nothing.


def row_lines(sheet: SheetVisibility, cells: list[Cell]) -> Iterator[str]:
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
    if _has_placeholder(workbook.book, cell):
        cell = replace(cell, value=None)
    value = repr(cell.value) if isinstance(cell.value, str) and not cell.is_error else cell.text
    if (formula := typed_formula(workbook.book, cell)) is not None:
        value = formula if cell.value is None else f"{formula} -> {value}"
    name = cell_name(cell.row, cell.column)
    if not (notes := "; ".join(_notes(workbook, cell, concealment))):
        return f"{name} {value}"
    if len(value) + len(notes) > _LONGEST_LINE:  # The end of the line may be cut.
        return f"{name} ({notes}) {value}"
    return f"{name} {value} ({notes})"


def _has_placeholder(book: Book, cell: Cell) -> bool:
    """Return whether a formula's stored result is only the 0 of a program that cannot calculate."""
    if cell.formula is None or not has_placeholders(book):
        return False
    return is_zero(parsed_value(book, cell.place, cell.element))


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
