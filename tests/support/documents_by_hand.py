"""Builds Word files from snippets of XML, and reads results back with the plain libraries."""

from io import BytesIO

import docx
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsmap
from lxml import etree

from office_files import parts, saved

NAMESPACES = {
    **nsmap,
    "c": "http://schemas.openxmlformats.org/drawingml/2006/chart",
    "mc": "http://schemas.openxmlformats.org/markup-compatibility/2006",
    "o": "urn:schemas-microsoft-com:office:office",
    "p": "http://schemas.openxmlformats.org/presentationml/2006/main",
    "v": "urn:schemas-microsoft-com:vml",
    "w15": "http://schemas.microsoft.com/office/word/2012/wordml",
}
XMLNS = " ".join(f'xmlns:{key}="{uri}"' for key, uri in NAMESPACES.items() if key != "xml")
RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def runs(*items):
    """Return XML as it is, and put any other text in a run."""
    return "".join(each if each.startswith("<") else run(each) for each in items)


def paragraph(*items):
    return f"<w:p>{runs(*items)}</w:p>"


def blocks(*items):
    """Return XML as it is, and put any other text in a paragraph."""
    return "".join(each if each.startswith("<") else paragraph(each) for each in items)


def table(*rows):
    grid = '<w:gridCol w:w="1500"/>' * len(rows[0])
    cells = ("".join(f"<w:tc>{blocks(cell)}</w:tc>" for cell in row) for row in rows)
    body = "".join(f"<w:tr>{each}</w:tr>" for each in cells)
    return f"<w:tbl><w:tblPr/><w:tblGrid>{grid}</w:tblGrid>{body}</w:tbl>"


def field(code, *result):
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end")
    )
    return runs(begin, f"<w:r><w:instrText>{code}</w:instrText></w:r>", separate, *result, end)


def control(properties, *content):
    inside = f"<w:sdtPr>{properties}</w:sdtPr><w:sdtContent>{runs(*content)}</w:sdtContent>"
    return f"<w:sdt>{inside}</w:sdt>"


def document_of(*items, start=None):
    """Return the bytes of a new document, or of `start`, with these blocks at its end."""
    document = start or docx.Document()
    for block in list(parse_xml(f"<w:body {XMLNS}>{blocks(*items)}</w:body>")):
        document.element.body.sectPr.addprevious(block)
    return saved(document)


def add_part(owner, name, content_type, relationship, xml):
    """Add a part to a python-docx part or package, and return the new part."""
    part = Part(PackURI(name), content_type, xml.encode(), getattr(owner, "package", owner))
    owner.relate_to(
        part, relationship if ":" in relationship else f"{RELATIONSHIPS}/{relationship}"
    )
    return part


def found(file, path, part="word/document.xml"):
    """Return what an XPath finds in a part of a file, which is bytes or an `Edited`."""
    root = etree.fromstring(parts(getattr(file, "data", file))[part])
    return root.xpath(path, namespaces=NAMESPACES)


def opened(edited):
    return docx.Document(BytesIO(edited.data))


def texts(edited):
    """Return the text of each paragraph of the body."""
    return [each.text for each in opened(edited).paragraphs]


def rows(edited):
    """Return the text of each cell of the first table."""
    return [[cell.text for cell in row.cells] for row in opened(edited).tables[0].rows]
