"""Carries the tables that were added, resized, renamed, restyled or removed."""

from collections.abc import Iterator
from typing import NamedTuple

from functions.documents.editing.identifiers import unused_numbers
from functions.documents.opc.xml import Element, append_child
from functions.documents.workbook.book import Book
from functions.documents.workbook.merging.features.elements import (
    comparable,
    counterparts,
    ensure_child,
    merge,
    paired,
)
from functions.documents.workbook.merging.features.parts import Parts
from functions.documents.workbook.merging.features.removed_tables import convert_references
from functions.documents.workbook.merging.features.table_definitions import (
    Definition,
    completed,
    renamed_columns,
)
from functions.documents.workbook.merging.versions import Versions
from functions.documents.workbook.rewriting.mapping import ReferenceMap, Renames
from functions.documents.workbook.rewriting.rewriter import note_on_broken, rewrite_workbook
from functions.documents.workbook.structure.table_parts import fit_query_fields, remove_tables
from functions.documents.workbook.tables import Table, column_elements

_TABLE = "application/vnd.openxmlformats-officedocument.spreadsheetml.table+xml"


class TableChange(NamedTuple):
    """A table in the base and in the edited version, and the table of the target that it is."""

    old: Definition | None
    new: Definition | None
    target: Table | None

    @property
    def affected(self) -> list[str]:
        """The table's names, if formulas that use it may now have other results."""
        tables = [each.table for each in (self.old, self.new) if each]
        extents = {(each.name, each.area, each.body, each.columns) for each in tables}
        return [] if len(extents) < len(tables) else [each.name for each in tables]


def changed_tables(parts: Parts) -> Iterator[TableChange]:
    """Yield each table that differs between the base and the edited version."""
    versions = parts.versions
    for sheet in versions.edited.sheets:
        had, has, present = (
            book.tables_on(sheet) for book in (versions.base, versions.edited, versions.target)
        )
        originals = counterparts(had, present, _name)
        pairs = paired(had, has, _name, lambda each: each.area.top_left, lambda each: each.columns)
        for before, after, _ in pairs:
            old = _definition(parts, versions.base, before)
            new = _definition(parts, versions.edited, after)
            if not old or not new or comparable(old.root) != comparable(new.root):
                yield TableChange(old, new and completed(versions, old, new), originals.get(before))


def carry_tables(parts: Parts, changes: list[TableChange]) -> list[str]:
    """Make these changes in the target, and return notes."""
    if not changes:
        return []
    versions = parts.versions
    notes = _remove(versions, [each.target for each in changes if each.target and not each.new])
    notes += _follow_names(versions, changes)
    for old, new, target in changes:
        if old and new and target:
            _change(parts, old, new, target)
        elif new:
            _add(parts, new)
    return notes


def _definition(parts: Parts, book: Book, table: Table | None) -> Definition | None:
    return None if table is None else Definition(table, parts.portable(book, table.part))


def _name(table: Table) -> str:
    return table.name.casefold()


def _remove(versions: Versions, tables: list[Table]) -> list[str]:
    if not tables:
        return []
    for table in tables:
        if not versions.edited.find_table(table.name):  # Otherwise it went to another sheet.
            convert_references(versions.target, table)
            versions.editor.reload()
    notes = remove_tables(versions.target, tables)
    versions.editor.reload()
    return notes


def _follow_names(versions: Versions, changes: list[TableChange]) -> list[str]:
    """Rewrite what uses a table or a column that was renamed, or a column that is gone."""
    tables, columns = {}, {}
    for old, new, _ in changes:
        if old and new and old.table.name != new.table.name:
            tables[old.table.name] = new.table.name
        if old and new and (renamed := renamed_columns(old.table, new.table)):
            columns[old.table.name] = Renames(renamed, order=old.table.columns)
    if not tables and not columns:
        return []
    mapping = ReferenceMap(tables=Renames(tables), columns=columns)
    broken = rewrite_workbook(versions.target, mapping)
    versions.editor.reload()
    return note_on_broken(broken)


def _change(parts: Parts, old: Definition, new: Definition, target: Table) -> None:
    package = parts.versions.target.package
    with parts.editing(target.part) as root:
        merge(old.root, new.root, root)
        _number_columns(root)
    for query in package.related(target.part, "queryTable"):
        if root.get("tableType") != "queryTable":  # Another table has taken its name or place.
            parts.remove(target.part, query)
    if old.table.columns != new.table.columns:
        fit_query_fields(package, target.part)


def _add(parts: Parts, new: Definition) -> None:
    book = parts.versions.target
    package, owner = book.package, book.parts[new.table.sheet]
    others = (part for sheet in book.sheets for part in package.related(book.parts[sheet], "table"))
    new.root.set("id", str(next(unused_numbers(package.xml(x).get("id", "") for x in others))))
    for each in new.root.iter():  # A copy of a query's table has no query.
        for name in ("tableType", "connectionId", "queryTableFieldId", "uniqueName"):
            each.attrib.pop(name, None)
    _number_columns(new.root)
    part = parts.add("tables/table.xml", new.root, _TABLE)
    with parts.editing(owner) as frame:
        entries = ensure_child(frame, "tableParts")
        entry = append_child(entries, "tablePart")
        entry.set(package.relationship_attribute("id"), package.relate(owner, "table", part))
        entries.set("count", str(len(entries)))


def _number_columns(table: Element) -> None:
    columns = column_elements(table)
    ids = unused_numbers(each.get("id", "") for each in columns)
    for each in columns:
        if each.get("id") is None:
            each.set("id", str(next(ids)))
    ensure_child(table, "tableColumns").set("count", str(len(columns)))
