from io import BytesIO
from itertools import pairwise

import docx
import pytest
from docx.enum.section import WD_ORIENT
from docx.enum.style import WD_STYLE_TYPE
from docx.shared import Pt

import validator
from checked import introduced
from clauses import bookmarked, clause, contract_of, lines
from documents_by_hand import field, found
from functions import documents
from office_files import saved
from rich_files import agreement, briefing, picture


def written(*texts, style=None):
    document = docx.Document()
    for text in texts:
        document.add_paragraph(text, style=style)
    return document


def new_pages(file):
    paragraphs = docx.Document(BytesIO(file.data)).paragraphs
    return [
        each.text
        for previous, each in pairwise(paragraphs)
        if each.paragraph_format.page_break_before or previous._p.xpath("w:pPr/w:sectPr")
    ]


def test_an_annex_starts_a_page_and_keeps_its_numbers_and_typed_references():
    contract = saved(written("Goods", "Fees", "See clause 2.", style="List Number"))
    annex = saved(written("Scope", "Hours", "Under clause 2.", style="List Number"))
    own, added = (
        ["1. Goods", "2. Fees", "3. See clause 2."],
        ["1. Scope", "2. Hours", "3. Under clause 2."],
    )

    joined = documents.insert_document(contract, annex)
    assert (lines(joined), new_pages(joined), joined.notes) == ([*own, *added], ["Scope"], [])

    inside = documents.insert_document(contract, annex, after="paragraph 1")
    assert (lines(inside), new_pages(inside)) == ([own[0], *added, *own[1:]], [])


def test_letters_joined_in_an_empty_document_start_on_its_first_page():
    joined = saved(written())
    for name in ("Ada", "Ben"):
        joined = documents.insert_document(joined, saved(written(name)))
    assert (len(found(joined, "//w:p")), new_pages(joined)) == (2, ["Ben"])


def test_cross_references_lead_to_the_sources_own_targets():
    split = field("REF _RefPay \\r \\h", "2").replace("_RefP", "_Ref</w:instrText><w:instrText>P")
    contract = contract_of(clause(1, bookmarked("_RefPay", "Pay")))
    annex = contract_of(clause(1, "See ", split), clause(1, bookmarked("_RefPay", "Rates")))

    joined = documents.update_references(documents.insert_document(contract, annex))

    assert lines(joined) == ["1. Pay", "1. See 2", "2. Rates"]
    assert found(joined, "//w:bookmarkStart/@w:name") == ["_RefPay", "_RefPay_2"]


def test_pictures_notes_comments_and_missing_styles_come_along():
    annex = written("Rates")
    annex.styles.add_style("Rate", WD_STYLE_TYPE.PARAGRAPH).font.bold = True
    annex.paragraphs[0].style = "Rate"
    annex.add_comment(annex.paragraphs[0].runs, "Too high?", author="Reviewer")
    annex.add_picture(BytesIO(picture("red")))
    joined = saved(written("Cover"))
    for source in (saved(annex), agreement(), saved(annex), agreement()):
        joined = documents.insert_document(joined, source)

    result = docx.Document(BytesIO(joined.data))
    assert [x.style.font.bold for x in result.paragraphs if x.text == "Rates"] == [True, True]
    assert [x.text for x in result.comments].count("Too high?") == 2
    notes = found(joined, "//w:footnoteReference/@w:id")
    assert len(set(notes)) == 2 * len(found(agreement(), "//w:footnoteReference")) > 0
    assert not introduced(agreement(), joined)
    assert not validator.new_errors(agreement(), joined)


