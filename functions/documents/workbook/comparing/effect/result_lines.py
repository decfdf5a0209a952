"""Lists the results that changed, with the final outputs first. Very many take few lines."""

from collections import defaultdict
from collections.abc import Container, Iterator
from typing import NamedTuple

from functions.documents.addresses import BODY
from functions.documents.compare.changes import Difference
from functions.documents.compare.lines import labelled
from functions.documents.workbook.aligning.contents import Entry, Symbol
from functions.documents.workbook.areas import Area, Place, runs_in
from functions.documents.workbook.book import Book
from functions.documents.workbook.calculation.stored import agree
from functions.documents.workbook.comparing.cells.contents import ChangedSheets, ContentChanges
from functions.documents.workbook.comparing.cells.wording import texts_of_change, values_text
from functions.documents.workbook.comparing.effect.causes import Causes
from functions.documents.workbook.comparing.sheet_pair import CellPair, SheetPair
from functions.documents.workbook.reading.figures import contrasted_figures, shown_value
from functions.documents.workbook.reading.formula_graph import FormulaGraph
from functions.documents.workbook.reading.labels import Labels
from ontology.errors import counted

_MOST_ONE_BY_ONE = 10
_MOST_LINES = 100
_LONGEST_TEXT = 100


class _Rank(NamedTuple):
    """Where a result comes in the list. False is first."""

    is_stored: bool
    """Whether it is only the file's word, rather than our calculation."""
    is_rounding: bool
    """Whether only its last digits changed."""
    is_read: bool
    is_unnamed: bool


class _Group(NamedTuple):
    """The results that share a line, in reading order."""

    rank: _Rank
    sheet: SheetPair
    cells: list[CellPair]


def result_lines(
    sheets: ChangedSheets, causes: Causes, ours: Container[Place]
) -> Iterator[Difference]:
    """Yield the changes to stored results. `ours` has the places of those that we calculated.

    Of results with one rank, those furthest from the edit come first: profit before costs.
    """

    def order(group: _Group) -> tuple[_Rank, bool, float]:
        last = group.cells[-1]
        distance = causes.distance_to(group.sheet.name, last.row, last.column)
        return group.rank, len(group.cells) > 1, -distance

    groups = [each for sheet, changes in sheets for each in _groups(sheet, changes, ours)]
    groups.sort(key=order)
    for is_stored in (False, True):
        alike = [each for each in groups if each.rank.is_stored == is_stored]
        yield from map(_line, [*alike[:_MOST_LINES], *_by_sheet(alike[_MOST_LINES:])])
    for sheet, changes in sheets:
        yield from _cleared(sheet, changes)


def _groups(sheet: SheetPair, changes: ContentChanges, ours: Container[Place]) -> list[_Group]:
    stored = [each for each in changes.results if each.new.value is not None]
    groups = []
    for rank, cells in _by_rank(sheet, stored, ours).items():
        lines = _series(sheet, cells) if rank.is_unnamed else _singly(cells)
        groups += (_Group(rank, sheet, each) for each in lines)
    return sorted(groups, key=lambda each: each.cells[0][:2])


def _by_rank(
    sheet: SheetPair, cells: list[CellPair], ours: Container[Place]
) -> dict[_Rank, list[CellPair]]:
    if not cells:
        return {}
    package, name = sheet.alignment.new.package, sheet.name
    graph = package.view(FormulaGraph)
    named = {x.area[:2] for x in package.view(Labels).names if x.sheet == name and x.area.size == 1}
    by_rank = defaultdict(list)
    for cell in sorted(cells, key=lambda each: each[:2]):
        place, old, new = (name, cell.row, cell.column), cell.old.value, cell.new.value
        is_rounding = isinstance(old, float) and isinstance(new, float) and agree(old, new)
        rank = place not in ours, is_rounding, graph.is_read(*place), cell[:2] not in named
        by_rank[rank].append(cell)
    return {_Rank(*rank): each for rank, each in by_rank.items()}


