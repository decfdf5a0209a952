"""The values that are compared with each other, and the record of what is found in them."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Self, TypeVar

from functions.present.outliers.rarity import commonest, rare_values
from functions.present.overview import Likeness
from functions.present.values import shortened

Trait = TypeVar("Trait", bound=Hashable)
_LONGEST_PLACE = 120


class Pair(NamedTuple):
    """An old and a new value. A created or deleted object's value stands in `after`."""

    card: int
    """The position of the change that holds it."""
    before: Any
    after: Any
    place: str = ""
    """Where it is inside the property, such as a file's cell or a struct's field."""


class Reason(NamedTuple):
    """Why one change is odd."""

    property: str
    """The property that is odd, or "" if the change as a whole is."""
    fault: str
    """What it shares with other odd changes, as in faults.FAR_VALUE."""
    words: str
    """What is odd, as in "price: +70%, where the others are +5%"."""
    distance: float = 0
    """How odd it is, beside other changes with the same fault."""


class Manner(NamedTuple):
    """A way in which many objects' values change."""

    likeness: Likeness
    words: str
    """It follows the property's name, as in "up 5%"."""
    key: Hashable = None
    """Tells apart manners whose words are the same."""


class InnerManner(NamedTuple):
    """A way in which one part of a property changes, such as a file's cell or a struct's field."""

    property: str
    part: str
    """As in "Fees!B2"."""
    words: str
    """As in "up 5%"."""
    cards: set[int]


class Measure(NamedTuple):
    """The numbers by which a series was judged."""

    name: str
    """The series' name."""
    property: str
    is_of_change: bool
    """Whether the numbers are differences or ratios, and not the new values."""
    points: list[tuple[Pair, float]]
    words_for: Callable[[float], str]
    follows_rules: bool
    """Whether the usual numbers differ only by rule and by rounding."""


@dataclass
class Findings:
    """What is found among changes of one kind and type."""

    reasons: dict[tuple[int, str, str], Reason] = field(default_factory=dict)
    """The first reason that was found for each card, property and place."""
    manners: dict[tuple[int, str], Manner] = field(default_factory=dict)
    """How each card's property changes, if many others' change likewise."""
    distinct_manners: dict[str, set[Manner]] = field(default_factory=dict)
    """The different manners of each property."""
    inner_manners: list[InnerManner] = field(default_factory=list)
    measures: list[Measure] = field(default_factory=list)

    def is_odd(self, property: str, pair: Pair) -> bool:
        return (pair.card, property, pair.place) in self.reasons


@dataclass(frozen=True)
class Series:
    """Values that should resemble each other, such as one property's in many objects."""

    property: str
    pairs: list[Pair]
    findings: Findings
    part: str = ""
    """What the values are, if they are only a part of the property's, such as a column of cells."""

    @cached_property
    def name(self) -> str:
        return self.part or self.property

    def where(self, test: Callable[[Pair], object] = bool) -> Self:
        """Return the series of the pairs that pass a test, and have not been found odd yet."""
        usual = (x for x in self.pairs if not self.findings.is_odd(self.property, x))
        return replace(self, pairs=[pair for pair in usual if test(pair)])

    def of_part(self, part: str, pairs: Iterable[Pair]) -> Self:
        return replace(self, pairs=list(pairs), part=part)

    def flag(self, pair: Pair, fault: str, words: str, distance: float = 0) -> None:
        """Record why a pair is odd, unless it has a reason already."""
        subject = ", ".join(filter(None, (self.property, shortened(pair.place, _LONGEST_PLACE))))
        reason = Reason(self.property, fault, f"{subject}: {words}" if subject else words, distance)
        self.findings.reasons.setdefault((pair.card, self.property, pair.place), reason)

    def flag_rare(
        self, fault: str, trait_of: Callable[[Pair], Trait], words_for: Callable[[Trait], str] = str
    ) -> None:
        """Flag the pairs whose trait is rare, as "this, where most are that"."""
        traits = list(map(trait_of, self.pairs))
        if not (rare := rare_values(traits)):
            return
        common = set(traits) - rare
        usual = words_for(commonest(traits))
        others = f"where the others are {usual}" if len(common) == 1 else "unlike nearly all others"
        for pair, trait in zip(self.pairs, traits, strict=True):
            if trait in rare:
                self.flag(pair, fault, f"{words_for(trait)}, {others}")

    def note(self, pairs: Iterable[Pair], manner: Manner) -> None:
        """Record that these pairs change in one manner."""
        if self.part:
            inner = InnerManner(self.property, self.part, manner.words, {x.card for x in pairs})
            self.findings.inner_manners.append(inner)
        else:
            self.findings.manners.update(((x.card, self.property), manner) for x in pairs)
            self.findings.distinct_manners.setdefault(self.property, set()).add(manner)
