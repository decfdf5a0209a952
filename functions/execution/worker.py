"""A worker's life: it waits for one function to call, or for a session's pieces of code."""

import hashlib
import io
import json
import os
import socket
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy

from functions.documents.files import Desk, current_desk
from functions.execution import messages
from functions.execution.channel import Channel
from functions.execution.inspection import inspect_files
from functions.execution.invoke import invoke, invoke_nested
from functions.execution.messages import Report
from functions.execution.nested import NestedCalls
from functions.execution.pipe_backend import PipeBackend
from functions.execution.snippets import check_length, parsed, result_of
from functions.loading.catalog import Catalog, current_catalog
from functions.loading.tracebacks import describe_failure, encodable
from ontology.errors import FunctionFailed, listing
from ontology.slot import current_backend
from ontology.values import native

_DOCUMENTS = {".pptx", ".pptm", ".docx", ".docm", ".xlsx", ".xlsm", ".csv", ".pdf"}
_PICTURES = {".png", ".jpg", ".jpeg", ".gif", ".webp", ".tif", ".tiff", ".bmp"}
_MOST_WARNINGS = 5


class Advice(UserWarning):
    """A warning of ours, which is passed on in its own words."""


def work(catalog: Catalog, connection: socket.socket, folder: Path) -> None:
    channel = Channel(connection.makefile("rb"), connection.sendall)
    namespace = {"__name__": "__main__"}
    while True:  # Until the host kills it, which is after one job but for a batch or a session.
        job, body = channel.receive(messages.jobs)
        if isinstance(job, messages.Job):
            _call(job, body, catalog, channel, folder)
        elif isinstance(job, messages.Inspection):
            backend = PipeBackend(catalog, channel)
            backend.finish(Report(), inspect_files(body, backend))
        else:
            channel.send(*_run_snippet(body.decode(), namespace, catalog))


def _call(
    job: messages.Job, arguments: bytes, whole: Catalog, channel: Channel, folder: Path
) -> None:
    backend = PipeBackend(whole, channel)
    nested = partial(invoke_nested, backend, job.dependencies)
    backend.calls = NestedCalls(whole, backend, job.refusals, nested)
    with (
        current_backend.filled(backend, shared=True),
        current_catalog.filled(whole.narrowed(job.view, job.withheld), shared=True),
        current_desk.filled(desk := Desk(job.user, backend.render, {}), shared=True),
        warnings.catch_warnings(record=True) as caught,
    ):
        report, result = invoke(whole.functions[job.function], arguments, backend, job.dependencies)
    advice = [
        *_worded(caught),
        *_about_edited(desk, backend.digests),
        *_files_left_behind(folder, backend.digests),
    ]
    backend.finish(replace(report, warnings=advice), result)


def _run_snippet(code: str, namespace: dict[str, Any], catalog: Catalog) -> tuple[Report, bytes]:
    try:
        check_length(code, catalog.limits.code_kb)
        value = result_of(parsed(code), namespace)
        try:
            return Report(), json.dumps(value, default=_as_native).encode()
        except (TypeError, ValueError, RecursionError):
            return Report(), json.dumps(repr(value)).encode()
    except BaseException as error:
        return Report(messages.Failure.of(FunctionFailed(describe_failure(error)))), b""


def _as_native(value: object) -> object:
    if (converted := native(value)) is value:
        raise TypeError
    return converted


def settle_in(folder: Path, output: io.RawIOBase) -> None:
    # Unbuffered, so that the host has all that was printed even if this process is killed.
    sys.stdout = sys.stderr = io.TextIOWrapper(
        output,
        "utf-8",
        "backslashreplace",
        write_through=True,
    )
    os.chdir(folder)
    tempfile.tempdir = os.environ["TMPDIR"] = os.environ["HOME"] = str(folder)
    os.utime = _failing_if_absent(os.utime)
    numpy.random.seed(list(os.urandom(16)))  # A fork reseeds only `random`.


def _failing_if_absent(utime: Callable[..., None]) -> Callable[..., None]:
    """The sandbox only pretends to set times, and `Path.touch` needs the error to make a file."""

    def checked(path: Any, *times: Any, dir_fd: int | None = None, **options: Any) -> None:
        os.stat(path, dir_fd=dir_fd)
        utime(path, *times, dir_fd=dir_fd, **options)

    return checked


def _worded(caught: list[warnings.WarningMessage]) -> list[str]:
    ours = [str(each.message) for each in caught if each.category is Advice]
    others = [f"{e.category.__name__}: {e.message}" for e in caught if e.category is not Advice]
    return ours + list(dict.fromkeys(map(encodable, others)))[:_MOST_WARNINGS]


def _about_edited(desk: Desk, known_digests: set[str]) -> Iterator[str]:
    results = (desk.results or {}).items()
    if lost := [repr(name) for digest, name in results if digest not in known_digests]:
        yield (
            f"The edited {listing(lost)} was never assigned, so it is not stored. Assign what the "
            "documents helper returns to a media property of an editable."
        )


def _files_left_behind(folder: Path, known_digests: set[str]) -> Iterator[str]:
    near_the_top = (path for depth in ("*", "*/*", "*/*/*") for path in folder.glob(depth))
    saved = [path for path in near_the_top if path.suffix.lower() in _DOCUMENTS | _PICTURES]
    lost = [repr(p.name) for p in sorted(saved) if p.is_file() and _digest(p) not in known_digests]
    if lost:
        yield (
            f"{listing(lost)} was saved only to the temporary folder, which is deleted after the "
            "call. To keep a file, pass its bytes to client.ontology.media.upload_media and "
            "assign the result to a media property."
        )


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
