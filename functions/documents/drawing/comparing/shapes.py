"""Aligns and compares the shapes of a slide, a group or a sheet's drawing."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from functools import cache

from functions.documents.compare.alignment import Aligned, Key, align, text_similarity
from functions.documents.compare.nodes import Node
from functions.documents.compare.pairs import Pair, Topic
from functions.documents.drawing.comparing.text import DrawingTextComparer
from functions.documents.opc.xml import Element, is_true, tag_of
from functions.documents.paragraphs.comparing.blocks import text_in
from functions.documents.paragraphs.comparing.tables import TableComparer

SHAPES = tuple(
    f"{prefix}:{name}"
    for prefix in ("p", "xdr", "cdr", "dsp")
    for name in ("sp", "pic", "cxnSp", "grpSp", "graphicFrame", "contentPart")
)
_NOUNS = {
    "grpSp": "group",
    "wgp": "group",
    "wpc": "canvas",
    "chart": "chart",
    "relIds": "SmartArt",
    "tbl": "table",
    "oleObj": "embedded object",
    "OLEObject": "embedded object",
    "pic": "picture",
    "imagedata": "picture",
    "cxnSp": "connector",
    "txbxContent": "text box",
}
_ALIKE = 0.5
_text = DrawingTextComparer()
_tables = TableComparer(_text, "a")


def compare_shapes(pair: Pair) -> None:
    """Compare the shapes in a tree or a group. Their order says which is in front."""
    aligned = align_shapes(pair.old.claim(*SHAPES), pair.new.claim(*SHAPES))
    inside = pair.about(Topic())
    for old, new, is_moved in aligned:
        if old and new:
            if is_moved:
                before, after = (f"layer {_layer(x.element)} from the back" for x in (old, new))
                inside.report("structure", before, after, at=new.address)
            inside.compare_child(old, new)
        elif shape := old or new:
            inside.about(replace(inside.topic, address=shape.address)).compare_child(old, new)


def align_shapes(old: Sequence[Node], new: Sequence[Node]) -> list[Aligned[Node]]:
    """Align shapes by their ids and names, and then by their text."""
    text = cache(text_in)

    def key(*attributes: str) -> Key[Node]:
        return lambda shape: (shape.name, *(_property(shape.element, x) for x in attributes))

    def by_text(shape: Node) -> Hashable:
        return (shape.name, text(shape)) if text(shape) else None

    def similarity(one: Node, other: Node) -> float:
        if one.name != other.name or not text(one):
            return 0
        return score if (score := text_similarity(text(one), text(other))) >= _ALIKE else 0

    return align(old, new, (key("id", "name"), by_text, key("name"), key("id")), similarity)


def describe_drawing(node: Node) -> str:
    """Return what a shape or another drawing is, with its name and all its text."""
    element = node.element
    found = next(element.iter([f"{{*}}{tag}" for tag in _NOUNS]), None)
    words = ["hidden"] if is_true(_property(element, "hidden")) else []
    words.append("shape" if found is None else _NOUNS[tag_of(found)])
    if name := _property(element, "name"):
        words.append(repr(name))
    if details := list(_details(node)):
        words.append(f"with {' and '.join(details)}")
    return " ".join(words)


def _details(node: Node) -> Iterator[str]:
    if table := next(node.copy().descendants("a:tbl"), None):
        yield f"a {_tables.describe_table(table)}"
    elif text := _text.summary(node) if node.name in SHAPES else text_in(node):
        yield f"the text {text!r}"
    if description := _property(node.element, "descr"):
        yield f"the alternative text {description!r}"


def _property(shape: Element, attribute: str) -> str | None:
    properties = next(shape.iter("{*}docPr", "{*}cNvPr"), None)
    return None if properties is None else properties.get(attribute)


def _layer(shape: Element) -> int:
    earlier = shape.itersiblings(preceding=True)
    return 1 + sum(not tag_of(each).endswith("Pr") for each in earlier)
