"""Puts nodes and attributes into words, with the terms of their markup or else as XML."""

import re
from collections.abc import Iterable
from xml.sax.saxutils import escape, quoteattr

from functions.documents.compare.markup import Show, Term
from functions.documents.compare.names import is_foreign
from functions.documents.compare.nodes import Node

_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])")
_PLAIN_VALUE = re.compile(r"[\w.%#:$-]+")


def term_of(node: Node, attribute: str | None = None) -> Term | None:
    """Return the term for a node, or for one of its attributes, if the markup has one."""
    terms = node.source.version.markup.terms
    if attribute is None:
        return terms.get(node.name)
    return terms.get(f"{node.name}@{attribute}") or terms.get(f"@{attribute}")


def label_of(node: Node) -> str:
    """Return the words for a node. Without a term, they are its name: "keep lines"."""
    term = term_of(node)
    return term.label if term else _in_words(node.name)


def describe(node: Node) -> str:
    """Return all that a node says, as in "outline width 1 pt, fill colour FF0000"."""
    term = term_of(node)
    if term and term.describe:
        return term.describe(node)
    if term and term.paraphrase and (phrase := term.paraphrase(node)):
        return phrase
    if is_foreign(node.name):
        return as_xml(node)
    return labelled(label_of(node), details_of(node))


def details_of(node: Node) -> list[str]:
    """Return a phrase for each attribute and child of a node, and for its text."""
    attributes = dict(node.attributes)
    if (value := node.value("val")) is not None:  # A switch is "on" without saying so.
        attributes["val"] = value
    return [
        *(attribute_phrase(node, name, value) for name, value in attributes.items()),
        text_phrase(node),
        *map(describe, node.children),
    ]


def labelled(label: str, details: Iterable[str]) -> str:
    """Return a label with its details, which are in brackets if there are several."""
    given = [each for each in details if each]
    text = ", ".join(given)
    return f"{label} ({text})" if label and len(given) > 1 else f"{label} {text}".strip()


def attribute_phrase(node: Node, name: str, value: str, *, is_exact: bool = False) -> str:
    """Return an attribute with its value, as in "width 3 cm". `is_exact` adds the stored value."""
    term = term_of(node, name)
    if term is None and name == "val":
        own = term_of(node)
        term = Term("", show=own.show if own else str)
    shown = _shown(term.show if term else str, value)
    if is_exact and shown != value:
        shown = f"{shown} ({value})"
    return f"{term.label if term else _in_words(name)} {shown}".strip()


def text_phrase(node: Node) -> str:
    """Return a node's own text as a reviewer reads it, or "" if it has none."""
    term = term_of(node)
    return node.text and _shown(term.show if term else str, node.text)


def as_xml(node: Node) -> str:
    """Return a node as XML, without what means nothing."""
    opening = as_start_tag(node, node.attributes)
    inside = escape(node.text) + "".join(map(as_xml, node.children))
    return f"{opening}{inside}</{_without_uri(node.name)}>" if inside else f"{opening[:-1]}/>"


def as_start_tag(node: Node, attributes: Iterable[str]) -> str:
    """Return a node's start tag, with those of these attributes that it has."""
    present = [name for name in attributes if name in node.attributes]
    listed = "".join(f" {name}={quoteattr(node.attributes[name])}" for name in present)
    return f"<{node.name}{listed}>"


def _shown(show: Show, value: str) -> str:
    if show is str:
        return value if _PLAIN_VALUE.fullmatch(value) else repr(value)
    try:
        return show(value)
    except (ValueError, OverflowError):
        return repr(value)


def _in_words(name: str) -> str:
    return _WORD_START.sub(" ", _without_uri(name).rpartition(":")[2]).lower()


def _without_uri(name: str) -> str:
    return name.rpartition("}")[2]
