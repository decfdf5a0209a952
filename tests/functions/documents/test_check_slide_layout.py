"""What `check` says of text that does not fit, overlaps, and shapes off the slide."""

import re
from io import BytesIO
from pathlib import Path

import pptx
import pytest
from lxml import etree
from PIL import Image
from pptx.enum.shapes import MSO_SHAPE
from pptx.enum.text import MSO_AUTO_SIZE
from pptx.util import Pt

from checked import assert_one_problem, introduced
from functions import documents
from functions.documents.fonts import installed
from functions.documents.fonts.metrics import font_named
from functions.execution.sandbox.backend import SYSTEM_PATHS
from helpers import missing
from office_files import saved

SENTENCE = "Sales in every region grew faster than we had planned. "
BOX = "slide 1, shape 'Box'"
TITLE_AND_BODY, BLANK = 1, 6


@pytest.fixture(autouse=True)
def fonts():
    if any(font_named(name, False, False).stand_in for name in ("Calibri", "Courier New")):
        missing("Calibri and Courier New, or Carlito and Liberation Mono, are not installed")


@pytest.fixture
def no_fonts(monkeypatch):
    monkeypatch.setattr(installed, "FOLDERS", ())
    font_named.cache_clear()
    yield
    font_named.cache_clear()


@pytest.fixture
def deck():
    """Return a deck with one blank slide, of 720 by 540 points."""
    deck = pptx.Presentation()
    deck.slides.add_slide(deck.slide_layouts[BLANK])
    return deck


@pytest.fixture
def shapes(deck):
    return deck.slides[0].shapes


def text_box(shapes, text, place=(100, 100, 200, 60), name="Box", font=None, **body):
    box = shapes.add_textbox(*map(Pt, place))
    box.name, box.text = name, text
    box.text_frame.word_wrap, box.text_frame.auto_size = True, MSO_AUTO_SIZE.NONE
    box.text_frame._txBody.bodyPr.attrib.update(body)
    for run in runs_of(box):
        run.font.name = font
    return box


def runs_of(shape):
    return [run for paragraph in shape.text_frame.paragraphs for run in paragraph.runs]


def card(shapes, *place):
    shape = shapes.add_shape(MSO_SHAPE.RECTANGLE, *map(Pt, place))
    shape.name = "Card"
    return shape


def picture(shapes, *place):
    Image.new("RGB", (4, 4), "grey").save(image := BytesIO(), "PNG")
    shapes.add_picture(image, *map(Pt, place)).name = "Photo"


def table(shapes, text, rows, top=100):
    frame = shapes.add_table(rows, 2, Pt(100), Pt(top), Pt(400), Pt(30 * rows))
    frame.name = "Figures"
    for row in frame.table.rows:
        row.cells[0].text = text
    return frame.table


def bullets(deck, count):
    slide = deck.slides.add_slide(deck.slide_layouts[TITLE_AND_BODY])
    slide.shapes.title.text = "Results"
    slide.placeholders[1].text = "\n".join(["A point"] * count)
    return slide.placeholders[1]


def warnings(deck):
    return [each.message for each in documents.check(saved(deck))]


def number_in(deck, pattern):
    [message] = warnings(deck)
    return int(re.search(pattern, message)[1])


def test_overflow_is_measured_in_the_fonts_own_widths(deck, shapes):
    # Courier's letters are 0.6 em wide, so 17 fill a line. Five lines of 21.6 pt start 3.6 pt down.
    text_box(shapes, " ".join(["abcdefgh abcdefgh"] * 5), font="Courier New")
    assert_one_problem(saved(deck), "warning", BOX, "runs 50 pt past the bottom of its box")


@pytest.mark.parametrize(("letter", "count"), [("i", 0), ("W", 1)])
def test_wide_letters_overflow_where_as_many_narrow_ones_fit(deck, shapes, letter, count):
    text_box(shapes, f"{letter * 5} " * 10)
    assert len(warnings(deck)) == count


def test_each_mend_that_is_advised_is_enough(deck, shapes):
    text = SENTENCE * 2
    box = text_box(shapes, text)
    characters = number_in(deck, r"from 110 to about (\d+) characters")
    size = number_in(deck, r"font size from 18 to (\d+) pt")
    taller = number_in(deck, r"box (\d+) pt taller")

    box.text = text[:characters]
    assert warnings(deck) == []
    box.text = text[: characters + 10]
    assert warnings(deck) != []
    box.text = text
    runs_of(box)[0].font.size = Pt(size)
    assert warnings(deck) == []
    runs_of(box)[0].font.size = Pt(size + 1)
    assert warnings(deck) != []
    runs_of(box)[0].font.size = None
    box.height += Pt(taller)
    assert warnings(deck) == []


