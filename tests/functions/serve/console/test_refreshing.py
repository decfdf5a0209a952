"""The notice of a stale proposal, and the button that refreshes it."""

from playwright.sync_api import expect

from browsing import press, text
from firms import words_of
from helpers import store_edits
from serving import OWN

RAISE = """
    for contract in objects.Contract.take(20):
        if contract.margin < 9000:
            edits.objects.Contract.edit(contract).margin = contract.margin + 1
"""


def set_margin(firm, key, margin):
    def record(_client, edits):
        edits.objects.Contract.edit(key).margin = margin

    return store_edits(firm.project, record).id


def buttons(main):
    return [
        words_of(each) for each in main.xpath(".//button[not(@hidden)][not(ancestor::noscript)]")
    ]


def test_a_reviewer_refreshes_a_stale_proposal_from_any_tab_and_approves_the_new_one(firm, visit):
    old = firm.propose(RAISE, summary="Raise the margins")
    later = set_margin(firm, "c-01", 8000)
    set_margin(firm, "c-02", 9500)
    for tab in ("", "?page=1", "?group=0", "?view=cards"):
        main = firm.page(f"/proposals/{old}{tab}", "max")
        assert "The margin of Contract 'c-01' has changed. By the owner, 20" in words_of(main)
        assert main.xpath(f".//*[@role='alert']//a[@href='/history/{later}']")
        assert not any(each.startswith("Approve") for each in buttons(main))

    page = visit("max", f"/proposals/{old}?page=1")
    for key in ("c-02", "c-03"):
        page.get_by_title(f"Contract {key}").check()
    page.get_by_label("Reason").fill("Not these.")
    press(page, "Refresh")

    assert old not in page.url
    assert "Raise the margins" in text(page)
    assert "It differs: 1 object dropped, 1 object with other values." in text(page)
    assert "Contract c-02 is no longer edited." in text(page)
    assert "margin: 8000 → 8001 (it was 7001 → 7002)" in text(page)
    assert firm.contracts.get("c-01").margin == 8000
    assert "margin: not as in the earlier proposal" in text(page)
    expect(page.get_by_text("match nothing here")).to_be_visible()
    page.get_by_label("How it differs").get_by_title("Contract c-01").check()
    press(page, "Approve 17, leave out 2")
    new = firm.project.entry(firm.project.entry(old).replaced_by)
    assert [each.key for each in new.left_out] == ["c-01", "c-03"]
    assert new.reason == "Not these."
    assert firm.page(page.url, "max").xpath(f".//a[@href='/proposals/{old}']")
    withdrawn = firm.page(f"/proposals/{old}", "max")
    assert "This proposal was refreshed" in words_of(withdrawn)
    assert "Rejected" not in words_of(withdrawn)
    assert withdrawn.xpath(f".//a[@href='/proposals/{new.id}']")


def test_a_proposal_whose_reads_have_changed_is_stale_in_the_inbox_and_for_its_submitter(firm):
    code = "edits.objects.Contract.edit('c-30').margin = objects.Contract.get('c-31').margin"
    id = firm.propose(code)
    set_margin(firm, "c-32", 1)
    assert firm.project.entry(id).stale is None
    set_margin(firm, "c-31", 1)

    [row] = firm.page("/proposals", "max").xpath(f".//li[.//a[@href='/proposals/{id}']]")
    assert "Stale" in words_of(row)
    assert {"Refresh", "Approve anyway"} <= {*buttons(firm.page(f"/proposals/{id}", "max"))}
    own = firm.page(f"/proposals/{id}", "lee")
    assert "data that have changed since: Contract 'c-31'. By the owner" in words_of(own)
    first, second = (firm.post(f"/proposals/{id}/refresh", "lee").url for _ in range(2))
    assert first == second
    assert "refreshed" in firm.post(f"/proposals/{id}/approve", "max").text
    assert first.path == f"/proposals/{firm.project.entry(id).replaced_by}"


def test_a_failure_is_told_plainly_and_its_cause_only_to_the_submitter(firm):
    id = firm.propose(
        "edits.objects.Contract.edit('c-40').margin //= objects.Contract.get('c-40').margin"
    )
    set_margin(firm, "c-40", 0)
    for user, knows_why in (("lee", True), ("max", False)):
        said = firm.post(f"/proposals/{id}/refresh", user).text
        assert "its action fails on the present data" in said
        assert "This proposal is stale" in said
        assert ("DivisionUndefined" in said) == knows_why


def test_a_batch_and_its_refreshed_parts_link_to_each_other(firm):
    lee = firm.project.as_user("lee")
    contracts = lee.client.ontology.objects.Contract
    last = contracts.where(contracts._type.cls.id.in_(["c-58", "c-59"]))
    old = lee.apply_each("drop", "contract", last).id
    set_margin(firm, "c-59", 1)
    stale = firm.page(f"/proposals/{old}", "max")
    assert "Some of this batch is stale" in words_of(stale)
    assert "Approve what is not stale" in buttons(stale)

    new = firm.post(f"/proposals/{old}/refresh", "max").url.path

    assert firm.page(new, "max").xpath(f".//a[@href='/proposals/{old}']")
    rest = firm.page(f"/proposals/{old}", "max")
    assert rest.xpath(f".//a[@href='{new}']")
    assert "Approve" in buttons(rest)


def test_the_route_answers_with_the_new_proposal_and_how_it_differs(firm):
    old = firm.propose("edits.objects.Contract.edit('c-41').margin = 5")
    set_margin(firm, "c-41", 6)
    address = f"{OWN}/proposals/{old}/refresh"
    assert firm.server.http("ana").post(address).is_client_error
    new = firm.server.http("max").post(address).json()
    assert new["status"] == "proposed"
    assert new["replaces"] == old
    assert [each["kind"] for each in new["differences"]] == ["overwrites"]


def test_many_differences_are_behind_a_link_on_a_large_proposals_first_page(firm):
    code = """
        margin = objects.Contract.get("c-42").margin
        for n in range(510):
            edits.objects.Contract.create(f"n-{n}", region="EU", margin=margin, customer_id="acme")
    """
    old = firm.propose(code)
    set_margin(firm, "c-42", 1)
    first = firm.page(f"/proposals/{firm.project.refresh(old).id}", "max")
    [link] = first.xpath(".//a[.='See how it differs']/@href")
    assert "It differs: 510 objects with other values." in words_of(firm.page(link, "max"))


def test_what_overwrites_a_newer_value_stands_out_on_each_tab_of_a_large_proposal(firm):
    old = firm.propose("for each in objects.Contract: edits.objects.Contract.edit(each).margin = 3")
    set_margin(firm, "c-44", 7043)
    new = firm.project.refresh(old).id
    for tab in ("", "?page=1"):
        main = firm.page(f"/proposals/{new}{tab}", "max")
        assert "margin: someone has changed it since the earlier proposal" in words_of(main)
    groups = firm.server.http("max").get(f"{OWN}/proposals/{new}").json()["groups"]
    assert any("someone has changed it" in str(each["reasons"]) for each in groups)
