import json
import socket
import threading
import time
from contextlib import asynccontextmanager, contextmanager
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import anyio
import docx
import httpx2
import pytest
import uvicorn
from anyio.from_thread import start_blocking_portal
from anyio.to_thread import run_sync
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from mcp.types import ElicitResult, ErrorData
from starlette.applications import Starlette
from starlette.routing import Route

from functions import Project
from functions.serve.mcp import confirmation
from functions.serve.mcp.http import McpEndpoint
from functions.tools import ToolOptions
from helpers import ONTOFN, apply, command, editing, keys, ontofn, write_project
from ontology.errors import LimitExceeded
from serving import served


@contextmanager
def talking_to(server, **settings):
    """The SDK's own client, behind plain calls."""
    client = Client(server, **settings)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):

        def call(name, /, **arguments):
            result = portal.call(client.call_tool, name, arguments)
            return SimpleNamespace(failed=result.is_error, texts=[e.text for e in result.content])

        tools = {tool.name: tool for tool in portal.call(client.list_tools).tools}
        yield SimpleNamespace(call=call, tools=tools, portal=portal, client=client)


def connected(command, args, **settings):
    return talking_to(StdioServerParameters(command=command, args=args), **settings)


@pytest.fixture(scope="module")
def agent(demo_folder):
    printed = ontofn("mcp", "--print-config", cwd=demo_folder).stdout
    launch = json.loads(printed)["mcpServers"]["ontofn"]
    assert Path(launch["command"]).is_absolute()
    with connected(**launch) as session:
        yield session


def test_each_function_is_one_tool_and_says_whether_it_changes_data(agent):
    hints = {
        n: (t.annotations.read_only_hint, t.annotations.destructive_hint)
        for n, t in agent.tools.items()
    }
    assert hints == {
        **dict.fromkeys(["get_code_executor_docs", "execute_code"], (True, False)),
        **dict.fromkeys(["amount_owed", "preview_action", "render_media"], (True, False)),
        **dict.fromkeys(["get_proposal", "list_actions"], (True, False)),
        **dict.fromkeys(["execute_code_with_edits", "mark_paid", "write_reminders"], (False, True)),
        "undo_action": (False, True),
    }
    assert "dry run" in agent.tools["execute_code"].description
    assert "really apply" in agent.tools["execute_code_with_edits"].description


def test_a_schema_comes_from_the_signature_and_docstring(agent):
    schema = agent.tools["mark_paid"].input_schema
    assert schema["required"] == ["invoice"]
    assert schema["properties"]["invoice"] == {"type": "string", "description": "The invoice's id."}


def test_an_agent_reads_the_guide_and_edits_a_letter(agent, demo_folder):
    [guide] = agent.call("get_code_executor_docs").texts
    assert "ExampleObjectWithMedia" in guide
    assert "is cut" not in guide
    job = editing("""
        letter = Document(objects.ExampleObjectWithMedia.get("letter").old_file.get_media_content())
        letter.add_paragraph("P.S. We have moved.")
        letter.save(buffer := BytesIO())
        file = client.ontology.media.upload_media(body=buffer.getvalue(), filename="new.docx")
        edits.objects.ExampleObjectWithMedia.edit("letter").edited_file = file
        print("saved it")
    """)
    shown = agent.call("preview_action", action="execute_code_with_edits", parameters=job)
    assert "Nothing was applied" in shown.texts[0]
    changed, printed = agent.call("execute_code_with_edits", **job).texts
    assert "Status: applied" in changed
    assert "edited_file: None -> 'new.docx'" in changed
    assert "saved it" in printed
    with Project.open(demo_folder) as project:
        file = project.client.ontology.objects.ExampleObjectWithMedia.get("letter").edited_file
        assert docx.Document(file.get_media_content()).paragraphs[-1].text == "P.S. We have moved."


def test_edits_in_a_dry_run_get_a_second_message_with_their_problems(agent):
    job = editing("edits.objects.Invoice.delete('inv-1'); edits.objects.Invoice.delete('none')")
    reply = agent.call("execute_code", **job)
    assert reply.texts[0] == "Code executed successfully (no output)."
    assert "2 edits were not applied" in reply.texts[1]
    assert "Invoice 'none' does not exist" in reply.texts[1]


