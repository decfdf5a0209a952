"""A plan's changes as a reviewer meets them: alike ones together, and the odd ones first."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from functions.serve.console.showing import text_of
from functions.serve.console.words import Stretch, stretches
from ontology.media import Media
from ontology.store.plan import Change, FileDiff
from ontology.values import to_wire

PAGE_SIZE = 50
_MOST_UNSUMMARISED = 12
_MOST_GROUPS_OF_A_SHAPE = 12
_LARGEST_OUTLIER = 3


@dataclass(frozen=True)
class Row:
    """One property of one object."""

    name: str
    before: Any
    after: Any
    diff: FileDiff | None = None

    @cached_property
    def words(self) -> list[Stretch]:
        return stretches(*("" if x is None else text_of(x) for x in (self.before, self.after)))

    @cached_property
    def passages(self) -> list[tuple[str, list[Stretch]]]:
        changes = self.diff.changes if self.diff else []
        return [(x.address, stretches(x.before or "", x.after or "")) for x in changes]

    @property
    def earlier_file(self) -> Media | None:
        source = self.diff and self.diff.derived_from
        return Media.parse(source) if source else self.before

    @property
    def is_file(self) -> bool:
        return isinstance(self.before, Media) or isinstance(self.after, Media)

    @property
    def effect(self) -> Hashable:
        """Equal for the same edit of two objects, whatever text stands around it."""
        if self.diff:
            edits = Counter(x for _, words in self.passages for x in words if not x.is_same)
            return frozenset(edits.items()), self.diff.more_changes, *self.diff.losses
        if self.is_file:
            return self.before is None, self.after and self.after.file.sha256
        if isinstance(self.before, str) and isinstance(self.after, str):
            return tuple(each for each in self.words if not each.is_same)
        return to_wire((self.before, self.after))


@dataclass(frozen=True)
class Card:
    """One change."""

    change: Change
    rows: list[Row]

    @property
    def tick(self) -> str:
        """What a rejection's form calls its object."""
        return to_wire(self.change.target).hex()

    @property
    def losses(self) -> list[str]:
        return [loss for row in self.rows if row.diff for loss in row.diff.losses]

    @property
    def shape(self) -> Hashable:
        names = sorted(row.name for row in self.rows) if self.change.kind == "edit" else ()
        return self.change.kind, self.change.type, bool(self.losses), *names


@dataclass(frozen=True)
class Group:
    cards: list[Card]
    is_uniform: bool = True
    """Whether they are identical, and not only of the same properties."""

    @property
    def stands_out(self) -> bool:
        return len(self.cards) <= _LARGEST_OUTLIER


class Review:
    def __init__(self, changes: Sequence[Change], diffs: Sequence[FileDiff] = ()) -> None:
        by_place = {(to_wire((each.type, each.key)), each.property): each for each in diffs}
        self.cards = [Card(change, [*_rows(change, by_place)]) for change in changes]

    @property
    def is_large(self) -> bool:
        return len(self.cards) > _MOST_UNSUMMARISED

    @cached_property
    def groups(self) -> list[Group]:
        """Those that lose something, and then the smallest."""
        shapes: dict[Hashable, dict[Hashable, list[Card]]] = defaultdict(lambda: defaultdict(list))
        for card in self.cards:
            shapes[card.shape][frozenset((row.name, row.effect) for row in card.rows)].append(card)
        groups = [each for alike in shapes.values() for each in _few_groups([*alike.values()])]
        return sorted(groups, key=lambda group: (not group.cards[0].losses, len(group.cards)))

    def cards_of(self, group: int | None) -> list[Card]:
        if group is None:
            return self.cards
        return self.groups[group].cards if 0 <= group < len(self.groups) else []

    def files(self) -> Iterator[tuple[Change, Media]]:
        """Those that it stores."""
        rows = ((card.change, row) for card in self.cards for row in card.rows)
        return ((change, row.after) for change, row in rows if isinstance(row.after, Media))


def _rows(change: Change, diffs: dict[tuple[bytes, str], FileDiff]) -> Iterator[Row]:
    before, after = change.before or {}, change.after or {}
    for name in before | after:
        if before.get(name) is not None or after.get(name) is not None:
            diff = diffs.get((to_wire(change.target), name)) if diffs else None
            yield Row(name, before.get(name), after.get(name), diff)


def _few_groups(alike: list[list[Card]]) -> list[Group]:
    """Where most objects have values of their own, none of them is an outlier."""
    if len(alike) <= _MOST_GROUPS_OF_A_SHAPE:
        return [*map(Group, alike)]
    alike.sort(key=len, reverse=True)
    common = [each for each in alike[:_MOST_GROUPS_OF_A_SHAPE] if len(each) > _LARGEST_OUTLIER]
    others = [card for each in alike[len(common) :] for card in each]
    return [*map(Group, common), Group(others, is_uniform=False)]
