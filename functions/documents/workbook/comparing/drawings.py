"""Compares a workbook's drawings, which are anchored to cells and keep copies of their values."""

from collections.abc import Hashable
from functools import partial

from functions.documents.addresses import Address
from functions.documents.compare.alignment import align, text_similarity
from functions.documents.compare.comparison import Comparison
from functions.documents.compare.markup import Markup, Term, terms
from functions.documents.compare.nodes import Node
from functions.documents.compare.pairs import Pair, Topic
from functions.documents.compare.units import emus
from functions.documents.drawing.comparing.charts import CHARTS, describe_chart
from functions.documents.drawing.comparing.shapes import describe_drawing
from functions.documents.errors import UnreadableFile
from functions.documents.opc.package import Package
from functions.documents.opc.relationships import Relationship
from functions.documents.opc.xml import Element, tag_of
from functions.documents.paragraphs.comparing.blocks import text_in
from functions.documents.workbook.areas import column_letters
from functions.documents.workbook.book import Book
from functions.documents.workbook.charts.caches import is_current
from functions.documents.workbook.charts.contents import Contents
from functions.documents.workbook.charts.sources import CACHES, Source
from functions.documents.workbook.reading.cell_styles import index_in

_ANCHORS = ("xdr:twoCellAnchor", "xdr:oneCellAnchor", "xdr:absoluteAnchor")
_MARKERS = ("xdr:from", "xdr:to", "xdr:ext", "xdr:pos")
_SOURCES = "c:numRef c:strRef c:multiLvlStrRef cx:numDim cx:strDim"
_IN_A_CACHE: dict[str, set[str]] = {
    **{tag: set() for tag in (*CACHES.values(), "formatCode")},
    "lvl": {"ptCount", "formatCode", "name"},
    "ptCount": {"val"},
    "pt": {"idx", "formatCode"},
    "v": {"{http://www.w3.org/XML/1998/namespace}space"},
}
"""The elements of a chart's cache, with their attributes."""
_RESIZING = ("structure", "format", "visibility")
_SHAPES = ("{*}sp", "{*}pic", "{*}graphicFrame", "{*}grpSp", "{*}cxnSp")


def compare_drawings(
    comparison: Comparison, old: Relationship | None, new: Relationship | None, owner: Address
) -> None:
    """Compare two drawings. If a version has none, report each thing in the other's."""
    if old and new:
        comparison.compare_related(old, new, owner)
    elif relationship := old or new:
        version = comparison.old if old else comparison.new
        version.accounted_for.add(relationship.target)
        root = version.root(relationship.target)
        if not root.is_empty:
            pair = Pair(root, root, comparison, Topic(address=owner))
            pair.compare_child(*((root, None) if old else (None, root)))


def _compare_anchors(pair: Pair) -> None:
    """Compare the things in a drawing. Their order says which is in front."""

    def key(attribute: str, anchor: Node) -> Hashable:
        properties = anchor.element.find(".//{*}cNvPr")
        return None if properties is None else (_type_of(anchor), properties.get(attribute))

    def similarity(one: Node, other: Node) -> float:
        if _type_of(one) != _type_of(other):
            return 0
        if _corner(one) == _corner(other):
            return 1
        return text_similarity(text_in(one), text_in(other))

    def by_place(anchor: Node) -> Hashable:
        return key("name", anchor), _corner(anchor)

    keys = (by_place, lambda x: (_type_of(x), _corner(x)), partial(key, "name"))
    aligned = align(pair.old.claim(*_ANCHORS), pair.new.claim(*_ANCHORS), keys, similarity)
    for old, new, is_moved in aligned:
        if anchor := new or old:
            shape = next(anchor.element.iter(*_SHAPES), anchor.element)
            inside = pair.about(Topic(address=anchor.source.address_of(shape)))
            if is_moved:
                inside.report("structure", None, f"{describe_drawing(anchor)} is in another layer")
            inside.compare_child(old, new)


def _type_of(anchor: Node) -> Hashable:
    shape = next(anchor.element.iter(*_SHAPES), None)
    return anchor.name, None if shape is None else tag_of(shape)


def _corner(anchor: Node) -> Hashable:
    return tuple(anchor.element.findtext(f"{{*}}from/{{*}}{tag}") for tag in ("row", "col"))


def _compare_anchor(pair: Pair) -> None:
    """Claim a shape's own position and size, if Excel had a reason to work them out again.

    It takes them from the anchor, and from the sizes of the rows and columns.
    """
    old, new = _frames_in(pair.old), _frames_in(pair.new)
    if [frame.digest for _, frame in old] == [frame.digest for _, frame in new]:
        return
    markers = [
        [x.digest for x in each.children if x.name in _MARKERS] for each in (pair.old, pair.new)
    ]
    kinds = (each.change.kind for each in reversed(pair.comparison.report.lines))
    if not (old and new) or markers[0] != markers[1] or any(x in _RESIZING for x in kinds):
        for holder, frame in (*old, *new):
            for each in filter(None, map(frame.find, ("a:off", "a:ext"))):
                for name in ("x", "y", "cx", "cy"):
                    each.claim_attribute(name)
                if each.is_empty:
                    frame.claim_child(each)
            if frame.is_empty:
                holder.claim_child(frame)


