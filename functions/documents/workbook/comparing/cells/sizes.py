"""Compares rows and columns themselves: their sizes, their formats and whether they are hidden."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from functions.documents.opc.xml import Element, is_true, qualified
from functions.documents.workbook.aligning.axes import Axis
from functions.documents.workbook.comparing.cells.ranges import COLUMNS, ROWS, Dimension, runs_in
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
_LEAST_FITTED_HEIGHT = 10  # Points.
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
    """Whether Excel works out its size, so that a change of that means nothing."""


_PLAIN = _Line({})
_Read = Callable[[Side, int], _Line]


def compare_rows_and_columns(sheet: SheetPair) -> None:
    """Report the changes, with one line for those that are alike."""
    old, new, layout = sheet.old.content, sheet.new.content, sheet.layout
    rows = _changes(sheet, layout.whole_rows, old.row_attributes, new.row_attributes, _row_reader())
    _report(sheet, ROWS, rows)
    columns = old.column_elements, new.column_elements
    _report(sheet, COLUMNS, _changes(sheet, layout.columns, *columns, _column_reader()))


def _changes(
    sheet: SheetPair, axis: Axis, old: Iterable[int], new: Iterable[int], read: _Read
) -> Iterator[tuple[int, PropertyChange]]:
    for number in sorted({*new, *filter(None, map(axis.new_number, old))}):
        has = read(sheet.new, number)
        if (origin := axis.inverse.new_number(number)) is None:
            # What was inserted takes after a neighbour, but must not be hidden unannounced.
            is_hidden = any(each.kind == "visibility" for each in has.properties.values())
            if is_hidden or has not in (read(sheet.new, x) for x in axis.inverse.around(number)):
                yield from ((number, each) for each in _changes_between(_PLAIN, has))
            continue
        had = read(sheet.old, origin)
        has_stayed = axis.reordered and read(sheet.old, number) == has  # As heights do in a sort.
        if had != has and not has_stayed:
            yield from ((number, each) for each in _changes_between(had, has))


def _changes_between(old: _Line, new: _Line) -> Iterator[PropertyChange]:
    had, has = dict(old.properties), dict(new.properties)
    for key, (pixel, rounded) in _ROUNDED.items():
        is_fitted = old.fits_its_text and new.fits_its_text
        is_rounded = min(old.size, new.size) > 4 * pixel > 4 * abs(old.size - new.size)
        if had.get(key) != has.get(key) and (is_fitted or is_rounded):
            had.pop(key, None)
            has.pop(key, None)
            if not is_fitted:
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
            height = number_in(row.get("ht"))
            is_fitted = "ht" not in attributes or (
                not is_true(row.get("customHeight")) and height >= _LEAST_FITTED_HEIGHT
            )
            known[id(attributes)] = _Line(properties, height, is_fitted)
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
