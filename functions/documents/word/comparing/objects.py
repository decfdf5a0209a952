"""A reviewer's words for what stands in Word's text: links, fields, controls and drawings."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from functions.documents.compare.markup import Markup, Term, by_attribute, terms
from functions.documents.compare.nodes import Node
from functions.documents.compare.pairs import Pair
from functions.documents.compare.units import emus, on_off
from functions.documents.drawing.comparing.shapes import describe_drawing
from functions.documents.opc.xml import parent_of, tag_of
from functions.documents.paragraphs.paragraph import is_deleted, text_of
from functions.documents.paragraphs.symbols import symbol_of
from functions.documents.word.comparing.text import WordTextComparer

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
_OF_CONTENTS = re.compile(r"_Toc\d+")
_PAGES = {"default": "", "first": "first page's ", "even": "even pages' "}
_MARKED = {"rPr": "of the paragraph mark", "trPr": "of the row"}


def _tracked(label: str) -> Term:
    def describe(node: Node) -> str:
        is_mark = node.name in ("w:ins", "w:del", "w:moveFrom", "w:moveTo")
        marked = _MARKED.get(tag_of(parent_of(node.element)), "") if is_mark else ""
        author = node.value("author")
        return " ".join(filter(None, [label, marked, author and f"by {author}"]))

    return Term(label, "setting", describe=describe)


def _known_by_id(label: str) -> Term:
    """Return the term for an element whose id has been replaced by a name or by a note's text."""

    def describe(node: Node) -> str:
        return f"{label} {node.value('id')}"

    return Term(label, "structure", describe=describe, identify=by_attribute("id"))


def _for_some_pages(label: str) -> Term:
    """Return the term for a header or a footer, whose type says which pages it is for."""

    def describe(node: Node) -> str:
        version, link = node.source.version, node.relationships.get("r:id")
        text = ""
        if link and link.type == label and version.is_owned(link):
            text = WordTextComparer().summary(version.root(link.target))
        pages = node.value("type") or ""
        return f"{_PAGES.get(pages, f'{pages} ')}{label} {text!r}".removesuffix(" ''")

    return Term(label, "structure", describe=describe, identify=by_attribute("type"))


def _about_a_comment() -> Term:
    """Return the term for a comment's details, whose id has been replaced by the comment's text."""
    return Term("comment", "setting", identify=by_attribute("paraId"))


def _always(label: str) -> Callable[[Node], str]:
    return lambda node: label


def _bookmark(node: Node) -> str:
    name = node.value("id") or ""
    return (
        "bookmark for the table of contents" if _OF_CONTENTS.fullmatch(name) else f"bookmark {name}"
    )


def _prompt_mark(node: Node) -> str:
    return f"the mark that its text is {'not ' if node.value() == '0' else 'only '}a prompt"


def _binding(node: Node) -> str:
    path = re.sub(r"[\w.-]+:|\[1\]", "", node.value("xpath") or "")
    return f"binding to the data {path.strip('/')!r}"


def _link(node: Node) -> str:
    anchor = node.value("anchor")
    return f"link to {node.value('r:id') or ''}{f'#{anchor}' if anchor else ''}"


def _field(node: Node) -> str:
    if code := node.value("code"):
        return f"field {code.strip()!r}"
    return f"{node.value('fldCharType')} of a field"


def _break(node: Node) -> str:
    return f"{node.value('type')} break"


def _equation(node: Node) -> str:
    return f"equation {text_of(node.element)!r}"


def _compare_equations(pair: Pair) -> None:
    """Leave an equation's characters and structure to its paragraph's text, if that shows them."""
    if text_of(pair.old.element) == text_of(pair.new.element):
        return
    had, has = ({x.digest: x for x in _besides_notation(y.claim())} for y in (pair.old, pair.new))
    usual = next((each for each in had.values() if each.name == "w:rPr"), None)
    for node in (each for digest, each in has.items() if digest not in had):
        is_format = usual and node.name == usual.name
        pair.compare_child(usual.copy() if usual and is_format else None, node)
    for node in (each for digest, each in had.items() if digest not in has):
        if node.name != "w:rPr":
            pair.compare_child(node, None)


def _besides_notation(nodes: list[Node]) -> Iterator[Node]:
    """Yield what an equation holds that its text does not show, such as formats and fields."""
    for node in nodes:
        if node.name.startswith("m:") or node.name in ("w:r", "w:t", "w:ins", "w:del"):
            yield from _besides_notation(node.children)
        else:
            yield node


def _compare_symbols(pair: Pair) -> None:
    """Leave a symbol to its paragraph's text, if that shows the change."""
    old, new = pair.old.element, pair.new.element
    if symbol_of(old) != symbol_of(new) and not is_deleted(new):
        for node in (pair.old, pair.new):
            node.claim_attribute("char")
            node.claim_attribute("font")


def _compare_tick_boxes(pair: Pair) -> None:
    """Compare the state of a form's tick box, which is its default until someone clicks it."""

    def state(box: Node) -> str:
        switch = box.find("w:checked") or box.find("w:default")
        return "ticked" if switch and switch.value() != "0" else "not ticked"

    if state(pair.old) != state(pair.new):
        pair.report("value", state(pair.old), state(pair.new))
        for node in (pair.old, pair.new):
            node.claim_one("w:checked")


OBJECTS = Markup(
    terms={
        **{name: _tracked(label) for each, label in _TRACKED.items() for name in each.split()},
        "w:bookmarkStart": replace(_known_by_id("bookmark"), describe=_bookmark),
        "w:showingPlcHdr": Term("is only a prompt", "setting", on_off, describe=_prompt_mark),
        "w:dataBinding": Term("bound to", "setting", describe=_binding),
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
        "w15:commentEx": _about_a_comment(),
        "w16cid:commentId": _about_a_comment(),
        "w:hyperlink": Term("link", "setting", describe=_link),
        "w:fldChar": Term("field", "setting", describe=_field),
        "w:fldChar@has separate": Term("has a result", show=on_off),
        "w:fldChar@has end": Term("ends in this paragraph", show=on_off),
        "w:fldChar@text before separate": Term("hides in its code the text"),
        "w:bookmarkStart@has w:bookmarkEnd": Term("ends in this paragraph", show=on_off),
        "w:commentRangeStart@has w:commentRangeEnd": Term("ends in this paragraph", show=on_off),
        "w:commentRangeStart@has w:commentReference": Term("has its mark here", show=on_off),
        "w:commentRangeStart@text before w:commentReference": Term("has its mark after"),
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
                "w:sdtPr w:sdtEndPr w:ffData w14:checkbox": "",
                "w:instrText w:delInstrText": "field code",
                "w:permStart w:permEnd": "range that may be edited",
                "w:smartTag w:customXml": "XML tag",
                "w:alias": "title",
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
                "wp:extent": "",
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
    comparers={
        "m:oMath": _compare_equations,
        "w:sym": _compare_symbols,
        "w:checkBox": _compare_tick_boxes,
    },
)
