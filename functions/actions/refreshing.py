"""Refreshes a stale proposal: runs it again as its submitter, and proposes the result."""

from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, replace

from functions.actions.approvers import qualifies
from functions.actions.editing import EditObject
from functions.actions.operations import CallAction, Operation, Undo
from functions.actions.recorded_calls import calls_of
from functions.actions.rules import Rules
from functions.actions.runner import Runner
from functions.actions.submission import SubmitOptions, submit_once
from functions.loading.catalog import BUILT_IN_ACTIONS, Catalog
from functions.loading.config import Config
from functions.present.approvers import describe_approvers
from ontology.differences import as_first_proposed
from ontology.errors import OUTAGES, NotPermitted, OntologyError, Refused, StorageError, UnknownName
from ontology.history.entries import Entry
from ontology.history.log import Log
from ontology.history.refreshes import successor_of
from ontology.history.undoing.planning import UNDO
from ontology.plan import Plan, Receipt
from ontology.store.commit.idempotency import AlreadyDone
from ontology.store.records.batches import BatchItem
from ontology.store.records.change_json import undeclared_name_in
from ontology.store.records.proposals import Approvers, already_decided
from ontology.store.records.refreshes import Withdrawal, counterparts_of
from ontology.store.store import Store


class RefreshFailed(Refused):
    """A proposal's action failed when it ran again. `detail` says how, if the user may know."""

    detail = ""


@dataclass(frozen=True)
class Proposal:
    """A proposal as its refresher sees it, with its whole plan and those who must approve it."""

    entry: Entry
    plan: Plan
    approvers: Approvers


