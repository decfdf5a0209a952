"""A Word file and a deck that have one of nearly everything, for the tests of the diff."""

from functools import cache
from io import BytesIO
from zipfile import ZipFile

import docx
import pptx
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from PIL import Image
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.enum.shapes import MSO_SHAPE
from pptx.util import Cm

from office_files import saved

NAMESPACES = nsdecls("w", "r", "m") + ' xmlns:v="urn:schemas-microsoft-com:vml"'
STAMP = 'w:author="Legal" w:date="2026-01-05T10:00:00Z"'


def picture(colour="navy"):
    Image.new("RGB", (12, 8), colour).save(buffer := BytesIO(), "PNG")
    return buffer.getvalue()


def zipped(contents):
    """Return an Office file with these parts, which are bytes by name."""
    with ZipFile(buffer := BytesIO(), "w") as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def run(text, properties=""):
    properties = properties and f"<w:rPr>{properties}</w:rPr>"
    return f'<w:r>{properties}<w:t xml:space="preserve">{text}</w:t></w:r>'


def field(code, result):
    def mark(stage):
        return f'<w:r><w:fldChar w:fldCharType="{stage}"/></w:r>'

    instruction = f'<w:r><w:instrText xml:space="preserve">{code}</w:instrText></w:r>'
    return mark("begin") + instruction + mark("separate") + run(result) + mark("end")


def word_xml(xml):
    """Return the element for some Word XML that declares no namespaces."""
    return parse_xml(f"<w:body {NAMESPACES}>{xml}</w:body>")[0]


def edited_document(data, edit):
    edit(document := docx.Document(BytesIO(data)))
    return saved(document)


def edited_deck(data, edit):
    edit(deck := pptx.Presentation(BytesIO(data)))
    return saved(deck)


@cache
def agreement():
    """Return a Word file. Its first six paragraphs are a heading and five plain clauses."""
    document = docx.Document()
    document.add_heading("Supply agreement")
    for clause in ("Delivery takes ten days", "Payment is due monthly", "Liability is capped"):
        document.add_paragraph(f"{clause}.", style="List Number")
    document.add_paragraph("Either party may give notice.")
    document.add_paragraph("English law governs.")
    table = document.add_table(3, 2)
    for cell, text in zip(table._cells, ["Item", "Price", "Tea", "12", "Malt", "7"], strict=True):
        cell.text = text
    document.add_picture(BytesIO(picture()))
    link = document.part.relate_to("https://example.com/", RELATIONSHIP_TYPE.HYPERLINK, True)
    for content in _special_paragraphs(link):
        document.element.body.sectPr.addprevious(word_xml(f"<w:p>{content}</w:p>"))
    document.add_comment(document.add_paragraph("Signed").runs, "By whom?", author="Legal")
    document.sections[0].header.paragraphs[0].text = "Confidential"
    _add_footnotes(document)
    return saved(document)


def _special_paragraphs(link):
    yield run("See ") + f'<w:hyperlink r:id="{link}">{run("our terms", "<w:b/>")}</w:hyperlink>'
    yield f'<w:bookmarkStart w:id="1" w:name="Fee"/>{run("The fee")}<w:bookmarkEnd w:id="1"/>'
    yield run("As in ") + field("REF Fee", "The fee")
    yield (
        '<w:sdt><w:sdtPr><w:alias w:val="Party"/><w:text/></w:sdtPr>'
        f"<w:sdtContent>{run('Harbour Tea')}</w:sdtContent></w:sdt>"
    )
    yield (
        f'{run("Within ")}<w:ins w:id="2" {STAMP}>{run("five")}</w:ins>'
        f'<w:del w:id="3" {STAMP}><w:r><w:delText>six</w:delText></w:r></w:del>'
    )
    yield run("Net") + '<w:r><w:footnoteReference w:id="1"/></w:r>' + run(" of tax")
    yield (
        '<w:r><w:pict><v:shape style="width:90pt;height:30pt"><v:textbox><w:txbxContent>'
        f"<w:p>{run('In a box')}</w:p></w:txbxContent></v:textbox></v:shape></w:pict></w:r>"
    )
    yield (
        "<m:oMath><m:f><m:num><m:r><m:t>1</m:t></m:r></m:num>"
        "<m:den><m:r><m:t>2</m:t></m:r></m:den></m:f></m:oMath>"
    )


def _add_footnotes(document):
    note = f'<w:footnote w:id="1"><w:p>{run("At the usual rate.")}</w:p></w:footnote>'
    xml = f"<w:footnotes {NAMESPACES}>{note}</w:footnotes>".encode()
    part = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, xml)
    document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)


@cache
def briefing():
    """Return a deck with the slides Aims (bullets), Sales (a chart), Risks and Costs (a table)."""
    deck = pptx.Presentation()

    def slide(title, layout=5):
        added = deck.slides.add_slide(deck.slide_layouts[layout])
        added.shapes.title.text = title
        return added

    aims = slide("Aims", layout=1)
    aims.placeholders[1].text = "Grow abroad\nHold prices"
    aims.notes_slide.notes_text_frame.text = "Pause here"
    data = CategoryChartData()
    data.categories = ["Jan", "Feb", "Mar"]
    data.add_series("Tea", [10, 20, 30])
    frame = Cm(2), Cm(4), Cm(20), Cm(12)
    slide("Sales").shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, *frame, data)
    risks = slide("Risks").shapes
    risks.add_picture(BytesIO(picture()), Cm(1), Cm(5), Cm(6), Cm(4)).name = "Map"
    arrow = risks.add_group_shape().shapes.add_shape(MSO_SHAPE.OVAL, Cm(9), Cm(5), Cm(6), Cm(4))
    arrow.text_frame.text = "Frost"
    arrow.click_action.target_slide = aims
    table = slide("Costs").shapes.add_table(2, 2, *frame).table
    for cell, text in zip(table.iter_cells(), ["Item", "Cost", "Rent", "900"], strict=True):
        cell.text = text
    return saved(deck)
