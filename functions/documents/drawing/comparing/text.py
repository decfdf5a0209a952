"""Reads DrawingML's paragraphs for the diff. Slides, charts and SmartArt all have them."""

from functions.documents.compare.nodes import Node
from functions.documents.paragraphs.comparing.blocks import TextComparer
from functions.documents.paragraphs.comparing.content import LINE_BREAK, Content


class DrawingTextComparer(TextComparer[Content]):
    paragraph = "a:p"

    def claim_content(self, paragraph: Node) -> Content:
        content = Content()
        for node in paragraph.claim_all_but("a:pPr", "a:endParaRPr"):
            start = len(content.text)
            is_text = node.name in ("a:r", "a:br", "a:fld")
            if is_text:
                _read_run(node, content)
            if not (is_text and node.is_empty):
                marker = content.add_marker(node)
                marker.start = start
        return content

    def summary(self, node: Node) -> str:
        formats = node.copy().descendants("a:rPr")
        links = (link.value("r:id") for each in formats if (link := each.find("a:hlinkClick")))
        return " ".join([super().summary(node), *(f"[link to {x}]" for x in links if x)]).strip()


def _read_run(run: Node, content: Content) -> None:
    format = run.claim_one("a:rPr")
    if run.name == "a:br":
        content.add_text(LINE_BREAK, format)
    elif (text := run.find("a:t")) and not (text.attributes or text.children):
        run.claim_child(text)
        content.add_text(text.text, format)
