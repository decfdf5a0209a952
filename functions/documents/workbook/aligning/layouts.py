"""Finds the simplest account of how a sheet's cells moved.

Each proposal costs the cells that would still have to be typed or removed, and a little for each
insertion, deletion or move. One wins only if it is cheaper than editing the cells in place.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from functools import partial
from itertools import islice, pairwise

from functions.documents.workbook.aligning.arrays import ArrayCells
from functions.documents.workbook.aligning.contents import Entry, SheetContent
from functions.documents.workbook.aligning.evidence import among_blanks, refined
from functions.documents.workbook.aligning.lines import Line, Lines, propose_order, propose_shifts
from functions.documents.workbook.axes import ALL_COLUMNS, Axis, ByPlace, Layout

_REFERENCE = re.compile(r"(?:'[^']*'!|\b[\w.]++!)|\$?\b[A-Z]{1,3}\$?[0-9]+\b|#REF!")
_COST_OF_A_BLOCK = 0.5
_COST_OF_REORDERING = 1
_QUICK_TO_READ = 2000
_FEWEST_ROWS = 3


def find_layout(old: SheetContent, new: SheetContent) -> Layout:
    """Return how the cells moved, given that the rows which may differ have been read.

    All the rows are read if any content seems to have moved.
    """
    is_small = len(new.xml_rows) <= _QUICK_TO_READ
    if len(new.cells) < _FEWEST_ROWS and not is_small:
        return Layout()
    had, has = _keys_of(old), _keys_of(new)
    if not _seems_to_have_moved(had, has):
        return _layout_of_blanks(old, new) if is_small and had == has else Layout()
    for side in (old, new):
        side.read(side.xml_rows)
    had, has = _keys_of(old), _keys_of(new)
    return refined(old, new, min(_proposals(old, new, had, has), key=partial(_cost, had, has)))


def find_any_layout(old: SheetContent, new: SheetContent) -> Layout:
    """Like `find_layout`, but also find a row that was inserted above the total of a long list."""
    first_rows = list(islice(new.xml_rows, _FEWEST_ROWS))
    for side in (old, new):
        side.read(first_rows)
    return find_layout(old, new)


def _layout_of_blanks(old: SheetContent, new: SheetContent) -> Layout:
    """Return how empty cells with formats moved, given that nothing else differs."""
    copies = [SheetContent(side.book, side.name, side.format_of) for side in (old, new)]
    for each in copies:
        each.read(each.xml_rows)
    if not (layout := among_blanks(*copies)).is_unchanged:
        for side in (old, new):
            side.read(side.xml_rows)
    return layout


def _seems_to_have_moved(old: ByPlace[Hashable], new: ByPlace[Hashable]) -> bool:
    """Return whether a fair share of what left its place has turned up in another."""
    left: Counter[Hashable] = Counter()
    came: Counter[Hashable] = Counter()
    for number in old.keys() | new.keys():
        had, has = old.get(number, {}).items(), new.get(number, {}).items()
        left.update([key for _, key in had - has])
        came.update([key for _, key in has - had])
    found = (left & came).total()
    return found > 0 and found * 10 >= min(left.total(), came.total())


def cell_key(entry: Entry) -> Hashable:
    """Return what recognises a cell. A formula's references may or may not have followed it."""
    if entry.formula is not None:
        return _REFERENCE.sub("", entry.formula)
    if isinstance(entry.value, float) and not entry.value.is_integer():
        return round(entry.value, 9)  # Programs write the last digits differently.
    return None if entry.value == "" else entry.value


def _keys_of(sheet: SheetContent) -> ByPlace[Hashable]:
    """Return the key of each filled cell that was read. A spilled result is no sign of a move."""
    arrays = ArrayCells(sheet)
    keys: ByPlace[Hashable] = {}
    for number in sorted(sheet.cells):
        for column, entry in sheet.cells[number].items():
            if (key := cell_key(entry)) is not None and not arrays.is_result(number, column):
                keys.setdefault(number, {})[column] = key
    return keys


def _proposals(
    old: SheetContent, new: SheetContent, had: ByPlace[Hashable], has: ByPlace[Hashable]
) -> Iterator[Layout]:
    """Yield layouts, with the plainer ones first."""
    columns = _columns(old, had), _columns(new, has)
    proposed = (propose_shifts(*columns), propose_order(*columns))
    for axis in (Axis(), *(each for each in proposed if not each.is_unchanged)):
        yield Layout(columns=axis)
        rows = _rows(old, new, Layout(columns=axis).arranged(had), has)
        if not (shifts := propose_shifts(*rows)).is_unchanged:
            yield Layout(shifts, axis)
        if not (order := propose_order(*rows)).is_unchanged:
            yield Layout(order, axis)
    if (across := _range_that_differs(had, has)) != ALL_COLUMNS:
        rows = _rows(old, new, _within(had, across), _within(has, across))
        yield Layout(propose_shifts(*rows), across=across)
        yield Layout(propose_order(*rows), across=across)
    yield from _in_tables(old, new, had, has)


