"""Builds a pandas DataFrame from rows, with dtypes taken from the schema, not from the values."""

from collections.abc import Iterable, Sequence
from enum import Enum
from typing import Any

import pandas

from ontology.client.backend import Backend, Row
from ontology.client.rows import columns_from
from ontology.schema.model import TypeSchema
from ontology.schema.properties import Property

# The dtype for a required property, and the dtype for an optional one.
_NUMERIC = {
    "integer": ("int64", "Int64"),
    "float": ("float64", "float64"),
    "boolean": ("bool", "boolean"),
}


def frame_from(
    pages: Iterable[Sequence[Row]],
    type_schema: TypeSchema,
    names: tuple[str, ...],
    backend: Backend,
) -> pandas.DataFrame:
    """Return a DataFrame with one column for each of the properties in `names`."""
    columns: dict[str, list[Any]] = {name: [] for name in names}
    for rows in pages:
        for name, values in columns_from(rows, type_schema, backend, names).items():
            columns[name] += values
    typed = {name: _typed(columns.pop(name), type_schema.properties[name]) for name in names}
    return pandas.DataFrame(typed, copy=False)


def _typed(values: list[Any], subject: Property) -> Any:
    """Return one column's values as a pandas array of the dtype that suits the property."""
    match subject.kind.family:
        case "text":
            return pandas.Series(values, dtype="str" if pandas.__version__ >= "3" else "string")
        case "date":
            return pandas.Series(values, dtype="datetime64[s]")
        case "timestamp":
            return pandas.Series(values, dtype="datetime64[us, UTC]")
        case "enum":
            return pandas.Categorical(
                [each.value if isinstance(each, Enum) else each for each in values]
            )
        case family if family in _NUMERIC:
            required, optional = _NUMERIC[family]
            return pandas.Series(values, dtype=optional if subject.nullable else required)
    return pandas.Series(values, dtype=object)
