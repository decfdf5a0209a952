"""The entries of the history, each for one action, one proposal or one batch."""

from dataclasses import dataclass, field, fields, replace
from datetime import datetime
from typing import Literal

from ontology.errors import counted
from ontology.media import Media
from ontology.plan import Change, Difference, FileDiff, Plan, Receipt, Values, files_in
from ontology.store.planning.subjects import left_out_note
from ontology.store.read.reader import Reader
from ontology.store.records.proposals import Approvers, Status

Undone = Literal["undone", "partly undone", "redone"]

MOST_WITHOUT_OVERVIEW = 50


@dataclass(frozen=True)
class EntrySummary:
    """One line of the history or of the list of proposals. `Project.entry` gives the rest."""

    id: str
    """The id of the action, proposal or batch."""
    status: Status
    """One of "applied", "proposed" and "rejected"."""
    action: str
    """The action's name."""
    user: str | None
    """Who submitted it, or None for the owner."""
    at: datetime
    """When it was applied or, if it has not been, proposed."""
    counts: dict[str, int]
    """The number of changes of each kind that the reader may see."""
    live_folder: str | None = field(default=None, kw_only=True)
    """If it is a sync that came from a live folder, the name of that folder's type."""
    renamed: dict[str, str] = field(default_factory=dict, kw_only=True)
    """For such a sync, the new key of each renamed file that the reader may see, by its old key."""
    files: dict[str, str] = field(default_factory=dict, kw_only=True)
    """For any other such sync, what became of each file that the reader may see, by its key:
    "added to the folder", "saved in the folder", "deleted from the folder", "merged" or
    "conflict settled"."""
    stale: str | None = field(default=None, kw_only=True)
    """If it waits, and the data have changed since, what has changed, when and by whom. It is None
    for a reader who may not see its code."""
    only_reads_changed: bool = field(default=False, kw_only=True)
    """Whether it is stale only in what its code read, so that it can be approved `anyway`."""
    summary: str | None = field(default=None, kw_only=True)
    """What its submitter says that it is for, which nothing has checked. It is None if they gave
    none, and for a reader who may neither see its code nor read all that its submitter may."""
    types: dict[str, dict[str, int]] = field(default_factory=dict, kw_only=True)
    """The same numbers as in `counts`, for each object type."""
    file_count: int = field(default=0, kw_only=True)
    """The number of files that those changes store."""
    warning_count: int = field(default=0, kw_only=True)
    """The number of its warnings, or 0 for a reader who may not see its code."""
    batch: str | None = field(default=None, kw_only=True)
    """The id of the batch that it is a part of. A whole batch has its own id here."""
    undone: Undone | None = field(default=None, kw_only=True)
    """It is "undone" if an undo has taken it back, and "redone" if that undo was undone too.
    A batch may also be "partly undone". It is None if no undo has touched it."""
    submitted_at: datetime | None = field(default=None, kw_only=True)
    """When it was proposed, or None if it was applied without review."""
    decided_at: datetime | None = field(default=None, kw_only=True)
    """When it was approved or rejected, or None if it has not been."""
    is_withdrawn: bool = field(default=False, kw_only=True)
    """Whether a refresh has withdrawn it. Its status is then "rejected"."""
    replaced_by: str | None = field(default=None, kw_only=True)
    """The id of the proposal or batch that its refresh made. A batch that has one may still wait,
    with the parts that were not stale."""


def change_count(entry: EntrySummary) -> int:
    return sum(entry.counts.values())


def is_large(entry: EntrySummary) -> bool:
    return change_count(entry) > MOST_WITHOUT_OVERVIEW


def deserves_overview(entry: EntrySummary) -> bool:
    """Return whether the entry is large, and is not a live folder's sync, which never gets one."""
    return is_large(entry) and not entry.live_folder


@dataclass(frozen=True)
class LaterChange:
    """Something that has changed since a proposal was made, and so makes it stale."""

    what: str
    """A sentence that says so, without its full stop."""
    cause: EntrySummary | None = None
    """The action that did it, if that is known and the reader may see it."""