def _in_tables(
    old: SheetContent, new: SheetContent, had: ByPlace[Hashable], has: ByPlace[Hashable]
) -> Iterator[Layout]:
    """Yield a layout for each table that changed size, in which only its rows or columns move."""
    for table in old.book.tables_on(old.name):
        if (now := new.book.find_table(table.name)) is None:
            continue
        across, down = table.area.columns, table.area.rows
        if now.area.columns == across and len(now.area.rows) != len(down):
            rows = _rows(old, new, _within(had, across), _within(has, across))
            yield Layout(propose_shifts(*rows), across=across)
        elif now.area.rows == down and len(now.area.columns) != len(across):
            before, after = ({n: x[n] for n in x if n in down} for x in (had, has))
            columns = _columns(old, before), _columns(new, after)
            yield Layout(columns=propose_shifts(*columns), down=down)


def _cost(old: ByPlace[Hashable], new: ByPlace[Hashable], layout: Layout) -> float:
    arranged = layout.arranged(old)
    cost: float = sum(map(len, old.values())) - sum(map(len, arranged.values()))
    for number in arranged.keys() | new.keys():
        had, has = arranged.get(number, {}), new.get(number, {})
        if had != has:
            differing = had.items() ^ has.items()
            # A row that moved and was overwritten too is less likely than one that was only edited.
            is_moved = number in layout.rows.reordered
            cost += len(differing) if is_moved else len({column for column, _ in differing})
    cost += _cost_of_strayed_records(arranged, new)
    for axis in (layout.rows, layout.columns):
        cost += _COST_OF_A_BLOCK * (len(axis.deleted) + len(axis.inserted))
        if axis.reordered:
            neighbours = pairwise(axis.reordered.items())
            breaks = sum(b - a != next_b - next_a for (a, b), (next_a, next_b) in neighbours)
            cost += _COST_OF_REORDERING + _COST_OF_A_BLOCK * (breaks + 1)
    return cost


def _cost_of_strayed_records(old: ByPlace[Hashable], new: ByPlace[Hashable]) -> int:
    """Count the cells of the records that left their rows, and are whole in other rows.

    People do not retype a record one row higher. They delete the row above it.
    """
    had, has = (
        {frozenset(row.items()) for number, row in one.items() if row != other.get(number)}
        for one, other in ((old, new), (new, old))
    )
    records = (row for row in had & has if any(isinstance(key, str) for _, key in row))
    return sum(len(row) for row in records if len(row) > 1)


def _columns(sheet: SheetContent, keys: ByPlace[Hashable]) -> Lines:
    """Return columns as what they hold in any row, since the rows may have moved as well."""

    def width_of(column: int) -> Hashable:
        element = sheet.column_elements.get(column)
        return None if element is None else element.get("width")

    by_column = sorted(_by_column(keys).items())
    return Lines({n: Line(n, Counter(held), held[0]) for n, held in by_column}, width_of)


def _rows(
    old: SheetContent, new: SheetContent, had: ByPlace[Hashable], has: ByPlace[Hashable]
) -> tuple[Lines, Lines]:
    column = _identifying_column(had, has)

    def lines(sheet: SheetContent, keys: ByPlace[Hashable]) -> Lines:
        filled = {n: Line(n, row, row.get(column)) for n, row in sorted(keys.items())}
        return Lines(filled, partial(_row_format, sheet))

    return lines(old, had), lines(new, has)


def _row_format(sheet: SheetContent, number: int) -> Hashable:
    styles = [sheet.format_of(each.style) for each in sheet.cells.get(number, {}).values()]
    return sheet.row_attributes.get(number, {}).get("ht"), tuple(styles)


def _identifying_column(old: ByPlace[Hashable], new: ByPlace[Hashable]) -> int:
    """Return the column with the most values that occur once in each version, or else 0."""
    had, has = _by_column(old), _by_column(new)

    def score(column: int) -> float:
        sides = (Counter(had[column]), Counter(has[column]))
        unique = [key for key, count in sides[0].items() if count == 1 == sides[1][key]]
        if len(unique) * 2 < min(len(had[column]), len(has[column])):
            return 0
        # Text is the better sign, since a column of numbers may only count the rows.
        return sum(1 if isinstance(each, str) else 0.5 for each in unique)

    scores = {0: 0.0} | {column: score(column) for column in sorted(had.keys() & has.keys())}
    return max(scores, key=scores.__getitem__)


def _by_column(keys: ByPlace[Hashable]) -> dict[int, list[Hashable]]:
    columns = defaultdict(list)
    for row in keys.values():
        for column, key in row.items():
            columns[column].append(key)
    return columns


def _range_that_differs(old: ByPlace[Hashable], new: ByPlace[Hashable]) -> range:
    """Return the columns of the list in which cells differ, if other cells lie apart beside it.

    A list reaches to a blank column on each side. To sort only some of its columns is to give its
    records other values, which must be shown one by one.
    """
    differing: set[int] = set()
    filled: set[int] = set()
    for number in old.keys() | new.keys():
        had, has = old.get(number, {}), new.get(number, {})
        if had != has:
            differing.update(column for column, _ in had.items() ^ has.items())
            filled.update(had, has)
    first, last = min(differing, default=1), max(differing, default=1)
    while first - 1 in filled:
        first -= 1
    while last + 1 in filled:
        last += 1
    across = range(first, last + 1)
    return ALL_COLUMNS if filled.issubset(across) else across


def _within(keys: ByPlace[Hashable], columns: range) -> ByPlace[Hashable]:
    rows = ((n, {at: key for at, key in row.items() if at in columns}) for n, row in keys.items())
    return {number: row for number, row in rows if row}
