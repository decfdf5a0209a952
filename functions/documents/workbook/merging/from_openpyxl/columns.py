"""Removes the column widths that openpyxl writes by itself from the edited version."""

from openpyxl.utils.units import DEFAULT_COLUMN_WIDTH

from functions.documents.workbook.grid import Grid, columns_of
from functions.documents.workbook.merging.dimensions import (
    Settings,
    column_settings,
    set_column_settings,
    settings_of,
)

_WIDTH = ("width", "customWidth")
_GROUPING = ("outlineLevel", "hidden", "collapsed")


def drop_default_widths(base: Grid, edited: Grid) -> None:
    """Give each column of the edited sheet only the settings that were chosen for it.

    openpyxl gives a width of 13 to a column that is hidden, styled or just looked at, even if
    that overlaps a range of columns. It gives all the columns of a new group the first one's width.
    """
    had = column_settings(base)
    columns: dict[int, Settings] = {}
    for element in edited.frame.iterfind("{*}cols/{*}col"):
        numbers, settings = columns_of(element), settings_of(element)
        first = had.get(numbers.start, {})
        is_overlapping = numbers.start in columns
        width = settings.get("width")
        has_default_width = width == str(DEFAULT_COLUMN_WIDTH) and width != first.get("width")
        if has_default_width and (is_overlapping or (not first and settings.keys() - _WIDTH)):
            settings = {name: value for name, value in settings.items() if name not in _WIDTH}
        is_new_group = int(settings.get("outlineLevel", 0)) > int(first.get("outlineLevel", 0))
        is_spread = is_new_group and settings.get("width") in (None, first.get("width"))
        grouping = {name: value for name, value in settings.items() if name in _GROUPING}
        for number in numbers:
            if is_spread and had.get(number, {}) != first:
                columns[number] = {**had.get(number, {}), **grouping}
            else:
                columns[number] = {**columns.get(number, {}), **settings}
    if columns != column_settings(edited):
        set_column_settings(edited, columns)
        edited.save()
