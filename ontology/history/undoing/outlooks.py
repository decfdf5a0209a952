"""Foresees what undoing each action of a batch would meet, in a few queries for all of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from ontology.errors import CannotUndo
from ontology.history.stored_entries import StoredEntry, stored_entries
from ontology.history.undoing.obstacles import obstacle_to, present_values, still_declared
from ontology.history.visibility import Visibility
from ontology.plan import Change, Target, files_among
from ontology.store.db.chunks import MOST_PARAMETERS, chunks
from ontology.store.read.reader import Reader


@dataclass(frozen=True)
class Outlook:
    """What the values of an action's objects say about undoing it."""

    id: str
    target: Target | None
    """The first object that the user sees it change."""
    obstacle: str | None
    """What stands in the way, if anything does."""
    has_files: bool = False
    is_doubtful: bool = False
    """Whether only a full plan can tell, as merges, links or grants have a say."""
    is_chained: bool = False
    """Whether an undo that comes before it changes its objects, so that it cannot be planned."""


def outlooks(ids: Sequence[str], snapshot: Reader) -> Iterator[Outlook]:
    """Yield the outlook of each of these applied actions, if they are undone in this order."""
    found = (stored_entries(snapshot, some) for some in chunks(ids, MOST_PARAMETERS))
    by_id = dict(chain.from_iterable(each.items() for each in found))
    simulation = _Simulation([*by_id.values()], snapshot)
    return (simulation.undo(by_id[id]) for id in ids)


class _Simulation:
    """Takes actions back on a copy of their objects' values."""

    def __init__(self, actions: list[StoredEntry], snapshot: Reader) -> None:
        changes = [change for each in actions for change in each.plan.changes]
        earliest = min((each.number or 0 for each in actions), default=None)
        self._snapshot = snapshot
        self._visibility = Visibility(snapshot, changes, earliest)
        self._values = present_values(changes, snapshot)
        self._touched: set[Target] = set()

    def undo(self, action: StoredEntry) -> Outlook:
        id, shown = action.head.id, self._visibility.shown(action.plan.changes, action.number)
        target = shown[0].target if shown else None
        if len(shown) < len(action.plan.changes):
            return Outlook(id, target, "It changed objects that you cannot see.")
        try:
            changes = still_declared(action.plan.changes, self._snapshot)
        except CannotUndo as error:
            return Outlook(id, target, error.message)
        objects = [each for each in changes if not each.is_link]
        has_files = any(files_among(x.before) or files_among(x.after) for x in objects)
        is_chained = any(each.target in self._touched for each in objects)
        if obstacle := self._obstacle(objects):
            return Outlook(id, target, obstacle, has_files, has_files, is_chained)
        self._take_back(objects)
        is_doubtful = bool(self._snapshot.access.user) or any(x.kind != "edit" for x in changes)
        return Outlook(id, target, None, has_files, is_doubtful, is_chained)

    def _obstacle(self, changes: list[Change]) -> str | None:
        for change in changes:
            if found := obstacle_to(change, self._values.get(change.target), self._snapshot):
                label = self._snapshot.schema.types[change.type].label(change.key)
                return f"{label} {found.what} since."
        return None

    def _take_back(self, changes: list[Change]) -> None:
        for change in changes:
            self._touched.add(change.target)
            present = self._values.pop(change.target, {})
            if change.before is not None:
                # A deleted object lacks the properties that have been added since.
                blank = dict.fromkeys(self._snapshot.schema.types[change.type].properties)
                self._values[change.target] = blank | present | change.before
