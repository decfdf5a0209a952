"""Searching, filtering and sorting a type's table."""

import uuid
from datetime import UTC, date, datetime
from urllib.parse import urlencode

import pytest
import sqlalchemy as sa

from browsing import follow, press, text
from firms import open_firm, words_of
from helpers import sqlite_only, store_edits
from ontology.query.folding import folded

COVER = "0a1b2c3d-1111-4222-8333-444455556666"
TITLES = ["Acme Holdings Ltd", "Rahmenvertrag", "Müller", "株式会社山田商事", "Straße 100%"]
TITLES += ["Mu\u0308ller PO-4500012", "a_b", "ΟΔΌΣ Łódź", "", "Smith Jones"]
DETAILS = {
    1: {"in_print": True, "added": datetime(2026, 3, 4, 23, 30, 15, 250000, UTC), "weight": 1.5},
    2: {"in_print": False, "added": datetime(2026, 3, 5, tzinfo=UTC), "list_price": "12.50"},
    3: {"copies": 4500012, "published": date(2026, 3, 13), "language": "en"},
    4: {"format": "hardback", "tags": ["Über", "EU"], "prices": ["3.10"], "copies": 1500},
    5: {"tags": [], "size": {"pages": 3}},
}
EVERY = set(range(1, 11))
TOPICS = [
    f"{word} {n}" for n in range(15) for word in ("bolt", "Zeta", "Bolt", "Émile", "яд", "Яма")
]


def stock(_client, edits):
    for number, title in enumerate(TITLES, 1):
        edits.objects.Book.create(number, title=title, **DETAILS.get(number, {}))
    for name in TOPICS:
        edits.objects.Topic.create(name)
    edits.objects.Cover.create(uuid.UUID(COVER))


@pytest.fixture(scope="module")
def firm(tmp_path_factory, new_database):
    folder = tmp_path_factory.mktemp("library")
    with open_firm(folder, "", database=new_database(), name="library") as firm:
        store_edits(firm.project, stock)
        yield firm


def keys_in(page):
    return [words_of(each) for each in page.xpath(".//tbody/tr/th")]


def books(firm, **view):
    return {int(key) for key in keys_in(firm.page(f"/objects/Book?{urlencode(view)}"))}


def test_a_search_finds_parts_of_words_and_numbers_in_any_order_case_and_accent(firm):
    searches = {
        "4500012": {3, 6},
        "50001": {3, 6},
        "acme ltd": {1},
        "LTD, acme": {1},
        "acme vertrag": set(),
        "vertrag": {2},
        "muller": {3, 6},
        "MÜLLER": {3, 6},
        "山田": {4},
        "strasse": {5},
        "οδος lodz": {8},
        "uber hardb 山田": {4},
        "müller 2026-03": {3},
        "smith-jones": {10},
        "12.5": {2},
        "%": {5},
        "_": {7},
        "m_ller": set(),
        "acme holdings ltd acme holdings": {1},
    }
    assert {words: books(firm, search=words) for words in searches} == searches
    assert keys_in(firm.page("/objects/Cover?search=2C3D-1111")) == [COVER]


def test_the_database_folds_text_as_python_does(firm):
    codes = [*range(1, 0x700), *range(0x1E00, 0x2000), *range(0x3041, 0x3097), 0xFB01, 0xD55C]
    letters = " ".join(map(chr, codes))
    database = firm.project.store.database
    with database.reading() as connection:
        in_sql = connection.scalar(sa.select(database.dialect.folded(sa.literal(letters))))
    assert in_sql == folded(letters)


