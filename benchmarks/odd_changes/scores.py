"""Scores reviews by the planted faults that they find, and by their false alarms.

The method has been mended for what it missed in these kinds, so their scores flatter it. To judge
a change fairly, write new kinds and score those first.
"""

from typing import NamedTuple

from benchmarks.odd_changes import conversions, plain_values, routine_work
from benchmarks.odd_changes.proposals import proposal

KINDS = {kind.name: kind for x in (plain_values, conversions, routine_work) for kind in x.KINDS}
CASES = ((300, 3), (300, 10), (300, 30), (30, 1))
"""The sizes of the proposals, each with how many of its objects are wrong."""


class Score(NamedTuple):
    recalls: list[float]
    """For each of the `CASES`, the share of the wrong objects that stand out."""
    alarms: float
    """How many objects stand out in a clean proposal, on average."""
    alarmed: float
    """The share of clean proposals in which any does."""


def marked(review):
    return {card.change.key for x in review.groups if x.stands_out for card in x.cards}


def recall(kind, seeds, size, wrong):
    made = (proposal(kind, seed, size, wrong) for seed in seeds)
    return sum(len(marked(review) & planted) for review, planted in made) / (wrong * len(seeds))


def false_alarms(kind, seeds, size):
    """Return how many objects stand out in each of some clean proposals."""
    return [len(marked(proposal(kind, seed, size, 0)[0])) for seed in seeds]


def score(kind, seeds):
    recalls = [recall(kind, seeds, *case) for case in CASES] if kind.faults else []
    alarms = [count for size in (300, 30) for count in false_alarms(kind, seeds, size)]
    return Score(recalls, sum(alarms) / len(alarms), sum(map(bool, alarms)) / len(alarms))


def report(title, kinds, seeds):
    """Print each kind's score, and their mean."""
    cases = "".join(f"{f'{wrong} of {size}':>11}" for size, wrong in CASES)
    print(f"{title:<30}{cases}  false alarms  clean proposals with any")
    scores = []
    for kind in kinds:
        scores.append(score(kind, seeds))
        _print_row(kind.name, scores[-1])
    columns = zip(*(each.recalls for each in scores if each.recalls), strict=True)
    alarms, alarmed = [each.alarms for each in scores], [each.alarmed for each in scores]
    _print_row("Mean", Score([*map(_mean, columns)], _mean(alarms), _mean(alarmed)))


def print_scores(rounds):
    report("Odd changes found", KINDS.values(), range(rounds))


def _mean(values):
    return sum(values) / len(values)


def _print_row(name, found):
    recalls = "".join(f"{each:>11.1%}" for each in found.recalls)
    print(f"{name:<30}{recalls:<44}{found.alarms:>14.2f}{found.alarmed:>10.1%}")
