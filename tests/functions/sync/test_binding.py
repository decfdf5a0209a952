"""First syncs, and the folders and databases that must not be synced."""

import shutil
import socket
import sqlite3
from contextlib import closing

import pytest
import sqlalchemy as sa

from functions import Project
from functions.runtime import Runtime
from ontology import SyncStopped
from ontology.maintenance.copy import copy
from ontology.progress import untracked
from shared_folder import BY_AGENT, BY_BOTH, BY_PERSON, TEXT, Share, open_share, paths


def copy_database(source, target):
    with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(target)) as new:
        old.backup(new)


def test_a_first_sync_after_an_import_takes_its_bases_from_the_history(share, tmp_path):
    for name in ("equal", "person", "agent", "both", "missing", "renamed"):
        share.write(f"{name}.txt", TEXT + name)
    same_files = shutil.copytree(share.root, tmp_path / share.root.name)
    assert "never synced" in share.project.import_from("Doc", same_files).warnings[-1]
    share.store({"agent.txt": BY_AGENT, "both.txt": BY_AGENT + "both", "unrelated.txt": "ours"})
    assert share.folder.read_marker() is None
    share.write("person.txt", BY_PERSON)
    share.write("both.txt", BY_PERSON + "both")
    share.write("unrelated.txt", "theirs")
    share.delete("missing.txt")
    share.rename("renamed.txt", "moved.txt")
    report = share.sync()
    assert paths(report.pulled) == ["moved.txt", "person.txt"]
    assert paths(report.pushed) == ["agent.txt", "missing.txt"]
    assert paths(report.merged) == ["both.txt"]
    assert paths(report.conflicts) == ["unrelated.txt"]


def test_a_missing_or_unmounted_folder_stops_the_sync_and_the_writes(share):
    share.start("a.txt")
    shutil.rmtree(share.root)
    with pytest.raises(SyncStopped, match="Mount it"):
        share.sync(confirm_deletions=True)
    share.root.mkdir()
    with pytest.raises(SyncStopped, match="unmounted"):
        share.sync(confirm_deletions=True)
    [warning] = share.store({"b.txt": "b"}, share.project.as_user("ana")).warnings
    assert "has not reached the folder" in warning
    assert str(share.root) not in warning
    assert not list(share.root.iterdir())
    share.sync(rebind=True)
    share.assert_in_step({"a.txt": TEXT, "b.txt": "b"})


def test_a_folder_that_is_unmounted_during_a_round_is_not_written_to(share):
    share.sync()
    with share.unsynced():
        share.store({"a.txt": TEXT})
    with pytest.raises(SyncStopped, match="unmounted"):
        share.sync(progress=lambda *_: share.delete(".ontofn-sync"))
    assert not list(share.root.iterdir())


def test_an_emptied_folder_deletes_nothing_until_that_is_confirmed(share):
    share.start("a.txt")
    share.delete("a.txt")
    with pytest.raises(SyncStopped, match="suddenly empty"):
        share.sync()
    assert share.in_project() == {"a.txt": TEXT}
    share.sync(confirm_deletions=True)
    share.assert_in_step({})


def test_a_second_host_does_not_sync(share, monkeypatch):
    share.start("a.txt")
    monkeypatch.setattr(socket, "gethostname", lambda: "second")
    assert "this is second" in share.store({"a.txt": BY_AGENT}).warnings[0]
    assert share.in_folder() == {"a.txt": TEXT}
    with pytest.raises(SyncStopped, match="this is second"):
        share.sync()
    assert share.project.sync_status()[0].stopped is None  # The first host is still at it.


def test_another_database_does_not_sync(share, monkeypatch, tmp_path):
    share.start("a.txt")
    monkeypatch.setenv("ONTOFN_DATABASE", f"sqlite:///{tmp_path}/other.db")
    with Project.open(share.project.folder) as project:
        Share(project).store({"b.txt": "b"})
        for call in (project.sync, project.preview_sync):
            with pytest.raises(SyncStopped, match="bound to another database"):
                call()
    share.assert_in_step({"a.txt": TEXT})


