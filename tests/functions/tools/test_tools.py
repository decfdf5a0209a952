import re

import pptx
import pytest
from pydantic_ai import Agent, Tool
from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel

from functions import Project
from helpers import apply, editing, keys, python

REBRAND = """
deck = objects.ExampleObjectWithMedia.get("deck")
new = documents.replace(deck.FILE, {"Harbour Tea": "Leaf & Tide"})
edits.objects.ExampleObjectWithMedia.edit(deck).edited_file = new
"""
PAPERS = """
class Paper(ObjectType):
    id: Mapped[int] = mapped_column(primary_key=True)
    text: Mapped[str | None]
    is_secret: Mapped[bool] = mapped_column(default=False)
    file: Mapped[Media | None]
    draft: Mapped[Media | None]
    __access__ = [
        Grant("clerk", hide=["draft"], where=lambda paper, user: paper.is_secret == False),
        Grant("editor"),
    ]
"""
USERS = """
users.ana.roles = ["clerk"]
users.bo.roles = ["editor"]
actions.undo.roles = ["editor"]
"""


def tools_of(project, **options):
    return {tool.name: tool for tool in project.tools(**options)}


def files_in(folder):
    return {str(p.relative_to(folder)): p.read_text() for p in folder.rglob("*") if p.is_file()}


def store(project, key, filename, property="file", **values):
    """Creates a paper whose file holds its key."""
    file = f"client.ontology.media.upload_media(b'{key}', {filename!r})"
    return apply(project, f"edits.objects.Paper.create({key}, {property}={file}, **{values})")


@pytest.fixture
def papers(make_project):
    return make_project(PAPERS, settings=USERS)


def test_a_pydantic_ai_agent_reads_the_guide_mends_a_mistake_and_edits_a_deck(demo_folder):
    def script():
        guide = yield ToolCallPart("get_code_executor_docs", {})
        assert "documents.replace" in guide
        mistaken = REBRAND.replace("FILE", "oldfile")
        error = yield ToolCallPart("execute_code_with_edits", editing(mistaken))
        assert error.startswith("Failed. ")
        mended = REBRAND.replace("FILE", re.search(r"Did you mean '(\w+)'", error)[1])
        receipt = yield ToolCallPart("execute_code_with_edits", editing(mended))
        yield TextPart(receipt)

    def model(messages, _info):
        heard = messages[-1].parts[-1].content if len(messages) > 1 else None
        return ModelResponse([steps.send(heard)])

    steps = script()
    with Project.open(demo_folder) as project:
        tools = [
            Tool.from_schema(t, t.name, t.description, t.input_schema) for t in project.tools()
        ]
        result = Agent(FunctionModel(model), tools=tools).run_sync("We are Leaf & Tide now.")
        assert result.output.startswith("Status: applied")
        deck = project.client.ontology.objects.ExampleObjectWithMedia.get("deck").edited_file
        cover = pptx.Presentation(deck.get_media_content()).slides[0]
        assert cover.shapes.title.text == "Leaf & Tide"


def test_the_tools_do_not_import_mcp(demo_folder):
    code = """
        import sys
        from functions import Project
        print(len(Project.open().tools()), "mcp" in sys.modules)
    """
    assert python(code, cwd=demo_folder).stdout == "10 False\n"


def test_a_failure_is_text_for_the_model_and_a_flag_for_the_loop(papers):
    tools = tools_of(papers)
    assert tools["execute_code"](code="print('Failed. ')") == "Failed. \n"
    assert not tools["execute_code"].reply({"code": "print('Failed. ')"}).failed
    assert tools["execute_code"].reply({"code": "1 / 0"}).failed
    assert "has no parameter 'self'" in tools["execute_code"](self=1)
    assert "It takes `id`, `offset`" in tools["list_actions"](offset=-1)
    assert tools["list_actions"](offset=10**30) == "Your actions:\nNo more."


def test_a_user_is_offered_only_what_they_may_use(papers, tmp_path):
    ana, bo = tools_of(papers.as_user("ana")), tools_of(papers.as_user("bo"), outbox=tmp_path)
    assert bo.keys() - ana.keys() == {"undo_action", "export_files"}


def test_a_function_keeps_its_name_from_a_built_in_tool(make_project):
    project = make_project(tools="@function\ndef list_actions() -> str:\n    return 'mine'")
    assert tools_of(project)["list_actions"]() == "mine"


def pages_of(tool, **arguments):
    pages = [tool(**arguments)]
    while more := re.search(r"offset=(\d+)\.$", pages[-1]):
        pages.append(tool(**arguments, offset=int(more[1])))
    return pages


