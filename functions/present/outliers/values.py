"""Hands each value of a series to the checks for its kind."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import is_dataclass, replace
from decimal import Decimal
from typing import Any

from pydantic import BaseModel

from functions.present.outliers import faults, manners
from functions.present.outliers.figures import changed_figures, without_figures
from functions.present.outliers.manners import check_manners, hashable
from functions.present.outliers.numbers import check_quantities
from functions.present.outliers.quantities import (
    DATE,
    NUMBER,
    TIMESTAMP,
    is_identifier,
    quantity_of,
)
from functions.present.outliers.rarity import (
    FEWEST_COMPARED,
    are_exceptions,
    commonest,
    most_rare,
    rare_values,
    very_few,
)
from functions.present.outliers.series import Pair, Series
from functions.present.outliers.texts import check_signs, check_texts
from functions.present.values import glimpse, shortened
from ontology.media import Media

_EMPTY, _NO_NUMBER, _TEXT = "empty", "not a number", "text"
_LIST, _STRUCT, _CHOICE, _FILE = "a list", "a record", "one of a few choices", "a file"
_QUANTITIES = {"a number": NUMBER, "a date": DATE, "a time": TIMESTAMP}
_QUANTITY_KINDS = {quantity: kind for kind, quantity in _QUANTITIES.items()}
_DEEPEST = 3


def check_values(series: Series, *, is_edit: bool, depth: int = 0) -> None:
    """Check a series of values of any kinds. What is inside files is left to `check_files`."""
    if len(series.pairs) < FEWEST_COMPARED:
        return
    kinds = [kind_of(pair.after) for pair in series.pairs]
    _check_kinds(series, kinds, is_edit)
    by_kind = defaultdict(list)
    for pair, kind in zip(series.pairs, kinds, strict=True):
        by_kind[kind].append(pair)
    for kind, pairs in by_kind.items():
        if len(pairs) >= FEWEST_COMPARED and kind != _FILE:
            _check_one_kind(replace(series, pairs=pairs), kind, is_edit, depth)
    if is_edit:
        _check_old_values(series.where())


def check_deleted(series: Series) -> None:
    """Check the values of deleted objects. Their texts are no one's work, so only choices count."""
    series.flag_rare(faults.RARE_VALUE, lambda pair: kind_of(pair.after))
    series = series.where(lambda pair: pair.after is not None)
    if len(series.pairs) < FEWEST_COMPARED:
        return
    kind = commonest(kind_of(pair.after) for pair in series.pairs)
    series = series.where(lambda pair: kind_of(pair.after) == kind)
    if kind in _QUANTITIES and not _are_identifiers(series):
        check_quantities(series, _QUANTITIES[kind])
    elif kind != _FILE:
        _check_choices(series)


def kind_of(value: object) -> str:
    """Return what sort of value it is, in words that can follow "the others are"."""
    if value is None:
        return _EMPTY
    if isinstance(value, str):
        return _TEXT
    if quantity := quantity_of(value):
        return _QUANTITY_KINDS[quantity]
    if isinstance(value, float | Decimal):
        return _NO_NUMBER
    if isinstance(value, Media):
        return _FILE
    if isinstance(value, list):
        return _LIST
    return _STRUCT if isinstance(value, Mapping | BaseModel) or is_dataclass(value) else _CHOICE


def _check_kinds(series: Series, kinds: list[str], is_edit: bool) -> None:
    """Flag values of a rare kind. Emptying a value, or making it NaN, is odd in any minority."""
    counts, odd = Counter(kinds), rare_values(kinds)
    lost = (_EMPTY, _NO_NUMBER) if is_edit else (_NO_NUMBER,)
    odd |= {kind for kind in lost if counts[kind] * 3 <= len(kinds)}
    usual = commonest(kinds)
    if usual == _EMPTY and not is_edit and len(kinds) - counts[usual] > very_few(len(kinds)):
        return  # It is an optional property that few new objects have.
    others = "the others are empty" if usual == _EMPTY else f"the others have {usual}"
    for pair, kind in zip(series.pairs, kinds, strict=True):
        if kind in odd and kind != usual:
            words = kind if kind in (_EMPTY, _NO_NUMBER) else f"{kind} ({glimpse(pair.after)})"
            absence = faults.EMPTIED if is_edit else faults.MISSING_VALUE
            fault = absence if kind == _EMPTY else faults.OTHER_KIND
            series.flag(pair, fault, f"{words}, where {others}")


def _are_identifiers(series: Series) -> bool:
    count = sum(is_identifier(series.name, pair.after) for pair in series.pairs)
    return count * 2 > len(series.pairs)


def _check_one_kind(series: Series, kind: str, is_edit: bool, depth: int) -> None:
    if kind in _QUANTITIES and _are_identifiers(series):
        kind = _CHOICE
    if kind in _QUANTITIES:
        check_quantities(series, _QUANTITIES[kind])
    elif kind == _TEXT:
        _check_text(series, is_edit, depth)
    elif kind == _STRUCT and depth < _DEEPEST:
        _check_fields(series, is_edit, depth)
    elif kind == _LIST and depth < _DEEPEST:
        _check_lists(series, is_edit, depth)
    elif is_edit or not _is_a_flag(series):
        _check_choices(series)
    if is_edit and kind not in (_TEXT, _LIST, *_QUANTITIES):
        check_manners(series, [manners.NEW_VALUE])
    elif is_edit and kind in _QUANTITIES and all(pair.before is None for pair in series.pairs):
        check_manners(series.where(), [manners.NEW_VALUE])


