"""Checks that each relationship leads to a part, and that each id which is used exists."""

from collections.abc import Iterator

from functions.documents.findings import Fault, Finding, Version, repeats
from functions.documents.opc.checking.selecting import select
from functions.documents.opc.relationships import ROOT, Relationship, listing_of
from functions.documents.opc.xml import Element, tag_of

_MISSING_TARGET = Fault(
    "damage",
    "It refers to a part {target} that the file does not have. Put that part back, or remove the "
    "{subject} relationship {id!r} and whatever uses it.",
)
_MISSING_OPTIONAL_TARGET = Fault("warning", _MISSING_TARGET.template)
_REPEATED_ID = Fault(
    "damage", "Two of its relationships have the id {id!r}. Give one of them an unused id."
)
_DANGLING_ID = Fault(
    "damage",
    "<{subject}> uses the relationship {id!r}, which {part} does not have. Add that "
    "relationship, or remove the element. Copied XML needs relationships of its own, and a library "
    "may drop one when it saves, which the helpers and documents.reapply never do.",
)
_DANGLING_ID_IN_THEME = Fault("warning", _DANGLING_ID.template)
_OPTIONAL_TYPES = {"calcChain", "customXml", "hyperlink", "printerSettings", "thumbnail"}


def check_relationships(version: Version) -> Iterator[Finding]:
    """Find relationships that lead nowhere or share an id, and uses of ids that do not exist."""
    for owner in (ROOT, *version.types):
        relationships = version.relationships(owner)
        for each in repeats(relationships, lambda relationship: relationship.id):
            yield _REPEATED_ID.at(owner, id=each.id)
        for each in relationships:
            if not each.is_external and each.target not in version.package:
                fault = _MISSING_OPTIONAL_TARGET if _is_optional(each) else _MISSING_TARGET
                yield fault.at(owner, subject=each.type, target=each.target, id=each.id)
    for part, type in version.types.items():
        is_wanted = part.endswith(".xml") and type not in ("worksheet", "customXml")
        if is_wanted and version.is_changed(part) and (root := version.root(part)) is not None:
            yield from check_ids_used(version, part, root)


def check_ids_used(version: Version, part: str, root: Element) -> Iterator[Finding]:
    """Find attributes such as `r:id` and `r:embed` that name no relationship of their part."""
    if listing_of(part) in version.package and version.root(listing_of(part)) is None:
        return
    ids = {"", *(each.id for each in version.relationships(part))}
    prefix = version.package.relationship_attribute("")
    fault = _DANGLING_ID_IN_THEME if version.types.get(part) == "theme" else _DANGLING_ID
    for element in select(root, "descendant-or-self::*/@r:*/..", r=prefix.strip("{}")):
        for name, id in element.items():
            if name.startswith(prefix) and id not in ids:
                yield fault.at(part, element, tag_of(element), id=id, part=part)


def _is_optional(relationship: Relationship) -> bool:
    # Office itself writes the target NULL for a picture that it has lost.
    return relationship.type in _OPTIONAL_TYPES or relationship.target.endswith("NULL")
