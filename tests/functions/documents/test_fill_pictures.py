"""Images as the values of a template."""

from io import BytesIO

import docx
import openpyxl
import pptx
import pytest
from docx.shared import Cm, Inches
from PIL import Image

import validator
from documents_by_hand import document_of, field, found, opened, paragraph, table, texts
from functions import documents
from functions.documents import CannotEdit
from office_files import parts, saved
from ontology.errors import InvalidValue


def png(width, height, colour="red", **options):
    Image.new("RGB", (width, height), colour).save(buffer := BytesIO(), "png", **options)
    return buffer.getvalue()


LOGO = png(192, 96)


def sizes(edited):
    return [(each.width, each.height) for each in opened(edited).inline_shapes]


def deck_with(text):
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    box = slide.shapes.add_textbox(Inches(1), Inches(1), Inches(2), Inches(2))
    box.text_frame.text = text
    return deck, slide


@pytest.mark.parametrize(
    ("template", "image", "size"),
    [
        ("{{ x }}", LOGO, (Inches(2), Inches(1))),
        ("{{ x }}", BytesIO(LOGO), (Inches(2), Inches(1))),
        ("{{ x }}", Image.new("P", (96, 96)), (Inches(1), Inches(1))),
        ("{{ x }}", png(3000, 100), (Inches(6), Inches(0.2))),
        (table(["{{ x }}"]), LOGO, ((1500 - 216) * 635, (1500 - 216) * 635 // 2)),
        ("{{ x|width('4cm') }}", LOGO, (Cm(4), Cm(2))),
        ("{{ x|height('2in') }}", LOGO, (Inches(4), Inches(2))),
        ("{% macro m(a) %}[{{ a }}]{% endmacro %}{{ m(x) }}", LOGO, (Inches(2), Inches(1))),
    ],
    ids=["bytes", "file", "Pillow", "too wide", "in a cell", "width", "height", "from a macro"],
)
def test_an_image_becomes_a_picture_that_fits(template, image, size):
    assert sizes(documents.fill(document_of(template), {"x": image})) == [size]


def test_a_tall_picture_fits_the_page():
    [(_, height)] = sizes(documents.fill(document_of("{{ x }}"), {"x": png(100, 3000)}))
    assert Inches(8) < height <= Inches(9)


def test_pictures_in_loops_and_headers_are_valid_and_stored_once():
    start = docx.Document()
    start.sections[0].header.paragraphs[0].text = "{{ logo }}"
    start.add_picture(BytesIO(png(9, 9, "grey")), Inches(1))._inline.docPr.set(
        "descr", "{{ logo }}"
    )
    loop = ("{%p for x in xs %}", "a {{ x|width('1cm') }} b", "{%p endfor %}")
    template = document_of(*loop, start=start)
    edited = documents.fill(template, {"logo": LOGO, "xs": [LOGO, None, png(5, 5, "blue")]})
    assert texts(edited) == ["", "a  b", "a  b", "a  b"]
    assert sizes(edited) == [(Inches(1), Inches(1)), (Cm(1), Cm(0.5)), (Cm(1), Cm(1))]
    assert len([each for each in parts(edited.data) if "/media/" in each]) == 2
    assert found(edited, "//a:srcRect/@l") == ["25000"]
    assert documents.check(edited) == []
    assert documents.diff(template, edited).losses == []
    assert validator.new_errors(template, edited) == []


def test_a_shape_on_a_slide_becomes_the_picture():
    deck, slide = deck_with("{{ x }}")
    slide.shapes.title.text = "{%slide for x in xs %}Logo"
    slide.placeholders[1].text = "{{ x }}"
    edited = documents.fill(template := saved(deck), {"xs": [LOGO, png(50, 100, "blue")]})
    first, second = (each.shapes for each in pptx.Presentation(BytesIO(edited.data)).slides)
    frames = [(x.left, x.top, x.width, x.height) for x in (first[2], second[2])]
    assert frames == [tuple(map(Inches, x)) for x in ((1, 1.5, 2, 1), (1.5, 1, 1, 2))]
    assert first[1].image.blob == LOGO
    assert first[1].width == slide.placeholders[1].width
    assert validator.new_errors(template, edited) == []


def test_a_shape_that_becomes_its_picture_is_no_loss():
    template = saved(deck_with("{{ x }}")[0])
    assert documents.diff(template, documents.fill(template, {"x": LOGO})).losses == []


def test_a_picture_can_be_replaced_as_a_tracked_change():
    document = docx.Document()
    document.add_picture(BytesIO(LOGO))
    edited = documents.replace_picture(saved(document), "Picture 1", png(4, 4), track=True)
    assert [each.kind for each in documents.revisions(edited)] == ["deletion", "insertion"]


@pytest.mark.parametrize(
    "tag",
    [
        "{{ x }}",
        "{{ 'a' ~ x }}",
        "{{ x|upper }}",
        "{{ '%s' % x }}",
        "{{ [x] }}",
        "{{ [x]|join }}",
        "{{ {'a': x} }}",
    ],
)
def test_bytes_are_never_written_as_text(tag):
    with pytest.raises(InvalidValue, match=r"paragraph 1, at .*bytes"):
        documents.fill(document_of(tag), {"x": b"plain"})


def test_bytes_can_still_be_decoded():
    assert texts(documents.fill(document_of("{{ x.decode() ~ 1 }}"), {"x": b"a"})) == ["a1"]


def test_a_width_needs_its_unit():
    with pytest.raises(InvalidValue, match="such as '4cm'"):
        documents.fill(document_of("{{ x|width(40) }}"), {"x": LOGO})


@pytest.mark.parametrize(
    "template",
    [
        lambda: saved(deck_with("Logo: {{ x }}")[0]),
        lambda: document_of(paragraph(field('HYPERLINK "{{ x }}"', "link"))),
    ],
    ids=["among a slide's words", "in a field's code"],
)
def test_a_picture_is_refused_where_none_can_be(template):
    with pytest.raises((CannotEdit, InvalidValue), match="picture.* cannot"):
        documents.fill(template(), {"x": LOGO})


@pytest.mark.parametrize("text", ["{{ x }}", "Logo: {{ x }}"])
def test_a_cell_of_a_workbook_takes_no_picture(text):
    workbook = openpyxl.Workbook()
    workbook.active["A1"] = text
    with pytest.raises(InvalidValue, match="Sheet!A1.*alternative text"):
        documents.fill(saved(workbook), {"x": LOGO})
