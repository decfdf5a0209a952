"""What the host asks a worker about the files in a plan, and what it answers."""

from dataclasses import dataclass, field

from pydantic import TypeAdapter

from ontology.plan import Passage


@dataclass(frozen=True)
class FileToInspect:
    """A file that a plan stores, and the files to compare it with. Each is given by its rid."""

    new: str
    old: str | None
    sources: list[str]
    """Files that the run had just read. If there is no old file, the new may derive from one."""


@dataclass(frozen=True)
class InspectionResult:
    """What a worker found when it opened a new file and compared it with an earlier one."""

    is_compared: bool = False
    changes: list[Passage] = field(default_factory=list)
    more_changes: int = 0
    """How many further changes were found and left out of `changes`."""
    losses: list[str] = field(default_factory=list)
    compared_with: str | None = None
    """The rid of the earlier file."""
    fault: str | None = None
    """Why the new file cannot be opened."""
    is_damage: bool = False
    """Whether the edit caused `fault`. It is False for a file that never was an Office file."""


inspection_requests = TypeAdapter(list[FileToInspect])
inspection_results = TypeAdapter(list[InspectionResult])
