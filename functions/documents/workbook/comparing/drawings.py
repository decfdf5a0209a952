"""What is particular to a workbook's drawings: they are anchored to cells, and copy from them."""

from collections.abc import Hashable
from functools import partial

from functions.documents.addresses import Address
from functions.documents.compare.alignment import align, text_similarity
from functions.documents.compare.comparison import Comparison
from functions.documents.compare.markup import Markup, Term, terms
from functions.documents.compare.nodes import Node
from functions.documents.compare.pairs import Pair, Topic
from functions.documents.compare.units import emus
from functions.documents.drawing.comparing.charts import describe_chart
from functions.documents.drawing.comparing.shapes import describe_drawing
from functions.documents.opc.relationships import Relationship
from functions.documents.opc.xml import tag_of
from functions.documents.paragraphs.comparing.blocks import text_in
from functions.documents.workbook.aligning.contents import SheetContent
from functions.documents.workbook.areas import column_letters
from functions.documents.workbook.book import Book
from functions.documents.workbook.comparing.cells.wording import value_text
from functions.documents.workbook.formulas.references import reference_of
from functions.documents.workbook.formulas.tokens import Kind, tokenize
from functions.documents.workbook.reading.cell_styles import index_in
from functions.documents.workbook.reading.display import displayed

_ANCHORS = ("xdr:twoCellAnchor", "xdr:oneCellAnchor", "xdr:absoluteAnchor")
_MARKERS = ("xdr:from", "xdr:to", "xdr:ext", "xdr:pos")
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
        return (
            1 if _corner(one) == _corner(other) else text_similarity(text_in(one), text_in(other))
        )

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
    old, new = (x.find("c:numCache") or x.find("c:strCache") for x in (pair.old, pair.new))
    if new is None or (old and _stored_in(old) == _stored_in(new)):
        return
    if old is None:
        if _mirrors_the_cells(pair.new, new):
            pair.new.claim_child(new)
    elif _points_in(old) == _points_in(new) or _mirrors_the_cells(pair.new, new):
        for cache in (old, new):
            cache.claim("c:pt", "c:ptCount")


def _stored_in(cache: Node) -> dict[int, str]:
    points = cache.element.iterfind("{*}pt")
    return {index_in(each.get("idx")): each.findtext("{*}v") or "" for each in points}


def _points_in(cache: Node) -> dict[int, str]:
    """Return a cache's values by their indexes, with numbers rounded alike."""
    texts = _stored_in(cache)
    return {n: _rounded(x) for n, x in texts.items()} if cache.name == "c:numCache" else texts


def _rounded(text: str) -> str:
    try:
        return f"{float(text):.12g}"
    except ValueError:
        return text


def _mirrors_the_cells(source: Node, cache: Node) -> bool:
    book = source.source.version.package.view(Book)
    tokens = tokenize(source.element.findtext("{*}f") or "")
    if [each.kind for each in tokens] != [Kind.REFERENCE]:
        return False
    reference = reference_of(tokens[0])
    name, area = book.find_sheet(reference.scope.sheet or ""), reference.area
    if name is None or reference.scope.book or min(len(area.rows), len(area.columns)) > 1:
        return False
    sheet = SheetContent(book, name, str)
    sheet.read(each for each in sheet.xml_rows if each in area.rows)
    entries = {
        row - area.top + column - area.left: entry
        for row, cells in sheet.cells.items()
        for column, entry in cells.items()
        if column in area.columns and entry.value is not None
    }
    points = _points_in(cache)
    for index in points.keys() | entries.keys():
        entry, text = entries.get(index), points.get(index)
        if entry is None or text is None:
            is_no_number = entry is not None and not isinstance(entry.value, float)
            is_left_out = is_no_number and cache.name == "c:numCache"
            is_copy = not text and (entry is None or entry.value == "" or is_left_out)
        elif isinstance(entry.value, float):
            shown = displayed(entry.value, book.number_format(entry.style))
            is_copy = text == shown or _rounded(text) == _rounded(str(entry.value))
        else:
            is_copy = text == value_text(entry) or (cache.name == "c:numCache" and text == "0")
        if not is_copy:
            return False
    return True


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
        **dict.fromkeys(["c:numRef", "c:strRef"], _compare_source),
    },
)
