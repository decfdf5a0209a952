"""Finds the edits that one side made in the sheets, rows and columns that the other deleted."""

from collections import Counter
from collections.abc import Callable, Hashable

from functions.documents.addresses import Address
from functions.documents.compare.changes import Difference
from functions.documents.comparing import compare
from functions.documents.merging.three_way import CHANGED_AND_DELETED
from functions.documents.workbook.areas import Cells, Sheet
from functions.documents.workbook.comparing.cells.wording import content_text
from functions.documents.workbook.formulas.shifting import wrapped
from functions.documents.workbook.merging.arranging.lines import column_of, row_of
from functions.documents.workbook.merging.arranging.sides import CellEdit, SheetEdits, Side

_FEWEST_REPLACED = 4


def check_deleted_sheets(deleter: Side, editor: Side) -> None:
    """Record a conflict for each sheet that one side deleted, and the other changed."""
    gone = [name for name in editor.names if name not in deleter.names]
    changes = compare(editor.base.package, editor.book.package).changes if gone else []
    for name in gone:
        for change in changes:
            if _is_an_edit_of(editor.names[name], change):
                edit = change.after or "removed"
                editor.conflict(Address.of(Sheet(name)), edit, None, CHANGED_AND_DELETED)
                break


def check_deleted_cells(deleter: SheetEdits, editor: SheetEdits) -> None:
    """Record a conflict for each cell that one side changed, in a line that the other deleted.

    A formula or a format that was filled across that line, and goes on beside it, is no loss.
    """
    dropped = dropped_rows(deleter)
    replaced = _replaced_columns(deleter) if editor.new.cells else set()
    if not (deleter.layout.rows.deleted or deleter.layout.columns.deleted or dropped or replaced):
        return

    def is_deleted(edit: CellEdit) -> bool:
        row, column = editor.lines_in_base(edit)
        layout = deleter.layout
        is_row_gone = row and (row in dropped or layout.rows.new_number(row) is None)
        is_replaced = column in replaced and edit.old.is_blank and not edit.new.is_blank
        is_column_gone = is_replaced or (column and layout.columns.new_number(column) is None)
        return bool(
            (is_row_gone and (column or edit.column) in layout.across)
            or (is_column_gone and (row or edit.row) in layout.down)
        )

    written = [each for each in editor.written if not each.new.is_blank]
    for edit in _lost(written, is_deleted, _relative_formula):
        editor.side.conflict(
            editor.address_of(edit), content_text(edit.new), None, CHANGED_AND_DELETED
        )
    for edit in _lost(editor.restyled, is_deleted, lambda each: True):
        if not edit.old.is_blank:
            format = str(editor.new.format_of(edit.new.style))
            editor.side.conflict(editor.address_of(edit), format, None, CHANGED_AND_DELETED)


def dropped_rows(side: SheetEdits) -> range:
    """Return the rows of the base that are gone from the end of a sheet, or of a table there.

    A layout lacks them, since nothing moved up to take their place.
    """
    old, new, axis = side.old, side.new, side.layout.rows
    if axis.reordered or not old.cells:
        return range(0)
    first = stop = old.book.last_row(old.name) + 1
    end = new.book.last_row(new.name)
    while first > 1 and (axis.new_number(first - 1) or 0) > end:
        first -= 1
    places = [axis.new_number(each) for each in range(first, stop)]
    tables = [x for x in old.book.tables_on(old.name) if x.area.bottom == stop - 1]
    has_shrunk = any((now := side.side.table(x)) and now.area.bottom == end for x in tables)
    are_cleared = any(number in new.xml_rows for number in places) and not has_shrunk
    is_one_cell = stop - first == 1 and len(row_of(old, first)) == 1
    return range(0) if are_cleared or is_one_cell else range(first, stop)


def _replaced_columns(side: SheetEdits) -> set[int]:
    """Return the columns whose heading and values were all replaced, as by another column."""
    replaced = (x.origin for x in side.retyped if x.origin and not x.old.is_blank)
    counts = Counter(column for _, column in replaced)
    fewest = max(_FEWEST_REPLACED, len(side.old.xml_rows) // 2)
    kept_rows = side.layout.rows.new_number
    return {
        column
        for column, count in counts.items()
        if count >= fewest and count == sum(bool(kept_rows(n)) for n in column_of(side.old, column))
    }


def _is_an_edit_of(sheet: str, change: Difference) -> bool:
    """Return whether a change is to a sheet, and more than a result or what a save may alter."""
    first, *inner = change.location.steps or [None]
    if isinstance(first, Cells):
        return first.sheet == sheet and change.kind != "result"
    is_incidental = not inner and change.kind == "setting"
    return first == Sheet(sheet) and change.kind != "result" and not is_incidental


def _lost(
    edits: list[CellEdit],
    is_deleted: Callable[[CellEdit], bool],
    filling_of: Callable[[CellEdit], Hashable],
) -> list[CellEdit]:
    """Return the edits to deleted cells, without those that are part of a fill that survives."""
    deleted = {each[:2]: each for each in edits if is_deleted(each)}
    if not deleted:
        return []
    lines = {line for row, column in deleted for line in (("row", row), ("column", column))}
    surviving = {
        (line, filling_of(each))
        for each in edits
        for line in (("row", each.row), ("column", each.column))
        if line in lines and each[:2] not in deleted
    }
    return [
        each
        for each in deleted.values()
        if (filling := filling_of(each)) is None
        or surviving.isdisjoint([(("row", each.row), filling), (("column", each.column), filling)])
    ]


def _relative_formula(edit: CellEdit) -> str | None:
    """Return a text that is equal for a formula and its copies, or None for a value."""
    return edit.new.formula and wrapped(edit.new.formula, 1 - edit.row, 1 - edit.column)
