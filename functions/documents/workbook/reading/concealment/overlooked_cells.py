"""Finds cells that show for now, but that a reader may miss.

They are far from the rest, have left the print area, or are under a conditional format that can
hide them.
"""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import pairwise

from functions.documents.workbook.areas import Area
from functions.documents.workbook.book import Cell
from functions.documents.workbook.reading.cell_styles import CellStyle, Overlay
from functions.documents.workbook.reading.concealment.concealed_cells import SheetVersions
from functions.documents.workbook.reading.concealment.unseen_cells import (
    Unseen,
    content_of,
    without_references,
)
from functions.documents.workbook.reading.conditional_formats import Rule
from functions.documents.workbook.reading.legibility import (
    Concealment,
    illegibility,
    may_be_illegible,
)
from functions.documents.workbook.reading.visibility import (
    SheetVisibility,
    holds_content,
    uses_style,
)

_FAR_ROWS = 500
_FAR_COLUMNS = 50
_COLUMNS_ON_SCREEN = 26
_DISTANT_CELL = re.compile(rb"""["'](?i:[B-Z][A-Z]|[A-Z]{3})\d""")
_FAR = Concealment("far from everything else on the sheet")
_UNPRINTED = Concealment("now outside the print area, and so off the page")
_BY_RULE = Concealment("hidden whenever a new conditional format applies")


def distant_cells(sheet: SheetVersions) -> Iterator[Unseen]:
    """Yield the cells that lie beyond a long empty stretch, and far beyond the earlier content."""
    row, column = _first_far_row(sheet), _first_far_column(sheet)
    if row or column:
        for cell in sheet.new.cells(sheet.rewritten_rows):
            if (row and cell.row >= row) or (column and cell.column >= column):
                yield Unseen(cell, _FAR)


def unprinted_cells(
    sheet: SheetVersions, before: list[Area], after: list[Area]
) -> Iterator[Unseen]:
    """Yield the cells that were in the print areas `before`, and are in none of those `after`."""
    if sheet.old is None:
        return

    def outside(areas: list[Area]) -> Callable[[Cell], bool]:
        return lambda cell: not any(each.holds(cell.row, cell.column) for each in areas)

    old = _tally(sheet.old, sheet.old.cells(), outside(before))
    found = filter(outside(after), sheet.new.cells())
    yield from (Unseen(cell, _UNPRINTED) for cell in _crossed_over(old, sheet.new, found))


def cells_under_hiding_rules(sheet: SheetVersions) -> Iterator[Unseen]:
    """Yield the cells that a new conditional format can hide, or an old one that was extended."""
    old, new = sheet.old, sheet.new
    entries = set(old.rules.entries) if old else set()
    if not (changed := {rule for area, rule in new.rules.entries if (area, rule) not in entries}):
        return
    known = {_identity(rule) for _, rule in entries}
    under_known = []
    for cell in _cells_at_risk(new, changed):
        if rules := _hiding_rules(new, cell):
            if known.issuperset(map(_identity, rules)):
                under_known.append(cell)
            else:
                yield Unseen(cell, _BY_RULE)
    if old and under_known:
        tally = _tally(old, old.cells(), lambda cell: bool(_hiding_rules(old, cell)))
        yield from (Unseen(cell, _BY_RULE) for cell in _crossed_over(tally, new, under_known))


def _first_far_row(sheet: SheetVersions) -> int | None:
    earlier = sheet.old.grid.rows if sheet.old else {}
    candidates = (each for each in sheet.rewritten_rows if each > _FAR_ROWS)
    if all(holds_content(earlier.get(each, b"")) for each in candidates):
        return None
    reach = max((number for number, xml in earlier.items() if holds_content(xml)), default=0)
    filled = (number for number, xml in sheet.new.grid.rows.items() if holds_content(xml))
    return _after_gap(filled, _FAR_ROWS, reach)


def _first_far_column(sheet: SheetVersions) -> int | None:
    new = sheet.new

    def columns(version: SheetVisibility, numbers: Iterable[int]) -> set[int]:
        wide = sorted(n for n in numbers if _DISTANT_CELL.search(version.grid.rows[n]))
        return {_COLUMNS_ON_SCREEN, *(cell.column for cell in version.cells(wide))}

    if not _after_gap(columns(new, sheet.rewritten_rows), _FAR_COLUMNS, 0):
        return None
    reach = max(columns(sheet.old, sheet.old.grid.rows)) if sheet.old else 0
    return _after_gap({cell.column for cell in new.cells()}, _FAR_COLUMNS, reach)


def _after_gap(filled: Iterable[int], gap: int, reach: int) -> int | None:
    """Return the first line that is over `gap` from both the one before it and `reach`."""
    pairs = pairwise([0, *sorted(filled)])
    return next((line for before, line in pairs if line - max(before, reach) > gap), None)


def _tally(
    sheet: SheetVisibility, cells: Iterable[Cell], is_missed: Callable[[Cell], bool]
) -> Counter[tuple[bool, Hashable]]:
    """Count cells by whether they are missed, and by their content."""
    return Counter((is_missed(cell), content_of(sheet.workbook.book, cell)) for cell in cells)


def _crossed_over(
    old: Counter[tuple[bool, Hashable]], sheet: SheetVisibility, missed: Iterable[Cell]
) -> Iterator[Cell]:
    """Yield those of the cells that are missed now, whose content was there but was not missed."""
    for cell in missed:
        content = content_of(sheet.workbook.book, cell)
        if old[True, content]:
            old[True, content] -= 1
        elif old[False, content]:
            yield cell


def _identity(rule: Rule) -> Rule:
    return replace(rule, formulas=tuple(map(without_references, rule.formulas)))


def _cells_at_risk(sheet: SheetVisibility, rules: set[Rule]) -> Iterator[Cell]:
    """Yield the cells of each row that has a style which one of the rules could make unreadable."""
    workbook = sheet.workbook
    overlays = {each for rule in rules for each in rule.overlays}

    @cache
    def is_at_risk(style: CellStyle) -> bool:
        return any(may_be_illegible(workbook.styles, _overlaid(style, each)) for each in overlays)

    if styles := {n for n, style in enumerate(workbook.cell_styles) if is_at_risk(style)}:
        rows = sheet.grid.rows
        numbers = (
            n for n in sorted(rows) if sheet.rules.reaches(n) and uses_style(rows[n], styles)
        )
        yield from sheet.cells(numbers)


def _hiding_rules(sheet: SheetVisibility, cell: Cell) -> list[Rule]:
    styles = sheet.workbook.styles
    style = styles.style(cell.style)
    rules = [
        rule
        for rule in sheet.rules.at(cell.row, cell.column)
        if any(illegibility(styles, cell, _overlaid(style, each)) for each in rule.overlays)
    ]
    return rules if rules and not illegibility(styles, cell, style) else []


def _overlaid(style: CellStyle, overlay: Overlay) -> CellStyle:
    # A rule that only shades cells is seldom meant for a heading that has a shade of its own.
    keeps_fill = style.fill.colours and not overlay.font_colour
    return CellStyle(
        overlay.number_format or style.number_format,
        replace(style.font, colour=overlay.font_colour or style.font.colour),
        style.fill if keeps_fill else overlay.fill or style.fill,
    )