def test_a_bare_last_expression_says_to_print_it(agent):
    assert "print(1 + 1)" in agent.call("execute_code", code="1 + 1").texts[1]


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("execute_code", {"code": "1 / 0"}, "Execution error:"),
        ("execute_code", {"code": "", "return_variable": "x"}, "'x' was not defined"),
        ("execute_code", {}, "code: it is missing"),
        ("execute_code_with_edits", {"code": "print('so far')"}, "so far"),
        ("mark_payed", {}, "Did you mean 'mark_paid'"),
        ("preview_action", {"name": "mark_paid"}, "takes `action`"),
    ],
)
def test_a_failure_is_marked_as_one(agent, name, arguments, message):
    reply = agent.call(name, **arguments)
    assert reply.failed
    assert message in "".join(reply.texts)


def test_a_reply_stays_under_20_kb(agent):
    job = editing("""
        for n in range(500):
            edits.objects.Customer.create(str(n), name="é" * 300, region="North")
            print(n, "😀" * 100)
    """)
    reply = agent.call("preview_action", action="execute_code_with_edits", parameters=job)
    assert len("".join(reply.texts).encode()) <= 20_000
    assert "500 objects created" in reply.texts[0]
    assert "499 😀" in reply.texts[1]


def test_a_project_that_cannot_open_gives_its_reason_until_it_is_mended(tmp_path):
    write_project(tmp_path, tools="1 / 0")
    with connected(ONTOFN, ["-C", str(tmp_path), "mcp"], mode="legacy") as agent:
        assert "execute_code" in agent.tools
        reply = agent.call("execute_code", code="print(1)")
        assert (reply.failed, "ZeroDivisionError" in reply.texts[0]) == (True, True)
        write_project(tmp_path, tools="print('noise on import')")
        assert agent.call("execute_code", code="print(1)").texts == ["1\n"]


def test_a_sandbox_that_cannot_start_gives_its_reason(tmp_path):
    write_project(tmp_path, tools="import os; os.environ['PATH']")
    with connected(ONTOFN, ["-C", str(tmp_path), "mcp"]) as agent:
        reply = agent.call("get_code_executor_docs")
        assert (reply.failed, "not in the sandbox" in reply.texts[0]) == (True, True)


NOTES = "class Note(ObjectType):\n    id: Mapped[int] = mapped_column(primary_key=True)"
NEW_NOTE = editing("edits.objects.Note.create()")


def test_with_propose_an_agent_applies_nothing_and_reads_why_it_was_rejected(tmp_path):
    folder = write_project(tmp_path, NOTES)
    with connected(ONTOFN, ["-C", str(folder), "mcp", "--propose"]) as agent:
        assert [name for name in agent.tools if "approve" in name] == []
        assert (
            "Nothing was applied yet" in agent.call("execute_code_with_edits", **NEW_NOTE).texts[0]
        )
        with Project.open(folder) as project:
            [proposal] = project.log.proposals()
            project.reject(proposal.id, "Not today.")
            assert project.client.ontology.objects.Note.take(1) == []
        assert "Not today." in agent.call("get_proposal", id=proposal.id).texts[0]


def test_a_key_applies_once_and_a_cancelled_call_not_at_all(tmp_path):
    folder = write_project(tmp_path, NOTES)
    slow = editing("import time; time.sleep(1); edits.objects.Note.create()")
    with connected(ONTOFN, ["-C", str(folder), "mcp"]) as agent:
        replies = [
            agent.call("execute_code_with_edits", **NEW_NOTE, idempotency_key="k") for _ in "ab"
        ]
        assert replies[0] == replies[1]

        async def give_up():
            with anyio.move_on_after(0.3):
                await agent.client.call_tool("execute_code_with_edits", slow)

        agent.portal.call(give_up)
        time.sleep(2)
        counted = agent.call(
            "execute_code", code="print(client.ontology.objects.Note.count().compute())"
        )
        assert counted.texts == ["1.0\n"]


def test_the_printed_config_keeps_the_options_and_serves_the_outbox(demo_folder, tmp_path):
    options = ["mcp", "--print-config", "--confirm", "--outbox", "out"]
    printed = ontofn("-C", demo_folder, *options, cwd=tmp_path).stdout
    launch = json.loads(printed)["mcpServers"]["ontofn"]
    assert launch["args"][-3:] == ["--confirm", "--outbox", str(tmp_path.resolve() / "out")]
    with connected(**launch) as agent:
        hints = agent.tools["export_files"].annotations
        assert (hints.read_only_hint, hints.destructive_hint) == (False, False)
        agent.call("export_files", type="ExampleObjectWithMedia", keys=["deck"])
    assert (tmp_path / "out/export-1/q3-review.pptx").is_file()


