"""Has workers that never ran a function compare, check, repair, redline, merge and read files."""

import os
import threading
from collections import deque
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Generic, NoReturn, TypeVar

from pydantic import TypeAdapter, ValidationError

from functions.documents.merging.conflicts import Conflict
from functions.documents.pages.pairs import PagePairs
from functions.execution.host.supervisor import Run, run_job
from functions.execution.protocol import views
from functions.execution.protocol.extraction import extracted_texts
from functions.execution.protocol.inspection import (
    InspectionRequest,
    InspectionResult,
    inspection_requests,
    inspection_results,
)
from functions.execution.protocol.merge import MergeRequest, merge_requests
from functions.execution.protocol.messages import (
    CellsView,
    Extraction,
    FileJob,
    Inspection,
    Merge,
    PagesView,
    Redline,
    Repair,
)
from functions.execution.protocol.redline import RedlineRequest, redline_requests
from functions.execution.protocol.repair import RepairRequest, repair_requests
from functions.execution.protocol.views import CellsRequest, ChangedCells, PagesRequest
from functions.execution.sandbox.backend import SandboxBackend, Worker
from functions.loading.config import OWNER, Limits
from ontology.client.backend import Backend
from ontology.errors import Refused, SandboxError, StorageError, TimedOut
from ontology.media import Media
from ontology.progress import Track, untracked
from ontology.schema.model import Schema
from ontology.store.db.chunks import chunks
from ontology.store.search.file_text import FileText, Postponed, pack

ReadFile = Callable[[Media], bytes]
Request = TypeVar("Request")
Result = TypeVar("Result")

_LEAST_SECONDS = 60
_FILES_FOR_A_WORKER = 50
_MOST_WORKERS = 4


@dataclass(frozen=True)
class MadeFile:
    """A repaired workbook or a redline, with its notes, or else the reason why there is none."""

    data: bytes
    notes: list[str]
    failure: str | None = None


@dataclass(frozen=True)
class MergedFile:
    """A merged file with its notes, or else the conflicts or the failure that prevented it."""

    data: bytes = b""
    notes: list[str] = field(default_factory=list)
    conflicts: list[Conflict] = field(default_factory=list)
    failure: str | None = None
    may_succeed_later: bool = False
    """Whether the failure lies with a worker or the storage, rather than with the files."""


