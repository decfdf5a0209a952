"""Moves what a sheet places by the number of a row or a column: panes, breaks, filters and more."""

from collections.abc import Callable
from copy import deepcopy
from itertools import pairwise

from functions.documents.opc.xml import Element, ancestor_of, parent_of, remove, tag_of
from functions.documents.workbook.areas import LAST_COLUMN, LAST_ROW, Area, cell_name
from functions.documents.workbook.axes import Axis, Layout
from functions.documents.workbook.grid import columns_of
from functions.documents.workbook.rewriting.anchors import move_anchor, next_survivor


def move_columns(frame: Element, axis: Axis) -> None:
    """Move the widths, styles and outline levels of a sheet's columns. New columns get none."""
    if axis.is_shifted:
        for column in filter(columns_of, frame.findall("{*}cols/{*}col")):
            _move_column(column, axis)
    for listing in frame.findall("{*}cols"):
        if len(listing) == 0:
            remove(listing)


def _move_column(column: Element, axis: Axis) -> None:
    """Replace a `col` element by one for each run of its columns that move alike."""
    old = columns_of(column)
    edges = [edge for edge in axis.edges if edge in old[1:]]
    for start, stop in pairwise([old.start, *edges, old.stop]):
        span = axis.new_span(start, stop - 1)
        if span and span[0] <= LAST_COLUMN:
            end = LAST_COLUMN if stop > LAST_COLUMN else min(span[1], LAST_COLUMN)
            column.addprevious(copy := deepcopy(column))
            copy.attrib.update({"min": str(span[0]), "max": str(end)})
    remove(column)


def _move_pane(pane: Element, layout: Layout) -> None:
    """Keep the same rows and columns frozen, with those that are inserted among them."""
    view = parent_of(pane)
    if pane.get("state") in ("frozen", "frozenSplit"):
        top, left, _, _ = Area.named(view.get("topLeftCell", "A1"))
        rows, columns = layout.whole_rows, layout.whole_columns
        for name, first, axis in (("ySplit", top, rows), ("xSplit", left, columns)):
            if count := int(float(pane.get(name, "0"))):
                new = _new_start(axis, first + count) - _new_start(axis, first)
                if new != count:
                    _set_split(pane, name, new)
    _move_first_visible_cell(pane, layout)


def _set_split(pane: Element, name: str, count: int) -> None:
    if count:
        pane.set(name, str(count))
        return
    del pane.attrib[name]
    for selection in parent_of(pane).findall("{*}selection[@pane]"):
        remove(selection)
    if float(pane.get("xSplit", "0")) or float(pane.get("ySplit", "0")):
        pane.set("activePane", "topRight" if name == "ySplit" else "bottomLeft")
    else:
        remove(pane)


def _move_view(view: Element, layout: Layout) -> None:
    for pane in view.findall("{*}pane"):
        _move_pane(pane, layout)
    _move_first_visible_cell(view, layout)
    for selection in view.iterfind("{*}selection"):
        ranges = [Area.named(each) for each in selection.get("sqref", "A1").split()]
        active = Area.named(selection.get("activeCell", "A1"))
        *moved, cell = (layout.new_area(each) for each in (*ranges, active))
        is_kept = cell and all(moved) and not layout.is_partial
        if is_kept and selection.get("sqref") and selection.get("activeCell"):
            selection.attrib.update({"activeCell": str(cell), "sqref": " ".join(map(str, moved))})


def _move_first_visible_cell(element: Element, layout: Layout) -> None:
    if name := element.get("topLeftCell"):
        top, left, _, _ = Area.named(name)
        row = min(_new_start(layout.whole_rows, top), LAST_ROW)
        column = min(_new_start(layout.whole_columns, left), LAST_COLUMN)
        element.set("topLeftCell", cell_name(row, column))


def _new_start(axis: Axis, number: int) -> int:
    """Return the number that follows all that came before a row or a column."""
    span = axis.new_span(1, number - 1)
    return span[1] + 1 if span else 1


def _move_breaks(breaks: Element, layout: Layout) -> None:
    """Keep each page break before its row or column, and drop it if that is deleted."""
    axis = layout.whole_rows if tag_of(breaks) == "rowBreaks" else layout.whole_columns
    for each in breaks.findall("{*}brk"):
        number = int(each.get("id", "0")) + 1
        if (span := axis.new_span(number, number)) and span[0] > 1:
            each.set("id", str(span[0] - 1))
        else:
            remove(each)
            if breaks.get("manualBreakCount"):
                breaks.set("manualBreakCount", str(len(breaks.findall("{*}brk[@man]"))))
            breaks.set("count", str(len(breaks)))
    if len(breaks) == 0:
        remove(breaks)


def _move_filter(filter: Element, layout: Layout) -> None:
    """Renumber a filter's columns, which count from its first. Its own range is not yet moved.

    A filter goes with its header, unless it hides rows, which it is needed to show again.
    """
    if ancestor_of(filter, "pivotTableDefinition") is not None:
        return  # Its range is always A1, which is no cell of the sheet.
    area = Area.named(filter.get("ref", ""))
    rows, axis = layout.axes_of(area)
    if rows.new_number(area.top) is None and filter.find("{*}filterColumn") is None:
        filter.set("ref", "")
    for column in list(filter.iterchildren("{*}filterColumn", "{*}columnFilter")):
        number = area.left + int(column.get("colId", ""))
        if span := axis.new_span(number, number):
            for each in (column, *column.iterchildren("{*}filter")):
                each.set("colId", str(span[0] - next_survivor(axis, area.left)))
        else:
            remove(column)


MOVERS: dict[str, Callable[[Element, Layout], None]] = {
    **dict.fromkeys(("twoCellAnchor", "oneCellAnchor", "anchor"), move_anchor),
    **dict.fromkeys(("sheetView", "customSheetView"), _move_view),
    **dict.fromkeys(("rowBreaks", "colBreaks"), _move_breaks),
    **dict.fromkeys(("autoFilter", "nsvFilter"), _move_filter),
}
"""What moves the elements of each name. Each may raise `ValueError` for one that is malformed."""