def test_propose_and_confirm_exclude_each_other(demo_folder):
    assert command("-C", demo_folder, "mcp", "--propose", "--confirm").exit_code == 2


# Over HTTP, and with --confirm

MEMOS = """
class Memo(ObjectType):
    id: Mapped[str] = mapped_column(primary_key=True)
    text: Mapped[str | None]
    __access__ = [Grant("writer"), Grant("reader", can=["read"])]

class Policy(ObjectType):
    id: Mapped[str] = mapped_column(primary_key=True)
    __access__ = [Grant("writer")]
"""
MEMO_TOOLS = """
from objects import Memo, Policy

@function(edits=[Policy])
def enact(id: str) -> list[OntologyEdit]:
    edits = FoundryClient().ontology.edits()
    edits.objects.Policy.create(id)
    return edits.get_edits()

@function(edits=[Memo])
def send_mail() -> list[OntologyEdit]:
    raise AssertionError("It ran.")
"""
TEAM = """
users.ana.roles = ["writer"]
users.bo.roles = ["writer"]
users.cy.roles = ["reader"]
functions.send_mail = { sandbox = false, roles = ["writer"] }
actions.execute_code_with_edits.roles = ["writer"]
actions.undo.roles = ["writer"]
actions.enact = { roles = ["writer"], approvers = ["reader"] }
"""
EDIT = "execute_code_with_edits"
RANDOM_MEMO = editing("edits.objects.Memo.create(os.urandom(8).hex())")
YES = ElicitResult(action="accept", content={"apply": True})
both_protocols = pytest.mark.parametrize("mode", ["auto", "legacy"])


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    folder = write_project(tmp_path_factory.mktemp("team"), MEMOS, MEMO_TOOLS, TEAM)
    with Project.open(folder) as project:
        yield project


def memos(project):
    return set(keys(project.client.ontology.objects.Memo))


@contextmanager
def endpoint(project, run=run_sync, **options):
    """A bare `McpEndpoint`, for what `ontofn serve` has no option for. A token is a name."""
    mcp = McpEndpoint(ToolOptions(**options), run)
    routes = Starlette(routes=[Route("/mcp", mcp)], lifespan=lambda _app: mcp.running())

    async def app(scope, receive, send):
        if token := dict(scope.get("headers", ())).get(b"authorization"):
            scope["state"]["project"] = project.as_user(token.decode().removeprefix("Bearer "))
        await routes(scope, receive, send)

    server = uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=2))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        (thread := threading.Thread(target=server.run, args=[[listener]])).start()
        try:
            yield SimpleNamespace(url=f"http://127.0.0.1:{listener.getsockname()[1]}", token=str)
        finally:
            server.should_exit = True
            thread.join()


def over_http(server, user, **settings):
    @asynccontextmanager
    async def transport():
        headers = {"Authorization": f"Bearer {server.token(user)}"}
        async with (
            httpx2.AsyncClient(headers=headers, timeout=60, trust_env=False) as http,
            streamable_http_client(f"{server.url}/mcp", http_client=http) as streams,
        ):
            yield streams

    return talking_to(transport(), **settings)


@pytest.fixture(scope="module")
def server(team):
    with served(team.folder) as server:
        yield server


@pytest.fixture(scope="module")
def confirming_server(team):
    with served(team.folder, "--confirm", name="confirming") as server:
        yield server


@both_protocols
def test_over_http_each_user_has_their_own_tools_and_rights(server, mode):
    with over_http(server, "ana", mode=mode) as ana, over_http(server, "cy", mode=mode) as cy:
        writing = {EDIT, "enact", "send_mail", "preview_action", "undo_action"}
        assert ana.tools.keys() - cy.tools.keys() == writing
        assert "Status: applied" in ana.call(EDIT, **RANDOM_MEMO).texts[0]
        assert "cy is not permitted" in cy.call(EDIT, **RANDOM_MEMO).texts[0]
        assert cy.call("list_actions").texts == ["Your actions:\nNone."]


