"""`set_cells`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from functions.documents.editing.arguments import is_missing
from functions.documents.errors import CannotEdit
from functions.documents.files import Edited, File
from functions.documents.opening import Edit
from functions.documents.workbook.areas import Area, Cells, Place
from functions.documents.workbook.book import Book, DefinedName
from functions.documents.workbook.editing.constant_names import is_constant, redefine
from functions.documents.workbook.editing.editor import KEPT_CURRENT, BookEditor
from functions.documents.workbook.editing.formula_entry import as_typed, may_spill
from functions.documents.workbook.editing.given_rows import (
    Rows,
    fitted_rows,
    has_many_values,
    pasted_rows,
)
from functions.documents.workbook.formulas import Formula, StoredFormula
from functions.documents.workbook.formulas.shifting import shifted
from functions.documents.workbook.places import places_in
from functions.documents.workbook.reading.selections import NotCells, Selection, select, select_all
from functions.documents.workbook.tables import Table
from ontology.errors import InvalidValue, LimitExceeded, brief

_MOST_CELLS = 1_000_000
_EACH_SPILLS = (
    "Each of {places} got its own copy of a formula that spills, and the copies may block one "
    "another. For one spill, write the formula to the first cell alone."
)


def set_cells(file: File, cells: Mapping[str, Any]) -> Edited:
    """Write values, as in `{"Sheet1!B2": 5}`. Text stays text: for a formula, give a `Formula`.

    A key may be a range, a defined name or a table's column. Give it rows of values, or one value
    for all its cells, or one `Formula` that is filled across it from its first cell. Rows
    that are given to one cell start there, if the other cells that they need are empty.
    """
    if not isinstance(cells, Mapping):
        raise InvalidValue(f'set_cells takes {{"Sheet1!B2": value}}, not {brief(cells)}.')
    edit = Edit(file)
    editor = edit.package.view(BookEditor)
    constants: dict[DefinedName, object] = {}
    targets: list[tuple[list[Selection], object]] = []
    for where, value in cells.items():
        try:
            targets.append((_targets(editor.book, where, value), value))
        except NotCells as error:
            if not is_constant(error.defined_name):
                raise
            constants[error.defined_name] = value
    _check_size([each for found, value in targets if not is_missing(value) for each in found])
    redefine(editor, constants)
    for found, value in targets:
        _write(editor, found, value)
    return edit.result(editor.finish(), current=KEPT_CURRENT)


def _targets(book: Book, where: object, value: object) -> list[Selection]:
    if has_many_values(value):
        return [select(book, where, sheet_last=True)]
    found = select_all(book, where, sheet_last=True)
    if isinstance(value, Formula) and str(where).endswith("#"):  # It replaces the one that spills.
        return [replace(each, area=Area.of_cell(*each.area.top_left)) for each in found]
    return [replace(each, area=each.table.body) if each.table else each for each in found]


def _check_size(targets: Sequence[Selection]) -> None:
    if (size := sum(each.area.size for each in targets)) > _MOST_CELLS:
        largest = max(targets, key=lambda each: each.area.size)
        top, left, _, _ = largest.area
        example = Cells(largest.sheet, Area(top, left, top + 99, left))
        raise LimitExceeded(
            f"This would write {size:,} cells, and set_cells writes up to {_MOST_CELLS:,}. In "
            f"place of {largest}, give a range that ends where the data does, like {example}."
        )


def _write(editor: BookEditor, targets: list[Selection], value: object) -> None:
    first = targets[0]
    if has_many_values(value):
        area, rows = _rows_for(editor.book, first, value)
        values = (each for row in rows for each in row)
        for place, each in zip(places_in(first.sheet, area), values, strict=True):
            editor.put(place, each)
    elif isinstance(value, Formula):
        _fill(editor, targets, value)
    else:
        for place in _places(editor, targets):
            editor.put(place, value)


def _rows_for(book: Book, target: Selection, given: object) -> tuple[Area, Rows]:
    """Return the cells that many values go to, and those values in rows."""
    table = _table_around(book, target)
    if table or target.area.size > 1:
        return fitted_rows(target, given, table)
    area, rows = pasted_rows(target, given)
    _check_size([replace(target, area=area)])
    book.grid(target.sheet).commit()
    for cell in book.cells(target.sheet, area.rows):
        if cell.column in area.columns and cell.place[1:] != area[:2]:
            raise CannotEdit(
                f"The rows for {target} would overwrite {cell.address}. If that is meant, write "
                f"them to {Cells(target.sheet, area)}."
            )
    return area, rows


def _table_around(book: Book, target: Selection) -> Table | None:
    """Return the table that is the target, or among whose rows of data the target lies."""
    around = (each for each in book.tables_on(target.sheet) if each.body.covers(target.area))
    return target.table or next(around, None)


def _fill(editor: BookEditor, targets: list[Selection], formula: Formula) -> None:
    """Type a formula into the first cell, and copy it to the others."""
    sheet, area = targets[0].sheet, targets[0].area
    stored = as_typed(editor.book, (sheet, area.top, area.left), str(formula.text), area)
    if stored.array and not stored.is_dynamic and len(targets) == 1:
        _write_fixed_array(editor, targets[0], stored)
        return
    if area.size > 1 and may_spill(editor.book, sheet, stored):
        stored = replace(stored, notes=(*stored.notes, _EACH_SPILLS))
    for place in _places(editor, targets):
        _, row, column = place
        text = shifted(stored.text, row - area.top, column - area.left)
        array = stored.array and Area.of_cell(row, column)
        editor.put(place, replace(stored, text=text, array=array))


def _write_fixed_array(editor: BookEditor, target: Selection, stored: StoredFormula) -> None:
    sheet, area = target.sheet, target.area
    tables = [x for x in editor.book.tables_on(sheet) if x.area.overlaps(area)]
    if area.size > 1 and (tables or editor.spans(sheet).merged.overlapping(area)):
        obstacle = f"the table {tables[0].name}" if tables else "merged cells"
        raise CannotEdit(
            f"One array formula cannot cover {target}, which overlaps {obstacle}. Leave out the "
            "braces, to give each cell its own formula."
        )
    first, *others = places_in(sheet, area)
    for place in others:
        editor.put(place, None)
    editor.put(first, stored)


def _places(editor: BookEditor, targets: list[Selection]) -> Iterator[Place]:
    """Yield the cells to fill, leaving out those that a merged range among them hides."""
    for target in targets:
        sheet, area = target.sheet, target.area
        merged = editor.spans(sheet).merged
        is_huge = area.size > _MOST_CELLS  # Such a range can only be emptied.
        for place in _existing(editor.book, target) if is_huge else places_in(sheet, area):
            cover = merged.at(*place[1:])
            if not cover or cover.top_left == place[1:] or not area.holds(*cover.top_left):
                yield place


def _existing(book: Book, target: Selection) -> list[Place]:
    (grid := book.grid(target.sheet)).commit()
    cells = grid.cells(each for each in grid.rows if each in target.area.rows)
    return [
        (target.sheet, row, column) for row, column, _ in cells if column in target.area.columns
    ]
