"""Tracks the coming and going of a content control, which Word does apart from its content."""

from itertools import takewhile

from lxml import etree

from functions.documents.opc.xml import Element, tag_of, word_attribute
from functions.documents.paragraphs.runs import is_properties
from functions.documents.word.redlining.marks import Marks
from functions.documents.word.redlining.pieces import content_of
from functions.documents.word.redlining.versions import ANCHORS
from functions.documents.word.revisions.marks import ADDING, REMOVING


def with_tags_tracked(control: Element, marks: Marks, *, is_inserted: bool) -> list[Element]:
    """Return a content control with the ranges that insert or delete its two tags."""
    marks.may_fall_short = True
    content = content_of(control)
    at = sum(map(is_properties, content))
    leading = takewhile(lambda each: tag_of(each) in ANCHORS, content[at:])
    already = ADDING if is_inserted else REMOVING
    if any(tag_of(each).replace("End", "Start") in already for each in leading):
        return [control]
    kind = "customXmlInsRange" if is_inserted else "customXmlDelRange"
    starts = [marks.signed(f"{kind}Start") for _ in range(2)]
    ends = [marks.element(f"{kind}End", id=word_attribute(each, "id") or "") for each in starts]
    content.insert(at, ends[0])
    content.append(starts[1])
    return [starts[0], control, ends[1]]


def is_same_control(old: Element, new: Element) -> bool:
    """Return whether two wrappers have the same properties, and no data that must follow them."""
    one, other = ([etree.tostring(x) for x in each if is_properties(x)] for each in (old, new))
    return one == other and new.find("{*}sdtPr/{*}dataBinding") is None
