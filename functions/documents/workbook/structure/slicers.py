"""Removes slicers and timelines, which are buttons that filter a table or a pivot table."""

from collections.abc import Collection, Iterator

from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, ancestor_of, parent_of, remove, tag_of
from functions.documents.workbook.book import Book
from functions.documents.workbook.structure.xml_lists import remove_entries_using, remove_from_list

SLICER_TYPES = ("slicer", "timeline")
_CACHE_TYPES = ("slicerCache", "timelineCache")
_ANCHORS = ("twoCellAnchor", "oneCellAnchor", "absoluteAnchor")


def slicers_of(package: Package, sheet_part: str) -> Iterator[Element]:
    """Yield the definition of each slicer and timeline on a sheet."""
    for part in package.related(sheet_part, *SLICER_TYPES):
        yield from package.xml(part).iterchildren("{*}slicer", "{*}timeline")


def remove_shapes(package: Package, sheet_part: str, names: Collection[str]) -> None:
    """Take these slicers out of a sheet's drawing."""
    for part in package.related(sheet_part, "drawing"):
        for each in list(package.xml(part).iter("{*}slicer", "{*}timeslicer")):
            if each.get("name") in names and (anchor := ancestor_of(each, *_ANCHORS)) is not None:
                package.changed(part)
                shape = ancestor_of(each, "AlternateContent")
                is_grouped = shape is not None and tag_of(parent_of(shape)) == "grpSp"
                remove(shape if shape is not None and is_grouped else anchor)


def detach_slicers(book: Book, sheet_ids: set[str], table_ids: set[str]) -> list[str]:
    """Disconnect slicers from sheets and tables that are deleted. `book` has only the others.

    Slicers that then filter nothing are removed, and their names are returned.
    """
    package, idle = book.package, set()
    for part in package.related(package.main, *_CACHE_TYPES):
        root = package.xml(part)
        pivots = root.findall("{*}pivotTables/{*}pivotTable")
        gone = [each for each in pivots if each.get("tabId") in sheet_ids]
        for each in gone:
            package.changed(part)
            remove_from_list(each)
        tables = {each.get("tableId") for each in root.iter("{*}tableSlicerCache")}
        if tables & table_ids or (gone and gone == pivots):
            idle.add(root.get("name", ""))
    return [name for sheet in book.sheets for name in _remove_slicers(book, sheet, idle)]


def remove_unused_caches(book: Book) -> None:
    """Remove each cache that no slicer uses, with the defined name that Excel gave it."""
    package = book.package
    used = {x.get("cache") for part in book.parts.values() for x in slicers_of(package, part)}
    for link in package.relationships(package.main):
        if link.type not in _CACHE_TYPES or link.target not in package:
            continue
        if (name := package.xml(link.target).get("name")) not in used:
            root = package.changed(package.main)
            for each in root.findall("{*}definedNames/{*}definedName"):
                if each.get("name") == name:
                    remove_from_list(each)
            remove_entries_using(package, root, [link.id])
            package.unrelate(package.main, [link.id])


def _remove_slicers(book: Book, sheet: str, caches: set[str]) -> list[str]:
    """Remove those of a sheet's slicers that use these caches, and return their names."""
    package, part = book.package, book.parts[sheet]
    slicers = [each for each in slicers_of(package, part) if each.get("cache") in caches]
    if not slicers:
        return []
    listings = package.related(part, *SLICER_TYPES)
    for each in listings:
        package.changed(each)
    for slicer in slicers:
        remove(slicer)
    remove_shapes(package, part, names := [each.get("name", "") for each in slicers])
    empty = [each for each in listings if len(package.xml(each)) == 0]
    ids = package.relationship_ids(part, empty)
    remove_entries_using(package, book.grid(sheet).edit_frame(), ids)
    book.grid(sheet).save()
    package.unrelate(part, ids)
    return names
