"""Works out and takes the steps of a migration, inside a transaction that the caller ends."""

from collections.abc import Sequence

import sqlalchemy as sa
from sqlalchemy.exc import DBAPIError

from ontology.errors import InvalidEdits, ProjectError, Refused
from ontology.schema.model import Schema
from ontology.schema.properties import Property
from ontology.store.db.database import Database
from ontology.store.db.digest_indexes import create_digest_indexes, drop_digest_indexes
from ontology.store.db.sqlite import Sqlite
from ontology.store.migrations import definitions
from ontology.store.migrations.backfill import Backfiller
from ontology.store.migrations.comparison import Step, steps_for
from ontology.store.migrations.ddl import Ddl, PostgresDdl, Reshaping, SqliteDdl
from ontology.store.migrations.definitions import Definitions
from ontology.store.migrations.renaming import Renamer
from ontology.store.planning.defaults import Defaults
from ontology.store.read.reader import Reader
from ontology.uploads import UploadLimits, Uploads


class Migration:
    """One attempt to make the tables match the classes. `known` holds the recorded definitions."""

    def __init__(self, database: Database, connection: sa.Connection, schema: Schema) -> None:
        self.known: Definitions = definitions.recorded(connection)
        self._declared = definitions.declared(schema, connection.dialect)
        self._schema = schema
        self._database = database
        is_sqlite = isinstance(database.dialect, Sqlite)
        self._ddl: Ddl = SqliteDdl(connection) if is_sqlite else PostgresDdl(connection)
        self._reader = Reader(schema, database, Uploads(UploadLimits(0)))
        self._backfiller = Backfiller(self._ddl, database.dialect, Defaults(self._reader))

    def run(self, renames: Sequence[tuple[str, str]]) -> list[Step]:
        """Take every step, the renames first, and return the steps.

        Raise `ProjectError` if the stored data do not fit the classes.
        """
        connection = self._ddl.connection
        try:
            renamed = list(Renamer(self._ddl, self.known, self._declared).rename(renames))
            steps = steps_for(connection, self._schema, self.known)
            if renamed or any(step.action != "create" for step in steps):
                drop_digest_indexes(connection)
            with self._reader.pinned_to(connection):
                self._apply(steps)
            create_digest_indexes(connection, self._schema)
        except (InvalidEdits, DBAPIError) as error:
            reason = self._database.dialect.reason(getattr(error, "orig", error))
            raise ProjectError(
                f"The stored data do not fit the classes, so nothing was changed: {reason}. Change "
                "the class, or restore it, correct the data, and try again."
            ) from None
        definitions.record(connection, self.known, self._declared)
        return renamed + steps

    def _apply(self, steps: list[Step]) -> None:
        tables = self._schema.metadata.tables
        altered = dict.fromkeys(s.table for s in steps if s.action not in ("create", "drop"))
        self._ddl.finish(
            [self._filled(tables[name], [s for s in steps if s.table == name]) for name in altered],
            dropped=[step.table for step in steps if step.action == "drop"],
            new=[tables[step.table] for step in steps if step.action == "create"],
        )

    def _filled(self, table: sa.Table, steps: list[Step]) -> Reshaping:
        """Add and fill a table's new and converted columns. Return what remains to be done."""
        self._check_key(table)
        converted: dict[str, str] = {}
        columns = {column.name: column for column in table.columns}
        for step in sorted(steps, key=lambda each: each.action != "convert"):
            if step.action == "convert":
                converted[step.column] = spare = f"ontofn_new_{len(converted)}"
                self._ddl.add_column(table.name, spare, columns[step.column])
                self._convert(step, spare)
            elif step.action == "add column":
                self._ddl.add_column(table.name, step.column, columns[step.column])
            is_stricter = step.action == "nullability" and not columns[step.column].nullable
            subject = self._property(step)
            if subject and (step.action == "add column" or is_stricter):
                self._backfiller.give_default(subject, converted.get(step.column, step.column))
        old = self.known.get(table.name)
        dropped = [step.column for step in steps if step.action == "drop column"]
        is_constrained = any(step.action == "constrain" for step in steps)
        return Reshaping(table, converted, dropped, old.indexes if old else [], is_constrained)

    def _convert(self, step: Step, spare: str) -> None:
        """Fill the column `spare` with converted values, and note in the step what is lost."""
        if (subject := self._property(step)) is None:  # A key in the table of a link.
            column = next(
                c for c in self._schema.metadata.tables[step.table].c if c.name == step.column
            )
            table = sa.table(step.table, sa.column(spare), sa.column(step.column))
            as_new = sa.cast(table.c[step.column], column.type)
            self._ddl.connection.execute(table.update().values({spare: as_new}))
            return
        old = self.known[step.table].columns.get(step.column) if step.table in self.known else None
        if loss := self._backfiller.convert(subject, old.family if old else "text", spare):
            step.text += f", which {loss}"
            step.loses_data = True

    def _property(self, step: Step) -> Property | None:
        """Return the property of a step's column, or None for a column of a link's table."""
        types = (each for each in self._schema if each.table.name == step.table)
        properties = (each for type_schema in types for each in type_schema.properties.values())
        return next((each for each in properties if each.column.name == step.column), None)

    def _check_key(self, table: sa.Table) -> None:
        """Raise `Refused` if the table's primary key would move to another column."""
        stored = sa.inspect(self._ddl.connection).get_pk_constraint(table.name)
        if set(stored["constrained_columns"]) != {column.name for column in table.primary_key}:
            raise Refused(
                f"The primary key of {table.name} cannot move to another column, as links and the "
                "history depend on it. If it was renamed, use --rename. Otherwise restore it, "
                "export the type, and import that into a new one."
            )
