"""Copies parts, and keeps a part's relationships in step with the XML that uses them."""

from collections.abc import Collection, Iterable, Iterator
from copy import copy

from functions.documents.editing.identifiers import Copy, unused_numbers
from functions.documents.opc.package import Package
from functions.documents.opc.relationships import listing_of, path_from
from functions.documents.opc.xml import Element

# A copy shares these with its original. It gets its own of all else, such as a chart's workbook.
_SHARED = {
    *("slide", "slideLayout", "slideMaster", "notesMaster", "header", "footer"),
    "pivotCacheDefinition",
    *("image", "media", "video", "audio", "hdphoto", "model3d"),
}


def copy_part(
    package: Package,
    part: str,
    copies: dict[str, str] | None = None,
    without: Collection[str] = ("comments",),
) -> str:
    """Copy a part and those that belong to it alone, and return the copy's name.

    `copies` collects the name of each part's copy, since notes point back at their slide.
    `without` lists the types of the relationships to leave out.
    """
    copies = {} if copies is None else copies
    copies[part] = name = package.add(part, package.read(part))
    targets: dict[str, str | None] = {}
    for each in package.relationships(part):
        if each.type in without:
            targets[each.id] = None
        elif each.is_external or each.target not in package:
            continue
        elif each.target in copies:
            targets[each.id] = copies[each.target]
        elif each.type not in _SHARED:
            targets[each.id] = copy_part(package, each.target, copies, without)
    package.copy_relationships(part, name, targets)
    return name


class Listing:
    """Adds relationships to a part that has some."""

    def __init__(self, package: Package, owner: str) -> None:
        self._root = package.changed(listing_of(owner))
        self._entries = {each.get("Id", ""): each for each in self._root}
        self._numbers = unused_numbers(id.removeprefix("rId") for id in self._entries)

    def add_like(self, id: str, target: str) -> str:
        """Add a relationship like the one with this id, but to another target. Return its id."""
        self._root.append(entry := copy(self._entries[id]))
        entry.set("Id", new_id := f"rId{next(self._numbers)}")
        entry.set("Target", target)
        return new_id


def relationship_attributes(
    package: Package, elements: Iterable[Element]
) -> Iterator[tuple[Element, str]]:
    """Yield each of these elements that uses a relationship, with the attribute that has its id."""
    namespace = package.relationship_attribute("")
    for element in elements:
        yield from ((element, name) for name in element.attrib if name.startswith(namespace))


def relationship_ids_in(package: Package, root: Element) -> set[str]:
    """Return the ids of the relationships that an element, or any inside it, uses."""
    uses = relationship_attributes(package, root.iter("{*}*"))
    return {element.get(name, "") for element, name in uses}


def relationships_in_use(package: Package, part: str) -> set[str]:
    """Return the ids of the relationships that a part's XML uses, or that its SmartArt does."""
    namespaces = {"r": package.relationship_namespace}
    ids = set(package.xml(part).xpath("//@r:*", namespaces=namespaces, smart_strings=False))
    for each in package.relationships(part):
        if each.type == "diagramData" and each.id in ids and each.target in package:
            ids |= {x.get("relId") for x in package.xml(each.target).iter("{*}dataModelExt")}
    return ids


def drop_unused(package: Package, part: str, formerly_used: set[str]) -> None:
    """Remove the relationships that a part has stopped using, with the parts behind them."""
    listed = {each.id for each in package.relationships(part)}
    if unused := (formerly_used & listed) - relationships_in_use(package, part):
        package.unrelate(part, unused)


def give_copies_their_parts(package: Package, owner: str, copies: Iterable[Copy]) -> None:
    """Copy the chart, SmartArt or embedded file of each repeated element. Office shares none."""
    own = {
        each.id: each.target
        for each in package.relationships(owner)
        if not each.is_external and each.target in package and each.type not in _SHARED
    }
    elements = (each.element for each in copies)
    uses = [x for x in relationship_attributes(package, elements) if x[0].get(x[1]) in own]
    if not uses:
        return
    listing = Listing(package, owner)

    def duplicate(id: str) -> tuple[str, str]:
        part = copy_part(package, own[id])
        return part, listing.add_like(id, path_from(owner, part))

    for element, name in uses:
        part, id = duplicate(element.get(name, ""))
        element.set(name, id)
        if name.endswith("}dm"):  # SmartArt's data name their drawing by an id of the owner's.
            for link in package.changed(part).iter("{*}dataModelExt"):
                if link.get("relId") in own:
                    link.set("relId", duplicate(link.get("relId", ""))[1])
