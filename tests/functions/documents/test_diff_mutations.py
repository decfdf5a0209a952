"""Any change to a Word file's or a deck's XML gives a diff, unless the manual lists it."""

from copy import deepcopy
from functools import cache

import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st
from lxml import etree

from functions import documents
from office_files import parts
from rich_files import agreement, briefing, zipped

# The differences that docs/comparing.md lists as meaning nothing.
MEANINGLESS_ELEMENTS = """
    rsids rsid rsidRoot docId creationId proofState zoom modified revision TotalTime Pages Words
    Characters CharactersWithSpaces Lines Paragraphs Slides Notes HiddenSlides MMClips HeadingPairs
    TitlesOfParts AppVersion Types
"""
MEANINGLESS_ATTRIBUTES = "Ignorable space dirty smtClean paraId textId Id"
ARBITRARY_IDS = "ins del docPr sldId sldMasterId sldLayoutId"


def name(tag):
    return etree.QName(tag).localname


def is_meaningless(element):
    names = {name(each.tag) for each in (element, *element.iterancestors())}
    return not names.isdisjoint(MEANINGLESS_ELEMENTS.split())


def attributes_of(element):
    return [
        each
        for each in element.attrib
        if name(each) not in MEANINGLESS_ATTRIBUTES.split()
        and not name(each).startswith("rsid")
        and not (name(each) == "id" and name(element.tag) in ARBITRARY_IDS.split())
    ]


def says_something(element):
    """Return whether an element is more than an empty container or a default spelled out."""
    inside = [each for each in element.iter() if not is_meaningless(each)]
    has_text = any((each.text or "").strip() not in ("", "0", "false") for each in inside)
    return has_text or any(set(map(name, attributes_of(each))) - {"uri"} for each in inside)


def change_attribute(element, draw):
    assume(attributes_of(element))
    attribute = draw(st.sampled_from(attributes_of(element)))
    element.set(attribute, element.get(attribute) + "7")


def add_attribute(element, draw):
    element.set(draw(st.sampled_from(["extra", "{urn:extra}extra"])), "1")


def change_text(element, draw):
    element.text = (element.text or "") + "7"


def add_child(element, draw):
    namespace = draw(st.sampled_from(["urn:extra", etree.QName(element).namespace]))
    etree.SubElement(element, f"{{{namespace}}}extra")


def delete(element, draw):
    assume(element.getparent() is not None and says_something(element))
    element.getparent().remove(element)


def repeat(element, draw):
    assume(element.getparent() is not None and says_something(element))
    element.addnext(deepcopy(element))


MUTATIONS = [
    change_attribute,
    change_attribute,
    add_attribute,
    change_text,
    add_child,
    delete,
    repeat,
]


@cache
def places(make):
    """Return, for each name of an element, the part and position of each one that has it."""
    found = {}
    for part, content in parts(make()).items():
        if part.endswith((".xml", ".rels")):
            for position, element in enumerate(etree.fromstring(content).iter()):
                if not is_meaningless(element):
                    found.setdefault(element.tag, []).append((part, position))
    return list(found.values())


@pytest.mark.parametrize("make", [agreement, briefing])
@settings(
    max_examples=120, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
@given(data=st.data())
def test_any_mutation_gives_a_diff(make, data):
    part, position = data.draw(st.sampled_from(places(make)).flatmap(st.sampled_from))
    contents = parts(make())
    root = etree.fromstring(contents[part])
    element = list(root.iter())[position]
    data.draw(st.sampled_from(MUTATIONS))(element, data.draw)
    try:
        diff = documents.diff(make(), zipped(contents | {part: etree.tostring(root)}))
    except documents.UnreadableFile:
        assume(False)
    assert diff.changes, etree.tostring(element)[-300:]
    assert all(each.before != each.after for each in diff.changes)
