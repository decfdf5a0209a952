"""The text of cells, as a workbook stores it.

A workbook writes a character that XML cannot hold as `_xHHHH_`. Only this module applies and
removes those escapes. Text is escaped in the XML, and plain everywhere else.
"""

import re
from collections.abc import Callable
from copy import deepcopy
from difflib import SequenceMatcher

from lxml import etree

from functions.documents.opc.xml import XML_SPACE, Element, qualified, tag_of

LONGEST_TEXT = 32_767
"""How long a cell's text may be, as `length_of` counts."""

_NOT_IN_XML = r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]"
_LIKE_AN_ESCAPE = rf"_(?=x[0-9A-Fa-f]{{4}}(?:_|{_NOT_IN_XML}))"
_NEEDS_ESCAPE = re.compile(f"{_NOT_IN_XML}|{_LIKE_AN_ESCAPE}")
_NEEDS_ESCAPE_IN_ATTRIBUTE = re.compile(rf"{_NEEDS_ESCAPE.pattern}|[\t\n]|_(?=x\w{{4}}[\t\n])")
_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")
_SPAN = ("sb", "eb")


def escaped(text: str) -> str:
    """Return text as a workbook stores it."""
    return _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def escaped_attribute(text: str) -> str:
    """Return text as a workbook stores it in an attribute, where line breaks are escaped too."""
    return _NEEDS_ESCAPE_IN_ATTRIBUTE.sub(lambda match: f"_x{ord(match[0]):04x}_", text)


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
    return "".join(runs_of(string))


def new_string(like: Element, text: str) -> Element:
    """Return an inline string with no formatting, in the namespace of another element."""
    string = like.makeelement(qualified(like, "is"))
    set_text(etree.SubElement(string, qualified(like, "t")), text)
    return string


def set_text(node: Element, text: str) -> None:
    """Give a `t` element this text."""
    node.text = escaped(text)
    node.set(XML_SPACE, "preserve")


def runs_of(string: Element) -> list[str]:
    """Return the text of each run of a string. One with no formatting has one run."""
    return [unescaped(node.text or "") for node in text_nodes(string)]


def rewritten(string: Element, rewrite: Callable[[Element], object]) -> Element:
    """Return a copy of a string as `rewrite` leaves it, with its phonetic guides still right."""
    rewrite(copy := deepcopy(string))
    _move_phonetic_runs(copy, text_of(string))
    return copy


def _move_phonetic_runs(string: Element, old_text: str) -> None:
    """Keep each phonetic guide over its characters, and drop it if those have changed."""
    guides = string.findall("{*}rPh")
    if not guides:
        return
    matcher = SequenceMatcher(None, _units(old_text), _units(text_of(string)))
    kept = matcher.get_matching_blocks()
    for guide in guides:
        start, end = (int(x) if (x := guide.get(name, "")).isdecimal() else -1 for name in _SPAN)
        block = next((each for each in kept if each.a <= start < end <= each.a + each.size), None)
        if block is None:
            string.remove(guide)
        else:
            guide.set("sb", str(start + block.b - block.a))
            guide.set("eb", str(end + block.b - block.a))


def _units(text: str) -> list[int]:
    return memoryview(text.encode("utf-16-le", "surrogatepass")).cast("H").tolist()
