"""The console, in a real browser."""

import json
import os
import re
import subprocess
import zipfile
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import httpx
import pytest
from playwright.sync_api import expect

from browsing import MARKUP, csrf_of, follow, http_of, press, sign_in, text
from functions import documents
from helpers import command, forked_ontofn
from office_files import contract, ledger
from preloading import preloaded_ontofn
from serving import API, served


def test_a_document_edit_is_reviewed_approved_and_undone(firm, visit):
    firm.attach("c-00", original := contract(), "terms.docx")
    id = firm.propose("""
        c = edits.objects.Contract.edit("c-00")
        c.file, c.region = documents.replace(c.file, {"Signed": "Sealed"}), "UK"
        print("one clause")
    """)
    page = visit("max")
    expect(page.get_by_role("heading", name="Proposals")).to_be_visible()
    with page.expect_navigation():
        page.locator(f"a[href$='{id}']").click()
    for part in ("Code", "Output"):
        page.get_by_text(part, exact=True).click()
    assert all(each in text(page) for each in ("lee", "documents.replace", "one clause"))
    assert {*page.locator("ins").all_inner_texts()} == {"UK", "Sealed"}
    page.get_by_text("Pages before and after").scroll_into_view_if_needed()  # That loads them.
    for side in ("Before", "After"):
        expect(page.get_by_alt_text(f"{side}: page 1")).not_to_have_js_property("naturalWidth", 0)
    with page.expect_download() as download:
        page.get_by_role("link", name="as a zip").click()
    assert "Sealed" in documents.text(zipfile.ZipFile(download.value.path()).read("terms.docx"))
    press(page, "Approve")
    assert "Approved by max" in text(page)
    assert firm.contracts.get("c-00").region == "UK"

    follow(page, "Undo")
    assert page.locator("ins").all_inner_texts() == ["Signed", "EU"]
    press(page, "Undo")
    press(visit("lee", httpx.URL(page.url).path), "Approve")
    assert firm.contracts.get("c-00").file.get_media_content().read() == original


def test_a_large_proposal_puts_outliers_first_and_ticks_outlast_paging(firm, visit):
    id = firm.propose("""
        for c in objects.Contract:
            edits.objects.Contract.edit(c).customer_id = None
        edits.objects.Contract.edit("c-41").margin = 0
    """)
    page = visit("max", f"/proposals/{id}")
    odd, alike = page.locator("article").all_inner_texts()
    assert "c-41" in odd
    assert "59 objects" in alike
    page.get_by_label("Wrong", exact=True).check()
    expect(page.get_by_role("button", name="Approve 59, leave out 1")).to_be_enabled()
    follow(page, "All 60 changes")
    follow(page, "Next")
    assert page.locator("tbody").count() == 11
    page.get_by_label("Wrong").last.check()
    page.get_by_label("Reason").fill("Keep these.")
    press(page, "Reject")
    tools = {each.name: each for each in firm.project.as_user("lee").tools()}
    assert re.search(
        r"Keep these.*Contract: \['c-41', 'c-59'\]", tools["get_proposal"](id=id), re.S
    )
    assert firm.contracts.get("c-59").customer_id == "acme"


def test_values_that_all_differ_are_one_group_which_can_be_ticked(firm, visit):
    id = firm.propose("""
        for c in objects.Contract.where(Contract.object_type.id >= "c-40"):
            edits.objects.Contract.edit(c).margin = c.margin + 1
    """)
    page = visit("max", f"/proposals/{id}")
    assert "margin up by 1" in page.locator("article").inner_text()
    page.get_by_label("All wrong").check()
    page.get_by_label("Reason").fill(" ")
    press(page, "Reject")
    assert "needs a reason" in text(page)
    page.get_by_label("Reason").fill("No.")
    press(page, "Reject")
    assert firm.project.log.entry(id).reason.count("'c-") == 20


def test_a_loss_is_the_first_thing_shown(firm, visit):
    firm.attach("c-02", ledger(), "ledger.xlsx")
    id = firm.propose("""
        book = openpyxl.load_workbook(objects.Contract.get("c-02").file.get_media_content())
        book.save(saved := BytesIO())
        new = client.ontology.media.upload_media(saved.getvalue(), "ledger.xlsx")
        edits.objects.Contract.edit("c-02").file = new
    """)
    shown = text(visit("max", f"/proposals/{id}"))
    assert shown.index("drops") < shown.index("Code")


def test_a_stale_proposal_says_what_moved(firm, visit):
    code = "edits.objects.Contract.edit('c-{}').region = objects.Contract.get('c-05').region + '!'"
    written, read = firm.propose(code.format("05")), firm.propose(code.format("07"))
    page = visit("max", f"/proposals/{written}")
    firm.project.apply("move", {"contract": "c-05", "region": "CH"})
    press(page, "Approve")
    assert "The region of Contract 'c-05' has changed" in text(page)
    assert page.get_by_role("button", name="Approve").count() == 0
    page.goto(f"{firm.url}/proposals/{read}")
    press(page, "Approve anyway")
    assert firm.contracts.get("c-07").region == "US!"


