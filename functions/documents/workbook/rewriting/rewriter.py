"""Applies a `ReferenceMap` to every place where a workbook has a reference."""

from collections.abc import Iterator
from contextlib import suppress

from lxml import etree

from functions.documents.editing.copying import relationship_ids_in
from functions.documents.editing.notes import Routine
from functions.documents.errors import UnreadableFile
from functions.documents.opc.package import Package
from functions.documents.opc.relationships import listing_of
from functions.documents.opc.xml import Element, remove, tag_of
from functions.documents.workbook.book import Book, DefinedName
from functions.documents.workbook.formulas.tokens import Kind, tokenize
from functions.documents.workbook.places import listed
from functions.documents.workbook.rewriting.anchors import is_deleted_with_its_cells
from functions.documents.workbook.rewriting.cell_formulas import rewrite_formulas
from functions.documents.workbook.rewriting.cell_moves import move_cells
from functions.documents.workbook.rewriting.mapping import ReferenceMap, Usage, is_newly_broken
from functions.documents.workbook.rewriting.positions import move_columns
from functions.documents.workbook.rewriting.stored_references import Context
from functions.documents.workbook.rewriting.trees import noun_of, prune, rewrite_tree
from functions.documents.workbook.strings import escaped, escaped_attribute, unescaped
from ontology.errors import listing

_OF_A_SHEET = """
    table tableSingleCells queryTable pivotTable drawing chart chartEx chartUserShapes vmlDrawing
    comments threadedComment ctrlProp namedSheetView
"""
_OF_THE_WORKBOOK = ("pivotCacheDefinition", "connections")
_AUDITED = ("chart", "chart series", "conditional format", "validation")


class _Audited(str):
    """The words for a place in which the diff warns of a new `#REF!`."""

    __slots__ = ()


def rewrite_workbook(book: Book, mapping: ReferenceMap) -> list[str]:
    """Rewrite every reference, and return in words the places where one became `#REF!`.

    The cells move as the mapping's layouts say, and all is saved to the package. What a sheet, a
    table or a column is itself called is for the caller to change afterwards. `book` is then stale.
    """
    _rename_sliced_columns(book, mapping)
    kept = [sheet for sheet in book.parts if mapping.sheets.new_name(sheet)]
    broken = [place for sheet in kept for place in rewrite_sheet(book, sheet, mapping)]
    broken += _rewrite_names(book, None, mapping)
    broken += rewrite_parts(book.package, book.package.main, Context(mapping, None))
    return list(dict.fromkeys(broken))


def rewrite_sheet(book: Book, sheet: str, mapping: ReferenceMap) -> list[str]:
    """Like `rewrite_workbook`, for one sheet with its parts and its own defined names."""
    context = Context(mapping, sheet)
    broken = list(_rewrite_grid(book, sheet, context)) if sheet in book.sheets else []
    broken += rewrite_parts(book.package, book.parts[sheet], context)
    broken += _rewrite_names(book, sheet, mapping)
    return list(dict.fromkeys(broken))


def note_on_broken(places: list[str]) -> list[str]:
    """Return the note that says where a deletion has left `#REF!`, if it has anywhere."""
    if not places:
        return []
    note = (
        f"The deletion left #REF! in {listing(places, 12)}, which referred to what was deleted. "
        "To avoid that, change those references before deleting."
    )
    return [Routine(note) if all(isinstance(each, _Audited) for each in places) else note]


def parts_with_references(package: Package, owner: str) -> Iterator[tuple[str, Element]]:
    """Yield each part of a sheet, or of the workbook, that may hold references, with its root."""
    types = _OF_THE_WORKBOOK if owner == package.main else _OF_A_SHEET.split()
    pending, seen = [owner], {owner}
    while pending:
        for part in package.related(pending.pop(), *types):
            if part not in seen:
                seen.add(part)
                pending.append(part)
                with suppress(UnreadableFile):  # It is for `check` to report.
                    yield part, package.xml(part)


def followed_name(name: DefinedName, mapping: ReferenceMap) -> str:
    """Return what a defined name stands for afterwards."""
    # Excel's own names, such as a print area, mean the same cells with or without `$`.
    usage = Usage.SINGLE if name.name.startswith("_xlnm.") else Usage.NAME
    return mapping.formula(name.formula, name.sheet, usage=usage)


