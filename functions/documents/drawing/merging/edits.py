"""Tells what a person did to a drawing from what Office does to it on saving."""

from collections.abc import Hashable, Iterator
from itertools import groupby, islice

from functions.documents.compare.markup import names
from functions.documents.compare.nodes import Node, are_same
from functions.documents.compare.versions import Version
from functions.documents.merging.meanings import root_if_xml, unreferenced_relationships
from functions.documents.opc.relationships import Relationship
from functions.documents.opc.xml import Element, tag_of

LEFT_BEHIND = names("""
    chart chartEx oleObject media video audio slide diagramData diagramLayout diagramQuickStyle
    diagramColors diagramDrawing
""")
"""The types of relationship that mean nothing unless an element uses them.

python-pptx leaves them behind when a shape is removed, and PowerPoint then drops them.
"""
SET_BY_OFFICE = names("lang altLang rtlCol")
"""The attributes that Office sets by itself."""
_NOTHING_IF_EMPTY = names("a:rPr a:bodyPr a:extLst p:grpSpPr")


def is_edited(base: Node, side: Node) -> bool:
    """Return whether somebody changed an element, so that deleting it would lose their work."""
    return not are_same(base, side) and essence_of(base) != essence_of(side)


def is_added_by_office(element: Element) -> bool:
    """Return whether an element is one that Office adds or alters by itself."""
    match tag_of(element):
        case "endParaRPr" | "normAutofit":
            return True
        case "xfrm":  # That of a whole slide, which is all zeros.
            holders = islice(element.iterancestors(), 2)
            return [tag_of(each) for each in holders] == ["grpSpPr", "spTree"]
        case "timing":
            return element.find(".//{*}tgtEl") is None
        case "ext":
            return element.find("{*}useLocalDpi") is not None
    return False


def essence_of(node: Node, outer_parts: tuple[str, ...] = ()) -> Hashable:
    """Return a key for an element and its parts, which stays the same when Office saves them.

    It leaves out how text is split into runs, its language, how far it is shrunk to fit, and what
    its fields show.
    """
    node = node.copy()
    attributes = frozenset(x for x in node.attributes.items() if x[0] not in SET_BY_OFFICE)
    related = tuple(
        _essence_of_related(node.source.version, each, outer_parts)
        for _, each in sorted(node.relationships.items())
    )
    if node.name == "a:fld":
        return node.name, node.value("type")
    content = tuple(_content_of(node, outer_parts))
    if node.name in _NOTHING_IF_EMPTY and not (attributes or content):
        return None
    return node.name, attributes, node.text, content, related


def essence_of_part(version: Version, part: str, outer_parts: tuple[str, ...] = ()) -> Hashable:
    """Return what `essence_of` does, for a whole part."""
    outer_parts = (*outer_parts, part)
    owned = frozenset(
        (each.type, _essence_of_related(version, each, outer_parts))
        for each in unreferenced_relationships(version, part)
        if each.type not in LEFT_BEHIND and each.target not in outer_parts
    )
    root = root_if_xml(version, part)
    return essence_of(root, outer_parts) if root else version.package.read(part), owned


def _essence_of_related(
    version: Version, relationship: Relationship, outer_parts: tuple[str, ...]
) -> Hashable:
    if version.is_owned(relationship) and relationship.target not in outer_parts:
        return essence_of_part(version, relationship.target, outer_parts)
    return version.meaning_of(relationship)


def _content_of(node: Node, outer_parts: tuple[str, ...]) -> Iterator[Hashable]:
    def format_of(run: Node) -> Hashable:
        properties = run.find("a:rPr")
        return properties and essence_of(properties, outer_parts)

    children = (each for each in node.children if not is_added_by_office(each.element))
    for are_runs, group in groupby(children, lambda child: child.name == "a:r"):
        if not are_runs:
            yield from filter(None, (essence_of(each, outer_parts) for each in group))
            continue
        for format, runs in groupby(filter(_text_of, group), format_of):
            yield format, "".join(map(_text_of, runs))


def _text_of(run: Node) -> str:
    return run.element.findtext("{*}t") or ""
