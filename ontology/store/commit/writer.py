"""Writes a plan's changes to the tables of the object types."""

from collections import defaultdict
from dataclasses import dataclass

import sqlalchemy as sa
from sqlalchemy.exc import DataError, IntegrityError

from ontology.errors import StorageError, brief
from ontology.plan import Change, link_of
from ontology.schema.model import Schema
from ontology.store.commit.external_foreign_keys import ExternalForeignKeys
from ontology.store.commit.ordering import in_rounds
from ontology.store.db.chunks import ROWS_PER_WRITE, chunks
from ontology.store.db.dialect import Dialect, Rows
from ontology.store.db.statements import Columns, Statements
from ontology.store.planning.planner import refusal
from ontology.store.planning.redaction import Redactor


@dataclass(frozen=True)
class Writer:
    """Runs the statements for a plan's changes, inside the commit's transaction."""

    connection: sa.Connection
    schema: Schema
    dialect: Dialect
    redacting: bool
    """Whether messages are for a user, who sees neither values nor the database's own words."""
    redactor: Redactor

    def write(self, changes: list[Change]) -> None:
        """Write the changes in a safe order. Raise `InvalidEdits` if one breaks a constraint."""
        unlinks = [each for each in changes if each.kind == "unlink"]
        links = [each for each in changes if each.kind == "link"]
        objects = [each for each in changes if not each.is_link]
        external_keys = ExternalForeignKeys(
            self.connection, self.schema, self.dialect, self.redacting
        )
        for round_ in (unlinks, *in_rounds(objects, self.schema), links):
            alike: dict[object, list[Change]] = defaultdict(list)
            for each in round_:
                alike[each.kind, each.type, *(each.after or each.before or ())].append(each)
            for group in alike.values():
                for chunk in chunks(group, ROWS_PER_WRITE):
                    if problems := list(external_keys.problems(chunk)):
                        raise refusal(problems)
                    self._write_chunk(chunk)
        try:
            self.dialect.check_deferred(self.connection)
        except IntegrityError as error:
            raise refusal([f"The edits break {self._unknown(error)}."]) from None

    def _write_chunk(self, chunk: list[Change]) -> None:
        """Write alike changes in one statement.

        If that breaks a constraint, write each half in turn, to find the change at fault.
        """
        statement, columns, rows = self._statement_for(chunk)
        try:
            with self.connection.begin_nested():
                written = Statements(self.dialect).run(self.connection, statement, columns, rows)
            # A trigger may send an insert to a partition, where it is not counted. A link's table
            # may hold one link twice, so the count may also be higher.
            if chunk[0].kind != "create" and written < len(chunk):
                raise StorageError(
                    f"The database did not change every {chunk[0].type} that it was told to, as "
                    "when a trigger or a policy stops it. Nothing was changed."
                )
        except (IntegrityError, DataError) as error:
            if len(chunk) == 1:
                raise refusal([self._violation(chunk[0], error)]) from None
            self._write_chunk(chunk[: len(chunk) // 2])
            self._write_chunk(chunk[len(chunk) // 2 :])

    def _statement_for(self, chunk: list[Change]) -> tuple[str, Columns, Rows]:
        """Return the SQL for alike changes, the columns of its placeholders, and the values."""
        first = chunk[0]
        sql = Statements(self.dialect)
        if first.is_link:
            link, _ = link_of(first, self.schema)
            ends = [link.source_column, link.target_column]
            statement = sql.insert(ends) if first.kind == "link" else sql.delete(ends)
            return statement, ends, [link_of(each, self.schema)[1] for each in chunk]
        type_schema = self.schema.types[first.type]
        key = [type_schema.key.column]
        columns = [type_schema.properties[name].column for name in first.after or ()]
        if first.kind == "create":
            rows = [tuple((each.after or {}).values()) for each in chunk]
            return sql.insert(columns), columns, rows
        rows = [(*(each.after or {}).values(), each.key) for each in chunk]
        statement = sql.update(columns, key) if first.kind == "edit" else sql.delete(key)
        return statement, [*columns, *key], rows

    def _violation(self, change: Change, error: IntegrityError | DataError) -> str:
        """Say which constraint a change breaks."""
        type_schema = self.schema.types[change.type]
        constraint = self.dialect.constraint_in(_cause(error), type_schema.table)
        if constraint and self.redactor.mentions_hidden_column(type_schema, constraint):
            constraint = "a constraint that involves a hidden property"
        values = ", ".join(f"{name}={brief(value)}" for name, value in (change.after or {}).items())
        shown = "" if self.redacting else f" Its new values: {values or 'none'}."
        return (
            f"{type_schema.label(change.key)} breaks {constraint or self._unknown(error)}.{shown} "
            "Choose values that meet it."
        )

    def _unknown(self, error: IntegrityError | DataError) -> str:
        """Describe a constraint that the dialect cannot name."""
        reason = "" if self.redacting else f" ({self.dialect.reason(_cause(error))})"
        return f"a constraint of the database{reason}"


def _cause(error: IntegrityError | DataError) -> Exception:
    return error.orig if isinstance(error.orig, Exception) else error
