"""`add_slide`, and how `outline` shows a deck's layouts."""

from copy import deepcopy
from functools import cache

import pytest
from pptx.oxml import parse_xml

import validator
from decks import (
    MAIN,
    as_strict,
    deck_of,
    parts_in,
    png,
    slides_in,
    titles_in,
    with_sections,
)
from documents_by_hand import XMLNS, found
from functions import documents
from functions.documents import CannotEdit
from office_files import contract, parts, rewritten, saved
from ontology.errors import InvalidValue

ROWS = [["Item", "Cost"], ["Rent", 900], ["Tea", None]]


@cache
def plain():
    return saved(deck_of("A", "B"))


def with_everything(file):
    file = documents.add_slide(file, "Title Slide", {"title": "Plan", "subtitle": "2031"}, to=1)
    file = documents.add_slide(file, "Title and Content", {"body": ["A", ["B"]]}, notes="Pause")
    file = documents.add_slide(file, "Title and Content", {"table": ROWS})
    file = documents.add_slide(file, "Title and Content", {"picture": png(4, 8)})
    return documents.add_slide(file, "Picture with Caption", {"picture": png(4, 8)})


def texts_of(slide):
    return {each.placeholder_format.type.name: each.text_frame.text for each in slide.placeholders}


def with_footers(deck, slide):
    """Switch on a slide's footer, which has a link, and its number."""
    for each in slide.slide_layout.placeholders:
        if each.placeholder_format.type.name in ("FOOTER", "SLIDE_NUMBER"):
            slide.shapes._spTree.append(deepcopy(each.element))
    footer = slide.placeholders[11].text_frame
    footer.text = "Harbour Tea"
    footer.paragraphs[0].runs[0].hyperlink.address = "https://example.com/"
    return saved(deck)


def test_bullets_take_their_levels_and_stay_text():
    content = {"Title": "Risks\nand costs", "body": ["Frost", ["<b> & co", [7]], "Fire\x00"]}
    slide = slides_in(documents.add_slide(plain(), " title AND content", content))[2]
    assert slide.slide_layout.name == "Title and Content"
    assert slide.shapes.title.text == "Risks\vand costs"
    bullets = [(x.level, x.text) for x in slide.placeholders[1].text_frame.paragraphs]
    assert bullets == [(0, "Frost"), (1, "<b> & co"), (2, "7"), (0, "Fire")]


def test_every_kind_of_content_is_valid_and_leaves_other_parts_alone():
    edited = with_everything(plain())
    assert documents.check(edited) == []
    assert validator.new_errors(plain(), edited) == []
    after = parts(edited.data)
    changed = {name for name, content in parts(plain()).items() if after[name] != content}
    assert changed == {"[Content_Types].xml", MAIN, "ppt/_rels/presentation.xml.rels"}


def test_tables_pictures_and_notes_read_back():
    edited = with_everything(plain())
    cover, _, _, bullets, table, whole, cropped = slides_in(edited)
    assert texts_of(cover) == {"CENTER_TITLE": "Plan", "SUBTITLE": "2031"}
    assert bullets.notes_slide.notes_text_frame.text == "Pause"
    cells = [each.text for each in table.shapes[0].table.iter_cells()]
    assert cells == ["Item", "Cost", "Rent", "900", "Tea", ""]
    assert whole.shapes[0].height / whole.shapes[0].width == pytest.approx(2)
    assert whole.shapes[0].crop_top == 0
    assert cropped.shapes[0].crop_top == 0.3125
    assert len(parts_in(edited, "media")) == 1


def test_a_strict_deck_stays_strict():
    edited = with_everything(as_strict(plain()))
    assert documents.check(edited) == []
    assert not any(b"/2006/main" in each for each in parts(edited.data).values())
    assert "Pause" in documents.text(edited)


def test_the_diff_has_one_line_for_the_slide():
    edited = documents.add_slide(plain(), "Title and Content", {"title": "Risks", "body": "Frost"})
    [change] = documents.diff(plain(), edited).changes
    assert change.after.startswith("slide 3 'Risks' added on the layout 'Title and Content'")
    assert "'Frost'" in change.after


@pytest.mark.parametrize(
    ("content", "kept"),
    [
        ({"title": "A"}, {"TITLE": "A"}),
        ({"title": "A", "body": None}, {"TITLE": "A"}),
        ({"title": "A", "body": ""}, {"TITLE": "A", "OBJECT": ""}),
        (None, {"TITLE": "", "OBJECT": ""}),
    ],
)
def test_which_unfilled_placeholders_stay(content, kept):
    edited = documents.add_slide(plain(), "Title and Content", content)
    assert texts_of(slides_in(edited)[2]) == kept
    assert any("left out" in each for each in edited.notes) == (len(kept) == 1)


def test_the_names_that_outline_gives_tell_alike_placeholders_apart():
    renamed = {"Content Placeholder 3": "Content Placeholder 2"}
    file = rewritten(plain(), "ppt/slideLayouts/slideLayout4.xml", renamed)
    assert "'Two Content'" in documents.outline(file)
    layouts = documents.outline(file, "layouts")
    assert "content 'Content Placeholder 2 #2' (left 12.9, top 4.4, 11.2 x 12.6 cm)" in layouts
    assert "'Title Only': title 'Title 1'. Slides on it: 1, 2" in layouts
    edited = documents.add_slide(file, "Two Content", {"content placeholder 2 #2": "Right"})
    assert slides_in(edited)[2].placeholders[2].text == "Right"