@dataclass(frozen=True)
class Refresher:
    """Refreshes proposals for one user, and tells them only what their own grants show."""

    store: Store
    """The store, with the refresher's permissions."""
    config: Config
    whole_catalog: Catalog
    open_log: Callable[[], AbstractContextManager[Log]]
    """Opens the refresher's log."""
    running_as: Callable[[str | None], AbstractContextManager[Runner]]
    """Gives a runner with the present roles and grants of the user with this name."""

    def refresh(self, id: str) -> Receipt:
        """Replace a stale proposal, and return the new one's receipt. A repeat returns the same."""
        proposal = self.refreshable(id)
        if proposal.entry.status == "proposed":
            if self.is_stale(proposal):
                with self.running_as(proposal.entry.user) as runner:
                    self.run_again(proposal, runner)
            elif self._waits(id):
                raise not_stale(f"proposal {id}")
        return self._outcome(id)

    def refreshable(self, id: str) -> Proposal:
        """Return a proposal. Raise `Refused` if this user may not refresh it, or nobody may."""
        with self.open_log() as log:
            entry = log.entry(id)
            plan = log.whole_plan(id)
        if plan is None:
            raise Refused(f"{id} was applied without review, so there is no proposal to refresh.")
        approvers = self._rules_of(entry).approvers(plan) or entry.approvers
        if refusal := self.refusal(replace(entry, approvers=approvers)):
            raise refusal
        return Proposal(entry, plan, approvers)

    def refusal(self, entry: Entry) -> Refused | None:
        """Return why this user may not refresh the entry, whatever the state of the data."""
        user = self.store.user
        is_approver = user is None or qualifies(user.roles, entry.approvers)
        sees_all = entry.parameters is not None
        if entry.user != self.store.user_name and not (is_approver and sees_all):
            return NotPermitted(
                f"Only its submitter, or someone who could approve it, may refresh {entry.id}. "
                f"Ask {entry.user or 'the owner'}, or {describe_approvers(entry.approvers)}."
            )
        if why := self._why_unrepeatable(entry):
            return _cannot_refresh(entry.id, why)
        return None

    def is_stale(self, proposal: Proposal) -> bool:
        """Return whether the data, grants or rules no longer let the plan be committed as it is."""
        plan = proposal.plan
        if any(undeclared_name_in(each, self.store.schema) for each in plan.changes):
            return True
        try:
            self._rules_of(proposal.entry).check_plan(plan)
            self.store.as_user(self.config.user_named(proposal.entry.user)).rehearse(plan)
        except StorageError:
            raise
        except OntologyError:
            return True
        return False

    def run_again(self, proposal: Proposal, runner: Runner, item: BatchItem | None = None) -> None:
        """Propose what the action does now, and withdraw the old proposal, in one transaction.

        Do nothing if someone else decides on the old one first. `runner` is the submitter's, and
        `item` is the new one's place in a batch.
        """
        entry = proposal.entry
        by = self.store.user_name
        old = as_first_proposed(proposal.plan, counterparts_of(entry.id, self.store.live))
        withdrawal = Withdrawal(entry.id, old, entry.batch, by, self.store.schema, item)
        options = SubmitOptions(
            propose=True,
            fallback_approvers=proposal.approvers,
            summary=None if item else entry.summary,
        )
        operation = _operation_of(proposal, runner)
        try:
            with suppress(AlreadyDone):
                submit_once(runner, operation, options, withdrawal)
        except OUTAGES:
            raise
        except OntologyError as error:
            raise self._failure(entry, error) from None

    def knows_all_of(self, submitter: str | None) -> bool:
        """Return whether this user may be told whatever the submitter's code prints or raises."""
        return self.store.user_name in (None, submitter)

    def _why_unrepeatable(self, entry: Entry) -> str | None:
        """Return why nobody can have the entry's action run again, or None if it can be."""
        action = entry.action
        if entry.user is not None and entry.user not in self.config.users:
            return f"{entry.user}, who proposed it, is no longer a user."
        if action in BUILT_IN_ACTIONS and action != UNDO:
            return f"It is an {action}, which has no code to run again."
        rules = self._rules_of(entry)
        is_built_in = action == UNDO or rules.is_built_in_edit(action)
        if not is_built_in and action not in self.whole_catalog.actions:
            return f"The project no longer has the action {action}."
        if rules.is_trusted(action):
            return (
                f"{action} runs outside the sandbox, so running it again could repeat its effects."
            )
        return rules.withheld().get(action)

    def _rules_of(self, entry: Entry) -> Rules:
        """Return the submitter's rules. One who is gone gets the owner's, for the approvers."""
        submitter = self.config.user_named(entry.user if entry.user in self.config.users else None)
        return Rules(self.config, self.whole_catalog, submitter)

    def _failure(self, entry: Entry, error: OntologyError) -> RefreshFailed:
        """Reword an error of the submitter's run, which may quote what the refresher cannot see."""
        start = f"The proposal {entry.id} was not refreshed, since {entry.action} failed this time."
        if not self.knows_all_of(entry.user):
            who = f"{entry.user} or the owner" if entry.user else "the owner"
            return RefreshFailed(f"{start} It still waits. To see why, {who} can refresh it.")
        failure = RefreshFailed(f"{start} It still waits. {error.message}")
        failure.detail = str(error)
        return failure.after_printing(error.output)

    def _waits(self, id: str) -> bool:
        with self.open_log() as log:
            return log.entry(id).status == "proposed"

    def _outcome(self, id: str) -> Receipt:
        """Return the receipt of the latest proposal to replace one that no longer waits."""
        with self.open_log() as log:
            old = log.entry(id)
            if not old.is_withdrawn:
                raise already_decided(id, old.status)
            latest = id
            while successor := successor_of(latest, log.reader):
                latest = successor
            try:
                new = log.entry(latest)
            except UnknownName:  # It now changes only what this user cannot see.
                return Receipt(latest, "proposed", old.action, [], [], "", replaces=id)
        if new.is_withdrawn:
            return Receipt(None, "unchanged", old.action, [], [], "", replaces=id)
        if new.status != "proposed":
            raise Refused(f"{id} was refreshed as {latest}, which has since been {new.status}.")
        receipt = new.receipt()
        return receipt if self.knows_all_of(old.user) else replace(receipt, output="")


def not_stale(subject: str) -> Refused:
    """Return the error for a proposal or a batch that needs no refresh."""
    return Refused(f"The {subject} is not stale, so it was left as it is. It can be approved.")


def _operation_of(proposal: Proposal, runner: Runner) -> Operation:
    """Return the request that made the proposal."""
    plan = proposal.plan
    if plan.action == UNDO:
        return Undo(str(plan.parameters.get("id")))
    if runner.rules.is_built_in_edit(plan.action):
        return EditObject(plan.parameters)
    function = runner.catalog.action_named(plan.action)
    try:
        return CallAction(plan.action, calls_of(plan, function, runner.store.live))
    except Refused as error:
        raise _cannot_refresh(proposal.entry.id, error.message) from None


def _cannot_refresh(id: str, why: str) -> Refused:
    return Refused(
        f"The proposal {id} cannot be refreshed. {why} Reject it, or have a new one made."
    )
