"""Refuses a change to a value that is no longer the one which a person was shown."""

import hashlib
from collections.abc import Mapping

from ontology.errors import Refused, listing
from ontology.plan import Plan, Values
from ontology.values import to_record

Seen = Mapping[str, str]
"""The `version_of` the value that a person saw, for each of one object's properties."""


class Outdated(Refused):
    """A change would replace values that have changed since the person saw them."""

    def __init__(self, newer: Values) -> None:
        super().__init__(f"Someone has changed {listing([*newer])} meanwhile. Nothing was changed.")
        self.newer = newer
        """The values as they are now, by property."""


def version_of(value: object) -> str:
    """Return a short text that is equal only for equal values of a property."""
    return hashlib.sha256(to_record(value).encode()).hexdigest()[:32]


def check_seen(plan: Plan, seen: Seen) -> None:
    """Raise `Outdated` if a plan that edits one object replaces a value other than the one seen.

    This leaves no race, since a commit checks that the values which its plan replaces are there.
    """
    newer = {
        name: value
        for change in plan.changes
        for name, value in (change.before or {}).items()
        if name in seen and seen[name] != version_of(value)
    }
    if newer:
        raise Outdated(newer)
