"""Measures the sync of a live folder with 10,000 files.

A sync with no change should take at most 3 times the quickest walk that gives each file's status,
and should read no file.
"""

import os
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

from benchmarks.harness import medians
from functions import Project
from helpers import store_edits, write_project

FILES = 10_000
PATHS = [f"Client {number % 100}/Contract {number}.txt" for number in range(FILES)]
OBJECTS = """
class Doc(ObjectType):
    path: Mapped[str] = mapped_column(primary_key=True)
    file: Mapped[Media]
"""


def compare(database, rounds):
    """Yield (job, peer, target ratio, our seconds, the peer's seconds) for each job."""
    with tempfile.TemporaryDirectory() as name:
        share = Path(name, "share")
        settings = f'database = "{database}"\n[folders.Doc]\npath = "../share"\n'
        for path in PATHS:
            (share / path).parent.mkdir(parents=True, exist_ok=True)
            (share / path).write_text(f"The terms of {path}.\n")
        with Project.open(write_project(Path(name, "project"), OBJECTS, "", settings)) as project:
            reading, _ = _timed(lambda: [(share / path).read_bytes() for path in PATHS])
            seconds, report = _timed(project.sync)
            assert len(report.pulled) == FILES
            yield "first sync", "reading the files", None, seconds, reading
            yield from _with_no_change("pulls", project, share, rounds)
            assert len(store_edits(project, _edit_every_file).written) == FILES
            yield from _with_no_change("pushes", project, share, rounds)


def _with_no_change(work, project, share, rounds):
    """Yield the results for the sync that follows some work, and for those that follow that."""

    def sync():
        report = project.sync()
        assert report.pulled + report.pushed + report.conflicts + report.waiting == []

    def first_sync():
        project.runtime.folders_in_step.clear()
        sync()

    def walk():
        assert _count_with_status(share) == FILES + 1  # The folder also holds its marker.

    with _names_opened() as names:
        sync()
    assert "Client 1" in names
    assert not any(each.endswith(".txt") for each in names)
    first, later, walking = medians([first_sync, sync, walk], rounds)
    yield f"no change, after {work}", "scandir with stat", 3, first, walking
    yield "no change, once more", "scandir with stat", 3, later, walking


def _count_with_status(folder):
    count = 0
    for entry in os.scandir(folder):
        if entry.is_dir():
            count += _count_with_status(entry.path)
        else:
            entry.stat()
            count += 1
    return count


@contextmanager
def _names_opened():
    """Yield a list, which after the block holds the name of each file and folder that it opened."""
    names = []
    with mock.patch.object(os, "open", wraps=os.open) as spy:
        yield names
    names += [str(call.args[0]) for call in spy.call_args_list]


def _edit_every_file(client, edits):
    for path in PATHS:
        content = f"The new terms of {path}.\n".encode()
        edits.objects.Doc.edit(path).file = client.ontology.media.upload_media(content, "new.txt")


def _timed(job):
    start = time.perf_counter()
    result = job()
    return time.perf_counter() - start, result
