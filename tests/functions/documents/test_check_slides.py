"""What `check` finds in a deck, and in the charts and shapes that all formats have."""

from copy import deepcopy
from io import BytesIO

import pptx
import pytest
from lxml import etree
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE, XL_LABEL_POSITION
from pptx.enum.shapes import MSO_CONNECTOR
from pptx.opc.constants import RELATIONSHIP_TYPE

from checked import assert_one_problem, introduced, zipped
from functions import documents
from office_files import parts, rewritten, saved

CHART = "slide 2, chart"


def sound_deck():
    """Return a deck whose slides have a text box, a chart and a table."""
    deck = pptx.Presentation()
    first, second, third = (deck.slides.add_slide(deck.slide_layouts[6]) for _ in range(3))
    first.shapes.add_textbox(0, 0, 900, 900).text = "Hello"
    data = CategoryChartData()
    data.categories = ["a", "b"]
    data.add_series("Sales", [1, 2])
    second.shapes.add_chart(XL_CHART_TYPE.COLUMN_STACKED, 0, 0, 900, 900, data)
    third.shapes.add_table(2, 2, 0, 0, 900, 900)
    return deck


@pytest.fixture(scope="module")
def original():
    return saved(sound_deck())


@pytest.fixture
def deck(original):
    return pptx.Presentation(BytesIO(original))


def element(deck, slide, name):
    """Return the first element with this name on a slide or, if it has one, in its chart."""
    shape = deck.slides[slide - 1].shapes[0]
    root = shape.chart._chartSpace if getattr(shape, "has_chart", False) else shape._element
    return root.find(f".//{{*}}{name}")


def remove(node):
    node.getparent().remove(node)


def test_a_sound_deck_has_no_problem(original):
    assert documents.check(original) == []


@pytest.mark.parametrize(
    ("id", "words"), [(2**31, "2,147,483,647"), (7, "from 256"), (256, "used twice")]
)
def test_slide_ids(deck, id, words):
    deck.slides._sldIdLst[1].set("id", str(id))
    assert_one_problem(saved(deck), "damage", "slide 2", words)


def test_a_slide_without_a_layout(deck):
    deck.slides[0].part.rels.pop("rId1")
    assert_one_problem(saved(deck), "damage", "slide 1", "no slideLayout")


def test_a_layout_from_another_deck_repeats_names_in_the_zip(deck):
    deck.slides.add_slide(pptx.Presentation().slide_layouts[6])
    with pytest.warns(UserWarning, match="Duplicate name"):
        problem, *_ = documents.check(saved(deck))
    assert problem.severity == "damage"
    assert "two entries with this name" in problem.message


def test_a_layout_that_its_master_does_not_list(deck):
    master = deck.slide_master
    entry = master._element.sldLayoutIdLst[6]
    master.part.rels.pop(entry.rId)
    remove(entry)
    assert {each.severity for each in documents.check(saved(deck))} == {"damage"}


def test_a_deleted_slide_that_another_links_to(deck):
    deck.slides[0].shapes[0].click_action.target_slide = deck.slides[2]
    entry = deck.slides._sldIdLst[2]
    deck.part.drop_rel(entry.rId)
    remove(entry)
    left_behind, link = documents.check(saved(deck))
    assert "still in the file" in left_behind.message
    assert link.address == "slide 1, shape 'TextBox 1'"
    assert link.severity == "warning"


def test_notes_that_two_slides_share(deck):
    deck.slides[1].part.relate_to(deck.slides[0].notes_slide.part, RELATIONSHIP_TYPE.NOTES_SLIDE)
    assert_one_problem(saved(deck), "warning", "slide 2", "shares its notes")


def test_an_animation_of_a_deleted_shape(original):
    timing = '<p:timing><p:spTgt spid="44"/></p:timing></p:sld>'
    file = rewritten(original, "ppt/slides/slide1.xml", {"</p:sld>": timing})
    assert_one_problem(file, "warning", "slide 1", "id 44")


