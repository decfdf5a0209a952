"""Reads applied actions and proposals, as one user may see them."""

import json
import sys
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, NamedTuple

import sqlalchemy as sa

from ontology.errors import UnknownName, brief
from ontology.history.entries import Entry, change_count, merged
from ontology.history.folder_sync import LIVE_FOLDER, is_folder_sync
from ontology.history.left_out import with_left_out
from ontology.history.listing import Listing
from ontology.history.overviews.showing import StoredOverview, UnusableOverview
from ontology.history.proposal_list import proposal_ids
from ontology.history.refreshes import with_predecessor, with_successor
from ontology.history.row_facts import with_facts
from ontology.history.stale_reads import changed_reads
from ontology.history.staleness import as_stale, changed_writes
from ontology.history.stored_entries import (
    StoredEntry,
    row_of,
    stored_changes,
    stored_entries,
    stored_entry,
    stored_parts,
)
from ontology.history.undoing.state import undo_state, with_marks
from ontology.history.viewer import Viewer
from ontology.plan import Change, Plan
from ontology.schema.access import User
from ontology.store.db.chunks import MOST_PARAMETERS, chunks
from ontology.store.db.tables import actions, batch_items, batches, proposals
from ontology.store.read.reader import Reader
from ontology.store.records.proposals import plan_from
from ontology.store.records.summaries import summary_of

_MOST_CHECKED_IN_FULL = 500
"""A waiting entry with no more changes than this is quick enough to open without its overview."""


class Overviewed(NamedTuple):
    """An entry without its changes and diffs, and the overview that it was read from."""

    entry: Entry
    overview: StoredOverview


