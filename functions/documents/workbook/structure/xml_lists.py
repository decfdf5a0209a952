"""Removes entries from lists in XML. Excel repairs a file with an empty list, so those go too."""

from collections.abc import Collection

from functions.documents.editing.copying import relationship_attributes
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, parent_of, remove


def remove_from_list(element: Element) -> None:
    """Remove an element, and each list or extension around it that is then empty."""
    parent = parent_of(element)
    remove(element)
    if len(parent) == 0 and parent.getparent() is not None:
        remove_from_list(parent)


def remove_entries_using(package: Package, root: Element, ids: Collection[str]) -> None:
    """Remove the elements that use these relationships, with the lists that they leave empty."""
    for element, name in list(relationship_attributes(package, root.iter("{*}*"))):
        if element.get(name) in ids:
            remove_from_list(element)
