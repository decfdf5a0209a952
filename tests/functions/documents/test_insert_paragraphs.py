"""`insert_paragraphs` adds text that looks like its neighbours."""

from io import BytesIO

import pptx
import pytest

import validator
from clauses import (
    animated_briefing,
    bookmarked,
    clause,
    contract_of,
    lines,
    styled,
    styles,
    supply_contract,
)
from documents_by_hand import control, found, opened, paragraph, rows, run, texts
from functions import documents
from functions.documents import CannotEdit, insert_paragraphs
from office_files import parts
from ontology.errors import InvalidValue
from rich_files import agreement, briefing

BODY = "slide 1, shape 'Content Placeholder 2'"
SECTION = '<w:sectPr><w:pgSz w:w="16838" w:h="11906"/></w:sectPr>'


def two_clauses():
    return contract_of(clause(1, "Goods"), "We sell tea.", clause(1, "Fees"), "You pay.")


def bullets(file):
    shape = pptx.Presentation(BytesIO(file.data)).slides[0].placeholders[1]
    return [(each.level, each.text) for each in shape.text_frame.paragraphs]


def test_a_new_clause_takes_its_style_and_number_and_is_one_change():
    edited = insert_paragraphs(agreement(), "Risk passes on delivery.", after="paragraph 2")
    assert opened(edited).paragraphs[2].style.name == "List Number"
    assert lines(edited)[2:4] == ["2. Risk passes on delivery.", "3. Payment is due monthly."]
    assert str(documents.diff(agreement(), edited)) == (
        "paragraph 3: nothing -> 'Risk passes on delivery.' (after 'Delivery takes ten days.')"
    )
    changed = {name for name, x in parts(edited.data).items() if parts(agreement())[name] != x}
    assert changed == {"word/document.xml"}


def test_the_usual_format_is_not_that_of_a_lead_in_a_link_or_a_revision():
    revised = '<w:i/><w:rPrChange w:id="7" w:author="Ann"><w:rPr/></w:rPrChange>'
    mark = '<w:rPr><w:ins w:id="8" w:author="Ann"/></w:rPr>'
    model = paragraph(
        f'<w:pPr><w:pageBreakBefore/><w:jc w:val="both"/>{mark}</w:pPr>',
        bookmarked("Cap", run("Limitation of liability. ", '<w:b/><w:sz w:val="18"/>')),
        run("None", '<w:sz w:val="18"/>'),
        f'<w:hyperlink w:anchor="Cap">{run("as set out above", "<w:u/>")}</w:hyperlink>',
        run("in any case whatever", revised),
    )
    (new,) = found(insert_paragraphs(contract_of(model), "New"), "//w:p[2]")
    names = [each.tag.rpartition("}")[2] for each in new.iterdescendants()]
    assert names == ["pPr", "jc", "rPr", "r", "rPr", "sz", "t"]


@pytest.mark.parametrize(
    "arguments",
    [
        {"before": "paragraph 3"},
        {"after": "paragraph 2", "style": ["heading1", None]},
        {"after": "paragraph 2", "style": ["paragraph 1", "NORMAL"]},
    ],
)
def test_a_heading_and_its_text_in_one_call(arguments):
    edited = insert_paragraphs(two_clauses(), ["Audit", "We may look at it."], **arguments)
    assert lines(edited)[2:5] == ["2. Audit", "We may look at it.", "3. Fees"]
    assert styles(edited)[2:4] == ["Heading1", ""]


def test_a_heading_and_its_text_in_two_calls():
    edited = insert_paragraphs(two_clauses(), "Audit", after="paragraph 2", style="Heading 1")
    edited = insert_paragraphs(edited, "We may look", after="paragraph 3")
    assert lines(edited)[2:5] == ["2. Audit", "We may look", "3. Fees"]


def test_text_beside_a_heading_is_body_text():
    under = insert_paragraphs(supply_contract(), "Prices are in pounds.", after="paragraph 7")
    assert "2.1 Prices are in pounds." in lines(under)
    above = insert_paragraphs(supply_contract(), "It is black tea.", before="paragraph 7")
    assert "1.2 It is black tea." in lines(above)


