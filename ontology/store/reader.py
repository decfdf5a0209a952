"""The `Backend` on SQL. Every read passes through here."""

from collections.abc import Collection, Generator, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import sqlalchemy as sa

from ontology.client.backend import Backend, Row
from ontology.client.rows import values_from
from ontology.errors import InvalidValue
from ontology.media import Media, PropertySource, UploadSource
from ontology.query.predicates import In
from ontology.query.select import Select
from ontology.schema.model import Schema
from ontology.schema.properties import Property
from ontology.store import history
from ontology.store.blobs import read_blob
from ontology.store.compiler import Compiler
from ontology.store.database import Database
from ontology.store.plan import Values
from ontology.store.uploads import Upload, Uploads

PAGE_ROWS = 2000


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
        with self._connection() as connection:
            parameters = {"key": described.key.operand(key)}
            row = connection.execute(self._compiler.get(described), parameters).first()
        return None if row is None else tuple(row)

    def scan(self, select: Select) -> Generator[Sequence[Row], None, None]:
        statement = self._compiler.select(select)
        with self._connection() as connection, connection.execute(statement) as result:
            for page in result.partitions(PAGE_ROWS):
                yield list(map(tuple, page))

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

    def having(self, subject: Property, values: Collection[Any]) -> Iterator[Values]:
        """Every property of the objects whose `subject` is one of `values`."""
        if not values:
            return
        described = self.schema.types[subject.owner]
        for rows in self.scan(Select(described.name, In(subject.owner, subject.name, (*values,)))):
            yield from values_from(rows, described, self)

    def evaluate(self, expression: sa.ColumnElement[Any]) -> Any:
        """The driver's value for an expression of the schema, such as a default."""
        with self._connection() as connection:
            return connection.scalar(sa.select(sa.type_coerce(expression, sa.types.NullType())))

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
