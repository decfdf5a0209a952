"""Reads JSON and JSON Lines files, in which each object is one row."""

import json
from collections.abc import Iterable
from decimal import Decimal
from typing import Any, TextIO

from ontology.errors import BadInput, brief
from ontology.transfer.reading.table import ABSENT, Column, Table

_MOST_FIELDS = 2000


def read_json(file: TextIO, name: str, label: str) -> Table:
    """Return the table in a JSON file: an array of objects, a wrapped array, or one object."""
    data = _parsed(file.read(), label, first_line=1)
    if isinstance(data, dict):  # One object, or a wrapper such as {"data": [...]}.
        inner = next(iter(data.values())) if len(data) == 1 else None
        data = inner if isinstance(inner, list) else [data]
    records = data if isinstance(data, list) else [data]
    return _table(enumerate(records, 1), name, label)


def read_json_lines(file: TextIO, name: str, label: str) -> Table:
    """Return the table in a file that has one JSON object on each line."""
    lines = ((number, line) for number, line in enumerate(file, 1) if line.strip())
    return _table(((number, _parsed(line, label, number)) for number, line in lines), name, label)


def _parsed(text: str, label: str, first_line: int) -> Any:
    """Parse JSON that starts at line `first_line` of its file, or raise `BadInput`."""
    try:
        return _decoder.decode(text.rstrip())
    except (ValueError, ArithmeticError, RecursionError) as error:
        line = first_line + getattr(error, "lineno", 1) - 1
        raise BadInput(
            f"{label} is not valid JSON at line {line}: {getattr(error, 'msg', error)}. A .json "
            "file holds one array of objects, and a .jsonl file one object on each line."
        ) from None


def _exact(text: str) -> float | Decimal:
    """Parse a JSON number as a float, or as a `Decimal` if a float would lose digits."""
    number = float(text)
    return number if Decimal(repr(number)) == Decimal(text) else Decimal(text)


_decoder = json.JSONDecoder(parse_float=_exact)


def _table(records: Iterable[tuple[int, Any]], name: str, label: str) -> Table:
    """Return a table of numbered JSON objects, with a column for each field that any has."""
    numbers: list[int] = []
    fields: dict[str, list[Any]] = {}
    for number, record in records:
        if not isinstance(record, dict):
            raise BadInput(f"Row {number} of {label} is {brief(record)}, but must be an object.")
        if not record.keys() <= fields.keys():
            if len(record.keys() | fields.keys()) > _MOST_FIELDS:
                raise BadInput(f"{label} has over {_MOST_FIELDS} fields, so it is not one table.")
            fields |= {key: [ABSENT] * len(numbers) for key in record if key not in fields}
        for key, cells in fields.items():
            cells.append(record.get(key, ABSENT))
        numbers.append(number)
    columns = [Column(key, cells) for key, cells in fields.items()]
    return Table(name, label, columns, numbers, is_typed=True)
