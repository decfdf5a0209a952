"""`copy_slide` with a `source`."""

from copy import deepcopy
from functools import cache
from io import BytesIO

import pytest
from pptx.dml.color import RGBColor
from pptx.opc.package import Part
from pptx.opc.packuri import PackURI
from pptx.oxml import parse_xml
from pptx.util import Cm, Pt

import validator
from decks import (
    MAIN,
    as_strict,
    deck_of,
    parts_in,
    png,
    presentation_in,
    slides_in,
    titles_in,
)
from documents_by_hand import RELATIONSHIPS, XMLNS, found
from functions import documents
from functions.documents import CannotEdit
from office_files import contract, parts, rewritten, saved
from ontology.errors import InvalidValue
from rich_files import briefing, edited_deck, zipped

STYLE = "{5C22544A-7EE6-4342-B048-85BDC9FD1C3A}"


@cache
def plain():
    return saved(deck_of("A"))


def recolour(deck, colour="FFEECC"):
    deck.slide_master.background.fill.solid()
    deck.slide_master.background.fill.fore_color.rgb = RGBColor.from_string(colour)


@cache
def branded():
    """Return the briefing with a master of its own, layouts of other names, and a table style."""

    def brand(deck):
        recolour(deck)
        for layout in deck.slide_layouts:
            layout.name = f"Brand {layout.name}"

    style = f'<a:tblStyle styleId="{STYLE}" styleName="Brand"><a:wholeTbl/></a:tblStyle>'
    defined = {"/>": f">{style}</a:tblStyleLst>"}
    return rewritten(edited_deck(briefing(), brand), "ppt/tableStyles.xml", defined)


def one_by_one(file, source, numbers=(1, 2, 3, 4)):
    for number in numbers:
        file = documents.copy_slide(file, number, source=source)
    return file


def test_slides_come_with_their_notes_charts_pictures_and_links():
    edited = one_by_one(plain(), briefing())
    _, aims, sales, risks, costs = slides_in(edited)
    assert aims.notes_slide.notes_text_frame.text == "Pause here"
    assert sales.shapes[1].chart.series[0].values == (10, 20, 30)
    assert documents.cells(sales.shapes[1].chart.part.chart_workbook.xlsx_part.blob, "Sheet1!B2")
    assert risks.shapes[1].image.ext == "png"
    assert risks.shapes[2].shapes[0].click_action.target_slide == aims
    assert costs.shapes[1].table.cell(1, 1).text == "900"
    assert len(parts_in(edited, "slideLayouts")) == 11
    assert edited.notes == []


def test_a_design_comes_once_in_a_chain_and_in_later_calls():
    first = one_by_one(plain(), branded(), [2, 4])
    resaved = saved(presentation_in(first))
    edited = one_by_one(one_by_one(resaved, branded()).data, branded())
    deck = presentation_in(edited)
    assert [len(each.slide_layouts) for each in deck.slide_masters] == [11, 2]
    assert deck.slides[-1].slide_layout.name == "Brand Title Only"
    assert len(parts_in(edited, "media")) == 1
    assert len(parts_in(edited, "charts")) == 3
    assert found(edited, "//@styleName", "ppt/tableStyles.xml") == ["Brand"]
    assert edited.notes == []
    assert documents.check(edited) == []
    assert validator.new_errors(branded(), edited) == []


def test_the_diff_is_short_when_a_master_comes_along():
    diff = documents.diff(plain(), documents.copy_slide(plain(), 4, source=branded()))
    slide, master, style = (each.after for each in diff.changes)
    assert slide.startswith("slide 2 'Costs' added on the layout 'Brand Title Only'")
    assert "'Rent' | '900'" in slide
    assert master == "master 2 added, with the theme 'Office Theme'; layout 2.1 'Brand Title Only'"
    assert style == "table style 'Brand' added"
    assert diff.losses == []


def test_the_diff_shows_text_that_comes_on_a_new_layout():
    source = rewritten(branded(), "ppt/slideLayouts/slideLayout6.xml", {"Click to edit": "Secret"})
    assert "Secret" in str(documents.diff(plain(), documents.copy_slide(plain(), 2, source=source)))


def test_taking_the_destinations_theme_is_noted_once():
    edited = one_by_one(plain(), edited_deck(briefing(), recolour))
    [note] = edited.notes
    assert "take this deck's theme" in note
    assert len(parts_in(edited, "slideMasters")) == 1


def test_placeholders_follow_a_matching_layouts_indexes():
    file = rewritten(plain(), "ppt/slideLayouts/slideLayout2.xml", {'idx="1"': 'idx="13"'})
    body = slides_in(documents.copy_slide(file, 1, source=briefing()))[1].placeholders[13]
    assert body.text == "Grow abroad\nHold prices"


