"""Bearer tokens and console sessions: secrets that stand for a user. Only hashes are stored."""

import hashlib
import secrets
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import sqlalchemy as sa

from ontology.errors import InvalidValue, UnknownName, no_such
from ontology.schema.kinds import TIMESTAMP
from ontology.store.db.database import Database
from ontology.store.db.tables import sessions, tokens

_FIELDS = sa.select(tokens.c.id, tokens.c.user, tokens.c.issued_at, tokens.c.expires_at)
_BY_DIGEST = _FIELDS.where(tokens.c.sha256 == sa.bindparam("digest"))
_SESSION_BY_DIGEST = sa.select(
    sessions.c.token_id, sessions.c.user, sessions.c.issued_at, sessions.c.expires_at
).where(sessions.c.sha256 == sa.bindparam("digest"))
SESSION_LIFETIME = timedelta(hours=12)
_LONGEST_LIFETIME_DAYS = 36_500


@dataclass(frozen=True)
class Token:
    """The record of a token, without its secret."""

    id: str
    user: str | None
    """None for the owner."""
    issued_at: datetime
    expires_at: datetime | None

    @property
    def has_expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= datetime.now(UTC)


@dataclass(frozen=True)
class Tokens:
    """Issues, finds and revokes a project's bearer tokens."""

    database: Database

    def issue(self, user: str | None, days: float | None) -> tuple[Token, str]:
        """Store a new token, and return its record and its secret, which cannot be read again.

        It expires after `days`, or never if that is None.
        """
        now = datetime.now(UTC)
        expires_at = None if days is None else now + _lifetime(days)
        secret = f"ontofn_{secrets.token_urlsafe(32)}"
        token = Token(secrets.token_hex(4), user, now, expires_at)
        with self.database.autocommit() as connection:
            connection.execute(tokens.insert().values(sha256=_digest(secret), **vars(token)))
        return token, secret

    def find(self, secret: str) -> Token | None:
        """Return the token with this secret, or None if it is unknown or has expired.

        Nothing is cached, so a revoked token stops working at once, on every server.
        """
        return _unexpired(self.database, _BY_DIGEST, secret)

    def all(self) -> list[Token]:
        """Return every token, expired or not, the oldest first."""
        with self.database.autocommit() as connection:
            return [_token(*x) for x in connection.execute(_FIELDS.order_by(tokens.c.issued_at))]

    def revoke(self, id: str) -> None:
        """Delete a token and its sessions. Raise `UnknownName` if no token has this id."""
        known = [each.id for each in self.all()]
        if id not in known:
            raise UnknownName(no_such("The project", "token with the id", id, known))
        with self.database.autocommit() as connection:
            connection.execute(tokens.delete().where(tokens.c.id == id))


@dataclass(frozen=True)
class Sessions:
    """The console's sessions, whose secrets a browser holds in place of a token.

    A session ends with its token, if not before.
    """

    database: Database

    def open(self, token: Token | None) -> str:
        """Start a session for a token, or with None for the owner, and return its secret."""
        now = datetime.now(UTC)
        secret = secrets.token_urlsafe(32)
        expires_at = now + SESSION_LIFETIME
        if token and token.expires_at:
            expires_at = min(expires_at, token.expires_at)
        session = sessions.insert().values(
            sha256=_digest(secret),
            token_id=token.id if token else None,
            user=token.user if token else None,
            issued_at=now,
            expires_at=expires_at,
        )
        with self.database.autocommit() as connection:
            connection.execute(sessions.delete().where(sessions.c.expires_at < now))
            connection.execute(session)
        return secret

    def find(self, secret: str) -> Token | None:
        """Return who a session stands for, or None if it is unknown or has expired."""
        return _unexpired(self.database, _SESSION_BY_DIGEST, secret)

    def close(self, secret: str) -> None:
        """End the session with this secret, if there is one."""
        with self.database.autocommit() as connection:
            connection.execute(sessions.delete().where(sessions.c.sha256 == _digest(secret)))


def _lifetime(days: float) -> timedelta:
    is_in_range = 0 < days <= _LONGEST_LIFETIME_DAYS  # NaN is in no range.
    if not is_in_range or timedelta(days) == timedelta(0):
        raise InvalidValue(
            f"A token cannot expire after {days:g} days. Give a number above 0 and at most "
            f"{_LONGEST_LIFETIME_DAYS:,}, or give none for a token that never expires."
        )
    return timedelta(days)


def _unexpired(database: Database, query: sa.Executable, secret: str) -> Token | None:
    with database.autocommit() as connection:
        row = connection.execute(query, {"digest": _digest(secret)}).first()
    if row is None:
        return None
    token = _token(*row)
    return None if token.has_expired else token


def _token(id: str, user: str | None, issued_at: datetime, expires_at: datetime | None) -> Token:
    expiry = TIMESTAMP.decode(expires_at) if expires_at else None
    return Token(id, user, TIMESTAMP.decode(issued_at), expiry)


def _digest(secret: str) -> str:
    """Return a secret's hash. A secret is 256 random bits, so it needs no salt or slow hash."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
