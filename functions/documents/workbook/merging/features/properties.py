"""Carries the changes to a file's properties, such as its title, and to its custom properties."""

from typing import NamedTuple

from functions.documents.editing.identifiers import unused_numbers
from functions.documents.opc.relationships import ROOT
from functions.documents.opc.xml import Element, parse, serialise
from functions.documents.workbook.book import Book
from functions.documents.workbook.merging.features.elements import comparable, merge, pop_children
from functions.documents.workbook.merging.features.parts import Parts

_SCHEMAS = "http://schemas.openxmlformats.org"
_FIRST_PROPERTY_ID = 2


class _Kind(NamedTuple):
    """One of the two parts that hold properties."""

    name: str
    relationship: str
    content_type: str
    empty: str


_CORE = _Kind(
    "docProps/core.xml",
    f"{_SCHEMAS}/package/2006/relationships/metadata/core-properties",
    "application/vnd.openxmlformats-package.core-properties+xml",
    f'<cp:coreProperties xmlns:cp="{_SCHEMAS}/package/2006/metadata/core-properties" '
    'xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:dcterms="http://purl.org/dc/terms/"/>',
)
_CUSTOM = _Kind(
    "docProps/custom.xml",
    f"{_SCHEMAS}/officeDocument/2006/relationships/custom-properties",
    "application/vnd.openxmlformats-officedocument.custom-properties+xml",
    f'<Properties xmlns="{_SCHEMAS}/officeDocument/2006/custom-properties" '
    f'xmlns:vt="{_SCHEMAS}/officeDocument/2006/docPropsVTypes"/>',
)


def carry_properties(parts: Parts) -> None:
    """Carry the changes to the properties, but for the times that openpyxl sets by itself."""
    versions = parts.versions
    for kind in (_CORE, _CUSTOM):
        base, edited = (_portable(parts, each, kind) for each in (versions.base, versions.edited))
        if comparable(base) != comparable(edited):
            part = _part_of(versions.target, kind) or _add(versions.target, kind)
            with parts.editing(part) as target:
                merge(base, edited, target)
                _give_ids(target.findall("{*}property"))


def _portable(parts: Parts, book: Book, kind: _Kind) -> Element:
    part = _part_of(book, kind)
    root = parse(kind.empty.encode()) if part is None else parts.portable(book, part)
    pop_children(root, "created", "modified")
    return root


def _part_of(book: Book, kind: _Kind) -> str | None:
    return next(iter(book.package.related(ROOT, kind.relationship.rpartition("/")[2])), None)


def _add(book: Book, kind: _Kind) -> str:
    package = book.package
    package.write(kind.name, serialise(parse(kind.empty.encode())))
    package.set_content_type(kind.name, kind.content_type)
    package.relate(ROOT, kind.relationship, kind.name)
    return kind.name


def _give_ids(properties: list[Element]) -> None:
    ids = unused_numbers((each.get("pid", "") for each in properties), _FIRST_PROPERTY_ID)
    for each in properties:
        if each.get("pid") is None:
            each.set("pid", str(next(ids)))
