"""Renames tables and columns, for `ontofn migrate --rename OLD=NEW`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import sqlalchemy as sa

from ontology.errors import InvalidValue, listing
from ontology.store.migrations.comparison import Step
from ontology.store.migrations.ddl import Ddl
from ontology.store.migrations.definitions import Definition, Definitions


@dataclass(frozen=True)
class Renamer:
    """Matches the names that a person gave to tables and columns, and renames those."""

    ddl: Ddl
    known: Definitions
    """The recorded definitions, which are updated along with the database."""
    declared: Definitions

    def rename(self, renames: Sequence[tuple[str, str]]) -> Iterator[Step]:
        """Rename each type or property from its old name to its new one, and yield the steps.

        Types go first, so that a property may be given under either name of its type.
        """
        tables = [pair for pair in renames if _table_in(self.known, pair[0]) and "." not in pair[1]]
        tables = [pair for pair in tables if _table_in(self.declared, pair[1])]
        for old, new in tables:
            yield from self._table(old, new)
        for old, new in (pair for pair in renames if pair not in tables):
            yield self._column(old, new)

    def _table(self, old: str, new: str) -> Iterator[Step]:
        source, target = _table_in(self.known, old), _table_in(self.declared, new)
        if source == target:
            return
        if source in self.declared or sa.inspect(self.ddl.connection).has_table(target):
            raise InvalidValue(
                f"{old} cannot become {new} while {old} is still declared, or the table {target} "
                "exists. Rename the class itself, and do not keep both."
            )
        self.ddl.run("ALTER TABLE {} RENAME TO {}", source, target)
        self.known[target] = self.known.pop(source)
        yield Step("rename", target, "", f"rename the table {source} to {target}")

    def _column(self, old: str, new: str) -> Step:
        owner, _, name = old.rpartition(".")
        owners = {_table_in(self.known, owner), _table_in(self.declared, owner)}
        found = []
        for table in sorted(self.known.keys() & self.declared.keys()):
            if owner and table not in owners:
                continue
            source = _only_in(self.known[table], self.declared[table], name)
            target = _only_in(self.declared[table], self.known[table], new.rpartition(".")[2])
            if source and target:
                found.append((table, source, target))
        if len(found) != 1:
            raise InvalidValue(
                f"--rename {old}={new} {'is ambiguous' if found else 'matches nothing'}. Write "
                "Old=New for a type, or Type.old=new for a property, after renaming it in its "
                f"class. No longer declared: {listing(list(self._gone()), 20) or 'nothing'}."
            )
        [(table, source, target)] = found
        self.ddl.run("ALTER TABLE {} RENAME COLUMN {} TO {}", table, source, target)
        columns = {target if n == source else n: x for n, x in self.known[table].columns.items()}
        self.known[table] = replace(self.known[table], columns=columns)
        return Step("rename", table, target, f"rename the column {table}.{source} to {target}")

    def _gone(self) -> Iterator[str]:
        """Yield the recorded types and properties that are no longer declared."""
        for table, old in self.known.items():
            if table not in self.declared:
                yield old.type or table
            else:
                gone = old.columns.keys() - self.declared[table].columns.keys()
                yield from (f"{old.type or table}.{old.columns[name].property}" for name in gone)


def _table_in(definitions: Definitions, name: str) -> str:
    """Return the table for a type's or a table's name, or an empty string if there is none."""
    return next((table for table, each in definitions.items() if name in (table, each.type)), "")


def _only_in(one: Definition, other: Definition, name: str) -> str:
    """Return the column for a property's or a column's name, if `one` has it and `other` does not.

    Otherwise return an empty string.
    """
    named = (column for column, each in one.columns.items() if name in (column, each.property))
    return next((column for column in named if column not in other.columns), "")
