"""Plans, receipts and entries of the history as text, for people and for agents."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from functions.present.approvers import describe_approvers
from functions.present.refreshes import difference_lines, stale_note, successor_note
from functions.present.review import Review
from functions.present.review_text import review_lines, size_of
from functions.present.titles import attributed
from functions.present.values import quoted
from ontology.errors import counted, listing
from ontology.history.entries import Entry, EntrySummary
from ontology.history.folder_sync import NOTE
from ontology.plan import BatchReceipt, FileDiff, Plan, Receipt
from ontology.store.planning.subjects import labels_of

_MOST_FILES_NAMED = 3
_PAST_TENSES = {
    "create": ("object", "created"),
    "edit": ("object", "edited"),
    "delete": ("object", "deleted"),
    "link": ("link", "added"),
    "unlink": ("link", "removed"),
}


@dataclass(frozen=True)
class PlanText:
    """The parts of a plan's text. A run's text is indented, so that it cannot pass for ontofn's."""

    headline: str
    warnings: list[str]
    background: list[str]
    """For a history entry or a proposal: its approvers, parameters, code and output. For
    whatever a refresh has made: how it differs."""
    changes: list[str]

    def joined(self, *notes: str) -> str:
        """Return the whole text, with these lines below its headline."""
        return "\n".join([self.headline, *notes, *self.warnings, *self.background, *self.changes])


def plan_text(
    subject: Plan | Receipt | Entry, most: int | None = None, room: int | None = None
) -> PlanText:
    """Return the text of a plan, a receipt or an entry, with about `most` changes, or all.

    With `room` too, it lists fewer changes inside files, to keep within that many bytes if it can.
    """
    warnings = ["Warning: " + "\n    ".join(each.splitlines()) for each in subject.warnings or ()]
    if isinstance(subject, Entry):
        title, background = entry_line(subject), list(_background(subject, most))
    elif isinstance(subject, Receipt):
        title, background = headline(subject), list(difference_lines(subject))
    else:
        title, background = headline(subject), []
    changes = []
    if most != 0:
        left = None if room is None else room - size_of([title, *warnings, *background])
        diffs = subject.diffs and [_without_notes(x, subject.warnings or ()) for x in subject.diffs]
        changes = review_lines(_review_of(subject, diffs), most, left)
    return PlanText(title, warnings, background, changes)


def headline(result: Plan | Receipt) -> str:
    """Return one line that says what happened, and whether anything was applied."""
    if isinstance(result, BatchReceipt):
        return _batch_headline(result)
    changes = counts_in_words(Counter(change.kind for change in result.changes))
    if isinstance(result, Plan):
        return f"Preview of {result.action}: {changes}. Nothing was applied."
    if result.status == "unchanged":
        return f"Status: unchanged. {result.action} made no edit that changes a value."
    if result.status == "rejected":
        return f"Status: rejected. Nothing of {result.action} ({result.id}) was applied."
    line = f"Status: {result.status}. {result.action} ({result.id}): {changes}."
    if result.status == "proposed":
        return f"{line} Nothing was applied yet: this waits for approval."
    if result.written:
        return f"{line} Reached the live folder: {listing([*map(quoted, result.written)])}."
    return line


def entry_line(entry: EntrySummary) -> str:
    """Return an entry's line in a list."""
    remark = ", stale" if entry.stale else " by a refresh" if entry.is_withdrawn else ""
    undone = "undone, then redone" if entry.undone == "redone" else entry.undone
    mark = undone if entry.status == "applied" else entry.status + remark
    status = f" [{mark}]" if mark else ""
    when_and_who = f"{entry.at:%Y-%m-%d %H:%M:%S}  {source_of(entry)}"
    line = f"{entry.id}  {when_and_who}  {entry.action}{status}: {effect_of(entry)}"
    return f"{line}. {attributed(entry.summary)}" if entry.summary else line


