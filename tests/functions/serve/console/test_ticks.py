"""Ticking what is wrong, approving the rest, and deciding second."""

import pytest
from lxml import html
from playwright.sync_api import expect

from browsing import follow, press, sign_in, text
from firms import open_firm, words_of
from helpers import SHOP_STAFF, plain_sql
from serving import OWN

RAISE = """
    for c in objects.Contract.where(Contract.object_type.id {}):
        edits.objects.Contract.edit(c).margin = c.margin + 1
"""


def ticks_on(firm, id):
    return firm.page(f"/proposals/{id}", "max").xpath("//input[@name='wrong']/@value")


def words(response):
    return words_of(html.fromstring(response.text).find(".//main"))


def left_out(firm, id):
    return [each.key for each in firm.project.entry(id).left_out]


def box(page, key):
    return page.get_by_title(f"Contract {key}")


def test_ticks_outlast_paging_and_the_rest_is_approved(firm, visit):
    id = firm.propose("""
        for c in objects.Contract:
            edits.objects.Contract.edit(c).region = "CH" if c.id < "c-20" else c.region
            edits.objects.Contract.edit(c).margin = c.margin + 1
    """)
    page = visit("max", f"/proposals/{id}")
    group = page.get_by_title("20 objects")
    group.check()
    expect(page.get_by_role("status")).to_have_text("20 ticked as wrong")
    page.goto(f"{firm.url}/proposals/{id}?page=1")
    expect(box(page, "c-01")).to_be_checked()
    box(page, "c-01").uncheck()
    page.get_by_label("Reason").fill("Not these.")
    follow(page, "Next")
    box(page, "c-59").check()
    box(page, "c-59").press("Enter")
    follow(page, "Summary")
    expect(group).to_have_js_property("indeterminate", True)
    press(page, "Approve 40, leave out 20")
    assert "20 left out, and not applied" in text(page)
    assert "Not these." in text(page)
    assert left_out(firm, id) == [f"c-{n:02}" for n in (0, *range(2, 20), 59)]
    assert [firm.contracts.get(key).region for key in ("c-00", "c-01")] == ["EU", "CH"]


def test_the_rest_is_approved_on_postgresql(tmp_path, new_postgres_database, new_page):
    with open_firm(tmp_path, SHOP_STAFF, database=new_postgres_database()) as firm:
        firm.stock()
        id = firm.propose(RAISE.format('>= "c-57"'))
        sign_in(page := new_page(f"{firm.url}/proposals/{id}"), firm.server.token("max"))
        box(page, "c-58").check()
        press(page, "Approve 2, leave out 1")
        assert "1 left out, and not applied" in text(page)
        assert [firm.contracts.get(key).margin for key in ("c-57", "c-58")] == [7058, 7058]


def test_without_javascript_ticks_are_kept_and_a_page_asks_first(firm, browser):
    id = firm.propose(RAISE.format('>= "c-00"'))
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(f"{firm.url}/proposals/{id}?page=1")
        sign_in(page, firm.server.token("max"))
        box(page, "c-03").check()
        box(page, "c-04").check()
        press(page, "Keep the ticks")
        follow(page, "Next")
        box(page, "c-58").check()
        press(page, "Approve")
        page.get_by_label("Contract 'c-04'").uncheck()
        press(page, "Approve 57, leave out 3")
        assert firm.project.entry(id).status == "proposed"
        press(page, "Approve 58, leave out 2")
    assert left_out(firm, id) == ["c-03", "c-58"]


def test_a_stale_object_that_is_ticked_in_either_tab_is_left_out_after_a_warning(firm, visit):
    id = firm.propose(RAISE.format('>= "c-57"'))
    plain_sql(firm.project, "UPDATE contract SET margin = 1 WHERE id = 'c-57'")
    page = visit("max", f"/proposals/{id}")
    assert page.get_by_role("button", name="Approve").count() == 0
    box(page, "c-57").check()
    (other_tab := page.context.new_page()).goto(page.url)
    expect(box(other_tab, "c-57")).to_be_checked()
    other_tab.get_by_label("Reason").fill("It has moved on.")
    expect(page.get_by_label("Reason")).to_have_value("It has moved on.")
    press(page, "Approve 2, leave out 1")
    assert "have changed since: the objects of the type Contract" in text(page)
    press(page, "Approve 2 anyway, leave out 1")
    assert left_out(firm, id) == ["c-57"]


def test_a_functions_ticks_only_feed_the_rejection(firm, visit):
    firm.project.approve(firm.propose("edits.objects.Contract.create('a-spare', region='EU')"))
    id = firm.project.as_user("lee").apply("drop", {"contract": "a-spare"}).id
    page = visit("max", f"/proposals/{id}")
    assert "half of them could break its rules" in text(page)
    box(page, "a-spare").check()
    expect(page.get_by_role("button", name="Approve")).to_be_disabled()
    refused = firm.post(f"/proposals/{id}/approve", "max", wrong=ticks_on(firm, id), leaving="1")
    assert "Reject it, or clear the ticks" in words(refused)
    page.get_by_label("Reason").fill(reason := "نمی\u200cشود 👩\u200d💻")
    press(page, "Reject")
    assert f"{reason}\nThese objects were wrong" in text(page)


