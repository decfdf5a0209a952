"""Compares two versions of one part."""

from __future__ import annotations

from collections import deque
from collections.abc import Hashable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from functions.documents.addresses import Address
from functions.documents.compare.markup import Term
from functions.documents.compare.pairs import Pair, Topic
from functions.documents.compare.parts import containers, opaque
from functions.documents.compare.versions import Version
from functions.documents.opc.relationships import Relationship

if TYPE_CHECKING:
    from functions.documents.compare.comparison import Comparison
    from functions.documents.opc.package import Package


@dataclass(frozen=True)
class PartPair:
    """A part in both versions."""

    old: str
    new: str
    comparison: Comparison
    term: Term | None

    @property
    def address(self) -> Address:
        return self.comparison.new.address_of(self.new)

    @property
    def topic(self) -> Topic:
        return Topic(self.term.kind if self.term else None)

    @property
    def has_same_bytes(self) -> bool:
        old, new = self.comparison.old.package, self.comparison.new.package
        return old.has_same_part(self.old, new, self.new)

    def compare_trees(self) -> None:
        """Compare the two parts' XML, and the parts that it refers to."""
        comparison = self.comparison
        if self.has_same_bytes and self.has_same_relationships() and self._has_same_aliases():
            return
        if not opaque.are_well_formed(self):
            opaque.compare_bytes(self)
            return
        old, new = comparison.old.root(self.old), comparison.new.root(self.new)
        if old.name == new.name:
            Pair(old, new, comparison, self.topic).compare()
        else:
            Pair(old, new, comparison).compare_child(old, new)
        containers.compare_comments(self)

    def unused_relationships(self) -> tuple[list[Relationship], list[Relationship]]:
        """Return the old and the new relationships that the parts' XML does not refer to.

        One that is merely left over is left out, as when python-docx deletes a picture.
        """
        versions = ((self.comparison.old, self.old), (self.comparison.new, self.new))
        old, new = (version.package.relationships(part) for version, part in versions)
        if not (old or new):
            return [], []
        if self.has_same_bytes and self.has_same_relationships():
            for version, part in versions:
                version.accounted_for |= version.owned_by(part)
            return [], []
        old_ids, new_ids = (opaque.relationship_ids_in(x, part) for x, part in versions)
        was_used = {(each.type, each.target) for each in old if each.id in old_ids}
        is_used = {(each.type, each.target) for each in new if each.id in new_ids}
        old_unused = [x for x in old if x.id not in old_ids]
        new_unused = [x for x in new if x.id not in new_ids]
        return (
            self._without_leftovers(old_unused, is_used, new_unused),
            self._without_leftovers(new_unused, was_used, old_unused),
        )

    def _without_leftovers(
        self, unused: list[Relationship], used: set[tuple[str, str]], others: list[Relationship]
    ) -> list[Relationship]:
        used = used - {(each.type, each.target) for each in others}
        return [each for each in unused if (each.type, each.target) not in used]

    def _has_same_aliases(self) -> bool:
        """Return whether the ids in the part, such as a comment's, surely mean what they did."""
        old, new = self.comparison.old, self.comparison.new
        tables = set(self.comparison.markup.aliased.values())
        if all(old.aliases[each] == new.aliases[each] for each in tables):
            return True
        return not (opaque.are_well_formed(self) and new.root(self.new).source.alias_holders())

    def has_same_relationships(self) -> bool:
        """Return whether both parts lead to the same things, all the way down."""
        old, new = self.comparison.old, self.comparison.new
        pending, seen = deque([(self.old, self.new)]), {(self.old, self.new)}
        while pending:
            old_part, new_part = pending.popleft()
            had, has = _by_id(old, old_part), _by_id(new, new_part)
            if had.keys() != has.keys():
                return False
            for key, relationship in had.items():
                targets = relationship.target, has[key].target
                if old.is_owned(relationship) and targets not in seen:
                    if not _are_same_parts(old.package, new.package, *targets):
                        return False
                    seen.add(targets)
                    pending.append(targets)
        return True


def _by_id(version: Version, part: str) -> dict[Hashable, Relationship]:
    return {
        (each.id, each.uri, version.is_owned(each), version.meaning_of(each)): each
        for each in version.package.relationships(part)
    }


def _are_same_parts(old: Package, new: Package, old_part: str, new_part: str) -> bool:
    is_same_type = old.content_type(old_part) == new.content_type(new_part)
    return is_same_type and old.has_same_part(old_part, new, new_part)
