"""Guards against foreign keys that the database has and no class declares.

An application's own tables may hold such keys. The database would cascade along them, and change
rows that no plan showed and no undo restores.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property

import sqlalchemy as sa

from ontology.plan import Change
from ontology.schema.model import Schema, TypeSchema
from ontology.store.db.dialect import Dialect, ForeignKey, raw


class ExternalForeignKeys:
    """Finds the changes to objects that rows outside the ontology refer to."""

    def __init__(
        self, connection: sa.Connection, schema: Schema, dialect: Dialect, redacting: bool
    ) -> None:
        """With `redacting`, messages are for a user, and name no table outside the ontology."""
        self._redacting = redacting
        self._connection = connection
        self._schema = schema
        self._dialect = dialect

    def problems(self, chunk: Sequence[Change]) -> Iterator[str]:
        """Yield a message for each external foreign key that refers to what the changes remove.

        The changes are of one kind, to the same properties of one type.
        """
        first = chunk[0]
        type_schema = self._schema.types[first.type]
        is_edit_of_adopted_table = first.kind == "edit" and not self._dialect.own_tables
        if first.kind != "delete" and not is_edit_of_adopted_table:
            return
        changed = {type_schema.properties[name].column.name.lower() for name in first.before or ()}
        for key in self._foreign_keys:
            if key.target.lower() != type_schema.table.name.lower():
                continue
            if first.kind == "delete" or changed.intersection(map(str.lower, key.target_columns)):
                yield from self._referred_to(type_schema, key, chunk)

    def _referred_to(
        self, type_schema: TypeSchema, key: ForeignKey, chunk: Sequence[Change]
    ) -> Iterator[str]:
        """Yield a message about the first changed object that `key` refers to, if any."""
        holder = sa.table(key.table, *map(sa.column, key.columns), schema=key.schema).alias()
        name = self._connection.dialect.identifier_preparer.quote
        columns = zip(key.columns, key.target_columns or [type_schema.key.column.name], strict=True)
        joins = [
            holder.c[own] == sa.literal_column(f"{name(type_schema.table.name)}.{name(theirs)}")
            for own, theirs in columns
        ]
        keys = self._dialect.is_in(type_schema.key, [each.key for each in chunk])
        query = sa.select(raw(type_schema.key.column)).where(keys, sa.exists().where(*joins))
        if (found := self._connection.scalar(query.limit(1))) is not None:
            done = "deleted" if chunk[0].kind == "delete" else "changed in this way"
            referrer = "a row" if self._redacting else f"{key.table}.{', '.join(key.columns)}"
            yield (
                f"{type_schema.label(found)} cannot be {done} while {referrer} "
                "refers to it. That is outside the ontology, so no plan "
                "could show a cascade there. Declare it, or change those rows in the application."
            )

    @cached_property
    def _foreign_keys(self) -> list[ForeignKey]:
        """The database's foreign keys, without those that the classes declare."""
        columns = [ref.property.column for each in self._schema for ref in each.references]
        for link in self._schema.many_to_many:
            columns += [link.source_column, link.target_column]
        declared = {
            (None, column.table.name, (column.name,), key.column.table.name.lower())
            for column in columns
            for key in column.foreign_keys
        }
        found = self._dialect.foreign_keys(self._connection)
        return [
            k for k in found if (k.schema, k.table, k.columns, k.target.lower()) not in declared
        ]