def test_a_stand_in_for_the_projects_database_binds_only_when_told(share, monkeypatch, tmp_path):
    monkeypatch.setenv("ONTOFN_DATABASE", f"sqlite:///{tmp_path}/other.db")
    with Project.open(share.project.folder) as project:
        Share(project).store({"a.txt": TEXT})
        for call in (project.sync, project.preview_sync):
            with pytest.raises(SyncStopped, match="in the place of the project's own"):
                call()
        assert paths(project.preview_sync(rebind=True).pushed) == ["a.txt"]
        assert not list(share.root.iterdir())
        project.sync(rebind=True)
        Share(project).assert_in_step({"a.txt": TEXT})


@pytest.mark.parametrize("setting", ["sqlite:///never-made.db", "sqlite:///./real.db"])
def test_the_variable_may_give_a_project_its_one_database(monkeypatch, tmp_path, setting):
    monkeypatch.setenv("ONTOFN_DATABASE", "sqlite:///real.db")
    with open_share(tmp_path, setting, tools="") as share:
        assert paths(share.start("a.txt").pulled) == ["a.txt"]


def test_a_second_project_does_not_bind_a_part_of_the_folder(share):
    share.sync()
    with open_share(share.root, tools="") as inner, pytest.raises(SyncStopped, match="inside"):
        inner.sync()
    assert not list(inner.root.iterdir())


def test_a_scratch_database_never_syncs_even_an_unbound_folder(share, tmp_path):
    runtime = Runtime(share.project.folder, share.project.runtime.config, tmp_path / "scratch.db")
    with closing(runtime):
        scratch = Share(Project(runtime, None))
        assert not scratch.store({"a.txt": TEXT}).warnings
        with pytest.raises(SyncStopped, match="scratch"):
            scratch.sync(rebind=True)
    assert not list(share.root.iterdir())


def test_a_copy_keeps_the_bases_and_conflicts_and_syncs_once_rebound(share, monkeypatch, tmp_path):
    share.start("a.txt", "refused.txt")
    with share.unsynced():
        share.store({"a.txt": BY_AGENT})
    share.write("a.txt", BY_PERSON)
    url = f"sqlite:///{tmp_path}/copy.db"
    limits = share.project.runtime.config.limits.for_uploads
    copy(share.project.store, sa.make_url(url), None, limits, untracked)
    monkeypatch.setenv("ONTOFN_DATABASE", url)
    with Project.open(share.project.folder) as project:
        assert project.conflicts()[0].folder_file.get_media_content().read() == b"refused.txt\n"
        with pytest.raises(SyncStopped, match="If the project was moved"):
            project.sync()
        project.sync(rebind=True)
    assert share.in_folder()["a.txt"] == BY_BOTH
    with pytest.raises(SyncStopped, match="bound to another database"):
        share.sync()


def test_a_restored_database_stops_and_then_takes_the_newer_files(share, tmp_path):
    share.start("a.txt")
    database = share.project.folder / "ontofn.db"
    copy_database(database, tmp_path / "backup.db")
    share.store({"a.txt": BY_AGENT, "b.txt": "b"})
    copy_database(tmp_path / "backup.db", database)
    with pytest.raises(SyncStopped, match="restored backup"):
        share.sync()
    assert paths(share.project.preview_sync(rebind=True).pulled) == ["a.txt", "b.txt"]
    share.sync(rebind=True)
    share.assert_in_step({"a.txt": BY_AGENT, "b.txt": "b"})


def test_a_restored_folder_stops_and_then_takes_the_newer_files(share, tmp_path):
    share.start("a.txt")
    shutil.copytree(share.root, tmp_path / "backup")
    share.store({"a.txt": BY_AGENT, "b.txt": "b"})
    shutil.rmtree(share.root)
    shutil.copytree(tmp_path / "backup", share.root)
    with pytest.raises(SyncStopped, match="older than at its last sync"):
        share.sync()
    preview = share.project.preview_sync(rebind=True)
    assert paths(preview.pushed) == ["a.txt", "b.txt"]
    assert not preview.pulled
    share.sync(rebind=True)
    share.assert_in_step({"a.txt": BY_AGENT, "b.txt": "b"})
