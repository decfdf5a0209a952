"""Works through a batch's objects, each in a transaction of its own."""

import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from queue import SimpleQueue

from functions.actions.operations import CallAction, Operation, Undo
from functions.actions.runner import Runner
from functions.actions.submission import SubmitOptions, submit_once
from functions.batches.part_runner import PartRunner
from functions.batches.receipts import batch_receipt
from ontology.errors import (
    OUTAGES,
    Cancelled,
    InvalidValue,
    OntologyError,
    Refused,
    counted,
)
from ontology.history.left_out import telling_left_out
from ontology.history.refreshes import successor_of
from ontology.history.undoing.planning import UNDO, reason_for
from ontology.plan import BatchReceipt
from ontology.store.commit.idempotency import AlreadyDone
from ontology.store.records.batches import Batch, BatchItem, BatchSpec

Executor = Callable[[Batch, list[range]], Iterator[int]]
"""A function that applies a batch's chunks, and yields the number of objects newly finished."""

_USUAL_CHUNK = 25
_LARGEST_CHUNK = 100
_MOST_WORKERS = 10_000
_MOST_DEFAULT_WORKERS = 8


@dataclass(frozen=True)
class BatchRunner:
    """Runs one user's batches, in threads or on Ray."""

    runner: Runner
    in_use: Callable[[], AbstractContextManager[None]]
    """Returns a context manager that makes the project current in the calling thread."""
    reopen: Callable[[], object]
    """Opens the project for this user, in another process."""

    def check_options(self, action: str, workers: int | None, ray: str | None) -> None:
        """Raise an error if the action cannot be run with these workers, or on Ray."""
        if workers is not None and not (isinstance(workers, int) and 0 < workers <= _MOST_WORKERS):
            raise InvalidValue(f"`workers` must be a whole number from 1 to {_MOST_WORKERS:,}.")
        if ray is not None and self.runner.rules.is_trusted(action):
            raise Refused(
                f"{action} runs outside the sandbox, so it must never be rerun, as Ray may do. Run "
                "it on this machine."
            )

    def run(
        self, batch: Batch, options: SubmitOptions, workers: int | None, ray: str | None = None
    ) -> BatchReceipt:
        """Apply the batch's action to each object that is not done yet."""
        options = replace(options, summary=None)  # It is stored once, with the batch.
        if batch.is_closed and (successor := successor_of(batch.id, self.runner.store.live)):
            note = f"Its stale parts were refreshed as {successor}."
            return batch_receipt(batch, batch.counts(), batch.failures(), [note])
        if ray is None:
            count = workers or min(os.cpu_count() or 1, _MOST_DEFAULT_WORKERS)
            receipt = _run(batch, count, partial(self._in_threads, count, options), options)
        else:
            from functions.batches.ray_cluster import connected

            with connected(ray, self.reopen, workers) as cluster:
                receipt = _run(batch, cluster.size, cluster.execute, options)
        self.runner.store.for_batch(batch.id).notifier.end_group()
        return telling_left_out(receipt, batch.spec.user, self.runner.store.live)

    def apply_chunk(
        self,
        batch: Batch,
        positions: range,
        options: SubmitOptions,
        count_done: Callable[[int], object] = lambda _count: None,
    ) -> None:
        """Apply the action to the objects at these positions, one after another."""
        with (
            self.in_use(),
            closing(PartRunner(self.runner, batch.id)) as parts,
            suppress(Cancelled),
        ):
            open_items = batch.open_items(positions)
            count_done(len(positions) - len(open_items))
            for item in open_items:
                if options.is_cancelled():
                    return
                if not _apply_item(parts.runner, batch.spec, item, options):
                    parts.close()
                count_done(1)

    def _in_threads(
        self, count: int, options: SubmitOptions, batch: Batch, chunks: list[range]
    ) -> Iterator[int]:
        """Apply the chunks in threads, which report each object done and each chunk ended."""
        stopping = threading.Event()
        events: SimpleQueue[int | Future[None]] = SimpleQueue()
        is_cancelled = options.is_cancelled
        options = replace(options, is_cancelled=lambda: stopping.is_set() or is_cancelled())
        threads = ThreadPoolExecutor(count, thread_name_prefix="ontofn-batch")
        try:
            for chunk in chunks:
                future = threads.submit(self.apply_chunk, batch, chunk, options, events.put)
                future.add_done_callback(events.put)
            for _ in chunks:
                while isinstance(event := events.get(), int):
                    yield event
                event.result()
        finally:
            stopping.set()
            threads.shutdown(cancel_futures=True)


def _apply_item(runner: Runner, spec: BatchSpec, item: BatchItem, options: SubmitOptions) -> bool:
    """Apply the action to one object, or record why it failed. Return whether it succeeded."""
    try:
        with suppress(AlreadyDone):
            submit_once(runner, _operation_for(spec, item), options, item)
    except (*OUTAGES, Cancelled):
        raise
    except OntologyError as error:
        if set(error.parameters) - {spec.each}:  # Every object would fail in the same way.
            raise
        with runner.store.database.autocommit() as connection:
            item.fail(connection, reason_for(error) if spec.action == UNDO else error.message)
        return False
    return True


def _operation_for(spec: BatchSpec, item: BatchItem) -> Operation:
    if spec.action == UNDO:
        return Undo(item.key)
    return CallAction(spec.action, [spec.parameters | {spec.each: item.key}])


def _run(batch: Batch, workers: int, execute: Executor, options: SubmitOptions) -> BatchReceipt:
    counts_before = batch.counts()
    if not batch.is_closed:
        _execute_all(batch, workers, execute, options)
    counts = batch.counts()
    if options.is_cancelled() and "pending" in counts:
        raise Cancelled(
            f"The batch {batch.id} was cancelled, with {counts['pending']:,} of its "
            f"{counted(batch.size, 'object')} not reached. It keeps what it has done. Run it again "
            "to resume."
        )
    failures = batch.failures()
    notes = _resumption_notes(batch, counts_before)
    if not failures or "proposed" in counts:
        batch.close()
    elif not batch.is_closed:
        notes.append("Run it again to retry the failed ones only. A new key starts it anew.")
    return batch_receipt(batch, counts, failures, notes)


def _execute_all(batch: Batch, workers: int, execute: Executor, options: SubmitOptions) -> None:
    done = 0
    options.progress(done, batch.size)
    try:
        for more in execute(batch, _chunks(batch.size, workers)):
            if more:
                done += more
                options.progress(done, batch.size)
    except OUTAGES as error:
        raise type(error)(
            f"The batch {batch.id} stopped, and keeps what it has done. Run it again to "
            f"resume. At the object that it had reached: {error.message}"
        ) from None


def _resumption_notes(batch: Batch, counts_before: dict[str, int]) -> list[str]:
    pending = counts_before.get("pending", 0)
    if pending == batch.size:
        return []
    done = batch.size - pending - counts_before.get("failed", 0)
    return [
        f"This resumed a batch, with the {counted(batch.size, 'object')} that it began with, of "
        f"which {done:,} were done."
    ]


def _chunks(size: int, workers: int) -> list[range]:
    """Split a batch's positions into chunks. Large chunks save forks; small ones share the load."""
    per_worker = size // workers
    step = min(max(per_worker // 10, _USUAL_CHUNK), _LARGEST_CHUNK, per_worker) or 1
    return [range(start, min(start + step, size)) for start in range(0, size, step)]