@dataclass(frozen=True)
class Log:
    """The history and the proposals, within the grants of the reader's user.

    `approvers_of` gives the roles that may approve an action, by the action's name.
    `compared_anew` gives a waiting proposal's plan with diffs in place of its outdated ones.
    With `checks_staleness`, each waiting proposal is compared with the present data. Finding the
    action behind each difference takes most of that time, and is done only with `names_causes`.
    `user_named` gives a user by name, with whose grants the reads of their proposals are repeated.
    """

    reader: Reader
    approvers_of: Callable[[str], Collection[str]] = lambda _action: ()
    compared_anew: Callable[[str, Plan, Reader], Plan] | None = None
    user_named: Callable[[str | None], User | None] | None = None
    checks_staleness: bool = False
    names_causes: bool = True

    def entry(self, id: str) -> Entry:
        """Return the action, proposal or batch with this id.

        Raise `UnknownName` if it does not exist, or if the user may see none of it.
        """
        if (entry := self._find(id)) is None:
            raise UnknownName(
                f"There is no action or proposal {brief(id)}. `ontofn log` and `ontofn proposals` "
                "list them."
            )
        return with_predecessor(entry, self.reader)

    def brief(self, id: str) -> Entry | None:
        """Return an entry for a list, which needs no changes, or None if it is absent or hidden."""
        quick = self._overviewed(id)
        return quick.entry if quick else self._as_stored._find(id)

    def overviewed(self, id: str) -> Overviewed | None:
        """Return a large entry from its stored overview, or None if it must be read in full.

        Its check for staleness does not find what other programs have written.
        """
        if (quick := self._overviewed(id, _MOST_CHECKED_IN_FULL)) is None:
            return None
        return quick._replace(entry=with_predecessor(quick.entry, self.reader, is_quick=True))

    def entry_and_parts(self, id: str) -> tuple[Entry | None, list[StoredEntry]]:
        """Return what its plans say of an entry, and the stored parts of it that the user sees.

        The entry is None if it is absent or hidden. One that is no batch is its own only part.
        """
        if batch := self._row(batches, id):
            stored, left_out = stored_parts(self.reader, id)
            shown = self._shown(stored)
            entry = merged(id, shown, json.loads(batch.parameters), left_out) if shown else None
        else:
            stored = [*filter(None, [stored_entry(self.reader, id)])]
            shown, item = self._shown(stored), self._row(batch_items, id)
            entry = replace(shown[0], batch=item.batch if item else None) if shown else None
        ids = {each.id for each in shown}
        return entry, [each for each in stored if each.head.id in ids]

    def shown_among(self, ids: Collection[str]) -> set[str]:
        """Return those of these actions or proposals of which the user sees some change."""
        some = (stored_entries(self.reader, each) for each in chunks(ids, MOST_PARAMETERS))
        found = [stored for each in some for stored in each.values()]
        return {each.id for each in self.viewer.entries(found) if each.changes}

    def shows_each(self, ids: Collection[str]) -> bool:
        """Return whether the user sees some change of each of these actions or proposals."""
        return len(self.shown_among(ids)) == len(ids)

    def entries(
        self,
        limit: int,
        user: str | None = None,
        action: str | None = None,
        target: tuple[str, Any] | None = None,
        before: str | None = None,
        *,
        group_batches: bool = False,
    ) -> list[Entry]:
        """Return up to `limit` applied actions, the latest first, with counts but no changes.

        `target` is a type's name, and an object's key or None. `before` is the id of the last
        entry of the previous page.
        """
        listing = Listing.of(self, user, action, target)
        found = listing.grouped(before) if group_batches else listing.before(before).entries()
        listed = [*islice(found, min(limit, sys.maxsize))]
        return with_marks(with_facts(listed, self), self.reader)

    def timeline(self, type_name: str, key: Any) -> Iterator[Entry]:
        """Yield the actions that changed an object, the latest first, with only those changes."""
        return Listing.of(self, target=(type_name, key)).timeline()

    def proposals(self, *, pending_only: bool = True) -> list[Entry]:
        """Return the waiting proposals, or all proposals, the oldest first, each read in full."""
        statuses = ["proposed"] if pending_only else ["proposed", "applied", "rejected"]
        return list(self._proposals(statuses, self._as_stored._find))[::-1]

    def latest_proposals(self, statuses: Collection[str]) -> Iterator[Entry]:
        """Yield the proposals with these statuses, the latest first, as `brief` gives them.

        Another user's is left out if the user sees none of its changes, and so cannot decide it.
        """
        found = self._proposals(statuses, replace(self, names_causes=False).brief)
        return (each for each in found if each.counts or self.viewer.is_submitter_or_owner(each))

    def whole_changes(self, id: str) -> list[Change] | None:
        """Return all of an action's changes, whatever the grants, or None if it is not applied."""
        row = self._row(actions, id)
        return self.stored_changes(row.number) if row else None

    def undo_parameters(self, id: str) -> dict[str, str]:
        """Return the parameters to record for the undo of an applied action.

        They name the original action, even for an undo of an undo, and the live folder that it
        came from, if it did.
        """
        row = self._row(actions, id)
        assert row is not None
        parameters = json.loads(row.parameters)
        cause = {"id": id, "action": parameters["action"] if row.action == "undo" else row.action}
        if is_folder_sync(cause["action"], parameters):
            cause[LIVE_FOLDER] = parameters[LIVE_FOLDER]
        return cause

    def whole_plan(self, id: str) -> Plan | None:
        """Return a proposal's plan, whatever the user's grants, or None if there is no such id."""
        row = self._row(proposals, id)
        if row is None:
            return None
        return self._with_current_diffs(id, row.status, plan_from(row, self.reader))

    @property
    def _as_stored(self) -> "Log":
        """The same log, for a caller that shows no diff and so should not wait for new ones."""
        return replace(self, compared_anew=None)

    @property
    def viewer(self) -> Viewer:
        return Viewer(self.reader, self.approvers_of, self.user_named)

    def _find(self, id: str) -> Entry | None:
        """Return the entry of an action, proposal or batch, or None if it is absent or hidden."""
        entry, parts = self.entry_and_parts(id)
        return entry and self._with_records(self._with_staleness(entry, parts))

    def _overviewed(self, id: str, most_checked_in_full: int = 0) -> Overviewed | None:
        try:
            overview = StoredOverview.find(id, self.viewer)
            if overview is None or (entry := overview.entry()) is None:
                return None
            if self._wants_staleness(entry):
                if change_count(entry) <= most_checked_in_full:
                    return None
                entry = overview.with_staleness(self, entry)
        except UnusableOverview:
            return None
        return Overviewed(self._with_records(entry), overview)

    def _proposals(
        self, statuses: Collection[str], read: Callable[[str], Entry | None]
    ) -> Iterator[Entry]:
        for entry in map(read, proposal_ids(self.reader, statuses)):
            if entry and entry.status in statuses:
                is_batch = entry.batch == entry.id
                yield entry if is_batch else replace(entry, at=entry.submitted_at or entry.at)

    def _shown(self, stored: list[StoredEntry]) -> list[Entry]:
        return self.viewer.entries(
            [
                replace(x, plan=self._with_current_diffs(x.head.id, x.head.status, x.plan))
                if x.plan.has_outdated_diffs
                else x
                for x in stored
            ]
        )

    def _with_current_diffs(self, id: str, status: str, plan: Plan) -> Plan:
        if self.compared_anew and plan.has_outdated_diffs and status == "proposed":
            return self.compared_anew(id, plan, self.reader)
        return plan

    def _wants_staleness(self, entry: Entry) -> bool:
        return self.checks_staleness and entry.status == "proposed" and entry.parameters is not None

    def _with_staleness(self, entry: Entry, parts: list[StoredEntry]) -> Entry:
        if not self._wants_staleness(entry):
            return entry
        waiting = [each for each in parts if each.head.status == "proposed"]
        changes = [change for each in waiting for change in each.plan.changes]
        since = min(each.head.at for each in waiting)
        if later := changed_writes(self, changes, since):
            return as_stale(entry, later)
        reads = (read for each in waiting for read in each.plan.reads)
        return as_stale(entry, changed_reads(self, reads, entry.user, since), only_reads=True)

    def _with_records(self, entry: Entry) -> Entry:
        """Return the entry with what other tables hold under its id."""
        entry = with_left_out(entry, self.reader)
        summary = summary_of(self.reader, entry.id)
        if summary and (entry.parameters is not None or self.viewer.reads_as_much_as(entry.user)):
            entry = replace(entry, summary=summary)
        entry = replace(entry, undone=undo_state(self, entry).mark)
        return with_successor(entry, self.reader)

    def stored_changes(self, number: int, *only: sa.ColumnElement[bool]) -> list[Change]:
        """Return the stored changes of the action with this number that meet the conditions."""
        return stored_changes(self.reader, number, *only)

    def _row(self, table: sa.Table, id: str) -> sa.Row[Any] | None:
        return row_of(self.reader, table, id)
