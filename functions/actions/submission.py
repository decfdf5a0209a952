"""Takes a plan to its receipt: reruns it on a conflict, and proposes what needs approval."""

import random
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from functions.actions.rules import Rules
from functions.loading.config import OWNER
from ontology.errors import Cancelled, Conflict, OntologyError, showing_output
from ontology.history.log import Log
from ontology.plan import Plan, Receipt
from ontology.store.commit.idempotency import AlreadyDone, IdempotencyGuard, IdempotencyKey
from ontology.store.commit.transaction import CommitOptions
from ontology.store.commit.write_queue import QueueTicket, claims_of
from ontology.store.records.proposals import Approvers
from ontology.store.store import Store

_ATTEMPTS = 12
_ATTEMPTS_BEFORE_QUEUEING = 2


@dataclass(frozen=True)
class SubmitOptions:
    """How an action is asked for, other than its parameters."""

    idempotency_key: str | None = None
    propose: bool = False
    """Make a proposal of it, even if it needs no approval."""
    is_cancelled: Callable[[], bool] = lambda: False
    ask_first: bool = False
    """Raise `Unconfirmed` rather than commit any change."""
    confirmed: Plan | None = None
    """The plan that `Unconfirmed` held for this call. It is committed, and no code runs."""


class Unconfirmed(Exception):
    """A plan could be committed now, and someone must agree to it first."""

    def __init__(self, plan: Plan, approvers: Approvers) -> None:
        self.plan, self.approvers = plan, approvers


@dataclass(frozen=True)
class Submitter:
    store: Store
    rules: Rules
    request: SubmitOptions

    def submit(
        self, action: str, parameters: object, make_plan: Callable[[], Plan], *, rerun: bool
    ) -> Receipt:
        """`parameters` are JSON data, by which a repeated call is known."""
        if confirmed := self.request.confirmed:
            make_plan, rerun = lambda: confirmed, False
        key, user = None, self.store.user
        if (text := self.request.idempotency_key) is not None:
            key = IdempotencyKey.of(text, user.name if user else None, action, parameters)
        try:
            return self.once(key, make_plan, rerun=rerun)
        except AlreadyDone as done:
            if done.id is None:
                return Receipt(None, "unchanged", action, [], done.warnings, done.output)
            return Log(self.store.live).entry(done.id).receipt()

    def once(
        self, key: IdempotencyGuard | None, make_plan: Callable[[], Plan], *, rerun: bool
    ) -> Receipt:
        """Raises `AlreadyDone` if the key is spent."""
        with QueueTicket(self.store.database) as ticket:
            if key and not rerun:  # It may have effects, so a twin must wait and not run too.
                ticket.take([f"key:{key.fingerprint}"])
            return self._first_of_its_key(
                key, lambda: self._attempts(make_plan, key, ticket, rerun)
            )

    def _first_of_its_key(
        self, key: IdempotencyGuard | None, act: Callable[[], Receipt]
    ) -> Receipt:
        self._check_unused(key)
        try:
            return act()
        except OntologyError:
            with suppress(Conflict):
                self._check_unused(key)  # It may have failed because its twin got there first.
            raise

    def _attempts(
        self,
        make_plan: Callable[[], Plan],
        key: IdempotencyGuard | None,
        ticket: QueueTicket,
        rerun: bool,
    ) -> Receipt:
        for attempt in range(1, _ATTEMPTS if rerun else 1):
            plan = make_plan()
            try:
                return self._commit(plan, key, ticket)
            except Conflict:
                if self.request.is_cancelled():
                    raise Cancelled("The call was cancelled, so nothing was changed.") from None
                if ticket.is_held or attempt >= _ATTEMPTS_BEFORE_QUEUEING:
                    ticket.take(claims_of(plan))
                time.sleep(random.uniform(0, min(0.002 * 2**attempt, 0.5)))
        return self._commit(make_plan(), key, ticket)

    def _commit(self, plan: Plan, key: IdempotencyGuard | None, ticket: QueueTicket) -> Receipt:
        with showing_output(plan.output):
            self.rules.check_plan(plan)
            options = CommitOptions(
                key, self.rules.approvers(plan), is_cancelled=self.request.is_cancelled
            )
            if self.request.propose and not options.approvers:
                options = replace(options, approvers=[[OWNER]])
            if plan.changes and self.request.ask_first:
                self.store.rehearse(plan)
                raise Unconfirmed(plan, options.approvers)
            if plan.changes and not options.approvers:
                ticket.wait_for_earlier_claims(plan)
            return self.store.commit(plan, options)

    def _check_unused(self, key: IdempotencyGuard | None) -> None:
        if key:
            with self.store.database.at_once() as connection:
                key.check_unused(connection)
