"""Groups a plan's changes for a reviewer: alike changes together, and the odd ones first.

The command line, the agent's tools, REST and the console all show this one grouping.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, Self

from functions.present.cards import Card
from functions.present.digests import digest_of
from functions.present.outliers import unusual_traits
from functions.present.overview import Example, GroupOverview, Overview
from ontology.file_diffs import diffs_by_change
from ontology.history.entries import Entry
from ontology.media import Media
from ontology.plan import Change, FileDiff, Target

Likeness = Literal["place", "effect", "shape"]
_LIKENESS_WORDS: dict[Likeness, str] = {
    "place": "all in the same way",
    "effect": "the same change in different places",
    "shape": "each with values of its own",
}
_MOST_UNGROUPED = 12
_MOST_GROUPS = 12
_LARGEST_OUTLIER = 3


@dataclass(frozen=True)
class Group:
    """Changes that are alike."""

    cards: list[Card]
    likeness: Likeness
    """How closely the changes match: the same edit in the same place, the same edit, or less."""
    is_beside_warnings: bool = False
    """Whether another group's files give more concern than this one's."""

    @property
    def likeness_in_words(self) -> str:
        # Beside a warning, "all" could be taken to include the files that it is about.
        if self.likeness == "place" and self.is_beside_warnings:
            return "like each other, and unlike those above"
        return _LIKENESS_WORDS[self.likeness]

    @property
    def stands_out(self) -> bool:
        """Whether the group is so small that each of its changes is shown by itself."""
        return len(self.cards) <= _LARGEST_OUTLIER


class Review:
    """The changes of a plan, a receipt or an entry, ready to be shown.

    Without `diffs`, nothing is said of what is inside the files.
    """

    def __init__(self, changes: Sequence[Change], diffs: Sequence[FileDiff] | None = None) -> None:
        paired = zip(changes, diffs_by_change(changes, diffs or ()), strict=True)
        self.cards = [
            Card(position, change, None if diffs is None else own_diffs)
            for position, (change, own_diffs) in enumerate(paired)
        ]

    @classmethod
    def of_entry(cls, entry: Entry, diffs: Sequence[FileDiff] | None) -> Self:
        """Return the review of an entry's changes, with one card for each file that it renamed."""
        review = cls(entry.changes, diffs)
        if folder := entry.live_folder:
            old_targets = {(folder, new): (folder, old) for old, new in entry.renamed.items()}
            review.cards = list(_with_renames(review.cards, old_targets))
        return review

    @property
    def is_large(self) -> bool:
        """Whether the changes are shown in groups. A few are shown in the plan's own order."""
        return len(self.cards) > _MOST_UNGROUPED

    @cached_property
    def groups(self) -> list[Group]:
        """The groups: first those whose files give the most concern, and then the smallest."""
        by_shape = _split(self.cards, lambda card: card.shape)
        groups = [group for cards in by_shape for group in _groups(cards)]
        groups.sort(key=lambda group: (-_concerns(group), len(group.cards)))
        return [replace(x, is_beside_warnings=_concerns(x) < _concerns(groups[0])) for x in groups]

    @cached_property
    def overview(self) -> Overview:
        """The summary of the groups."""
        groups = [
            GroupOverview(
                len(group.cards),
                digest_of(card.change for card in group.cards),
                group.likeness,
                group.stands_out,
                group.likeness_in_words,
                [
                    Example(card.position, [])
                    for card in group.cards[: 3 if group.stands_out else 1]
                ],
                [],
            )
            for group in self.groups[:40]
        ]
        odd_count = sum(len(group.cards) for group in self.groups if group.stands_out)
        return Overview(len(self.cards), odd_count, groups)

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


def _with_renames(cards: list[Card], old_targets: Mapping[Target, Target]) -> Iterator[Card]:
    """Yield the cards, with one in place of the delete and the create that make up each rename."""
    deletes = {each.change.target: each.change for each in cards if each.kind == "delete"}
    renamed = set(old_targets.values())
    for card in cards:
        change = card.change
        if card.kind == "create" and change.target in old_targets:
            old, new = deletes[old_targets[change.target]].before or {}, change.after or {}
            names = [name for name in new if old.get(name) != new[name]]
            before, after = ({name: side.get(name) for name in names} for side in (old, new))
            edit = replace(change, kind="edit", before=before, after=after)
            yield Card(card.position, edit, None, is_rename=True)
        elif card.kind != "delete" or change.target not in renamed:
            yield card


def _concerns(group: Group) -> int:
    return len(group.cards[0].concerns)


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
