"""Refreshes the stale parts of a batch. They move to a new batch, and the other parts stay.

The old batch never gains a change, so nobody can approve in it what they have not been shown.
"""

from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any

from functions.actions.refreshing import Proposal, Refresher, not_stale
from functions.batches.part_runner import PartRunner
from functions.batches.receipts import batch_receipt
from ontology.errors import Refused
from ontology.history.refreshes import successor_of
from ontology.plan import Receipt
from ontology.store.db.database import retry_on_contention
from ontology.store.records.batches import Batch, find_batch, start_batch
from ontology.store.records.proposals import already_decided


@dataclass(frozen=True)
class BatchRefresh:
    """One user's refresh of a batch."""

    batch: Batch
    refresher: Refresher

    def run(self) -> Receipt:
        """Return the receipt of the new batch. A part whose action fails stays in the old one."""
        with self.refresher.open_log() as log:
            entry = log.entry(self.batch.id)
        if refusal := self.refresher.refusal(entry):
            raise refusal
        if not self.batch.is_closed:
            raise Refused(f"The batch {entry.id} has not ended. Run it again to finish it.")
        waiting = {key: self.refresher.refreshable(id) for id, key in self.batch.waiting().items()}
        stale = {key: each for key, each in waiting.items() if self.refresher.is_stale(each)}
        if not stale:
            return self._earlier_outcome()
        new = self._start(list(stale), entry.summary)
        try:
            failures = self._run_parts(new, stale)
        finally:  # What has been refreshed must be reviewable, even after an interruption.
            self._end(new)
        if new.counts().keys() - {"failed", "pending"}:
            return self._receipt(new, failures)
        if failures:
            raise next(iter(failures.values()))
        return self._earlier_outcome()

    def _start(self, keys: list[Any], summary: str | None) -> Batch:
        """Record the new batch. Two refreshes at once share one, as two runs of a batch do."""
        old = self.batch
        query = f"the stale parts of {old.id}"
        return retry_on_contention(
            lambda: start_batch(old.database, old.spec, query, lambda: keys, None, summary)
        )

    def _run_parts(self, new: Batch, stale: Mapping[Any, Proposal]) -> dict[Any, Refused]:
        """Refresh each part. Return the errors, by the object's key if the user may know that."""
        failures = {}
        knows_keys = self.refresher.knows_all_of(new.spec.user)
        items = (each for each in new.open_items(range(new.size)) if each.key in stale)
        with (
            self.refresher.running_as(new.spec.user) as runner,
            closing(PartRunner(runner, new.id)) as parts,
        ):
            for item in items:
                try:
                    self.refresher.run_again(stale[item.key], parts.runner, item)
                except Refused as error:
                    parts.close()
                    failures[item.key if knows_keys else stale[item.key].entry.id] = error
                    with new.database.autocommit() as connection:
                        item.fail(connection, error.message)
        return failures

    def _end(self, new: Batch) -> None:
        """Close the new batch, and report it as one proposal."""
        new.close()
        self.refresher.store.for_batch(new.id).notifier.end_group()

    def _earlier_outcome(self) -> Receipt:
        """Return the receipt of an earlier refresh, if its batch still waits. Otherwise refuse."""
        with self.refresher.open_log() as log:
            successor = successor_of(self.batch.id, log.reader)
            status = log.entry(self.batch.id).status
        if successor and (new := find_batch(self.batch.database, successor)) and new.waiting():
            self._end(new)  # The process that refreshed it may have been killed.
            return self._receipt(new, {})
        if status == "proposed":
            raise not_stale(f"batch {self.batch.id}")
        raise already_decided(self.batch.id, status)

    def _receipt(self, new: Batch, failures: Mapping[Any, Refused]) -> Receipt:
        counts = new.counts()
        counts.pop("pending", None)  # Someone else decided on those parts first.
        receipt = batch_receipt(new, counts, {key: x.message for key, x in failures.items()})
        if "proposed" not in counts:
            return replace(receipt, replaces=self.batch.id)
        with self.refresher.open_log() as log:
            differences = log.entry(new.id).differences or []
        return replace(receipt, replaces=self.batch.id, differences=differences)
