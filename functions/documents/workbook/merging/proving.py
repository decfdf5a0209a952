"""Tells which lines of a workbook's diffs may differ in a right merge, since they follow others."""

import re
from collections.abc import Sequence

from functions.documents.compare.changes import Difference
from functions.documents.merging.facts import without_column_names, without_references
from functions.documents.workbook.areas import Cells
from functions.documents.workbook.comparing.cells.ranges import WholeLines

Changes = Sequence[Difference]

_CAME_OR_WENT = re.compile(r"[\d,]+ (row|column)s? (inserted|deleted) at ")
_RANGE = re.compile(r"(\$?[A-Z]{1,3}\$?\d+)(:\$?[A-Z]{1,3}\$?\d+)")
_SEVERAL_REFERENCES = re.compile(r"@(?: @)+")
_ROUNDED = "by a pixel or so"
_OF_CALCULATION = ("cell metadata for dynamic arrays", "not recalculated")


def firm_changes(wanted: Changes, had: Changes, carried: Changes, kept: Changes) -> list[Changes]:
    """Return each of the proof's four diffs without the lines that need not be in its partner.

    When both sides add rows to one list, its total must take in both, and a running balance must
    go on from the other's last row. The new rows' formats are shown against other neighbours too.
    """
    are_resized = [any(map(_resizes, each)) for each in (wanted, had)]
    is_restyled = any(x.kind == "format" and x.location.has("cells") for x in (*wanted, *had))
    has_table_change = any(each.location.has("table") for each in (*wanted, *had))

    def firm(changes: Changes, *, is_of_result: bool) -> Changes:
        new_rows = _new_rows(changes)
        may_shift = all(are_resized) and is_of_result
        return [
            each
            for each in changes
            if not _is_from_saving(each)
            and not (
                each.kind == "format"
                and (all(are_resized) or is_restyled)
                and _is_in(each, new_rows)
            )
            and not (may_shift and _only_changes_references(each))
            and not (may_shift and each.location.has("table"))
            and not (any(are_resized) and _only_stretches_ranges(each))
            and not (has_table_change and is_of_result and _only_renames_columns(each))
        ]

    sides = (firm(each, is_of_result=False) for each in (wanted, had))
    carried, kept = _without_spread(carried, wanted, kept), _without_spread(kept, had, carried)
    return [*sides, *(firm(each, is_of_result=True) for each in (carried, kept))]


def _without_spread(changes: Changes, own: Changes, others: Changes) -> Changes:
    """Leave out how one side's formats, such as a new default, show in the other's new rows."""
    new_rows, made = _new_rows(others), {(each.before, each.after) for each in own}
    return [
        each
        for each in changes
        if each.kind != "format" or (each.before, each.after) in made or not _is_in(each, new_rows)
    ]


def _resizes(change: Difference) -> bool:
    """Return whether rows or columns came or went. After the last, cells are filled or cleared."""
    if change.kind == "structure":
        return bool(_CAME_OR_WENT.match(change.after or ""))
    is_content = change.kind in ("value", "formula") and change.location.has("cells")
    return is_content and None in (change.before, change.after)


def _is_from_saving(change: Difference) -> bool:
    """Return whether Excel makes a change by itself, such as translating a style's name."""
    after = change.after or ""
    if change.kind == "format":
        return _ROUNDED in after or (change.location.has("style") and after.startswith("named "))
    return change.kind in ("structure", "setting") and after.startswith(_OF_CALCULATION)


def _new_rows(changes: Changes) -> set[tuple[str, int]]:
    places = (_rows_of(each) for each in changes if each.before is None and _resizes(each))
    return {(sheet, row) for sheet, rows in places for row in rows}


def _is_in(change: Difference, rows: set[tuple[str, int]]) -> bool:
    sheet, own = _rows_of(change)
    return bool(own) and all((sheet, row) in rows for row in own)


def _rows_of(change: Difference) -> tuple[str, range]:
    """Return the sheet and the rows that a change is in. One to whole columns is in none."""
    match change.location.steps:
        case (Cells(sheet, area),):
            return sheet, area.rows
        case (WholeLines(sheet, first, last),) if first.isdigit():
            return sheet, range(int(first), int(last) + 1)
    return "", range(0)


def _only_changes_references(change: Difference) -> bool:
    sides = (change.before or "", change.after or "")
    before, after = (_SEVERAL_REFERENCES.sub("@", without_references(each)) for each in sides)
    return change.kind != "value" and before == after


def _only_stretches_ranges(change: Difference) -> bool:
    before, after = (_RANGE.sub(r"\1", each or "") for each in (change.before, change.after))
    return change.kind != "value" and before == after


def _only_renames_columns(change: Difference) -> bool:
    before, after = (without_column_names(each or "") for each in (change.before, change.after))
    return change.kind == "formula" and before == after