@dataclass(frozen=True)
class _Task(Generic[Request, Result]):
    """One kind of job: how to run it, and what to answer if its worker dies or cannot start."""

    run: Callable[[Worker, Request, ReadFile], Result]
    after_losing_worker: Callable[[Request, str, ReadFile], Result]
    failed: Callable[[str], Result]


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
        return list(self._results(self._inspection, requests, read, "Checking files"))

    def repair(self, requests: Sequence[RepairRequest], read: ReadFile) -> Iterator[MadeFile]:
        """Yield each repaired workbook, or why it could not be repaired."""
        task = _Task(self._repair, lambda _request, why, _read: _unmade(why), _unmade)
        return self._results(task, requests, read, "Repairing workbooks")

    def redline(self, request: RedlineRequest, read: ReadFile) -> MadeFile:
        """Return a Word file with its changes tracked in `user`'s name, or why there is none."""
        task = _Task(self._redline, lambda _request, why, _read: _unmade(why), _unmade)
        return self._in_one_worker(task, [request], read)[0]

    def changed_cells(self, request: CellsRequest, read: ReadFile) -> list[ChangedCells]:
        """Return some pages of a file's changed cells, or raise `Refused` with the reason."""
        body = views.cells_requests.dump_json(request)
        return self._view(CellsView, request, body, read, views.changed_cells)

    def page_pairs(self, request: PagesRequest, read: ReadFile) -> PagePairs:
        """Return the pairs of two versions' pages, or raise `Refused` with the reason."""
        body = views.pages_requests.dump_json(request)
        return self._view(PagesView, request, body, read, views.page_pairs)

    def merge(self, base: Media, ours: Media, theirs: Media, read: ReadFile) -> MergedFile:
        """Return a file with the changes of both versions since `base`, or why there is none."""
        return self._in_one_worker(self._merging, [_merge_request(base, ours, theirs)], read)[0]

    def merge_each(
        self, versions: Sequence[tuple[Media, Media, Media]], read: ReadFile
    ) -> Iterator[MergedFile]:
        """Yield what `merge` gives for each base and its two versions, from shared workers."""
        requests = [_merge_request(*each) for each in versions]
        return self._results(self._merging, requests, read, "Merging files")

    def extract(self, files: Sequence[Media], read: ReadFile) -> Iterator[FileText | Postponed]:
        """Yield the text of each file, or why it has none."""
        task: _Task[Media, FileText | Postponed] = _Task(
            self._extract, lambda _file, why, _read: Postponed(why, is_worker_lost=True), Postponed
        )
        return self._results(task, files, read, "Reading files")

    @property
    def _inspection(self) -> _Task[InspectionRequest, InspectionResult]:
        return _Task(self._inspect, self._after_losing_worker, _failed)

    @property
    def _merging(self) -> _Task[MergeRequest, MergedFile]:
        return _Task(self._merge, lambda _request, why, _read: _interrupted(why), _interrupted)

    def _results(
        self, task: _Task[Request, Result], requests: Sequence[Request], read: ReadFile, title: str
    ) -> Iterator[Result]:
        if requests:
            yield from self.track(self._in_shares(task, requests, read), len(requests), title)

    def _in_shares(
        self, task: _Task[Request, Result], requests: Sequence[Request], read: ReadFile
    ) -> Iterator[Result]:
        shares = list(chunks(requests, _FILES_FOR_A_WORKER))
        if len(shares) == 1 or self.workers == 1:
            for share in shares:
                yield from self._in_one_worker(task, share, read)
            return
        lock = threading.Lock()

        def read_in_turn(media: Media) -> bytes:
            with lock:  # The files come through one connection to the database.
                return read(media)

        threads = ThreadPoolExecutor(self.workers, thread_name_prefix="ontofn-diff")
        try:
            work = partial(self._in_one_worker, task, read=read_in_turn)
            for results in threads.map(work, shares):
                yield from results
        finally:
            threads.shutdown(cancel_futures=True)

    def _in_one_worker(
        self, task: _Task[Request, Result], requests: Sequence[Request], read: ReadFile
    ) -> list[Result]:
        """Send the requests to one worker, and to a new one after each that kills it."""
        results: list[Result] = []
        pending = deque(requests)
        while pending:
            try:
                with self.sandbox.worker() as worker:
                    while pending:
                        results.append(task.run(worker, pending[0], read))
                        pending.popleft()
            except _WorkerLost as lost:
                results.append(task.after_losing_worker(pending.popleft(), str(lost), read))
            except SandboxError as error:
                results += [task.failed(error.message) for _ in pending]
                break
        return results

    def _after_losing_worker(
        self, request: InspectionRequest, why: str, read: ReadFile
    ) -> InspectionResult:
        """Check a file whose comparison did not end, since checking alone may well succeed."""
        if not (request.should_compare and request.should_check):
            return _failed(why)
        only_check = replace(request, should_compare=False)
        [checked] = self._in_one_worker(self._inspection, [only_check], read)
        return replace(checked, failure=why)

    def _inspect(
        self, worker: Worker, request: InspectionRequest, read: ReadFile
    ) -> InspectionResult:
        rids = {request.new, request.old, *request.sources, *request.other_inputs}
        body = inspection_requests.dump_json(request)
        run = self._run(worker, Inspection, body, _FilesOnly(self.schema, rids, read))
        return inspection_results.validate_json(run.result)

    def _repair(self, worker: Worker, request: RepairRequest, read: ReadFile) -> MadeFile:
        files = _FilesOnly(self.schema, {request.original, request.saved}, read)
        return _made(self._run(worker, Repair, repair_requests.dump_json(request), files))

    def _redline(self, worker: Worker, request: RedlineRequest, read: ReadFile) -> MadeFile:
        files = _FilesOnly(self.schema, {request.before, request.after}, read)
        return _made(self._run(worker, Redline, redline_requests.dump_json(request), files))

    def _view(
        self,
        job: type[FileJob],
        request: CellsRequest | PagesRequest,
        body: bytes,
        read: ReadFile,
        results: TypeAdapter[Result],
    ) -> Result:
        files = _FilesOnly(self.schema, {request.before, request.after}, read)
        try:
            with self.sandbox.worker() as worker:
                run = self._run(worker, job, body, files)
        except _WorkerLost as lost:
            raise Refused(str(lost)) from None
        if run.report.failure:
            raise Refused(run.report.failure.message)
        try:
            return results.validate_json(run.result)
        except ValidationError:
            raise Refused("Its worker gave an answer that could not be read.") from None

    def _merge(self, worker: Worker, request: MergeRequest, read: ReadFile) -> MergedFile:
        files = _FilesOnly(self.schema, {request.base, request.ours, request.theirs}, read)
        run = self._run(worker, Merge, merge_requests.dump_json(request), files)
        if failure := run.report.failure:
            is_passing = isinstance(failure.as_error(), StorageError)
            return MergedFile(failure=failure.message, may_succeed_later=is_passing)
        return MergedFile(run.result, run.report.warnings, run.report.conflicts)

    def _extract(self, worker: Worker, file: Media, read: ReadFile) -> FileText | Postponed:
        files = _FilesOnly(self.schema, {file.rid}, read)
        run = self._run(worker, Extraction, file.rid.encode(), files)
        if failure := run.report.failure:
            is_storage = isinstance(failure.as_error(), StorageError)
            return Postponed(failure.message, is_worker_lost=not is_storage)
        text = extracted_texts.validate_json(run.result)
        packed = None if text.passages is None else pack(text.passages)
        return FileText(packed, text.problem, text.is_plain)

    def _run(self, worker: Worker, job: type[FileJob], body: bytes, files: Backend) -> Run:
        """Run one job. Raise `_WorkerLost` if its worker does not survive it."""
        seconds = max(self.limits.timeout_seconds, _LEAST_SECONDS)
        limits = self.limits.model_copy(update={"timeout_seconds": seconds})
        run = run_job(self.sandbox, worker, job(self.user, seconds), body, files, limits)
        if not (run.killed and run.report.failure):
            return run
        if isinstance(run.report.failure.as_error(), TimedOut):
            raise _WorkerLost(f"It took over {seconds:g} seconds. Raise [limits] timeout_seconds.")
        raise _WorkerLost(
            f"Its worker was stopped, perhaps for passing [limits] memory_mb = {limits.memory_mb}."
        )


