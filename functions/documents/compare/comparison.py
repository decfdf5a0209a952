"""Pairs the parts of two files by following their relationships, and has each pair compared."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from functions.documents.addresses import BODY, WHOLE_FILE, Address, Only, address_of_part
from functions.documents.compare import containers, opaque
from functions.documents.compare.alignment import LAST_RESORT, align
from functions.documents.compare.changes import ChangeKind, Diff, Difference
from functions.documents.compare.markup import Markup, Term
from functions.documents.compare.nodes import Node, Version
from functions.documents.compare.pairs import Pair, Topic, one_sided
from functions.documents.compare.report import Report
from functions.documents.opc.relationships import ROOT, Relationship

if TYPE_CHECKING:
    from functions.documents.opc.package import Package

CompareEmbedded = Callable[[bytes, bytes], Diff | None]
"""Compares two embedded files, or returns None if they are not both Office files."""

_LOOKS = ("image", "diagramLayout", "diagramQuickStyle", "diagramColors")
"""The parts that need no line of their own when they come with a new picture or diagram."""


class Comparison:
    """The state of one diff. A format's comparer pairs what it can first, and then calls `run`."""

    def __init__(
        self, old: Package, new: Package, markup: Markup, compare_embedded: CompareEmbedded
    ) -> None:
        self.markup = markup
        self.old, self.new = Version(old, markup), Version(new, markup)
        self.report = Report()
        self.compare_embedded = compare_embedded
        self.not_counted: tuple[set[str], set[str]] = (set(), set())
        """The old and the new parts that count for no loss, such as those of a deleted slide."""
        self._compared: set[tuple[str, str]] = set()

    def run(self) -> None:
        """Compare the main parts and all that they lead to, and then the rest of the package."""
        old, new = self.old.package, self.new.package
        self.compare_parts(old.main, new.main, "officeDocument", WHOLE_FILE)
        self.compare_relationships(old.relationships(ROOT), new.relationships(ROOT), WHOLE_FILE)
        containers.compare_stray_parts(self)
        containers.compare_listings(self)
        containers.compare_zips(self)

    def compare_parts(self, old: str, new: str, type: str, owner: Address) -> None:
        """Compare two parts that relationships of this type lead to from the address `owner`."""
        term = self.markup.parts.get(type)
        for version, part in ((self.old, old), (self.new, new)):
            version.accounted_for.add(part)
            version.addresses.setdefault(part, _address_for(part, term, owner))
        parts = PartPair(old, new, self, term)
        if not opaque.is_xml(self.new.package, new) or not opaque.is_xml(self.old.package, old):
            opaque.compare_bytes(parts)  # A picture is reported at each place that shows it.
        if (old, new) in self._compared:
            return
        self._compared.add((old, new))
        containers.compare_content_types(parts)
        if opaque.is_xml(self.new.package, new) and opaque.is_xml(self.old.package, old):
            self.markup.part_comparers.get(type, PartPair.compare_trees)(parts)
        self.compare_relationships(*parts.unused_relationships(), parts.address)

    def compare_related(
        self, old: Relationship | None, new: Relationship | None, owner: Address
    ) -> None:
        """Compare the parts that two relationships lead to. Either may be absent."""
        if old and new and old.uri != new.uri and self.old.is_strict == self.new.is_strict:
            self.add(owner, "other", f"relationship {old.uri}", f"relationship {new.uri}")
        old = old if old and self.old.is_owned(old) else None
        new = new if new and self.new.is_owned(new) else None
        if old and new and old.type == new.type:
            self.compare_parts(old.target, new.target, new.type, owner)
            return
        if old:
            self._report_part(self.old, old, owner)
        if new:
            self._report_part(self.new, new, owner)

    def compare_relationships(
        self, old: Sequence[Relationship], new: Sequence[Relationship], owner: Address
    ) -> None:
        """Compare relationships that no element refers to, such as that to a document's styles."""
        sides = [
            sorted(
                (_Listed(version, each) for each in listed),
                key=lambda each: (each.type, each.relationship.target),
            )
            for version, listed in ((self.old, old), (self.new, new))
        ]
        keys = (_Listed.content, _Listed.target)
        for each in align(sides[0], sides[1], keys, _Listed.similarity):
            self._compare_listed(each.old, each.new, owner)

    def account_for(self, node: Node, owner: Address | None, *, is_added: bool) -> None:
        """Note the parts that came or went with an element. Show added ones at any `owner`."""
        version = node.source.version
        nodes = node.descendants() if node.is_context_dependent else [node]
        related = {x.target: x for each in nodes for x in each.relationships.values()}
        for part, relationship in related.items():
            if not version.is_owned(relationship):
                continue
            if is_added and owner and relationship.type not in _LOOKS:
                if self.new.package.has_same_part(part, self.old.package):  # It is only reused.
                    self.compare_parts(part, part, relationship.type, owner)
                else:
                    self._report_part(version, relationship, owner)
            version.accounted_for |= version.owned_by(part)

    def add(self, at: Address, kind: ChangeKind, before: str | None, after: str | None) -> None:
        """Report a change in a line of its own."""
        self.report.add(Difference(at, kind, before, after))

    def _compare_listed(self, old: _Listed | None, new: _Listed | None, owner: Address) -> None:
        either = new or old
        if either is None or either.type in self.markup.ignored_parts:
            for each in filter(None, (old, new)):
                each.version.accounted_for.add(each.relationship.target)
            return
        if new is None and old and old.is_dangling:
            return  # python-pptx drops these, which lead nowhere and which nothing uses.
        if not (old and new) and either.is_reported:
            return
        before_link, after_link = (each.link() if each else None for each in (old, new))
        if before_link != after_link:
            self.add(owner, "setting", before_link, after_link or "removed")
        had, has = (each.relationship if each else None for each in (old, new))
        self.compare_related(had, has, owner)

    def _report_part(self, version: Version, relationship: Relationship, owner: Address) -> None:
        """Report a part that only one version has: its text if it has any, and what it is."""
        part, term = relationship.target, self.markup.parts.get(relationship.type)
        owned, is_added = version.owned_by(part), version is self.new
        version.accounted_for |= owned
        paragraphs = [] if term and term.describe else opaque.paragraphs_in(version, part)
        for each in paragraphs:
            self.add(each.address, "text", *one_sided(each.text, is_added=is_added))
        if len(owned) > 1 or not paragraphs:
            what = opaque.describe_part(version, part, term, with_content=is_added)
            at = version.addresses.get(part, WHOLE_FILE if _is_top(owner) else owner)
            kind = term.kind_if_whole if term else "other"
            self.add(at, kind, None, f"{what} {'added' if is_added else 'removed'}")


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


