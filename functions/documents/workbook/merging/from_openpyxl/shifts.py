"""Finds the rows and columns that were inserted and deleted, from where the cells are now."""

from collections.abc import Hashable, Iterator
from copy import copy

from functions.documents.workbook.aligning.contents import Entry, SheetContent
from functions.documents.workbook.aligning.layouts import cell_key, find_any_layout, find_layout
from functions.documents.workbook.areas import Area, bounds_of
from functions.documents.workbook.axes import Axis, ByPlace, Layout
from functions.documents.workbook.rewriting.mapping import ReferenceMap


def likeliest_layout(old: SheetContent, new: SheetContent) -> Layout:
    """Return how a sheet's cells moved, given that the rows which may differ have been read.

    The diff ignores the references in a formula. Where those were left behind, they tell one of
    many like rows from the others, so the rows are aligned by their exact formulas too. Sizes are
    left behind as well, which makes whole lines look as if they had moved only within a table.
    """
    layouts = [find_any_layout(old, new)]
    if _has_displaced_formulas(old, new):
        layouts.append(find_layout(_verbatim(old), _verbatim(new)))
    layouts += [Layout(each.rows, each.columns) for each in layouts if each.is_partial]
    if all(each == layouts[0] for each in layouts):
        return layouts[0]
    return max(layouts, key=lambda each: (_count_explained(old, new, each), is_shift(each)))


def is_shift(layout: Layout) -> bool:
    """Return whether a layout is no more than insertions and deletions of whole lines."""
    is_reordered = layout.rows.reordered or layout.columns.reordered
    return not (layout.is_unchanged or layout.is_partial or is_reordered)


def is_evident(old: SheetContent, new: SheetContent, layout: Layout) -> bool:
    """Return whether the cells really were shifted, rather than written over with others.

    A list that is filled with newer data loses some records and gains others, and so does one in
    which rows were deleted and inserted. Only in the second do formulas and styles move along.
    """
    moved = ((had, has) for had, has, is_moved in _pairs(old, new, layout) if is_moved)
    verbatim = (had for had, has in moved if had.formula and had.formula == has.formula)
    if any(cell_key(each) != each.formula for each in verbatim):  # It has references.
        return True
    if _have_styles_stayed(old, new, layout):
        return False
    old_rows, old_columns = _extent(old.cells)
    new_rows, new_columns = _extent(new.cells)
    axes = (layout.rows, old_rows, new_rows), (layout.columns, old_columns, new_columns)
    if any(_loses_and_gains(*each) for each in axes):
        return _count_restyled(old, new, layout) < _count_restyled(old, new, Layout())
    return True


def keeps_its_cells(area: Area, layout: Layout) -> bool:
    """Return whether a range, left as it is, holds those of its cells that remain, and new ones.

    That is so for a list that lost some rows, and gained as many at its end.
    """
    new, old = layout.new_area(area), layout.inverse.new_area(area)
    return new is not None and old is not None and bounds_of([area, new, old]) == area


def are_new_cells_styled(new: SheetContent, layout: Layout) -> bool:
    """Return whether the inserted rows and columns were styled as fully as the rest."""
    styled = _styles(new)
    inserted = [at for at in styled if layout.inverse.new_place(*at) is None]
    rows, columns = ({at[axis] for at in styled} for axis in (0, 1))
    lines = [(layout.rows, columns), (layout.columns, rows)]
    room = sum(len(block) * len(across) for axis, across in lines for block in axis.inserted)
    return bool(inserted) and len(inserted) * 2 >= room * len(styled) / (len(rows) * len(columns))


def _has_displaced_formulas(old: SheetContent, new: SheetContent) -> bool:
    had, has = (
        {x.formula: (n, column) for n, row in each.cells.items() for column, x in row.items()}
        for each in (old, new)
    )
    return any(text and has.get(text, place) != place for text, place in had.items())


def _verbatim(sheet: SheetContent) -> SheetContent:
    """Return a sheet in which each formula is a text."""
    sheet.read(sheet.xml_rows)
    verbatim = copy(sheet)
    verbatim.cells = {
        number: {n: Entry(x.formula, x.style) if x.formula else x for n, x in row.items()}
        for number, row in sheet.cells.items()
    }
    return verbatim


def _count_explained(old: SheetContent, new: SheetContent, layout: Layout) -> int:
    """Count the cells whose new content is what this layout would have put there."""
    mapping = ReferenceMap(layouts={old.name: layout} if is_shift(layout) else {})

    def is_explained(had: Entry, has: Entry) -> bool:
        if had.formula is None or has.formula is None:
            return had.value is not None and had.value == has.value
        return has.formula == had.formula or has.formula == mapping.formula(had.formula, old.name)

    return sum(is_explained(had, has) for had, has, _ in _pairs(old, new, layout))


def _have_styles_stayed(old: SheetContent, new: SheetContent, layout: Layout) -> bool:
    """Return whether every style is where it was, though the layout would have moved some."""
    styles = _styles(old)
    return styles == _styles(new) and any(layout.new_place(*at) != at for at in styles)


def _styles(sheet: SheetContent) -> dict[tuple[int, int], Hashable]:
    """Return the style of each cell that has one, by its row and column."""
    cells = ((n, column, x) for n, row in sheet.cells.items() for column, x in row.items())
    return {(n, column): sheet.format_of(x.style) for n, column, x in cells if x.style}


def _count_restyled(old: SheetContent, new: SheetContent, layout: Layout) -> int:
    pairs = ((had, has) for had, has, _ in _pairs(old, new, layout) if not had.is_blank)
    return sum(old.format_of(had.style) != new.format_of(has.style) for had, has in pairs)


def _pairs(
    old: SheetContent, new: SheetContent, layout: Layout
) -> Iterator[tuple[Entry, Entry, bool]]:
    """Yield each cell that was not deleted, what is in its new place, and whether it moved."""
    for number, row in old.cells.items():
        for column, entry in row.items():
            if place := layout.new_place(number, column):
                yield entry, new.at(*place), place != (number, column)


def _extent(cells: ByPlace[Entry]) -> tuple[int, int]:
    """Return the last row and the last column that hold something."""
    filled = [(n, column) for n, row in cells.items() for column in row if not row[column].is_blank]
    return max((n for n, _ in filled), default=0), max((n for _, n in filled), default=0)


def _loses_and_gains(axis: Axis, old_last: int, new_last: int) -> bool:
    """Return whether some lines went and others came, counting those at the end."""
    expected = (axis.new_span(1, old_last) or (0, 0))[1]
    loses, gains = axis.deleted or new_last < expected, axis.inserted or new_last > expected
    return axis.is_shifted and bool(loses and gains)
