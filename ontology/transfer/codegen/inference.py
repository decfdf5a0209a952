"""Infers an object type's properties and key from the cells of a table."""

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

# Text that would parse as a number but must stay text: leading zeros, phone numbers, codes such
# as 12E3, and more digits than an integer column holds.
_CODE = re.compile(r"0\d.*|\+[\d ]+|\d+[eE]\d+|\d{19,}|\d+-|\d{3}( \d{3})+")
_VERSION = re.compile(r"\d{1,3}\.\d+\.\d{1,3}(?<!\d\d\.\d\d\.\d\d)")
_KEY_NAME = re.compile(r"(.*_)?(id|key|code|number|no|nr|ref|sku|uuid)")
_FLOAT_DIGITS = 15
_MOST_PLACES = 8


def type_for(name: str, table: Table, options: ReadingOptions) -> TypeSource:
    """Return the declaration of a type that can hold a table's rows.

    If no column can serve as the primary key, a column of row numbers is added to `table`.
    """
    as_text = {folded(header) for header in options.text}
    guesses = {
        column: kinds.TEXT if folded(column.header) in as_text else _kind_of(table, column)
        for column in table.columns
    }
    values = values_in(table, guesses, options)
    annotations = {c: _annotation(kind, _present(values[c]), c) for c, kind in guesses.items()}
    names = dict(zip(guesses, property_names(c.header for c in guesses), strict=True))
    key = _key_among(names, annotations, values)
    if key is None:
        [row] = property_names(["row"], names.values())
        key = Column(row, list(range(1, len(table.row_numbers) + 1)))
        table.columns.append(key)
        names = {key: row} | names
        annotations[key] = "int"
        table.notes.append(f"{table.label}: no column is unique, so the key is `{row}`, a number.")
    properties = [
        PropertySource(each, annotations[c], key=c is key, nullable=c is not key, doc=_doc(c, each))
        for c, each in names.items()
    ]
    return TypeSource(name, properties)


def _present(cells: list[Any]) -> list[Any]:
    """Return the cells that are not blank, with text stripped."""
    stripped = (cell.strip() if isinstance(cell, str) else cell for cell in cells)
    return [cell for cell in stripped if cell is not None and cell is not ABSENT and cell != ""]


def _kind_of(table: Table, column: Column) -> kinds.Kind:
    """Return the kind to parse a column as: boolean, decimal, timestamp or text.

    The kind is text, which loses nothing, unless every cell fits one of the others.
    """
    cells = _present(column.cells)
    if not cells or any(isinstance(cell, list | dict) for cell in cells):
        return kinds.TEXT
    words = {str(cell).lower() for cell in cells}
    if table.is_typed and any(isinstance(cell, str) for cell in cells):
        # A string in JSON is meant as text, unless it is a date, for which JSON has no type.
        is_iso_date = all(re.match(r"\d{4}-\d\d-\d\d", word) for word in words)
        if is_iso_date and _all_fit(read_datetime, cells, table, column):
            return kinds.TIMESTAMP
        return kinds.TEXT
    if words <= {"true", "false"} or (words <= {"yes", "no"} and "yes" in words):
        return kinds.BOOLEAN
    if not any(map(_CODE.fullmatch, words)) and _all_fit(read_number, cells, table, column):
        return kinds.DECIMAL if len(currencies(column)) <= 1 else kinds.TEXT
    if not any(word.isdigit() or _VERSION.fullmatch(word) for word in words):
        return kinds.TIMESTAMP if _all_fit(read_datetime, cells, table, column) else kinds.TEXT
    return kinds.TEXT


def _all_fit(read: Callable[[Any], Any], cells: list[Any], table: Table, column: Column) -> bool:
    """Return whether `read` can parse every cell.

    If it can parse at least half of them but not all, add a note that names a cell that failed.
    """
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
    """Return the annotation for a column, narrowing its kind to fit its parsed values."""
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
    """Return "int", "Decimal" or "float" for a column of numbers.

    Numbers with a few decimal places are taken to be exact. Numbers with many are taken to be
    printed floats, provided that a float holds each one without loss.
    """
    shapes = [number.as_tuple() for number in numbers]
    places = max(-int(shape.exponent) if isinstance(shape.exponent, int) else 0 for shape in shapes)
    # 7.0 counts as an integer, because pandas writes integers that way in a column with blanks.
    if places <= 1 and all(x.is_finite() and abs(x) < 2**63 and not x % 1 for x in numbers):
        return "int"
    is_long = places > _MOST_PLACES or any(len(shape.digits) > _FLOAT_DIGITS for shape in shapes)
    is_float = is_long and all(Decimal(repr(float(number))) == number for number in numbers)
    return "float" if is_float else "Decimal"


def _key_among(
    names: dict[Column, str], annotations: dict[Column, str], values: dict[Column, list[Any]]
) -> Column | None:
    """Return the column to use as the primary key, or None if no column is complete and unique.

    Columns with names like "id" are tried first, then the first column, then text columns. Other
    numbers and dates are not tried, because they may be unique only by chance.
    """
    first = next(iter(names))
    named = [column for column, name in names.items() if _KEY_NAME.fullmatch(name)]
    named.sort(key=lambda column: names[column] != "id")
    for column in (*named, first, *(each for each in names if annotations[each] == "str")):
        cells = values[column]
        is_fit = annotations[column] in ("str", "int", "date", "datetime")
        if is_fit and len(set(_present(cells))) == len(cells):
            return column
    return None


def _doc(column: Column, name: str) -> str | None:
    """Return the header as the property's `doc` if it says more than the name, such as a unit."""
    is_plain = re.fullmatch(r"[\w\s-]*", column.header) and folded(column.header) == folded(name)
    if is_plain:
        return None
    return " ".join(column.header.split()) or None
