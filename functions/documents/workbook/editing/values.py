"""Writes a Python value into a cell's XML."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from datetime import MAXYEAR, MINYEAR, UTC, date, datetime, time, timedelta
from decimal import Decimal

from functions.documents.editing.arguments import is_missing
from functions.documents.opc.xml import Element, qualified
from functions.documents.workbook.areas import Place, address_of
from functions.documents.workbook.book import Book
from functions.documents.workbook.calculation.storing import clear_result
from functions.documents.workbook.calculation.values import ErrorValue
from functions.documents.workbook.dynamic_arrays import DynamicArrays
from functions.documents.workbook.editing.formula_entry import as_typed
from functions.documents.workbook.editing.styles import Styles
from functions.documents.workbook.formulas import Formula, StoredFormula
from functions.documents.workbook.number_formats import Meaning, meaning_of
from functions.documents.workbook.places import listed
from functions.documents.workbook.strings import (
    LONGEST_TEXT,
    escaped,
    length_of,
    new_string,
    text_of,
)
from ontology.errors import InvalidValue, brief

_DIGITS_KEPT = 15
_WRITTEN_AS_TEXT = (
    "The whole number at {places} was written as text, since a number in a cell keeps only "
    f"{_DIGITS_KEPT} digits. To store it rounded, pass a float."
)
_LIKE_A_FORMULA = re.compile(r"\{?=[^=]")
_KEPT_AS_TEXT = (
    "The string at {places} starts like a formula, and was written as text. For a formula, give "
    "documents.Formula('=...')."
)
_FORMAT_IDS = {datetime: 22, date: 14, time: 21, timedelta: 46}


class Values:
    """Writes values into the cells of one workbook."""

    def __init__(self, book: Book, styles: Styles) -> None:
        self._book, self._styles = book, styles
        self._notes: dict[str, list[Place]] = defaultdict(list)

    def write(self, cell: Element, place: Place, value: object) -> None:
        """Make a cell hold a value. Raise `InvalidValue` if no cell can."""
        clear(cell)
        if is_missing(value):
            return
        if isinstance(value, Formula):
            self._write_formula(cell, place, as_typed(self._book, place, str(value.text)))
        elif isinstance(value, StoredFormula):
            self._write_formula(cell, place, value)
        elif isinstance(value, ErrorValue):
            cell.set("t", "e")
            prepend_child(cell, "v").text = value
        elif isinstance(value, str):
            put_string(cell, place, new_string(cell, value))
            if _LIKE_A_FORMULA.match(value):
                self._notes[_KEPT_AS_TEXT].append(place)
        elif isinstance(value, bool):
            cell.set("t", "b")
            prepend_child(cell, "v").text = str(int(value))
        elif isinstance(value, int | float | Decimal):
            self._write_number(cell, place, value)
        elif isinstance(value, date | time | timedelta):
            prepend_child(cell, "v").text = repr(self._serial(value, place))
            self._show_as_time(cell, value)
        else:
            raise InvalidValue(
                f"{address_of(*place)} cannot hold {brief(value)}. Give text, a number, a bool, a "
                "date, None, or documents.Formula('=...')."
            )

    def take_notes(self) -> Iterator[str]:
        """Return the notes on what was written since the last call."""
        notes, self._notes = self._notes, defaultdict(list)
        return (note.replace("{places}", listed(places)) for note, places in notes.items())

    def _write_formula(self, cell: Element, place: Place, formula: StoredFormula) -> None:
        (element := prepend_child(cell, "f")).text = escaped(formula.text)
        if formula.array:
            element.attrib.update({"t": "array", "ref": str(formula.array)})
        if formula.is_dynamic:
            self._book.package.view(DynamicArrays).mark(cell)
        for note in formula.notes:
            self._notes[note].append(place)

    def _write_number(self, cell: Element, place: Place, number: int | float | Decimal) -> None:
        if not -sys.float_info.max <= number <= sys.float_info.max:
            raise InvalidValue(
                f"{address_of(*place)} cannot hold {brief(number)}: a number in a cell must be "
                "between -1.79e308 and 1.79e308. Write it as text."
            )
        if isinstance(number, float) or number != int(number):
            prepend_child(cell, "v").text = repr(float(number))
        elif has_too_many_digits(int(number)):
            put_string(cell, place, new_string(cell, str(int(number))))
            self._notes[_WRITTEN_AS_TEXT].append(place)
        else:
            prepend_child(cell, "v").text = str(int(number))

    def _serial(self, value: date | time | timedelta, place: Place) -> float:
        from openpyxl.utils.datetime import to_excel  # Slow to import.

        first_year = max(self._book.epoch.year, 1900)
        if isinstance(value, datetime) and value.tzinfo and MINYEAR < value.year < MAXYEAR:
            value = value.astimezone(UTC)
        if isinstance(value, datetime):
            value = value.replace(tzinfo=None)
        if isinstance(value, date) and value.year < first_year:
            raise InvalidValue(
                f"{address_of(*place)} cannot hold {value}, since this workbook's dates start in "
                f"{first_year}. Write it as text."
            )
        return float(to_excel(value, self._book.epoch))

    def _show_as_time(self, cell: Element, value: date | time | timedelta) -> None:
        """Give a cell a number format for this value, unless it has one."""
        style = self._book.style_of(cell)
        meaning = meaning_of(self._book.number_format(style))
        wanted = Meaning.DURATION if isinstance(value, timedelta) else Meaning.DATE
        if meaning is Meaning.NUMBER or (meaning is not wanted and not isinstance(value, time)):
            id = next(id for kind, id in _FORMAT_IDS.items() if isinstance(value, kind))
            cell.set("s", str(self._styles.variant(style, {"numFmt": id})))


def has_too_many_digits(number: int) -> bool:
    """Return whether Excel would round a whole number."""
    return len("".join(map(str, Decimal(number).as_tuple().digits)).rstrip("0")) > _DIGITS_KEPT


def clear(cell: Element) -> None:
    """Empty a cell, which keeps its style."""
    clear_result(cell)
    for formula in list(cell.iterchildren("{*}f")):
        cell.remove(formula)
    cell.attrib.pop("cm", None)


def put_string(cell: Element, place: Place, string: Element) -> None:
    """Make a string element, which belongs to no tree, the content of a cell."""
    if (length := length_of(text_of(string))) > LONGEST_TEXT:
        raise InvalidValue(
            f"{address_of(*place)} would have {length:,} characters, and a cell holds "
            f"{LONGEST_TEXT:,}, with an emoji counted as two. Split the text over several cells."
        )
    clear(cell)
    string.tag, string.tail = qualified(cell, "is"), None
    cell.set("t", "inlineStr")
    cell.insert(0, string)


def prepend_child(cell: Element, tag: str) -> Element:
    """Add a first child to a cell, and return it."""
    cell.insert(0, child := cell.makeelement(qualified(cell, tag)))
    return child
