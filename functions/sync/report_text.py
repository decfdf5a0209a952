"""A sync's report and its conflicts as lines of text, for people and for agents.

Paths and the words of files are quoted, so that they cannot pass for ontofn's own output.
"""

from collections.abc import Iterator

from functions.present.values import contrasted, legible, quoted
from functions.sync.reports import SyncConflict, SyncedFile, SyncReport
from ontology.errors import counted


def headline(report: SyncReport, *, is_preview: bool = False) -> str:
    """Return one line that counts what a sync did, and what it left."""
    parts = [f"{len(files):,} {verb}" for verb, files in _by_outcome(report).items() if files]
    if report.conflicts:
        parts.append(counted(len(report.conflicts), "conflict"))
    counts = ", ".join(parts) or "everything is in step"
    return f"Preview of sync: {counts}. Nothing was changed." if is_preview else f"Sync: {counts}."


def file_lines(report: SyncReport, most: int) -> Iterator[str]:
    """Yield a line for each file that was pulled, pushed or merged or waits, `most` of each."""
    for verb, files in _by_outcome(report).items():
        yield from (f"{verb} {_described(each)}" for each in files[:most])
        if others := files[most:]:
            yield f"... and {len(others):,} more {verb}."


def conflict_lines(conflict: SyncConflict, most_places: int) -> Iterator[str]:
    """Yield a line that names a conflict, and below it each place with the words of both sides."""
    yield f"conflict {_described(conflict)}"
    for place in conflict.places[:most_places]:
        in_folder, in_project = contrasted(place.in_folder, place.in_project)
        yield f"  {one_line(place.address)}: {one_line(place.reason)}"
        yield f"    folder:  {'nothing' if place.in_folder is None else in_folder}"
        yield f"    project: {'nothing' if place.in_project is None else in_project}"
    if others := conflict.places[most_places:]:
        yield f"  ... and {counted(len(others), 'more place')}."


def dropped_lines(conflict: SyncConflict) -> Iterator[str]:
    """Yield the lines that say what else each way of settling a conflict would drop."""
    others = conflict.other_changes
    for kept, lost, changes in (
        ("folder", "project", others.in_project),
        ("project", "folder", others.in_folder),
    ):
        if changes:
            yield f"  Keeping the {kept}'s version also drops these changes of the {lost}'s:"
            yield from (f"    {one_line(each)}" for each in changes)
    if conflict.places and (others.in_project or others.in_folder):
        yield "  To keep those, make the places that clash agree instead, and sync again."


def one_line(text: str) -> str:
    """Return a text with escapes for its line breaks and its invisible characters."""
    return str(legible(text)).replace("\n", "\\n").replace("\r", "\\r")


def _described(file: SyncedFile | SyncConflict) -> str:
    return f"{file.type} {quoted(file.path)}: {one_line(file.detail)}"


def _by_outcome(report: SyncReport) -> dict[str, list[SyncedFile]]:
    return {
        "pulled": report.pulled,
        "pushed": report.pushed,
        "merged": report.merged,
        "waiting": report.waiting,
    }