def test_the_notes_name_what_the_source_could_not_keep():
    annex = written("Wide")
    annex.styles["Normal"].font.name = "Courier New"
    annex.sections[0].header.paragraphs[0].text = "Annex A"
    wide = annex.add_section()
    wide.orientation, wide.page_width = WD_ORIENT.LANDSCAPE, wide.page_height
    annex.add_paragraph("Wider")

    joined = documents.insert_document(saved(written("Terms")), saved(annex), after="paragraph 1")

    assert (len(found(joined, "//w:sectPr")), new_pages(joined)) == (1, ["Wider"])
    for words in ("page size", "headers and footers", "section breaks", "'Normal'"):
        assert words in " ".join(joined.notes)


def test_an_appended_document_keeps_its_pages_and_its_look():
    contract, annex = written("Terms"), written("Wide")
    contract.sections[0].footer.paragraphs[0].text = "Contract"
    annex.add_heading("Rates")
    annex.styles.element.xpath("w:docDefaults//w:sz")[0].val = Pt(8)
    annex.styles.element.xpath("w:docDefaults//w:spacing")[0].line = Pt(12)
    wide = annex.sections[0]
    wide.orientation, wide.page_width = WD_ORIENT.LANDSCAPE, wide.page_height
    wide.header.paragraphs[0].text = "Annex A"

    once = documents.insert_document(saved(contract), saved(annex))
    twice = documents.insert_document(once, saved(annex))

    result = docx.Document(BytesIO(twice.data))
    assert [
        (x.orientation, x.header.paragraphs[0].text, x.footer.paragraphs[0].text)
        for x in result.sections
    ] == [(WD_ORIENT.PORTRAIT, "", "Contract"), *[(WD_ORIENT.LANDSCAPE, "Annex A", "")] * 2]
    terms, text, heading = (each.style for each in result.paragraphs[:3])
    assert (terms.font.size, text.font.size, heading.base_style) == (None, Pt(8), text)
    assert text.element.xpath("w:pPr/w:spacing/@w:lineRule") == ["auto"]
    assert heading.element.xpath("w:pPr/w:outlineLvl/@w:val") == ["0"]
    assert len(docx.Document(BytesIO(twice.data)).styles) == len(
        docx.Document(BytesIO(once.data)).styles
    )
    assert not introduced(saved(contract), twice)


def test_letters_from_one_template_gain_no_styles():
    letter = written("Dear Ada", style="Heading 1")
    joined = documents.insert_document(saved(letter), saved(letter))
    assert len(docx.Document(BytesIO(joined.data)).styles) == len(letter.styles)


def test_an_inserted_control_does_not_show_the_destinations_data():
    binding = '<w:sdtPr><w:dataBinding w:xpath="/a/b" w:storeItemID="{1}"/></w:sdtPr>'
    control = f"<w:sdt>{binding}<w:sdtContent>{clause(1, 'Ada')}</w:sdtContent></w:sdt>"
    joined = documents.insert_document(saved(written("Terms")), contract_of(control))
    assert found(joined, "//w:sdt//w:t/text()") == ["Ada"]
    assert not found(joined, "//w:dataBinding")
    assert "no longer bound" in " ".join(joined.notes)


def test_tables_are_kept_apart():
    document = docx.Document()
    document.add_table(1, 1)
    joined = documents.insert_document(saved(document), saved(document), after="table 1")
    assert found(joined, "//w:tbl/following-sibling::*[1][self::w:p]/following-sibling::w:tbl")


def test_a_tracked_insertion_can_be_rejected_or_accepted():
    contract = saved(written("Goods", style="List Number"))
    annex = saved(written("Scope", style="List Number"))
    tracked = documents.insert_document(contract, annex, track=True)
    assert lines(documents.reject(tracked)) == ["1. Goods"]
    assert lines(documents.accept(tracked)) == ["1. Goods", "1. Scope"]
    with pytest.raises(documents.CannotEdit, match=r"accept\(source\)"):
        documents.insert_document(contract, tracked, track=True)


def test_a_deck_is_refused_with_the_helper_that_joins_decks():
    with pytest.raises(documents.CannotEdit, match="copy_slide"):
        documents.insert_document(agreement(), briefing())
