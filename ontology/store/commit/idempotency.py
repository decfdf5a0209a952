"""Idempotency keys, which make a retry harmless. A key is stored in its call's own transaction."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Protocol, Self

import sqlalchemy as sa
from sqlalchemy.exc import IntegrityError

from ontology.errors import InvalidValue, Refused, brief
from ontology.plan import Plan
from ontology.store.db.database import Contention
from ontology.store.db.tables import idempotency_keys as keys

_LONGEST = 255


class AlreadyDone(Exception):
    """The same call has already used this key. `id` is that call's action or proposal, if any."""

    def __init__(self, id: str | None, output: str, warnings: list[str]) -> None:
        self.id = id
        self.output = output
        self.warnings = warnings


class IdempotencyGuard(Protocol):
    """Something that only one commit can spend: an idempotency key, or an item of a batch."""

    @property
    def fingerprint(self) -> str:
        """Text that is equal for two attempts at the same call."""

    def check_unused(self, connection: sa.Connection) -> None:
        """Raise `AlreadyDone` if an earlier commit has spent this guard."""

    def spend(self, connection: sa.Connection, id: str | None, plan: Plan) -> None:
        """Record, in the commit's transaction, that the action with this id spent the guard."""


def check_key_text(text: object) -> str:
    """Return the text, or raise `InvalidValue` if it cannot be an idempotency key."""
    if not (isinstance(text, str) and 0 < len(text) <= _LONGEST and text.isprintable()):
        raise InvalidValue(
            f"An idempotency key must be text of 1 to {_LONGEST} characters, not {brief(text)}."
        )
    return text


@dataclass(frozen=True)
class IdempotencyKey:
    """A key that a user chose, with the digests of the call that it stands for."""

    user: str
    text: str
    digests: tuple[str, ...]
    """A retry is the same call if it shares any of them."""

    @classmethod
    def of(cls, text: object, user: str | None, action: str, identities: Sequence[object]) -> Self:
        """Return the key for a call. Each of `identities` describes its parameters as JSON data."""
        digests = dict.fromkeys(_digest(action, each) for each in identities)
        return cls(user or "", check_key_text(text), tuple(digests))

    @property
    def fingerprint(self) -> str:
        return self.digests[0]

    def check_unused(self, connection: sa.Connection) -> None:
        own = sa.select(keys).where(keys.c.user == self.user, keys.c.key == self.text)
        if (used := connection.execute(own).first()) is None:
            return
        if set(used.fingerprint.split()).isdisjoint(self.digests):
            raise Refused(
                f"The idempotency key {brief(self.text)} was used for another action or other "
                "parameters. Nothing was changed. Use a new key for a new request."
            )
        raise AlreadyDone(used.id, *json.loads(used.remarks))

    def spend(self, connection: sa.Connection, id: str | None, plan: Plan) -> None:
        # An action's own record has its output and warnings. An unchanged call has no record.
        remarks = ("", []) if id else (plan.output, plan.warnings)
        row = {
            "user": self.user,
            "key": self.text,
            "fingerprint": " ".join(self.digests),
            "id": id,
            "remarks": json.dumps(remarks),
            "used_at": datetime.now(UTC),
        }
        try:
            connection.execute(keys.insert().values(row))
        except IntegrityError:
            raise Contention("Another call with this key got in first. Try again.") from None


def _digest(action: str, parameters: object) -> str:
    # The round trip turns the keys of dicts into text, so that they can be sorted.
    call = json.dumps([action, json.loads(json.dumps(parameters))], sort_keys=True)
    return hashlib.sha256(call.encode()).hexdigest()
