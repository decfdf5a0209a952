"""Reads a paragraph's content as a flat list, whatever runs, links and marks it is nested in."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from functions.documents.compare.markup import names
from functions.documents.compare.nodes import Node
from functions.documents.opc.xml import XML_SPACE
from functions.documents.paragraphs.merging.tokens import Kind, Look
from functions.documents.word.fields.codes import parsed
from functions.documents.word.merging.simple_fields import long_form_of
from functions.documents.word.redlining.versions import ANCHORS

_WRAPPERS = names("w:hyperlink w:sdt w:smartTag w:customXml w:dir w:bdo w:fldSimple")
_WRAPPER_PROPERTIES = ("w:smartTagPr", "w:customXmlPr", "w:sdtPr", "w:sdtEndPr", "w:fldData")
_NOTE_MARKS = "w:footnoteReference w:endnoteReference w:footnoteRef w:endnoteRef w:annotationRef"
_ANCHORS = names(_NOTE_MARKS) | {f"w:{each}" for each in ANCHORS}
DRAWINGS = names("w:drawing w:pict w:object mc:AlternateContent")
CODE = ("w:instrText", "w:delInstrText")
COMPUTED_FIELDS = names("""
    REF PAGEREF NOTEREF STYLEREF SEQ PAGE NUMPAGES SECTIONPAGES DATE TIME SAVEDATE PRINTDATE
""")


class ShortField(Node):
    """The first run of a field that its version has as a `fldSimple`."""


Item = tuple[Kind, Node, Look]


def items_in(nodes: list[Node]) -> Iterator[tuple[Item, bool]]:
    """Yield each item in a paragraph's children, and whether Word works it out by itself."""
    return _with_results(_with_whole_code(_flattened(nodes, Look())))


def _flattened(nodes: list[Node], around: Look) -> Iterator[Item]:
    """Yield all that is in some of a paragraph's children, each with its run and its marks."""
    for node in nodes:
        if node.name == "w:r":
            look = replace(around, run=node, format=node.claim_one("w:rPr"))
            yield from ((_kind_of(each), each, look) for each in node.claim())
        elif node.name in ("w:ins", "w:moveTo"):
            yield from _flattened(node.claim(), replace(around, insertion=node))
        elif node.name in ("w:del", "w:moveFrom"):
            yield from _flattened(node.claim(), replace(around, deletion=node))
        elif node.name == "w:fldSimple" and not node.find("w:fldData"):
            opening, end = long_form_of(node.element)
            runs = [
                ShortField(opening[0], node.source),
                *(Node(x, node.source) for x in opening[1:]),
            ]
            yield from _flattened([*runs, *node.claim(), Node(end, node.source)], around)
        elif node.name in _WRAPPERS:
            inside = node.claim_all_but(*_WRAPPER_PROPERTIES)
            if node.name == "w:sdt":
                inside = [x for each in inside for x in each.children]
            yield "open", node, around
            yield from _flattened(inside, Look())
            yield "close", node, Look()
        else:
            yield _kind_of(node), node, around


def _kind_of(node: Node) -> Kind:
    """A drawing that floats is no part of the wording, any more than a footnote's number is."""
    floats = node.name in DRAWINGS and next(node.element.iter("{*}anchor"), None) is not None
    return "anchor" if floats or node.name in _ANCHORS else "object"


def _with_whole_code(items: Iterator[Item]) -> Iterator[Item]:
    """Join the consecutive pieces of a field's code, which Word splits at will."""
    for (name, _), group in groupby(items, lambda x: (x[1].name, x[2].insertion)):
        if name not in CODE:
            yield from group
            continue
        (kind, first, look), *others = group
        whole = first.element.makeelement(first.element.tag, {XML_SPACE: "preserve"})
        whole.text = first.text + "".join(node.text for _, node, _ in others)
        yield kind, Node(whole, first.source), look


def _with_results(items: Iterator[Item]) -> Iterator[tuple[Item, bool]]:
    """Yield each item, and whether it is in the result of a field that Word works out."""
    fields: list[str] = []
    for item in items:
        node = item[1]
        stage = node.value("fldCharType")
        if stage == "begin":
            fields.append("")
        elif stage == "end" and fields:
            fields.pop()
        elif node.name in CODE and fields:
            fields[-1] = fields[-1] or parsed(node.text).kind
        yield item, bool(fields) and fields[-1] in COMPUTED_FIELDS
