"""Copying, moving and deleting slides, and replacing pictures."""

from base64 import b64decode

import docx
import pptx
import pytest

import validator
from decks import MAIN, deck_of, png, slides_in, with_sections
from documents_by_hand import RELATIONSHIPS, XMLNS, found
from functions import documents
from functions.documents import CannotEdit
from office_files import parts, rewritten, saved
from ontology.errors import InvalidValue

SLIDE = "ppt/slides/slide1.xml"


def test_a_copy_keeps_its_links_to_places():
    deck = deck_of("Note")
    deck.slides[0].shapes.title.text_frame.paragraphs[0].runs[0].hyperlink.address = "#_ftn1"
    file = rewritten(
        saved(deck), "ppt/slides/_rels/slide1.xml.rels", {' TargetMode="External"': ""}
    )
    edited = documents.copy_slide(file, 1)
    assert "#_ftn1" in found(edited, "//@Target", "ppt/slides/_rels/slide2.xml.rels")


def test_a_copy_never_gets_an_id_that_is_too_high():
    file = rewritten(saved(deck_of("A", "B")), MAIN, {'id="257"': 'id="2147483647"'})
    assert found(documents.copy_slide(file, 1), "//p:sldId/@id", MAIN) == [
        "256",
        "257",
        "2147483647",
    ]


def test_sections_follow_a_copy_a_move_and_a_deletion():
    deck = with_sections(deck_of("A", "B"), one=[256], two=[257])
    edited = documents.delete_slide(documents.copy_slide(saved(deck), 1, to=3), 2)
    assert found(edited, "//*[@name = 'one']//@id", MAIN) == ["256"]
    assert found(edited, "//*[@name = 'two']//@id", MAIN) == ["258"]


def test_a_deleted_slide_leaves_the_file_whatever_listed_it():
    deck = deck_of("Secret", "Public")
    secret = deck.slides[0]
    deck.slides[1].part.relate_to(secret.part, f"{RELATIONSHIPS}/slide")
    deck.slides[1].part.relate_to(secret.notes_slide.part, f"{RELATIONSHIPS}/notesSlide")
    view = deck.part.part_related_by(f"{RELATIONSHIPS}/viewProps")
    id = view.relate_to(secret.part, f"{RELATIONSHIPS}/slide")
    scale = '<p:scale><a:sx n="1" d="1"/><a:sy n="1" d="1"/></p:scale><p:origin x="0" y="0"/>'
    outline = f'<p:cViewPr>{scale}</p:cViewPr><p:sldLst><p:sld r:id="{id}"/></p:sldLst>'
    view._blob = (
        f"<p:viewPr {XMLNS}><p:outlineViewPr>{outline}</p:outlineViewPr></p:viewPr>".encode()
    )
    edited = documents.delete_slide(file := saved(deck), 1)
    assert [name for name, content in parts(edited.data).items() if b"Secret" in content] == []
    assert validator.new_errors(file, edited) == []


def test_a_linked_slide_can_be_deleted_after_the_mend_that_the_refusal_names():
    deck = deck_of("Contents", "Risks")
    link = deck.slides[0].shapes.title.click_action
    link.target_slide = deck.slides[1]
    with pytest.raises(
        CannotEdit, match="slide 1, shape 'Title 1' links to it.*target_slide = None"
    ):
        documents.delete_slide(saved(deck), 2)
    link.target_slide = None
    assert len(slides_in(documents.delete_slide(saved(deck), 2))) == 1


def test_moving_a_slide_to_its_own_place_changes_nothing():
    file = saved(deck_of("A", "B"))
    assert documents.move_slide(file, 2, 2).data == file


@pytest.mark.parametrize("number", [0, 3, True, "1", 1.0, None])
def test_a_wrong_number_is_refused(number):
    with pytest.raises(InvalidValue, match="They are 1 to 2"):
        documents.delete_slide(saved(deck_of("A", "B")), number)


def test_a_picture_is_cropped_to_the_frame_that_its_group_stretches():
    deck = deck_of("A")
    group = deck.slides[0].shapes.add_group_shape()
    group.shapes.add_picture(png(5, 5), 0, 0, 1000, 1000).name = "Logo"
    group.width = 2000
    edited = documents.replace_picture(saved(deck), "Logo", png(8, 8))
    assert slides_in(edited)[0].shapes[1].shapes[0].crop_top == 0.25


def test_a_placeholders_frame_is_its_layouts():
    deck = pptx.Presentation()
    picture = deck.slides.add_slide(deck.slide_layouts[8]).placeholders[1].insert_picture(png(5, 5))
    edited = documents.replace_picture(saved(deck), picture.name, png(8, 8))
    assert slides_in(edited)[0].placeholders[1].crop_top == 0.125


def test_only_the_pictures_in_a_place_are_replaced_and_a_link_goes():
    deck = deck_of("A", "B")
    for slide in deck.slides:
        slide.shapes.add_picture(png(5, 5), 0, 0).name = "Logo"
    id = deck.slides[0].part.relate_to("file:///logo.png", f"{RELATIONSHIPS}/image", True)
    file = rewritten(saved(deck), SLIDE, {"r:embed=": f'r:link="{id}" r:embed='})
    edited = documents.replace_picture(file, "Logo", png(8, 8), where="slide 1")
    assert [each.shapes[1].image.size for each in slides_in(edited)] == [(8, 8), (5, 5)]
    assert found(edited, "//@TargetMode", "ppt/slides/_rels/slide1.xml.rels") == []


def test_a_bound_picture_control_stores_the_new_image():
    document = docx.Document()
    document.add_picture(png(5, 5))
    properties = '<w:showingPlcHdr/><w:dataBinding w:xpath="/*/*[1]"/><w:picture/>'
    wrapped = {
        "<w:p>": f"<w:sdt><w:sdtPr>{properties}</w:sdtPr><w:sdtContent><w:p>",
        "</w:p>": "</w:p></w:sdtContent></w:sdt>",
    }
    file = rewritten(saved(document), "word/document.xml", wrapped)
    edited = documents.replace_picture(file, "Picture 1", image := png(8, 8))
    assert b64decode(found(edited, "string(/*/*[1])", "docProps/core.xml")) == image.getvalue()
    assert found(edited, "//w:showingPlcHdr") == []