def _address_for(part: str, term: Term | None, owner: Address) -> Address:
    """Return the address of a part that is no story: "styles", or "slide 2, tags"."""
    if term is None:
        return address_of_part(part)
    return (Address() if _is_top(owner) else owner).inner(Only(term.label))


def _is_top(address: Address) -> bool:
    """Return whether an address is that of the file or of its main part."""
    return address in (WHOLE_FILE, BODY) or address.has("workbook", "presentation")


@dataclass(frozen=True)
class _Listed:
    """A relationship that no element refers to."""

    version: Version
    relationship: Relationship

    @property
    def type(self) -> str:
        return self.relationship.type

    @property
    def is_owned(self) -> bool:
        return self.version.is_owned(self.relationship)

    @property
    def is_dangling(self) -> bool:
        is_there = self.relationship.is_external or self.relationship.target in self.version.package
        return not is_there

    @property
    def is_reported(self) -> bool:
        """Whether it leads to a part, such as a slide, that was reported as come or gone."""
        return self.version.meaning_of(self.relationship) in self.version.unpaired

    def link(self) -> str | None:
        """Return where it leads, in words, unless that is a part which it owns."""
        if self.is_owned:
            return None
        term = self.version.markup.parts.get(self.type)
        return f"{term.label if term else self.type}: {self.version.meaning_of(self.relationship)}"

    def content(self) -> Hashable:
        """Return a key by which one of several parts of a type is known after renumbering."""
        if self.is_owned and self.type in ("customXml", "image"):
            return self.type, self.version.package.read(self.relationship.target)
        return self.link()

    def target(self) -> Hashable:
        return self.type, self.relationship.target

    def similarity(self, other: _Listed) -> float:
        return LAST_RESORT if self.type == other.type else 0
