"""MCP over stdio: the tools, their replies and their failures."""

import json
import time
from pathlib import Path

import anyio
import docx
import pytest

from functions import Project
from helpers import command, editing, forked_ontofn, write_project
from mcp_clients import connected
from preloading import preloaded_ontofn


@pytest.fixture(scope="module")
def agent(demo_folder):
    printed = forked_ontofn("mcp", "--print-config", cwd=demo_folder).stdout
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
    with connected(preloaded_ontofn(), ["-C", str(tmp_path), "mcp"], mode="legacy") as agent:
        assert "execute_code" in agent.tools
        reply = agent.call("execute_code", code="print(1)")
        assert reply.failed is True
        assert "ZeroDivisionError" in reply.texts[0]
        write_project(tmp_path, tools="print('noise on import')")
        assert agent.call("execute_code", code="print(1)").texts == ["1\n"]


def test_a_sandbox_that_cannot_start_gives_its_reason(tmp_path):
    write_project(tmp_path, tools="import os; os.environ['PATH']")
    with connected(preloaded_ontofn(), ["-C", str(tmp_path), "mcp"]) as agent:
        reply = agent.call("get_code_executor_docs")
        assert reply.failed is True
        assert "not in the sandbox" in reply.texts[0]


NOTES = "class Note(ObjectType):\n    id: Mapped[int] = mapped_column(primary_key=True)"
NEW_NOTE = editing("edits.objects.Note.create()")


def test_with_propose_an_agent_applies_nothing_and_reads_why_it_was_rejected(tmp_path):
    folder = write_project(tmp_path, NOTES)
    with connected(preloaded_ontofn(), ["-C", str(folder), "mcp", "--propose"]) as agent:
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
    with connected(preloaded_ontofn(), ["-C", str(folder), "mcp"]) as agent:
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
    printed = forked_ontofn("-C", demo_folder, *options, cwd=tmp_path).stdout
    launch = json.loads(printed)["mcpServers"]["ontofn"]
    assert launch["args"][-3:] == ["--confirm", "--outbox", str(tmp_path.resolve() / "out")]
    with connected(**launch) as agent:
        hints = agent.tools["export_files"].annotations
        assert hints.read_only_hint is False
        assert hints.destructive_hint is False
        agent.call("export_files", type="ExampleObjectWithMedia", keys=["deck"])
    assert (tmp_path / "out/export-1/q3-review.pptx").is_file()


def test_propose_and_confirm_exclude_each_other(demo_folder):
    assert command("-C", demo_folder, "mcp", "--propose", "--confirm").exit_code == 2
