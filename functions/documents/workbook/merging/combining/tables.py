"""Merges the tables of a sheet: those that were added, resized, restyled or removed."""

from functions.documents.addresses import Address, Named
from functions.documents.editing.identifiers import unused_numbers
from functions.documents.merging.meanings import mean_the_same
from functions.documents.merging.three_way import CHANGED_AND_DELETED
from functions.documents.merging.trees import TreeMerger
from functions.documents.opc.xml import append_child
from functions.documents.workbook.areas import Sheet
from functions.documents.workbook.merging.arranging.sides import same_table
from functions.documents.workbook.merging.combining.markup import import_formats
from functions.documents.workbook.merging.combining.merge import Merge
from functions.documents.workbook.merging.features.elements import ensure_child
from functions.documents.workbook.merging.versions import Trio
from functions.documents.workbook.tables import Table, column_elements

_IN_THE_WAY = "the other has another table with its name or in its cells"


def combine_tables(merge: Merge, trees: TreeMerger, sheet: str) -> list[Table]:
    """Carry the tables that the source added or changed. Return the target's that must go."""
    had, has, present = (book.tables_on(sheet) for book in merge.books)
    removed, paired = [], []
    for old in had:
        new, own = (same_table(each, old.name, old.area.top_left) for each in (has, present))
        paired.append(new)
        if new and own:
            _change(merge, trees, Trio(old, new, own))
        elif new and not mean_the_same(trees.base.root(old.part), trees.source.root(new.part)):
            merge.three_way.conflict(_address(old), str(new.area), None, CHANGED_AND_DELETED)
        elif own and (own.area, own.columns) != (old.area, old.columns):
            merge.three_way.conflict(_address(old), None, str(own.area), CHANGED_AND_DELETED)
        elif own:
            removed.append(own)
    for new in (each for each in has if each not in paired):
        rivals = [x for x in merge.target.tables if x not in removed and _are_rivals(new, x)]
        if not rivals:
            _add(merge, trees, new)
        elif not mean_the_same(trees.source.root(new.part), trees.target.root(rivals[0].part)):
            merge.three_way.conflict(_address(new), str(new.area), str(rivals[0].area), _IN_THE_WAY)
    return removed


def _address(table: Table) -> Address:
    return Address.of(Sheet(table.sheet), Named("table", table.name))


def _are_rivals(one: Table, other: Table) -> bool:
    overlaps = one.sheet == other.sheet and one.area.overlaps(other.area)
    return overlaps or one.name.casefold() == other.name.casefold()


def _change(merge: Merge, trees: TreeMerger, tables: Trio[Table]) -> None:
    old, new, own = tables
    for version, table in zip((trees.base, trees.source, trees.target), tables, strict=True):
        version.addresses[table.part] = _address(old)
    if mean_the_same(trees.base.root(old.part), trees.source.root(new.part)):
        return
    trees.parts.merge(old.part, new.part, own.part)
    root = trees.target.package.changed(own.part)
    columns, taken = column_elements(root), set()
    ids = unused_numbers(each.get("id", "") for each in columns)
    for each in columns:
        if each.get("id") in taken:
            each.set("id", str(next(ids)))
        taken.add(each.get("id"))
    ensure_child(root, "tableColumns").set("count", str(len(columns)))
    merge.editor.affect_readers_of([own.name])


def _add(merge: Merge, trees: TreeMerger, new: Table) -> None:
    book, package = merge.target, merge.target.package
    if merge.source.package.related(new.part, "queryTable"):
        merge.three_way.cannot_carry(_address(new), "a table that a query fills")
        return
    owner = book.parts[new.sheet]
    others = (part for sheet in book.sheets for part in package.related(book.parts[sheet], "table"))
    id = next(unused_numbers(package.xml(each).get("id", "") for each in others))
    root = package.changed(part := trees.three_way.carrier.part(new.part))
    root.set("id", str(id))
    import_formats(merge, root)
    entry = append_child(ensure_child(package.changed(owner), "tableParts"), "tablePart")
    entry.set(package.relationship_attribute("id"), package.relate(owner, "table", part))
    merge.editor.affect_readers_of([new.name])
