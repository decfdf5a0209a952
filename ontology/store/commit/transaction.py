"""The transaction that checks a plan and writes it. Every change to an object passes here."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import sqlalchemy as sa

from ontology.errors import Cancelled
from ontology.plan import Change, Plan, Receipt, files_in
from ontology.schema.access import User
from ontology.store.commit.conflicts import Conflicts
from ontology.store.commit.idempotency import IdempotencyGuard
from ontology.store.commit.writer import Writer
from ontology.store.db.database import Database
from ontology.store.media.blobs import BlobWriter, check_blobs
from ontology.store.planning.generated_keys import generated_keys, with_keys
from ontology.store.planning.permissions import Permissions
from ontology.store.planning.redaction import Redactor
from ontology.store.read.reader import Reader
from ontology.store.records import history, proposals
from ontology.store.records.events import Event, EventKind
from ontology.store.records.left_out import store_left_out
from ontology.store.records.notifications import Notifier
from ontology.store.records.summaries import store_summary
from ontology.values import NewKey

PlanCheck = Callable[[Plan, Reader], None]
"""Raises if a plan may not be written. The reader is that of whoever will be shown the error."""


@dataclass(frozen=True)
class Approval:
    """The decision to apply a proposal. `proposal` is its id, and `by` is None for the owner."""

    proposal: str
    by: User | None
    anyway: bool
    """Whether to go ahead even if data that the code only read have changed."""
    left_out: Sequence[Change] = ()
    """The proposal's changes that the plan no longer has."""
    reason: str | None = None
    """Why those are left out."""


@dataclass(frozen=True)
class CommitOptions:
    """What a commit needs besides its plan: an idempotency key, approvers, or an approval."""

    key: IdempotencyGuard | None = None
    approvers: proposals.Approvers = ()
    """If there are any, the plan is stored as a proposal."""
    approval: Approval | None = None
    is_cancelled: Callable[[], bool] = lambda: False
    summary: str | None = None
    """What the submitter says that the plan is for."""

    @property
    def checks_reads(self) -> bool:
        """Whether a change in what a plan's code read must stop its commit."""
        return not (self.approval and self.approval.anyway)