@pytest.mark.parametrize(
    ("layout", "content", "message"),
    [
        ("Bullets", None, "(?s)no layout 'Bullets'.*'Title Slide': title 'Title 1', subtitle"),
        (1, None, "no layout 1"),
        ("Two Content", {"body": "A"}, "could mean any.*'Content Placeholder 3' .left 12.9"),
        ("Title Only", {"body": "A"}, "no placeholder 'body'. It has: title 'Title 1'"),
        ("Title Only", {"title": "A", "Title 1": "B"}, "both mean the placeholder 'Title 1'"),
        ("Title Only", ["A"], "must be a dict"),
        ("Title Only", {"title": ["A"]}, "takes text, and got bullets"),
        ("Title Only", {"title": {"A": 1}}, "takes text, and got {'A': 1}"),
        ("Picture with Caption", {"picture": "logo.png"}, "takes an image, and got text"),
        ("Title and Content", {"picture": "logo.png"}, "takes an image, and got text"),
        ("Title and Content", {"table": ["A", "B"]}, "takes rows, and got bullets"),
        ("Title and Content", {"body": b"no image"}, "no image that can be read"),
        ("Title and Content", {"body": ["A", None]}, "A bullet must be a text"),
        ("Title and Content", {"body": [["A"], ["B", "C"]]}, "These have 1 or 2"),
        ("Title and Content", {"body": ["A", [[[[[[[[["B"]]]]]]]]]]}, "at most 9 levels"),
    ],
)
def test_a_mistake_is_explained(layout, content, message):
    with pytest.raises(InvalidValue, match=message):
        documents.add_slide(plain(), layout, content)


def test_a_wrong_place_or_kind_of_file_is_refused():
    with pytest.raises(InvalidValue, match="They are 1 to 3"):
        documents.add_slide(plain(), "Blank", to=4)
    with pytest.raises(CannotEdit, match="has no slides"):
        documents.add_slide(contract(), "Blank")


def test_a_repeated_name_means_the_layout_of_the_nearest_slides_master():
    other = deck_of("Other")
    other.slide_layouts[5].name = "Own"
    other.slide_master.background.fill.solid()
    file = documents.copy_slide(plain(), 1, source=saved(other)).data
    file = rewritten(file, "ppt/slideLayouts/slideLayout12.xml", {'"Own"': '"Title Only"'})
    for layout, to, master in [("Title Only", 4, 2), ("Title Only", 2, 1), ("layout 2.1", 2, 2)]:
        slide = slides_in(documents.add_slide(file, layout, to=to))[to - 1]
        assert slide.slide_layout.slide_master.part.partname.endswith(f"Master{master}.xml")
    assert "layout: layout 1.6" in documents.add_slide(file, "Title Only").notes[0]


@pytest.mark.parametrize("layout", ["Title Only", "Title and Content"])
def test_footers_are_as_on_the_other_slides(layout):
    deck = deck_of("A")
    file = with_footers(deck, deck.slides[0])
    slide = slides_in(documents.add_slide(file, layout, {"title": "B"}))[1]
    assert texts_of(slide) == {"TITLE": "B", "FOOTER": "Harbour Tea", "SLIDE_NUMBER": "2"}
    [run] = slide.placeholders[11].text_frame.paragraphs[0].runs
    assert run.hyperlink.address == "https://example.com/"


def test_a_title_slide_without_footers_is_the_model_only_for_its_like():
    deck = deck_of("A")
    deck.slides.add_slide(deck.slide_layouts[0])
    file = with_footers(deck, deck.slides[0])
    assert "FOOTER" in texts_of(slides_in(documents.add_slide(file, "Two Content"))[2])
    assert "FOOTER" not in texts_of(slides_in(documents.add_slide(file, "Title Slide"))[2])


def test_the_first_slide_gets_the_footers_that_the_master_asks_for():
    deck = deck_of()
    switches = parse_xml(f'<p:hf {XMLNS} ftr="0" dt="0"/>')
    deck.slide_master.element.find("{*}txStyles").addprevious(switches)
    edited = documents.add_slide(saved(deck), "Title Only", {"title": "A"})
    assert texts_of(slides_in(edited)[0]) == {"TITLE": "A", "SLIDE_NUMBER": "1"}


@pytest.mark.parametrize(
    ("to", "one", "two"),
    [(1, ["258", "256"], ["257"]), (2, ["256", "258"], ["257"]), (3, ["256"], ["257", "258"])],
)
def test_a_slide_joins_the_section_of_the_slide_before_it(to, one, two):
    file = saved(with_sections(deck_of("A", "B"), one=[256], two=[257]))
    edited = documents.add_slide(file, "Title Only", {"title": "New"}, to=to)
    assert titles_in(edited).index("New") == to - 1
    assert found(edited, "//*[@name = 'one']//@id", MAIN) == one
    assert found(edited, "//*[@name = 'two']//@id", MAIN) == two
