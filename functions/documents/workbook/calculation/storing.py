"""Writes results into the cells of formulas, and removes them."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from html import escape
from typing import TypeAlias

from functions.documents.opc.xml import XML_SPACE, Element, qualified, tag_of
from functions.documents.workbook.areas import Place, column_number
from functions.documents.workbook.book import Book
from functions.documents.workbook.calculation.stored import (
    MARK,
    USUAL_CELL,
    agree,
    as_stored,
    parsed_value,
    usual_value,
)
from functions.documents.workbook.calculation.values import ErrorValue, Result
from functions.documents.workbook.strings import (
    escaped,
)

_LAST_DIGIT = 1e-15
_Pairs: TypeAlias = Collection[tuple[Result, Result]]


def store_results(book: Book, results: Mapping[Place, Result], equals: _Pairs = ()) -> list[Place]:
    """Store these results, where None removes one. Return the cells that held something else.

    The other cells keep their bytes. So does one whose old and new result are a pair in `equals`.
    The sheets that changed are saved.
    """
    by_row: dict[tuple[str, int], dict[int, Result]] = defaultdict(dict)
    for (sheet, row, column), result in results.items():
        by_row[sheet, row][column] = result
    changed: list[Place] = []
    for (sheet, row), wanted in by_row.items():
        columns = _store_as_bytes(book, sheet, row, wanted, equals)
        columns += [x for x in wanted if _store_as_xml(book, (sheet, row, x), wanted[x], equals)]
        changed += [(sheet, row, column) for column in columns]
    for sheet in {sheet for sheet, _, _ in changed}:
        book.grid(sheet).save()
    return changed


def clear_result(cell: Element) -> None:
    """Remove a cell's stored value, and leave its formula."""
    for child in [each for each in cell if tag_of(each) in ("v", "is")]:
        cell.remove(child)
    for name in ("t", "vm"):
        cell.attrib.pop(name, None)


def mark_unreproduced(book: Book, places: Iterable[Place]) -> None:
    """Give these formulas the `MARK` of a result that the engine did not reproduce."""
    sheets, (name, value) = set(), MARK
    for sheet, row, column in places:
        grid = book.grid(sheet)
        cell = grid.find(row, column)
        if cell is not None and any(x.get(name) != value for x in cell.iterchildren("{*}f")):
            next(grid.edit(row, column).iterchildren("{*}f")).set(name, value)
            sheets.add(sheet)
    for sheet in sheets:
        book.grid(sheet).save()


def _store_as_bytes(
    book: Book, sheet: str, row: int, wanted: dict[int, Result], equals: _Pairs
) -> list[int]:
    """Store the results of the cells that are spelled as usual, and take them out of `wanted`.

    This is several times faster than parsing the row. Return the columns that changed.
    """
    changed = []

    def rewritten(cell: re.Match[bytes]) -> bytes:
        start, letters, kind, end_of_tag, formula, text = cell.groups()
        if (column := column_number(letters.decode())) not in wanted:
            return cell[0]
        if _is_same(usual_value(kind, text), result := wanted.pop(column), equals):
            return cell[0]
        changed.append(column)
        if result is None:
            return b"%s%s%s</c>" % (start, end_of_tag, formula or b"")
        new_kind, new_text = _spelled(result)
        tag = b'%s t="%s"' % (start, new_kind.encode()) if new_kind else start
        value = _value_as_bytes(new_text) if new_kind else b"<v>%s</v>" % new_text.encode()
        return b"%s%s%s%s</c>" % (tag, end_of_tag, formula or b"", value)

    grid = book.grid(sheet)
    xml = USUAL_CELL.sub(rewritten, grid.rows.get(row, b""))
    if changed:
        grid.replace_row(row, xml)
    return changed


def _store_as_xml(book: Book, place: Place, result: Result, equals: _Pairs) -> bool:
    """Store one result, and return whether the cell held something else."""
    sheet, row, column = place
    cell = book.grid(sheet).find(row, column)
    old = None if cell is None else parsed_value(book, place, cell)
    is_rich = cell is not None and "vm" in cell.attrib  # Such as a picture, which may be another.
    if _is_same(old, result, equals) and not is_rich:
        return False
    clear_result(cell := book.grid(sheet).edit(row, column))
    if result is not None:
        kind, text = _spelled(result)
        cell.insert(len(cell.findall("{*}f")), value := cell.makeelement(qualified(cell, "v")))
        value.text = text
        if text != text.strip():
            value.set(XML_SPACE, "preserve")
        if kind:
            cell.set("t", kind)
    return True


def _is_same(old: Result, new: Result, equals: _Pairs) -> bool:
    if isinstance(old, float) and isinstance(new, float):
        return abs(old - new) <= abs(new) * _LAST_DIGIT or (old, new) in equals
    return agree(old, new)


def _spelled(result: float | str) -> tuple[str | None, str]:
    """Return a cell's type and the text of its value, as Excel writes them."""
    if isinstance(result, ErrorValue):
        return "e", str(as_stored(result))
    if isinstance(result, str):
        return "str", escaped(result)
    if isinstance(result, bool):
        return "b", str(int(result))
    return None, repr(result + 0.0).upper().removesuffix(".0")  # Adding 0.0 turns -0.0 into 0.0.


def _value_as_bytes(text: str) -> bytes:
    tag = b"<v>" if text == text.strip() else b'<v xml:space="preserve">'
    return b"%s%s</v>" % (tag, escape(text, quote=False).encode())
