"""Reads the results that a workbook has stored, in the form that the engine gives its own."""

import math
import re
from collections.abc import Iterable, Iterator
from datetime import datetime, time
from html import unescape

from functions.documents.opc.xml import Element, is_true
from functions.documents.workbook.areas import Place, column_number
from functions.documents.workbook.book import Book
from functions.documents.workbook.calculation.values import ErrorValue, Result, is_zero
from functions.documents.workbook.places import rows_by_sheet
from functions.documents.workbook.strings import unescaped

USUAL_CELL = re.compile(
    rb'(<c r="([A-W]?[A-Z]{1,2})[0-9]+"(?: s="[0-9]+")?)(?: t="(str|[ben])")?((?: cm="[0-9]+")?>)'
    rb"(<f[^>]*?(?:/>|>[^<]*</f>))?(?:<v(?:>| ?/>(?=</c>))([^<]*)(?:</v>)?)?</c>"
)
"""A cell as Excel spells it: its start, column, type, the rest of its tag, formula and value."""

MARK = ("ca", "true")
"""The attribute of a formula whose result was cleared because the engine did not reproduce it.

It tells Excel to calculate the cell. Excel itself spells it `ca="1"`, so the mark is ours alone.
"""

# XlsxWriter and its ports, and PhpSpreadsheet, give these as the version of Excel's calculation.
_OF_WRITERS_THAT_DO_NOT_CALCULATE = ("124519", "999999")
_CLASSIC_ERRORS = {"#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#N/A"}
VALUE_ERROR = ErrorValue("#VALUE!")


def has_placeholders(book: Book) -> bool:
    """Return whether a formula's stored 0 may be a placeholder, as those of XlsxWriter are."""
    return any(map(promises_no_results, book.root.iterchildren("{*}calcPr")))


def promises_no_results(settings: Element) -> bool:
    """Return whether a `calcPr` element is that of a program that does not calculate."""
    return (
        settings.get("calcId") in _OF_WRITERS_THAT_DO_NOT_CALCULATE
        and is_true(settings.get("fullCalcOnLoad"))
        and not is_true(settings.get("calcCompleted"))
    )


def stored_results(book: Book, places: Iterable[Place]) -> dict[Place, Result]:
    """Return the stored result of each of these cells that has one. A placeholder is none."""
    skips_zeros = has_placeholders(book)
    return {
        place: result
        for place, result in stored_values(book, places)
        if not (skips_zeros and is_zero(result))
    }


def stored_values(book: Book, places: Iterable[Place]) -> Iterator[tuple[Place, Result]]:
    """Yield what is stored in each of these cells that has a value, even a placeholder."""
    for sheet, rows in rows_by_sheet(places).items():
        grid, unusual = book.grid(sheet), {}
        for row, columns in rows.items():
            wanted = set(columns)
            for cell in USUAL_CELL.finditer(grid.rows.get(row, b"")):
                if (column := column_number(cell[2].decode())) in wanted:
                    wanted.remove(column)
                    if (result := usual_value(cell[3], cell[6])) is not None:
                        yield (sheet, row, column), result
            if wanted:
                unusual[row] = wanted
        for row, column, element in grid.cells(unusual):
            place = sheet, row, column
            result = parsed_value(book, place, element) if column in unusual[row] else None
            if result is not None:
                yield place, result


def usual_value(kind: bytes | None, text: bytes | None) -> Result:
    """Return the value in a match of `USUAL_CELL`, or None if it has none that can be read."""
    if not text:
        return "" if kind == b"str" and text is not None else None
    if kind in (b"str", b"e"):
        decoded = text.decode(errors="replace").replace("\r\n", "\n")  # As an XML parser would.
        decoded = unescaped(unescape(decoded)) if "&" in decoded or "_x" in decoded else decoded
        return ErrorValue(decoded) if kind == b"e" else decoded
    if kind == b"b":
        return text.strip() in (b"1", b"true")
    try:
        return float(text)
    except ValueError:
        return None


def parsed_value(book: Book, place: Place, element: Element) -> Result:
    """Return the value that a `c` element stores. A date is its serial number."""
    cell = book.cell_from(*place, element)
    if cell.is_error:
        return ErrorValue(cell.text) if cell.text else None
    if cell.value is None or isinstance(cell.value, str | bool):
        return cell.value
    if element.get("t") == "d" and isinstance(cell.value, datetime | time):
        from openpyxl.utils.datetime import to_excel  # Slow to import.

        return float(to_excel(cell.value, book.epoch))
    return float(element.findtext("{*}v") or "0")


def marked_places(book: Book) -> Iterator[Place]:
    """Yield the formulas that have the `MARK` and no result."""
    name, value = MARK
    spelled = f' {name}="{value}"'.encode()
    for sheet in book.sheets:
        rows = [number for number, xml in book.grid(sheet).rows.items() if spelled in xml]
        for cell in book.cells(sheet, rows):
            if cell.value is None and cell.formula is not None and cell.formula.get(name) == value:
                yield cell.place


def as_stored(result: Result) -> Result:
    """Return a result as a cell can store it. Excel stores #SPILL! and #CALC! as #VALUE! too."""
    is_modern_error = isinstance(result, ErrorValue) and result not in _CLASSIC_ERRORS
    return VALUE_ERROR if is_modern_error else result


def agree(stored: Result, calculated: Result, tolerance: float = 1e-7) -> bool:
    """Return whether two results are the same, but for rounding.

    The tolerance is that of functions such as IRR, which Excel solves only to about seven digits.
    """
    if type(stored) is not type(calculated):
        return False
    if isinstance(stored, float) and isinstance(calculated, float):
        return math.isclose(stored, calculated, rel_tol=tolerance, abs_tol=tolerance / 100)
    return as_stored(stored) == as_stored(calculated)
