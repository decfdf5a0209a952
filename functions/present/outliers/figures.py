"""Reads the numbers and dates that are written inside texts."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import date

from functions.present.outliers.series import Pair

_FIGURE = re.compile(
    r"\d{4}-\d\d-\d\d(?!\d)|(?:(?<![\w.)-])-)?(?<![^\W_])"
    r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?(?:[eE][-+]?\d{1,2}\b)?"
)
_MOST_FIGURES = 20


def without_figures(text: str) -> str:
    """Return a text with a mark in the place of each number and date."""
    return _FIGURE.sub("#", text)


def as_figure(text: str | None) -> object:
    """Return the number or date that is the whole of a text, or else the text."""
    return _value_of(text) if text and _FIGURE.fullmatch(text) else text


def changed_figures(pairs: list[Pair]) -> Iterator[list[Pair]]:
    """Yield the first figure that changes in each text, then the second, and so on.

    Only texts in which nothing else changes are read.
    """
    by_rank = defaultdict(list)
    for pair in pairs:
        old, new = pair.before, pair.after
        if isinstance(old, str) and without_figures(old) == without_figures(new):
            figures = zip(_FIGURE.findall(old), _FIGURE.findall(new), strict=False)
            changed = [(was, now) for was, now in figures if was != now]
            for rank, (was, now) in enumerate(changed[:_MOST_FIGURES]):
                by_rank[rank].append(Pair(pair.card, _value_of(was), _value_of(now), pair.place))
    yield from by_rank.values()


def _value_of(figure: str) -> object:
    with suppress(ValueError):
        return float(figure.replace(",", ""))
    with suppress(ValueError):
        return date.fromisoformat(figure)
    return figure
