"""What an entry is for, as the console and REST show it, and the frame of its page."""

from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from browsing import MARKUP, follow, press, sign_in, text
from firms import words_of
from serving import API, OWN

MOVE = 'edits.objects.Contract.edit("c-00").region = "UK"\nprint("moved")'


def test_the_summary_titles_the_inbox_the_page_and_the_history(firm, visit):
    summary = f"Move it to London {MARKUP}"
    id = firm.propose(MOVE.replace("c-00", "c-02"), summary=summary)
    page = visit("max")
    assert "1 object edited · Contract" in text(page)
    follow(page, "Move it to London")
    expect(page.locator("h1 q")).to_have_text(summary)
    assert "the words of lee" in text(page)
    assert "moved" not in text(page)
    assert (
        page.locator("ins").bounding_box()["y"] < page.locator(".source").first.bounding_box()["y"]
    )
    press(page, "Approve")
    entry = firm.project.entry(id)
    times = [each.get_attribute("datetime") for each in page.locator(".heading time").all()]
    assert times == [entry.submitted_at.isoformat(), entry.decided_at.isoformat()]
    follow(page, "History")
    expect(page.locator(".entries q")).to_have_text(summary)
    assert page.locator("#injected").count() == 0


def test_without_a_summary_or_the_right_to_read_it_the_title_is_made_of_facts(firm):
    code = MOVE + '\nedits.objects.Customer.create("new", name="New")'
    page = firm.page(f"/proposals/{firm.propose(code)}")
    assert words_of(page.find(".//h1")) == "Create 1 Customer object, edit 1 Contract object"
    code = 'edits.objects.Contract.edit("c-04").customer_id = None'
    firm.project.approve(id := firm.propose(code, summary="Its margin is 7004"))
    for address in ("/history", f"/history/{id}", "/objects/Contract/c-04", "/proposals?decided=1"):
        assert "margin is" in firm.http("lee").get(address).text
        assert "margin is" not in firm.http("ana").get(address).raise_for_status().text


def test_rest_takes_a_percent_encoded_header(firm):
    def apply(summary):
        call = {"parameters": {"contract": "c-06"}}
        headers = {"Ontofn-Summary": summary}
        return http.post(f"{API}/actions/raise-margin/apply", json=call, headers=headers)

    http = firm.server.http(None)
    apply("Für 5% more".encode())
    id = apply(quote("山田 + 5%")).json()["operationId"]
    undo = http.post(f"{OWN}/history/{id}/undo", headers={"Ontofn-Summary": "Not%20yet"})
    firm.project.as_user("max").approve(undo.json()["id"])
    refused = apply("%FC")
    assert refused.status_code == 400
    assert "percent-encoded" in refused.text
    listed = http.get(f"{OWN}/history?limit=3").json()["data"]
    assert [each["summary"] for each in listed] == ["Not yet", "山田 + 5%", "Für 5% more"]


def test_on_a_phone_approve_is_in_view_and_nothing_scrolls_sideways(firm, visit):
    code = "for c in objects.Contract: edits.objects.Contract.edit(c).margin = 1"
    page = visit("max", f"/proposals/{firm.propose(code, summary='x' * 500)}?page=1")
    page.set_viewport_size({"width": 375, "height": 700})
    expect(page.get_by_role("button", name="Approve", exact=True)).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    firm.project.apply("move", {"contract": "c-08", "region": "UK"})
    page.reload()
    expect(page.get_by_role("button", name="Approve anyway")).to_be_in_viewport(ratio=1)
    page.get_by_role("link", name="Reject…").click()
    expect(page.get_by_label("Reason")).to_be_in_viewport()


@pytest.mark.parametrize("ending", ["signs out", "expires"])
def test_the_next_user_sees_no_draft(firm, visit, ending):
    address = f"{firm.url}/proposals/{firm.propose(MOVE)}"
    page = visit("max", address.removeprefix(firm.url))
    page.get_by_label("Reason").fill("Between us")
    page.locator(".tick input").check()
    (other_tab := page.context.new_page()).goto(address)
    other_tab.get_by_label("Reason").fill("Between us")
    if ending == "signs out":
        press(page, "Sign out")
    else:
        page.context.clear_cookies()
        page.reload()
        sign_in(page, firm.server.token("max"))  # Its own author gets the draft back.
        expect(page.get_by_label("Reason")).to_have_value("Between us")
        page.context.clear_cookies()
        follow(page, "History")
    sign_in(page, firm.server.token(None))
    expect(other_tab.get_by_label("Reason")).to_have_count(0)
    page.evaluate("history.go(-2)")
    page.wait_for_url(address)
    expect(page.get_by_label("Reason")).to_have_value("")
    expect(page.locator(".tick input")).not_to_be_checked()
