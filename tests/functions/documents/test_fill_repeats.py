"""What a block of a template repeats gets its own ids, and what it leaves out is all gone."""

from functools import cache
from io import BytesIO

import docx
import pptx
import pytest
from pptx.oxml import parse_xml

import validator
from documents_by_hand import (
    XMLNS,
    add_part,
    control,
    document_of,
    field,
    found,
    opened,
    paragraph,
    run,
)
from functions import documents
from office_files import parts, saved
from ontofn_demo import office

WORD = "application/vnd.openxmlformats-officedocument.wordprocessingml"
SLIDE = "ppt/slides/slide1.xml"
TEXT_BOX = (
    '<w:r><w:pict><v:shapetype id="_x0000_t202"/>'
    '<v:shape id="Box" o:spid="_x0000_s1026" type="#_x0000_t202"><v:textbox><w:txbxContent>'
    f"{paragraph('Boxed')}</w:txbxContent></v:textbox></v:shape></w:pict></w:r>"
)


def bookmark(*content):
    start = '<w:bookmarkStart w:id="5" w:name="item"/>'
    return start + "".join(content) + '<w:bookmarkEnd w:id="5"/>'


@cache
def template():
    """Return a document whose loop holds one of each thing that has an id."""
    document = docx.Document()
    document.add_paragraph("Items")
    document.add_paragraph("{% for x in xs %}")
    comment = document.add_comment(document.add_paragraph("{{ x }}").runs, "Check", author="Ann")
    comment.paragraphs[0]._p.set(docx.oxml.ns.qn("w14:paraId"), "000000AA")
    document.add_picture(BytesIO(office.image()))
    note = f'<w:footnote w:id="1">{paragraph("Source")}</w:footnote>'
    notes = f"<w:footnotes {XMLNS}>{note}</w:footnotes>"
    add_part(document.part, "/word/footnotes.xml", f"{WORD}.footnotes+xml", "footnotes", notes)
    add_part(
        document.part,
        "/word/commentsExtended.xml",
        f"{WORD}.commentsExtended+xml",
        "http://schemas.microsoft.com/office/2011/relationships/commentsExtended",
        f'<w15:commentsEx {XMLNS}><w15:commentEx w15:paraId="000000AA" w15:done="1"/>'
        "</w15:commentsEx>",
    )
    return document_of(
        f'<w:p w14:paraId="00000001">{bookmark(run("Name"))}{field("REF item", "Name")}</w:p>',
        paragraph(f'<w:ins w:id="6" w:author="Ann">{run("New")}</w:ins>'),
        paragraph(control('<w:id w:val="7"/>', "Value"), TEXT_BOX),
        paragraph('<w:r><w:footnoteReference w:id="1"/></w:r>'),
        "{% endfor %}",
        start=document,
    )


@cache
def thrice():
    return documents.fill(template(), {"xs": "abc"})


@pytest.mark.parametrize(
    "path",
    [
        "//w:bookmarkStart/@w:id",
        "//w:bookmarkEnd/@w:id",
        "//w:bookmarkStart/@w:name",
        "//w:p/@w14:paraId",
        "//w:sdtPr/w:id/@w:val",
        "//w:ins/@w:id",
        "//w:commentReference/@w:id",
        "//w:footnoteReference/@w:id",
        "//wp:docPr/@id",
        "//v:shape/@id",
        "//v:shape/@o:spid",
    ],
)
def test_no_id_repeats(path):
    assert len(set(found(thrice(), path))) == 3


def test_the_result_of_a_loop_is_valid():
    assert validator.new_errors(template(), thrice()) == []
    assert [each for each in documents.check(thrice()) if each.severity == "damage"] == []


def test_a_repeated_reference_leads_to_its_own_bookmark():
    names = found(thrice(), "//w:bookmarkStart/@w:name")
    assert found(thrice(), "//w:instrText/text()") == [f"REF {name}" for name in names]


def test_each_copy_has_its_comment_and_its_footnote():
    assert [each.text for each in opened(thrice()).comments] == ["Check"] * 3
    assert found(thrice(), "//w:t/text()", "word/footnotes.xml") == ["Source"] * 3
    done = found(thrice(), "//*[@w15:done]/@w15:paraId", "word/commentsExtended.xml")
    assert done == found(thrice(), "//@w14:paraId", "word/comments.xml")


