"""`set_text` without marks: what stays, where new words go, and what an address means."""

from io import BytesIO

import pptx
import pytest

from documents_by_hand import (
    control,
    document_of,
    field,
    found,
    opened,
    paragraph,
    run,
    table,
    texts,
)
from functions import documents
from functions.documents import CannotEdit
from functions.documents.editing.notes import noteworthy
from office_files import parts
from ontology.errors import InvalidValue
from rich_files import agreement, briefing, edited_deck
from workbooks import first_sheet, holding, written

BODY = "slide 1, shape 'Content Placeholder 2'"
FOOTNOTE = '<w:r><w:footnoteReference w:id="1"/></w:r>'
LINK = f'<w:hyperlink w:anchor="_top">{run("our terms", "<w:u/>")}</w:hyperlink>'
PAGE_BREAK = '<w:r><w:br w:type="page"/></w:r>'


def bold(text):
    return run(text, "<w:b/>")


def rewritten(*content, to):
    return documents.set_text(document_of(paragraph(*content)), {"paragraph 1": to})


def marked(file):
    return documents.passages(file, marked=True)[0].text


def slides(edited):
    return pptx.Presentation(BytesIO(edited.data)).slides


def bullets(edited):
    return [(x.level, x.text) for x in slides(edited)[0].placeholders[1].text_frame.paragraphs]


@pytest.mark.parametrize(
    ("content", "new", "expected"),
    [
        (["Pay ", bold("30"), " days"], "Pay 45 days", "Pay <1>45</1> days"),
        (["Pay ", bold("30"), " days"], "Settle in 45 weeks", "Settle in <1>45</1> weeks"),
        (["Pay ", bold("soon"), " please"], "PAY SOON PLEASE", "PAY <1>SOON</1> PLEASE"),
        (["Pay ", bold("soon"), " please"], "Pay please", "Pay please"),
        ([bold("Note: "), "pay"], "Note: please pay", "<1>Note: </1>please pay"),
        (["For ", bold("Ann")], "For Ann Lee", "For <1>Ann Lee</1>"),
        (["See ", LINK], "See our terms first", "See <1>our terms</1> first"),
        (["See ", LINK], "See our new terms", "See <1>our new terms</1>"),
        ([LINK], "Read our terms", "Read <1>our terms</1>"),
        (["Net", FOOTNOTE, " of tax"], "Gross of tax", "Gross<1></1> of tax"),
        (["Net.", FOOTNOTE], "Net. Always.", "Net.<1></1> Always."),
        ([field("PAGE", "1")], "Page 1", "Page <1>1</1>"),
        (["Ac", "me pays"], "Bolt pays", "Bolt pays"),
    ],
)
def test_words_keep_their_formats_and_new_ones_get_the_likely_one(content, new, expected):
    edited = rewritten(*content, to=new)
    assert marked(edited) == expected
    assert noteworthy(edited.notes) == []


def test_a_rewritten_sentence_does_not_take_the_bold_of_its_first_word():
    edited = rewritten(bold("Never"), " sign such a thing", to="Bitte nicht unterschreiben")
    assert found(edited, "//w:body//w:b") == []
    assert "paragraph 1 replace some in several formats" in noteworthy(edited.notes)[0]


def test_a_link_and_a_field_go_with_their_words_and_the_notes_say_so():
    edited = rewritten("See ", LINK, " of ", field("DATE", "May"), to="Gone")
    assert texts(edited) == ["Gone"]
    assert found(edited, "//w:hyperlink | //w:fldChar | //w:instrText") == []
    [note] = noteworthy(edited.notes)
    assert "at paragraph 1 went with its words" in note


def test_marks_that_are_written_as_text_are_noted():
    edited = rewritten("Pay ", bold("now"), to="Pay <1>now</1>")
    assert texts(edited) == ["Pay <1>now</1>"]
    assert "pass marked=True" in noteworthy(edited.notes)[0]


def test_spaces_keep_their_own_format_and_an_emptied_insertion_goes():
    inserted = f'<w:ins w:id="1" w:author="Ann">{run(" it")}</w:ins>'
    edited = rewritten(run("\xa0 ", "<w:i/>"), "Pay", inserted, to="\xa0 Zahlen")
    assert found(edited, "//w:r[w:rPr/w:i]/w:t/text()") == ["\xa0 "]
    assert found(edited, "//w:ins") == []


def test_a_bookmark_on_rewritten_words_covers_the_new_ones():
    bookmark = f'<w:bookmarkStart w:id="1" w:name="Fee"/>{run("the fee")}<w:bookmarkEnd w:id="1"/>'
    edited = rewritten("First pay ", bookmark, " today.", to="First settle up.")
    assert marked(edited) == "First <1>settle up</1>."


