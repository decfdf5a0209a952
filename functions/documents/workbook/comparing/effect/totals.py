"""Warns of a total, or any other reader of a range, that leaves out new rows or columns."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from functions.documents.addresses import Address
from functions.documents.compare.changes import Alert
from functions.documents.workbook.areas import Area, Cells, Place, Sheet, bounds_of, cell_name
from functions.documents.workbook.book import Book
from functions.documents.workbook.comparing.cells.contents import ChangedSheets
from functions.documents.workbook.comparing.cells.ranges import COLUMNS, ROWS, Dimension
from functions.documents.workbook.comparing.effect.additions import Additions
from functions.documents.workbook.comparing.effect.alerts import alerts_about, first_few
from functions.documents.workbook.formulas.blocks import Block
from functions.documents.workbook.formulas.graph import FormulaGraph, Run
from functions.documents.workbook.formulas.inputs import Input
from functions.documents.workbook.reading.data_sources import data_sources
from functions.documents.workbook.reading.locating import address_of_name, ranges_of

_PICKING = {ROWS: {"HLOOKUP"}, COLUMNS: {"VLOOKUP", "INDEX"}}
"""The functions that pick a given row or column of a table, and so need no others."""
_CHART_MEND = " Change each series with openpyxl, and then call documents.reapply."
_TOPIC = "a range that leaves out new rows or columns"


class _Omission(NamedTuple):
    """A range, and the new cells next to it that it lacks."""

    cells: Cells
    lines: str
    """Such as "row 5"."""
    whole: Cells
    """The range with the new cells."""

    def message(self, reader: str) -> str:
        return (
            f"The {reader} reads {self.cells}, which leaves out the new {self.lines}. "
            f"If that is not meant, make the range {self.whole}."
        )


def alerts_for_totals(book: Book, sheets: ChangedSheets) -> Iterator[Alert]:
    """Yield the alerts for the readers of ranges that stop just short of new cells."""
    every = (Additions(sheet, changes) for sheet, changes in sheets if not sheet.is_added)
    if additions := {each.sheet: each for each in every if each.cells}:
        yield from _alerts_for_formulas(book, additions)
        yield from _alerts_for_rows_below_totals(book, additions)
        yield from first_few(list(_alerts_for_other_readers(book, additions)), _TOPIC)


def _alerts_for_formulas(book: Book, additions: Mapping[str, Additions]) -> Iterator[Alert]:
    graph = book.package.view(FormulaGraph)
    found: dict[Place, _Omission] = {}
    for block, reading in graph.blocks.items():
        inputs = [each for each in reading.ranges if not _is_header_or_total(book, each)]
        if ranges := list(_ranges_of(block, inputs, reading.functions)):
            own = Cells(block.sheet, block.area)
            if omission := _omission(ranges, graph.read_by(Run.whole(block)), additions, own):
                found |= dict.fromkeys(block.places, omission)
    lines = {place: found[place].lines for place in sorted(found)}
    return alerts_about(book, lines, lambda place: found[place].message("formula"), _TOPIC)


def _alerts_for_rows_below_totals(
    book: Book, additions: Mapping[str, Additions]
) -> Iterator[Alert]:
    """Yield the alerts for rows that were appended under a total, as by openpyxl's `append`."""
    found: dict[Place, None] = {}
    for block, reading in book.package.view(FormulaGraph).blocks.items():
        if block.sheet in additions and block.top == block.bottom:
            above = (x.area for x in reading.ranges if x.sheet == block.sheet)
            is_total = any(
                x.top < x.bottom == block.top - 1 and x.left == x.right == block.column
                for x in above
            )
            if is_total and additions[block.sheet].is_record_below(block.top):
                found[block.sheet, block.top, block.column] = None

    def describe(place: Place) -> str:
        return (
            f"The total leaves out the new row {place[1] + 1}, which is below it. "
            "To add rows above a total, use documents.append_rows."
        )

    return alerts_about(book, found, describe, "a total that has new rows below it")


def _alerts_for_other_readers(book: Book, additions: Mapping[str, Additions]) -> Iterator[Alert]:
    """Yield the alerts for defined names, charts and pivot tables."""
    graph = book.package.view(FormulaGraph)
    readers: dict[tuple[Address, str], list[Cells]] = defaultdict(list)
    for name in book.names:
        if not name.name.startswith("_xl"):
            readers[address_of_name(name), "name"] += ranges_of(book, name)
    for source in data_sources(book, with_rules=False):
        read = graph.cells_read_by(source.formula, source.sheet)
        readers[Address.of(Sheet(source.sheet)), source.user] += read
    for (address, reader), read in readers.items():
        ranges = [(each, ROWS) for each in read if len(each.area.rows) > 1]
        ranges += [(each, COLUMNS) for each in read if len(each.area.columns) > 1]
        if omission := _omission(ranges, read, additions):
            how = _CHART_MEND if reader.startswith("chart") else ""
            yield Alert(address, omission.message(reader) + how)


def _omission(
    ranges: list[tuple[Cells, Dimension]],
    read: list[Cells],
    additions: Mapping[str, Additions],
    total: Cells | None = None,
) -> _Omission | None:
    """Return the first of some ranges that should have grown in its direction, and has not.

    `read` is all that their reader reads, and `total` is where that is, if it is in cells.
    """
    for cells, dimension in ranges:
        if cells.sheet not in additions:
            continue
        new = additions[cells.sheet].next_to(cells.area, dimension, total)
        if new and not any(x.sheet == cells.sheet and x.area.holds(*new[2:]) for x in read):
            lines = dimension.named(new.rows if dimension is ROWS else new.columns)
            return _Omission(cells, lines, Cells(cells.sheet, bounds_of([cells.area, new])))
    return None


def _ranges_of(
    block: Block, inputs: list[Input], functions: set[str]
) -> Iterator[tuple[Cells, Dimension]]:
    """Yield a block's ranges, but for those that end where it is, as a running total's does."""
    for each in inputs:
        area, cells = each.area, Run.whole(block).read_through(each)
        is_tall, is_wide = area.top < area.bottom, area.left < area.right
        is_beside = each.sheet == block.sheet
        if is_tall or each.table or _is_range_of_one_cell(block, area):
            is_running = block.top < block.bottom or (is_beside and block.top == area.bottom)
            is_picked = is_wide and functions & _PICKING[ROWS]
            if not (is_picked or (is_running and (each.top_moves or each.bottom_moves))):
                yield cells, ROWS
        is_picked = is_tall and functions & _PICKING[COLUMNS]
        if is_wide and not (is_picked or (is_beside and block.column == area.right)):
            yield cells, COLUMNS


def _is_header_or_total(book: Book, read: Input) -> bool:
    """Return whether a range is like `Sales[#Totals]`, which is not meant to hold new rows."""
    table = book.find_table(read.table) if read.table else None
    return table is not None and not read.area.overlaps(table.body)


def _is_range_of_one_cell(block: Block, area: Area) -> bool:
    name = cell_name(area.top, area.left)
    return ":" in block.formula and f"{name}:{name}" in block.formula.replace("$", "")
