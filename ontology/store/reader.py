"""The `Backend` on SQL. Every read passes through here."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from typing import Any

import sqlalchemy as sa

from ontology.client.backend import Backend, Row
from ontology.client.rows import values_from
from ontology.errors import InvalidValue, LimitExceeded
from ontology.media import Media, PropertySource, UploadSource
from ontology.query.aggregation import Aggregation, Figures
from ontology.query.select import Select
from ontology.schema.links import Link
from ontology.schema.model import Schema, TypeSchema
from ontology.schema.properties import Property
from ontology.store import history
from ontology.store.aggregating import Aggregator
from ontology.store.blobs import read_blob
from ontology.store.compiler import Compiler, Statement
from ontology.store.database import Database
from ontology.store.dialect import raw
from ontology.store.plan import Values
from ontology.store.uploads import Upload, Uploads
from ontology.values import NewKey

PAGE_ROWS = 2000
_KEYS_PER_QUERY = 20_000


class Reader(Backend):
    """Reads the latest data or, while it is pinned to a transaction, what that one sees."""

    def __init__(self, schema: Schema, database: Database, uploads: Uploads) -> None:
        super().__init__(schema)
        self.uploads = uploads
        self._database = database
        self._compiler = Compiler(schema, database.dialect)
        self._pinned: sa.Connection | None = None

    @contextmanager
    def pinned_to(self, connection: sa.Connection) -> Iterator[None]:
        self._pinned = connection
        try:
            yield
        finally:
            self._pinned = None

    def get(self, type_name: str, key: Any) -> Row | None:
        described = self.schema.type_named(type_name)
        lookup = _lookup(described, self.schema, self._database)
        if self._pinned is not None:
            return lookup(self._pinned, key)
        with self._database.reading() as connection:
            return lookup(connection, key)

    def scan(self, select: Select) -> Generator[Sequence[Row], None, None]:
        with _nesting_limit():
            statement = self._compiler.select(select)
        if select.limit is None or select.limit > PAGE_ROWS:
            statement = statement.execution_options(stream_results=True)
        with (
            self._connection() as connection,
            _nesting_limit(),
            connection.execute(statement) as result,
        ):
            # The first page drains SQLAlchemy's buffer. Its rows cost more than the driver's.
            page: Sequence[Row] = list(map(tuple, result.fetchmany(PAGE_ROWS)))
            yield page
            while len(page) == PAGE_ROWS:
                yield (page := result.cursor.fetchmany(PAGE_ROWS))

    def aggregate(self, request: Aggregation) -> Figures:
        described = self.schema.type_named(request.type)
        with self._connection() as connection, _nesting_limit():
            aggregator = Aggregator(described, self._compiler, self._database.dialect, connection)
            return aggregator.figures(request)

    def read_media(self, media: Media) -> bytes:
        if upload := self.trace(media):
            return upload.read()
        with self._connection() as connection:
            return read_blob(connection, media.file)

    def upload(self, body: bytes, filename: str) -> Media:
        upload = self.uploads.add(body, filename)
        return Media(upload.source, upload.file, self)

    def trace(self, media: Media) -> Upload | None:
        """Check that a file is where its reference says. Returns the upload, if it is one."""
        if isinstance(media.source, UploadSource):
            upload = self.uploads.find(media.source)
            if upload and upload.file == media.file:
                return upload
        elif self._holds(media.source, media):
            return None
        raise InvalidValue(
            f"The reference to {media.file} leads to no file. An upload lasts only for the call "
            "that made it: upload and assign it in the same call."
        )

    def having(
        self, subject: Property, values: Iterable[Any], wanted: Iterable[str] | None = None
    ) -> Iterator[Values]:
        """The objects whose `subject` is one of `values`: whole, or their key and `wanted`."""
        described = self.schema.types[subject.owner]
        names = None if wanted is None else tuple(sorted({described.key.name, *wanted}))
        for rows in self._matching(self._compiler.rows(described, names), subject, values):
            yield from values_from(rows, described, self, names)

    def existing(self, described: TypeSchema, keys: Iterable[Any]) -> set[Any]:
        return {row[described.key.name] for row in self.having(described.key, keys, ())}

    def pairs(
        self, link: Link, sources: Iterable[Any], targets: Iterable[Any] = ()
    ) -> Iterator[tuple[Any, Any]]:
        """The stored pairs of a many-to-many link that have one of these keys at that end."""
        source = replace(link.source.key, column=link.source_column)
        target = replace(link.target.key, column=link.target_column)
        statement = sa.select(raw(source.column), raw(target.column))
        for end, keys in ((source, sources), (target, targets)):
            for rows in self._matching(statement, end, keys):
                yield from ((source.kind.decode(a), target.kind.decode(b)) for a, b in rows)

    def evaluate(self, expression: sa.ColumnElement[Any]) -> Any:
        """The driver's value for an expression of the schema, such as a default."""
        with self._connection() as connection:
            return connection.scalar(sa.select(raw(expression)))

    def _matching(
        self, statement: Statement, subject: Property, values: Iterable[Any]
    ) -> Iterator[Sequence[Row]]:
        known = (each for each in values if not isinstance(each, NewKey))
        while batch := list(islice(known, _KEYS_PER_QUERY)):
            narrowed = statement.where(self._database.dialect.is_in(subject, batch))
            with self._connection() as connection, connection.execute(narrowed) as result:
                rows = result.cursor.fetchall()
            yield rows

    def _holds(self, source: PropertySource, media: Media) -> bool:
        described = self.schema.type_named(source.type)
        name = described.property_named(source.property).name
        holder = self.load(described, source.key)
        if holder is not None and getattr(holder, name) == media:
            return True
        with self._connection() as connection:
            return history.once_held(connection, source, media.file)

    @contextmanager
    def _connection(self) -> Iterator[sa.Connection]:
        if self._pinned is None:
            with self._database.reading() as connection:
                yield connection
        else:
            with self._database.translating():
                yield self._pinned


@lru_cache(maxsize=1024)
def _lookup(
    described: TypeSchema, schema: Schema, database: Database
) -> Callable[[sa.Connection, Any], Row | None]:
    """Finds one object, on the driver itself and with SQL made once: functions loop over this."""
    dialect, key = database.dialect, described.key
    options = {"dialect": dialect.engine.dialect, "compile_kwargs": {"literal_binds": True}}
    rows = Compiler(schema, dialect).rows(described)
    select, column = (each.compile(**options) for each in (rows, dialect.equatable(key)))  # type: ignore[arg-type]
    statement = f"{select} WHERE {column} = {dialect.placeholder}"
    encode = dialect.encoder(key.column.type) or (lambda value: value)

    def lookup(connection: sa.Connection, given: Any) -> Any:
        driver: Any = connection.connection.driver_connection
        try:
            return driver.execute(statement, [encode(key.operand(given))]).fetchone()
        except dialect.driver_error as error:
            raise database.translated(error) from error

    return lookup


@contextmanager
def _nesting_limit() -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise LimitExceeded("The query is nested too deeply. Simplify it, or use in_().") from None
