"""What `diff` says of each kind of change to a deck."""

from io import BytesIO

import pptx
import pytest
from pptx.chart.data import CategoryChartData
from pptx.dml.color import RGBColor
from pptx.util import Cm

from functions import documents
from office_files import rewritten, saved
from rich_files import briefing, edited_deck


def lines(before, after):
    return [(each.kind, str(each)) for each in documents.diff(before, after).changes]


def chart(deck):
    return deck.slides[1].shapes[1].chart


def bullet(deck):
    return deck.slides[0].placeholders[1].text_frame.paragraphs[1].runs[0]


def delete_slide(deck, index):
    entry = deck.slides._sldIdLst[index]
    deck.part.drop_rel(entry.rId)
    entry.getparent().remove(entry)


BULLET = "slide 1, shape 'Content Placeholder 2', paragraph 2"
EDITS = {
    "text": (
        lambda d: setattr(bullet(d), "text", "Cut prices"),
        ("text", f"{BULLET}: 'Hold prices' -> 'Cut prices'"),
    ),
    "white text": (
        lambda d: setattr(bullet(d).font.color, "rgb", RGBColor(255, 255, 255)),
        ("format", f"{BULLET}: 'Hold prices': colour white (FFFFFF)"),
    ),
    "a link": (
        lambda d: setattr(bullet(d).hyperlink, "address", "https://example.com/"),
        ("setting", f"{BULLET}: 'Hold prices': link to 'https://example.com/'"),
    ),
    "notes": (
        lambda d: setattr(d.slides[0].notes_slide.notes_text_frame, "text", "Hurry"),
        ("text", "slide 1, notes, shape 'Notes Placeholder 2': 'Pause here' -> 'Hurry'"),
    ),
    "a cut axis": (
        lambda d: setattr(chart(d).value_axis, "minimum_scale", 9),
        ("format", "slide 2, chart, value axis: minimum 9.0"),
    ),
    "a hidden slide": (
        lambda d: d.slides[2].element.set("show", "0"),
        ("visibility", "slide 3: shown -> hidden"),
    ),
    "a crop": (
        lambda d: setattr(d.slides[2].shapes[1], "crop_left", 0.25),
        ("format", "slide 3, shape 'Map': picture crop left 25%"),
    ),
    "a position": (
        lambda d: setattr(d.slides[2].shapes[1], "top", Cm(7)),
        (
            "format",
            "slide 3, shape 'Map': position from the top 5 cm -> position from the top 7 cm",
        ),
    ),
    "a table's cell": (
        lambda d: setattr(d.slides[3].shapes[1].table.cell(1, 1), "text", "90"),
        ("text", "slide 4, shape 'Table 2', table 1, row 2, cell 2: '900' -> '90'"),
    ),
    "a moved slide": (
        lambda d: d.slides._sldIdLst.insert(0, d.slides._sldIdLst[3]),
        ("structure", "slide 1: slide 4 'Costs' moved to 1"),
    ),
    "a shape sent to the back": (
        lambda d: d.slides[2].shapes._spTree.insert(2, d.slides[2].shapes[2]._element),
        ("structure", "slide 3, shape 'Group 3': layer 3 from the back -> layer 1 from the back"),
    ),
}


@pytest.mark.parametrize(("edit", "line"), EDITS.values(), ids=EDITS)
def test_one_edit_with_python_pptx_is_one_line(edit, line):
    assert lines(briefing(), edited_deck(briefing(), edit)) == [line]


def test_saving_with_no_edit_is_no_change():
    assert lines(briefing(), edited_deck(briefing(), lambda deck: None)) == []


@pytest.mark.parametrize(
    "delete",
    [
        lambda data: documents.delete_slide(data, 2),
        # The second save renumbers the parts of the later slides.
        lambda data: edited_deck(
            edited_deck(data, lambda d: delete_slide(d, 1)), lambda d: d.slides
        ),
    ],
    ids=["helper", "python-pptx"],
)
def test_a_deleted_slide_is_named_and_is_no_loss(delete):
    diff = documents.diff(briefing(), delete(briefing()))
    assert [*map(str, diff.changes)] == ["slide 2: slide 2 'Sales' deleted"]
    assert diff.losses == []


def test_a_slide_that_gets_a_deleted_ones_id_is_not_taken_for_it():
    def replace_last(deck):
        delete_slide(deck, 3)
        deck.slides.add_slide(deck.slide_layouts[1]).shapes.title.text = "Thanks"

    deleted, inserted = documents.diff(briefing(), edited_deck(briefing(), replace_last)).changes
    assert deleted.after == "slide 4 'Costs' deleted"
    assert inserted.after.startswith("slide 4 'Thanks' added")


def test_a_new_slide_shows_its_text_and_its_charts_data():
    slide, new_chart = documents.diff(briefing(), documents.copy_slide(briefing(), 2)).changes
    assert slide.after.startswith("slide 3 'Sales' added")
    assert "series 'Tea' (Jan: 10, Feb: 20, Mar: 30)" in new_chart.after


def test_a_link_that_leads_to_another_slide_is_a_change():
    def redirect(deck):
        deck.slides[2].shapes[2].shapes[0].click_action.target_slide = deck.slides[3]

    [change] = documents.diff(briefing(), edited_deck(briefing(), redirect)).changes
    assert (change.before, change.after) == ("link to 'slide 1'", "link to 'slide 4'")


def test_another_layout_is_a_change():
    listing = "ppt/slides/_rels/slide4.xml.rels"
    changed = rewritten(briefing(), listing, {"slideLayout6": "slideLayout2"})
    [change] = documents.diff(briefing(), changed).changes
    assert "Title Only" in change.before
    assert "Title and Content" in change.after


def test_a_charts_points_are_compared_by_category_with_their_gaps():
    data = CategoryChartData()
    data.categories = ["Jan", "Feb", "Mar"]
    data.add_series("Tea", [10, None, 300])
    changed = edited_deck(briefing(), lambda deck: chart(deck).replace_data(data))
    *points, workbook = lines(briefing(), changed)
    assert points == [
        ("value", "slide 2, chart, series 'Tea', point 'Feb': '20' -> nothing"),
        ("value", "slide 2, chart, series 'Tea', point 'Mar': '30' -> '300'"),
    ]
    assert "Sheet1!B4: '30' -> '300'" in workbook[1]


def test_a_theme_colour_is_a_change():
    changed = rewritten(briefing(), "ppt/theme/theme1.xml", {"4F81BD": "FF0000"})
    [(kind, line)] = lines(briefing(), changed)
    assert kind == "format"
    assert "accent1 4F81BD -> " in line


def test_real_files_saved_with_no_edit_have_no_change(corpus):
    for path in (each for each in corpus.glob("*.pptx") if "strict" not in each.name):
        again = saved(pptx.Presentation(BytesIO(path.read_bytes())))
        # python-pptx really does break a link to a place, such as "#_ftn1".
        changes = [line for _, line in lines(path.read_bytes(), again) if "link to #" not in line]
        assert changes == [], path


def test_categories_that_become_numbers_are_compared_with_what_they_were():
    data = CategoryChartData()
    data.categories = [2024, 2025, 2026]
    data.add_series("Tea", [10, 20, 30])
    changed = edited_deck(briefing(), lambda deck: chart(deck).replace_data(data))
    assert [line for kind, line in lines(briefing(), changed) if kind == "value"] == [
        "slide 2, chart, series 'Tea', categories: 'Jan, Feb, Mar' -> '2024, 2025, 2026'"
    ]
