"""Gives a table, and each of its columns, one name in all three versions, as formulas use it."""

from functions.documents.workbook.axes import Layout
from functions.documents.workbook.editing.editor import BookEditor
from functions.documents.workbook.merging.arranging.sides import same_table
from functions.documents.workbook.merging.versions import Trio
from functions.documents.workbook.rewriting.mapping import ReferenceMap, Renames
from functions.documents.workbook.rewriting.rewriter import rewrite_workbook
from functions.documents.workbook.strings import escaped_attribute
from functions.documents.workbook.tables import Table


def share_table_names(editors: Trio[BookEditor], layouts: dict[str, Trio[list[Layout]]]) -> None:
    """Make each side's renames in the other versions. `layouts` are those that were given them.

    What both sides renamed differently is left as it is, to be found as a conflict.
    """
    for old in list(editors.base.book.tables):
        source, target = (
            same_table(each.book.tables_on(old.sheet), old.name, old.area.top_left)
            for each in (editors.source, editors.target)
        )
        if source and target:
            tables = Trio(old, source, target)
            _share_headers(editors, tables, layouts.get(old.sheet, Trio([], [], [])))
            _share_name(editors, tables)


def _share_headers(
    editors: Trio[BookEditor], tables: Trio[Table], layouts: Trio[list[Layout]]
) -> None:
    sheet, top = tables.base.sheet, tables.base.area.top
    if not all(each.has_header and each.area.top == top for each in tables):
        return
    for column in tables.base.area.columns:
        if not all(column in each.area.columns[: len(each.columns)] for each in tables):
            continue
        are_new = [_is_inserted(steps, column) for steps in layouts]
        base, *sides = (
            None if is_new else table.columns[column - table.area.left]
            for table, is_new in zip(tables, are_new, strict=True)
        )
        if len(changed := set(sides) - {base, None}) == 1:
            for editor in editors:
                editor.put((sheet, top, column), *changed)
    for editor in editors:
        editor.save()


def _is_inserted(layouts: list[Layout], column: int) -> bool:
    """Return whether a column came with these layouts, so that its name is only a stand-in."""
    shifts = [each for each in layouts if each.columns.is_shifted]
    return any(column in block for each in shifts for block in each.columns.inserted)


def _share_name(editors: Trio[BookEditor], tables: Trio[Table]) -> None:
    if len(changed := {each.name for each in tables} - {tables.base.name}) != 1:
        return
    [name] = changed
    for editor, table in zip(editors, tables, strict=True):
        if table.name != name and not editor.book.find_table(name):
            rewrite_workbook(editor.book, ReferenceMap(tables=Renames({table.name: name})))
            root = editor.book.package.changed(table.part)
            root.attrib.update(dict.fromkeys(("name", "displayName"), escaped_attribute(name)))
            editor.reload()