def test_approving_twice_applies_once_and_needs_the_forms_secret(firm, visit):
    id = firm.propose("edits.objects.Contract.edit('c-09').margin += 1")
    page = visit("max", path := f"/proposals/{id}")
    http, form = http_of(page), csrf_of(page)
    assert http.post(f"{path}/approve").status_code == 403
    assert http.post(f"{path}/approve", data=csrf_of(visit("lee"))).status_code == 403
    assert http.post(f"{path}/approve", data=form, headers={"Origin": "null"}).status_code == 403
    assert http.get(API).status_code == 401
    with ThreadPoolExecutor() as pool:
        replies = [*pool.map(lambda _: http.post(f"{path}/approve", data=form), range(3))]
    assert [x.status_code for x in replies] == [303] * 3
    assert firm.contracts.get("c-09").margin == 7010


def test_a_restricted_user_sees_only_what_is_granted(firm, visit):
    first = firm.attach("c-11", contract(), "secret.docx")
    waiting = firm.propose("""
        edits.objects.Contract.edit("c-11").file = client.ontology.media.upload_media(b"x", "s.txt")
        edits.objects.Contract.edit("c-12").region = "EU"
        edits.objects.Contract.edit("c-12").customer_id = None
    """)
    page, lee = visit("ana"), http_of(visit("lee"))
    ana, rid = http_of(page), firm.contracts.get("c-11").file.rid
    [proposed] = re.findall(r"/files/\S+entry=\w+", lee.get(f"/proposals/{waiting}").text)[1:]
    paths = ["/objects/Contract/c-11", f"/history/{first}", f"/history/{first}/files.zip", proposed]
    paths += [f"/files/{rid}{end}" for end in ("", "/pages/1", f"?entry={waiting}")]
    for path in [*paths, f"/pages?after={rid}"]:
        assert ana.get(path).status_code == 404, path
        assert lee.get(path, timeout=120).status_code == 200, path
    assert (
        zipfile.ZipFile(BytesIO(ana.get(f"/proposals/{waiting}/files.zip").content)).filelist == []
    )
    paths = ["objects/Contract", "objects/Contract/c-12", "objects/Customer/acme/contracts"]
    for path in [*paths, "history", "objects/Contract?sort=margin", f"proposals/{waiting}"]:
        page.goto(f"{firm.url}/{path}")
        assert not re.search(r"c-11|>\s*70\d\d(?![0-9a-f])|s\.txt", page.content()), path
    assert "c-12" in text(page)
    assert page.locator("main button").count() == 0


def test_markup_in_every_field_stays_text(firm, visit):
    firm.attach("c-14", contract(), "terms.docx")
    id = firm.propose(f"""
        print(markup := {MARKUP!r})
        edits.objects.Customer.create(markup, name=markup + "\\u202e")
        edited = documents.replace(objects.Contract.get("c-14").file, {{"Signed": markup}})
        file = client.ontology.media.upload_media(edited.data, markup + ".docx")
        edits.objects.Contract.create("..", region=markup, file=file, customer_id=markup)
        edits.objects.Contract.edit("c-14").file = file
    """)
    page = visit("max", f"/proposals/{id}")

    def check(times=1):
        assert text(page).count(MARKUP) >= times
        assert page.locator("#injected").count() == 0

    check(7)
    assert "\\u202e" in page.locator("article", has_text="Customer").first.inner_text()
    press(page, "Approve")
    page.goto(f"{firm.url}/objects/Contract")
    page.get_by_label("Search").fill(MARKUP)
    press(page, "Filter")
    check()
    follow(page, "..")
    check(3)
    with page.expect_navigation():
        page.locator(".chip").click()
    check(3)
    page.goto(f"{firm.url}/proposals/{firm.propose('edits.objects.Contract.delete(chr(46) * 2)')}")
    page.get_by_label("Reason").fill(MARKUP)
    press(page, "Reject")
    check(2)
    page.goto(str(httpx.URL(f"{firm.url}/history", params={"type": MARKUP, "user": MARKUP})))
    check(0)


def test_a_table_searches_filters_sorts_and_pages(firm, visit):
    page = visit("lee", "/objects/Contract?property=id&test=is+at+least&value=c")

    def keys():
        return page.locator("tbody th").all_inner_texts()

    follow(page, "Next")
    assert keys() == [f"c-{n}" for n in range(50, 60)]
    page.get_by_label("Where").select_option("margin")
    page.get_by_label("Value").fill("7058")
    press(page, "Filter")
    follow(page, "margin")
    follow(page, "margin")
    assert keys() == ["c-59", "c-58"]
    page.get_by_label("Value").fill("much")
    press(page, "Filter")
    assert "margin holds numbers" in text(page)
    page.goto(f"{firm.url}/objects/Customer?search=acme+trad")
    assert keys() == ["acme"]


