"""Identifies what a change is about, which is one object or one link, and names it in messages."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

from ontology.errors import brief, listing
from ontology.media import Media
from ontology.plan import Change, Target, link_of
from ontology.schema.model import Schema
from ontology.values import NewKey, as_text

Subject = tuple[Any, ...]
"""An object's type and key. For a link, its name and the key at its other end follow."""

_MOST_VALUES = 4
_MOST_LEFT_OUT = 100


def subject_of(change: Change) -> Subject:
    """Return what the change is about. No two changes of one plan have the same subject."""
    return (*change.target, *change.far_end, *change.far_end.values())


def objects_in(change: Change, schema: Schema) -> set[Target]:
    """Return the changed object, or the objects at both ends of a changed link."""
    if not change.is_link:
        return {change.target}
    link, (_, far_key) = link_of(change, schema)
    return {change.target, (link.target.name, far_key)}


def label_of(change: Change) -> str:
    """Return how a message names a change's subject. An object with no key yet shows its values."""
    label = f"{change.type} {_shown(change.key)}"
    if change.is_link:
        [(name, far_key)] = change.far_end.items()
        return f"the link {name} from {label} to {_shown(far_key)}"
    if not isinstance(change.key, NewKey):
        return label
    given = ((name, x) for name, x in (change.after or {}).items() if x not in (None, change.key))
    values = ", ".join(f"{name}={_shown(x)}" for name, x in islice(given, _MOST_VALUES))
    return f"a new {change.type} ({values})"


def labels_of(changes: Iterable[Change], most: int = 10) -> str:
    """Name the subjects of the first few changes, and count the rest."""
    return listing([label_of(each) for each in changes], most)


def left_out_note(changes: Sequence[Change], reason: str | None) -> str:
    """Return the sentence that tells a submitter what was left out, and why."""
    what = labels_of(changes, _MOST_LEFT_OUT) or "changes that you may not see"
    note = f"Left out by the approver, and not applied: {what}."
    return f"{note} The reason: {reason}" if reason else note


def _shown(value: object) -> str:
    if isinstance(value, Media):
        return brief(value.file.filename)
    return brief(value) if isinstance(value, str | NewKey | list | dict) else as_text(value)
