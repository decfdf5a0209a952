"""The data that a content control is bound to, from which Word reloads its text on opening."""

import re
from base64 import b64encode
from dataclasses import dataclass

from lxml import etree

from functions.documents.opc.package import Package
from functions.documents.opc.relationships import ROOT
from functions.documents.opc.xml import Element, ancestor_of, word_attribute
from functions.documents.word.editing.controls import Control

_PROPERTY_STORES = {
    "{6C3C8BC8-F283-45AE-878A-BAB7291924A1}": ("core-properties",),
    "{6668398D-A668-4E3E-A5EB-62B293D839F1}": ("extended-properties", "extendedProperties"),
}
_PREFIX = re.compile(r"""xmlns:([\w.-]+)\s*=\s*['"]([^'"]+)['"]""")
_PROPERTY_PATH = re.compile(r"/[^/]+/([\w.-]+):([A-Za-z]\w*)(?:\[1\])?")


@dataclass(frozen=True)
class BoundValue:
    """An element or an attribute, in custom XML or in the document's properties."""

    part: str
    element: Element
    attribute: str | None = None

    @property
    def is_rich_text(self) -> bool:
        """Whether it holds a whole document, which is how Word stores formatted text."""
        return "<pkg:package" in self.read()

    def read(self) -> str:
        return (self.element.get(self.attribute) if self.attribute else self.element.text) or ""

    def write(self, package: Package, value: str) -> None:
        if value == self.read():
            return
        package.changed(self.part)
        if self.attribute:
            self.element.set(self.attribute, value)
        else:
            self.element.text = value
            self.element.attrib.pop("{http://www.w3.org/2001/XMLSchema-instance}nil", "")


class Stores:
    """A document's custom XML parts and properties."""

    def __init__(self, package: Package) -> None:
        self._package = package
        self._parts = {
            id: part
            for id, types in _PROPERTY_STORES.items()
            for part in package.related(ROOT, *types)
        }
        for part in package.related(package.main, "customXml"):
            listed = package.related(part, "customXmlProps")
            id = word_attribute(package.xml(listed[0]), "itemID") if listed else None
            self._parts[(id or part).upper()] = part

    def find(self, binding: Element) -> BoundValue | None:
        """Return what a `dataBinding` leads to. If it names no store, Word looks in all."""
        id, path, prefixes = _described(binding)
        for part in [self._parts[id]] if id in self._parts else self._parts.values():
            if found := self._in_part(part, path, prefixes):
                return found
        return None

    def find_or_add(self, binding: Element) -> BoundValue | None:
        """Like `find`, but add a property that the file lacks, which Word would read as empty."""
        if found := self.find(binding):
            return found
        id, path, prefixes = _described(binding)
        name = _PROPERTY_PATH.fullmatch(path)
        if id not in _PROPERTY_STORES or id not in self._parts or not name:
            return None
        if name[1] not in prefixes:
            return None
        root = self._package.changed(self._parts[id])
        element = etree.SubElement(root, f"{{{prefixes[name[1]]}}}{name[2]}")
        return BoundValue(self._parts[id], element)

    def _in_part(self, part: str, path: str, prefixes: dict[str, str]) -> BoundValue | None:
        try:
            found = self._package.xml(part).xpath(path, namespaces=prefixes)
        except etree.XPathError:
            return None
        first = found[0] if isinstance(found, list) and found else None
        if isinstance(first, Element):
            return BoundValue(part, first) if len(first) == 0 else None  # Word binds only leaves.
        if isinstance(first, etree._ElementUnicodeResult):
            holder = first.getparent()
            return None if holder is None else BoundValue(part, holder, first.attrname)
        return None


def _described(binding: Element) -> tuple[str, str, dict[str, str]]:
    """Return a binding's store, its XPath, and the prefixes that the XPath uses."""
    values = {name.rpartition("}")[2]: value for name, value in binding.items()}
    prefixes = dict(_PREFIX.findall(values.get("prefixMappings", "")))
    return values.get("storeItemID", "").upper(), values.get("xpath", ""), prefixes


def store_picture(package: Package, picture: Element, image: bytes) -> None:
    """If a picture is in a picture control, make the image that control's value."""
    holder = ancestor_of(picture, "sdt")
    if holder is None or (control := Control(holder)).setting("picture") is None:
        return
    control.stop_prompting(set())
    binding = control.setting("dataBinding")
    if binding is not None and (target := Stores(package).find(binding)):
        target.write(package, b64encode(image).decode())