def test_a_hint_at_the_script_is_no_format_to_lose():
    file = document_of(paragraph("Pay ", run("it now", '<w:rFonts w:hint="eastAsia"/>')))
    edited = documents.set_text(file, {"paragraph 1": "Zahlen"})
    assert edited.notes == []
    assert documents.diff(file, edited).losses == []


def test_a_page_break_stays_one_and_a_newline_is_a_line_break():
    assert found(rewritten(PAGE_BREAK, to="End\nStart"), "//w:br/@w:type") == ["page"]
    edited = rewritten("Dear Ann", to="Dear\nAnn")
    assert texts(edited) == ["Dear\nAnn"]


def test_an_empty_cell_gets_the_format_of_its_paragraphs_end():
    cell = "<w:p><w:pPr><w:rPr><w:i/></w:rPr></w:pPr></w:p>"
    edited = documents.set_text(document_of(table([cell])), {"table 1, row 1, cell 1": "Tea"})
    [tea] = opened(edited).tables[0].cell(0, 0).paragraphs[0].runs
    assert tea.text == "Tea"
    assert tea.italic


def test_an_emptied_paragraph_keeps_its_format_for_later_text():
    emptied = rewritten(bold("Old"), to="")
    assert texts(emptied) == [""]
    assert opened(documents.set_text(emptied, {"paragraph 1": "New"})).paragraphs[0].runs[0].bold


def test_text_goes_inside_a_control_that_is_all_of_its_paragraph():
    for content in (["Ann"], []):
        edited = rewritten(control("<w:text/>", *content), to="Ann Lee")
        assert "".join(found(edited, "//w:sdtContent//w:t/text()")) == "Ann Lee"


def test_an_empty_placeholder_and_a_slides_table_are_filled():
    deck = edited_deck(briefing(), lambda deck: deck.slides.add_slide(deck.slide_layouts[1]))
    new = {
        "slide 5, shape 'Title 1'": "Next",
        "slide 5, shape 'Content Placeholder 2'": "One\nTwo",
        "slide 4, shape 'Table 2', table 1, row 2, cell 2": "950",
        "slide 2, notes": "Slowly\nSmile",
        "slide 1, notes": "Go on",
    }
    edited = documents.set_text(deck, new)
    one, two, _, four, five = slides(edited)
    assert [x.text_frame.text for x in five.placeholders] == ["Next", "One\nTwo"]
    assert four.shapes[1].table.cell(1, 1).text == "950"
    assert two.notes_slide.notes_text_frame.text == "Slowly\nSmile"
    assert one.notes_slide.notes_text_frame.text == "Go on"


def test_the_lines_for_a_whole_shape_are_its_paragraphs_and_keep_their_levels():
    def indent(deck):
        deck.slides[0].placeholders[1].text_frame.paragraphs[1].level = 1

    deck = edited_deck(briefing(), indent)
    longer = documents.set_text(deck, {BODY: "Grow abroad\nHold all prices\nCut costs"})
    assert bullets(longer) == [(0, "Grow abroad"), (1, "Hold all prices"), (1, "Cut costs")]
    assert "(2 paragraphs became 3)" in longer.notes[0]
    assert bullets(documents.set_text(deck, {BODY: ["Hold prices"]})) == [(1, "Hold prices")]
    assert bullets(documents.set_text(deck, {BODY: []})) == [(0, "")]


def test_one_line_for_a_shape_with_several_paragraphs_is_refused_with_both_mends():
    with pytest.raises(InvalidValue, match=r"has 2 paragraphs.*paragraph 1.*give a list"):
        documents.set_text(briefing(), {BODY: "Grow"})


def test_a_shapes_address_means_its_first_paragraph_beside_that_of_its_second():
    edited = documents.set_text(briefing(), {BODY: "Grow", f"{BODY}, paragraph 2": "Hold"})
    assert bullets(edited) == [(0, "Grow"), (0, "Hold")]


def test_a_match_in_the_first_of_several_paragraphs_has_an_address_of_its_own():
    [match] = documents.find(briefing(), "abroad")
    edited = documents.set_text(briefing(), {match.address: "Grow\nat home"})
    assert bullets(edited) == [(0, "Grow\vat home"), (0, "Hold prices")]


def test_a_list_adds_paragraphs_and_the_other_addresses_mean_the_file_as_it_was():
    new = {"paragraph 2": ["Goods are fresh.", "Delivery takes ten days."], "paragraph 3": "Pay."}
    edited = documents.set_text(agreement(), new)
    clauses = opened(edited).paragraphs[1:4]
    assert [x.text for x in clauses] == ["Goods are fresh.", "Delivery takes ten days.", "Pay."]
    assert {x.style.name for x in clauses} == {"List Number"}
    assert len(documents.diff(agreement(), edited).changes) == 2


