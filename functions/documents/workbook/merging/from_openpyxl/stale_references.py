"""Refuses the moves of cells after which a formula would read other cells than were meant."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from functions.documents.errors import CannotEdit
from functions.documents.workbook.aligning.following import are_spelled_alike
from functions.documents.workbook.areas import Cells, address_of
from functions.documents.workbook.axes import Layout
from functions.documents.workbook.book import Book
from functions.documents.workbook.formulas.references import Reference, references_in, sheet_of
from functions.documents.workbook.formulas.shifting import shifted, shifted_reference
from functions.documents.workbook.merging.from_openpyxl.displaced import (
    At,
    Content,
    DisplacedCells,
    plus,
)
from functions.documents.workbook.merging.from_openpyxl.shifts import keeps_its_cells
from ontology.errors import brief

_HELPERS = "documents.insert_rows, delete_rows, insert_columns or delete_columns"


class _Formula(NamedTuple):
    """The formula of a cell, or of a defined name."""

    text: str
    sheet: str | None
    at: At | None = None
    name: str = ""

    def __str__(self) -> str:
        if self.sheet and self.at:
            return f"the formula at {address_of(self.sheet, *self.at)}"
        return f"the name {self.name}"

    def references_to(self, sheet: str) -> list[Reference]:
        found = references_in(self.text)
        return [x for x in found if (sheet_of(x, self.sheet) or "").casefold() == sheet.casefold()]


def check_references(base: Book, edited: Book, displaced: Mapping[str, DisplacedCells]) -> None:
    """Refuse what the insertions and deletions that were found cannot put right."""
    shifted_sheets = [each for each in displaced.values() if not each.layout.is_unchanged]
    emptied = [each for each in displaced.values() if each.taken]
    for cells in displaced.values():
        _refuse_left_behind(_moved_with_an_input(cells))
    for cells in shifted_sheets:
        _check_shifted(cells)
    if not shifted_sheets and not emptied:
        return
    layouts = {each.sheet: each.layout for each in shifted_sheets}
    for old, formula in _kept_formulas(base, edited, layouts):
        if are_spelled_alike(old, formula.text):
            _refuse_left_behind(x for cells in emptied for x in _taken_from(formula, cells))
        else:
            for cells in shifted_sheets:
                _check_rewritten(formula, old, cells)


def left_behind_on_copy(cells: DisplacedCells) -> Iterator[str]:
    """Describe each reference that did not follow a cell, on a sheet that was copied."""
    yield from _moved_with_an_input(cells)
    for at, (text, _) in cells.has.items():
        if text and cells.had.get(at) == Content(text):
            yield from _taken_from(_Formula(text, cells.sheet, at), cells)


def _refuse_left_behind(problems: Iterator[str]) -> None:
    if problem := next(problems, None):
        raise CannotEdit(
            f"{problem} Use {_HELPERS}, or sort_rows, or rewrite the references yourself. If they "
            "are meant to stay, write the cells with documents.set_cells."
        )


def _moved_with_an_input(cells: DisplacedCells) -> Iterator[str]:
    """Describe each formula that moved, unchanged, together with a cell that it reads."""
    for at, distance in cells.distances.items():
        text = cells.had[at].formula
        if text and text == cells.has[cells.new_place(at)].formula:
            formula = _Formula(text, cells.sheet, cells.new_place(at))
            for reference in formula.references_to(cells.sheet):
                moved = (x for x in _corners(reference) if cells.distances.get(x) == distance)
                yield from (_left_behind(formula, cells, each) for each in moved)


def _taken_from(formula: _Formula, cells: DisplacedCells) -> Iterator[str]:
    """Describe each cell that was taken away from one of an unchanged formula's ranges."""
    for reference in formula.references_to(cells.sheet):
        for corner in cells.taken.intersection(_corners(reference)):
            area = cells.layout.new_area(reference.area)
            is_inside = area and area.holds(*cells.new_place(corner))
            if not is_inside and not _has_copy(formula, cells, cells.distances[corner]):
                yield _left_behind(formula, cells, corner)