def test_a_footer_that_the_matching_layout_lacks_keeps_its_place():
    source, deck = deck_of("B"), deck_of("A")
    footer = source.slides[0].slide_layout.placeholders[2]
    source.slides[0].shapes._spTree.append(deepcopy(footer.element))
    deck.slide_layouts[5].shapes._spTree.remove(deck.slide_layouts[5].placeholders[2].element)
    kept = slides_in(documents.copy_slide(saved(deck), 1, source=saved(source)))[1].shapes[1]
    assert (kept.left, kept.width) == (footer.left, footer.width)


def test_a_layout_of_the_same_name_with_other_placeholders_is_no_match():
    deck = deck_of("A")
    deck.slide_layouts[1].name, deck.slide_layouts[5].name = "Spare", "Title and Content"
    edited = one_by_one(saved(deck), briefing(), [1, 1])
    assert slides_in(edited)[1].slide_layout.placeholders[1].name == "Content Placeholder 2"
    assert len(parts_in(edited, "slideLayouts")) == 12
    assert len(parts_in(edited, "slideMasters")) == 1


def test_two_designs_of_one_source_stay_apart():
    blue = edited_deck(branded(), lambda deck: recolour(deck, "CCEEFF"))
    blue = rewritten(blue, "ppt/slideLayouts/slideLayout6.xml", {"Brand Title": "Blue Title"})
    source = documents.copy_slide(branded(), 2, source=blue).data
    source = rewritten(source, "ppt/slideLayouts/slideLayout12.xml", {"Blue Title": "Brand Title"})
    assert len(parts_in(one_by_one(plain(), source, [2, 5]), "slideMasters")) == 3


def test_a_link_to_a_slide_that_did_not_come_goes_and_the_mend_works():
    edited = documents.copy_slide(plain(), 3, source=briefing())
    assert slides_in(edited)[1].shapes[2].shapes[0].click_action.target_slide is None
    assert "copy_slide(file, [1, 3], source=...)" in edited.notes[0]
    assert documents.check(edited) == []
    edited = documents.copy_slide(plain(), [3, 1], to=1, source=briefing())
    assert titles_in(edited) == ["Risks", "Aims", "A"]
    risks, aims, _ = slides_in(edited)
    assert risks.shapes[2].shapes[0].click_action.target_slide == aims


def test_a_deck_can_be_its_own_source():
    file = documents.move_slide(briefing(), 4, 2)
    edited = documents.copy_slide(file, 4, source=file)
    assert titles_in(edited) == ["Aims", "Costs", "Sales", "Risks", "Risks"]
    assert len(parts_in(edited, "media")) == 1
    assert edited.notes == []


def test_an_empty_deck_takes_slides_and_gives_none():
    empty = saved(deck_of())
    edited = documents.copy_slide(empty, range(1, 5), source=briefing())
    assert titles_in(edited) == ["Aims", "Sales", "Risks", "Costs"]
    with pytest.raises(InvalidValue, match="no slide 1 in the source. The deck has none"):
        documents.copy_slide(plain(), 1, source=empty)


def test_a_wider_slide_is_shrunk_and_centred():
    source = deck_of("B")
    source.slide_width = 12_192_000
    box = source.slides[0].shapes.add_textbox(Cm(24), Cm(4), Cm(8), Cm(4))
    box.text_frame.text = "Usual\nLarge"
    box.text_frame.paragraphs[1].runs[0].font.size = Pt(40)
    edited = documents.copy_slide(plain(), 1, source=saved(source))
    box = slides_in(edited)[1].shapes[1]
    assert (box.left, box.top, box.width, box.height) == (Cm(18), Cm(3) + 857_250, Cm(6), Cm(3))
    assert [each.runs[0].font.size.pt for each in box.text_frame.paragraphs] == [13.5, 30]
    assert "scaled to 75% and centred" in edited.notes[0]


def test_a_strict_slide_is_converted_but_its_text_is_not():
    words = 'xmlns:a="http://purl.oclc.org/ooxml/drawingml/main" 50%'
    source = rewritten(as_strict(branded()), "ppt/slides/slide2.xml", {">Sales<": f">{words}<"})
    source = rewritten(source, "ppt/theme/theme1.xml", {'tint val="50000"': 'tint val="50%"'})
    edited = one_by_one(plain(), source)
    assert titles_in(edited)[2] == words
    assert found(edited, "//a:tint/@val", "ppt/theme/theme2.xml")[0] == "50000"
    assert validator.new_errors(branded(), edited) == []


def test_a_strict_deck_stays_strict():
    edited = one_by_one(as_strict(plain()), branded())
    xml = [each for name, each in parts(edited.data).items() if name.endswith((".xml", ".rels"))]
    assert not any(b"/2006/main" in each or b"officeDocument/2006" in each for each in xml)
    assert documents.check(edited) == []


