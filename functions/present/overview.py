"""The summary of a large review, as plain data whose size does not grow with the review's."""

from dataclasses import dataclass
from typing import Literal

Likeness = Literal["place", "effect", "rule", "shape"]
"""How closely changes match: the same edit in the same place, the same edit, one rule such as
"up 5%", or only their kind and type."""
_MOST_SHOWN_SINGLY = 3


def title_of(likeness: Likeness, *, stands_out: bool) -> str:
    """Return the heading of a group. Only changes that do the same thing are called alike."""
    if stands_out:
        return "Unlike the others"
    return "Varied" if likeness == "shape" else "Alike"


@dataclass(frozen=True)
class Spread:
    """How the numbers or dates of one property are spread, ready to be plotted."""

    title: str
    """What is plotted, as in "Change in price"."""
    usual: list[int]
    """How many of the group's values fall in each of the plot's columns."""
    odd: list[int]
    """How many odd values fall in each column."""
    labels: list[tuple[int, str]]
    """A few columns, each with the value that it stands for."""
    description: str
    """What the plot shows, for whoever cannot see it."""


@dataclass(frozen=True)
class Example:
    """A change that a summary shows."""

    position: int
    """The index of the change in the plan."""
    reasons: list[str]
    """Why it is odd, if it is."""


@dataclass(frozen=True)
class GroupOverview:
    """What a summary says of one group."""

    size: int
    digest: str
    """Names its objects, for a tick that marks them all."""
    likeness: Likeness
    stands_out: bool
    description: str
    """What its changes share, as in "price up 5%"."""
    odd_property: str
    """The property in which its changes are odd, if there is one."""
    examples: list[Example]
    """Some of its changes, and at least one."""
    spreads: list[Spread]

    @property
    def title(self) -> str:
        return title_of(self.likeness, stands_out=self.stands_out)

    @property
    def is_shown_singly(self) -> bool:
        """Whether it is so small that each of its changes is shown by itself."""
        return self.stands_out and self.size == len(self.examples) <= _MOST_SHOWN_SINGLY


@dataclass(frozen=True)
class Overview:
    """The first groups of a review, with a few changes of each."""

    total: int
    """How many changes the review has."""
    odd_count: int
    """How many of them stand out."""
    groups: list[GroupOverview]
    """The review's first groups, so each has the same index here as there."""

    @property
    def positions(self) -> list[int]:
        """The indexes in the plan of the changes that are shown."""
        return [example.position for group in self.groups for example in group.examples]

    @property
    def ungrouped_count(self) -> int:
        """How many changes are in the groups that are left out."""
        return self.total - sum(group.size for group in self.groups)
