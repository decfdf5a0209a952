"""Approves, rejects or undoes all the actions of a batch."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import Any

from functions.actions.approval import ApproveOptions, Approver
from functions.actions.leaving_out import also_left_out
from functions.actions.submission import SubmitOptions
from functions.actions.undo_forecast import MOST_PLANNED, UndoForecast, forecast_of_batch
from functions.batches.leaving_out import parts_to_leave_out
from functions.batches.receipts import batch_receipt
from functions.batches.runner import BatchRunner
from functions.batches.starting import SAMPLE_SIZE
from ontology.errors import NotPermitted, OntologyError, Refused
from ontology.history.entries import Entry
from ontology.history.left_out import telling_left_out
from ontology.history.log import Log
from ontology.history.undoing.planning import UNDO
from ontology.history.undoing.reversals import reversals_of, standing
from ontology.history.undoing.state import applied_parts
from ontology.plan import BatchReceipt, Change, Plan
from ontology.store.db.database import retry_on_contention
from ontology.store.planning.subjects import Subject
from ontology.store.records.batches import Batch, BatchSpec, start_batch, started_with_key
from ontology.store.records.proposals import AlreadyDecided, already_decided


@dataclass(frozen=True)
class WholeBatch:
    """A recorded batch, with the same methods as `SingleAction`."""

    batch: Batch
    log: Log
    approver: Approver
    batch_runner: BatchRunner

    def approve(self, options: ApproveOptions) -> BatchReceipt:
        """Approve each proposal in its own transaction. A stale proposal goes on waiting.

        Those that are left out are rejected first, so that no other approver can apply them.
        """
        waiting = self._approvable()
        errors = {}
        with self._deciding() as approver:
            parts = self._leave_out(approver, waiting, options)
            for id in (each for each in waiting if each not in parts):
                try:
                    approver.approve(id, ApproveOptions(options.anyway))
                except OntologyError as error:
                    errors[id] = str(error)
        still_waiting = self.batch.waiting()  # Someone else may have approved some meanwhile.
        failures = {waiting[id]: why for id, why in errors.items() if id in still_waiting}
        notes = also_left_out([*chain(*parts.values())], options.leave_out)
        receipt = batch_receipt(self.batch, self.batch.counts(), failures, notes)
        return telling_left_out(receipt, self.batch.spec.user, self.log.reader)

    def left_out_by(self, chosen: Sequence[Subject]) -> list[Change]:
        """Return the changes that an approval without the chosen objects would not apply."""
        parts = parts_to_leave_out(self.batch, self._approvable(), chosen, self.approver, self.log)
        return [*chain(*parts.values())]

    def reject(self, reason: str) -> None:
        with self._deciding() as approver:
            approver.reject(list(self._waiting()), reason)
        self.batch.close()

    def obstacle(self, entry: Entry) -> OntologyError | None:
        """Return the error if this user may not approve the batch, or None.

        A stale proposal is no obstacle, since the other proposals can still be approved.
        """
        return self.approver.refusal(entry)

    def preview_undo(self) -> Plan:
        """Return a few of the undos' changes, with warnings that name what cannot be undone."""
        return self.forecast_undo(SAMPLE_SIZE).as_plan(is_batch=True)

    def forecast_undo(self, most_shown: int = MOST_PLANNED) -> UndoForecast:
        return forecast_of_batch(self.batch_runner.runner, self._undoable_ids(), most_shown)

    def undo(self, options: SubmitOptions) -> BatchReceipt:
        """Undo the batch's actions, as a new batch.

        They are undone one at a time, the latest first, since each may build on an earlier one.
        """
        if options.ask_first:
            raise Refused("A batch cannot be confirmed here. Use `ontofn undo`, or the console.")
        self.batch_runner.runner.catalog.check_offered(UNDO)
        return self.batch_runner.run(self._start_undo(options), options, workers=1)

    def _start_undo(self, options: SubmitOptions) -> Batch:
        database, key = self.batch.database, options.idempotency_key
        spec = BatchSpec(UNDO, self.approver.store.user_name, "id", {"id": self.batch.id})
        if key is not None and (started := started_with_key(database, spec, None, key)):
            return started
        if not self.batch.is_closed:
            self._undoable_ids()  # Raises unless the user may undo the batch, before closing it.
            self.batch.close()
        ids = self._undoable_ids()
        start = partial(start_batch, database, spec, None, lambda: ids, key, options.summary)
        undoing = retry_on_contention(start)
        if key is None and {x.key for x in undoing.open_items(range(undoing.size))} != set(ids):
            undoing.close()  # It is an earlier attempt, since when parts were undone or redone.
            return retry_on_contention(start)
        return undoing

    def _approvable(self) -> dict[str, Any]:
        """Return what `_waiting` does, or raise an error if this user cannot approve the batch."""
        waiting = self._waiting()
        if not self.batch.is_closed:
            raise Refused(
                f"The batch {self.batch.id} has not ended, so not all of it can have been "
                "reviewed. If it was interrupted, run it again."
            )
        first = replace(self.log.entry(min(waiting)), id=self.batch.id)
        if refusal := self.approver.refusal(first):
            raise refusal
        return waiting

    @contextmanager
    def _deciding(self) -> Iterator[Approver]:
        """Yield the approver, whose decisions in the block are reported as the whole batch's."""
        store = self.approver.store.for_batch(self.batch.id)
        try:
            yield replace(self.approver, store=store)
        finally:
            store.notifier.end_group()

    def _leave_out(
        self, approver: Approver, waiting: dict[str, Any], options: ApproveOptions
    ) -> dict[str, list[Change]]:
        """Reject the proposals that the options leave out, and return the changes of each."""
        try:
            parts = parts_to_leave_out(self.batch, waiting, options.leave_out, approver, self.log)
            if parts:
                approver.leave_out_of_batch(self.batch, parts, options.reason)
        except AlreadyDecided:
            raise Refused(
                f"Someone else has just decided on some of the batch {self.batch.id}, so nothing "
                "was left out or approved for you. Look at the batch again."
            ) from None
        return parts

    def _waiting(self) -> dict[str, Any]:
        """Return the ids of the proposals that wait, each with its object's key."""
        waiting = self.batch.waiting()
        self._check_sees_all(waiting)
        if not waiting:
            entry = self.log.entry(self.batch.id)
            raise already_decided(entry.id, entry.status, entry.replaced_by)
        return waiting

    def _undoable_ids(self) -> list[str]:
        self.batch_runner.runner.catalog.check_offered(UNDO)
        parts = applied_parts(self.log.reader, self.batch.id)
        ids = standing(parts, reversals_of(self.log.reader, parts))
        self._check_sees_all(ids)
        if not ids:
            why = "It has been undone already." if parts else "None of it has been applied."
            raise Refused(f"The batch {self.batch.id} has nothing left to undo. {why}")
        return ids

    def _check_sees_all(self, ids: Collection[str]) -> None:
        if self.approver.store.user_name in (None, self.batch.spec.user):
            return
        self.log.entry(self.batch.id)  # Raises `UnknownName` if the user may see none of it.
        if not self.log.shows_each(ids):
            raise NotPermitted(f"The batch {self.batch.id} changes objects that you cannot see.")
