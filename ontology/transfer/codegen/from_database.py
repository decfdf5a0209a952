"""A project's types from the tables of an application's database, which stay where they are."""

import warnings
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import sqlalchemy as sa

from ontology.errors import BadInput, no_such
from ontology.store.db.database import Database
from ontology.store.db.dialect import ForeignKey
from ontology.transfer.codegen.draft import TypeDraft
from ontology.transfer.codegen.origin import Origin
from ontology.transfer.codegen.reflected_columns import Unusable, property_for
from ontology.transfer.codegen.reflected_links import add_link, add_many_to_many, leads_to
from ontology.transfer.codegen.source import Declaration, JoinTableSource
from ontology.transfer.naming import class_names, property_names


def from_database(given: str, tables: Sequence[str], taken: list[str], folder: Path) -> Origin:
    url = _parsed(given)
    with (
        closing(Database(url, manage_schema=False)) as database,
        database.reading() as connection,
        warnings.catch_warnings(action="ignore"),  # About types, which our notes name.
    ):
        reflection = _Reflection(connection, database.dialect.foreign_keys(connection))
        declarations = reflection.declarations(tables, taken)
    notes = reflection.notes
    if not declarations:
        raise BadInput("\n".join(["The database has no table that can be added.", *notes]))
    public = _without_password(url)
    if public != url:
        notes.append(
            "The password was not written down. Put it in PGPASSWORD or ~/.pgpass, or the whole "
            "URL in ONTOFN_DATABASE."
        )
    if (path := Path(url.database or "")).is_relative_to(folder.resolve()):
        public = public.set(database=str(path.relative_to(folder.resolve())))
    return Origin(declarations, {"database": str(public), "manage_schema": False}, notes)


def _parsed(given: str) -> sa.URL:
    try:
        url = sa.make_url(given) if "://" in given else sa.URL.create("sqlite", database=given)
    except (sa.exc.ArgumentError, ValueError):
        raise BadInput("That is no database URL. Write postgresql://user@host/name.") from None
    if url.get_backend_name() == "sqlite" and url.database:
        return url.set(database=str(Path(url.database).resolve()))
    return url


def _without_password(url: sa.URL) -> sa.URL:
    query = {key: value for key, value in url.query.items() if "password" not in key.lower()}
    return sa.URL.create(
        url.drivername, url.username, None, url.host, url.port, url.database, query
    )


class _Reflection:
    def __init__(self, connection: sa.Connection, foreign_keys: list[ForeignKey]) -> None:
        self.notes: list[str] = []
        self._connection = connection
        self._inspector = sa.inspect(connection)
        self._foreign_keys = [key for key in foreign_keys if key.schema is None]
        self._types: dict[str, TypeDraft] = {}

    def declarations(self, wanted: Sequence[str], taken: list[str]) -> list[Declaration]:
        tables = [name for name in self._chosen(wanted) if name not in taken]
        keyless = []
        for table, name in zip(tables, class_names(tables, taken), strict=True):
            key = self._inspector.get_pk_constraint(table)["constrained_columns"]
            if len(key) == 1:
                self._add_type(table, name, key[0])
            else:
                keyless.append((table, "a composite primary key" if key else "no primary key"))
        self._add_links()
        pairs = [pair for each in keyless if (pair := self._join_table(*each))]
        return [*pairs, *(each.finished() for each in self._types.values())]

    def _chosen(self, wanted: Sequence[str]) -> list[str]:
        names = sorted(self._inspector.get_table_names())
        tables = [name for name in names if not name.startswith("ontofn_")]
        if not wanted:
            views = self._inspector.get_view_names()
            self.notes += [f"Skipped {name}: it is a view." for name in views]
            return [name for name in tables if name != "alembic_version"]
        by_folded = {name.lower(): name for name in tables}
        for name in wanted:
            if name.lower() not in by_folded:
                raise BadInput(no_such("The database", "table", name, tables))
        return [*dict.fromkeys(n if n in tables else by_folded[n.lower()] for n in wanted)]

    def _add_type(self, table: str, name: str, key: str) -> None:
        columns, properties = self._inspector.get_columns(table), {}
        unique = [each["column_names"] for each in self._inspector.get_unique_constraints(table)]
        unique += [[*map(str, x["column_names"])] for x in self._unique_indexes(table)]
        for column, called in zip(columns, property_names(c["name"] for c in columns), strict=True):
            own = column["name"]
            try:
                source = property_for(self._connection, table, column, called, own == key)
                properties[own] = replace(source, unique=[own] in unique and own != key)
            except Unusable as reason:
                if own == key:
                    self.notes.append(f"Skipped {table}, for its key {key}: {reason}.")
                    return
                is_required = not (column["nullable"] or column["default"] or "computed" in column)
                blocked = f" It is required, so no {name} can be created." * is_required
                self.notes.append(f"Skipped the column {table}.{own}: {reason}.{blocked}")
        is_sqlite = self._connection.dialect.name == "sqlite"
        doc = None if is_sqlite else self._inspector.get_table_comment(table)["text"]
        self._types[table] = TypeDraft(name, table, doc, properties)

    def _unique_indexes(self, table: str) -> list[sa.engine.interfaces.ReflectedIndex]:
        options = {"include_auto_indexes": True}  # SQLite's, for a UNIQUE beside its column.
        indexes = self._inspector.get_indexes(table, None, **options)
        is_partial = ("sqlite_where", "postgresql_where")
        return [
            each
            for each in indexes
            if each["unique"] and not any(x in each.get("dialect_options", ()) for x in is_partial)
        ]

    def _target(self, key: ForeignKey) -> TypeDraft | None:
        alike = (each for name, each in self._types.items() if name.lower() == key.target.lower())
        target = self._types.get(key.target) or next(alike, None)
        return target if target and leads_to(key, target) else None

    def _add_links(self) -> None:
        keys = [key for key in self._foreign_keys if key.table in self._types]
        joins = Counter(frozenset([key.table.lower(), key.target.lower()]) for key in keys)
        for key in keys:
            holder, target = self._types[key.table], self._target(key)
            held = holder.properties.get(key.columns[0])
            if target and held and not held.foreign_key:
                is_only_link = joins[frozenset([key.table.lower(), key.target.lower()])] == 1
                add_link(holder, key, target, is_only_link)
            else:
                self.notes.append(
                    f"{key.table}.{', '.join(key.columns)} is no link: it does not refer to the "
                    "primary key of a type that is being added."
                )

    def _join_table(self, table: str, fault: str) -> JoinTableSource | None:
        columns = [each["name"] for each in self._inspector.get_columns(table)]
        keys = {key.columns: key for key in self._foreign_keys if key.table == table}
        found = [keys[(name,)] for name in columns if (name,) in keys]
        ends = [(key, target) for key in found if (target := self._target(key))]
        if len(columns) == len(ends) == 2 and all(map(str.isidentifier, [table, *columns])):
            return add_many_to_many(table, ends)
        self.notes.append(f"Skipped {table}: it has {fault}, and is not just a link of two types.")
        return None
