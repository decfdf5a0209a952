"""Generates object types for the tables of an existing database, without copying its data."""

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
    """Return the types and settings for a project in `folder` that uses an existing database.

    `given` is a database URL or the path of a SQLite file. If `tables` is empty, all tables are
    used. `taken` holds the names of the project's existing classes and tables.
    """
    url = _parsed(given)
    with (
        closing(Database(url, manage_schema=False)) as database,
        database.reading() as connection,
        warnings.catch_warnings(action="ignore"),  # Our own notes report unknown column types.
    ):
        reflection = _Reflection(connection, database.dialect.foreign_keys(connection))
        declarations = reflection.declarations(tables, taken)
    notes = reflection.notes
    if not declarations:
        raise BadInput("\n".join(["The database has no table that can be added.", *notes]))
    public = _without_password(url)
    if public != url:
        notes.append(
            "The password was not saved in ontofn.toml. Put it in PGPASSWORD or ~/.pgpass, "
            "or the whole URL in ONTOFN_DATABASE."
        )
    path = Path(url.database or "")
    if path.is_relative_to(folder.resolve()):
        public = public.set(database=str(path.relative_to(folder.resolve())))
    return Origin(declarations, {"database": str(public), "manage_schema": False}, notes)


def _parsed(given: str) -> sa.URL:
    """Return the URL for a database URL or a SQLite file's path, with that path made absolute."""
    try:
        url = sa.make_url(given) if "://" in given else sa.URL.create("sqlite", database=given)
    except (sa.exc.ArgumentError, ValueError):
        raise BadInput(
            "The database URL is not valid. Write it as postgresql://user@host/name."
        ) from None
    if url.get_backend_name() == "sqlite" and url.database:
        return url.set(database=str(Path(url.database).resolve()))
    return url


def _without_password(url: sa.URL) -> sa.URL:
    query = {key: value for key, value in url.query.items() if "password" not in key.lower()}
    return sa.URL.create(
        url.drivername, url.username, None, url.host, url.port, url.database, query
    )


class _Reflection:
    """Reads a database's tables as declarations, and notes whatever it has to skip."""

    def __init__(self, connection: sa.Connection, foreign_keys: list[ForeignKey]) -> None:
        self.notes: list[str] = []
        self._connection = connection
        self._inspector = sa.inspect(connection)
        self._foreign_keys = [key for key in foreign_keys if key.schema is None]
        self._types: dict[str, TypeDraft] = {}

    def declarations(self, wanted: Sequence[str], taken: list[str]) -> list[Declaration]:
        """Return a type for each table with a one-column key, and the join tables between them."""
        tables = [name for name in self._chosen(wanted) if name not in taken]
        keyless = []
        for table, name in zip(tables, class_names(tables, taken), strict=True):
            key = self._inspector.get_pk_constraint(table)["constrained_columns"]
            if len(key) == 1:
                self._add_type(table, name, key[0])
            else:
                keyless.append((table, "a composite primary key" if key else "no primary key"))
        self._add_links()
        join_tables = [self._join_table(table, fault) for table, fault in keyless]
        types = [each.finished() for each in self._types.values()]
        return [*filter(None, join_tables), *types]

    def _chosen(self, wanted: Sequence[str]) -> list[str]:
        """Return the tables that `wanted` names, in any case, or all user tables if it is empty."""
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
        return list(dict.fromkeys(n if n in tables else by_folded[n.lower()] for n in wanted))

    def _add_type(self, table: str, name: str, key: str) -> None:
        """Draft the type `name` for a table, leaving out the columns that cannot be used."""
        columns = self._inspector.get_columns(table)
        unique = [each["column_names"] for each in self._inspector.get_unique_constraints(table)]
        unique += [list(map(str, each["column_names"])) for each in self._unique_indexes(table)]
        names = property_names(column["name"] for column in columns)
        properties = {}
        for column, property_name in zip(columns, names, strict=True):
            column_name = column["name"]
            is_key = column_name == key
            try:
                source = property_for(self._connection, table, column, property_name, is_key)
            except Unusable as reason:
                if is_key:
                    self.notes.append(f"Skipped {table}, because of its key {key}: {reason}.")
                    return
                note = f"Skipped the column {table}.{column_name}: {reason}."
                if not (column["nullable"] or column["default"] or "computed" in column):
                    note += f" It is required, so no {name} can be created."
                self.notes.append(note)
                continue
            properties[column_name] = replace(source, unique=[column_name] in unique and not is_key)
        is_sqlite = self._connection.dialect.name == "sqlite"
        doc = None if is_sqlite else self._inspector.get_table_comment(table)["text"]
        self._types[table] = TypeDraft(name, table, doc, properties)

    def _unique_indexes(self, table: str) -> list[sa.engine.interfaces.ReflectedIndex]:
        """Return a table's unique indexes, except for partial ones."""
        # SQLite reports a UNIQUE that is written on the column itself as an automatic index.
        options = {"include_auto_indexes": True}
        indexes = self._inspector.get_indexes(table, None, **options)
        is_partial = ("sqlite_where", "postgresql_where")
        return [
            each
            for each in indexes
            if each["unique"] and not any(x in each.get("dialect_options", ()) for x in is_partial)
        ]

    def _target(self, key: ForeignKey) -> TypeDraft | None:
        """Return the drafted type whose primary key a foreign key refers to, or None."""
        alike = (each for name, each in self._types.items() if name.lower() == key.target.lower())
        target = self._types.get(key.target) or next(alike, None)
        return target if target and leads_to(key, target) else None

    def _add_links(self) -> None:
        """Add a link in each direction for every foreign key between the drafted types."""
        keys = [key for key in self._foreign_keys if key.table in self._types]
        joins = Counter(frozenset([key.table.lower(), key.target.lower()]) for key in keys)
        for key in keys:
            holder = self._types[key.table]
            target = self._target(key)
            held = holder.properties.get(key.columns[0])
            if target and held and not held.foreign_key:
                is_only_link = joins[frozenset([key.table.lower(), key.target.lower()])] == 1
                add_link(holder, key, target, is_only_link)
            else:
                self.notes.append(
                    f"{key.table}.{', '.join(key.columns)} is not a link: it does not refer to "
                    "the primary key of a type that is being added."
                )

    def _join_table(self, table: str, fault: str) -> JoinTableSource | None:
        """Add a many-to-many link for a table of two foreign keys, and return its declaration.

        For any other table, note that it was skipped because it has `fault`, and return None.
        """
        columns = [each["name"] for each in self._inspector.get_columns(table)]
        keys = {key.columns: key for key in self._foreign_keys if key.table == table}
        found = [keys[(name,)] for name in columns if (name,) in keys]
        ends = [(key, target) for key in found if (target := self._target(key))]
        if len(columns) == len(ends) == 2 and all(map(str.isidentifier, [table, *columns])):
            return add_many_to_many(table, ends)
        self.notes.append(f"Skipped {table}: it has {fault}, and is not a plain join table.")
        return None
