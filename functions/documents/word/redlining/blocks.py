"""Reads a body, a table, a row or a cell as a list of blocks, each with the keys that pair it."""

import re
from collections import Counter
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property
from uuid import uuid4

from lxml import etree

from functions.documents.opc.xml import Element, tag_of, word_attribute
from functions.documents.paragraphs.runs import is_properties
from functions.documents.word.redlining.pieces import Reader
from functions.documents.word.redlining.versions import ANCHORS

CONTROLS = ("sdt", "customXml")

Child = tuple[Element, bytes]
"""An element and its XML."""

_DELETED_PARAGRAPH = "deleted paragraph"
_WORD = re.compile(r"[\u3040-\u9fff]|\w+")
_ATTRIBUTE_VALUE = re.compile(rb'="([^"]*)"')
_LEFT_BY_SAVING = re.compile(
    rb' w:rsid\w*="\w*"(?=[^<>]*>)| w14:(?:para|text)Id="\w*"(?=[^<>]*>)'
    rb"|<w:(?:proofErr [^>]*|lastRenderedPageBreak/)>"
)


@dataclass(eq=False)
class Block:
    """A table, a row, a cell, a content control, or the paragraphs that are compared as one."""

    elements: list[Element]
    shape: Hashable
    """What must be equal for two blocks to be versions of each other."""
    anchors: list[Element]
    """The starts and ends of ranges that lie between the previous block and this one."""
    xml: list[bytes]
    """The XML of each of its elements."""
    targets: tuple[Hashable, ...] = ()
    """What the relationships in its XML lead to, where that can differ between the versions."""

    @property
    def is_text(self) -> bool:
        return self.shape in ("p", _DELETED_PARAGRAPH)

    @property
    def identity(self) -> Hashable:
        """What pairs it whatever its text: a cell's column, or a paragraph's controls.

        The paragraphs in which a longer field ends are paired too, so that its end stays put.
        """
        if not self.is_text:
            return self.shape if tag_of(self.elements[0]) == "tc" else None
        stages = [word_attribute(x, "fldCharType") for x in self.elements[-1].iter("{*}fldChar")]
        if stages.count("end") > stages.count("begin"):
            return "end of a field"
        settings = self.elements[0].iterfind("{*}sdt/{*}sdtPr/*")
        names = (x for x in settings if tag_of(x) in ("id", "tag", "alias"))
        return tuple(map(word_attribute, names)) or None

    @cached_property
    def text(self) -> str:
        nodes = (x for each in self.elements for x in each.iter("{*}t", "{*}p", "{*}tab", "{*}br"))
        return "".join(x.text or "" if tag_of(x) == "t" else " " for x in nodes).strip()

    @cached_property
    def words(self) -> Counter[str]:
        return Counter(_WORD.findall(self.text.casefold()))

    @cached_property
    def letters(self) -> int:
        """The total length of its different words."""
        return sum(map(len, self.words))

    def is_same_as(self, other: "Block") -> bool:
        """Return whether nothing differs in another block, except for what saving changes."""
        if (self.shape, self.targets) != (other.shape, other.targets):
            return False
        return self.xml == other.xml or self._plain_xml == other._plain_xml

    @cached_property
    def _plain_xml(self) -> bytes:
        return _LEFT_BY_SAVING.sub(b"", b"".join(self.xml))


class BlockReader:
    """Reads the blocks of one version. `columns` says which cells belong together."""

    def __init__(
        self, reader: Reader, changed_relationships: set[bytes], columns: Mapping[Element, Hashable]
    ) -> None:
        self._reader = reader
        self._changed = changed_relationships
        self._columns = columns

    def read(
        self, children: list[Child], unchanged: list[range]
    ) -> tuple[list[Block], list[Element]]:
        """Return the blocks among an element's children, and the anchors that follow the last.

        Each stretch of positions in `unchanged` becomes one block, and is not looked into.
        """
        blocks: list[Block] = []
        start = 0
        for number, stretch in enumerate(unchanged):
            blocks += self._read(children[start : stretch.start])[0]
            elements = [element for element, _ in children[stretch.start : stretch.stop]]
            blocks.append(Block(elements, ("unchanged", number), [], []))
            start = stretch.stop
        rest, anchors = self._read(children[start:])
        return [*blocks, *rest], anchors

    def _read(self, children: list[Child]) -> tuple[list[Block], list[Element]]:
        blocks: list[Block] = []
        anchors: list[Element] = []
        takes_next = False
        for child, xml in children:
            name = tag_of(child)
            if name in ANCHORS:
                anchors.append(child)
            elif name == "p" or not (name in ("sectPr", "proofErr", "") or describes_parent(child)):
                runs_on = name == "p" and b"author=" in xml and self._reader.runs_on(child)
                is_deleted = runs_on and next(child.iter("{*}t"), None) is None
                if not (takes_next and name == "p" and not anchors):
                    shape = _DELETED_PARAGRAPH if is_deleted else self._shape(child, name)
                    blocks.append(Block([], shape, anchors, []))
                self._add(child, xml, blocks[-1])
                anchors, takes_next = [], runs_on and blocks[-1].shape == "p"
        return blocks, anchors

    def _add(self, element: Element, xml: bytes, block: Block) -> None:
        block.elements.append(element)
        block.xml.append(xml)
        if self._changed:
            ids = (each.decode() for each in _ATTRIBUTE_VALUE.findall(xml) if each in self._changed)
            block.targets += tuple(map(self._reader.version.target, ids))

    def _shape(self, block: Element, name: str) -> Hashable:
        if name in ("p", "tbl", "tr"):
            return name
        if name == "tc":
            return self._columns.get(block)
        return self._reader.shell(block) if name in CONTROLS else self._reader.version.key_of(block)


def with_xml(holder: Element | None) -> list[Child]:
    """Return each child of an element with its XML."""
    if holder is None:
        return []
    # Serialising them one at a time is much slower, since each then declares every namespace.
    children, separator = list(holder), uuid4().hex
    holder.text = separator
    for each in children:
        each.tail = separator
    pieces = etree.tostring(holder, encoding="utf-8", with_tail=False).split(separator.encode())
    holder.text = None
    for each in children:
        each.tail = None
    return list(zip(children, pieces[1:-1], strict=True))


def describes_parent(element: Element) -> bool:
    """Return whether an element is among the properties that come before its parent's blocks."""
    name = tag_of(element)
    return name == "tblGrid" or (is_properties(element) and name != "sectPr")