@dataclass(frozen=True)
class Commit:
    """The commit of one plan as one user. It can be run again after `Contention`."""

    database: Database
    reader_on: Callable[[sa.Connection, User | None], AbstractContextManager[Reader]]
    user: User | None
    plan: Plan
    options: CommitOptions
    notifier: Notifier
    check_plan: PlanCheck | None = None

    def rehearse(self) -> None:
        """Write the plan and roll it back, to raise whatever a real commit would."""
        with self.database.writing() as connection:
            self._write(connection, lasting=False)

    def run(self) -> Receipt:
        """Apply the plan, or store it as a proposal, and return the receipt.

        Objects, files, history, idempotency key and decision are stored together, or none of them
        is.
        """
        plan = self.plan
        options = self.options
        if plan.changes:
            self._blob_writer.upload_to_blob_store()
        with self.database.writing() as connection:
            if options.key:
                options.key.check_unused(connection)
            if not plan.changes:
                receipt = plan.receipt(None, "unchanged")
            elif options.approvers:
                receipt = self._propose(connection)
            else:
                receipt = self._apply(connection)
            store_summary(connection, receipt.id, options.summary)
            if options.key:
                options.key.spend(connection, receipt.id, plan)
            self._notify(connection, receipt)
            if options.is_cancelled():
                raise Cancelled("The call was cancelled, so nothing was changed.")
            self.database.commit(connection)
        return receipt

    @staticmethod
    def run_together(
        database: Database, commits: Sequence["Commit"], also: Callable[[sa.Connection], None]
    ) -> list[Receipt]:
        """Call `also`, and apply the plans in their order, all in one transaction."""
        for each in commits:
            each._blob_writer.upload_to_blob_store()
        with database.writing() as connection:
            also(connection)
            receipts = [each._apply(connection) for each in commits]
            database.commit(connection)
        return receipts

    def _propose(self, connection: sa.Connection) -> Receipt:
        """Store the plan as a proposal, once a rehearsal has shown that it could be applied."""
        with connection.begin_nested() as rehearsal:
            self._write(connection, lasting=False)
            rehearsal.rollback()
        self._store_files(connection)
        id = proposals.store_proposal(
            connection, self.plan, _name(self.user), self.options.approvers
        )
        return self.plan.receipt(id, "proposed")

    def _apply(self, connection: sa.Connection) -> Receipt:
        plan = self.plan
        approval = self.options.approval
        if approval:
            proposals.decide(
                connection, approval.proposal, "applied", _name(approval.by), approval.reason
            )
            store_left_out(connection, approval.proposal, approval.proposal, approval.left_out)
        keys = self._write(connection, lasting=True)
        self._store_files(connection)
        whole = with_keys(plan.revealed(), keys)
        proposal_id = approval.proposal if approval else None
        id = history.record(connection, whole, _name(self.user), proposal_id, self.database.dialect)
        self._check_reads_once_more(connection)
        shown = with_keys(plan, keys) if plan.concealed else whole
        return shown.receipt(id, "applied")

    def _notify(self, connection: sa.Connection, receipt: Receipt) -> None:
        kind: EventKind = "proposed" if receipt.status == "proposed" else "applied"
        if not (receipt.id and self.notifier.wants(kind)):
            return
        event = Event.of_plan(kind, self.plan, receipt.id, _name(self.user))
        if approval := self.options.approval:
            event = event.decided(_name(approval.by), len(approval.left_out))
        self.notifier.add(connection, event)

    def _store_files(self, connection: sa.Connection) -> None:
        self._blob_writer.record(connection)
        check_blobs(connection, [each.file for each in files_in(self.plan.changes)])

    def _write(self, connection: sa.Connection, lasting: bool) -> dict[NewKey, Any]:
        """Check the plan and write its changes. Return the keys generated for new objects.

        A plan is only data, which anyone can make, so grants are checked again here.
        """
        dialect = self.database.dialect
        plan = self.plan.revealed()
        with (
            self.reader_on(connection, self.user) as reader,
            self.reader_on(connection, self._viewer) as viewer,
        ):
            self._check_unmoved(Conflicts(reader, viewer))
            permissions = Permissions(reader, plan.action)
            if self.user:
                permissions.check_before(plan)
                permissions.check_files(plan)
            keys = generated_keys(plan.changes, reader.schema, connection, dialect, spend=lasting)
            plan = with_keys(plan, keys)
            if self.check_plan:
                self.check_plan(plan, viewer)
            redacts_errors = self.database.redacts_errors
            writer = Writer(connection, reader.schema, dialect, redacts_errors, Redactor(viewer))
            writer.write(plan.changes)
            if self.user:
                permissions.check_after(plan)
        return keys

    def _check_unmoved(self, conflicts: Conflicts) -> None:
        conflicts.check_writes(self.plan.revealed().changes)
        if self._checks_reads and self.database.dialect.may_have_changed(self.plan.version):
            conflicts.check_reads(self.plan)

    def _check_reads_once_more(self, connection: sa.Connection) -> None:
        """Repeat the plan's reads on a fresh snapshot, if others have committed meanwhile.

        PostgreSQL's SERIALIZABLE does not notice a program that writes at a weaker level. Now that
        our rows are locked, a fresh snapshot shows all that such a program could have done without
        seeing our writes.
        """
        view = self.database.dialect.snapshot_marker(connection) if self._checks_reads else None
        if not view:
            return
        with (
            self.database.reading() as fresh,
            self.reader_on(fresh, self.user) as reader,
            self.reader_on(fresh, self._viewer) as viewer,
        ):
            if self.database.dialect.snapshot_marker(fresh) != view:
                Conflicts(reader, viewer).check_reads(self.plan)

    @cached_property
    def _blob_writer(self) -> BlobWriter:
        given = self.plan.given_files if self.options.approvers else ()
        return BlobWriter(self.database, [*self.plan.uploads, *given])

    @property
    def _checks_reads(self) -> bool:
        return self.options.checks_reads and bool(self.plan.reads)

    @property
    def _viewer(self) -> User | None:
        """The user who is shown this commit's errors: its approver, if it has one."""
        return self.options.approval.by if self.options.approval else self.user


def _name(user: User | None) -> str | None:
    return user.name if user else None
