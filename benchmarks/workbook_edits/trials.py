"""The trials that each pair of workbooks goes through."""

import re
from collections import Counter
from dataclasses import dataclass, field

from openpyxl.cell import MergedCell

from benchmarks.workbook_edits.pairs import (
    are_equal,
    cells_of,
    formulas_in,
    is_repeatable,
    loaded,
    results_in,
    values_at,
    xml_of,
)
from functions import documents

_OF_POSITION = re.compile(
    r"\b(ROW|COLUMN|INDIRECT|OFFSET|ADDRESS|FORMULATEXT)\("
    r"|\b(X?MATCH|INDEX)\(.*(\b[A-Z]+:\$?[A-Z]+|\b[0-9]+:\$?[0-9]+)\b",  # Of a whole column or row.
    re.IGNORECASE,
)
_FEATURES = re.compile(
    r"<(?:\w+:)?(cfRule|dataValidation|mergeCell|definedName|hyperlink|comment|threadedComment"
    r"|chartSpace|pic|sp|cxnSp|table|autoFilter|sparkline|pivotTableDefinition|slicer|queryTable"
    r"|formControlPr|externalLink|sheetProtection|workbookProtection|pane|brk|sheet)[ />]"
)


@dataclass
class Outcome:
    """What one trial found."""

    fault: str | None = None
    """Why it failed, or None if it passed."""
    has_wrong_figure: bool = False
    """Whether a result was stored that is not Excel's, rather than cleared."""
    files: list[bytes] = field(default_factory=list)
    """What the trial made, for the validator."""


def retype(pair):
    """Type the person's values and formulas with openpyxl, reapply, and compare the results.

    Return None if Excel stored no result, or if it would not get the same ones again.
    """
    expected = results_in(pair.after)
    if not expected or not is_repeatable(pair.after):
        return None
    workbook = loaded(pair.before)
    _type_differences(workbook, loaded(pair.after))
    data = documents.reapply(pair.before, workbook).data
    found = values_at(data, expected)
    misses = [at for at in expected if not are_equal(found[at], expected[at])]
    wrong = [at for at in misses if found[at] is not None]
    return Outcome(_described(wrong or misses, found, expected), bool(wrong), [data])


def reapply_whole(pair):
    """Reapply all that openpyxl reads of the person's file, and look for what is lost."""
    after = loaded(pair.after)
    data = documents.reapply(pair.before, after).data
    kept = _features_in(pair.before) & _features_in(pair.after)
    lost = [f"{count} {tag}" for tag, count in (kept - _features_in(data)).items()]
    dropped_by_person = set(map(_noun, documents.diff(pair.before, pair.after).losses))
    losses = documents.diff(pair.before, data).losses
    lost += [each for each in losses if _noun(each) not in dropped_by_person]
    expected, found = _contents(loaded(pair.after)), _contents(loaded(data))
    misses = [at for at in expected | found if not are_equal(found.get(at), expected.get(at))]
    fault = f"lost {', '.join(lost)}" if lost else _described(misses, found, expected)
    return Outcome(fault, files=[data])


def insert_and_delete(pair):
    """Insert two rows and a column before all others on each sheet, and delete them again."""
    original = moved = pair.after
    sheets = [each.title for each in loaded(original).worksheets]
    for sheet in sheets:
        moved = documents.insert_columns(documents.insert_rows(moved, sheet, 1, 2), sheet, "A")
    restored = moved = moved.data
    for sheet in sheets:
        restored = documents.delete_columns(documents.delete_rows(restored, sheet, 1, 2), sheet, 1)
    changes = documents.diff(original, restored).changes
    fault = f"left {len(changes)} changes, such as {changes[0]}" if changes else None
    if is_repeatable(original) and not _OF_POSITION.search(formulas_in(original)):
        # A result that is merely kept would not show a wrong reference, so both are calculated.
        calculated = (documents.recalculate(each).data for each in (original, moved))
        fault = fault or _moved_results(original, moved) or _moved_results(*calculated)
    return Outcome(fault, files=[moved, restored.data])


def _type_differences(workbook, wanted):
    present, typed = cells_of(workbook), cells_of(wanted)
    for name in [each.title for each in wanted.worksheets if each.title not in workbook]:
        workbook.create_sheet(name)
    for place in present | typed:
        name, row, column = place
        if name in wanted and _content(present.get(place)) != _content(typed.get(place)):
            _unmerge(workbook[name], row, column)
            cell = workbook[name].cell(row, column)
            cell.value = typed[place].value if place in typed else None
            if cell.value is not None:
                cell.data_type = typed[place].data_type  # A text may start with "=".


def _unmerge(sheet, row, column):
    if isinstance(cell := sheet.cell(row, column), MergedCell):
        for area in [each for each in sheet.merged_cells.ranges if cell.coordinate in each]:
            sheet.unmerge_cells(str(area))


def _content(cell):
    """Return a cell's constant or formula. openpyxl cannot compare two array formulas."""
    value = cell and cell.value
    return (value.ref, getattr(value, "text", None)) if hasattr(value, "ref") else value


def _contents(workbook):
    """Return the constants and formulas that a person typed, without the results of arrays."""
    cells = cells_of(workbook)
    contents = {place: _content(cell) for place, cell in cells.items()}
    for place, cell in cells.items():
        if hasattr(cell.value, "ref") and ":" in cell.value.ref:
            for each in (x for row in cell.parent[cell.value.ref] for x in row if x is not cell):
                contents.pop((place[0], each.row, each.column), None)
    return {place: content for place, content in contents.items() if content not in (None, "")}


def _features_in(data):
    return Counter(_FEATURES.findall(xml_of(data)))


def _noun(loss):
    return re.sub(r"[0-9,]+ |e?s\b", "", loss)


def _moved_results(original, moved):
    results = results_in(original).items()
    expected = {(sheet, row + 2, column + 1): value for (sheet, row, column), value in results}
    found = values_at(moved, expected)
    misses = [at for at in expected if not are_equal(found[at], expected[at])]
    return _described(misses, found, expected)


def _described(misses, found, expected):
    """Return a line about the cells that differ, or None if there are none."""
    if not misses:
        return None
    sheet, row, column = first = misses[0]
    example = f"{sheet}!R{row}C{column} is {found.get(first)!r}, not {expected.get(first)!r}"
    return f"{len(misses)} of {len(expected)} cells differ: {example}"
