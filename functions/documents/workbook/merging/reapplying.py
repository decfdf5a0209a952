"""`reapply`: what was changed through openpyxl, carried onto the original workbook."""

import openpyxl

from functions.documents.checking import new_problems
from functions.documents.errors import CannotEdit
from functions.documents.files import Edited, File, content_of
from functions.documents.opc.package import Package
from functions.documents.opening import Edit
from functions.documents.workbook.book import Book
from functions.documents.workbook.editing.editor import KEPT_CURRENT, BookEditor
from functions.documents.workbook.editing.values import has_too_many_digits
from functions.documents.workbook.merging.carrying import carry_changes
from functions.documents.workbook.merging.from_openpyxl import origin
from functions.documents.workbook.merging.from_openpyxl.columns import drop_default_widths
from functions.documents.workbook.merging.from_openpyxl.moved_cells import restructure_cells
from functions.documents.workbook.merging.from_openpyxl.moved_sheets import restructure_sheets
from functions.documents.workbook.merging.from_openpyxl.pairing import SheetPairs
from functions.documents.workbook.merging.from_openpyxl.saving import saved_versions
from functions.documents.workbook.merging.versions import Versions
from functions.documents.workbook.rewriting.mapping import BROKEN
from functions.documents.workbook.strings import unescaped
from functions.documents.workbook.structure.leftovers import erase_unused_strings


def reapply(original: File, edited: File | openpyxl.Workbook) -> Edited:
    """Carry onto a workbook all that was changed in a copy of it that openpyxl loaded.

    The copy is an openpyxl workbook, or a file that openpyxl saved. What openpyxl drops or rewrites
    stays as the original has it. References follow the rows, columns and sheets that moved.
    """
    data, edit = content_of(original)[0], Edit(original)
    _check_openpyxl_reads(edit.package)
    workbook = edited if isinstance(edited, openpyxl.Workbook) else None
    source = content_of(edited)[0] if workbook is None else workbook
    if source == data:
        return edit.result(current=KEPT_CURRENT)
    editor = edit.package.view(BookEditor)
    base, saved = saved_versions(data, source)
    pairs = SheetPairs(base, saved)
    is_data_only = workbook is not None and workbook.data_only
    origin.check_loaded_from(editor.book, base, saved, pairs)
    origin.check_has_formulas(editor.book, saved, is_data_only=is_data_only)
    versions, notes = _aligned(editor, base, saved, pairs)
    notes += carry_changes(versions)
    if workbook is not None:
        _restore_long_integers(workbook, versions)
    editor.save()
    if edit.package.snapshot().is_edited:
        erase_unused_strings(editor.book)
    before = Package(data)
    notes = _without_mended(notes, before, edit.package) + editor.finish()
    _refuse_damage(before, edit.package)
    return edit.result(notes, current=KEPT_CURRENT)


def _check_openpyxl_reads(original: Package) -> None:
    if original.kind != "workbook":
        raise CannotEdit(f"{original.label} is a {original.kind}, and reapply is for workbooks.")
    if original.is_strict:
        raise CannotEdit(
            f"{original.label} is in the Strict format, in which openpyxl finds no sheets. Use "
            "set_cells, insert_rows and the other helpers."
        )


def _aligned(
    target: BookEditor, base: Book, edited: Book, pairs: SheetPairs
) -> tuple[Versions, list[str]]:
    """Give the target and the base the structure of the edited version, and return notes too."""
    old, new = (each.package.view(BookEditor) for each in (base, edited))
    notes = restructure_sheets(target, old, new, pairs)
    for sheet in edited.sheets:
        drop_default_widths(old.book.grid(sheet), new.book.grid(sheet))
    notes += restructure_cells(target, old, new)
    return Versions(target, old.book, new.book), notes


def _refuse_damage(original: Package, result: Package) -> None:
    """Refuse what openpyxl allows and Excel does not, such as tables that overlap."""
    for problem in new_problems(result, original):
        if problem.severity == "damage":
            raise CannotEdit(f"Excel would have to repair this workbook. {problem}")


def _restore_long_integers(workbook: openpyxl.Workbook, versions: Versions) -> None:
    """Write again, with all their digits, the new whole numbers that saving has rounded."""
    for sheet in workbook.worksheets:
        for (row, column), cell in sheet._cells.items():
            number = cell.value
            if isinstance(number, int) and abs(number) > 10**15 and has_too_many_digits(number):
                place = unescaped(sheet.title), row, column
                old, new = versions.base.cell_at(place), versions.edited.cell_at(place)
                if (old and old.value) != (new and new.value):
                    versions.editor.put(place, number)


def _without_mended(notes: list[str], original: Package, result: Package) -> list[str]:
    """Drop the notes on references that a deletion broke, if other changes replaced them all."""

    def count_broken(package: Package) -> int:
        parts = (name for name in package.names if name.endswith((".xml", ".vml", ".rels")))
        return sum(package.read(name).count(BROKEN.encode()) for name in parts)

    others = [each for each in notes if BROKEN not in each]
    is_mended = others != notes and count_broken(result) <= count_broken(original)
    return others if is_mended else notes
