"""`fill` in what a sheet has outside its cells, and in addresses that only look like tags."""

import docx
import pytest

import validator
from documents_by_hand import document_of, field, paragraph
from functions import documents
from functions.documents import CannotEdit
from office_files import parts, saved
from workbooks import first_sheet, written, xml_of

QUERY = "https://example.com/?q={%22id%22:1}"


def with_header(header):
    return written(lambda _, sheet: sheet.set_header(header))


def orders():
    def build(_, sheet):
        sheet.write_row("A1", ["Order", "Help"])
        sheet.write_url("A2", "https://example.com/{{x}}", string="{%tr for x in xs %}{{ x }}")
        sheet.write_url("B2", "https://example.com/help", tip="About {{ x }}")
        sheet.autofilter("A1:B2")
        sheet.print_area("A1:B2")

    return written(build)


@pytest.mark.parametrize(
    ("header", "value", "stored"),
    [("&C{{ x }} &P", "R&D", "&amp;CR&amp;&amp;D &amp;P"), ("&C&9{{ x }}", 25, "&amp;C&amp;9 25")],
)
def test_a_value_in_a_printed_header_is_not_taken_for_a_code(header, value, stored):
    filled = documents.fill(with_header(header), {"x": value})
    assert f"<oddHeader>{stored}</oddHeader>" in xml_of(filled)


def test_a_header_that_grows_too_long_is_refused():
    with pytest.raises(CannotEdit, match="Excel allows 255"):
        documents.fill(with_header("&C{{ x }}"), {"x": "x" * 300})


def test_a_link_in_a_sheet_is_filled():
    template = written(lambda _, sheet: sheet.write_url("A1", "https://example.com/{{id}}"))
    filled = documents.fill(template, {"id": "a 7"})
    assert first_sheet(filled)["A1"].hyperlink.target == "https://example.com/a%207"
    assert documents.check(filled) == []


def test_a_repeated_row_keeps_its_links_and_stays_in_the_filter_and_the_print_area():
    filled = documents.fill(orders(), {"xs": [7, 8]})
    sheet = first_sheet(filled)
    assert [sheet[name].hyperlink.target[-2:] for name in ("A2", "A3")] == ["/7", "/8"]
    assert sheet["B3"].hyperlink.tooltip == "About 8"
    assert sheet.auto_filter.ref == "A1:B3"
    assert sheet.print_area.endswith("!$A$1:$B$3")
    assert validator.new_errors(orders(), filled) == []


def test_a_row_that_is_repeated_no_times_leaves_no_link():
    filled = documents.fill(orders(), {"xs": []})
    assert not any(b"External" in each for each in parts(filled.data).values())
    assert documents.check(filled) == []


def test_braces_in_the_address_of_a_link_are_no_tag():
    document = docx.Document()
    link = document.add_paragraph("{{ x }}")._p.add_hyperlink()
    link.rId = document.part.relate_to(QUERY, docx.opc.constants.RELATIONSHIP_TYPE.HYPERLINK, True)
    assert documents.text(documents.fill(saved(document), {"x": "Search"})) == "Search"


def test_braces_in_the_code_of_a_field_are_no_tag():
    template = document_of(paragraph(field(f'HYPERLINK "{QUERY}"', "{{ x }}")))
    assert documents.text(documents.fill(template, {"x": "Search"})) == "Search"


def test_braces_in_an_address_that_is_written_out_are_no_tag():
    assert documents.text(documents.fill(document_of("{{ x }} " + QUERY), {"x": 1})) == f"1 {QUERY}"


def test_tags_that_fill_does_not_reach_are_named_by_it_and_by_check():
    def build(book, sheet):
        sheet.write("A1", '="Dear {{ x }}"')
        sheet.data_validation("B1", {"validate": "list", "source": ["{{ x }}"]})
        book.add_worksheet("{{ x }}")

    filled = documents.fill(written(build), {"x": 1})
    [note] = filled.notes
    assert all(each in note for each in ("the formula at", "a validation", "the name of the sheet"))
    assert ["{{ x }} is left in" in each.message for each in documents.check(filled)] == [True] * 3
