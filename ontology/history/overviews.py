"""Shows a large entry from its stored overview, to a user who is sure to see all of it."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Self

import sqlalchemy as sa
from pydantic import TypeAdapter
from pydantic_core import from_json

from ontology.errors import counted
from ontology.history.diffs import is_held
from ontology.history.entries import Entry, LaterChange, without_details
from ontology.history.footprints import Footprint, changed_after
from ontology.history.staleness import changed_writes, moved_objects
from ontology.history.stored_entries import StoredEntry, stored_head
from ontology.history.viewer import Viewer
from ontology.media import Media
from ontology.notices import without_file_names
from ontology.plan import Change, Target, Values
from ontology.store.db.tables import actions
from ontology.store.read.reader import Reader
from ontology.store.records.change_json import change_from
from ontology.store.records.overviews import OverviewRecord, overview_part
from ontology.store.records.proposals import Approvers
from ontology.values import to_record, to_wire

if TYPE_CHECKING:
    from ontology.history.log import Log

_MOST_WARNINGS = 100
_LONGEST_OUTPUT = 50_000
_MOST_SOURCES = 20
_MOST_COMPARED = 200
_SAMPLE_SIZE = 5


@dataclass(frozen=True)
class _Facts:
    """What the owner sees of an entry besides its changes, and what decides who else sees that."""

    first: str
    """The id of the action or proposal whose head stands for the entry's."""
    batch: str | None
    counts: dict[str, int]
    types: dict[str, dict[str, int]]
    file_count: int
    warning_count: int
    warnings: list[str]
    parameters: Values | None
    code: str | None
    output: str
    approvers: list[Approvers]
    """The different approvers of its parts."""
    footprint: Footprint
    sources: list[str]
    """The rids of other objects' files that its diffs quote. A long list is cut."""
    earliest_action: int | None
    """The lowest number among its applied parts."""
    latest_action: int
    """The number of the history's last action, when the overview was made."""
    moved: list[tuple[str, str]]
    """The type and key of each object that had changed by then, if the entry waits."""


_facts = TypeAdapter(_Facts)


def overview_record(
    reader: Reader, entry: Entry, parts: Sequence[StoredEntry], review: str
) -> OverviewRecord:
    """Return the overview of an entry as the owner sees it, given its stored parts and review."""
    shown = [each.head for each in parts if each.head.status == entry.status]
    changes = [change for each in parts for change in each.plan.changes]
    expected = entry.changes if entry.status == "proposed" else []
    sources = dict.fromkeys(each.derived_from for each in entry.diffs or ())
    facts = _Facts(
        shown[0].id,
        entry.batch,
        entry.counts,
        entry.types,
        entry.file_count,
        entry.warning_count,
        (entry.warnings or [])[:_MOST_WARNINGS],
        entry.parameters,
        entry.code,
        _shortened(entry.output or ""),
        approvers=[json.loads(x) for x in sorted({json.dumps(each.approvers) for each in shown})],
        footprint=Footprint.of(changes),
        sources=[*filter(None, sources)][: _MOST_SOURCES + 1],
        earliest_action=min((x.number for x in parts if x.number is not None), default=None),
        latest_action=reader.rows(sa.select(sa.func.max(actions.c.number)))[0][0] or 0,
        moved=sorted({_as_stored(each.target) for each in moved_objects(expected, reader)}),
    )
    return OverviewRecord(to_wire(facts).decode(), _objects_json(changes, expected), review)


