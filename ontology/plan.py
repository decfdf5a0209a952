"""Plans and receipts: what an action would do, and what it did."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from pydantic import TypeAdapter

from ontology.edits import EditKind
from ontology.file_warnings import file_warnings
from ontology.media import Media
from ontology.reads import Read
from ontology.schema.links import Link
from ontology.schema.model import Schema
from ontology.uploads import Upload
from ontology.values import NewKey, as_text

Values = dict[str, Any]
Status = Literal["applied", "proposed", "unchanged", "rejected", "incomplete"]
DifferenceKind = Literal["added", "dropped", "values", "file", "overwrites"]
Target = tuple[str, Any]
"""An object's type and key."""
Names = Mapping[Target, Collection[str]]
"""A set of property names for each object."""
Pair = tuple[Any, Any]
"""The keys at the two ends of a many-to-many link."""


@dataclass(frozen=True, slots=True)
class Change:
    """What happens to one object, or to one many-to-many link.

    An edit holds only the properties that change. A create has no `before` and a delete no
    `after`; their other side holds every property. A link holds in `after`, and an unlink in
    `before`, the name of the link and the key of the object at its other end.
    """

    kind: EditKind
    """One of "create", "edit", "delete", "link" and "unlink"."""
    type: str
    """The name of the object's type."""
    key: Any
    """The object's primary key. In a plan, a key that is yet to be generated is a placeholder."""
    before: Values | None
    """The old values, by property."""
    after: Values | None
    """The new values, by property."""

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
        """Return the change with None for the values of these properties."""
        if not names or self.is_link:
            return self
        return replace(self, before=_blanked(self.before, names), after=_blanked(self.after, names))


def _blanked(values: Values | None, names: Collection[str]) -> Values | None:
    if values is None:
        return None
    return {name: None if name in names else value for name, value in values.items()}


def files_among(values: Values | None) -> dict[str, Media]:
    """Return the files on one side of a change, by the property's name."""
    return {name: each for name, each in (values or {}).items() if isinstance(each, Media)}


def files_in(changes: Iterable[Change]) -> list[Media]:
    """Return the files that the changes put on objects."""
    return [file for change in changes for file in files_among(change.after).values()]


@dataclass(frozen=True)
class Difference:
    """One way in which a refreshed proposal differs from the one that it replaces."""

    kind: DifferenceKind
    """It is "added" or "dropped" if only the new or the old proposal has the change, "values" if it
    sets other values, "file" if it makes other changes to a file, and "overwrites" if it sets the
    same values in place of ones that have changed."""
    old: Change | None
    """The old proposal's change to the object or link."""
    new: Change | None
    """The new proposal's change to it."""
    properties: list[str]
    """The properties in which the two changes differ."""


EASILY_MISSED_KINDS = ("visibility", "setting", "other")
"""The kinds of change that a shortened list keeps, since reading the file would not show them."""


@dataclass(frozen=True)
class Passage:
    """One change inside a file, such as to a cell, a paragraph, a format or a setting."""

    address: str
    """Where it is in the file."""
    before: str | None
    """What was there, or None if there was nothing."""
    after: str | None
    """What is there now, or None if there is nothing."""
    # The rest are left out of comparisons, so a passage equals one that is made without them.
    kind: str = field(default="text", compare=False)
    """One of "text", "value", "formula", "result", "format", "structure", "visibility",
    "setting" and "other"."""
    is_cut: bool = field(default=False, compare=False)
    """Whether `before` or `after` is only a part of a long text."""
    label: str | None = field(default=None, compare=False)
    """The defined name of the cells, or else the text that labels them, as in "Revenue, 2027"."""
    displayed: tuple[str, str] | None = field(default=None, compare=False)
    """For a result, percentage or formula, `before` and `after` as a reviewer is shown them."""
    calculated_by: Literal["ontofn"] | None = field(default=None, compare=False)
    """It is "ontofn" for a result that ontofn calculated, and Excel has not."""
    follows: str | None = field(default=None, compare=False)
    """For the first of some inserted paragraphs, what it comes after: a quotation, or "a table"."""


@dataclass(frozen=True)
class FileProblem:
    """Something that is wrong in a stored file, and was not wrong in the file that it came from."""

    address: str
    """Where it is in the file."""
    message: str
    """What is wrong, and how to mend it."""
    severity: Literal["damage", "warning"]
    """It is "damage" if Office would refuse the file or offer to repair it, or else "warning"."""
    by_code: bool = False
    """Whether it is damage that the action's code made. A plan with such damage is refused."""


