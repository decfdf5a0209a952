"""Selects formulas by their text, to name them in a note or to have them calculated again."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from functions.documents.workbook.areas import Cells
from functions.documents.workbook.book import Book, DefinedName
from functions.documents.workbook.editing.editor import BookEditor
from functions.documents.workbook.formulas.blocks import Block, blocks_of
from functions.documents.workbook.formulas.references import scope_of
from functions.documents.workbook.formulas.tokens import Kind, tokenize
from ontology.errors import listing


@dataclass(frozen=True)
class FormulaSet:
    """Some of the formulas in a workbook's cells and defined names."""

    blocks: list[Block]
    names: list[DefinedName]

    @classmethod
    def of(cls, book: Book, without: Collection[str] = ()) -> "FormulaSet":
        """Return all of a workbook's formulas, but for those of some sheets."""
        sheets = (each for each in book.sheets if each not in without)
        blocks = [block for sheet in sheets for block in blocks_of(book, sheet)]
        return cls(blocks, [each for each in book.names if each.sheet not in without])

    def where(self, test: Callable[[str], object]) -> "FormulaSet":
        """Return those whose text passes a test."""
        blocks = [each for each in self.blocks if test(each.formula)]
        return FormulaSet(blocks, [each for each in self.names if test(each.formula)])

    def across_other_sheets(self, old: Sequence[str], new: Sequence[str]) -> "FormulaSet":
        """Return those with a range such as `Jan:Dec!B2` that a new order gives other sheets."""
        return self.where(lambda text: _sheets_spanned(text, old) != _sheets_spanned(text, new))

    def affect(self, editor: BookEditor) -> None:
        """Have the editor bring their results up to date."""
        editor.affect(place for each in self.blocks for place in each.places)
        editor.affect_readers_of(each.name for each in self.names)

    def __bool__(self) -> bool:
        return bool(self.blocks or self.names)

    def __str__(self) -> str:
        cells = (str(Cells(each.sheet, each.area)) for each in self.blocks)
        names = dict.fromkeys(f"the name {each.name}" for each in self.names)
        return listing([*cells, *names], 10)


def _sheets_spanned(formula: str, order: Sequence[str]) -> list[set[str]]:
    """Return the sheets in each of a formula's ranges of sheets."""
    if ":" not in formula.rpartition("!")[0]:
        return []
    folded = [each.casefold() for each in order]
    spans = []
    for scope in (scope_of(x) for x in tokenize(formula) if x.kind is Kind.REFERENCE):
        if scope.sheet and scope.last_sheet and scope.book is None:
            ends = [scope.sheet.casefold(), scope.last_sheet.casefold()]
            indexes = [folded.index(each) for each in ends if each in folded]
            spans.append(set(folded[min(indexes, default=0) : max(indexes, default=-1) + 1]))
    return spans
