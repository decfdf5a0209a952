"""Rewrites the formulas in a sheet's cells."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from functions.documents.workbook.areas import Area, Place, bounds_of
from functions.documents.workbook.axes import Layout
from functions.documents.workbook.book import Book
from functions.documents.workbook.formulas.blocks import Block, blocks_of
from functions.documents.workbook.formulas.shifting import filled_down, shifted, wrapped
from functions.documents.workbook.grid import FormulaElement, Grid
from functions.documents.workbook.rewriting.formula_elements import (
    NewFormula,
    replace_formulas,
    unshared,
)
from functions.documents.workbook.rewriting.mapping import (
    BROKEN,
    ReferenceMap,
    Usage,
    is_newly_broken,
)
from functions.documents.workbook.rewriting.splitting import like_parts


@dataclass(eq=False)
class _Run:
    """Cells of one column that move alike, and still have one formula filled down afterwards."""

    old: Area
    new: Area
    old_formula: str
    formula: str
    """The new formula of the first cell."""

    def formula_at(self, old_row: int) -> str:
        distance = old_row - self.old.top
        return self._filled(distance) if distance else self.formula

    @cached_property
    def relative(self) -> str:
        """A text that is equal for runs whose new formulas are copies of one another."""
        return wrapped(self.formula, 1 - self.new.top, 1 - self.new.left)

    @cached_property
    def _filled(self) -> Callable[[int], str]:
        return filled_down(self.formula)


def rewrite_formulas(book: Book, sheet: str, mapping: ReferenceMap) -> list[Place]:
    """Rewrite a sheet's formulas in its grid, and return the new places of those that broke.

    The cells stay where they are, and the caller saves the grid.
    """
    grid = book.grid(sheet)
    runs = [run for block in blocks_of(book, sheet) for run in _runs(book, block, mapping)]
    if mapping.layout_of(sheet).is_unchanged and all(x.formula == x.old_formula for x in runs):
        return []
    by_cell = {(row, run.old.left): run for run in runs for row in run.old.rows}
    _Writer(grid, mapping.layout_of(sheet), by_cell).write()
    name = mapping.sheets.new_name(sheet) or sheet
    broken = (run.new for run in runs if is_newly_broken(run.old_formula, run.formula))
    return [(name, row, area.left) for area in broken for row in area.rows]


def _runs(book: Book, block: Block, mapping: ReferenceMap) -> Iterator[_Run]:
    sheet, layout = block.sheet, mapping.layout_of(block.sheet)
    area = block.area
    tables = book.tables_on(sheet) if mapping.columns else ()
    table = next((x.name for x in tables if x.area.overlaps(area)), "")
    is_single = block.top == block.bottom
    # A formula in a list's last row, such as a running total, is about to be filled down.
    ends_a_list = any(each.old.bottom == block.top for each in mapping.growths_on(sheet))
    usage = Usage.SINGLE if is_single and not ends_a_list else Usage.FILLED
    for part in [area] if is_single else like_parts(mapping, sheet, area, [block.formula]):
        if new := layout.new_area(part):
            old = shifted(block.formula, part.top - block.top)
            yield _Run(part, new, old, mapping.formula(old, sheet, table, usage))


class _Writer:
    """Stores the new formulas. One stays shared if its first cell survives and all still agree."""

    def __init__(self, grid: Grid, layout: Layout, runs: dict[tuple[int, int], _Run]) -> None:
        self._grid, self._layout, self._runs = grid, layout, runs
        self._formulas = list(grid.formulas())
        self._shared = self._still_shared()

    def write(self) -> None:
        replace_formulas(self._grid, self._formulas, self._rewritten)

    def _still_shared(self) -> dict[str | None, Area]:
        """Return the new range of each formula that can stay shared, by its id."""
        members: dict[str | None, list[tuple[FormulaElement, _Run]]] = defaultdict(list)
        for each in self._formulas:
            if each.attributes.get("t") == "shared" and (run := self._runs.get(each.position)):
                members[each.attributes.get("si")].append((each, run))
        ranges = {}
        for id, cells in members.items():
            if cells[0][0].text and len({run.relative for _, run in cells}) == 1:
                places = [(x.row + run.new.top - run.old.top, run.new.left) for x, run in cells]
                if places[0] == min(places):
                    ranges[id] = bounds_of(Area.of_cell(*each) for each in places)
        return ranges

    def _rewritten(self, old: FormulaElement) -> NewFormula | None:
        """Return the new `f` element, or None if it stays as it is."""
        if (run := self._runs.get(old.position)) is None:
            return None
        attributes = old.attributes
        if attributes.get("t") == "shared" and attributes.get("si") in self._shared:
            if not old.text:
                return None
            attributes = {**attributes, "ref": str(self._shared[attributes.get("si")])}
        elif attributes.get("t") == "shared":
            attributes = unshared(attributes)
        elif attributes:
            attributes = dict(self._with_ranges_moved(attributes))
        if attributes == old.attributes and run.formula == run.old_formula:
            return None
        return attributes, run.formula_at(old.row)

    def _with_ranges_moved(self, attributes: Mapping[str, str]) -> Iterator[tuple[str, str]]:
        """Yield the attributes of an array or a data table, with its range and inputs moved."""
        for name, value in attributes.items():
            if name not in ("ref", "r1", "r2") or value == BROKEN:
                yield name, value
            elif new := self._layout.new_area(self._grid.area(value)):
                yield name, str(new)
            else:
                yield from ((name, value), (name.replace("r", "del"), "1"))
