"""Says why a waiting proposal can no longer be approved, and which later action caused that."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from itertools import zip_longest
from typing import TYPE_CHECKING

from ontology.errors import counted
from ontology.history.causes import cause_of, latest_change, renaming_in
from ontology.history.entries import Entry, LaterChange
from ontology.plan import Change, Target
from ontology.store.commit.conflicts import Conflicts, MovedObject
from ontology.store.planning.integrity import by_type
from ontology.store.read.reader import Reader
from ontology.store.records.change_json import undeclared_name_in

if TYPE_CHECKING:
    from ontology.history.log import Log

MOST_TOLD = 5


def why_stale(log: "Log", changes: Sequence[Change], proposed_at: datetime) -> str | None:
    """Describe the later changes to what a proposal writes, or return None if there are none."""
    return _as_text(changed_writes(log, changes, proposed_at))


def as_stale(entry: Entry, later: list[LaterChange], *, only_reads: bool = False) -> Entry:
    """Return the entry with these later changes. Without any, it is not stale."""
    if not later:
        return entry
    return replace(entry, stale=_as_text(later), later_changes=later, only_reads_changed=only_reads)


def changed_writes(log: "Log", changes: Sequence[Change], since: datetime) -> list[LaterChange]:
    """Return the first few later changes to what a proposal writes, and a count of the others."""
    reader = log.reader
    if any(undeclared_name_in(each, reader.schema) for each in changes):
        return [LaterChange("A type or property that it changes is no longer declared")]
    moved = moved_objects(changes, reader)
    told = {each.what: each for each in (_with_cause(x, log, since) for x in moved[:MOST_TOLD])}
    if more := len(moved[MOST_TOLD:]):
        return [*told.values(), LaterChange(f"And {counted(more, 'more change')}")]
    return [*told.values()]


def moved_objects(changes: Sequence[Change], reader: Reader) -> list[MovedObject]:
    """Return each way in which an object is no longer as the changes expect."""
    return [each for some in _without_repeats(changes) for each in _moved(some, reader)]


def _without_repeats(changes: Sequence[Change]) -> list[list[Change]]:
    """Divide the changes to objects into lists that each have an object only once.

    The parts of a batch may change the same object, and expect different values of it.
    """
    expected: dict[Target, list[Change]] = defaultdict(list)
    for change in (each for each in changes if not each.is_link):
        if all(change.before != each.before for each in expected[change.target]):
            expected[change.target].append(change)
    return [[each for each in some if each] for some in zip_longest(*expected.values())]


def _moved(changes: Sequence[Change], reader: Reader) -> list[MovedObject]:
    absent = _absent(changes, reader)
    targets = {each.target for each in absent}
    present = [each for each in changes if each.target not in targets]
    return [*absent, *Conflicts(reader, reader).moved_objects(present)]


def _absent(changes: Sequence[Change], reader: Reader) -> list[MovedObject]:
    """Return the objects that were deleted. One that is now hidden from the user looks the same."""
    absent = []
    for type_schema, by_key in by_type(changes, reader).items():
        keys = [key for key, change in by_key.items() if change.before is not None]
        existing = reader.existing(type_schema, keys)
        absent += [
            MovedObject((type_schema.name, key), f"{type_schema.label(key)} was deleted")
            for key in keys
            if key not in existing
        ]
    return absent


def _with_cause(moved: MovedObject, log: "Log", since: datetime) -> LaterChange:
    """Return what has become of an object, with the action behind it if the user sees that."""
    later = latest_change(log, moved.target, moved.names) if log.names_causes else None
    if later is None or later.at < since:
        return LaterChange(moved.what)
    what = moved.what
    if renaming := renaming_in(later, moved.target):
        type_name, key = moved.target
        what = f"{log.reader.schema.types[type_name].label(key)} was {renaming}"
    return LaterChange(what, later.abridged())


def _as_text(later: Sequence[LaterChange]) -> str | None:
    sentences = [
        f"{each.what}, by {cause_of(each.cause)}, at {each.cause.at:%Y-%m-%d %H:%M} UTC."
        if each.cause
        else f"{each.what}."
        for each in later
    ]
    return " ".join(sentences) or None
