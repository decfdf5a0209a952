"""All of a file's changes can be listed, on every surface, by those who may see both versions."""

import json
import re
from datetime import UTC, datetime, timedelta

import pytest

from filing import given, stock, terms, upload, with_hidden_word, write_filing
from functions import Project
from helpers import apply, command, editing, empty, preview
from office_files import contract, rewritten
from ontology import InvalidValue, OntologyError, UnknownName
from ontology.maintenance.prune import prune
from serving import OWN, served

LIST = "list.txt", "".join(f"tea {n}\nKEEP {n}\n" for n in range(450)).encode()
SHOUTED = [f"TEA {n}" for n in range(450)]
A = {"folder": "a"}


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    with Project.open(write_filing(tmp_path_factory.mktemp("filing"))) as project:
        yield project


@pytest.fixture
def project(opened):
    empty(opened)
    stock(opened, a=LIST)
    return opened


def pages_of_tool(project, name, **arguments):
    """Return the text of all the pages that a tool gives."""
    [tool] = [each for each in project.tools() if each.name == name]
    pages = [tool(**arguments)]
    while more := re.search(r"Call again with offset=(\d+)\.$", pages[-1]):
        pages.append(tool(**arguments, offset=int(more[1])))
    return "\n".join(pages)


def shouted_in(text):
    return re.findall(r"-> '(TEA \d+)'", text)


def propose_from_secret(project):
    """Have the clerk propose an edit of a file that the approver may not see."""
    stock(project, "closed", secret=("terms.docx", terms()))
    stock(project, b=None)
    clerk = project.as_user("cleo")
    file = given(clerk, "given.docx", with_hidden_word())
    return clerk.apply("propose_copy", {"source": "secret", "folder": "b", "file": file})


def test_the_pages_of_a_plan_and_of_its_action_hold_every_change(project):
    plan = project.preview("shout", A)
    assert plan.diffs[0].more_changes == 250
    for source in (plan, project.commit(plan).id):
        pages = [project.file_changes(source, offset=offset) for offset in (0, 200, 400)]
        assert [each.after for page in pages for each in page.changes] == SHOUTED
        assert [page.next_offset for page in pages] == [200, 400, None]
        assert pages[0].changes == plan.diffs[0].changes


def test_a_text_that_the_plan_cuts_is_listed_whole(project):
    text = "word " * 6000
    stock(project, b=("terms.docx", terms()))
    longer = rewritten(terms(), "word/document.xml", {"Signed": f"Signed {text}."})
    receipt = upload(project, "b", "terms.docx", longer)
    assert not receipt.diffs[0].is_complete()
    assert project.file_changes(receipt.id).changes[0].after == f"Signed {text}."
    listed = pages_of_tool(project, "list_actions", id=receipt.id, changes_in="terms.docx")
    assert "".join(re.findall(r"-> '(.*)'", listed)) == f"Signed {text}."


def test_one_of_several_files_is_named_by_its_place_or_its_diff(project):
    stock(project, b=("list.txt", b"malt"))
    batch = project.apply_each("shout", "folder", project.client.ontology.objects.Folder, workers=1)
    assert project.file_changes(batch.id, "Folder/b/file").total == 1
    assert project.file_changes(batch.id, project.entry(batch.id).diffs[0]).total == 450
    with pytest.raises(InvalidValue, match="name one of them: Folder/a/file, Folder/b/file"):
        project.file_changes(batch.id, "list.txt")
    with pytest.raises(UnknownName, match="no file 'x'. Its files: Folder/a/file"):
        project.file_changes(batch.id, "x")


def test_the_files_of_objects_that_have_no_key_yet_are_numbered(project):
    code = """
        text = objects.Folder.get("a").file.get_media_content().read()
        for old in (b"tea 1\\n", b"tea 2\\n"):
            new = client.ontology.media.upload_media(text.replace(old, old.upper()), "list.txt")
            edits.objects.Note.create(file=new)
    """
    plan = preview(project, code)
    with pytest.raises(InvalidValue, match="Note/new/file#1, Note/new/file#2"):
        project.file_changes(plan, plan.diffs[1].reference())
    assert project.file_changes(plan, "Note/new/file#2").changes[0].after == "TEA 2"
    assert project.file_changes(plan, plan.diffs[1]).changes[0].after == "TEA 2"


@pytest.mark.parametrize("wrong", [{"offset": -1}, {"limit": 0}, {"limit": "9"}, {"file": 1}])
def test_a_wrong_argument_is_refused(project, wrong):
    with pytest.raises(InvalidValue):
        project.file_changes(project.preview("shout", A), **wrong)


