"""The dialect for SQLite."""

import errno
import json
import os
import re
import sqlite3
import threading
from collections.abc import Sequence
from contextlib import closing
from itertools import groupby
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from pydantic_core import from_json
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.pool import ConnectionPoolEntry
from sqlalchemy.sql.compiler import DDLCompiler
from sqlalchemy.types import TypeEngine

from ontology.disk import is_full
from ontology.errors import ProjectError
from ontology.query.aggregation import Period
from ontology.schema.columns import ExactDecimal, UtcTimestamp
from ontology.schema.properties import Property
from ontology.store.db import sqlite_files, sqlite_functions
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

_SELECT = sa.sql.operators.custom_op[Any]("SELECT")  # Much quicker to build than a `sa.select`.
_LOCK_WAIT_SECONDS = 30
_PAGES_PER_BACKUP_STEP = 1024
_FOREIGN_KEYS = """
    SELECT name, id, "from", "table", "to", on_delete
    FROM sqlite_master, pragma_foreign_key_list(name) WHERE type = 'table'
    ORDER BY name, id DESC, seq
"""


class Sqlite(Dialect):
    """A SQLite file in WAL mode. Readers see snapshots, and one writer at a time holds the lock."""

    driver_error = sqlite3.Error
    placeholder = "?"

    def __init__(self, url: sa.URL, own_tables: bool) -> None:
        if not url.database or url.database == ":memory:":
            raise ProjectError("A SQLite database must be a file: write sqlite:///ontofn.db.")
        if not (folder := Path(url.database).parent).is_dir():
            raise ProjectError(f"The database {url.database} needs the folder {folder}. Create it.")
        if not own_tables and not Path(url.database).is_file():
            raise ProjectError(f"There is no database at {url.database}. Correct the path.")
        self.own_tables = own_tables
        self._path = Path(os.path.realpath(url.database))
        self._watcher: sqlite3.Connection | None = None
        self._watching = threading.Lock()
        self.engine = sa.create_engine(
            url,
            # The driver's own transactions start only at a write, and so give no snapshot.
            connect_args={"isolation_level": None, "timeout": _LOCK_WAIT_SECONDS},
            **ENGINE_OPTIONS,
        )
        sa.event.listen(self.engine, "do_connect", self._connect_for_pool)
        sa.event.listen(self.engine, "checkin", _discard_if_read_only)

    def among_many(self, value: Expression) -> Expression:
        """Return the value as `(SELECT ?)`.

        SQLite compares each plain constant with all those before it, which takes quadratic time.
        """
        return sa.Grouping(sa.UnaryExpression(value, operator=_SELECT, type_=value.type))

    def normalized(self, column: str, column_type: TypeEngine[Any]) -> str:
        is_foreign_time = not self.own_tables and isinstance(column_type, UtcTimestamp)
        return f"ontofn_instant({column})" if is_foreign_time else column

    def begin_read(self, connection: sa.Connection) -> None:
        connection.exec_driver_sql("BEGIN")
        # The snapshot is taken at the first read.
        connection.exec_driver_sql("PRAGMA schema_version").all()

    def begin_write(self, connection: sa.Connection) -> None:
        connection.exec_driver_sql("BEGIN IMMEDIATE")
        connection.exec_driver_sql("PRAGMA defer_foreign_keys = ON")

    def begin_changing_tables(self, connection: sa.Connection) -> None:
        # With foreign keys on, dropping a table would cascade to the rows that refer to it.
        connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
        connection.exec_driver_sql("BEGIN IMMEDIATE")

    def foreign_keys(self, connection: sa.Connection) -> list[ForeignKey]:
        """Ask SQLite itself, as SQLAlchemy misses an ON DELETE that is written beside a column."""
        keys = []
        for _, group in groupby(connection.exec_driver_sql(_FOREIGN_KEYS), lambda row: row[:2]):
            table, _, own, target, theirs, rule = zip(*group, strict=True)
            target_columns = tuple(name for name in theirs if name)
            keys.append(ForeignKey(None, table[0], own, target[0], target_columns, rule[0]))
        return keys

    def version(self) -> object:
        """Return `data_version` from a connection that never writes, and so sees every commit."""
        with self._watching:
            try:
                if self._watcher is None and sqlite_files.is_writable(self._path):
                    self._watcher = sqlite3.connect(
                        self._path, _LOCK_WAIT_SECONDS, check_same_thread=False
                    )
                if self._watcher is None:
                    return None
                return self._watcher, self._watcher.execute("PRAGMA data_version").fetchone()
            except sqlite3.OperationalError:  # With no version, a commit checks every read.
                return None

    def back_up(self, path: Path) -> None:
        with closing(self._connect(timeout=_LOCK_WAIT_SECONDS, isolation_level=None)) as source:
            # Without a snapshot, each commit by another program would restart the copy.
            source.execute("BEGIN")
            source.execute("PRAGMA schema_version").fetchall()
            try:
                _copy_pages(source, path)
            except sqlite3.Error as error:
                if failure := _as_write_failure(error):
                    raise failure from None
                raise
            finally:
                for suffix in sqlite_files.SIDE_FILE_SUFFIXES:
                    Path(f"{path}{suffix}").unlink(missing_ok=True)

    def close(self) -> None:
        with self._watching:
            if self._watcher is not None:
                self._watcher.close()
                self._watcher = None
        super().close()

    def _connect_for_pool(
        self, _dialect: object, _entry: object, _arguments: object, options: dict[str, Any]
    ) -> sqlite3.Connection:
        return self._connect(**options)

    def _connect(self, **options: Any) -> sqlite3.Connection:
        """Open a connection, which can only read if the database is read-only or its disk full."""
        connection = None
        if sqlite_files.is_writable(self._path):
            connection = self._connect_for_writing(options)
        if connection is None:
            connection = sqlite_files.connect_read_only(self._path, _LOCK_WAIT_SECONDS)
        sqlite_functions.install(connection)
        return connection

    def _connect_for_writing(self, options: dict[str, Any]) -> sqlite3.Connection | None:
        """Return None if the disk has no space for the WAL files."""
        connection: sqlite3.Connection = sqlite3.connect(self._path, **options)
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            connection.execute("PRAGMA synchronous = FULL")
            connection.execute("PRAGMA foreign_keys = ON")
        except sqlite3.Error:
            is_disk_full = is_full(self._path.parent)
            connection.close()
            if is_disk_full:
                return None
            raise
        return connection

    def append(self, connection: sa.Connection, target: str, rows: Rows) -> None:
        values = ", ".join("?" * len(rows[0]))
        connection.exec_driver_sql(f"INSERT INTO {target} VALUES ({values})", list(rows))

    def check_deferred(self, connection: sa.Connection) -> None:
        """Do nothing: only foreign keys can be deferred, and the store has checked those itself."""

    def reason(self, error: Exception) -> str:
        return str(error)

    def explain_storage_failure(self, error: Exception) -> str | None:
        return sqlite_files.explain_failure(error, self._path)

    def constraint_in(self, error: Exception, table: sa.Table) -> str | None:
        kind = getattr(error, "sqlite_errorname", "").removeprefix("SQLITE_CONSTRAINT_")
        subject = str(error).partition(": ")[2].replace(f"{table.name}.", "")
        return {
            "UNIQUE": f"the unique constraint on {subject}",
            "PRIMARYKEY": f"the unique constraint on {subject}",
            "CHECK": f"the check constraint {subject}",
            "NOTNULL": f"the rule that {subject} is required",
        }.get(kind)

    def interrupt(self, driver_connection: sqlite3.Connection) -> None:
        driver_connection.interrupt()

    def is_contention(self, error: Exception) -> bool:
        return False  # A writer waits for the lock instead.

    def next_keys(
        self, connection: sa.Connection, key: Property, count: int, above: int, *, spend: bool
    ) -> Sequence[int]:
        if sa.inspect(connection).has_table("sqlite_sequence"):
            query = "SELECT seq FROM sqlite_sequence WHERE name = ?"
            used = connection.exec_driver_sql(query, (key.column.table.name,)).scalar()
            above = max(above, used or 0)
        return range(above + 1, above + 1 + count)

    def equatable(self, subject: Property) -> Expression:
        column = raw(subject.column)
        match subject.kind.family:
            case "decimal":
                return _as_decimal(column)
            case "text":
                return column.collate("BINARY")
            case "timestamp" if not self.own_tables:
                return raw(sa.func.ontofn_instant(column))
            case "date" if not self.own_tables:
                return raw(sa.func.substr(column, 1, 10))
        return column

    sortable = equatable

    def is_among(self, text: Expression, texts: Sequence[str]) -> Clause:
        return text.in_(sa.select(sa.func.json_each(json.dumps(texts)).table_valued("value")))

    def is_in(self, subject: Property, values: Sequence[Any]) -> Clause:
        """Bind the values as one JSON array, since SQLite limits a statement's parameters."""
        if len(values) == 1:  # The commonest case, and much quicker to build.
            return self.equatable(subject) == self.literal(subject, values[0])
        # Floats go in hexadecimal, since SQLite does not read every decimal float exactly.
        is_float = subject.kind.family == "float"
        array = [each.hex() for each in values] if is_float else self.encoded(subject, values)
        member = sa.func.json_each(json.dumps(array)).table_valued("value").c.value
        members = sa.select(sa.func.ontofn_float(member) if is_float else member)
        return self.equatable(subject).in_(members)

    def elements(self, array: Property) -> Expression:
        element = raw(sa.func.json_each(array.column).table_valued("value").c.value)
        return _as_decimal(element) if array.element().kind.family == "decimal" else element

    def element_literal(self, array: Property, value: object) -> Expression:
        if array.element().kind.family == "float":  # Read from text, just as the elements are.
            return raw(sa.func.json_extract(to_wire(value).decode(), "$"))
        return raw(from_json(to_wire(value)))

    def total(self, subject: Property) -> Expression:
        column = raw(subject.column)
        if subject.kind.family == "decimal":
            return sa.func.ontofn_sum(column)
        if subject.kind.family == "float":
            return sa.func.sum(column)
        # Add the high and low 32 bits apart: sum() fails on overflow, and total() rounds.
        high = sa.func.sum(column.op("/")(2**32))
        low = sa.func.sum(column.op("%")(2**32))
        return raw(raw(high) * 2.0**32 + raw(low))

    def percentile(self, subject: Property, fraction: float) -> Expression:
        return sa.func.ontofn_percentile(raw(subject.column), fraction)

    def fits(self, text: Expression, pattern: str) -> Clause:
        return sa.func.ontofn_fits(pattern, text, type_=sa.Boolean)

    def folded(self, value: Expression) -> Expression:
        text = sa.cast(value, sa.Text)
        is_ascii = sa.func.length(text) == sa.func.length(sa.cast(text, sa.LargeBinary))
        # Calling Python for every row would take several times as long.
        plain = sa.case(
            (is_ascii | text.is_(None), sa.func.lower(text)), else_=sa.func.ontofn_folded(text)
        )
        return raw(plain).collate("BINARY")

    def contains_folded(self, value: Expression, part: str) -> Clause:
        return sa.func.instr(self.folded(value), raw(part)) > 0

    def rounded_down(self, subject: Property, width: float) -> Expression:
        return sa.func.ontofn_round_down(raw(subject.column), raw(width))

    def period_start(self, subject: Property, period: Period) -> Expression:
        return sa.func.ontofn_period(raw(subject.column), period.unit, period.length)

    def counting_to(self, count: int) -> Expression:
        return sa.func.json_each(json.dumps(list(range(count)))).table_valued("value").c.value