def test_a_session_is_only_for_the_user_who_began_it(server):
    def post(user, session, **message):
        body, headers = {"jsonrpc": "2.0", **message}, {"Accept": "*/*", **session}
        return server.http(user).post("/mcp", json=body, headers=headers)

    client = {"name": "test", "version": "1"}
    hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client}
    begun = post("ana", {}, id=1, method="initialize", params=hello)
    session = {"Mcp-Session-Id": begun.headers["Mcp-Session-Id"]}
    for other in ("bo", None):
        assert post(other, session, id=2, method="ping").status_code == 404
        assert post(other, session, id=1, result={"action": "accept"}).status_code == 404
    assert post("ana", session, id=2, method="ping").status_code == 200


def test_a_proposal_comes_with_a_link_to_the_console(team):
    console = "https://console.example"
    with endpoint(team, console_url=console) as server, over_http(server, "bo") as agent:
        [text] = agent.call("enact", id="linked").texts
        id = team.log.proposals()[-1].id
        assert "Nothing was applied yet" in text
        assert f" {console}/proposals/{id}\n" in text
        assert f"/proposals/{id}\n" in agent.call("get_proposal", id=id).texts[0]


def test_a_full_queue_is_a_tool_error(team):
    async def refuse(_work):
        raise LimitExceeded("The server is busy.")

    with endpoint(team, refuse) as server, over_http(server, "ana") as agent:
        reply = agent.call("execute_code", code="print(1)")
        assert (reply.failed, reply.texts) == (True, ["The server is busy."])


@both_protocols
def test_over_http_a_cancelled_call_applies_nothing(team, mode):
    finished, before = threading.Event(), memos(team)

    async def run(work):
        def watched():
            try:
                return work()
            finally:
                finished.set()

        return await run_sync(watched)

    async def give_up(client):
        slow = editing("import time; time.sleep(4); edits.objects.Memo.create('slow')")
        with anyio.CancelScope() as waiting:

            async def on_progress(*_progress):
                waiting.cancel()

            await client.call_tool(EDIT, slow, progress_callback=on_progress)

    with endpoint(team, run) as server, over_http(server, "ana", mode=mode) as agent:
        agent.portal.call(give_up, agent.client)
        assert finished.wait(60)
    assert memos(team) == before


class Person:
    """Gives whatever `answer` returns, and remembers the questions."""

    def __init__(self):
        self.asked, self.answer = [], lambda: YES

    async def __call__(self, _context, form):
        self.asked.append(form.message)
        return await run_sync(self.answer)


@pytest.fixture(scope="module", params=["stdio auto", "stdio legacy", "http auto", "http legacy"])
def confirming_agent(request, team, confirming_server):
    transport, mode = request.param.split()
    settings = {"mode": mode, "elicitation_callback": (person := Person())}
    stdio = partial(connected, ONTOFN, ["-C", str(team.folder), "--as", "ana", "mcp", "--confirm"])
    connect = stdio if transport == "stdio" else partial(over_http, confirming_server, "ana")
    with connect(**settings) as agent:
        assert agent.client.protocol_version == {"auto": "2026-07-28"}.get(mode, "2025-11-25")
        yield agent, person


@pytest.fixture
def asking(confirming_agent):
    agent, person = confirming_agent
    person.asked, person.answer = [], lambda: YES
    return agent, person


def test_a_long_call_sends_progress(asking):
    (agent, _), steps = asking, []

    async def on_progress(progress, _total, _message):
        steps.append(progress)

    call = partial(agent.client.call_tool, progress_callback=on_progress)
    assert not agent.portal.call(
        call, "execute_code", {"code": "import time; time.sleep(2)"}
    ).is_error
    assert steps[:1] == [1]


def test_a_yes_commits_the_very_plan_that_was_shown_and_a_key_asks_once(asking, team):
    (agent, person), before = asking, memos(team)
    job = RANDOM_MEMO | {"idempotency_key": f"after {len(before)}"}
    first, second = agent.call(EDIT, **job), agent.call(EDIT, **job)
    [key], [question] = memos(team) - before, person.asked
    assert f"create Memo '{key}'" in question
    assert "Status: applied" in first.texts[0]
    assert first == second


