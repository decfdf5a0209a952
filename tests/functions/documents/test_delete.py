"""`delete` removes what is at an address, and leaves the file whole."""

from io import BytesIO

import docx
import openpyxl
import pptx
import pytest
from openpyxl.chart import BarChart, Reference

from clauses import animated_briefing, bookmarked, clause, contract_of, lines, supply_contract
from documents_by_hand import control, field, found, opened, paragraph, rows, table, texts
from functions import documents
from functions.documents import CannotEdit, delete
from office_files import parts, saved
from ontology.errors import InvalidValue
from rich_files import agreement, briefing, picture

BODY = "slide 1, shape 'Content Placeholder 2'"


def section_end(*content, references=""):
    properties = f'<w:sectPr>{references}<w:pgSz w:w="16838" w:h="11906"/></w:sectPr>'
    return clause(2, *content, properties=properties)


def test_addresses_mean_the_file_as_it_was():
    edited = delete(contract_of(*"abcdef"), ["paragraph 1", "paragraph 3 to 4", "paragraph 4"])
    assert texts(edited) == ["b", "e", "f"]


def test_a_deleted_clause_is_one_change():
    edited = delete(agreement(), "paragraph 3")
    assert str(documents.diff(agreement(), edited)) == (
        "paragraph 3: 'Payment is due monthly.' -> nothing"
    )


def test_a_range_takes_its_tables_notes_comments_and_parts():
    edited = delete(agreement(), "paragraph 6 to 16")
    assert len(texts(edited)) == 5
    assert opened(edited).tables == []
    assert found(edited, "//w:footnote", "word/footnotes.xml") == []
    assert found(edited, "//w:comment", "word/comments.xml") == []
    assert not any("media" in name for name in parts(edited.data))
    assert b"example.com" not in parts(edited.data)["word/_rels/document.xml.rels"]
    assert documents.check(edited) == []


def test_a_picture_goes_without_its_paragraphs_text():
    document = docx.Document()
    line = document.add_paragraph("Logos").runs[0]
    for colour in ("navy", "red"):
        line.add_picture(BytesIO(picture(colour)))
    file = saved(document)
    assert "[paragraph 1, picture 2] Picture 'Picture 2'" in documents.outline(file)
    edited = delete(file, "paragraph 1, picture 2")
    assert texts(edited) == ["Logos"]
    assert [x for name, x in parts(edited.data).items() if "media" in name] == [picture("navy")]


def test_notes_comments_text_boxes_cells_and_headers():
    addresses = ["footnotes, footnote 1", "comments, comment 1", "text box 1", "header"]
    edited = delete(agreement(), [*addresses, "table 1, row 2, cell 2"])
    assert texts(edited) == texts(delete(agreement(), []))
    assert found(edited, "//w:footnoteReference | //w:commentRangeStart | //w:pict") == []
    assert found(edited, "//w:comment", "word/comments.xml") == []
    assert rows(edited)[1] == ["Tea", ""]
    assert [each.text for each in opened(edited).sections[0].header.paragraphs] == [""]
    assert documents.check(edited) == []


def test_two_tables_do_not_fuse():
    edited = delete(contract_of(table(["a"]), "x", "y", table(["b"]), "z"), "paragraph 1 to 2")
    assert texts(edited) == ["", "z"]
    assert "would join the tables" in edited.notes[-1]


def test_a_section_break_stays_without_a_number():
    edited = delete(contract_of("Wide", section_end("Last"), "Upright"), "paragraph 2")
    assert len(opened(edited).sections) == 2
    assert found(edited, "//w:numPr") == []
    assert "it ends a section" in edited.notes[-1]


def test_a_section_with_nothing_left_goes_and_hands_on_its_header():
    document = docx.Document()
    document.add_paragraph("Cover")
    document.sections[0].header.paragraphs[0].text = "Draft"
    document.add_section()
    document.add_paragraph("Terms")
    edited = delete(saved(document), "paragraph 1 to 2")
    (section,) = opened(edited).sections
    assert texts(edited) == ["Terms"]
    assert section.header.paragraphs[0].text == "Draft"


def test_a_field_that_is_cut_in_two_stays_a_field():
    opening, end = field("INCLUDETEXT terms", "<split/>").split("<split/>")
    file = contract_of(paragraph(opening, "a"), "b", paragraph("c", end))
    edited = delete(file, ["paragraph 1", "paragraph 3"])
    assert found(edited, "//w:fldChar/@w:fldCharType") == ["begin", "separate", "end"]
    assert texts(edited) == ["b"]


