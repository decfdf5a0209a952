"""What a trace says besides its formulas: what else reads the cells, and what it cannot follow."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from functions.documents.compare.lines import on_one_line
from functions.documents.workbook.area_index import AreaIndex
from functions.documents.workbook.areas import Cells, address_of, quoted
from functions.documents.workbook.calculation.cycles import circular_among
from functions.documents.workbook.formulas.blocks import Block
from functions.documents.workbook.formulas.graph import FormulaGraph, Run
from functions.documents.workbook.formulas.walks import Walk
from functions.documents.workbook.reading.data_sources import data_sources
from ontology.errors import listing

MOST_STEPS = 200_000
_MOST_READERS = 15
_MOST_SEARCHED_FOR_CYCLES = 50_000
_COMPUTING_REFERENCES = ("INDIRECT", "OFFSET")


def other_readers(graph: FormulaGraph, fed: list[Cells]) -> list[str]:
    """Return an item for each chart, pivot table and rule that reads any of some cells."""
    index: dict[str, AreaIndex[Cells]] = defaultdict(lambda: AreaIndex(()))
    for cells in fed:
        index[cells.sheet].add(cells.area, cells)
    found: dict[str, dict[str, None]] = defaultdict(dict)
    for source in data_sources(graph.book):
        for each in graph.cells_read_by(source.formula, source.sheet):
            if any(index[each.sheet].overlapping(each.area)):
                found[f"The {source.user} on {quoted(source.sheet)}"][str(each)] = None
    lines = [on_one_line(f"- {user}: {listing(list(read))}") for user, read in found.items()]
    rest = len(lines) - _MOST_READERS
    return [*lines[:_MOST_READERS], f"- … and {rest:,} more"] if rest > 0 else lines


def caveats(
    graph: FormulaGraph, own: list[Run], above: Walk, below: Walk, fed: list[Cells]
) -> list[str]:
    """Return an item for each way in which the trace may not be the whole story."""
    feeding = [*own, *above.runs]
    remarks = [
        *_on_cycles(graph, [x for walk in (above, below) if walk.has_loop for x in walk.runs]),
        *_on_sources(graph, feeding),
        *_on_hidden_readers(
            graph, {each.block for each in (*own, *below.runs)}, {each.sheet for each in fed}
        ),
    ]
    if not (above.is_complete and below.is_complete):
        remarks.append(f"The trace stopped after {MOST_STEPS:,} references, so there is more.")
    return [on_one_line(f"- {each}") for each in remarks]


def _on_cycles(graph: FormulaGraph, runs: list[Run]) -> Iterator[str]:
    every = (
        (x.block.sheet, row, x.block.column) for x in runs for row in range(x.top, x.bottom + 1)
    )
    places = set(islice(every, _MOST_SEARCHED_FOR_CYCLES))
    if circular := circular_among(graph.dependencies, places):
        addresses = [str(address_of(*each)) for each in sorted(circular)]
        yield f"There is a circular reference through {listing(addresses)}: it depends on itself."
    elif next(every, None):
        yield f"Only the nearest {_MOST_SEARCHED_FOR_CYCLES:,} formulas were searched for cycles."


def _on_sources(graph: FormulaGraph, runs: list[Run]) -> Iterator[str]:
    readings = {run: graph.blocks[run.block] for run in runs}
    if linked := [str(run.cells) for run, each in readings.items() if each.has_external_link]:
        yield f"An external link to another workbook feeds {listing(linked)}. It is not followed."
    if computed := [_with_means(graph, run) for run, each in readings.items() if each.whole_sheets]:
        yield f"More cells may feed it, since references are worked out in {listing(computed)}."
    if broken := [str(run.cells) for run in runs if "#REF!" in run.block.formula]:
        yield f"A reference to cells that no longer exist (#REF!) is in {listing(broken)}."


def _on_hidden_readers(graph: FormulaGraph, listed: set[Block], sheets: set[str]) -> Iterator[str]:
    blocks = (block for block, reading in graph.blocks.items() if reading.whole_sheets & sheets)
    if computed := [_with_means(graph, Run.whole(x)) for x in blocks if x not in listed]:
        yield f"It may feed more, since references are worked out in {listing(computed)}."


def _with_means(graph: FormulaGraph, run: Run) -> str:
    """Return the address of some formulas, and how they work out what to read."""
    functions = graph.blocks[run.block].functions
    other = (
        "a data table"
        if run.block.is_data_table
        else "a range with a calculated end, or a relative name"
    )
    means = " and ".join(each for each in _COMPUTING_REFERENCES if each in functions)
    return f"{run.cells} (by {means or other})"
