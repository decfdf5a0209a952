"""The outline of a sheet that is too large to list: its tables, headers and blocks of formulas."""

from collections.abc import Iterator
from heapq import nlargest
from operator import attrgetter

from functions.documents.compare.lines import labelled
from functions.documents.workbook.areas import cell_name, quoted, runs_in
from functions.documents.workbook.book import Cell
from functions.documents.workbook.formulas.blocks import blocks_of
from functions.documents.workbook.formulas.graph import Run, groups_of
from functions.documents.workbook.reading.labels import Labels
from functions.documents.workbook.reading.row_lines import row_lines
from functions.documents.workbook.reading.visibility import SheetVisibility
from functions.documents.workbook.tables import Table
from ontology.errors import counted, listing

_MOST_REGIONS = 8
_MOST_BLOCKS = 200
_MOST_HEADERS = 100
_MOST_SAMPLED_CELLS = 12
_ROWS_SEARCHED_FOR_HEADERS = 5
_ROWS_SUGGESTED = 50


def summary_lines(sheet: SheetVisibility, filled: list[int]) -> Iterator[str]:
    """Yield the summary of a sheet, given the numbers of the rows that hold something."""
    if not filled:
        return
    first_rows = f"{quoted(sheet.name)}!{filled[0]}:{filled[0] + _ROWS_SUGGESTED - 1}"
    yield (
        f"This is a summary of rows {filled[0]} to {filled[-1]}. For their cells, pass a range, "
        f"such as part={first_rows!r}."
    )
    yield from (_table_line(x) for x in sheet.workbook.book.tables_on(sheet.name))
    regions = list(runs_in(filled))
    for rows in sorted(nlargest(_MOST_REGIONS, regions, key=len), key=attrgetter("start")):
        yield from _region_lines(sheet, rows)
    if len(regions) > _MOST_REGIONS:
        yield f"(These are the longest of {len(regions):,} runs of rows.)"
    yield from _formula_lines(sheet)


def _table_line(table: Table) -> str:
    totals = ", with a totals row" if table.has_totals else ""
    columns = listing([repr(each) for each in table.columns], _MOST_HEADERS)
    return f"Table {table.name}: {table.area}{totals}. Columns: {columns}"


def _region_lines(sheet: SheetVisibility, rows: range) -> Iterator[str]:
    """Yield a run of rows down to its headers, and the constants of its next and last rows."""
    first = {row: list(sheet.cells([row])) for row in rows[:_ROWS_SEARCHED_FOR_HEADERS]}
    header = max(first, key=lambda row: _count_headings(first[row]))
    previous = rows.start - 1
    for row in sorted({*range(rows.start, header + 2), rows[-1]}.intersection(rows)):
        if row > previous + 1:
            yield f"({counted(row - previous - 1, 'more row')})"
        if row == header:
            yield from _shortened_row(sheet, first[row], _MOST_HEADERS)
        else:
            constants = [each for each in sheet.cells([row]) if each.formula is None]
            yield from _shortened_row(sheet, constants, _MOST_SAMPLED_CELLS)
        previous = row


def _count_headings(cells: list[Cell]) -> int:
    return sum(each.is_text for each in cells)


def _shortened_row(sheet: SheetVisibility, cells: list[Cell], most: int) -> list[str]:
    lines = list(row_lines(sheet, cells[:most])) if cells else []
    if len(cells) > most:
        lines[-1] += f" | and so on to {cell_name(cells[-1].row, cells[-1].column)}"
    return lines


def _formula_lines(sheet: SheetVisibility) -> Iterator[str]:
    """Yield the first formula of each block. Of very many blocks, only the largest are given."""
    columns = blocks_of(sheet.workbook.book, sheet.name)
    columns.sort(key=attrgetter("top", "bottom", "column"))
    if not (blocks := [each.cells.area for each in groups_of(list(map(Run.whole, columns)))]):
        return
    largest = nlargest(_MOST_BLOCKS, blocks, key=attrgetter("size"))
    which = f", of which these are the {len(largest)} largest" if len(largest) < len(blocks) else ""
    yield f"{counted(len(blocks), 'block')} of like formulas{which}, each with its first cell:"
    labels = sheet.workbook.book.package.view(Labels)
    for area in sorted(largest):
        cells = [each for each in sheet.cells([area.top]) if each.column == area.left]
        where = labelled(str(area), labels.of(sheet.name, area))
        yield from (f"- {where}: {line}" for line in row_lines(sheet, cells))
