"""What the host asks a worker about a file in a plan, and what it answers."""

from dataclasses import dataclass, field

from pydantic import TypeAdapter

from ontology.plan import FileProblem, Passage


@dataclass(frozen=True)
class Page:
    """Which of a file's changes to send. The default is what a plan holds."""

    offset: int = 0
    limit: int | None = 200
    longest: int | None = 5000
    """Texts with more characters than this are cut."""
    part_length: int | None = None
    """A change with longer texts than this is divided into parts, which each count as a change."""


@dataclass(frozen=True)
class InspectionRequest:
    """A file that a plan stores, and the files to compare it with. Each is given by its rid."""

    new: str
    old: str | None
    sources: list[str] = field(default_factory=list)
    """Files that the run had read. If there is no old file, the new may derive from one."""
    other_inputs: list[str] = field(default_factory=list)
    """Further files that the run had read, from which the new one may have inherited damage."""
    is_from_code: bool = False
    """Whether an action's code chose the file."""
    is_written_by_code: bool = False
    """Whether that code also gave its bytes."""
    should_check: bool = True
    should_compare: bool = True
    page: Page = Page()


@dataclass(frozen=True)
class InspectionResult:
    """What a worker found when it checked a new file and compared it with an earlier one."""

    changes: list[Passage] = field(default_factory=list)
    """The changes on the page that was asked for."""
    total: int = 0
    """How many changes there are on all pages."""
    later_changes: list[Passage] = field(default_factory=list)
    """The first few easily missed or odd changes after the page."""
    more_checked: int = 0
    """How many changes after the page were searched for odd ones."""
    odd_changes: dict[str, str] = field(default_factory=dict)
    """Why those that were found are odd, by their addresses."""
    losses: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    problems: list[FileProblem] = field(default_factory=list)
    fingerprint: str = ""
    compared_with: str | None = None
    """The rid of the earlier file."""
    failure: str | None = None
    """Why the file could not be compared."""
    check_failure: str | None = None
    """Why the file could not be checked for problems."""


inspection_requests = TypeAdapter(InspectionRequest)
inspection_results = TypeAdapter(InspectionResult)
