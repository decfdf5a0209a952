"""The properties of a cell, a row or a column as phrases, and the words for how two sets differ."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple, TypeAlias

from functions.documents.compare import phrases
from functions.documents.compare.changes import ChangeKind
from functions.documents.compare.names import is_foreign
from functions.documents.compare.nodes import Node
from functions.documents.workbook.comparing.markup.spreadsheet import phrase_of
from ontology.errors import listing

TYPEFACE = "x:font/x:name"
_OF_THE_TYPEFACE = {"x:font/x:family", "x:font/x:charset"}


class Property(NamedTuple):
    kind: ChangeKind
    phrase: str
    """Such as "font size 11 pt"."""
    otherwise: str
    """What to say of something that lacks it, such as "no fill"."""


Properties: TypeAlias = Mapping[str, Property]
"""By any key that is the same for the same property."""


class PropertyChange(NamedTuple):
    kind: ChangeKind
    before: str
    after: str


def property_changes(old: Properties, new: Properties) -> Iterator[PropertyChange]:
    """Yield one change for each kind of property that differs."""
    by_kind: dict[ChangeKind, list[tuple[str, str]]] = {}
    keys = old.keys() | new.keys()
    if old.get(TYPEFACE) != new.get(TYPEFACE):
        keys -= _OF_THE_TYPEFACE
    for key in sorted(keys):
        had, has = old.get(key), new.get(key)
        if had != has and (either := has or had):
            sides = (each.phrase if each else either.otherwise for each in (had, has))
            by_kind.setdefault(either.kind, []).append((next(sides), next(sides)))
    for kind, pairs in by_kind.items():
        before, after = ("; ".join(side) for side in zip(*pairs, strict=True))
        yield PropertyChange(kind, before, after)


def any_of(phrases: Iterable[str]) -> str:
    """Return what several things were, before they all became the same."""
    return listing(list(dict.fromkeys(phrases)), 3, " or ")


def listed(properties: Properties) -> str:
    """Return all the properties in one phrase."""
    return "; ".join(properties[key].phrase for key in sorted(properties))


def attribute_properties(node: Node, kind: ChangeKind = "other") -> dict[str, Property]:
    """Return a property for each attribute of a node. One that has no term is of this kind."""
    found = {}
    for name, value in node.attributes.items():
        term = phrases.term_of(node, name)
        default = node.source.version.markup.defaults.get(f"{node.name}@{name}")
        otherwise = f"default {term.label}" if term else f"no {name}"
        found[f"{node.name}@{name}"] = Property(
            "other" if is_foreign(name) else (term and term.kind) or kind,
            phrases.attribute_phrase(node, name, value),
            phrases.attribute_phrase(node, name, default) if default else otherwise,
        )
    return found


def content_properties(node: Node, prefix: str = "", kind: ChangeKind = "other") -> Properties:
    """Return a property for each attribute and each child of a node, and for its text."""
    found = attribute_properties(node, kind)
    if node.text:
        found[f"{node.name} text"] = Property("other", f"text {node.text!r}", "no text")
    for child in node.children:
        key = f"{node.name}/{child.name}"
        while key in found:
            key += "+"
        label, phrase = phrases.label_of(child), phrase_of(child)
        before = "" if prefix in phrase else prefix
        child_kind = "other" if is_foreign(child.name) else kind
        otherwise = f"not {label}" if label in ("bold", "italic") else f"no {before}{label}"
        found[key] = Property(child_kind, before + phrase, otherwise)
    return found
