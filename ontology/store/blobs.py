"""The bytes of files, kept once under their SHA-256."""

from collections.abc import Iterable

import sqlalchemy as sa

from ontology.errors import StorageError
from ontology.media import File
from ontology.store.tables import blobs
from ontology.store.uploads import Upload


def store_blobs(connection: sa.Connection, uploads: Iterable[Upload]) -> None:
    for upload in uploads:
        digest = upload.file.sha256
        if not connection.scalar(sa.select(sa.exists().where(blobs.c.sha256 == digest))):
            connection.execute(blobs.insert(), {"sha256": digest, "content": upload.read()})


def read_blob(connection: sa.Connection, file: File) -> bytes:
    content = connection.scalar(sa.select(blobs.c.content).where(blobs.c.sha256 == file.sha256))
    if content is None:
        raise StorageError(f"The content of {file} is missing. Restore it from a backup.")
    return bytes(content)
