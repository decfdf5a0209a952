"""What `find` and `replace` match: any case, patterns, several paragraphs, and labels."""

import re
from io import BytesIO

import openpyxl
import pptx
import pytest

import validator
from documents_by_hand import document_of, field, found, opened, paragraph, run, texts
from functions import documents
from functions.documents import CannotEdit, NoMatch
from functions.documents.editing.notes import noteworthy
from office_files import rewritten
from ontology.errors import InvalidValue
from rich_files import agreement, briefing
from workbooks import first_sheet, holding, written, xml_of

CHART = "slide 2, chart"


def replaced(*paragraphs, **options):
    *paragraphs, replacements = paragraphs
    return texts(documents.replace(document_of(*paragraphs), replacements, **options))


def addresses(file, words, **options):
    return [each.address for each in documents.find(file, words, **options)]


def chart_of(edited):
    return pptx.Presentation(BytesIO(edited.data)).slides[1].shapes[1].chart


def links(edited):
    return [each.address for x in opened(edited).paragraphs for each in x.hyperlinks]


@pytest.mark.parametrize(
    ("text", "replacements", "expected"),
    [
        ("secret Secret SECRET", {"secret": "private"}, "private Private PRIVATE"),
        ("Supplier supplier", {"Supplier": "Vendor"}, "Vendor vendor"),
        ("Due Date, Due date", {"due date": "pay day"}, "Pay Day, Pay day"),
        ("phone Phone", {"Phone": "iPad"}, "iPad iPad"),
        ("ACME acme", {"acme": "Acme"}, "Acme Acme"),
        ("us US", {"us": "them", "US": "USA"}, "them USA"),
        ("The Fee is", {"the fee is": "the sum is"}, "The sum is"),
        ("TEA", {re.compile("tea"): "malt"}, "malt"),
    ],
)
def test_without_regard_to_case_new_text_takes_the_case_of_its_match(text, replacements, expected):
    assert replaced(text, replacements, ignore_case=True) == [expected]


def test_a_search_that_misses_only_by_case_says_so():
    assert addresses(agreement(), "confidential", ignore_case=True) == ["header, paragraph 1"]
    missed = documents.find(agreement(), "confidential")
    assert missed == []
    assert "ignore_case=True it is found 1 more time, first as 'Confidential'" in repr(missed)
    with pytest.raises(NoMatch, match="ignore_case=True"):
        documents.replace(agreement(), {"confidential": "x"})


def test_whole_words_that_were_left_for_their_case_are_noted():
    edited = documents.replace(document_of("Tea instead", "TEA"), {"Tea": "Malt"})
    [note] = noteworthy(edited.notes)
    assert "'TEA' at paragraph 2. To replace it" in note


@pytest.mark.parametrize(
    ("replacements", "expected"),
    [
        ({re.compile(r"(\d+)/(?P<m>\d+)"): r"\g<m>-\1"}, "Due 5-1 on TIME"),
        ({re.compile("time", re.I): "day", re.compile("due|on"): "at"}, "Due 1/5 at day"),
        (
            {re.compile(r"(\d)/"): r"\1.", re.compile("(o)(n)"): r"\2\1", "Due": r"\1"},
            r"\1 1.5 no TIME",
        ),
        ({re.compile("^"): "> "}, "> Due 1/5 on TIME"),
        ({re.compile(".*"): "x"}, "x"),
        ({re.compile(r"(?<=1)"): "st", re.compile("$"): "."}, "Due 1st/5 on TIME."),
    ],
)
def test_each_pattern_has_its_own_flags_and_groups(replacements, expected):
    assert replaced("Due 1/5 on TIME", "<w:p/>", replacements) == [expected, ""]


def test_the_groups_that_a_pattern_repeats_keep_their_formats():
    file = document_of(paragraph("Pay ", run("30", "<w:b/>"), " days"))
    edited = documents.replace(file, {re.compile(r"Pay (\d+) days"): r"Wait \1 long weeks"})
    assert found(edited, "//w:r[w:rPr/w:b]/w:t/text()") == ["30"]


def test_a_pattern_finds_and_replaces_in_cells():
    file = holding(A1="INV-7", A2="none")
    assert addresses(file, re.compile(r"INV-\d")) == ["S!A1"]
    edited = documents.replace(file, {re.compile(r"INV-(\d)"): r"No. \1"})
    assert first_sheet(edited)["A1"].value == "No. 7"


