"""MCP with `--confirm`: a person is asked before a plan is committed."""

from functools import partial

import pytest
from anyio.to_thread import run_sync
from mcp.types import ElicitResult, ErrorData

from functions.serve.mcp import confirmation
from helpers import apply, editing
from mcp_clients import both_protocols, connected, endpoint, over_http
from memos import EDIT, RANDOM_MEMO, memos
from preloading import preloaded_ontofn
from serving import served

YES = ElicitResult(action="accept", content={"apply": True})


@pytest.fixture(scope="module")
def confirming_server(team):
    with served(team.folder, "--confirm", name="confirming") as server:
        yield server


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
    arguments = ["-C", str(team.folder), "--as", "ana", "mcp", "--confirm"]
    stdio = partial(connected, preloaded_ontofn(), arguments)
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


def test_the_question_says_which_changes_are_odd(asking):
    agent, person = asking
    person.answer = lambda: ElicitResult(action="decline")
    code = """
    for n in range(150):
        edits.objects.Memo.create(f"m{n}", text="None" if n == 140 else f"{n} Mill Road")
    """
    agent.call(EDIT, **editing(code))
    [question] = person.asked
    assert "Unlike the others:\ncreate Memo 'm140'\n  Odd: text: a placeholder ('None')" in question


def test_a_yes_commits_the_very_plan_that_was_shown_and_a_key_asks_once(asking, team):
    (agent, person), before = asking, memos(team)
    job = RANDOM_MEMO | {"idempotency_key": f"after {len(before)}", "summary": "A memo"}
    first, second = agent.call(EDIT, **job), agent.call(EDIT, **job)
    [key], [question] = memos(team) - before, person.asked
    assert f"create Memo '{key}'" in question
    assert 'The submitter says: "A memo"' in question
    assert team.entry(team.history()[0].id).summary == "A memo"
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
    assert reply.failed is True
    assert "did not agree" in reply.texts[0]
    assert memos(team) == before


def test_a_plan_that_went_stale_while_the_person_read_it_is_refused(asking, team):
    agent, person = asking
    key = apply(team, "edits.objects.Memo.create(os.urandom(8).hex())").changes[0].key

    def agree_after_another_edit():
        apply(team, f"edits.objects.Memo.edit('{key}').text = 'theirs'")
        return YES

    person.answer = agree_after_another_edit
    reply = agent.call(EDIT, **editing(f"edits.objects.Memo.edit('{key}').text = 'ours'"))
    assert reply.failed is True
    assert "changed after this plan" in reply.texts[0]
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
    assert reply.failed is True
    assert "cannot ask the person" in reply.texts[0]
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
        assert is_honoured(agent, oldest) is False
        assert is_honoured(agent, kept) is True
        monkeypatch.setattr(confirmation, "_MINUTES_TO_ANSWER", 0)
        assert not is_honoured(agent, ticket_for(agent))
