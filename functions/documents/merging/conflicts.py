"""What `merge` raises when two sets of changes cannot both be kept."""

from collections.abc import Sequence
from dataclasses import dataclass

from functions.documents.compare.lines import cut, first_shown, on_one_line
from ontology.errors import OntologyError, counted

_MOST_SHOWN = 10
_LONGEST_SHOWN = 120


@dataclass(frozen=True)
class Conflict:
    """One place at which two versions of a file cannot be merged."""

    address: str
    """Where it is in the base or, if the base lacks it, in the version that added it."""
    ours: str | None
    """What our version has or did there, or None if it has nothing there."""
    theirs: str | None
    """What their version has or did there, or None if it has nothing there."""
    reason: str
    """Why the two cannot be merged, as a phrase such as "both changed it"."""

    def __str__(self) -> str:
        return describe_conflict(self, "ours", "theirs")


def describe_conflict(conflict: Conflict, ours: str, theirs: str) -> str:
    """Return the conflict as one line, with these names for the two sides."""
    start = first_shown(conflict.ours or "", conflict.theirs or "")
    sides = [
        f"{name}: {cut(text, start, _LONGEST_SHOWN)!r}"
        for name, text in ((ours, conflict.ours), (theirs, conflict.theirs))
        if text is not None
    ]
    details = f" ({'; '.join(sides)})" if sides else ""
    return on_one_line(f"{conflict.address}: {conflict.reason}{details}")


class MergeConflict(OntologyError):
    """The two versions changed one thing differently, or a change has no certain place."""

    conflicts: list[Conflict]
    """Every conflict, each with an `.address`, `.ours`, `.theirs` and a `.reason`."""

    def __init__(self, conflicts: Sequence[Conflict]) -> None:
        self.conflicts = list(conflicts)
        lines = [f"The two versions have {counted(len(conflicts), 'conflict')}:"]
        lines += [f"- {each}" for each in conflicts[:_MOST_SHOWN]]
        if len(conflicts) > _MOST_SHOWN:
            lines.append(f"- {len(conflicts) - _MOST_SHOWN:,} more, in this error's `.conflicts`")
        lines.append(
            "Nothing was merged. Start from one version, and make the other's changes in it: "
            "diff(base, ours) and diff(base, theirs) list them."
        )
        super().__init__("\n".join(lines))

    def __reduce__(self) -> tuple[object, ...]:
        return MergeConflict, (self.conflicts,)
