"""Generates the declaration of a property from a column of an existing database."""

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
"""A property's annotation, and its SQL type if the annotation's default one would be wrong."""
_SAMPLE_ROWS = 10_000


class Unusable(Exception):
    """A column cannot become a property. The message gives the reason."""


def property_for(
    connection: sa.Connection, table: str, column: ReflectedColumn, name: str, is_key: bool
) -> PropertySource:
    """Return the declaration of the property `name` for a column, or raise `Unusable`."""
    if column.get("computed") or (column.get("identity") and not is_key):
        raise Unusable("the database computes it")
    declared = _declared(column["type"])
    if connection.dialect.name == "sqlite":
        declared = _as_stored(connection, table, column["name"], declared)
    if declared is None:
        raise Unusable(f"ontofn cannot store its values ({type(column['type']).__name__})")
    annotation, sql_type = declared
    default = column["default"]
    options = {}
    if is_key and annotation == "int":
        if connection.dialect.name == "sqlite" or column.get("autoincrement"):
            default = None
        else:
            options["autoincrement"] = "False"
    return PropertySource(
        name,
        annotation,
        column=column["name"],
        sql_type=sql_type,
        key=is_key,
        nullable=column["nullable"] and not is_key,
        server_default=f"text({quoted(default)})" if default else None,
        doc=column.get("comment"),
        options=options,
    )


def _declared(sql_type: TypeEngine[Any]) -> Declared | None:
    """Return how to declare a column of this type, or None if the type is not supported."""
    for base, build in _BY_TYPE.items():
        if isinstance(sql_type, base):
            return build(sql_type)
    return None


def _enum(sql_type: sa.Enum) -> Declared:
    choices = ", ".join(map(quoted, sql_type.enums))
    return f"Literal[{choices}]", f"Enum({choices}, name={quoted(sql_type.name or '')})"


def _array(sql_type: sa.ARRAY[Any]) -> Declared | None:
    element = _declared(sql_type.item_type)
    if element is None or element[0] == "Any":
        return None
    return f"list[{element[0]}]", f"ARRAY({element[1] or _PLAIN_TYPES[element[0]]})"


def _sized(name: str, *sizes: int | None) -> str | None:
    """Return a SQL type with its sizes, such as `Numeric(10, 2)`, or None if it has no size."""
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
# The first match wins, so a subclass must come before its base.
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

# For each annotation: the Python types that SQLite may return for it, and a function that raises
# ValueError for a value that cannot be read.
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
    """Return a declaration that fits a sample of a SQLite column's values, or None.

    SQLite does not enforce column types, so a column holds whatever the application put there. The
    declared type is tried first, and then str, int and float.
    """
    query = sa.select(raw(sa.column(column))).select_from(sa.table(table))
    sample = connection.scalars(query.where(sa.column(column).is_not(None)).limit(_SAMPLE_ROWS))
    values = set(sample) if declared else set(sample.fetchmany(100))
    if declared and declared[0] in ("int", "datetime"):
        # These need no SQL type: in SQLite every integer has 64 bits, and no time has a zone.
        declared = declared[0], None
    others = [("str", None), ("int", None), ("float", None)] if values else []
    return next((each for each in (declared, *others) if each and _all_fit(each[0], values)), None)


def _all_fit(annotation: str, values: set[Any]) -> bool:
    """Return whether every value from SQLite can be read as this annotation."""
    types, read = _STORED_AS.get(annotation, ((), str))
    try:
        return all(isinstance(value, types) and read(value) is not None for value in values)
    except ValueError:
        return False
