"""Walks two versions of a tree, and reports all that the comparers leave unclaimed.

A difference gets the kind and the words of the terms around it. With none, its kind is "other",
and it is shown as XML.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, TypeVar

from functions.documents.addresses import Address, Only, Step
from functions.documents.compare import phrases
from functions.documents.compare.alignment import LAST_RESORT, Aligned, align
from functions.documents.compare.changes import ChangeKind, Difference
from functions.documents.compare.lines import QUOTED_KINDS
from functions.documents.compare.names import is_foreign
from functions.documents.compare.nodes import Node, are_same, quick_key
from functions.documents.compare.report import Subject

if TYPE_CHECKING:
    from functions.documents.compare.comparison import Comparison

T = TypeVar("T")


@dataclass(frozen=True)
class Topic:
    """What the elements around a node say about a change inside it."""

    kind: ChangeKind | None = None
    label: str = ""
    """The words that lead to the node, such as "outline fill"."""
    steps: tuple[Step, ...] = ()
    """Steps to add to the node's address, such as "style 'Normal'"."""
    address: Address | None = None
    """The address to use in place of the node's own."""
    subject: Subject | None = None
    """The text that a format belongs to."""

    def inside(self, node: Node) -> Topic:
        """Return the topic of what is in a child."""
        term = phrases.term_of(node)
        if is_foreign(node.name):
            return replace(self, kind=None)
        if term and term.step:
            return replace(self, kind=term.kind, label="", steps=(*self.steps, term.step(node)))
        identity = term.identify(node) if term and term.identify else None
        words = [self.label if self.kind else "", phrases.label_of(node), identity]
        label = " ".join(filter(None, words))
        return replace(self, kind=(term and term.kind) or self.kind, label=label)


@dataclass(frozen=True)
class Pair:
    """An element in both versions."""

    old: Node
    new: Node
    comparison: Comparison
    topic: Topic = Topic()

    @property
    def address(self) -> Address:
        return (self.topic.address or self.new.address).inner(*self.topic.steps)

    def compare(self) -> None:
        """Let the element's comparer explain what it can, and then report the rest."""
        if comparer := self.comparison.markup.comparers.get(self.new.name):
            comparer(self)
        self.compare_unclaimed()

    def compare_unclaimed(self) -> None:
        """Report the differences in all that is still in the two nodes, and claim it."""
        self._compare_attributes()
        self._compare_text()
        self.compare_children(self.old.claim(), self.new.claim())

    def compare_children(self, old: Sequence[Node], new: Sequence[Node]) -> None:
        """Align some of the two nodes' children, and compare them."""
        is_ordered = self.new.name not in self.comparison.markup.unordered
        for each in align_nodes(old, new):
            if each.new and each.is_moved and is_ordered:
                self._report_move(each.new)
            self.compare_child(each.old, each.new)

    def compare_child(self, old: Node | None, new: Node | None) -> None:
        """Compare two versions of something in this element, either of which may be absent."""
        if old and new and old.name == new.name:
            if not are_same(old, new):
                Pair(old, new, self.comparison, self.topic.inside(new)).compare()
            return
        if old:
            self._report_whole(old, is_added=False)
        if new:
            self._report_whole(new, is_added=True)

    def about(self, topic: Topic) -> Pair:
        """Return the same pair, with another topic for what is compared through it."""
        return replace(self, topic=topic)

    def report(
        self, kind: ChangeKind, before: str | None, after: str | None, at: Address | None = None
    ) -> None:
        """Report a change in a line of its own, by default at this element's address."""
        self.comparison.report.add(Difference(at or self.address, kind, before, after))

    def _compare_attributes(self) -> None:
        old, new = self.old, self.new
        by_kind: dict[ChangeKind | None, list[str]] = {}
        for name in old.attributes | new.attributes:
            had, has = old.attributes.get(name), new.attributes.get(name)
            if had != has and is_foreign(name):
                self.comparison.report.add_foreign_attribute(self.address, name, had, has)
            elif had != has:
                term = phrases.term_of(new, name)
                kind = (term and term.kind) or self.topic.kind
                by_kind.setdefault(kind, []).append(name)
        for kind, names in by_kind.items():
            if kind is None:
                self._report_other(*(phrases.as_start_tag(each, names) for each in (old, new)))
            else:
                self._report_property(kind, *self._attribute_phrases(names))
        for name in old.relationships | new.relationships:
            related = old.relationships.get(name), new.relationships.get(name)
            self.comparison.compare_related(*related, self.address)
        for node in (old, new):
            node.attributes, node.relationships = {}, {}

    def _attribute_phrases(self, names: list[str]) -> list[str | None]:
        def phrase(node: Node, other: Node, name: str) -> str:
            if (value := node.value(name)) is None:
                return ""
            shown, other_value = phrases.attribute_phrase(node, name, value), other.value(name)
            if other_value is None or shown != phrases.attribute_phrase(other, name, other_value):
                return shown
            return phrases.attribute_phrase(node, name, value, is_exact=True)

        label = self.topic.label if self.topic.kind else ""
        sides = ((self.old, self.new), (self.new, self.old))
        details = [[phrase(node, other, name) for name in names] for node, other in sides]
        return [phrases.labelled(label, each) if any(each) else None for each in details]

    def _compare_text(self) -> None:
        sides = (self.old, self.new)
        if self.old.text == self.new.text:
            pass
        elif self.topic.kind is None:
            self._report_other(*(f"<{each.name}>{each.text}" for each in sides))
        elif self.topic.kind in QUOTED_KINDS:
            at = self.address.inner(Only(self.topic.label)) if self.topic.label else None
            self.report(self.topic.kind, self.old.text or None, self.new.text or None, at)
        else:
            shown = [phrases.text_phrase(each) for each in sides]
            if shown[0] == shown[1]:
                shown = [repr(each.text) for each in sides]
            before, after = (each and f"{self.topic.label} {each}".strip() for each in shown)
            self._report_property(self.topic.kind, before or None, after or None)
        for node in sides:
            node.claim_text()

    def _report_whole(self, node: Node, *, is_added: bool) -> None:
        """Report an element that only one version has."""
        term, inside = phrases.term_of(node), self.topic.inside(node)
        is_plain = term is not None and not (term.describe or term.step)
        only_groups = term is not None and not term.label and not node.is_empty
        if is_plain and (only_groups or (node.text and inside.kind in QUOTED_KINDS)):
            # Its text is quoted, or each thing in it has a line of that thing's own kind.
            sides = (_emptied(node), node) if is_added else (node, _emptied(node))
            topic = replace(inside, address=self.topic.address or self.new.address)
            Pair(*sides, self.comparison, topic).compare()
            return
        verb = "added" if is_added else "removed"
        if inside.kind is None and not (term and term.describe):
            xml = phrases.as_xml(node)
            self._report_other(*one_sided(xml, is_added=is_added))
        elif term and term.describe:
            self.report(term.kind_if_whole, None, f"{term.describe(node)} {verb}")
        elif term and term.step:
            phrase = phrases.labelled(verb, phrases.details_of(node)) if is_added else verb
            self.report(term.kind or "structure", None, phrase, self.address.inner(term.step(node)))
        else:
            label = self.topic.label if self.topic.kind else ""
            phrase = f"{label} {phrases.describe(node) or node.name}".strip()
            self._report_property(inside.kind or "other", *one_sided(phrase, is_added=is_added))
        self.comparison.account_for(node, self.address, is_added=is_added)

    def _report_move(self, node: Node) -> None:
        if kind := self.topic.inside(node).kind:
            self.report(kind, None, f"{phrases.describe(node)} comes in another order")
        else:
            self._report_other(None, f"<{node.name}> comes in another order")

    def _report_property(self, kind: ChangeKind, before: str | None, after: str | None) -> None:
        change = Difference(self.address, kind, before, after)
        self.comparison.report.add_property(change, self.topic.subject)

    def _report_other(self, before: str | None, after: str | None) -> None:
        place = f"in <{self.new.name}>: "
        before, after = (
            each and (each if each.startswith(f"<{self.new.name}") else place + each)
            for each in (before, after)
        )
        self._report_property("other", before, after)