@dataclass(frozen=True)
class Entry(EntrySummary):
    """An applied action, a proposal or a whole batch, as one user may see it.

    `parameters`, `code`, `output`, `warnings` and `diffs` are None, except for the submitter, the
    owner, and approvers who see every change.
    """

    changes: list[Change] = field(default_factory=list)
    """Each change that the reader may see."""
    approvers: Approvers = ()
    """For a proposal, sets of roles. Its approver needs one role from each set."""
    decided_by: str | None = None
    """Who approved or rejected it, or None for the owner."""
    reason: str | None = None
    """Why it was rejected, or why some of it was left out."""
    parameters: Values | None = None
    """The action's parameters, as JSON data."""
    code: str | None = None
    """The code that ran."""
    output: str | None = None
    """What the code printed."""
    warnings: list[str] | None = None
    """The warnings of its plan."""
    diffs: list[FileDiff] | None = None
    """What it changes inside each file."""
    later_changes: list[LaterChange] = field(default_factory=list)
    """What `stale` says, one change at a time."""
    replaces: str | None = None
    """If it comes of a refresh, the id of the stale proposal or batch."""
    differences: list[Difference] | None = field(default_factory=list)
    """How it differs from that one, in what the reader may see, or None if that was not read."""
    left_out: list[Change] = field(default_factory=list)
    """The proposed changes that an approver left out, of those that the reader may see."""

    def abridged(self) -> EntrySummary:
        """Return only the fields that a list of entries shows."""
        return EntrySummary(**{x.name: getattr(self, x.name) for x in fields(EntrySummary)})

    def receipt(self) -> Receipt:
        """Return the receipt that a repeat of the call gets."""
        warnings = self.warnings or []
        if self.status == "rejected":
            warnings = [f"It was rejected: {self.reason or 'its approver left it out.'}"]
        elif self.left_out or self.reason:
            warnings = [left_out_note(self.left_out, self.reason), *warnings]
        return Receipt(
            self.id,
            self.status,
            self.action,
            self.changes,
            warnings,
            self.output or "",
            self.diffs or [],
            replaces=self.replaces,
            differences=self.differences or [],
            left_out=self.left_out,
        )


def with_readable_files(entry: Entry, reader: Reader) -> Entry:
    """Return the entry with files that can be read, even if no object holds them now.

    A user who may see a change may read its files. Use a reader that nothing else shares.
    """

    def readable(value: object) -> object:
        if not isinstance(value, Media):
            return value
        return type(value)(reader.adopt(value.file).source, value.file, reader)

    def side(values: Values | None) -> Values | None:
        return None if values is None else {name: readable(each) for name, each in values.items()}

    if not any(each.media for each in reader.schema):
        return entry
    changes = [replace(c, before=side(c.before), after=side(c.after)) for c in entry.changes]
    return replace(entry, changes=changes)


def narrowed(entry: Entry, visible: list[Change]) -> Entry:
    """Return the entry with the counts of the visible changes, and only the files among them."""
    types: dict[str, dict[str, int]] = {}
    counts: dict[str, int] = {}
    for change in visible:
        for by_kind in (counts, types.setdefault(change.type, {})):
            by_kind[change.kind] = by_kind.get(change.kind, 0) + 1
    keys = {each.key for each in visible if each.type == entry.live_folder}
    return replace(
        entry,
        counts=counts,
        types=types,
        file_count=len(files_in(visible)),
        renamed={old: new for old, new in entry.renamed.items() if {old, new} <= keys},
        files={key: outcome for key, outcome in entry.files.items() if key in keys},
    )


def without_details(entry: Entry) -> Entry:
    """Return the entry as it is for a reader who may not see its code."""
    hidden = dict.fromkeys(("parameters", "code", "output", "warnings", "diffs", "reason"))
    return replace(entry, warning_count=0, **hidden)  # type: ignore[arg-type]


def head_among(parts: list[Entry]) -> Entry:
    """Return the part whose times and decision stand for those of a batch's parts of one status.

    Some may have been left out before the batch was rejected, so the last rejection is the batch's.
    """
    if parts[0].status != "rejected":
        return parts[0]
    return max(parts, key=lambda each: each.decided_at or each.at)


def merged(batch: str, parts: list[Entry], parameters: Values, left_out: int) -> Entry:
    """Return one entry for a batch, made from the entries of its objects.

    While any part waits, only the waiting parts are shown, since an approval would apply those.
    """
    statuses = {each.status for each in parts}
    status = next(each for each in ("proposed", "applied", "rejected") if each in statuses)
    shown = [each for each in parts if each.status == status]
    changes = [change for each in shown for change in each.changes]
    whole = replace(narrowed(head_among(shown), changes), id=batch, batch=batch, changes=changes)
    if any(each.parameters is None for each in shown):
        return without_details(whole)
    plans = (Plan(x.action, [], x.warnings or [], diffs=x.diffs or []) for x in shown)
    joined = Plan.joined(whole.action, plans)
    warnings = joined.warnings
    others = left_out + len(parts) - len(shown)
    if others and whole.action == "undo":
        warnings.append(f"This undo is partial: it leaves out {counted(others, 'action')}.")
    elif others:
        warnings.append(f"This leaves out {counted(others, 'object')} of the batch, not {status}.")
    return replace(
        whole,
        parameters=parameters,
        output="".join(each.output or "" for each in shown),
        warnings=warnings,
        warning_count=len(warnings),
        diffs=joined.diffs,
    )
