"""Carries the changes to whole rows and columns: their sizes, styles, hiding and grouping."""

import re
from collections.abc import Mapping
from itertools import groupby
from typing import TypeAlias

from functions.documents.opc.xml import Element, append_child, qualified, remove
from functions.documents.workbook.areas import runs_in
from functions.documents.workbook.grid import Grid, columns_of
from functions.documents.workbook.merging.formats import StyleMerge
from functions.documents.workbook.merging.versions import Versions

Settings: TypeAlias = Mapping[str, str]
"""The attributes of a row or a column, without those that say which it is."""

_Changes: TypeAlias = dict[int, tuple[Settings, Settings]]
"""The old and the new settings of each row or column that changed."""

_ROW_SETTING = re.compile(rb"""\s(?!r=|spans=)(\w+)=["']([^"']*)""")
_USUAL_WIDTH = "9.140625"
_USUAL = {"baseColWidth": "8", "defaultRowHeight": "15"}
_DEPTHS = ("outlineLevelRow", "outlineLevelCol")


def carry_dimensions(versions: Versions, styles: StyleMerge) -> None:
    """Carry what differs between `base` and `edited` in each sheet's rows and columns."""
    for sheet in versions.edited.sheets:
        base, edited = versions.base.grid(sheet), versions.edited.grid(sheet)
        rows = _changed(row_settings(base), row_settings(edited), "s", styles)
        columns = _changed(column_settings(base), column_settings(edited), "style", styles)
        defaults = _defaults(base), _defaults(edited)
        if not rows and not columns and defaults[0] == defaults[1]:
            continue
        grid = versions.target.grid(sheet)
        if defaults[0] != defaults[1]:
            format = _sheet_format(grid)
            _replace_attributes(format, _merged(*defaults, dict(format.items())))
        if rows:
            _carry_rows(grid, rows, styles)
        if columns:
            _carry_columns(grid, columns, styles)
        grid.save()
        lines = (*rows.values(), *columns.values())
        if any(old.get("hidden") != new.get("hidden") for old, new in lines):
            versions.editor.rows_hidden(sheet)  # Charts leave out hidden columns too.


def row_settings(grid: Grid) -> dict[int, Settings]:
    """Return the settings of each row that has any."""
    found = ((n, _ROW_SETTING.findall(xml, 0, xml.index(b">"))) for n, xml in grid.rows.items())
    return {n: {a.decode(): b.decode() for a, b in pairs} for n, pairs in found if pairs}


def column_settings(grid: Grid) -> dict[int, Settings]:
    """Return the settings of each column that has any."""
    columns: dict[int, Settings] = {}
    for each in grid.frame.iterfind("{*}cols/{*}col"):
        columns |= dict.fromkeys(columns_of(each), settings_of(each))
    return columns


def settings_of(column: Element) -> dict[str, str]:
    """Return the settings in a `col` element."""
    return {name: value for name, value in column.items() if name not in ("min", "max")}


def set_row_settings(grid: Grid, number: int, settings: Settings) -> None:
    _replace_attributes(grid.edit_row(number), {"r": str(number), **settings})


def set_column_settings(grid: Grid, columns: Mapping[int, Settings]) -> None:
    """Replace the settings of all the columns. Neighbours that are alike share an element."""
    frame = grid.edit_frame()
    for old in frame.findall("{*}cols"):
        remove(old)
    listing = frame.makeelement(qualified(frame, "cols"))
    numbers = sorted(number for number in columns if columns[number])
    for settings, alike in groupby(numbers, columns.__getitem__):
        for run in runs_in(alike):
            append_child(listing, "col", min=str(run[0]), max=str(run[-1]), **settings)
    if len(listing):
        next(frame.iterchildren("{*}sheetData")).addprevious(listing)


def count_levels(grid: Grid, name: str, lines: Mapping[int, Settings]) -> None:
    """Store the depth of the groups, without which Excel leaves no room for their buttons."""
    depth = max((int(each.get("outlineLevel", 0)) for each in lines.values()), default=0)
    _sheet_format(grid).set(name, str(depth))


