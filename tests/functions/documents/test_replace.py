"""`replace` in the runs of documents and decks, with and without tracking."""

import re
from io import BytesIO

import pptx
import pytest

import validator
from documents_by_hand import document_of, field, found, paragraph, run, texts
from functions import documents
from functions.documents import CannotEdit
from functions.documents.editing.notes import noteworthy
from office_files import parts, rewritten, saved

REFORMATTED = '<w:b/><w:rPrChange w:id="1" w:author="Ann"><w:rPr/></w:rPrChange>'
MICRO = '<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>'
HALF = (
    "<m:oMath><m:f><m:num><m:r><m:t>1</m:t></m:r></m:num>"
    "<m:den><m:r><m:t>2</m:t></m:r></m:den></m:f></m:oMath>"
)


def slide_with(text):
    deck = pptx.Presentation()
    title = deck.slides.add_slide(deck.slide_layouts[5]).shapes.title
    title.text = text
    title.text_frame.paragraphs[0].runs[0].font.size = 254_000
    return saved(deck)


@pytest.mark.parametrize("track", [False, True])
def test_several_matches_in_one_run_and_across_runs(track):
    file = document_of(paragraph("ab ab a", "b", " ab"))
    edited = documents.replace(file, {"ab": "x\ty"}, track=track)
    assert documents.text(edited) == "x\ty x\ty x\ty x\ty"


def test_a_tracked_replacement_keeps_the_old_text_for_rejection():
    file = document_of(paragraph("Pay 30 or 3", "0 now"))
    edited = documents.replace(file, {"30": "45"}, track=True)
    assert "".join(found(edited, "//w:r[not(ancestor::w:ins)]/*/text()")) == "Pay 30 or 30 now"
    assert len(found(edited, "//w:del")) == 2


def test_no_revision_id_repeats_when_a_reformatted_run_is_split_twice():
    file = document_of(paragraph(run("one two three four five", REFORMATTED)))
    once = documents.replace(file, {"two": "2"}, track=True)
    twice = documents.replace(once, {"four": "4"}, track=True)
    ids = found(twice, "//@w:id")
    assert len(set(ids)) == len(ids) == 9
    assert found(twice, "//w:ins//w:rPrChange") == []
    assert validator.new_errors(file, twice) == []


def test_a_line_break_on_a_slide_is_an_element_in_the_runs_format():
    edited = documents.replace(slide_with("Tea and malt"), {"and": "&\r\nsome"})
    title = pptx.Presentation(BytesIO(edited.data)).slides[0].shapes.title
    assert title.text == "Tea &\vsome malt"
    assert found(edited, "//a:p/*/a:rPr/@sz", "ppt/slides/slide1.xml") == ["2000"] * 3


@pytest.mark.parametrize("file", [document_of(paragraph("a", "<w:r><w:br/></w:r>", "b")), None])
def test_a_line_break_alone_can_be_replaced(file):
    edited = documents.replace(file or slide_with("a\vb"), {"\n": ", "})
    assert documents.text(edited) == "a, b"
    assert noteworthy(edited.notes) == []


def test_each_word_stays_on_its_side_of_a_link():
    link = f'<w:hyperlink w:anchor="_top">{run("Acme")}</w:hyperlink>'
    edited = documents.replace(document_of(paragraph("Visit ", link)), {"Visit Acme": "See Bolt"})
    assert found(edited, "//w:hyperlink//w:t/text()") == ["Bolt"]


def test_a_symbol_goes_with_its_match():
    edited = documents.replace(document_of(paragraph("5 ", MICRO, "g")), {"\u03bcg": "mg"})
    assert texts(edited) == ["5 mg"]
    assert found(edited, "//w:sym") == []


def test_the_structure_of_an_equation_is_left_and_the_notes_say_so():
    edited = documents.replace(document_of("Pay 1/2", paragraph(HALF)), {"1/2": "half"})
    assert documents.text(edited) == "Pay half\n1/2"
    assert "paragraph 2 was left" in noteworthy(edited.notes)[0]


def test_a_match_that_is_only_the_structure_of_an_equation_is_refused():
    with pytest.raises(CannotEdit, match="each term of an equation"):
        documents.replace(document_of(paragraph(HALF)), {"1/2": "half"})


@pytest.mark.parametrize(
    "content",
    [
        field("DOCPROPERTY Client", "Acme"),
        f'<w:fldSimple w:instr="DOCPROPERTY Client">{run("Acme")}</w:fldSimple>',
        field("DOCPROPERTY Client", field('HYPERLINK "https://example.com"', "Acme")),
    ],
    ids=["in runs", "simple", "round a link"],
)
def test_an_edit_of_a_fields_result_is_noted(content):
    edited = documents.replace(document_of("Terms", paragraph(content)), {"Acme": "Bolt"})
    [note] = noteworthy(edited.notes)
    assert "paragraph 2 (DOCPROPERTY) is a field's result" in note


def test_a_field_is_followed_over_paragraphs():
    content = field("INCLUDETEXT a.docx", "First", "</w:p><w:p>", "Acme")
    edited = documents.replace(document_of(paragraph(content), "Acme"), {"Acme": "Bolt"})
    assert "at paragraph 2 (INCLUDETEXT) is" in noteworthy(edited.notes)[0]


@pytest.mark.parametrize(
    "content",
    [
        field("REF client", "Acme"),
        field('TOC \\o "1-3"', "Acme"),
        field("FORMTEXT", "Acme"),
        field("AUTHOR", "Acme").replace('"begin"', '"begin" w:fldLock="1"'),
        field("AUTHOR", "Ann") + run("Acme"),
    ],
    ids=["reference", "contents", "form", "locked", "after it"],
)
def test_a_field_that_will_keep_the_new_text_gets_no_note(content):
    edited = documents.replace(document_of("Acme", paragraph(content)), {"Acme": "Bolt"})
    assert noteworthy(edited.notes) == []


def test_an_edit_of_a_field_on_a_slide_is_noted():
    opening = '<a:fld id="{B6F15528-21DE-4FAA-801E-634DDDAF4B2B}" type="datetime1">'
    as_field = {"<a:r>": opening, "</a:r>": "</a:fld>"}
    file = rewritten(slide_with("1/2/2025"), "ppt/slides/slide1.xml", as_field)
    assert "is a field" in noteworthy(documents.replace(file, {"2025": "2026"}).notes)[0]


@pytest.mark.parametrize("track", [False, True])
def test_a_match_that_takes_in_a_field_is_noted(track):
    file = document_of(paragraph(run("Due on "), field("DATE", "1 May"), run(" at noon")))
    edited = documents.replace(file, {"on 1 May at noon": "now"}, track=track)
    assert "paragraph 1 (DATE) took in a field's result" in noteworthy(edited.notes)[0]


def test_tracked_edits_get_the_same_ids_whether_or_not_the_file_is_saved_between_them():
    first = documents.replace(document_of("Rent is now due"), {"now ": ""}, track=True)

    def ids_after_editing(file):
        edited = documents.replace(file, {"Rent": "Tax"}, track=True)
        return re.findall(rb'w:id="\d+"', parts(edited.data)["word/document.xml"])

    assert ids_after_editing(first) == ids_after_editing(first.data)
