"""Makes the changes of structure that openpyxl only imitates, in the target and in the base."""

from collections.abc import Callable, Iterator, Mapping

from functions.documents.editing.notes import Routine
from functions.documents.errors import CannotEdit
from functions.documents.opc.xml import is_true
from functions.documents.workbook.aligning.axes import Axis, Layout
from functions.documents.workbook.areas import column_letters
from functions.documents.workbook.book import Book
from functions.documents.workbook.editing.editor import BookEditor
from functions.documents.workbook.merging.cells import differing_sheets
from functions.documents.workbook.merging.formats import Formats
from functions.documents.workbook.merging.from_openpyxl import shifts, stale
from functions.documents.workbook.merging.from_openpyxl.left_behind import following
from functions.documents.workbook.merging.from_openpyxl.pairing import SheetPairs
from functions.documents.workbook.merging.from_openpyxl.strays import StrayCells
from functions.documents.workbook.merging.sheets import SheetChanges
from functions.documents.workbook.structure import operations
from functions.documents.workbook.structure.mapping import ReferenceMap, Renames
from functions.documents.workbook.structure.rewriting import rewrite_workbook
from functions.documents.workbook.structure.sheets import tabs
from ontology.errors import counted, listing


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
        edited.cells_moved(lambda place: place)
    else:
        changes.carry(base)
    if old != changes.order and has_same_index and not _is_selected(edited.book, active):
        tabs.activate(edited.book, tabs.active(base.book))
    return notes


def restructure_cells(target: BookEditor, base: BookEditor, edited: BookEditor) -> list[str]:
    """Insert and delete the rows and columns that openpyxl moved cells for, and return notes."""
    notes = []
    for sheet, (layout, is_styled) in _shifts(base.book, edited.book).items():
        notes.append(_note_on_shift(sheet, layout))
        notes += operations.rearrange(target, sheet, layout, formatted=not is_styled)
        with following(base, edited, ReferenceMap(layouts={sheet: layout})):
            operations.rearrange(base, sheet, layout, formatted=False)
    target.save()
    return notes


def _shifts(base: Book, edited: Book) -> dict[str, tuple[Layout, bool]]:
    """Return each sheet's insertions and deletions, and whether the new cells were given styles.

    Refuse other moves that leave references behind.
    """
    found, strays = {}, {}
    for old, new, _ in differing_sheets(base, edited, Formats(base).key, Formats(edited).key):
        if not old.cells:
            continue
        likeliest, layout = shifts.likeliest_layout(old, new), Layout()
        if shifts.is_shift(likeliest) and shifts.is_evident(old, new, likeliest):
            layout = likeliest
            found[old.name] = layout, shifts.are_new_cells_styled(new, layout)
        is_sorted = bool(likeliest.rows.reordered or likeliest.columns.reordered)
        strays[old.name] = StrayCells(old, new, layout, is_sorted=is_sorted)
    stale.check_references(base, edited, strays)
    return found


def _note_on_shift(sheet: str, layout: Layout) -> str:
    acts = [*_acts(layout.rows, "row", str), *_acts(layout.columns, "column", column_letters)]
    return Routine(
        f"On {sheet}, {listing(acts)}, and the references followed. Formulas that you wrote are "
        "taken to mean the cells in their new places."
    )


def _acts(axis: Axis, noun: str, name: Callable[[int], str]) -> Iterator[str]:
    for verb, blocks in (("deleted", axis.deleted), ("inserted", axis.inserted)):
        for block in blocks:
            were = "was" if len(block) == 1 else "were"
            yield f"{counted(len(block), noun)} {were} {verb} at {name(block.start)}"


def _check_not_referred_to(edited: Book, removed: str, added: str) -> None:
    if _is_referred_to(edited, removed) and not _has_sheet(edited, removed):
        raise CannotEdit(
            f"The sheet {removed} is gone, and formulas still refer to it. {added} is in its "
            "place, but is too unlike it to tell whether it was renamed or replaced. Call "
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