@dataclass(frozen=True)
class FileDiff:
    """What changes inside one file, and what a reviewer should know about it."""

    # These fields, and those of `Passage` and `FileProblem`, are part of the storage format. A new
    # field needs a default, which the diffs that are already stored will get.
    type: str
    """The type of the object that holds the file."""
    key: Any
    """That object's primary key."""
    property: str
    """The media property that holds the file."""
    filename: str
    """The new file's name."""
    changes: list[Passage]
    """The first 200 changes. If the comparison failed, it holds one change that says so."""
    more_changes: int
    """How many more changes there are. `Project.file_changes` lists them all."""
    losses: list[str]
    """What the old file has and the new one lacks, such as a chart."""
    derived_from: str | None = None
    """The rid of the file that this one was compared with, unless that is the one it replaces."""
    warnings: list[str] = field(default_factory=list)
    """What a reader of the new file would not notice, such as text that became hidden."""
    problems: list[FileProblem] = field(default_factory=list)
    """What is wrong in the new file and was not wrong before, with any damage first."""
    fingerprint: str | None = None
    """A digest of all the changes, losses, warnings and problems, whole and without addresses.

    Two files with the same fingerprint change in the same way, though the results that ontofn
    calculated for them may differ. It is None in a diff that an earlier version stored, which
    covers only text and cells.
    """
    is_new: bool = False
    """Whether there was no earlier file to compare with, so that this one was only checked."""
    failure: str | None = None
    """Why the file could not be compared or checked, as a sentence, or None if it could."""
    loss_advice: str | None = None
    """How the code could keep what is in `losses`."""
    later_changes: list[Passage] = field(default_factory=list)
    """Of the `more_changes`, up to 50 each of the kinds "visibility", "setting" and "other", and
    of the results that were calculated, stored and cleared. It also has those in `odd_changes`,
    and the first example of each edit that is not among the `changes`, if there are few."""
    notes: list[str] = field(default_factory=list)
    """What a repair restored, and what the action's code says that the helpers noted."""
    is_loss_allowed: bool = False
    """Whether `on_loss = "repair"` lets the `losses` pass, as they are meant or destroy nothing."""
    more_checked: int = 0
    """How many of the `more_changes` were searched for odd ones."""
    odd_changes: dict[str, str] = field(default_factory=dict)
    """Why some of the `more_changes` are unlike the rest of the file's, by their addresses."""

    def reference(self) -> str:
        """Return the text that names this file in a request for all of its changes."""
        return file_reference(self.type, self.key, self.property)

    def is_complete(self) -> bool:
        """Return whether `changes` holds every change, each with its whole text."""
        return not self.more_changes and not any(each.is_cut for each in self.changes)


file_diffs = TypeAdapter(list[FileDiff])


def file_reference(type_name: str, key: Any, name: str) -> str:
    """Return the text that names an object's media property, such as "Contract/c-1/file"."""
    is_placeholder = isinstance(key, NewKey | dict)
    return f"{type_name}/{'new' if is_placeholder else as_text(key)}/{name}"


@dataclass(frozen=True)
class FileChanges:
    """One page of the changes inside a file."""

    file: str
    """The type, key and property that hold the file, as in "Contract/c-1/file"."""
    changes: list[Passage]
    """The changes on this page, each with its whole text."""
    offset: int
    """How many changes come before this page."""
    total: int
    """How many changes the file has."""

    @property
    def next_offset(self) -> int | None:
        """The offset of the next page, or None if this is the last."""
        end = self.offset + len(self.changes)
        return end if end < self.total else None


