"""Tells the caller which results were calculated, and which were cleared and why."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from functions.documents.editing.notes import Routine
from functions.documents.workbook.areas import Place
from functions.documents.workbook.editing.results import Outcome
from functions.documents.workbook.places import listed
from ontology.errors import counted

_MEANINGS = {
    "#SPILL!": ", for want of empty cells to spill into. Empty those with set_cells",
    "#CALC!": ", as when FILTER finds nothing",
}


def result_notes(outcome: Outcome, written: Collection[Place]) -> Iterator[str]:
    """Yield the notes on what became of the affected results, the weightiest first."""
    yield from _doubt_notes(outcome, written)
    for error in sorted(set(outcome.modern_errors.values())):
        places = [place for place, each in outcome.modern_errors.items() if each == error]
        yield (
            f"The result at {listed(places)} is {error}{_MEANINGS.get(error, '')}. The file stores "
            "it as #VALUE!, as Excel does."
        )
    if outcome.calculated:
        yield Routine(
            f"Calculated {counted(len(outcome.calculated), 'formula result')}, at "
            f"{listed(outcome.calculated)}. The stored figures are our calculation, not Excel's, "
            "which calculates again when it opens the file."
        )
    if outcome.volatile:
        yield Routine(
            f"The formulas at {listed(outcome.volatile)} use today's date or chance, so they and "
            "those that depend on them will have other results when the file is opened."
        )


def _doubt_notes(outcome: Outcome, written: Collection[Place]) -> Iterator[str]:
    by_cause: dict[str, list[Place]] = defaultdict(list)
    for place, doubt in outcome.doubts.items():
        by_cause[doubt.cause].append(place)
    for cause, places in sorted(by_cause.items()):
        origins = {origin for place in places if (origin := outcome.doubts[place].origin)}
        subject = f"each of {listed(origins)}" if len(origins) > 1 else listed(origins)
        reason = f"{subject} {cause}" if origins else cause
        results = counted(len(places), "formula result")
        if any(place in outcome.changed or place in written for place in places):
            yield (
                f"Cleared {results} that this may change, at {listed(places)}, because {reason}. "
                "Excel calculates them when it opens the file. Until then they have no value."
            )
        else:
            yield Routine(f"Left {results} empty, at {listed(places)}, because {reason}.")
