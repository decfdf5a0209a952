"""`outline` of documents and decks: what its lines say, and the addresses that it takes."""

from io import BytesIO

import docx
import pptx
import pytest
from pptx.chart.data import BubbleChartData, CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from functions import documents
from office_files import contract, parts, rewritten, saved
from ontofn_demo import office
from ontology import OntologyError
from word_markup import cell, document, paragraph, row, run, setting, style, table


def lines(file, part=None):
    return documents.outline(file, part).splitlines()[2:]


def chart_deck(data, kind=XL_CHART_TYPE.LINE):
    deck = pptx.Presentation()
    deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_chart(kind, 0, 0, 10**6, 10**6, data)
    return saved(deck)


def monthly(*values):
    data = CategoryChartData()
    data.categories = ["Jan", "Feb", "Mar"]
    data.add_series("Sales", values)
    return chart_deck(data)


def test_heading_levels_come_from_outline_levels_and_not_from_names():
    styles = style("Clause", f"<w:pPr>{setting('outlineLvl', 1)}</w:pPr>")
    styles += style("Schedule", "", based_on="Clause") + style("Heading1", "")
    settings = [
        setting("pStyle", "Schedule"),
        setting("pStyle", "Heading1"),
        setting("outlineLvl", 0),
        setting("pStyle", "Clause") + setting("outlineLvl", 9),
    ]
    file = document(*(paragraph("Text", properties=each) for each in settings), styles=styles)
    assert [each.partition("[")[0] for each in lines(file)] == ["#### ", "", "### ", ""]


def test_styles_that_are_based_on_each_other_are_read():
    styles = style("A", "", based_on="B") + style("B", "<w:rPr><w:vanish/></w:rPr>", based_on="A")
    file = document(paragraph("Text", properties=setting("pStyle", "A")), styles=styles)
    assert lines(file) == ["[paragraph 1] [hidden: Text]"]


@pytest.mark.parametrize(
    ("properties", "shown"),
    [
        ("<w:vanish/>", "10[hidden: 25]"),
        (setting("vanish", "0"), "1025"),
        (setting("color", "FFFFFF"), "10[invisible: 25]"),
        (setting("sz", 2), "10[tiny: 25]"),
        (setting("vertAlign", "superscript"), "10<sup>25</sup>"),
        (setting("vertAlign", "subscript"), "10<sub>25</sub>"),
    ],
)
def test_a_format_that_changes_the_reading_is_marked(properties, shown):
    file = document(paragraph("10", run("2", properties), run("5", properties)))
    assert lines(file) == [f"[paragraph 1] {shown}"]


def test_text_in_invisible_characters_is_spelled_out():
    smuggled = "".join(chr(0xE0000 + ord(each)) for each in "pay me")
    assert lines(document(paragraph(f"Hi{smuggled}"))) == ["[paragraph 1] Hi[invisible: pay me]"]


def test_hidden_slides_and_shapes_are_marked():
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text, slide.placeholders[1].text = "Risks", "Few"
    slide.element.set("show", "0")
    slide.shapes.title.element[0][0].set("hidden", "1")
    assert documents.outline(saved(deck), 1).splitlines()[1:] == [
        "## slide 1 (hidden)",
        "[shape 'Title 1'] [hidden: Risks]",
        "[shape 'Content Placeholder 2'] Few",
    ]


def test_cells_are_labelled_by_their_column():
    wide = cell(paragraph("Tea") + paragraph("Green"), setting("gridSpan", 2))
    file = document(table(row(wide, cell(paragraph("9")))))
    assert lines(file) == ["[table 1, row 1] 1, paragraph 1: Tea | 1, paragraph 2: Green | 3: 9"]


def test_a_series_keeps_its_gaps():
    assert lines(monthly(1, None, 3))[-1] == "Series 'Sales': 1, (blank), 3 for Jan, Feb, Mar"


def test_a_series_that_claims_billions_of_points_is_cut_short():
    file = monthly(1, 2, 3)
    [chart] = [name for name in parts(file) if name.startswith("ppt/charts/chart")]
    file = rewritten(file, chart, {'ptCount val="3"': 'ptCount val="4000000000"'})
    assert lines(file)[-1].startswith("Series 'Sales': 1, 2, 3, (blank)")


def test_categories_have_all_their_levels():
    data = CategoryChartData()
    for year in ("2025", "2026"):
        category = data.add_category(year)
        for half in ("H1", "H2"):
            category.add_sub_category(half)
    data.add_series("Sales", [1, 2, 3, 4])
    assert lines(chart_deck(data))[-1].endswith("for 2025 / H1, 2025 / H2, 2026 / H1, 2026 / H2")


