"""What a stale, a withdrawn and a refreshed proposal say of themselves, as text."""

from collections import Counter
from collections.abc import Iterator, Sequence

from functions.loading.catalog import IMPORT, UPLOAD
from functions.present.values import quoted
from ontology.errors import counted
from ontology.history.entries import Entry
from ontology.plan import Change, Difference, DifferenceKind, Receipt

_MOST_LISTED = 20
_MOST_PROPERTIES = 5
_COUNTED_AS: dict[DifferenceKind, str] = {
    "added": "added",
    "dropped": "dropped",
    "values": "with other values",
    "file": "with other changes",
}


def stale_note(entry: Entry) -> str:
    """Return why a proposal is stale, and what to do about it."""
    how = f"with `ontofn refresh {entry.id}` or the tool refresh_proposal"
    if entry.only_reads_changed:
        return (
            f"This is stale, though nothing that it writes has changed. {entry.stale} It can be "
            f"approved with --anyway. To run it again on the present data, refresh it, {how}."
        )
    if entry.batch == entry.id:
        return (
            f"Some of this batch is stale. {entry.stale} Approving it applies only the rest. To "
            f"run the stale parts again as a new batch, refresh it, {how}."
        )
    start = f"This proposal is stale, and cannot be approved. {entry.stale}"
    if entry.action in (IMPORT, UPLOAD):
        return (
            f"{start} An {entry.action} cannot be refreshed. Run the action again, to make a new "
            "proposal from the present data. This one can be rejected."
        )
    return f"{start} To run it again on the present data as a new proposal, refresh it, {how}."


def successor_note(entry: Entry) -> str | None:
    """Return what a refresh has put in the place of the entry or of its parts, if anything."""
    if not entry.is_withdrawn:
        return entry.replaced_by and f"Its stale parts were refreshed as {entry.replaced_by}."
    note = f"It was stale, and {entry.decided_by or 'the owner'} refreshed it, which withdrew it."
    return f"{note} Its successor is {entry.replaced_by}." if entry.replaced_by else note


def difference_lines(subject: Receipt | Entry) -> Iterator[str]:
    """Yield how a refreshed proposal differs from the stale one. Any other yields nothing."""
    if subject.replaces is None:
        return
    if subject.status == "unchanged":
        yield f"Nothing is left to propose, so what was stale in {subject.replaces} is withdrawn."
        return
    differences = in_order(subject.differences or [])
    yield f"It replaces the stale {subject.replaces}. {verdict(differences)}"
    for difference in differences[:_MOST_LISTED]:
        yield f"    {_described(difference)}"
    if more := differences[_MOST_LISTED:]:
        yield f"    And {counted(len(more), 'more difference')}."


def verdict(differences: Sequence[Difference]) -> str:
    """Return a sentence or two that sum up the differences."""
    counts = Counter((each.kind, _noun_of(each)) for each in in_order(differences))
    parts = [
        f"{counted(count, noun)} {_COUNTED_AS[kind]}"
        for (kind, noun), count in counts.items()
        if kind in _COUNTED_AS
    ]
    sentences = [f"It differs: {', '.join(parts)}."] if parts else []
    if overwritten := counts["overwrites", "object"]:
        sentences.append(f"In {counted(overwritten, 'object')} it replaces newer values.")
    return " ".join(sentences) or "It makes the same changes on the newer data."


def in_order(differences: Sequence[Difference]) -> list[Difference]:
    """Return the differences by kind, with those last that only replace newer values."""
    kinds = [*_COUNTED_AS, "overwrites"]
    return sorted(differences, key=lambda each: kinds.index(each.kind))


def change_of(difference: Difference) -> Change:
    """Return the new proposal's change or, if it was dropped, the old one's."""
    change = difference.new or difference.old
    assert change is not None
    return change


def _noun_of(difference: Difference) -> str:
    if difference.kind == "file":
        return "file"
    return "link" if change_of(difference).is_link else "object"


def _described(difference: Difference) -> str:
    change = change_of(difference)
    far_end = "".join(f" {name} {quoted(key)}" for name, key in change.far_end.items())
    subject = f"{change.type} {quoted(change.key)}{far_end}"
    old, new = difference.old, difference.new
    if old is None or new is None:
        return f"{difference.kind.capitalize()}: {change.kind} {subject}"
    if difference.kind == "file":
        return f"Other changes: the {', '.join(difference.properties)} of {subject}"
    values = [
        f"{name} {_effect(new, name)} (was {_effect(old, name)})"
        for name in difference.properties[:_MOST_PROPERTIES]
    ]
    if more := difference.properties[_MOST_PROPERTIES:]:
        values.append(f"and {len(more)} more")
    title = "Other values" if difference.kind == "values" else "Replaces newer values"
    return f"{title}: {subject}: {'; '.join(values)}"


def _effect(change: Change, name: str) -> str:
    """Return what a change does to a property, as in "3 -> 4"."""
    sides = [side for side in (change.before, change.after) if side and name in side]
    return " -> ".join(quoted(side[name]) for side in sides) or "not changed"
