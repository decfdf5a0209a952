"""Writes what a cell of one version holds into a cell of another."""

from functions.documents.workbook.aligning.contents import Entry, Symbol
from functions.documents.workbook.areas import Place
from functions.documents.workbook.calculation.values import ErrorValue
from functions.documents.workbook.editing.editor import BookEditor
from functions.documents.workbook.editing.styles import adopted
from functions.documents.workbook.formulas import StoredFormula

_LARGEST_EXACT = 1e15


def write_entry(editor: BookEditor, place: Place, entry: Entry) -> None:
    """Write an entry's value, or its formula exactly as it is stored. The cell keeps its style."""
    grid, value = editor.book.grid(place[0]), entry.value
    if entry.array and (inputs := data_table_of(entry)):
        editor.put(place, StoredFormula("", entry.array.area))
        next(grid.edit(*place[1:]).iterchildren("{*}f")).attrib.update(inputs)
    elif entry.formula is not None:
        area, is_dynamic = entry.array or (None, False)
        editor.put(place, StoredFormula(entry.formula.removeprefix("="), area, is_dynamic))
    elif entry.rich_text is not None:
        editor.put_string(place, adopted(entry.rich_text, grid.frame))
    elif isinstance(value, Symbol):
        editor.put(place, ErrorValue(value.text) if value.is_error else value.text == "True")
    elif isinstance(value, float) and value.is_integer() and abs(value) < _LARGEST_EXACT:
        editor.put(place, int(value))
    else:
        editor.put(place, value)


def data_table_of(entry: Entry) -> dict[str, str]:
    """Return the attributes of a cell's formula, if that is a data table's."""
    formula = None if entry.unusual is None else entry.unusual.find("{*}f[@t='dataTable']")
    return {} if formula is None else dict(formula.items())
