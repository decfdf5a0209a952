"""Plans, receipts and results as text for people and agents, and as JSON for programs."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import Any

from functions.documents.difference import Difference
from functions.present.approvers import describe_approvers
from functions.present.json_data import to_json_data
from ontology.errors import counted
from ontology.history.entries import Entry
from ontology.media import Media
from ontology.plan import BatchReceipt, Change, FileDiff, Passage, Plan, Receipt

_LONGEST_VALUE = 200
_DONE = {
    "create": ("object", "created"),
    "edit": ("object", "edited"),
    "delete": ("object", "deleted"),
    "link": ("link", "added"),
    "unlink": ("link", "removed"),
}


def summary(counts: Mapping[str, int]) -> str:
    parts = (
        f"{counted(counts[k], noun)} {done}" for k, (noun, done) in _DONE.items() if counts.get(k)
    )
    return ", ".join(parts) or "no changes"


def headline(result: Plan | Receipt) -> str:
    if isinstance(result, BatchReceipt):
        counts = ", ".join(f"{n:,} {status}" for status, n in sorted(result.counts.items()))
        waits = " What is proposed waits for approval." * ("proposed" in result.counts)
        name = f"{result.action} (batch {result.id})"
        return f"Status: {result.status}. {name}: {counts or 'no object matched'}.{waits}"
    changes = summary(Counter(change.kind for change in result.changes))
    if isinstance(result, Plan):
        return f"Preview of {result.action}: {changes}. Nothing was applied."
    if result.status == "unchanged":
        return f"Status: unchanged. {result.action} made no edit that changes a value."
    if result.status == "rejected":
        return f"Status: rejected. Nothing of {result.action} ({result.id}) was applied."
    ending = {"proposed": " Nothing was applied yet: this waits for approval."}.get(
        result.status, ""
    )
    return f"Status: {result.status}. {result.action} ({result.id}): {changes}.{ending}"


def entry_line(entry: Entry) -> str:
    status = "" if entry.status == "applied" else f" [{entry.status}]"
    who = f"{entry.at:%Y-%m-%d %H:%M:%S}  {entry.user or 'owner'}"
    return f"{entry.id}  {who}  {entry.action}{status}: {summary(entry.counts)}"


def entry_lines(entry: Entry, most: int | None = None) -> Iterator[str]:
    """All that is known of it. Text from a run is indented, so that it cannot pass for ours."""
    yield entry_line(entry)
    if entry.batch and entry.batch != entry.id:
        yield f"Part of the batch {entry.batch}."
    if entry.status == "proposed":
        yield f"Waits for {describe_approvers(entry.approvers)}."
    elif entry.approvers:
        verb = "Approved" if entry.status == "applied" else "Rejected"
        yield f"{verb} by {entry.decided_by or 'the owner'}."
    parameters = {n: x for n, x in (entry.parameters or {}).items() if x != entry.code}
    sections = {
        "Reason": entry.reason,
        "Warnings": "\n".join(entry.warnings or ()),
        "Parameters": parameters and json.dumps(parameters, indent=2, ensure_ascii=False),
        "Code": entry.code,
        "Printed": entry.output,
    }
    for title, text in sections.items():
        if text:
            yield from (f"{title}:", *(f"    {line}" for line in str(text).splitlines()))
    yield from (line for change in entry.changes[:most] for line in change_lines(change))
    if most is not None and len(entry.changes) > most:
        yield f"... and {len(entry.changes) - most:,} more."
    yield from diff_lines(rarest_first(entry.diffs or [])[:most])


def change_lines(change: Change) -> Iterator[str]:
    yield f"{change.kind} {change.type} {_shown(change.key)}"
    before, after = change.before or {}, change.after or {}
    for name in before | after:
        if change.kind == "edit":
            yield f"  {name}: {' -> '.join(_contrasted(before[name], after[name]))}"
        elif (value := (before | after)[name]) is not None:
            yield f"  {name}: {_shown(value)}"


def diff_lines(diffs: Sequence[FileDiff], most: int = 20) -> Iterator[str]:
    for each in diffs:
        yield f"in {each.filename!r} ({each.type} {_shown(each.key)}, {each.property})"
        lines = [*map(passage_line, each.changes[:most])]
        yield from (f"  {line}" for line in lines or ["no text or cell changes"])
        if (others := len(each.changes) + each.more_changes - most) > 0:
            yield f"  ... and {others:,} more"


def rarest_first(diffs: Sequence[FileDiff]) -> list[FileDiff]:
    """So that a list which is cut short shows the odd ones out."""

    def outline(diff: FileDiff) -> tuple[object, ...]:
        growth = (len(each.after or "") - len(each.before or "") for each in diff.changes)
        return *growth, *diff.losses

    counts = Counter(map(outline, diffs))
    return sorted(diffs, key=lambda each: counts[outline(each)])


def passage_line(passage: Passage) -> str:
    return " ".join(str(Difference(**vars(passage))).splitlines())


def as_json(result: Plan | Receipt) -> dict[str, Any]:
    receipt, of_batch = result if isinstance(result, Receipt) else None, {}
    if isinstance(result, BatchReceipt):
        failures = [{"key": key, "error": why} for key, why in result.failures.items()]
        of_batch = {"counts": result.counts, "failures": failures}
    return {
        "id": receipt and receipt.id,
        "status": receipt.status if receipt else "preview",
        "action": result.action,
        "changes": to_json_data(result.changes),
        "diffs": to_json_data(result.diffs),
        "warnings": result.warnings,
        "output": result.output,
        **of_batch,
    }


def head_as_json(entry: Entry) -> dict[str, Any]:
    heads = ("id", "status", "action", "user", "at", "counts")
    return {name: to_json_data(getattr(entry, name)) for name in heads}


def value_text(value: object) -> str:
    """A function's result: text as it is, anything else as JSON."""
    data = to_json_data(value)
    return data if isinstance(data, str) else json.dumps(data, indent=2, ensure_ascii=False)


def _contrasted(old: object, new: object) -> tuple[str, str]:
    """Long texts are shown from just before the place where they differ."""
    if (
        isinstance(old, str)
        and isinstance(new, str)
        and len(max(old, new, key=len)) > _LONGEST_VALUE
    ):
        same = next((i for i, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), None)
        start = (min(len(old), len(new)) if same is None else same) - 40
        if start > 0:
            return f"...{_shown(old[start:])}", f"...{_shown(new[start:])}"
    return _shown(old), _shown(new)


def _shown(value: object) -> str:
    """Quoted, so that text can pass neither for another line nor for a terminal's command."""
    if isinstance(value, Media):
        return str(value.file)
    text = str(value) if isinstance(value, Decimal | date) else repr(value)
    if len(text) <= _LONGEST_VALUE:
        return text
    return f"{text[:_LONGEST_VALUE]}... ({len(text):,} characters)"
