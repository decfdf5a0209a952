"""The built-in action `edit_object`, which must open no door that a project had shut."""

from itertools import count

import pytest

from functions import Project
from functions.actions.editing import EditObject
from functions.actions.operations import Upload
from functions.actions.seen_values import Outdated, version_of
from functions.actions.submission import SubmitOptions
from helpers import store_edits, write_project
from ontology.errors import InvalidValue, NotPermitted, ProjectError, Refused, UnknownName

OBJECTS = """
class Note(ObjectType):
    id: Mapped[int] = mapped_column(primary_key=True)
    text: Mapped[str]
    file: Mapped[Media | None]
    __access__ = [Grant("staff"), Grant("legal"), Grant("agent", via=["execute_code_with_edits"])]

class Other(ObjectType):
    id: Mapped[int] = mapped_column(primary_key=True)
"""
USERS = """
users = { sam.roles = ["staff"], lee.roles = ["legal"], bot.roles = ["agent"] }
"""
FUNCTION = """
from objects import Note, Other

@function({options})
def {name}() -> {result}:
    return []
"""
CODE = "actions.execute_code_with_edits"
OPEN = "actions.edit_object.roles = ['staff']"
EDIT = {"type": "Note", "key": 1, "values": {"text": "new"}}


def function(name, options="", result="list[OntologyEdit]"):
    return FUNCTION.format(name=name, options=options, result=result)


@pytest.fixture
def opened(tmp_path, request):
    """Return a function that opens a project with one note, as the user sam."""
    folders = (tmp_path / str(n) for n in count())

    def open_with(settings="", tools=""):
        project = Project.open(write_project(next(folders), OBJECTS, tools, USERS + settings))
        request.addfinalizer(project.close)
        store_edits(project, lambda _, edits: edits.objects.Note.create(1, text="old"))
        return project.as_user("sam")

    return open_with


@pytest.mark.parametrize(
    ("settings", "tools", "refusal"),
    [
        (f"{CODE}.roles = []", "", "switched off"),
        (f"{CODE}.roles = ['legal']\nactions.edit_object.approvers = []", "", "the role legal"),
        ("functions.execute_code_with_edits.roles = ['legal']", "", "the role legal"),
        (f"{CODE}.edits = ['Other']\n{OPEN}", "", "only Other"),
        (OPEN, function("execute_code_with_edits", "edits=[Other]"), "only Other"),
        ("", function("execute_code_with_edits"), "switched off, since the project's own"),
        ("actions.edit_object.roles = []", "", "switched off"),
    ],
)
def test_it_is_refused_where_an_agents_code_would_be(opened, settings, tools, refusal):
    sam = opened(settings, tools)
    with pytest.raises(Refused, match=refusal):
        sam.apply("edit_object", EDIT)
    assert not sam.rules.may_change("edit_object", sam.type_schema("Note"))


def test_its_own_settings_replace_those_that_it_would_take(opened):
    shut = f"{CODE} = {{ roles = [], edits = [], approvers = ['legal'] }}\n"
    sam = opened(
        shut + "actions.edit_object = { roles = ['staff'], edits = ['Note'], approvers = [] }"
    )
    assert sam.apply("edit_object", EDIT).status == "applied"


@pytest.mark.parametrize(
    ("settings", "tools"),
    [
        (f"{CODE}.approvers = ['legal']\n{OPEN}", ""),
        (
            "actions.sign.approvers = ['legal']\nactions.edit_object.approvers = []",
            function("sign", "edits=[Note]"),
        ),
    ],
)
def test_it_and_its_undo_need_the_approvers_that_guard_the_type(opened, settings, tools):
    sam = opened(settings, tools)
    proposal = sam.apply("edit_object", EDIT)
    assert sam.entry(proposal.id).approvers == [["legal"]]
    assert sam.entry(proposal.id).parameters == EDIT
    sam.as_user("lee").approve(proposal.id)
    assert sam.undo(proposal.id).status == "proposed"


def test_a_projects_own_function_keeps_the_name_and_its_settings(opened):
    settings = f"{CODE} = {{ roles = [], approvers = ['legal'] }}"
    sam = opened(settings, function("edit_object"))
    assert "edit_object" in sam.catalog.actions
    assert sam.rules.own_approvers("edit_object") == []
    with pytest.raises(Refused, match="own function"):
        sam.submit(EditObject(EDIT))
    with pytest.raises(ProjectError, match="not an action"):
        opened("actions.edit_object.roles = []", function("edit_object", result="list[str]"))


def test_it_is_bound_by_grants_and_says_what_is_wrong(opened):
    sam = opened()
    with pytest.raises(NotPermitted):
        sam.as_user("bot").apply("edit_object", EDIT)
    with pytest.raises(InvalidValue, match="no files"):
        sam.preview("edit_object", {**EDIT, "values": {"file": None}})
    with pytest.raises(InvalidValue, match="It takes: type, key, values"):
        sam.preview("edit_object", {"type": "Note"})
    with pytest.raises(UnknownName, match="edit_object is built in"):
        sam.apply_each("edit_object", "key", sam.client.ontology.objects.Note)


def test_a_change_between_the_check_and_the_commit_is_not_overwritten(opened):
    sam = opened()

    class Overtaken(Upload):
        def plan(self, runner):
            plan = super().plan(runner)
            sam.as_user("lee").submit(Upload("Note", 1, "file", "newer.txt", b"newer"))
            return plan

    upload = Overtaken("Note", 1, "file", "mine.txt", b"mine", {"file": version_of(None)})
    with pytest.raises(Outdated):
        sam.submit(upload, SubmitOptions("once"))
    assert sam.client.ontology.objects.Note.get(1).file.file.filename == "newer.txt"
