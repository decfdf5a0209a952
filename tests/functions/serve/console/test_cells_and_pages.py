"""Changed cells in a grid, and pages beside their counterparts, in a browser."""

import openpyxl
import pptx
import pytest
from playwright.sync_api import expect

from browsing import MARKUP, follow, sign_in
from firms import words_of
from functions import documents
from models import model
from office_files import saved
from pdfs import pdf

PHONE = {"width": 375, "height": 700}


def replaced(firm, key, before, after, name):
    """Store one file in place of another, and return the address of that action's page."""
    firm.attach(key, before, name)
    return f"/history/{firm.attach(key, after, name)}"


def followed(firm, address, words, user=None):
    [link] = firm.page(address, user).xpath(".//a[contains(., $words)]/@href", words=words)
    return firm.page(link, user)


def scrolls_sideways(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")


@pytest.fixture(scope="module")
def firm(firm_for_files):
    return firm_for_files


@pytest.fixture(scope="module")
def terms(firm):
    before, after = pdf("Fees", "Pay in 30 days"), pdf("Cover", "Fees", "Pay in 90 days")
    return replaced(firm, "c-31", before, after, "terms.pdf")


def test_a_proposed_workbook_shows_its_cells_in_a_grid_and_their_effect(firm, visit):
    firm.attach("c-33", model(), "model.xlsx")
    id = firm.propose(f"""
        contract = edits.objects.Contract.edit("c-33")
        contract.file = documents.set_cells(contract.file, {{"Rate": 0, "S!C3": {MARKUP!r}}})
    """)
    page = visit("max", f"/proposals/{id}")
    page.set_viewport_size(PHONE)
    page.locator("[data-cells]").scroll_into_view_if_needed()
    rate, remark = page.locator(".grid .edited").first, page.locator(".grid .edited").last
    expect(rate.locator("del")).to_have_text("25.0%")
    expect(rate.locator("ins")).to_have_text("0.0%")
    expect(remark).to_contain_text(MARKUP)
    expect(page.locator(".results")).to_contain_text("2,648,000 (+55.9%)", use_inner_text=True)
    expect(page.locator(".as-list table")).to_be_hidden()
    expect(page.locator(".drawn")).not_to_have_attribute("open", "")
    assert not scrolls_sideways(page)
    page.get_by_text("The changes as a list").click()
    expect(page.locator(".as-list")).to_contain_text("Rate (S!B3)")


def test_a_new_files_grid_comes_in_pages_which_are_bound_by_grants(firm):
    rows = "".join(f"part {number},4\n" for number in range(1, 111))
    id = firm.attach("c-35", rows.encode(), "prices.csv")
    [link] = firm.page(f"/history/{id}").xpath(".//@data-cells")
    for number, first in (3, "101 part 101 4"), (2, "51 part 51 4"):
        page = firm.page(f"{link}&page={number}", "lee")
        assert words_of(page.find(".//tbody/tr")) == first
    assert firm.http("ana").get(f"{link}&page=2").status_code == 404


def test_an_odd_cell_of_a_later_page_comes_first_with_its_label_and_values(firm):
    def prices(price_of):
        workbook = openpyxl.Workbook()
        for row in [["Item", "Price"], *([f"Part {n}", price_of(n)] for n in range(1, 61))]:
            workbook.active.append(row)
        return saved(workbook)

    before, after = prices(lambda n: 20 * n), prices(lambda n: 2100 * n if n == 55 else 21 * n)
    cells = followed(firm, replaced(firm, "c-39", before, after, "prices.xlsx"), "in a grid")
    [row] = cells.find_class("odd-rows")[0].xpath(".//tbody/tr")
    assert words_of(row).startswith("56 Part 55 1100 115500 Odd +10,400%")


def test_a_long_new_paragraph_has_the_width_of_both_sides(firm):
    address = replaced(firm, "c-41", b"Terms\n", b"Pay on time. " * 9 + b"\nTerms\n", "terms.txt")
    added = followed(firm, address, "Compare the two files", "lee").xpath(".//td[@colspan=2]")[0]
    assert words_of(added).startswith("Added Pay on time.")


def test_an_undo_shows_the_cells_of_a_file_that_only_its_preview_holds(firm):
    rows = "item,price\ntea,{}\nmilk,2\nrice,3\noil,{}\n"
    address = replaced(
        firm, "c-37", rows.format(4, 7).encode(), rows.format(5, 7).encode(), "a.csv"
    )
    firm.attach("c-37", rows.format(5, 8).encode(), "a.csv")
    [link] = firm.page(f"{address}/undo").xpath(".//@data-cells")
    assert [
        words_of(each) for each in firm.page(link).xpath(".//td[contains(@class, 'edited')]")
    ] == ["5 4"]
    assert firm.http("lee").get(link).status_code == 404


def deck(*titles):
    presentation = pptx.Presentation()
    for title in titles:
        presentation.slides.add_slide(presentation.slide_layouts[5]).shapes.title.text = title
    presentation.slides[0].element.set("show", "0")
    return saved(presentation)


def test_slides_are_paired_by_the_diff_and_what_differs_is_outlined(firm, visit):
    before = deck("Hidden aims", "Risks", "Plan for 2027")
    after = documents.replace(documents.add_slide(before, "Blank", to=2), {"2027": "2028"}).data
    page = visit(None, replaced(firm, "c-43", before, after, "plan.pptx"))
    page.locator(".drawn").scroll_into_view_if_needed()
    shown = page.locator(".page-pair:visible")
    expect(shown.locator("h3")).to_have_text(["Slide 2 New", "Slide 4 Changed"])
    expect(shown.last.locator("figcaption")).to_have_text(["Before: slide 3", "After: slide 4"])
    expect(shown.last.locator("rect.words")).to_have_count(2)
    expect(page.get_by_text("1 slide with no visible change")).to_be_visible()
    shown.last.locator("img").last.evaluate("image => (image.loading = 'eager', image.decode())")


def test_a_page_is_enlarged_by_keyboard(visit, terms):
    page = visit(None, terms)
    page.locator(".drawn").scroll_into_view_if_needed()
    link, viewer = page.get_by_role("link", name="Enlarge page 3"), page.get_by_role("dialog")
    link.press("Enter")
    expect(viewer.get_by_role("img", name="After: page 3")).to_be_visible()
    assert viewer.locator("img:visible").bounding_box()["width"] > 750
    page.keyboard.press("ArrowLeft")
    expect(viewer.get_by_role("img", name="Before: page 2")).to_be_visible()
    viewer.get_by_role("link", name="Next").press("Enter")
    expect(viewer.get_by_role("img", name="Before: page 1")).to_be_visible()
    page.keyboard.press("Escape")
    expect(viewer).to_be_hidden()
    expect(link).to_be_focused()


def test_a_page_is_enlarged_on_a_phone_without_javascript(firm, browser, terms):
    with browser.new_context(java_script_enabled=False, viewport=PHONE) as context:
        page = context.new_page()
        page.goto(firm.url + terms)
        sign_in(page, firm.server.token(None))
        follow(page, "Draw the pages")
        follow(page, "Enlarge page 3")
        page.get_by_role("radio", name="Before").check()
        assert page.get_by_role("img", name="Before: page 2").bounding_box()["width"] > 750
        expect(page.locator("rect:visible")).to_have_count(1)
        assert not scrolls_sideways(page)


def test_pages_that_cannot_be_compared_say_so_and_the_new_ones_are_shown(firm):
    address = replaced(firm, "c-45", pdf("Fees", password="secret"), pdf("Fees"), "terms.pdf")
    pages = followed(firm, address, "Draw the pages")
    assert "could not be compared" in words_of(pages)
    assert "is encrypted" in words_of(pages)
    assert len(pages.xpath(".//img")) == 1
