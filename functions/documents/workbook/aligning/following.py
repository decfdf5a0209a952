"""Rewrites a formula of the old version so that it means the same cells in the new."""

from collections.abc import Iterator
from weakref import WeakKeyDictionary

from functions.documents.workbook.aligning.books import BookAlignment
from functions.documents.workbook.areas import Area
from functions.documents.workbook.axes import Layout
from functions.documents.workbook.formulas.references import (
    Reference,
    reference_of,
    rewrite_references,
    sheet_of,
)
from functions.documents.workbook.formulas.shifting import shifted
from functions.documents.workbook.formulas.tokens import Kind, tokenize
from functions.documents.workbook.rewriting.mapping import ReferenceMap, Renames

_mappings: WeakKeyDictionary[BookAlignment, ReferenceMap] = WeakKeyDictionary()


def mapping_of(alignment: BookAlignment) -> ReferenceMap:
    """Return the renames, insertions and deletions between two versions."""
    if alignment not in _mappings:
        kept = [(x.old.name, x.new.name, x.layout) for x in alignment.sheets if x.old and x.new]
        _mappings[alignment] = ReferenceMap(
            sheets=Renames({old: new for old, new, _ in kept}),
            layouts={old: layout for old, _, layout in kept},
        )
    return _mappings[alignment]


def followed(alignment: BookAlignment, formula: str, sheet: str | None) -> str:
    """Return a formula as Excel leaves it when it inserts, deletes and renames.

    `sheet` is the old name of the sheet that it is on, if it is on one.
    """
    return mapping_of(alignment).formula(formula, sheet)


def equivalents(
    alignment: BookAlignment, formula: str, sheet: str, row: int, column: int
) -> Iterator[str]:
    """Yield the formulas that a cell may have without having been edited, likeliest first.

    After a sort, references stay as they were, and a formula moves as if it was copied. After
    cells are cut and pasted, references go with them.
    """
    layout = mapping_of(alignment).layout_of(sheet)
    rows = columns = 0
    if place := layout.new_place(row, column):
        rows = 0 if layout.whole_rows.is_shifted else place[0] - row
        columns = 0 if layout.columns.is_shifted else place[1] - column
    yield followed(alignment, shifted(formula, rows, columns), sheet)
    yield _cut_and_pasted(mapping_of(alignment), formula, sheet)


def are_spelled_alike(one: str, other: str) -> bool:
    """Return whether two formulas differ at most in the spelling of their references."""
    return one == other or respelled(one) == respelled(other)


def respelled(formula: str) -> str:
    """Return a formula with its references in capitals, and with no needless quotes."""
    tokens = tokenize(formula)
    return "".join(str(reference_of(x)) if x.kind is Kind.REFERENCE else x.text for x in tokens)


def _cut_and_pasted(mapping: ReferenceMap, formula: str, sheet: str) -> str:
    def moved(reference: Reference) -> Reference | None:
        area = _carried(mapping.layout_of(sheet_of(reference, sheet)), reference.area)
        return reference if area == reference.area else area and reference.with_area(area)

    return ReferenceMap(mapping.sheets).formula(rewrite_references(formula, moved), sheet)


def _carried(layout: Layout, area: Area) -> Area | None:
    """Return a range whose corners went with their cells."""
    first = layout.new_place(area.top, area.left)
    last = layout.new_place(area.bottom, area.right)
    return Area.of_cell(*first).joined(*last) if first and last else layout.new_area(area)
