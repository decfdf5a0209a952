"""The `Backend` that reads from the database. Every read of objects passes through here."""

import secrets
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

import sqlalchemy as sa

from ontology.client.backend import Backend, Row
from ontology.client.rows import values_from
from ontology.errors import InvalidValue
from ontology.media import File, Media, PropertySource, UploadSource
from ontology.notices import collect_or_warn, no_access_notice
from ontology.plan import Values
from ontology.query.aggregation import Aggregation, AggregationResult
from ontology.query.predicates import Predicate, reached_types
from ontology.query.select import Select
from ontology.reads import SMALLEST_PAGE, Pages, Reads
from ontology.schema.access import NOTHING, OWNER, Access, User
from ontology.schema.links import Link
from ontology.schema.model import Schema, TypeSchema
from ontology.schema.properties import Property
from ontology.store.db.chunks import chunks
from ontology.store.db.database import Database
from ontology.store.db.dialect import raw
from ontology.store.media.blobs import fetch_blob, locate_blob
from ontology.store.media.staging import staged_file
from ontology.store.read.aggregation import Aggregator
from ontology.store.read.compiler import Compiler, Statement
from ontology.store.read.inputs import FilesRead
from ontology.store.read.lookup import Lookup, lookup_for
from ontology.store.records import history
from ontology.store.search.file_search import FileSearch
from ontology.store.search.holders import Holders
from ontology.store.search.searcher import Searcher
from ontology.store.search.searches import searches_in
from ontology.uploads import Upload, Uploads
from ontology.values import NewKey

_LARGEST_PAGE = 2000
_PAGE_BYTES = 4 * 2**20
_KEYS_PER_QUERY = 20_000