def test_what_is_left_out_takes_its_comment_its_footnote_and_its_image():
    edited = documents.fill(template(), {"xs": []})
    assert documents.text(edited) == "Items"
    assert found(edited, "/*/*", "word/commentsExtended.xml") == []
    assert [name for name in parts(edited.data) if "media" in name] == []


def test_a_bookmark_that_loses_its_end_is_closed():
    file = document_of(paragraph(bookmark(run("a{% if no %}b")), "{% endif %}"))
    assert found(documents.fill(file, {"no": False}), "//w:bookmarkEnd/@w:id") == ["5"]


@pytest.mark.parametrize(
    "content",
    [
        [field("AUTHOR", "Ann{% if no %}e"), "{% endif %}"],
        ["{% if no %}", field("AUTHOR", "Mary {% endif %}Ann")],
    ],
    ids=["its end", "its beginning"],
)
def test_a_field_that_a_block_cuts_becomes_text(content):
    edited = documents.fill(document_of(paragraph(*content)), {"no": False})
    assert documents.text(edited) == "Ann"
    assert found(edited, "//w:fldChar | //w:instrText") == []
    assert "now plain text" in edited.notes[0]


def boxes(*texts):
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[6])
    for text in texts:
        slide.shapes.add_textbox(0, 0, 900_000, 900_000).text = text
    return deck, slide


def test_repeated_shapes_get_their_own_ids_and_charts():
    deck = pptx.Presentation(BytesIO(office.deck()))
    shapes = deck.slides[2].shapes
    shapes.title.text = "{% for x in xs %}{{ x }}"
    shapes.add_textbox(0, 0, 1, 1).text = "{% endfor %}"
    edited = documents.fill(saved(deck), {"xs": "ab"})
    shapes = pptx.Presentation(BytesIO(edited.data)).slides[2].shapes
    assert len({each.shape_id for each in shapes}) == 4
    assert len({each.chart.part.partname for each in shapes if each.has_chart}) == 2


def test_a_shape_that_is_left_out_is_no_longer_animated_or_connected():
    deck, slide = boxes("{% if no %}", "Secret", "{% endif %}")
    secret = slide.shapes[1]
    slide.shapes.add_connector(1, 0, 0, 1, 1).begin_connect(secret, 0)
    target = f'<p:tgtEl><p:spTgt spid="{secret.shape_id}"/></p:tgtEl>'
    effect = f"<p:set><p:cBhvr><p:cTn/>{target}</p:cBhvr></p:set>"
    for attributes in ('presetClass="entr"', 'nodeType="tmRoot"'):
        effect = f"<p:par><p:cTn {attributes}><p:childTnLst>{effect}</p:childTnLst></p:cTn></p:par>"
    slide._element.append(parse_xml(f"<p:timing {XMLNS}><p:tnLst>{effect}</p:tnLst></p:timing>"))
    edited = documents.fill(saved(deck), {"no": False})
    assert found(edited, "//p:sp | //p:timing | //a:stCxn", SLIDE) == []


def test_a_merged_cell_on_a_slide_spans_the_rows_that_a_loop_makes():
    deck, slide = boxes()
    table = slide.shapes.add_table(2, 3, 0, 0, 900_000, 900_000).table
    table.cell(0, 0).merge(table.cell(1, 0))
    table.cell(1, 1).text, table.cell(1, 2).text = "{% for x in xs %}{{ x }}", "{% endfor %}"
    assert found(documents.fill(saved(deck), {"xs": "abc"}), "//@rowSpan", SLIDE) == ["4"]


def test_a_repeated_slide_fills_its_notes_and_an_empty_list_removes_it():
    deck, slide = boxes("{%slide for x in xs %}{{ x }}")
    slide.notes_slide.notes_text_frame.text = "About {{ x }}"
    twice = pptx.Presentation(BytesIO(documents.fill(saved(deck), {"xs": "ab"}).data))
    assert [x.notes_slide.notes_text_frame.text for x in twice.slides] == ["About a", "About b"]
    assert SLIDE not in parts(documents.fill(saved(deck), {"xs": []}).data)
