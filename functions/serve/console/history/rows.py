"""What the list of applied actions adds to each row, and how it reads the names in its filters."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from functions.present.titles import label_of
from ontology.history.entries import EntrySummary, change_count
from ontology.history.log import Log
from ontology.history.stored_entries import stored_entries
from ontology.history.undoing.state import taken_back_by
from ontology.plan import Target
from ontology.query.folding import folded

_MOST_CHANGES_NAMED = 3


class RowDetails(NamedTuple):
    """The objects that a small action has changed, and what an undo takes back."""

    objects: list[Target]
    takes_back: EntrySummary | None


def row_details(log: Log, entries: Sequence[EntrySummary]) -> dict[str, RowDetails]:
    """Return the details that the user may see of each entry, by its id."""
    small = [each.id for each in entries if change_count(each) <= _MOST_CHANGES_NAMED]
    objects = changed_objects(log, small)
    return {
        x.id: RowDetails(objects.get(x.id, []), taken_back_by(log, x, entries)) for x in entries
    }


def changed_objects(log: Log, ids: list[str]) -> dict[str, list[Target]]:
    """Return the objects that the user sees each of these actions change, by its id."""
    entries = log.viewer.entries([*stored_entries(log.reader, ids).values()])
    return {each.id: [*dict.fromkeys(x.target for x in each.changes)] for each in entries}


def name_meant(typed: str, names: Iterable[str]) -> str | None:
    """Return the name that a filter means, such as `add_stock` for "Add stock", or its own text."""
    typed = typed.strip()
    alike = [each for each in names if folded(label_of(each)) == folded(label_of(typed))]
    return alike[0] if alike and typed not in alike else typed or None
