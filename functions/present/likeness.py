"""Says what a group of usual changes share, and says so if their values merely vary."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import get_args

from functions.present.cards import Card, Row
from functions.present.outliers.quantities import range_words
from functions.present.outliers.rarity import HANDFUL
from functions.present.outliers.series import Findings, Manner
from functions.present.overview import Likeness
from functions.present.values import glimpse
from ontology.errors import listing

_MOST_PHRASES = 5
_MOST_PARTS = 2
_OWN_VALUES = "each with values of its own"


def likeness_of(cards: Sequence[Card], findings: Findings) -> tuple[Likeness, str]:
    """Return how closely changes of one kind and type match, and what they share in words."""
    if len(cards) == 1:
        return "shape", "with no other to compare it with"
    sides = [card.change.after or card.change.before or {} for card in cards]
    names = dict.fromkeys(name for side in sides for name in side)
    if cards[0].change.kind != "edit":
        shared = [
            f"{name} {words}"
            for name in names
            if (words := _shared_value(name, sides) or _range(name, cards, findings))
        ]
        if cards[0].change.is_link and all(side == sides[0] for side in sides):
            return "place", f"all with {shared[0]}"
        return "shape", listing([_OWN_VALUES, *shared], _MOST_PHRASES, "; ")
    manners = {name: _manner(name, cards, findings) for name in names}
    found = {each.likeness for each in manners.values()}
    loosest: Likeness = next(
        (each for each in reversed(get_args(Likeness)) if each in found), "shape"
    )
    phrases = [f"{name} {x.words}{_rivals(name, x, findings)}" for name, x in manners.items()]
    return loosest, listing(phrases, _MOST_PHRASES, "; ")


def _rivals(name: str, manner: Manner, findings: Findings) -> str:
    """Return words that say so if other objects' property changes in another way."""
    count = len({each.words for each in findings.distinct_manners.get(name, ())})
    return (
        f" (one of {count} different changes)" if count > 1 and manner.likeness != "shape" else ""
    )


def _shared_value(name: str, sides: Sequence[dict[str, object]]) -> str | None:
    value = sides[0].get(name)
    is_shared = value is not None and all(side.get(name) == value for side in sides)
    return glimpse(value) if is_shared else None


def _range(name: str, cards: Sequence[Card], findings: Findings) -> str | None:
    """Return between which numbers or dates a property's values or changes lie."""
    positions = {card.position for card in cards}
    for measure in findings.measures:
        if measure.name == name:
            values = [value for pair, value in measure.points if pair.card in positions]
            start = "by" if measure.is_of_change else "from" if len(set(values)) > 1 else "at"
            return f"{start} {range_words(values, measure.words_for)}" if values else None
    return None


def _manner(name: str, cards: Sequence[Card], findings: Findings) -> Manner:
    """Return the manner in which a property changes in all the cards."""
    having = [card for card in cards if name in (card.change.after or ())]
    if len(having) < len(cards):
        return Manner("shape", f"changed in {len(having):,} of them")
    found = {findings.manners.get((card.position, name)) for card in cards}
    manner = found.pop() if len(found) == 1 else None
    if manner and manner.likeness != "rule":
        return manner
    first = _row(cards[0], name)
    if not first.is_file and all(_sides(card, name) == _sides(cards[0], name) for card in cards):
        start = "set" if first.before is None else f"changed from {glimpse(first.before)}"
        return Manner(
            "place", f"{start} to {'empty' if first.after is None else glimpse(first.after)}"
        )
    if manner:
        return manner
    if all(_sides(card, name)[1] is None for card in cards):
        return Manner("rule", "emptied")
    if all(_row(card, name).effect == first.effect for card in cards):
        return Manner("effect", "changed in the same way")
    return Manner("shape", ", ".join(["varies", *_variation(name, cards, findings)]))


def _variation(name: str, cards: Sequence[Card], findings: Findings) -> Iterator[str]:
    """Yield what can be said of a property that varies: its range, and what its parts share."""
    if between := _range(name, cards, findings):
        yield between
    positions = {card.position for card in cards}
    parts = defaultdict(list)
    for each in findings.inner_manners:
        if each.property == name and each.cards >= positions:
            parts[each.words].append(each.part)
    if parts:
        phrases = [f"{listing(names, _MOST_PARTS)} {words}" for words, names in parts.items()]
        yield f"with {listing(phrases, HANDFUL, '; ')}"
    insides = (_row(card, name).inside for card in cards)
    if any(inside and inside.unchecked_count for inside in insides):
        yield "and only the first changes of a long list were checked for odd ones"


def _sides(card: Card, name: str) -> tuple[object, object]:
    return (card.change.before or {}).get(name), (card.change.after or {}).get(name)


def _row(card: Card, name: str) -> Row:
    return next((row for row in card.rows if row.name == name), Row(name, None, None))
