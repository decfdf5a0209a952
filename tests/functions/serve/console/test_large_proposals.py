"""The first page of a large proposal, which comes from its stored overview."""

import time
from contextlib import contextmanager

import pytest
import sqlalchemy as sa
from playwright.sync_api import expect

from firms import open_firm, words_of
from helpers import store_edits
from ontology.history.overviews.parts import has_overview
from ontology.store.db.tables import overviews, proposals

SETTINGS = """
[users]
ana = { roles = ["sales"], attributes = { region = "EU" } }
lee = { roles = ["legal"] }
max = { roles = ["legal"] }

[actions.execute_code_with_edits]
approvers = ["legal", "sales"]
"""
RAISE = """
for c in objects.Contract.iterate():
    edits.objects.Contract.edit(c).margin = -5 if c.id == "c-123" else c.margin + 10
"""


@pytest.fixture(scope="module")
def firm(tmp_path_factory):
    def record(_client, edits):
        edits.objects.Customer.create("acme", name="Acme")
        for n in range(501):
            edits.objects.Contract.create(f"c-{n:03}", region="US" if n else "EU", margin=7000 + n)

    with open_firm(tmp_path_factory.mktemp("firm"), SETTINGS) as firm:
        store_edits(firm.project, record)
        yield firm


def run(firm, statement):
    with firm.project.store.database.autocommit() as connection:
        result = connection.execute(statement)
        return result.all() if result.returns_rows else None


@contextmanager
def unreadable_plan(firm, id):
    """While the block runs, any page that reads the proposal's changes fails."""
    own = proposals.c.id == id
    [(plan,)] = run(firm, sa.select(proposals.c.plan).where(own))
    run(firm, proposals.update().where(own).values(plan="unreadable"))
    yield
    run(firm, proposals.update().where(own).values(plan=plan))


def changes_on(firm, address, user):
    return words_of(firm.page(address, user).find(".//section[@aria-label='Changes']"))


def test_the_first_page_and_the_inbox_read_no_plan_and_show_what_reading_it_would(firm):
    id = firm.propose(RAISE)
    address = f"/proposals/{id}"
    with unreadable_plan(firm, id):
        quick = [changes_on(firm, address, user) for user in (None, "max")]
        assert "501" in words_of(firm.page("/proposals", "max"))
    assert "c-123" in quick[0]

    run(firm, overviews.update().values(review="damaged"))
    assert quick == [changes_on(firm, address, user) for user in (None, "max")]
    deadline = time.monotonic() + 60
    while not has_overview(firm.project.store.live, id):  # It is stored again after the reply.
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_every_tab_says_that_a_later_action_made_it_stale(firm):
    id = firm.propose(RAISE)
    firm.project.apply("raise_margin", {"contract": "c-400"})
    for tab in ("", "?page=1", "?group=0"):
        page = firm.page(f"/proposals/{id}{tab}", "max")
        assert "The margin of Contract 'c-400' has changed" in words_of(page)
        assert not page.xpath("//button[starts-with(normalize-space(), 'Approve')]")


def test_the_full_check_follows_the_page_and_finds_another_programs_write(firm, visit):
    id = firm.propose(RAISE)
    page = visit("max", f"/proposals/{id}")
    expect(page.get_by_text("are still as shown")).to_be_visible()

    run(firm, sa.text("UPDATE contract SET margin = '1' WHERE id = 'c-300'"))
    unchecked = firm.page(f"/proposals/{id}", "max")
    assert "This proposal may be stale" in words_of(unchecked)
    [link] = unchecked.xpath("//a[text()='Check it now']/@href")
    assert "c-300' has changed" in words_of(firm.page(link, "max"))
    page.reload()
    expect(page.get_by_text("The margin of Contract 'c-300' has changed")).to_be_visible()


def test_the_inbox_tells_an_approver_what_is_partly_hidden_and_omits_what_is_wholly(firm):
    code = "for key in {}: edits.objects.Contract.edit(key).customer_id = 'acme'"
    partly, wholly = (firm.propose(code.format(x)) for x in (["c-000", "c-001"], ["c-001"]))

    def row(id, user):
        rows = firm.page("/proposals", user).xpath(f".//li[.//code='{id}']")
        return words_of(rows[0]) if rows else None

    assert "Partly hidden from you" in row(partly, "ana")
    assert "Partly hidden" not in row(partly, "max")
    assert row(wholly, "ana") is None
    assert row(wholly, "max")
