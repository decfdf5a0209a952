"""A reviewer's words for what stands in Word's text: links, fields, controls and drawings."""

from collections.abc import Callable

from functions.documents.compare import phrases
from functions.documents.compare.markup import Markup, Term, by_attribute, terms
from functions.documents.compare.nodes import Node
from functions.documents.compare.pairs import Pair
from functions.documents.compare.units import emus, on_off
from functions.documents.drawing.comparing.shapes import describe_drawing
from functions.documents.paragraphs.comparing.blocks import text_in
from functions.documents.paragraphs.paragraph import text_of

_TRACKED = {
    "w:ins w:cellIns": "tracked insertion",
    "w:del w:cellDel": "tracked deletion",
    "w:moveFrom w:moveTo w:moveFromRangeStart w:moveToRangeStart": "tracked move",
    "w:customXmlInsRangeStart w:customXmlInsRangeEnd": "tracked insertion of a control",
    "w:customXmlDelRangeStart w:customXmlDelRangeEnd": "tracked deletion of a control",
    "w:customXmlMoveFromRangeStart w:customXmlMoveFromRangeEnd": "tracked move of a control",
    "w:customXmlMoveToRangeStart w:customXmlMoveToRangeEnd": "tracked move of a control",
    "w:cellMerge": "tracked merge",
    "w:rPrChange w:pPrChange w:tblPrChange w:tblPrExChange w:tblGridChange": "tracked format",
    "w:trPrChange w:tcPrChange w:sectPrChange w:numberingChange": "tracked format",
}


def _tracked(label: str) -> Term:
    def describe(node: Node) -> str:
        return f"{label} by {author}" if (author := node.value("author")) else label

    return Term(label, "setting", describe=describe)


def _known_by_id(label: str) -> Term:
    """Return the term for an element whose id has been replaced by a name or by a note's text."""

    def describe(node: Node) -> str:
        return f"{label} {node.value('id')}"

    return Term(label, "structure", describe=describe, identify=by_attribute("id"))


def _for_some_pages(label: str) -> Term:
    """Return the term for a header or a footer, whose type says which pages it is for."""

    def describe(node: Node) -> str:
        return f"{node.value('type')} {label}"

    return Term(label, "structure", describe=describe, identify=by_attribute("type"))


def _always(label: str) -> Callable[[Node], str]:
    return lambda node: label


def _link(node: Node) -> str:
    anchor = node.value("anchor")
    return f"link to {node.value('r:id') or ''}{f'#{anchor}' if anchor else ''}"


def _field(node: Node) -> str:
    if code := node.value("code") or node.value("instr"):
        return f"field {code.strip()!r}"
    return f"{node.value('fldCharType')} of a field"


def _control(node: Node) -> str:
    properties = node.find("w:sdtPr")
    return phrases.labelled(
        "content control",
        [phrases.describe(properties) if properties else "", text_in(node) and repr(text_in(node))],
    )


def _break(node: Node) -> str:
    return f"{node.value('type')} break"


def _equation(node: Node) -> str:
    return f"equation {text_of(node.element)!r}"


def _compare_equations(pair: Pair) -> None:
    """Leave an equation's characters and structure to its paragraph's text, if that shows them."""
    if text_of(pair.old.element) == text_of(pair.new.element):
        return
    formats = [
        {each.digest: each for each in node.descendants("w:rPr", "a:rPr")}
        for node in (pair.old, pair.new)
    ]
    for node in (pair.old, pair.new):
        node.claim()
    for digest, format in formats[1].items():
        if digest not in formats[0] and formats[0]:
            pair.compare_child(next(iter(formats[0].values())).copy(), format)


OBJECTS = Markup(
    terms={
        **{name: _tracked(label) for each, label in _TRACKED.items() for name in each.split()},
        "w:bookmarkStart": _known_by_id("bookmark"),
        "w:bookmarkEnd": _known_by_id("end of bookmark"),
        "w:moveFromRangeEnd": _known_by_id("end of tracked move"),
        "w:moveToRangeEnd": _known_by_id("end of tracked move"),
        "w:footnoteReference": _known_by_id("mark of the footnote"),
        "w:endnoteReference": _known_by_id("mark of the endnote"),
        "w:commentRangeStart": _known_by_id("anchor of the comment"),
        "w:commentRangeEnd": _known_by_id("end of the comment"),
        "w:commentReference": _known_by_id("mark of the comment"),
        "w:footnote": Term("footnote", describe=_always("footnote"), identify=by_attribute("id")),
        "w:endnote": Term("endnote", describe=_always("endnote"), identify=by_attribute("id")),
        "w:comment": Term("comment", describe=_always("comment"), identify=by_attribute("id")),
        "w:hyperlink": Term("link", "setting", describe=_link),
        "w:fldChar": Term("field", "setting", describe=_field),
        "w:fldSimple": Term("field", "setting", describe=_field),
        "w:sdt": Term("content control", describe=_control),
        "w:br": Term("break", "structure", describe=_break),
        "w:drawing": Term("", describe=describe_drawing),
        "w:pict": Term("drawing", "format", describe=describe_drawing),
        "w:object": Term("embedded object", "format", describe=describe_drawing),
        "w:headerReference": _for_some_pages("header"),
        "w:footerReference": _for_some_pages("footer"),
        "m:oMath": Term("equation", "format", describe=_equation),
        "m:oMathPara": Term("", "format", describe=_equation),
        **terms(None, {"w:sdtContent w:r w:t w:delText m:r m:t": "", "w:hyperlink@r:id": "to"}),
        **terms(
            "structure",
            {
                "w:footnoteRef w:endnoteRef w:annotationRef": "number",
                "w:separator w:continuationSeparator": "separator line",
                "w:softHyphen": "optional hyphen",
                "w:noBreakHyphen": "non-breaking hyphen",
                "w:cr": "line break",
                "w:ptab": "aligned tab",
                "w:sym": "symbol",
                "w:ruby": "phonetic guide",
                "w:altChunk": "imported content",
                "w:dir w:bdo": "text direction",
            },
        ),
        **terms(
            "setting",
            {
                "w:sdtPr w:sdtEndPr w:ffData": "",
                "w:instrText w:delInstrText": "field code",
                "w:permStart w:permEnd": "range that may be edited",
                "w:smartTag w:customXml": "XML tag",
                "w:alias": "title",
                "w:dataBinding": "bound to",
                "w:showingPlcHdr": ("shows its prompt", on_off),
                "w:docPart": "building block",
            },
        ),
        **terms(
            "value",
            {
                "w14:checked w:checked": ("tick box", on_off),
                "w:date@fullDate": "",
                "w:result": "choice",
            },
        ),
        **terms(
            "format",
            {
                "wp:inline": "",
                "wp:anchor": "floating",
                "wp:extent": "size",
                "wp:extent@cx": ("width", emus),
                "wp:extent@cy": ("height", emus),
                "wp:positionH": "horizontal position",
                "wp:positionV": "vertical position",
                "wp:posOffset": ("", emus),
                "wp:anchor@behindDoc": ("behind the text", on_off),
                "wp:effectExtent": "room for effects",
                "wp:cNvGraphicFramePr": "",
            },
        ),
    },
    comparers={"m:oMath": _compare_equations},
)
