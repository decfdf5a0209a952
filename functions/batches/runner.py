"""Applies an action once for each of many objects, each in a transaction of its own."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import AbstractContextManager, closing, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from functions.actions.rules import Rules
from functions.actions.runner import Runner
from functions.actions.submission import SubmitOptions, Submitter
from functions.execution.host.reused_worker import ReusedWorker
from functions.execution.sandbox.backend import SandboxBackend
from ontology.errors import (
    Cancelled,
    OntologyError,
    OutcomeUnknown,
    SandboxError,
    Unavailable,
    brief,
    counted,
)
from ontology.history.undo import UNDO
from ontology.plan import BatchReceipt, Plan, Status
from ontology.store.commit.idempotency import AlreadyDone
from ontology.store.records.batches import Batch, BatchItem, BatchSpec
from ontology.store.store import Store

Progress = Callable[[int, int], object]
"""Is told how many objects have been dealt with, and how many there are."""
Spread = Callable[[Batch, list[range]], Iterator[range]]
"""Has these shares of a batch applied, and yields each as it ends."""

_USUAL_SHARE, _LARGEST_SHARE = 25, 100
_FAILURES_NAMED = 5


@dataclass(frozen=True)
class BatchRunner:
    store: Store
    rules: Rules
    runner: Runner
    sandbox: SandboxBackend
    in_use: Callable[[], AbstractContextManager[None]]

    def apply_share(
        self,
        batch: Batch,
        positions: range,
        request: SubmitOptions = SubmitOptions(),  # noqa: B008
    ) -> None:
        """One worker runs the code for all of them, and another compares their files."""
        submitter = Submitter(self.store, self.rules, request)
        rerun = not self.rules.is_trusted(batch.spec.action)
        with (
            self.in_use(),
            closing(ReusedWorker(self.sandbox)) as worker,
            closing(ReusedWorker(self.sandbox)) as inspector,
        ):
            runner = self.runner.on(worker, inspector)
            for item in batch.open_items(positions):
                if request.is_cancelled():
                    return
                try:
                    with suppress(AlreadyDone):
                        submitter.once(item, partial(_plan, runner, batch.spec, item), rerun=rerun)
                except (Unavailable, OutcomeUnknown, SandboxError):  # No fault of this object's.
                    raise
                except Cancelled:
                    return
                except OntologyError as error:
                    if {*error.parameters} - {batch.spec.each}:  # Every object would fail so.
                        raise
                    worker.close()
                    inspector.close()
                    with self.store.database.at_once() as connection:
                        item.fail(connection, error.message)

    def in_threads(
        self, count: int, propose: bool, batch: Batch, shares: list[range]
    ) -> Iterator[range]:
        stopping = threading.Event()
        request = SubmitOptions(propose=propose, is_cancelled=stopping.is_set)
        threads = ThreadPoolExecutor(count, thread_name_prefix="ontofn-batch")
        try:
            running = {threads.submit(self.apply_share, batch, x, request): x for x in shares}
            for each in as_completed(running):
                each.result()
                yield running[each]
        finally:
            stopping.set()
            threads.shutdown(cancel_futures=True)


def carry_out(batch: Batch, workers: int, spread: Spread, progress: Progress) -> BatchReceipt:
    """What is done already is passed over, so this also resumes."""
    earlier = batch.counts()
    done_before = batch.size - earlier.get("pending", 0) - earlier.get("failed", 0)
    if not batch.is_closed:
        progress(done := 0, batch.size)
        try:
            for share in spread(batch, _shares(batch.size, workers)):
                progress(done := done + len(share), batch.size)
        except (Unavailable, OutcomeUnknown, SandboxError) as error:
            raise type(error)(
                f"The batch {batch.id} stopped, and keeps what it has done. Run it again to "
                f"resume. At the object that it had reached: {error.message}"
            ) from None
    failures, counts = batch.failures(), batch.counts()
    notes = []
    if earlier.get("pending", 0) < batch.size:
        began = f"This resumed a batch, with the {counted(batch.size, 'object')} that it began with"
        notes.append(f"{began}, of which {done_before:,} were done.")
    if not failures or "proposed" in counts:
        batch.close()
    elif not batch.is_closed:
        notes.append("Run it again to retry the failed ones only. A new key starts it anew.")
    return receipt_for(batch, failures, notes)


def receipt_for(batch: Batch, failures: dict[Any, str], notes: Sequence[str] = ()) -> BatchReceipt:
    counts = batch.counts()
    statuses: tuple[Status, ...] = "proposed", "applied", "rejected"
    status: Status = next((each for each in statuses if each in counts), "unchanged")
    named = [f"{brief(key)} failed: {why}" for key, why in [*failures.items()][:_FAILURES_NAMED]]
    return BatchReceipt(
        batch.id,
        "incomplete" if failures or counts.keys() & {"failed", "pending"} else status,
        batch.spec.action,
        changes=[],
        warnings=named,
        output=" ".join(notes),
        counts=counts,
        failures=failures,
    )


def _shares(size: int, workers: int) -> list[range]:
    """Larger ones spare forks. Smaller ones keep every worker busy, and progress moving."""
    each = size // workers
    step = min(max(each // 10, _USUAL_SHARE), _LARGEST_SHARE, each) or 1
    return [range(size)[start : start + step] for start in range(0, size, step)]


def _plan(runner: Runner, spec: BatchSpec, item: BatchItem) -> Plan:
    if spec.action == UNDO:
        return runner.plan_undo(item.key)
    return runner.plan(spec.action, [spec.parameters | {spec.each: item.key}])
