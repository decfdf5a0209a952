"""Keys that are equal for elements and parts that mean the same, in any version of a file."""

from collections.abc import Hashable

from functions.documents.compare.nodes import Node, are_same
from functions.documents.compare.parts.opaque import is_xml, relationship_ids_in
from functions.documents.compare.versions import Version
from functions.documents.errors import UnreadableFile
from functions.documents.opc.relationships import ROOT, Relationship


def mean_the_same(one: Node, other: Node) -> bool:
    """Return whether two elements mean the same, along with the parts that they own."""
    return are_same(one, other) or meaning_of(one) == meaning_of(other)


def meaning_of(node: Node, outer_parts: tuple[str, ...] = ()) -> Hashable:
    """Return a key for an element, along with the parts that it owns."""
    version = node.source.version
    nodes = node.descendants() if node.is_context_dependent else [node]
    related = (each for x in nodes for _, each in sorted(x.relationships.items()))
    return node.digest, tuple(meaning_of_related(version, each, outer_parts) for each in related)


def meaning_of_related(
    version: Version, relationship: Relationship, outer_parts: tuple[str, ...] = ()
) -> Hashable:
    """Return a key for what a relationship leads to. `outer_parts` are those that led here."""
    if not version.is_owned(relationship) or relationship.target in outer_parts:
        return version.meaning_of(relationship)
    return meaning_of_part(version, relationship.target, outer_parts)


def meaning_of_part(version: Version, part: str, outer_parts: tuple[str, ...] = ()) -> Hashable:
    """Return a key for a part, along with the parts that it owns."""
    outer_parts = (*outer_parts, part)
    owned = frozenset(
        (each.type, meaning_of_related(version, each, outer_parts))
        for each in unreferenced_relationships(version, part)
    )
    root = root_if_xml(version, part)
    return meaning_of(root, outer_parts) if root else version.package.read(part), owned


def root_if_xml(version: Version, part: str) -> Node | None:
    """Return a part's root, or None if the part is data or malformed, as Excel's VML can be."""
    try:
        return version.root(part) if is_xml(version.package, part) else None
    except UnreadableFile:
        return None


def unreferenced_relationships(version: Version, owner: str) -> list[Relationship]:
    """Return the relationships that matter though no element refers to them, such as a theme's."""
    listed = version.package.relationships(owner)
    used = relationship_ids_in(version, owner) if listed and owner != ROOT else set()
    # Libraries leave these behind when their picture or link is removed.
    ignored = {"image", "hyperlink", *version.markup.ignored_parts}
    return [each for each in listed if each.id not in used and each.type not in ignored]