def _check_rewritten(formula: _Formula, old: str, cells: DisplacedCells) -> None:
    """Refuse a formula that was changed, but kept a reference to where some cells used to be."""
    layout = cells.layout
    had = {each.area for each in formula._replace(text=old).references_to(cells.sheet)}
    followed = set(map(layout.new_area, had))
    for reference in formula.references_to(cells.sheet):
        area, new = reference.area, layout.new_area(reference.area)
        if area not in had - followed or new is None or layout.inverse.new_area(area) is None:
            continue
        has_moved = any(x in cells.had and layout.new_place(*x) != x for x in _corners(reference))
        if has_moved and not keeps_its_cells(area, layout):
            raise CannotEdit(
                f"The cells {Cells(cells.sheet, area)} are now {new}, but {formula}, "
                f"{brief(formula.text)}, was changed and still refers to their old place: openpyxl "
                f"moves no references. Insert and delete with {_HELPERS}, and write formulas "
                "afterwards."
            )


def _check_shifted(cells: DisplacedCells) -> None:
    """Refuse a formula in a shifted cell that was changed, but not to suit its new place."""
    known = {each.formula for each in cells.had.values()}
    for at, (text, _) in cells.has.items():
        was = cells.layout.inverse.new_place(*at) if text else None
        if text is None or was is None or was == at:
            continue
        formula, old = _Formula(text, cells.sheet, at), cells.had.get(was, Content(None)).formula
        distance = at[0] - was[0], at[1] - was[1]
        if old is None and text not in known and _reads_only_the_line_of(formula, was, at):
            cause = "was written before its cell was moved"
        elif old and old != text and _is_mistranslated(formula, old, distance, cells):
            cause = "was translated as if the cells that it reads had all moved with it"
        else:
            continue
        raise CannotEdit(
            f"It seems that {formula}, {brief(text)}, {cause}, and openpyxl moves no references. "
            f"Insert and delete with {_HELPERS}, and write formulas afterwards."
        )


def _reads_only_the_line_of(formula: _Formula, was: At, at: At) -> bool:
    """Return whether a formula reads only the row, or the column, from which its cell moved."""
    corners = [x for each in formula.references_to(formula.sheet or "") for x in each.corners]
    if was in ((each.row, each.column) for each in corners):
        return False  # It cannot have read its own cell.
    rows = {each.row for each in corners if not each.is_row_absolute}
    columns = {each.column for each in corners if not each.is_column_absolute}
    reads_old_row = was[0] != at[0] and rows == {was[0]}
    reads_old_column = was[1] != at[1] and columns == {was[1]}
    return reads_old_row or (reads_old_column and len(corners) > 1)


def _is_mistranslated(formula: _Formula, old: str, distance: At, cells: DisplacedCells) -> bool:
    """Return whether a lone formula was changed as if copied, and so reads other old cells."""
    steps = [(1, 0), (-1, 0)] if distance[0] else [(0, 1), (0, -1)]
    if formula.text != shifted(old, *distance) or any(_has_copy(formula, cells, x) for x in steps):
        return False
    own = formula._replace(text=old).references_to(cells.sheet)
    for reference in references_in(old):
        layout = cells.layout if reference in own else Layout()
        copy = shifted_reference(reference, *distance) or reference
        for had, has in zip(_corners(reference), _corners(copy), strict=True):
            if layout.inverse.new_place(*has) not in (had, None):
                return True
    return False


def _has_copy(formula: _Formula, cells: DisplacedCells, distance: At) -> bool:
    """Return whether a formula was filled to the cell at some distance, as down a list."""
    if formula.at is None or formula.sheet != cells.sheet:
        return False
    return cells.has.get(plus(formula.at, distance)) == Content(shifted(formula.text, *distance))


def _left_behind(formula: _Formula, cells: DisplacedCells, corner: At) -> str:
    old, new = (address_of(cells.sheet, *at) for at in (corner, cells.new_place(corner)))
    return (
        f"What was in {old} is now in {new}, but {formula} still refers to its old place: openpyxl "
        "moves no references."
    )


def _kept_formulas(
    base: Book, edited: Book, layouts: Mapping[str, Layout]
) -> Iterator[tuple[str, _Formula]]:
    """Yield the old text and the new formula of each cell or name that has one in both versions."""
    for sheet in edited.sheets:
        new_place = layouts.get(sheet, Layout()).new_place
        had = {new_place(*each.position): each.text for each in base.grid(sheet).formulas()}
        for each in edited.grid(sheet).formulas():
            if each.text and (old := had.get(each.position)):
                yield f"={old}", _Formula(f"={each.text}", sheet, each.position)
    names = {(each.name, each.sheet): each.formula for each in base.names}
    for name in edited.names:
        if (key := (name.name, name.sheet)) in names and not name.name.startswith("_xlnm."):
            yield names[key], _Formula(name.formula, name.sheet, name=name.name)


def _corners(reference: Reference) -> list[At]:
    return [(each.row, each.column) for each in reference.corners if each.row and each.column]
