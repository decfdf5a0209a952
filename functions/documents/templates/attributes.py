"""Marks the tags that are not in a paragraph's text: in alternative text, fields and links."""

import re
from dataclasses import replace
from urllib.parse import unquote

from functions.documents.editing.copying import Listing, relationship_attributes
from functions.documents.labels.links import as_target
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element
from functions.documents.paragraphs.story import Story
from functions.documents.templates.marks import Marks
from functions.documents.templates.tags import WHOLE_TAG, Found, tags_in
from functions.documents.word.fields.editing import set_instruction
from functions.documents.word.fields.field import Fields

_DESCRIPTIONS = {"descr", "title", "alt", "tooltip", "anchor"}
"""Word keeps what follows the "#" of a link's address in its `anchor`."""
_TARGET = "ontofn-target"
"""A temporary attribute of a link, which holds its address while that is filled."""
_ESCAPED_TAG = re.compile(r"%7b%7b.*?%7d%7d|%7b%25.*?%25%7d", re.IGNORECASE)


def mark_attributes(story: Story, marks: Marks) -> None:
    """Replace by marks the tags in a story's alternative texts, field codes and link targets."""
    _mark_descriptions(story, marks)
    _mark_field_codes(story, marks)
    _mark_links(story, marks)


def relate_links(story: Story) -> None:
    """Give each link whose address was filled a relationship to that address."""
    links = story.root.findall(f".//*[@{_TARGET}]")
    if not links:
        return
    listing = Listing(story.package, story.part)
    name = story.package.relationship_attribute("id")
    for link in links:
        link.set(name, listing.add_like(link.get(name, ""), as_target(link.attrib.pop(_TARGET))))


def tagged_targets(package: Package, part: str) -> dict[str, str]:
    """Return the addresses of a part's links that have tags, by the ids of their relationships.

    Office saves the braces of such a tag as percent escapes.
    """
    links = (each for each in package.relationships(part) if each.is_external)
    targets = {x.id: _ESCAPED_TAG.sub(lambda tag: unquote(tag[0]), x.target) for x in links}
    return {id: target for id, target in targets.items() if WHOLE_TAG.search(target)}


def _mark_descriptions(story: Story, marks: Marks) -> None:
    for element in story.root.xpath("//*[@*[contains(., '{{') or contains(., '{%')]]"):
        for name, text in element.items():
            if name.rpartition("}")[2] in _DESCRIPTIONS and WHOLE_TAG.search(text):
                place = f"the description at {story.address_of(element)}"
                element.set(name, marks.marked(text, tags_in(text, place)))


def _mark_field_codes(story: Story, marks: Marks) -> None:
    for field in Fields(story.root).all:
        if WHOLE_TAG.search(code := field.instruction):
            set_instruction(field, _marked_code(code, story, field.start, marks))


def _marked_code(code: str, story: Story, element: Element, marks: Marks) -> str:
    found = tags_in(code, f"the field at {story.address_of(element)}")
    return marks.marked(code, map(_escaping, found))


def _escaping(found: Found) -> Found:
    if not found.tag.is_value:
        return found
    return found._replace(tag=replace(found.tag, source=f"({found.tag.source})|for_field_code"))


def _mark_links(story: Story, marks: Marks) -> None:
    tagged = tagged_targets(story.package, story.part)
    if not tagged:
        return
    for element, name in relationship_attributes(story.package, story.root.iter("{*}*")):
        if name.endswith("}id") and (target := tagged.get(element.get(name, ""))):
            found = tags_in(target, f"the link at {story.address_of(element)}")
            element.set(_TARGET, marks.marked(target, found))
