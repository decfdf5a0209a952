"""Makes the copy of a sheet, with its own parts and tables."""

import re
from collections.abc import Iterator
from itertools import count

from functions.documents.editing.copying import copy_part
from functions.documents.editing.notes import Routine
from functions.documents.errors import CannotEdit
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, remove
from functions.documents.workbook.book import Book
from functions.documents.workbook.rewriting.mapping import ReferenceMap, Renames
from functions.documents.workbook.rewriting.rewriter import rewrite_sheet
from functions.documents.workbook.strings import escaped_attribute
from functions.documents.workbook.structure import slicers
from functions.documents.workbook.structure.sheets import tabs
from functions.documents.workbook.structure.sheets.defined_names import copy_names
from functions.documents.workbook.structure.sheets.identifiers import renew_identifiers
from functions.documents.workbook.structure.xml_lists import remove_entries_using
from ontology.errors import listing

# Each of these is tied to something that the workbook has only once, such as a connection.
_LEFT_OUT = {
    "slicer": "slicers",
    "timeline": "timelines",
    "queryTable": "connections to outside data",
    "tableSingleCells": "mappings to XML",
    "namedSheetView": "saved sheet views",
}
_LONGEST_STEM = 240


class _OnItsOwn(Renames):
    """Renames a sheet only where it is named alone. A copy's `Jan:Dec!A1` keeps its ends."""

    def new_span(self, first: str, last: str) -> tuple[str, str] | None:
        return super().new_span(first, last) if first == last else (first, last)


def copy_contents(book: Book, sheet: str, new: str) -> list[str]:
    """Put a copy of a sheet after it, and return notes. `book` is then stale."""
    package, original = book.package, book.parts[sheet]
    kind = next(x.type for x in package.relationships(package.main) if x.target == original)
    if kind not in ("worksheet", "chartsheet"):
        raise CannotEdit(f"{sheet} is a sheet of Excel 4 macros or a dialog, which is not copied.")
    copies: dict[str, str] = {}
    part = copy_part(package, original, copies, without=_LEFT_OUT)
    renew_identifiers(book, part, copies.values())
    tables = _rename_tables(book, sheet, copies)
    index = list(tabs.entries(book)).index(sheet)
    entry = tabs.insert(book, new, package.relate(package.main, kind, part), index + 1)
    if state := tabs.entries(book)[sheet].get("state"):
        entry.set("state", state)
    book = Book(package)
    tabs.select(book, new, is_selected=False)
    _remove_slicers(book, sheet, new)
    mapping = ReferenceMap(sheets=_OnItsOwn({sheet: new}), tables=Renames(tables))
    copy_names(book, sheet, new, mapping)
    rewrite_sheet(Book(package), new, mapping)
    return list(_notes(book, sheet, new, copies, tables))


def _rename_tables(book: Book, sheet: str, copies: dict[str, str]) -> dict[str, str]:
    """Give the copies of a sheet's tables their own names and ids. Return the new names."""
    package = book.package
    taken = {each.name.casefold() for each in book.tables} | {x.name.casefold() for x in book.names}
    old_ids = (package.xml(each.part).get("id", "") for each in book.tables)
    ids = count(max((int(each) for each in old_ids if each.isdecimal()), default=0) + 1)
    names = {}
    for table in book.tables_on(sheet):
        stem = re.sub(r"_[0-9]{1,2}$", "", table.name)[:_LONGEST_STEM]
        candidates = (f"{stem}_{number}" for number in count(2))
        name = names[table.name] = next(x for x in candidates if x.casefold() not in taken)
        taken.add(name.casefold())
        root, stored = package.changed(copies[table.part]), escaped_attribute(name)
        root.attrib.update({"id": str(next(ids)), "name": stored, "displayName": stored})
        _disconnect(root)
    return names


def _disconnect(table: Element) -> None:
    """Make a table that a query or an XML file fills into an ordinary one."""
    for attribute in ("tableType", "connectionId"):
        table.attrib.pop(attribute, None)
    for column in table.iterfind("{*}tableColumns/{*}tableColumn"):
        for attribute in ("queryTableFieldId", "uniqueName"):
            column.attrib.pop(attribute, None)
        for each in column.findall("{*}xmlColumnPr"):
            remove(each)


def _remove_slicers(book: Book, sheet: str, new: str) -> None:
    """Remove what the copy says of the slicers that it did not get."""
    package, original = book.package, book.parts[sheet]
    if ids := [x.id for x in package.relationships(original) if x.type in slicers.SLICER_TYPES]:
        names = [each.get("name", "") for each in slicers.slicers_of(package, original)]
        slicers.remove_shapes(package, book.parts[new], names)
        remove_entries_using(package, book.grid(new).edit_frame(), ids)
        book.grid(new).save()


def _notes(
    book: Book, sheet: str, new: str, copies: dict[str, str], tables: dict[str, str]
) -> Iterator[str]:
    package = book.package
    if tables:
        pairs = [f"{name} for {old}" for old, name in tables.items()]
        yield Routine(f"The tables on {new} have their own names: {listing(pairs, 20)}.")
    if left_out := _left_out(package, copies):
        yield f"{new} has the cells of {sheet}, but not its {' or '.join(left_out)}."
    if package.related(book.parts[new], "pivotTable"):
        yield Routine(f"The pivot tables on {new} have the same source as those on {sheet}.")
    if package.related(package.main, "vbaProject"):
        yield f"Any macros that belong to the sheet {sheet} itself were not copied to {new}."
    if new not in tabs.visible(book):
        yield f"{new} is hidden, as {sheet} is. To show it, set its sheet_state and use reapply."


def _left_out(package: Package, copies: dict[str, str]) -> list[str]:
    types = {each.type for part in copies for each in package.relationships(part)}
    return [words for type, words in _LEFT_OUT.items() if type in types]