@pytest.mark.parametrize(
    "answer",
    [
        ElicitResult(action="decline"),
        ElicitResult(action="cancel", content={"apply": True}),
        ElicitResult(action="accept", content={"apply": False}),
        ElicitResult(action="accept", content={}),
    ],
)
def test_anything_but_a_yes_applies_nothing(asking, team, answer):
    (agent, person), before = asking, memos(team)
    person.answer = lambda: answer
    reply = agent.call(EDIT, **RANDOM_MEMO)
    assert (reply.failed, "did not agree" in reply.texts[0]) == (True, True)
    assert memos(team) == before


def test_a_plan_that_went_stale_while_the_person_read_it_is_refused(asking, team):
    agent, person = asking
    key = apply(team, "edits.objects.Memo.create(os.urandom(8).hex())").changes[0].key
    person.answer = lambda: apply(team, f"edits.objects.Memo.edit('{key}').text = 'theirs'") and YES
    reply = agent.call(EDIT, **editing(f"edits.objects.Memo.edit('{key}').text = 'ours'"))
    assert (reply.failed, "changed after this plan" in reply.texts[0]) == (True, True)
    assert team.client.ontology.objects.Memo.get(key).text == "theirs"
    assert len(person.asked) == 1


def test_an_undo_is_confirmed_too(asking, team):
    (agent, person), before = asking, memos(team)
    receipt = team.apply(EDIT, RANDOM_MEMO)
    assert "Status: applied" in agent.call("undo_action", id=receipt.id).texts[0]
    assert "delete Memo" in person.asked[0]
    assert memos(team) == before


def test_a_yes_does_not_stand_in_for_the_approvers(asking):
    agent, person = asking
    assert "Status: proposed" in agent.call("enact", id="p").texts[0]
    assert "proposes it to someone with the role reader" in person.asked[0]


def test_nobody_is_asked_about_what_has_no_plan(asking):
    agent, person = asking
    assert "Status: unchanged" in agent.call(EDIT, **editing("")).texts[0]
    assert "ZeroDivisionError" in agent.call(EDIT, code="1 / 0").texts[0]
    assert "even a preview could have effects" in agent.call("send_mail").texts[0]
    assert person.asked == []


@both_protocols
def test_a_client_that_cannot_ask_is_refused(confirming_server, team, mode):
    before = memos(team)
    with over_http(confirming_server, "ana", mode=mode) as agent:
        reply = agent.call(EDIT, **RANDOM_MEMO)
    assert (reply.failed, "cannot ask the person" in reply.texts[0]) == (True, True)
    assert memos(team) == before


def test_a_client_that_fails_to_ask_counts_as_a_no(confirming_server):
    person = Person()
    person.answer = lambda: ErrorData(code=-32603, message="No screen.")
    with over_http(confirming_server, "ana", mode="legacy", elicitation_callback=person) as agent:
        assert "did not agree" in agent.call(EDIT, **RANDOM_MEMO).texts[0]


def ticket_for(agent):
    call = partial(agent.client.session.call_tool, allow_input_required=True)
    return agent.portal.call(call, EDIT, RANDOM_MEMO).request_state


def is_honoured(agent, ticket, arguments=RANDOM_MEMO):
    call = partial(agent.client.call_tool, request_state=ticket, input_responses={"apply": YES})
    return "Status: applied" in agent.portal.call(call, EDIT, arguments).content[0].text


def test_a_request_state_is_good_once_for_its_own_user_and_call(confirming_server, team):
    connect = partial(over_http, confirming_server, elicitation_callback=Person())
    before = memos(team)
    with connect("ana") as ana, connect("bo") as bo:
        ticket = ticket_for(ana)
        assert not is_honoured(ana, "made up")
        assert not is_honoured(bo, ticket)
        assert not is_honoured(ana, ticket, editing("edits.objects.Memo.create('other')"))
        assert memos(team) == before
        assert is_honoured(ana, ticket)
        assert not is_honoured(ana, ticket)
    assert len(memos(team) - before) == 1


def test_waiting_plans_are_bounded_in_number_and_in_time(team, monkeypatch):
    with (
        endpoint(team, confirm=True) as server,
        over_http(server, "bo", elicitation_callback=Person()) as agent,
    ):
        oldest, kept, *_ = [ticket_for(agent) for _ in range(33)]
        assert (is_honoured(agent, oldest), is_honoured(agent, kept)) == (False, True)
        monkeypatch.setattr(confirmation, "_MINUTES_TO_ANSWER", 0)
        assert not is_honoured(agent, ticket_for(agent))
