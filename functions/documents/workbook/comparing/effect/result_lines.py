"""Lists the results that changed, with the final outputs first. Very many take few lines."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from functions.documents.addresses import BODY
from functions.documents.compare.changes import Difference
from functions.documents.compare.lines import labelled
from functions.documents.workbook.aligning.contents import Entry, Stored, Symbol
from functions.documents.workbook.areas import Place, runs_in
from functions.documents.workbook.book import Book
from functions.documents.workbook.calculation.stored import agree
from functions.documents.workbook.comparing.cells.contents import ChangedSheets, ContentChanges
from functions.documents.workbook.comparing.cells.wording import texts_of_change, values_text
from functions.documents.workbook.comparing.effect.causes import Causes
from functions.documents.workbook.comparing.sheet_pair import CellPair, SheetPair, bounds_of_cells
from functions.documents.workbook.formulas.blocks import Block
from functions.documents.workbook.formulas.graph import FormulaGraph, Run
from functions.documents.workbook.reading.figures import contrasted_figures, shown_value
from functions.documents.workbook.reading.labels import Labels
from ontology.errors import counted

_MOST_ONE_BY_ONE = 10
_MOST_LINES = 100
_LONGEST_TEXT = 100
_VERDICT = re.compile(r'IF\(.*, *"[^"]*" *, *"[^"]*" *\)+')


class _Rank(NamedTuple):
    """Where a result comes in the list. False is first."""

    is_stored: bool
    """Whether it is only the file's word, rather than our calculation."""
    is_as_it_was: bool
    """Whether only its last digits changed, or it is only newly stored."""
    is_read: bool
    is_unnamed: bool


class _Group(NamedTuple):
    """The results that share a line, in reading order."""

    rank: _Rank
    sheet: SheetPair
    cells: list[CellPair]


