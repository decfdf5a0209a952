"""Approves or rejects one proposal. Approving runs no code: it commits the stored plan."""

from dataclasses import dataclass, replace

from functions.actions.approvers import qualifies
from functions.actions.diffs.outdated import OutdatedProposals
from functions.actions.rules import Rules
from functions.loading.catalog import Catalog
from functions.loading.config import Config
from functions.present.approvers import describe_approvers
from ontology.errors import Conflict, InvalidValue, NotPermitted, OntologyError, ReadsMoved, Stale
from ontology.history.diffs import with_visible_diffs
from ontology.history.entries import Entry
from ontology.history.log import Log
from ontology.history.staleness import why_stale
from ontology.notices import without_file_names
from ontology.plan import Plan, Receipt
from ontology.store.commit.transaction import Approval, CommitOptions
from ontology.store.commit.write_queue import QueueTicket
from ontology.store.db.database import retry_on_contention
from ontology.store.records.change_json import undeclared_name_in
from ontology.store.records.proposals import Approvers, already_decided, decide
from ontology.store.store import Store


@dataclass(frozen=True)
class Approver:
    """Approves and rejects proposals as one user."""

    store: Store
    """The store, with the approver's permissions."""
    config: Config
    whole_catalog: Catalog
    """Everything that the project declares, whatever the approver may use."""
    outdated_proposals: OutdatedProposals

    def approve(self, id: str, anyway: bool) -> Receipt:
        """Commit the proposal with its submitter's permissions."""
        plan, submitter = self._approvable(id)
        options = CommitOptions(approval=Approval(id, self.store.user, anyway))
        try:
            with QueueTicket(self.store.database) as ticket:
                ticket.wait_for_earlier_claims(plan)
                receipt = submitter.commit(plan, options)
        except Conflict as conflict:
            raise _as_stale(id, self._explained(id, conflict)) from None
        # The submitter may have compared a file with one that the approver may not see.
        applied = Plan(plan.action, receipt.changes, receipt.warnings, diffs=receipt.diffs)
        visible = with_visible_diffs(applied, receipt.changes, self.store.live)
        warnings = without_file_names(visible.warnings)
        return replace(receipt, warnings=warnings, diffs=visible.diffs)

    def obstacle(self, id: str) -> OntologyError | None:
        """Return the error that approving the proposal now would raise, or None."""
        try:
            plan, submitter = self._approvable(id)
            submitter.rehearse(plan, Approval(id, self.store.user, anyway=False))
        except Conflict as conflict:
            return self._explained(id, conflict)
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
        return entry.user == self.store.user_name or self._qualifies(entry.approvers)

    def reject(self, id: str, reason: str) -> None:
        """Reject the proposal. Its submitter may do so too, to withdraw it."""
        visible = "".join(reason.split()) if isinstance(reason, str) else ""
        if not visible or not visible.isprintable():
            raise InvalidValue("A rejection needs a reason, as text, for its submitter to read.")
        entry, _ = self._waiting(id, compare=False)
        if entry.user != self.store.user_name:
            self._check_may_decide(entry, entry.approvers, "reject")

        def transaction() -> None:
            with self.store.database.writing() as connection:
                decide(connection, id, "rejected", self.store.user_name, reason)
                self.store.database.commit(connection)

        retry_on_contention(transaction)

    def _explained(self, id: str, conflict: Conflict) -> Conflict:
        """Return the conflict with the later actions that caused it, if those can be found."""
        if not conflict.moved or isinstance(conflict, ReadsMoved):
            return conflict
        with self.store.snapshot() as snapshot:
            log = Log(snapshot)
            plan = log.whole_plan(id)
            why = plan and why_stale(log, plan.changes, log.entry(id).at)
        return Conflict.about(why) if why else conflict

    def _approvable(self, id: str) -> tuple[Plan, Store]:
        """Check that this user may approve the proposal. Return its plan and submitter's store."""
        entry, plan = self._waiting(id, compare=True)
        if entry.user is not None and entry.user not in self.config.users:
            raise NotPermitted(f"{entry.user}, who proposed {id}, is no longer a user. Reject it.")
        for change in plan.changes:
            if gone := undeclared_name_in(change, self.whole_catalog.schema):
                # The name's grants went with its declaration, so only the owner is told it.
                what = "a type or property that it changes" if self.store.user else gone
                raise Stale(f"The proposal {id} is stale: {what} is no longer declared. Reject it.")
        submitter = self.config.user_named(entry.user)
        rules = Rules(self.config, self.whole_catalog, submitter)
        self._check_may_decide(entry, rules.approvers(plan) or entry.approvers, "approve")
        if entry.changes != plan.changes:
            raise NotPermitted(f"You cannot read all that {id} changes, so you cannot approve it.")
        rules.check_plan(plan)
        return plan, self.store.as_user(submitter)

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
            raise already_decided(id, entry.status)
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


def _as_stale(id: str, conflict: Conflict) -> Conflict:
    """Reword a conflict for the approver, who cannot run the action again."""
    if not conflict.moved:
        return conflict
    mend = "Reject it, and have it proposed again"
    if isinstance(conflict, ReadsMoved):
        mend = "Nothing that it writes has changed, so you may approve it with --anyway"
    return Stale(f"The proposal {id} is stale, and was not applied. {conflict.moved} {mend}.")
