"""Compares rows and columns themselves: their sizes, their formats and whether they are hidden."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from functions.documents.opc.xml import Element, is_true, qualified
from functions.documents.workbook.areas import LAST_COLUMN, LAST_ROW, runs_in
from functions.documents.workbook.axes import Axis
from functions.documents.workbook.comparing.cells.ranges import COLUMNS, ROWS, Dimension
from functions.documents.workbook.comparing.properties import (
    Properties,
    PropertyChange,
    any_of,
    content_properties,
    property_changes,
)
from functions.documents.workbook.comparing.sheet_pair import SheetPair, Side
from functions.documents.workbook.reading.cell_styles import index_in, number_in

_HEIGHT, _WIDTH = "x:row@ht", "x:col@width"
# Each program rounds sizes to its screen's pixels when it saves.
_ROUNDED = {
    _HEIGHT: (0.8, PropertyChange("format", "", "height changed by a pixel or so")),
    _WIDTH: (0.25, PropertyChange("format", "", "width changed by a pixel or so")),
}
_MOST_RANGES_ONE_BY_ONE = 3


class _Line(NamedTuple):
    """A row or a column."""

    properties: Properties
    size: float = 0
    fits_its_text: bool = True
    """Whether Excel works out its size anew when its text is edited. Until then it has `size`."""

    @property
    def is_hidden(self) -> bool:
        return any(each.kind == "visibility" for each in self.properties.values())


_PLAIN = _Line({})
_Read = Callable[[Side, int], _Line]


def compare_rows_and_columns(sheet: SheetPair) -> None:
    """Report the changes, with one line for those that are alike. A new row may copy the last."""
    old, new, layout = sheet.old.content, sheet.new.content, sheet.layout
    read_row, appended = _row_reader(), sheet.appended_rows
    last = read_row(sheet.new, appended.start - 1)
    had = [each for each in old.row_attributes if each not in sheet.dropped_rows]
    has = [
        each
        for each in new.row_attributes
        if each not in appended or last.is_hidden or read_row(sheet.new, each) != last
    ]
    rows = _changes(sheet, layout.whole_rows, had, has, read_row, LAST_ROW)
    _report(sheet, ROWS, rows)
    columns = old.column_elements, new.column_elements
    widths = _changes(sheet, layout.whole_columns, *columns, _column_reader(), LAST_COLUMN)
    _report(sheet, COLUMNS, widths)


def _changes(
    sheet: SheetPair, axis: Axis, old: Iterable[int], new: Iterable[int], read: _Read, edge: int
) -> Iterator[tuple[int, PropertyChange]]:
    numbers = sorted({*new, *filter(None, map(axis.new_number, old))})
    # A sort leaves every height in place, and rows that are cut and inserted take theirs along.
    have_stayed = all(read(sheet.old, each) == read(sheet.new, each) for each in axis.reordered)
    for number in (each for each in numbers if each <= edge):
        has = read(sheet.new, number)
        if (origin := axis.inverse.new_number(number)) is None:
            # What was inserted takes after a neighbour, but must not be hidden unannounced.
            neighbours = (read(sheet.new, each) for each in axis.inverse.around(number))
            if has.is_hidden or has not in neighbours:
                yield from ((number, each) for each in _changes_between(_PLAIN, has))
        elif (had := read(sheet.old, min(origin, edge))) != has:
            is_as_it_was = have_stayed and number in axis.reordered
            for each in _changes_between(had, has):
                if each.kind == "visibility" or not is_as_it_was:
                    yield number, each


def _changes_between(old: _Line, new: _Line) -> Iterator[PropertyChange]:
    had, has = dict(old.properties), dict(new.properties)
    for key, (pixel, rounded) in _ROUNDED.items():
        is_rounded = min(old.size, new.size) > 4 * pixel > 4 * abs(old.size - new.size)
        if is_rounded and had.get(key) != has.get(key):
            had.pop(key, None)
            has.pop(key, None)
            yield rounded
    if old.size == new.size > 0 and new.fits_its_text and not old.fits_its_text:
        yield PropertyChange("format", "fixed row height", "row height fits the text")
    yield from property_changes(had, has)


def _report(
    sheet: SheetPair, dimension: Dimension, changes: Iterable[tuple[int, PropertyChange]]
) -> None:
    groups: dict[tuple[str, str], dict[int, PropertyChange]] = defaultdict(dict)
    for number, change in changes:
        groups[change.kind, change.after][number] = change
    for group in groups.values():
        runs = list(runs_in(group))
        is_rounding = group[runs[0][0]] in (change for _, change in _ROUNDED.values())
        is_scattered = len(runs) > (1 if is_rounding else _MOST_RANGES_ONE_BY_ONE)
        for run in [range(runs[0].start, runs[-1].stop)] if is_scattered else runs:
            kind, _, after = group[run[0]]
            if is_scattered:
                after += f" (in {', '.join(map(dimension.named, runs))})"
            before = any_of(group[number].before for number in run if number in group)
            sheet.comparison.add(dimension.address(sheet.name, run), kind, before or None, after)


def _row_reader() -> _Read:
    known: dict[int, _Line] = {}  # Rows with equal attributes share one dict of them.

    def read(side: Side, number: int) -> _Line:
        if not (attributes := side.content.row_attributes.get(number)):
            return _PLAIN
        if id(attributes) not in known:
            frame = side.content.frame
            row = frame.makeelement(qualified(frame, "row"), attributes)
            style = index_in(row.get("s", "0")) if is_true(row.get("customFormat")) else 0
            properties = _properties(side, row, style, "s customFormat customHeight")
            is_fitted = "ht" not in attributes or not is_true(row.get("customHeight"))
            known[id(attributes)] = _Line(properties, number_in(row.get("ht")), is_fitted)
        return known[id(attributes)]

    return read


def _column_reader() -> _Read:
    known: dict[Element, _Line] = {}

    def read(side: Side, number: int) -> _Line:
        if (column := side.content.column_elements.get(number)) is None:
            return _PLAIN
        if column not in known:
            style = index_in(column.get("style", "0"))
            properties = _properties(side, column, style, "min max style")
            known[column] = _Line(properties, number_in(column.get("width")), fits_its_text=False)
        return known[column]

    return read


def _properties(side: Side, element: Element, style: int, explained: str) -> Properties:
    """Return the properties of a row or a column, with how its format differs from the default."""
    node = side.node(element)
    for name in explained.split():
        node.claim_attribute(name)
    found = dict(content_properties(node))
    if style:
        default, format = side.formats.of(0), side.formats.of(style)
        for key in default.keys() | format.keys():
            had, has = default.get(key), format.get(key)
            if has and not had:
                found[key] = has
            elif had and has != had:
                phrase = has.phrase if has else had.otherwise
                found[key] = had._replace(phrase=phrase, otherwise=had.phrase)
    return found
