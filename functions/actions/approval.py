"""Approves or rejects one proposal. Approving runs no code: it commits the stored plan."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import sqlalchemy as sa

from functions.actions.approvers import qualifies
from functions.actions.diffs.outdated import OutdatedProposals
from functions.actions.leaving_out import also_left_out, remainder_of
from functions.actions.reasons import checked_reason
from functions.actions.rules import Rules
from functions.loading.catalog import IMPORT, UPLOAD, Catalog
from functions.loading.config import Config
from functions.present.approvers import describe_approvers
from ontology.errors import (
    Conflict,
    InvalidEdits,
    InvalidValue,
    NotPermitted,
    OntologyError,
    ReadsMoved,
    Stale,
)
from ontology.history.diffs import with_visible_diffs
from ontology.history.entries import Entry
from ontology.history.log import Log
from ontology.history.staleness import why_stale
from ontology.notices import without_file_names
from ontology.plan import Change, Plan, Receipt
from ontology.store.commit.transaction import Approval, CommitOptions
from ontology.store.commit.write_queue import QueueTicket
from ontology.store.db.database import retry_on_contention
from ontology.store.planning.subjects import Subject, left_out_note
from ontology.store.records.batches import Batch
from ontology.store.records.change_json import undeclared_name_in
from ontology.store.records.events import Event
from ontology.store.records.left_out import store_left_out
from ontology.store.records.proposals import Approvers, already_decided, decide
from ontology.store.store import Store


@dataclass(frozen=True)
class ApproveOptions:
    """The options for approving a proposal or a batch."""

    anyway: bool = False
    """Go ahead even if data that the code only read have changed."""
    leave_out: Sequence[Subject] = ()
    reason: str | None = None
    """Why those are left out."""

    def __post_init__(self) -> None:
        if self.reason and not self.leave_out:
            raise InvalidValue(
                "A reason says why objects are left out, but none is named, so nothing was "
                "applied. Name them, or approve without a reason."
            )


@dataclass(frozen=True)
class Approver:
    """Approves and rejects proposals as one user."""

    store: Store
    """The store, with the approver's permissions."""
    config: Config
    whole_catalog: Catalog
    """Everything that the project declares, whatever the approver may use."""
    outdated_proposals: OutdatedProposals

    def approve(self, id: str, options: ApproveOptions) -> Receipt:
        """Commit the proposal, or what remains of it, with its submitter's permissions."""
        entry, whole = self.approvable(id)
        plan, left_out = remainder_of(id, whole, options.leave_out, self.store.live)
        approval = Approval(id, self.store.user, options.anyway, left_out, options.reason)
        submitter = self._checked_submitter(entry, plan)
        try:
            with QueueTicket(self.store.database) as ticket:
                ticket.wait_for_earlier_claims(plan)
                receipt = submitter.commit(plan, CommitOptions(approval=approval))
        except Conflict as conflict:
            raise _as_stale(entry, self._explained(entry, plan, conflict)) from conflict
        except InvalidEdits as error:
            raise (_as_incomplete(error) if left_out else error) from None
        # The submitter may have compared a file with one that the approver may not see.
        applied = Plan(plan.action, receipt.changes, receipt.warnings, diffs=receipt.diffs)
        visible = with_visible_diffs(applied, receipt.changes, self.store.live)
        notes = [left_out_note(left_out, options.reason)] if left_out else []
        notes += also_left_out(left_out, options.leave_out)
        warnings = [*notes, *without_file_names(visible.warnings)]
        return replace(receipt, warnings=warnings, diffs=visible.diffs, left_out=left_out)

    def obstacle(self, id: str) -> OntologyError | None:
        """Return the error that approving the proposal now would raise, or None."""
        try:
            entry, plan = self.approvable(id)
            try:
                approval = Approval(id, self.store.user, anyway=False)
                self._checked_submitter(entry, plan).rehearse(plan, approval)
            except Conflict as conflict:
                return self._explained(entry, plan, conflict)
        except OntologyError as error:
            return error
        return None

    def refusal(self, entry: Entry) -> NotPermitted | None:
        """Return why this user may not approve the entry, whatever the state of the data."""
        try:
            self._check_may_decide(entry, entry.approvers, "approve")
        except NotPermitted as error:
            return error
        return None

    def may_reject(self, entry: Entry) -> bool:
        if entry.user == self.store.user_name:
            return True
        return self._qualifies(entry.approvers) and bool(entry.counts)

    def reject(self, ids: Sequence[str], reason: str) -> None:
        """Reject the proposals, all or none. Their submitter may do so too, to withdraw them."""
        if not checked_reason(reason):
            raise InvalidValue("A rejection needs a reason, as text, for its submitter to read.")
        events = [self._rejection(id) for id in ids]
        self._record_rejections(ids, reason, events)

    def leave_out_of_batch(
        self, batch: Batch, parts: Mapping[str, Sequence[Change]], reason: str | None
    ) -> None:
        """Reject these `approvable` proposals, all or none, and list their changes as left out.

        Receivers learn of that in the notification of the batch's approval.
        """

        def store_changes(connection: sa.Connection) -> None:
            for id, changes in parts.items():
                store_left_out(connection, batch.id, id, changes)

        event = Event("applied", batch.spec.action, batch.id, batch.spec.user)
        event = event.decided(self.store.user_name, left_out=sum(map(len, parts.values())))
        self._record_rejections(parts, reason, [event], store_changes)

    def approvable(self, id: str) -> tuple[Entry, Plan]:
        """Return a waiting proposal and its plan, or raise unless this user may approve it all."""
        entry, plan = self._waiting(id, compare=True)
        if entry.user is not None and entry.user not in self.config.users:
            raise NotPermitted(f"{entry.user}, who proposed {id}, is no longer a user. Reject it.")
        for change in plan.changes:
            if gone := undeclared_name_in(change, self.whole_catalog.schema):
                # The name's grants went with its declaration, so only the owner is told it.
                what = "a type or property that it changes" if self.store.user else gone
                raise Stale(f"The proposal {id} is stale: {what} is no longer declared. Reject it.")
        approvers = self._rules_of(entry).approvers(plan) or entry.approvers
        self._check_may_decide(entry, approvers, "approve")
        if entry.changes != plan.changes:
            raise NotPermitted(f"You cannot read all that {id} changes, so you cannot approve it.")
        return entry, plan

    def _rejection(self, id: str) -> Event:
        """Return the event of rejecting a proposal, or raise unless this user may reject it."""
        entry, plan = self._waiting(id, compare=False)
        if entry.user != self.store.user_name:
            self._check_may_decide(entry, entry.approvers, "reject")
            if not entry.changes:
                raise NotPermitted(f"You cannot read what {id} changes, so you cannot reject it.")
        return Event.of_plan("rejected", plan, id, entry.user).decided(self.store.user_name)

    def _record_rejections(
        self,
        ids: Collection[str],
        reason: str | None,
        events: Sequence[Event],
        also: Callable[[sa.Connection], None] = lambda _connection: None,
    ) -> None:
        """Reject the proposals, queue the events and call `also`, all in one transaction."""

        def transaction() -> None:
            with self.store.database.writing() as connection:
                for id in ids:
                    decide(connection, id, "rejected", self.store.user_name, reason)
                for event in events:
                    self.store.notifier.add(connection, event)
                also(connection)
                self.store.database.commit(connection)

        retry_on_contention(transaction)

    def _explained(self, entry: Entry, plan: Plan, conflict: Conflict) -> Conflict:
        """Return the conflict with the later actions that caused it, if those can be found."""
        if not conflict.moved or isinstance(conflict, ReadsMoved):
            return conflict
        with self.store.snapshot() as snapshot:
            why = why_stale(Log(snapshot), plan.changes, entry.at)
        return Conflict.about(why) if why else conflict

    def _checked_submitter(self, entry: Entry, plan: Plan) -> Store:
        """Return the submitter's store, if the rules still let them make this plan."""
        self._rules_of(entry).check_plan(plan)
        return self.store.as_user(self.config.user_named(entry.user))

    def _rules_of(self, entry: Entry) -> Rules:
        return Rules(self.config, self.whole_catalog, self.config.user_named(entry.user))

    def _waiting(self, id: str, *, compare: bool) -> tuple[Entry, Plan]:
        """Return a waiting proposal as this user sees it, and its whole plan.

        With `compare`, outdated diffs are replaced.
        """
        compared_anew = self.outdated_proposals.compared_anew if compare else None
        with self.store.snapshot() as snapshot:
            log = Log(snapshot, compared_anew=compared_anew)
            entry = log.entry(id)
            plan = log.whole_plan(id)
        if plan is None or entry.status != "proposed":
            raise already_decided(id, entry.status, entry.replaced_by)
        return entry, plan

    def _check_may_decide(self, entry: Entry, approvers: Approvers, verb: str) -> None:
        name = self.store.user_name
        advice = f"Ask {describe_approvers(approvers)}."
        if entry.user == name and self.config.users:
            raise NotPermitted(f"Nobody may {verb} their own proposal. {advice}")
        if not self._qualifies(approvers):
            raise NotPermitted(f"{name} is not permitted to {verb} {entry.id}. {advice}")

    def _qualifies(self, approvers: Approvers) -> bool:
        return self.store.user is None or qualifies(self.store.user.roles, approvers)


def _as_stale(entry: Entry, conflict: Conflict) -> Conflict:
    """Reword a conflict for the approver, who cannot run the action again."""
    if not conflict.moved:
        return conflict
    id = entry.id
    mend = f"Run it again with `ontofn refresh {entry.batch or id}`, or reject it"
    if entry.action in (IMPORT, UPLOAD):
        mend = f"Reject it, and make the {entry.action} again"
    if isinstance(conflict, ReadsMoved):
        mend = (
            "Nothing that it writes has changed, so you may approve it with --anyway, or refresh it"
        )
    return Stale(f"The proposal {id} is stale, and was not applied. {conflict.moved} {mend}.")


def _as_incomplete(error: InvalidEdits) -> InvalidEdits:
    """Reword a broken constraint, such as half a swap, for an approver, who chooses no values."""
    problem = error.message.replace(" Choose values that meet it.", "")
    return InvalidEdits(
        f"The rest cannot be applied without what you leave out. {problem} Leave that object out "
        "too, or reject the proposal."
    )
