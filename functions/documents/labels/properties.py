"""Finds a file's properties, such as its title, under the names that `diff` gives them."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from lxml import etree

from functions.documents.addresses import Address, Named, Only
from functions.documents.errors import UnreadableFile
from functions.documents.labels.label import Label, string_of
from functions.documents.opc.package import Package
from functions.documents.opc.relationships import ROOT
from functions.documents.opc.xml import Element, qualified
from functions.documents.workbook.strings import text_of

_DUBLIN_CORE = "{http://purl.org/dc/elements/1.1/}"
_TAGS_BY_PART = {
    ("core-properties",): {
        "title": f"{_DUBLIN_CORE}title",
        "subject": f"{_DUBLIN_CORE}subject",
        "author": f"{_DUBLIN_CORE}creator",
        "comments": f"{_DUBLIN_CORE}description",
        "keywords": "keywords",
        "category": "category",
    },
    ("extended-properties", "extendedProperties"): {"company": "Company", "manager": "Manager"},
}
_KEPT_BY_PROGRAMS = ("MSIP_Label_", "ContentTypeId", "_dlc_")


def properties_of(package: Package) -> Iterator[Label]:
    """Yield a label for each property that holds text. A standard one has one even if unset."""
    for types, tags in _TAGS_BY_PART.items():
        for part, root in _roots(package, *types):
            for noun, name in tags.items():
                tag = name if name.startswith("{") else qualified(root, name)
                yield _label(package, part, root, tag, Address.of(Only("properties"), Only(noun)))
    for part, root in _roots(package, "custom-properties", "customProperties"):
        for each in root.iterfind("{*}property"):
            name, value = each.get("name", ""), next(each.iter("{*}lpwstr", "{*}lpstr"), None)
            if value is not None and not name.startswith(_KEPT_BY_PROGRAMS):
                address = Address.of(Only("custom properties"), Named("property", name))
                yield _label(package, part, each, str(value.tag), address)


def _roots(package: Package, *types: str) -> Iterator[tuple[str, Element]]:
    for part in package.related(ROOT, *types)[:1]:
        with suppress(UnreadableFile):  # Damaged properties must not stop an edit of the text.
            yield part, package.xml(part)


def _label(package: Package, part: str, holder: Element, tag: str, address: Address) -> Label:
    store = partial(_store, package, part, holder, tag)
    return Label(lambda: address, string_of(holder.findtext(tag, "")), store)


def _store(package: Package, part: str, holder: Element, tag: str, string: Element) -> None:
    package.changed(part)
    if (element := holder.find(tag)) is None:
        element = etree.SubElement(holder, tag)
    element.text = text_of(string)
