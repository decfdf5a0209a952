"""The dialect for PostgreSQL."""

import errno
import os
import subprocess
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any

import psycopg
import sqlalchemy as sa
from pydantic_core import from_json
from sqlalchemy.types import TypeEngine

from ontology.errors import InvalidEdits, InvalidValue, StorageError
from ontology.query import folding
from ontology.query.aggregation import SECONDS_IN, Period
from ontology.schema.properties import Property
from ontology.store.db.dialect import (
    ENGINE_OPTIONS,
    Clause,
    Dialect,
    Expression,
    ForeignKey,
    Rows,
    raw,
)
from ontology.values import to_wire

# Times are read in UTC. Cursors are planned to be read to their end. JIT is off, since compiling
# costs more than it saves on the long conditions that filters make.
_SETTINGS = """
    SET timezone = 'UTC'; SET datestyle = 'ISO'; SET cursor_tuple_fraction = 1; SET jit = off;
    SET lock_timeout = '30s'
"""
_ELEMENT_TYPES: dict[str, TypeEngine[Any]] = {
    "integer": sa.Numeric(),
    "float": sa.Double(),
    "decimal": sa.Numeric(),
    "boolean": sa.Boolean(),
    "timestamp": sa.DateTime(timezone=True),
}
# The sequence of a serial or identity column, or the one that its default draws from.
_SEQUENCE = sa.text(r"""
    SELECT coalesce(pg_get_serial_sequence(:table, :column), (
        SELECT substring(pg_get_expr(adbin, adrelid) FROM 'nextval\(''(.*)''')
        FROM pg_attrdef JOIN pg_attribute ON attrelid = adrelid AND attnum = adnum
        WHERE adrelid = CAST(:table AS regclass) AND attname = :column
    ), :declared)
""")
_COLUMNS = """ARRAY(
    SELECT attname::text FROM unnest({1}) WITH ORDINALITY AS listed(number, place)
    JOIN pg_attribute ON attrelid = {0} AND attnum = number ORDER BY place
)"""
_FOREIGN_KEYS = f"""
    SELECT CASE WHEN NOT pg_table_is_visible(holder.oid) THEN nspname END,
        holder.relname, {_COLUMNS.format("conrelid", "conkey")},
        target.relname, {_COLUMNS.format("confrelid", "confkey")}, confdeltype::text
    FROM pg_constraint
    JOIN pg_class AS holder ON holder.oid = conrelid
    JOIN pg_class AS target ON target.oid = confrelid
    JOIN pg_namespace ON pg_namespace.oid = holder.relnamespace
    WHERE contype = 'f' AND conparentid = 0 AND pg_table_is_visible(target.oid)
    ORDER BY holder.relname, conkey
"""
_REMAKING_FOREIGN_KEYS = sa.text("""
    SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname),
        format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname,
            pg_get_constraintdef(oid))
    FROM pg_constraint WHERE contype = 'f' AND conrelid = ANY(CAST(:tables AS text[])::regclass[])
""")
_ON_DELETE = {
    "a": "NO ACTION",
    "r": "RESTRICT",
    "c": "CASCADE",
    "n": "SET NULL",
    "d": "SET DEFAULT",
}
_LAST_VALUE = "coalesce(pg_sequence_last_value(CAST(:sequence AS regclass)), 0)"


