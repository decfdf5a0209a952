"""Removes paragraphs, tables, rows, shapes and runs from a file, and leaves it whole."""

from collections import defaultdict
from collections.abc import Iterable

from functions.documents.drawing.repairs import Repairs
from functions.documents.editing.new_paragraphs import paragraph_like
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, parent_of, remove, tag_of
from functions.documents.paragraphs.story import Story
from functions.documents.places import Place
from functions.documents.slides.repairs import SlideRepairs
from functions.documents.stories import stories_of
from functions.documents.word.editing.removal import remove_from_story
from functions.documents.word.editing.repairs import DocumentRepairs

_REPAIRS = {"document": DocumentRepairs, "deck": SlideRepairs, "workbook": Repairs}


def remove_blocks(package: Package, places: Iterable[Place]) -> list[str]:
    """Remove these elements, with the notes, comments, animations and parts that only they used.

    Return notes on what had to stay, such as a section break. Pass all that is to go in one call,
    since each call reads its stories whole. Afterwards the package's views are out of date.
    """
    by_part: dict[str, dict[Element, None]] = defaultdict(dict)
    for story, element in places:
        by_part[story.part][element] = None
    # A footnote that goes with its reference may hold the anchor of a comment.
    stories = [
        story
        for story in package.view(stories_of)
        if story.part in by_part or str(story.address) in ("footnotes", "endnotes")
    ]
    repairs = [_REPAIRS[package.kind](story) for story in stories]
    notes: list[str] = []
    for story in stories:
        if elements := _outermost(by_part[story.part]):
            package.changed(story.part)
            notes += _remove_from(story, elements)
    for each in repairs:
        if each.story.part in package:
            notes += each.apply([])
    return notes


def _outermost(elements: dict[Element, None]) -> list[Element]:
    return [x for x in elements if not any(outer in elements for outer in x.iterancestors())]


def _remove_from(story: Story, elements: list[Element]) -> list[str]:
    if story.package.kind == "document" and not story.address.has("chart", "SmartArt"):
        return remove_from_story(story, elements)
    for element in elements:
        if tag_of(element) == "p":
            _remove_paragraph(element)
        else:
            _remove_with_empty_group(element)
    return []


def _remove_with_empty_group(element: Element) -> None:
    group = parent_of(element)
    remove(element)
    is_empty = all(tag_of(each) in ("nvGrpSpPr", "grpSpPr", "extLst") for each in group)
    if tag_of(group) == "grpSp" and is_empty:
        is_anchored = tag_of(parent_of(group)).endswith("Anchor")
        _remove_with_empty_group(parent_of(group) if is_anchored else group)


def _remove_paragraph(paragraph: Element) -> None:
    """Remove a DrawingML paragraph. The only one of a shape is emptied, and keeps its format."""
    if all(each is paragraph for each in parent_of(paragraph).iterfind("{*}p")):
        paragraph.addnext(paragraph_like(paragraph, ""))
    remove(paragraph)
