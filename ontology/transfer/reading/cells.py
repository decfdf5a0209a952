"""Parses a table's cells as values of the kinds that its columns should hold."""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import date
from enum import Enum
from functools import partial
from typing import Any

from ontology.errors import brief
from ontology.schema.kinds import Kind
from ontology.transfer.reading.conventions import Convention, Readings
from ontology.transfer.reading.dates import has_short_year, read_datetime
from ontology.transfer.reading.numbers import CURRENCY, read_number
from ontology.transfer.reading.table import ABSENT, BrokenCell, Column, ReadingOptions, Table
from ontology.values import read_boolean

_LIKELY_NULLS = {"na", "n/a", "nan", "null", "none", "nil", "-", "--", "?", r"\n", "tbd", "\u2014"}


def values_in(
    table: Table, kinds: Mapping[Column, Kind], options: ReadingOptions
) -> dict[Column, Readings]:
    """Return the parsed values of each column in `kinds`.

    Raise a `BadInput` that lists the cells that cannot be parsed or are ambiguous.
    """
    problems: list[str] = []
    read = {column: _read(table, column, kind, problems) for column, kind in kinds.items()}
    numbers = {column: read[column] for column, kind in kinds.items() if kind.is_number}
    dates = {c: read[c] for c, kind in kinds.items() if kind.family in ("date", "timestamp")}
    default_mark = partial(_default_mark, table, kinds)
    customary = "," if table.separator == ";" else "."
    decimal_mark = Convention("--decimal", options.decimal, default_mark, customary)
    problems += decimal_mark.resolve(table, numbers)
    problems += Convention("--date-order", options.date_order).resolve(table, dates)
    for column in numbers:
        symbols = currencies(column)
        if len(symbols) > 1:
            problems.append(
                f"Column {column.header!r} mixes {' and '.join(symbols)}. Use a single currency."
            )
    if problems:
        raise table.refusal(problems)
    for column in dates:
        note = f"{table.label}: two-digit years in {column.header!r} are read as 1969 to 2068."
        if note not in table.notes and any(map(has_short_year, column.cells[:1000])):
            table.notes.append(note)
    return read


def currencies(column: Column) -> list[str]:
    """Return the distinct currency symbols in a column."""
    text = "".join(cell for cell in column.cells if isinstance(cell, str))
    return sorted(set(CURRENCY.findall(text)))


def null_advice(cell: object) -> str:
    """Return a sentence that suggests `--null` if a cell looks like "N/A", and otherwise ""."""
    is_null = isinstance(cell, str) and cell.strip().lower() in _LIKELY_NULLS
    return f" If it stands for no value, pass --null {str(cell).strip()!r}." if is_null else ""


def _read(table: Table, column: Column, kind: Kind, problems: list[str]) -> Readings:
    """Parse each cell of a column. For a cell that fails, add to `problems` and give None."""
    reader = _reader_for(kind)
    is_text = kind.family == "text"
    readings = []
    for index, cell in enumerate(column.cells):
        try:
            if cell is None or cell is ABSENT:
                reading = cell
            elif isinstance(cell, BrokenCell):
                raise ValueError(f"it has no value. {cell.advice}")
            elif isinstance(cell, str) and not is_text:
                reading = reader(cell.strip()) if cell.strip() else None
            else:
                reading = reader(cell)
        except ValueError as error:
            advice = null_advice(cell)
            if not advice and not isinstance(cell, BrokenCell):
                advice = " Correct the cell."
            problems.append(f"{table.place(index, column)} holds {brief(cell)}: {error}.{advice}")
            reading = None
        readings.append(reading)
    return readings


def _reader_for(kind: Kind) -> Callable[[Any], Any]:
    if kind.is_number:
        return read_number
    readers: dict[str, Callable[[Any], Any]] = {
        "date": read_datetime,
        "timestamp": read_datetime,
        "boolean": read_boolean,
        "enum": partial(_choice, kind),
        "array": _structure,
        "struct": _structure,
    }
    return readers.get(kind.family, _text)


def _text(cell: Any) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, date):
        return cell.isoformat().removesuffix("T00:00:00")
    if isinstance(cell, bool | list | dict):
        return json.dumps(cell, ensure_ascii=False, default=str)
    return str(cell)


def _choice(kind: Kind, cell: object) -> object:
    """Return the enum choice that a cell names, ignoring case if that leaves only one match.

    Any other cell is returned unchanged, for the property to refuse with its list of choices.
    """
    with suppress(ValueError):
        return kind.check(cell)
    alike = [each for each in kind.choices if str(cell).casefold() in _spellings(each)]
    return alike[0] if len(alike) == 1 else cell


def _spellings(choice: object) -> list[str]:
    forms = (choice.name, choice.value) if isinstance(choice, Enum) else (choice,)
    return [str(each).casefold() for each in forms]


def _structure(cell: object) -> object:
    """Parse a text cell as JSON. A cell from a JSON file has been parsed already."""
    try:
        return json.loads(cell) if isinstance(cell, str) else cell
    except (ValueError, RecursionError):
        raise ValueError('it is not JSON, such as ["a", "b"] or {"name": 1}') from None


def _default_mark(table: Table, kinds: Mapping[Column, Kind], column: Column) -> str | None:
    """Return the decimal mark to assume when no cell decides it, or None if that is not safe.

    Files separated by semicolons usually have decimal commas, so in those even 1.234 is ambiguous.
    """
    has_commas = any(isinstance(cell, str) and "," in cell for cell in column.cells)
    in_doubt = table.separator == ";" or (has_commas and kinds[column].family != "integer")
    return None if in_doubt else "."
