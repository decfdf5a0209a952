"""Merges what whole rows and columns have: their sizes, styles, hiding and grouping."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from functions.documents.opc.xml import is_true, whole_number
from functions.documents.workbook.areas import Sheet, column_letters
from functions.documents.workbook.grid import Grid
from functions.documents.workbook.merging.combining.merge import Merge
from functions.documents.workbook.merging.combining.styles import CellStyles, StyleClash
from functions.documents.workbook.merging.dimensions import (
    Settings,
    column_settings,
    count_levels,
    row_settings,
    set_column_settings,
    set_row_settings,
    usual_width,
)
from functions.documents.workbook.merging.versions import Trio
from functions.documents.workbook.reading.cell_styles import number_in

_SWITCHES = ("hidden", "collapsed", "outlineLevel")


class _Kind(NamedTuple):
    """What rows, or columns, call their settings."""

    noun: str
    name: Callable[[int], str]
    size: str
    is_sized: str
    style: str
    pixel: float
    """By how much a program may round a size when it saves."""


_ROWS = _Kind("row", str, "ht", "customHeight", "s", 0.8)
_COLUMNS = _Kind("column", column_letters, "width", "customWidth", "style", 0.25)


def combine_dimensions(merge: Merge, styles: CellStyles) -> None:
    """Carry each setting that the source changed, unless the target changed it differently."""
    for sheet in merge.source.sheets:
        parts = merge.base.parts[sheet], merge.source.parts[sheet]
        grids = Trio(*(each.grid(sheet) for each in merge.books))
        if merge.base.package.has_same_part(parts[0], merge.source.package, parts[1]):
            continue
        lines = _Lines(merge, styles, sheet)
        rows = dict(lines.merged(_ROWS, grids, row_settings))
        columns = dict(lines.merged(_COLUMNS, grids, column_settings))
        _store(grids.target, rows, columns)
        if lines.has_changed_hiding:
            merge.editor.rows_hidden(sheet)  # Charts leave out hidden columns too.


def _store(grid: Grid, rows: dict[int, Settings], columns: dict[int, Settings]) -> None:
    for number, settings in rows.items():
        set_row_settings(grid, number, settings)
    grid.commit()
    if any("outlineLevel" in each for each in rows.values()):
        count_levels(grid, "outlineLevelRow", row_settings(grid))
    if columns:
        width = {"width": usual_width(grid)}  # Excel takes a listed column to have none otherwise.
        every = column_settings(grid) | {n: x and {**width, **x} for n, x in columns.items()}
        set_column_settings(grid, every)
        if any("outlineLevel" in each for each in columns.values()):
            count_levels(grid, "outlineLevelCol", every)
    if rows or columns:
        grid.save()


class _Lines:
    """Merges the settings of one sheet's rows and columns."""

    def __init__(self, merge: Merge, styles: CellStyles, sheet: str) -> None:
        self._merge, self._styles, self._sheet = merge, styles, sheet
        self.has_changed_hiding = False

    def merged(
        self, kind: _Kind, grids: Trio[Grid], read: Callable[[Grid], Mapping[int, Settings]]
    ) -> Iterator[tuple[int, Settings]]:
        """Yield each row or column whose settings in the target must change, with the new ones."""
        had, has = read(grids.base), read(grids.source)
        pairs = ((n, had.get(n, {}), has.get(n, {})) for n in sorted(had.keys() | has.keys()))
        changed = [(n, old, new) for n, old, new in pairs if old != new or kind.style in new]
        present = read(grids.target) if changed else {}
        for number, old, new in changed:
            settings = Trio(old, new, present.get(number, {}))
            try:
                merged = self._with_style(kind, settings, _with_size(kind, settings))
                merged = _with_switches(settings, merged)
            except StyleClash as clash:
                address = f"{Sheet(self._sheet)}, {kind.noun} {kind.name(number)}"
                self._merge.three_way.conflict(address, *clash.phrases)
                continue
            if merged != settings.target:
                self.has_changed_hiding |= merged.get("hidden") != settings.target.get("hidden")
                yield number, merged

    def _with_style(self, kind: _Kind, settings: Trio[Settings], merged: Settings) -> Settings:
        had, has, present = (_style(kind, each) for each in settings)
        if self._styles.is_unchanged(had, has):
            return merged
        flag = {"customFormat": "1"} if kind is _ROWS else {}
        style = self._styles.merged(had, has, present)
        others = {name: x for name, x in merged.items() if name not in (kind.style, *flag)}
        return {**others, kind.style: str(style), **flag} if style else others


def _style(kind: _Kind, settings: Settings) -> int:
    is_applied = kind is _COLUMNS or is_true(settings.get("customFormat"))
    return whole_number(settings.get(kind.style)) if is_applied else 0


def _with_size(kind: _Kind, settings: Trio[Settings]) -> Settings:
    """Return the target's settings with the merged size.

    Where both changed it, one that a person chose wins over one that was fitted or rounded.
    """
    base, source, target = settings
    was, wanted, present = ((number_in(x.get(kind.size)), _is_chosen(kind, x)) for x in settings)
    if wanted in (was, present):
        return target
    if present != was:
        if not _is_chosen(kind, source) or _have_one_size(kind, base, source):
            return target
        if _is_chosen(kind, target) and not _have_one_size(kind, base, target):
            if _have_one_size(kind, source, target):
                return target
            raise StyleClash(*(f"size {each[kind.size]}" for each in (source, target)))
    names = kind.size, kind.is_sized, "bestFit"
    others = {name: value for name, value in target.items() if name not in names}
    return others | {name: value for name, value in source.items() if name in names}


def _have_one_size(kind: _Kind, one: Settings, other: Settings) -> bool:
    if kind is _ROWS and _is_chosen(kind, one) != _is_chosen(kind, other):
        return False
    return abs(number_in(one.get(kind.size)) - number_in(other.get(kind.size))) < kind.pixel


def _is_chosen(kind: _Kind, settings: Settings) -> bool:
    is_fitted = is_true(settings.get("bestFit")) or not is_true(settings.get(kind.is_sized))
    return kind.size in settings and not is_fitted


def _with_switches(settings: Trio[Settings], merged: Settings) -> Settings:
    result = dict(merged)
    for name in _SWITCHES:
        had, has, present = (
            int(is_true(x.get(name))) or whole_number(x.get(name)) for x in settings
        )
        if has not in (had, present):
            if present != had:
                raise StyleClash(f"group level {has}", f"group level {present}")
            result.pop(name, None)
            result |= {name: str(has)} if has else {}
    return result
