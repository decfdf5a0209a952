"""Pairs the parts of two files by following their relationships, and has each pair compared."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from functions.documents.addresses import BODY, WHOLE_FILE, Address, Only, address_of_part
from functions.documents.compare.alignment import align
from functions.documents.compare.changes import ChangeKind, Diff, Difference
from functions.documents.compare.markup import Markup, Term
from functions.documents.compare.nodes import Node
from functions.documents.compare.pairs import one_sided
from functions.documents.compare.parts import containers, opaque
from functions.documents.compare.parts.pair import PartPair
from functions.documents.compare.parts.unreferenced import Unreferenced
from functions.documents.compare.report import Report
from functions.documents.compare.versions import Version
from functions.documents.opc.relationships import ROOT, Relationship
from functions.documents.opc.xml import Element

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
        self.implied: set[Element] = set()
        """The markers that came or went with their paragraphs, and are no loss of their own."""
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
            if type == "image" or part not in version.addresses:  # Places can share a picture.
                version.addresses[part] = _address_for(part, term, owner)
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
                (Unreferenced(version, each) for each in listed),
                key=lambda each: (each.type, each.relationship.target),
            )
            for version, listed in ((self.old, old), (self.new, new))
        ]
        keys = (Unreferenced.content, Unreferenced.target)
        for each in align(sides[0], sides[1], keys, Unreferenced.similarity):
            self._compare_unreferenced(each.old, each.new, owner)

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

    def _compare_unreferenced(
        self, old: Unreferenced | None, new: Unreferenced | None, owner: Address
    ) -> None:
        either = new or old
        if either is None or either.type in self.markup.ignored_parts:
            for each in filter(None, (old, new)):
                each.version.accounted_for.add(each.relationship.target)
            return
        if new is None and old and old.is_dangling:
            return  # python-pptx drops these, which lead nowhere and which nothing uses.
        if new is None and old and old.type in ("image", "hyperlink"):
            self.old.accounted_for.add(old.relationship.target)
            return  # python-docx leaves these behind when their picture or link is removed.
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


def _address_for(part: str, term: Term | None, owner: Address) -> Address:
    """Return the address of a part that is no story: "styles", or "slide 2, tags"."""
    if term is None:
        return address_of_part(part)
    return (Address() if _is_top(owner) else owner).inner(Only(term.label))


def _is_top(address: Address) -> bool:
    """Return whether an address is that of the file or of its main part."""
    return address in (WHOLE_FILE, BODY) or address.has("workbook", "presentation")
