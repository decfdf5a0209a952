"""Stands a short mark in a template's XML for each tag, and then renders that XML."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from html import unescape
from xml.sax.saxutils import escape

from lxml import etree

from functions.documents.errors import CannotEdit
from functions.documents.opc.xml import BadXml, Element, parse
from functions.documents.paragraphs.markup import markup_of
from functions.documents.paragraphs.runs import Runs, can_overwrite, overwrite
from functions.documents.templates.inserts import Inserts
from functions.documents.templates.jinja import Context, render
from functions.documents.templates.tags import Found, Scanner, Tag

MARK = re.compile("\ufdd0(\\d+)\ufdd1")

_FILLED = "ontofn-filled"
"""A temporary attribute of the elements whose text had a tag."""
_MARKER = re.compile("<\\?tag (\ufdd0\\d+\ufdd1)\\?>")
_XML_TAGS = re.compile("((?:<[^>]*>)+)")
_XML_NUMBER = re.compile("\ufdd2(\\d+)\ufdd3")
_STARTS_NEXT_PARAGRAPH = re.compile(r"</(?:\w+:)?p>.*<(?:\w+:)?t\b[^>]*>$")
_ESCAPES = {'"': "&quot;", "\n": "&#10;", "\t": "&#9;", "\r": "&#13;"}


class Marks:
    """The tags of one tree. A mark is text, and a marker is a node that can go between elements."""

    def __init__(self) -> None:
        self.tags: list[Tag] = []

    def mark_for(self, tag: Tag) -> str:
        self.tags.append(tag)
        return f"\ufdd0{len(self.tags) - 1}\ufdd1"

    def tags_in(self, text: str | None) -> list[Tag]:
        """Return the tags whose marks a text holds."""
        return [self.tags[int(number)] for number in MARK.findall(text or "")]

    def marker_for(self, tag: Tag) -> Element:
        return etree.ProcessingInstruction("tag", self.mark_for(tag))

    def marked(self, text: str, found: Iterable[Found]) -> str:
        """Return a text with marks in the place of the tags that were found in it."""
        pieces, position = [], 0
        for start, end, tag in found:
            pieces += [text[position:start], self.mark_for(tag)]
            position = end
        return "".join([*pieces, text[position:]])

    def mark_paragraphs(
        self, paragraphs: Sequence[Element], place_of: Callable[[Element], object]
    ) -> None:
        """Replace each tag, however many runs it is split over, by a mark in its first run."""
        every = [Runs(each) for each in paragraphs]
        scanner = Scanner([_without_notation(runs) for runs in every])
        for index, runs in enumerate(every):
            if scanner.may_have_tags(index):
                found = list(scanner.tags_in(index, str(place_of(paragraphs[index]))))
                for start, end, tag in reversed(found):
                    self._mark(runs, start, end, tag)

    def render(
        self,
        root: Element,
        context: Context,
        encode: Callable[[str], str] = str,
        inserts: Inserts | None = None,
    ) -> Element:
        """Return a new tree with what the tags give. Pass it to `finish_text`."""
        xml: list[str] = []
        source = _MARKER.sub(r"\1", etree.tostring(root, encoding="unicode", with_tail=False))
        pieces = list(self._pieces(source, xml))
        output = escape(render(pieces, context, encode, inserts), _ESCAPES)
        try:
            return parse(_XML_NUMBER.sub(lambda n: xml[int(n[1])], output).encode())
        except (BadXml, IndexError):
            raise CannotEdit(
                "A filter block in the template cuts through the text's formats. Apply the filter "
                "to a value instead, as in {{ name|truncate(20) }}."
            ) from None

    def _mark(self, runs: Runs, start: int, end: int, tag: Tag) -> None:
        spans = runs.spans(start, end)
        if not can_overwrite(spans):
            raise CannotEdit(
                f"{tag} at {tag.place} takes in the structure of an equation. Type the whole tag "
                "as plain text inside one term."
            )
        controls = [x for span in spans for x in span.node.iterancestors("{*}sdtContent")]
        for element in (overwrite(spans, self.mark_for(tag)), *controls):
            element.set(_FILLED, "")

    def _pieces(self, source: str, xml: list[str]) -> Iterator[str | Tag]:
        """Yield the template for Jinja, in which text is as it reads and XML is a number in `xml`.

        A block that captures text, as `set` does, gets no XML. Its value is then just that text.
        """
        captures: list[bool] = []
        for index, piece in enumerate(_XML_TAGS.split(source)):
            is_xml = index % 2 == 1
            if is_xml and any(captures):
                yield "\n" if _STARTS_NEXT_PARAGRAPH.search(piece) else ""
                continue
            for position, each in enumerate(MARK.split(piece)):
                if position % 2 == 1:
                    yield (tag := self.tags[int(each)])
                    _track_blocks(captures, tag)
                elif is_xml:
                    xml.append(each)
                    yield f"\ufdd2{len(xml) - 1}\ufdd3"
                else:
                    yield unescape(each)


def finish_text(root: Element) -> list[Element]:
    """Write a rendered tree's tabs and line breaks as its markup needs.

    Return the text nodes that had tags, and the contents of the content controls round them.
    """
    filled = root.findall(f".//*[@{_FILLED}]")
    for element in filled:
        del element.attrib[_FILLED]
        if element.text:
            markup = markup_of(element)
            markup.write(element, markup.read(element))
    return filled


def _track_blocks(captures: list[bool], tag: Tag) -> None:
    if tag.opens_block:
        captures.append(tag.keyword in ("set", "macro", "call"))
    elif tag.keyword.startswith("end"):
        captures.pop()


def _without_notation(runs: Runs) -> str:
    """Return a paragraph's text without the braces that are only written for an equation."""
    if "{" not in runs.text:
        return runs.text
    texts, position = [], 0
    for span in runs.spans(0, len(runs.text)):
        text = runs.text[position : position + span.end]
        texts.append(text.replace("{", "(") if span.role == "notation" else text)
        position += span.end
    return "".join(texts)
