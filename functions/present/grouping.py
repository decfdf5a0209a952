"""Divides changes into groups: the odd ones by what is odd, and the others by what they share."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from functions.present.cards import Card, starting_with
from functions.present.likeness import likeness_of
from functions.present.outliers import faults
from functions.present.outliers.changes import examine
from functions.present.outliers.rarity import HANDFUL, most_rare
from functions.present.outliers.series import Findings, Reason
from functions.present.overview import Likeness
from ontology.errors import counted

MOST_UNGROUPED = 12
"""Up to this many changes are shown one by one, with no groups."""
_MOST_USUAL_GROUPS = 12
"""Of one kind and type. The changes of any more are put together."""
_MOST_REASONS = 4
_PARTICIPLES = {
    "create": "created",
    "edit": "edited",
    "delete": "deleted",
    "rename": "renamed",
    "link": "linked",
    "unlink": "unlinked",
}


@dataclass(frozen=True)
class Group:
    """Changes of one kind and type that are shown together."""

    cards: list[Card]
    likeness: Likeness
    description: str
    """What the changes share, as in "price up 5%", or that their values vary."""
    findings: Findings = field(repr=False)
    """What was found among all the changes of that kind and type."""
    reasons: Mapping[int, list[Reason]] = field(default_factory=dict)
    """Why each change is odd, by its position. It is empty unless the group stands out."""
    odd_property: str = ""
    """The property in which its changes are odd, if there is one."""

    @property
    def stands_out(self) -> bool:
        """Whether its changes are unlike the others."""
        return bool(self.reasons)

    @cached_property
    def examples(self) -> list[Card]:
        """Its cards in the order to show a few. Where numbers vary, the extremes come first."""
        if self.stands_out or self.likeness != "shape":
            return self.cards
        positions = {card.position for card in self.cards}
        extremes: list[int] = []
        for measure in (each for each in self.findings.measures if not each.follows_rules):
            points = [(x, pair.card) for pair, x in measure.points if pair.card in positions]
            if points and min(points)[0] < max(points)[0]:
                extremes += max(points)[1], min(points)[1]
        return starting_with(extremes, self.cards)


def groups_of(cards: Sequence[Card], unseen: Mapping[int, Reason]) -> list[Group]:
    """Return the groups: first the odd ones, then those whose files give concern, then the rest.

    Within each of those, groups whose values vary come before alike ones, and small before large.
    `unseen` has the changes that a refresh has made different, which are odd too.
    """
    cohorts = _split(cards, lambda card: (card.kind, card.change.type))
    groups = [group for each in cohorts for group in _cohort_groups(each, len(cards), unseen)]
    return sorted(groups, key=_rank)


def _rank(group: Group) -> tuple[int, ...]:
    concerns = max(len(card.concerns) for card in group.cards)
    is_alike = group.likeness != "shape"
    return not group.stands_out, -concerns, is_alike, len(group.cards), group.cards[0].position


def _cohort_groups(cards: list[Card], total: int, unseen: Mapping[int, Reason]) -> Iterator[Group]:
    """Group changes of one kind and type, out of a review's `total`."""
    findings = examine(cards)
    reasons = defaultdict(list)
    found = sorted(findings.reasons.items(), key=lambda each: each[1].fault in faults.EVERYDAY)
    for (position, _, _), reason in found:
        reasons[position].append(reason)
    for position in unseen.keys() & {card.position for card in cards}:
        reasons[position].append(unseen[position])
    most = most_rare(total) if cards[0].kind == "delete" else HANDFUL
    if total > MOST_UNGROUPED and len(cards) <= most:
        for card in cards:
            reasons[card.position].append(_rare_kind(cards, total))
    usual = []
    for same_concerns in _split([x for x in cards if x.position not in reasons], _concerns):
        usual += _usual_parts(same_concerns, findings)
    for part in usual:
        if len(part) <= HANDFUL < len(cards) / 2 and part[0].diffs:
            words = "its file changes in a way that hardly any other does"
            reasons |= {card.position: [Reason("", faults.OTHER_CHANGE, words)] for card in part}
        else:
            yield Group(part, *likeness_of(part, findings), findings)
    odd = [card for card in cards if card.position in reasons]
    for part in _split(odd, lambda card: reasons[card.position][0][:2]):
        yield _odd_group(part, reasons, findings)


def _rare_kind(cards: list[Card], total: int) -> Reason:
    verb, name = _PARTICIPLES[cards[0].kind], cards[0].change.type
    which = f"the only {name} that is" if len(cards) == 1 else f"one of only {len(cards):,} {name}"
    words = f"{which} {verb}, among {counted(total, 'change')}"
    return Reason("", faults.RARE_KIND, words)


def _odd_group(cards: list[Card], reasons: Mapping[int, list[Reason]], findings: Findings) -> Group:
    """Return the group of changes that are odd in one way, with the oddest first."""
    cards.sort(key=lambda card: -reasons[card.position][0].distance)
    name, fault, *_ = reasons[cards[0].position][0]
    own = {x.position: [*_oddest(reasons[x.position]), *_unchecked(x)] for x in cards}
    return Group(cards, "shape", f"{name}: {fault}" if name else fault, findings, own, name)


def _unchecked(card: Card) -> Iterator[Reason]:
    """Yield a caution for each file checked in part, so that its reasons do not seem complete."""
    for row in card.rows:
        if row.inside and (count := row.inside.unchecked_count):
            words = f"{row.name}: {counted(count, 'later change')} could be odd too"
            yield Reason(row.name, faults.OTHER_CHANGE, f"{words}, as only the first are checked")


def _oddest(reasons: list[Reason]) -> list[Reason]:
    """Return the few reasons that weigh most, and one that counts the rest."""
    if len(reasons) <= _MOST_REASONS + 1:
        return reasons
    ordered = sorted(reasons, key=lambda each: -each.distance)
    words = f"and {len(reasons) - _MOST_REASONS:,} more of its values are odd"
    return [*ordered[:_MOST_REASONS], ordered[_MOST_REASONS]._replace(words=words)]


def _usual_parts(cards: list[Card], findings: Findings) -> list[list[Card]]:
    """Split cards by the manner in which each property changes. The small parts are joined."""
    if cards[0].change.kind != "edit":
        return [cards]

    def manners(card: Card) -> Hashable:
        names = card.change.after or ()
        return frozenset((name, findings.manners.get((card.position, name))) for name in names)

    parts = sorted(_split(cards, manners), key=len, reverse=True)
    large = [each for each in parts[:_MOST_USUAL_GROUPS] if len(each) > HANDFUL]
    rest = sorted((x for each in parts[len(large) :] for x in each), key=lambda x: x.position)
    return [*large, rest] if rest else large


def _concerns(card: Card) -> Hashable:
    return card.concerns


def _split(cards: Sequence[Card], by: Callable[[Card], Hashable]) -> list[list[Card]]:
    parts = defaultdict(list)
    for card in cards:
        parts[by(card)].append(card)
    return list(parts.values())
