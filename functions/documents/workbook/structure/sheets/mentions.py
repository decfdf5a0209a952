"""Finds what depends on a sheet's name or place in ways that rewriting references cannot mend."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence

from functions.documents.editing.notes import Routine
from functions.documents.workbook.areas import Area, Cells
from functions.documents.workbook.book import Book
from functions.documents.workbook.editing.editor import BookEditor
from functions.documents.workbook.editing.notes import listed
from functions.documents.workbook.formulas.blocks import Block, blocks_of
from functions.documents.workbook.formulas.references import scope_of
from functions.documents.workbook.formulas.tokens import Kind, texts_in, tokenize
from ontology.errors import listing

_TAKES_AN_ADDRESS = re.compile(r"(?:INDIRECT|HYPERLINK)\(", re.IGNORECASE)


class Formulas:
    """The formulas, in cells and in defined names, whose text passes a test."""

    def __init__(self, book: Book, test: Callable[[str], object]) -> None:
        self.blocks = [
            x for sheet in book.sheets for x in blocks_of(book, sheet) if test(x.formula)
        ]
        self.names = [each.name for each in book.names if test(each.formula)]

    def __bool__(self) -> bool:
        return bool(self.blocks or self.names)

    def __str__(self) -> str:
        names = (f"the name {each}" for each in dict.fromkeys(self.names))
        return listing([*map(address_of_block, self.blocks), *names], 10)

    def affect(self, editor: BookEditor) -> None:
        """Have the editor bring their results up to date."""
        for each in self.blocks:
            editor.affect(
                (each.sheet, row, each.column) for row in range(each.top, each.bottom + 1)
            )
        if self.names:
            used = re.compile("|".join(map(re.escape, self.names)), re.IGNORECASE)
            for each in Formulas(editor.book, used.search).blocks:
                editor.affect(
                    (each.sheet, x, each.column) for x in range(each.top, each.bottom + 1)
                )


def affect_ranges_of_sheets(
    editor: BookEditor, old: Sequence[str], new: Sequence[str]
) -> list[str]:
    """Have results updated where a range such as `Jan:Dec!B2` has other sheets in the new order."""
    changed = Formulas(editor.book, lambda x: _sheets_spanned(x, old) != _sheets_spanned(x, new))
    if not changed:
        return []
    changed.affect(editor)
    return [f"A range of sheets now takes in other sheets than before, at {changed}."]


def notes_on_mentions(book: Book, sheets: Collection[str]) -> Iterator[str]:
    """Yield a note wherever a text or a macro may name these sheets, which are losing the names."""
    for sheet in sheets:
        yield from _in_texts(book, sheet)
        yield from _in_macros(book, sheet)


def _in_texts(book: Book, sheet: str) -> Iterator[str]:
    if not (calls := Formulas(book, _TAKES_AN_ADDRESS.search)):
        return
    name = re.escape(sheet).replace("'", "''?")
    names_it = re.compile(rf"^{name}$|(?<![\w.]){name}'?!", re.IGNORECASE).search
    spelling_it = Formulas(
        book, lambda x: _TAKES_AN_ADDRESS.search(x) and any(map(names_it, texts_in(x)))
    )
    if spelling_it:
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


def address_of_block(block: Block) -> str:
    """Return the address of a block's cells."""
    return str(Cells(block.sheet, Area(block.top, block.column, block.bottom, block.column)))
