"""Finds the numbers that lie far from the rest, by quantiles and by the gaps between them.

The tail of the usual numbers is assumed to thin out no more slowly than an exponential one. On the
scales used here, that holds for uniform, normal, log-normal and Pareto numbers.
"""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from math import asinh, inf, log, sqrt
from statistics import fmean, median

from functions.present.outliers.rarity import FEWEST_COMPARED, most_rare

_CHANCE = 0.001
"""How often a tail of usual numbers may be taken to hold an outlier."""
_WINDOW = 30
"""How many numbers next to a gap tell how fast the tail thins out."""
_GAP_LEAD = 2.5
"""A gap before an outlier is this many times as wide as any among the usual numbers."""
_LINEAR_SPREADS = 3


def spread_of(values: Sequence[float]) -> float:
    """Return the median absolute deviation or, if that is zero, the median of those that aren't."""
    middle = median(values)
    deviations = [abs(each - middle) for each in values]
    return median(deviations) or median([each for each in deviations if each] or [0])


def compressed(values: Sequence[float], least_width: float = 0) -> Callable[[float], float]:
    """Return a scale that is linear near the values' median, and logarithmic far from it."""
    middle, width = median(values), max(_LINEAR_SPREADS * spread_of(values), least_width) or 1
    return lambda value: asinh((value - middle) / width)


def far_values(values: Sequence[float], *, are_amounts: bool = False) -> set[float]:
    """Return the outliers. Amounts are all positive, and are compared by their ratios."""
    if len(values) < FEWEST_COMPARED:
        return set()
    ordered = sorted(values)
    scaled = list(map(log if are_amounts else compressed(ordered), ordered))
    far: set[float] = set()
    for start, end in _clusters(scaled):
        cluster = scaled[start:end]
        far.update(ordered[start : start + _count_above([-each for each in reversed(cluster)])])
        far.update(ordered[end - _count_above(cluster) : end])
    return far


def off_the_scale(values: Sequence[float]) -> set[float]:
    """Return the values that are well outside a short scale, such as ratings from 1 to 5."""
    counts = Counter(values)
    steps = sorted(each for each, count in counts.items() if count * 20 > max(len(values), 40))
    if len(steps) < 3:
        return set()
    reach = 2 * max(high - low for low, high in pairwise(steps))
    off = {each for each in counts if not steps[0] - reach < each < steps[-1] + reach}
    low, high = min(counts.keys() - off), max(counts.keys() - off)
    # A tail that thins out goes on step by step, and a scale ends.
    if any(low - reach < each < high + reach for each in off):
        return set()
    return (
        off
        if sum(counts[each] for each in counts.keys() - steps) <= most_rare(len(values))
        else set()
    )


def has_rare_negatives(values: Sequence[float]) -> bool:
    """Return whether a few values are negative, and are not just the low end of the others."""
    sizes = [-each for each in values if each < 0]
    positive = sorted(each for each in values if each > 0)
    if not sizes or len(sizes) > most_rare(len(sizes) + len(positive)):
        return False
    is_like_a_flipped_sign = median(sizes) >= positive[len(positive) // 5]
    return is_like_a_flipped_sign or _stops_before_zero(positive)


def _stops_before_zero(positive: Sequence[float]) -> bool:
    """Return whether sorted values begin abruptly, as amounts do, rather than thin out to zero."""
    low, middle, high = (positive[len(positive) * tenths // 10] for tenths in (1, 5, 9))
    return high - middle > 1.5 * (middle - low) or positive[0] > middle / 4


def _clusters(ordered: Sequence[float]) -> list[tuple[int, int]]:
    """Return the bounds of one cluster, or of two if a wide gap divides the usual numbers."""
    total, rare = len(ordered), max(most_rare(len(ordered)) + 1, FEWEST_COMPARED)
    cuts = range(rare, total - rare + 1)
    if not cuts:
        return [(0, total)]
    cut = max(cuts, key=lambda at: ordered[at] - ordered[at - 1])
    below, above = ordered[:cut], ordered[cut:]
    spreads = spread_of(below), spread_of(above)
    are_apart = median(above) - median(below) > 6 * sum(spreads)
    # Two piles of equal numbers are only steps of a coarse scale.
    are_varied = min(len(set(below)), len(set(above))) >= FEWEST_COMPARED
    return [(0, cut), (cut, total)] if are_apart and are_varied else [(0, total)]


def _count_above(ordered: Sequence[float]) -> int:
    """Return how many of the highest numbers are outliers."""
    beyond_fence = len(ordered) - bisect_right(ordered, _fence(ordered))
    return max(_count_past_gap(ordered), min(beyond_fence, most_rare(len(ordered))))


def _count_past_gap(ordered: Sequence[float]) -> int:
    """Return how many numbers lie past the first gap that is too wide for the tail below it."""
    total, start = len(ordered), len(ordered) // 4
    gaps = [high - low for low, high in pairwise(ordered[start:])]
    widest = list(accumulate(gaps, max, initial=0.0))
    least = (ordered[total * 3 // 4] - ordered[start]) / 3
    for count in range(most_rare(total), 0, -1):
        end = total - count
        gap = ordered[end] - ordered[end - 1]
        if gap <= max(least, _GAP_LEAD * widest[end - 1 - start]):
            continue
        if gap > 1.5 * (ordered[end - 1] - ordered[0]):
            return count
        window = min(_WINDOW, end // 2)
        decay = fmean(ordered[end - window : end]) - ordered[end - window - 1]
        # Several numbers past one gap are far less likely to be chance than one is.
        if gap * sqrt(min(count, 4)) > decay * _margin(window):
            return count
    return 0


def _fence(ordered: Sequence[float]) -> float:
    """Return a bound for the usual numbers that outliers cannot move, however they are strewn."""
    total = len(ordered)
    low, high = total // 2, total - most_rare(total) - 1
    next_lower = bisect_left(ordered, ordered[high]) - 1
    if next_lower < 0:
        return inf
    decay = (ordered[high] - ordered[low]) / log((total - low) / (total - high))
    step = ordered[high] - ordered[next_lower]
    return ordered[high] + max(decay, step) * (log(total - high) + _margin(high - low))


def _margin(count: int) -> float:
    """Return by how many decay lengths chance rarely exceeds a tail judged by `count` numbers."""
    return float(count * (_CHANCE ** (-1 / count) - 1))
