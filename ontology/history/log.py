"""Reads applied actions and proposals, as one user may see them."""

import json
import sys
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import Any

import sqlalchemy as sa

from ontology.errors import UnknownName, brief
from ontology.history.entries import Entry, merged, narrowed
from ontology.history.folder_sync import (
    LIVE_FOLDER,
    is_folder_sync,
)
from ontology.history.former_keys import ObjectKeys, keys_of
from ontology.history.left_out import with_left_out
from ontology.history.refreshes import with_predecessor, with_successor
from ontology.history.staleness import why_stale
from ontology.history.stored_entries import (
    HEAD_COLUMNS,
    StoredEntry,
    bare_entry,
    row_of,
    stored_changes,
    stored_entries,
    stored_entry,
    stored_parts,
)
from ontology.history.viewer import Viewer
from ontology.history.visibility import through_grants
from ontology.plan import Change, Plan
from ontology.store.db import tables
from ontology.store.db.chunks import MOST_PARAMETERS, chunks
from ontology.store.db.tables import actions, batch_items, batches, proposals
from ontology.store.read.reader import Reader
from ontology.store.records.batches import is_undo_of
from ontology.store.records.proposals import plan_from
from ontology.store.records.summaries import summary_of
from ontology.values import to_record

_PAGE = 100
_SUMMARY_COLUMNS = [*HEAD_COLUMNS, actions.c.counts]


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

    def shows_each(self, ids: Collection[str]) -> bool:
        """Return whether the user sees some change of each of these actions or proposals."""
        some = (stored_entries(self.reader, each) for each in chunks(ids, MOST_PARAMETERS))
        found = [stored for each in some for stored in each.values()]
        shown = self._viewer.entries(found)
        return sum(bool(each.changes) for each in shown) == len(ids)

    def entries(
        self,
        limit: int,
        user: str | None = None,
        action: str | None = None,
        target: tuple[str, Any] | None = None,
        before: str | None = None,
    ) -> list[Entry]:
        """Return up to `limit` applied actions, the latest first, with counts but no changes.

        `target` is a type's name, and an object's key or None. An object's actions include those
        under its former keys. `before` is the id of the last entry of the previous page.
        """
        if not f"{user}{action}".isprintable():  # The database might refuse such text.
            return []
        query = sa.select(*_SUMMARY_COLUMNS)
        if before is not None:
            if (last := self._row(actions, before)) is None:
                raise UnknownName(f"There is no action {brief(before)} to list from.")
            query = query.where(actions.c.number < last.number)
        if user is not None:
            query = query.where(actions.c.user == (None if user in ("", "owner") else user))
        if action is not None:
            query = query.where(actions.c.action == action)
        keys = self._keys_of(*target) if target else None
        if keys and keys.present is not None:
            about = sa.select(tables.changes.c.action_number).where(keys.condition())
            query = query.where(actions.c.number.in_(about))
        summaries = (self._summary(row, keys) for row in self._paged(query))
        return list(islice(filter(None, summaries), min(limit, sys.maxsize)))

    def timeline(self, type_name: str, key: Any) -> Iterator[Entry]:
        """Yield the actions that changed an object, the latest first, with only those changes."""
        about = self._keys_of(type_name, key).condition()
        numbers = sa.select(tables.changes.c.action_number).where(about)
        for row in self._paged(sa.select(*_SUMMARY_COLUMNS).where(actions.c.number.in_(numbers))):
            if own := self._visible_changes(row.number, about):
                entry = bare_entry(self.reader, row)
                # The change under a renamed file's other key is left out, but the rename is named.
                renamed = {
                    old: new
                    for old, new in entry.renamed.items()
                    if any(each.key in (old, new) for each in own)
                    and self._sees_rename(type_name, row.number, old, new)
                }
                yield replace(narrowed(entry, own), changes=own, renamed=renamed)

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

    def undo_of(self, id: str) -> str | None:
        """Return the id of the latest action or batch that undid this one, or None."""
        about = actions.c.parameters.startswith(f'{{"id":"{id}"', autoescape=True)
        query = sa.select(actions.c.id).where(actions.c.action == "undo", about)
        has_applied = sa.exists().where(
            batch_items.c.batch == batches.c.id, batch_items.c.id == actions.c.id
        )
        whole = sa.select(batches.c.id).where(is_undo_of(id), has_applied)
        rows = self.reader.rows(query.order_by(actions.c.number.desc())) or self.reader.rows(whole)
        return rows[0].id if rows else None

    def is_undone(self, id: str) -> bool:
        """Return whether this action has been undone, and that undo has not been undone in turn."""
        is_undone = False
        while undoing := self.undo_of(id):
            id, is_undone = undoing, not is_undone
        return is_undone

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

    def _keys_of(self, type_name: str, key: Any) -> ObjectKeys:
        return keys_of(self.reader, type_name, key, partial(self._sees_rename, type_name))

    def _sees_rename(self, type_name: str, number: int, old: str, new: str) -> bool:
        """Return whether the user sees an action's changes under both keys of a renamed file."""
        return all(self._visible_changes(number, *_about(type_name, key)) for key in (old, new))

    def _visible_changes(self, number: int, *only: sa.ColumnElement[bool]) -> list[Change]:
        return through_grants(self.stored_changes(number, *only), self.reader, number)

    @property
    def _viewer(self) -> Viewer:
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
        return self._viewer.entries(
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
        return with_successor(entry, self.reader)

    def _summary(self, row: sa.Row[Any], target: ObjectKeys | None) -> Entry | None:
        """Return an action's entry with counts only, or None if it is hidden or misses `target`."""
        viewer = self.reader.access.user
        by_type = json.loads(row.counts)
        if target and target.type not in by_type:
            return None
        if viewer:
            is_relevant = by_type.keys() & self.reader.access.view(self.reader.schema).keys()
            changes = self._visible_changes(row.number) if is_relevant else []
            wanted = [x for x in changes if not target or _concerns(x, target, row.number)]
            if not wanted and (target or viewer.name != row.user):
                return None
            return narrowed(bare_entry(self.reader, row), changes)
        counts: dict[str, int] = sum(map(Counter, by_type.values()), Counter())
        return replace(bare_entry(self.reader, row), counts=dict(counts), types=by_type)

    def stored_changes(self, number: int, *only: sa.ColumnElement[bool]) -> list[Change]:
        """Return the stored changes of the action with this number that meet the conditions."""
        return stored_changes(self.reader, number, *only)

    def _paged(self, query: sa.Select[*tuple[Any, ...]]) -> Iterator[sa.Row[Any]]:
        """Yield the rows of a query on the actions, the latest first, a page at a time."""
        query = query.order_by(actions.c.number.desc()).limit(_PAGE)
        rows = self.reader.rows(query)
        while rows:
            yield from rows
            rows = self.reader.rows(query.where(actions.c.number < rows[-1].number))

    def _row(self, table: sa.Table, id: str) -> sa.Row[Any] | None:
        return row_of(self.reader, table, id)


def _about(type_name: str, key: Any) -> list[sa.ColumnElement[bool]]:
    """Return the conditions that select the stored changes of one object."""
    return [tables.changes.c.type == type_name, tables.changes.c.key == to_record(key)]


def _concerns(change: Change, target: ObjectKeys, number: int) -> bool:
    is_about_key = target.present is None or change.key in target.at(number)
    return change.type == target.type and is_about_key
