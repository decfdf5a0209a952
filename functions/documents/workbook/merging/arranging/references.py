"""Finds the references that one side added, and that the other side's changes break or obscure."""

from collections.abc import Hashable, Iterator, Mapping
from typing import NamedTuple

from functions.documents.addresses import Address, Named
from functions.documents.opc.xml import Element
from functions.documents.workbook.aligning.books import Tab
from functions.documents.workbook.aligning.following import mapping_of
from functions.documents.workbook.areas import Area, Sheet
from functions.documents.workbook.axes import Layout
from functions.documents.workbook.formulas.references import Reference, references_in, sheet_of
from functions.documents.workbook.merging.arranging.sides import Side
from functions.documents.workbook.rewriting.mapping import ReferenceMap, Renames, is_newly_broken
from functions.documents.workbook.rewriting.rewriter import followed_name, parts_with_references
from functions.documents.workbook.rewriting.stored_references import (
    Context,
    StoredReference,
    stored_references,
)
from functions.documents.workbook.rewriting.trees import noun_of
from functions.documents.workbook.structure.table_parts import deleted_columns

_DELETED = "it refers to something that the other deleted"
_REORDERED = "it refers to particular rows or columns, which the other put in another order"


class _NewFormula(NamedTuple):
    address: Address
    text: str
    sheet: str | None
    cell: tuple[int, int] | None = None


def check_references(editor: Side, other: Side, layouts: Mapping[str, list[Layout]]) -> None:
    """Record a conflict for each reference that `editor` added and that cannot follow `other`.

    `layouts` has those that the editor's version is to be given, by its own names of the sheets.
    """
    steps = [(sheet, layout) for sheet, each in layouts.items() for layout in each]
    sorts = [(sheet, x) for sheet, x in steps if x.rows.reordered]
    sorts += [
        (editor.names[name], Layout(columns=each.layout.columns))
        for name, each in other.sheets.items()
        if each.layout.columns.reordered and name in editor.names
    ]
    removals = _removals(editor, other, steps)
    if not (removals or sorts):
        return
    for address, text, sheet, cell in _new_formulas(editor):
        followed = text
        for mapping in removals:
            followed = mapping.formula(followed, sheet)
        if is_newly_broken(text, followed):
            editor.conflict(address, text, None, _DELETED)
        elif any(_depends_on_order(text, sheet, cell, *each) for each in sorts):
            editor.conflict(address, text, None, _REORDERED)
    for sheet, reference in _new_stored_references(editor):
        if _is_broken(reference, sheet, removals):
            what = f"{noun_of(reference.element)} {reference.text}"
            editor.conflict(Address.of(Sheet(sheet)), what, None, _DELETED)


def _removals(editor: Side, other: Side, steps: list[tuple[str, Layout]]) -> list[ReferenceMap]:
    """Return the mappings, in turn, of what `other` deleted. That may be none at all."""
    base = editor.base
    sheets = [new for old, new in editor.names.items() if old not in other.names]
    names = {x.name.casefold() for x in base.names} - {x.name.casefold() for x in other.book.names}
    names |= {own.name for x in base.tables if (own := editor.table(x)) and not other.table(x)}
    columns = {
        table.name: lost
        for sheet, layout in steps
        for table in editor.book.tables_on(sheet)
        if (lost := deleted_columns(table, layout))
    }
    if not (sheets or names or any(x.rows.deleted or x.columns.deleted for _, x in steps)):
        return []
    gone_sheets = Renames(dict.fromkeys(sheets), order=list(editor.book.parts))
    named = ReferenceMap(gone_sheets, Renames(dict.fromkeys(names)), columns)
    return [named, *(ReferenceMap(layouts={sheet: layout}) for sheet, layout in steps)]


def _new_formulas(side: Side) -> Iterator[_NewFormula]:
    """Yield the formulas that a side wrote in cells, or gave to names."""
    for sheet in side.sheets.values():
        for edit in sheet.written:
            if edit.new.formula:
                yield _NewFormula(
                    sheet.address_of(edit), edit.new.formula, sheet.new.name, edit[:2]
                )
    for name in (each for each in side.book.sheets if each not in side.names.values()):
        for cell in side.book.cells(name):
            if text := side.book.formula_of(cell):
                yield _NewFormula(cell.address, text, name, cell.place[1:])
    had = {(x.name, followed_name(x, mapping_of(side.alignment))) for x in side.base.names}
    for each in side.book.names:
        if (each.name, each.formula) not in had and not each.name.startswith("_xlnm."):
            yield _NewFormula(Address.of(Named("name", each.name)), each.formula, each.sheet)


def _new_stored_references(side: Side) -> Iterator[tuple[str, StoredReference]]:
    """Yield the references of the rules, notes, charts and so on that a side added or changed."""
    for sheet in side.alignment.sheets:
        if sheet.new is None:
            continue
        had = set()
        if sheet.old:
            context = Context(mapping_of(side.alignment), sheet.old.name)
            had = {(x.followed(context), _identity(x.element)) for x in _references_on(sheet.old)}
        for each in _references_on(sheet.new):
            if (each.text, _identity(each.element)) not in had:
                yield sheet.new.name, each


def _references_on(tab: Tab) -> Iterator[StoredReference]:
    roots = [root for _, root in parts_with_references(tab.book.package, tab.part)]
    if tab.content:
        roots.append(tab.content.frame)
    return (x for root in roots for x in stored_references(root) if noun_of(x.element))


def _identity(element: Element) -> Hashable:
    """Return what a reference belongs to. A note with other words counts as a new one."""
    noun = noun_of(element)
    return (noun, "".join(element.itertext()).strip()) if noun in ("note", "comment") else noun


def _is_broken(reference: StoredReference, sheet: str, removals: list[ReferenceMap]) -> bool:
    text = reference.text
    for mapping in removals:
        try:
            text = text and reference.follow(text, Context(mapping, sheet))
        except ValueError:
            return False
    return is_newly_broken(reference.text, text) or bool(reference.text and not text)


def _depends_on_order(
    formula: str, own: str | None, cell: tuple[int, int] | None, sheet: str, layout: Layout
) -> bool:
    """Return whether a formula would read other cells, once a sheet is put in another order."""
    rows, columns = layout.rows.reordered, layout.columns.reordered
    on_sheet = [
        each
        for each in references_in(formula)
        if (sheet_of(each, own) or "").casefold() == sheet.casefold()
    ]
    if columns:
        return any(each in x.area.columns for x in on_sheet for each in columns)
    if not on_sheet:
        return False
    moved = Area(min(rows), layout.across[0], max(rows), layout.across[-1])
    row = cell[0] if cell and own == sheet and moved.holds(*cell) else None
    return not all(_is_unaffected(each, moved, row) for each in on_sheet)


def _is_unaffected(reference: Reference, moved: Area, own_row: int | None) -> bool:
    """Return whether a sort leaves a reference its cells. `own_row` is that of a sorted cell."""
    area, corners = reference.area, reference.corners
    if own_row and any(each.row and not each.is_row_absolute for each in corners):
        is_relative = not any(each.is_row_absolute for each in corners)
        return is_relative and area.top == area.bottom == own_row and moved.covers(area)
    return not area.overlaps(moved) or (area.top <= moved.top and moved.bottom <= area.bottom)