class Reader(Backend):
    """Reads the data as one user.

    While it is pinned to a transaction it is a snapshot, and sees what that transaction sees.
    Otherwise each read sees the latest data.
    """

    def __init__(
        self,
        schema: Schema,
        database: Database,
        uploads: Uploads,
        user: User | None = None,
        file_search: FileSearch | None = None,
    ) -> None:
        super().__init__(schema)
        self.uploads = uploads
        self._database = database
        self.reads: Reads | None = None
        """Where the queries are recorded, if a commit is to check their answers."""
        self.version: object = None
        """The dialect's token for the data as they were when the snapshot was taken."""
        self.inputs = FilesRead()
        """The files that a snapshot has read, from which its uploads may derive."""
        self._user = user
        self.notices: list[str] = []
        """What this snapshot's queries have missed, for lack of a grant or of a readable file."""
        self.may_save_texts = False
        """Whether a search may write to the index while this is pinned. A commit's may not."""
        self.file_search = file_search.through(database) if file_search else None
        self._interrupted = threading.Event()
        self._pinned: sa.Connection | None = None
        self._pinned_compiler: Compiler | None = None
        self._lookups: dict[TypeSchema, Lookup] = {}

    @property
    def access(self) -> Access:
        """What the user's grants allow."""
        return self._compiler.access

    @contextmanager
    def pinned_to(self, connection: sa.Connection) -> Iterator[None]:
        """Read through this connection, and so in its transaction, until the block ends."""
        self._pinned_compiler = self._compiler
        self._pinned = connection
        try:
            yield
        finally:
            self._pinned = self._pinned_compiler = None

    @contextmanager
    def as_user(self, user: User | None) -> Iterator["Reader"]:
        """Yield a reader of the same snapshot, with another user's grants."""
        other = Reader(self.schema, self._database, self.uploads, user, self.file_search)
        with self._connection() as connection, other.pinned_to(connection):
            yield other

    def interrupt(self) -> None:
        if self._pinned is not None:
            self._interrupted.set()
            self._database.dialect.interrupt(self._pinned.connection.driver_connection)

    def get(self, type_name: str, key: Any) -> Row | None:
        type_schema = self.schema.type_named(type_name)
        if self._user:
            self._note_missing_grants(self._user, [type_name])
        if self._pinned is None:
            with self._database.reading() as connection:
                return lookup_for(type_schema, self._compiler, self._database)(connection, key)
        if type_schema not in self._lookups:
            self._lookups[type_schema] = lookup_for(type_schema, self._compiler, self._database)
        row = self._lookups[type_schema](self._pinned, key)
        if self.reads is not None:
            self.reads.add_get(type_name, type_schema.key.operand(key), row)
        return row

    def scan(self, select: Select) -> Pages:
        pages = self._pages(select)
        return pages if self.reads is None else self.reads.recording(select, pages)

    def _pages(self, select: Select) -> Pages:
        """Run a query, and yield its rows a page at a time."""
        with self._querying(select.type, select.where) as (connection, compiler):
            statement = compiler.select(select)
            if self._user:
                self._note_missing_grants(self._user, [select.type, *reached_types(select.where)])
            if select.limit is None or select.limit > SMALLEST_PAGE:
                statement = statement.execution_options(stream_results=True)
            with connection.execute(statement) as result:
                yield from _pages_of(result)

    def aggregate(self, request: Aggregation) -> AggregationResult:
        type_schema = self.schema.type_named(request.type)
        with self._querying(request.type, request.where) as (connection, compiler):
            aggregator = Aggregator(type_schema, compiler, self._database.dialect, connection)
            result = aggregator.aggregate(request)
        if self._user:
            self._note_missing_grants(self._user, [request.type, *reached_types(request.where)])
        if self.reads is not None:
            self.reads.add_aggregation(request, result)
        return result

    def index_searched_files(self, query: Select | Aggregation) -> None:
        """Index the files that a query's filter searches, without running the query."""
        searches = searches_in(query.where, self.schema.type_named(query.type), self.schema)
        with self._connection() as connection:
            if searcher := self._searcher(connection, self._compiler):
                for search in searches:
                    searcher.index(search)

    @contextmanager
    def _querying(
        self, type_name: str, where: Predicate
    ) -> Iterator[tuple[sa.Connection, Compiler]]:
        """Yield a connection, and a compiler that has the answers to the filter's file searches."""
        compiler = self._compiler
        searches = searches_in(where, self.schema.type_named(type_name), self.schema)
        with self._connection() as connection:
            if searches and (searcher := self._searcher(connection, compiler)):
                compiler = compiler.with_found(searcher.found_keys(searches))
                for notice in searcher.notices:
                    self._note(notice)
            yield connection, compiler

    def _searcher(self, connection: sa.Connection, compiler: Compiler) -> Searcher | None:
        """Return a searcher for one query, or None if this reader cannot search files."""
        if self.file_search is None:
            return None
        self._interrupted.clear()
        return Searcher(
            self.file_search,
            compiler,
            Holders(self.schema, self._database.dialect, connection),
            self._pinned is None or self.may_save_texts,
            self.while_indexing,
            self._interrupted,
        )

    def _note_missing_grants(self, user: User, type_names: list[str]) -> None:
        """Give a notice for each of these types that the user has no grant to read."""
        access = self.access
        for name in type_names:
            if not access.may_read(self.schema.types[name]):
                self._note(no_access_notice(user.name, name))

    def _note(self, notice: str) -> None:
        """Keep a notice for the reply of a snapshot's run. Any other read gives it at once."""
        if self._pinned is None:
            collect_or_warn(notice)
        elif notice not in self.notices:
            self.notices.append(notice)

    def read_media(self, media: Media) -> bytes:
        upload = self.check_source(media)
        if self._pinned is not None and media.source not in self.uploads.own:
            self.inputs.add(media)
        return upload.read() if upload else self._read_blob(media.file)

    def adopt(self, file: File, source: UploadSource | None = None) -> Upload:
        """Return a stored file as an upload that edits may assign.

        The caller must have checked the user's right to the file.
        """
        upload = self.stored(file, source)
        self.uploads.adopted[upload.source] = upload
        return upload

    def stored(self, file: File, source: UploadSource | None = None) -> Upload:
        """Return an `Upload` that reads a stored file, whatever the user's grants."""
        source = source or UploadSource(secrets.token_hex(16))
        return Upload(source, file, partial(self._read_blob, file))

    def upload(self, body: bytes, filename: str) -> Media:
        upload = self.uploads.add(body, filename)
        media = Media(upload.source, upload.file, self)
        if self._pinned is not None:
            self.inputs.add_upload(media)
        return media

    def check_source(self, media: Media) -> Upload | None:
        """Raise `InvalidValue` unless the file is where its reference says, and may be read.

        Return its upload if the reference names an upload, and None if it names a property.
        """
        if isinstance(media.source, UploadSource):
            upload = self.uploads.find(media.source) or self._staged(media.source)
            if upload and upload.file == media.file:
                return upload
        elif self._holds(media.source, media):
            return None
        raise InvalidValue(
            f"The reference to {media.file} leads to no file. An upload lasts only for the call "
            "that made it, or for an hour if it was sent to the server. Upload it again."
        )

    def rows_with_value(
        self, subject: Property, values: Iterable[Any], wanted: Iterable[str] | None = None
    ) -> Iterator[Values]:
        """Yield the values of each object whose property `subject` is one of `values`.

        With `wanted`, only those properties and the key are loaded. Grants are ignored, so this is
        for the store's own use.
        """
        type_schema = self.schema.types[subject.owner]
        names = None if wanted is None else tuple(sorted({type_schema.key.name, *wanted}))
        statement = self._compiler.unbound.rows(type_schema, names)
        for rows in self._matching(statement, subject, values):
            with self._database.translating():  # A damaged value is not for a user to see.
                found = values_from(rows, type_schema, self, names)
            yield from found

    def existing(self, type_schema: TypeSchema, keys: Iterable[Any]) -> set[Any]:
        """Return the keys among `keys` whose objects exist and are visible to the user."""
        return self.keys_where(type_schema, keys, self.access.visible(type_schema))

    def keys_where(
        self, type_schema: TypeSchema, keys: Iterable[Any], grant: Predicate
    ) -> set[Any]:
        """Return the keys among `keys` whose objects match a grant's filter, hidden or not."""
        compiler = self._compiler.unbound
        key = type_schema.key
        statement = compiler.rows(type_schema, [key.name]).where(
            compiler.condition(grant, type_schema)
        )
        chunks_of_rows = self._matching(statement, key, keys)
        return {key.kind.decode(value) for rows in chunks_of_rows for (value,) in rows}

    def link_keys(
        self, link: Link, sources: Iterable[Any], targets: Iterable[Any] = ()
    ) -> Iterator[tuple[Any, Any]]:
        """Yield the source and target keys of a many-to-many link's stored rows.

        A row is yielded if its source is in `sources`, and again if its target is in `targets`.
        """
        source = replace(link.source.key, column=link.source_column)
        target = replace(link.target.key, column=link.target_column)
        statement = sa.select(raw(source.column), raw(target.column))
        for end, keys in ((source, sources), (target, targets)):
            for rows in self._matching(statement, end, keys):
                yield from ((source.kind.decode(a), target.kind.decode(b)) for a, b in rows)

    def evaluate(self, expression: sa.ColumnElement[Any]) -> Any:
        """Return the driver's value for a SQL expression of the schema, such as a default."""
        with self._connection() as connection:
            return connection.scalar(sa.select(raw(expression)))

    def lacks(self, table: sa.Table) -> bool:
        """Return whether this table of ontofn's is missing, as in an old read-only database."""
        return self._database.lacks(table)

    def rows(self, query: sa.Select[*tuple[Any, ...]]) -> Sequence[Any]:
        """Return the rows of a query on ontofn's own tables. No grant applies."""
        with self._connection() as connection:
            return connection.execute(query).all()

    def _staged(self, source: UploadSource) -> Upload | None:
        """Return the upload that this user sent to a server earlier, if it is still kept."""
        with self._connection() as connection:
            file = staged_file(connection, source, self._user)
        return self.stored(file, source) if file else None

    def _read_blob(self, file: File) -> bytes:
        with self._connection() as connection:
            found = locate_blob(connection, file)
        return found if isinstance(found, bytes) else fetch_blob(self._database, file, found)

    def _matching(
        self, statement: Statement, subject: Property, values: Iterable[Any]
    ) -> Iterator[Sequence[Row]]:
        """Yield the statement's rows whose `subject` is one of `values`, a chunk at a time."""
        known = (each for each in values if not isinstance(each, NewKey))
        for chunk in chunks(known, _KEYS_PER_QUERY):
            narrowed = statement.where(self._database.dialect.is_in(subject, chunk))
            with self._connection() as connection, connection.execute(narrowed) as result:
                rows = result.cursor.fetchall()
            yield rows

    def _holds(self, source: PropertySource, media: Media) -> bool:
        """Return whether the user may read this property, and it holds or once held the file."""
        type_schema, name = self.schema.types.get(source.type), source.property
        if type_schema is None or name not in type_schema.properties:
            return False
        readable = self.access.readable(type_schema, name)
        if readable is NOTHING:  # Before the key is checked, whose error would show that it exists.
            return False
        holder = self.load(type_schema, source.key)
        if holder is not None and getattr(holder, name) == media:
            return True
        if self._user:
            keys = [] if holder is None else [holder.get_primary_key()]
            if not self.keys_where(type_schema, keys, readable):
                return False
        with self._connection() as connection:
            return history.was_ever_held(connection, source, media.file)

    @property
    def _compiler(self) -> Compiler:
        """The compiler for this user.

        Outside a transaction it is new each time, since a grant may depend on the date.
        """
        if self._pinned_compiler is not None:
            return self._pinned_compiler
        access = Access(self._user) if self._user else OWNER
        return Compiler(self.schema, self._database.dialect, access)

    @contextmanager
    def _connection(self) -> Iterator[sa.Connection]:
        """Yield the pinned connection, or else a new one. Database errors become ontofn's."""
        if self._pinned is None:
            with self._database.reading() as connection:
                yield connection
        else:
            with self._database.translating():
                yield self._pinned


def _pages_of(result: sa.CursorResult[Any]) -> Iterator[Sequence[Row]]:
    # The first page drains SQLAlchemy's buffer. Its rows cost more than the driver's.
    size = SMALLEST_PAGE
    page: Sequence[Row] = list(map(tuple, result.fetchmany(size)))
    yield page
    while len(page) == size:
        size = _page_size_after(page)
        page = result.cursor.fetchmany(size)
        yield page


def _page_size_after(page: Sequence[Row]) -> int:
    """Return the size of the next page: fewer rows if they are long, to bound memory."""
    sample = page[:: len(page) // 10]
    size = sum(len(value) for row in sample for value in row if isinstance(value, str)) + 1
    return max(SMALLEST_PAGE, min(_LARGEST_PAGE, _PAGE_BYTES * len(sample) // size))
