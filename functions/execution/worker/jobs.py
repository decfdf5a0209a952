"""A worker's main loop, which calls functions, works on stored files, and runs code."""

import io
import json
import os
import socket
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy

from functions.documents.results.ledger import Ledger
from functions.documents.run_context import (
    EngineResources,
    RunContext,
    current_engine_resources,
    current_run_context,
)
from functions.execution.invocation.invoke import invoke, invoke_nested
from functions.execution.invocation.nested import NestedCalls
from functions.execution.invocation.snippets import check_length, parse_code, result_of
from functions.execution.protocol import messages
from functions.execution.protocol.channel import Channel
from functions.execution.protocol.messages import Report
from functions.execution.runners.in_process import InProcessCodeInterpreterResolver
from functions.execution.worker.inspection.extraction_job import extract_text
from functions.execution.worker.inspection.job import inspect_file
from functions.execution.worker.inspection.merge_job import merge_file
from functions.execution.worker.inspection.redline_job import redline_file
from functions.execution.worker.inspection.repair_job import repair_file
from functions.execution.worker.inspection.view_jobs import reported, show_cells, show_pages
from functions.execution.worker.pipe_backend import PipeBackend
from functions.execution.worker.run_warnings import warnings_after
from functions.loading.catalog import Catalog
from functions.loading.config import OWNER
from functions.loading.tracebacks import describe_failure
from ontology.context import current_backend
from ontology.errors import FunctionFailed
from ontology.values import native


def serve_jobs(catalog: Catalog, connection: socket.socket, folder: Path) -> None:
    """Take jobs from the host until it kills this process.

    That is after one job, unless the worker serves a batch or a `CodeSession`.
    """
    channel = Channel(connection.makefile("rb"), connection.sendall)
    namespace = {"__name__": "__main__"}
    while True:
        job, body = channel.receive(messages.jobs)
        backend = PipeBackend(catalog, channel)
        with current_engine_resources.set_to(_engine_resources(job, catalog, backend), shared=True):
            if isinstance(job, messages.Job):
                _call(job, body, catalog, backend, folder)
            elif isinstance(job, messages.Snippet):
                with current_run_context.set_to(RunContext(OWNER, backend), shared=True):
                    backend.finish(*_run_snippet(body.decode(), namespace, catalog))
            else:
                with current_run_context.set_to(RunContext(job.user, backend)):
                    backend.finish(*_work_on_files(job, body, backend))


def _work_on_files(
    job: messages.FileJob, body: bytes, backend: PipeBackend
) -> tuple[Report, bytes]:
    match job:
        case messages.Inspection():
            return Report(), inspect_file(body, backend)
        case messages.Repair():
            return repair_file(body, backend)
        case messages.Redline():
            return redline_file(body, backend, job.user)
        case messages.Merge():
            return merge_file(body, backend)
        case messages.Extraction():
            return extract_text(body, backend)
        case messages.CellsView():
            return reported(show_cells, body, backend)
        case messages.PagesView():
            return reported(show_pages, body, backend)


def _engine_resources(
    job: messages.AnyJob, catalog: Catalog, backend: PipeBackend
) -> EngineResources:
    limits = catalog.limits
    seconds = limits.timeout_seconds if isinstance(job, messages.Job) else job.timeout_seconds
    return EngineResources(backend.fetch_engine, time.monotonic() + seconds, limits.memory_mb)


def _call(
    job: messages.Job, arguments: bytes, whole: Catalog, backend: PipeBackend, folder: Path
) -> None:
    """Call a function as the job's user, and send the host its report, warnings and result."""
    dependencies = {  # The host sends only those that need no sandbox of their own.
        name: InProcessCodeInterpreterResolver(**settings.properties)
        for name, settings in job.dependencies.items()
    }
    nested = partial(invoke_nested, backend, dependencies)
    backend.calls = NestedCalls(whole, backend, job.refusals, nested)
    ledger = Ledger(follows_origins=job.follows_origins)
    run_context = RunContext(job.user, backend, ledger)
    with (
        current_backend.set_to(backend, shared=True),
        whole.narrowed(job.view, job.withheld, job.rights).as_current(shared=True),
        current_run_context.set_to(run_context, shared=True),
        warnings.catch_warnings(record=True) as caught,
    ):
        report, result = invoke(whole.functions[job.function], arguments, backend, dependencies)
        advice = warnings_after(caught, ledger, folder, backend)
    backend.finish(replace(report, warnings=advice), result)


def _run_snippet(code: str, namespace: dict[str, Any], catalog: Catalog) -> tuple[Report, bytes]:
    """Run code in `namespace`, and return its report and its result as JSON.

    A result that is not JSON data is returned as its repr.
    """
    try:
        check_length(code, catalog.limits.code_kb)
        value = result_of(parse_code(code), namespace)
        try:
            return Report(), json.dumps(value, default=_as_native).encode()
        except (TypeError, ValueError, RecursionError):
            return Report(), json.dumps(repr(value)).encode()
    except BaseException as error:
        return Report(messages.Failure.of(FunctionFailed(describe_failure(error)))), b""


def _as_native(value: object) -> object:
    """Convert a numpy value for `json.dumps`. Raise `TypeError` for any other value."""
    if (converted := native(value)) is value:
        raise TypeError
    return converted


def prepare_process(folder: Path, output: io.RawIOBase) -> None:
    """Send a new worker's output to the host, and make `folder` its working and home folder."""
    # Unbuffered, so that the host has all that was printed even if this process is killed.
    sys.stdout = sys.stderr = io.TextIOWrapper(
        output, "utf-8", "backslashreplace", write_through=True
    )
    os.chdir(folder)
    tempfile.tempdir = os.environ["TMPDIR"] = os.environ["HOME"] = str(folder)
    os.utime = _failing_if_absent(os.utime)
    numpy.random.seed(list(os.urandom(16)))  # A fork reseeds only `random`.


def _failing_if_absent(utime: Callable[..., None]) -> Callable[..., None]:
    """Wrap `os.utime` so that it raises for a missing file.

    In the sandbox the system call always reports success, and `Path.touch` creates a file only if
    it fails.
    """

    def checked(path: Any, *times: Any, dir_fd: int | None = None, **options: Any) -> None:
        os.stat(path, dir_fd=dir_fd)
        utime(path, *times, dir_fd=dir_fd, **options)

    return checked
