"""The values of new and converted columns."""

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
class Filler:
    """It finds a row by its key as stored, since that may be changing type too."""

    ddl: Ddl
    dialect: Dialect
    defaults: Defaults

    def convert(self, subject: Property, old_family: str, spare: str) -> str | None:
        """Put the converted values in a spare column. Says what is lost, if anything is."""
        old_kind, changed, cleared = _BY_FAMILY.get(old_family.partition("(")[0]), [], []

        def converted(stored: Any) -> Any:
            old = stored
            with suppress(ValueError):
                old = old_kind.decode(stored) if old_kind else stored
            new = None if old_family == "media" else _as_kind(old, subject.kind)
            if new is None:
                cleared.append(old)
            elif old_family.startswith("array") and subject.kind.element:
                if [*map(as_text, json.loads(old))] != [*map(as_text, new)]:
                    changed.append(f"{brief(old)} to {as_text(new)}")
            elif old_kind and old not in (new, _as_kind(new, old_kind)):
                changed.append(f"{brief(old)} to {as_text(new)}")
            return new

        source: Any = sa.column(subject.column.name)
        value = source if old_kind else sa.cast(source, sa.Text)
        self._fill(subject, spare, value, source.is_not(None), converted)
        if cleared and not subject.nullable:
            raise InvalidEdits(f"{subject} is required, and cannot hold {brief(cleared[0])}")
        losses = {"clears": [brief(each) for each in cleared], "changes": changed}
        told = [f"{v} {counted(len(x), 'value')}, such as {x[0]}" for v, x in losses.items() if x]
        return " and ".join(told) or None

    def give_default(self, subject: Property, column: str) -> None:
        """To each row that has no value."""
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
        table, quoted, slot = subject.column.table, self.ddl.quoted, self.dialect.placeholder
        [key] = (each.name for each in table.primary_key)
        rows = sa.select(raw(sa.column(key)), raw(source)).select_from(table).where(where)
        update = f"UPDATE {quoted(table.name)} SET {quoted(column)} = {slot}"
        update += f" WHERE {quoted(key)} = {slot}"
        for chunk in chunks(self.ddl.connection.execute(rows).all(), ROWS_PER_WRITE):
            values = self.dialect.encoded(subject, [make(value) for _, value in chunk])
            pairs = [(value, row[0]) for value, row in zip(values, chunk, strict=True)]
            self.ddl.connection.exec_driver_sql(update, pairs)


def _as_kind(value: Any, kind: Kind) -> Any:
    """None if it has no counterpart of that kind."""
    readings: list[Convert] = [lambda same: same, as_text, lambda x: json.loads(as_text(x))]
    if kind.is_number:
        readings.append(Decimal)
    if element := kind.element:
        readings.append(lambda x: [_as_kind(each, element) for each in _array_in(x)])
    if kind.family == "boolean":
        readings.append(kind.decode)
    for read in readings if kind.family != "media" else ():
        with suppress(ValueError, TypeError, ArithmeticError):
            return kind.check(read(value))
    return None


def _array_in(text: str) -> list[Any]:
    if not isinstance(array := json.loads(text), list):
        raise TypeError
    return array
