"""Plans and receipts: what an action would do, and what it did."""

from dataclasses import dataclass, field
from typing import Any, Literal

from ontology.edits import EditKind
from ontology.store.uploads import Upload

Values = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Change:
    """What happens to one object.

    An edit holds only the properties that change. A create has no `before` and a delete no
    `after`; their other side holds every property. A link holds in `after`, and an unlink in
    `before`, the name of a many-to-many link and the key of the object at its other end.
    """

    kind: EditKind
    type: str
    key: Any
    before: Values | None
    after: Values | None

    @property
    def is_link(self) -> bool:
        return self.kind in ("link", "unlink")


@dataclass(frozen=True)
class Plan:
    """Every change that an action would make, with defaults and cascades spelled out."""

    action: str
    changes: list[Change]
    warnings: list[str] = field(default_factory=list)
    output: str = ""
    parameters: Values = field(default_factory=dict)
    uploads: list[Upload] = field(default_factory=list, repr=False, compare=False)


@dataclass(frozen=True)
class Receipt:
    """The end of an action. `id` names its record in the history, and is None if it has none."""

    id: str | None
    status: Literal["applied", "unchanged"]
    action: str
    changes: list[Change]
    warnings: list[str]
    output: str
