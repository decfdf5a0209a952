"""The watcher, in a thread of this process."""

from contextlib import contextmanager

import pytest

from functions import Project
from functions.sync import watching
from helpers import wait_until


@pytest.fixture
def share(share):
    share.start("first.txt")
    return share


class Watched:
    """What a watcher has logged, and how many rounds it has ended."""

    def __init__(self):
        self.lines = []
        self.rounds = 0

    def after_more_rounds(self, count):
        wanted = self.rounds + count
        wait_until(lambda: self.rounds >= wanted)


@pytest.fixture
def watch(share, monkeypatch):
    """Return a context manager that watches as Ana, and scans only as often as it is told."""
    watched = Watched()
    sync = Project.sync

    def counted_sync(project, **options):
        try:
            return sync(project, **options)
        finally:
            watched.rounds += 1

    @contextmanager
    def watch(scan_seconds=3600):
        monkeypatch.setattr(Project, "sync", counted_sync)
        monkeypatch.setattr(watching, "SCAN_SECONDS", scan_seconds)
        monkeypatch.setattr(watching, "RETRY_SECONDS", scan_seconds)
        monkeypatch.setattr(watching, "_PAUSE_PER_WORK", 0)
        ana = share.project.as_user("ana")
        with watching.Watcher(ana, lambda news: watched.lines.extend(news.lines())).in_background():
            wait_until(lambda: watched.rounds)
            yield watched

    return watch


def test_a_save_is_pulled_and_a_closed_file_is_written_with_no_scan(share, watch):
    share.start("open.txt")
    share.write(".~lock.open.txt#", "")
    with watch() as watched:
        share.write("secret.txt", "saved")
        wait_until(lambda: share.in_project().get("secret.txt") == "saved")

        share.store({"open.txt": "edited"})
        watched.after_more_rounds(1)
        (share.root / ".~lock.open.txt#").unlink()
        wait_until(lambda: (share.root / "open.txt").read_text() == "edited")


def test_a_commit_that_could_not_write_its_file_is_noticed(share, watch):
    share.start("remote.txt")
    with watch(), Project.open(share.project.folder) as elsewhere:
        elsewhere.runtime.syncs = False
        assert share.store({"remote.txt": "from another host"}, elsewhere).written == []
        wait_until(lambda: (share.root / "remote.txt").read_text() == "from another host")


def test_a_scan_finds_changes_if_the_folder_cannot_be_watched(share, watch, monkeypatch):
    def refuse(*_paths, **_options):
        raise OSError("OS file watch limit reached")

    monkeypatch.setattr("watchfiles.watch", refuse)
    with watch(scan_seconds=0):
        share.write("unreported.txt", "text")
        wait_until(lambda: share.in_project().get("unreported.txt"))


def test_a_stop_and_a_conflict_are_logged_once_and_the_watching_goes_on(share, watch):
    share.add_conflicts("clash.txt")
    with watch(scan_seconds=0) as watched:
        away = share.root.rename(share.root.with_name("away"))
        watched.after_more_rounds(3)
        away.rename(share.root)
        share.write("back.txt", "text")
        wait_until(lambda: any("pulled Doc 'back.txt'" in line for line in watched.lines))

    assert sum("has stopped" in line for line in watched.lines) == 1
    assert sum("works again" in line for line in watched.lines) == 1
    assert sum("conflict Doc 'clash.txt'" in line for line in watched.lines) == 1
