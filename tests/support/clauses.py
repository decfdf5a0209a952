"""Builds contracts with numbered clauses, cross-references and a table of contents."""

import re
from functools import cache
from io import BytesIO

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml

from documents_by_hand import XMLNS, document_of, field, found, paragraph, run, runs
from functions import documents
from office_files import rewritten, saved
from rich_files import briefing

_LEVELS = (("decimal", "%1."), ("decimal", "%1.%2"), ("lowerLetter", "(%3)"))
_TOC_TABS = '<w:tabs><w:tab w:val="left" w:pos="600"/><w:tab w:val="right" w:pos="8600"/></w:tabs>'
_STYLES = ("Normal", "Heading 1", "Heading 2", "Body Text", "Caption", "List Number")
TAB = "<w:r><w:tab/></w:r>"


def contract_of(*blocks):
    """Return a Word file with these blocks, in which list 90 counts 1., 1.1 and (a)."""
    return document_of(*blocks, start=docx.Document(BytesIO(_blank())))


def styled(style, *content, properties=""):
    return paragraph(f'<w:pPr><w:pStyle w:val="{style}"/>{properties}</w:pPr>', *content)


def clause(level, *content, properties=""):
    """Return a paragraph that is numbered directly, not by its style. Level 1 is a heading."""
    numbering = f'<w:numPr><w:ilvl w:val="{level - 1}"/><w:numId w:val="90"/></w:numPr>'
    style = "Heading1" if level == 1 else "BodyText"
    return styled(style, *content, properties=numbering + properties)


def bookmarked(name, *content):
    id = sum(ord(each) * 3**at for at, each in enumerate(name)) % 100_000
    start = f'<w:bookmarkStart w:id="{id}" w:name="{name}"/>'
    return runs(start, *content, f'<w:bookmarkEnd w:id="{id}"/>')


def contents(code, *entries):
    """Return a table of contents as Word writes one. An entry is a bookmark, then its columns."""
    opening, end = field(code, "<split/>").split("<split/>")
    paragraphs = []
    for index, (name, *columns) in enumerate(entries):
        shown = TAB.join([*map(run, columns), field(f"PAGEREF {name} \\h", "1")])
        link = f'<w:hyperlink w:anchor="{name}">{shown}</w:hyperlink>'
        paragraphs.append(styled("TOC1", *[opening][index:], link, properties=_TOC_TABS))
    return "".join(paragraphs) + paragraph(end)


@cache
def supply_contract():
    """Return a contract. Paragraphs 1 to 3 are its contents, and 5, 7 and 11 its headings."""
    titles = [("_Toc1", "1.", "Goods"), ("_Toc2", "2.", "Fees"), ("_Toc3", "3.", "Term")]
    return contract_of(
        contents('TOC \\o "1-1" \\h \\z \\u', *titles),
        clause(1, bookmarked("_Toc1", "Goods")),
        clause(2, "Tea is paid for under clause ", field("REF _RefPay \\r \\h", "2.1"), "."),
        clause(1, bookmarked("_Toc2", bookmarked("_RefFees", "Fees"))),
        clause(2, bookmarked("_RefPay", "The buyer pays:")),
        clause(3, "the price; and"),
        clause(3, bookmarked("_RefTax", "any tax.")),
        clause(1, bookmarked("_Toc3", "Term")),
        clause(
            2,
            "See ",
            field("REF _RefFees \\h", "Fees"),
            " and ",
            field("REF _RefTax \\w", "2.1(b)"),
        ),
        clause(2, "Clause 3.1 survives, as does section 2 of the Sale of Goods Act."),
    )


def lines(file):
    """Return the body's paragraphs that have text, each after its number."""
    body = documents.outline(file, "body").split("\n## ")[1]
    return re.findall(r"\[paragraph \d+\] (.*)", body)


def styles(file):
    """Return the id of the style of each paragraph of the body, or "" for the default."""
    paragraphs = found(file, "/*/w:body/w:p")
    return [each.xpath("string(*/*[local-name()='pStyle']/@*)") for each in paragraphs]


@cache
def _blank():
    document = docx.Document()
    # The template's other styles would take most of each test's time to parse.
    styles = document.styles.element
    styles[:] = [styles[0], *(each.element for each in document.styles if each.name in _STYLES)]
    for id, relationship in list(document.part.rels.items()):
        if relationship.reltype.endswith("stylesWithEffects"):
            del document.part.rels[id]
    document.styles.add_style("toc 1", WD_STYLE_TYPE.PARAGRAPH).style_id = "TOC1"
    levels = "".join(
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{format}"/>'
        f'<w:lvlText w:val="{pattern}"/></w:lvl>'
        for depth, (format, pattern) in enumerate(_LEVELS)
    )
    numbering = document.part.numbering_part.element
    numbering.insert(
        0, parse_xml(f'<w:abstractNum {XMLNS} w:abstractNumId="90">{levels}</w:abstractNum>')
    )
    numbering.append(
        parse_xml(f'<w:num {XMLNS} w:numId="90"><w:abstractNumId w:val="90"/></w:num>')
    )
    return saved(document)


@cache
def animated_briefing():
    """Return the briefing, in which the second bullet of the first slide appears on a click."""
    target = '<p:spTgt spid="3"><p:txEl><p:pRg st="1" end="1"/></p:txEl></p:spTgt>'
    action = f'<p:set><p:cBhvr><p:cTn id="3"/><p:tgtEl>{target}</p:tgtEl></p:cBhvr></p:set>'
    for attributes in ('id="2" presetClass="entr"', 'id="1"'):
        node = f"<p:cTn {attributes}><p:childTnLst>{action}</p:childTnLst></p:cTn>"
        action = f"<p:par>{node}</p:par>"
    timing = f"<p:timing><p:tnLst>{action}</p:tnLst></p:timing></p:sld>"
    return rewritten(briefing(), "ppt/slides/slide1.xml", {"</p:sld>": timing})
