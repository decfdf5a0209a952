"""What a stale proposal, an import and a search say about people's work in a live folder."""

import pytest

from functions.actions.operations import Upload
from functions.actions.submission import SubmitOptions
from ontology import Refused, Stale, UnreadableFileWarning
from shared_folder import BY_AGENT, BY_PERSON, TEXT, paths


def proposal_of(project, path):
    upload = Upload("Doc", path, "file", path, BY_AGENT.encode())
    return project.submit(upload, SubmitOptions(propose=True)).id


def test_a_stale_proposal_names_the_file_and_the_save_to_all_who_look(share):
    share.start("a.txt")
    ana = share.project.as_user("ana")
    tools = {each.name: each for each in ana.tools()}
    id = proposal_of(ana, "a.txt")
    assert "stale" not in tools["get_proposal"](id=id)

    share.save("a.txt", BY_PERSON)
    [saving] = share.sync().actions

    reason = f"The file of Doc 'a.txt' has changed, by someone in the folder (sync {saving}), at "
    reply = tools["get_proposal"](id=id)
    assert f"This proposal is stale, and cannot be approved. {reason}" in reply
    assert "Run the action again" in reply
    assert reason in tools["list_actions"]()
    assert share.project.proposals()[0].stale.startswith(reason)
    with pytest.raises(Stale) as refusal:
        share.project.approve(id)
    assert reason in str(refusal.value)


def test_a_stale_proposal_names_a_rename_unless_the_new_name_is_hidden(share):
    share.start("a.txt")
    ana = share.project.as_user("ana")
    id = proposal_of(ana, "a.txt")
    share.rename("a.txt", "secret.txt")
    share.sync()
    share.hide("secret.txt")

    assert share.project.entry(id).stale.startswith("Doc 'a.txt' was renamed to 'secret.txt', by")
    assert ana.entry(id).stale.startswith("Doc 'a.txt' was deleted")
    assert "secret" not in ana.entry(id).stale


def test_an_import_warns_that_it_replaces_what_was_saved_in_the_folder(share, tmp_path):
    share.start("a.txt", "b.txt")
    share.project.export_to("Doc", tmp_path / "copy")
    share.save("a.txt", BY_PERSON)
    [saving] = share.sync().actions

    reverting = share.project.preview_import("Doc", tmp_path / "copy").warnings[0]
    assert "puts back an earlier version of a.txt" in reverting
    assert "init" not in reverting

    (tmp_path / "copy/a.txt").write_text(BY_AGENT)
    [warning] = share.project.preview_import("Doc", tmp_path / "copy").warnings
    assert f"(sync {saving})" in warning
    assert "'a.txt'" in warning
    assert "b.txt" not in warning
    assert share.project.import_from("Doc", tmp_path / "copy").warnings == [warning]


def test_importing_an_export_leaves_a_file_that_code_has_renamed_alone(share, tmp_path):
    share.start("a.txt")
    old = share.docs.get("a.txt")
    share.edit(lambda objects: objects.Doc.create("b.txt", name=old.name, file=old.file))
    share.project.export_to("Doc", tmp_path / "copy")

    assert share.project.import_from("Doc", tmp_path / "copy").status == "unchanged"


@pytest.mark.parametrize("place", [".", "sub", ".."])
def test_a_live_folders_own_files_are_not_imported(share, place):
    share.start("sub/a.txt")

    with pytest.raises(Refused, match="run `ontofn sync`"):
        share.project.import_from("Doc", share.root / place)
    share.assert_in_step({"sub/a.txt": TEXT})


def test_a_search_names_the_conflicts_that_its_user_may_see(share):
    share.add_conflicts("a.txt", "secret.txt")
    share.hide("secret.txt")
    docs = share.project.as_user("ana").client.ontology.objects.Doc
    file = share.project.type_schema("Doc").cls.file

    with pytest.warns(UnreadableFileWarning, match="a.txt.*only the project's version") as caught:
        assert paths(docs.where(file.contains_any_term(["60"]))) == []
    assert "secret" not in str(caught[0].message)
