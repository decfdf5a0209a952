"""Undo in a live folder: through people's edits and renames, and of what came from the folder."""

import pytest

from ontology import CannotUndo
from shared_folder import BY_AGENT, BY_BOTH, BY_PERSON, TEXT, open_share


def test_undoing_the_agents_edit_keeps_a_persons_later_one(share):
    share.start("a.txt")
    edit = share.store({"a.txt": BY_AGENT})
    share.save("a.txt", BY_BOTH)
    share.sync()
    share.project.undo(edit.id)
    share.assert_in_step({"a.txt": BY_PERSON})


def test_undo_follows_a_renamed_file_and_leaves_its_namesake_alone(share):
    share.start("a.txt")
    edit = share.store({"a.txt": BY_AGENT})
    for old, new in [("a.txt", "b.txt"), ("b.txt", "signed/c.txt")]:
        share.rename(old, new)
        share.sync()
    share.save("signed/c.txt", BY_BOTH)
    share.sync()
    share.write("a.txt", BY_AGENT)
    share.sync()
    share.project.undo(edit.id)
    share.assert_in_step({"a.txt": BY_AGENT, "signed/c.txt": BY_PERSON})


def test_undoing_a_rename_keeps_a_later_edit(share):
    share.start("a.txt")
    share.rename("a.txt", "b.txt")
    [renaming] = share.sync().actions
    share.save("b.txt", BY_PERSON)
    share.sync()
    share.project.undo(renaming)
    share.assert_in_step({"a.txt": BY_PERSON})
    assert share.docs.get("a.txt").file.get_media_metadata().path == "a.txt"


def test_undo_does_not_follow_a_file_to_where_the_user_cannot_see_it(share):
    share.start("a.txt")
    ana = share.project.as_user("ana")
    edit = share.store({"a.txt": BY_AGENT}, ana)
    share.rename("a.txt", "secret.txt")
    share.sync()
    share.hide("secret.txt")
    with pytest.raises(CannotUndo, match="has been deleted") as refusal:
        ana.undo(edit.id)
    assert "secret" not in str(refusal.value)


def test_undoing_a_sync_needs_the_approvers_of_its_type_and_of_the_agent(tmp_path):
    settings = """
        [users.lee]
        roles = ["sales", "legal", "audit"]
        [actions.stamp]
        approvers = ["legal"]
        [actions.execute_code_with_edits]
        approvers = ["audit"]
    """
    with open_share(tmp_path, settings=settings) as share:
        share.start("a.txt")
        share.save("a.txt", BY_PERSON)
        share.sync()
        ana, lee = map(share.project.as_user, ["ana", "lee"])
        undoing = ana.undo(share.project.history()[0].id)
        assert share.project.entry(undoing.id).approvers == [["audit"], ["legal"]]
        share.assert_in_step({"a.txt": BY_PERSON})

        lee.approve(undoing.id)
        share.assert_in_step({"a.txt": TEXT})
        assert share.project.entry(ana.undo(undoing.id).id).approvers == [["audit"], ["legal"]]


@pytest.mark.parametrize(("saved", "reverses"), [(TEXT, True), (BY_PERSON, True), (BY_BOTH, False)])
def test_saving_an_older_copy_warns_once_that_it_reverses_an_action(share, saved, reverses):
    share.start("a.txt")
    edit = share.store({"a.txt": BY_AGENT})
    share.save("a.txt", saved)
    report = share.sync()
    assert [edit.id in each for each in report.warnings] == ([True] if reverses else [])
    assert share.project.entry(report.actions[0]).warnings == report.warnings
    share.save("a.txt", f"zero\n{saved}")
    assert not share.sync().warnings
