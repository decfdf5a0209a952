"""Reads applied actions and proposals, as one user may see them."""

import json
import sys
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import sqlalchemy as sa

from ontology.errors import UnknownName, brief
from ontology.history.entries import Entry, merged
from ontology.history.folder_sync import (
    LIVE_FOLDER,
    is_folder_sync,
)
from ontology.history.left_out import with_left_out
from ontology.history.listing import Listing
from ontology.history.refreshes import with_predecessor, with_successor
from ontology.history.staleness import why_stale
from ontology.history.stored_entries import (
    StoredEntry,
    row_of,
    stored_changes,
    stored_entries,
    stored_entry,
    stored_parts,
)
from ontology.history.undo_state import undo_state, with_marks
from ontology.history.viewer import Viewer
from ontology.plan import Change, Plan
from ontology.store.db.chunks import MOST_PARAMETERS, chunks
from ontology.store.db.tables import actions, batch_items, batches, proposals
from ontology.store.read.reader import Reader
from ontology.store.records.proposals import plan_from
from ontology.store.records.summaries import summary_of


@dataclass(frozen=True)
class Log:
    """The history and the proposals, within the grants of the reader's user.

    `approvers_of` gives the roles that may approve an action, by the action's name.
    `compared_anew` gives a waiting proposal's plan with diffs in place of its outdated ones.
    With `checks_staleness`, each waiting proposal is compared with the present data.
    """

    reader: Reader
    approvers_of: Callable[[str], Collection[str]] = lambda _action: ()
    compared_anew: Callable[[str, Plan, Reader], Plan] | None = None
    checks_staleness: bool = False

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
        return self._as_stored._find(id)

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
        return with_marks([*islice(found, min(limit, sys.maxsize))], self.reader)

    def timeline(self, type_name: str, key: Any) -> Iterator[Entry]:
        """Yield the actions that changed an object, the latest first, with only those changes."""
        return Listing.of(self, target=(type_name, key)).timeline()

    def proposals(self, *, pending_only: bool = True) -> list[Entry]:
        """Return the waiting proposals, or all proposals, the oldest first."""
        statuses = ["proposed"] if pending_only else ["proposed", "applied", "rejected"]
        return list(self.latest_proposals(statuses))[::-1]

    def latest_proposals(self, statuses: Collection[str]) -> Iterator[Entry]:
        """Yield the proposals with these statuses, the latest first.

        A closed batch appears as one entry, and an open batch is left out.
        """
        id = sa.func.coalesce(batch_items.c.batch, proposals.c.id)
        joined = proposals.outerjoin(batch_items, batch_items.c.id == proposals.c.id)
        is_whole = batch_items.c.batch.is_(None) | batches.c.closed_at.is_not(None)
        query = sa.select(id).select_from(joined.outerjoin(batches))
        query = query.where(proposals.c.status.in_(statuses), is_whole).group_by(id)
        for (each,) in self.reader.rows(
            query.order_by(sa.func.max(proposals.c.submitted_at).desc())
        ):
            if (entry := self.brief(each)) and entry.status in statuses:
                yield entry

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
        return Viewer(self.reader, self.approvers_of)

    def _find(self, id: str) -> Entry | None:
        """Return the entry of an action, proposal or batch, or None if it is absent or hidden."""
        batch = self._row(batches, id)
        entry = self._whole_batch(batch) if batch else self._single(id)
        return self._with_records(entry) if entry else None

    def _single(self, id: str) -> Entry | None:
        if (stored := stored_entry(self.reader, id)) is None:
            return None
        for entry in self._shown([stored]):
            item = self._row(batch_items, id)
            return self._with_staleness(replace(entry, batch=item and item.batch), [stored])
        return None

    def _whole_batch(self, batch: sa.Row[Any]) -> Entry | None:
        stored, left_out = stored_parts(self.reader, batch.id)
        if not (parts := self._shown(stored)):
            return None
        entry = merged(batch.id, parts, json.loads(batch.parameters), left_out)
        shown = {each.id for each in parts}
        return self._with_staleness(entry, [each for each in stored if each.head.id in shown])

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

    def _with_staleness(self, entry: Entry, parts: list[StoredEntry]) -> Entry:
        if not self.checks_staleness or entry.status != "proposed" or entry.parameters is None:
            return entry
        waiting = [each for each in parts if each.head.status == "proposed"]
        changes = [change for each in waiting for change in each.plan.changes]
        since = min(each.head.at for each in waiting)
        return replace(entry, stale=why_stale(self, changes, since))

    def _with_records(self, entry: Entry) -> Entry:
        """Return the entry with what other tables hold under its id."""
        entry = with_left_out(entry, self.reader)
        if entry.parameters is not None:
            entry = replace(entry, summary=summary_of(self.reader, entry.id))
        entry = replace(entry, undone=undo_state(self, entry).mark)
        return with_successor(entry, self.reader)

    def stored_changes(self, number: int, *only: sa.ColumnElement[bool]) -> list[Change]:
        """Return the stored changes of the action with this number that meet the conditions."""
        return stored_changes(self.reader, number, *only)

    def _row(self, table: sa.Table, id: str) -> sa.Row[Any] | None:
        return row_of(self.reader, table, id)