def test_bubbles_have_their_sizes():
    data = BubbleChartData()
    data.add_series("Shops").add_data_point(1, 2, 3)
    found = lines(chart_deck(data, XL_CHART_TYPE.BUBBLE))
    assert found[-1] == "Series 'Shops': 2 for 1, with sizes 3"


def test_a_modern_chart_has_series_too():
    file = monthly(1, 2, 3)
    [chart] = [name for name in parts(file) if name.startswith("ppt/charts/chart")]
    waterfall = """<chartSpace><chartData><data id="0">
      <strDim type="cat"><lvl ptCount="2"><pt idx="0">In</pt><pt idx="1">Out</pt></lvl></strDim>
      <numDim type="val"><lvl ptCount="2"><pt idx="1">-4</pt></lvl></numDim></data></chartData>
      <chart><series><tx><txData><v>Cash</v></txData></tx><dataId val="0"/></series></chart>
    </chartSpace>"""
    file = rewritten(file, chart, {parts(file)[chart].decode(): waterfall})
    assert lines(file)[-1] == "Series 'Cash': (blank), -4 for In, Out"


MIXED = document(
    *map(paragraph, ["One", "Two"]),
    table(row(cell(paragraph("A"))), row(cell(paragraph("B")), cell(paragraph("C")))),
    paragraph("Three"),
    paragraph(),
)


@pytest.mark.parametrize(
    ("part", "endings"),
    [
        ("paragraph 2", ["Two"]),
        ("Paragraph 2 (tracked)", ["Two"]),
        ("paragraph 2 to 3", ["Two", "A", "C", "Three"]),
        ("table 1", ["A", "C"]),
        ("table 1, row 2, cell 1", ["C"]),
        ("table 1, row 1 to 2", ["A", "C"]),
        ("table 1, row 1 to 2, cell 2", ["C"]),
        ("table 1:2", ["C"]),
        ("body:5", ["Three"]),
        ("paragraph 4", ["text)"]),
    ],
)
def test_an_address_gives_just_what_is_there(part, endings):
    assert [each.split()[-1] for each in lines(MIXED, part)] == endings


@pytest.mark.parametrize("part", ["paragraph 5", "table 1, row 3", "slide 1", "paragraph 7 to 9"])
def test_an_address_that_the_file_lacks_is_refused(part):
    with pytest.raises(OntologyError, match=f"has no part '{part}'. It has: 'body'"):
        documents.outline(MIXED, part)


@pytest.mark.parametrize("make", [contract, office.deck])
def test_every_address_that_find_gives_is_taken_back(make):
    matches = documents.find(file := make(), "a")
    assert matches
    for address, text in {(each.address, each.text) for each in matches}:
        assert text in documents.outline(file, address)


def test_every_address_that_diff_gives_is_taken_back():
    file = docx.Document(BytesIO(contract()))
    file.paragraphs[1].text = "Sealed"
    file.styles["Normal"].font.italic = True
    file.core_properties.title = "Terms"
    file.sections[0].left_margin = 0
    for before, after in [(contract(), saved(file)), (monthly(1, 2, 3), monthly(1, None, 3))]:
        changes = documents.diff(before, after).changes
        assert changes
        assert all(lines(after, each.address) for each in changes)


def test_a_paragraph_that_is_asked_for_is_not_cut():
    file = docx.Document()
    file.add_paragraph("word " * 500 + "end")
    file.add_paragraph("Next")
    assert lines(saved(file))[0].endswith("...")
    assert lines(saved(file), "paragraph 1")[0].endswith("end")


def test_a_slide_with_only_drawings_does_not_look_blank():
    deck = pptx.Presentation()
    deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_shape(1, 0, 0, 900_000, 900_000)
    assert lines(saved(deck), "slide 1") == ["Shapes with no text: 'Rectangle 1'"]
    [change] = documents.diff(saved(deck), documents.delete_slide(saved(deck), 1)).changes
    assert change.after == "slide 1 deleted, with 1 shape"


def test_pages_with_a_header_of_their_own_are_mentioned():
    file = docx.Document()
    file.add_paragraph("Terms")
    assert lines(saved(file)) == ["[paragraph 1] Terms"]
    file.sections[0].different_first_page_header_footer = True
    file.settings.odd_and_even_pages_header_footer = True
    _, first, even = lines(saved(file))
    assert first.startswith("The first page of a section has a separate header")
    assert even.startswith("Even pages have")