@dataclass(frozen=True)
class Plan:
    """Every change that an action would make, with defaults and cascades spelled out."""

    action: str
    """The action's name."""
    changes: list[Change]
    """What would happen to each object and link."""
    warnings: list[str] = field(default_factory=list)
    """What a reviewer should check."""
    output: str = ""
    """What the code printed."""
    parameters: Values = field(default_factory=dict)
    """The action's parameters, as JSON data."""
    code: str | None = field(default=None, repr=False)
    """The code that ran."""
    diffs: list[FileDiff] = field(default_factory=list)
    """What would change inside each file."""
    reads: Sequence[Read] = field(default=(), repr=False, compare=False)
    """The queries that the code made, for the commit to check."""
    version: object = field(default=None, repr=False, compare=False)
    """The database's version when the queries were made, if the database has versions."""
    uploads: list[Upload] = field(default_factory=list, repr=False, compare=False)
    """The new files that the commit must store."""
    automatic: Names = field(default_factory=dict, repr=False, compare=False)
    """For a user's plan, the properties that a default or an `onupdate` has set."""
    concealed: Mapping[Target, tuple[Change, Change]] = field(
        default_factory=dict, repr=False, compare=False
    )
    """For each change with values hidden from the user: the change as shown, and the whole one."""
    has_outdated_diffs: bool = field(default=False, repr=False, compare=False)
    """Whether it is a proposal of an earlier version, which did not compare files in full."""
    calls: Sequence[str] | None = field(default=(), repr=False, compare=False)
    """The exact parameters of each call, as JSON. None in a proposal of an earlier version."""
    given_files: Sequence[Upload] = field(default=(), repr=False, compare=False)
    """The uploads among those parameters. A proposal keeps them, so that it can be refreshed."""

    @classmethod
    def joined(cls, action: str, plans: Iterable["Plan"]) -> "Plan":
        """Return several plans as one, to show a batch. It is not for a commit."""
        whole = cls(action, [])
        diffs = []
        for plan in plans:
            whole.changes.extend(plan.changes)
            whole.warnings.extend(plan.own_warnings())
            whole.uploads.extend(plan.uploads)
            diffs += plan.diffs
        return whole.with_diffs(diffs)

    def with_diffs(self, diffs: list[FileDiff]) -> "Plan":
        """Return the plan with these diffs, and with their warnings in place of the old diffs'."""
        return replace(self, diffs=diffs, warnings=[*file_warnings(diffs), *self.own_warnings()])

    def own_warnings(self) -> list[str]:
        """Return the warnings that do not come from the diffs. Only these are stored."""
        of_files = set(file_warnings(self.diffs))
        return [each for each in self.warnings if each not in of_files]

    def receipt(self, id: str | None, status: Status) -> "Receipt":
        return Receipt(
            id, status, self.action, self.changes, self.warnings, self.output, self.diffs
        )

    def revealed(self) -> "Plan":
        """Return the plan with its hidden values put back. A change that was altered gets none."""
        if not self.concealed:
            return self

        def unmasked(change: Change) -> Change:
            masked, whole = self.concealed.get(change.target, (None, change))
            return whole if change == masked else change

        return replace(self, changes=[unmasked(change) for change in self.changes])


@dataclass(frozen=True)
class Receipt:
    """What came of submitting an action."""

    id: str | None
    """The id of its entry in the history or of its proposal, or None if nothing changed."""
    status: Status
    """One of "applied", "proposed" and "unchanged".

    It is "rejected" if an idempotency key brings back a proposal that has been rejected since.
    """
    action: str
    """The action's name."""
    changes: list[Change]
    """What happened to each object and link or, for a proposal, what would happen."""
    warnings: list[str]
    """What a reviewer should check."""
    output: str
    """What the code printed."""
    diffs: list[FileDiff] = field(default_factory=list)
    """What changed inside each file."""
    written: list[str] = field(default_factory=list, kw_only=True, compare=False)
    """The paths in live folders that were written or deleted. Any others have a warning."""
    replaces: str | None = field(default=None, kw_only=True)
    """If it comes of a refresh, the id of the stale proposal or batch."""
    differences: list[Difference] = field(default_factory=list, kw_only=True)
    """How it differs from that one. It is empty if it makes the same changes on the newer data."""
    left_out: list[Change] = field(default_factory=list, kw_only=True)
    """The proposed changes that its approver left out, which were not applied."""


@dataclass(frozen=True)
class BatchReceipt(Receipt):
    """The receipt of a batch. Its status is "incomplete" if any object failed.

    It lists no changes, as there may be very many. `Project.entry` gives them.
    """

    counts: dict[str, int] = field(default_factory=dict)
    """How many objects are applied, proposed, rejected, unchanged, failed or pending."""
    failures: dict[Any, str] = field(default_factory=dict)
    """Why each failed object failed, by its key."""


def link_of(change: Change, schema: Schema) -> tuple[Link, Pair]:
    """Return the link that a link or unlink change is about, and the keys at its two ends."""
    [(name, target_key)] = change.far_end.items()
    return schema.type_named(change.type).link_named(name), (change.key, target_key)