def _merge_request(base: Media, ours: Media, theirs: Media) -> MergeRequest:
    return MergeRequest(base.rid, ours.rid, theirs.rid)


def _made(run: Run) -> MadeFile:
    if run.report.failure:
        return _unmade(run.report.failure.message)
    return MadeFile(run.result, run.report.warnings)


def _unmade(why: str) -> MadeFile:
    return MadeFile(b"", [], why)


def _interrupted(why: str) -> MergedFile:
    return MergedFile(failure=why, may_succeed_later=True)


def _failed(why: str) -> InspectionResult:
    return InspectionResult(failure=why, check_failure=why)


class _WorkerLost(Exception):
    """A worker was killed or has crashed. The message says why, for a reviewer."""


class _FilesOnly(Backend):
    """Gives a worker the files of one request, and nothing else."""

    def __init__(self, schema: Schema, rids: Collection[str | None], read: ReadFile) -> None:
        super().__init__(schema)
        self._rids = rids
        self._read = read

    def read_media(self, media: Media) -> bytes:
        if media.rid not in self._rids:
            self._refuse()
        return self._read(media)

    def _refuse(self, *_arguments: Any, **_options: Any) -> NoReturn:
        raise Refused("A comparison may read only the files that it compares.")

    get = scan = aggregate = upload = _refuse