def test_clauses_in_a_heading_style_pass_that_style_on():
    file = contract_of(styled("Heading2", "We sell you tea."), "A remark.")
    edited = insert_paragraphs(file, "You pay us for it.", after="paragraph 1")
    assert styles(edited) == ["Heading2", "Heading2", ""]


def test_coming_between_a_clause_and_its_parts_gets_a_note():
    edited = insert_paragraphs(supply_contract(), "Prices are firm.", after="paragraph 8")
    assert "pass after='paragraph 10'" in edited.notes[0]
    edited = insert_paragraphs(supply_contract(), "Prices are firm.", after="paragraph 6")
    assert not any("What was under" in each for each in edited.notes)


def test_one_heading_style_for_a_title_and_a_sentence_gets_a_note():
    edited = insert_paragraphs(two_clauses(), ["Audit", "We may look at it."], style="Heading 1")
    assert "style=['Heading 1', None]" in edited.notes[0]


def test_a_newline_starts_a_paragraph_and_a_vertical_tab_breaks_a_line():
    edited = insert_paragraphs(contract_of(paragraph()), "One\r\n\r\nTwo\vThree")
    assert texts(edited) == ["One", "Two\nThree"]


def test_typed_numbers():
    doubled = insert_paragraphs(two_clauses(), "2. Audit", before="paragraph 3")
    assert lines(doubled)[2] == "2. Audit"
    other = insert_paragraphs(two_clauses(), "7. Audit", before="paragraph 3")
    assert "starts with a number of its own" in other.notes[0]
    by_hand = insert_paragraphs(contract_of("1. We sell.", "2. You pay."), "x", after="paragraph 1")
    assert "The number 1. at paragraph 1 is typed by hand" in by_hand.notes[0]


def test_new_text_stays_in_its_neighbours_section():
    file = contract_of(paragraph(f"<w:pPr>{SECTION}</w:pPr>", "Wide"), "Upright")
    edited = insert_paragraphs(file, "Also wide", after="paragraph 1")
    assert found(edited, "//w:p[.//w:sectPr]//w:t/text()") == ["Also wide"]


def test_new_text_stays_out_of_a_bookmark_and_a_plain_control():
    file = contract_of(
        bookmarked("Goods", paragraph("One")), control("<w:text/>", paragraph("Two"))
    )
    edited = insert_paragraphs(file, "After", after="paragraph 2")
    edited = insert_paragraphs(edited, "Before", before="paragraph 1")
    names = [each.tag.rpartition("}")[2] for each in found(edited, "//w:body/*")]
    assert names == ["p", "bookmarkStart", "p", "bookmarkEnd", "sdt", "p", "sectPr"]


def test_every_kind_of_place_in_a_document():
    edited = agreement()
    for address in ("table 1, row 2, cell 1", "table 1", "header", "text box 1"):
        edited = insert_paragraphs(edited, "Added", after=address)
    edited = insert_paragraphs(edited, "First", before="footnotes, footnote 1")
    assert rows(edited)[1] == ["Tea\nAdded", "12"]
    assert texts(edited)[6] == "Added"
    assert found(edited, "//w:txbxContent//w:t/text()") == ["In a box", "Added"]
    assert opened(edited).sections[0].header.paragraphs[1].text == "Added"
    assert found(edited, "//w:t/text()", "word/footnotes.xml") == ["First", "At the usual rate."]
    assert documents.check(edited) == []
    edited = documents.delete(edited, ["comments", "table 1, row 1, cell 1", "paragraph 8 to 12"])
    assert validator.new_errors(agreement(), edited) == []


