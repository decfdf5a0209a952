"""What a notification reports. It holds names and counts, and never a key or a property's value."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Literal, Self

from ontology.plan import Plan, files_in

EventKind = Literal["proposed", "applied", "rejected", "conflict"]


@dataclass(frozen=True)
class Event:
    """Something that a project's receivers may be told of."""

    # These fields are part of the storage format.
    kind: EventKind
    action: str
    id: str | None = None
    """The id of the action, proposal or batch. A sync has none, as it may make many actions."""
    user: str | None = None
    """Who submitted it, or None for the owner."""
    is_decision: bool = False
    """Whether a proposal was approved or rejected."""
    decided_by: str | None = None
    types: list[str] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)
    """The number of changes of each kind, or under "conflict", of new conflicts."""
    files: int = 0
    warnings: int = 0
    left_out: int = 0
    """The number of proposed changes that the approver left out. `counts` does not have them."""
    at: datetime = field(default_factory=lambda: datetime.now(UTC))

    @classmethod
    def of_plan(cls, kind: EventKind, plan: Plan, id: str | None, user: str | None) -> Self:
        """Return the event in which this plan was proposed, applied or rejected."""
        return cls(
            kind,
            plan.action,
            id,
            user,
            types=sorted({change.type for change in plan.changes}),
            counts=dict(Counter(change.kind for change in plan.changes)),
            files=len(files_in(plan.changes)),
            warnings=len(plan.warnings),
        )

    def decided(self, by: str | None, left_out: int = 0) -> Self:
        """Return the same event, as the decision of this user or, with None, of the owner."""
        return replace(self, is_decision=True, decided_by=by, left_out=left_out)


def combined(events: Sequence[Event]) -> Event:
    """Return one event for several of one kind, with their counts added up."""
    counts: Counter[str] = Counter()
    for event in events:
        counts.update(event.counts)
    return replace(
        max(events, key=lambda event: event.at),
        types=sorted({name for event in events for name in event.types}),
        counts=dict(counts),
        files=sum(event.files for event in events),
        warnings=sum(event.warnings for event in events),
        left_out=sum(event.left_out for event in events),
    )
