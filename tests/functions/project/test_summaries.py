"""A submitter's summary: how it is given, how long it is kept, and who is shown it."""

import json
from datetime import UTC, datetime

import pytest

from functions import Project
from functions.present.titles import title_of
from helpers import SHOP_STAFF, command, copy_project, editing, plain_sql, sqlite_only, store_edits
from ontology.errors import InvalidValue
from ontology.maintenance.prune import prune

STAFF = SHOP_STAFF.replace("actions.drop", "actions.sign")
MORE_ACTIONS = """

@function
def sign(id: str) -> list[OntologyEdit]:
    edits = client.ontology.edits()
    edits.objects.Contract.create(id, region="EU")
    return edits.get_edits()


@function(edits=[Contract])
def report(summary: str) -> list[OntologyEdit]:
    edits = client.ontology.edits()
    edits.objects.Contract.edit("eu").region = summary
    return edits.get_edits()
"""


@pytest.fixture(scope="module")
def office(tmp_path_factory, new_database):
    def stock(_client, edits):
        edits.objects.Contract.create("eu", region="EU", margin=1)
        edits.objects.Contract.create("us", region="US", margin=1)

    settings = f'database = "{new_database()}"\n{STAFF}'
    folder = copy_project("shop", tmp_path_factory.mktemp("office"), settings)
    [module] = [each for each in folder.glob("*.py") if "def move" in each.read_text()]
    module.write_text(module.read_text() + MORE_ACTIONS)
    with Project.open(folder) as project:
        store_edits(project, stock)
        yield project


def raise_margin(project, **options):
    return project.apply("raise_margin", {"contract": "eu"}, **options)


def test_every_way_to_act_keeps_its_summary_on_one_line(office, tmp_path):
    (table := tmp_path / "new.csv").write_text("id,name\nacme,Acme\n")
    contracts = office.client.ontology.objects.Contract
    applied = raise_margin(office, summary=" Raise\r\n it\0 \ud800")
    office.undo(applied.id, summary="Lower it")
    office.commit(office.preview("raise_margin", {"contract": "eu"}), summary="As previewed")
    office.import_from("Customer", table, summary="New customers")
    raise_margin(office, summary=" ")
    assert [each.summary for each in office.history(limit=5)] == [
        None,
        "New customers",
        "As previewed",
        "Lower it",
        "Raise it\ufffd \ufffd",
    ]
    batch = office.apply_each("raise_margin", "contract", contracts, workers=1, summary="All up")
    assert office.entry(batch.id).summary == "All up"
    assert office.history(type="Contract", key="us")[0].summary == "All up"
    assert office.entry(office.undo(batch.id, summary="All down").id).summary == "All down"


@sqlite_only
def test_a_retry_in_other_words_is_the_same_call(office):
    first = raise_margin(office, idempotency_key="k", summary="First")
    assert raise_margin(office, idempotency_key="k", summary="Second").id == first.id
    assert office.entry(first.id).summary == "First"


@sqlite_only
@pytest.mark.parametrize(("summary", "why"), [("x" * 501, "limit is 500"), (["x"], "must be text")])
def test_a_bad_summary_is_refused_before_anything_runs(office, summary, why):
    with pytest.raises(InvalidValue, match=why):
        office.apply("execute_code_with_edits", {"code": "1 / 0"}, summary=summary)


@sqlite_only
def test_only_those_who_may_see_the_code_see_the_summary(office):
    ana, lee, max_ = map(office.as_user, ("ana", "lee", "max"))
    id = lee.apply("sign", {"id": "new"}, summary="Like the US one").id
    for viewer, expected in ((office, True), (lee, True), (max_, True), (ana, False)):
        shown = [viewer.entry(id), *(each for each in viewer.proposals() if each.id == id)]
        assert {each.summary is not None for each in shown} == {expected}
    max_.approve(id)
    assert [each.history()[0].summary for each in (lee, max_)] == ["Like the US one"] * 2
    assert title_of(ana.history()[0]) == "Sign: create 1 Contract object"
    entry = office.entry(id)
    assert entry.submitted_at < entry.decided_at <= entry.at


@sqlite_only
def test_whoever_reads_all_that_the_submitter_may_sees_the_summary_but_no_code(office):
    ana, lee, max_ = map(office.as_user, ("ana", "lee", "max"))
    id = lee.apply("move", {"contract": "eu", "region": "FR"}, summary="To France").id
    assert max_.history()[0].summary == max_.entry(id).summary == "To France"
    assert max_.entry(id).output is None

    # The owner reads types that nobody else may, and `ana` only some of the contracts.
    office.apply("move", {"contract": "eu", "region": "EU"}, summary="Back")
    assert max_.history()[0].summary is None
    code = "edits.objects.Contract.create('near', region='EU')"
    id = lee.apply("execute_code_with_edits", editing(code), summary="For Acme").id
    assert ana.history()[0].id == id
    assert ana.history()[0].summary is ana.entry(id).summary is None


@sqlite_only
def test_an_agent_is_asked_for_one_unless_the_action_has_that_parameter(office):
    tools = {each.name: each for each in office.tools()}
    call = {"contract": "us", "summary": "Keep up"}
    assert "Preview of" in tools["preview_action"](action="raise_margin", parameters=call)
    tools["raise_margin"](**call)
    tools["undo_action"](id=office.history()[0].id, summary="Too soon")
    tools["report"](summary="EU-West")
    assert [each.summary for each in office.history(limit=3)] == [None, "Too soon", "Keep up"]
    assert office.client.ontology.objects.Contract.get("eu").region == "EU-West"
    assert 'The submitter says: "Too soon"' in tools["list_actions"]()
    for name, is_asked in (("raise_margin", True), ("undo_action", True), ("report", False)):
        assert ("Always fill" in str(tools[name].input_schema["properties"]["summary"])) is is_asked


@sqlite_only
def test_commands_take_one_and_print_it_as_harmless_text(office, tmp_path):
    def run(*arguments):
        return command("-C", office.folder, *arguments)

    (table := tmp_path / "new.csv").write_text("id,name\nbolt,Bolt\n")
    run("import", "Customer", table, "--summary", "imported")
    run("undo", office.history()[0].id, "--summary", "undone")
    run("apply", "raise_margin", "--each", "contract", "--where", "id=us", "--summary", "each")
    code = editing("edits.objects.Contract.edit('us').margin = 70")["code"]
    run("exec", "-c", code, "--apply", "--summary", "executed")
    run("apply", "raise_margin", "contract=us", "--summary", "a\x1b[2J\nb\u202e")
    listed = json.loads(run("--json", "log", "--limit", "5").stdout)
    assert [each["summary"] for each in listed[1:]] == ["executed", "each", "undone", "imported"]
    assert 'The submitter says: "a\\x1b[2J b\\u202e"\n' in run("log", "--limit", "1").stdout
    assert run("exec", "-c", "pass", "--summary", "nothing").exit_code == 2


def test_pruning_keeps_only_the_summaries_of_what_is_left(office):
    raise_margin(office, summary="Old")
    office.as_user("lee").apply("sign", {"id": "next"}, summary="Waits")
    prune(office.store, datetime.now(UTC), preview=False)
    schema = office.store.database.own_schema
    table = f"{schema}.ontofn_summaries" if schema else "ontofn_summaries"
    assert plain_sql(office, f"SELECT summary FROM {table}") == [("Waits",)]
