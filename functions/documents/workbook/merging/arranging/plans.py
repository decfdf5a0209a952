"""Works out the moves that take each version of a sheet to the layout of the merge."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from functions.documents.workbook.areas import (
    Sheet,
    column_letters,
)
from functions.documents.workbook.axes import ALL_COLUMNS, ALL_ROWS, Axis, Layout
from functions.documents.workbook.merging.arranging.axes import (
    CountShared,
    Uncertain,
    combine_axes,
    insertions,
)
from functions.documents.workbook.merging.arranging.deletions import dropped_rows
from functions.documents.workbook.merging.arranging.lines import (
    are_one_record,
    column_of,
    count_same,
    row_of,
    values_of,
)
from functions.documents.workbook.merging.arranging.sides import SheetEdits
from functions.documents.workbook.merging.versions import Trio

_ADDED_TWICE = "both inserted what may be the same thing here, with different contents"


class _Move(NamedTuple):
    """What became of the rows in some columns, or of the columns in some rows."""

    axis: Axis
    extent: range


def plan_layouts(source: SheetEdits, target: SheetEdits) -> Trio[list[Layout]]:
    """Return the layouts to give each version in turn. Record a conflict if there are none."""
    try:
        columns = _column_moves(source, target)
    except Uncertain as doubt:
        return _refuse(source, target, f"column {column_letters(doubt.line)}", doubt.reason)
    try:
        rows = _row_moves(source, target, [each.axis for each in columns.base])
    except Uncertain as doubt:
        return _refuse(source, target, f"row {doubt.line}", doubt.reason)
    return Trio(*map(_layouts, columns, rows))


def _layouts(columns: list[_Move], rows: list[_Move]) -> list[Layout]:
    first = [Layout(columns=axis, down=down) for axis, down in columns]
    return first + [Layout(axis, across=across) for axis, across in rows]


def _refuse(source: SheetEdits, target: SheetEdits, line: str, reason: str) -> Trio[list[Layout]]:
    address = f"{Sheet(source.old.name)}, {line}"
    source.side.conflict(address, _summary(source), _summary(target), reason)
    return Trio([], [], [])


def _column_moves(source: SheetEdits, target: SheetEdits) -> Trio[list[_Move]]:
    """Columns that changed places are left to be carried cell by cell."""
    own, other = (_Move(x.layout.columns, x.layout.down) for x in (source, target))
    for one, another in ((own.axis, other.axis), (other.axis, own.axis)):
        if one.reordered and not another.is_unchanged and one != another:
            raise Uncertain(min(one.reordered), "one moved columns, and so did the other")
    own, other = (x._replace(axis=Axis()) if x.axis.reordered else x for x in (own, other))
    moves = _combined(own, other, partial(_count_shared_columns, source, target))
    return Trio(
        moves.base,
        [x._replace(extent=_rows_in(source, x.extent)) for x in moves.source],
        [x._replace(extent=_rows_in(target, x.extent)) for x in moves.target],
    )


def _row_moves(source: SheetEdits, target: SheetEdits, columns: list[Axis]) -> Trio[list[_Move]]:
    """The rows move after the columns have, so a move within some columns follows those."""
    own, other = _row_move(source, target), _row_move(target, source)
    if own.extent != other.extent and not (own.axis.is_unchanged or other.axis.is_unchanged):
        own, other = (_widened(x, source, target) for x in (own, other))
    moves = _combined(own, other, partial(_count_shared_rows, source, target))
    follow = partial(_columns_after, columns)
    return Trio(*([x._replace(extent=follow(x.extent)) for x in steps] for steps in moves))


def _row_move(own: SheetEdits, other: SheetEdits) -> _Move:
    """Return how a side moved the rows.

    Those that it dropped from the end count as deleted if the other sorted them, or added more.
    """
    axis, dropped = own.layout.rows, dropped_rows(own)
    below = other.layout.rows.new_number(dropped.stop) if dropped else None
    is_continued = below and values_of(other.new, below) and not dropped_rows(other)
    if is_continued or any(row in dropped for row in other.layout.rows.reordered):
        axis = replace(axis, deleted=[*axis.deleted, dropped])
    return _Move(axis, own.layout.across)


def _combined(source: _Move, target: _Move, count_shared: CountShared) -> Trio[list[_Move]]:
    if source.axis.is_unchanged or target.axis.is_unchanged or _are_apart(source, target):
        moves = Trio([source, target], [target], [source])
    elif source.extent == target.extent:
        axes = combine_axes(source.axis, target.axis, count_shared)
        moves = Trio(*([_Move(x, source.extent) for x in steps] for steps in axes))
    else:
        moves = _combined_across_extents(source, target, count_shared)
    return Trio(*([x for x in steps if not x.axis.is_unchanged] for steps in moves))


def _combined_across_extents(
    source: _Move, target: _Move, count_shared: CountShared
) -> Trio[list[_Move]]:
    """Combine a move of whole lines with one within a table, which must not disturb the first."""
    is_source_wider = len(source.extent) > len(target.extent)
    wide, narrow = (source, target) if is_source_wider else (target, source)
    _, [for_wide], [for_narrow] = combine_axes(wide.axis, narrow.axis, count_shared)
    is_inside = narrow.extent[0] in wide.extent and narrow.extent[-1] in wide.extent
    if not is_inside or for_narrow != wide.axis or wide.axis.reordered:
        raise Uncertain(_first_moved(wide.axis), "one moved whole lines, and the other only a part")
    later = _Move(for_wide, narrow.extent)
    if is_source_wider:
        return Trio([wide, later], [later], [wide])
    return Trio([wide, later], [wide], [later])


def _are_apart(one: _Move, other: _Move) -> bool:
    return one.extent[-1] < other.extent[0] or other.extent[-1] < one.extent[0]


def _first_moved(axis: Axis) -> int:
    return min([*axis.reordered, *insertions(axis), *(each.start for each in axis.deleted)])


def _widened(move: _Move, *sides: SheetEdits) -> _Move:
    """Return a move within some columns as one of whole rows, if nothing lies beside those."""
    if move.extent == ALL_COLUMNS:
        return move
    first = _first_moved(move.axis)
    rows = ((x.new, n) for x in sides for n in x.new.xml_rows if n >= first)
    is_alone = all(column in move.extent for sheet, n in rows for column in row_of(sheet, n))
    return move._replace(extent=ALL_COLUMNS) if is_alone else move


def _rows_in(side: SheetEdits, down: range) -> range:
    """Return where a side has the rows of a table, in which the other side moved columns."""
    if down == ALL_ROWS:
        return down
    for table in side.old.book.tables_on(side.old.name):
        if table.area.rows == down and (now := side.side.table(table)):
            return now.area.rows
    first, last = side.layout.rows.new_span(down[0], down[-1]) or (down[0], down[-1])
    return range(first, last + 1)


def _columns_after(shifts: list[Axis], across: range) -> range:
    if across == ALL_COLUMNS:
        return across
    for axis in shifts:
        first, last = axis.new_span(across[0], across[-1]) or (across[0], across[-1])
        across = range(first, last + 1)
    return across


def _count_shared_rows(
    source: SheetEdits, target: SheetEdits, line: int, own: range, other: range
) -> int:
    blocks = (source, own), (target, other)
    shared = count_same(*([row_of(x.new, n, x.layout.across) for n in rows] for x, rows in blocks))
    one, another = ([values_of(x.new, n) for n in rows[shared:]] for x, rows in blocks)
    if are_one_record(source.old, line - 1, one, another):
        raise Uncertain(line, _ADDED_TWICE)
    return shared


def _count_shared_columns(
    source: SheetEdits, target: SheetEdits, line: int, own: range, other: range
) -> int:
    one, another = (
        [list(column_of(side.new, n).values()) for n in columns]
        for side, columns in ((source, own), (target, other))
    )
    shared = count_same(one, another)
    if {x[0] for x in one[shared:] if x} & {x[0] for x in another[shared:] if x}:  # Headings.
        raise Uncertain(line, _ADDED_TWICE)
    return shared


def _summary(side: SheetEdits) -> str | None:
    """Say how a side moved the cells, as in "rows inserted, columns deleted"."""
    phrases = []
    for noun, axis in (("rows", side.layout.rows), ("columns", side.layout.columns)):
        moves = {"inserted": axis.inserted, "deleted": axis.deleted, "reordered": axis.reordered}
        phrases += [f"{noun} {verb}" for verb, lines in moves.items() if lines]
    return ", ".join(phrases) or None
