"""Forms in a real browser: running an action, editing an object, and uploading a file."""

import re
from datetime import UTC, datetime
from decimal import Decimal

import pytest
from playwright.sync_api import expect

from browsing import MARKUP, follow, http_of, press, sign_in, text
from filling import change_order, new_order, open_orders


@pytest.fixture(scope="module")
def firm(tmp_path_factory):
    with open_orders(tmp_path_factory.mktemp("orders")) as firm:
        yield firm


def live_in(page, zone):
    session = page.context.new_cdp_session(page)
    session.send("Emulation.setTimezoneOverride", {"timezoneId": zone})


def choose_file(field, name, content):
    field.set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})


def check_main_path(firm, new_page):
    page = new_page(f"{firm.url}/actions")
    live_in(page, "Asia/Kolkata")
    sign_in(page, firm.server.token("bea"))
    follow(page, "Place order")
    assert "In euros, with tax." in text(page)
    assert "in your time zone, Asia/" in text(page)
    page.get_by_label("Id", exact=True).fill("o-1")
    page.get_by_label("Search for Supplier").fill("muller")
    expect(page.locator(".found label")).to_have_text(["Müller Metall 12"])
    page.get_by_label("Müller Metall").check()
    page.get_by_label("Total").fill("120.50")
    page.get_by_label("Placed at").fill("2030-06-01T09:30")
    page.get_by_label("Speed").select_option("fast")
    choose_file(page.get_by_label("File"), "quote.txt", b"Ten bolts")
    page.get_by_label("What is it for?").fill("Bolts for the bridge")
    press(page, "Add: Lines")
    page.get_by_label("Item", exact=True).fill("Bolt")
    press(page, "Preview")
    assert "It will need the approval of someone with the role boss" in text(page)
    quote = page.get_by_role("link", name="quote.txt").get_attribute("href")
    assert http_of(page).get(quote).content == b"Ten bolts"
    assert firm.project.proposals() == []
    press(page, "Submit for approval")
    assert "Bolts for the bridge" in page.locator("h1").inner_text()

    firm.project.as_user("kim").approve(page.url.rpartition("/")[2])
    order = firm.project.client.ontology.objects.Order.get("o-1")
    assert order.title == "From Müller Metall"
    assert order.total == Decimal("120.50")
    assert order.placed_at == datetime(2030, 6, 1, 4, 0, tzinfo=UTC)
    assert order.speed.value == "fast"
    assert [(each.item, each.quantity) for each in order.lines] == [("Bolt", 1)]
    assert order.file.get_media_content().read() == b"Ten bolts"


def test_a_form_is_filled_in_previewed_and_proposed(firm, new_page):
    check_main_path(firm, new_page)


@pytest.mark.slow
def test_the_main_path_on_postgresql(tmp_path, new_postgres_database, new_page):
    with open_orders(tmp_path, database=new_postgres_database()) as firm:
        check_main_path(firm, new_page)


def test_an_edit_changes_only_what_was_typed_and_never_a_newer_value_unasked(firm, new_page):
    moment = datetime(2030, 10, 27, 1, 30, 0, 123456, UTC)  # Berlin's clocks show 02:30 twice.
    awkward = {
        "notes": f"\r\n{MARKUP}\r\nmy\u200cname\x85\r",
        "weight": 0.1 + 0.2,
        "placed_at": moment,
        "lines": [{"item": "a\u200db\x92", "packed_at": moment}],
        "code": "",
    }
    order = new_order(firm.project, "o-2", supplier_id=13, **awkward)
    page = new_page(f"{firm.url}/edit/Order/o-2")
    live_in(page, "Europe/Berlin")
    sign_in(page, firm.server.token("bea"))
    expect(page.get_by_label("Placed at")).to_have_value("2030-10-27T02:30")
    assert page.get_by_label("Margin").count() == 0
    page.get_by_label("Title", exact=True).fill("Nuts")
    page.get_by_label("Item", exact=True).press_sequentially("!")
    change_order(firm.project, "o-2", title="Screws", weight=2.5)
    press(page, "Preview")
    title = page.get_by_label("Title", exact=True)
    expect(title).to_be_focused()
    expect(title).to_have_accessible_description(re.compile("It is now “Screws”"))
    press(page, "Preview")
    page.go_back()
    expect(title).to_have_value("Nuts")
    press(page, "Preview")
    press(page, "Apply")
    [change] = firm.project.entry(page.url.rpartition("/")[2]).changes
    assert change.before.keys() == {"title", "lines"}
    assert order().title == "Nuts"
    assert [(x.item, x.packed_at) for x in order().lines] == [("!a\u200db\x92", moment)]


def test_an_objects_page_offers_its_actions_filled_in(firm, visit):
    new_order(firm.project, "o/3")
    page = visit("pat", "/objects/Order/o%2F3")
    follow(page, "Add weight")
    expect(page.get_by_role("radio", name="Bolts o/3")).to_be_checked()


def test_an_upload_from_a_page_that_is_out_of_date_says_so_first(firm, visit):
    order = new_order(firm.project, "o-4")
    page = visit("bea", "/objects/Order/o-4")
    newer = firm.project.client.ontology.media.upload_media(b"newer", "newer.txt")
    change_order(firm.project, "o-4", file=newer)
    choose_file(page.get_by_label("A new file for file"), "mine.txt", b"mine")
    page.get_by_label("What is it for?").fill("Signed copy")
    press(page, "Upload")
    assert "Someone has stored a newer file" in text(page)
    assert "newer.txt" in text(page)
    assert order().file == newer
    press(page, "Preview")
    assert page.locator("del").all_inner_texts() == ["newer"]
    press(page, "Apply")
    assert order().file.get_media_content().read() == b"mine"
    assert "Signed copy" in page.locator("h1").inner_text()
