"""Notes on a sort that may not do what its caller meant."""

from collections.abc import Iterator

from functions.documents.workbook.areas import Area, Cells, column_letters
from functions.documents.workbook.book import Book, Cell
from functions.documents.workbook.formulas.blocks import Block, blocks_of
from functions.documents.workbook.formulas.inputs import Input, Inputs
from functions.documents.workbook.formulas.references import reference_of
from functions.documents.workbook.formulas.tokens import Kind, tokenize
from functions.documents.workbook.structure.sheets.mentions import address_of_block
from functions.documents.workbook.structure.sorting.moving import is_on_sheet
from functions.documents.workbook.structure.sorting.ranges import SortRange, filtered_area
from ontology.errors import counted, listing

_ROWS_SAMPLED = 50


def notes_on_range(book: Book, target: SortRange) -> Iterator[str]:
    """Yield notes on rows that stay, on a header that does not, and on columns left behind."""
    sheet, area = target.sheet, target.area
    if hidden := len(area.rows) - len(target.rows):
        yield f"The sort left {counted(hidden, 'hidden row')} of {target} in place, as Excel does."
    sample = list(book.cells(sheet, area.rows[:_ROWS_SAMPLED]))
    if not target.table and _starts_with_header(book, target, sample):
        yield (
            f"Row {area.top} looks like a header, and was sorted with the other rows. If it is "
            f"one, sort {Cells(sheet, area._replace(top=area.top + 1))} of the original instead."
        )
    if (whole := _with_neighbours(area, sample)) != area and area != (
        target.table and target.table.body
    ):
        yield (
            f"Only the columns {column_letters(area.left)} to {column_letters(area.right)} were "
            f"sorted, and the cells beside them stayed. To keep each row together, sort "
            f"{Cells(sheet, whole)} of the original instead."
        )


def notes_on_formulas(book: Book, target: SortRange) -> Iterator[str]:
    """Yield notes on the formulas that will read other values after the sort."""
    inputs = Inputs(book)
    inside, outside = [], []
    for block in (block for sheet in book.sheets for block in blocks_of(book, sheet)):
        is_sorted = block.sheet == target.sheet and _area_of(block).overlaps(target.area)
        if is_sorted and _reads_another_row(block):
            inside.append(address_of_block(block))
        elif any(
            _picks_rows(block, x, target)
            for x in inputs.of(block.formula, block.sheet, block.top) or ()
        ):
            outside.append(address_of_block(block))
    if inside:
        yield (
            f"The formulas that were at {listing(inside, 10)} read other rows than their own. They "
            "changed as if they were copied, as in Excel, so they now read other cells."
        )
    if outside:
        yield (
            f"The formulas at {listing(outside, 10)} read particular rows of {target}. As in "
            "Excel, they still read those places, which now hold other values."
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


def _reads_another_row(block: Block) -> bool:
    references = (reference_of(x) for x in tokenize(block.formula) if x.kind is Kind.REFERENCE)
    return any(
        corner and corner.row not in (None, block.top) and not corner.is_row_absolute
        for each in references
        if is_on_sheet(each, block.sheet)
        for corner in (each.first, each.last)
    )


def _picks_rows(block: Block, read: Input, target: SortRange) -> bool:
    """Return whether a block reads some of the sorted rows but not all, other than its own."""
    area, height = read.area, block.bottom - block.top
    if read.sheet != target.sheet or (
        area.top <= target.area.top and target.area.bottom <= area.bottom
    ):
        return False
    if block.sheet == read.sheet and area.top == area.bottom == block.top and read.top_moves:
        return False
    return area._replace(bottom=area.bottom + height * read.bottom_moves).overlaps(target.area)


def _area_of(block: Block) -> Area:
    return Area(block.top, block.column, block.bottom, block.column)