def one_sided(item: T, *, is_added: bool) -> tuple[T | None, T | None]:
    """Return the old and the new version of something that was added or else removed."""
    return (None, item) if is_added else (item, None)


def align_nodes(old: Sequence[Node], new: Sequence[Node]) -> list[Aligned[Node]]:
    """Align elements by what identifies them, then by their content, and then by their names."""
    names = [each.name for each in old]
    if names == [each.name for each in new] and len(set(names)) == len(names):
        pairs = [Aligned(*each) for each in zip(old, new, strict=True)]
        if all(identity_of(a) == identity_of(b) for a, b in zip(old, new, strict=True)):
            return pairs
    keys = (identity_of, quick_key, lambda node: node.digest, _name_if_anonymous)
    return align(old, new, keys, _similarity)


def identity_of(node: Node) -> Hashable:
    """Return what tells a node from its siblings, if its term says."""
    term = phrases.term_of(node)
    identity = term.identify(node) if term and term.identify else None
    return None if identity is None else (node.name, identity)


def _name_if_anonymous(node: Node) -> str | None:
    """Return the name of an element that has no siblings like it, as most properties have none."""
    if identity_of(node) is not None:
        return None
    tag = node.element.tag
    neighbours = (node.element.getprevious(), node.element.getnext())
    return None if any(each is not None and each.tag == tag for each in neighbours) else node.name


def _similarity(old: Node, new: Node) -> float:
    if old.name != new.name or identity_of(old) != identity_of(new):
        return 0
    had, has = ({*x.attributes.items(), *(c.digest for c in x.children)} for x in (old, new))
    return max(len(had & has) / (len(had | has) or 1), LAST_RESORT)


def _emptied(node: Node) -> Node:
    """Return a node like this one with nothing in it, to stand for its absence."""
    empty = node.copy()
    empty.claim()
    empty.claim_text()
    empty.relationships = {}
    # An extension's `uri` only says what kind of content it has.
    empty.attributes = {"uri": uri} if node.children and (uri := node.value("uri")) else {}
    return empty
