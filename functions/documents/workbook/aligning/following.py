"""Rewrites a formula of the old version so that it means the same cells in the new."""

from collections.abc import Iterator

from functions.documents.workbook.aligning.axes import Layout
from functions.documents.workbook.aligning.books import BookAlignment
from functions.documents.workbook.areas import Area
from functions.documents.workbook.formulas.references import (
    Reference,
    reference_of,
    rename_sheets,
    rewrite_references,
)
from functions.documents.workbook.formulas.shifting import shifted
from functions.documents.workbook.formulas.tokens import Kind, tokenize


def followed(alignment: BookAlignment, formula: str, sheet: str | None) -> str:
    """Return a formula as Excel leaves it when it inserts, deletes and renames.

    `sheet` is the old name of the sheet that it is on, if it is on one.
    """
    return _followed(alignment, formula, sheet, with_reordering=False)


def equivalents(
    alignment: BookAlignment, formula: str, sheet: str, row: int, column: int
) -> Iterator[str]:
    """Yield the formulas that a cell may have without having been edited, likeliest first.

    After a sort, references stay as they were, and a formula moves as if it was copied. After
    cells are cut and pasted, references go with them.
    """
    layout = _layout_of(alignment, sheet)
    rows = columns = 0
    if place := layout.new_place(row, column):
        rows = 0 if layout.whole_rows.is_shifted else place[0] - row
        columns = 0 if layout.columns.is_shifted else place[1] - column
    yield followed(alignment, shifted(formula, rows, columns), sheet)
    yield _followed(alignment, formula, sheet, with_reordering=True)


def are_spelled_alike(one: str, other: str) -> bool:
    """Return whether two formulas differ at most in the spelling of their references."""
    return one == other or respelled(one) == respelled(other)


def respelled(formula: str) -> str:
    """Return a formula with its references in capitals, and with no needless quotes."""
    tokens = tokenize(formula)
    return "".join(str(reference_of(x)) if x.kind is Kind.REFERENCE else x.text for x in tokens)


def _followed(
    alignment: BookAlignment, formula: str, sheet: str | None, *, with_reordering: bool
) -> str:
    def moved(reference: Reference) -> Reference | None:
        if reference.scope.book is not None or reference.scope.last_sheet is not None:
            return reference
        layout = _layout_of(alignment, reference.scope.sheet or sheet)
        if layout.is_unchanged:
            return reference
        area = (_carried if with_reordering else Layout.new_area)(layout, reference.area)
        if area == reference.area:
            return reference
        return area and reference.with_area(area)

    def renamed(name: str) -> str:
        found = alignment.of_old_sheet(name)
        return found.new.name if found and found.new else name

    if not alignment.moves_references:
        return formula
    formula = rewrite_references(formula, moved)
    return rename_sheets(formula, renamed) if "!" in formula else formula


def _layout_of(alignment: BookAlignment, sheet: str | None) -> Layout:
    found = None if sheet is None else alignment.of_old_sheet(sheet)
    return found.layout if found else _UNCHANGED


def _carried(layout: Layout, area: Area) -> Area | None:
    """Return a range whose corners went with their cells."""
    first = layout.new_place(area.top, area.left)
    last = layout.new_place(area.bottom, area.right)
    return Area.of_cell(*first).joined(*last) if first and last else layout.new_area(area)


_UNCHANGED = Layout()
