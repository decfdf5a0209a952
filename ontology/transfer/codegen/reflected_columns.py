"""A column of an existing database, as a property."""

from collections.abc import Callable
from datetime import date, datetime
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import DOMAIN
from sqlalchemy.engine.interfaces import ReflectedColumn
from sqlalchemy.types import TypeEngine

from ontology.schema import kinds
from ontology.store.db.dialect import raw
from ontology.transfer.codegen.source import PropertySource, quoted

Declared = tuple[str, str | None]
"""An annotation, and a SQL type if the annotation's own would be wrong."""
_SAMPLE_ROWS = 10_000


class Unusable(Exception):
    """Says why something is skipped."""


def property_for(
    connection: sa.Connection, table: str, column: ReflectedColumn, name: str, is_key: bool
) -> PropertySource:
    if column.get("computed") or (column.get("identity") and not is_key):
        raise Unusable("the database computes it")
    declared = _declared(column["type"])
    if connection.dialect.name == "sqlite":
        declared = _as_stored(connection, table, column["name"], declared)
    if declared is None:
        raise Unusable(f"ontofn has no kind for its values ({type(column['type']).__name__})")
    default = column["default"]
    is_numbered = connection.dialect.name == "sqlite" or bool(column.get("autoincrement"))
    if is_key and declared[0] == "int" and is_numbered:
        default = None
    is_manual = is_key and declared[0] == "int" and not is_numbered
    return PropertySource(
        name,
        declared[0],
        column=column["name"],
        sql_type=declared[1],
        key=is_key,
        nullable=column["nullable"] and not is_key,
        server_default=default and f"text({quoted(default)})",
        doc=column.get("comment"),
        options={"autoincrement": "False"} if is_manual else {},
    )


def _declared(sql_type: TypeEngine[Any]) -> Declared | None:
    builders = (build for base, build in _BY_TYPE.items() if isinstance(sql_type, base))
    return next(builders, lambda _: None)(sql_type)


def _enum(sql_type: sa.Enum) -> Declared:
    choices = ", ".join(map(quoted, sql_type.enums))
    return f"Literal[{choices}]", f"Enum({choices}, name={quoted(sql_type.name or '')})"


def _array(sql_type: sa.ARRAY[Any]) -> Declared | None:
    element = _declared(sql_type.item_type)
    if element is None or element[0] == "Any":
        return None
    return f"list[{element[0]}]", f"ARRAY({element[1] or _PLAIN_TYPES[element[0]]})"


def _sized(name: str, *sizes: int | None) -> str | None:
    return f"{name}({', '.join(str(size or 0) for size in sizes)})" if sizes[0] else None


_PLAIN_TYPES = {
    "str": "Text",
    "int": "BigInteger",
    "float": "Double",
    "Decimal": "Numeric",
    "bool": "Boolean",
    "date": "Date",
    "datetime": "DateTime(timezone=True)",
    "UUID": "Uuid",
}
# A subclass comes before its base.
_BY_TYPE: dict[type, Callable[[Any], Declared | None]] = {
    DOMAIN: lambda domain: _declared(domain.data_type),
    sa.Enum: _enum,
    sa.String: lambda text: ("str", _sized("String", text.length)),
    sa.BigInteger: lambda _: ("int", None),
    sa.SmallInteger: lambda _: ("int", "SmallInteger"),
    sa.Integer: lambda _: ("int", "Integer"),
    sa.Float: lambda _: ("float", None),
    sa.Numeric: lambda number: ("Decimal", _sized("Numeric", number.precision, number.scale)),
    sa.Boolean: lambda _: ("bool", None),
    sa.Date: lambda _: ("date", None),
    sa.DateTime: lambda moment: ("datetime", None if moment.timezone else "DateTime"),
    sa.Uuid: lambda _: ("UUID", None),
    sa.JSON: lambda json: ("Any", type(json).__name__),
    sa.ARRAY: _array,
}

_STORED_AS: dict[str, tuple[tuple[type, ...], Callable[[Any], object]]] = {
    "str": ((str,), str),
    "int": ((int,), int),
    "float": ((int, float), float),
    "Decimal": ((int, float, str), kinds.DECIMAL.decode),
    "bool": ((int,), kinds.BOOLEAN.decode),
    "date": ((str,), lambda text: (date.fromisoformat(text), kinds.DATE.decode(text))),
    "datetime": ((str,), lambda text: (datetime.fromisoformat(text), kinds.TIMESTAMP.decode(text))),
    "Any": ((str, int, float), str),
}


def _as_stored(
    connection: sa.Connection, table: str, column: str, declared: Declared | None
) -> Declared | None:
    """A column of SQLite's holds whatever the application put there, whichever its type."""
    query = sa.select(raw(sa.column(column))).select_from(sa.table(table))
    sample = connection.scalars(query.where(sa.column(column).is_not(None)).limit(_SAMPLE_ROWS))
    values = set(sample) if declared else set(sample.fetchmany(100))
    if declared and declared[0] in ("int", "datetime"):  # All are 64 bits, and none has a zone.
        declared = declared[0], None
    others = [(each, None) for each in ("str", "int", "float") if values]
    return next((each for each in (declared, *others) if each and _all_fit(each[0], values)), None)


def _all_fit(annotation: str, values: set[Any]) -> bool:
    types, read = _STORED_AS.get(annotation, ((), str))
    try:
        return all(isinstance(value, types) and read(value) is not None for value in values)
    except ValueError:
        return False
