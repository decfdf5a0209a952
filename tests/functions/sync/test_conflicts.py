"""Conflicts, their settling, and the files that wait."""

from datetime import UTC, datetime
from unittest import mock

import pytest

from functions.actions.diffs.inspector import Inspector
from functions.sync.disk.folder import Folder
from helpers import plain_sql
from ontology import InvalidValue, Refused, UnknownName
from ontology.maintenance.prune import prune
from shared_folder import BY_AGENT, BY_BOTH, BY_PERSON, TEXT, paths, text_of

CLASHING = BY_AGENT.replace("one", "1")


@pytest.fixture
def clash(share):
    share.start("a.txt")
    share.write("a.txt", BY_PERSON)
    share.store({"a.txt": CLASHING})
    return share


def test_keeping_the_folders_version_leaves_the_projects_in_the_history(clash):
    report = clash.project.settle("a.txt", "folder")
    assert paths(report.pulled) == ["a.txt"]
    clash.assert_in_step({"a.txt": BY_PERSON})
    assert CLASHING in clash.in_history()


def test_an_unchanged_conflict_is_neither_read_nor_merged_again(clash):
    [before] = clash.project.conflicts()
    with mock.patch.object(Inspector, "merge") as merge, mock.patch.object(Folder, "read") as read:
        assert clash.sync().conflicts == [before]
    assert merge.call_count == read.call_count == 0


def test_a_conflict_ends_by_itself_once_the_sides_can_be_merged(clash):
    assert clash.store({"a.txt": BY_AGENT}).written == ["a.txt"]
    clash.assert_in_step({"a.txt": BY_BOTH})


def test_a_version_that_nobody_has_seen_is_not_given_up(clash):
    [shown] = clash.project.conflicts()
    clash.write("a.txt", BY_PERSON + "more\n")
    with pytest.raises(Refused, match="has changed since"):
        clash.project.settle("a.txt", "project")
    assert text_of(clash.project.conflicts()[0].folder_file) == BY_PERSON + "more\n"
    with pytest.raises(Refused, match="has changed since"):
        clash.project.settle("a.txt", "project", version=shown.version)
    assert clash.in_folder() == {"a.txt": BY_PERSON + "more\n"}


def test_mistaken_requests_to_settle_say_what_exists(clash):
    with pytest.raises(UnknownName, match="Did you mean 'a.txt'"):
        clash.project.settle("a.text", "folder")
    with pytest.raises(InvalidValue, match='"folder" or "project"'):
        clash.project.settle("a.txt", "mine")


def test_prune_keeps_the_base_and_both_sides(clash):
    prune(clash.project.store, datetime.now(UTC), preview=False)
    assert not clash.project.history()
    assert text_of(clash.project.conflicts()[0].folder_file) == BY_PERSON
    clash.store({"a.txt": BY_AGENT})
    clash.assert_in_step({"a.txt": BY_BOTH})


@pytest.mark.parametrize("keep", ["folder", "project"])
def test_an_edit_in_the_folder_against_a_deletion_in_the_project(share, keep):
    share.start("a.txt")
    share.edit(lambda objects: setattr(objects.Doc.edit("a.txt"), "region", "US"))
    share.write("a.txt", BY_PERSON)
    share.store({"a.txt": None})
    assert "deleted in the project" in share.project.conflicts()[0].detail
    report = share.project.settle("a.txt", keep)
    if keep == "project":
        share.assert_in_step({})
        share.project.undo(report.actions[-1])
    share.assert_in_step({"a.txt": BY_PERSON})
    assert share.docs.get("a.txt").region == "US"


@pytest.mark.parametrize(("keep", "kept"), [("folder", {}), ("project", {"a.txt": BY_AGENT})])
def test_a_deletion_in_the_folder_against_an_edit_in_the_project(share, keep, kept):
    share.start("a.txt", "b.txt")
    share.delete("a.txt")
    share.store({"a.txt": BY_AGENT})
    assert "deleted in the folder" in share.sync().conflicts[0].detail
    share.project.settle("a.txt", keep)
    share.assert_in_step(kept | {"b.txt": "b.txt\n"})


@pytest.mark.parametrize("keep", ["folder", "project"])
def test_a_file_that_the_history_cannot_take_is_never_deleted(share, keep):
    share.start("refused.txt")
    with pytest.raises(Refused, match="good_name"):
        share.project.settle("refused.txt", keep)
    assert share.in_folder() == {"refused.txt": TEXT}


def test_an_open_file_waits_in_both_directions(share):
    share.start("a.txt")
    share.write(".~lock.a.txt#", "")
    receipt = share.store({"a.txt": BY_AGENT})
    assert receipt.status == "applied"
    assert "a.txt waits" in receipt.warnings[0]
    share.write("a.txt", BY_PERSON)
    assert paths(share.sync().waiting) == ["a.txt"]
    share.delete(".~lock.a.txt#")
    assert paths(share.sync().merged) == ["a.txt"]
    assert not share.project.sync_status()[0].waiting


def test_the_files_of_a_subfolder_that_cannot_be_entered_are_not_deleted(share, tmp_path):
    share.start("a.txt", "sub/b.txt")
    share.rename("sub", tmp_path / "sub")
    (share.root / "sub").symlink_to(tmp_path / "sub")
    report = share.sync(confirm_deletions=True)
    assert paths(report.waiting) == ["sub/b.txt"]
    assert "sub is skipped" in report.warnings[0]
    assert list(share.in_project()) == ["a.txt", "sub/b.txt"]


def test_a_file_that_is_too_large_waits_alone(share, monkeypatch):
    monkeypatch.setattr(share.folder, "max_bytes", 10)
    report = share.start("large.txt", "b.txt")
    assert paths(report.waiting) == ["large.txt"]
    assert paths(report.pulled) == ["b.txt"]


def test_a_preview_shows_what_a_sync_then_does_and_changes_nothing(share):
    share.start("merged.txt", "clash.txt", "pushed.txt", "renamed.txt")
    with share.unsynced():
        share.store({"merged.txt": BY_AGENT, "clash.txt": "agent's", "pushed.txt": "pushed"})
    share.write("merged.txt", BY_PERSON)
    share.write("clash.txt", "person's")
    share.write("refused.txt", "refused")
    share.rename("renamed.txt", "moved.txt")
    share.write("moved.txt", "edited")

    def everything():
        names = ["doc", "ontofn_actions", "ontofn_blobs", "ontofn_sync_bases", "ontofn_sync_rounds"]
        rows = [plain_sql(share.project, f"SELECT * FROM {name}") for name in names]
        return rows, share.in_folder(), share.folder.read_marker(), share.project.conflicts()

    before = everything()
    preview = share.project.preview_sync()
    assert everything() == before
    assert text_of(preview.conflicts[0].folder_file) == "person's"
    report = share.sync()
    assert paths(preview.conflicts) == paths(report.conflicts) == ["clash.txt", "refused.txt"]
    assert paths(report.merged) == ["merged.txt"]
    for name in ("pulled", "pushed", "merged"):
        assert getattr(preview, name) == getattr(report, name)
