"""A workbook's cell in a grid: as Excel displays it and, where that would mislead, as it is."""

import re
from dataclasses import replace
from math import isclose
from typing import NamedTuple

from functions.documents.grids.grid import GridCell
from functions.documents.workbook.aligning.contents import Entry, SheetContent, Symbol
from functions.documents.workbook.comparing.cells.wording import (
    formula_text,
    texts_of_change,
    value_text,
)
from functions.documents.workbook.reading.display import displayed
from functions.documents.workbook.reading.figures import contrasted_figures, figure
from functions.documents.workbook.reading.typed_formulas import typed_text

_LONGEST_TYPED = 1000
_NUMBER = re.compile(r"\d[\d,]*\.?\d*|\.\d+")


class StoredCell(NamedTuple):
    """What one version has in a cell."""

    sheet: SheetContent
    entry: Entry

    @property
    def code(self) -> str:
        return self.sheet.book.number_format(self.entry.style)

    @property
    def shown(self) -> str | None:
        """Its value in its number format, unless that makes it read as another number."""
        value = self.entry.value
        if isinstance(value, Symbol):
            return value.text.upper()
        if not isinstance(value, float):
            return value
        if self.entry.date is None:
            # An accountant's dash for zero misleads nobody.
            return figure(value, self.code) if value else displayed(value, self.code) or "0"
        return displayed(value, self.code, is_1904=self.sheet.book.is_1904) or self.entry.date

    @property
    def is_shown_exactly(self) -> bool:
        """Whether `shown` has all the digits of a number, or all the parts of a date."""
        value, shown = self.entry.value, self.shown or ""
        if not isinstance(value, float):
            return True
        if self.entry.date is not None:
            return value.is_integer() and {*"dmy"} <= {*self.code.lower()}
        digits = _NUMBER.search(shown)
        number = float(digits[0].replace(",", "")) if digits else 0
        return isclose(number, abs(value) * (100 if "%" in shown else 1), rel_tol=1e-14)

    @property
    def formula(self) -> str | None:
        """Its formula as Excel's formula bar shows it."""
        stored, text = self.entry.formula, formula_text(self.entry)
        if not (stored and text) or len(stored) > _LONGEST_TYPED:
            return text
        return text.replace(
            stored, f"={typed_text(self.sheet.book, stored[1:], self.sheet.name)}", 1
        )


def unchanged_cell(cell: StoredCell) -> GridCell:
    text = cell.formula if cell.entry.value is None else cell.shown
    return GridCell("same", None, text, is_number=_is_number(cell))


def result_cell(old: StoredCell, new: StoredCell) -> GridCell:
    """Return a cell whose formula is as it was, and gives something else."""
    before, after = old.shown, new.shown
    had, has = old.entry.value, new.entry.value
    if before == after and isinstance(had, float) and isinstance(has, float):
        before, after = contrasted_figures(had, has, new.code)
    notes = ["not calculated yet"] if has is None and new.entry.formula else []
    return GridCell("result", before, after, is_number=_is_number(old, new), notes=notes)


def edited_cell(old: StoredCell, new: StoredCell) -> GridCell:
    """Return a cell in which another value or formula has been typed."""
    sides = ("was exactly", old), ("exactly", new)
    rounded = ((words, x) for words, x in sides if not (x.formula or x.is_shown_exactly))
    notes = [f"{words} {value_text(each.entry)}" for words, each in rounded]
    cell = GridCell("edited", old.shown, new.shown, is_number=_is_number(old, new), notes=notes)
    if old.formula or new.formula:
        if not (new.formula or new.entry.is_blank):
            notes.append(
                "now plain text" if isinstance(new.entry.value, str) else "now a fixed value"
            )
        return replace(cell, formulas=_formulas(old, new))
    before, after = exact = texts_of_change(old.entry, new.entry)
    has_remark = exact != (value_text(old.entry), value_text(new.entry))  # Such as "(as text)".
    if has_remark or old.shown == new.shown:
        return replace(cell, before=before, after=after, notes=[])
    return cell


def _formulas(old: StoredCell, new: StoredCell) -> tuple[str, str]:
    if old.formula == new.formula:  # They differ only as they are stored, or in what they mean.
        return formula_text(old.entry) or "", formula_text(new.entry) or ""
    return old.formula or "", new.formula or ""


def _is_number(*versions: StoredCell) -> bool:
    values = [each.entry.value for each in versions if each.entry.value is not None]
    return bool(values) and isinstance(values[-1], float)
