"""Finds what depends on a sheet's name or place in ways that rewriting references cannot mend."""

import re
from collections.abc import Collection, Iterator

from functions.documents.editing.notes import Routine
from functions.documents.workbook.book import Book
from functions.documents.workbook.formulas.tokens import texts_in
from functions.documents.workbook.places import listed
from functions.documents.workbook.structure.formula_sets import FormulaSet

_TAKES_AN_ADDRESS = re.compile(r"(?:INDIRECT|HYPERLINK)\(", re.IGNORECASE)


def notes_on_mentions(book: Book, formulas: FormulaSet, sheets: Collection[str]) -> Iterator[str]:
    """Yield a note wherever a text or a macro may name these sheets, which are losing the names."""
    calls = formulas.where(_TAKES_AN_ADDRESS.search)
    for sheet in sheets:
        if calls:
            yield from _in_texts(book, calls, sheet)
        yield from _in_macros(book, sheet)


def _in_texts(book: Book, calls: FormulaSet, sheet: str) -> Iterator[str]:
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
    """Yield a note on whether the macros may name a sheet."""
    # Their source is compressed, but their compiled form usually has each text as it is.
    for part in book.package.related(book.package.main, "vbaProject"):
        if not sheet.isascii() or sheet.lower().encode() in book.package.read(part).lower():
            yield f"The workbook's macros may name the sheet {sheet}. They were not changed."
        else:
            yield Routine(f"Macros were not changed. None was seen to name the sheet {sheet}.")
