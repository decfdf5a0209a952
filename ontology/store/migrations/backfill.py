"""Fills the columns that a migration adds or converts."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import sqlalchemy as sa

from ontology.errors import InvalidEdits, brief, counted
from ontology.schema import kinds
from ontology.schema.kinds import Kind
from ontology.schema.properties import Property
from ontology.store.db.chunks import ROWS_PER_WRITE, chunks
from ontology.store.db.dialect import Dialect, raw
from ontology.store.migrations.ddl import Ddl
from ontology.store.planning.defaults import Defaults
from ontology.values import as_text

_BY_FAMILY: dict[str, Kind] = {kind.family: kind for kind in kinds.SCALARS.values()}
Convert = Callable[[Any], Any]


@dataclass(frozen=True)
class Backfiller:
    """Writes defaults and converted values into the existing rows of a table.

    It finds each row by its key as stored, since the key may be changing type too.
    """

    ddl: Ddl
    dialect: Dialect
    defaults: Defaults

    def convert(self, subject: Property, old_family: str, spare: str) -> str | None:
        """Put a property's converted values in the column `spare`.

        Return a description of the values that are cleared or changed, or None if nothing is lost.
        """
        old_kind = _BY_FAMILY.get(old_family.partition("(")[0])
        changed = []
        cleared = []

        def converted(stored: Any) -> Any:
            old = stored
            with suppress(ValueError):
                old = old_kind.decode(stored) if old_kind else stored
            new = None if old_family == "media" else _as_kind(old, subject.kind)
            if new is None:
                cleared.append(old)
            elif old_family.startswith("array") and subject.kind.element:
                if list(map(as_text, json.loads(old))) != list(map(as_text, new)):
                    changed.append(f"{brief(old)} to {as_text(new)}")
            elif old_kind and old not in (new, _as_kind(new, old_kind)):
                changed.append(f"{brief(old)} to {as_text(new)}")
            return new

        source: Any = sa.column(subject.column.name)
        value = source if old_kind else sa.cast(source, sa.Text)
        self._fill(subject, spare, value, source.is_not(None), converted)
        if cleared and not subject.nullable:
            raise InvalidEdits(f"{subject} is required, and cannot hold {brief(cleared[0])}")
        losses = []
        if cleared:
            losses.append(f"clears {counted(len(cleared), 'value')}, such as {brief(cleared[0])}")
        if changed:
            losses.append(f"changes {counted(len(changed), 'value')}, such as {changed[0]}")
        return " and ".join(losses) or None

    def give_default(self, subject: Property, column: str) -> None:
        """Give a property's default to each row in which `column` is null.

        Raise `InvalidEdits` if the property is required, has no default, and some row lacks a
        value.
        """
        empty = sa.column(column).is_(None)
        if getattr(subject.column.default, "is_callable", False):
            self._fill(
                subject, column, sa.null(), empty, lambda _: self.defaults.on_create(subject, {})
            )
        elif subject.has_default:
            value = self.defaults.on_create(subject, {})
            self._fill(subject, column, sa.null(), empty, lambda _: value)
        elif not subject.nullable:
            rows = sa.select(sa.func.count()).select_from(subject.column.table).where(empty)
            if count := self.ddl.connection.scalar(rows):
                raise InvalidEdits(
                    f"{subject} is required, and {counted(count, 'object')} would have none. Give "
                    "it a default, or make it optional with `| None`"
                )

    def _fill(self, subject: Property, column: str, source: Any, where: Any, make: Convert) -> None:
        """Set `column` to `make` of the value of `source`, in each row that meets `where`."""
        table = subject.column.table
        quoted = self.ddl.quoted
        placeholder = self.dialect.placeholder
        [key] = (each.name for each in table.primary_key)
        rows = sa.select(raw(sa.column(key)), raw(source)).select_from(table).where(where)
        update = f"UPDATE {quoted(table.name)} SET {quoted(column)} = {placeholder}"
        update += f" WHERE {quoted(key)} = {placeholder}"
        for chunk in chunks(self.ddl.connection.execute(rows).all(), ROWS_PER_WRITE):
            values = self.dialect.encoded(subject, [make(value) for _, value in chunk])
            parameters = [(value, row[0]) for value, row in zip(values, chunk, strict=True)]
            self.ddl.connection.exec_driver_sql(update, parameters)


def _as_kind(value: Any, kind: Kind) -> Any:
    """Return the value converted to another kind, or None if it has no counterpart there."""
    if kind.family == "media":
        return None
    readings: list[Convert] = [lambda same: same, as_text, lambda x: json.loads(as_text(x))]
    if kind.is_number:
        readings.append(Decimal)
    if element := kind.element:
        readings.append(lambda x: [_as_kind(each, element) for each in _array_in(x)])
    if kind.family == "boolean":
        readings.append(kind.decode)
    for read in readings:
        with suppress(ValueError, TypeError, ArithmeticError):
            return kind.check(read(value))
    return None


def _array_in(text: str) -> list[Any]:
    array = json.loads(text)
    if not isinstance(array, list):
        raise TypeError
    return array
