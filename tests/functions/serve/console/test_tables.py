"""Searching, filtering and sorting a type's table."""

import sqlite3
import uuid
from contextlib import closing
from datetime import UTC, date, datetime
from urllib.parse import urlencode

import pytest
import sqlalchemy as sa

from browsing import follow, press, text
from firms import open_firm, words_of
from functions.serve.console.tables.searching import has_words
from functions.serve.console.tables.table_page import MOST_SORTED_UNASKED
from helpers import sqlite_only, store_edits
from ontology.notices import collecting_notices
from ontology.query.folding import folded
from ontology.store.search import parts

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
SCAN = "Jörg und das Zuliefergeschäft mit 株式会社佐藤商事"
EVERY = set(range(1, 11))
TOPICS = [
    f"{word} {n}" for n in range(15) for word in ("bolt", "Zeta", "Bolt", "Émile", "яд", "Яма")
]


def stock(client, edits):
    scan = client.ontology.media.upload_media(SCAN.encode(), "Angebot_Köln.txt")
    details = DETAILS | {10: {"scan": scan}}
    for number, title in enumerate(TITLES, 1):
        edits.objects.Book.create(number, title=title, **details.get(number, {}))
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
        "1,500": {4},
        "2026-03-04": {1},
        "2026-03-04 23:30:15.250000 UTC": {1},
        "13 March 2026": {3},
        "03/04/2026": set(),
        "12345678901234567890.10": set(),
        "%": {5},
        "_": {7},
        "m_ller": set(),
        "acme holdings ltd acme holdings": {1},
    }
    assert {words: books(firm, search=words) for words in searches} == searches
    for part in ("2C3D-1111", "2c3d1111"):
        assert keys_in(firm.page(f"/objects/Cover?search={part}")) == [COVER]


def test_a_search_finds_parts_of_words_in_files_or_says_that_there_are_too_many(firm, monkeypatch):
    searches = ["liefer", "GESCHAFT", "佐藤", "koln", "smith geschaft", "jorg und 佐藤 fer haft"]
    assert [books(firm, search=each) for each in searches] == [{10}] * len(searches)
    assert firm.page("/objects/Book?search=jorg").xpath(".//mark/text()") == ["Jörg"]

    monkeypatch.setattr(parts, "MOST_FILES", 0)
    objects = firm.project.client.ontology.objects.Book
    with collecting_notices() as notices:
        found = [objects.where(has_words([objects._type.media[0]], x)) for x in ("jorg", "jör")]
        assert [len(each.take(9)) for each in found] == [0, 1]
    [notice] = notices
    assert "for parts of words, as there are too many" in notice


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
        ("", "is", "n"): set(),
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


@pytest.mark.parametrize("sort", ["", "-id"])
def test_text_sorts_as_in_a_dictionary_across_pages(firm, sort):
    first = firm.page(f"/objects/Topic?sort={sort}")
    second = firm.page(first.find(".//a[@rel='next']").get("href"))
    expected = sorted(sorted(TOPICS), key=folded, reverse=sort == "-id")
    assert keys_in(first) + keys_in(second) == expected


@sqlite_only
def test_a_long_table_says_that_it_is_in_exact_order_until_it_is_narrowed(firm):
    topics = [(f"zz{n}",) for n in range(MOST_SORTED_UNASKED)]
    with closing(sqlite3.connect(firm.project.folder / "ontofn.db")) as database:
        with database:
            database.executemany("INSERT INTO topic (id) VALUES (?)", topics)
        whole, narrowed = firm.page("/objects/Topic"), firm.page("/objects/Topic?search=e+14")
        with database:
            database.executemany("DELETE FROM topic WHERE id = ?", topics)
    assert keys_in(whole)[:45] == sorted(TOPICS)[:45]
    assert "with capitals first" in words_of(whole)
    assert keys_in(narrowed) == ["Émile 14", "Zeta 14"]
    assert "with capitals first" not in words_of(narrowed)


@sqlite_only
def test_a_table_groups_long_numbers_digits_and_shows_times_to_the_second(firm):
    page = firm.page("/objects/Book")
    [number] = page.xpath(".//td[span[@class='gap']]")
    assert [*number.itertext()] == ["4", "500", "012"]
    [time] = page.xpath(".//td[starts-with(., '2026-03-04')]/text()")
    assert time == "2026-03-04 23:30:15 UTC"
    assert books(firm, property="added", value=time) == {1}


@sqlite_only
def test_a_page_says_how_it_read_what_could_mean_something_else(firm):
    assert "starts the decimals" in words_of(firm.page("/objects/Book?property=weight&value=1.000"))
    assert "decimals" not in words_of(firm.page("/objects/Book?property=copies&value=1.000"))
    assert "does not look in" in words_of(firm.page("/objects/Book?search=pages"))
    for address in ("/objects/Book/abc", "/history?type=Book&key=abc"):
        assert "No Book can have the key “abc”" in firm.http().get(address).text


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


@sqlite_only
def test_a_time_that_is_copied_from_the_history_finds_its_object_in_any_zone(firm, visit):
    [action] = firm.project.history()
    store_edits(firm.project, lambda _, edits: edits.objects.Book.create(11, added=action.at))
    page = visit(None, "/objects")
    zone = {"timezoneId": "America/St_Johns"}
    page.context.new_cdp_session(page).send("Emulation.setTimezoneOverride", zone)
    page.goto(f"{firm.url}/history/{action.id}")
    shown = page.locator(".heading time").inner_text()
    assert "GMT-" in shown
    assert books(firm, property="added", value=shown) == {11}
    store_edits(
        firm.project, lambda c, edits: edits.objects.Book.delete(c.ontology.objects.Book.get(11))
    )