def usual_width(grid: Grid) -> str:
    """Return the width of a sheet's columns that have none of their own."""
    return _defaults(grid).get("defaultColWidth", _USUAL_WIDTH)


def _changed(
    had: Mapping[int, Settings], has: Mapping[int, Settings], style: str, styles: StyleMerge
) -> _Changes:
    """Return the changes to some rows or columns, whose style is in the attribute `style`."""

    def are_alike(old: Settings, new: Settings) -> bool:
        is_styled_alike = styles.is_unchanged(int(old.get(style, 0)), int(new.get(style, 0)))
        return is_styled_alike and {**old, style: ""} == {**new, style: ""}

    pairs = ((n, had.get(n, {}), has.get(n, {})) for n in sorted(had.keys() | has.keys()))
    return {number: (old, new) for number, old, new in pairs if not are_alike(old, new)}


def _carry_rows(grid: Grid, changes: _Changes, styles: StyleMerge) -> None:
    for number, (old, new) in changes.items():
        row = grid.edit_row(number)
        settings = _with_style(old, new, dict(row.items()), "s", styles)
        _replace_attributes(row, _with_size_fixed(old, new, settings, "ht", "customHeight"))
    grid.commit()
    if _are_regrouped(changes):
        count_levels(grid, "outlineLevelRow", row_settings(grid))


def _carry_columns(grid: Grid, changes: _Changes, styles: StyleMerge) -> None:
    columns = column_settings(grid)
    width = usual_width(grid)
    for number, (old, new) in changes.items():
        settings = _with_style(old, new, columns.get(number, {}), "style", styles)
        settings = _with_size_fixed(old, new, settings, "width", "customWidth")
        # Excel takes a column that is listed with no width to have none.
        columns[number] = settings and {"width": width, **settings}
    set_column_settings(grid, columns)
    if _are_regrouped(changes):
        count_levels(grid, "outlineLevelCol", columns)


def _merged(old: Settings, new: Settings, target: Settings) -> dict[str, str]:
    """Return the target's settings, with those that differ between `old` and `new` as in `new`."""
    changed = {name for name, _ in old.items() ^ new.items()}
    kept = {name: value for name, value in target.items() if name not in changed}
    return kept | {name: value for name, value in new.items() if name in changed}


def _with_style(
    old: Settings, new: Settings, target: Settings, name: str, styles: StyleMerge
) -> dict[str, str]:
    """Like `_merged`, where the attribute `name` is the index of a style in each version."""
    settings = _merged(old, new, target)
    settings.pop(name, None)
    if name in new or name not in old:
        indexes = (int(each.get(name, 0)) for each in (old, new, target))
        if style := styles.merged(*indexes):
            settings[name] = str(style)
    return settings


def _with_size_fixed(
    old: Settings, new: Settings, settings: Settings, size: str, flag: str
) -> dict[str, str]:
    """Mark a size that was changed as chosen, or Excel would fit it to the content again."""
    is_resized = size in new and new[size] != old.get(size)
    return {**settings, flag: "1"} if is_resized else dict(settings)


def _are_regrouped(changes: _Changes) -> bool:
    return any(old.get("outlineLevel") != new.get("outlineLevel") for old, new in changes.values())


def _defaults(grid: Grid) -> dict[str, str]:
    """Return the settings that a sheet has for all its rows and columns."""
    format = grid.frame.find("{*}sheetFormatPr")
    given = {} if format is None else dict(format.items())
    return {name: value for name, value in (_USUAL | given).items() if name not in _DEPTHS}


def _sheet_format(grid: Grid) -> Element:
    """Return the element that holds a sheet's `_defaults`, for changing."""
    frame = grid.edit_frame()
    if (format := frame.find("{*}sheetFormatPr")) is None:
        format = frame.makeelement(qualified(frame, "sheetFormatPr"), _USUAL)
        next(frame.iterchildren("{*}cols", "{*}sheetData")).addprevious(format)
    return format


def _replace_attributes(element: Element, attributes: Settings) -> None:
    element.attrib.clear()
    element.attrib.update(attributes.items())
