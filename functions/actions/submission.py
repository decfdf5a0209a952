"""Previews or commits an operation, and plans it again after a conflict."""

import random
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass

from functions.actions.operations import CommitPlan, Operation
from functions.actions.runner import Runner
from functions.loading.config import OWNER
from ontology.errors import Cancelled, Conflict, OntologyError, showing_output
from ontology.history.log import Log
from ontology.plan import Plan, Receipt
from ontology.progress import Progress, ignore_progress
from ontology.store.commit.idempotency import AlreadyDone, IdempotencyGuard, IdempotencyKey
from ontology.store.commit.transaction import CommitOptions
from ontology.store.commit.write_queue import QueueTicket, claims_of
from ontology.store.records.proposals import Approvers
from ontology.store.records.summaries import checked_summary

_ATTEMPTS = 12
_ATTEMPTS_BEFORE_QUEUEING = 2


@dataclass(frozen=True)
class SubmitOptions:
    """The options for submitting an operation."""

    idempotency_key: str | None = None
    _: KW_ONLY
    propose: bool = False
    """Make a proposal, even if the operation needs no approval."""
    fallback_approvers: Approvers = ((OWNER,),)
    """Who must then approve it."""
    is_cancelled: Callable[[], bool] = lambda: False
    """Called before each commit. If it returns true, the commit is abandoned."""
    progress: Progress = ignore_progress
    """Called with the number of a batch's objects that are done, and the total."""
    ask_first: bool = False
    """Raise `Unconfirmed` rather than commit any change."""
    confirmed: Plan | None = None
    """The plan that `Unconfirmed` held for this operation. It is committed, and no code runs."""
    summary: str | None = None
    """What the change is for, in the submitter's words. A repeat may word it differently."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "summary", checked_summary(self.summary))


class Unconfirmed(Exception):
    """Raised in place of a commit when a person must first agree to the plan."""

    def __init__(self, plan: Plan, approvers: Approvers, summary: str | None) -> None:
        self.plan = plan
        self.approvers = approvers
        self.summary = summary


def preview(runner: Runner, operation: Operation) -> Plan:
    """Return the operation's plan, having tried its writes in a transaction that is rolled back."""
    operation.check(runner, is_preview=True)
    plan = operation.plan(runner)
    with showing_output(plan.output):
        runner.rehearse(plan)
    return plan


def submit(runner: Runner, operation: Operation, options: SubmitOptions) -> Receipt:
    """Plan the operation and commit it, or store it as a proposal if it needs approval.

    A repeat with the same idempotency key changes nothing, and returns the first receipt.
    """
    operation.check(runner, is_preview=options.ask_first)
    key = None
    if options.idempotency_key is not None:
        user = runner.store.user_name
        key = IdempotencyKey.of(
            options.idempotency_key, user, operation.action, operation.identities()
        )
    if options.confirmed:
        operation = CommitPlan(options.confirmed)
    try:
        return submit_once(runner, operation, options, key)
    except AlreadyDone as done:
        if done.id is None:
            return Receipt(None, "unchanged", operation.action, [], done.warnings, done.output)
        return Log(runner.store.live).entry(done.id).receipt()


def submit_once(
    runner: Runner, operation: Operation, options: SubmitOptions, guard: IdempotencyGuard | None
) -> Receipt:
    """Plan and commit the operation, and mark `guard` as used in the same transaction.

    The guard is an idempotency key or an item of a batch. Raise `AlreadyDone` if an earlier commit
    has used it.
    """
    with QueueTicket(runner.store.database) as ticket:
        return _Submission(runner, operation, options, guard, ticket).run()


@dataclass(frozen=True)
class _Submission:
    """One submission of an operation, with its retries and its place in the write queue."""

    runner: Runner
    operation: Operation
    options: SubmitOptions
    guard: IdempotencyGuard | None
    ticket: QueueTicket

    def run(self) -> Receipt:
        is_repeatable = self.operation.is_repeatable(self.runner)
        if self.guard and not is_repeatable:
            # It may have side effects, so an identical call must wait rather than run beside it.
            self.ticket.take([f"key:{self.guard.fingerprint}"])
        self._check_guard()
        try:
            return self._plan_and_commit(_ATTEMPTS if is_repeatable else 1)
        except OntologyError:
            with suppress(Conflict):
                self._check_guard()  # It may have failed because an identical call came first.
            raise

    def _plan_and_commit(self, attempts: int) -> Receipt:
        for attempt in range(1, attempts):
            plan = self.operation.plan(self.runner)
            try:
                return self._commit(plan)
            except Conflict:
                self._wait_to_retry(plan, attempt)
        return self._commit(self.operation.plan(self.runner))

    def _wait_to_retry(self, plan: Plan, attempt: int) -> None:
        """Pause after a conflict. After repeated conflicts, also join the write queue."""
        if self.options.is_cancelled():
            raise Cancelled("The call was cancelled, so nothing was changed.") from None
        if self.ticket.is_held or attempt >= _ATTEMPTS_BEFORE_QUEUEING:
            self.ticket.take(claims_of(plan))
        time.sleep(random.uniform(0, min(0.002 * 2**attempt, 0.5)))

    def _commit(self, plan: Plan) -> Receipt:
        store = self.runner.store
        with showing_output(plan.output):
            self.runner.rules.check_plan(plan)
            approvers = self._approvers(plan)
            if plan.changes and self.options.ask_first:
                store.rehearse(plan)
                raise Unconfirmed(plan, approvers, self.options.summary)
            if plan.changes and not approvers:
                self.ticket.wait_for_earlier_claims(plan)
            options = CommitOptions(
                self.guard,
                approvers,
                is_cancelled=self.options.is_cancelled,
                summary=self.options.summary,
            )
            return store.commit(plan, options)

    def _approvers(self, plan: Plan) -> Approvers:
        approvers = self.runner.rules.approvers(plan)
        if self.options.propose and not approvers:
            approvers = [list(roles) for roles in self.options.fallback_approvers]
        if plan.changes:
            self.runner.rules.check_approvable(approvers)
        return approvers

    def _check_guard(self) -> None:
        if self.guard:
            with self.runner.store.database.autocommit() as connection:
                self.guard.check_unused(connection)
