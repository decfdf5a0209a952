"""Makes what openpyxl left behind in the edited version follow a change of structure.

Whatever is still spelled as in the base was left behind. All else was written for the new
structure, and stays as it is.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from copy import deepcopy
from typing import TypeAlias

from lxml import etree

from functions.documents.opc.xml import Element, remove
from functions.documents.workbook.aligning.following import are_spelled_alike
from functions.documents.workbook.book import Book
from functions.documents.workbook.editing.editor import BookEditor
from functions.documents.workbook.formulas.references import references_in, sheet_of
from functions.documents.workbook.grid import FormulaElement
from functions.documents.workbook.merging import dimensions
from functions.documents.workbook.merging.dimensions import Settings
from functions.documents.workbook.merging.features.table_definitions import cells_in_row
from functions.documents.workbook.merging.from_openpyxl.displaced import At
from functions.documents.workbook.merging.from_openpyxl.ranges import follow_ranges
from functions.documents.workbook.merging.from_openpyxl.shifts import keeps_its_cells
from functions.documents.workbook.rewriting.formula_elements import NewFormula, replace_formulas
from functions.documents.workbook.rewriting.mapping import ReferenceMap
from functions.documents.workbook.structure.xml_lists import remove_from_list
from functions.documents.workbook.tables import Table

_Lines: TypeAlias = Mapping[int, Settings]
"""The settings of each row, or of each column."""
_STYLES = ("s", "style")


@contextmanager
def following(base: BookEditor, editor: BookEditor, mapping: ReferenceMap) -> Iterator[None]:
    """Make the workbook of `editor` follow the change that the `with` block makes in the base."""
    edited = editor.book
    follow_ranges(base.book, edited, mapping)
    with ExitStack() as stack:
        stack.enter_context(_following_names(base, edited, mapping))
        for sheet in base.book.sheets:
            if mapping.sheets.new_name(sheet):
                stack.enter_context(_following_formulas(base, edited, mapping, sheet))
            if not mapping.layout_of(sheet).is_unchanged:
                stack.enter_context(_following_sizes(base, edited, sheet))
        for table in base.book.tables:
            if mine := edited.find_table(table.name):
                stack.enter_context(_following_table(base, edited, table, mine))
        yield
    editor.reload()


@contextmanager
def _following_formulas(
    base: BookEditor, edited: Book, mapping: ReferenceMap, sheet: str
) -> Iterator[None]:
    name, layout = mapping.sheets.new_name(sheet) or sheet, mapping.layout_of(sheet)
    had = {layout.new_place(*each.position): each for each in base.book.grid(sheet).formulas()}
    yield
    followed = {each.position: each for each in base.book.grid(name).formulas()}
    grid = edited.grid(name)
    formulas = list(grid.formulas())
    origins = {} if mapping.layouts else _origins(had.values(), formulas)

    def rewritten(formula: FormulaElement) -> NewFormula | None:
        at = origins.get(formula.position, formula.position)
        old, new = had.get(at), followed.get(at)
        if old is None or new is None or (old.attributes, old.text) == (new.attributes, new.text):
            return None
        attributes = new.attributes if formula.attributes == old.attributes else formula.attributes
        if are_spelled_alike(formula.text, old.text) and not _still_fits(old.text, mapping, sheet):
            return attributes, new.text
        return attributes, formula.text

    replace_formulas(grid, formulas, rewritten)
    grid.save()


def _origins(old: Iterable[FormulaElement], new: Iterable[FormulaElement]) -> dict[At, At]:
    """Return where each formula that moved used to be. Sheets are followed before cells are."""
    had, has = ({each.position: each.text for each in side} for side in (old, new))
    gone = {text: at for at, text in had.items() if has.get(at) != text}
    return {at: gone[text] for at, text in has.items() if text in gone and had.get(at) != text}


def _still_fits(formula: str, mapping: ReferenceMap, sheet: str) -> bool:
    """Return whether lines were deleted and inserted, and a formula is right as it stands."""
    layouts = mapping.layouts.values()
    if not any(x.deleted and x.inserted for each in layouts for x in (each.rows, each.columns)):
        return False
    references = references_in(formula)
    return all(keeps_its_cells(x.area, mapping.layout_of(sheet_of(x, sheet))) for x in references)


@contextmanager
def _following_names(base: BookEditor, edited: Book, mapping: ReferenceMap) -> Iterator[None]:
    had = {(x.name, x.sheet and mapping.sheets.new_name(x.sheet)): x for x in base.book.names}
    yield
    followed = {(each.name, each.sheet): each for each in base.book.names}
    edited.package.changed(edited.package.main)
    for name in edited.names:
        key = name.name, name.sheet
        if key in had and are_spelled_alike(name.formula, had[key].formula):
            if new := followed.get(key):
                name.element.text = new.element.text
            else:
                remove_from_list(name.element)


@contextmanager
def _following_table(base: BookEditor, edited: Book, old: Table, mine: Table) -> Iterator[None]:
    """Follow a table's range, and each of its filter, its order and its list of columns."""
    had = deepcopy(base.book.package.xml(old.part))
    yield
    root = edited.package.changed(mine.part)
    if (new := base.book.find_table(old.name)) is None:
        if root.get("ref") == had.get("ref"):
            _remove_table(edited, mine)
        return
    if _is_refilled(base.book, edited, new, mine):
        return
    followed = base.book.package.xml(new.part)
    if root.get("ref") == had.get("ref"):
        root.set("ref", followed.get("ref", ""))
    for child in list(root):
        if _is_alike(child, had.find(str(child.tag))):
            if (replacement := followed.find(str(child.tag))) is not None:
                child.addnext(deepcopy(replacement))
            remove(child)


