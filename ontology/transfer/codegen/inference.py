"""Works out an object type from the cells of a table."""

import re
from collections.abc import Callable
from datetime import datetime, time
from decimal import Decimal
from typing import Any

from ontology.errors import brief
from ontology.schema import kinds
from ontology.transfer.codegen.source import PropertySource, TypeSource
from ontology.transfer.naming import folded, property_names
from ontology.transfer.reading.cells import currencies, null_advice, values_in
from ontology.transfer.reading.dates import read_datetime
from ontology.transfer.reading.numbers import read_number
from ontology.transfer.reading.table import ABSENT, Column, ReadingOptions, Table

# Leading zeros, phone numbers, codes such as 12E3, and more digits than an int holds.
_CODE = re.compile(r"0\d.*|\+[\d ]+|\d+[eE]\d+|\d{19,}|\d+-|\d{3}( \d{3})+")
_VERSION = re.compile(r"\d{1,3}\.\d+\.\d{1,3}(?<!\d\d\.\d\d\.\d\d)")
_KEY_NAME = re.compile(r"(.*_)?(id|key|code|number|no|nr|ref|sku|uuid)")
_FLOAT_DIGITS = 15
_MOST_PLACES = 8


def type_for(name: str, table: Table, options: ReadingOptions) -> TypeSource:
    """With no column to serve as the key, one that numbers the rows is added to the table."""
    as_text = {*map(folded, options.text)}
    guesses = {
        column: kinds.TEXT if folded(column.header) in as_text else _kind_of(table, column)
        for column in table.columns
    }
    values = values_in(table, guesses, options)
    annotations = {c: _annotation(kind, _present(values[c]), c) for c, kind in guesses.items()}
    names = dict(zip(guesses, property_names(c.header for c in guesses), strict=True))
    if (key := _key_among(names, annotations, values)) is None:
        [row] = property_names(["row"], names.values())
        key = Column(row, list(range(1, len(table.row_numbers) + 1)))
        table.columns.append(key)
        names, annotations[key] = {key: row} | names, "int"
        table.notes.append(f"{table.label}: no column is unique, so the key is `{row}`, a number.")
    properties = [
        PropertySource(each, annotations[c], key=c is key, nullable=c is not key, doc=_doc(c, each))
        for c, each in names.items()
    ]
    return TypeSource(name, properties)


def _present(cells: list[Any]) -> list[Any]:
    stripped = (cell.strip() if isinstance(cell, str) else cell for cell in cells)
    return [cell for cell in stripped if cell is not None and cell is not ABSENT and cell != ""]


def _kind_of(table: Table, column: Column) -> kinds.Kind:
    """Text, unless every cell says otherwise. Text loses nothing."""
    cells = _present(column.cells)
    if not cells or any(isinstance(cell, list | dict) for cell in cells):
        return kinds.TEXT
    words = {str(cell).lower() for cell in cells}
    if table.is_typed and any(isinstance(cell, str) for cell in cells):  # JSON quotes on purpose.
        is_iso_date = all(re.match(r"\d{4}-\d\d-\d\d", word) for word in words)
        return (
            kinds.TIMESTAMP
            if is_iso_date and _all_fit(read_datetime, cells, table, column)
            else kinds.TEXT
        )
    if words <= {"true", "false"} or (words <= {"yes", "no"} and "yes" in words):
        return kinds.BOOLEAN
    if not any(map(_CODE.fullmatch, words)) and _all_fit(read_number, cells, table, column):
        return kinds.DECIMAL if len(currencies(column)) <= 1 else kinds.TEXT
    if not any(word.isdigit() or _VERSION.fullmatch(word) for word in words):
        return kinds.TIMESTAMP if _all_fit(read_datetime, cells, table, column) else kinds.TEXT
    return kinds.TEXT


def _all_fit(read: Callable[[Any], Any], cells: list[Any], table: Table, column: Column) -> bool:
    """If most of them do, a note says which spoilt the column."""
    misfits = []
    for cell in cells:
        try:
            read(cell)
        except ValueError:
            misfits.append(cell)
            if len(misfits) * 2 > len(cells):
                return False
    if misfits:
        table.notes.append(
            f"{table.label}: {column.header!r} is text, because it holds {brief(misfits[0])}."
            + null_advice(misfits[0])
        )
    return not misfits


def _annotation(kind: kinds.Kind, values: list[Any], column: Column) -> str:
    if kind is kinds.DECIMAL:
        return _number_annotation([Decimal(str(value)) for value in values])
    if kind is kinds.TIMESTAMP:
        return "date" if all(map(_is_day, values)) else "datetime"
    shapes = {type(cell) for cell in _present(column.cells)}
    if shapes == {list}:
        is_text = all(isinstance(x, str) for cell in _present(column.cells) for x in cell)
        return "list[str]" if is_text else "list[Any]"
    return "dict[str, Any]" if shapes == {dict} else kind.label


def _is_day(moment: datetime) -> bool:
    return moment.time() == time() and not moment.utcoffset()


def _number_annotation(numbers: list[Decimal]) -> str:
    """A few decimal places are meant exactly. Many are what a float prints as."""
    shapes = [number.as_tuple() for number in numbers]
    places = max(-int(shape.exponent) if isinstance(shape.exponent, int) else 0 for shape in shapes)
    # pandas writes 7.0 in a column that has blanks.
    if places <= 1 and all(x.is_finite() and abs(x) < 2**63 and not x % 1 for x in numbers):
        return "int"
    is_long = places > _MOST_PLACES or any(len(shape.digits) > _FLOAT_DIGITS for shape in shapes)
    is_float = is_long and all(Decimal(repr(float(number))) == number for number in numbers)
    return "float" if is_float else "Decimal"


def _key_among(
    names: dict[Column, str], annotations: dict[Column, str], values: dict[Column, list[Any]]
) -> Column | None:
    """An amount or a date may be unique by chance, so it counts only if it comes first."""
    first = next(iter(names))
    named = [column for column, name in names.items() if _KEY_NAME.fullmatch(name)]
    named.sort(key=lambda column: names[column] != "id")
    for column in (*named, first, *(each for each in names if annotations[each] == "str")):
        cells = values[column]
        is_fit = annotations[column] in ("str", "int", "date", "datetime")
        if is_fit and len({*_present(cells)}) == len(cells):
            return column
    return None


def _doc(column: Column, name: str) -> str | None:
    """What the name leaves out of the header, such as a unit."""
    is_plain = re.fullmatch(r"[\w\s-]*", column.header) and folded(column.header) == folded(name)
    return None if is_plain else " ".join(column.header.split()) or None
