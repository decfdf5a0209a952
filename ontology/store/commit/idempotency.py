"""Keys that make a retried call harmless. Each is stored in the transaction that it stands for."""

import hashlib
import json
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
    """The key has been used, for the same call. `id` is its action's or proposal's, if any."""

    def __init__(self, id: str | None, output: str, warnings: list[str]) -> None:
        self.id, self.output, self.warnings = id, output, warnings


class IdempotencyGuard(Protocol):
    """Something that only one commit can use up."""

    @property
    def fingerprint(self) -> str: ...

    def check_unused(self, connection: sa.Connection) -> None:
        """Raises `AlreadyDone`."""

    def spend(self, connection: sa.Connection, id: str | None, plan: Plan) -> None: ...


@dataclass(frozen=True)
class IdempotencyKey:
    user: str
    text: str
    fingerprint: str

    @classmethod
    def of(cls, text: object, user: str | None, action: str, parameters: object) -> Self:
        """`parameters` are JSON data."""
        if not (isinstance(text, str) and 0 < len(text) <= _LONGEST and text.isprintable()):
            raise InvalidValue(
                f"An idempotency key is text of 1 to {_LONGEST} characters, not {brief(text)}."
            )
        call = json.dumps([action, json.loads(json.dumps(parameters))], sort_keys=True)
        return cls(user or "", text, hashlib.sha256(call.encode()).hexdigest())

    def check_unused(self, connection: sa.Connection) -> None:
        own = sa.select(keys).where(keys.c.user == self.user, keys.c.key == self.text)
        if (used := connection.execute(own).first()) is None:
            return
        if used.fingerprint != self.fingerprint:
            raise Refused(
                f"The idempotency key {brief(self.text)} was used for another action or other "
                "parameters. Nothing was changed. Use a new key for a new request."
            )
        raise AlreadyDone(used.id, *json.loads(used.remarks))

    def spend(self, connection: sa.Connection, id: str | None, plan: Plan) -> None:
        remarks = ("", []) if id else (plan.output, plan.warnings)  # Else the record has them.
        values = {"user": self.user, "key": self.text, "fingerprint": self.fingerprint, "id": id}
        values |= {"remarks": json.dumps(remarks)}
        try:
            connection.execute(keys.insert().values(**values, used_at=datetime.now(UTC)))
        except IntegrityError:
            raise Contention("Another call with this key got in first. Try again.") from None
