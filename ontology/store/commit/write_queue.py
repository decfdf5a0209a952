"""Queues actions that keep conflicting, so that quick actions cannot starve a slow one.

It only makes ontofn's writers fair to each other. No commit's correctness depends on it.
"""

import json
import threading
import time
from collections.abc import Collection
from contextlib import suppress
from typing import Self

import sqlalchemy as sa

from ontology.errors import OntologyError
from ontology.plan import Plan
from ontology.store.db.database import Database
from ontology.store.db.tables import write_queue
from ontology.values import to_record

LEASE_SECONDS = 5
"""The longest that others wait for a ticket whose process has died."""
_MOST_OBJECTS = 100
_LIVE = sa.select(write_queue.c.number, write_queue.c.claims).where(
    write_queue.c.expires > sa.bindparam("now")
)


def claims_of(plan: Plan) -> set[str]:
    """Return a claim on all that a plan reads and writes: `Type key` for an object, or `Type`."""
    claims = writes_of(plan)
    for read in plan.reads:
        is_query = read.select or read.aggregation or len(plan.reads) > _MOST_OBJECTS
        claims |= read.types() if is_query else {f"{read.type} {to_record(read.key)}"}
    return claims


def writes_of(plan: Plan) -> set[str]:
    """Return a claim on each object that a plan writes or, if there are many, on their types."""
    if len(plan.changes) > _MOST_OBJECTS:
        return {each.type for each in plan.changes}
    return {c.type if c.is_link else f"{c.type} {to_record(c.key)}" for c in plan.changes}


class QueueTicket:
    """A place in the queue. It is taken only when needed, and given up when its block ends."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._number: int | None = None
        self._claims: set[str] = set()
        self._done = threading.Event()

    @property
    def is_held(self) -> bool:
        """Whether this ticket has joined the queue."""
        return self._number is not None

    def take(self, claims: Collection[str]) -> None:
        """Join the queue with these claims, and wait for each earlier ticket that overlaps them."""
        if not self._claims.issuperset(claims):
            self._claims.update(claims)
            self._enqueue()
        pause = 0.002
        while self._is_claimed_ahead(self._claims):
            pause = min(pause * 1.3, 0.05)
            time.sleep(pause)

    def wait_for_earlier_claims(self, plan: Plan) -> None:
        """Join the queue and wait, if an earlier ticket claims anything that the plan writes."""
        if self._is_claimed_ahead(writes_of(plan)):
            self.take(claims_of(plan))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        if self._number is not None:
            self._done.set()
            with suppress(OntologyError):  # A ticket that is left behind expires by itself.
                is_over = (write_queue.c.number == self._number) | (
                    write_queue.c.expires < time.time() - 3600
                )
                self._write(write_queue.delete().where(is_over))

    def _enqueue(self) -> None:
        claims = json.dumps(sorted(self._claims))
        if self._number is not None:
            self._write(
                write_queue.update()
                .where(write_queue.c.number == self._number)
                .values(claims=claims)
            )
            return
        entry = write_queue.insert().values(claims=claims, expires=time.time() + LEASE_SECONDS)
        self._number = self._write(entry.returning(write_queue.c.number))
        threading.Thread(target=self._renew, name="ontofn-write-queue", daemon=True).start()

    def _renew(self) -> None:
        """Extend the ticket's lease until the ticket is given up."""
        own = write_queue.update().where(write_queue.c.number == self._number)
        while not self._done.wait(LEASE_SECONDS / 3):
            with suppress(OntologyError):
                self._write(own.values(expires=time.time() + LEASE_SECONDS))

    def _is_claimed_ahead(self, wanted: set[str]) -> bool:
        with self._database.autocommit() as connection:
            rows = connection.execute(_LIVE, {"now": time.time()}).all()
        ahead = [claims for number, claims in rows if self._number is None or number < self._number]
        return any(_overlap(wanted, set(json.loads(claims))) for claims in ahead)

    def _write(self, statement: sa.Executable) -> int | None:
        with self._database.autocommit() as connection, connection.execute(statement) as result:
            return result.scalar() if result.returns_rows else None


def _overlap(ours: set[str], theirs: set[str]) -> bool:
    """Return whether two sets of claims share an object, counting a type as all its objects."""

    def types(claims: set[str]) -> set[str]:
        return {claim.partition(" ")[0] for claim in claims}

    return bool(ours & theirs or ours & types(theirs) or types(ours) & theirs)