def test_a_placeholder_inherits_its_box_size_and_spacing(deck):
    bullets(deck, 7)
    assert warnings(deck) == []
    bullets(deck, 9)
    [message] = warnings(deck)
    assert "Keep 7 of its 9 paragraphs" in message
    assert "shrink the text to fit only when someone edits it" in message


def test_text_that_powerpoint_has_shrunk_is_measured_at_that_size(deck):
    body = bullets(deck, 11).text_frame
    body.auto_size = MSO_AUTO_SIZE.TEXT_TO_FIT_SHAPE
    body._txBody.bodyPr[0].set("fontScale", "77500")
    assert len(warnings(deck)) == 1
    body._txBody.bodyPr[0].set("lnSpcReduction", "20000")
    assert warnings(deck) == []


@pytest.mark.parametrize(
    ("element", "name", "value"),
    [
        ("rPr", "cap", "all"),
        ("rPr", "spc", "300"),
        ("pPr", "marL", "900000"),
        ("bodyPr", "rIns", "900000"),
        ("bodyPr", "wrap", "none"),
    ],
)
def test_formats_that_take_room_count(deck, shapes, element, name, value):
    box = text_box(shapes, "Sales in every region grew faster than planned")
    box.text_frame.paragraphs[0].level = 0
    assert warnings(deck) == []
    box._element.find(f".//{{*}}{element}").set(name, value)
    assert_one_problem(saved(deck), "warning", BOX, "of its box")


@pytest.mark.parametrize(
    ("text", "place", "body"),
    [
        ("a\nb\nc\nd", (100, 100, 200, 60), {"numCol": "2"}),
        (SENTENCE, (100, 20, 30, 500), {"vert": "vert270"}),
        ("One line", (100, 100, 200, 5), {}),
        ("Two\nlines\n\n\n\n", (100, 100, 200, 60), {}),
        ("売上" * 10, (100, 100, 200, 60), {}),
    ],
)
def test_text_that_looks_right_gets_no_warning(deck, shapes, text, place, body):
    text_box(shapes, text, place, **body)
    assert warnings(deck) == []


def test_a_line_break_has_its_own_size(deck, shapes):
    box = text_box(shapes, "\v\v\vSmall")
    assert len(warnings(deck)) == 1
    for each in box._element.iter("{*}br"):
        etree.SubElement(each, each.tag.replace("}br", "}rPr"), sz="600")
    assert warnings(deck) == []


def test_east_asian_text_wraps_without_spaces(deck, shapes):
    text_box(shapes, "売上" * 20)
    assert number_in(deck, r"from 40 to about (\d+) characters") == 20


def test_a_word_that_is_wider_than_its_box(deck, shapes):
    text_box(shapes, "Geschwindigkeitsbegrenzung", (100, 100, 150, 100))
    assert_one_problem(saved(deck), "warning", BOX, "breaks 'Geschwindigkeitsbegrenzung'")


def test_a_box_that_grows_may_do_so_unless_its_edges_show(deck, shapes):
    box = text_box(shapes, SENTENCE, (100, 100, 200, 40))
    box.text_frame.auto_size = MSO_AUTO_SIZE.SHAPE_TO_FIT_TEXT
    assert warnings(deck) == []
    box.fill.solid()
    assert_one_problem(saved(deck), "warning", BOX, "resize the box only when someone edits")


def test_a_group_stretches_a_box_but_not_its_letters(deck, shapes):
    group = shapes.add_group_shape()
    text_box(group.shapes, SENTENCE * 2)
    assert len(warnings(deck)) == 1
    group.width *= 3
    assert warnings(deck) == []


def test_turned_text_is_where_it_is_drawn(deck, shapes):
    box = text_box(shapes, SENTENCE, (100, 20, 450, 30))
    assert warnings(deck) == []
    box.rotation = 90
    assert_one_problem(saved(deck), "warning", BOX, "past the top of the slide")


def test_a_missing_font_is_named(deck, shapes):
    text_box(shapes, SENTENCE * 3, font="Harbour Grotesque")
    assert_one_problem(saved(deck), "warning", BOX, "'Harbour Grotesque' is not installed")


def test_a_missing_font_is_named_though_its_text_fits(deck, shapes):
    text_box(shapes, "Sales", font="Harbour Grotesque")
    problems = documents.check(saved(deck))
    assert problems == []
    assert "Not installed here: 'Harbour Grotesque'" in repr(problems)


def test_text_that_fits_only_if_a_missing_font_is_narrow_gets_a_warning(deck, shapes):
    box = text_box(shapes, "abcdefgh abcdefgh\n" * 2 + "end", (9, 9, 165, 75), font="Harbour")
    assert_one_problem(saved(deck), "warning", BOX, "may not fit")
    before = saved(deck)
    runs_of(box)[-1].text = "End"
    assert introduced(before, saved(deck)) == []