def test_a_table_of_contents_goes_with_its_last_entry():
    edited = delete(supply_contract(), "paragraph 1 to 3")
    assert found(edited, "//w:p[1]//w:fldChar") == []
    assert lines(edited)[0] == "1. Goods"


def test_a_comment_on_several_paragraphs_stays_on_those_that_are_left():
    document = docx.Document()
    runs = [document.add_paragraph(each).runs[0] for each in "abc"]
    document.add_comment(runs, "Why?", author="Ann")
    edited = delete(saved(document), ["paragraph 1", "paragraph 3"])
    assert (
        len(found(edited, "//w:p[w:commentRangeStart][w:commentRangeEnd]//w:commentReference")) == 1
    )
    assert [each.text for each in opened(edited).comments] == ["Why?"]


def test_a_bookmark_or_a_control_around_a_paragraph_goes_with_it():
    file = contract_of(bookmarked("Old", paragraph("a")), control("", paragraph("b")), "c")
    edited = delete(file, "paragraph 1 to 2")
    assert found(edited, "//w:bookmarkStart | //w:bookmarkEnd | //w:sdt") == []


def test_a_heading_without_its_text_gets_a_note():
    assert (
        "(from paragraph 8 to paragraph 10) stays"
        in delete(supply_contract(), "paragraph 7").notes[1]
    )
    assert "stays" not in " ".join(delete(supply_contract(), "paragraph 7 to 10").notes)


def test_a_comment_goes_with_its_replies():
    file = documents.add_comment(agreement(), documents.comments(agreement())[0], "By me.")
    edited = delete(file, documents.comments(file))
    assert list(opened(edited).comments) == []
    assert texts(edited)[-1] == "Signed"
    assert documents.check(edited) == []


def test_a_typed_number_gets_a_note():
    edited = delete(contract_of("1.\tWe sell.", "2.\tYou pay."), "paragraph 1")
    assert "typed by hand" in edited.notes[-1]


def test_shapes_charts_bullets_and_notes_of_a_deck():
    addresses = [
        "slide 2, chart",
        "slide 3, shape 'Map'",
        "slide 3, shape 'Group 3', shape 'Oval 4'",
    ]
    edited = delete(briefing(), [*addresses, "slide 1, notes", f"{BODY}, paragraph 1"])
    slides = pptx.Presentation(BytesIO(edited.data)).slides
    assert [len(each.shapes) for each in slides] == [2, 1, 1, 2]
    assert slides[0].placeholders[1].text == "Hold prices"
    left = " ".join(parts(edited.data))
    assert not any(each in left for each in ("chart", "embeddings", "media", "notesSlide"))


def test_a_whole_shape_says_that_it_was_more_than_its_first_paragraph():
    assert f"{BODY}, paragraph 1" in delete(briefing(), BODY).notes[-1]


@pytest.mark.parametrize(
    ("address", "left"), [(f"{BODY}, paragraph 1", ["0"]), (f"{BODY}, paragraph 2", []), (BODY, [])]
)
def test_animations_follow(address, left):
    edited = delete(animated_briefing(), address)
    assert found(edited, "//p:pRg/@st", "ppt/slides/slide1.xml") == left


def test_a_chart_of_a_workbook():
    book = openpyxl.Workbook()
    book.active.append([1, 2])
    chart = BarChart()
    chart.add_data(Reference(book.active, 1, 1, 2, 1))
    book.active.add_chart(chart)
    edited = delete(saved(book), "Sheet, drawing, chart")
    assert found(edited, "/*/*", "xl/drawings/drawing1.xml") == []
    assert not any("chart" in name for name in parts(edited.data))
    with pytest.raises(InvalidValue, match="set_cells"):
        delete(edited, "Sheet!A1")


@pytest.mark.parametrize(
    ("file", "address", "error", "words"),
    [
        (agreement, "table 1, row 2", CannotEdit, r"delete_rows\(file, 'table 1', 2\)"),
        (agreement, "paragraph 99", InvalidValue, "has no 'paragraph 99'"),
        (agreement, 3, InvalidValue, "An address is a text"),
        (briefing, "slide 2", CannotEdit, r"delete_slide\(file, 2\)"),
    ],
)
def test_mistakes_say_what_to_do(file, address, error, words):
    with pytest.raises(error, match=words):
        delete(file(), address)
