"""`merge_workbooks`: the three-way merge of workbooks."""

from itertools import islice

from functions.documents.addresses import WHOLE_FILE
from functions.documents.errors import CannotEdit
from functions.documents.merging.three_way import ThreeWay
from functions.documents.workbook.areas import Place
from functions.documents.workbook.book import Book
from functions.documents.workbook.calculation.stored import stored_results
from functions.documents.workbook.formulas.blocks import all_blocks
from functions.documents.workbook.merging.arranging.arrangement import Arrangement
from functions.documents.workbook.merging.combining.cells import combine_cells
from functions.documents.workbook.merging.combining.dimensions import combine_dimensions
from functions.documents.workbook.merging.combining.frames import combine_frames
from functions.documents.workbook.merging.combining.merge import Merge
from functions.documents.workbook.merging.combining.new_rows import NewRows
from functions.documents.workbook.merging.combining.notes import combine_notes
from functions.documents.workbook.merging.combining.styles import CellStyles
from functions.documents.workbook.structure.leftovers import erase_unused_strings
from ontology.errors import InvalidValue

_FORMULAS_SAMPLED = 20


def merge_workbooks(three_way: ThreeWay) -> None:
    """Carry the source's changes onto the target, and bring the results up to date.

    First all three versions are given the same sheets, rows and columns, as if each had received
    the others' insertions, deletions, sorts and renames. They can then be compared place by place.
    """
    packages = three_way.base, three_way.source, three_way.original_target
    if len({each.view(Book).epoch for each in packages}) > 1:
        three_way.conflict(WHOLE_FILE, None, None, "one changed the day from which dates count")
        return
    arrangement = Arrangement(three_way)
    if not arrangement.is_possible:
        return
    try:
        base, source, editor = arrangement.make()
        merge = Merge(
            three_way, base.book, source.book, editor, arrangement.added, arrangement.address_of
        )
        _combine(merge)
        if not three_way.has_failed:
            _finish(merge)
    except (CannotEdit, InvalidValue) as error:
        reason = f"the two sets of changes cannot be made together. {error.message.rstrip('.')}"
        three_way.cannot_carry(WHOLE_FILE, None, reason)


def _combine(merge: Merge) -> None:
    combine_frames(merge)  # Cells need the merged ranges, tables and names to be there.
    combine_notes(merge)
    styles = CellStyles(merge)
    new_rows = NewRows(merge)
    combine_cells(merge, styles)
    new_rows.fit()
    combine_dimensions(merge, styles)


def _finish(merge: Merge) -> None:
    editor = merge.editor
    editor.affect(_without_results(editor.book))
    if merge.has_replaced_text:
        erase_unused_strings(editor.book)
    for note in editor.finish():
        merge.three_way.note(note)


def _without_results(book: Book) -> set[Place]:
    """Return the formulas that have no stored result, as when openpyxl has saved the file."""
    sampled = islice(all_blocks(book), _FORMULAS_SAMPLED)
    ends = {(x.sheet, row, x.column) for x in sampled for row in (x.top, x.bottom)}
    if ends <= stored_results(book, ends).keys():
        return set()
    places = {(x.sheet, n, x.column) for x in all_blocks(book) for n in range(x.top, x.bottom + 1)}
    return places - stored_results(book, places).keys()
