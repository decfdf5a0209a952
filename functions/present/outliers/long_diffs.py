"""Examines the changes of a file that has more of them than a plan holds.

The worker that compared the file does this, since only it has them all.
"""

from collections.abc import Hashable, Sequence
from itertools import accumulate, takewhile
from typing import NamedTuple

from functions.present.inside_files import ShownPassage
from functions.present.outliers.files import EDIT_KEYS, check_inside, column_of
from functions.present.outliers.series import Findings, Series
from ontology.plan import Passage

MOST_EXAMINED = 20_000
_MOST_CHARACTERS = 1_000_000
"""With `MOST_EXAMINED`, it keeps the work on one file to a few seconds."""
_MOST_KEPT = 25
"""How many odd changes are kept, and how many examples of new edits."""


class LaterFindings(NamedTuple):
    """What is found among the changes after those that a plan holds."""

    checked: int
    """How many of them were examined."""
    reasons: dict[str, str]
    """Why each odd one is odd, by its address."""
    kept: set[int]
    """The indexes of the odd ones, and of the first example of each edit that is new to the file.
    By those examples, a review tells a file with a further edit from the others."""


def examine_later(passages: Sequence[Passage], start: int, filename: str) -> LaterFindings:
    """Return what is found among a file's changes from the index `start` on."""
    sizes = (len(x.before or "") + len(x.after or "") for x in passages)
    count = len([*takewhile(lambda total: total <= _MOST_CHARACTERS, accumulate(sizes))])
    if count <= start:
        return LaterFindings(0, {}, set())
    shown = [ShownPassage(each) for each in passages[:count]]
    odd = _odd_ones(shown, start, filename)
    reasons = {passages[index].address: words for index, words in odd.items()}
    return LaterFindings(count - start, reasons, odd.keys() | _new_edits(shown, start))


def _odd_ones(shown: Sequence[ShownPassage], start: int, filename: str) -> dict[int, str]:
    """Return the reasons for the oddest changes from `start` on, by their indexes."""
    findings = Findings()
    check_inside(Series("", [], findings), 0, shown, filename)
    later = {each.passage.address: index for index, each in enumerate(shown) if index >= start}
    found = [(place, reason) for (_, _, place), reason in findings.reasons.items()]
    found.sort(key=lambda each: -each[1].distance)
    odd = [(later[at], why.words.removeprefix(f"{at}: ")) for at, why in found if at in later]
    return dict(odd[:_MOST_KEPT])


def _new_edits(shown: Sequence[ShownPassage], start: int) -> list[int]:
    """Return where each edit first occurs, if that is from `start` on.

    Edits are told apart as finely as is possible without finding too many.
    """
    causes = [(index, each) for index, each in enumerate(shown) if not each.is_result]
    for key_of in EDIT_KEYS:
        seen: set[Hashable] = set()
        firsts = []
        for index, each in causes:
            key = column_of(each.passage.address), key_of(each)
            if key not in seen and index >= start:
                firsts.append(index)
            seen.add(key)
            if len(firsts) > _MOST_KEPT:
                break
        else:
            return firsts
    return firsts[:_MOST_KEPT]
