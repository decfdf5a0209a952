"""The tools that draw pages. Most files here are PDFs, which need no LibreOffice."""

import random
from base64 import b64decode
from io import BytesIO

import pytest
from PIL import Image

from functions import Project
from functions.tools import ToolOptions, toolbox
from functions.tools.definition import Call
from helpers import copy_project, editing, store_edits
from mcp_clients import endpoint, over_http
from pdfs import pdf

USERS = '[users.ana]\nroles = ["sales"]\nattributes = {region = "EU"}'
TERMS = [f"{title}\n_Page {n} of 3" for n, title in enumerate(["Parties", "Fees", "Notices"], 8)]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    def stock(client, edits):
        for key, region in [("c-1", "EU"), ("c-2", "US")]:
            file = client.ontology.media.upload_media(pdf(*TERMS), "terms.pdf")
            edits.objects.Contract.create(key, region=region, file=file)

    with Project.open(copy_project("shop", tmp_path_factory.mktemp("shop"), USERS)) as opened:
        store_edits(opened, stock)
        yield opened


@pytest.fixture(autouse=True)
def without_libreoffice(monkeypatch):
    monkeypatch.setenv("PATH", "")


def storing(**files):
    """Return `preview_action`'s arguments for code that stores each (name, bytes) in a contract."""
    code = f"""
        for key, (name, data) in {files!r}.items():
            contracts, key = edits.objects.Contract, key.replace("_", "-")
            known = objects.Contract.get(key)
            contract = contracts.edit(key) if known else contracts.create(key, region="EU")
            contract.file = client.ontology.media.upload_media(data, name)
    """
    return {"action": "execute_code_with_edits", "parameters": editing(code), "pictures": True}


def answer(project, tool, **arguments):
    return toolbox.answer(Call(project, ToolOptions(), tool, arguments))


def test_a_page_whose_number_only_shifted_is_not_drawn(project):
    titles = ["Parties", "Scope", "Fees", "Notices"]
    longer = pdf(*(f"{title}\n_Page {n} of 4" for n, title in enumerate(titles, 8)))
    with endpoint(project) as server, over_http(server, "ana") as agent:
        arguments = storing(c_1=("terms.pdf", longer))
        reply = agent.portal.call(agent.client.call_tool, "preview_action", arguments)
    _, captions, picture = reply.content
    assert captions.text.splitlines() == [
        "Contract/c-1/file ('terms.pdf') has 4 pages, and had 3. Changed: page 2.",
        "  Picture 1 is its page 2.",
    ]
    assert Image.open(BytesIO(b64decode(picture.data))).size == (960, 1280)


def test_other_words_beside_a_page_number_are_a_change(project):
    draft = pdf(*TERMS[:2], "Notices\n_Draft page 10 of 3")
    [tool] = [each for each in project.as_user("ana").tools() if each.name == "preview_action"]
    text = tool(**storing(c_1=("terms.pdf", draft)))
    assert "has 3 pages. Changed: page 3." in text
    assert text.endswith("the pictures are not attached.")


def test_a_reply_says_what_it_leaves_out_and_the_next_goes_on(project):
    files = storing(c_7=("a.pdf", pdf(*"abcdef")), c_8=("b.pdf", pdf("g")))
    first = answer(project, "preview_action", **files)
    assert len(first.pictures) == 4
    assert first.messages[-1].splitlines()[-3:] == [
        "  Left out: page 5 to 6.",
        "Not drawn: Contract/c-8/file. Name one in changes_in to see it.",
        "For the next pictures, call again with offset=4.",
    ]
    second = answer(project, "preview_action", **files, offset=4)
    assert len({*first.pictures, *second.pictures}) == 7
    assert second.text.endswith("Picture 3 is its page 1.")
    chosen = answer(project, "preview_action", **files, changes_in="Contract/c-8/file")
    assert chosen.pictures == second.pictures[-1:]


def test_a_file_that_cannot_be_drawn_spoils_no_other(project):
    files = storing(c_7=("locked.pdf", pdf("a", password="x")), c_8=("b.pdf", pdf("Dear Ana")))
    reply = answer(project, "preview_action", **files)
    assert not reply.failed
    assert "opens only with a password" in reply.messages[0]
    assert "file: a new PDF of 1 page\n    page 1: nothing -> 'Dear Ana'" in reply.messages[0]
    assert "('locked.pdf') was not drawn" in reply.messages[-1]
    assert len(reply.pictures) == 1


def test_a_photograph_is_made_to_fit_a_reply(project):
    noise = Image.frombytes("RGB", (300, 200), random.Random(0).randbytes(180_000))
    noise.save(buffer := BytesIO(), "PDF")
    reply = answer(project, "preview_action", **storing(c_7=("photo.pdf", buffer.getvalue())))
    assert 50_000 < len(reply.pictures[0]) <= 180_000


def test_a_stored_pdf_is_drawn_only_for_those_who_may_read_it(project):
    ana, place = project.as_user("ana"), {"type": "Contract", "property": "file", "first_page": 2}
    reply = answer(ana, "render_media", key="c-1", **place)
    assert reply.text == "2 of 3 pages, from page 2."
    assert len(set(reply.pictures)) == 2
    assert answer(ana, "render_media", key="c-2", **place).failed
