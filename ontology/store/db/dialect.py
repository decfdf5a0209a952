"""The interface that hides the differences between SQLite and PostgreSQL from the store."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy.types import TypeEngine, UserDefinedType

from ontology.query.aggregation import Period
from ontology.schema.properties import Property

Expression = sa.ColumnElement[Any]
Clause = sa.ColumnElement[bool]
Rows = Sequence[Sequence[Any]]

# The pool has no upper limit: each run holds a connection, and callers limit the runs. The check
# for cartesian products is off, since grouping by ranges makes one on purpose.
ENGINE_OPTIONS: dict[str, Any] = {"max_overflow": -1, "enable_from_linting": False}


class _Raw(UserDefinedType[Any]):
    """A type that keeps SQLAlchemy from converting a value on its way to or from the driver."""

    cache_ok = True


RAW = _Raw()


def raw(value: object) -> Expression:
    """Wrap an expression or a driver's value so that SQLAlchemy does not convert or cast it."""
    return sa.type_coerce(value, RAW)


@dataclass(frozen=True)
class ForeignKey:
    """A foreign key that the database has, leading to a table in the default schema."""

    schema: str | None
    table: str
    columns: tuple[str, ...]
    target: str
    target_columns: tuple[str, ...]
    """Empty if the foreign key names no columns, and so refers to the primary key."""
    on_delete: str


