"""Finds the edits whose row or column cannot be told for certain in the other side's version."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from functools import cache, cached_property, partial
from itertools import chain

from functions.documents.workbook.areas import Sheet
from functions.documents.workbook.axes import Axis
from functions.documents.workbook.comparing.cells.wording import content_text
from functions.documents.workbook.merging.arranging.deletions import dropped_rows
from functions.documents.workbook.merging.arranging.lines import Line, column_of, row_of, values_of
from functions.documents.workbook.merging.arranging.sides import CellEdit, SheetEdits

_LOOK_ALIKE = "the other moved rows or columns, and this one cannot be told from its look-alikes"
_UNRECOGNISED = "the other moved or replaced its row, and where that is now is uncertain"
_MOVED_AND_DELETED = "one moved it, and the other deleted it"
_COLUMN_MOVED = "the other moved its column"
_FEWEST_IN_A_RECORD = 3
_MOST_TELLING = 20
"""A value that more rows have in one column says nothing about which row is which."""

_RowsByValue = dict[tuple[int, Hashable], list[int]]


def check_places(mover: SheetEdits, editor: SheetEdits) -> None:
    """Record a conflict for each cell that one side edited, and whose place the other obscured."""
    if not (editor.new.cells or editor.old.cells):
        return
    if mover.layout.is_unchanged and len(mover.retyped) < 2:
        return
    doubts = _Doubts(mover)
    # A format that goes down a column is as right in one row as in another.
    restyled = Counter(each.column for each in editor.restyled)
    formats = [each for each in editor.restyled if restyled[each.column] == 1]
    for edit in (*editor.written, *formats):
        reason = doubts.about(*editor.lines_in_base(edit))
        if reason and not _is_shared(edit, editor, mover):
            editor.side.conflict(editor.address_of(edit), content_text(edit.new), None, reason)
    own = _Doubts(editor)
    for row in chain(*editor.layout.rows.deleted, dropped_rows(editor)):
        if doubts.is_elsewhere(row) and not own.is_elsewhere(row):
            address = f"{Sheet(editor.old.name)}, row {row}"
            editor.side.conflict(address, None, "moved", _MOVED_AND_DELETED)


def _is_shared(edit: CellEdit, editor: SheetEdits, mover: SheetEdits) -> bool:
    """Return whether the other side wrote the same in an edited cell, and in the same record."""
    place = edit.origin and mover.layout.new_place(*edit.origin)
    if not place:
        return False
    if not content_text(edit.old) != content_text(edit.new) == content_text(mover.new.at(*place)):
        return False
    own = set(values_of(editor.new, edit.row).values())
    other = set(values_of(mover.new, place[0]).values())
    return own <= other or other <= own


class _Doubts:
    """Tells why the place of a cell of the base is uncertain in one side's version."""

    def __init__(self, side: SheetEdits) -> None:
        self._side, self._layout = side, side.layout
        self._is_unrecognised = cache(self._has_left_its_place)

    def about(self, row: int | None, column: int | None) -> str | None:
        """Return any reason to doubt where a cell is. None is a row or column that is new."""
        layout = self._layout
        if row is None:
            return None
        if column is None:
            return _UNRECOGNISED if self._is_unrecognised(row) else None
        if layout.new_place(row, column) is None:
            return None
        if column in layout.columns.reordered:
            return _COLUMN_MOVED
        if column in self._alike_columns or (column in layout.across and row in self._alike_rows):
            return _LOOK_ALIKE
        return _UNRECOGNISED if self._is_unrecognised(row) else None

    @cached_property
    def _alike_rows(self) -> set[int]:
        side, axis, across = self._side, self._layout.rows, self._layout.across
        old, new = (partial(row_of, each, across=across) for each in (side.old, side.new))
        if not axis.reordered:
            return _look_alikes(axis, old, new)
        span = range(min(axis.reordered), max(axis.reordered) + 1)
        contents = {number: frozenset(old(number).items()) for number in span}
        counts = Counter(contents.values())
        return {number for number, content in contents.items() if counts[content] > 1}

    @cached_property
    def _alike_columns(self) -> set[int]:
        old, new = (partial(column_of, each) for each in (self._side.old, self._side.new))
        return _look_alikes(self._layout.columns, old, new)

    def _has_left_its_place(self, row: int) -> bool:
        """Return whether a row's values are in another row than the layout says, or seem to be."""
        had, _, kept = self._values_then_and_now(row)
        if 2 * kept < len(had) and self._is_beside_a_move(row):
            return True
        return bool(had) and (self._holds_another_record(row) or self.is_elsewhere(row))

    def is_elsewhere(self, row: int) -> bool:
        """Return whether most of a row's values have turned up in another row."""
        had, has, kept = self._values_then_and_now(row)
        if self._layout.rows.new_number(row) is None:
            had = self._values_in_base(row)
        origin_of = self._layout.rows.inverse.new_number
        best = self._most_shared(had, self._new_rows_by_value, origin_of)
        return best > kept and 2 * best > len(had) and (best > 1 or self._is_replaced(row, has))

    def _values_then_and_now(self, row: int) -> tuple[Line, Line, int]:
        """Return a row's old and new values, and how many stayed. One that lost none has none."""
        place = self._layout.rows.new_number(row)
        if place is None or place not in self._written_rows:
            return {}, {}, 0
        had, has = self._values_in_base(row), values_of(self._side.new, place, self._layout.across)
        return had, has, len(had.items() & has.items())

    def _holds_another_record(self, row: int) -> bool:
        """Return whether a row's values are all new, or mostly those that another row has lost."""
        had, has, kept = self._values_then_and_now(row)
        if not kept and len(had) >= _FEWEST_IN_A_RECORD and isinstance(had[min(had)], str):
            return bool(has)
        best = self._most_shared(has, self._old_rows_by_value, lambda number: number)
        return best > max(kept, 1) and 2 * best > len(has)

    def _most_shared(
        self, line: Line, rows: _RowsByValue, origin_of: Callable[[int], int | None]
    ) -> int:
        """Return the most values that a line shares with one of the rows.

        A row that kept as many values in its own place is explained as well without a move.
        """
        counts = Counter(number for item in line.items() for number in rows.get(item, ()))
        for number, count in counts.most_common():
            origin = origin_of(number)
            if origin is None or count > self._values_then_and_now(origin)[2]:
                return count
        return 0

    def _is_replaced(self, row: int, has: Line) -> bool:
        """Return whether a row with a single value now has that of another row."""
        others = (x.old.value for x in self._side.retyped if x.origin and x.origin[0] != row)
        return any(isinstance(each, str) and each in has.values() for each in others)

    def _is_beside_a_move(self, row: int) -> bool:
        """Return whether only rewritten rows lie between a row and an insertion or a deletion."""
        axis = self._layout.rows
        if row in axis.reordered:
            return True
        for step in (-1, 1) if axis.is_shifted else ():
            number = row
            while (place := axis.new_number(number)) in self._written_rows and place is not None:
                number += step
                if number > 0 and axis.new_number(number) != place + step:
                    return True
        return False

    def _values_in_base(self, row: int) -> Line:
        """Return a row's values by the columns that they are in now."""
        layout, values = self._layout, values_of(self._side.old, row, self._layout.across)
        return {new: x for old, x in values.items() if (new := layout.columns.new_number(old))}

    @cached_property
    def _written_rows(self) -> set[int]:
        """The rows in which a value of the base was replaced or removed."""
        edits = (x for x in self._side.retyped if x.old.formula is None and not x.old.is_blank)
        return {each.row for each in edits}

    @cached_property
    def _new_rows_by_value(self) -> _RowsByValue:
        """The rows that were written in."""
        rows = {each.row for each in self._side.retyped}
        return _by_value({number: values_of(self._side.new, number) for number in rows})

    @cached_property
    def _old_rows_by_value(self) -> _RowsByValue:
        """The rows of the base that lost a value."""
        rows = filter(None, map(self._layout.rows.inverse.new_number, self._written_rows))
        return _by_value({number: self._values_in_base(number) for number in rows})


def _by_value(lines: dict[int, Line]) -> _RowsByValue:
    """Return the numbers of some rows, by each of their values and its column."""
    rows = defaultdict(list)
    for number, line in lines.items():
        for item in line.items():
            rows[item].append(number)
    return {item: numbers for item, numbers in rows.items() if len(numbers) <= _MOST_TELLING}


def _look_alikes(axis: Axis, old: Callable[[int], Line], new: Callable[[int], Line]) -> set[int]:
    """Return the lines of the base that might as well be the ones that were inserted or deleted."""
    deleted = {n for block in axis.deleted for n in _alternatives(block, old)}
    inserted = (n for block in axis.inserted for n in _alternatives(block, new))
    return deleted.union(filter(None, map(axis.inverse.new_number, inserted)))


def _alternatives(block: range, line: Callable[[int], Line]) -> Iterator[int]:
    """Yield the filled lines over which a block could slide, and leave the sheet the same."""
    for number, step in ((block.start - 1, -1), (block.stop, 1)):
        while number > 0 and line(number) and line(number) == line(number - step * len(block)):
            yield number
            number += step