def test_text_is_measured_on_a_machine_with_no_fonts(deck, shapes, no_fonts):
    box = text_box(shapes, "Sales in every région grew faster")
    assert warnings(deck) == []
    box.text = SENTENCE * 2
    assert_one_problem(saved(deck), "warning", BOX, "'Calibri' is not installed")


def test_the_sandbox_may_read_every_folder_of_fonts():
    for folder in installed.FOLDERS:
        assert any(Path(folder).is_relative_to(each) for each in SYSTEM_PATHS), folder


def test_a_picture_may_bleed_a_little_but_not_hang_off_the_slide(deck, shapes):
    picture(shapes, -10, -10, 740, 560)
    picture(shapes, 430, 0, 300, 200)
    assert warnings(deck) == []
    picture(shapes, 620, 300, 300, 200)
    [message] = warnings(deck)
    assert "reaches 200 pt past the right edge of the slide" in message


def test_boxes_may_overlap_as_long_as_their_lines_do_not(deck, shapes):
    box = text_box(shapes, "Short", (100, 100, 500, 60))
    text_box(shapes, "Beside it", (300, 101, 200, 60), name="Note")
    assert warnings(deck) == []
    box.text = SENTENCE
    assert_one_problem(saved(deck), "warning", BOX, "overlaps the shape 'Note'")


def test_a_label_belongs_on_its_card_until_it_runs_off_it(deck, shapes):
    picture(shapes, 0, 0, 720, 130)
    card(shapes, 90, 90, 220, 60)
    box = text_box(shapes, "A label\non a card")
    box.text_frame.auto_size = MSO_AUTO_SIZE.SHAPE_TO_FIT_TEXT
    assert warnings(deck) == []
    box.text = SENTENCE
    assert_one_problem(saved(deck), "warning", BOX, "past the bottom of the shape 'Card'")


@pytest.mark.parametrize("is_in_front", [False, True])
def test_text_that_runs_into_a_picture(deck, shapes, is_in_front):
    if not is_in_front:
        picture(shapes, 400, 90, 200, 200)
    text_box(shapes, SENTENCE, (100, 100, 500, 60))
    if is_in_front:
        picture(shapes, 400, 90, 200, 200)
    assert_one_problem(saved(deck), "warning", BOX, "overlaps the picture 'Photo'")


def test_a_table_whose_rows_grow_past_the_slide(deck, shapes):
    figures = table(shapes, "Short", rows=10)
    assert warnings(deck) == []
    for row in figures.rows:
        row.cells[0].text = "Two\nlines"
    [message] = warnings(deck)
    assert "The table runs 64 pt past the bottom of the slide" in message
    assert "8 of its 10 rows" in message


def test_a_table_that_grows_over_a_note_is_the_one_to_mend(deck, shapes):
    table(shapes, SENTENCE, rows=2)
    text_box(shapes, "Source: accounts", (100, 180, 400, 30))
    [message] = warnings(deck)
    assert message.startswith("The table overlaps the shape 'Box'")


def test_a_heap_of_boxes_is_counted_and_not_listed(deck, shapes):
    for _ in range(30):
        text_box(shapes, "Label")
    *named, rest = warnings(deck)
    assert len(named) == 25
    assert "of its shapes are badly laid out" in rest


def test_an_empty_placeholder(deck):
    deck.slides.add_slide(deck.slide_layouts[TITLE_AND_BODY]).shapes.title.text = "Results"
    address = "slide 2, shape 'Content Placeholder 2'"
    assert_one_problem(saved(deck), "warning", address, "placeholder is empty")


def test_a_plan_warns_only_of_what_got_worse(deck):
    bullets(deck, 14)
    bullets(deck, 6).text += "\nThe end"
    original = saved(deck)

    def warned(edited):
        return [each.address.partition(",")[0] for each in introduced(original, edited)]

    assert warned(documents.replace(original, {"A point": "Un point"})) == []
    assert warned(documents.move_slide(original, 2, 1)) == []
    assert warned(documents.replace(documents.copy_slide(original, 2), {"Results": "More"})) == []
    assert warned(documents.replace(original, {"The end": SENTENCE * 2})) == ["slide 3"]
    assert warned(documents.replace(original, {"A point": SENTENCE})) == ["slide 2", "slide 3"]


def test_a_copy_is_known_by_its_shapes_when_all_its_text_is_new(deck, shapes):
    text_box(shapes, "Before")
    picture(shapes, 620, 300, 300, 200)
    original = saved(deck)
    copied = documents.set_text(documents.copy_slide(original, 1), {"slide 2, shape 'Box'": "New"})
    assert len(documents.check(copied)) == 2
    assert introduced(original, copied) == []


def test_a_plan_warns_of_a_slide_whose_layout_was_changed(deck):
    bullets(deck, 7)
    original = saved(deck)
    deck.slide_master.placeholders[1].height = Pt(100)
    [problem] = introduced(original, saved(deck))
    assert "past the bottom of its box" in problem.message
