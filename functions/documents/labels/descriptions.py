"""Finds the alternative texts of pictures, shapes and tables, and the tips of links."""

from collections.abc import Iterator
from functools import partial

from functions.documents.addresses import Address, Only
from functions.documents.labels.label import Label, string_of
from functions.documents.opc.xml import Element, ancestor_of, parent_of, qualified, tag_of
from functions.documents.paragraphs.paragraph import is_deleted
from functions.documents.paragraphs.story import Story
from functions.documents.workbook.strings import text_of

ALTERNATIVE_TEXT = "alternative text"
_TITLE = "alternative title"
_TIP = "link tip"
_VML = "{urn:schemas-microsoft-com:vml}*"
_OF_WORD = {
    "tblDescription": ("val", ALTERNATIVE_TEXT),
    "tblCaption": ("val", _TITLE),
    "hyperlink": ("tooltip", _TIP),
}
_HOLDERS = [f"{{*}}{name}" for name in ("docPr", "cNvPr", "hlinkClick", *_OF_WORD)]

_Attribute = tuple[Element, str]


def descriptions_in(story: Story) -> Iterator[Label]:
    """Yield a story's descriptions. Every picture and shape has one, though it may be empty."""
    for element in story.root.iter(_VML, *_HOLDERS):
        for name, noun in _attributes_of(element):
            if not story.is_copy(element) and not is_deleted(element):
                yield Label(
                    partial(_address, story, element, noun),
                    string_of(element.get(name, "")),
                    partial(_store, story, element, name),
                )


def _attributes_of(element: Element) -> Iterator[tuple[str, str]]:
    tag = tag_of(element)
    if tag == "docPr" or (tag == "cNvPr" and not _is_described_elsewhere(element)):
        yield "descr", ALTERNATIVE_TEXT
        optional = "title", _TITLE
    elif tag in _OF_WORD:
        optional = qualified(element, _OF_WORD[tag][0]), _OF_WORD[tag][1]
    elif tag == "cNvPr":
        return
    else:
        optional = ("tooltip", _TIP) if tag == "hlinkClick" else ("alt", ALTERNATIVE_TEXT)
    if element.get(optional[0]):
        yield optional


def _is_described_elsewhere(properties: Element) -> bool:
    """Return whether a shape is all of a Word frame, which describes it, or is a whole slide."""
    holder = parent_of(parent_of(properties))
    if tag_of(holder) == "spTree":
        return True
    is_whole_frame = "graphicData" in (tag_of(holder), tag_of(parent_of(holder)))
    return is_whole_frame and ancestor_of(holder, "inline", "anchor") is not None


def _address(story: Story, element: Element, noun: str) -> Address:
    picture = parent_of(element).find("*/{*}graphicData/{*}pic")
    owner = None if picture is None else story.pictures.get(picture)
    return (owner or story.address_of(element)).inner(Only(noun))


def _store(story: Story, element: Element, name: str, string: Element) -> None:
    story.package.changed(story.part)
    for each, attribute in [(element, name), *_repeats(element, name)]:
        each.set(attribute, text_of(string))


def _repeats(element: Element, name: str) -> Iterator[_Attribute]:
    """Yield the attributes that say the same, in a frame's picture or for older programs."""
    old = element.get(name)
    if not old:
        return
    if tag_of(element) == "docPr":
        pictures = parent_of(element).iterfind("*/{*}graphicData/*/*/{*}cNvPr")
        yield from ((each, name) for each in pictures if each.get(name) == old)
    if (choice := ancestor_of(element, "Choice")) is not None:
        for each in parent_of(choice).iterfind("{*}Fallback//*"):
            yield from ((each, x) for x in dict.fromkeys((name, "alt")) if each.get(x) == old)
