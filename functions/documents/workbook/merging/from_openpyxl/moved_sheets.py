"""Makes the changes to the list of sheets in all three versions, so that references follow."""

from collections.abc import Iterator, Mapping

from functions.documents.errors import CannotEdit
from functions.documents.opc.xml import is_true
from functions.documents.workbook.book import Book
from functions.documents.workbook.editing.editor import BookEditor
from functions.documents.workbook.merging.from_openpyxl.left_behind import following
from functions.documents.workbook.merging.from_openpyxl.pairing import SheetPairs
from functions.documents.workbook.merging.sheets import SheetChanges
from functions.documents.workbook.rewriting.mapping import ReferenceMap, Renames
from functions.documents.workbook.rewriting.rewriter import rewrite_workbook
from functions.documents.workbook.structure.sheets import tabs


def restructure_sheets(
    target: BookEditor, base: BookEditor, edited: BookEditor, pairs: SheetPairs
) -> list[str]:
    """Give all three versions the sheets of `edited`, with references that have followed."""
    old, new, active = list(base.book.parts), edited.book, tabs.active(edited.book)
    for removed, added in pairs.doubtful():
        _check_not_referred_to(new, removed, added)
    changes = SheetChanges.between(base.book, new, pairs.names)
    notes = [*changes.carry(target), *_notes_on_reuse(pairs.names, new)]
    names: dict[str, str | None] = {**dict.fromkeys(pairs.removed), **pairs.names}
    # openpyxl keeps the index of the active sheet, whichever sheet gets it.
    has_same_index = old.index(tabs.active(base.book)) == changes.order.index(active)
    if renames := Renames(names, old):
        with following(base, edited, ReferenceMap(sheets=renames)):
            changes.carry(base)
        # A name that no sheet has any more can only mean the sheet that had it.
        gone = {name: now for name, now in names.items() if not _has_sheet(new, name)}
        rewrite_workbook(edited.book, ReferenceMap(sheets=Renames(gone, old)))
        edited.reload()
    else:
        changes.carry(base)
    if old != changes.order and has_same_index and not _is_selected(edited.book, active):
        tabs.activate(edited.book, tabs.active(base.book))
    return notes


def _check_not_referred_to(edited: Book, removed: str, added: str) -> None:
    if _is_referred_to(edited, removed) and not _has_sheet(edited, removed):
        raise CannotEdit(
            f"The sheet {removed} is gone, and formulas still refer to it. {added} is new, "
            "but is too unlike it to tell whether it was renamed or replaced. Call "
            "documents.rename_sheet or documents.delete_sheet first, and load the result."
        )


def _notes_on_reuse(names: Mapping[str, str], edited: Book) -> Iterator[str]:
    for old, new in names.items():
        is_reused = old.casefold() != new.casefold() and _has_sheet(edited, old)
        if is_reused and _is_referred_to(edited, old):
            yield (
                f"The sheet {old} was renamed to {new}, and another now has its name. The "
                f"references that you left unchanged went with it, and so now read {new}."
            )


def _is_referred_to(book: Book, sheet: str) -> bool:
    """Return whether a formula in a cell or in a defined name refers to a sheet."""
    mapping = ReferenceMap(sheets=Renames({sheet: None}))
    formulas = {each.text for name in book.sheets for each in book.grid(name).formulas()}
    formulas.update(each.formula for each in book.names)
    return any(mapping.formula(each, None) != each for each in formulas)


def _has_sheet(book: Book, name: str) -> bool:
    return name.casefold() in map(str.casefold, book.parts)


def _is_selected(book: Book, sheet: str) -> bool:
    root = book.grid(sheet).frame if sheet in book.sheets else book.package.xml(book.parts[sheet])
    return any(is_true(each.get("tabSelected")) for each in root.iter("{*}sheetView"))
