"""Plans and receipts: what an action would do, and what it did."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from pydantic import TypeAdapter

from ontology.edits import EditKind
from ontology.media import Media
from ontology.reads import Read
from ontology.schema.links import Link
from ontology.schema.model import Schema
from ontology.uploads import Upload

Values = dict[str, Any]
Status = Literal["applied", "proposed", "unchanged", "rejected", "incomplete"]
Target = tuple[str, Any]
"""An object's type and key."""
Names = Mapping[Target, Collection[str]]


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

    @property
    def target(self) -> Target:
        return self.type, self.key

    @property
    def far_end(self) -> Values:
        """A link's name, with the key at its other end. Empty for any other change."""
        return (self.after or self.before or {}) if self.is_link else {}

    def without(self, names: Collection[str]) -> "Change":
        """With None for these properties."""
        before, after = (
            values and {name: None if name in names else x for name, x in values.items()}
            for values in (self.before, self.after)
        )
        return replace(self, before=before, after=after) if names and not self.is_link else self


def files_in(changes: Iterable[Change]) -> list[Media]:
    """Those that the changes put on objects."""
    values = (value for change in changes for value in (change.after or {}).values())
    return [value for value in values if isinstance(value, Media)]


@dataclass(frozen=True)
class Passage:
    """A cell or a paragraph that changes. A side is None if it does not exist there."""

    address: str
    before: str | None
    after: str | None


@dataclass(frozen=True)
class FileDiff:
    """What changes inside one Office file. These fields are part of the storage format."""

    type: str
    key: Any
    property: str
    filename: str
    changes: list[Passage]
    """The first of them."""
    more_changes: int
    losses: list[str]
    derived_from: str | None = None
    """If the property held no file before, the rid of the one that this was compared with."""


file_diffs = TypeAdapter(list[FileDiff])


@dataclass(frozen=True)
class Plan:
    """Every change that an action would make, with defaults and cascades spelled out."""

    action: str
    changes: list[Change]
    warnings: list[str] = field(default_factory=list)
    output: str = ""
    parameters: Values = field(default_factory=dict)
    code: str | None = field(default=None, repr=False)
    diffs: list[FileDiff] = field(default_factory=list)
    reads: Sequence[Read] = field(default=(), repr=False, compare=False)
    version: object = field(default=None, repr=False, compare=False)
    """Of the database when they were read, if it has such a thing."""
    uploads: list[Upload] = field(default_factory=list, repr=False, compare=False)
    automatic: Names = field(default_factory=dict, repr=False, compare=False)
    """For a user's plan, the properties that a default or an `onupdate` has set."""
    concealed: Mapping[Target, tuple[Change, Change]] = field(
        default_factory=dict, repr=False, compare=False
    )
    """Each change that holds values hidden from the user: as it is shown, and whole."""

    def receipt(self, id: str | None, status: Status) -> "Receipt":
        return Receipt(
            id, status, self.action, self.changes, self.warnings, self.output, self.diffs
        )

    def revealed(self) -> "Plan":
        def whole(change: Change) -> Change:
            shown, unmasked = self.concealed.get(change.target, (None, change))
            return unmasked if change == shown else change

        return replace(self, changes=[*map(whole, self.changes)]) if self.concealed else self


@dataclass(frozen=True)
class Receipt:
    """The end of an action. `id` names its record or its proposal, and is None if it is unchanged.

    It is "rejected" only when an idempotency key brings back a proposal that has been.
    """

    id: str | None
    status: Status
    action: str
    changes: list[Change]
    warnings: list[str]
    output: str
    diffs: list[FileDiff] = field(default_factory=list)


@dataclass(frozen=True)
class BatchReceipt(Receipt):
    """It lists no changes, as there may be very many. It is "incomplete" if any object failed."""

    counts: dict[str, int] = field(default_factory=dict)
    """Of the objects that are applied, proposed, rejected, unchanged, failed or pending."""
    failures: dict[Any, str] = field(default_factory=dict)
    """Why, by each object's key."""


Pair = tuple[Any, Any]


def link_of(change: Change, schema: Schema) -> tuple[Link, Pair]:
    [(name, target_key)] = change.far_end.items()
    return schema.type_named(change.type).link_named(name), (change.key, target_key)
