"""The results of comparing two files, and the line in which a person reads a change."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal

from functions.documents.addresses import Address

ChangeKind = Literal[
    "text", "value", "formula", "result", "format", "structure", "visibility", "setting", "other"
]

QUOTED_KINDS = ("text", "value", "formula", "result")
_LONGEST_SHOWN = 240
_CONTEXT = 40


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
    address: str = field(init=False, compare=False)
    """Where it is in the new file or, for something that was removed, where it was."""

    def __post_init__(self) -> None:
        # A field rather than a property, so that `dataclasses.asdict` gives it.
        address = f"{self.location} (tracked)" if self.is_tracked else str(self.location)
        object.__setattr__(self, "address", address)

    def __str__(self) -> str:
        return change_line(self.address, self.kind, self.before, self.after)

    def __repr__(self) -> str:
        return f"<{self.kind} at {self}>"

    def in_full(self, *, with_address: bool = True) -> str:
        """Return the change as one line, however long its texts are."""
        wording = _wording(self.kind, self.before, self.after)
        return f"{self.address}: {wording}" if with_address else wording

    def shortened(self, longest: int) -> "Difference":
        """Return the change with long texts cut, starting just before they first differ."""
        before, after = self.before or "", self.after or ""
        if max(len(before), len(after)) <= longest:
            return self
        start = _first_shown(before, after)
        return replace(
            self,
            before=self.before and _cut(before, start, longest),
            after=self.after and _cut(after, start, longest),
        )


@dataclass(frozen=True)
class Alert:
    """A change that a reader of the new file would not notice, such as text that became hidden."""

    location: Address
    message: str
    """A whole sentence."""

    def __str__(self) -> str:
        return f"{self.location}: {self.message}"


def distinct(alerts: Iterable[Alert]) -> list[Alert]:
    """Return the alerts, without those that read the same as an earlier one."""
    return list({str(each): each for each in alerts}.values())


@dataclass(frozen=True)
class Diff:
    """Everything that differs between two files."""

    changes: list[Difference]
    """Each change, in the order of the file. It is empty only if the files mean the same."""
    losses: list[str] = field(default_factory=list)
    """What the new file has fewer of, each as a phrase such as "2 charts"."""
    alerts: list[Alert] = field(default_factory=list)

    @property
    def warnings(self) -> list[str]:
        """The changes that a reader of the new file would not notice, each with its address."""
        return [str(each) for each in self.alerts]

    def __repr__(self) -> str:
        return f"Diff(changes={self.changes}, losses={self.losses}, warnings={self.warnings})"


def change_line(address: str, kind: str, before: str | None, after: str | None) -> str:
    """Return a change as one line, with long texts cut to where they differ."""
    is_long = max(len(before or ""), len(after or "")) > _LONGEST_SHOWN
    start = _first_shown(before or "", after or "") if is_long else 0
    old, new = (each and _cut(each, start, _LONGEST_SHOWN) for each in (before, after))
    return f"{address}: {_wording(kind, old, new)}"


def _wording(kind: str, before: str | None, after: str | None) -> str:
    if kind in QUOTED_KINDS:
        return " -> ".join("nothing" if each is None else repr(each) for each in (before, after))
    if before is None:
        return on_one_line(after or "nothing")
    return f"{on_one_line(before)} -> {on_one_line(after or 'nothing')}"


def _first_shown(before: str, after: str) -> int:
    """Return the position a little before the first character in which two texts differ."""
    pairs = enumerate(zip(before, after, strict=False))
    shared = next((index for index, (a, b) in pairs if a != b), min(len(before), len(after)))
    return max(0, shared - _CONTEXT)


def _cut(text: str, start: int, longest: int) -> str:
    opening = "…" if start else ""
    closing = "…" if len(text) > start + longest else ""
    return opening + text[start : start + longest] + closing


def on_one_line(phrase: str) -> str:
    """Escape line breaks and control codes, so that a file's text cannot pose as another line."""
    return "".join(each if each.isprintable() else repr(each)[1:-1] for each in phrase)
