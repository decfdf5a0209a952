"""A worker's life: it waits for one job, runs it, and reports."""

import hashlib
import io
import os
import socket
import sys
import tempfile
import warnings
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy

from functions.execution import messages
from functions.execution.channel import Channel
from functions.execution.invoke import invoke, invoke_nested
from functions.execution.nested import NestedCalls
from functions.execution.pipe_backend import PipeBackend
from functions.loading.catalog import Catalog
from functions.loading.tracebacks import encodable
from ontology.errors import listing
from ontology.slot import current_backend

_DOCUMENTS = {".pptx", ".pptm", ".docx", ".docm", ".xlsx", ".xlsm", ".csv", ".pdf"}
_PICTURES = {".png", ".jpg", ".jpeg", ".gif", ".webp", ".tif", ".tiff", ".bmp"}
_MOST_WARNINGS = 5


class Advice(UserWarning):
    """A warning of ours, which is passed on in its own words."""


def work(catalog: Catalog, connection: socket.socket, folder: Path) -> None:
    _settle_in(folder)
    channel = Channel(connection.makefile("rb"), connection.sendall)
    backend = PipeBackend(catalog, channel)
    job, arguments = channel.receive(messages.jobs)
    backend.calls = NestedCalls(catalog, backend, job.refusals, partial(invoke_nested, backend))
    with (
        current_backend.filled(backend, shared=True),
        warnings.catch_warnings(record=True) as caught,
    ):
        report, result = invoke(catalog.functions[job.function], arguments, backend)
    advice = [*_worded(caught), *_files_left_behind(folder, backend.digests)]
    backend.finish(replace(report, warnings=advice), result)


def _settle_in(folder: Path) -> None:
    # Unbuffered, so that the host has all that was printed even if this process is killed.
    stream = io.FileIO(1, "w", closefd=False)
    sys.stdout = sys.stderr = io.TextIOWrapper(
        stream, "utf-8", "backslashreplace", write_through=True
    )
    os.chdir(folder)
    tempfile.tempdir = os.environ["TMPDIR"] = os.environ["HOME"] = str(folder)
    numpy.random.seed()  # Unlike `random`, it is not reseeded by a fork.


def _worded(caught: list[warnings.WarningMessage]) -> list[str]:
    ours = [str(each.message) for each in caught if each.category is Advice]
    others = [f"{e.category.__name__}: {e.message}" for e in caught if e.category is not Advice]
    return ours + list(dict.fromkeys(map(encodable, others)))[:_MOST_WARNINGS]


def _files_left_behind(folder: Path, known_digests: set[str]) -> Iterator[str]:
    saved = [path for path in folder.rglob("*") if path.suffix.lower() in _DOCUMENTS | _PICTURES]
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
