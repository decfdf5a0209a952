"""Pulls, pushes and merges, on both databases."""

import pytest

from helpers import plain_sql
from ontology import NotPermitted, SyncStopped
from shared_folder import BY_AGENT, BY_BOTH, BY_PERSON, TEXT, open_share, paths, text_of


@pytest.fixture(scope="module")
def opened(tmp_path_factory, new_database):
    with open_share(tmp_path_factory.mktemp("rounds"), new_database()) as share:
        yield share


def test_what_people_add_edit_and_delete_is_pulled_as_one_action_with_its_diff(share):
    share.start("a.txt", "old/b.txt")
    share.write("a.txt", BY_PERSON)
    share.write("new/c.txt", "c")
    share.delete("old/b.txt")
    report = share.sync()
    details = {each.path: each.detail for each in report.pulled}
    assert details == {"a.txt": "edited", "new/c.txt": "added", "old/b.txt": "deleted"}
    [id] = report.actions
    entry = share.project.entry(id)
    assert entry.action == "sync"
    assert [(x.before, x.after) for x in entry.diffs[0].changes] == [("one", "ONE")]
    assert share.docs.get("new/c.txt").name == "c.txt"
    share.assert_in_step({"a.txt": BY_PERSON, "new/c.txt": "c"})
    share.project.undo(id)
    share.assert_in_step({"a.txt": TEXT, "old/b.txt": "old/b.txt\n"})


def test_a_commit_reaches_the_folder_and_syncs_no_other_file(share):
    share.start("a.txt", "b.txt", "c.txt")
    share.write("c.txt", "unsynced")
    receipt = share.store({"a.txt": BY_AGENT, "b.txt": None, "d/e.txt": "e"})
    assert receipt.written == ["a.txt", "b.txt", "d/e.txt"]
    assert not receipt.warnings
    assert share.in_folder() == {"a.txt": BY_AGENT, "c.txt": "unsynced", "d/e.txt": "e"}
    assert share.in_project()["c.txt"] == "c.txt\n"


def test_changes_on_both_sides_are_merged_and_the_persons_version_is_in_the_history(share):
    share.start("a.txt")
    with share.unsynced():
        share.store({"a.txt": BY_AGENT})
    share.write("a.txt", BY_PERSON)
    report = share.sync()
    assert paths(report.merged) == ["a.txt"]
    assert not report.pulled
    assert not report.pushed
    share.assert_in_step({"a.txt": BY_BOTH})
    share.project.undo(report.actions[-1])
    share.assert_in_step({"a.txt": BY_PERSON})


def test_a_conflict_keeps_both_versions_until_it_is_settled(share):
    share.start("a.txt")
    share.write("a.txt", BY_PERSON)
    receipt = share.store({"a.txt": TEXT.replace("one", "1")})
    assert not receipt.written
    assert "conflict" in receipt.warnings[0]
    [conflict] = share.project.conflicts()
    assert text_of(conflict.folder_file) == share.in_folder()["a.txt"] == BY_PERSON
    assert text_of(conflict.project_file) == TEXT.replace("one", "1")
    [place] = conflict.places
    assert (place.in_project.strip(), place.in_folder.strip()) == ("1", "ONE")
    report = share.project.settle("a.txt", "project")
    assert not report.conflicts
    share.assert_in_step({"a.txt": TEXT.replace("one", "1")})
    share.project.undo(report.actions[-1])
    share.assert_in_step({"a.txt": BY_PERSON})


def test_a_rename_keeps_properties_and_links_and_can_be_undone(share):
    share.start("old/a.txt", "old/b.txt")

    def link(objects):
        objects.Tag.create("urgent")
        objects.Remark.create(1, doc="old/a.txt")
        objects.Invoice.create(1, doc="old/a.txt")
        objects.Doc.edit("old/b.txt").parent = "old/a.txt"
        doc = objects.Doc.edit("old/a.txt")
        doc.region = "US"
        doc.tags.add("urgent")

    share.edit(link)
    share.rename("old", "new")
    share.rename("new/a.txt", "new/z.txt")
    report = share.sync()
    assert [each.detail for each in report.pulled] == [
        "renamed from old/b.txt",
        "renamed from old/a.txt",
    ]
    doc = share.docs.get("new/z.txt")
    assert (doc.name, doc.file.file.filename, doc.region) == ("z.txt", "z.txt", "US")
    assert share.docs.get("new/b.txt").parent == "new/z.txt"
    links = (
        "SELECT doc FROM remark UNION ALL SELECT doc FROM invoice UNION ALL SELECT doc FROM tagging"
    )
    assert plain_sql(share.project, links) == [("new/z.txt",)] * 3
    share.project.undo(report.actions[0])
    assert plain_sql(share.project, links) == [("old/a.txt",)] * 3
    share.assert_in_step({"old/a.txt": TEXT, "old/b.txt": "old/b.txt\n"})


def test_a_file_that_cannot_be_pulled_is_a_conflict_alone(share):
    share.start("cascades.txt", "blocks.txt", "free.txt")
    share.edit(lambda objects: objects.Remark.create(1, doc="cascades.txt"))
    share.edit(lambda objects: objects.Invoice.create(1, doc="blocks.txt"))
    share.delete("cascades.txt", "blocks.txt", "free.txt")
    share.write("refused.txt", "breaks a check")
    share.write("new.txt", "new")
    report = share.sync()
    assert paths(report.pulled) == ["free.txt", "new.txt"]
    reasons = {each.path: each.detail for each in report.conflicts}
    assert "Invoice 1" in reasons["blocks.txt"]
    assert "Remark 1" in reasons["cascades.txt"]
    assert "good_name" in reasons["refused.txt"]
    assert text_of(share.project.conflicts()[2].folder_file) == "breaks a check"
    share.edit(lambda objects: objects.Remark.delete(1))
    report = share.sync()
    assert paths(report.pulled) == ["cascades.txt"]
    assert paths(report.conflicts) == ["blocks.txt", "refused.txt"]


def test_many_deletions_wait_for_confirmation_while_the_rest_goes_on(share):
    names = [f"{number}.txt" for number in range(6)]
    share.start(*names)
    share.delete(*names[1:])
    share.write("0.txt", BY_PERSON)
    with pytest.raises(SyncStopped, match="5 files .* --confirm-deletions") as stopped:
        share.sync()
    assert paths(stopped.value.report.pulled) == ["0.txt"]
    assert list(share.in_project()) == names
    [status] = share.project.sync_status()
    assert "--confirm-deletions" in status.stopped
    assert paths(status.waiting) == names[1:]
    share.sync(confirm_deletions=True)
    share.assert_in_step({"0.txt": BY_PERSON})
    assert share.project.sync_status()[0].stopped is None


def test_only_the_owner_syncs_and_others_see_only_the_conflicts_on_what_they_read(share):
    share.start("eu.txt", "us.txt")
    share.edit(lambda objects: setattr(objects.Doc.edit("us.txt"), "region", "US"))
    for path in ("eu.txt", "us.txt", "refused.txt"):
        share.write(path, "the person's")
    share.store({"eu.txt": "the agent's", "us.txt": "the agent's"})
    assert len(share.sync().conflicts) == 3
    ana = share.project.as_user("ana")
    [conflict] = ana.conflicts()
    assert conflict.path == "eu.txt"
    assert text_of(conflict.folder_file) == "the person's"
    for call in (
        ana.sync,
        ana.preview_sync,
        ana.sync_status,
        lambda: ana.settle("eu.txt", "folder"),
    ):
        with pytest.raises(NotPermitted):
            call()