@pytest.mark.parametrize(
    ("replacements", "error", "words"),
    [
        ({re.compile("a"): r"\1"}, InvalidValue, "invalid group reference"),
        ({re.compile("a"): r"\g<x>"}, InvalidValue, "unknown group name"),
        ({re.compile("a"): r"\f"}, InvalidValue, "no control codes"),
        ({re.compile(b"a"): "b"}, InvalidValue, "non-empty string, or a pattern"),
        ({re.compile("z+"): "b"}, NoMatch, r"has no match of the pattern 'z\+'"),
    ],
)
def test_a_wrong_pattern_is_refused(replacements, error, words):
    with pytest.raises(error, match=words):
        replaced("a", replacements)


@pytest.mark.parametrize(
    ("replacements", "expected"),
    [
        ({"one.\nStart": "1.\nBegin"}, ["End 1.", "Begin two.", "", "Three."]),
        ({"one. Start": "1. Begin"}, ["End 1.", "Begin two.", "", "Three."]),
        ({"one.\nStart": "one and"}, ["End one and two.", "", "Three."]),
        ({"two.\nThree": "2.\n3"}, ["End one.", "Start 2.", "", "3."]),
        ({"one.\nStart": "1.\nNew.\nBegin"}, ["End 1.", "New.", "Begin two.", "", "Three."]),
        ({"End one.\n": ""}, ["Start two.", "", "Three."]),
        ({"one.\nStart": "1.\nBegin", "two": "2"}, ["End 1.", "Begin 2.", "", "Three."]),
        ({re.compile(r"\n{2,}"): "\n"}, ["End one.", "Start two.", "Three."]),
        ({re.compile("one.*Three", re.S): "all"}, ["End all."]),
        ({"one.": "one.\nMore."}, ["End one.\nMore.", "Start two.", "", "Three."]),
        ({"one.": ["one.", "More."]}, ["End one.", "More.", "Start two.", "", "Three."]),
        ({"Start ": ["Start", ""]}, ["End one.", "Start", "two.", "", "Three."]),
    ],
)
def test_a_match_and_its_new_text_may_have_several_paragraphs(replacements, expected):
    assert replaced("End one.", "Start two.", "<w:p/>", "Three.", replacements) == expected


def test_words_that_are_in_one_paragraph_somewhere_do_not_join_others():
    expected = ["Bolt", "Harbour", "Tea"]
    assert replaced("Harbour Tea", "Harbour", "Tea", {"Harbour Tea": "Bolt"}) == expected


def test_paragraphs_that_a_space_joins_are_noted_and_keep_their_formats():
    file = document_of("Pay it", paragraph("very ", run("soon", "<w:b/>")))
    edited = documents.replace(file, {"it very": "up"})
    assert documents.passages(edited, marked=True)[0].text == "Pay up <1>soon</1>"
    [note] = noteworthy(edited.notes)
    assert "paragraph 1 to 2 took in the end of a paragraph" in note


def test_a_match_over_paragraphs_is_found_at_an_address_that_the_others_take():
    [match] = documents.find(briefing(), "abroad\nHold")
    assert match.address == "slide 1, shape 'Content Placeholder 2', paragraph 1 to 2"
    assert match.text[match.start : match.end] == "abroad\nHold"
    assert "Hold prices" in documents.outline(briefing(), match.address)
    edited = documents.set_text(briefing(), {match.address: match.text.upper()})
    assert "GROW ABROAD\nHOLD PRICES" in documents.text(edited)


def test_a_tracked_match_over_paragraphs_is_valid_and_can_be_rejected():
    file = document_of("End one.", "Gone.", "Start two.")
    replacements = {"one.\nGone.\nStart": "one and", "two.": ["two.", "Three."]}
    edited = documents.replace(file, replacements, track=True)
    assert texts(documents.accept(edited)) == ["End one and two.", "Three."]
    assert texts(documents.reject(edited)) == ["End one.", "Gone.", "Start two."]
    assert validator.new_errors(file, edited) == []