def _rewrite_grid(book: Book, sheet: str, context: Context) -> Iterator[str]:
    grid, layout = book.grid(sheet), context.layout
    grid.commit()
    rows, frame = grid.rows.copy(), etree.tostring(grid.frame)
    if cells := rewrite_formulas(book, sheet, context.mapping):
        yield _Audited(listed(cells))
    yield from _rewrite(book.package, grid.part, grid.frame, context)
    if not layout.is_unchanged:
        move_cells(grid, layout)
        move_columns(grid.frame, layout.whole_columns)
    if grid.rows != rows or etree.tostring(grid.frame) != frame:
        grid.edit_frame()
        grid.save()


def rewrite_parts(package: Package, owner: str, context: Context) -> list[str]:
    """Like `rewrite_workbook`, for the parts that a sheet, or the workbook itself, leads to."""
    if not context.layout.is_unchanged:
        _mend_line_breaks(package, owner)
    broken: list[str] = []
    for part, root in parts_with_references(package, owner):
        before = etree.tostring(root)
        broken += _rewrite(package, part, root, context)
        if etree.tostring(root) != before:
            package.changed(part)
    return broken


def _rewrite(package: Package, part: str, root: Element, context: Context) -> Iterator[str]:
    """Rewrite a tree and its part's links, and yield the places where a reference broke."""
    before, used = etree.tostring(root), relationship_ids_in(package, root)
    for anchor in root.findall("{*}twoCellAnchor"):
        with suppress(ValueError):
            if is_deleted_with_its_cells(anchor, context.layout):
                remove(anchor)
    broken = [noun_of(each) or "shape or control" for each in rewrite_tree(root, context)]
    if etree.tostring(root) != before:
        prune(root)
        if unused := used - relationship_ids_in(package, root):
            package.unrelate(part, unused)
    broken += _rewrite_links(package, part, context)
    sheet = context.sheet and context.mapping.sheets.new_name(context.sheet)
    for noun in broken:
        place = f"a {noun} on {sheet}" if sheet else f"the {noun}"
        yield _Audited(place) if noun in _AUDITED else place


def _rewrite_links(package: Package, part: str, context: Context) -> Iterator[str]:
    """Rewrite the links to cells that are stored as relationships, as those of shapes are."""
    if listing_of(part) not in package:
        return
    for entry in package.xml(listing_of(part)):
        if (target := entry.get("Target", "")).startswith("#"):
            old = target[1:].replace("%20", " ")
            if (new := context.mapping.formula(old, context.sheet)) != old:
                package.changed(listing_of(part))
                entry.set("Target", "#" + (new.replace(" ", "%20") if "%20" in target else new))
            if is_newly_broken(old, new):
                yield "link"


def _rewrite_names(book: Book, sheet: str | None, mapping: ReferenceMap) -> Iterator[str]:
    """Rewrite the names that are local to a sheet or, for None, those of the whole workbook."""
    for name in book.names:
        if name.sheet != sheet or (new := followed_name(name, mapping)) == name.formula:
            continue
        root = book.package.changed(book.package.main)
        if is_newly_broken(name.formula, new) and name.name.startswith("_xlnm."):
            new = ",".join(x.text for x in tokenize(new) if x.kind is Kind.REFERENCE)
        if is_newly_broken(name.formula, new):
            yield _Audited(f"the name {name.name}")
        name.element.text = escaped(new)
        if not new:
            remove(name.element)
            root[:] = [each for each in root if len(each) or tag_of(each) != "definedNames"]


def _rename_sliced_columns(book: Book, mapping: ReferenceMap) -> None:
    """Give each slicer of a table the new name of its column."""
    if not mapping.columns:
        return
    package = book.package
    tables = {package.xml(each.part).get("id"): each.name for each in book.tables}
    for part in package.related(package.main, "slicerCache"):
        for cache in package.xml(part).iter("{*}tableSlicerCache"):
            old = unescaped(package.xml(part).get("sourceName", ""))
            new = mapping.columns_of(tables.get(cache.get("tableId"), "")).new_name(old)
            if new and new != old:
                package.changed(part).set("sourceName", escaped_attribute(new))


def _mend_line_breaks(package: Package, owner: str) -> None:
    """Close the `<br>` that Excel may leave open in the VML of a button, which is then no XML."""
    for part in package.related(owner, "vmlDrawing"):
        if b"<br>" in (content := package.read(part)) and b"</br>" not in content:
            package.write(part, content.replace(b"<br>", b"<br/>"))
