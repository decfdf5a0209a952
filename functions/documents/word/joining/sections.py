"""Gives an appended document its own sections, with their headers and footers."""

from copy import deepcopy
from itertools import product

from lxml import etree

from functions.documents.opc.package import Package
from functions.documents.opc.xml import (
    Element,
    ensure_in_order,
    parent_of,
    qualified,
    remove,
    tag_of,
    word_attribute,
)
from functions.documents.word.joining.differences import has_even_headers, sections_in
from functions.documents.word.reading.styles import child_value

REFERENCES = ("{*}headerReference", "{*}footerReference")
_CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.{}+xml"


def take_last_section(body: Element) -> Element:
    """Take a body's last section out of it. One that has none gets Word's default."""
    section = body.find("{*}sectPr")
    if section is None:
        return body.makeelement(qualified(body, "sectPr"))
    remove(section)
    return section


def append_sections(
    source: Package, package: Package, blocks: list[Element], last: Element
) -> None:
    """End the destination's last section before the appended blocks, and put `last` after them."""
    body = parent_of(blocks[0])
    own = take_last_section(body)
    if (end := blocks[0].getprevious()) is not None:
        if tag_of(end) != "p" or sections_in(end):
            end.addnext(end := body.makeelement(qualified(body, "p")))
        properties = ensure_in_order(end, "pPr", ["pPr"])
        properties.insert(len(properties) - len(properties.findall("{*}pPrChange")), own)
    body.append(last)
    added = [section for each in (*blocks, last) for section in sections_in(each)]
    if child_value(added[0], "type") in ("continuous", "nextColumn"):
        remove(*added[0].findall("{*}type"))
    _stop_inheriting(package, added[0], sections_in(body)[: -len(added)])
    if has_even_headers(package) and not has_even_headers(source):
        for section in added:
            _repeat_on_even_pages(section)


def _stop_inheriting(package: Package, section: Element, earlier: list[Element]) -> None:
    """Give a section a blank header or footer wherever it would show an earlier section's."""
    for kind, type in product(("header", "footer"), ("default", "first", "even")):
        inherited = [x for each in earlier for x in _references(each, kind, type)]
        if inherited and not _references(section, kind, type):
            section.insert(0, reference := deepcopy(inherited[0]))
            reference.set(package.relationship_attribute("id"), _add_blank(package, section, kind))


def _add_blank(package: Package, section: Element, kind: str) -> str:
    tag = qualified(section, "hdr" if kind == "header" else "ftr")
    root = etree.Element(tag, nsmap={"w": etree.QName(section).namespace or ""})
    spacing = root
    for name in ("p", "pPr", "spacing"):
        spacing = etree.SubElement(spacing, qualified(section, name))
    for side in ("before", "after"):  # Or else it could push the text away from a narrow margin.
        spacing.set(qualified(section, side), "0")
    part = package.add(f"word/{kind}1.xml", etree.tostring(root), _CONTENT_TYPE.format(kind))
    return package.relate(package.main, f"{package.relationship_namespace}/{kind}", part)


def _repeat_on_even_pages(section: Element) -> None:
    for kind in ("header", "footer"):
        for unused in _references(section, kind, "even"):
            remove(unused)
        for reference in _references(section, kind, "default"):
            reference.addnext(even := deepcopy(reference))
            even.set(qualified(even, "type"), "even")


def _references(section: Element, kind: str, type: str) -> list[Element]:
    found = section.iterfind(f"{{*}}{kind}Reference")
    return [each for each in found if word_attribute(each, "type") == type]