def test_bullets_cells_and_notes_of_a_deck():
    edited = insert_paragraphs(briefing(), "Hire", after=f"{BODY}, paragraph 1")
    edited = insert_paragraphs(edited, ["Two", "Three"], after=BODY, style=["level 2", None])
    edited = insert_paragraphs(edited, "Smile", after="slide 2, notes")
    edited = insert_paragraphs(
        edited, "a", before="slide 4, shape 'Table 2', table 1, row 2, cell 1"
    )
    assert bullets(edited)[1:] == [(0, "Hire"), (0, "Hold prices"), (1, "Two"), (1, "Three")]
    slides = pptx.Presentation(BytesIO(edited.data)).slides
    assert slides[1].notes_slide.notes_text_frame.text == "Smile"
    assert slides[3].shapes[1].table.cell(1, 0).text == "a\nRent"
    edited = documents.delete(edited, ["slide 1, notes", "slide 2, chart", "slide 3, shape 'Map'"])
    assert validator.new_errors(briefing(), edited) == []


def test_an_animation_stays_with_its_bullet():
    edited = insert_paragraphs(animated_briefing(), "Hire", before=BODY)
    assert found(edited, "//p:pRg/@*", "ppt/slides/slide1.xml") == ["2", "2"]
    assert "has no animation" in edited.notes[0]


@pytest.mark.parametrize(
    ("file", "arguments", "error", "words"),
    [
        (agreement, {"style": "Headnig 1"}, InvalidValue, "Did you mean 'heading 1'"),
        (agreement, {"style": ["Normal", None]}, InvalidValue, "2 styles for 1 text"),
        (agreement, {"after": "paragraph 1", "before": "paragraph 2"}, InvalidValue, "not both"),
        (agreement, {"after": "table 1, row 1"}, CannotEdit, "insert_rows"),
        (agreement, {"texts": [3]}, InvalidValue, "3 is neither"),
        (agreement, {"texts": "a\0"}, InvalidValue, "no Office file can hold"),
        (supply_contract, {"after": "paragraph 3"}, CannotEdit, "inside a TOC field"),
        (briefing, {}, InvalidValue, "no end to add to"),
        (briefing, {"after": "slide 1"}, CannotEdit, "add_slide"),
        (briefing, {"after": BODY, "style": "Normal"}, InvalidValue, "level 2"),
    ],
)
def test_mistakes_say_what_to_do(file, arguments, error, words):
    with pytest.raises(error, match=words):
        insert_paragraphs(file(), **{"texts": "New"} | arguments)


@pytest.mark.parametrize(
    ("lead_in", "rest", "text", "bold"),
    [
        ("Payment. ", "You pay.", "Data protection. Each party complies.", "Data protection."),
        ("Payment", ": you pay.", "Audit: we may look.", "Audit"),
        ("Payment \u2013", " you pay.", "Set-off - none is allowed.", "Set-off -"),
        ("Payment. ", "You pay.", "Audit: we may look.", ""),
        ("Payment. ", "You pay.", "We may look.", ""),
        ("Payment. ", "You pay.", "Mr. Li may look.", ""),
        ("Payment. ", "You pay.", "We may look at all of the books. You help.", ""),
        ("Acme", " pays.", "Audit. We may look.", ""),
    ],
)
def test_an_opening_phrase_is_emphasised_like_the_neighbours(lead_in, rest, text, bold):
    file = contract_of(paragraph(run(lead_in, "<w:b/>"), run(rest)))
    for new in opened(insert_paragraphs(file, ["Plain words.", text])).paragraphs[2:]:
        assert (new.text, "".join(x.text for x in new.runs if x.bold)) == (text, bold)


def test_a_lead_in_on_a_slide_is_matched_after_a_text_that_has_none():
    deck = pptx.Presentation()
    bullet = deck.slides.add_slide(deck.slide_layouts[1]).placeholders[1].text_frame.paragraphs[0]
    bullet.add_run().text, bullet.add_run().text = "Cost:", " low"
    bullet.runs[0].font.bold = True
    deck.save(file := BytesIO())
    edited = insert_paragraphs(file, ["Plain", "Risk: high"], after=BODY)
    new = pptx.Presentation(BytesIO(edited.data)).slides[0].placeholders[1].text_frame.paragraphs
    runs = [(x.text, x.font.bold) for each in new[1:] for x in each.runs]
    assert runs == [("Plain", None), ("Risk:", True), (" high", None)]
