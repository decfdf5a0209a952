"""Reports the rows and columns that were inserted, deleted, moved and sorted."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from functions.documents.addresses import Address
from functions.documents.workbook.aligning.contents import BLANK, Entry, Symbol
from functions.documents.workbook.areas import Area, column_letters, runs_in
from functions.documents.workbook.axes import ALL_COLUMNS, ALL_ROWS, Axis
from functions.documents.workbook.comparing.cells.ranges import COLUMNS, ROWS, Dimension
from functions.documents.workbook.comparing.cells.wording import cell_in_a_list
from functions.documents.workbook.comparing.sheet_pair import SheetPair, Side
from ontology.errors import counted


def report_layout(sheet: SheetPair) -> None:
    """Report each insertion, deletion and sort in one line, which shows all that came or went."""
    if dropped := sheet.dropped_rows:
        _report_blocks(sheet, ROWS, [dropped], sheet.old, "deleted", "which held")
    for dimension, axis in ((ROWS, sheet.layout.rows), (COLUMNS, sheet.layout.columns)):
        _report_blocks(sheet, dimension, axis.deleted, sheet.old, "deleted", "which held")
        _report_blocks(sheet, dimension, axis.inserted, sheet.new, "inserted", "holding")
        if axis.reordered:
            span = range(min(axis.reordered), max(axis.reordered) + 1)
            phrase = _reordering(sheet, dimension, axis, span)
            sheet.comparison.add(_address(sheet, dimension, span), "structure", None, phrase)


def _address(sheet: SheetPair, dimension: Dimension, numbers: range) -> Address:
    across, down = sheet.layout.across, sheet.layout.down
    if across != ALL_COLUMNS:
        return sheet.at(Area(numbers[0], across[0], numbers[-1], across[-1]))
    if down != ALL_ROWS:
        return sheet.at(Area(down[0], numbers[0], down[-1], numbers[-1]))
    return dimension.address(sheet.name, numbers)


def _report_blocks(
    sheet: SheetPair,
    dimension: Dimension,
    blocks: Sequence[range],
    side: Side,
    verb: str,
    holding: str,
) -> None:
    if not blocks:
        return
    cells: dict[int, list[str]] = {number: [] for block in blocks for number in block}
    for row, entries in sorted(side.content.cells.items()):
        for column, entry in entries.items():
            number = row if dimension is ROWS else column
            is_inside = column in sheet.layout.across and row in sheet.layout.down
            if number in cells and is_inside and not entry.is_blank:
                cells[number].append(cell_in_a_list(row, column, entry))
    others = "columns" if dimension is ROWS else "rows"
    where = f" in these {others} only" if sheet.layout.is_partial else ""
    for block in blocks:
        phrase = (
            f"{counted(len(block), dimension.noun)} {verb} at {dimension.name(block[0])}{where}"
        )
        if held := ", ".join(each for number in block for each in cells[number]):
            phrase += f", {holding} {held}"
        sheet.comparison.add(_address(sheet, dimension, block), "structure", None, phrase)


def _reordering(sheet: SheetPair, dimension: Dimension, axis: Axis, span: range) -> str:
    """Say what the rows were sorted by, or else where each block went."""
    by_distance = defaultdict(list)
    for old, new in axis.reordered.items():
        by_distance[new - old].append(old)
    blocks = sorted((x for each in by_distance.values() for x in runs_in(each)), key=min)
    if len(blocks) == 2 and sum(map(len, blocks)) == len(span):
        blocks = [min(blocks, key=len)]  # The other block only made way.
    moves = (
        f"{dimension.named(x)} moved to {dimension.name(axis.reordered[x[0]])}" for x in blocks
    )
    if len(blocks) <= 2:
        return ", ".join(moves)
    if dimension is ROWS and (key := _sort_key(sheet, span)):
        return f"{counted(len(span), 'row')} sorted by {key}"
    return f"{counted(len(axis.reordered), dimension.noun)} reordered: {', '.join(moves)}"


def _sort_key(sheet: SheetPair, rows: range) -> str | None:
    """Return the first column that is in order now and was not before, with its direction."""
    used = {column for row in rows for column in sheet.new.content.cells.get(row, ())}
    for column in sorted(each for each in used if each in sheet.layout.across):
        before, after = (
            set(_directions(side.content.cells.get(row, {}).get(column, BLANK) for row in rows))
            for side in (sheet.old, sheet.new)
        )
        if len(after) == 1 and before != after:
            return f"column {column_letters(column)}, {after.pop()}"
    return None


def _directions(entries: Iterable[Entry]) -> Iterator[str]:
    """Yield which way each value leads to the next, as Excel sorts. Blanks have no order."""
    keys = []
    for value in (each.value for each in entries):
        if isinstance(value, float):
            keys.append((0, value, ""))
        elif isinstance(value, Symbol):
            keys.append((2 + value.is_error, 0, value.text))
        elif value:
            keys.append((1, 0, value.casefold()))
    return ("ascending" if a < b else "descending" for a, b in pairwise(keys) if a != b)
