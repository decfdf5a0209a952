"""A reviewer finds the few wrong objects among many: on the summary, and in the table."""

import re

import pytest

from browsing import follow, press
from firms import words_of

RAISE = """
from decimal import Decimal
for c in objects.Contract:
    factor = {"c-05": "1.25", "c-41": "1.7", "c-52": "0.5"}.get(c.id, "1.05")
    edits.objects.Contract.edit(c).margin = c.margin * Decimal(factor)
    edits.objects.Contract.edit(c).region = f"<b>Zürich {c.id}</b>"
edits.objects.Customer.edit("acme").name = "Acme Ltd"
"""


@pytest.fixture(scope="module")
def address(firm):
    return f"/proposals/{firm.propose(RAISE)}"


def objects_in(main):
    return [words_of(each) for each in main.xpath(".//table[@class='change-table']/tbody/tr/th")]


def test_the_odd_ones_come_first_and_the_table_can_be_sorted_and_searched(visit, address):
    page = visit("max", address)
    page.set_viewport_size({"width": 375, "height": 700})
    assert page.locator(".reasons .text").all_inner_texts()[1:] == [
        "margin: +70%, where the others are +5%",
        "margin: -50%, where the others are +5%",
        "margin: +25%, where the others are +5%",
    ]
    plot = page.get_by_role("img", name="Change in margin: 57 at +5%; 3 odd, at -50%; +25%; +70%")
    assert plot.locator("circle").count() == 3
    follow(page, "All 61 changes")
    follow(page, re.compile("^Change"))
    assert page.locator("td.of-change").first.inner_text() == "-50%"
    follow(page, re.compile("^Change"))
    assert page.locator("td.of-change").all_inner_texts()[:3] == ["+70%", "+25%", "+5%"]
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    page.get_by_label("Search the changes").fill("ZURICH c-59")
    press(page, "Search")
    assert page.locator("td.of-after").all_inner_texts() == ["<b>Zürich c-59</b>"]
    assert page.get_by_label("Wrong").count() == 1


def test_the_inbox_and_the_decision_say_how_many_are_odd(firm, address):
    def badges(user):
        rows = firm.page("/", user).xpath(f".//li[.//a[@href='{address}']]")
        return [words_of(each) for row in rows for each in row.find_class("warning")]

    assert badges("max") == ["4 odd"]
    assert badges("ana") == []
    [line] = firm.page(address, "max").find_class("odd-count")
    assert words_of(line) == "4 odd Look at them before you approve."


def test_one_property_is_sorted_over_all_its_pages(firm, address):
    query = "only=Contract.margin&sort=after&descending=true"
    assert objects_in(firm.page(f"{address}?{query}", "max"))[:2] == [
        "Contract c-41",
        "Contract c-05",
    ]
    last = objects_in(firm.page(f"{address}?{query}&page=2", "max"))
    assert len(last) == 10
    assert last[-1] == "Contract c-52"


@pytest.mark.parametrize("query", ["search=nothing+here", "only=No.such", "group=99", "group=-1"])
def test_a_table_without_rows_says_so(firm, address, query):
    assert firm.page(f"{address}?{query}", "max").find_class("empty")


@pytest.mark.parametrize("query", ["", "?page=1", "?search=70%25", "?sort=change"])
def test_nothing_is_told_of_a_hidden_property(firm, address, query):
    shown = words_of(firm.page(address + query, "ana"))
    assert "+5%" not in shown
    assert "+25%" not in shown
    assert "Odd" not in shown


def test_a_small_review_gives_titles_and_changes_in_percent(firm):
    code = """
    edits.objects.Customer.edit("acme").name = "Acme Holdings"
    edits.objects.Contract.edit("c-00").margin = 7700
    """
    address = f"/proposals/{firm.propose(code)}"
    main = firm.page(address, "max")
    assert [*map(words_of, main.find_class("size-of-change"))] == ["+10%"]
    assert [*map(words_of, main.find_class("object-title"))] == ["Acme Trading"]
