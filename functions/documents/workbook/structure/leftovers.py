"""Removes the copies of deleted cells that other parts hold, or tells which copies stay."""

import re
from collections.abc import Collection, Iterator

from functions.documents.opc.package import Package
from functions.documents.opc.relationships import ROOT
from functions.documents.opc.xml import append_child, parent_of, remove
from functions.documents.workbook.book import Book
from functions.documents.workbook.charts.sources import charts_on
from functions.documents.workbook.formulas.inputs import Inputs
from functions.documents.workbook.pivots import caches_of
from functions.documents.workbook.strings import unescaped
from functions.documents.workbook.structure.xml_lists import remove_entries_using
from ontology.errors import listing

_USUAL_STRING_CELL = re.compile(rb' t="s"><v>([0-9]+)</v>')
_PICTURE_IN_CELL = re.compile(rb"""\svm=["']""")


def erase_unused_strings(book: Book) -> None:
    """Erase the shared strings that no cell uses. The others keep their numbers."""
    package = book.package
    parts = package.related(package.main, "sharedStrings")
    if not parts:
        return
    used = {index for part in book.parts.values() for index in _strings_in(package, part)}
    if not (unused := [(n, each) for n, each in enumerate(book.strings) if n not in used]):
        return
    root, last_used = package.changed(parts[0]), max(used, default=-1)
    for index, string in unused:
        if index > last_used:
            remove(string)
        else:
            string.clear()
            append_child(string, "t")
    del book.strings[last_used + 1 :]
    root.attrib.pop("count", None)
    root.attrib.pop("uniqueCount", None)


def empty_chart_caches(book: Book, sheets: Collection[str]) -> None:
    """Remove the values that other sheets' charts have copied from these sheets."""
    package, inputs = book.package, Inputs(book)
    for chart in (x for each in book.parts if each not in sheets for x in charts_on(book, each)):
        for source in package.xml(chart).findall(".//{*}f"):
            if not _sheets_read(inputs, unescaped(source.text or ""), "").isdisjoint(sheets):
                package.changed(chart)
                for point in parent_of(source).findall(".//{*}pt"):
                    remove(point)
        for pivot in package.xml(chart).findall("{*}pivotSource"):
            if pivot.findtext("{*}name", "").rpartition("]")[2].rpartition("!")[0] in sheets:
                package.changed(chart).remove(pivot)


def remove_pivot_caches(book: Book, caches: Collection[str]) -> None:
    """Remove those of these pivot caches that no pivot table uses."""
    package = book.package
    used = {cache for part in book.parts.values() for cache in caches_of(package, part)}
    unused = set(caches) - used
    if ids := package.relationship_ids(package.main, unused):
        remove_entries_using(package, package.changed(package.main), ids)
        package.unrelate(package.main, ids)


def remove_preview(package: Package) -> None:
    """Remove the picture of the active sheet that a file may hold."""
    if ids := [each.id for each in package.relationships(ROOT) if each.type == "thumbnail"]:
        package.unrelate(ROOT, ids)


def notes_on_leftovers(book: Book, sheets: Collection[str]) -> Iterator[str]:
    """Yield a note on each copy of these sheets' data that stays when they are deleted."""
    package = book.package
    for sheet in sheets:
        if users := [x for x in book.sheets if x not in sheets and _has_pivot_of(book, x, sheet)]:
            yield (
                f"The pivot tables on {listing(users)} were made from {sheet}. They can no longer "
                "be refreshed, and the file still holds their copy of its data. To remove that, "
                "delete those sheets too, with delete_sheet."
            )
        if package.related(package.main, "rdRichValue") and _PICTURE_IN_CELL.search(
            package.read(book.parts[sheet])
        ):
            yield f"The file still holds any pictures and linked data from the cells of {sheet}."
        if package.related(package.main, "powerPivotData"):
            yield f"The workbook's data model still holds whatever was loaded into it from {sheet}."


def _has_pivot_of(book: Book, sheet: str, source: str) -> bool:
    """Return whether a pivot table on one sheet takes its data from another."""
    package, inputs = book.package, Inputs(book)
    for cache in caches_of(package, book.parts[sheet]):
        for each in package.xml(cache).iter("{*}worksheetSource", "{*}rangeSet"):
            text = unescaped(each.get("name") or each.get("ref", ""))
            if source in _sheets_read(inputs, text, unescaped(each.get("sheet", ""))):
                return True
    return False


def _sheets_read(inputs: Inputs, formula: str, sheet: str) -> set[str]:
    return {each.sheet for each in inputs.reading_of(formula, sheet).ranges}


def _strings_in(package: Package, part: str) -> set[int]:
    """Return the numbers of the shared strings that a sheet uses."""
    xml = package.read(part)
    found = _USUAL_STRING_CELL.findall(xml)
    is_searchable = b"sheetData" in xml  # UTF-16 is not.
    if is_searchable and len(found) == xml.count(b'"s"') + xml.count(b"'s'"):
        return set(map(int, found))
    values = package.parsed(xml, part).iterfind(".//{*}c[@t='s']/{*}v")
    return {int(text) for each in values if (text := (each.text or "").strip()).isdecimal()}
