"""Which pictures `replace_picture` finds, and what is said when an image is cropped."""

from io import BytesIO

import docx
import pptx
import pytest
from PIL import Image

from documents_by_hand import document_of, found, paragraph
from functions import documents
from functions.documents import CannotEdit
from ontology.errors import InvalidValue


def png(width, height):
    Image.new("RGB", (width, height), "red").save(data := BytesIO(), "PNG")
    return data


def saved(file):
    file.save(data := BytesIO())
    return data.getvalue()


def letterhead():
    document = docx.Document()
    run = document.sections[0].header.paragraphs[0].add_run()
    run.add_picture(png(30, 10))
    run.add_picture(png(30, 10))
    return saved(document)


def crops(edited):
    return [dict(each.attrib) for each in found(edited, "//*[local-name()='srcRect']", HEADER)]


HEADER, SECOND = "word/header1.xml", "header, paragraph 1, picture 2"


def test_a_crop_of_more_than_a_sliver_is_warned_of_with_the_mend():
    (note,) = documents.replace_picture(letterhead(), SECOND, png(8, 8)).notes
    assert "loses 67% of the image's height" in note
    assert "crop=False" in note
    assert documents.replace_picture(letterhead(), SECOND, png(31, 10)).notes == []


def test_without_cropping_the_image_is_whole_and_the_warning_is_withdrawn():
    cropped = documents.replace_picture(letterhead(), SECOND, png(8, 8))
    assert cropped.notes[0] in documents.set_text(cropped, {"header, paragraph 1": "Acme"}).notes
    whole = documents.replace_picture(cropped, SECOND, png(8, 8), crop=False)
    assert crops(whole) == [{"l": "-100000", "r": "-100000"}]
    assert whole.notes == []
    fitted = "picture fitted inside its frame, filling 33% of its width"
    assert fitted in str(documents.diff(letterhead(), whole))


@pytest.mark.parametrize(
    ("name", "where", "count"),
    [(SECOND, None, 1), (SECOND, "header", 1), ("Picture 2", SECOND, 1), ("header", None, 2)],
)
def test_an_address_is_taken_as_the_name_or_as_where(name, where, count):
    assert len(crops(documents.replace_picture(letterhead(), name, png(8, 8), where))) == count


def test_a_place_without_the_picture_is_refused_with_those_that_exist():
    with pytest.raises(InvalidValue, match="It has: Picture 1, Picture 2"):
        documents.replace_picture(letterhead(), "Logo", png(8, 8))
    with pytest.raises(InvalidValue, match="body has no picture"):
        documents.replace_picture(letterhead(), SECOND, png(8, 8), where="body")


def with_old_picture(holder):
    document = docx.Document()
    id, _ = document.part.get_or_add_image(png(30, 10))
    names = (
        'xmlns:v="urn:schemas-microsoft-com:vml" '
        'xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"'
    )
    shape = f'<v:shape {names} style="width:1in;height:36pt"><v:imagedata r:id="{id}"/></v:shape>'
    return document_of(paragraph(f"<w:r><w:{holder}>{shape}</w:{holder}></w:r>"), start=document)


def test_a_picture_in_the_older_markup_is_replaced():
    image = png(8, 8)
    edited = documents.replace_picture(with_old_picture("pict"), "paragraph 1, picture 1", image)
    assert found(edited, "//@croptop") == ["16384f"]
    parts = docx.Document(BytesIO(edited.data)).part.related_parts
    assert parts[found(edited, "//@*[local-name()='id']")[0]].blob == image.getvalue()


def test_the_picture_of_an_embedded_object_is_refused():
    with pytest.raises(CannotEdit, match="embedded object"):
        documents.replace_picture(with_old_picture("object"), "paragraph 1, picture 1", png(8, 8))


def test_add_slide_and_fill_warn_of_a_crop_too():
    deck = pptx.Presentation()
    added = documents.add_slide(saved(deck), "Picture with Caption", {"picture": png(40, 10)})
    assert any("loses 67% of the image's width" in each for each in added.notes)
    picture = deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_picture(png(30, 10), 0, 0)
    picture._element.nvPicPr.cNvPr.set("descr", "{{ logo }}")
    assert "crop=False" in documents.fill(saved(deck), {"logo": png(8, 8)}).notes[0]
