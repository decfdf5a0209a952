"""Groups a plan's changes for a reviewer: alike changes together, and the odd ones first.

The command line, the agent's tools, REST and the console all show this one grouping.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any, Literal

from functions.documents.formats import kind_by_name
from functions.present.outliers import Traits, unusual_traits
from functions.present.values import text_of
from functions.present.word_diff import Span, context_words, word_spans
from ontology.media import Media
from ontology.plan import Change, FileDiff
from ontology.values import to_wire

Likeness = Literal["place", "effect", "shape"]
LIKENESS_WORDS: dict[Likeness, str] = {
    "place": "all in the same way",
    "effect": "the same change in different places",
    "shape": "each with values of its own",
}
_MOST_UNGROUPED = 12
_MOST_GROUPS = 12
_LARGEST_OUTLIER = 3

_DiffsByProperty = dict[tuple[bytes, str], deque[FileDiff]]


@dataclass(frozen=True)
class Row:
    """The old and new value of one property of one object."""

    name: str
    before: Any
    after: Any
    diff: FileDiff | None = None

    @cached_property
    def words(self) -> list[Span]:
        """The two values as text, divided into the spans that differ and those that do not."""
        return word_spans(_text_or_empty(self.before), _text_or_empty(self.after))

    @cached_property
    def passages(self) -> list[tuple[str, list[Span]]]:
        """The address and the spans of each passage that changes inside the file."""
        changes = self.diff.changes if self.diff else []
        return [(each.address, word_spans(each.before or "", each.after or "")) for each in changes]

    @property
    def earlier_file(self) -> Media | None:
        """The file that the new one was compared with."""
        if self.diff and self.diff.derived_from:
            return Media.parse(self.diff.derived_from)
        return self.before if isinstance(self.before, Media) else None

    @property
    def is_file(self) -> bool:
        return isinstance(self.before, Media) or isinstance(self.after, Media)

    @property
    def tendency(self) -> Hashable:
        """How the value changes: it is filled, is emptied or, for a number, goes up or down.

        Two numbers have the same tendency if they move the same way, by a factor of the same
        magnitude.
        """
        old, new = self.before, self.after
        if not all(isinstance(each, int | float | Decimal) for each in (old, new)):
            return old is None, new is None
        if not (old and new) or (old < 0) != (new < 0):
            return new > old, new == 0
        return new > old, round((Decimal(new) / Decimal(old)).log10() * 2)

    @property
    def effect(self) -> Hashable:
        """A value that is equal for two rows with the same edit, whatever text surrounds it."""
        if self.diff and not self.diff.more_changes:
            spans = (span for _, words in self.passages for span in words)
            edits = Counter(span for span in spans if not span.is_same)
            return frozenset(edits.items()), tuple(self.diff.losses), self.renaming
        if self.is_file:
            content = self.after.file.sha256 if isinstance(self.after, Media) else None
            return content, self.renaming
        if isinstance(self.before, str) and isinstance(self.after, str):
            return tuple(span for span in self.words if not span.is_same)
        return to_wire((self.before, self.after))

    @property
    def renaming(self) -> Hashable:
        """The words that change in the name of a file."""
        if not isinstance(self.after, Media):
            return None
        old_name = self.earlier_file.file.filename if self.earlier_file else ""
        return tuple(
            span for span in word_spans(old_name, self.after.file.filename) if not span.is_same
        )

    @property
    def places(self) -> Hashable:
        """The cells that change or, in text, the words next to the words that change."""
        if self.diff and kind_by_name(self.diff.filename) == "workbook":
            return tuple(address for address, _ in self.passages)
        texts = [words for _, words in self.passages] if self.is_file else [self.words]
        return tuple(each for words in texts for each in context_words(words))


@dataclass(frozen=True)
class Card:
    """One change, with a row for each property that it shows."""

    position: int
    """The index of the change in the plan."""
    change: Change
    diffs: Sequence[FileDiff]
    """The diffs of the files that the change stores."""

    @cached_property
    def rows(self) -> list[Row]:
        """A row for each property that has a value on either side."""
        before, after = self.change.before or {}, self.change.after or {}
        diffs = {diff.property: diff for diff in self.diffs}
        return [
            Row(name, before.get(name), after.get(name), diffs.get(name))
            for name in before | after
            if before.get(name) is not None or after.get(name) is not None
        ]

    @property
    def losses(self) -> list[str]:
        """What the change drops from its files."""
        return [loss for diff in self.diffs for loss in diff.losses]

    @property
    def traits(self) -> Traits:
        """The respects in which the change may be unusual among changes of its shape."""
        values = self.change.after or self.change.before or {}
        traits: dict[Hashable, Hashable] = {name: _hashable(each) for name, each in values.items()}
        if self.change.kind == "edit" or self.diffs:
            for row in self.rows:
                traits[row.name, "effect"] = row.effect
                traits[row.name, "renaming"] = row.renaming
        for diff in self.diffs:
            growth = [len(each.after or "") - len(each.before or "") for each in diff.changes]
            traits[diff.property, "passages"] = len(diff.changes) + diff.more_changes
            traits[diff.property, "growth"] = tuple(growth)
        return traits

    @property
    def shape(self) -> Hashable:
        """A value that is equal for changes of the same kind, type, properties and tendencies."""
        tendencies = None
        if self.change.kind == "edit":
            tendencies = frozenset((row.name, row.tendency) for row in self.rows)
        return self.change.kind, self.change.type, bool(self.losses), tendencies


@dataclass(frozen=True)
class Group:
    """Changes that are alike."""

    cards: list[Card]
    likeness: Likeness
    """How closely the changes match: the same edit in the same place, the same edit, or less."""

    @property
    def stands_out(self) -> bool:
        """Whether the group is so small that each of its changes is shown by itself."""
        return len(self.cards) <= _LARGEST_OUTLIER


class Review:
    """The changes of a plan, a receipt or an entry, ready to be shown."""

    def __init__(self, changes: Sequence[Change], diffs: Sequence[FileDiff] | None = None) -> None:
        # A queue for each property, since a batch can change the same file more than once.
        by_property: _DiffsByProperty = defaultdict(deque)
        for diff in diffs or ():
            by_property[to_wire((diff.type, diff.key)), diff.property].append(diff)
        self.cards = [
            Card(position, change, _take_diffs(change, by_property) if diffs else ())
            for position, change in enumerate(changes)
        ]

    @property
    def is_large(self) -> bool:
        """Whether the changes are shown in groups. A few are shown in the plan's own order."""
        return len(self.cards) > _MOST_UNGROUPED

    @cached_property
    def groups(self) -> list[Group]:
        """The groups: first those that drop something from a file, and then the smallest."""
        by_shape = _split(self.cards, lambda card: card.shape)
        groups = [group for cards in by_shape for group in _groups(cards)]
        return sorted(groups, key=lambda group: (not group.cards[0].losses, len(group.cards)))

    def cards_of(self, group: int | None) -> list[Card]:
        """Return the cards of the group with this index, or with None all the cards."""
        if group is None:
            return self.cards
        return self.groups[group].cards if 0 <= group < len(self.groups) else []

    def files(self) -> Iterator[tuple[Change, Media]]:
        """Yield each file that the changes store, with its change."""
        for card in self.cards:
            for row in card.rows:
                if isinstance(row.after, Media):
                    yield card.change, row.after