def test_a_charts_labels_change_together_with_its_workbook():
    assert addresses(briefing(), re.compile("Tea|Feb")) == [
        f"{CHART}, series 'Tea'",
        f"{CHART}, category 2",
    ]
    edited = documents.replace(briefing(), {"Tea": "Malt"})
    edited = documents.set_text(edited, {f"{CHART}, category 2": "Feb."})
    chart = chart_of(edited)
    assert chart.series[0].name == "Malt"
    assert list(chart.plots[0].categories) == ["Jan", "Feb.", "Mar"]
    sheet = openpyxl.load_workbook(BytesIO(chart.part.chart_workbook.xlsx_part.blob)).active
    assert [sheet["B1"].value, sheet["A3"].value] == ["Malt", "Feb."]
    assert noteworthy(edited.notes) == []
    assert documents.diff(briefing(), edited).warnings == []


def test_a_label_that_the_charts_workbook_lacks_is_noted():
    file = rewritten(briefing(), "ppt/charts/chart1.xml", {">Tea<": ">Chai<"})
    [note] = noteworthy(documents.replace(file, {"Chai": "Malt"}).notes)
    assert "but its workbook does not" in note


def test_a_chart_on_a_sheet_follows_its_cells_and_a_typed_name_is_replaced():
    def build(book, sheet):
        sheet.write_row("A1", ["Tea", 1])
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"name": "Tea sold", "categories": "=S!$A$1", "values": "=S!$B$1"})
        sheet.insert_chart("D1", chart)

    edited = documents.replace(written(build), {"Tea": "Malt"})
    assert "Series 'Malt sold': 1 for Malt" in documents.outline(edited)
    assert noteworthy(edited.notes) == []


def test_alternative_text_is_set_found_shown_and_replaced():
    address = "paragraph 7, picture 1, alternative text"
    described = documents.set_text(agreement(), {address: "A navy flag"})
    assert addresses(described, "navy") == [address]
    assert "A navy flag" in documents.outline(described, address)
    assert found(documents.replace(described, {"navy": "red"}), "//@descr") == ["A red flag"]
    with pytest.raises(CannotEdit, match="Word tracks no change to alternative text"):
        documents.replace(described, {"navy": "red"}, track=True)


def test_a_links_address_is_replaced_in_relationships_and_fields_with_a_note():
    start = opened(documents.set_text(agreement(), {}))
    file = document_of(
        paragraph(field(r' HYPERLINK "https://example.com/a" \o "t"', "A")), start=start
    )
    assert addresses(file, "example.com") == ["paragraph 8, link", "paragraph 17, link"]
    edited = documents.replace(file, {"example.com": "example.org"})
    assert links(edited) == ["https://example.org/"]
    assert found(edited, "//w:instrText/text()")[-1] == r' HYPERLINK "https://example.org/a" \o "t"'
    assert "paragraph 8, link to 'https://example.org/'" in noteworthy(edited.notes)[0]


def test_a_word_that_happens_to_be_in_a_links_address_is_left_there_with_a_note():
    file = documents.set_text(agreement(), {"paragraph 8, link": "https://example.com/Supply a"})
    edited = documents.replace(file, {"Supply": "Sales"})
    assert texts(edited)[0] == "Sales agreement"
    assert links(edited) == ["https://example.com/Supply%20a"]
    assert "paragraph 8, link was left as it is" in noteworthy(edited.notes)[0]


def test_a_link_that_spells_out_its_address_follows_its_text():
    file = written(lambda book, sheet: sheet.write_url("A1", "https://example.com/2025"))
    cell = first_sheet(documents.replace(file, {"2025": "2026"}))["A1"]
    assert cell.value == cell.hyperlink.target == "https://example.com/2026"


def test_a_printed_header_is_searched_without_its_codes():
    header = '&L&"Arial,Bold"&12Arial R&&D&RPage &P of &N'
    file = written(lambda book, sheet: sheet.set_header(header))
    assert addresses(file, "Arial") == ["S, page header, left"]
    assert addresses(file, re.compile("[NL]|12")) == []
    assert documents.passages(file, marked=True)[1].text == "Page <1></1> of <2></2>"
    edited = documents.replace(file, {"Arial R&D": "2026 Q&A"})
    edited = documents.set_text(edited, {"S, page header, right": "<2/> Seiten: <1/>"}, True)
    expected = '&L&"Arial,Bold"&12 2026 Q&&A&R&N Seiten: &P'
    assert f">{expected.replace('&', '&amp;')}<" in xml_of(edited)
    with pytest.raises(CannotEdit, match="Excel allows 255"):
        documents.replace(file, {"Page": "x" * 250})
