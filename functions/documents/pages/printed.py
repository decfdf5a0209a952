"""A PDF's pages, with their headers and footers set apart from the text that flows through them."""

from collections import Counter
from collections.abc import Hashable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from math import ceil
from typing import Any

import numpy
from pypdfium2 import raw

from functions.documents.pages.pairs import WHOLE_PAGE, Mark, PairedPage
from functions.documents.pages.words import Line, Word, key_of, lines_on
from functions.documents.pdf.reading import annotation_kinds

_LONGEST_SIDE = 1280  # As the console's pictures are, so that all that shows there is compared.
_HEADER_END, _FOOTER_START = 0.09, 0.91
_TALLEST_NUMBER = 0.04


@dataclass(eq=False)
class PrintedPage:
    """One page of an open PDF."""

    document: Any
    position: int
    number: int
    size: tuple[int, int]
    body: list[Line]
    is_annotated: bool
    """Whether it has a field, a note or a stamp, which only its pixels show."""
    running: list[Line] = field(default_factory=list)
    """The lines that recur on other pages, such as a header, without the page's numbers."""
    numbers: list[Word] = field(default_factory=list)
    """The page's number and the number of pages, where they are printed on it."""

    @property
    def words(self) -> list[Word]:
        return [word for line in self.body for word in line]

    @property
    def key(self) -> Hashable:
        """A value that is equal for pages whose bodies have the same lines."""
        return tuple(map(key_of, self.body))

    def pixels(self) -> Any:
        """Draw the page, as an array of its rows, columns and colours."""
        with closing(self.document[self.position - 1]) as page:
            return numpy.asarray(page.render(scale=_scale_of(page)).to_pil().convert("RGB"))

    def with_marks(self, marks: Sequence[Mark] = ()) -> PairedPage:
        return PairedPage(self.number, self.position, self.size, list(marks))


def printed_pages(document: Any, numbers: Sequence[int]) -> list[PrintedPage]:
    """Read the pages of a pypdfium2 document, which a reader knows by these numbers."""
    pages = []
    for position, number in enumerate(numbers, 1):
        with closing(document[position - 1]) as page:
            width, height = (ceil(each * _scale_of(page)) for each in page.get_size())
            lines = lines_on(page, position)
            is_annotated = bool(annotation_kinds(page) - {raw.FPDF_ANNOT_LINK})
        pages.append(PrintedPage(document, position, number, (width, height), lines, is_annotated))
    _find_numbers(pages)
    return pages


def set_running_lines_apart(old: list[PrintedPage], new: list[PrintedPage]) -> None:
    """Move the headers, footers and watermarks of two versions out of their pages' bodies."""
    recurring = _recurring(old) | _recurring(new)
    counts = Counter(_place_and_text(line, page) for page in (*old, *new) for line in page.body)
    for page in (*old, *new):
        lines, page.body = page.body, []
        for line in lines:
            key, unnumbered = _place_and_text(line, page), _unnumbered(line, page)
            if key in recurring or (unnumbered != line and counts[key] > 1):
                page.running.append(unnumbered)
            else:
                page.body.append(line)
        page.numbers = [each for each in page.numbers if each not in page.words]
        if not page.body:  # Its drawing is then all that it can be recognised by.
            page.body = [(Word("", hash(page.pixels().tobytes()), page.position, WHOLE_PAGE),)]


def _scale_of(page: Any) -> float:
    return _LONGEST_SIDE / float(max(page.get_size()))


def _is_in_margin(word: Word) -> bool:
    return word.box.bottom < _HEADER_END or word.box.top > _FOOTER_START


def _find_numbers(pages: list[PrintedPage]) -> None:
    """Find each page's printed number: its own, or one that counts on from a neighbour's."""
    printed = [[word for word in page.words if _may_be_page_number(word)] for page in pages]
    values = [set(), *({int(word.text) for word in each} for each in printed), set()]
    for index, page in enumerate(pages):
        counting = {x + 1 for x in values[index]} | {x - 1 for x in values[index + 2]}
        own = values[index + 1] & {page.position, page.number, *counting}
        wanted = own and own | {len(pages)}
        page.numbers = [word for word in printed[index] if int(word.text) in wanted]


def _may_be_page_number(word: Word) -> bool:
    is_small = len(word.text) < 5 and word.box.bottom - word.box.top < _TALLEST_NUMBER
    return word.text.isdecimal() and is_small and _is_in_margin(word)


def _unnumbered(line: Line, page: PrintedPage) -> Line:
    return tuple(each for each in line if each not in page.numbers)


def _place_and_text(line: Line, page: PrintedPage) -> Hashable:
    return round(line[0].box.top, 2), key_of(_unnumbered(line, page))


def _recurring(pages: list[PrintedPage]) -> set[Hashable]:
    """Return the lines that recur in a margin, and those that are in one place on every page."""
    found = [{_place_and_text(x, page): _is_in_margin(x[0]) for x in page.body} for page in pages]
    counts = Counter(line for lines in found for line in lines.items())
    return {
        line
        for (line, is_in_margin), count in counts.items()
        if count >= (2 if is_in_margin else max(len(pages), 3))
    }
