"""Unrelated edits of a workbook, and what openpyxl reads in one.

An edit finds its cell by the content, so it can be made in either version of the workbook.
"""

from collections import Counter
from copy import copy
from functools import lru_cache

from openpyxl.utils import get_column_letter, quote_sheetname
from openpyxl.worksheet.cell_range import CellRange

from benchmarks.workbook_edits.pairs import are_equal, cells_of, is_repeatable, loaded, results_in
from functions import documents


def edits_for(before, after):
    """Return the edits, by name, that touch nothing which the person changed."""
    old, new = _read(before), _read(after)
    shared = [each for each in _landmarks(before) if each in _landmarks(after)]
    texts = [each for each in shared if isinstance(each[1], str)]
    numbers = [each for each in shared if not isinstance(each[1], str)]
    edits = {}
    if texts:
        text = texts[len(texts) // 2]
        edits["retype a text"] = lambda file: _set(file, text, "Checked by us")
    if numbers:
        number = numbers[len(numbers) // 2]
        edits["change a number"] = lambda file: _set(file, number, number[1] + 1)
    if shared:
        middle = shared[len(shared) // 2]
        edits["strike a cell out"] = lambda file: _strike_out(file, middle)
        edits["insert a row"] = lambda file: _insert_row(file, middle)
    if sheets := [name for name in old.sheetnames if name in new.sheetnames]:
        edits["rename a sheet"] = lambda file: documents.rename_sheet(file, sheets[0], "Ours").data
    return edits


def differences(expected, found):
    """Yield what openpyxl reads differently in two workbooks."""
    wanted, has = _content(expected), _content(found)
    for key in wanted.keys() | has.keys():
        if wanted.get(key) != has.get(key):
            yield f"{key} is {has.get(key)!r}, not {wanted.get(key)!r}"
    if is_repeatable(expected):
        results = results_in(found)
        for place, value in results_in(expected).items():
            if place in results and not are_equal(value, results[place]):
                yield f"{place} gives {results[place]!r}, not {value!r}"


@lru_cache(maxsize=4)
def _read(data):
    return loaded(data)


@lru_cache(maxsize=2)
def _landmarks(data):
    """Return each cell whose text or number is the only such one in its sheet, by the two."""
    workbook = _read(data)
    cells = [
        cell
        for cell in cells_of(workbook).values()
        if cell.data_type in ("s", "n") and cell.value is not None
    ]
    counts = Counter((each.parent.title, each.value) for each in cells)
    taken = {sheet.title: _calculated_or_headers(sheet) for sheet in workbook.worksheets}
    return {
        key: cell
        for cell in cells
        if counts[key := (cell.parent.title, cell.value)] == 1
        and not any(cell.coordinate in area for area in taken[cell.parent.title])
    }


def _calculated_or_headers(sheet):
    """Return the ranges whose values are not typed freely: arrays, pivot tables, table headers."""
    arrays = map(CellRange, sheet.array_formulae.values())
    pivots = (CellRange(each.location.ref) for each in sheet._pivots)
    tables = [CellRange(each.ref) for each in sheet.tables.values()]
    for each in tables:
        each.max_row = each.min_row
    return [*arrays, *pivots, *tables]


def _set(file, landmark, value):
    cell = _landmarks(file)[landmark]
    return documents.set_cells(
        file, {f"{quote_sheetname(landmark[0])}!{cell.coordinate}": value}
    ).data


def _strike_out(file, landmark):
    workbook = loaded(file)
    cell = workbook[landmark[0]][_landmarks(file)[landmark].coordinate]
    font = copy(cell.font)
    font.strike = True
    cell.font = font
    return documents.reapply(file, workbook).data


def _insert_row(file, landmark):
    cell = _landmarks(file)[landmark]
    file = documents.insert_rows(file, landmark[0], cell.row)
    address = f"{quote_sheetname(landmark[0])}!{get_column_letter(cell.column)}{cell.row}"
    return documents.set_cells(file, {address: "Added by us"}).data


@lru_cache(maxsize=2)
def _content(data):
    workbook = loaded(data)
    content = {"sheets": [(each.title, each.sheet_state) for each in workbook.worksheets]}
    content |= {name: each.value for name, each in workbook.defined_names.items()}
    for sheet in workbook.worksheets:
        content[sheet.title, "merged"] = sorted(map(str, sheet.merged_cells))
        content[sheet.title, "tables"] = sorted(sheet.tables.items())
    for place, cell in cells_of(workbook).items():
        if cell.value is not None:
            value = getattr(cell.value, "text", cell.value)
            font, colour = (
                cell.font,
                cell.fill.fgColor.value if cell.fill.tagname == "patternFill" else None,
            )
            content[place] = value, cell.number_format, font.b, bool(font.strike), colour
    return content
