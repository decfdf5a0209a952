"""Finds the same edit in many objects, for values that cannot be subtracted."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from functions.present.outliers import faults
from functions.present.outliers.rarity import HANDFUL, are_exceptions, most_rare, sample_of
from functions.present.outliers.series import Manner, Pair, Series
from functions.present.overview import Likeness
from functions.present.values import glimpse
from functions.present.word_diff import Span, context_words, word_spans
from ontology.errors import counted, listing
from ontology.values import to_wire

_MEANINGFUL = re.compile(r"[^\W_]|(?<=\d)\.(?=\d)|(?<![\w)])-(?=\d)")
"""A letter, a digit, a decimal point or a minus sign."""


class Comparison(NamedTuple):
    """A respect in which edits can be the same."""

    likeness: Likeness
    key_of: Callable[[Pair], Hashable]
    """It is equal for two edits that are the same in this respect."""
    words_for: Callable[[Pair], str]


def check_manners(series: Series, comparisons: Sequence[Comparison]) -> bool:
    """Note the edits that many share, and flag a few that differ. Return whether any are shared.

    The first comparison that leaves only exceptions is used, or else the one that covers the most.
    """
    best: tuple[Comparison, list[list[Pair]]] | None = None
    for comparison in comparisons:
        classes = _common_classes(series.pairs, comparison.key_of)
        sizes = [len(each) for each in classes]
        if are_exceptions(len(series.pairs) - sum(sizes), sizes):
            _flag_exceptions(series, comparison, classes)
            best = comparison, classes
            break
        if sum(sizes) > (sum(map(len, best[1])) if best else len(series.pairs) / 2):
            best = comparison, classes
    if best is None:
        return False
    comparison, classes = best
    for rank, pairs in enumerate(classes):
        series.note(pairs, Manner(comparison.likeness, comparison.words_for(pairs[0]), rank))
    return True


def _common_classes(pairs: list[Pair], key_of: Callable[[Pair], Hashable]) -> list[list[Pair]]:
    """Return the large classes of pairs with one key, with the largest first."""
    sample = sample_of(pairs)
    if max(Counter(map(key_of, sample)).values(), default=0) <= most_rare(len(sample)) / 2:
        return []
    classes = defaultdict(list)
    for pair in pairs:
        classes[key_of(pair)].append(pair)
    fewest = max(most_rare(len(pairs)), HANDFUL) + 1
    return sorted((each for each in classes.values() if len(each) >= fewest), key=len, reverse=True)


def _flag_exceptions(series: Series, comparison: Comparison, classes: list[list[Pair]]) -> None:
    common = {(pair.card, pair.place) for pairs in classes for pair in pairs}
    usual = [*dict.fromkeys(comparison.words_for(pairs[0]) for pairs in classes)]
    for pair in series.pairs:
        if (pair.card, pair.place) not in common:
            own = comparison.words_for(pair)
            words = f"{own}, where the others are {listing(usual, HANDFUL, ' or ')}"
            series.flag(pair, faults.OTHER_CHANGE, words if own not in usual else _UNLIKE)


def hashable(value: object) -> Hashable:
    return value if isinstance(value, str | int | None) else to_wire(value)


def _replacements(pair: Pair) -> list[Span]:
    old = pair.before if isinstance(pair.before, str) else ""
    return [*dict.fromkeys(x for x in word_spans(old, pair.after) if not x.is_same)]


def _placed_replacements(pair: Pair) -> Hashable:
    spans = word_spans(pair.before if isinstance(pair.before, str) else "", pair.after)
    return *(each for each in spans if not each.is_same), *context_words(spans)


def replacement_words(spans: Sequence[Span]) -> str:
    """Return the words for some edits of a text, as in "changed from '30' to '60'"."""
    phrases = [
        f"from {glimpse(old)} to {glimpse(new)}"
        if old and new
        else f"by {'adding' if new else 'removing'} {glimpse(new or old)}"
        for old, new in spans[:2]
    ]
    more = f" and in {counted(len(spans) - 2, 'more way')}" if spans[2:] else ""
    return f"changed {' and '.join(phrases)}{more}"


def _list_edit(pair: Pair) -> tuple[frozenset[Hashable], frozenset[Hashable]]:
    """Return the items that a list loses, and those that it gains."""
    before = pair.before if isinstance(pair.before, list) else []
    old, new = frozenset(map(hashable, before)), frozenset(map(hashable, pair.after))
    return old - new, new - old


def _list_edit_words(pair: Pair) -> str:
    phrases = [
        f"{verb} {listing(sorted(map(glimpse, items)), HANDFUL)}"
        for verb, items in zip(("removing", "adding"), _list_edit(pair), strict=True)
        if items
    ]
    return f"changed by {' and '.join(phrases)}" if phrases else "reordered"


def is_form_only(pair: Pair) -> bool:
    """Return whether an edit changes only a text's case, spacing or punctuation."""
    old, new = (_MEANINGFUL.findall(f"{x}".casefold()) for x in (pair.before, pair.after))
    return old == new


def _form_key(pair: Pair) -> Hashable:
    """Return None for an edit of form only, and else a key that no other edit has."""
    return None if is_form_only(pair) else (pair.card, pair.place)


def _form_words(pair: Pair) -> str:
    return "changed only in case, spacing or punctuation" if is_form_only(pair) else "reworded"


_UNLIKE = "not changed in the same way, or not in the same place, as in the others"
NEW_VALUE = Comparison("rule", lambda x: hashable(x.after), lambda x: f"set to {glimpse(x.after)}")
FORM_ONLY = Comparison("rule", _form_key, _form_words)
LIST_EDIT = Comparison("effect", _list_edit, _list_edit_words)
REPLACEMENT = Comparison(
    "effect", lambda x: frozenset(_replacements(x)), lambda x: replacement_words(_replacements(x))
)
PLACED_REPLACEMENT = REPLACEMENT._replace(likeness="place", key_of=_placed_replacements)
OF_TEXTS = (NEW_VALUE, PLACED_REPLACEMENT, REPLACEMENT, FORM_ONLY)
