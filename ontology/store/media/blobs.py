"""Stores the bytes of files once for each SHA-256, in the database or in a blob store.

A file goes to the blob store before the transaction that records it, under a name that is never
used again. Until that transaction, the name is listed as loose. A commit and a prune must each take
the name off that list, so only one of them can get the file.
"""

import hashlib
import secrets
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import UTC, datetime, timedelta

import sqlalchemy as sa
from sqlalchemy.exc import IntegrityError

from ontology.errors import Conflict, StorageError
from ontology.media import File
from ontology.store.db.chunks import MOST_PARAMETERS, chunks
from ontology.store.db.database import Contention, Database
from ontology.store.db.tables import blobs, loose_files
from ontology.uploads import Upload

_ABANDONED_AFTER = timedelta(days=1)
_STORED = sa.select(blobs.c.sha256).where(blobs.c.sha256.in_(sa.bindparam("digests")))
_CONTENT = sa.select(blobs.c.name, blobs.c.content).where(blobs.c.sha256 == sa.bindparam("digest"))
_CLAIM = loose_files.delete().where(
    loose_files.c.name == sa.bindparam("claimed"), loose_files.c.since.is_not(None)
)


class BlobWriter:
    """Stores the uploads of one commit, and remembers across retries what it has sent."""

    def __init__(self, database: Database, uploads: Iterable[Upload]) -> None:
        self._database = database
        self._uploads = {each.file.sha256: each for each in uploads}
        self._sent: dict[str, str] = {}

    def upload_to_blob_store(self) -> None:
        """Put the new files in the blob store, if there is one.

        Call this before the transaction, so that a slow blob store holds no lock.
        """
        blob_store = self._database.blob_store
        if blob_store is None or not self._uploads:
            return
        with self._database.autocommit() as connection:
            wanted = _missing(connection, self._uploads.keys() - self._sent.keys())
            names = {digest: f"{digest[:2]}/{digest}.{secrets.token_hex(6)}" for digest in wanted}
            for name in names.values():
                connection.execute(loose_files.insert(), {"name": name, "since": datetime.now(UTC)})
        for digest, name in names.items():
            blob_store.put(name, self._uploads[digest].read())
            self._sent[digest] = name

    def record(self, connection: sa.Connection) -> None:
        """Add a row for each new file, inside the commit's transaction."""
        for digest in _missing(connection, self._uploads):
            upload = self._uploads[digest]
            name = self._sent.get(digest)
            if (
                self._database.blob_store
                and not connection.execute(_CLAIM, {"claimed": name}).rowcount
            ):
                self._sent.pop(digest, None)
                raise Contention("A file was pruned while it was being stored. Try again.")
            row = {"sha256": digest, "size_bytes": upload.file.size_bytes, "name": name}
            try:
                connection.execute(
                    blobs.insert(), row | {"content": None if name else upload.read()}
                )
            except IntegrityError:
                raise Contention("Another action stored the same file. Try again.") from None


def locate_blob(connection: sa.Connection, file: File) -> bytes | str:
    """Return a file's content if it is in the database, or else its name in the blob store."""
    if (row := connection.execute(_CONTENT, {"digest": file.sha256}).first()) is None:
        raise _lost(file)
    return row.name or bytes(row.content)


def fetch_blob(database: Database, file: File, name: str) -> bytes:
    """Read a file from the blob store. Raise `StorageError` if it is absent or has another hash."""
    if database.blob_store is None:
        raise StorageError(f"{file} is in a media store. Name it, as `media` in ontofn.toml.")
    content = database.blob_store.get(name)
    if content is None or hashlib.sha256(content).hexdigest() != file.sha256:
        raise _lost(file)
    return content


def check_blobs(connection: sa.Connection, files: Sequence[File]) -> None:
    """Raise `Conflict` if one of the files is not stored.

    A file that a plan copies or restores may have been pruned since the plan was made.
    """
    wanted = {file.sha256: file for file in files}
    pruned = next(_missing(connection, wanted), None)
    if pruned is not None:
        raise Conflict.about(f"The file {wanted[pruned]} has been pruned.")


def drop_blobs(connection: sa.Connection, keeping: Collection[str]) -> list[int]:
    """Drop every blob whose digest is not in `keeping`, and return the sizes of those dropped.

    Content in the blob store stays there until `sweep`.
    """
    every = connection.execute(sa.select(blobs.c.sha256, blobs.c.size_bytes, blobs.c.name))
    if unwanted := [row for row in every if row.sha256 not in keeping]:
        each = blobs.delete().where(blobs.c.sha256 == sa.bindparam("digest"))
        connection.execute(each, [{"digest": row.sha256} for row in unwanted])
    if names := [{"name": row.name} for row in unwanted if row.name]:
        connection.execute(loose_files.insert(), names)
    abandoned = loose_files.c.since < datetime.now(UTC) - _ABANDONED_AFTER
    connection.execute(loose_files.update().where(abandoned).values(since=None))
    return [row.size_bytes for row in unwanted]


def sweep(database: Database) -> None:
    """Delete the dropped and abandoned files from the blob store.

    Only names that the database lists are deleted, so nothing else in the blob store is at risk.
    """
    if blob_store := database.blob_store:
        leaving = sa.select(loose_files.c.name).where(loose_files.c.since.is_(None))
        with database.autocommit() as connection:
            for name in connection.scalars(leaving).all():
                blob_store.delete(name)
                connection.execute(loose_files.delete().where(loose_files.c.name == name))


def _missing(connection: sa.Connection, digests: Iterable[str]) -> Iterator[str]:
    """Yield the digests that have no blob."""
    for some in chunks(digests, MOST_PARAMETERS):
        yield from sorted(set(some).difference(connection.scalars(_STORED, {"digests": some})))


def _lost(file: File) -> StorageError:
    return StorageError(
        f"The content of {file} is missing or damaged. Check `media` in ontofn.toml, or restore it "
        "from a backup."
    )
