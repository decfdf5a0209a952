"""Selects elements by XPath, which passes over sound content far faster than a loop can."""

from lxml import etree

from functions.documents.opc.xml import Element, namespace_of


def select(root: Element, path: str, **namespaces: str) -> list[Element]:
    """Return the elements at a path. In it, the prefix `x` stands for the root's namespace."""
    if not (own := namespace_of(root)):
        return []
    found = root.xpath(path, namespaces={"x": own, **namespaces})
    return [each for each in found if etree.iselement(each)]
