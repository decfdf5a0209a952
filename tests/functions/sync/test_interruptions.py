"""Kills between the steps of a sync, and several syncers at once."""

import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from functions.cli import progress
from functions.sync import syncer, turns
from functions.sync.disk.folder import Folder
from helpers import command, plain_sql
from ontology import SyncBusy
from ontology.store.records.sync_leases import Lease
from shared_folder import BY_AGENT, BY_BOTH, BY_PERSON, TEXT, killed_at, paths

APPENDED = TEXT + "six\n"


@pytest.mark.parametrize("was_written", [False, True])
def test_an_edit_after_an_interrupted_push_has_the_projects_change_once(share, was_written):
    share.start("a.txt")
    with killed_at(Folder, "write", after=was_written):
        share.store({"a.txt": APPENDED})
    share.write("a.txt", share.in_folder()["a.txt"].replace("one", "ONE"))
    share.sync()
    share.assert_in_step({"a.txt": BY_PERSON + "six\n"})


def test_an_undo_after_an_interrupted_push_is_not_lost(share):
    share.start("a.txt")
    with killed_at(Folder, "write", after=True):
        share.store({"a.txt": BY_AGENT})
    share.write("a.txt", BY_BOTH)
    share.project.undo(share.project.history()[0].id)
    share.assert_in_step({"a.txt": BY_PERSON})


def test_an_edit_of_what_an_interrupted_push_changed_is_a_conflict(share):
    share.start("a.txt")
    with killed_at(Folder, "write", after=True):
        share.store({"a.txt": APPENDED})
    share.write("a.txt", TEXT + "SIX\n")
    assert "interrupted" in share.sync().conflicts[0].detail


@pytest.mark.parametrize(("method", "pushed"), [("write", "new"), ("delete", None)])
def test_a_sync_after_an_interrupted_push_leaves_no_doubt_about_it(share, method, pushed):
    share.start("a.txt", "b.txt")
    with killed_at(Folder, method, after=True):
        share.store({"a.txt": pushed})
    share.sync()
    share.write("a.txt", TEXT)  # A person puts the earlier version back.
    assert paths(share.sync().pulled) == ["a.txt"]
    share.assert_in_step({"a.txt": TEXT, "b.txt": "b.txt\n"})


def test_an_object_that_is_restored_after_an_interrupted_deletion_stays(share):
    share.start("a.txt", "b.txt")
    with killed_at(Folder, "delete", after=True):
        share.store({"a.txt": None})
    share.project.undo(share.project.history()[0].id)
    share.assert_in_step({"a.txt": TEXT, "b.txt": "b.txt\n"})


def test_a_merge_that_was_committed_but_not_written_is_not_made_twice(share):
    share.start("a.txt")
    share.write("a.txt", BY_PERSON)
    with killed_at(Folder, "write_marker", after=False):
        share.store({"a.txt": APPENDED})
    entries = share.project.history()
    assert paths(share.sync().pushed) == ["a.txt"]
    assert share.project.history() == entries
    share.assert_in_step({"a.txt": BY_PERSON + "six\n"})


@pytest.mark.parametrize("after", [False, True])
def test_an_interrupted_first_binding_is_finished(share, after):
    with killed_at(Folder, "write_marker", after=after):
        share.start("a.txt")
    share.sync()
    share.assert_in_step({"a.txt": TEXT})


def test_syncers_at_once_pull_each_file_once(share):
    for number in range(5):
        share.write(f"{number}.txt", str(number))
    with ThreadPoolExecutor(3) as threads:
        reports = list(threads.map(lambda _: share.sync(), range(3)))
    assert sorted(len(each.pulled) for each in reports) == [0, 0, 5]


def leave_lease(share, **values):
    """Leave a lease in the database, as another process would, with these columns changed."""
    with share.project.store.database.writing() as connection:
        Lease("Doc").take(connection)
        connection.commit()
    for name, value in values.items():
        plain_sql(share.project, f"UPDATE ontofn_sync_leases SET {name} = {value!r}")


def test_a_lease_is_taken_over_only_from_a_dead_process_or_once_it_ends(share, monkeypatch):
    monkeypatch.setattr(syncer, "_PATIENCE_SECONDS", 0)
    with subprocess.Popen(["true"]) as ended:
        pass
    leave_lease(share, pid=ended.pid)
    share.sync()
    leave_lease(share, pid=ended.pid, host="another")
    share.write("a.txt", TEXT)
    with pytest.raises(SyncBusy):
        share.sync()
    leave_lease(share, expires=time.time() - 1)
    assert paths(share.sync().pulled) == ["a.txt"]


def test_the_command_says_that_it_waits_for_another_sync(share, monkeypatch):
    monkeypatch.setattr(syncer, "_PATIENCE_SECONDS", 0.5)
    monkeypatch.setattr(progress, "_SECONDS_BETWEEN_LINES", 0)
    leave_lease(share)
    assert "Waiting for another process" in command("-C", share.project.folder, "sync").stderr


def test_a_lease_is_renewed_during_a_step_that_outlasts_it(share, monkeypatch):
    monkeypatch.setattr(turns, "LEASE_SECONDS", 0.04)
    share.write("a.txt", TEXT)
    is_free = []

    def try_to_take():
        with share.project.store.database.writing() as connection:
            return Lease("Doc").take(connection)

    def outlast_the_lease(*_):
        plain_sql(share.project, "UPDATE ontofn_sync_leases SET expires = 0")
        deadline = time.monotonic() + 10
        while try_to_take() and time.monotonic() < deadline:
            time.sleep(0.01)
        is_free.append(try_to_take())

    assert paths(share.sync(progress=outlast_the_lease).pulled) == ["a.txt"]
    assert is_free == [False, False]


def test_a_syncer_that_lost_its_lease_commits_nothing(share):
    share.sync()
    share.write("a.txt", TEXT)
    with pytest.raises(SyncBusy, match="took over"):
        share.sync(progress=lambda *_: leave_lease(share, holder="another"))
    assert not share.project.history()


def test_a_commit_during_a_long_sync_is_written_by_that_sync(share, monkeypatch):
    monkeypatch.setattr(syncer, "_PATIENCE_AFTER_COMMIT_SECONDS", 0)
    share.start("a.txt")
    share.write("b.txt", "b")
    receipts = []

    def commit_at_the_end(done, total):
        if done == total and not receipts:
            receipts.append(share.store({"a.txt": BY_AGENT}))

    assert paths(share.sync(progress=commit_at_the_end).pushed) == ["a.txt"]
    assert "Another process is syncing" in receipts[0].warnings[0]
    share.assert_in_step({"a.txt": BY_AGENT, "b.txt": "b"})
