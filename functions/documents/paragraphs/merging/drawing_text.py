"""Reads and writes DrawingML's paragraphs for a merge. Slides, charts and SmartArt have them."""

from collections.abc import Iterator
from itertools import groupby

from functions.documents.compare.markup import names
from functions.documents.compare.nodes import Node
from functions.documents.opc.xml import Element, append_child
from functions.documents.paragraphs.merging.dialect import Dialect
from functions.documents.paragraphs.merging.tokens import Look, Token, tokens_of_text

_FILLS = "noFill|solidFill|gradFill|blipFill|pattFill|grpFill"
_RUN = f"""ln {_FILLS} effectLst|effectDag highlight uLnTx|uLn uFillTx|uFill latin ea cs sym
    hlinkClick hlinkMouseOver rtl extLst"""
_PARAGRAPH = """lnSpc spcBef spcAft buClrTx|buClr buSzTx|buSzPct|buSzPts buFontTx|buFont
    buNone|buAutoNum|buChar|buBlip tabLst defRPr extLst"""

DRAWING_TEXT_ORDERS = {
    "a:p": ["pPr", "r|br|fld|m|AlternateContent", "endParaRPr"],
    "a:pPr": _PARAGRAPH.split(),
    **dict.fromkeys(["a:rPr", "a:endParaRPr", "a:defRPr"], _RUN.split()),
}
"""The schema's order for the children of a paragraph and of its formats."""


class DrawingText(Dialect):
    paragraph = "a:p"
    properties = ("a:pPr", "a:endParaRPr")
    incidental = names("a:endParaRPr @lang @altLang @noProof")

    def read_content(self, nodes: list[Node]) -> Iterator[Token]:
        for is_text, group in groupby(nodes, lambda node: node.name == "a:r"):
            if is_text:
                yield from tokens_of_text([(_text_in(x), Look(x, x.find("a:rPr"))) for x in group])
            else:
                yield from map(self._object, group)

    def write_content(self, paragraph: Element, tokens: list[Token], part: str) -> None:
        end = paragraph.find("{*}endParaRPr")
        for look, content in self.pieces_to_write(tokens):
            if isinstance(content, str):
                append_child(element := append_child(paragraph, "r"), "t").text = content
            elif content.node:
                paragraph.append(element := self.shell_for(content.node, part))
            if look.format:
                element.insert(0, self.element_for(look.format, part))
        if end is not None:
            paragraph.append(end)

    def _object(self, node: Node) -> Token:
        """Return the token for a break, a field or an equation. A field's text is only a result."""
        looks = (Look(format=node.claim_one("a:rPr")),)
        if node.name == "a:br":
            return Token("object", node.name, looks, "\n", node, is_boundary=True)
        key = (node.name, node.value("type")) if node.name == "a:fld" else self.gist(node)
        return Token("object", key, looks, _text_in(node), node)


def _text_in(run: Node) -> str:
    return run.element.findtext("{*}t", "")
