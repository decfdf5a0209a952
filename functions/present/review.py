"""A plan's changes as a reviewer meets them: alike ones together, and the odd ones first."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any, Literal

from functions.documents.formats import kind_by_name
from functions.present.values import text_of
from functions.present.word_diff import Stretch, neighbours, stretches
from ontology.media import Media
from ontology.plan import Change, FileDiff
from ontology.values import to_wire

PAGE_SIZE = 50
_MOST_UNSUMMARISED = 12
_MOST_GROUPS = 12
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
    def tendency(self) -> Hashable:
        """Whether it is filled or emptied or, for a number, which way it goes and about how far."""
        old, new = self.before, self.after
        if not all(isinstance(each, int | float | Decimal) for each in (old, new)):
            return old is None, new is None
        if not (old and new) or (old < 0) != (new < 0):
            return new > old, new == 0
        return new > old, round((Decimal(new) / Decimal(old)).log10() * 2)

    @property
    def effect(self) -> Hashable:
        """Equal for the same edit of two objects, whatever text stands around it."""
        if self.diff and not self.diff.more_changes:
            edits = Counter(x for _, words in self.passages for x in words if not x.is_same)
            return frozenset(edits.items()), tuple(self.diff.losses)
        if self.is_file:
            return self.after.file.sha256 if isinstance(self.after, Media) else None
        if isinstance(self.before, str) and isinstance(self.after, str):
            return tuple(each for each in self.words if not each.is_same)
        return to_wire((self.before, self.after))

    @property
    def places(self) -> Hashable:
        """The cells that it changes, or the words next to those that it changes."""
        if self.diff and kind_by_name(self.diff.filename) == "workbook":
            return tuple(address for address, _ in self.passages)
        texts = [words for _, words in self.passages] if self.is_file else [self.words]
        return tuple(each for words in texts for each in neighbours(words))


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
        is_edit = self.change.kind == "edit"
        rows = frozenset((row.name, row.tendency) for row in self.rows)
        return self.change.kind, self.change.type, bool(self.losses), is_edit and rows


@dataclass(frozen=True)
class Group:
    cards: list[Card]
    likeness: Literal["place", "effect", "shape"]
    """The most that they have in common."""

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
        groups = [
            x for cards in _split(self.cards, lambda card: card.shape) for x in _groups(cards)
        ]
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


def _groups(cards: list[Card]) -> Iterator[Group]:
    effects, varied = _few(
        _split(cards, lambda card: frozenset((x.name, x.effect) for x in card.rows))
    )
    for alike in effects:
        places, scattered = _few(
            _split(alike, lambda card: frozenset((x.name, x.places) for x in card.rows))
        )
        yield from (Group(each, "place") for each in places)
        if scattered:
            yield Group(scattered, "effect")
    if varied:
        yield Group(varied, "shape")


def _split(cards: list[Card], by: Callable[[Card], Hashable]) -> list[list[Card]]:
    parts = defaultdict(list)
    for card in cards:
        parts[by(card)].append(card)
    return [*parts.values()]


def _few(parts: list[list[Card]]) -> tuple[list[list[Card]], list[Card]]:
    """Those worth showing apart, and the rest. Among many that differ, none is an outlier."""
    if len(parts) <= _MOST_GROUPS:
        return parts, []
    parts.sort(key=len, reverse=True)
    common = [each for each in parts[:_MOST_GROUPS] if len(each) > _LARGEST_OUTLIER]
    return common, [card for each in parts[len(common) :] for card in each]
