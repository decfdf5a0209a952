"""Counts the odd changes of the proposals in a list, without reading the large ones in full."""

from collections.abc import Iterable
from contextlib import suppress

from functions.present.review import Review
from functions.present.stored_review import odd_count_in
from ontology.history.entries import Entry
from ontology.history.log import Log
from ontology.history.overviews.showing import StoredOverview, UnusableOverview


def odd_counts(log: Log, entries: Iterable[Entry]) -> dict[str, int]:
    """Return how many odd changes the user sees in each waiting proposal, by its id."""
    return {each.id: _odd_count(log, each) for each in entries if each.status == "proposed"}


def _odd_count(log: Log, entry: Entry) -> int:
    if entry.changes:
        return len(Review.of_entry(entry, entry.diffs).reasons)
    # A stored review rests on the diffs too, which this user may not be allowed to see.
    hides_diffs = entry.diffs is None and entry.file_count
    if not hides_diffs and (overview := StoredOverview.find(entry.id, log.viewer)):
        with suppress(UnusableOverview):
            return odd_count_in(overview.review())
    return 0