def test_a_search_finds_words_in_files_and_says_which_files_it_could_not_read(firm, visit):
    firm.attach("c-40", f"The zanzibar {MARKUP} indemnity".encode(), "eu.txt")
    firm.attach("c-41", b"Another zanzibar indemnity", "us.txt")
    firm.attach("c-42", b"\0", "eu.bin")
    firm.attach("c-43", b"\0", "us.bin")
    page = visit("ana", "/objects/Contract?search=Indemnity+zanzibar")
    assert page.locator("tbody th").all_inner_texts() == ["c-40"]
    assert page.locator(".snippet mark").inner_text() == "zanzibar"
    assert MARKUP in page.locator(".snippet").inner_text()
    page.get_by_text("Not every file could be searched").click()
    assert "eu.bin" in text(page)
    assert "us.bin" not in page.content()


def test_an_upload_is_an_action_and_the_earlier_file_is_kept(firm, visit):
    firm.attach("c-16", b"first", "one.txt")
    page = visit("ana", "/objects/Contract/c-16")
    file = {"name": "two.txt", "mimeType": "text/plain", "buffer": b"second"}
    page.get_by_label("A new file for file").set_input_files(file)
    press(page, "Upload")
    firm.project.approve(page.url.rpartition("/")[2])
    follow(page, "c-16")
    titles = page.locator("article h3").all_inner_texts()[:2]
    assert titles == ["Upload", "Attach"]
    links = page.locator("a[download]").all()[:2]
    assert [http_of(page).get(x.get_attribute("href")).text for x in links] == ["second", "first"]
    page.goto(f"{firm.url}/history?user=ana&type=Contract&key=c-16")
    assert page.locator(".entries .title").all_inner_texts() == ["Upload: edit 1 Contract object"]


def test_a_session_is_no_token_and_ends_with_it(firm, new_page):
    made = json.loads(command("-C", firm.project.folder, "--json", "token", "lee").stdout)
    page = new_page(f"{firm.url}/sign-in?next=//elsewhere.test")
    page.get_by_label("Token").fill("wrong")
    press(page, "Sign in")
    assert "unknown" in text(page)
    sign_in(page, made["token"])
    [cookie] = page.context.cookies()
    assert page.url == f"{firm.url}/"
    assert cookie["httpOnly"] is True
    assert cookie["sameSite"] == "Lax"
    assert made["token"] not in cookie["value"]
    old = http_of(page)
    assert "default-src 'none'" in old.get("/").headers["content-security-policy"]
    press(page, "Sign out")
    assert old.get("/").status_code == 303
    sign_in(page, made["token"])
    command("-C", firm.project.folder, "token", "--revoke", made["id"])
    assert http_of(page).get("/").status_code == 303


@pytest.mark.parametrize("path", ["nope", "proposals/nope", "files/x", "objects/Nope", "?page=0"])
def test_a_wrong_address_gets_a_page(visit, path):
    reply = http_of(visit("lee")).get(path)
    assert reply.is_client_error is True
    assert "Go to the proposals" in reply.text


def test_the_demo_leaves_a_proposal_and_its_link_works_once(tmp_path, new_page):
    assert forked_ontofn("demo", tmp_path).stdout.rstrip().endswith(f"-C {tmp_path} serve")
    with served(tmp_path) as server:
        page = new_page(link := server.wait_for(r"console: (\S+)")[1])
        assert "has been used" in text(new_page(link))
        page.set_viewport_size({"width": 375, "height": 700})
        follow(page, "fourth-quarter review")
        assert page.evaluate("document.documentElement.scrollWidth") == 375
        press(page, "Approve")
        assert "Approved by the owner" in text(page)


def test_an_agents_reply_links_to_the_console_that_opened_beside_it(
    demo_folder, new_page, tmp_path
):
    (browser := tmp_path / "browser").write_text('#!/bin/sh\necho "$1"\necho "$1" >"$0.pipe"\n')
    browser.chmod(0o700)
    os.mkfifo(pipe := tmp_path / "browser.pipe")
    hello = {"protocolVersion": "2025-11-25", "capabilities": {}}
    hello["clientInfo"] = {"name": "test", "version": "1"}
    call = {"name": "mark_paid", "arguments": {"invoice": "inv-2"}}
    with subprocess.Popen(
        [preloaded_ontofn(), "-C", demo_folder, "mcp", "--propose", "--console"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | {"BROWSER": str(browser)},
    ) as process:
        for id, (method, params) in enumerate([("initialize", hello), ("tools/call", call)]):
            message = {"jsonrpc": "2.0", "id": id, "method": method, "params": params}
            print(json.dumps(message), file=process.stdin, flush=True)
            result = json.loads(process.stdout.readline())["result"]
        reply = result["content"][0]["text"]
        page = new_page(link := pipe.read_text().strip())
        assert "Nothing was applied yet" in reply
        assert link.partition("=")[2] not in reply
        page.goto(re.search(r"http://127.0.0.1:\d+/proposals/\w+", reply)[0])
        press(page, "Approve")
        assert "Approved by the owner" in text(page)
    assert process.returncode == 0
