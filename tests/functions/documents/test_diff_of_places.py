"""A diff says where a change is: on which slide or page, and after which paragraph."""

from io import BytesIO

import docx
import pptx
import pypdfium2
import pytest
from PIL import Image

from documents_by_hand import document_of, paragraph, run
from functions import documents
from office_files import saved
from pdfs import pdf
from rich_files import edited_deck


def lines(before, after):
    return [str(each) for each in documents.diff(before, after).changes]


def picture(colour):
    buffer = BytesIO()
    Image.new("RGB", (4, 4), colour).save(buffer, "PNG")
    return buffer


def drawings(*shapes):
    """Return a deck without text, which has a slide for each kind of shape."""
    deck = pptx.Presentation()
    for shape in shapes:
        deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_shape(shape, 0, 0, 900, 900)
    return saved(deck)


def test_slides_without_text_are_recognised_once_they_have_some():
    def add_captions(deck):
        for slide in deck.slides:
            slide.shapes.add_textbox(0, 0, 9, 9).text_frame.text = "Draft"

    before = drawings(1, 9)
    assert lines(before, edited_deck(before, add_captions)) == [
        f"slide {n}, shape 'TextBox 2': shape 'TextBox 2' with the text 'Draft' added"
        for n in (1, 2)
    ]


@pytest.mark.parametrize("number", [1, 2])
def test_a_deleted_slide_is_not_taken_for_an_imported_one(number):
    before = drawings(1, 9)
    after = documents.delete_slide(before, number)
    after = documents.copy_slide(after, 1, source=drawings(7), to=number)
    deleted, added = lines(before, after)
    assert deleted == f"slide {number}: slide {number} deleted, with 1 shape"
    assert added.startswith(f"slide {number}: slide {number} added")


@pytest.fixture(scope="module")
def pitch():
    deck = pptx.Presentation()
    for title in ("Prices", "Thanks"):
        slide = deck.slides.add_slide(deck.slide_layouts[5])
        slide.shapes.title.text = title
        slide.shapes.add_picture(picture("red"), 0, 0)
        slide.notes_slide.notes_text_frame.text = "Smile"
    return saved(deck)


def test_translated_slides_are_the_same_slides(pitch):
    after = documents.replace(pitch, {"Prices": "Preise", "Thanks": "Danke"})
    assert lines(pitch, after) == [
        "slide 1, shape 'Title 1': 'Prices' -> 'Preise'",
        "slide 2, shape 'Title 1': 'Thanks' -> 'Danke'",
    ]


def test_a_shared_picture_is_reported_on_each_slide(pitch):
    after = documents.replace_picture(pitch, "Picture 2", picture("blue").getvalue())
    assert [each.address for each in documents.diff(pitch, after).changes] == [
        f"slide {n}, shape 'Picture 2', picture" for n in (1, 2)
    ]


def test_deleted_notes_are_no_loss_of_shapes(pitch):
    after = documents.delete(pitch, ["slide 1, notes", "slide 2, notes"])
    assert documents.diff(pitch, after).losses == ["2 pages of notes"]


def test_a_rotated_page_is_a_change():
    before, after = pdf("One", "Two"), BytesIO()
    document = pypdfium2.PdfDocument(before)
    document[1].set_rotation(90)
    document.save(after)
    assert lines(before, after.getvalue())[:-1] == ["page 2: rotation 0° -> rotation 90°"]


def test_inserted_paragraphs_say_once_what_text_they_follow():
    document = docx.Document()
    *_, last = map(document.add_paragraph, ("Strategy", "", "We test daily."))
    before = saved(document)
    for text in ("Budget", "It is small."):
        last.insert_paragraph_before(text)
    assert lines(before, saved(document)) == [
        "paragraph 3: nothing -> 'Budget' (after 'Strategy')",
        "paragraph 4: nothing -> 'It is small.'",
    ]


def test_a_filled_field_is_one_line_though_another_was_removed():
    def prompt(id, title):
        settings = f'<w:alias w:val="{title}"/><w:id w:val="{id}"/><w:showingPlcHdr/><w:text/>'
        content = f"<w:sdtContent>{run('Type here')}</w:sdtContent>"
        return paragraph(f"<w:sdt><w:sdtPr>{settings}</w:sdtPr>{content}</w:sdt>")

    before = document_of(prompt(4711, "Name"), prompt(4712, "Website"))
    after = documents.delete(documents.fill_form(before, {"Name": "Ann"}), "paragraph 2")
    filled, *removed = lines(before, after)
    assert filled == "Name (paragraph 1): nothing -> 'Ann'"
    assert "Website" in str(removed)
    assert "4712" not in str(removed)