def _series(sheet: SheetPair, cells: list[CellPair]) -> Iterator[list[CellPair]]:
    """Yield together the many results of one filled or spilled formula, or of one long row."""
    graph = sheet.alignment.new.package.view(FormulaGraph)
    by_block = defaultdict(list)
    for cell in cells:
        by_block[graph.block_at(sheet.name, cell.row, cell.column)].append(cell)
    by_row: dict[int, dict[int, CellPair]] = defaultdict(dict)
    for of_block in by_block.values():
        if len(of_block) > _MOST_ONE_BY_ONE:
            yield of_block
            continue
        for cell in of_block:
            by_row[cell.row][cell.column] = cell
    for row in by_row.values():
        for columns in runs_in(sorted(row)):
            run = [row[each] for each in columns]
            yield from [run] if len(run) > _MOST_ONE_BY_ONE else _singly(run)


def _singly(cells: list[CellPair]) -> list[list[CellPair]]:
    return [[each] for each in cells]


def _by_sheet(groups: list[_Group]) -> Iterator[_Group]:
    """Yield one group for all the results of each sheet."""
    joined: dict[str, _Group] = {}
    for each in groups:
        joined.setdefault(each.sheet.name, each._replace(cells=[])).cells.extend(each.cells)
    for each in joined.values():
        yield each._replace(cells=sorted(each.cells, key=lambda cell: cell[:2]))


def _line(group: _Group) -> Difference:
    rank, sheet, cells = group
    book, area = sheet.alignment.new, _bounds(cells)
    if len(cells) == 1:
        before, after = texts_of_change(cells[0].old, cells[0].new)
        displayed = _displayed(book, cells[0].old, cells[0].new)
    else:
        has_gaps = len(cells) < area.size
        before = values_text((each.before for each in cells), are_named=has_gaps)
        after = values_text((each.after for each in cells), are_named=has_gaps)
        displayed = _summary(book, cells)
    return Difference(
        sheet.at(area),
        "result",
        before,
        after,
        label=book.package.view(Labels).of(sheet.name, area),
        displayed=displayed,
        calculated_by=None if rank.is_stored else "ontofn",
    )


def _bounds(cells: list[CellPair]) -> Area:
    rows, columns = {each.row for each in cells}, {each.column for each in cells}
    return Area(min(rows), min(columns), max(rows), max(columns))


def _summary(book: Book, cells: list[CellPair]) -> tuple[str, str]:
    """Return the first two and the last of many results, before and after."""
    first, second, last = (_displayed(book, x.old, x.new) for x in (*cells[:2], cells[-1]))
    sides = zip(first, second, last, strict=True)
    before, after = (f"{a}; {b}; …; {z}" if cells[2:] else f"{a}; {b}" for a, b, z in sides)
    return before, f"{after} ({counted(len(cells), 'result')})"


def _displayed(book: Book, old: Entry, new: Entry) -> tuple[str, str]:
    code = book.number_format(new.style)
    if isinstance(old.value, float) and isinstance(new.value, float) and old.date == new.date:
        return contrasted_figures(old.value, new.value, code)
    if isinstance(old.value, str) and isinstance(new.value, str):
        change = Difference(BODY, "result", old.value, new.value).shortened(_LONGEST_TEXT)
        return repr(change.before), repr(change.after)
    return _shown(book, old, code), _shown(book, new, code)


def _shown(book: Book, entry: Entry, code: str) -> str:
    if isinstance(entry.value, Symbol):
        return entry.value.text.upper()
    return entry.date or shown_value(book, entry.value, code)


def _cleared(sheet: SheetPair, changes: ContentChanges) -> Iterator[Difference]:
    """Yield one line for all the results of a sheet that are gone, though their cells were left."""
    edited = {each[:2] for each in changes.edited}
    cells = [x for x in changes.results if x.new.value is None and x[:2] not in edited]
    if not (by_rank := _by_rank(sheet, cells, ())):
        return
    rank = min(by_rank)
    figures = [each for each in by_rank[rank] if isinstance(each.old.value, float)]
    foremost = _line(_Group(rank, sheet, (figures or by_rank[rank])[-1:]))
    if len(cells) == 1:
        yield foremost
        return
    example = labelled(foremost.address, foremost.label)
    displayed = f"{counted(len(cells), 'result')}, such as {example}", "nothing"
    before = counted(len(cells), "stored result")
    yield Difference(sheet.at(_bounds(cells)), "result", before, None, displayed=displayed)
