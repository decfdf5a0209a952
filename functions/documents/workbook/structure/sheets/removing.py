"""Takes sheets out of a workbook."""

from collections.abc import Collection

from functions.documents.workbook.book import Book
from functions.documents.workbook.editing.editor import BookEditor
from functions.documents.workbook.pivots import caches_of
from functions.documents.workbook.rewriting.mapping import ReferenceMap, Renames
from functions.documents.workbook.rewriting.rewriter import note_on_broken, rewrite_workbook
from functions.documents.workbook.structure import leftovers, slicers
from functions.documents.workbook.structure.formula_sets import FormulaSet
from functions.documents.workbook.structure.sheets import tabs
from functions.documents.workbook.structure.sheets.defined_names import remove_chart_sources
from functions.documents.workbook.structure.sheets.mentions import notes_on_mentions
from ontology.errors import listing


def remove_sheets(editor: BookEditor, sheets: Collection[str]) -> list[str]:
    """Remove sheets and the parts that only they used, and return notes on what that breaks."""
    book, package = editor.book, editor.book.package
    entries = tabs.entries(book)
    tables = [each for each in book.tables if each.sheet in sheets]
    table_ids = {package.xml(each.part).get("id", "") for each in tables}
    caches = [cache for each in sheets for cache in caches_of(package, book.parts[each])]
    remove_chart_sources(book, sheets)
    notes = [*leftovers.notes_on_leftovers(book, sheets), *_break_references(editor, sheets)]
    if tabs.active(book) in sheets:
        leftovers.remove_preview(package)
    tabs.arrange(book, [each for each in entries if each not in sheets])
    link = package.relationship_attribute("id")
    package.unrelate(package.main, [entries[each].get(link, "") for each in sheets])
    book = Book(package)
    sheet_ids = {entries[each].get("sheetId", "") for each in sheets}
    if idle := slicers.detach_slicers(book, sheet_ids, table_ids):
        notes.append(f"The slicers {listing(idle)} had nothing left to filter, and were removed.")
    slicers.remove_unused_caches(book)
    leftovers.remove_pivot_caches(book, caches)
    leftovers.erase_unused_strings(book)
    return notes


def _break_references(editor: BookEditor, sheets: Collection[str]) -> list[str]:
    """Turn each reference to these sheets, their tables or their names into `#REF!`."""
    book = editor.book
    order = list(tabs.entries(book))
    mapping = ReferenceMap(
        sheets=Renames(dict.fromkeys(sheets), order=order),
        tables=Renames({each.name: None for each in book.tables if each.sheet in sheets}),
    )
    formulas = FormulaSet.of(book, without=sheets)
    formulas.where(lambda text: mapping.formula(text, None) != text).affect(editor)
    formulas.across_other_sheets(order, [x for x in order if x not in sheets]).affect(editor)
    notes = list(notes_on_mentions(book, formulas, sheets))
    leftovers.empty_chart_caches(book, sheets)
    return [*note_on_broken(rewrite_workbook(book, mapping)), *notes]
