"""The action `sync` among a project's own actions, rules and other folders."""

from dataclasses import replace
from unittest import mock

import pytest

from functions import Project
from functions.sync.disk.folder import Folder
from helpers import command, plain_sql
from ontology import NotPermitted, Plan, SyncStopped, UnknownName
from shared_folder import OBJECTS, TEXT, TOOLS, open_share, paths

SHEETS = """
    class Sheet(ObjectType):
        path: Mapped[str] = mapped_column(primary_key=True)
        file: Mapped[Media]
        owner: Mapped[str]
"""
SETTINGS = """
[folders.Sheet]
path = "../sheets"
[actions.sync]
approvers = ["sales"]
max_edits = 1
"""


def test_nobody_submits_a_sync(share):
    share.start("a.txt")
    plan = share.project.preview("stamp", {"doc": "a.txt"})
    with pytest.raises(NotPermitted, match="nobody can submit it"):
        share.project.commit(Plan("sync", plan.changes, uploads=plan.uploads))
    with pytest.raises(UnknownName):
        share.project.apply("sync")
    assert share.project.commit(plan).written == ["a.txt"]


def test_a_batch_and_its_undo_reach_the_folder(share):
    share.start("a.txt", "b.txt")
    receipt = share.project.apply_each("stamp", "doc", share.docs, workers=1)
    assert receipt.written == ["a.txt", "b.txt"]
    assert share.in_folder()["a.txt"] == TEXT + "stamped\n"
    share.project.undo(receipt.id)
    share.assert_in_step({"a.txt": TEXT, "b.txt": "b.txt\n"})


def test_a_batch_writes_what_it_has_done_on_ctrl_c(share):
    def interrupt(done, _total):
        if done:
            raise KeyboardInterrupt

    share.start("a.txt", "b.txt")
    with pytest.raises(KeyboardInterrupt):
        share.project.apply_each("stamp", "doc", share.docs, workers=1, progress=interrupt)
    assert share.in_folder()["a.txt"] == TEXT + "stamped\n"
    assert share.in_folder() == share.in_project()


def test_the_status_lists_what_a_killed_process_left_unwritten(share):
    share.start("edited.txt", "deleted.txt", "same.txt")
    with share.unsynced():
        share.store({"edited.txt": "new", "deleted.txt": None, "added.txt": "added"})
    [status] = share.project.sync_status()
    assert paths(status.waiting) == ["added.txt", "deleted.txt", "edited.txt"]
    assert "not written yet" in status.waiting[0].detail
    share.sync()
    assert not share.project.sync_status()[0].waiting


def test_a_commit_stands_whatever_goes_wrong_in_writing_its_file(share):
    share.start("a.txt")
    with mock.patch.object(Folder, "write", side_effect=RuntimeError("unforeseen")):
        receipt = share.store({"a.txt": "new"})
    assert receipt.status == "applied"
    assert "unforeseen" in receipt.warnings[0]
    assert paths(share.sync().pushed) == ["a.txt"]


def test_an_object_without_a_file_has_none_in_the_folder(share):
    share.start("a.txt")
    share.edit(lambda objects: setattr(objects.Doc.edit("a.txt"), "file", None))
    assert share.in_folder() == {}
    assert not share.sync().pulled
    share.write("a.txt", "again")
    share.sync()
    share.assert_in_step({"a.txt": "again"})


def test_many_deletions_in_the_project_wait_for_confirmation(share):
    [id] = share.start("a.txt", "b.txt", "c.txt", "d.txt").actions
    assert "--confirm-deletions" in share.project.undo(id).warnings[0]
    assert len(share.in_folder()) == 4
    assert "--confirm-deletions" in share.project.preview_sync().warnings[0]
    assert len(share.sync(confirm_deletions=True).pushed) == 4
    share.assert_in_step({})


def test_a_round_with_no_change_reads_no_file_and_commits_nothing(share):
    share.start("pulled.txt")
    share.store({"pushed.txt": "pushed"})
    (share.root / "link.txt").symlink_to("pulled.txt")
    dialect = share.project.store.database.dialect
    version = dialect.version()
    with mock.patch.object(Folder, "read") as read:
        assert "link.txt is skipped" in share.sync().warnings[0]
    assert read.call_count == 0
    assert not dialect.may_have_changed(version)


def test_a_change_on_either_side_is_found_after_rounds_with_none(share):
    share.start("a.txt", "b.txt")
    share.sync()
    plain_sql(share.project, "DELETE FROM doc WHERE path = 'b.txt'")
    assert paths(share.sync().pushed) == ["b.txt"]
    share.sync()
    share.write("a.txt", "edited")
    assert paths(share.sync().pulled) == ["a.txt"]


def test_a_sync_reports_its_progress_to_the_end(share):
    share.write("a.txt", TEXT)
    calls = []
    share.sync(progress=lambda *call: calls.append(call))
    assert calls == [(1, 2), (2, 2)]


def test_a_projects_own_sync_keeps_its_rules_which_do_not_bind_the_folders(tmp_path):
    tools = TOOLS.replace("def stamp", "def sync")
    with open_share(tmp_path, objects=OBJECTS + SHEETS, tools=tools, settings=SETTINGS) as share:
        project = share.project
        with pytest.raises(SyncStopped, match="sheets cannot be read") as stopped:
            share.start("a.txt", "b.txt")
        assert paths(stopped.value.report.pulled) == ["a.txt", "b.txt"]
        (tmp_path / "sheets").mkdir()
        (tmp_path / "sheets/new.csv").write_text("a,b")
        assert "lacks the required owner" in share.sync().conflicts[0].detail
        plan = project.preview("sync", {"doc": "a.txt"})
        with pytest.raises(NotPermitted):
            project.commit(replace(plan, parameters={"live folder": "Doc"}))
        proposal = project.commit(plan)
        assert proposal.status == "proposed"
        assert share.in_folder()["a.txt"] == TEXT
        assert project.as_user("ana").approve(proposal.id).written == ["a.txt"]
        assert share.in_folder()["a.txt"] == TEXT + "stamped\n"


@pytest.mark.parametrize("rule", ["CASCADE", "SET NULL"])
def test_a_deletion_does_not_reach_a_file_that_is_pulled_with_it(tmp_path, rule):
    objects = OBJECTS.replace('"doc.path"))', f'"doc.path", ondelete="{rule}"))', 1)
    with open_share(tmp_path, objects=objects, tools="") as share:
        share.start("contract.txt", "annex.txt")
        share.edit(lambda objects: setattr(objects.Doc.edit("annex.txt"), "parent", "contract.txt"))
        share.delete("contract.txt")
        share.write("annex.txt", "edited")
        assert paths(share.sync().conflicts) == ["contract.txt"]
        assert share.in_project() == {"annex.txt": "edited", "contract.txt": TEXT}
        assert share.docs.get("annex.txt").parent == "contract.txt"


def test_a_renamed_type_keeps_its_bases(tmp_path):
    objects = SHEETS.replace("Sheet", "Doc").replace("owner: Mapped[str]", "")
    with open_share(tmp_path, objects=objects, tools="") as share:
        share.start("a.txt", "b.txt")
    folder = tmp_path / "project"
    for file in (folder / "objects.py", folder / "ontofn.toml"):
        file.write_text(file.read_text().replace("Doc", "Paper"))
    assert command("-C", folder, "migrate", "--rename", "Doc=Paper").exit_code == 0
    share.delete("a.txt")
    with Project.open(folder) as project:
        assert paths(project.sync().pulled) == ["a.txt"]
