"""Shows a large entry from its stored overview, to a user who is sure to see all of it."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Self

from pydantic_core import from_json

from ontology.errors import counted
from ontology.history.diffs import is_held
from ontology.history.entries import Entry, LaterChange, without_details
from ontology.history.overviews.footprints import changed_after
from ontology.history.overviews.parts import (
    MOST_SOURCES,
    Facts,
    Objects,
    Rest,
    Waiting,
    intact_part,
    stored_facts,
)
from ontology.history.refreshes import with_predecessor
from ontology.history.stale_reads import changed_reads
from ontology.history.staleness import as_stale, changed_writes
from ontology.history.stored_entries import stored_head
from ontology.history.viewer import Viewer
from ontology.media import Media
from ontology.notices import without_file_names
from ontology.plan import Change, Target
from ontology.store.records.change_json import change_from
from ontology.store.records.overviews import OverviewPart

if TYPE_CHECKING:
    from ontology.history.log import Log

_MOST_COMPARED = 200
_SAMPLE_SIZE = 5


class UnusableOverview(Exception):
    """A part of an overview is damaged, or has been dropped since the overview was found."""


@dataclass(frozen=True)
class StoredOverview:
    """The overview of one action, proposal or batch, read by one user."""

    id: str
    viewer: Viewer
    facts: Facts

    @classmethod
    def find(cls, id: str, viewer: Viewer) -> Self | None:
        """Return the overview, or None if there is none or the user may not see all of it."""
        if (facts := stored_facts(viewer.reader, id)) is None:
            return None
        overview = cls(id, viewer, facts)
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

    def completed(self, entry: Entry) -> Entry:
        """Return the entry with all its changes, warnings and output, but still with no diffs."""
        rest = self._rest
        if entry.differences is None:
            entry = with_predecessor(entry, self.viewer.reader)
        entry = replace(entry, changes=[change_from(*x, self.viewer.reader) for x in rest.changes])
        if entry.parameters is None:
            return entry
        is_own = self.viewer.is_submitter_or_owner(entry)
        warnings = rest.warnings if is_own else without_file_names(rest.warnings)
        return replace(entry, warnings=warnings, output=rest.output)

    def review(self) -> str:
        """Return the review that was stored with it. It quotes the diffs."""
        return self._part("review")

    def targets(self) -> Iterator[Target]:
        """Yield the type and key of each changed object, with the key as JSON data."""
        for type_name, keys in self._objects.items():
            yield from ((type_name, json.loads(key)) for key, shown in keys.items() if shown)

    def with_staleness(self, log: "Log", entry: Entry) -> Entry:
        """Return a waiting entry with what later actions have changed of its data.

        It does not know what other programs have written.
        """
        if (waiting := self.facts.waiting) is None:
            return entry
        if later := self._changed_writes(log, waiting):
            return as_stale(entry, later)
        later = changed_reads(log, waiting.reads, entry.user, waiting.since)
        return as_stale(entry, later, only_reads=True)

    def _changed_writes(self, log: "Log", waiting: Waiting) -> list[LaterChange]:
        suspects = self._suspects(waiting)
        if len(suspects) > _MOST_COMPARED:
            sample, others = suspects[:_SAMPLE_SIZE], suspects[_SAMPLE_SIZE:]
            if later := changed_writes(log, self._changes_to(sample), waiting.since):
                more = LaterChange(f"{counted(len(others), 'more object')} may have changed")
                return [*later, more]
        return changed_writes(log, self._changes_to(suspects), waiting.since)

    def _is_visible(self) -> bool:
        reader, facts = self.viewer.reader, self.facts
        if not facts.footprint.is_declared(reader.schema):
            return False
        return reader.access.user is None or (
            facts.footprint.is_visible(reader, lambda: self._objects, facts.others_after)
            and len(facts.sources) <= MOST_SOURCES
            and all(is_held(reader, Media.parse(rid, reader)) for rid in facts.sources)
        )

    def _suspects(self, waiting: Waiting) -> list[tuple[str, str]]:
        """Return the type and key of each object of the entry's that may have changed."""
        properties = self.facts.footprint.properties
        changed = changed_after(self.viewer.reader, waiting.latest_action, properties)
        for type_name, key in waiting.moved:
            changed[type_name].add(key)
        if not changed:
            return []
        own = self._objects.items()
        return [(name, key) for name, keys in own for key in keys if key in changed[name]]

    def _changes_to(self, objects: Sequence[tuple[str, str]]) -> list[Change]:
        positions = (each for name, key in objects for each in self._objects[name][key])
        return [change_from(*self._rest.changes[each], self.viewer.reader) for each in positions]

    @cached_property
    def _objects(self) -> Objects:
        objects: Objects = from_json(self._part("objects"))
        return objects

    @cached_property
    def _rest(self) -> Rest:
        return Rest(**from_json(self._part("rest")))

    def _part(self, name: OverviewPart) -> str:
        if (text := intact_part(self.viewer.reader, self.id, self.facts, name)) is None:
            raise UnusableOverview(self.id)
        return text
