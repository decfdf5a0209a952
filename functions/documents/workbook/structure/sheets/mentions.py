"""Finds what depends on a sheet's name or place in ways that rewriting references cannot mend."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass

from functions.documents.editing.notes import Routine
from functions.documents.workbook.areas import Area, Cells
from functions.documents.workbook.book import Book, DefinedName
from functions.documents.workbook.editing.editor import BookEditor
from functions.documents.workbook.editing.notes import listed
from functions.documents.workbook.formulas.blocks import Block, blocks_of
from functions.documents.workbook.formulas.references import scope_of
from functions.documents.workbook.formulas.tokens import Kind, texts_in, tokenize
from ontology.errors import listing

_TAKES_AN_ADDRESS = re.compile(r"(?:INDIRECT|HYPERLINK)\(", re.IGNORECASE)


@dataclass(frozen=True)
class Formulas:
    """Some of the formulas in a workbook's cells and defined names."""

    blocks: list[Block]
    names: list[DefinedName]

    @classmethod
    def of(cls, book: Book, without: Collection[str] = ()) -> "Formulas":
        """Return all of a workbook's formulas, but for those of some sheets."""
        sheets = (each for each in book.sheets if each not in without)
        blocks = [block for sheet in sheets for block in blocks_of(book, sheet)]
        return cls(blocks, [each for each in book.names if each.sheet not in without])

    def where(self, test: Callable[[str], object]) -> "Formulas":
        """Return those whose text passes a test."""
        blocks = [each for each in self.blocks if test(each.formula)]
        return Formulas(blocks, [each for each in self.names if test(each.formula)])

    def across_other_sheets(self, old: Sequence[str], new: Sequence[str]) -> "Formulas":
        """Return those with a range such as `Jan:Dec!B2` that a new order gives other sheets."""
        return self.where(lambda text: _sheets_spanned(text, old) != _sheets_spanned(text, new))

    def affect(self, editor: BookEditor) -> None:
        """Have the editor bring their results up to date."""
        editor.affect(place for each in self.blocks for place in each.places)
        editor.affect_readers_of(each.name for each in self.names)

    def __bool__(self) -> bool:
        return bool(self.blocks or self.names)

    def __str__(self) -> str:
        cells = (str(Cells(each.sheet, area_of(each))) for each in self.blocks)
        names = dict.fromkeys(f"the name {each.name}" for each in self.names)
        return listing([*cells, *names], 10)


def area_of(block: Block) -> Area:
    """Return the cells that hold a block's formulas."""
    return Area(block.top, block.column, block.bottom, block.column)


def notes_on_mentions(book: Book, formulas: Formulas, sheets: Collection[str]) -> Iterator[str]:
    """Yield a note wherever a text or a macro may name these sheets, which are losing the names."""
    calls = formulas.where(_TAKES_AN_ADDRESS.search)
    for sheet in sheets:
        if calls:
            yield from _in_texts(book, calls, sheet)
        yield from _in_macros(book, sheet)


def _in_texts(book: Book, calls: Formulas, sheet: str) -> Iterator[str]:
    name = re.escape(sheet).replace("'", "''?")
    names_it = re.compile(rf"^{name}$|(?<![\w.]){name}'?!", re.IGNORECASE).search
    if spelling_it := calls.where(lambda formula: any(map(names_it, texts_in(formula)))):
        yield (
            f"A text in INDIRECT or HYPERLINK still names the sheet {sheet}, at {spelling_it}. "
            "Excel does not change such texts either. Correct them with set_cells."
        )
    elif cells := [x.place for x in book.all_cells() if x.is_text and names_it(x.text)]:
        yield (
            f"The text at {listed(cells)} still names the sheet {sheet}. If INDIRECT or HYPERLINK "
            f"reads it, at {calls}, correct it with set_cells."
        )


def _in_macros(book: Book, sheet: str) -> Iterator[str]:
    """Macros' source is compressed, but their compiled form usually has each text as it is."""
    for part in book.package.related(book.package.main, "vbaProject"):
        if not sheet.isascii() or sheet.lower().encode() in book.package.read(part).lower():
            yield f"The workbook's macros may name the sheet {sheet}. They were not changed."
        else:
            yield Routine(f"Macros were not changed. None was seen to name the sheet {sheet}.")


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
