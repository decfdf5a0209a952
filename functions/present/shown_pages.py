"""The pairs of a file's pages as a reviewer is shown them: those that differ, then the rest."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

from functions.documents.pages.pairs import MOST_PAGES, PagePair, PagePairs, PairedPage
from ontology.errors import counted

_FOLDS = {
    "reflowed": "{} whose words and pictures have only moved (borders and spacing not compared)",
    "renumbered": "{} on which only the printed number differs",
    "hidden": "{} hidden in both versions, and so not drawn or compared",
    "same": "{} with no visible change",
}


class ShownPair(NamedTuple):
    """A pair of pages, with its number in the list and the words that say what happened to it."""

    number: int
    pair: PagePair
    title: str
    remarks: list[str]


@dataclass(frozen=True)
class ShownPages:
    """The pages of one file, or of two versions of it."""

    paired: PagePairs
    is_comparison: bool
    failure: str | None = None
    """Why the two versions could not be compared."""

    @classmethod
    def of(cls, paired: PagePairs) -> Self:
        return cls(paired, is_comparison=True)

    @classmethod
    def alone(cls, count: int, failure: str | None = None) -> Self:
        """Return the first pages of a file that is compared with nothing."""
        numbers = range(1, min(count, MOST_PAGES) + 1)
        pairs = [PagePair("new", None, PairedPage(each, each)) for each in numbers]
        return cls(PagePairs("page", (0, count), pairs), is_comparison=False, failure=failure)

    @cached_property
    def pairs(self) -> list[ShownPair]:
        """All the pairs, in the order in which they are listed."""
        ranks = {verdict: rank for rank, verdict in enumerate(_FOLDS, 1)}
        ordered = sorted(self.paired.pairs, key=lambda x: 0 if x.stands_out else ranks[x.verdict])
        return [
            ShownPair(number, pair, self._title(pair), _remarks(pair) if self.is_comparison else [])
            for number, pair in enumerate(ordered, 1)
        ]

    @property
    def differing(self) -> list[ShownPair]:
        return [each for each in self.pairs if each.pair.stands_out]

    @property
    def folds(self) -> list[tuple[str, list[ShownPair]]]:
        """The other pairs, in groups, each with the words that say how little they differ."""
        folds = []
        for verdict, words in _FOLDS.items():
            pairs = [x for x in self.pairs if x.pair.verdict == verdict and not x.pair.stands_out]
            if pairs:
                folds.append((words.format(counted(len(pairs), self.paired.noun)), pairs))
        return folds

    @property
    def length(self) -> str:
        """A sentence that says how many pages there are, and were."""
        before, after = self.paired.counts
        now = counted(after, self.paired.noun)
        if not self.is_comparison:
            return f"The first {MOST_PAGES} of {now}." if after > MOST_PAGES else f"{now}."
        return f"{now}, as before." if before == after else f"{now}, where there were {before:,}."

    def _title(self, pair: PagePair) -> str:
        number = next(each.number for each in (pair.after, pair.before) if each)
        noun = self.paired.noun
        return f"{noun.capitalize()} {number}" if pair.after else f"Former {noun} {number}"


def _remarks(pair: PagePair) -> list[str]:
    """Return the words that say what happened to a pair, such as "Changed" and "Moved from 5"."""
    old, new = pair.before, pair.after
    if not (old and new):
        return ["New" if new else "Removed"]
    remarks = [f"Moved from {old.number}"] if pair.is_moved else []
    if bool(old.position) != bool(new.position):
        remarks.append("No longer hidden" if new.position else "Now hidden")
    elif pair.verdict == "changed":
        remarks.append("Changed")
    return remarks
