"""The text of cells, as a workbook stores it.

A workbook writes a character that XML cannot hold as `_xHHHH_`. Only this module applies and
removes those escapes. Text is escaped in the XML, and plain everywhere else.
"""

import re

from lxml import etree

from functions.documents.opc.xml import XML_SPACE, Element, qualified, tag_of

LONGEST_TEXT = 32_767
"""How long a cell's text may be, as `length_of` counts."""

_NOT_IN_XML = r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]"
_NEEDS_ESCAPE = re.compile(rf"{_NOT_IN_XML}|_(?=x[0-9A-Fa-f]{{4}}(?:_|{_NOT_IN_XML}))")
_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")


def escaped(text: str) -> str:
    """Return text as a workbook stores it."""
    return _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def unescaped(stored: str) -> str:
    """Return the text that a workbook has stored in this way."""
    if "_x" not in stored:
        return stored
    units = _ESCAPE.sub(lambda match: chr(int(match[1], 16)), stored)
    # A character such as an emoji may be stored as two escapes.
    return units.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")


def length_of(text: str) -> int:
    """Return a text's length as Excel counts it, in UTF-16 units, where an emoji takes two."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


def text_nodes(string: Element) -> list[Element]:
    """Return the `t` elements of a shared or inline string, without its phonetic guides."""
    nodes = []
    for child in string:
        if (tag := tag_of(child)) == "t":
            nodes.append(child)
        elif tag == "r":
            nodes += child.iterchildren("{*}t")
    return nodes


def text_of(string: Element) -> str:
    """Return the text of a shared or inline string."""
    return "".join([unescaped(node.text or "") for node in text_nodes(string)])


def new_string(like: Element, text: str) -> Element:
    """Return an inline string with no formatting, in the namespace of another element."""
    string = like.makeelement(qualified(like, "is"))
    _set_text(etree.SubElement(string, qualified(like, "t")), text)
    return string


def _set_text(node: Element, text: str) -> None:
    node.text = escaped(text)
    node.set(XML_SPACE, "preserve")
