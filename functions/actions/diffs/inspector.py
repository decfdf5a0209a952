"""Has workers that never ran a function compare and check files."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NoReturn

from functions.execution.host.supervisor import run_job
from functions.execution.protocol.inspection import (
    InspectionRequest,
    InspectionResult,
    inspection_requests,
    inspection_results,
)
from functions.execution.protocol.messages import Inspection
from functions.execution.sandbox.backend import SandboxBackend, Worker
from functions.loading.config import OWNER, Limits
from ontology.client.backend import Backend
from ontology.errors import Refused, SandboxError, TimedOut
from ontology.media import Media
from ontology.progress import Track, untracked
from ontology.schema.model import Schema
from ontology.store.db.chunks import chunks

ReadFile = Callable[[Media], bytes]

_LEAST_SECONDS = 60
_FILES_FOR_A_WORKER = 50
_MOST_WORKERS = 4


@dataclass(frozen=True)
class Inspector:
    """Sends each file to a worker as a job of its own, so that one bad file spoils no other."""

    sandbox: SandboxBackend
    limits: Limits
    schema: Schema
    workers: int = min(os.cpu_count() or 1, _MOST_WORKERS)
    """How many workers may compare the files of one large plan at once."""
    track: Track = untracked
    user: str = OWNER
    """Who makes the changes. One that is tracked in any other name gets a warning."""

    def inspect(
        self, requests: Sequence[InspectionRequest], read: ReadFile
    ) -> list[InspectionResult]:
        """Return a result for each request. If its worker failed, the result says why."""
        if not requests:
            return []
        return list(self.track(self._results(requests, read), len(requests), "Checking files"))

    def _results(
        self, requests: Sequence[InspectionRequest], read: ReadFile
    ) -> Iterator[InspectionResult]:
        shares = list(chunks(requests, _FILES_FOR_A_WORKER))
        if len(shares) == 1 or self.workers == 1:
            for share in shares:
                yield from self._in_one_worker(share, read)
            return
        lock = threading.Lock()

        def read_in_turn(media: Media) -> bytes:
            with lock:  # The files come through one connection to the database.
                return read(media)

        threads = ThreadPoolExecutor(self.workers, thread_name_prefix="ontofn-diff")
        try:
            for results in threads.map(partial(self._in_one_worker, read=read_in_turn), shares):
                yield from results
        finally:
            threads.shutdown(cancel_futures=True)

    def _in_one_worker(
        self, requests: Sequence[InspectionRequest], read: ReadFile
    ) -> list[InspectionResult]:
        """Send the requests to one worker, and to a new one after each that kills it."""
        results: list[InspectionResult] = []
        pending = deque(requests)
        while pending:
            try:
                with self.sandbox.worker() as worker:
                    while pending:
                        results.append(self._run(worker, pending[0], read))
                        pending.popleft()
            except _WorkerLost as lost:
                results.append(self._after_losing_worker(pending.popleft(), str(lost), read))
            except SandboxError as error:
                results += [_failed(error.message) for _ in pending]
                break
        return results

    def _after_losing_worker(
        self, request: InspectionRequest, why: str, read: ReadFile
    ) -> InspectionResult:
        """Check a file whose comparison did not end, since checking alone may well succeed."""
        if not (request.should_compare and request.should_check):
            return _failed(why)
        [checked] = self._in_one_worker([replace(request, should_compare=False)], read)
        return replace(checked, failure=why)

    def _run(self, worker: Worker, request: InspectionRequest, read: ReadFile) -> InspectionResult:
        seconds = max(self.limits.timeout_seconds, _LEAST_SECONDS)
        limits = self.limits.model_copy(update={"timeout_seconds": seconds})
        backend = _FilesOnly(self.schema, request, read)
        body = inspection_requests.dump_json(request)
        run = run_job(self.sandbox, worker, Inspection(self.user, seconds), body, backend, limits)
        if not run.report.failure:
            return inspection_results.validate_json(run.result)
        if isinstance(run.report.failure.as_error(), TimedOut):
            raise _WorkerLost(f"It took over {seconds:g} seconds. Raise [limits] timeout_seconds.")
        raise _WorkerLost(
            f"Its worker was stopped, perhaps for passing [limits] memory_mb = {limits.memory_mb}."
        )


def _failed(why: str) -> InspectionResult:
    return InspectionResult(failure=why, check_failure=why)


class _WorkerLost(Exception):
    """A worker was killed or has crashed. The message says why, for a reviewer."""


class _FilesOnly(Backend):
    """Gives a worker the files of one request, and nothing else."""

    def __init__(self, schema: Schema, request: InspectionRequest, read: ReadFile) -> None:
        super().__init__(schema)
        self._rids = {request.new, request.old, *request.sources, *request.other_inputs}
        self._read = read

    def read_media(self, media: Media) -> bytes:
        if media.rid not in self._rids:
            self._refuse()
        return self._read(media)

    def _refuse(self, *_arguments: Any, **_options: Any) -> NoReturn:
        raise Refused("A comparison may read only the files that it compares.")

    get = scan = aggregate = upload = _refuse
