"""Word files whose body, styles and numbering a test writes as XML."""

from functools import cache
from io import BytesIO
from zipfile import ZipFile

import docx

from office_files import parts, saved

_NAMESPACES = {
    "w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
    "m": "http://schemas.openxmlformats.org/officeDocument/2006/math",
    "a": "http://schemas.openxmlformats.org/drawingml/2006/main",
    "wp": "http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing",
    "wps": "http://schemas.microsoft.com/office/word/2010/wordprocessingShape",
    "w14": "http://schemas.microsoft.com/office/word/2010/wordml",
}
_NORMAL = '<w:style w:type="paragraph" w:default="1" w:styleId="Normal"/>'
REVISION = 'w:id="1" w:author="Ann"'


def document(*blocks, styles="", numbering="", background=""):
    """Return a Word file with these paragraphs and tables."""
    declared = " ".join(f'xmlns:{prefix}="{uri}"' for prefix, uri in _NAMESPACES.items())
    roots = {
        "document": f"{background}<w:body>{''.join(blocks)}</w:body>",
        "styles": styles + _NORMAL,
        "numbering": numbering,
    }
    written = {f"word/{x}.xml": f"<w:{x} {declared}>{xml}</w:{x}>" for x, xml in roots.items()}
    with ZipFile(buffer := BytesIO(), "w") as archive:
        for name, content in (_blank() | written).items():
            archive.writestr(name, content)
    return buffer.getvalue()


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*contents, properties=""):
    """Return a paragraph. Each of its contents is XML, or else the text of a plain run."""
    runs = "".join(each if each.startswith("<") else run(each) for each in contents)
    return f"<w:p><w:pPr>{properties}</w:pPr>{runs}</w:p>"


def cell(content, properties=""):
    return f"<w:tc><w:tcPr>{properties}</w:tcPr>{content}</w:tc>"


def row(*cells, properties=""):
    return f"<w:tr><w:trPr>{properties}</w:trPr>{''.join(cells)}</w:tr>"


def table(*rows, properties=""):
    return f"<w:tbl><w:tblPr>{properties}</w:tblPr>{''.join(rows)}</w:tbl>"


def style(id, content, kind="paragraph", based_on=None):
    base = f'<w:basedOn w:val="{based_on}"/>' if based_on else ""
    name = f'<w:name w:val="{id}"/>'
    return f'<w:style w:type="{kind}" w:styleId="{id}">{name}{base}{content}</w:style>'


def setting(name, value):
    return f'<w:{name} w:val="{value}"/>'


@cache
def _blank():
    return parts(saved(docx.Document()))