class Dialect(ABC):
    """What one kind of database must provide, so that every kind gives the same answers."""

    own_tables: bool
    """Whether ontofn made the tables. If not, another program writes values in its own way."""
    engine: sa.Engine
    driver_error: type[Exception]
    placeholder: str
    insert_option = ""

    def encoder(self, column_type: TypeEngine[Any]) -> Callable[[Any], Any] | None:
        """Return a function from a Python value to the driver's, or None if they are the same."""
        return column_type.dialect_impl(self.engine.dialect).bind_processor(self.engine.dialect)

    def encoded(self, subject: Property, values: Sequence[Any]) -> list[Any]:
        """Return the driver's form of each of a property's values."""
        encode = self.encoder(subject.column.type)
        return list(map(encode, values) if encode else values)

    def literal(self, subject: Property, value: object) -> Expression:
        """Return one of a property's values as a bound parameter."""
        return raw(self.encoded(subject, [value])[0])

    def among_many(self, value: Expression) -> Expression:
        """Return a bound value in the form that suits a statement with thousands of them."""
        return value

    def normalized(self, column: str, column_type: TypeEngine[Any]) -> str:
        """Return SQL for a column's value in ontofn's format, whichever program wrote it."""
        return column

    def loaded(self, subject: Property) -> Expression:
        """Return the expression that selects a property in the form that its kind decodes."""
        is_json = subject.kind.family in ("array", "struct")
        if is_json and not isinstance(subject.column.type, sa.ARRAY):
            return raw(sa.cast(subject.column, sa.Text))
        return raw(subject.column)

    def close(self) -> None:
        self.engine.dispose()

    def version(self) -> object:
        """Return a marker that changes with each commit, or None if the database has none.

        While the marker is unchanged, a commit need not repeat the reads of its plan.
        """
        return None

    def may_have_changed(self, version: object) -> bool:
        """Return whether the data may have changed since `version` was taken.

        Call this inside a write transaction.
        """
        return version is None or version != self.version()

    def is_outage(self, error: Exception) -> bool:
        """Return whether a driver's error means that the database cannot be reached."""
        return False

    @contextmanager
    def loading(self, connection: sa.Connection, tables: Sequence[sa.Table]) -> Iterator[None]:
        """Let these tables be filled in any order, despite their foreign keys.

        Use this inside `Database.changing_tables`.
        """
        yield

    def advance_sequence(self, connection: sa.Connection, column: sa.Column[int]) -> None:  # noqa: B027
        """Make the column's next generated number follow the highest that it holds."""

    def snapshot_marker(self, connection: sa.Connection) -> str | None:
        """Return a marker of the commits that a transaction sees.

        Return None if no other transaction can commit while one writes.
        """
        return None

    def without_transaction(self, connection: sa.Connection) -> sa.Connection:
        """Return the connection, set to commit each statement by itself."""
        return connection

    @abstractmethod
    def back_up(self, path: Path) -> None:
        """Copy the last committed data to a file, while others go on writing.

        Raise `OSError` if that file cannot be written.
        """

    @abstractmethod
    def begin_read(self, connection: sa.Connection) -> None:
        """Begin a transaction that goes on seeing the data as they are now."""

    @abstractmethod
    def begin_write(self, connection: sa.Connection) -> None:
        """Begin a serializable write transaction."""

    @abstractmethod
    def begin_changing_tables(self, connection: sa.Connection) -> None:
        """Begin a transaction that may alter tables, once no other process is in one."""

    @abstractmethod
    def foreign_keys(self, connection: sa.Connection) -> list[ForeignKey]:
        """Return every foreign key in the database, whether or not a class declares it."""

    @abstractmethod
    def append(self, connection: sa.Connection, target: str, rows: Rows) -> None:
        """Insert rows in the fastest way. `target` is SQL: a table, and its columns in brackets."""

    @abstractmethod
    def check_deferred(self, connection: sa.Connection) -> None:
        """Check now the constraints that would wait for the commit."""

    @abstractmethod
    def reason(self, error: Exception) -> str:
        """Return what a driver's error says, in one line."""

    @abstractmethod
    def explain_storage_failure(self, error: Exception) -> str | None:
        """Finish the sentence "The database ..." if it is read-only, out of space or the like.

        The text holds no path and no stored value, so any user may see it.
        """

    @abstractmethod
    def constraint_in(self, error: Exception, table: sa.Table) -> str | None:
        """Describe the constraint that an error is about, with no stored value, or return None."""

    @abstractmethod
    def interrupt(self, driver_connection: Any) -> None:
        """Cancel the query that another thread is running on this connection."""

    @abstractmethod
    def is_contention(self, error: Exception) -> bool:
        """Return whether the failed transaction may succeed if it is tried again."""

    @abstractmethod
    def next_keys(
        self, connection: sa.Connection, key: Property, count: int, above: int, *, spend: bool
    ) -> Sequence[int]:
        """Return `count` unused values for a generated key, all greater than `above`.

        Without `spend`, a later call may return the same values.
        """

    @abstractmethod
    def equatable(self, subject: Property) -> Expression:
        """Return the property in a form that is equal when its Python values are."""

    @abstractmethod
    def sortable(self, subject: Property) -> Expression:
        """Return the property in a form that sorts as its Python values do."""

    @abstractmethod
    def is_among(self, text: Expression, texts: Sequence[str]) -> Clause:
        """Return the clause that a text is one of these, however many they are."""

    @abstractmethod
    def is_in(self, subject: Property, values: Sequence[Any]) -> Clause:
        """Return the condition that the property is one of these values, however many."""

    @abstractmethod
    def elements(self, array: Property) -> Expression:
        """Return a column to select from, with each element of the array in equatable form."""

    @abstractmethod
    def element_literal(self, array: Property, value: object) -> Expression:
        """Return a value in the form that can be compared with `elements`."""

    @abstractmethod
    def total(self, subject: Property) -> Expression:
        """Return the sum, as a float. Integers and decimals are added exactly first."""

    @abstractmethod
    def percentile(self, subject: Property, fraction: float) -> Expression:
        """Return the least value that this fraction of the values does not exceed, as a float."""

    @abstractmethod
    def fits(self, text: Expression, pattern: str) -> Clause:
        """Return the condition that the whole text matches a portable regular expression."""

    @abstractmethod
    def folded(self, value: Expression) -> Expression:
        """Return a value's text as `folding.folded` gives it, to be compared by code point."""

    @abstractmethod
    def contains_folded(self, value: Expression, part: str) -> Clause:
        """Return the condition that a value's folded text contains `part`, which is folded."""

    @abstractmethod
    def rounded_down(self, subject: Property, width: float) -> Expression:
        """Return the number rounded down to a multiple of `width`."""

    @abstractmethod
    def period_start(self, subject: Property, period: Period) -> Expression:
        """Return the start, in UTC, of the period in which a date or time falls."""

    @abstractmethod
    def counting_to(self, count: int) -> Expression:
        """Return a column to select from, which holds the numbers from 0 to `count - 1`."""