def test_both_halves_of_a_split_paragraph_keep_their_formats():
    edited = rewritten(bold("Pay"), " now. See ", LINK, to=["Pay now.", "See our terms"])
    passages = documents.passages(edited, marked=True)
    assert [each.text for each in passages] == ["<1>Pay</1> now.", "See <1>our terms</1>"]


def test_a_range_of_paragraphs_may_get_fewer():
    edited = documents.set_text(document_of("A", "B b", "C", "D"), {"paragraph 1 to 3": "B b b"})
    assert texts(edited) == ["B b b", "D"]


def test_the_copy_of_a_text_box_for_older_programs_follows():
    box = f"<w:pict><w:txbxContent>{paragraph('Old')}</w:txbxContent></w:pict>"
    forms = f'<mc:Choice Requires="wps">{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>'
    both = f"<w:r><mc:AlternateContent>{forms}</mc:AlternateContent></w:r>"
    file = document_of(paragraph(f"<w:r>{box}</w:r>"), paragraph(both))
    edited = documents.set_text(file, {"text box 2": ["New", "More"]})
    assert found(edited, "//w:t/text()") == ["Old", "New", "More", "New", "More"]


def test_tracked_text_can_be_rejected():
    new = {"paragraph 2": "Delivery takes two weeks.", "paragraph 5": ["Give notice.", "Always."]}
    edited = documents.set_text(agreement(), new, track=True)
    assert documents.text(edited) == documents.text(documents.set_text(agreement(), new))
    own = [each for each in documents.revisions(edited) if each.address != "paragraph 13"]
    assert documents.text(documents.reject(edited, own)) == documents.text(agreement())


def test_a_cell_gets_text_that_stays_text_and_formulas_that_quote_the_old_are_named():
    file = holding(A1="Yes", A2="x", B1='=IF(A1="yes",1,0)')
    edited = documents.set_text(file, {"S!A1": "Ja", "S!A2": "", "S!C3": "=1+1"})
    sheet = first_sheet(edited)
    assert [sheet["A1"].value, sheet["A2"].value, sheet["C3"].value] == ["Ja", None, "=1+1"]
    assert sheet["C3"].data_type != "f"
    assert any("formulas at S!B1 have the old words" in each for each in edited.notes)


def test_a_tables_header_renames_its_column():
    def build(book, sheet):
        sheet.add_table("A1:A2", {"data": [[4]], "columns": [{"header": "Cost"}]})
        sheet.write_formula("C1", "=SUM(Table1[Cost])", None, 4)

    sheet = first_sheet(documents.set_text(written(build), {"S!A1": "Kosten"}))
    assert sheet["C1"].value == "=SUM(Table1[Kosten])"


def test_only_the_part_with_the_text_changes():
    edited = documents.set_text(agreement(), {"header": "Public"})
    before, after = parts(agreement()), parts(edited.data)
    assert [name for name in before if before[name] != after[name]] == ["word/header1.xml"]


MERGED = table(["A"], ["<w:tcPr><w:vMerge/></w:tcPr><w:p/>"])


@pytest.mark.parametrize(
    ("file", "new", "error", "words"),
    [
        (agreement, ["paragraph 1"], InvalidValue, "set_text takes"),
        (agreement, {1: "x"}, InvalidValue, "An address is a text"),
        (agreement, {"paragraph 1": 5}, InvalidValue, "must be a string"),
        (agreement, {"paragraph 1": "a\x00"}, InvalidValue, "no control codes"),
        (agreement, {"paragraph 99": "x"}, InvalidValue, "has no 'paragraph 99'"),
        (agreement, {"table 1": "x"}, InvalidValue, "table 1, row 1, cell 1"),
        (agreement, {"paragraph 1": "x", "paragraph 1 to 2": "y"}, InvalidValue, "both give"),
        (agreement, {"paragraph 15": "1+2"}, CannotEdit, "structure of the equation"),
        (briefing, {"slide 3, shape 'Map'": "x"}, InvalidValue, "alternative text"),
        (lambda: document_of(MERGED), {"table 1, row 2, cell 1": "x"}, CannotEdit, "merged"),
        (briefing, {"slide 2, chart, category 9": "x"}, InvalidValue, "chart, category 3"),
        (lambda: holding(A1="a"), {"A1": "x"}, InvalidValue, "as in .Sheet1!A1"),
        (lambda: holding(A1=5), {"S!A1": "x"}, CannotEdit, "Use set_cells"),
        (lambda: holding(A1="a"), {"S!A1:A2": "x"}, InvalidValue, "is a range"),
    ],
)
def test_a_mistake_is_refused_with_its_mend(file, new, error, words):
    with pytest.raises(error, match=words):
        documents.set_text(file(), new)
