"""Works out where an anchor puts a drawing on a sheet."""

from collections.abc import Callable
from typing import NamedTuple

from functions.documents.opc.xml import Element, tag_of
from functions.documents.workbook.areas import Area
from functions.documents.workbook.reading.cell_styles import index_in, number_in
from functions.documents.workbook.reading.sheet_layout import Extent, SheetLayout

_EMU_PER_POINT = 12_700
_LEAST_SHARE_COVERED = 0.7  # Of a cell's height, and of its width.
_MOST_SPANNED = 2000  # Rows or columns. It bounds the work for a drawing of any size.


class Placement(NamedTuple):
    width: float
    """In points, like the height."""
    height: float
    cells: Area | None
    """Those of which it takes the most part."""


class _Span(NamedTuple):
    """Where a drawing lies along one axis, in points from the start of a row or a column."""

    origin: int
    start: float
    length: float


_ExtentOf = Callable[[int], Extent]


def placement_of(element: Element, anchor: Element, layout: SheetLayout) -> Placement:
    """Return where a drawing lies, given the anchor that holds it or its group."""
    across = _in_groups(element, _anchored(anchor, "col", "x", layout.column), "x")
    down = _in_groups(element, _anchored(anchor, "row", "y", layout.row), "y")
    columns, rows = _covered(across, layout.column), _covered(down, layout.row)
    cells = Area(rows[0], columns[0], rows[-1], columns[-1]) if rows and columns else None
    return Placement(across.length, down.length, cells)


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
