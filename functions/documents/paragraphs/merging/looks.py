"""Merges the formats of text, and gives new words the format that the other side gave the old."""

from collections.abc import Hashable
from dataclasses import replace

from functions.documents.compare.nodes import Node
from functions.documents.compare.versions import Source
from functions.documents.merging.meanings import mean_the_same
from functions.documents.paragraphs.merging.dialect import Dialect
from functions.documents.paragraphs.merging.edits import Edits, Hunk
from functions.documents.paragraphs.merging.tokens import Look, Token

FORMATTED_AND_REPLACED = "one changed the format of words that the other replaced or deleted"
SETTLED_OTHERWISE = "the two disagree about a tracked change"

_Change = tuple[Look, Look]
"""The look that the base has, and the one that a side has in its place."""


class Clash(Exception):
    """Two changes to a passage cannot both be made. The message is the reason."""


class Looks:
    """Merges the looks of one passage. `destination` is the target's tree that it is in."""

    def __init__(self, dialect: Dialect, destination: Source) -> None:
        self._dialect = dialect
        self._destination = destination
        self._merged: dict[tuple[Look, Look, Look], Look] = {}
        self._everywhere: dict[Edits, _Change | None] = {}

    def of_kept(self, base: Token, source: Token, target: Token) -> Token:
        """Return the target's token with the source's changes of format, or itself if none."""
        looks = tuple(map(self._merge, base.looks, source.looks, target.looks))
        return target if looks == target.looks else replace(target, looks=looks)

    def of_added(
        self, hunk: Hunk, base: list[Token], other: Edits, *, by_source: bool
    ) -> list[Token]:
        """Return what a hunk adds, with what the other side did to the format of its place."""
        if (change := self._change_at(hunk, base, other)) is None:
            return hunk.added
        was, now = change

        def changed(own: Look) -> Look:
            if own.run is None and own.format is None:
                return own
            look = self._merge(was, own, now) if by_source else self._merge(was, now, own)
            return replace(look, run=own.run, deletion=own.deletion)

        looks = {look: changed(look) for each in hunk.added for look in set(each.looks)}
        return [replace(x, looks=tuple(looks[each] for each in x.looks)) for x in hunk.added]

    def are_alike(self, ones: list[Token], others: list[Token]) -> bool:
        """Return whether the same tokens in two versions have the same formats too."""
        looks = (
            [self._gist(look) for each in side for look in each.looks] for side in (ones, others)
        )
        return next(looks) == next(looks)

    def _change_at(self, hunk: Hunk, base: list[Token], other: Edits) -> _Change | None:
        """Return how the other side changed the look of all that a hunk replaces or lies in."""
        inside = self._changes(hunk.removed, other)
        before = self._changes(base[max(hunk.start - 1, 0) : hunk.start], other)[-1:]
        after = self._changes(base[hunk.end : hunk.end + 1], other)[:1]
        if not inside:
            is_between = before and after
            return self._common([*before, *after]) if is_between else self._throughout(base, other)
        if (effects := {self._effect(*each) for each in inside}) == {None}:
            return None
        around = {self._effect(*each) for each in (*before, *after)}
        if len(effects) > 1 or not (hunk.added or effects <= around):
            if all(self._is_only_restated(*each) for each in set(inside)):
                return None
            raise Clash(FORMATTED_AND_REPLACED)
        return inside[0]

    def _is_only_restated(self, was: Look, now: Look) -> bool:
        """Return whether two looks differ only by what the program that saved a side rewrites."""
        dialect = self._dialect.for_comparing(now.run) if now.run else self._dialect
        return dialect.look_gist(was) == dialect.look_gist(now)

    def _throughout(self, base: list[Token], other: Edits) -> _Change | None:
        """Return the change that a side made to the look of all the text, if it made one."""
        if other not in self._everywhere:
            self._everywhere[other] = self._common(self._changes(base, other))
        return self._everywhere[other]

    def _common(self, changes: list[_Change]) -> _Change | None:
        effects = {self._effect(*each) for each in set(changes)}
        return changes[0] if len(effects) == 1 and None not in effects else None

    def _changes(self, tokens: list[Token], other: Edits) -> list[_Change]:
        texts = (each for each in tokens if each.node is None and each in other.kept)
        return [pair for x in texts for pair in zip(x.looks, other.kept[x].looks, strict=False)]

    def _effect(self, was: Look, now: Look) -> Hashable:
        """Return a key that is equal for two changes that set and unset the same, or None."""
        if self._gist(was) == self._gist(now):
            return None
        had, has = self._settings(was), self._settings(now)
        return frozenset(has.items() - had.items()), frozenset(had.keys() - has.keys())

    def _settings(self, look: Look) -> dict[str, Hashable]:
        dialect, format = self._dialect, look.format
        settings = {"insertion": dialect.gist(look.insertion)}
        if format:
            settings |= {f"@{name}": value for name, value in format.attributes.items()}
            settings |= {each.name: dialect.gist(each) for each in format.children}
        return {x: value for x, value in settings.items() if value and x not in dialect.incidental}

    def _gist(self, look: Look) -> Hashable:
        return self._dialect.gist(look.format), self._dialect.gist(look.insertion)

    def _merge(self, base: Look, source: Look, target: Look) -> Look:
        if (key := (base, source, target)) not in self._merged:
            format = self._format(base.format, source.format, target.format)
            insertion = self._insertion(base.insertion, source.insertion, target.insertion)
            is_same = format is target.format and insertion is target.insertion
            merged = replace(target, format=format, insertion=insertion)
            self._merged[key] = target if is_same else merged
        return self._merged[key]

    def _insertion(
        self, base: Node | None, source: Node | None, target: Node | None
    ) -> Node | None:
        was, wanted, present = map(self._dialect.gist, (base, source, target))
        if wanted in (was, present):
            return target
        if present == was or present is None:
            return source
        if wanted is None:  # The target's is a new one, inside one that the source accepted.
            return target
        raise Clash(SETTLED_OTHERWISE)

    def _format(self, base: Node | None, source: Node | None, target: Node | None) -> Node | None:
        if _are_same(base, source) or _are_same(source, target):
            return target
        if _are_same(base, target):
            return source
        like = next(each for each in (base, source) if each)
        was, wanted, present = (
            each or Node(like.element.makeelement(like.element.tag), like.source)
            for each in (base, source, target)
        )
        merged = self._dialect.element_for(present, self._destination.part)
        self._dialect.trees.merge(was.copy(), wanted.copy(), Node(merged, self._destination))
        return Node(merged, self._destination)


def _are_same(one: Node | None, other: Node | None) -> bool:
    return mean_the_same(one, other) if one and other else one is other
