"""Stores what each live folder is bound to, and how its last round ended."""

import json
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, field, fields
from datetime import UTC, datetime

import sqlalchemy as sa

from ontology.schema.kinds import TIMESTAMP
from ontology.store.db import tables
from ontology.store.db.tables import sync_bindings as bindings
from ontology.store.db.tables import sync_rounds as rounds

_BY_TYPE = (bindings, rounds, tables.sync_bases, tables.sync_conflicts, tables.sync_leases)


@dataclass(frozen=True)
class Binding:
    """What ties a folder to a database. The folder's marker holds a copy of `id` and `counter`."""

    id: str
    counter: int
    """How many transactions have changed the bases. It is 0 until the marker has been written."""
    host: str
    database: str
    folder: str


@dataclass(frozen=True)
class LastRound:
    """How the last round on a folder ended."""

    synced_at: datetime | None = None
    """When a round over the whole folder last ran to its end."""
    stopped: str | None = None
    waiting: dict[str, str] = field(default_factory=dict)
    """Why each path waits."""


def read_binding(connection: sa.Connection, type_name: str) -> Binding | None:
    columns = (bindings.c[each.name] for each in fields(Binding))
    row = connection.execute(sa.select(*columns).where(bindings.c.type == type_name)).first()
    return Binding(*row) if row else None


def write_binding(connection: sa.Connection, type_name: str, binding: Binding) -> None:
    connection.execute(bindings.delete().where(bindings.c.type == type_name))
    connection.execute(bindings.insert(), {"type": type_name, **asdict(binding)})


def read_last_round(connection: sa.Connection, type_name: str) -> LastRound:
    row = connection.execute(sa.select(rounds).where(rounds.c.type == type_name)).first()
    if row is None:
        return LastRound()
    synced_at = row.synced_at and TIMESTAMP.decode(row.synced_at).astimezone(UTC)
    return LastRound(synced_at, row.stopped, json.loads(row.waiting))


def write_last_round(connection: sa.Connection, type_name: str, last: LastRound) -> None:
    row = {"type": type_name, "synced_at": last.synced_at, "stopped": last.stopped}
    connection.execute(rounds.delete().where(rounds.c.type == type_name))
    connection.execute(rounds.insert(), row | {"waiting": json.dumps(last.waiting)})


def follow_types(
    connection: sa.Connection, renamed: Mapping[str, str], dropped: Collection[str]
) -> None:
    """Move the records of live folders to their types' new names, and drop those of `dropped`.

    Were those kept, a later type of the same name would seem to have had all its files deleted.
    """
    # Two names may be swapped, so each first becomes a temporary name that no type can have.
    moves = [(old, f"{old}>") for old in renamed] + [(f"{x}>", new) for x, new in renamed.items()]
    for table in _BY_TYPE:
        if dropped:
            connection.execute(table.delete().where(table.c.type.in_(dropped)))
        for old, new in moves:
            connection.execute(table.update().where(table.c.type == old).values(type=new))
