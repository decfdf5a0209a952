"""A cell's value as Excel displays it, in English and in a column that is wide enough."""

import math
from datetime import datetime, time, timedelta

from functions.documents.workbook.book import Book, Cell
from functions.documents.workbook.format_codes import parse_format
from functions.documents.workbook.reading.cell_styles import number_in
from functions.documents.workbook.reading.display_dates import date_text
from functions.documents.workbook.reading.display_numbers import number_text

_CANNOT_BE_DISPLAYED = "########"


def displayed(value: str | float | bool, code: str, *, is_1904: bool = False) -> str:
    """Return a value as a number format shows it, without the spaces that only align it.

    A date or a time is given as the number that the file stores.
    """
    number_format = parse_format(code)
    if isinstance(value, bool):
        value = str(value).upper()
    if isinstance(value, str):
        tokens = number_format.for_text.tokens
        return "".join(value if each.kind == "text" else each.text for each in tokens).strip(" ")
    if not math.isfinite(value):
        return "#NUM!"
    section, has_minus = number_format.section_for(value)
    if "date" not in section.kinds:
        return number_text(abs(value), section, has_minus).strip(" ")
    text = date_text(abs(value), section, is_1904)
    if text is None or (has_minus and not is_1904):
        return _CANNOT_BE_DISPLAYED
    return f"-{text.strip(' ')}" if has_minus else text.strip(" ")


def stored_value(cell: Cell) -> str | float | bool | None:
    """Return a cell's value as `displayed` takes it.

    A date that the file spells out, as a Strict one does, is counted from 1900.
    """
    if not isinstance(cell.value, datetime | time | timedelta):
        return cell.value
    if cell.element.get("t") != "d":
        return number_in(cell.element.findtext("{*}v"))
    from openpyxl.utils.datetime import to_excel  # Slow to import.

    return float(to_excel(cell.value))


def displayed_cell(book: Book, cell: Cell, code: str) -> str:
    """Return what a cell displays in a number format. A formula without a result gives ""."""
    value = stored_value(cell)
    if value is None or cell.is_error:
        return str(value or "")
    is_1904 = book.is_1904 and cell.element.get("t") != "d"
    return displayed(value, code, is_1904=is_1904)
