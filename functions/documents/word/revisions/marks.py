"""Finds the elements by which Word records tracked changes, and tells what each is about."""

from functools import lru_cache
from typing import Literal

from functions.documents.addresses import Address, Only
from functions.documents.opc.package import Package
from functions.documents.opc.xml import (
    Element,
    ancestor_of,
    namespace_of,
    parent_of,
    tag_of,
    word_attribute,
)
from functions.documents.paragraphs.story import SMARTART_COPY, Story
from functions.documents.stories import stories_of

Subject = Literal[
    "content",
    "paragraph mark",
    "row",
    "cell",
    "merge",
    "control",
    "equation",
    "numbering",
    "properties",
    "range",
]

PROPERTY_RECORDS = (
    *("rPrChange", "pPrChange", "sectPrChange", "tblPrChange", "tblPrExChange", "tblGridChange"),
    *("trPrChange", "tcPrChange"),
)
"""The marks that hold what their parent held before a change."""

_ADDING_CONTROLS = ("customXmlInsRangeStart", "customXmlMoveToRangeStart")
_REMOVING_CONTROLS = ("customXmlDelRangeStart", "customXmlMoveFromRangeStart")
_CONTROLS = (*_ADDING_CONTROLS, *_REMOVING_CONTROLS)
_MOVE_RANGES = ("moveFromRangeStart", "moveToRangeStart")
_RANGE_ENDS = tuple(each.replace("Start", "End") for each in (*_CONTROLS, *_MOVE_RANGES))
ADDING = ("ins", "moveTo", "cellIns", *_ADDING_CONTROLS)
REMOVING = ("del", "moveFrom", "cellDel", *_REMOVING_CONTROLS)

_SUBJECTS: dict[str, Subject] = {
    **dict.fromkeys(PROPERTY_RECORDS, "properties"),
    **dict.fromkeys(_CONTROLS, "control"),
    **dict.fromkeys((*_MOVE_RANGES, *_RANGE_ENDS), "range"),
    "cellIns": "cell",
    "cellDel": "cell",
    "cellMerge": "merge",
    "numberingChange": "numbering",
}
_SUBJECTS_BY_PARENT: dict[str, Subject] = {
    "trPr": "row",
    "numPr": "numbering",
    "ctrlPr": "equation",
}
_SUBJECTS_BY_OWNER: dict[str, Subject] = {
    "pPr": "paragraph mark",
    "r": "content",
    "ctrlPr": "equation",
}
"""The subject of a mark in an `rPr`, by the element that has the `rPr`."""
MARKS = frozenset({*ADDING, *REMOVING, *_SUBJECTS})

_GRAPHICS = ("chart", "SmartArt", SMARTART_COPY)
_DEFINITIONS = {
    "styles": "styles",
    "stylesWithEffects": "styles copy",
    "numbering": "numbering",
    "glossaryDocument": "building blocks",
}


def word_stories(package: Package) -> list[Story]:
    """Return the stories that can have marks, with the styles and the numbering as stories."""
    definitions = (
        Story(package, part, Address.of(Only(noun)))
        for type, noun in _DEFINITIONS.items()
        for part in package.related(package.main, type)
    )
    stories = (each for each in package.view(stories_of) if not each.address.has(*_GRAPHICS))
    return [*stories, *definitions]


def marked_stories(package: Package) -> dict[Story, list[Element]]:
    """Return the marks of each story that has any."""
    return {story: marks for story in word_stories(package) if (marks := marks_in(story.root))}


def marks_in(root: Element, like: Element | None = None) -> list[Element]:
    """Return the marks in an element, in the order of the XML.

    If the element may not be in Word's own namespace, `like` is one that is.
    """
    tags = _tags_in(namespace_of(root if like is None else like))
    return [each for each in root.iter(tags) if not _is_repeated_in_record(each)]


@lru_cache(maxsize=4)
def _tags_in(namespace: str) -> list[str]:
    return [f"{{{namespace}}}{name}" for name in MARKS]


def _is_repeated_in_record(mark: Element) -> bool:
    """Return whether a mark is among former properties, where Word repeats the current marks."""
    is_in_properties = tag_of(parent_of(mark)) in ("rPr", "trPr", "tcPr")
    return is_in_properties and ancestor_of(mark, *PROPERTY_RECORDS) is not None


def subject_of(mark: Element) -> Subject:
    """Return what a mark changes. A "range" only says where a move or a control's tag lies."""
    if subject := _SUBJECTS.get(tag_of(mark)):
        return subject
    holder = parent_of(mark)
    if tag_of(holder) == "ins":  # The deletion of what someone inserted.
        holder = parent_of(holder)
    if tag_of(holder) == "rPr":
        return _SUBJECTS_BY_OWNER.get(tag_of(parent_of(holder)), "range")
    return _SUBJECTS_BY_PARENT.get(tag_of(holder), "content")


def author_of(mark: Element) -> str:
    return word_attribute(mark, "author") or ""


def control_of(start: Element) -> Element | None:
    """Return the content control or custom XML whose opening tag is in the range that starts here.

    Its closing tag is in a second range, for which this gives None.
    """
    end = tag_of(start).replace("Start", "End"), word_attribute(start, "id")
    for each in start.itersiblings():
        if tag_of(each) in ("sdt", "customXml"):
            return each
        is_marker = tag_of(each).endswith(("Start", "End", "proofErr"))
        if not is_marker or (tag_of(each), word_attribute(each, "id")) == end:
            break
    return None
