"""Aligns and compares the shapes of a slide, a group or a sheet's drawing."""

from collections.abc import Hashable, Iterator, Sequence
from functools import cache

from functions.documents.addresses import Address
from functions.documents.compare import phrases
from functions.documents.compare.alignment import Aligned, Key, align, text_similarity
from functions.documents.compare.nodes import Node
from functions.documents.compare.pairs import Pair, Topic
from functions.documents.drawing.comparing.text import DrawingTextComparer
from functions.documents.opc.xml import Element, is_true, parent_of, tag_of
from functions.documents.paragraphs.comparing.blocks import text_in

SHAPES = tuple(
    f"{prefix}:{name}"
    for prefix in ("p", "xdr", "cdr", "dsp")
    for name in ("sp", "pic", "cxnSp", "grpSp", "graphicFrame", "contentPart")
)
LAYERS = (*SHAPES, "mc:AlternateContent")
"""What lies one above another in a group. A shape with an equation comes as alternatives."""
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


def compare_shapes(pair: Pair) -> None:
    """Compare the shapes in a tree or a group. Their order says which is in front."""
    had, has = pair.old.claim(*LAYERS), pair.new.claim(*LAYERS)
    layers = {shape: number for side in (had, has) for number, shape in enumerate(side, 1)}
    inside = pair.about(Topic())
    for old, new, is_moved in align_shapes(had, has):
        if old and new:
            if is_moved:
                before, after = (f"layer {layers[each]} from the back" for each in (old, new))
                inside.report("structure", before, after, at=_address_of(new))
            inside.compare_child(old, new)
        elif shape := old or new:
            inside.about(Topic(address=_address_of(shape))).compare_child(old, new)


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

    def by_looks(shape: Node) -> Hashable:
        """Tell apart shapes that have one id and name, as copies and merged versions may."""
        version, related = shape.source.version, shape.source.relationships
        ids = (id for each in shape.element.iter("{*}blip") for id in each.values())
        images = (related[id].target for id in ids if id in related)
        sizes = (version.package.size_of(each) for each in images if each in version.package)
        return key("name")(shape), frame_of(shape.element), text(shape), *sizes

    keys = (
        lambda shape: (key("id")(shape), by_looks(shape)),
        lambda shape: by_looks(shape) if frame_of(shape.element) else None,
        lambda shape: (key("id", "name")(shape), frame_of(shape.element)),
        key("id", "name"),
        by_text,
        key("name"),
        key("id"),
    )
    return align(old, new, keys, similarity)


def frame_of(shape: Element) -> tuple[str, ...]:
    """Return a shape's position and size, or nothing if it has those of its layout."""
    paths = ("{*}spPr/{*}xfrm/*", "{*}grpSpPr/{*}xfrm/*", "{*}xfrm/*")
    corners = (each for path in paths for each in shape.iterfind(path))
    return tuple(str(value) for each in corners for _, value in sorted(each.items()))


def describe_drawing(node: Node) -> str:
    """Return what a shape or another drawing is, with its name and all its text."""
    element = node.element
    found = next(element.iter([f"{{*}}{tag}" for tag in _NOUNS]), None)
    words = ["hidden"] if is_true(_property(element, "hidden")) else []
    words.append("shape" if found is None else _NOUNS[tag_of(found)])
    if name := _property(element, "name"):
        words.append(repr(name))
    if node.name.endswith(":grpSp") and (members := node.copy().claim(*LAYERS)):
        words.append(f"of ({'; '.join(map(phrases.describe, members))})")
    elif details := list(_details(node.copy())):
        words.append(f"with {' and '.join(details)}")
    return " ".join(words)


def _details(node: Node) -> Iterator[str]:
    if contents := list(_outermost(node, "a:tbl", "w:txbxContent")):
        for each in contents:
            yield f"{'a' if each.name == 'a:tbl' else 'the'} {phrases.describe(each)}"
    elif text := _text.summary(node) if node.name in SHAPES else text_in(node):
        yield f"the text {text!r}"
    for each in node.descendants("v:textpath"):
        if text := each.value("string") or "":
            yield f"the WordArt {text!r}"
    for each in node.descendants("a:hlinkClick"):
        is_on_text = tag_of(parent_of(each.element)) == "rPr"
        if not is_on_text and (target := each.value("r:id")):
            yield f"a link to {target}"
    if description := _property(node.element, "descr"):
        yield f"the alternative text {description!r}"


def _outermost(node: Node, *names: str) -> Iterator[Node]:
    for child in node.children:
        if child.name in names:
            yield child
        elif child.name != "mc:Fallback":
            yield from _outermost(child, *names)


def _address_of(shape: Node) -> Address:
    """Return a shape's address, or that of the first of its alternatives."""
    return next(shape.descendants(*SHAPES), shape).address


def _property(shape: Element, attribute: str) -> str | None:
    properties = next(shape.iter("{*}docPr", "{*}cNvPr"), None)
    return None if properties is None else properties.get(attribute)