class Postgres(Dialect):
    """PostgreSQL, through psycopg. Reads are REPEATABLE READ, and writes are SERIALIZABLE."""

    driver_error = psycopg.Error
    placeholder = "%s"
    insert_option = "OVERRIDING SYSTEM VALUE"  # The plan holds the key, even for an identity.

    def __init__(self, url: sa.URL, own_tables: bool) -> None:
        self.own_tables = own_tables
        self.engine = sa.create_engine(
            url.set(drivername="postgresql+psycopg"),
            connect_args={} if "connect_timeout" in url.query else {"connect_timeout": 10},
            isolation_level="REPEATABLE READ",
            pool_pre_ping=True,
            **ENGINE_OPTIONS,
        )
        sa.event.listen(self.engine, "connect", _configure)

    def loaded(self, subject: Property) -> Expression:
        if subject.kind.family == "timestamp":  # Without its zone, which is UTC, it is read faster.
            return raw(sa.cast(subject.column, sa.DateTime))
        if isinstance(getattr(subject.column.type, "item_type", None), sa.Enum):
            return raw(sa.cast(subject.column, sa.ARRAY(sa.Text)))  # The driver cannot parse it.
        return super().loaded(subject)

    def begin_read(self, connection: sa.Connection) -> None:
        connection.exec_driver_sql("SELECT 1").all()  # The snapshot is taken at the first query.

    def begin_write(self, connection: sa.Connection) -> None:
        connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL SERIALIZABLE")

    def snapshot_marker(self, connection: sa.Connection) -> str | None:
        return connection.exec_driver_sql("SELECT pg_current_snapshot()::text").scalar()

    def without_transaction(self, connection: sa.Connection) -> sa.Connection:
        return connection.execution_options(isolation_level="AUTOCOMMIT")

    def back_up(self, path: Path) -> None:
        url = self.engine.url
        public = sa.URL.create("postgresql", url.username, None, url.host, url.port, url.database)
        query = {name: value for name, value in url.query.items() if name != "password"}
        password = url.password or url.query.get("password")
        environment = dict(os.environ)
        if password:  # Other users could read a password on the command line.
            environment["PGPASSWORD"] = str(password)
        command = ["pg_dump", "--format=custom", "--no-password", f"--file={path}"]
        command.append(f"--dbname={public.set(query=query)}")
        try:
            subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
        except FileNotFoundError:
            raise StorageError("A backup needs pg_dump. Install PostgreSQL's client.") from None
        except subprocess.CalledProcessError as error:
            raise OSError(errno.EIO, error.stderr.strip() or "pg_dump was stopped") from None

    def begin_changing_tables(self, connection: sa.Connection) -> None:
        # This transaction must see the tables that the lock's previous holder made.
        connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL READ COMMITTED")
        connection.exec_driver_sql("SELECT pg_advisory_xact_lock(hashtext('ontofn tables'))")

    def foreign_keys(self, connection: sa.Connection) -> list[ForeignKey]:
        return [
            ForeignKey(schema, table, tuple(own), target, tuple(theirs), _ON_DELETE[rule])
            for schema, table, own, target, theirs, rule in connection.exec_driver_sql(
                _FOREIGN_KEYS
            )
        ]

    def append(self, connection: sa.Connection, target: str, rows: Rows) -> None:
        driver: Any = connection.connection.driver_connection
        with driver.cursor() as cursor, cursor.copy(f"COPY {target} FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)

    def check_deferred(self, connection: sa.Connection) -> None:
        connection.exec_driver_sql("SET CONSTRAINTS ALL IMMEDIATE")

    def reason(self, error: Exception) -> str:
        primary = error.diag.message_primary if isinstance(error, psycopg.Error) else None
        return primary or str(error).partition("\n")[0]

    def explain_storage_failure(self, error: Exception) -> str | None:
        if isinstance(error, psycopg.errors.DiskFull):
            return "cannot be written: its disk is full. Free some space, and try again"
        if isinstance(error, psycopg.errors.ReadOnlySqlTransaction):
            return "cannot be written: it is read-only. Connect to one that accepts writes"
        return None

    def constraint_in(self, error: Exception, table: sa.Table) -> str | None:
        if not isinstance(error, psycopg.Error):
            return None
        return {
            "23505": f"the unique constraint {error.diag.constraint_name}",
            "23514": f"the check constraint {error.diag.constraint_name}",
            "23502": f"the rule that {error.diag.column_name} is required",
        }.get(error.sqlstate or "")

    def interrupt(self, driver_connection: psycopg.Connection[Any]) -> None:
        with suppress(psycopg.Error):
            driver_connection.cancel_safe(timeout=5)

    def is_contention(self, error: Exception) -> bool:
        return isinstance(
            error, psycopg.errors.SerializationFailure | psycopg.errors.DeadlockDetected
        )

    def is_outage(self, error: Exception) -> bool:
        """Return whether the error has no SQLSTATE, or that of a lost connection or a shutdown."""
        if not isinstance(error, psycopg.OperationalError):
            return False
        return not error.sqlstate or error.sqlstate.startswith(("08", "57P"))

    @contextmanager
    def loading(self, connection: sa.Connection, tables: Sequence[sa.Table]) -> Iterator[None]:
        names = [self.engine.dialect.identifier_preparer.format_table(each) for each in tables]
        constraints = connection.execute(_REMAKING_FOREIGN_KEYS, {"tables": names}).all()
        as_written = {"no_parameters": True}
        for drop, _ in constraints:
            connection.exec_driver_sql(drop, execution_options=as_written)
        yield
        for _, add in constraints:
            connection.exec_driver_sql(add, execution_options=as_written)

    def advance_sequence(self, connection: sa.Connection, column: sa.Column[int]) -> None:
        sequence = sa.func.pg_get_serial_sequence(column.table.name, column.name)
        connection.execute(sa.select(sa.func.setval(sequence, sa.func.max(column))))

    def next_keys(
        self, connection: sa.Connection, key: Property, count: int, above: int, *, spend: bool
    ) -> Sequence[int]:
        given = {"sequence": self._sequence_of(key, connection), "count": count, "above": above}
        last = connection.scalar(sa.text(f"SELECT {_LAST_VALUE}"), given)
        if not spend:
            return range(max(last, above) + 1, max(last, above) + 1 + count)
        if last < above:  # Rows with explicit keys have passed the sequence.
            connection.execute(
                sa.text(f"SELECT setval(:sequence, greatest(:above, {_LAST_VALUE}))"), given
            )
        drawn = sa.text("SELECT nextval(:sequence) FROM generate_series(1, :count)")
        return connection.scalars(drawn, given).all()

    def equatable(self, subject: Property) -> Expression:
        is_enum = subject.kind.family == "enum"
        return raw(sa.cast(subject.column, sa.Text) if is_enum else subject.column)

    def sortable(self, subject: Property) -> Expression:
        is_text = subject.kind.family in ("text", "enum")
        return self.equatable(subject).collate("C") if is_text else self.equatable(subject)

    def is_among(self, text: Expression, texts: Sequence[str]) -> Clause:
        return text == sa.any_(raw(sa.cast(raw(list(texts)), sa.ARRAY(sa.Text))))

    def is_in(self, subject: Property, values: Sequence[Any]) -> Clause:
        """Bind the values as one array of the column's own type, which PostgreSQL can hash."""
        member_type = subject.column.type
        if subject.kind.family in ("text", "enum"):
            member_type = sa.Text()
        elif subject.kind.family == "decimal":
            member_type = sa.Numeric()
        elif subject.kind.unbounded:
            values = [each for each in values if _fits(subject, each)]
        array = sa.cast(raw(self.encoded(subject, values)), sa.ARRAY(member_type))
        return self.equatable(subject) == sa.any_(raw(array))

    def elements(self, array: Property) -> Expression:
        as_json = sa.func.nullif(sa.func.to_jsonb(array.column), sa.literal_column("'null'::jsonb"))
        text = sa.func.jsonb_array_elements_text(as_json).table_valued("value").c.value
        element_type = _ELEMENT_TYPES.get(array.element().kind.family)
        return raw(text if element_type is None else sa.cast(text, element_type))

    def element_literal(self, array: Property, value: object) -> Expression:
        element = array.element()
        declared = array.column.type
        if element.kind.family in _ELEMENT_TYPES:
            return raw(value)
        if isinstance(declared, sa.ARRAY) and (encode := self.encoder(declared.item_type)):
            value = encode(value)
        return raw(str(from_json(to_wire(value))))

    def total(self, subject: Property) -> Expression:
        return sa.cast(sa.func.sum(subject.column), sa.Double)

    def percentile(self, subject: Property, fraction: float) -> Expression:
        return sa.cast(sa.func.percentile_disc(fraction).within_group(subject.column), sa.Double)

    def fits(self, text: Expression, pattern: str) -> Clause:
        return text.regexp_match(raw(f"^(?:{pattern})$"))

    def folded(self, value: Expression) -> Expression:
        return _folded(value, folding.replacements())

    def contains_folded(self, value: Expression, part: str) -> Clause:
        # `translate` goes through its whole table for each letter, so it gets only what matters.
        letters = set(unicodedata.normalize("NFD", part))
        needed = {old: new for old, new in folding.replacements().items() if letters & set(new)}
        return sa.func.strpos(_folded(value, needed), raw(part)) > 0

    def rounded_down(self, subject: Property, width: float) -> Expression:
        column = raw(subject.column)
        if subject.kind.family == "float":
            return raw(sa.func.floor(column.op("/")(raw(float(width))))) * raw(float(width))
        step = raw(Decimal(str(width)))
        number = raw(sa.cast(column, sa.Numeric))
        return number - sa.func.mod(raw(sa.func.mod(number, step)) + step, step)

    def period_start(self, subject: Property, period: Period) -> Expression:
        moment = sa.cast(subject.column, sa.DateTime)
        if period.unit not in SECONDS_IN:
            return sa.func.date_trunc(period.unit.removesuffix("s"), moment)
        stride = timedelta(seconds=SECONDS_IN[period.unit]) * period.length
        return sa.func.date_bin(raw(stride), moment, raw(datetime(1970, 1, 1)))

    def counting_to(self, count: int) -> Expression:
        return sa.func.generate_series(0, count - 1).table_valued("value").render_derived().c.value

    def _sequence_of(self, key: Property, connection: sa.Connection) -> str:
        """Return the name of the sequence that generates a key."""
        names = self.engine.dialect.identifier_preparer
        column = key.column
        declared = column.default if isinstance(column.default, sa.Sequence) else None
        given = {
            "table": names.format_table(column.table),
            "column": column.name,
            "declared": names.format_sequence(declared) if declared else None,
        }
        if (sequence := connection.scalar(_SEQUENCE, given)) is None:
            raise InvalidEdits(f"The database generates no value for {key}. Give create() a key.")
        return str(sequence)


def _folded(value: Expression, replacements: dict[str, str]) -> Expression:
    """Return SQL that takes the steps of `folding.folded`, and skips them for ASCII text."""
    text = sa.cast(value, sa.Text).collate("C")
    decomposed = sa.func.normalize(text, sa.literal_column("NFKD"))
    plain = sa.func.lower(sa.func.regexp_replace(decomposed, folding.IGNORED, "", "g"))
    singles = {old: new for old, new in replacements.items() if len(new) == 1 and not old.isascii()}
    plain = sa.func.translate(plain, "".join(singles), "".join(singles.values()))
    for old, new in replacements.items():
        if len(new) > 1:
            plain = sa.func.replace(plain, old, new)
    is_ascii = sa.func.octet_length(text) == sa.func.length(text)
    return raw(sa.case((is_ascii, sa.func.lower(text)), else_=sa.func.normalize(plain)))


def _fits(subject: Property, value: object) -> bool:
    """Return whether the property could hold this value."""
    with suppress(InvalidValue):
        return subject.accept(value) is not None
    return False


def _configure(connection: psycopg.Connection[Any], _record: object) -> None:
    connection.execute(_SETTINGS)
    connection.commit()
