"""A range as a line of a trace gives it: its label, its formula and its values."""

import re
from functools import cached_property

from functions.documents.compare.lines import labelled, on_one_line
from functions.documents.workbook.areas import Cells
from functions.documents.workbook.book import Book, Cell
from functions.documents.workbook.calculation.calculator import Calculator, Doubt
from functions.documents.workbook.calculation.stored import parsed_value, stored_results
from functions.documents.workbook.formulas.graph import FormulaGraph
from functions.documents.workbook.reading.figures import shown_value
from functions.documents.workbook.reading.labels import Labels
from functions.documents.workbook.reading.typed_formulas import typed_formula

_MOST_VALUES = 6
_FIRST_VALUES = 3
_ROWS_SAMPLED = 50
_LONGEST_FORMULA = 500
_NO_RESULT = "no result"


class Describer:
    """Describes the ranges of one workbook. It calculates only results that are not stored."""

    def __init__(self, book: Book) -> None:
        self._book = book
        self._graph = book.package.view(FormulaGraph)

    def name(self, cells: Cells) -> str:
        """Return a range's address, after its label."""
        label = self._book.package.view(Labels).of(cells.sheet, cells.area)
        return on_one_line(labelled(str(cells), label))

    def formula(self, cells: Cells) -> str:
        """Return the formula of a range's first cell, as it is typed."""
        first = self._book.cell_at((cells.sheet, *cells.area.top_left))
        return code((first and typed_formula(self._book, first)) or "=")

    def values(self, cells: Cells) -> str:
        """Return a range's values or, if they are many, the first few and the last."""
        first, last = self._sample(cells)
        if not first and not last:
            return "empty"
        shown = [*first[:_FIRST_VALUES], *last[-1:]] if last else first
        texts, remarks = zip(*map(self._value, shown), strict=True)
        listed = [*texts[:-1], "…", texts[-1]] if last else list(texts)
        if set(texts) == {_NO_RESULT}:
            listed = [_NO_RESULT]
        remark = next(filter(None, remarks), None)
        return "; ".join(listed) + (f" ({remark})" if remark else "")

    def _sample(self, cells: Cells) -> tuple[list[Cell], list[Cell]]:
        """Return the filled cells at a range's start and, if those are not all, some at its end."""
        sheet, area, stored = cells.sheet, cells.area, self._book.grid(cells.sheet).rows
        if len(area.rows) < len(stored):
            rows = [row for row in area.rows if row in stored]
        else:
            rows = sorted(row for row in stored if row in area.rows)

        def filled(numbers: list[int]) -> list[Cell]:
            return [x for x in self._book.cells(sheet, numbers) if x.column in area.columns]

        first, last = filled(rows[:_ROWS_SAMPLED]), filled(rows[_ROWS_SAMPLED:][-_ROWS_SAMPLED:])
        if not last and len(first) > _MOST_VALUES:
            return first, first[-1:]
        return first, last

    def _value(self, cell: Cell) -> tuple[str, str | None]:
        """Return a cell's value, with a remark if that is not what the file stores."""
        book, code = self._book, self._book.number_format(cell.style)
        if cell.formula is None:
            return shown_value(book, parsed_value(book, cell.place, cell.element), code), None
        if (stored := stored_results(book, [cell.place]).get(cell.place)) is not None:
            return shown_value(book, stored, code), None
        result = self._calculator.results([cell.place])[cell.place]
        if isinstance(result, Doubt):
            return _NO_RESULT, on_one_line(result.reason(cell.place))
        return shown_value(book, result, code), "by our calculation; the file stores no result"

    @cached_property
    def _calculator(self) -> Calculator:
        return Calculator(self._book, self._graph.dependencies)


def code(formula: str) -> str:
    """Return a formula as a span of code in Markdown, which its own text cannot end."""
    text = on_one_line(" ".join(formula.splitlines()))
    if len(text) > _LONGEST_FORMULA:
        text = f"{text[:_LONGEST_FORMULA]}…"
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"