def _is_a_flag(series: Series) -> bool:
    """Return whether the values are true or false, and more than a very few are each."""
    counts = Counter(pair.after for pair in series.pairs if isinstance(pair.after, bool))
    return min(counts[True], counts[False]) > very_few(len(series.pairs))


def _check_choices(series: Series) -> None:
    shown = {hashable(pair.after): pair.after for pair in series.pairs}
    series.flag_rare(
        faults.RARE_VALUE, lambda x: hashable(x.after), lambda key: glimpse(shown[key])
    )


def _check_text(series: Series, is_edit: bool, depth: int) -> None:
    check_signs(series)
    if is_edit:
        for figures in changed_figures(series.where().pairs):
            if len(figures) * 2 > len(series.pairs):
                part = series.of_part(f"a figure in {series.name}", figures)
                check_values(part, is_edit=True, depth=depth + 1)
        check_manners(series.where(), manners.OF_TEXTS)
        _check_rewording(series.where(lambda pair: isinstance(pair.before, str)))
    _check_choices(series.where())
    check_texts(series.where())


def _check_rewording(series: Series) -> None:
    """Flag the few edits that change words where the others do not, or the other way round."""
    odd = [x for x in series.pairs if without_figures(x.before) != without_figures(x.after)]
    if are_exceptions(len(odd), [len(series.pairs) - len(odd)]):
        for pair in odd:
            words = "its words change, where only figures do in the others"
            series.flag(pair, faults.OTHER_CHANGE, words)
    odd = [x for x in series.pairs if x.before != x.after and manners.is_form_only(x)]
    if len(odd) <= very_few(len(series.pairs)):
        for pair in odd:
            words = "changed only in case, spacing or punctuation, unlike the others"
            series.flag(pair, faults.OTHER_FORM, words)


def _check_old_values(series: Series) -> None:
    """Flag edits that overwrite what hardly any other does, as when a filter was too wide."""
    filled = [pair for pair in series.pairs if pair.before not in (None, "")]
    if are_exceptions(len(filled), [len(series.pairs) - len(filled)]):
        for pair in filled:
            words = f"replaces {glimpse(pair.before)}, where the others were empty"
            series.flag(pair, faults.RARE_OLD_VALUE, words)
    choices = [pair for pair in filled if kind_of(pair.before) in (_TEXT, _CHOICE)]
    rare = rare_values(hashable(pair.before) for pair in choices)
    for pair in choices:
        if hashable(pair.before) in rare:
            words = f"was {glimpse(pair.before)}, which hardly any other was"
            series.flag(pair, faults.RARE_OLD_VALUE, words)


def _check_fields(series: Series, is_edit: bool, depth: int) -> None:
    """Check each field of some structs as if it were a property."""
    fields = defaultdict(list)
    for card, before, after, place in series.pairs:
        old, new = _fields_of(before), _fields_of(after)
        for name in {**old, **new}:
            if not is_edit or old.get(name) != new.get(name):
                inner = f"{place}.{name}" if place else str(name)
                fields[name].append(Pair(card, old.get(name), new.get(name), inner))
    for name, pairs in fields.items():
        part = series.of_part(f"{series.name}.{shortened(str(name))}", pairs)
        check_presence(part, series.pairs, "changed" if is_edit else "present")
        check_values(part, is_edit=is_edit, depth=depth + 1)


def check_presence(series: Series, among: list[Pair], verb: str) -> None:
    """Flag the few of `among` that are in the series, or the few that are not."""
    if len(series.pairs) <= most_rare(len(among)):
        others = f"{len(among) - len(series.pairs):,} others"
        for pair in series.pairs:
            series.flag(pair, faults.RARELY_SET, f"{verb}, unlike in {others}")
    elif len(among) - len(series.pairs) <= most_rare(len(among)):
        present = {pair.card for pair in series.pairs}
        for pair in among:
            if pair.card not in present:
                absent = pair._replace(place=series.pairs[0].place)
                words = f"not {verb}, unlike in {len(series.pairs):,} others"
                series.flag(absent, faults.RARELY_UNSET, words)


def _fields_of(value: Any) -> Mapping[Any, Any]:
    if isinstance(value, Mapping):
        return value
    return getattr(value, "__dict__", {}) if kind_of(value) == _STRUCT else {}


def _check_lists(series: Series, is_edit: bool, depth: int) -> None:
    """Check how lists change, their lengths, and all their new items together."""
    if is_edit:
        check_manners(series, [manners.NEW_VALUE, manners.LIST_EDIT])
    name = series.name
    lengths: list[Pair] = []
    items: list[Pair] = []
    for card, before, after, place in series.pairs:
        old = before if isinstance(before, list) else None
        lengths.append(Pair(card, old and len(old), len(after), f"{place} length".lstrip()))
        kept = set(map(hashable, old or ()))
        items += (Pair(card, None, each, place) for each in after if hashable(each) not in kept)
    check_quantities(series.of_part(f"the length of {name}", lengths), NUMBER)
    check_values(series.of_part(f"the items of {name}", items), is_edit=False, depth=depth + 1)
