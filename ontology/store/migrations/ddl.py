"""Runs the statements that alter tables, which differ between SQLite and PostgreSQL."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa
from sqlalchemy.schema import AddConstraint

from ontology.errors import InvalidEdits
from ontology.store.migrations.definitions import checks_of

_OLD = "ontofn_old"


@dataclass(frozen=True)
class Reshaping:
    """What remains to be done to a table once its new columns have been added and filled."""

    table: sa.Table
    converted: Mapping[str, str]
    """For each column that changes type, the spare column that holds its new values."""
    dropped: Collection[str]
    old_indexes: Collection[str]
    new_constraints: bool


class Ddl(ABC):
    """Alters tables on one connection."""

    def __init__(self, connection: sa.Connection) -> None:
        self.connection = connection

    def quoted(self, name: str) -> str:
        return self.connection.dialect.identifier_preparer.quote_identifier(name)

    def run(self, statement: str, *names: str) -> None:
        """Run a statement in which each {} stands for one of the names, quoted."""
        self.connection.exec_driver_sql(statement.format(*map(self.quoted, names)))

    def add_column(self, table: str, name: str, like: sa.Column[Any]) -> None:
        """Add a column with the type of `like`, and no constraint, since it starts empty."""
        if isinstance(like.type, sa.Enum):
            like.type.create(self.connection, checkfirst=True)
        self._run_with(f"ALTER TABLE {self.quoted(table)} ADD COLUMN {self.quoted(name)}", like)

    def _run_with(self, start: str, typed_like: sa.Column[Any], end: str = "") -> None:
        """Run a statement that has a column's SQL type between `start` and `end`."""
        sql_type = typed_like.type.compile(self.connection.dialect)
        self.connection.exec_driver_sql(f"{start} {sql_type} {end}")

    @abstractmethod
    def finish(self, reshapings: list[Reshaping], dropped: list[str], new: list[sa.Table]) -> None:
        """Give tables their declared form, drop those that are gone, and create the new."""


class SqliteDdl(Ddl):
    """Alters a table by making it anew and copying its rows, as SQLite alters little in place."""

    def finish(self, reshapings: list[Reshaping], dropped: list[str], new: list[sa.Table]) -> None:
        # So that renaming a table does not rewrite the foreign keys that refer to it.
        self.run("PRAGMA legacy_alter_table = ON")
        for name in dropped:
            self.run("DROP TABLE {}", name)
        for reshaping in reshapings:
            self._rebuild(reshaping)
        for table in new:
            table.create(self.connection)
        for name in (each.table.name for each in reshapings):
            check = f"PRAGMA foreign_key_check({self.quoted(name)})"
            if broken := self.connection.exec_driver_sql(check).first():
                raise InvalidEdits(f"rows of {name} refer to a {broken[2]} that does not exist")

    def _rebuild(self, reshaping: Reshaping) -> None:
        table = reshaping.table
        execute = self.connection.exec_driver_sql
        query = "SELECT type, name, sql FROM sqlite_master WHERE tbl_name = ? AND sql IS NOT NULL"
        attached = [each for each in execute(query, (table.name,)) if each.type != "table"]
        for each in attached:
            self.run(f"DROP {each.type} {{}}", each.name)
        self.run("ALTER TABLE {} RENAME TO {}", table.name, _OLD)
        table.create(self.connection)
        names = [column.name for column in table.columns]
        sources = [reshaping.converted.get(name, name) for name in names]
        columns = ", ".join(["{}"] * len(names))
        copy = f"INSERT INTO {{}} ({columns}) SELECT {columns} FROM {{}}"
        self.run(copy, table.name, *names, *sources, _OLD)
        self._keep_counter(table.name)
        self.run("DROP TABLE {}", _OLD)
        ours = {*reshaping.old_indexes, *(each.name for each in execute(query, (table.name,)))}
        for each in attached:  # Restore the triggers and indexes that someone added by hand.
            if each.name not in ours:
                execute(each.sql)

    def _keep_counter(self, name: str) -> None:
        """Carry over a table's AUTOINCREMENT counter, so that no deleted object's key is reused."""
        if sa.inspect(self.connection).has_table("sqlite_sequence"):
            execute = self.connection.exec_driver_sql
            if execute("SELECT 1 FROM sqlite_sequence WHERE name = ?", (_OLD,)).first():
                execute("DELETE FROM sqlite_sequence WHERE name = ?", (name,))
                execute("UPDATE sqlite_sequence SET name = ? WHERE name = ?", (name, _OLD))


class PostgresDdl(Ddl):
    """Alters a table in place, dropping its constraints first and adding them again last."""

    def finish(self, reshapings: list[Reshaping], dropped: list[str], new: list[sa.Table]) -> None:
        loosened = [each for each in reshapings if each.new_constraints or each.converted]
        for each in loosened:
            self._drop_foreign_keys(each.table.name)
        for each in loosened:
            self._drop_constraints(each)
        for each in reshapings:
            self._alter_columns(each)
        if dropped:  # Together, as they may refer to each other.
            self.run("DROP TABLE " + ", ".join(["{}"] * len(dropped)), *dropped)
        if new:
            new[0].metadata.create_all(self.connection, new)
        for table in (each.table for each in loosened):
            for constraint in {*table.constraints, *checks_of(table)} - {table.primary_key}:
                self.connection.execute(AddConstraint(constraint, isolate_from_table=False))
            for index in table.indexes:
                index.create(self.connection, checkfirst=True)

    def _drop_foreign_keys(self, table: str) -> None:
        for each in sa.inspect(self.connection).get_foreign_keys(table):
            self.run("ALTER TABLE {} DROP CONSTRAINT {}", table, str(each["name"]))

    def _drop_constraints(self, reshaping: Reshaping) -> None:
        inspector = sa.inspect(self.connection)
        table = reshaping.table.name
        for found in (inspector.get_unique_constraints, inspector.get_check_constraints):
            for each in found(table):
                self.run("ALTER TABLE {} DROP CONSTRAINT {}", table, str(each["name"]))
        for name in reshaping.old_indexes:
            self.run("DROP INDEX IF EXISTS {}", name)

    def _alter_columns(self, reshaping: Reshaping) -> None:
        table = reshaping.table
        compiler = self.connection.dialect.ddl_compiler(self.connection.dialect, None)  # type: ignore[arg-type]
        for name in reshaping.dropped:
            self.run("ALTER TABLE {} DROP COLUMN {}", table.name, name)
        for column in table.columns:
            alter = f"ALTER TABLE {self.quoted(table.name)} ALTER {self.quoted(column.name)}"
            execute = self.connection.exec_driver_sql
            if column.nullable:
                execute(f"{alter} DROP NOT NULL")
            if spare := reshaping.converted.get(column.name):
                if column is not table.autoincrement_column:
                    execute(f"{alter} DROP DEFAULT")
                self._run_with(f"{alter} TYPE", column, f"USING {self.quoted(spare)}")
                self.run("ALTER TABLE {} DROP COLUMN {}", table.name, spare)
            if not column.nullable:
                execute(f"{alter} SET NOT NULL")
            if spare and column is table.autoincrement_column:
                self._number(table.name, column.name, alter)
            if default := compiler.get_column_default_string(column):
                execute(f"{alter} SET DEFAULT {default}")

    def _number(self, table: str, column: str, alter: str) -> None:
        """Have the database generate a key that has just become an integer."""
        found = sa.inspect(self.connection).get_columns(table)
        if not any(each.get("autoincrement") for each in found if each["name"] == column):
            self.connection.exec_driver_sql(f"{alter} ADD GENERATED BY DEFAULT AS IDENTITY")
