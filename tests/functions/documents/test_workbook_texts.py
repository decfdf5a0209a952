"""`replace` and `fill` in a workbook's cells."""

import re

import pytest

import validator
from functions import documents
from office_files import rewritten
from ontology.errors import InvalidValue
from workbooks import SHEET, first_sheet, holding, written, xml_of

STRINGS = "xl/sharedStrings.xml"


def test_replace_does_not_match_inside_an_escape():
    edited = documents.replace(holding(A1="Lot 2000\r\nof 3"), {"000": "999"})
    assert documents.text(edited) == "Lot 2999\r\nof 3"


def test_replace_reaches_text_that_is_stored_as_a_plain_value():
    file = rewritten(holding(A1=1), SHEET, {'"A1"><v>1': '"A1" t="str"><v>Old mill'})
    assert first_sheet(documents.replace(file, {"Old": "New"}))["A1"].value == "New mill"


def test_replace_names_the_formulas_and_rules_that_test_the_text():
    def build(_, sheet):
        sheet.write_row("A1", ["Open", '=COUNTIF(A:A,"open")'])
        sheet.data_validation("A1", {"validate": "list", "source": ["Open", "Shut"]})

    notes = " ".join(documents.replace(written(build), {"Open": "Active"}).notes)
    assert "The formulas at S!B1 match too" in notes
    assert "a validation of S match too" in notes


def test_replace_finds_what_an_earlier_edit_in_its_chain_wrote():
    edited = documents.set_cells(documents.replace(holding(A1="a"), {"a": "b"}), {"A5": "b"})
    assert documents.text(documents.replace(edited, {"b": "c"})) == "c\nc"


def test_replace_refuses_to_make_a_cell_too_long():
    with pytest.raises(InvalidValue, match="S!A1 would have 40,000 characters"):
        documents.replace(holding(A1="a" + "b" * 20_000), {"a": "😀" * 10_000})


def test_phonetic_guides_follow_their_characters_or_go():
    guides = '<rPh sb="0" eb="2"><t>トウキョウ</t></rPh><rPh sb="2" eb="4"><t>シテン</t></rPh>'
    file = rewritten(holding(A1="東京支店"), STRINGS, {"</t>": f"</t>{guides}"})
    xml = xml_of(documents.replace(file, {"東京": "堺"}))
    assert re.findall("<rPh.*?</rPh>", xml) == ['<rPh sb="1" eb="3"><t>シテン</t></rPh>']


def test_fill_keeps_the_format_of_each_run():
    def build(book, sheet):
        sheet.write_rich_string("A1", book.add_format({"bold": True}), "To: ", "{{ na", "me }}")

    runs = first_sheet(documents.fill(written(build), {"name": "Al"}), rich_text=True)["A1"].value
    assert [(each.text, each.font.b) for each in runs if each.text] == [
        ("To: ", True),
        ("Al", False),
    ]


@pytest.mark.parametrize(
    ("template", "filled"),
    [
        ("a{# a note #}", "a"),
        ("{# a note #}", ""),
        ("{% raw %}{{ x }}{% endraw %}", "{{ x }}"),
        ("{% set a %}R&D{% endset %}{{ a }}", "R&D"),
        ("a\r\n{{ x }}", "a\r\n_x000D_"),
    ],
)
def test_fill_reads_every_kind_of_tag(template, filled):
    assert documents.text(documents.fill(holding(A1=template), {"x": "_x000D_"})) == filled


def test_a_variable_that_one_cell_sets_is_known_in_later_ones():
    edited = documents.fill(holding(A1="{% set total = x * 2 %}", A2="{{ total }}"), {"x": 4})
    assert [each.value for each in first_sheet(edited)["A"]] == [None, 8]


def test_an_unclosed_tag_is_refused():
    with pytest.raises(InvalidValue, match="S!A1"):
        documents.fill(holding(A1="Dear {{ name }"), {"name": "Al"})


def test_the_copies_of_a_repeated_row_have_all_that_it_has():
    def build(book, sheet):
        sheet.merge_range("A2:B2", "{%tr for x in xs %}No. {{ x }}")
        sheet.write_row("C2", [True, "=A2", "{{ x }}"], book.add_format({"italic": True}))
        sheet.set_row(1, 33)
        sheet.data_validation("E2", {"validate": "list", "source": [1, 2, 3]})
        sheet.conditional_format("A2:E2", {"type": "blanks"})

    edited = documents.fill(written(build), {"xs": [1, 2, 3]})
    sheet = first_sheet(edited)
    assert [each.value for each in sheet[4]] == ["No. 3", None, True, "=A4", 3]
    assert sheet["E4"].font.i
    assert sorted(map(str, sheet.merged_cells.ranges)) == ["A2:B2", "A3:B3", "A4:B4"]
    assert sheet.row_dimensions[4].height == 33
    assert re.findall('sqref="([^"]*)', xml_of(edited)) == ["A2:E4", "E2:E4"]
    assert validator.new_errors(written(build), edited) == []


def test_a_total_above_the_repeated_rows_takes_them_all_in():
    template = holding(A1="=SUM(A2:A3)", A3="{%tr for x in xs %}{{ x }}")
    assert first_sheet(documents.fill(template, {"xs": [1, 2]}))["A1"].value == "=SUM(A2:A4)"


def test_the_escapes_in_a_comment_are_read():
    file = written(lambda _, sheet: sheet.write_comment("A1", "Lot 2000\rof 3"))
    assert [each.text for each in documents.find(file, "000")] == ["Lot 2000\rof 3"]


@pytest.mark.parametrize(
    ("font", "shown"), [({"font_name": "Symbol"}, "5 µg"), ({"font_script": 1}, "5 <sup>m</sup>g")]
)
def test_outline_says_what_a_run_of_symbols_or_a_raised_run_shows(font, shown):
    def build(book, sheet):
        sheet.write_rich_string("A1", "5 ", book.add_format(font), "m", book.add_format(), "g")

    assert f"A1 '5 mg' (shows '{shown}')" in documents.outline(written(build))
