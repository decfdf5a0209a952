"""`text`, `passages` and `find`, which read all the text that a file has."""

import difflib
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from functions.documents.addresses import FirstParagraph
from functions.documents.files import File
from functions.documents.labels.catalogue import Labels
from functions.documents.noted import NotedList
from functions.documents.opc.package import Package
from functions.documents.paragraphs.marks import marked_text
from functions.documents.paragraphs.paragraph import Paragraph
from functions.documents.pdf.document import Pdf, open_office_or_pdf
from functions.documents.pdf.reading import Page
from functions.documents.pdf.searching import matches_on_pages
from functions.documents.reading.metadata import notes_on_metadata
from functions.documents.reading.patterns import Words, matches_of, pattern_for
from functions.documents.rewriting.consecutive import Crossings, consecutive_in
from functions.documents.stories import paragraphs_of
from functions.documents.workbook.book import Book, Cell
from functions.documents.workbook.editing.spans import Spans
from functions.documents.workbook.strings import text_of
from ontology.errors import counted


@dataclass(frozen=True)
class Passage:
    """A paragraph, a cell or another piece of text. `set_text` takes its address."""

    address: str
    text: str


@dataclass(frozen=True)
class Match:
    """One place where `find` found the words. They are `text[start:end]`."""

    address: str
    text: str
    """The whole paragraph or cell. Several paragraphs have a newline between them. In a PDF, it
    is the lines that hold the words.
    """
    start: int
    end: int


def text(file: File) -> str:
    """Return all of a file's text: a line for each paragraph, or for each row of a sheet.

    Hidden text is included, and tracked changes read as if they were accepted.
    """
    package = open_office_or_pdf(file)
    if isinstance(package, Pdf):
        return package.text()
    lines = [*Book(package).lines()] if package.kind == "workbook" else []
    lines += [each.text for each in paragraphs_of(package) if not each.is_copy]
    return "\n".join(filter(str.strip, lines))


def passages(file: File, marked: bool = False) -> list[Passage]:
    """Return every piece of text, each with its `.address` and `.text`, ready for `set_text`.

    `marked` puts `<1>…</1>` round spans with their own format or link, and an empty `<2></2>` for a
    footnote or a picture. Numbers, formulas and the addresses that links lead to are left out.
    A PDF has one passage for each page.
    """
    package = open_office_or_pdf(file)
    if isinstance(package, Pdf):
        return [Passage(str(each.address), each.text) for each in package.pages_with_text()]
    cells = _cells_with_text(package.view(Book)) if package.kind == "workbook" else ()
    labels = package.view(Labels).addresses
    found = [
        *((str(x.address), x.text, x.string) for x in cells),
        *((str(x.own_address), x.text, x.element) for x in _paragraphs_with_text(package)),
        *((at, text_of(x.string), x.string) for x, at in labels.items() if not x.is_link),
    ]
    return [
        Passage(address, marked_text(content) if marked and content is not None else plain)
        for address, plain, content in found
        if plain.strip()
    ]


def find(file: File, words: Words, ignore_case: bool = False) -> NotedList[Match]:
    """Return each place that has these words, with its `.address`, `.text`, `.start` and `.end`.

    `words` may be a pattern from `re.compile`. In a text, straight and curly quotes are equal, and
    so are kinds of space and of hyphen. A newline matches the end of a paragraph too.
    """
    pattern = pattern_for(words, ignore_case)
    package = open_office_or_pdf(file)
    if isinstance(package, Pdf):
        return _find_on_pages(package.pages_with_text(), words, pattern)
    texts = list(searchable_texts(package))
    found = matches_in(texts, pattern)
    if Crossings(package).are_wanted_by(words, ignore_case):
        found += _over_paragraphs(package, pattern)
    return NotedList(
        found, [*notes_on_case(words, texts, found), *notes_on_metadata(package, pattern)]
    )


