"""The shapes, pictures and charts on a sheet: which cells they cover, and which are hidden."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from functions.documents.drawing.colours import fraction
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, ancestor_of, is_true, tag_of
from functions.documents.workbook.areas import Area
from functions.documents.workbook.reading.cell_styles import index_in, number_in
from functions.documents.workbook.reading.sheet_layout import Extent, SheetLayout

_NOUNS = {"sp": "shape", "pic": "picture", "graphicFrame": "chart"}
_FILLS = [f"{{*}}{kind}Fill" for kind in ("no", "solid", "grad", "blip", "patt", "grp")]
_OUTLINE_ONLY = re.compile("^line|^arc$|Connector|[bB]rac|^frame$|^donut$")
_EMU_PER_POINT = 12_700
_LEAST_SIZE = 3.0  # Points.
_LEAST_OPACITY = 0.85
_LEAST_SHARE_COVERED = 0.7  # Of a cell's height, and of its width.
_MOST_SPANNED = 2000  # Rows or columns. It bounds the work for a drawing of any size.


@dataclass(frozen=True)
class Drawing:
    noun: str
    name: str
    text: str
    concealment: str | None
    """Why it cannot be seen, such as "hidden"."""
    covered: Area | None
    """The cells that cannot be seen behind it."""


class _Span(NamedTuple):
    """Where a drawing lies along one axis, in points from the start of a row or a column."""

    origin: int
    start: float
    length: float


_ExtentOf = Callable[[int], Extent]


def drawings_on(package: Package, sheet_part: str, layout: SheetLayout) -> Iterator[Drawing]:
    """Yield each shape, picture and chart on a sheet, including those inside groups."""
    for part in package.related(sheet_part, "drawing"):
        anchors = ("{*}twoCellAnchor", "{*}oneCellAnchor", "{*}absoluteAnchor")
        for anchor in package.xml(part).iter(*anchors):
            across = _anchored(anchor, "col", "x", layout.column)
            down = _anchored(anchor, "row", "y", layout.row)
            for element in anchor.iter(*(f"{{*}}{tag}" for tag in _NOUNS)):
                if not _is_stand_in(element):
                    spans = _in_groups(element, across, "x"), _in_groups(element, down, "y")
                    yield _drawing(element, *spans, layout, _is_opaque(package, part, element))


def _is_stand_in(element: Element) -> bool:
    """Return whether a shape is only there in place of a control, or for older programs."""
    is_for_control = element.find("*/{*}cNvPr/{*}extLst/*/{*}compatExt") is not None
    return is_for_control or ancestor_of(element, "Fallback") is not None


def _drawing(
    element: Element, across: _Span, down: _Span, layout: SheetLayout, is_opaque: bool
) -> Drawing:
    noun = _NOUNS[tag_of(element)]
    if noun == "chart" and element.find(".//{*}chart") is None:
        noun = "object"
    text = " ".join(
        "".join(each.text or "" for each in p.iter("{*}t")) for p in element.iter("{*}p")
    )
    owners = (element, *element.iterancestors("{*}grpSp"))
    properties = [each for owner in owners for each in owner.iterfind("*/{*}cNvPr")]
    concealment = covered = None
    if any(is_true(each.get("hidden")) for each in properties):
        concealment = "hidden"
    elif min(across.length, down.length) < _LEAST_SIZE:
        is_rule = noun == "shape" and not text.strip()
        concealment = None if is_rule else "too tiny to see"
    elif is_opaque:
        columns, rows = _covered(across, layout.column), _covered(down, layout.row)
        covered = Area(rows[0], columns[0], rows[-1], columns[-1]) if rows and columns else None
    name = properties[0].get("name", "") if properties else ""
    return Drawing(noun, name, text.strip(), concealment, covered)


def _anchored(anchor: Element, line: str, axis: str, extent_of: _ExtentOf) -> _Span:
    """Return an anchor's span. `line` is "row" or "col", and `axis` is "y" or "x"."""

    def corner(name: str) -> tuple[int, float]:
        number = max(index_in(anchor.findtext(f"{{*}}{name}/{{*}}{line}")), 0) + 1
        offset = number_in(anchor.findtext(f"{{*}}{name}/{{*}}{line}Off")) / _EMU_PER_POINT
        return number, min(offset, extent_of(number).points)

    size = _number(anchor, "ext", f"c{axis}") / _EMU_PER_POINT
    if tag_of(anchor) == "absoluteAnchor":
        return _Span(1, _number(anchor, "pos", axis) / _EMU_PER_POINT, size)
    first, start = corner("from")
    if tag_of(anchor) == "twoCellAnchor":
        last, end = corner("to")
        between = range(first, last)[:_MOST_SPANNED]
        size = sum(extent_of(each).points for each in between) + end - start
    return _Span(first, start, size)


def _in_groups(element: Element, span: _Span, axis: str) -> _Span:
    """Return the part of its anchor's span that a member of a group takes."""
    members = [element, *element.iterancestors("{*}grpSp")]
    for member, group in zip(reversed(members[:-1]), reversed(members), strict=False):
        outer, inner = _transform(group), _transform(member)
        if outer is None or inner is None or not (whole := _number(outer, "chExt", f"c{axis}")):
            break
        scale = span.length / whole
        offset = (_number(inner, "off", axis) - _number(outer, "chOff", axis)) * scale
        span = _Span(span.origin, span.start + offset, _number(inner, "ext", f"c{axis}") * scale)
    return span


def _transform(element: Element) -> Element | None:
    return next(element.iterfind("*/{*}xfrm"), element.find("{*}xfrm"))


def _number(parent: Element, child: str, attribute: str) -> float:
    found = parent.find(f"{{*}}{child}")
    return 0 if found is None else number_in(found.get(attribute))


def _covered(span: _Span, extent_of: _ExtentOf) -> list[int]:
    """Return the rows or columns of which a span covers the most part."""
    covered, position, end = [], 0.0, span.start + span.length
    for number in range(span.origin, span.origin + _MOST_SPANNED):
        if position >= end:
            break
        size = extent_of(number).points
        overlap = min(position + size, end) - max(position, span.start)
        if size and overlap >= _LEAST_SHARE_COVERED * size:
            covered.append(number)
        position += size
    return covered


def _is_opaque(package: Package, part: str, element: Element) -> bool:
    match tag_of(element):
        case "pic":
            fades = element.iterfind("{*}blipFill/{*}blip/{*}alphaModFix")
            return all(fraction(each.get("amt"), 1) >= _LEAST_OPACITY for each in fades)
        case "graphicFrame":
            chart = element.find(".//{*}chart")
            target = None if chart is None else package.target_of(part, chart)
            return target is not None and _is_filled(package.xml(target), by_default=True)
        case _:
            forms = element.iterfind("{*}spPr/{*}prstGeom")
            if any(_OUTLINE_ONLY.search(each.get("prst", "")) for each in forms):
                return False
            from_theme = element.iterfind("{*}style/{*}fillRef")
            return _is_filled(element, any(index_in(each.get("idx")) > 0 for each in from_theme))


def _is_filled(owner: Element, by_default: bool) -> bool:
    fills = (fill for each in owner.iterfind("{*}spPr") for fill in each.iterchildren(_FILLS))
    if (fill := next(fills, None)) is None:
        return by_default
    opacities = (fraction(each.get("val"), 1) for each in fill.iter("{*}alpha"))
    return tag_of(fill) != "noFill" and all(each >= _LEAST_OPACITY for each in opacities)