class ResultLines:
    """Words the changes to a workbook's stored results.

    `ours` has the places of those that we calculated. `unstored` has the formulas for which the
    old file held no result or only a placeholder, with what each gave then if the edit changed it.
    """

    def __init__(
        self, book: Book, causes: Causes, ours: Container[Place], unstored: Mapping[Place, Stored]
    ) -> None:
        self._book, self._causes, self._ours, self._unstored = book, causes, ours, unstored
        self._labels = book.package.view(Labels)

    def of(self, sheets: ChangedSheets) -> Iterator[Difference]:
        """Yield our results, then the file's own, and then those that were cleared."""
        groups = [each for sheet, changes in sheets for each in self._groups(sheet, changes)]
        groups.sort(key=self._order)
        for is_stored in (False, True):
            alike = [each for each in groups if each.rank.is_stored == is_stored]
            yield from map(self._line, [*alike[:_MOST_LINES], *_by_sheet(alike[_MOST_LINES:])])
        for sheet, changes in sheets:
            yield from self._cleared(sheet, changes)

    def _order(self, group: _Group) -> tuple[_Rank, bool, float]:
        """Return a line's sort key. Within a rank, the furthest from the edit comes first."""
        last = group.cells[-1]
        distance = self._causes.distance_to(group.sheet.name, last.row, last.column)
        return group.rank, len(group.cells) > 1, -distance

    def _groups(self, sheet: SheetPair, changes: ContentChanges) -> list[_Group]:
        stored = [each for each in changes.results if each.new.value is not None]
        groups: list[_Group] = []
        for rank, cells in self._by_rank(sheet.name, stored).items():
            lines = self._series(sheet.name, cells) if rank.is_unnamed else _singly(cells)
            groups += (_Group(rank, sheet, each) for each in lines)
        return sorted(groups, key=lambda each: each.cells[0][:2])

    def _by_rank(self, sheet: str, cells: list[CellPair]) -> dict[_Rank, list[CellPair]]:
        if not cells:
            return {}
        graph = self._book.package.view(FormulaGraph)
        named = {
            x.area.top_left for x in self._labels.names if x.sheet == sheet and x.area.size == 1
        }
        by_rank = defaultdict(list)
        for cell in sorted(cells, key=lambda each: each[:2]):
            place = sheet, cell.row, cell.column
            is_as_it_was = self._is_as_it_was(place, cell)
            is_read = graph.is_read(*place) and place not in self._only_judged
            rank = place not in self._ours, is_as_it_was, is_read, cell[:2] not in named
            by_rank[rank].append(cell)
        return {_Rank(*rank): each for rank, each in by_rank.items()}

    @cached_property
    def _only_judged(self) -> set[Place]:
        """The cells that are read only by verdicts such as `=IF(B3>0,"Invest","Reject")`."""
        graph = self._book.package.view(FormulaGraph)
        verdicts = {each for each in graph.blocks if _is_verdict(graph, each)}
        read = {cells for each in verdicts for cells in graph.read_by(Run.whole(each))}
        return {
            (cells.sheet, cells.area.top, cells.area.left)
            for cells in read
            if cells.area.size == 1 and all(x.block in verdicts for x in graph.readers_of(cells))
        }

    def _is_as_it_was(self, place: Place, cell: CellPair) -> bool:
        if place in self._unstored:
            return self._unstored[place] is None
        old, new = cell.old.value, cell.new.value
        return isinstance(old, float) and isinstance(new, float) and agree(old, new)

    def _series(self, sheet: str, cells: list[CellPair]) -> Iterator[list[CellPair]]:
        """Yield together the many results of one filled or spilled formula, or of one long row."""
        graph = self._book.package.view(FormulaGraph)
        by_block = defaultdict(list)
        for cell in cells:
            by_block[graph.block_at(sheet, cell.row, cell.column)].append(cell)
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

    def _line(self, group: _Group) -> Difference:
        rank, sheet, cells = group
        area = bounds_of_cells(cells)
        if len(cells) == 1:
            before, after = texts_of_change(cells[0].old, cells[0].new)
            displayed = self._displayed(sheet.name, cells[0])
        else:
            has_gaps = len(cells) < area.size
            before = values_text((each.before for each in cells), are_named=has_gaps)
            after = values_text((each.after for each in cells), are_named=has_gaps)
            displayed = self._summary(sheet.name, cells)
        return Difference(
            sheet.at(area),
            "result",
            before,
            after,
            label=self._labels.of(sheet.name, area),
            displayed=displayed,
            calculated_by=None if rank.is_stored else "ontofn",
        )

    def _cleared(self, sheet: SheetPair, changes: ContentChanges) -> Iterator[Difference]:
        """Yield one line for all of a sheet's results that are gone, which names the foremost."""
        edited = {each[:2] for each in changes.edited}
        cells = [x for x in changes.results if x.new.value is None and x[:2] not in edited]
        if not (by_rank := self._by_rank(sheet.name, cells)):
            return
        rank = min(by_rank)
        figures = [each for each in by_rank[rank] if isinstance(each.old.value, float)]
        foremost = self._line(_Group(rank, sheet, (figures or by_rank[rank])[-1:]))
        if len(cells) == 1:
            yield foremost
            return
        example = labelled(foremost.address, foremost.label)
        displayed = f"{counted(len(cells), 'result')}, such as {example}", "nothing"
        before = counted(len(cells), "stored result")
        yield Difference(
            sheet.at(bounds_of_cells(cells)), "result", before, None, displayed=displayed
        )

    def _summary(self, sheet: str, cells: list[CellPair]) -> tuple[str, str]:
        """Return the first two and the last of many results, before and after."""
        first, second, last = (self._displayed(sheet, x) for x in (*cells[:2], cells[-1]))
        sides = zip(first, second, last, strict=True)
        before, after = (f"{a}; {b}; …; {z}" if cells[2:] else f"{a}; {b}" for a, b, z in sides)
        return before, f"{after} ({counted(len(cells), 'result')})"

    def _displayed(self, sheet: str, cell: CellPair) -> tuple[str, str]:
        book, code = self._book, self._book.number_format(cell.new.style)
        old, new, place = cell.old, cell.new, (sheet, cell.row, cell.column)
        if place in self._unstored:
            old = Entry(self._unstored[place])
        if isinstance(old.value, float) and isinstance(new.value, float) and old.date == new.date:
            return contrasted_figures(old.value, new.value, code)
        if isinstance(old.value, str) and isinstance(new.value, str):
            change = Difference(BODY, "result", old.value, new.value).shortened(_LONGEST_TEXT)
            return repr(change.before), repr(change.after)
        return _shown(book, old, code), _shown(book, new, code)


def _is_verdict(graph: FormulaGraph, block: Block) -> bool:
    if block.top < block.bottom or not _VERDICT.fullmatch(block.formula):
        return False
    return not graph.is_read(block.sheet, block.top, block.column)


def _singly(cells: list[CellPair]) -> list[list[CellPair]]:
    return [[each] for each in cells]


def _by_sheet(groups: list[_Group]) -> Iterator[_Group]:
    """Yield one group for all the results of each sheet."""
    joined: dict[str, _Group] = {}
    for each in groups:
        joined.setdefault(each.sheet.name, each._replace(cells=[])).cells.extend(each.cells)
    for each in joined.values():
        yield each._replace(cells=sorted(each.cells, key=lambda cell: cell[:2]))


def _shown(book: Book, entry: Entry, code: str) -> str:
    if isinstance(entry.value, Symbol):
        return entry.value.text.upper()
    return entry.date or shown_value(book, entry.value, code)
