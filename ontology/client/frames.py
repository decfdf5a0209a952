"""Rows as a pandas DataFrame whose dtypes come from the schema, not from the values seen."""

from collections.abc import Iterable, Sequence
from enum import Enum
from typing import Any

import pandas

from ontology.client.backend import Backend, Row
from ontology.client.rows import values_from
from ontology.schema.model import TypeSchema
from ontology.schema.properties import Property

# Required, then optional.
_NUMERIC = {
    "integer": ("int64", "Int64"),
    "float": ("float64", "float64"),
    "boolean": ("bool", "boolean"),
}


def frame_from(
    pages: Iterable[Sequence[Row]], described: TypeSchema, names: tuple[str, ...], backend: Backend
) -> pandas.DataFrame:
    properties = [described.properties[name] for name in names]
    columns: list[list[Any]] = [[] for _ in names]
    for rows in pages:
        for column, values in zip(
            columns, _columns(rows, properties, described, backend), strict=False
        ):
            column.extend(values)
    typed = {
        each.name: _typed(values, each) for each, values in zip(properties, columns, strict=True)
    }
    return pandas.DataFrame(typed, copy=False)


def _columns(
    rows: Sequence[Row], properties: list[Property], described: TypeSchema, backend: Backend
) -> Iterable[Sequence[Any]]:
    names = tuple(each.name for each in properties)
    return zip(
        *(values.values() for values in values_from(rows, described, backend, names)), strict=True
    )


def _typed(values: list[Any], subject: Property) -> Any:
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
            return pandas.Series(values, dtype=_NUMERIC[family][subject.nullable])
    return pandas.Series(values, dtype=object)
