"""Merges three versions of a part, and of the relationships that lead to parts."""

from collections.abc import Callable, Collection, Hashable

from functions.documents.addresses import WHOLE_FILE, Address, Only, address_of_part
from functions.documents.compare.alignment import Aligned, align
from functions.documents.compare.nodes import Node
from functions.documents.compare.parts.opaque import describe_part
from functions.documents.compare.parts.unreferenced import Unreferenced
from functions.documents.compare.versions import Version
from functions.documents.merging.carrying import NoCounterpart
from functions.documents.merging.meanings import (
    meaning_of_part,
    meaning_of_related,
    root_if_xml,
    unreferenced_relationships,
)
from functions.documents.merging.sequences import merge_sequences
from functions.documents.merging.three_way import BOTH_CHANGED, CHANGED_AND_DELETED, ThreeWay
from functions.documents.opc.relationships import ROOT, Relationship

_SEVERAL_OF_A_TYPE = ("customXml", "table", "pivotTable", "slicer", "timeline", "webextension")


class PartMerger:
    """Merges parts. The versions are the base's, the source's and the target's."""

    def __init__(
        self,
        three_way: ThreeWay,
        versions: tuple[Version, Version, Version],
        merge_roots: Callable[[Node, Node, Node], None],
    ) -> None:
        self._three_way = three_way
        self._versions = versions
        self._merge_roots = merge_roots
        self._merged: set[tuple[str | None, str, str]] = set()

    def merge(self, base: str | None, source: str, target: str) -> None:
        """Merge an XML part, with all that it owns. `base` is None if both sides added it."""
        if (base, source, target) in self._merged:
            return
        self._merged.add((base, source, target))
        old, new, present = self._versions
        self._three_way.carrier.counterparts.setdefault(source, target)
        root = new.root(source)
        empty = Node(root.element.makeelement(root.element.tag), root.source)
        self._merge_roots(old.root(base) if base else empty, root, present.root(target))
        self.merge_related(base, source, target)

    def merge_related(
        self, base: str | None, source: str, target: str, skip: Collection[str] = ()
    ) -> None:
        """Merge what a part leads to without referring to it, such as its theme or macros.

        `skip` has the types of the relationships that the caller merges itself.
        """
        old, new, present = (
            [] if part is None else _unreferenced(version, part, skip)
            for version, part in zip(self._versions, (base, source, target), strict=True)
        )
        owner = WHOLE_FILE if source == ROOT else self._versions[1].address_of(source)
        slots = merge_sequences(_aligned(old, new), _aligned(old, present), lambda _: None)
        added = {_key(x.target): x for x in slots if x.target and not x.base}
        for slot in slots:
            if slot.source and not slot.base and (twin := added.pop(_key(slot.source), None)):
                slot.target, twin.target = twin.target, None
        for slot in slots:
            sides = (slot.base, slot.source, slot.target)
            was, wanted, has = (each.relationship if each else None for each in sides)
            if self.must_be_repointed(was, wanted, has, owner):
                self._replace(wanted, has, source, target)

    def must_be_repointed(
        self,
        base: Relationship | None,
        source: Relationship | None,
        target: Relationship | None,
        owner: Address,
    ) -> bool:
        """Merge what three relationships lead to. Return True if the source's must be taken whole.

        That is so for a link, a picture or other data that only the source added, removed or
        changed.
        """
        sides = list(zip(self._versions, (base, source, target), strict=True))
        was, wanted = (each and meaning_of_related(version, each) for version, each in sides[:2])
        if wanted == was:
            return False
        present = target and meaning_of_related(self._versions[2], target)
        if wanted == present:
            return False
        if source and target and _are_one_kind_of_xml(sides):
            self._name_parts(sides, owner)
            self.merge(base.target if base else None, source.target, target.target)
            return False
        if present == was:
            return True
        address = self._name_parts(sides, owner)
        in_source, in_target = (_describe(version, x) if x else None for version, x in sides[1:])
        reason = BOTH_CHANGED if source and target else CHANGED_AND_DELETED
        self._three_way.conflict(address, in_source, in_target, reason)
        return False

    def _replace(
        self, new: Relationship | None, old: Relationship | None, source: str, target: str
    ) -> None:
        three_way = self._three_way
        if old:
            three_way.target.unrelate(target, [old.id])
        if new:
            try:
                three_way.carrier.relationship(new.id, source, target)
            except NoCounterpart as error:
                version = self._versions[1]
                address, what = version.address_of(source), _describe(version, new)
                three_way.conflict(address, what, None, error.message)

    def _name_parts(
        self, sides: list[tuple[Version, Relationship | None]], owner: Address
    ) -> Address:
        """Give the parts that have no address that of their owner, and return the first one's."""
        addresses = []
        for version, each in sides:
            if each and version.is_owned(each):
                term = version.markup.parts.get(each.type)
                is_top = not owner.has("slide", "sheet", "shape", "paragraph")
                address = address_of_part(each.target)
                if term:
                    address = Address.of(Only(term.label)) if is_top else owner
                addresses.append(version.addresses.setdefault(each.target, address))
        return addresses[0] if addresses else owner


def _unreferenced(version: Version, part: str, skip: Collection[str]) -> list[Unreferenced]:
    listed = (Unreferenced(version, each) for each in unreferenced_relationships(version, part))
    kept = (x for x in listed if x.type not in skip and not x.is_dangling and not x.is_reported)
    return sorted(kept, key=lambda each: (each.type, each.relationship.target))


def _aligned(old: list[Unreferenced], new: list[Unreferenced]) -> list[Aligned[Unreferenced]]:
    keys = (Unreferenced.content, Unreferenced.target)
    pairs = align(old, new, keys, Unreferenced.similarity)
    return [each._replace(is_moved=False) for each in pairs]


def _key(added: Unreferenced) -> Hashable:
    """Return a key that is equal for what both sides added, if the result can have only one."""
    if added.type in _SEVERAL_OF_A_TYPE and added.is_owned:
        return added.type, meaning_of_part(added.version, added.relationship.target)
    return added.type, added.link()


def _are_one_kind_of_xml(sides: list[tuple[Version, Relationship | None]]) -> bool:
    """Return whether the parts that there are have XML with the same root, and are owned."""
    roots = [
        root_if_xml(version, each.target) if version.is_owned(each) else None
        for version, each in sides
        if each
    ]
    return all(roots) and len({each.name for each in roots if each}) == 1


def _describe(version: Version, relationship: Relationship) -> str:
    if not version.is_owned(relationship):
        return version.meaning_of(relationship)
    term = version.markup.parts.get(relationship.type)
    return describe_part(version, relationship.target, term, with_content=False)
