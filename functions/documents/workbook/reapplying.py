"""`reapply`: what was changed through openpyxl, carried onto the original workbook."""

import posixpath
import warnings
from collections.abc import Iterator
from io import BytesIO
from typing import Any

import openpyxl
from lxml import etree

from functions.documents.errors import CannotEdit
from functions.documents.files import Edited, File, content_of
from functions.documents.opc.package import Package
from functions.documents.opc.xml import qualified, tag_of
from functions.documents.opening import Edit
from functions.documents.workbook.book import Book, address_of
from functions.documents.workbook.editing import BookEditor
from functions.documents.workbook.formulas import Formula
from functions.documents.workbook.styles import Styles, look_of
from ontology.errors import listing

_WORKSHEET = "application/vnd.openxmlformats-officedocument.spreadsheetml.worksheet+xml"
_UNCARRIED = {
    "mergeCells": "merged ranges",
    "conditionalFormatting": "conditional formats",
    "dataValidations": "validations",
    "autoFilter": "filter",
    "sheetProtection": "protection",
    "hyperlinks": "hyperlinks",
    "pageSetup": "page setup",
    "headerFooter": "header or footer",
    "pageMargins": "margins",
    "printOptions": "print options",
    "rowBreaks": "page breaks",
    "colBreaks": "column breaks",
}
_OF_A_NEW_SHEET = (
    "sheetPr",
    "sheetViews",
    "sheetFormatPr",
    "cols",
    "sheetData",
    "mergeCells",
    "pageMargins",
)


def reapply(original: File, edited: File | openpyxl.Workbook) -> Edited:
    """Values, formulas, cell styles and new sheets are carried. Any other change is refused."""
    edit = Edit(original)
    package = edit.package
    if package.kind != "workbook" or package.is_strict:
        raise CannotEdit("reapply is for workbooks that openpyxl opens. Use set_cells or replace.")
    # Compared with what openpyxl makes of it unchanged, so that its own losses are no changes.
    plain = _saved(_loaded(content_of(original)[0]))
    changed = _saved(edited) if isinstance(edited, openpyxl.Workbook) else content_of(edited)[0]
    books = Book(Package(plain)), Book(Package(changed))
    old, new = _loaded(plain), _loaded(changed)
    if refused := [*_not_carried(old, new, *books), *_new_rich_text(Book(package), books[1])]:
        raise CannotEdit(
            f"reapply cannot carry a change to {listing(refused, 10)}. It carries values, "
            "formulas, cell styles and new sheets: leave the rest out, or do it in Excel."
        )
    for sheet in new.worksheets:
        if sheet.title not in old:
            _add_sheet(package, books[1], sheet.title, new.sheetnames.index(sheet.title))
    editor, styles = BookEditor(package), Styles(package)
    for sheet in new.worksheets:
        _carry(old[sheet.title]._cells if sheet.title in old else {}, sheet, editor, styles)
    return edit.result(editor.finish())


def _carry(before: dict[Any, Any], sheet: Any, editor: BookEditor, styles: Styles) -> None:
    looks: dict[object, tuple[Any, ...]] = {}

    def look(cell: Any) -> tuple[Any, ...] | None:
        if cell is None or not cell.has_style:
            return None
        key = id(cell.parent), *cell._style
        return looks.get(key) or looks.setdefault(key, look_of(cell))

    for row, column in sorted({*before, *sheet._cells}):
        old, new = before.get((row, column)), sheet._cells.get((row, column))
        if _content(old) != (content := _content(new)):
            if isinstance(content[1], tuple):
                where = address_of(sheet.title, row, column)
                raise CannotEdit(f"reapply cannot carry the array formula at {where}.")
            editor.put(sheet.title, row, column, content[1])
        if look(old) != (wanted := look(new)):
            editor.restyle(sheet.title, row, column, styles.index_for(wanted) if wanted else "0")


def _content(cell: Any) -> tuple[bool, Any]:
    """With whether it is a bool, as True equals 1."""
    value = None if cell is None else cell.value
    if value is not None and cell.data_type == "f":
        value = Formula(value) if isinstance(value, str) else tuple(vars(value).items())
    return isinstance(value, bool), value


def _not_carried(old: Any, new: Any, old_book: Book, new_book: Book) -> Iterator[str]:
    if [name for name in new.sheetnames if name in old] != old.sheetnames:
        yield "the names or order of the sheets"
    fields = "title", "subject", "creator", "description", "keywords", "category"
    if any(getattr(old.properties, name) != getattr(new.properties, name) for name in fields):
        yield "the workbook's properties"
    if _names(old) != _names(new):
        yield "the defined names"
    if new.sheetnames[: len(old.sheetnames)] != old.sheetnames and _has_local_names(old_book):
        yield "the order of the sheets (add new ones at the end)"
    for sheet in new.worksheets:
        was = next((each for each in old.worksheets if each.title == sheet.title), None)
        for noun in _differences(was, sheet, old_book, new_book):
            yield f"the {noun} of {sheet.title}"
    formulas = [
        sum(c.data_type == "f" for s in b.worksheets for c in s._cells.values()) for b in (old, new)
    ]
    if formulas[0] > 1 and not formulas[1]:
        yield "every formula, as after load_workbook(data_only=True)"