def _frames_in(anchor: Node) -> list[tuple[Node, Node]]:
    """Return the `xfrm` of an anchor's shape, if it has one, with the node that holds it."""
    holders = (x.find("xdr:spPr") or x.find("xdr:grpSpPr") or x for x in anchor.children)
    return [(x, frame) for x in holders if (frame := x.find("a:xfrm") or x.find("xdr:xfrm"))]


def _compare_source(pair: Pair) -> None:
    """Claim the values that a chart has copied from cells, unless the cells say otherwise."""
    old, new = _caches_in(pair.old), _caches_in(pair.new)
    if [each.digest for each in old] == [each.digest for each in new]:
        return
    had, has = ([(_count_in(x), _points_in(x)) for x in caches] for caches in (old, new))
    are_alike = had == has and any(points for _, points in has)
    if not (_holds_only_points(pair.new) and (are_alike or _is_current(pair.new))):
        return
    for source, caches in ((pair.old, old), (pair.new, new)):
        for cache in caches:
            if len(old) == len(new):
                cache.claim("c:pt", "c:ptCount", "c:lvl", "cx:pt")
                cache.claim_attribute("ptCount")
            else:
                source.claim_child(cache)


def _compare_categories(pair: Pair) -> None:
    """Claim categories whose cells are the same, and that only became text to hold their values."""
    if len(pair.old.children) == len(pair.new.children) == 1:
        old, new = pair.old.children[0], pair.new.children[0]
        has_same_cells = old.element.findtext("{*}f") == new.element.findtext("{*}f")
        if old.name != new.name and has_same_cells and _is_current(new) and _holds_only_points(new):
            pair.old.claim_child(old)
            pair.new.claim_child(new)
    CHARTS.comparers["c:cat"](pair)


def _caches_in(source: Node) -> list[Node]:
    return [x for x in source.children if tag_of(x.element) == CACHES[tag_of(source.element)]]


def _holds_only_points(source: Node) -> bool:
    """Return whether a cache has one value at each index, and nothing else but number formats."""
    codes = set(source.source.version.package.view(Book).number_formats)
    elements = (each for cache in _caches_in(source) for each in cache.element.iter("{*}*"))
    return all(_is_usual_in_a_cache(each, codes) for each in elements)


def _is_usual_in_a_cache(element: Element, codes: set[str]) -> bool:
    """Return whether an element of a cache holds only what Excel puts there.

    A number format may have words in it only if it is one of the workbook's `codes`.
    """
    tag, text = tag_of(element), (element.text or "").strip()
    if tag not in _IN_A_CACHE or not _IN_A_CACHE[tag].issuperset(element.keys()):
        return False
    code = text if tag == "formatCode" else element.get("formatCode", "")
    if '"' in code and code not in codes:
        return False
    if tag in ("v", "formatCode"):
        return not len(element)
    if tag == "pt":
        return len(element) <= (0 if text else 1)
    indexes = [each.get("idx") for each in element.iterchildren("{*}pt")]
    return not text and len(set(indexes)) == len(indexes)


def _is_current(node: Node) -> bool:
    """Return whether a chart's copy of some cells is what they say."""
    formula = node.element.findtext("{*}f")
    if not formula or tag_of(node.element) not in CACHES:
        return False
    source = Source("", node.source.part, node.element, formula)
    try:
        return is_current(node.source.version.package.view(_contents), source)
    except UnreadableFile:
        return False


def _contents(package: Package) -> Contents:
    return Contents(package.view(Book))


def _count_in(cache: Node) -> list[str | None]:
    counters = cache.element.iterfind("{*}ptCount")
    return [cache.element.get("ptCount"), *(each.get("val") for each in counters)]


def _points_in(cache: Node) -> dict[int, str]:
    """Return a cache's values by their indexes, with numbers rounded alike."""
    points = cache.element.iterfind("{*}pt")
    texts = {index_in(each.get("idx")): each.findtext("{*}v") or "" for each in points}
    return {n: _rounded(x) for n, x in texts.items()} if cache.name == "c:numCache" else texts


def _rounded(text: str) -> str:
    try:
        return f"{float(text):.12g}"
    except ValueError:
        return text


def _describe_chart(root: Node) -> str:
    """Say which cells a chart shows, since one that openpyxl made has no copy of their values."""
    described = describe_chart(root)
    sources = [each.text for each in root.element.iter("{*}f") if each.text]
    return f"{described} from {', '.join(sources)}" if sources else described


SHEET_DRAWING = Markup(
    terms=terms(
        "format",
        {
            "xdr:row": ("in row", lambda index: str(int(index) + 1)),
            "xdr:col": ("in column", lambda index: column_letters(min(int(index) + 1, 10**6))),
            "xdr:rowOff": ("down by", emus),
            "xdr:colOff": ("across by", emus),
            "xdr:twoCellAnchor@editAs": "moves with",
            "xvml:ClientData": "",
            "xvml:Anchor": "anchored at",
        },
    ),
    parts=dict.fromkeys(["chart", "chartEx"], Term("chart", "format", describe=_describe_chart)),
    comparers={
        "xdr:wsDr": _compare_anchors,
        **dict.fromkeys(_ANCHORS, _compare_anchor),
        **dict.fromkeys(_SOURCES.split(), _compare_source),
        "c:cat": _compare_categories,
    },
)
