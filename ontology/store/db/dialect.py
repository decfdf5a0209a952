"""What a database must do for the store, so that each gives the same answers."""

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

# Each run holds a connection, so callers bound their number. Ranges are joined to on purpose.
ENGINE_OPTIONS: dict[str, Any] = {"max_overflow": -1, "enable_from_linting": False}


class _Raw(UserDefinedType[Any]):
    """Keeps SQLAlchemy from converting or casting a value on its way to or from the driver."""

    cache_ok = True


RAW = _Raw()


def raw(value: object) -> Expression:
    """An expression, or a driver's value, with no conversion."""
    return sa.type_coerce(value, RAW)


@dataclass(frozen=True)
class ForeignKey:
    """One that the database has, to a table in the default schema."""

    schema: str | None
    table: str
    columns: tuple[str, ...]
    target: str
    target_columns: tuple[str, ...]
    """Empty if it leaves them to be the primary key."""
    on_delete: str


class Dialect(ABC):
    own_tables: bool
    """If not, another program made them, and writes them in its own way."""
    engine: sa.Engine
    driver_error: type[Exception]
    placeholder: str
    insert_option = ""

    def encoder(self, column_type: TypeEngine[Any]) -> Callable[[Any], Any] | None:
        """Turns a Python value into the driver's, if they differ."""
        return column_type.dialect_impl(self.engine.dialect).bind_processor(self.engine.dialect)

    def encoded(self, subject: Property, values: Sequence[Any]) -> list[Any]:
        encode = self.encoder(subject.column.type)
        return list(map(encode, values) if encode else values)

    def literal(self, subject: Property, value: object) -> Expression:
        return raw(self.encoded(subject, [value])[0])

    def among_many(self, value: Expression) -> Expression:
        """Return a bound value in the form that suits a statement with thousands of them."""
        return value

    def as_we_write(self, column: str, column_type: TypeEngine[Any]) -> str:
        """SQL for a column's value in our spelling, which another program may not have used."""
        return column

    def loaded(self, subject: Property) -> Expression:
        """The property in the form that its kind decodes."""
        is_json = subject.kind.family in ("array", "struct")
        if is_json and not isinstance(subject.column.type, sa.ARRAY):
            return raw(sa.cast(subject.column, sa.Text))
        return raw(subject.column)

    def close(self) -> None:
        self.engine.dispose()

    def version(self) -> object:
        """A token for the data as they are now, if that can spare a commit its replay."""
        return None

    def may_have_moved(self, version: object) -> bool:
        """Call this inside a write transaction."""
        return version is None or version != self.version()

    def is_outage(self, error: Exception) -> bool:
        return False

    @contextmanager
    def loading(self, connection: sa.Connection, tables: Sequence[sa.Table]) -> Iterator[None]:
        """While tables are being changed, these may be filled in any order."""
        yield

    def count_on(self, connection: sa.Connection, column: sa.Column[int]) -> None:  # noqa: B027
        """Have the column's next generated number follow those that were put in it."""

    def view_of(self, connection: sa.Connection) -> str | None:
        """Which commits a transaction sees, if others can commit while it writes."""
        return None

    def without_transaction(self, connection: sa.Connection) -> sa.Connection:
        return connection

    @abstractmethod
    def back_up(self, path: Path) -> None:
        """Copy the last committed data to a file, while others go on writing.

        Raise `OSError` if that file cannot be written.
        """

    @abstractmethod
    def begin_read(self, connection: sa.Connection) -> None: ...

    @abstractmethod
    def begin_write(self, connection: sa.Connection) -> None: ...

    @abstractmethod
    def begin_changing_tables(self, connection: sa.Connection) -> None: ...

    @abstractmethod
    def foreign_keys(self, connection: sa.Connection) -> list[ForeignKey]: ...

    @abstractmethod
    def append(self, connection: sa.Connection, target: str, rows: Rows) -> None:
        """`target` is SQL: a table, with its columns in brackets."""

    @abstractmethod
    def check_deferred(self, connection: sa.Connection) -> None:
        """Check now the constraints that would wait for the commit."""

    @abstractmethod
    def reason(self, error: Exception) -> str:
        """What a driver's error says, in one line."""

    @abstractmethod
    def explain_storage_failure(self, error: Exception) -> str | None:
        """Finish the sentence "The database ..." if it is read-only, out of space or the like.

        The text holds no path and no stored value, so any user may see it.
        """

    @abstractmethod
    def constraint_in(self, error: Exception, table: sa.Table) -> str | None:
        """Which constraint an error is about, in our own words and with no stored value."""

    @abstractmethod
    def interrupt(self, driver_connection: Any) -> None: ...

    @abstractmethod
    def is_contention(self, error: Exception) -> bool:
        """Whether the same transaction may succeed if it is tried again."""

    @abstractmethod
    def next_keys(
        self, connection: sa.Connection, key: Property, count: int, above: int, *, spend: bool
    ) -> Sequence[int]:
        """Unused values for a generated key. Unless they are spent, they may be given again."""

    @abstractmethod
    def equatable(self, subject: Property) -> Expression:
        """The property in a form that is equal when its Python values are."""

    @abstractmethod
    def sortable(self, subject: Property) -> Expression:
        """The property in a form that sorts as its Python values do."""

    @abstractmethod
    def is_in(self, subject: Property, values: Sequence[Any]) -> Clause: ...

    @abstractmethod
    def elements(self, array: Property) -> Expression:
        """Each element as an equatable JSON scalar: a column of a table, to select from."""

    @abstractmethod
    def element_literal(self, array: Property, value: object) -> Expression: ...

    @abstractmethod
    def total(self, subject: Property) -> Expression:
        """The sum, as a float. Integers and decimals are added exactly first."""

    @abstractmethod
    def percentile(self, subject: Property, fraction: float) -> Expression:
        """The least value that this fraction of the values does not exceed, as a float."""

    @abstractmethod
    def fits(self, text: Expression, pattern: str) -> Clause:
        """Whether the whole text matches a portable pattern."""

    @abstractmethod
    def rounded_down(self, subject: Property, width: float) -> Expression: ...

    @abstractmethod
    def period_start(self, subject: Property, period: Period) -> Expression: ...

    @abstractmethod
    def counting_to(self, count: int) -> Expression:
        """0 to count - 1: a column of a table, to select from."""