def test_a_filter_means_what_a_person_means(firm):
    filters = {
        ("added", "is", "2026-03-04"): {1},
        ("added", "is", "2026-03-04 23:30:15.250000 UTC"): {1},
        ("added", "is", "Mar 4, 2026, 11:30\u202fPM"): {1},
        ("added", "is", "2026-03-04 23:30:16"): set(),
        ("added", "is", "2026-03-05 +02:00"): {1, 2},
        ("added", "is", "2026-03-05T01:30+02:00"): {1},
        ("added", "is", "2026-03"): {1, 2},
        ("added", "is at most", "4 March 2026"): {1},
        ("added", "is at least", "2026-03-05"): {2},
        ("added", "is not", "2026-03-04"): EVERY - {1},
        ("published", "is", "13/03/2026"): {3},
        ("in_print", "is", "True"): {1},
        ("in_print", "has the words", "no"): {2},
        ("title", "is", " muller "): {3},
        ("title", "is empty", ""): {9},
        ("language", "is", "EN"): {3},
        ("format", "is", "Hardback"): {4},
        ("copies", "is", "1,500"): {4},
        ("copies", "has the words", "500"): {3, 4},
        ("weight", "is", "1,5"): {1},
        ("list_price", "is at least", "€12.5"): {2},
        ("tags", "is", "eu"): {4},
        ("tags", "is not empty", ""): {4},
        ("prices", "is", "3.1"): {4},
        ("size", "is not empty", ""): {5},
        ("", "is", "eu"): {4},
        ("", "is", "yes"): {1},
        ("", "is", "2026-03-05"): {2},
        ("", "is not", "rahmenvertrag"): EVERY - {2},
        ("", "has the words", "ltd acme"): {1},
        ("", "is", ""): EVERY,
    }
    found = {x: books(firm, property=x[0], test=x[1], value=x[2]) for x in filters}
    assert found == filters


@sqlite_only
def test_a_filter_that_cannot_be_read_says_why_in_plain_words(firm):
    problems = {
        ("added", "is", "03/04/2026"): "could be 4 March 2026 or 3 April 2026, since countries",
        ("", "is", "03/04/2026"): "could be 4 March 2026 or 3 April 2026",
        ("added", "is", "soon"): "added holds dates, and “soon” is not one",
        ("copies", "is", "many"): "copies holds numbers",
        ("copies", "is", ""): "Type a value for copies",
        ("list_price", "is", "1,500"): "could be 1500 or 1.500",
        ("in_print", "is", "maybe"): "holds yes or no",
        ("language", "is", "de"): "one of these: en, fr",
        ("scan", "is", "a"): "scan is a file",
        ("size", "is", "3"): "holds several values",
        ("", "is at least", "3"): "choose a column",
    }
    for (name, test, value), problem in problems.items():
        view = {"property": name, "test": test, "value": value}
        response = firm.http().get("/objects/Book", params=view)
        assert response.status_code == 400
        assert problem in response.text


@pytest.mark.parametrize("sort", ["id", "-id"])
def test_text_sorts_as_in_a_dictionary_across_pages(firm, sort):
    first = firm.page(f"/objects/Topic?sort={sort}")
    second = firm.page(first.find(".//a[@rel='next']").get("href"))
    expected = sorted(sorted(TOPICS), key=folded, reverse=sort == "-id")
    assert keys_in(first) + keys_in(second) == expected


@sqlite_only
def test_a_table_of_one_page_is_in_dictionary_order_unasked(firm):
    found = keys_in(firm.page("/objects/Topic?search=14"))
    assert found == ["Bolt 14", "bolt 14", "Émile 14", "Zeta 14", "яд 14", "Яма 14"]


@sqlite_only
def test_a_person_searches_filters_and_sorts_in_the_browser(visit):
    page = visit(None, "/objects/Book")
    page.get_by_label("Search").fill("muller")
    press(page, "Filter")
    follow(page, "title")
    follow(page, "title")
    assert page.locator("tbody th").all_inner_texts() == ["6", "3"]
    page.get_by_label("Value").fill("13 March 2026")
    press(page, "Filter")
    assert page.locator("tbody th").all_inner_texts() == ["3"]
    assert "times are in UTC" in text(page)
