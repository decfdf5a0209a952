"""Lists the applied actions that one user may see, the latest first."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

import sqlalchemy as sa

from ontology.errors import UnknownName, brief
from ontology.history.entries import Entry, deserves_overview, narrowed
from ontology.history.former_keys import keys_of
from ontology.history.stored_entries import HEAD_COLUMNS, bare_entry, stored_changes, stored_parts
from ontology.history.subjects import Clause, Subject
from ontology.history.visibility import through_grants
from ontology.plan import Change, files_among
from ontology.store.db.ids import is_id
from ontology.store.db.tables import actions, batch_items, changes, summaries
from ontology.values import to_record

if TYPE_CHECKING:
    from ontology.history.log import Log

Target = tuple[str, Any]
"""A type's name, and an object's key or None."""
_PAGE = 100
_COLUMNS = [*HEAD_COLUMNS, actions.c.counts, batch_items.c.batch]


@dataclass(frozen=True)
class Listing:
    """The applied actions that meet some conditions and, if there is one, concern a subject."""

    log: "Log"
    conditions: tuple[Clause, ...] = ()
    subject: Subject | None = None

    @classmethod
    def of(
        cls,
        log: "Log",
        user: str | None = None,
        action: str | None = None,
        target: Target | None = None,
    ) -> "Listing":
        """Return the listing for these filters. An object's includes its former keys."""
        if not f"{user}{action}".isprintable():  # The database might refuse such text.
            return cls(log, (sa.false(),))
        listing = cls(log)
        if user is not None:
            listing = listing.where(actions.c.user == (None if user in ("", "owner") else user))
        if action is not None:
            listing = listing.where(actions.c.action == action)
        if target:
            keys = keys_of(log.reader, *target, partial(listing._sees_rename, target[0]))
            subject = Subject(keys, log.reader.schema)
            listing = replace(listing.where(subject.in_actions()), subject=subject)
        return listing

    def where(self, condition: Clause) -> "Listing":
        return replace(self, conditions=(*self.conditions, condition))

    def in_batch(self, id: str) -> "Listing":
        return self.where(batch_items.c.batch == id if is_id(id) else sa.false())

    def before(self, id: str | None) -> "Listing":
        """Return the part of the listing that is older than an action, or than a batch's row."""
        if id is None:
            return self
        own = sa.select(actions.c.number).where(actions.c.id == id)
        rows = self.log.reader.rows(own) if is_id(id) else []
        if (last := rows[0] if rows else self._latest_of(id)) is None:
            raise UnknownName(f"There is no action {brief(id)} to list from.")
        return self.where(actions.c.number < last.number)

    def entries(self) -> Iterator[Entry]:
        """Yield an entry for each action, with counts but no changes."""
        return filter(None, map(self._entry, self._rows()))

    def grouped(self, before: str | None) -> Iterator[Entry]:
        """Yield the same entries, but one for a whole batch, in the place of its latest action."""
        met: set[str] = set()
        for row in self.before(before)._rows(without_batches=met):
            if row.batch in met or (entry := self._entry(row)) is None:
                continue
            if row.batch is None:
                yield entry
                continue
            met.add(row.batch)
            is_on_earlier_page = before and self._latest_of(row.batch) != row
            if not is_on_earlier_page:
                yield self._batch_entry(row.batch, entry)

    def timeline(self, *only: Clause) -> Iterator[Entry]:
        """Yield the actions that changed the subject, an object, with only those changes.

        `only` are further conditions on the stored changes.
        """
        subject = self.subject
        assert subject is not None
        conditions = [sa.and_(each, *only) for each in subject.conditions()]
        numbers = (sa.select(changes.c.action_number).where(each) for each in conditions)
        listing = self.where(actions.c.number.in_(sa.union_all(*numbers))) if only else self
        for row in listing._rows():
            found = (x for each in conditions for x in self._visible_changes(row.number, each))
            if own := [view for each in found if (view := subject.own_view(each, row.number))]:
                entry = self._bare_entry(row)
                # The change under a renamed file's other key is left out, but the rename is named.
                renamed = {
                    old: new
                    for old, new in entry.renamed.items()
                    if any(each.key in (old, new) for each in own)
                    and self._sees_rename(subject.keys.type, row.number, old, new)
                }
                yield replace(narrowed(entry, own), changes=own, renamed=renamed)

    def replacing_files(self) -> Iterator[Entry]:
        """Yield the part of the timeline in which a file was replaced or deleted."""
        found = self.timeline(changes.c.before.contains('"sha256"'))
        return (each for each in found if any(files_among(x.before) for x in each.changes))

    def _latest_of(self, batch: str) -> sa.Row[Any] | None:
        """Return the row of a batch's latest action in this listing."""
        return next(filter(self._entry, self.in_batch(batch)._rows()), None)

    def _batch_entry(self, id: str, latest: Entry) -> Entry:
        whole = self.log.brief(id)
        if whole and whole.status == "applied":
            return replace(whole, at=latest.at)
        # Some of it still waits, and the batch's own entry is about those parts.
        stored, _ = stored_parts(self.log.reader, id)
        applied = self.log.viewer.entries([each for each in stored if each.number is not None])
        row = replace(latest, id=id, summary=whole.summary if whole else None)
        row = replace(row, warning_count=sum(each.warning_count for each in applied))
        return narrowed(row, [change for each in applied for change in each.changes])

    def _entry(self, row: sa.Row[Any]) -> Entry | None:
        """Return an action's entry with counts only, or None if it shows the user nothing."""
        reader, by_type = self.log.reader, json.loads(row.counts)
        whole = _with_types(self._bare_entry(row), by_type)
        if (viewer := reader.access.user) is None:
            return whole
        if not self.subject and deserves_overview(whole) and self.log.overviewed(row.id):
            return whole  # Only a user who sees all of it gets its overview.
        is_relevant = by_type.keys() & reader.access.view(reader.schema).keys()
        visible = self._visible_changes(row.number) if is_relevant else []
        if self.subject:
            is_listed = any(self.subject.own_view(each, row.number) for each in visible)
        else:
            is_listed = bool(visible) or viewer.name == row.user
        return narrowed(whole, visible) if is_listed else None

    def _bare_entry(self, row: sa.Row[Any]) -> Entry:
        viewer, summary = self.log.reader.access.user, row.summary
        is_anothers = summary and viewer and viewer.name != row.user
        if is_anothers and not self.log.viewer.reads_as_much_as(row.user):
            summary = (shown := self.log.brief(row.id)) and shown.summary  # An approver may see it.
        return replace(bare_entry(self.log.reader, row), batch=row.batch, summary=summary)

    def _visible_changes(self, number: int, *only: Clause) -> list[Change]:
        reader = self.log.reader
        return through_grants(stored_changes(reader, number, *only), reader, number)

    def _sees_rename(self, type_name: str, number: int, old: str, new: str) -> bool:
        """Return whether the user sees an action's changes under both keys of a renamed file."""
        of_type = changes.c.type == type_name
        keys = (changes.c.key == to_record(key) for key in (old, new))
        return all(self._visible_changes(number, of_type, has_key) for has_key in keys)

    def _rows(self, without_batches: set[str] | None = None) -> Iterator[sa.Row[Any]]:
        """Yield the actions' rows, read a page at a time. `without_batches` may grow meanwhile."""
        reader = self.log.reader
        subject = sa.func.coalesce(batch_items.c.batch, actions.c.id)
        own_summary = sa.select(summaries.c.summary).where(summaries.c.id == subject)
        summary = sa.null() if reader.lacks(summaries) else own_summary.scalar_subquery()
        query = sa.select(*_COLUMNS, summary.label("summary")).where(*self.conditions)
        query = query.outerjoin_from(actions, batch_items, batch_items.c.id == actions.c.id)
        query = query.order_by(actions.c.number.desc()).limit(_PAGE)
        rows = reader.rows(query)
        while rows:
            yield from rows
            rest = query.where(actions.c.number < rows[-1].number)
            if without_batches:
                rest = rest.where(sa.func.coalesce(batch_items.c.batch, "").not_in(without_batches))
            rows = reader.rows(rest) if len(rows) == _PAGE else []


def _with_types(entry: Entry, by_type: dict[str, Any]) -> Entry:
    """Return the entry with these numbers of changes of each kind, by type, and their totals."""
    counts: Counter[str] = sum(map(Counter, by_type.values()), Counter())
    return replace(entry, counts=dict(counts), types={x: dict(by_type[x]) for x in by_type})
