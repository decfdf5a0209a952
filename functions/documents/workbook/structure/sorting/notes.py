"""Notes on a sort that may not do what its caller meant."""

from collections.abc import Iterator

from functions.documents.opc.xml import is_true
from functions.documents.workbook.areas import Area, Cells, bounds_of, column_letters
from functions.documents.workbook.book import Book, Cell
from functions.documents.workbook.formulas.blocks import Block
from functions.documents.workbook.formulas.inputs import Input, Inputs
from functions.documents.workbook.formulas.references import reference_of
from functions.documents.workbook.formulas.tokens import Kind, tokenize
from functions.documents.workbook.structure.sheets.mentions import Formulas, area_of
from functions.documents.workbook.structure.sorting.moving import is_on_sheet
from functions.documents.workbook.structure.sorting.ranges import SortRange, filtered_area
from ontology.errors import counted

_ROWS_SAMPLED = 50


def notes_on_range(book: Book, target: SortRange) -> Iterator[str]:
    """Yield notes on rows that stay, on a header that does not, and on columns left behind."""
    sheet, area = target.sheet, target.area
    if hidden := len(area.rows) - len(target.rows):
        yield f"The sort left {counted(hidden, 'hidden row')} of {target} in place, as Excel does."
    if any(is_true(x.get("sheet")) for x in book.grid(sheet).frame.iterfind("{*}sheetProtection")):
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
            f"Only the columns {column_letters(area.left)} to {column_letters(area.right)} were "
            f"sorted, and the cells beside them stayed. To keep each row together, sort "
            f"{Cells(sheet, whole)} of the original instead."
        )


def notes_on_formulas(book: Book, target: SortRange) -> Iterator[str]:
    """Yield notes on the formulas that will read other values after the sort."""
    inputs = Inputs(book)
    inside, outside = [], []
    for block in Formulas.of(book).blocks:
        is_sorted = block.sheet == target.sheet and area_of(block).overlaps(target.area)
        ranges = inputs.reading_of(block.formula, block.sheet, block.top).ranges
        if is_sorted and _reads_another_row(block):
            inside.append(block)
        elif any(_picks_rows(block, each, target) for each in ranges):
            outside.append(block)
    if inside:
        yield (
            f"The formulas that were at {Formulas(inside, [])} read other rows than their own. They "
            "changed as if they were copied, as in Excel, so they now read other cells."
        )
    if outside:
        yield (
            f"The formulas at {Formulas(outside, [])} read particular rows of {target}. As in "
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
    area, rows = read.area, target.area.rows
    is_every_row = area.top <= rows.start and rows.stop <= area.bottom + 1
    is_own_row = block.sheet == read.sheet and area.top == area.bottom == block.top
    if read.sheet != target.sheet or is_every_row or (is_own_row and read.top_moves):
        return False
    return bounds_of([area, read.filled_down(block.bottom - block.top)]).overlaps(target.area)
