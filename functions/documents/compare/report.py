"""Collects the changes of a comparison, and joins those that are one act into one line."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple

from functions.documents.addresses import WHOLE_FILE, Address, Numbered
from functions.documents.compare.changes import Alert, Difference
from functions.documents.compare.lines import QUOTED_KINDS
from functions.documents.compare.units import excerpt

_KINDS_OVER_RANGES = ("format", "setting")


class Subject(NamedTuple):
    """The text that a change of format applies to."""

    text: str
    is_whole: bool
    """Whether it is all the text at the change's address."""


class Feature(NamedTuple):
    """Something that a file can lose. Each form of its name has a `{}` for the number."""

    one: str
    many: str

    @classmethod
    def named(cls, noun: str, plural: str | None = None) -> "Feature":
        return cls(f"{{}} {noun}", f"{{}} {plural or noun + 's'}")

    def counted(self, number: int) -> str:
        return (self.one if number == 1 else self.many).format(f"{number:,}")


@dataclass
class Line:
    change: Difference
    is_property: bool = False
    subject: Subject | None = None


class Report:
    def __init__(self) -> None:
        self.lines: list[Line] = []
        self.alerts: list[Alert] = []
        self.losses: Counter[Feature] = Counter()
        """The losses that comparers see. Those that counting shows are added at the end."""
        self._foreign_attributes: dict[str, list[Difference]] = {}

    def add(self, change: Difference) -> None:
        """Add a change as a line of its own."""
        self.lines.append(Line(change))

    def add_property(self, change: Difference, subject: Subject | None = None) -> None:
        """Add a change to one property. It shares a line with others of the same thing."""
        self.lines.append(Line(change, True, subject))

    def add_foreign_attribute(
        self, at: Address, name: str, before: str | None, after: str | None
    ) -> None:
        """Add a change to another program's attribute, which is often on every element."""
        self._foreign_attributes.setdefault(name, []).append(Difference(at, "other", before, after))

    @contextmanager
    def diverted(self) -> Iterator[list[Line]]:
        """Collect the lines of a `with` block in a list of their own, for the caller to sift."""
        kept, self.lines = self.lines, []
        try:
            yield self.lines
        finally:
            self.lines = kept

    @contextmanager
    def tracked(self, is_tracked: bool) -> Iterator[None]:
        """If `is_tracked`, mark the changes of a `with` block as tracked."""
        first = len(self.lines)
        yield
        if is_tracked:
            for line in self.lines[first:]:
                line.change = replace(line.change, is_tracked=True)

    @contextmanager
    def following(self, neighbour: str | None) -> Iterator[None]:
        """Say of the first change of a `with` block that it comes after `neighbour`, if any."""
        first = len(self.lines)
        yield
        if neighbour and len(self.lines) > first:
            self.lines[first].change = replace(self.lines[first].change, follows=neighbour)

    def changes(self) -> list[Difference]:
        """Return the changes, with one line for each act."""
        foreign = (_as_one_attribute(*each) for each in self._foreign_attributes.items())
        return [*changes_in(self.lines), *foreign]


def changes_in(lines: list[Line]) -> list[Difference]:
    """Join the lines about one thing, and then the equal lines about consecutive things."""
    joined = _counted_repeats(_joined_properties(lines))
    depth = max((len(each.change.location.steps) for each in joined), default=0)
    for position in reversed(range(depth)):
        joined = _joined_ranges(joined, position)
    return [_finished(each) for each in joined]


def not_repeating(changes: list[Difference], shown: list[Difference]) -> Iterator[Difference]:
    """Yield the changes to a copy of some content, without one for each equal one that is shown."""
    left = Counter((each.kind, each.before, each.after) for each in shown)
    for each in changes:
        left[key := (each.kind, each.before, each.after)] -= 1
        if left[key] < 0:
            yield each


def _joined_properties(lines: list[Line]) -> list[Line]:
    groups: list[list[Line]] = []
    open_groups: dict[object, list[Line]] = {}
    for line in lines:
        if groups and groups[-1][0].change.location != line.change.location:
            open_groups = {}
        key = line.change.kind, line.change.is_tracked, line.subject
        if line.is_property and key in open_groups:
            open_groups[key].append(line)
        else:
            groups.append([line])
            if line.is_property:
                open_groups[key] = groups[-1]
    return [_as_one(group) for group in groups]


def _as_one(group: list[Line]) -> Line:
    if len(group) == 1:
        return group[0]
    phrases = dict.fromkeys((each.change.before, each.change.after) for each in group)
    before, after = ("; ".join(filter(None, side)) or None for side in zip(*phrases, strict=True))
    return replace(group[0], change=replace(group[0].change, before=before, after=after))


def _as_one_attribute(name: str, changes: list[Difference]) -> Difference:
    places = {each.location for each in changes}
    before, after = (
        f"{name}={', '.join(map(repr, filter(None, values)))}" if any(values) else None
        for values in ([x.before for x in changes], [x.after for x in changes])
    )
    at = places.pop() if len(places) == 1 else WHOLE_FILE
    return Difference(at, "other", before, after or f"{name} {'removed' if before else 'empty'}")


def _counted_repeats(lines: list[Line]) -> list[Line]:
    """Replace each series of equal statements at one address with one that gives their number."""
    counted = []
    for _, group in groupby(lines, lambda line: line.change.location):
        statements: dict[Difference, list[Line]] = {}
        for line in group:
            is_statement = line.change.kind not in QUOTED_KINDS and not line.is_property
            if is_statement and line.change in statements:
                statements[line.change].append(line)
            else:
                counted.append(
                    statements.setdefault(line.change, [line]) if is_statement else [line]
                )
    return [_with_count(first, len(rest) + 1) for first, *rest in counted]


def _with_count(line: Line, count: int) -> Line:
    if count == 1:
        return line
    return Line(replace(line.change, after=f"{line.change.after} ({count:,} times)"))


def _joined_ranges(lines: list[Line], position: int) -> list[Line]:
    """Join equal changes whose addresses differ only by consecutive numbers at this position."""
    joined: list[Line] = []
    ranges: dict[object, Line] = {}
    for line in lines:
        change, steps = line.change, line.change.location.steps
        step = steps[position] if position < len(steps) else None
        if not (isinstance(step, Numbered) and _can_be_in_a_range(line)):
            joined.append(line)
            continue
        others = steps[:position], step.noun, steps[position + 1 :]
        key = change.kind, change.before, change.after, change.is_tracked, others
        if earlier := ranges.pop((key, step.number), None):
            _extend(earlier, position, step.number)
        else:
            joined.append(earlier := replace(line))
        ranges[key, step.number + 1] = earlier
    return joined


def _can_be_in_a_range(line: Line) -> bool:
    is_whole = line.subject is None or line.subject.is_whole
    return line.is_property and line.change.kind in _KINDS_OVER_RANGES and is_whole


def _extend(line: Line, position: int, last: int) -> None:
    steps = list(line.change.location.steps)
    if isinstance(first := steps[position], Numbered):
        steps[position] = replace(first, last=last)
    line.change, line.subject = replace(line.change, location=Address(tuple(steps))), None


def _finished(line: Line) -> Difference:
    """Return a line's change, saying which text it is about and that a property was removed."""
    change = line.change
    if line.is_property and change.after is None:
        change = replace(change, after="removed")
    if line.subject is None or not line.subject.text.strip():
        return change
    quoted = excerpt(line.subject.text)
    if change.before is None:
        return replace(change, after=f"{quoted}: {change.after}")
    return replace(change, before=f"{quoted}: {change.before}")
