"""Reads parts in a form that can be compared across files, and stores what is merged from them.

An index of a format and the id of a relationship mean something only in their own file. A portable
copy has what they stand for instead, and the target gets its own again when it is saved.
"""

import posixpath
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from copy import deepcopy

from lxml import etree

from functions.documents.editing.copying import relationship_attributes, relationship_ids_in
from functions.documents.opc.xml import Element, parent_of, serialise, tag_of
from functions.documents.workbook.book import Book
from functions.documents.workbook.editing.styles import differential_of
from functions.documents.workbook.merging.features import schema
from functions.documents.workbook.merging.features.formulas import mark_formulas
from functions.documents.workbook.merging.versions import Versions

_FORMAT, _LINK = "format:", "link:"
_RENUMBERED = {
    **dict.fromkeys(schema.COUNTED, "count"),
    "table": "id",
    "tableColumn": "id",
    "property": "pid",
    "calcPr": "calcId",
}


class Parts:
    """The parts of the three versions of a workbook."""

    def __init__(self, versions: Versions) -> None:
        self.versions = versions
        self._formats: dict[Hashable, str] = {}
        self._indexes: dict[str, int] = {}
        """The index in the edited version of each format."""
        self._imported: dict[str, str] = {}

    def portable(self, book: Book, part: str, element: Element | None = None) -> Element:
        """Return a portable copy of a part of the base or the edited version, or of an element."""
        copy = deepcopy(_root(book, part) if element is None else element)
        self._replace_relationships(book, part, copy)
        for each in copy.iter("{*}*"):
            if number := _RENUMBERED.get(tag_of(each)):
                each.attrib.pop(number, None)
            for name in format_attributes(each):
                each.set(name, self._format(book, int(each.get(name, "0"))))
        mark_formulas(copy)
        return copy

    @contextmanager
    def editing(self, part: str) -> Iterator[Element]:
        """Give a part of the target to merge into, and then save it if it changed."""
        book = self.versions.target
        package, root = book.package, _root(book, part)
        before, used = etree.tostring(root), relationship_ids_in(package, root)
        yield root
        if etree.tostring(root) == before:
            return
        self._localise(root, part)
        if tag_of(root) == "worksheet":
            grid = book.grid(_sheet_in(book, part) or "")
            grid.edit_frame()
            grid.save()
        else:
            package.changed(part)
        listed = {each.id for each in package.relationships(part)}
        if unused := (used & listed) - relationship_ids_in(package, root):
            package.unrelate(part, unused)

    def add(self, like: str, root: Element, content_type: str) -> str:
        """Give the target a new part with a portable tree, and return its name."""
        part = self.add_bytes(like, serialise(root), content_type)
        self._localise(self.versions.target.package.changed(part), part)
        return part

    def add_bytes(self, like: str, content: bytes, content_type: str) -> str:
        """Give the target a new part in the workbook's folder, named like "tables/table.xml"."""
        package = self.versions.target.package
        like = posixpath.join(posixpath.dirname(package.main), like)
        return package.add(like, content, content_type)

    def remove(self, owner: str, part: str) -> None:
        """Remove a part of the target that `owner` has a relationship to."""
        package = self.versions.target.package
        package.unrelate(owner, package.relationship_ids(owner, [part]))

    def _format(self, book: Book, index: int) -> str:
        content = differential_of(book, index)
        name = self._formats.setdefault(content, f"{_FORMAT}{len(self._formats)}")
        if book is self.versions.edited:
            self._indexes[name] = index
        return name

    def _replace_relationships(self, book: Book, part: str, root: Element) -> None:
        """Spell out the links of cells. openpyxl leaves other ids behind without their parts."""
        related = book.package.relationships(part)
        addresses = {each.id: each.target for each in related if each.type == "hyperlink"}
        for element, name in list(relationship_attributes(book.package, root.iter("{*}*"))):
            id = element.attrib.pop(name)
            if tag_of(element) == "hyperlink" and id in addresses:
                element.set(name, _LINK + addresses[id])
            elif tag_of(element) in ("hlinkClick", "hlinkHover"):
                parent_of(element).remove(element)

    def _localise(self, root: Element, part: str) -> None:
        """Turn all that is portable in a tree of the target into what the target would store."""
        book = self.versions.target
        for each in root.iter("{*}*"):
            for name in format_attributes(each):
                if (format := each.get(name, "")) in self._indexes:
                    each.set(name, self._import(format))
        id = book.package.relationship_attribute("id")
        links = [each for each in root.iter("{*}hyperlink") if each.get(id, "").startswith(_LINK)]
        addresses = [each.get(id, "").removeprefix(_LINK) for each in links]
        for link, new_id in zip(links, book.package.link(part, addresses), strict=True):
            link.set(id, new_id)

    def _import(self, format: str) -> str:
        if format not in self._imported:
            self._imported[format] = str(self.versions.import_differential(self._indexes[format]))
        return self._imported[format]


def _root(book: Book, part: str) -> Element:
    """Return a part's root element, which for a worksheet is without its rows."""
    sheet = _sheet_in(book, part)
    return book.package.xml(part) if sheet is None else book.grid(sheet).frame


def _sheet_in(book: Book, part: str) -> str | None:
    return next((each for each in book.sheets if book.parts[each] == part), None)


def format_attributes(element: Element) -> list[str]:
    """Return the names of the attributes that hold the index of a differential format."""
    return [name for name in element.attrib if name.endswith(("dxfId", "DxfId"))]