def _find_on_pages(pages: list[Page], words: Words, pattern: re.Pattern[str]) -> NotedList[Match]:
    def search(pattern: re.Pattern[str]) -> list[Match]:
        return [Match(*each) for each in matches_on_pages(pages, pattern)]

    found = search(pattern)
    return NotedList(found, _notes_on_case(words, search, found))


def matches_in(texts: Iterable[tuple[str, str]], pattern: re.Pattern[str]) -> list[Match]:
    """Return a pattern's matches in some texts, each of which comes after its address."""
    return [
        Match(address, found, *match.span())
        for address, found in texts
        for match in matches_of(pattern, found)
    ]


def notes_on_case(words: Words, texts: list[tuple[str, str]], found: list[Match]) -> Iterator[str]:
    """Yield a note if a search would have found more without regard to case."""
    return _notes_on_case(words, partial(matches_in, texts), found)


def _notes_on_case(
    words: Words, search: Callable[[re.Pattern[str]], list[Match]], found: list[Match]
) -> Iterator[str]:
    if found and not isinstance(words, str):  # A pattern that matches may well mean its case.
        return
    known = set(found)
    if others := [x for x in search(pattern_for(words, ignore_case=True)) if x not in known]:
        first = others[0]
        yield (
            f"With ignore_case=True it is found {counted(len(others), 'more time')}, first as "
            f"{first.text[first.start : first.end]!r} at {first.address}."
        )


def addressed_texts(package: Package) -> Iterator[tuple[str, str]]:
    """Yield the address and the text of every cell and paragraph that has some."""
    if package.kind == "workbook":
        yield from ((str(x.address), x.text) for x in package.view(Book).all_cells() if x.text)
    for each in _paragraphs_with_text(package):
        is_shared = each.address != each.own_address
        yield (FirstParagraph if is_shared else str)(each.address), each.text


def searchable_texts(package: Package) -> Iterator[tuple[str, str]]:
    """Like `addressed_texts`, with alternative texts, links, charts' labels and printed headers."""
    yield from addressed_texts(package)
    for label, address in package.view(Labels).addresses.items():
        if found := text_of(label.string):
            yield address, found


def _cells_with_text(book: Book) -> Iterator[Cell]:
    """Yield the cells whose text was typed, and not spilled there by a formula."""
    for sheet in book.sheets:
        arrays = Spans(book, sheet).arrays
        yield from (x for x in book.cells(sheet) if x.is_text and not arrays.at(x.row, x.column))


def _paragraphs_with_text(package: Package) -> Iterator[Paragraph]:
    return (each for each in paragraphs_of(package) if each.text and not each.is_copy)


def _over_paragraphs(package: Package, pattern: re.Pattern[str]) -> Iterator[Match]:
    for block in consecutive_in(package):
        for match in block.crossing(pattern):
            first, last = map(block.index_at, match.span())
            start, end = block.starts[first], block.starts[last + 1] - 1
            address = str(block.address_of(first, last))
            yield Match(address, block.text[start:end], match.start() - start, match.end() - start)


def nearest(words: str, texts: Iterable[tuple[str, str]]) -> str:
    """Return a sentence about the passage that is most like these words."""
    wanted = set(_trigrams(words))
    scored = ((len(wanted.intersection(_trigrams(each[1]))), each) for each in texts)
    score, (address, passage) = max(scored, key=lambda pair: pair[0], default=(0, ("", "")))
    if not score:
        return "Nothing in it is like that."
    matcher = difflib.SequenceMatcher(None, passage.lower()[:20_000], words.lower(), autojunk=False)
    longest = matcher.find_longest_match()
    start = max(0, longest.a - longest.b - 30)
    return f"The nearest passage is at {address}: {passage[start : start + len(words) + 60]!r}."


def _trigrams(text: str) -> Iterator[str]:
    lower = text.lower()
    return (lower[start : start + 3] for start in range(max(1, len(lower) - 2)))