def test_the_command_line_lists_them(project):
    def run(*arguments):
        return command("-C", project.folder, *arguments, "--changes-in", "Folder/a/file")

    assert shouted_in(run("apply", "shout", "folder=a", "--preview").stdout) == SHOUTED
    assert run("apply", "shout", "folder=a").exit_code == 2
    id = project.apply("shout", A).id
    page = json.loads(run("log", id, "--offset", 440, "--page-size", 5, "--json").stdout)
    assert [each["after"] for each in page["changes"]] == SHOUTED[440:445]
    assert page["next_offset"] == 445
    assert "'TEA 449' -> 'tea 449'" in run("undo", id, "--preview").stdout


def test_the_tools_list_them(project):
    asked = {"action": "shout", "parameters": A}
    assert "'Folder/a/file'" in pages_of_tool(project, "preview_action", **asked)
    listed = pages_of_tool(project, "preview_action", **asked, changes_in="Folder/a/file")
    assert shouted_in(listed) == SHOUTED
    id = project.apply("shout", A).id
    assert (
        shouted_in(pages_of_tool(project, "list_actions", id=id, changes_in="list.txt")) == SHOUTED
    )


def test_rest_lists_them(project):
    with served(project.folder) as server:
        http, last = server.http(), {"offset": 449}
        page = http.post(
            f"{OWN}/actions/shout/preview/changes", params=last, json={"parameters": A}
        )
        assert page.json()["changes"][0]["after"] == "TEA 449"
        path = f"{OWN}/history/{project.apply('shout', A).id}"
        assert http.get(f"{path}/changes", params=last).json() == page.json()
        assert (
            http.get(f"{path}/undo/changes", params=last).json()["changes"][0]["after"] == "tea 449"
        )
        assert server.http("gus").get(f"{path}/changes").status_code == 404


def test_a_user_who_may_not_see_the_property_is_told_of_no_file(project):
    plan = project.preview("shout", A)
    guest = project.as_user("gus")
    with pytest.raises(InvalidValue, match="leads to no file"):
        guest.file_changes(plan)
    code = """
        folder = edits.objects.Folder.edit("a")
        folder.team, folder.file = "new", client.ontology.media.upload_media(b"x", "list.txt")
    """
    with pytest.raises(UnknownName, match="stores no file"):
        guest.file_changes(apply(project, code).id)


def test_a_submitter_who_has_lost_sight_of_a_file_loses_its_diff_and_warnings(project):
    stock(project, b=("terms.docx", terms()))
    chief = project.as_user("chen")
    receipt = chief.apply(
        "attach", {"folder": "b", "file": given(chief, "a.docx", with_hidden_word())}
    )
    assert chief.entry(receipt.id).warnings == receipt.warnings != []
    apply(project, "edits.objects.Folder.edit('b').team = 'closed'")
    assert chief.entry(receipt.id).diffs == []
    assert chief.entry(receipt.id).warnings == []


def test_an_approver_who_may_not_see_the_source_sees_nothing_of_it(project):
    proposal = propose_from_secret(project)
    assert project.file_changes(proposal.id).changes == proposal.diffs[0].changes != []
    chief = project.as_user("chen")
    with pytest.raises(UnknownName, match="stores no file"):
        chief.file_changes(proposal.id)
    for shown in (chief.entry(proposal.id), chief.approve(proposal.id), chief.entry(proposal.id)):
        assert shown.diffs == []
        [warning] = shown.warnings
        assert warning.startswith("You may not see the earlier version of 'terms.docx'")
    assert project.entry(proposal.id).warnings == proposal.warnings


def test_a_version_that_was_pruned_is_said_to_be(project):
    stock(project, b=None, c=("once.txt", b"only here"))
    code = """
        text = objects.Folder.get("c").file.get_media_content().read().upper()
        edits.objects.Folder.edit("b").file = client.ontology.media.upload_media(text, "once.txt")
    """
    [propose] = [
        x
        for x in project.as_user("cleo").tools(propose=True)
        if x.name == "execute_code_with_edits"
    ]
    propose(**editing(code))
    apply(project, "edits.objects.Folder.delete('c')")
    prune(project.store, datetime.now(UTC) + timedelta(days=1), preview=False)
    with pytest.raises(OntologyError, match=r"'once.txt'.*may have been pruned"):
        project.file_changes(project.proposals()[-1].id)


def test_a_change_that_is_tracked_in_the_users_own_name_gives_no_warning(project):
    stock(project, b=("terms.docx", contract()))
    code = """
        folder = edits.objects.Folder.edit("b")
        folder.file = documents.replace(folder.file, {"Signed": "Sealed"}, track=True)
    """
    plan = preview(project.as_user("cleo"), code)
    assert [each.address for each in plan.diffs[0].changes] == ["paragraph 2 (tracked)"]
    assert plan.warnings == []
