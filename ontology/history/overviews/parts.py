"""The parts of a stored overview, and how they are made from an entry that was read in full."""

import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import sqlalchemy as sa
from pydantic import TypeAdapter, ValidationError

from ontology.edits import EditKind
from ontology.history.entries import Entry, head_among
from ontology.history.overviews.footprints import Footprint
from ontology.history.stale_reads import repeatable_reads
from ontology.history.staleness import moved_objects
from ontology.history.stored_entries import StoredEntry
from ontology.plan import Change, Target, Values
from ontology.reads import Read
from ontology.store.db.tables import actions
from ontology.store.read.reader import Reader
from ontology.store.records.change_json import change_fields
from ontology.store.records.overviews import OverviewPart, OverviewRecord, overview_part
from ontology.store.records.proposals import Approvers
from ontology.values import to_record, to_wire

MOST_SOURCES = 20
_MOST_WARNINGS = 100
_LONGEST_OUTPUT = 50_000

Objects = dict[str, dict[str, list[int]]]
"""The positions of each object's changes in `Rest`, by its type and then its key as JSON."""


@dataclass(frozen=True)
class Waiting:
    """What it takes to tell whether an entry that waits is stale."""

    since: datetime
    reads: list[Read]
    latest_action: int
    """The number of the history's last action, when the overview was made."""
    moved: list[tuple[str, str]]
    """The type and key of each object that had changed by then."""


@dataclass(frozen=True)
class Facts:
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
    others_after: int | None
    """A number in the history that all other actions since its first come after, if it has one."""
    waiting: Waiting | None
    checksums: dict[OverviewPart, int]
    """Those of the other parts."""


@dataclass(frozen=True)
class Rest:
    """All of an entry's changes, warnings and output, which are quicker to load than its parts."""

    changes: list[tuple[EditKind, str, Any, Values | None, Values | None]]
    warnings: list[str]
    output: str


_facts = TypeAdapter(Facts)


def stored_facts(reader: Reader, id: str) -> Facts | None:
    """Return an overview's facts, whatever the grants, or None if none can be read."""
    try:
        return _facts.validate_json(overview_part(reader, id, "facts") or "")
    except ValidationError:
        return None


def intact_part(reader: Reader, id: str, facts: Facts, name: OverviewPart) -> str | None:
    """Return a part of an overview, or None if it is not the one that was stored with the facts."""
    text = overview_part(reader, id, name)
    return text if text and zlib.crc32(text.encode()) == facts.checksums.get(name) else None


def has_overview(reader: Reader, id: str) -> bool:
    """Return whether an entry has an overview that is neither outdated nor damaged."""
    facts = stored_facts(reader, id)
    return facts is not None and all(intact_part(reader, id, facts, x) for x in facts.checksums)


def overview_record(
    reader: Reader, entry: Entry, parts: Sequence[StoredEntry], review: str
) -> OverviewRecord:
    """Return the overview of an entry as the owner sees it, given its stored parts and review."""
    changes = [change for each in parts for change in each.plan.changes]
    shown = [change_fields(each) for each in entry.changes]
    others: dict[OverviewPart, str] = {
        "review": review,
        "objects": to_wire(_objects(changes, entry.changes)).decode(),
        "rest": to_wire(Rest(shown, entry.warnings or [], entry.output or "")).decode(),
    }
    checksums = {name: zlib.crc32(text.encode()) for name, text in others.items()}
    facts = _facts_of(reader, entry, parts, checksums)
    return OverviewRecord(to_wire(facts).decode(), *others.values())


def _facts_of(
    reader: Reader, entry: Entry, parts: Sequence[StoredEntry], checksums: dict[OverviewPart, int]
) -> Facts:
    shown = [each for each in parts if each.head.status == entry.status]
    heads = [each.head for each in shown]
    changes = (change for each in parts for change in each.plan.changes)
    # The review of a refreshed proposal says how its changes differ from these.
    replaced = (each.old for each in entry.differences or () if each.old and each.new)
    sources = dict.fromkeys(each.derived_from for each in entry.diffs or ())
    return Facts(
        first=head_among(heads).id,
        batch=entry.batch,
        counts=entry.counts,
        types=entry.types,
        file_count=entry.file_count,
        warning_count=entry.warning_count,
        warnings=(entry.warnings or [])[:_MOST_WARNINGS],
        parameters=entry.parameters,
        code=entry.code,
        output=_shortened(entry.output or ""),
        approvers=[json.loads(x) for x in sorted({json.dumps(each.approvers) for each in heads})],
        footprint=Footprint.of([*changes, *replaced]),
        sources=[*filter(None, sources)][: MOST_SOURCES + 1],
        others_after=_others_after([each.number for each in parts if each.number is not None]),
        waiting=_waiting(reader, entry, shown) if entry.status == "proposed" else None,
        checksums=checksums,
    )


def _waiting(reader: Reader, entry: Entry, parts: Sequence[StoredEntry]) -> Waiting:
    return Waiting(
        since=min(each.head.at for each in parts),
        reads=repeatable_reads(read for each in parts for read in each.plan.reads),
        latest_action=reader.rows(sa.select(sa.func.max(actions.c.number)))[0][0] or 0,
        moved=sorted({_as_stored(each.target) for each in moved_objects(entry.changes, reader)}),
    )


def _others_after(numbers: list[int]) -> int | None:
    """Return the last of these numbers if no other action can lie among them, or else the first."""
    if not numbers:
        return None
    first, last = min(numbers), max(numbers)
    return last if last - first + 1 == len(numbers) else first


def _objects(changes: Sequence[Change], shown: Sequence[Change]) -> Objects:
    """Return the objects of all the parts' changes, each with its positions among those shown."""
    positions: dict[Target, list[int]] = {each.target: [] for each in changes}
    for position, change in enumerate(shown):
        positions[change.target].append(position)
    objects: Objects = {}
    for target, own in positions.items():
        type_name, key = _as_stored(target)
        objects.setdefault(type_name, {})[key] = own
    return objects


def _as_stored(target: Target) -> tuple[str, str]:
    """Return an object's type and key as the history stores them."""
    type_name, key = target
    return type_name, to_record(key)


def _shortened(output: str) -> str:
    if len(output) <= _LONGEST_OUTPUT:
        return output
    return f"{output[:_LONGEST_OUTPUT]}\n… (The tab of all changes has the rest.)"
