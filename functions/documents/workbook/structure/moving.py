"""Moves a sheet's cells for an insertion or a deletion, and tells the editor what that affects."""

from collections.abc import Iterator, Mapping, Sequence

from functions.documents.errors import CannotEdit
from functions.documents.workbook.areas import Area
from functions.documents.workbook.axes import Layout
from functions.documents.workbook.book import Book
from functions.documents.workbook.editing.editor import BookEditor
from functions.documents.workbook.formulas.arrays import arrays_on
from functions.documents.workbook.pivots import pivots_on
from functions.documents.workbook.places import listed
from functions.documents.workbook.rewriting.mapping import Growth, ReferenceMap, Renames
from functions.documents.workbook.rewriting.rewriter import note_on_broken, rewrite_workbook
from functions.documents.workbook.rewriting.splitting import is_moved_whole
from functions.documents.workbook.structure.dependents import Dependents
from functions.documents.workbook.structure.leftovers import (
    erase_unused_strings,
    remove_pivot_caches,
)
from functions.documents.workbook.structure.obstacles import check_obstacles
from functions.documents.workbook.structure.table_parts import (
    deleted_columns,
    redefine,
    remove_tables,
)


def apply_layout(
    editor: BookEditor,
    sheet: str,
    layout: Layout,
    growths: Sequence[Growth],
    table_areas: Mapping[str, Area],
) -> list[str]:
    """Move the cells, with every reference and every table, and return notes."""
    editor.save()
    check_obstacles(editor.book, sheet, layout)
    _unspill(editor, sheet, layout)
    book = editor.book
    tables = book.tables_on(sheet)
    gone = [each for each in tables if layout.new_area(each.area) is None]
    mapping = ReferenceMap(
        tables=Renames({each.name: None for each in gone}),
        columns={x.name: lost for x in tables if (lost := deleted_columns(x, layout))},
        layouts={sheet: layout},
        growths=growths,
    )
    dependents, loses_text = Dependents(book, sheet, mapping), _deletes_text(book, sheet, layout)
    notes = [*remove_tables(book, gone), *_remove_pivots(book, sheet, layout)]
    notes += note_on_broken(rewrite_workbook(book, mapping))
    for table in tables:
        if area := table_areas.get(table.name) or layout.new_area(table.area):
            redefine(book.package, table, layout, area)
        if table.name in table_areas or not is_moved_whole(layout, table.area):
            editor.affect_readers_of([table.name])
    if loses_text:
        erase_unused_strings(book)
    editor.cells_moved(mapping.new_place, within=[sheet])
    editor.affect(dependents.affected)
    if layout.is_partial and book.grid(sheet).hidden_rows:
        editor.rows_hidden(sheet)  # Other cells are now in the hidden rows.
    return [*notes, *_other_notes(book, sheet, dependents)]


def _deletes_text(book: Book, sheet: str, layout: Layout) -> bool:
    """Return whether a deleted cell may have a shared string, which must not stay in the file."""
    grid, rows = book.grid(sheet), layout.rows
    if layout.columns.deleted:  # Parsing every row would cost more than looking for unused text.
        return True
    deleted = [n for n in grid.rows if rows.new_number(n) is None] if rows.deleted else []
    return any(cell.get("t") == "s" for _, _, cell in grid.cells(deleted))


def _unspill(editor: BookEditor, sheet: str, layout: Layout) -> None:
    """Take back each spill that is cut through. It spills again if its formula survives."""
    for area, kind in list(arrays_on(editor.book, sheet)):
        if kind == "spill" and area.size > 1 and not is_moved_whole(layout, area):
            editor.affect([(sheet, area.top, area.left)])
            editor.affect(editor.spans(sheet).dissolve_array(area, ()))
            editor.book.grid(sheet).save()


def _remove_pivots(book: Book, sheet: str, layout: Layout) -> Iterator[str]:
    """Remove the pivot tables whose cells are all deleted, and yield a note on each."""
    package, owner = book.package, book.parts[sheet]
    for part, area in list(pivots_on(book, sheet)):
        if layout.new_area(area) is None:
            name = package.xml(part).get("name")
            for cache in package.related(package.main, "slicerCache", "timelineCache"):
                if any(x.get("name") == name for x in package.xml(cache).iter("{*}pivotTable")):
                    raise CannotEdit(
                        f"A slicer filters the pivot table {name}, so its cells cannot be deleted. "
                        "delete_sheet removes both."
                    )
            caches = package.related(part, "pivotCacheDefinition")
            package.unrelate(owner, package.relationship_ids(owner, [part]))
            remove_pivot_caches(book, caches)
            yield f"The pivot table {name} was deleted with its cells."


def _other_notes(book: Book, sheet: str, dependents: Dependents) -> Iterator[str]:
    if dependents.left_behind:
        yield (
            f"A range across sheets, at {listed(dependents.left_behind)}, does not follow the "
            f"cells of {sheet} alone, and now reads others there. Check those formulas."
        )
    if book.grid(sheet).is_protected:
        yield f"The sheet {sheet} is protected. Its cells were moved all the same."
