"""Makes the XML of new slides, shapes and paragraphs."""

import posixpath
import re
from collections.abc import Iterable

from functions.documents.editing.identifiers import unused_numbers
from functions.documents.opc.package import Package
from functions.documents.opc.strict import uri_in_form
from functions.documents.opc.xml import Element, append_child, parse, serialise
from functions.documents.paragraphs.markup import NOT_IN_XML

_NAMESPACES = (
    'xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" '
    'xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships" '
    'xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main"'
)
EMPTY_TREE = (
    '<p:spTree><p:nvGrpSpPr><p:cNvPr id="1" name=""/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr>'
    "<p:grpSpPr/></p:spTree>"
)
_PAGE = f"<p:cSld>{EMPTY_TREE}</p:cSld><p:clrMapOvr><a:masterClrMapping/></p:clrMapOvr>"
_TEXT_SHAPE = (
    '<p:sp><p:nvSpPr><p:cNvPr/><p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr>'
    "<p:nvPr><p:ph/></p:nvPr></p:nvSpPr><p:spPr/>"
    "<p:txBody><a:bodyPr/><a:lstStyle/><a:p/></p:txBody></p:sp>"
)


def new_element(package: Package, xml: str) -> Element:
    """Parse XML of our own, which uses the prefixes a, p and r, for a file of either form."""
    namespaces = uri_in_form(_NAMESPACES, is_strict=package.is_strict)
    return parse(re.sub(r"^<[\w:]+", rf"\g<0> {namespaces}", xml).encode())


def new_part(package: Package, type: str, root: Element) -> str:
    """Store a tree as a new part of a type such as "notesSlide", and return the part's name."""
    like = posixpath.join(posixpath.dirname(package.main), f"{type}s", f"{type}.xml")
    content_type = f"application/vnd.openxmlformats-officedocument.presentationml.{type}+xml"
    return package.add(like, serialise(root), content_type)


def new_page(package: Package, tag: str) -> Element:
    """Return the root of an empty slide or notes page, whose tag is "sld" or "notes"."""
    return new_element(package, f"<p:{tag}>{_PAGE}</p:{tag}>")


def new_placeholder(
    package: Package, name: str, attributes: dict[str, str], xml: str = _TEXT_SHAPE
) -> Element:
    """Return a shape whose `p:ph` has these attributes. By default it is an empty one for text."""
    shape = new_element(package, xml)
    descendant(shape, "cNvPr").attrib.update({"id": "", "name": name})
    descendant(shape, "ph").attrib.update(attributes)
    return shape


def add_shape(page: Element, shape: Element) -> Element:
    """Put a shape in front of a page's others, with an id of its own, and return it."""
    tree = descendant(page, "spTree")
    ids = unused_numbers(each.get("id", "") for each in tree.iter("{*}cNvPr"))
    descendant(shape, "cNvPr").set("id", str(next(ids)))
    tree.insert(len(tree) - len(tree.findall("{*}extLst")), shape)
    return shape


def set_frame(transform: Element, *lengths: float) -> None:
    """Give an `xfrm` its left, top, width and height, in EMU."""
    left, top, width, height = (str(round(each)) for each in lengths)
    descendant(transform, "off").attrib.update({"x": left, "y": top})
    descendant(transform, "ext").attrib.update({"cx": width, "cy": height})


def lines_of(text: str) -> list[str]:
    """Split a text at its newlines, however they are spelled."""
    return re.split(r"\r\n?|\n", text)


def write_paragraphs(shape: Element, paragraphs: Iterable[tuple[int, str]]) -> None:
    """Fill a new shape or cell. Each paragraph has a level from 0, and a text."""
    empty = descendant(shape, "p")
    for level, text in paragraphs:
        empty.addprevious(paragraph := empty.makeelement(empty.tag))
        if level:
            append_child(paragraph, "pPr", lvl=str(level))
        for index, line in enumerate(lines_of(text.replace("\v", "\n"))):
            if index:
                append_child(paragraph, "br")
            if line:
                append_child(append_child(paragraph, "r"), "t").text = NOT_IN_XML.sub("", line)
    if descendant(shape, "p") is not empty:
        descendant(shape, "txBody").remove(empty)


def descendant(element: Element, name: str) -> Element:
    """Return the first element of this name in a tree that is known to have one."""
    return next(element.iter(f"{{*}}{name}"))
