"""Adds, renames, moves, copies and removes sheets, as steps of one edit.

Each step takes sheets by their exact names, and returns its notes. The caller calls `finish`.
"""

import posixpath
from collections.abc import Collection, Mapping, Sequence

from functions.documents.errors import CannotEdit
from functions.documents.opc.xml import namespace_of
from functions.documents.workbook.editing.editor import BookEditor
from functions.documents.workbook.rewriting.mapping import ReferenceMap, Renames
from functions.documents.workbook.rewriting.rewriter import rewrite_workbook
from functions.documents.workbook.strings import escaped_attribute
from functions.documents.workbook.structure.formula_sets import FormulaSet
from functions.documents.workbook.structure.sheets import tabs
from functions.documents.workbook.structure.sheets.copying import copy_contents
from functions.documents.workbook.structure.sheets.mentions import notes_on_mentions
from functions.documents.workbook.structure.sheets.naming import check_new_name
from functions.documents.workbook.structure.sheets.removing import remove_sheets
from functions.documents.workbook.structure.sheets.titles import update_titles
from ontology.errors import listing

_CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.{}+xml"
_EMPTY = {
    "worksheet": "<sheetData/>",
    "chartsheet": '<sheetViews><sheetView workbookViewId="0"/></sheetViews>',
}


def add(
    editor: BookEditor, name: str, index: int | None = None, *, is_chart: bool = False
) -> list[str]:
    """Add an empty worksheet at an index among all the sheets, or else after the last.

    With `is_chart`, add a chart sheet, which the caller must give its drawing.
    """
    editor.save()
    book, package = editor.book, editor.book.package
    old = list(tabs.entries(book))
    check_new_name(name, old)
    kind = "chartsheet" if is_chart else "worksheet"
    xml = f'<{kind} xmlns="{namespace_of(book.root)}">{_EMPTY[kind]}</{kind}>'
    like = posixpath.join(posixpath.dirname(package.main), f"{kind}s/sheet.xml")
    part = package.add(like, xml.encode(), _CONTENT_TYPE.format(kind))
    link = package.relate(package.main, kind, part)
    tabs.insert(book, name, link, len(old) if index is None else index)
    alike = (each for each in old if (each in book.sheets) != is_chart)
    return _after_rearranging(editor, old, {name: next(alike, old[0])})


def rename(editor: BookEditor, names: Mapping[str, str]) -> list[str]:
    """Give sheets new names, all at once, so that two may swap theirs."""
    editor.save()
    book = editor.book
    entries = tabs.entries(book)
    names = {old: new for old, new in names.items() if new != old}
    if not names:
        return []
    taken = [each for each in entries if each not in names]
    for new in names.values():
        check_new_name(new, taken)
        taken.append(new)
    lost = [old for old, new in names.items() if old.casefold() != new.casefold()]
    notes = list(notes_on_mentions(book, FormulaSet.of(book), lost))
    rewrite_workbook(book, ReferenceMap(sheets=Renames(names)))
    book.package.changed(book.package.main)
    for old, new in names.items():
        entries[old].set("name", escaped_attribute(new))
    editor.cells_moved(lambda place: (names.get(place[0], place[0]), place[1], place[2]))
    update_titles(editor.book, {names.get(each, each): each for each in entries}, list(entries))
    return notes


def move(editor: BookEditor, order: Sequence[str]) -> list[str]:
    """Put all the sheets in this order."""
    editor.save()
    if (old := list(tabs.entries(editor.book))) == list(order):
        return []
    tabs.arrange(editor.book, order)
    return _after_rearranging(editor, old, {})


def copy(editor: BookEditor, sheet: str, new: str) -> list[str]:
    """Put a copy of a sheet after it."""
    editor.save()
    check_new_name(new, old := list(tabs.entries(editor.book)))
    notes = copy_contents(editor.book, sheet, new)
    return notes + _after_rearranging(editor, old, {new: sheet})


def remove(editor: BookEditor, sheets: Collection[str]) -> list[str]:
    """Delete sheets, with all that only they used."""
    editor.save()
    book, gone = editor.book, frozenset(sheets)
    if not gone:
        return []
    if gone.issuperset(tabs.visible(book)):
        raise CannotEdit(
            f"{listing(sorted(gone))} cannot be deleted, since a workbook needs a visible sheet. "
            "First add or unhide one with openpyxl, and pass that workbook to reapply."
        )
    old = list(tabs.entries(book))
    notes = remove_sheets(editor, sheets)
    editor.cells_moved(lambda place: None if place[0] in gone else place)
    update_titles(editor.book, {each: each for each in old if each not in gone}, old)
    return notes


def _after_rearranging(editor: BookEditor, old: list[str], added: dict[str, str]) -> list[str]:
    """Follow a change in the order of the sheets. `added` has each new one's origin."""
    new = list(tabs.entries(editor.book))
    editor.reload()
    update_titles(editor.book, {each: added.get(each, each) for each in new}, old)
    changed = FormulaSet.of(editor.book).across_other_sheets(old, new)
    changed.affect(editor)
    if not changed:
        return []
    return [f"A range of sheets now takes in other sheets than before, at {changed}."]
