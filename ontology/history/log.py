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
from ontology.history.diffs import with_visible_diffs
from ontology.history.entries import Entry, merged, with_counts
from ontology.history.folder_sync import (
    LIVE_FOLDER,
    OUTCOME,
    OUTCOMES,
    RENAMED,
    SYNC,
    is_folder_sync,
)
from ontology.history.former_keys import ObjectKeys, keys_of
from ontology.history.refreshes import with_predecessor, with_successor
from ontology.history.staleness import why_stale
from ontology.history.visibility import through_grants
from ontology.notices import without_file_names
from ontology.plan import Change, Plan, file_diffs
from ontology.schema.kinds import TIMESTAMP
from ontology.store.db import tables
from ontology.store.db.ids import is_id
from ontology.store.db.tables import actions, batch_items, batches, proposals
from ontology.store.read.reader import Reader
from ontology.store.records.batches import is_undo_of
from ontology.store.records.change_json import change_from
from ontology.store.records.proposals import plan_from
from ontology.store.records.summaries import summary_of
from ontology.values import to_record

_PAGE = 100
_SUMMARY_COLUMNS: list[sa.ColumnElement[Any]] = [
    *(actions.c[name] for name in ("number", "id", "action", "user", "applied_at", "counts")),
    # Other actions' parameters may be long, and no summary needs them.
    sa.case((actions.c.action == SYNC, actions.c.parameters)).label("parameters"),
]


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
        if (entry := self._single(id) or self._whole_batch(id)) is None:
            raise UnknownName(
                f"There is no action or proposal {brief(id)}. `ontofn log` and `ontofn proposals` "
                "list them."
            )
        return with_predecessor(with_successor(entry, self.reader), self.reader)

    def shows(self, id: str) -> bool:
        """Return whether the user sees any change of this action or proposal."""
        entry = self._as_stored._single(id)
        return entry is not None and bool(entry.changes)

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
                entry = self._bare_entry(row)
                # The change under a renamed file's other key is left out, but the rename is named.
                renamed = {
                    old: new
                    for old, new in entry.renamed.items()
                    if any(each.key in (old, new) for each in own)
                    and self._sees_rename(type_name, row.number, old, new)
                }
                yield replace(_narrowed(entry, own), changes=own, renamed=renamed)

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
            row = self._row(proposals, each)
            entry = self._as_stored._proposed(row) if row else self._as_stored._whole_batch(each)
            if entry and entry.status in statuses:
                yield with_successor(entry, self.reader)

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
        return self._plan_of(row) if row else None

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

    def _bare_entry(self, action: sa.Row[Any]) -> Entry:
        """Return the entry for a row of the actions, without its counts, changes and details."""
        at = TIMESTAMP.decode(action.applied_at)
        entry = Entry(action.id, "applied", action.action, action.user, at, {})
        parameters = json.loads(action.parameters) if action.action == SYNC else {}
        if not is_folder_sync(action.action, parameters):
            return entry
        entry = replace(entry, live_folder=parameters[LIVE_FOLDER])
        if RENAMED in parameters:
            return replace(entry, renamed=parameters[RENAMED])
        c = tables.changes.c
        query = sa.select(c.key, c.kind).where(c.action_number == action.number)
        rows = self.reader.rows(query.where(c.kind.in_(OUTCOMES)).order_by(c.position))
        files = {json.loads(key): parameters.get(OUTCOME, OUTCOMES[kind]) for key, kind in rows}
        return replace(entry, files=files)

    def _plan_of(self, proposal: sa.Row[Any]) -> Plan:
        plan = plan_from(proposal, self.reader)
        if self.compared_anew and plan.has_outdated_diffs and proposal.status == "proposed":
            return self.compared_anew(proposal.id, plan, self.reader)
        return plan

    def _single(self, id: str) -> Entry | None:
        """Return the entry of one action or proposal, or None if it is absent or hidden."""
        applied = self._row(actions, id)
        proposed = self._row(proposals, id)
        entry = None
        if applied:
            entry = self._applied(applied, proposed)
        elif proposed:
            entry = self._proposed(proposed)
        item = self._row(batch_items, id) if entry else None
        return replace(entry, batch=item.batch) if entry and item else entry

    def _whole_batch(self, id: str) -> Entry | None:
        """Return one entry for all of a batch, or None if it is absent or hidden."""
        if (row := self._row(batches, id)) is None:
            return None
        c = batch_items.c
        query = sa.select(c.id, c.status).where(c.batch == id).order_by(c.position)
        items = self.reader.rows(query)
        entries = (self._single(each.id) for each in items if each.id)
        parts = [entry for entry in entries if entry]
        left_out = sum(each.status != "done" for each in items)
        return merged(id, parts, json.loads(row.parameters), left_out) if parts else None

    def _applied(self, row: sa.Row[Any], proposal: sa.Row[Any] | None) -> Entry | None:
        whole = Plan(
            row.action,
            self.stored_changes(row.number),
            json.loads(row.warnings),
            row.output,
            json.loads(row.parameters),
            row.code,
        ).with_diffs(file_diffs.validate_json(row.diffs))
        entry = self._bare_entry(row)
        return self._for_viewer(
            _with_decision(entry, proposal) if proposal else entry, whole, row.number
        )

    def _proposed(self, row: sa.Row[Any]) -> Entry | None:
        at = TIMESTAMP.decode(row.submitted_at)
        entry = Entry(row.id, row.status, row.action, row.user, at, {})
        plan = self._plan_of(row)
        shown = self._for_viewer(_with_decision(entry, row), plan, None)
        sees_all = shown is not None and shown.parameters is not None
        if shown and sees_all and self.checks_staleness and row.status == "proposed":
            return replace(shown, stale=why_stale(self, plan.changes, at))
        return shown

    def _for_viewer(self, entry: Entry, whole: Plan, number: int | None) -> Entry | None:
        """Return the entry with the parts of its plan that the user may see, or None if none."""
        changes = through_grants(whole.changes, self.reader, number)
        entry = replace(_narrowed(entry, changes), changes=changes)
        viewer = self.reader.access.user
        roles = {*self.approvers_of(entry.action), *(r for each in entry.approvers for r in each)}
        if viewer and viewer.name != entry.user:
            is_approver = bool(viewer.roles & roles)
            # The code may have printed what is hidden from this user.
            if not is_approver or changes != whole.changes:
                return replace(entry, reason=None) if changes or is_approver else None
            whole = replace(whole, warnings=without_file_names(whole.warnings))
        visible = with_visible_diffs(whole, changes, self.reader)
        return replace(
            entry,
            summary=summary_of(self.reader, entry.id),
            parameters=whole.parameters,
            code=whole.code,
            output=whole.output,
            warnings=visible.warnings,
            warning_count=len(visible.warnings),
            diffs=visible.diffs,
        )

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
            return _narrowed(self._bare_entry(row), changes)
        counts: dict[str, int] = sum(map(Counter, by_type.values()), Counter())
        return replace(self._bare_entry(row), counts=dict(counts), types=by_type)

    def stored_changes(self, number: int, *only: sa.ColumnElement[bool]) -> list[Change]:
        """Return the stored changes of the action with this number that meet the conditions."""
        c = tables.changes.c
        query = (
            sa.select(c.kind, c.type, c.key, c.before, c.after).where(*only).order_by(c.position)
        )
        rows = self.reader.rows(query.where(c.action_number == number))
        return [
            change_from(kind, name, json.loads(key), _parsed(before), _parsed(after), self.reader)
            for kind, name, key, before, after in rows
        ]

    def _paged(self, query: sa.Select[*tuple[Any, ...]]) -> Iterator[sa.Row[Any]]:
        """Yield the rows of a query on the actions, the latest first, a page at a time."""
        query = query.order_by(actions.c.number.desc()).limit(_PAGE)
        rows = self.reader.rows(query)
        while rows:
            yield from rows
            rows = self.reader.rows(query.where(actions.c.number < rows[-1].number))

    def _row(self, table: sa.Table, id: str) -> sa.Row[Any] | None:
        rows = self.reader.rows(sa.select(table).where(table.c.id == id)) if is_id(id) else []
        return rows[0] if rows else None