def _as_decimal(text: Expression) -> Expression:
    """Make text that holds a decimal compare and sort as a number."""
    return raw(sa.cast(text, sa.Text).collate("ontofn_decimal"))


def _discard_if_read_only(connection: object, entry: ConnectionPoolEntry) -> None:
    if isinstance(connection, sqlite_files.ReadOnlyConnection):
        entry.invalidate()


def _copy_pages(source: sqlite3.Connection, path: Path) -> None:
    with closing(sqlite3.connect(path)) as target:
        # Python handles a signal only between steps, when `progress` is called.
        source.backup(target, pages=_PAGES_PER_BACKUP_STEP, progress=lambda *_counts: None)
        target.execute("PRAGMA journal_mode = DELETE")  # So that the backup is a single file.


def _as_write_failure(error: sqlite3.Error) -> OSError | None:
    """Return the error as an `OSError` if it came from writing a backup, not from reading."""
    code = getattr(error, "sqlite_errorname", "").removeprefix("SQLITE_")
    if code in ("FULL", "IOERR_SHMSIZE"):
        return OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    if code.startswith(("IOERR", "CANTOPEN", "READONLY")) and not code.endswith("_READ"):
        reason = "The disk refused. Check its space, your quota, and any limit on the size of files"
        return OSError(errno.EIO, reason)
    return None


@compiles(sa.CheckConstraint, "sqlite")
def _check_on_numbers(check: sa.CheckConstraint, compiler: DDLCompiler, **options: Any) -> str:
    """Compile a CHECK so that it casts decimal columns to numbers.

    They hold text, in which 99 is more than 100.
    """
    parent = check.parent.table if isinstance(check.parent, sa.Column) else check.parent
    decimals = {each.name.lower() for each in parent.columns if isinstance(each.type, ExactDecimal)}

    def as_number(token: re.Match[str]) -> str:
        is_decimal = token[0].strip('"').lower() in decimals
        return f"CAST({token[0]} AS NUMERIC)" if is_decimal else token[0]

    name, keyword, condition = compiler.visit_check_constraint(check, **options).partition(
        "CHECK ("
    )
    return f"{name}{keyword}" + re.sub(r"""'[^']*'|"[^"]*"|\w+\(?""", as_number, condition)
