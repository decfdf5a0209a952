"""The watcher, in a thread of this process."""

from contextlib import contextmanager

import pytest

from functions import Project
from functions.sync import watching
from live_notes import Notes, eventually


@pytest.fixture(scope="module")
def notes(tmp_path_factory):
    notes = Notes(tmp_path_factory.mktemp("notes"))
    with notes.project:
        yield notes


class Watched:
    """What a watcher has logged, and how many rounds it has ended."""

    def __init__(self):
        self.lines = []
        self.rounds = 0

    def after_more_rounds(self, count):
        wanted = self.rounds + count
        eventually(lambda: self.rounds >= wanted)


@pytest.fixture
def watch(notes, monkeypatch):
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
        ana = notes.project.as_user("ana")
        with watching.Watcher(ana, lambda news: watched.lines.extend(news.lines())).in_background():
            eventually(lambda: watched.rounds)
            yield watched

    return watch


def test_a_save_is_pulled_and_a_closed_file_is_written_with_no_scan(notes, watch):
    notes.add("open.txt")
    notes.save(".~lock.open.txt#", "")
    with watch() as watched:
        notes.save("secret.txt", "saved")
        eventually(lambda: notes.stored("secret.txt") == "saved")

        notes.edit("open.txt", "edited")
        watched.after_more_rounds(1)
        (notes.share / ".~lock.open.txt#").unlink()
        eventually(lambda: (notes.share / "open.txt").read_text() == "edited")


def test_a_commit_that_could_not_write_its_file_is_noticed(notes, watch):
    notes.add("remote.txt")
    with watch(), pytest.MonkeyPatch.context() as patch:
        patch.setattr("functions.sync.syncer.Syncer.sync_paths", lambda *_: 1 / 0)
        assert notes.edit("remote.txt", "from another host").written == []
        eventually(lambda: (notes.share / "remote.txt").read_text() == "from another host")


def test_a_scan_finds_changes_if_the_folder_cannot_be_watched(notes, watch, monkeypatch):
    def refuse(*_paths, **_options):
        raise OSError("OS file watch limit reached")

    monkeypatch.setattr("watchfiles.watch", refuse)
    with watch(scan_seconds=0):
        notes.save("unreported.txt", "text")
        eventually(lambda: notes.stored("unreported.txt"))


def test_a_stop_and_a_conflict_are_logged_once_and_the_watching_goes_on(notes, watch):
    notes.add_conflicts("clash.txt")
    with watch(scan_seconds=0) as watched:
        away = notes.share.rename(notes.share.with_name("away"))
        watched.after_more_rounds(3)
        away.rename(notes.share)
        notes.save("back.txt", "text")
        eventually(lambda: any("pulled Note 'back.txt'" in line for line in watched.lines))

    assert sum("has stopped" in line for line in watched.lines) == 1
    assert sum("works again" in line for line in watched.lines) == 1
    assert sum("conflict Note 'clash.txt'" in line for line in watched.lines) == 1