def source_of(entry: EntrySummary) -> str:
    """Return who submitted an entry or, for a sync, which folder it came from."""
    return f"{entry.live_folder} folder" if entry.live_folder else entry.user or "owner"


def effect_of(entry: EntrySummary) -> str:
    """Return an entry's counts in words or, for a sync, what became of its first few files."""
    if entry.renamed:
        renames = [f"{quoted(old)} renamed to {quoted(new)}" for old, new in entry.renamed.items()]
        return listing(renames, _MOST_FILES_NAMED)
    paths = defaultdict(list)
    for path, outcome in entry.files.items():
        paths[outcome].append(quoted(path))
    parts = [f"{listing(each, _MOST_FILES_NAMED)} {outcome}" for outcome, each in paths.items()]
    return "; ".join(parts) or counts_in_words(entry.counts)


def folder_note(entry: Entry) -> str | None:
    """Return which step of a merge or a settling a sync's entry is, if it is one."""
    return (entry.parameters or {}).get(NOTE) if entry.live_folder else None


def counts_in_words(counts: Mapping[str, int]) -> str:
    """Return the numbers of changes of each kind, as in "2 objects edited, 1 link added"."""
    parts = [
        f"{counted(counts[kind], noun)} {verb}"
        for kind, (noun, verb) in _PAST_TENSES.items()
        if counts.get(kind)
    ]
    return ", ".join(parts) or "no changes"


def parameters_to_show(entry: Entry) -> dict[str, object]:
    """Return the entry's parameters, other than its code or a sync's, which are shown apart."""
    if entry.live_folder:
        return {}
    return {name: each for name, each in (entry.parameters or {}).items() if each != entry.code}


def _review_of(subject: Plan | Receipt | Entry, diffs: Sequence[FileDiff] | None) -> Review:
    if isinstance(subject, Entry):
        return Review.of_entry(subject, diffs)
    return Review(
        subject.changes, diffs, None if isinstance(subject, Plan) else subject.differences
    )


def _without_notes(diff: FileDiff, warnings: Sequence[str]) -> FileDiff:
    """Return a diff without the notes that the plan's warnings already give in full."""
    notes = [note for note in diff.notes if not any(x.endswith(f": {note}") for x in warnings)]
    return replace(diff, notes=notes)


def _batch_headline(receipt: BatchReceipt) -> str:
    counts = ", ".join(f"{count:,} {status}" for status, count in sorted(receipt.counts.items()))
    name = f"{receipt.action} (batch {receipt.id})"
    line = f"Status: {receipt.status}. {name}: {counts or 'no object matched'}."
    if "proposed" in receipt.counts:
        return f"{line} What is proposed waits for approval."
    return line


def _background(entry: Entry, most: int | None) -> Iterator[str]:
    if entry.batch and entry.batch != entry.id:
        yield f"Part of the batch {entry.batch}."
    if entry.submitted_at and entry.status == "applied":  # The headline has the approval's time.
        yield f"Proposed at {entry.submitted_at:%Y-%m-%d %H:%M:%S}."
    if entry.stale:
        yield stale_note(entry)
    elif entry.status == "proposed":
        yield f"Waits for {describe_approvers(entry.approvers)}."
    elif entry.approvers and not entry.is_withdrawn:
        verb = "Approved" if entry.status == "applied" else "Rejected"
        yield f"{verb} by {entry.decided_by or 'the owner'}."
    yield from filter(None, [successor_note(entry), folder_note(entry)])
    yield from difference_lines(entry)
    if entry.left_out:
        names = labels_of(entry.left_out, most or len(entry.left_out))
        yield f"Left out, and not applied: {names}."
    parameters = parameters_to_show(entry)
    sections = {
        "Reason": entry.reason,
        "Parameters": json.dumps(parameters, indent=2, ensure_ascii=False) if parameters else None,
        "Code": entry.code,
        "Printed": entry.output,
    }
    for title, text in sections.items():
        if text:
            yield f"{title}:"
            yield from (f"    {line}" for line in text.splitlines())
