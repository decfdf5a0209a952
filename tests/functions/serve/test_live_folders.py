"""Live folders as an agent and a browser meet them, on a running server."""

import json
import re

import docx
import pytest
from playwright.sync_api import expect

from browsing import chromium, sign_in
from helpers import command, editing, wait_until
from mcp_clients import connected, over_http
from preloading import preloaded_ontofn
from serving import served
from shared_folder import open_share

CLASH = "sub/<b>50% #1.txt"
CORRECTION = """
for each in objects.Contracts:
    edits.objects.Contracts.edit(each).file = documents.replace(each.file, {"30 days": "45 days"})
"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def share(tmp_path_factory):
    with open_share(tmp_path_factory.mktemp("share")) as share:
        share.add_conflicts(CLASH, "secret.txt")
        share.hide("secret.txt")
        with served(share.project.folder) as share.server:
            yield share


def signed_in(browser, server, user=None):
    page = browser.new_page(base_url=server.url)
    page.goto("/sign-in")
    sign_in(page, server.token(user))
    return page


def test_one_command_an_agent_and_an_approval_change_the_file_in_the_folder(tmp_path, browser):
    path = tmp_path / "contracts/acme.docx"
    path.parent.mkdir()
    document = docx.Document()
    document.add_paragraph("Payment is due within 30 days.")
    document.save(path)
    assert command("init", tmp_path / "p", "--from", path.parent, "--sync").exit_code == 0

    with served(tmp_path / "p", "--propose") as server:
        document.add_paragraph("A colleague's sentence.")
        document.save(path)
        server.wait_for("pulled Contracts 'acme.docx'")
        with over_http(server, None) as agent:
            reply = agent.call("execute_code_with_edits", **editing(CORRECTION))
        assert "30 days" in docx.Document(path).paragraphs[0].text

        page = signed_in(browser, server)
        page.goto(re.search(r"http://\S+", reply.texts[0])[0])
        page.get_by_role("button", name="Approve").click()
        expect(page.get_by_role("heading", name="Approved by")).to_be_visible()

    assert [each.text for each in docx.Document(path).paragraphs] == [
        "Payment is due within 45 days.",
        "A colleague's sentence.",
    ]


def test_mcp_over_stdio_syncs_as_the_owner_whoever_its_user_is(tmp_path):
    arguments = ["-C", str(tmp_path / "project"), "--as", "ana", "mcp"]
    with open_share(tmp_path) as share, connected(str(preloaded_ontofn()), arguments) as agent:
        share.write("secret.txt", "text")
        wait_until(lambda: share.in_project().get("secret.txt"))
        guide = agent.call("get_code_executor_docs").texts[0]
    assert "Each `Doc` is a file in a folder" in guide


def test_an_agent_is_told_of_the_conflicts_that_it_may_see(share):
    tools = {each.name: each for each in share.project.as_user("ana").tools()}

    listed = tools["list_conflicts"]()
    assert CLASH in listed
    assert "folder:  '60 days'" in listed
    assert "secret" not in listed

    code = editing(f"edits.objects.Doc.delete({CLASH!r})")
    reply = tools["preview_action"](action="execute_code_with_edits", parameters=code)
    assert f"In conflict with the live folder: Doc {CLASH!r}." in reply


def test_the_console_shows_a_rename_as_one_change(share, browser):
    share.write("draft.txt", "a draft")
    wait_until(lambda: share.docs.get("draft.txt"))
    share.rename("draft.txt", "final.txt")
    wait_until(lambda: share.docs.get("final.txt"))
    page = signed_in(browser, share.server)
    page.goto(f"/history/{share.project.history()[0].id}")
    expect(page.locator(".card h3")).to_have_text(["Renamed Doc final.txt"])
    expect(page.get_by_role("row", name="path")).to_contain_text("draft")


def test_a_user_sees_only_her_conflicts_and_cannot_settle(share, browser):
    page = signed_in(browser, share.server, "ana")
    page.get_by_role("link", name="Conflicts 1").click()
    assert "secret" not in page.content()
    assert str(share.root) not in page.content()

    page.get_by_role("link", name=CLASH).click()
    expect(page.get_by_role("button", name="Keep")).to_have_count(0)
    assert "60 days" in page.request.get(f"{page.url}/folder").text()
    assert page.request.get("/conflicts/Doc/secret.txt/folder").status == 404
    form = {"keep": "folder", "csrf": page.locator("[name=csrf]").first.input_value()}
    assert page.request.post(page.url, form=form).status == 403
    assert len(share.project.conflicts()) == 2


def test_the_owner_settles_only_the_conflict_that_was_shown(share, browser):
    share.add_conflicts("terms.txt")
    page = signed_in(browser, share.server)
    page.goto("/objects/Doc/terms.txt")
    page.locator(".notice").get_by_role("link", name="terms.txt").click()
    expect(page.get_by_role("row").nth(1)).to_contain_text(re.compile(r"60 days\s+45 days"))
    assert page.request.post(page.url, form={"keep": "folder"}).status == 403

    share.write("terms.txt", "A title\nterms.txt\n90 days\n")
    page.get_by_role("button", name="Keep the project's version").click()
    expect(page.get_by_role("alert")).to_contain_text("has changed since")
    expect(page.get_by_role("row").nth(1)).to_contain_text("90 days")
    expect(page.locator(".notice", has_text="also drops")).to_contain_text("A title")

    page.get_by_role("button", name="Keep the project's version").click()
    expect(page.get_by_text("Undo this action to get the folder's version back")).to_be_visible()
    expect(page.get_by_role("link", name="Conflicts 2").first).to_be_visible()
    assert "45 days" in (share.root / "terms.txt").read_text()


def test_the_console_and_doctor_tell_of_waiting_files_and_a_stop(share, browser):
    share.write("half.docx", "PK")
    share.server.wait_for("waiting Doc 'half.docx'")
    page = signed_in(browser, share.server)
    page.goto("/conflicts")
    expect(page.get_by_role("row", name="half.docx")).to_contain_text("cut short")

    away = share.root.rename(share.root.with_name("away"))
    share.server.wait_for("The sync has stopped")
    page.reload()
    findings = json.loads(command("-C", share.project.folder, "doctor", "--json").stdout)
    away.rename(share.root)

    expect(page.get_by_role("alert")).to_contain_text("Mount it")
    assert [each["status"] for each in findings if each["subject"] == "Live folder"] == ["failed"]
