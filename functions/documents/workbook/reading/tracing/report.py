"""Writes a trace as Markdown."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from functions.documents.workbook.areas import Cells
from functions.documents.workbook.book import Book, DefinedName
from functions.documents.workbook.formulas.blocks import Block
from functions.documents.workbook.formulas.graph import FormulaGraph, Group, Run, groups_of
from functions.documents.workbook.formulas.walks import Walk
from functions.documents.workbook.reading.labels import Labels
from functions.documents.workbook.reading.locating import ranges_of
from functions.documents.workbook.reading.tracing.descriptions import Describer, code
from functions.documents.workbook.reading.tracing.ends import constants_in, row_by_row, unread_among
from functions.documents.workbook.reading.tracing.remarks import MOST_STEPS, caveats, other_readers

_MOST_FORMULAS = 40
_MOST_ENDS = 25
_DEEPEST_INDENT = 8


def trace_cells(book: Book, cells: Cells) -> str:
    """Return the trace of a cell or a range."""
    graph, describer = book.package.view(FormulaGraph), Describer(book)
    own = list(graph.formulas_in(cells))
    writer = _Writer(book, describer)
    groups = groups_of(own)
    if cells.area.size > 1:
        opening = [f"Values: {describer.values(cells)}"]
        opening += _with_rest_counted(
            [writer.line(each) for each in groups[:_MOST_ENDS]], len(groups), "formulas"
        )
    else:
        opening = [f"Value: {describer.values(cells)}"]
        for each in groups:
            spill = f", which fills {each.cells}" if each.blocks[0].fills else ""
            opening += ["", f"Formula: {describer.formula(each.cells)}{spill}"]
    read = [x for run in own for x in graph.read_by(run)]
    sections = writer.sections(own, read, list(graph.readers_of(cells)), [cells])
    return "\n".join([f"# {describer.name(cells)}", "", *opening, *sections, ""])


def trace_name(book: Book, name: DefinedName) -> str:
    """Return the trace of a defined name that stands for a constant or a calculation."""
    graph = book.package.view(FormulaGraph)
    key = name.name.casefold()
    readers = [Run.whole(block) for block, reading in graph.blocks.items() if key in reading.names]
    read = graph.cells_read_by(name.formula, name.sheet or book.sheets[0])
    sections = _Writer(book, Describer(book)).sections([], read, readers, [])
    return "\n".join(
        [f"# {name.name}", "", f"It stands for {code('=' + name.formula)}.", *sections, ""]
    )


class _Writer:
    def __init__(self, book: Book, describer: Describer) -> None:
        self._book, self._describer = book, describer
        self._graph = book.package.view(FormulaGraph)

    def sections(
        self, own: list[Run], read: list[Cells], readers: list[Run], cells: list[Cells]
    ) -> Iterator[str]:
        """Yield the sections on some `cells`, whose `own` formulas `read` some ranges."""
        graph = self._graph
        above = Walk.upstream(
            graph, (x for each in read for x in graph.formulas_in(each)), MOST_STEPS
        )
        below = Walk.downstream(graph, readers, MOST_STEPS)
        yield from _section("Formulas that feed it", self._tree(above))
        inputs = [
            *self._inputs([*read, *(x for run in above.runs for x in graph.read_by(run))]),
            *self._names([*own, *above.runs]),
        ]
        yield from _section("Inputs that feed it", inputs or ["No cell feeds it."])
        yield from _section("Formulas that it feeds", self._tree(below) or ["No formula names it."])
        yield from _section("Final outputs that it feeds", self._outputs(below))
        fed = [*cells, *(each.cells for each in below.runs)]
        yield from _section("Also read by", other_readers(graph, fed))
        yield from _section("Caveats", caveats(graph, own, above, below, fed))

    def line(self, group: Group, note: str = "") -> str:
        """Return the item of a list that gives some formulas and their results."""
        describer, cells = self._describer, group.cells
        formula, count = describer.formula(cells), cells.area.size
        if count > 1 and not group.blocks[0].fills:
            formula = f"{count:,} formulas like {formula}{note}"
        return f"- {describer.name(cells)}: {formula} → {describer.values(cells)}"

    def _tree(self, walk: Walk) -> list[str]:
        """Return the nearest formulas of a walk, each under the one that led to it."""
        groups = groups_of(walk.runs)
        children: dict[Group | None, list[Group]] = defaultdict(list)
        listed: dict[Block | None, Group] = {}
        for group in groups[:_MOST_FORMULAS]:
            parents = (listed.get(walk.parents[each]) for each in group.blocks)
            children[next(filter(None, parents), None)].append(group)
            listed |= dict.fromkeys(group.blocks, group)

        def lines(parent: Group | None, depth: int) -> Iterator[str]:
            for each in children[parent]:
                note = "" if walk.overstated.isdisjoint(each.blocks) else ", or some of them"
                yield "  " * min(depth, _DEEPEST_INDENT) + self.line(each, note)
                yield from lines(each, depth + 1)

        return _with_rest_counted(
            list(lines(None, 0)), len(groups), "formulas or ranges of them, further away"
        )

    def _inputs(self, read: list[Cells]) -> list[str]:
        names = self._book.package.view(Labels).names
        ranges = sorted(constants_in(self._graph, read), key=lambda each: each not in names)
        return self._with_values(ranges)

    def _names(self, runs: list[Run]) -> list[str]:
        """Return the items for the names that some formulas use, which stand for no fixed cells."""
        used = {name for run in runs for name in self._graph.blocks[run.block].names}
        names = [
            x
            for x in self._book.names
            if x.name.casefold() in used and not ranges_of(self._book, x)
        ]
        lines = [f"- The name {x.name}: {code('=' + x.formula)}" for x in names[:_MOST_ENDS]]
        return _with_rest_counted(lines, len(names), "names")

    def _outputs(self, walk: Walk) -> list[str]:
        """Return the items for the formulas that nothing reads, the furthest first."""
        names = self._book.package.view(Labels).names
        groups = groups_of(list(unread_among(self._graph, walk.runs)))
        ranges = [row for each in reversed(groups) for row in row_by_row(each.cells)]
        ranges.sort(key=lambda each: (each not in names, each.area.size > 1))
        return self._with_values(ranges)

    def _with_values(self, ranges: list[Cells]) -> list[str]:
        describer = self._describer
        lines = [f"- {describer.name(x)}: {describer.values(x)}" for x in ranges[:_MOST_ENDS]]
        return _with_rest_counted(lines, len(ranges), "cells or ranges")


def _with_rest_counted(lines: list[str], total: int, nouns: str) -> list[str]:
    """Return the first items of a list of `total`, and one that counts the rest."""
    rest = [f"- … and {total - len(lines):,} more {nouns}"] if total > len(lines) else []
    return [*lines, *rest]


def _section(title: str, lines: Sequence[str]) -> list[str]:
    return ["", f"## {title}", "", *lines] if lines else []
