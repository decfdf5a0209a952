"""The results of comparing two files."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal

from functions.documents.addresses import Address
from functions.documents.compare.lines import (
    change_line,
    cut,
    first_shown,
    labelled,
    lines_with_headings,
    on_one_line,
    wording,
)

ChangeKind = Literal[
    "text", "value", "formula", "result", "format", "structure", "visibility", "setting", "other"
]


@dataclass(frozen=True)
class Difference:
    """One change in a file.

    For text, values, formulas and results, `before` and `after` are the content itself. For the
    other kinds they are phrases that need no further label, such as "font size 11 pt".
    """

    location: Address
    kind: ChangeKind
    """One of "text", "value", "formula", "result", "format", "structure", "visibility",
    "setting" and "other"."""
    before: str | None
    """What was there, or None if there was nothing."""
    after: str | None
    """What is there now, or None if there is nothing."""
    is_tracked: bool = False
    """Whether it is recorded as a tracked change, which a reader can still reject."""
    label: str | None = None
    """The defined name of the cells, or else the text that labels them, as in "Revenue, 2027"."""
    displayed: tuple[str, str] | None = None
    """For a result, percentage or formula, `before` and `after` as a reviewer is shown them."""
    calculated_by: Literal["ontofn"] | None = None
    """It is "ontofn" for a result that ontofn calculated, and Excel has not."""
    follows: str | None = field(default=None, compare=False)
    """For the first of some inserted paragraphs, what it comes after: a quotation, or "a table"."""
    address: str = field(init=False, compare=False)
    """Where it is in the new file or, for something that was removed, where it was."""

    def __post_init__(self) -> None:
        # A field rather than a property, so that `dataclasses.asdict` gives it.
        address = f"{self.location} (tracked)" if self.is_tracked else str(self.location)
        object.__setattr__(self, "address", address)

    def __str__(self) -> str:
        return change_line(self)

    def __repr__(self) -> str:
        return f"<{self.kind} at {self}>"

    def in_full(self, *, with_address: bool = True) -> str:
        """Return the change as one line, however long its texts are."""
        sides = wording(self.kind, self.before, self.after)
        return f"{self.address}: {sides}" if with_address else sides

    def shortened(self, longest: int) -> "Difference":
        """Return the change with long texts cut, starting just before they first differ."""
        before, after = self.before or "", self.after or ""
        if max(len(before), len(after)) <= longest:
            return self
        start = first_shown(before, after)
        return replace(
            self,
            before=self.before and cut(before, start, longest),
            after=self.after and cut(after, start, longest),
        )


@dataclass(frozen=True)
class Alert:
    """A change that a reader of the new file would not notice, such as text that became hidden."""

    location: Address
    message: str
    """A whole sentence."""
    label: str | None = None
    is_only_for_code: bool = False
    """Whether it is left out unless code wrote the file, since the file says that Office did."""

    def __str__(self) -> str:
        return f"{labelled(str(self.location), self.label)}: {self.message}"


def distinct(alerts: Iterable[Alert]) -> list[Alert]:
    """Return the alerts, without those that read the same as an earlier one."""
    return list({str(each): each for each in alerts}.values())


@dataclass(frozen=True)
class Diff:
    """Everything that differs between two files."""

    changes: list[Difference]
    """Each change in the file's order, then the results. Empty only if the files mean the same."""
    losses: list[str] = field(default_factory=list)
    """What the new file has fewer of, each as a phrase such as "2 charts"."""
    alerts: list[Alert] = field(default_factory=list)

    @property
    def warnings(self) -> list[str]:
        """The changes that a reader of the new file would not notice, each with its address."""
        return [str(each) for each in self.alerts]

    def __str__(self) -> str:
        lines = [on_one_line(f"Drops: {', '.join(self.losses)}")] if self.losses else []
        lines += [on_one_line(f"Warning: {each}") for each in self.warnings]
        return "\n".join([*lines, *lines_with_headings(self.changes)]) or "No changes."

    def __repr__(self) -> str:
        return f"Diff(changes={self.changes}, losses={self.losses}, warnings={self.warnings})"
