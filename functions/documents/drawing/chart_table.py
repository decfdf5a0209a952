"""A chart's new data as columns: checked, written into the chart, and saved as its workbook."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from io import BytesIO
from math import isfinite
from numbers import Real
from typing import Any

from lxml import etree

from functions.documents.editing.arguments import is_missing
from functions.documents.opc.xml import Element, qualified
from functions.documents.paragraphs.markup import NOT_IN_XML
from ontology.errors import InvalidValue, brief, counted

Point = str | float | None

GENERAL = "General"
_SHEET = "Sheet1"


@dataclass(frozen=True)
class Column:
    """A column of the chart's workbook. Its points are all text or all numbers, with gaps."""

    number: int
    heading: str
    points: Sequence[Point]
    number_format: str | None = None
    """None for text."""

    @property
    def heading_cell(self) -> str:
        return f"{_SHEET}!${self._letter}$1"

    @property
    def cells(self) -> str:
        return f"{_SHEET}!${self._letter}$2:${self._letter}${max(len(self.points), 1) + 1}"

    def write_heading(self, holder: Element) -> None:
        """Make an element such as a series' `tx` refer to the heading."""
        _write_reference(holder, self.heading_cell, [self.heading], None)

    def write_points(self, holder: Element) -> None:
        """Make an element such as a series' `cat` or `val` refer to the points."""
        _write_reference(holder, self.cells, self.points, self.number_format)

    @property
    def _letter(self) -> str:
        from openpyxl.utils import get_column_letter

        return str(get_column_letter(self.number))


def listed(values: object, what: str) -> list[Any]:
    """Return the items of a list, an array or a pandas series."""
    if isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable):
        raise InvalidValue(f"{what} must be a list, not {brief(values)}.")
    return list(values)


def checked_series(series: Mapping[Any, Any], length: int) -> dict[str, list[Point]]:
    """Return each series' numbers by its name. What is missing or infinite becomes a gap."""
    if not hasattr(series, "items"):
        raise InvalidValue(
            f'The series are a dict, as in {{"Sales": [1, 2]}}, not {brief(series)}.'
        )
    checked: dict[str, list[Point]] = {}
    for name, given in series.items():
        values = listed(given, f"The series {brief(name)}")
        if len(values) != length or not all(_is_number(x) or _is_gap(x) for x in values):
            raise InvalidValue(
                f"The series {brief(name)} needs a number for each category, or None for a gap: "
                f"{counted(length, 'value')} in all. It has {brief(values)}."
            )
        if _label(name) in checked:
            raise InvalidValue(f"Two series are named {_label(name)!r}. Rename one.")
        checked[_label(name)] = [_number(each) for each in values]
    if not checked or not length:
        raise InvalidValue("A chart needs at least one category and one series.")
    return checked


def category_column(categories: list[Any], old_format: str | None, is_1904: bool) -> Column:
    """Return the categories as dates or as numbers if all are, and otherwise as text."""
    from openpyxl.styles.numbers import is_date_format
    from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, to_excel

    was_dates = is_date_format(old_format)
    given = [None if _is_gap(each) else each for each in categories]
    if all(each is None or _is_number(each) for each in given):
        number_format = old_format if old_format and not was_dates else GENERAL
        return Column(1, "", [_number(each) for each in given], number_format)
    if all(each is None or isinstance(each, date) for each in given):
        epoch = MAC_EPOCH if is_1904 else WINDOWS_EPOCH
        days = [each and to_excel(_without_zone(each), epoch) for each in given]
        return Column(1, "", days, old_format if was_dates else "yyyy\\-mm\\-dd")
    return Column(1, "", [None if each is None else _label(each) for each in given])


def workbook_of(columns: Iterable[Column], is_1904: bool) -> bytes:
    """Return a workbook that holds these columns."""
    from openpyxl import Workbook
    from openpyxl.utils.datetime import MAC_EPOCH

    book = Workbook()
    if is_1904:
        book.epoch = MAC_EPOCH
    sheet = book.active
    sheet.title = _SHEET
    for column in columns:
        for row, point in enumerate([column.heading or None, *column.points], 1):
            cell = sheet.cell(row, column.number, point)
            if isinstance(point, str):
                cell.data_type = "s"  # Or a label that starts with "=" would be a formula.
            elif column.number_format:
                cell.number_format = column.number_format
    book.save(buffer := BytesIO())
    return buffer.getvalue()


def _write_reference(
    holder: Element, cells: str, points: Sequence[Point], number_format: str | None
) -> None:
    def add(parent: Element, name: str, text: str | None = None, **attributes: str) -> Element:
        child = etree.SubElement(parent, qualified(holder, name), attributes)
        child.text = text
        return child

    kind = "str" if number_format is None else "num"
    del holder[:]
    reference = add(holder, f"{kind}Ref")
    add(reference, "f", cells)
    cache = add(reference, f"{kind}Cache")
    if number_format is not None:
        add(cache, "formatCode", number_format)
    add(cache, "ptCount", val=str(len(points)))
    for index, point in enumerate(points):
        if point is not None:
            text = point if isinstance(point, str) else repr(point).removesuffix(".0")
            add(add(cache, "pt", idx=str(index)), "v", text)


def _is_number(value: object) -> bool:
    return isinstance(value, Real | Decimal) and not isinstance(value, bool)


def _is_gap(value: object) -> bool:
    return is_missing(value) or (isinstance(value, float) and not isfinite(value))


def _number(value: Any) -> float | None:
    if _is_gap(value):
        return None
    try:
        number = float(value)
    except (OverflowError, ValueError):
        raise InvalidValue(f"A chart cannot show the number {brief(value)}.") from None
    return number if isfinite(number) else None


def _label(value: object) -> str:
    return NOT_IN_XML.sub("", str(value))


def _without_zone(day: date) -> date:
    return day.replace(tzinfo=None) if isinstance(day, datetime) else day
