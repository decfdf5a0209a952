"""What the history and a settling tell of a live folder's files."""

import pytest

from functions.present.text import effect_of, plan_text
from functions.sync.report_text import dropped_lines
from ontology import CannotUndo
from shared_folder import BY_AGENT, BY_PERSON, TEXT


def rows(project, **filters):
    return [effect_of(each) for each in project.history(**filters)]


def test_a_merge_is_the_persons_own_edit_and_then_the_projects(share):
    share.start("a.txt")
    share.save("a.txt", BY_PERSON)
    share.store({"a.txt": BY_AGENT})

    assert rows(share.project, action="sync") == [
        "'a.txt' merged",
        "'a.txt' saved in the folder",
        "'a.txt' added to the folder",
    ]
    merged, saved = (share.project.entry(x.id) for x in share.project.history(limit=2))
    assert [(x.before, x.after) for x in saved.diffs[0].changes] == [("one", "ONE")]
    assert share.project.file_changes(saved.id).changes == saved.diffs[0].changes
    assert "Compared with the version that it was an edit of" in plan_text(saved).joined()
    assert [(x.before, x.after) for x in merged.diffs[0].changes] == [("five", "FIVE")]


def test_a_row_names_only_the_files_that_its_reader_may_see(share):
    share.start("a.txt", "b.txt", "c.txt", "secret.txt")
    share.hide("secret.txt")

    first = "'a.txt', 'b.txt', 'c.txt'"
    assert rows(share.project, action="sync") == [f"{first}, and 1 more added to the folder"]
    assert rows(share.project.as_user("ana")) == [f"{first} added to the folder"]


def test_a_files_history_goes_through_renames_and_leaves_out_its_namesakes(share):
    share.write("a.txt", "an earlier document")
    share.sync()
    share.store({"a.txt": None})
    share.start("a.txt")
    for old, new in [("a.txt", "b.txt"), ("b.txt", "c.txt")]:
        share.rename(old, new)
        share.sync()
    share.store({"a.txt": "a later document"})

    expected = [
        "'b.txt' renamed to 'c.txt'",
        "'a.txt' renamed to 'b.txt'",
        "'a.txt' added to the folder",
    ]
    assert rows(share.project, type="Doc", key="c.txt") == expected
    assert rows(share.project.as_user("ana"), type="Doc", key="c.txt") == expected
    assert [*map(effect_of, share.project.log.timeline("Doc", "c.txt"))] == expected


def test_the_history_does_not_lead_to_a_hidden_files_former_name(share):
    share.start("a.txt")
    share.rename("a.txt", "secret.txt")
    share.sync()
    share.hide("secret.txt")

    assert rows(share.project.as_user("ana"), type="Doc", key="secret.txt") == []


def test_undos_refusal_names_a_rename_and_a_save_in_the_folder(share):
    share.start("a.txt")
    created = share.store({"new.txt": TEXT + "new"})
    edited = share.store({"a.txt": BY_AGENT})
    share.save("a.txt", TEXT.replace("five", "5"))
    [saving] = share.sync().actions
    share.rename("a.txt", "b.txt")
    share.rename("new.txt", "newer.txt")
    share.sync()

    with pytest.raises(
        CannotUndo, match=r"renamed to 'newer\.txt' since, by someone in the folder"
    ):
        share.project.undo(created.id)
    with pytest.raises(CannotUndo, match=rf"by someone in the folder \(sync {saving}\)"):
        share.project.undo(edited.id)


@pytest.mark.parametrize(
    ("keep", "dropped"), [("folder", "'five' -> 'FIVE'"), ("project", "'one' -> 'ONE'")]
)
def test_settling_says_what_else_it_drops_and_how_to_get_it_back(share, keep, dropped):
    versions = {
        "folder": BY_PERSON.replace("three", "3"),
        "project": BY_AGENT.replace("three", "c"),
    }
    share.start("a.txt")
    share.save("a.txt", versions["folder"])
    share.store({"a.txt": versions["project"]})

    others = share.sync().conflicts[0].other_changes
    assert others.in_folder == ["line 1: 'one' -> 'ONE'"]
    assert others.in_project == ["line 5: 'five' -> 'FIVE'"]
    assert dropped in "\n".join(dropped_lines(share.project.conflicts()[0]))

    report = share.project.settle("a.txt", keep)
    [warning] = report.warnings
    assert dropped in warning
    assert f"`ontofn undo {report.actions[-1]}`" in warning
    assert rows(share.project)[0] == "'a.txt' conflict settled"

    share.project.undo(report.actions[-1])
    del versions[keep]
    share.assert_in_step({"a.txt": versions.popitem()[1]})


def test_settling_by_deleting_is_named_in_the_history(share):
    share.start("a.txt", "b.txt")
    share.delete("a.txt")
    share.store({"a.txt": BY_AGENT})
    share.sync()
    share.project.settle("a.txt", "folder")

    assert rows(share.project)[0] == "'a.txt' conflict settled"
