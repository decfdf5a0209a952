"""Files that a user sends ahead of an action. Only the sender can use them, for an hour."""

import hashlib
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import sqlalchemy as sa
from sqlalchemy.exc import IntegrityError

from ontology.errors import LimitExceeded
from ontology.media import File, UploadSource
from ontology.schema.access import User
from ontology.schema.kinds import MEDIA
from ontology.store.db.database import Contention
from ontology.store.db.ids import is_id
from ontology.store.db.tables import staged_uploads as staged
from ontology.uploads import MB, Upload, UploadLimits
from ontology.values import to_record

_KEPT_FOR = timedelta(hours=1)


def stage(
    connection: sa.Connection, upload: Upload, user: User | None, limits: UploadLimits
) -> None:
    """Record an upload as this user's. Raise `LimitExceeded` if their uploads pass the limit."""
    connection.execute(staged.delete().where(staged.c.id == upload.source.upload))
    waiting = connection.scalar(sa.select(sa.func.sum(staged.c.size_bytes)).where(*_live(user)))
    if (waiting or 0) + upload.file.size_bytes > limits.uploads_mb * MB:
        raise LimitExceeded(
            f"Your uploads of the last hour exceed the limit ([limits] uploads_mb = "
            f"{limits.uploads_mb:g}). Send this one later."
        )
    entry = staged.insert().values(
        id=upload.source.upload,
        user=user.name if user else None,
        file=to_record(upload.file),
        size_bytes=upload.file.size_bytes,
        expires_at=datetime.now(UTC) + _KEPT_FOR,
    )
    try:
        connection.execute(entry)
    except IntegrityError:
        raise Contention("The same file was sent twice at once. Try again.") from None


def with_lasting_id(upload: Upload, user: User | None) -> Upload:
    """Return the upload with an id that depends only on the file and on its sender."""
    identity = to_record([user.name if user else None, upload.file])
    return replace(upload, source=UploadSource(hashlib.sha256(identity.encode()).hexdigest()[:32]))


def staged_file(connection: sa.Connection, source: UploadSource, user: User | None) -> File | None:
    """Return the file of this user's upload, or None if it is unknown, expired or another's."""
    if not is_id(source.upload):
        return None
    own = sa.select(staged.c.file).where(staged.c.id == source.upload, *_live(user))
    found = connection.scalar(own)
    return MEDIA.decode(found) if found else None


def _live(user: User | None) -> list[sa.ColumnElement[bool]]:
    """Return the conditions that select this user's unexpired uploads."""
    return [staged.c.user == (user.name if user else None), staged.c.expires_at > datetime.now(UTC)]