@dataclass(frozen=True)
class StoredOverview:
    """The overview of one action, proposal or batch, read by one user."""

    id: str
    viewer: Viewer
    facts: _Facts

    @classmethod
    def find(cls, id: str, viewer: Viewer) -> Self | None:
        """Return the overview, or None if there is none or the user may not see all of it."""
        if (text := overview_part(viewer.reader, id, "facts")) is None:
            return None
        overview = cls(id, viewer, _facts.validate_json(text))
        return overview if overview._is_visible() else None

    def entry(self) -> Entry | None:
        """Return the entry with no changes and no diffs, and only its first warnings."""
        facts = self.facts
        if (head := stored_head(self.viewer.reader, facts.first)) is None:
            return None
        entry = replace(
            head,
            id=self.id,
            batch=facts.batch,
            counts=facts.counts,
            types=facts.types,
            file_count=facts.file_count,
            warning_count=facts.warning_count,
            warnings=facts.warnings,
            parameters=facts.parameters,
            code=facts.code,
            output=facts.output,
            diffs=[],
        )
        if self.viewer.is_submitter_or_owner(entry):
            return entry
        if all(self.viewer.is_approver(entry.action, each) for each in facts.approvers):
            return replace(entry, warnings=without_file_names(facts.warnings))
        return without_details(entry)

    def review(self) -> str | None:
        """Return the review that was stored with it. It quotes the diffs."""
        return overview_part(self.viewer.reader, self.id, "review")

    def targets(self) -> Iterator[Target]:
        """Yield the type and key of each changed object, with the key as JSON data."""
        for type_name, keys in self._objects.items():
            yield from ((type_name, json.loads(key)) for key in keys)

    def changed_writes(self, log: "Log", entry: Entry) -> list[LaterChange]:
        """Return the later changes to what it writes, as far as the history knows of them.

        That leaves out what other programs have written, and what its code only read.
        """
        suspects = self._suspects()
        if len(suspects) > _MOST_COMPARED:
            sample, others = suspects[:_SAMPLE_SIZE], suspects[_SAMPLE_SIZE:]
            if later := changed_writes(log, self._changes_to(sample), entry.at):
                more = LaterChange(f"{counted(len(others), 'more object')} may have changed")
                return [*later, more]
        return changed_writes(log, self._changes_to(suspects), entry.at)

    def _is_visible(self) -> bool:
        reader, facts = self.viewer.reader, self.facts
        if not facts.footprint.is_declared(reader.schema):
            return False
        return reader.access.user is None or (
            facts.footprint.is_visible(reader, lambda: self._objects, facts.earliest_action)
            and len(facts.sources) <= _MOST_SOURCES
            and all(is_held(reader, Media.parse(rid, reader)) for rid in facts.sources)
        )

    def _suspects(self) -> list[tuple[str, str]]:
        """Return the type and key of each object of the entry's that may have changed."""
        properties = self.facts.footprint.properties
        changed = changed_after(self.viewer.reader, self.facts.latest_action, properties)
        for type_name, key in self.facts.moved:
            changed[type_name].add(key)
        if not changed:
            return []
        own = self._objects.items()
        return [(name, key) for name, keys in own for key in keys if key in changed[name]]

    def _changes_to(self, objects: Sequence[tuple[str, str]]) -> list[Change]:
        return [
            change_from(kind, name, json.loads(key), before, after, self.viewer.reader)
            for name, key in objects
            for kind, before, after in json.loads(self._objects[name][key])
        ]

    @cached_property
    def _objects(self) -> dict[str, dict[str, str]]:
        """The waiting changes to each object, as JSON, by its type and its key as JSON."""
        return from_json(overview_part(self.viewer.reader, self.id, "objects") or "{}")  # type: ignore[no-any-return]


def _objects_json(changes: Sequence[Change], waiting: Sequence[Change]) -> str:
    """Return the JSON of `_objects`. Each object's changes stay text, so that few need parsing."""
    own: dict[tuple[str, str], list[object]] = {_as_stored(each.target): [] for each in changes}
    for change in waiting:
        if not change.is_link:
            own[_as_stored(change.target)].append((change.kind, change.before, change.after))
    objects: dict[str, dict[str, str]] = defaultdict(dict)
    for (type_name, key), each in own.items():
        objects[type_name][key] = to_wire(each).decode()
    return to_wire(objects).decode()


def _as_stored(target: Target) -> tuple[str, str]:
    """Return an object's type and key as the history stores them."""
    type_name, key = target
    return type_name, to_record(key)


def _shortened(output: str) -> str:
    if len(output) <= _LONGEST_OUTPUT:
        return output
    return f"{output[:_LONGEST_OUTPUT]}\n… (The tab of all changes has the rest.)"
