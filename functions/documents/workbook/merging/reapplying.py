"""`reapply`: what was changed through openpyxl, carried onto the original workbook."""

import posixpath
from copy import deepcopy
from typing import TypeAlias

import openpyxl
from openpyxl.cell import Cell as OpenpyxlCell
from openpyxl.worksheet.worksheet import Worksheet

from functions.documents.errors import CannotEdit
from functions.documents.files import Edited, File, content_of
from functions.documents.opc.package import Package
from functions.documents.opc.xml import qualified, serialise, tag_of
from functions.documents.opening import Edit
from functions.documents.workbook.areas import Place, address_of, sheet_name_error
from functions.documents.workbook.book import Book
from functions.documents.workbook.editing.editor import KEPT_CURRENT, BookEditor
from functions.documents.workbook.editing.styles import Aspects
from functions.documents.workbook.editing.values import ErrorValue, has_too_many_digits
from functions.documents.workbook.formulas import Formula
from functions.documents.workbook.merging.loaded import Loaded, load, look_of
from functions.documents.workbook.merging.uncarried import uncarried_changes
from functions.documents.workbook.strings import escaped, unescaped
from ontology.errors import brief, listing

_Content: TypeAlias = tuple[str, object]
"""A cell's type and its value. The type tells True from 1, and an error from its text."""

_WORKSHEET = "application/vnd.openxmlformats-officedocument.spreadsheetml.worksheet+xml"
_OF_A_NEW_SHEET = (
    *("sheetPr", "dimension", "sheetViews", "sheetFormatPr"),
    *("cols", "sheetData", "mergeCells", "pageMargins"),
)


def reapply(original: File, edited: File | openpyxl.Workbook) -> Edited:
    """Carry onto a workbook the values, formulas, cell styles and new sheets of an edited copy.

    The copy is an openpyxl workbook, or a file that openpyxl saved. Any other change is refused.
    """
    data = content_of(original)[0]
    edit = Edit(original)
    package = edit.package
    if package.kind != "workbook" or package.is_strict:
        raise CannotEdit("reapply is for workbooks that openpyxl opens. Use set_cells or replace.")
    # It is compared with what openpyxl makes of it unchanged, so that its losses are no changes.
    old, new = Loaded.of_workbook(load(data)), _loaded(edited)
    if refused := list(uncarried_changes(package.view(Book), old, new)):
        raise CannotEdit(
            f"reapply cannot carry a change to {listing(refused, 10)}. It carries values, "
            "formulas, cell styles and new sheets. Leave the rest out, or store the file as "
            "openpyxl saves it, and diff will list what that loses."
        )
    for title in new.sheets:
        if title not in old.sheets:
            _add_sheet(package, new.book, title, new.workbook.sheetnames.index(title))
    editor = package.view(BookEditor)
    for title, sheet in new.sheets.items():
        _carry(old.sheets.get(title) or Worksheet(old.workbook), sheet, editor)
    return edit.result(editor.finish(), current=KEPT_CURRENT)


def _loaded(edited: File | openpyxl.Workbook) -> Loaded:
    if not isinstance(edited, openpyxl.Workbook):
        return Loaded.of_file(content_of(edited)[0])
    loaded = Loaded.of_workbook(edited)
    for sheet in edited.worksheets:
        for (row, column), cell in getattr(sheet, "_cells", {}).items():
            if isinstance(cell.value, int) and has_too_many_digits(cell.value):
                loaded.sheets[sheet.title].cell(row, column, cell.value)  # Saving rounded it.
    return loaded


def _carry(old: Worksheet, new: Worksheet, editor: BookEditor) -> None:
    """Make each change from one sheet to another in the original, and only that change."""
    sheet = editor.book.sheet_named(unescaped(new.title))
    blank_old, blank_new = OpenpyxlCell(old), OpenpyxlCell(new)
    restyled: dict[tuple[int, int], Aspects] = {}
    for row, column in sorted({*old._cells, *new._cells}):
        before = old._cells.get((row, column), blank_old)
        after = new._cells.get((row, column), blank_new)
        place = sheet, row, column
        if _content(before) != _content(after):
            editor.put(place, _value(after, place))
        if (styles := (before.style_id, after.style_id)) not in restyled:
            had = look_of(before)
            restyled[styles] = {k: v for k, v in look_of(after).items() if v != had[k]}
        if restyled[styles]:
            editor.restyle(place, restyled[styles])


def _content(cell: OpenpyxlCell) -> _Content:
    if cell.value is None:
        return "", None
    is_array = cell.data_type == "f" and not isinstance(cell.value, str)
    return cell.data_type, vars(cell.value) if is_array else cell.value


def _value(cell: OpenpyxlCell, place: Place) -> object:
    """Return what to write for a cell. openpyxl's texts keep the file's escapes."""
    if not isinstance(cell.value, str):
        if cell.data_type == "f" and cell.value is not None:
            raise CannotEdit(
                f"reapply cannot carry the array formula at {address_of(*place)}. Give each cell "
                "an ordinary formula, with SUMPRODUCT or INDEX where it needs an array."
            )
        return cell.value
    text = unescaped(cell.value)
    if cell.data_type == "e":
        return ErrorValue(text)
    return Formula(text) if cell.data_type == "f" else text


def _add_sheet(package: Package, source: Book, title: str, position: int) -> None:
    """Add a sheet that is like one of `source`, but has no cells."""
    if error := sheet_name_error(title):
        raise CannotEdit(f"The name of the new sheet {brief(title)} {error}. Set another title.")
    frame = deepcopy(source.grid(title).frame)
    frame[:] = [each for each in frame if tag_of(each) in _OF_A_NEW_SHEET]
    for each in frame.iter("{*}col", "{*}sheetView"):
        for name in ("style", "tabSelected"):
            each.attrib.pop(name, None)
    like = posixpath.join(posixpath.dirname(package.main), "worksheets/sheet.xml")
    id = package.relate(package.main, "worksheet", package.add(like, serialise(frame), _WORKSHEET))
    root = package.changed(package.main)
    sheets = next(root.iterchildren("{*}sheets"))
    number = max(int(each.get("sheetId", "0")) for each in sheets) + 1
    entry = {
        "name": escaped(title),
        "sheetId": str(number),
        package.relationship_attribute("id"): id,
    }
    sheets.insert(position, sheets.makeelement(qualified(sheets, "sheet"), entry))
    # Otherwise two sheets would open selected, and whatever is typed would go into both.
    for view in root.iterfind("{*}bookViews/{*}workbookView"):
        if (active := int(view.get("activeTab", "0"))) >= position:
            view.set("activeTab", str(active + 1))
    package.forget_views()
