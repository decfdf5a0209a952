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
from ontology.store.commit.idempotency import AlreadyDone, Key, Once
from ontology.store.commit.transaction import Terms
from ontology.store.commit.write_queue import Turn, claims_of
from ontology.store.records.proposals import Approvers
from ontology.store.store import Store

_ATTEMPTS = 12
_ATTEMPTS_BEFORE_A_TURN = 2


@dataclass(frozen=True)
class Request:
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
    request: Request

    def submit(
        self, action: str, parameters: object, make_plan: Callable[[], Plan], *, rerun: bool
    ) -> Receipt:
        """`parameters` are JSON data, by which a repeated call is known."""
        if confirmed := self.request.confirmed:
            make_plan, rerun = lambda: confirmed, False
        key, user = None, self.store.user
        if (text := self.request.idempotency_key) is not None:
            key = Key.of(text, user.name if user else None, action, parameters)
        try:
            return self.once(key, make_plan, rerun=rerun)
        except AlreadyDone as done:
            if done.id is None:
                return Receipt(None, "unchanged", action, [], done.warnings, done.output)
            return Log(self.store.live).entry(done.id).receipt()

    def once(self, key: Once | None, make_plan: Callable[[], Plan], *, rerun: bool) -> Receipt:
        """Raises `AlreadyDone` if the key is spent."""
        with Turn(self.store.database) as turn:
            if key and not rerun:  # It may have effects, so a twin must wait and not run too.
                turn.take([f"key:{key.fingerprint}"])
            return self._first_of_its_key(key, lambda: self._attempts(make_plan, key, turn, rerun))

    def _first_of_its_key(self, key: Once | None, act: Callable[[], Receipt]) -> Receipt:
        self._check_unused(key)
        try:
            return act()
        except OntologyError:
            with suppress(Conflict):
                self._check_unused(key)  # It may have failed because its twin got there first.
            raise

    def _attempts(
        self, make_plan: Callable[[], Plan], key: Once | None, turn: Turn, rerun: bool
    ) -> Receipt:
        for attempt in range(1, _ATTEMPTS if rerun else 1):
            plan = make_plan()
            try:
                return self._commit(plan, key, turn)
            except Conflict:
                if self.request.is_cancelled():
                    raise Cancelled("The call was cancelled, so nothing was changed.") from None
                if turn.is_held or attempt >= _ATTEMPTS_BEFORE_A_TURN:
                    turn.take(claims_of(plan))
                time.sleep(random.uniform(0, min(0.002 * 2**attempt, 0.5)))
        return self._commit(make_plan(), key, turn)

    def _commit(self, plan: Plan, key: Once | None, turn: Turn) -> Receipt:
        with showing_output(plan.output):
            self.rules.check_plan(plan)
            terms = Terms(key, self.rules.approvers(plan), is_cancelled=self.request.is_cancelled)
            if self.request.propose and not terms.approvers:
                terms = replace(terms, approvers=[[OWNER]])
            if plan.changes and self.request.ask_first:
                self.store.rehearse(plan)
                raise Unconfirmed(plan, terms.approvers)
            if plan.changes and not terms.approvers:
                turn.give_way(plan)
            return self.store.commit(plan, terms)

    def _check_unused(self, key: Once | None) -> None:
        if key:
            with self.store.database.at_once() as connection:
                key.check_unused(connection)