def test_ones_own_actions_are_listed_in_pages_with_waiting_proposals_first(papers):
    ana = papers.as_user("ana")
    tools_of(ana, propose=True)["execute_code_with_edits"](
        **editing("edits.objects.Paper.create()")
    )
    own = [apply(ana, f"edits.objects.Paper.create({n})").id for n in range(21)]
    other = apply(papers, "edits.objects.Paper.create(99)")
    list_actions = tools_of(ana)["list_actions"]
    first, second = pages_of(list_actions)
    listed = re.findall(r"^(\w+)  \d{4}", f"{first}\n{second}", re.MULTILINE)
    assert listed == [papers.log.proposals()[0].id, *reversed(own)]
    assert "create Paper 20" in first
    assert "is not yours" in list_actions(id=other.id)


def test_every_change_of_an_action_is_on_some_page_whole(papers):
    receipt = apply(papers, "for n in range(250): edits.objects.Paper.create(n, text='é' * 190)")
    list_actions = tools_of(papers)["list_actions"]
    assert f"list_actions(id='{receipt.id}')" in list_actions()
    pages = pages_of(list_actions, id=receipt.id)
    assert max(len(page.encode()) for page in pages) < 20_000
    assert re.findall(r"create Paper (\d+)", "".join(pages)) == [str(n) for n in range(250)]


def test_undo_takes_a_key_and_obeys_propose(papers):
    receipt = apply(papers, "edits.objects.Paper.create(1)")
    propose_undo = tools_of(papers.as_user("bo"), propose=True)["undo_action"]
    assert "Status: proposed" in propose_undo(id=receipt.id)
    assert keys(papers.client.ontology.objects.Paper) == [1]
    undo = tools_of(papers)["undo_action"]
    first, second = (undo(id=receipt.id, idempotency_key="k") for _ in "ab")
    assert first.startswith("Status: applied") is True
    assert second == first
    assert keys(papers.client.ontology.objects.Paper) == []


def test_undo_waits_for_its_approvers(make_project):
    project = make_project(PAPERS, settings=USERS + 'actions.undo.approvers = ["clerk"]')
    receipt = apply(project, "edits.objects.Paper.create(1)")
    assert "Status: proposed" in tools_of(project.as_user("bo"))["undo_action"](id=receipt.id)


def test_an_export_picks_files_and_never_overwrites(papers, tmp_path):
    store(papers, 1, "a.txt")
    receipt = store(papers, 2, "b.txt")
    export = tools_of(papers, outbox=tmp_path / "out")["export_files"]
    assert export(type="Paper") == f"Wrote 2 files to {tmp_path}/out/export-1:\na.txt\nb.txt"
    export(type="Paper", keys=["1"])
    export(type="Paper", changed_by=receipt.id, folder="new")
    assert "nothing was written" in export(type="Paper", changed_by=receipt.id, keys=[1])
    assert not (tmp_path / "out/export-3").exists()
    assert files_in(tmp_path / "out") == {
        "export-1/a.txt": "1",
        "export-1/b.txt": "2",
        "export-2/a.txt": "1",
        "new-1/b.txt": "2",
    }


def test_an_export_stays_inside_the_outbox(papers, tmp_path):
    outbox, elsewhere = tmp_path / "out", tmp_path / "elsewhere"
    for folder in (outbox, elsewhere):
        folder.mkdir()
    (outbox / "export-1").symlink_to(elsewhere)
    store(papers, 1, "../../elsewhere/up.txt")
    store(papers, 2, f"{elsewhere}/absolute.txt")
    export = tools_of(papers, outbox=outbox)["export_files"]
    for name in ("..", "../elsewhere", str(elsewhere), "export-1/x", ".git", "a\n", ""):
        assert "cannot take these: folder" in export(type="Paper", folder=name)
    export(type="Paper")
    assert sorted(files_in(outbox / "export-2").values()) == ["1", "2"]
    assert files_in(elsewhere) == {}


def test_an_export_obeys_grants(papers, tmp_path):
    store(papers, 1, "open.txt")
    secret = store(papers, 2, "secret.txt", is_secret=True)
    hidden = store(papers, 3, "draft.txt", "draft")
    export = tools_of(papers.as_user("ana"), outbox=tmp_path / "out")["export_files"]
    for choice in ({"keys": [2]}, {"keys": [3]}, *({"changed_by": r.id} for r in (secret, hidden))):
        assert export.reply({"type": "Paper", **choice}).failed
    export(type="Paper")
    assert files_in(tmp_path / "out") == {"export-1/open.txt": "1"}


def test_an_outbox_that_cannot_be_written_says_so(papers):
    export = tools_of(papers, outbox=papers.folder / "ontofn.toml")["export_files"]
    assert "cannot be written" in export(type="Paper")
