"""Notes on a range that may not be the one that the caller of a sort meant."""

from collections.abc import Iterator

from functions.documents.workbook.areas import Area, Cells
from functions.documents.workbook.book import Book, Cell
from functions.documents.workbook.structure.sorting.ranges import SortRange, filtered_area
from ontology.errors import counted

_ROWS_SAMPLED = 50


def notes_on_range(book: Book, target: SortRange) -> Iterator[str]:
    """Yield notes on rows that stay, on a header that does not, and on columns left behind."""
    sheet, area = target.sheet, target.area
    if hidden := len(area.rows) - len(target.rows):
        yield f"The sort left {counted(hidden, 'hidden row')} of {target} in place, as Excel does."
    if book.grid(sheet).is_protected:
        yield f"The sheet {sheet} is protected. It was sorted all the same."
    sample = list(book.cells(sheet, area.rows[:_ROWS_SAMPLED]))
    if not target.table and _starts_with_header(book, target, sample):
        yield (
            f"Row {area.top} looks like a header, and was sorted with the other rows. If it is "
            f"one, sort {Cells(sheet, area._replace(top=area.top + 1))} of the original instead."
        )
    whole = _with_neighbours(area, sample)
    if whole != area and not (target.table and area == target.table.body):
        yield (
            f"Only {target} was sorted, and the cells beside it stayed. To keep each row together, "
            f"sort {Cells(sheet, whole)} of the original instead."
        )


def _starts_with_header(book: Book, target: SortRange, sample: list[Cell]) -> bool:
    """Return whether the first row is all text, unlike the rest or in formats of its own."""
    top, columns = target.area.top, target.area.columns
    if (filtered := filtered_area(book.grid(target.sheet))) and filtered.overlaps(target.area):
        return top == filtered.top - 1
    first = {each.column: each for each in sample if each.row == top and each.column in columns}
    rest = [each for each in sample if each.row > top and each.column in first]
    if not rest or not all(each.is_text for each in first.values()):
        return False
    has_other_values = {x.column for x in rest} > {x.column for x in rest if x.is_text}
    return has_other_values or all(each.style != first[each.column].style for each in rest)


def _with_neighbours(area: Area, sample: list[Cell]) -> Area:
    """Return an area with the filled columns that adjoin it."""
    filled, left, right = {each.column for each in sample}, area.left, area.right
    while left in filled and left - 1 in filled:
        left -= 1
    while right in filled and right + 1 in filled:
        right += 1
    return area._replace(left=left, right=right)