def test_macros_stay_behind_with_the_clicks_that_run_them():
    source = deck_of("B")
    project = Part(PackURI("/ppt/vbaProject.bin"), "application/x", source.part.package, b"code")
    source.part.relate_to(project, f"{RELATIONSHIPS}/vbaProject")
    click = parse_xml(f'<a:hlinkClick {XMLNS} r:id="" action="ppaction://macro?name=Pay"/>')
    source.slides[0].shapes.title.element.nvSpPr.cNvPr.append(click)
    edited = documents.copy_slide(plain(), 1, source=saved(source))
    assert not any(b"vbaProject" in x or b"ppaction" in x for x in parts(edited.data).values())
    assert "macros are never copied" in edited.notes[0]


def test_recordings_are_shared_and_embedded_objects_are_not():
    source = deck_of("B")
    shapes, frame = source.slides[0].shapes, (0, 0, Cm(2), Cm(2))
    shapes.add_movie(BytesIO(b"film"), *frame, mime_type="video/mp4")
    shapes.add_ole_object(BytesIO(b"object"), "Package", *frame)
    edited = one_by_one(plain(), saved(source), [1, 1])
    contents = list(parts(edited.data).values())
    assert contents.count(b"film") == 1
    assert contents.count(b"object") == 2
    assert slides_in(edited)[2].shapes[2].ole_format.blob == b"object"


def test_a_lost_picture_does_not_become_one_of_the_destinations():
    source = deck_of("B")
    source.slides[0].shapes.add_picture(png(5, 5), 0, 0)
    source = zipped({x: y for x, y in parts(saved(source)).items() if "media" not in x})
    edited = documents.copy_slide(briefing(), 1, source=source)
    assert "image1" not in str(found(edited, "//@Target", "ppt/slides/_rels/slide5.xml.rels"))


def test_a_master_gets_an_unused_id_when_the_highest_is_taken():
    file = rewritten(plain(), MAIN, {'id="2147483648"': 'id="4294967295"'})
    edited = documents.copy_slide(file, 2, source=branded())
    assert found(edited, "//p:sldMasterId/@id", MAIN) == ["4294967295", "2147483648"]


@pytest.mark.parametrize(
    ("number", "to", "message"),
    [
        (5, None, "no slide 5 in the source. They are 1 to 4"),
        ("1", None, "no slide '1'"),
        (range(10**12), None, "no slide 0"),
        ([1, 1], None, "named twice"),
        (1, 3, "They are 1 to 2"),
    ],
)
def test_a_wrong_number_is_refused(number, to, message):
    with pytest.raises(InvalidValue, match=message):
        documents.copy_slide(plain(), number, to, briefing())


def test_a_source_that_is_no_deck_is_refused():
    with pytest.raises(CannotEdit, match="The source is a document"):
        documents.copy_slide(plain(), 1, source=contract())


def test_a_link_on_a_layout_that_comes_along_is_kept_or_noted():
    def link(deck):
        deck.slides[1].slide_layout.shapes[0].click_action.target_slide = deck.slides[0]

    source = edited_deck(branded(), link)
    assert "did not come: 1." in documents.copy_slide(plain(), 2, source=source).notes[0]
    _, aims, sales = slides_in(documents.copy_slide(plain(), [1, 2], source=source))
    assert sales.slide_layout.shapes[0].click_action.target_slide == aims


def test_a_zoom_becomes_its_picture():
    source = deck_of("B")
    picture = source.slides[0].shapes.add_picture(png(5, 5), 0, 0).element
    zoom = parse_xml(
        '<AlternateContent xmlns="http://schemas.openxmlformats.org/markup-compatibility/2006">'
        '<Choice><sldZm xmlns="zoom"><sldZmObj sldId="256"/></sldZm></Choice><Fallback/>'
        "</AlternateContent>"
    )
    picture.addnext(zoom)
    zoom[1].append(picture)
    edited = documents.copy_slide(plain(), 1, source=saved(source))
    assert slides_in(edited)[1].shapes[1].image.size == (5, 5)
    assert edited.notes == ["Slide 1 of the source has zooms, which became pictures."]


def test_a_deck_without_table_styles_gets_the_sources():
    deck = deck_of("A")
    deck.part.drop_rel(deck.part.relate_to(*_table_styles_of(deck)))
    edited = documents.copy_slide(saved(deck), 4, source=branded())
    assert b'styleName="Brand"' in _table_styles_of(presentation_in(edited))[0].blob


def _table_styles_of(deck):
    type = f"{RELATIONSHIPS}/tableStyles"
    return deck.part.part_related_by(type), type


def test_a_link_does_not_lead_to_a_slide_that_is_only_alike():
    source, deck = deck_of("Photo", "Contents"), deck_of("Photo")
    source.slides[0].shapes.add_picture(png(5, 5), 0, 0)
    deck.slides[0].shapes.add_picture(png(90, 90), 0, 0)
    source.slides[1].shapes.title.click_action.target_slide = source.slides[0]
    edited = documents.copy_slide(saved(deck), 2, source=saved(source))
    assert slides_in(edited)[1].shapes.title.click_action.target_slide is None
