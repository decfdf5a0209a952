"""Moves what is anchored to cells: drawings, form controls, embedded objects and notes' boxes."""

import re
from typing import NamedTuple

from functions.documents.opc.xml import Element, is_true, tag_of
from functions.documents.workbook.areas import LAST_COLUMN, LAST_ROW, Area
from functions.documents.workbook.axes import Axis, Layout


class _Span(NamedTuple):
    """The two ends of an object along one axis. Rows and columns count from 0 here."""

    start: int
    start_offset: int
    end: int
    end_offset: int

    @property
    def covered(self) -> tuple[int, int]:
        """The first and the last row or column that it lies on, counted from 1."""
        return self.start + 1, max(self.start + 1, self.end + bool(self.end_offset))

    def slid(self, distance: int, edge: int) -> "_Span":
        distance = min(max(distance, -self.start), edge - 1 - self.end)
        return self._replace(start=self.start + distance, end=self.end + distance)

    def followed(self, axis: Axis, edge: int, *, is_resized: bool) -> "_Span":
        first, last = self.covered
        start = next_survivor(axis, first) - 1
        if not is_resized or (span := axis.new_span(first, last)) is None:
            return self.slid(start - self.start, edge)
        start_offset = self.start_offset if axis.new_span(first, first) else 0
        if axis.new_span(last, last):
            end, end_offset = self.end + span[1] - last, self.end_offset
        else:
            end, end_offset = span[1], 0
        return _Span(min(start, edge - 1), start_offset, min(end, edge - 1), end_offset)


def next_survivor(axis: Axis, number: int) -> int:
    """Return where a row or a column goes or, if it is deleted, where the next that is not goes."""
    span = axis.new_span(number, max(number, LAST_ROW) + 1)
    assert span  # Nothing past the edge of the sheet is deleted.
    return span[0]


def move_anchor(anchor: Element, layout: Layout) -> None:
    """Move a drawing's anchor, or the one that a sheet has for a control or an embedded object."""
    if tag_of(anchor) == "anchor":
        is_resized = is_true(anchor.get("sizeWithCells"))
        is_moved = is_resized or is_true(anchor.get("moveWithCells"))
    else:
        is_moved, is_resized = anchor.get("editAs") != "absolute", _is_resized(anchor)
    if not is_moved:
        return
    across, down = _followed(_read(anchor, "col"), _read(anchor, "row"), layout, is_resized)
    for line, span in (("col", across), ("row", down)):
        for path, number in zip(_paths(line), span, strict=True):
            if (element := anchor.find(path)) is not None and int(element.text or "") != number:
                element.text = str(number)


def is_deleted_with_its_cells(anchor: Element, layout: Layout) -> bool:
    """Return whether a drawing takes its size from cells that are all deleted.

    A slicer or a form control never does, since the rest of it is in other parts.
    """
    if next(anchor.iter("{*}slicer", "{*}timeslicer", "{*}compatExt"), None) is not None:
        return False
    area = _area_of(_read(anchor, "col"), _read(anchor, "row"))
    return _is_resized(anchor) and layout.new_area(area) is None


def move_legacy_shape(data: Element, layout: Layout) -> bool:
    """Move a VML shape, given its `ClientData`. Return False for a note whose cell is deleted."""
    anchor, row, column = (data.find(f"{{*}}{tag}") for tag in ("Anchor", "Row", "Column"))
    numbers = [0] * 8 if anchor is None else [int(x) for x in (anchor.text or "").split(",")]
    left, left_offset, top, top_offset, right, right_offset, bottom, bottom_offset = numbers
    across = _Span(left, left_offset, right, right_offset)
    down = _Span(top, top_offset, bottom, bottom_offset)
    if data.get("ObjectType") == "Note" and row is not None and column is not None:
        old = int(row.text or "") + 1, int(column.text or "") + 1
        if (new := layout.new_place(*old)) is None:
            return False
        row.text, column.text = str(new[0] - 1), str(new[1] - 1)
        across = across.slid(new[1] - old[1], LAST_COLUMN)
        down = down.slid(new[0] - old[0], LAST_ROW)
    elif not _is_turned_off(data, "MoveWithCells"):
        across, down = _followed(across, down, layout, not _is_turned_off(data, "SizeWithCells"))
    moved = [*across[:2], *down[:2], *across[2:], *down[2:]]
    if anchor is not None and moved != numbers:
        pending = iter(moved)
        anchor.text = re.sub(r"[^\s,]+", lambda _: str(next(pending)), anchor.text or "")
    return True


def _followed(across: _Span, down: _Span, layout: Layout, is_resized: bool) -> tuple[_Span, _Span]:
    rows, columns = layout.axes_of(_area_of(across, down))
    return (
        across.followed(columns, LAST_COLUMN, is_resized=is_resized),
        down.followed(rows, LAST_ROW, is_resized=is_resized),
    )


def _area_of(across: _Span, down: _Span) -> Area:
    (top, bottom), (left, right) = down.covered, across.covered
    return Area(top, left, bottom, right)


def _is_resized(anchor: Element) -> bool:
    return tag_of(anchor) == "twoCellAnchor" and anchor.get("editAs", "twoCell") == "twoCell"


def _is_turned_off(data: Element, tag: str) -> bool:
    """Return whether a VML shape lacks a behaviour, which the element of that name turns off."""
    text = data.findtext(f"{{*}}{tag}")
    return text is not None and text.strip().lower() not in ("false", "f")


def _read(anchor: Element, line: str) -> _Span:
    """Return an anchor's span, where `line` is "row" or "col". One with no end is a point."""
    texts = [anchor.findtext(path) for path in _paths(line)]
    return _Span(*(int(x or "") for x in (texts[:2] * 2 if texts[2] is None else texts)))


def _paths(line: str) -> list[str]:
    return [f"{{*}}{end}/{{*}}{line}{part}" for end in ("from", "to") for part in ("", "Off")]