def test_a_chart_that_is_copied_without_its_relationship(deck):
    frame = deepcopy(deck.slides[1].shapes[0]._element)
    frame.find(".//{*}cNvPr").set("id", "9")
    deck.slides[0].shapes._spTree.append(frame)
    assert_one_problem(saved(deck), "damage", "slide 1, shape 'Chart 1'", "'rId2'")


def test_a_copied_shape_repeats_its_id(deck):
    deck.slides[0].shapes[0].text = ""
    shape = deck.slides[0].shapes[0]._element
    shape.addnext(deepcopy(shape))
    assert_one_problem(saved(deck), "warning", "slide 1, shape 'TextBox 1' #2", "id 2")


def test_a_connector_at_half_a_unit(deck):
    deck.slides[0].shapes.add_connector(MSO_CONNECTOR.STRAIGHT, 0, 0.5, 9, 9.5)
    found = documents.check(saved(deck))
    assert {each.severity for each in found} == {"damage"}
    assert "y of <a:off> is '0.5'" in found[0].message


@pytest.mark.parametrize(("name", "attribute", "value"), [("ext", "cx", "-9"), ("off", "x", "9.0")])
def test_impossible_sizes(deck, name, attribute, value):
    element(deck, 1, name).set(attribute, value)
    assert_one_problem(saved(deck), "damage", "slide 1, shape 'TextBox 1'", repr(value))


@pytest.mark.parametrize(
    ("slide", "name", "address", "words"),
    [
        (1, "p", "slide 1, shape 'TextBox 1'", "no paragraph"),
        (3, "tc", "slide 3, shape 'Table 1', table 1, row 1", "grid has 2 columns"),
        (2, "valAx", CHART, "which the chart does not have"),
    ],
)
def test_removing_an_element_that_is_required(deck, slide, name, address, words):
    remove(element(deck, slide, name))
    assert_one_problem(saved(deck), "damage", address, words)


def test_text_outside_a_run(deck):
    element(deck, 1, "p").append(element(deck, 1, "t"))
    assert_one_problem(saved(deck), "damage", "slide 1, shape 'TextBox 1'", "in a run")


def test_axes_without_a_plot(deck):
    remove(element(deck, 2, "barChart"))
    found = documents.check(saved(deck))
    assert {(each.severity, each.address) for each in found} == {("damage", CHART)}
    assert "an axis that no plot uses" in found[0].message


def test_text_among_the_numbers_of_a_chart(deck):
    element(deck, 2, "numCache").find(".//{*}v").text = "nan"
    assert_one_problem(saved(deck), "damage", CHART, "'nan'")


def test_labels_outside_stacked_bars(deck):
    plot = deck.slides[1].shapes[0].chart.plots[0]
    plot.has_data_labels = True
    plot.data_labels.position = XL_LABEL_POSITION.OUTSIDE_END
    assert_one_problem(saved(deck), "damage", CHART, "It allows: ctr, inEnd, inBase.")


def test_xlsx_bytes_in_an_embedded_xlsb(original):
    entries = [
        (name.replace(".xlsx", ".xlsb"), content if "embeddings" in name else _as_xlsb(content))
        for name, content in parts(original).items()
    ]
    (problem,) = documents.check(zipped(entries))
    assert "holds the bytes of an .xlsx file" in problem.message


def _as_xlsb(xml):
    return xml.replace(b"xlsx", b"xlsb")


def test_a_problem_is_not_new_when_slides_are_renumbered(deck):
    etree.strip_elements(element(deck, 3, "tr"), "{*}tc")
    before = saved(deck)
    entry = deck.slides._sldIdLst[0]
    deck.part.drop_rel(entry.rId)
    remove(entry)
    after = saved(deck)
    assert documents.check(after)[0].address.startswith("slide 2")
    assert introduced(before, after) == []
