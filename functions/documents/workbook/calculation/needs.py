"""What a formula needs besides its workbook's cells, and whether we have it."""

import re
from collections.abc import Callable

from functions.documents.workbook.formulas.blocks import Block
from functions.documents.workbook.formulas.inputs import Reading
from functions.documents.workbook.formulas.tokens import texts_in

SKIPPING_HIDDEN_ROWS = {"SUBTOTAL", "AGGREGATE"}
_OF_DATE = {"TODAY", "NOW"}
_OF_CHANCE = {"RAND", "RANDBETWEEN", "RANDARRAY"}
_OF_POSITION = {
    *("ROW", "ROWS", "COLUMN", "COLUMNS", "OFFSET", "INDIRECT", "SINGLE"),
    *("SHEET", "SHEETS", "CELL", "FORMULATEXT"),
}
_TABLE_OR_FILE = re.compile(r"(?<!\b[RC])(?<![0-9R]C)\[")  # R[1]C[2] is an offset.
_CELL_FACTS_IN_THE_FILE = {"address", "col", "contents", "row", "type"}


def unmet_need(formula: str, reading: Reading, knows: Callable[[str], bool]) -> str | None:
    """Return why we cannot calculate a formula, if so. `knows` tests for a function."""
    functions = reading.functions
    if reading.has_external_link:
        return "needs an external link to another workbook"
    if unknown := sorted(name for name in functions if not knows(name)):
        return f"needs {unknown[0]}, a macro, an add-in or another function that we lack"
    if "FORMULATEXT" in functions:
        return "needs FORMULATEXT, for which our calculation spells formulas in its own way"
    if reading.has_relative_name:
        return "needs a defined name with a relative reference, which we cannot follow"
    if "INDIRECT" in functions and any(map(_TABLE_OR_FILE.search, texts_in(formula))):
        return "needs INDIRECT to reach a table or another workbook, which we cannot follow"
    if "GETPIVOTDATA" in functions:
        return "needs a pivot table, which we do not refresh"
    if "INFO" in functions or ("CELL" in functions and not _asks_for_cell_fact(formula)):
        return "needs facts about the computer or the window in which the file is open"
    return None


def uses_date(_: Block, reading: Reading) -> bool:
    """Return whether a formula gives another result each day."""
    return not _OF_DATE.isdisjoint(reading.functions)


def is_volatile(block: Block, reading: Reading) -> bool:
    """Return whether a formula gives another result each day, or each time."""
    return uses_date(block, reading) or not _OF_CHANCE.isdisjoint(reading.functions)


def depends_on_position(block: Block, reading: Reading) -> bool:
    """Return whether a formula's result can change when cells move and its references follow."""
    if not reading.functions and block.is_plain:
        # Of a range, such a formula takes the cell in its own row or column.
        return any(each.area.size > 1 for each in reading.ranges)
    return not _OF_POSITION.isdisjoint(reading.functions)


def _asks_for_cell_fact(formula: str) -> bool:
    return any(text.lower() in _CELL_FACTS_IN_THE_FILE for text in texts_in(formula))
