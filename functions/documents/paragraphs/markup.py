"""How Word, DrawingML and a cell each store a run's text. Only this module tells them apart."""

import re
from copy import deepcopy
from functools import lru_cache

from lxml import etree

from functions.documents.opc.xml import (
    XML_SPACE,
    Element,
    parent_of,
    qualified,
    remove,
    tag_of,
)
from functions.documents.workbook.strings import set_text, unescaped

NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
PARAGRAPH_END = "\ufdd0"
"""Stands in new text for the end of a paragraph. Unicode reserves it for a program's own use."""


class Markup:
    """Text that is stored as it reads, as in a threaded comment. Each subclass is a format."""

    def read(self, node: Element) -> str:
        """Return the characters that a text node holds."""
        return node.text or ""

    def write(self, node: Element, text: str) -> None:
        """Put text in a text node. What the node cannot hold goes into new elements after it."""
        node.text = text

    def remove(self, node: Element) -> None:
        """Remove a text node or a character such as a tab, and its run if that is then empty."""
        holder = parent_of(node)
        remove(node)
        if tag_of(holder) == "r" and all(tag_of(each) == "rPr" for each in holder):
            remove(holder)

    def turn_into_text(self, character: Element) -> Element:
        """Replace an element such as a tab by an empty text node, and return that."""
        node = character.makeelement(qualified(parent_of(character), "t"))
        parent_of(character).replace(character, node)
        return node

    def text_beside(self, character: Element, after: bool) -> Element:
        """Add an empty text node before or after an element such as a tab, and return it."""
        (character.addnext if after else character.addprevious)(twin := deepcopy(character))
        return self.turn_into_text(twin)

    def properties_of(self, node: Element) -> Element | None:
        """Return the element that holds the format of a text node or a character."""
        return parent_of(node).find("{*}rPr")


class EquationMarkup(Markup):
    """An equation drops the spaces at the ends of a text node unless it is told to keep them."""

    def write(self, node: Element, text: str) -> None:
        node.text = text
        node.set(XML_SPACE, "preserve")


class WordMarkup(Markup):
    """In Word, a tab and a line break are elements inside the run."""

    def write(self, node: Element, text: str) -> None:
        has_breaks = "\n" in text or "\t" in text  # Much quicker than splitting a long text.
        node.text, *rest = re.split(r"([\n\t])", text) if has_breaks else [text]
        node.set(XML_SPACE, "preserve")
        for each in reversed([each for each in rest if each]):
            if each in ("\n", "\t"):
                sibling = node.makeelement(qualified(node, "br" if each == "\n" else "tab"))
            else:
                sibling = node.makeelement(node.tag, {XML_SPACE: "preserve"})
                sibling.text = each
            node.addnext(sibling)


class DrawingMarkup(Markup):
    """In slides, charts and shapes, a tab is a character, and a line break is between runs."""

    def write(self, node: Element, text: str) -> None:
        node.text, *lines = text.split("\n")
        for line in reversed(lines):
            run = self._formatted_like(node, "r")
            etree.SubElement(run, node.tag).text = line
            parent_of(node).addnext(run)
            parent_of(node).addnext(self._formatted_like(node, "br"))

    def remove(self, node: Element) -> None:
        remove(node if tag_of(node) == "br" else parent_of(node))

    def turn_into_text(self, character: Element) -> Element:
        character.tag = qualified(character, "r")
        return etree.SubElement(character, qualified(character, "t"))

    def properties_of(self, node: Element) -> Element | None:
        return (node if tag_of(node) == "br" else parent_of(node)).find("{*}rPr")

    def _formatted_like(self, node: Element, name: str) -> Element:
        element = node.makeelement(qualified(node, name))
        element.extend(deepcopy(each) for each in parent_of(node).iterfind("{*}rPr"))
        return element


class CellMarkup(Markup):
    """A cell's string spells a control character as an escape, such as `_x000D_`."""

    def read(self, node: Element) -> str:
        return unescaped(node.text or "")

    def write(self, node: Element, text: str) -> None:
        set_text(node, text)


def markup_of(node: Element) -> Markup:
    """Return the markup of a text node, or of a character such as a tab."""
    return _markup_for(str(node.tag))


@lru_cache(maxsize=64)
def _markup_for(tag: str) -> Markup:
    if tag.endswith("}text"):
        return Markup()
    if "/math}" in tag:
        return EquationMarkup()
    if "/drawingml/" in tag:
        return DrawingMarkup()
    return CellMarkup() if "/spreadsheetml/" in tag else WordMarkup()
