"""The warnings of what the audience of a deck would not see."""

from io import BytesIO

import pptx
import pytest
from lxml import etree
from PIL import Image
from pptx.dml.color import RGBColor
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.enum.shapes import MSO_SHAPE
from pptx.util import Inches, Pt

from functions import documents
from office_files import rewritten, saved

WHITE, NAVY = RGBColor(255, 255, 255), RGBColor(0, 0, 128)
PLACE = Inches(1), Inches(4), Inches(4), Inches(1)
AROUND = Inches(0.5), Inches(3.5), Inches(5), Inches(2)


class Deck:
    """A deck whose one slide has a title and, at `PLACE`, a text box."""

    def __init__(self):
        self.file = pptx.Presentation()
        self.slide = self.file.slides.add_slide(self.file.slide_layouts[5])
        self.shapes = self.slide.shapes
        self.shapes.title.text = "Results"
        self.box = self.shapes.add_textbox(*PLACE)
        self.box.text = "Sales fell"
        self.box.text_frame.word_wrap = True
        self.font = self.box.text_frame.paragraphs[0].runs[0].font
        self.before = saved(self.file)

    def warnings(self):
        return documents.diff(self.before, saved(self.file)).warnings

    def panel(self, colour, place=AROUND, outline=MSO_SHAPE.RECTANGLE):
        shape = self.shapes.add_shape(outline, *place)
        paint(shape, colour)
        return shape

    def picture(self, opacity=255, place=AROUND):
        Image.new("RGBA", (40, 40), (9, 9, 9, opacity)).save(image := BytesIO(), "PNG")
        return self.shapes.add_picture(image, *place)

    def bring_text_to_front(self):
        self.box.element.getparent().append(self.box.element)


@pytest.fixture
def deck():
    return Deck()


def paint(thing, colour):
    thing.fill.solid()
    thing.fill.fore_color.rgb = colour


def set_opacity(element, percent):
    colour = next(element.iter("{*}srgbClr"))
    etree.SubElement(colour, colour.tag.replace("srgbClr", "alpha"), val=str(percent * 1000))


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda x: setattr(x.font.color, "rgb", WHITE), "white on white"),
        (lambda x: setattr(x.font.color, "theme_color", MSO_THEME_COLOR.BACKGROUND_1), "white"),
        (lambda x: x.font.fill.background(), "transparent"),
        (lambda x: setattr(x.font, "size", Pt(1)), "tiny"),
        (lambda x: setattr(x.box.text_frame.paragraphs[0].font, "size", Pt(1)), "tiny"),
        (lambda x: paint(x.box, RGBColor(0, 0, 0)), "black on black"),
        (lambda x: x.box.element[0][0].set("hidden", "1"), "hidden"),
        (lambda x: setattr(x.box, "left", Inches(11)), "off the slide"),
        (lambda x: setattr(x.box, "top", Inches(-2)), "off the slide"),
        (lambda x: x.panel(WHITE), "covered: 'Rectangle 3'"),
        (lambda x: x.panel(WHITE, (*PLACE[:2], Inches(1.5), Inches(0.4))), "covered"),
        (lambda x: x.shapes.add_shape(MSO_SHAPE.RECTANGLE, *AROUND), "covered"),
        (lambda x: x.picture(), "covered: 'Picture 3'"),
    ],
)
def test_concealed_text_is_one_warning_that_quotes_it(deck, change, reason):
    change(deck)
    [warning] = deck.warnings()
    assert warning.startswith("slide 1, shape 'TextBox 2': ")
    assert "'Sales fell'" in warning
    assert reason in warning


@pytest.mark.parametrize(
    "change",
    [
        lambda x: setattr(x.box, "left", Inches(8)),
        lambda x: setattr(x.box, "height", 0),
        lambda x: x.panel(WHITE, (Inches(3), Inches(4), Inches(2), Inches(1))),
        lambda x: x.panel(WHITE, outline=MSO_SHAPE.FRAME),
        lambda x: x.panel(WHITE).fill.background(),
        lambda x: set_opacity(x.panel(NAVY).element, 30),
        lambda x: x.picture(opacity=0),
        lambda x: x.file.slides.add_slide(x.file.slide_layouts[1]),
    ],
)
def test_what_the_audience_sees_is_no_warning(deck, change):
    change(deck)
    assert deck.warnings() == []


@pytest.mark.parametrize(
    "darken",
    [
        lambda x: paint(x.box, NAVY),
        lambda x: x.panel(NAVY),
        lambda x: x.picture(),
        lambda x: paint(x.slide.background, RGBColor(200, 0, 0)),
        lambda x: paint(x.file.slide_master.background, RGBColor(200, 0, 0)),
        lambda x: x.slide.slide_layout.shapes._spTree.append(x.panel(NAVY).element),
    ],
)
def test_white_text_shows_on_something_dark(deck, darken):
    deck.font.color.rgb = WHITE
    darken(deck)
    deck.bring_text_to_front()
    assert deck.warnings() == []


def test_a_background_in_the_colour_of_the_text_is_one_warning(deck):
    paint(deck.file.slide_master.background, RGBColor(0, 0, 0))
    [warning] = deck.warnings()
    assert "'Results' is invisible: it is black on black" in warning
    assert "'Sales fell'" in warning


def test_lines_that_run_past_the_bottom_are_one_warning(deck):
    deck.box.text = "\n".join(f"Point {number}" for number in range(1, 21))
    [warning] = deck.warnings()
    assert "is off the slide" in warning
    assert "'Point 10'" not in warning


def test_a_size_is_inherited_from_the_master(deck):
    after = rewritten(deck.before, "ppt/slideMasters/slideMaster1.xml", {'sz="4400"': 'sz="100"'})
    [warning] = documents.diff(deck.before, after).warnings
    assert "'Results' is tiny" in warning


def test_a_table_style_decides_what_is_behind_a_cell(deck):
    table = deck.shapes.add_table(3, 1, Inches(6), Inches(4), Inches(2), Inches(2)).table
    for index in (0, 2):
        table.cell(index, 0).text = "Total"
        table.cell(index, 0).text_frame.paragraphs[0].runs[0].font.color.rgb = WHITE
    [warning] = deck.warnings()
    assert "row 3, cell 1: The text 'Total' is invisible" in warning


def test_a_group_takes_its_members_with_it(deck):
    group = deck.shapes.add_group_shape([deck.panel(WHITE, (Inches(6), 0, Inches(1), Inches(1)))])
    assert deck.warnings() == []
    group.left, group.top, group.width, group.height = AROUND
    [warning] = deck.warnings()
    assert "'Sales fell' is covered" in warning


def test_a_picture_can_be_cropped_away(deck):
    picture = deck.picture(place=(Inches(6), Inches(4), Inches(1), Inches(1)))
    picture.crop_left = 1.0
    [warning] = deck.warnings()
    assert "The picture 'Picture 3' is invisible" in warning


def test_a_hidden_slide_is_a_warning_only_once(deck):
    deck.slide.element.set("show", "0")
    [warning] = deck.warnings()
    assert warning.startswith("slide 1: The slide 'Results Sales fell' is hidden")
    deck.file.slides.add_slide(deck.file.slide_layouts[6])
    edited = documents.replace(before := saved(deck.file), {"fell": "rose a very great deal"})
    assert documents.diff(before, documents.move_slide(edited, 1, 2)).warnings == []
