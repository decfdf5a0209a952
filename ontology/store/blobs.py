"""The bytes of files, kept once under their SHA-256."""

from collections.abc import Iterable, Sequence

import sqlalchemy as sa
from sqlalchemy.exc import IntegrityError

from ontology.errors import Conflict, StorageError
from ontology.media import File
from ontology.store.database import Contention
from ontology.store.tables import blobs
from ontology.store.uploads import Upload


def store_blobs(connection: sa.Connection, uploads: Iterable[Upload]) -> None:
    for upload in uploads:
        digest = upload.file.sha256
        if not connection.scalar(sa.select(sa.exists().where(blobs.c.sha256 == digest))):
            try:
                connection.execute(blobs.insert(), {"sha256": digest, "content": upload.read()})
            except IntegrityError:
                raise Contention("Another action stored the same file. Try again.") from None


def read_blob(connection: sa.Connection, file: File) -> bytes:
    content = connection.scalar(sa.select(blobs.c.content).where(blobs.c.sha256 == file.sha256))
    if content is None:
        raise StorageError(f"The content of {file} is missing. Restore it from a backup.")
    return bytes(content)


def check_blobs(connection: sa.Connection, files: Sequence[File]) -> None:
    """A file that is copied or restored may have been pruned since its plan was made."""
    for start in range(0, len(files), 5000):
        wanted = {file.sha256: file for file in files[start : start + 5000]}
        stored = connection.scalars(sa.select(blobs.c.sha256).where(blobs.c.sha256.in_(wanted)))
        for digest in wanted.keys() - set(stored):
            raise Conflict.about(f"The file {wanted[digest]} has been pruned.")