def _parsed(text: str | None) -> Any:
    return None if text is None else json.loads(text)


def _about(type_name: str, key: Any) -> list[sa.ColumnElement[bool]]:
    """Return the conditions that select the stored changes of one object."""
    return [tables.changes.c.type == type_name, tables.changes.c.key == to_record(key)]


def _concerns(change: Change, target: ObjectKeys, number: int) -> bool:
    is_about_key = target.present is None or change.key in target.at(number)
    return change.type == target.type and is_about_key


def _narrowed(entry: Entry, visible: list[Change]) -> Entry:
    """Return the entry with the counts of the visible changes, and only the files among them."""
    keys = {each.key for each in visible if each.type == entry.live_folder}
    renamed = {old: new for old, new in entry.renamed.items() if {old, new} <= keys}
    files = {key: outcome for key, outcome in entry.files.items() if key in keys}
    return replace(with_counts(entry, visible), renamed=renamed, files=files)


def _with_decision(entry: Entry, proposal: sa.Row[Any]) -> Entry:
    return replace(
        entry,
        approvers=json.loads(proposal.approvers),
        submitted_at=TIMESTAMP.decode(proposal.submitted_at),
        decided_by=proposal.decided_by,
        decided_at=proposal.decided_at and TIMESTAMP.decode(proposal.decided_at),
        reason=proposal.reason,
    )
