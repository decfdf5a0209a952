"""Groups a plan's changes for a reviewer: alike changes together, and the odd ones first.

The command line, the agent's tools, REST and the console all show this one grouping.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Self

from functions.present.cards import Card, starting_with
from functions.present.digests import digest_of
from functions.present.grouping import MOST_UNGROUPED, Group, groups_of
from functions.present.outliers.rarity import FEWEST_COMPARED, HANDFUL
from functions.present.outliers.refreshed import unseen_among
from functions.present.outliers.series import Reason
from functions.present.overview import Example, GroupOverview, Overview
from functions.present.spreads import spreads_of
from ontology.file_diffs import diffs_by_change
from ontology.history.entries import Entry
from ontology.media import Media
from ontology.plan import Change, Difference, FileDiff, Target

_MOST_GROUPS_SHOWN = 40
_MOST_ODD_SHOWN = 60


class Review:
    """The changes of a plan, a receipt or an entry, ready to be shown.

    Without `diffs`, nothing is said of what is inside the files. `differences` are those of a
    refreshed proposal from the stale one.
    """

    def __init__(
        self,
        changes: Sequence[Change],
        diffs: Sequence[FileDiff] | None = None,
        differences: Sequence[Difference] | None = None,
    ) -> None:
        self._differences = differences or ()
        paired = zip(changes, diffs_by_change(changes, diffs or ()), strict=True)
        self.cards = [
            Card(position, change, None if diffs is None else own_diffs)
            for position, (change, own_diffs) in enumerate(paired)
        ]

    @classmethod
    def of_entry(cls, entry: Entry, diffs: Sequence[FileDiff] | None) -> Self:
        """Return the review of an entry's changes, with one card for each file that it renamed."""
        review = cls(entry.changes, diffs, entry.differences)
        if folder := entry.live_folder:
            old_targets = {(folder, new): (folder, old) for old, new in entry.renamed.items()}
            review.cards = list(_with_renames(review.cards, old_targets))
        return review

    @property
    def is_large(self) -> bool:
        """Whether the changes are shown in groups. A few are simply listed."""
        return len(self.cards) > MOST_UNGROUPED

    @cached_property
    def groups(self) -> list[Group]:
        """The groups, with the odd ones first."""
        return groups_of(self.cards, unseen_among(self.cards, self._differences))

    @cached_property
    def reasons(self) -> dict[int, list[Reason]]:
        """Why each odd change is odd, by its position, in the order of the groups."""
        return {at: why for group in self.groups for at, why in group.reasons.items()}

    @cached_property
    def overview(self) -> Overview:
        """The first groups, with some of the changes of each."""
        groups = self.groups[:_MOST_GROUPS_SHOWN]
        odd_counts = shares_of([len(x.cards) for x in groups if x.stands_out], _MOST_ODD_SHOWN)
        counts = [*odd_counts, *map(_example_count, groups[len(odd_counts) :])]
        return Overview(len(self.cards), len(self.reasons), [*map(_overview_of, groups, counts)])

    def cards_of(self, group: int | None) -> list[Card]:
        """Return the cards of the group with this index, or with None all, odd ones first."""
        if group is not None:
            return self.groups[group].cards if 0 <= group < len(self.groups) else []
        return starting_with(self.reasons, self.cards)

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


def shares_of(sizes: Sequence[int], room: int) -> list[int]:
    """Divide room among groups of ascending sizes. Each gets at least one, and at most its size."""
    shares = []
    for index, size in enumerate(sizes):
        shares.append(min(size, max(room // (len(sizes) - index), 1)))
        room -= shares[-1]
    return shares


def _example_count(group: Group) -> int:
    """Return how many of a usual group's changes to show. Too few to compare are all shown."""
    if group.likeness != "shape":
        return 1
    if len(group.cards) < FEWEST_COMPARED:
        return len(group.cards)
    return 1 if group.cards[0].diffs or len(group.cards[0].rows) > HANDFUL else HANDFUL


def _overview_of(group: Group, count: int) -> GroupOverview:
    positions = [card.position for card in group.examples[:count]]
    return GroupOverview(
        size=len(group.cards),
        digest=digest_of(card.change for card in group.cards),
        likeness=group.likeness,
        stands_out=group.stands_out,
        description=group.description,
        odd_property=group.odd_property,
        examples=[Example(at, [x.words for x in group.reasons.get(at, ())]) for at in positions],
        spreads=spreads_of([group]),
    )
