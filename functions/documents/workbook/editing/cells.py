"""`set_cells`."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from functions.documents.files import Edited, File
from functions.documents.opening import Edit
from functions.documents.workbook.areas import Area, Place, quoted, unquoted
from functions.documents.workbook.book import Book
from functions.documents.workbook.editing.editor import KEPT_CURRENT, BookEditor
from ontology.errors import InvalidValue, brief, listing

_ADDRESS = re.compile(r"(?:(.+)!)?(\$?[A-Za-z]+\$?[0-9]+)", re.DOTALL)


def set_cells(file: File, cells: Mapping[str, Any]) -> Edited:
    """Write values, as in `{"Sheet1!B2": 5}`. Text stays text: for a formula, give a `Formula`."""
    if not isinstance(cells, Mapping):
        raise InvalidValue(f'set_cells takes {{"Sheet1!B2": value}}, not {brief(cells)}.')
    edit = Edit(file)
    editor = edit.package.view(BookEditor)
    for address, value in cells.items():
        editor.put(_place(editor.book, address), value)
    return edit.result(editor.finish(), current=KEPT_CURRENT)


def _place(book: Book, address: object) -> Place:
    """Return the cell that an address names. A workbook with one sheet needs no sheet's name."""
    area = None
    if match := _ADDRESS.fullmatch(str(address).strip()):
        with suppress(ValueError):
            area = Area.named(match[2])
    first = next(iter(book.sheets), "Sheet1")
    if match is None or area is None:
        raise InvalidValue(f"{brief(address)} is not one cell. Write it as {quoted(first)}!B2.")
    if match[1] is None and len(book.sheets) > 1:
        raise InvalidValue(f"Say which sheet {address} is on: {listing(book.sheets, 60)}.")
    return book.sheet_named(unquoted(match[1]) if match[1] else first), area.top, area.left