def _is_refilled(base: Book, edited: Book, shrunk: Table, mine: Table) -> bool:
    """Return whether a table that lost rows was given records, not totals, down to its old end."""
    last, end = shrunk.area.bottom, mine.area.bottom
    if mine.has_totals or end <= last or mine.area._replace(bottom=last) != shrunk.area:
        return False
    if any(cells_in_row(base, shrunk, row) for row in range(last + 1, end + 1)):
        return False  # What was below the table has moved up.
    old, new = (cells_in_row(edited, mine, row).values() for row in (last, end))
    calculated = {each.column for each in old if each.formula is not None}
    return bool(new) and all(each.formula is None or each.column in calculated for each in new)


def _is_alike(element: Element, other: Element | None) -> bool:
    return other is not None and etree.tostring(element) == etree.tostring(other)


def _remove_table(book: Book, table: Table) -> None:
    package, grid = book.package, book.grid(table.sheet)
    for entry in grid.edit_frame().findall("{*}tableParts/{*}tablePart"):
        if package.target_of(grid.part, entry) == table.part:
            package.unrelate(grid.part, [entry.get(package.relationship_attribute("id"), "")])
            remove_from_list(entry)
    grid.save()


@contextmanager
def _following_sizes(base: BookEditor, edited: Book, sheet: str) -> Iterator[None]:
    """If the sizes stayed where they were, put the base's back, so that they are no change."""
    grid = base.book.grid(sheet)
    rows, columns = dimensions.row_settings(grid), dimensions.column_settings(grid)
    yield
    grid, mine = base.book.grid(sheet), edited.grid(sheet)
    moved = dimensions.row_settings(grid)
    if _have_stayed(dimensions.row_settings(mine), rows, moved):
        for number in rows.keys() | moved.keys():
            dimensions.set_row_settings(grid, number, rows.get(number, {}))
    if _have_stayed(dimensions.column_settings(mine), columns, dimensions.column_settings(grid)):
        dimensions.set_column_settings(grid, columns)
    grid.save()


def _have_stayed(edited: _Lines, unmoved: _Lines, moved: _Lines) -> bool:
    """Return whether the edited sizes are at least as like the unmoved ones as the moved ones."""
    sizes = _sizes(edited)
    return len(sizes ^ _sizes(unmoved)) <= len(sizes ^ _sizes(moved))


def _sizes(lines: _Lines) -> set[tuple[int, str, str]]:
    """Return each setting but the style, with the number of its row or column."""
    every = ((number, *each) for number, settings in lines.items() for each in settings.items())
    return {(number, name, value) for number, name, value in every if name not in _STYLES}