def test_what_depends_on_a_tick_is_shown_before_it_is_left_out(firm):
    id = firm.propose("""
        edits.objects.Customer.create("new", name="New")
        edits.objects.Contract.edit("c-30").customer_id = "new"
        edits.objects.Contract.edit("c-31").region = "UK"
    """)
    customer, *_ = ticks_on(firm, id)
    asked = words(firm.post(f"/proposals/{id}/approve", "max", wrong=customer, leaving="1"))
    assert "1 more must be left out Contract 'c-30' It refers to Customer 'new'" in asked
    assert "Approve 1, leave out 2" in asked
    assert firm.project.entry(id).status == "proposed"


def test_a_batch_is_approved_without_the_ticked_parts(firm):
    lee = firm.project.as_user("lee")
    firm.project.approve(
        firm.propose("for k in 'ab': edits.objects.Contract.create(k, region='X')")
    )
    contract = lee.type_schema("Contract").cls
    chosen = lee.client.ontology.objects.Contract.where(contract.object_type.region == "X")
    id = lee.apply_each("drop", "contract", chosen, workers=1).id
    form = {"wrong": ticks_on(firm, id)[0], "leaving": "1", "reason": "Keep it."}
    for _click in range(2):
        done = firm.post(f"/proposals/{id}/approve", "max", **form)
        assert done.is_success
    assert "1 left out, and not applied Contract 'a' The reason:Keep it." in words(done)
    assert [each.id for each in chosen] == ["a"]


@pytest.mark.parametrize("decision", ["approve", "reject"])
def test_a_tick_that_no_longer_means_what_it_did_is_refused(firm, decision):
    id = firm.propose(RAISE.format('>= "c-40"'))
    form = {"wrong": "group-0123456789abcdef", "leaving": "20", "reason": "My words."}
    refused = words(firm.post(f"/proposals/{id}/{decision}", "max", **form))
    assert "no longer as it was shown" in refused
    assert "My words." in refused
    assert firm.project.entry(id).status == "proposed"


def test_whoever_decides_second_is_told_and_keeps_their_words(firm):
    id = firm.propose(RAISE.format('>= "c-58"'))
    tick, address = ticks_on(firm, id)[0], f"/proposals/{id}"
    for _click in range(2):
        assert firm.post(f"{address}/reject", "max", reason="First.", wrong=tick).is_success
    for decision in ("reject", "approve"):
        late = firm.post(f"{address}/{decision}", reason="Second.", wrong=tick)
        assert late.status_code == 409
        assert "max rejected it while this page was open" in words(late)
        [unsent] = html.fromstring(late.text).find_class("unsent")
        assert unsent.xpath("p[1]/text() | .//li/text()") == ["Second.", "Contract 'c-58'"]

    id = firm.propose(RAISE.format('>= "c-58"'))
    firm.project.approve(id)
    late = firm.post(f"/proposals/{id}/approve", "max", wrong=tick, leaving="1")
    assert "All of it is applied, including what you ticked" in words(late)

    id = firm.propose(RAISE.format('>= "c-58"'))
    for _click in range(2):
        assert firm.post(f"/proposals/{id}/approve", "max", wrong=tick, leaving="1").is_success
    assert "1 left out, and not applied" in words(firm.post(f"/proposals/{id}/approve"))


def test_rest_leaves_objects_out_and_refuses_a_misspelt_field(firm):
    id = firm.propose(RAISE.format('>= "c-57"'))
    http, address = firm.server.http("max"), f"{OWN}/proposals/{id}"
    for names in ("leaveout", "LeaveOut", "leave-outs", "leavOut", "exclude", "leaveOut leave_out"):
        body = {name: [["Contract", "c-57"]] for name in names.split()}
        assert "in leaveOut alone" in http.post(f"{address}/approve", json=body).text
    objects = [{"type": "Contract", "key": "c-57"}, ["Contract", "c-59"]]
    receipt = http.post(f"{address}/approve", json={"leaveOut": objects, "reason": "No."}).json()
    assert [each["key"] for each in receipt["changes"]] == ["c-58"]
    entry = firm.server.http("lee").get(address).json()
    assert entry["left_out"] == receipt["left_out"]
    assert entry["reason"] == "No."


def test_rest_ignores_other_fields_and_a_reason_for_leaving_nothing_out(firm):
    address = f"""{OWN}/proposals/{firm.propose(RAISE.format('>= "c-59"'))}/approve"""
    body = {"comment": "Fine.", "reason": "Fine.", "level": 2, "layout": "wide"}
    assert firm.server.http("max").post(address, json=body).json()["status"] == "applied"
