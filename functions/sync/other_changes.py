"""Lists what each side of a conflict has changed, besides the places where the two clash."""

from collections.abc import Sequence
from functools import partial

from functions.actions.diffs.comparison import read_planned
from functions.actions.diffs.inspector import Inspector
from functions.execution.protocol.inspection import InspectionRequest, InspectionResult
from functions.present.file_text import passage_line
from ontology.errors import counted
from ontology.media import Media
from ontology.store.read.reader import Reader
from ontology.store.records.sync_conflicts import ConflictPlace, OtherChanges

_MOST_LISTED = 20


def other_changes(
    inspector: Inspector,
    reader: Reader,
    versions: tuple[Media, Media, Media],
    places: Sequence[ConflictPlace],
) -> OtherChanges:
    """Return each side's other changes. `versions` are the base, the project's and the folder's."""
    base, *sides = versions
    requests = [InspectionRequest(each.rid, base.rid, should_check=False) for each in sides]
    in_project, in_folder = inspector.inspect(requests, partial(read_planned, reader))
    return OtherChanges(
        in_project=_lines(in_project, in_folder, {(x.address, x.in_project) for x in places}),
        in_folder=_lines(in_folder, in_project, {(x.address, x.in_folder) for x in places}),
    )


def _lines(
    own: InspectionResult, other: InspectionResult, clashes: set[tuple[str, str | None]]
) -> list[str]:
    """Describe one side's changes, less those that clash, that both made, or that follow."""
    if own.failure:
        return [f"Its changes cannot be listed. {own.failure}"]
    passages = [
        each
        for each in own.changes
        if (each.address, each.after) not in clashes
        and each not in other.changes
        and each.kind != "result"
    ]
    lines = [passage_line(each) for each in passages[:_MOST_LISTED]]
    more = len(passages[_MOST_LISTED:]) + own.total - len(own.changes)
    return [*lines, f"... and {counted(more, 'more change')}"] if more else lines
