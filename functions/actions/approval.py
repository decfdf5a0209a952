"""Ends a proposal. Approving runs no code: it commits the very edits that were shown."""

from dataclasses import dataclass

from functions.actions.rules import Rules
from functions.loading.catalog import Catalog
from functions.loading.config import Config
from functions.present.approvers import describe_approvers
from ontology.errors import Conflict, InvalidValue, NotPermitted, OntologyError, ReadsMoved, Stale
from ontology.history.entries import Entry
from ontology.history.log import Log
from ontology.plan import Plan, Receipt
from ontology.store.commit.transaction import Approval, CommitOptions
from ontology.store.commit.write_queue import QueueTicket
from ontology.store.records.change_json import misfit_in
from ontology.store.records.proposals import Approvers, already_decided, decide
from ontology.store.store import Store, retry_on_contention


@dataclass(frozen=True)
class Approver:
    store: Store
    """That of whoever decides."""
    config: Config
    whole: Catalog

    def approve(self, id: str, anyway: bool) -> Receipt:
        plan, submitter = self._approvable(id)
        options = CommitOptions(approval=Approval(id, self.store.user, anyway))
        try:
            with QueueTicket(self.store.database) as ticket:
                ticket.wait_for_earlier_claims(plan)
                return submitter.commit(plan, options)
        except Conflict as conflict:
            raise _stale(id, conflict) from None

    def obstacle(self, id: str) -> OntologyError | None:
        """What an approval would run into now."""
        try:
            plan, submitter = self._approvable(id)
            submitter.rehearse(plan, Approval(id, self.store.user, anyway=False))
        except OntologyError as error:
            return error
        return None

    def refusal(self, entry: Entry) -> NotPermitted | None:
        """Why this user may not approve it, whatever the state of the data."""
        try:
            self._check_may_decide(entry, entry.approvers, "approve")
        except NotPermitted as error:
            return error
        return None

    def may_reject(self, entry: Entry) -> bool:
        return entry.user == self._name or self._qualifies(entry.approvers)

    def reject(self, id: str, reason: str) -> None:
        """Whoever proposed it may also withdraw it."""
        if (
            not isinstance(reason, str)
            or not reason.strip()
            or not "".join(reason.split()).isprintable()
        ):
            raise InvalidValue("A rejection needs a reason, as text, for its submitter to read.")
        entry, _ = self._pending(id)
        if entry.user != self._name:
            self._check_may_decide(entry, entry.approvers, "reject")

        def transaction() -> None:
            with self.store.database.writing() as connection:
                decide(connection, id, "rejected", self._name, reason)
                self.store.database.commit(connection)

        retry_on_contention(transaction)

    def _approvable(self, id: str) -> tuple[Plan, Store]:
        """The plan, and its submitter's store."""
        entry, plan = self._pending(id)
        if entry.user is not None and entry.user not in self.config.users:
            raise NotPermitted(f"{entry.user}, who proposed {id}, is no longer a user. Reject it.")
        for gone in filter(None, (misfit_in(each, self.whole.schema) for each in plan.changes)):
            raise Stale(f"The proposal {id} is stale: {gone} is no longer declared. Reject it.")
        submitter = self.config.user_named(entry.user)
        rules = Rules(self.config, self.whole, submitter)
        self._check_may_decide(entry, rules.approvers(plan) or entry.approvers, "approve")
        if entry.changes != plan.changes:
            raise NotPermitted(f"You cannot read all that {id} changes, so you cannot approve it.")
        rules.check_plan(plan)
        return plan, self.store.as_user(submitter)

    def _pending(self, id: str) -> tuple[Entry, Plan]:
        with self.store.snapshot() as snapshot:
            entry, plan = Log(snapshot).entry(id), Log(snapshot).whole_plan(id)
        if plan is None or entry.status != "proposed":
            raise already_decided(id, entry.status)
        return entry, plan

    def _check_may_decide(self, entry: Entry, approvers: Approvers, verb: str) -> None:
        if entry.user == self._name and self.config.users:
            raise NotPermitted(
                f"Nobody may {verb} their own proposal. Ask {describe_approvers(approvers)}."
            )
        if not self._qualifies(approvers):
            raise NotPermitted(
                f"{self._name} is not permitted to {verb} {entry.id}. "
                f"Ask {describe_approvers(approvers)}."
            )

    def _qualifies(self, approvers: Approvers) -> bool:
        user = self.store.user
        return not user or not any(user.roles.isdisjoint(roles) for roles in approvers)

    @property
    def _name(self) -> str | None:
        return self.store.user.name if self.store.user else None


def _stale(id: str, conflict: Conflict) -> Conflict:
    if not conflict.moved:
        return conflict
    mend = "Reject it, and have it proposed again"
    if isinstance(conflict, ReadsMoved):
        mend = "Nothing that it writes has moved, so you may approve it with --anyway"
    return Stale(f"The proposal {id} is stale, and was not applied. {conflict.moved} {mend}.")
