"""What the host asks a worker about the files in a plan, and what it answers."""

from dataclasses import dataclass, field

from pydantic import TypeAdapter

from functions.documents.difference import Difference


@dataclass(frozen=True)
class Candidate:
    """Each file is a rid."""

    new: str
    old: str | None
    sources: list[str]
    """With no old file, those that the run had just read."""


@dataclass(frozen=True)
class Verdict:
    is_compared: bool = False
    changes: list[Difference] = field(default_factory=list)
    more_changes: int = 0
    losses: list[str] = field(default_factory=list)
    compared_with: str | None = None
    fault: str | None = None
    """Why the new file cannot be opened."""
    is_damage: bool = False
    """Whether that is the edit's doing, and not a file that never was one of Office's."""


candidates, verdicts = TypeAdapter(list[Candidate]), TypeAdapter(list[Verdict])