def _new_rich_text(original: Book, new: Book) -> Iterator[str]:
    def rich(book: Book) -> dict[str, list[str]]:
        cells = (each for each in book.all_cells() if each.string is not None)
        return {
            x.address: runs
            for x in cells
            if len(runs := [t.text for t in x.string.iterfind("{*}r/{*}t")]) > 1
        }

    if changed := rich(new):
        had = rich(original)
        yield from (f"the rich text of {at}" for at, runs in changed.items() if had.get(at) != runs)


def _differences(old: Any, new: Any, old_book: Book, new_book: Book) -> Iterator[str]:
    had, has = _aspects(old, old_book), _aspects(new, new_book)
    carried = (
        ("merged ranges", "column widths", "frozen panes", "margins", "tab colour", "view")
        if old is None
        else ()
    )
    yield from (x for x in has if (has[x] or None) != (had.get(x) or None) and x not in carried)
    if old is not None and _is_shifted(old, new):
        yield "positions of the rows or columns"


def _aspects(sheet: Any, book: Book) -> dict[str, object]:
    if sheet is None:
        return {}
    frame, cells = book.grid(sheet.title).frame, sheet._cells.items()
    return {
        **{
            noun: [etree.tostring(x) for x in frame.iterfind(f"{{*}}{tag}")]
            for tag, noun in _UNCARRIED.items()
        },
        "merged ranges": sorted(map(str, sheet.merged_cells.ranges)),
        "charts": len(sheet._charts),
        "pictures": len(sheet._images),
        "tables": sorted(sheet.tables.items()),
        "comments": {at: cell.comment.text for at, cell in cells if cell.comment},
        "column widths": {n: (x.width, x.hidden) for n, x in sheet.column_dimensions.items()},
        "row heights": {
            n: (x.ht, x.hidden) for n, x in sheet.row_dimensions.items() if x.ht or x.hidden
        },
        "frozen panes": sheet.freeze_panes,
        "link targets": {at: cell.hyperlink.target for at, cell in cells if cell.hyperlink},
        "print area or titles": [*filter(None, (sheet.print_area, sheet.print_titles))],
        "tab colour": [etree.tostring(each) for each in frame.iterfind("*/{*}tabColor")],
        "view": [
            *filter(None, (sheet.sheet_view.showGridLines is False, sheet.sheet_view.zoomScale))
        ],
        "groups or styles of whole rows and columns": {
            name: (each.outlineLevel, look_of(each))
            for name, each in (*sheet.row_dimensions.items(), *sheet.column_dimensions.items())
            if each.outlineLevel or each.has_style
        },
        "visibility": sheet.sheet_state != "visible",
    }


def _is_shifted(old: Any, new: Any) -> bool:
    """openpyxl's insert_rows and its like move cells, and leave every reference behind."""
    before, after = (
        {at: c.value for at, c in s._cells.items() if c.value is not None} for s in (old, new)
    )
    moved = [at for at, value in before.items() if after.get(at) != value]
    formulas = {(at[1], before[at]) for at in moved if str(before[at]).startswith("=")}
    if any((at[1], x) in formulas and before.get(at) != x for at, x in after.items()):
        return True
    down, across = new.max_row - old.max_row, new.max_column - old.max_column

    def found_at(rows: int, columns: int) -> int:
        return sum(after.get((r + rows, c + columns)) == before[r, c] for r, c in moved)

    shifts = [each for each in ((down, 0), (0, across)) if any(each)]
    return any(found_at(*each) >= max(2, len(moved) / 2) for each in shifts)


def _names(workbook: Any) -> list[tuple[str, str]]:
    scopes = (workbook, *workbook.worksheets)
    return [(name, each.attr_text) for x in scopes for name, each in x.defined_names.items()]


def _has_local_names(book: Book) -> bool:
    """They know their sheet by its position."""
    return book.root.find("{*}definedNames/*[@localSheetId]") is not None


def _add_sheet(package: Package, source: Book, title: str, position: int) -> None:
    frame = etree.fromstring(etree.tostring(source.grid(title).frame))
    frame[:] = [each for each in frame if tag_of(each) in _OF_A_NEW_SHEET]
    for each in frame.iter("{*}col", "{*}sheetView"):
        for name in ("style", "tabSelected"):
            each.attrib.pop(name, None)
    like = f"{posixpath.dirname(package.main)}/worksheets/sheet.xml"
    relation = package.relate(
        package.main, "worksheet", package.add(like, etree.tostring(frame), _WORKSHEET)
    )
    sheets = package.changed(package.main).find("{*}sheets")
    number = str(max(int(each.get("sheetId")) for each in sheets) + 1)
    entry = {"name": title, "sheetId": number, package.relationship_attribute("id"): relation}
    sheets.insert(position, sheets.makeelement(qualified(sheets, "sheet"), entry))


def _loaded(data: bytes) -> Any:
    with warnings.catch_warnings(action="ignore"):  # About the losses that we are here to avoid.
        return openpyxl.load_workbook(BytesIO(data))


def _saved(workbook: Any) -> bytes:
    try:
        workbook.save(buffer := BytesIO())
    except ValueError as error:  # As when it has pictures, and was saved before.
        raise CannotEdit(f"openpyxl cannot save this workbook ({error}). Load it anew.") from None
    return buffer.getvalue()
