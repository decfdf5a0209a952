"""Warns of formulas that were replaced by constants."""

from collections.abc import Iterator, Mapping

from functions.documents.compare.changes import Alert
from functions.documents.compare.units import excerpt
from functions.documents.workbook.areas import Place
from functions.documents.workbook.book import Book
from functions.documents.workbook.comparing.cells.wording import value_in_a_list
from functions.documents.workbook.comparing.effect.alerts import alerts_about
from functions.documents.workbook.comparing.sheet_pair import CellPair
from functions.documents.workbook.formulas.graph import FormulaGraph
from functions.documents.workbook.formulas.tokens import Kind, tokenize

_OF_A_CONSTANT = {
    Kind.NUMBER,
    Kind.TEXT,
    Kind.BOOLEAN,
    Kind.OPERATOR,
    Kind.SPACE,
    Kind.OPEN,
    Kind.CLOSE,
}


def alerts_for_constants(book: Book, edits: Mapping[Place, CellPair]) -> Iterator[Alert]:
    """Yield the alerts for those of the edited cells that no longer follow their inputs."""
    cells = {
        place: each
        for place, each in edits.items()
        if not each.new.is_blank and _is_constant(each.new.formula)
        if not _is_constant(each.old.formula)
        # A cell without a formula may have its value from one that spills.
        if each.new.formula or not book.package.view(FormulaGraph).block_at(*place)
    }

    def describe(place: Place) -> str:
        old, new = cells[place].old, cells[place].new
        constant = new.formula or value_in_a_list(new)
        return (
            f"The formula {excerpt(old.formula or '')} was replaced by the constant "
            f"{constant:.60}, which will not follow its inputs."
        )

    return alerts_about(book, dict.fromkeys(cells), describe, "a constant in place of a formula")


def _is_constant(formula: str | None) -> bool:
    """Return whether a cell has no formula, or one such as `=1200` that only spells out a value."""
    return formula is None or all(each.kind in _OF_A_CONSTANT for each in tokenize(formula))
