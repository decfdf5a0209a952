"""Makes the old version's references follow, so that those which did are no change."""

from collections.abc import Iterator
from copy import deepcopy

from functions.documents.addresses import Address
from functions.documents.compare.changes import Alert
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, serialise
from functions.documents.workbook.aligning.books import BookAlignment, Tab
from functions.documents.workbook.aligning.following import mapping_of
from functions.documents.workbook.areas import Sheet, bounds_of
from functions.documents.workbook.axes import Layout
from functions.documents.workbook.rewriting.rewriter import parts_with_references
from functions.documents.workbook.rewriting.rules import extend_rules, rules_in
from functions.documents.workbook.rewriting.stored_references import (
    Context,
    stored_references,
)
from functions.documents.workbook.rewriting.trees import noun_of, rewrite_tree
from functions.documents.workbook.structure.table_parts import redefine
from ontology.errors import listing


def followed_package(alignment: BookAlignment) -> Package:
    """Return the old file with the references outside its cells and sheets' frames followed."""
    original = alignment.old.package
    if not alignment.moves_references:
        return original
    package = Package(original.snapshot(), original.filename)
    owners = [(each.old.part, each.old.name) for each in alignment.sheets if each.old and each.new]
    for owner, sheet in [*owners, (package.main, None)]:
        for part, root in parts_with_references(package, owner):
            before = serialise(root)
            rewrite_tree(root, Context(mapping_of(alignment), sheet))
            if serialise(root) != before:
                package.changed(part)
    _follow_tables(package, alignment)
    package.snapshot()
    return package


def followed_frame(alignment: BookAlignment, sheet: str) -> Element:
    """Return a copy of an old sheet without its rows, in which the references have followed."""
    frame = deepcopy(alignment.old.grid(sheet).frame)
    if alignment.moves_references:
        rewrite_tree(frame, Context(mapping_of(alignment), sheet))
    found = alignment.of_old_sheet(sheet)
    if found and found.new and found.new.content:
        return _with_rules_extended(frame, found.layout, found.new.content.frame)
    return frame


def alerts_for_references_left_behind(alignment: BookAlignment) -> Iterator[Alert]:
    """Yield an alert for each sheet with references outside its cells that should have followed."""
    if not alignment.moves_references:
        return
    for sheet in alignment.sheets:
        if sheet.old and sheet.new:
            context = Context(mapping_of(alignment), sheet.old.name)
            if stale := list(dict.fromkeys(_left_behind(sheet.old, sheet.new, context))):
                yield Alert(
                    Address.of(Sheet(sheet.new.name)),
                    "These did not follow the cells that they referred to, and now mean others: "
                    f"{listing(stale, 8)}.",
                )


def _follow_tables(package: Package, alignment: BookAlignment) -> None:
    """Give each table the rows and columns that were inserted in it, if it has them now."""
    for table in alignment.old.tables:
        layout = mapping_of(alignment).layout_of(table.sheet)
        now, area = alignment.new.find_table(table.name), layout.new_area(table.area)
        if not (layout.rows.is_shifted or layout.columns.is_shifted) or not now or not area:
            continue
        inserted = layout.inserted_rows + layout.inserted_columns
        if now.area == bounds_of([area, *filter(None, map(now.area.within, inserted))]):
            redefine(package, table, layout, now.area, names=now.columns)


def _with_rules_extended(frame: Element, layout: Layout, new: Element) -> Element:
    """Return a frame in which inserted cells have a neighbour's rules, if that is how it is now."""
    if not (inserted := layout.inserted_rows + layout.inserted_columns):
        return frame
    for before in (True, False):
        extended = deepcopy(frame)
        for area in inserted:
            if area.rows == layout.down:
                column = area.left - 1 if before else area.right + 1
                extend_rules(extended, area._replace(left=column, right=column), area)
            else:
                row = area.top - 1 if before else area.bottom + 1
                extend_rules(extended, area._replace(top=row, bottom=row), area)
        if [x.areas for x in rules_in(extended) if x.areas] == [x.areas for x in rules_in(new)]:
            return extended
    return frame


def _left_behind(old: Tab, new: Tab, context: Context) -> Iterator[str]:
    """Describe each reference that is still as it was, though it should have changed."""
    roots = _roots_of(old)
    followed = [deepcopy(each) for each in roots]
    for root in followed:
        rewrite_tree(root, context)
    now, expected = (
        {(noun_of(each.element), each.text) for root in trees for each in stored_references(root)}
        for trees in (_roots_of(new), followed)
    )
    stale = now - expected
    for each in (each for root in roots for each in stored_references(root)):
        noun, text = noun_of(each.element), each.followed(context)
        if noun and (noun, each.text) in stale and (noun, text) not in now:
            yield f"the {noun} {each.text} (make it {text or '#REF!'})"


def _roots_of(tab: Tab) -> list[Element]:
    roots = [root for _, root in parts_with_references(tab.book.package, tab.part)]
    return [*roots, tab.book.grid(tab.name).frame] if tab.content else roots
