"""What the diff knows about a family of XML: what means nothing, and the words for the rest.

Elements go by their short names, such as "w:sz". An attribute is "w:sz@val", or "@val" on any
element.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Set
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING

from functions.documents.addresses import Step
from functions.documents.compare.changes import ChangeKind

if TYPE_CHECKING:
    from functions.documents.compare.nodes import Node
    from functions.documents.compare.pairs import Pair
    from functions.documents.compare.parts.pair import PartPair

Show = Callable[[str], str]
"""Returns a stored value in a reader's units. It may raise `ValueError`."""


@dataclass(frozen=True)
class Term:
    """A reviewer's word for an element, an attribute or a part."""

    label: str
    """Such as "font size". It is "" for an element that only groups others."""
    kind: ChangeKind | None = None
    """The kind of a change to it or inside it. If None, that of the element around it."""
    show: Show = str
    """Shows an attribute, or an element's text and its `val`."""
    describe: Callable[[Node], str] | None = None
    """Says what a whole element is, when it is added or removed, in place of all that it holds."""
    identify: Callable[[Node], str | None] | None = None
    """Returns what tells an element from its siblings, such as a style's id."""
    step: Callable[[Node], Step] | None = None
    """Returns the step that an element adds to the address of a change inside it."""
    paraphrase: Callable[[Node], str | None] | None = None
    """Returns plainer words for a property, or None if its label and values say it well."""

    @property
    def kind_if_whole(self) -> ChangeKind:
        """The kind of the change when a whole thing, such as a picture, is added or removed."""
        return self.kind if self.kind in ("setting", "visibility") else "structure"


@dataclass(frozen=True)
class Markup:
    """The tables and comparers for one family of XML. `a | b` has those of both."""

    terms: Mapping[str, Term] = field(default_factory=dict)
    comparers: Mapping[str, Callable[[Pair], None]] = field(default_factory=dict)
    """For an element, the function that claims and reports what it can explain of two versions."""
    parts: Mapping[str, Term] = field(default_factory=dict)
    """The term for a part, by the type of the relationship that leads to it."""
    part_comparers: Mapping[str, Callable[[PartPair], None]] = field(default_factory=dict)
    """For a type of relationship, the function that compares two such parts' content."""
    aliased: Mapping[str, str] = field(default_factory=dict)
    """For an attribute that holds an arbitrary id, the table in `Version.aliases` that names it."""
    free_text: Set[str] = frozenset()
    """Attributes in which "on" or "true" is a word, and not a spelling of 1."""

    # The differences that mean nothing. docs/comparing.md lists them for users.
    ignored: Set[str] = frozenset()
    """Elements and attributes that are left out."""
    ignored_if: Mapping[str, Callable[[Node], bool]] = field(default_factory=dict)
    """Elements that are left out if they pass a test, such as being empty."""
    ignored_parts: Set[str] = frozenset()
    """The types of the relationships to parts that are left out."""
    defaults: Mapping[str, str] = field(default_factory=dict)
    """The value that an attribute has when it is absent. True is "1", and false "0"."""
    unordered: Set[str] = frozenset()
    """Elements whose children may come in any order."""

    def __or__(self, other: Markup) -> Markup:
        names = (each.name for each in fields(self))
        return Markup(**{name: getattr(self, name) | getattr(other, name) for name in names})


def terms(kind: ChangeKind | None, labels: Mapping[str, str | tuple[str, Show]]) -> dict[str, Term]:
    """Return terms of one kind. A key may hold several names, separated by spaces."""
    found: dict[str, Term] = {}
    for names, entry in labels.items():
        label, show = (entry, str) if isinstance(entry, str) else entry
        found |= dict.fromkeys(names.split(), Term(label, kind, show))
    return found


def names(text: str) -> frozenset[str]:
    """Return the names in a text, which white space separates."""
    return frozenset(text.split())


def attributes(element: str, **values: str) -> dict[str, str]:
    """Return entries for `Markup.defaults`, for one element or several separated by spaces."""
    return {f"{each}@{name}": value for each in element.split() for name, value in values.items()}


def if_empty(elements: str) -> dict[str, Callable[[Node], bool]]:
    """Return entries for `Markup.ignored_if`, for elements that mean nothing when empty."""
    return dict.fromkeys(elements.split(), lambda node: node.is_empty)


def by_attribute(*attribute_names: str) -> Callable[[Node], str | None]:
    """Return a function for `Term.identify` that gives these attributes' values."""

    def identify(node: Node) -> str | None:
        return " ".join(node.attributes.get(name, "") for name in attribute_names).strip() or None

    return identify
