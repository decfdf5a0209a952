"""Warns of a total, or any other reader of a range, that leaves out new rows or columns."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from functions.documents.addresses import Address
from functions.documents.compare.changes import Alert
from functions.documents.workbook.areas import Area, Cells, Sheet, cell_name
from functions.documents.workbook.book import Book
from functions.documents.workbook.comparing.cells.contents import ChangedSheets
from functions.documents.workbook.comparing.cells.ranges import COLUMNS, ROWS, Dimension
from functions.documents.workbook.comparing.effect.additions import Additions
from functions.documents.workbook.comparing.effect.alerts import MOST_WARNINGS
from functions.documents.workbook.comparing.settings import WHOLE_WORKBOOK
from functions.documents.workbook.formulas.blocks import Block
from functions.documents.workbook.formulas.inputs import Input
from functions.documents.workbook.reading.data_sources import data_sources
from functions.documents.workbook.reading.formula_graph import FormulaGraph, Run
from functions.documents.workbook.reading.labels import Labels
from functions.documents.workbook.reading.locating import address_of_name, ranges_of
from ontology.errors import counted, listing

_PICKING = {ROWS: {"HLOOKUP"}, COLUMNS: {"VLOOKUP", "INDEX"}}
"""The functions that pick a given row or column of a table, and so need no others."""


class _Reader(NamedTuple):
    """A block of formulas, a defined name, a chart or a pivot table."""

    address: Address
    noun: str
    ranges: list[tuple[Cells, Dimension]]
    """Each range that it reads, with a direction in which that should grow with its data."""
    everything: list[Cells]
    """All that it reads."""
    own: Cells | None = None
    """Where its formulas are."""


def alerts_for_totals(book: Book, sheets: ChangedSheets) -> Iterator[Alert]:
    """Yield an alert for each reader of a range that stops just short of new cells."""
    every = (Additions(sheet, changes) for sheet, changes in sheets if not sheet.is_added)
    additions = {each.sheet: each for each in every if each.cells}
    readers = _readers(book) if additions else ()
    found = [(each, message) for each in readers if (message := _omission(each, additions))]
    for (address, _, _, _, own), message in found[:MOST_WARNINGS]:
        label = book.package.view(Labels).of(own.sheet, own.area) if own else None
        yield Alert(address, message, label)
    if rest := [str(reader.address) for reader, _ in found[MOST_WARNINGS:]]:
        count = counted(len(rest), "more range")
        yield Alert(
            WHOLE_WORKBOOK, f"New rows or columns are left out of {count}: {listing(rest, 8)}."
        )


def _omission(reader: _Reader, additions: Mapping[str, Additions]) -> str | None:
    for cells, dimension in reader.ranges:
        if cells.sheet not in additions:
            continue
        new = additions[cells.sheet].next_to(cells.area, dimension, reader.own)
        if new and not any(
            x.sheet == cells.sheet and x.area.holds(*new[2:]) for x in reader.everything
        ):
            whole = Cells(cells.sheet, cells.area.joined(*new[:2]).joined(*new[2:]))
            lines = dimension.named(new.rows if dimension is ROWS else new.columns)
            return (
                f"The {reader.noun} reads {cells}, which leaves out the new {lines}. "
                f"If that is not meant, make the range {whole}."
            )
    return None


def _readers(book: Book) -> Iterator[_Reader]:
    graph = book.package.view(FormulaGraph)
    for block, reading in graph.blocks.items():
        if ranges := list(_ranges_of(block, reading.ranges, reading.functions)):
            everything = graph.read_by(Run.whole(block))
            own = Cells(block.sheet, Area(block.top, block.column, block.bottom, block.column))
            yield _Reader(Address.of(own), "formula", ranges, everything, own)
    for name in book.names:
        if not name.name.startswith("_xl"):
            yield _fixed_reader(address_of_name(name), "name", ranges_of(book, name))
    by_user: dict[tuple[str, str], list[Cells]] = defaultdict(list)
    for source in data_sources(book, with_rules=False):
        by_user[source.sheet, source.user] += graph.cells_read_by(source.formula, source.sheet)
    for (sheet, user), cells in by_user.items():
        yield _fixed_reader(Address.of(Sheet(sheet)), user, cells)


def _fixed_reader(address: Address, noun: str, read: list[Cells]) -> _Reader:
    ranges = [(each, ROWS) for each in read if len(each.area.rows) > 1]
    ranges += [(each, COLUMNS) for each in read if len(each.area.columns) > 1]
    return _Reader(address, noun, ranges, read)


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


def _is_range_of_one_cell(block: Block, area: Area) -> bool:
    name = cell_name(area.top, area.left)
    return ":" in block.formula and f"{name}:{name}" in block.formula.replace("$", "")
