"""MCP over HTTP: users, sessions and cancellation."""

import threading

import anyio
import pytest
from anyio.to_thread import run_sync

from helpers import editing
from mcp_clients import both_protocols, endpoint, over_http
from memos import EDIT, RANDOM_MEMO, memos
from ontology.errors import LimitExceeded
from serving import served


@pytest.fixture(scope="module")
def server(team):
    with served(team.folder) as server:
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
        assert reply.failed is True
        assert reply.texts == ["The server is busy."]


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