def _text_or_empty(value: object) -> str:
    return "" if value is None else text_of(value)


def _take_diffs(change: Change, diffs: _DiffsByProperty) -> list[FileDiff]:
    """Remove and return the next diff of each file that the change stores."""
    target = to_wire(change.target)
    files = (name for name, value in (change.after or {}).items() if isinstance(value, Media))
    return [diffs[target, name].popleft() for name in files if diffs.get((target, name))]


def _groups(cards: list[Card]) -> Iterator[Group]:
    """Group the cards by shape, then by the edit that they make, then by where they make it."""
    if cards[0].change.kind in ("create", "delete") and len(cards) > _MOST_GROUPS:
        # Each of these changes holds its own primary key, so comparing their values would find no
        # two alike.
        yield from _varied_groups(cards)
        return
    by_effect = _split(cards, lambda card: frozenset((row.name, row.effect) for row in card.rows))
    effects, varied = _worth_showing_apart(by_effect)
    for alike in effects:
        by_place = _split(
            alike, lambda card: frozenset((row.name, row.places) for row in card.rows)
        )
        places, scattered = _worth_showing_apart(by_place)
        yield from (Group(each, "place") for each in places)
        if scattered:
            yield Group(scattered, "effect")
    if varied:
        yield from _varied_groups(varied)


def _varied_groups(cards: list[Card]) -> Iterator[Group]:
    """Group changes that each have values of their own, setting apart those with a rare trait."""
    rare_traits = unusual_traits([card.traits for card in cards])
    by_traits = defaultdict(list)
    for index, traits in rare_traits.items():
        by_traits[traits].append(cards[index])
    unusual = sorted(by_traits.values(), key=len)
    others = [card for part in unusual[_MOST_GROUPS:] for card in part]
    usual = [card for index, card in enumerate(cards) if index not in rare_traits]
    yield from (Group(part, "shape") for part in (*unusual[:_MOST_GROUPS], others, usual) if part)


def _hashable(value: object) -> Hashable:
    if isinstance(value, Media):
        return value.file.sha256
    return value if isinstance(value, str | int | float | None) else to_wire(value)


def _split(cards: list[Card], by: Callable[[Card], Hashable]) -> list[list[Card]]:
    parts = defaultdict(list)
    for card in cards:
        parts[by(card)].append(card)
    return list(parts.values())


def _worth_showing_apart(parts: list[list[Card]]) -> tuple[list[list[Card]], list[Card]]:
    """Return the parts that deserve a group each, and the cards of all the other parts.

    Where very many parts differ, a small part is no outlier, so only the largest are kept.
    """
    if len(parts) <= _MOST_GROUPS:
        return parts, []
    parts.sort(key=len, reverse=True)
    common = [each for each in parts[:_MOST_GROUPS] if len(each) > _LARGEST_OUTLIER]
    return common, [card for each in parts[len(common) :] for card in each]
