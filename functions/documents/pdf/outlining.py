"""Makes the sections of a PDF's outline."""

import re
from itertools import accumulate

from functions.documents.addresses import WHOLE_FILE, Numbered
from functions.documents.pdf.document import HOW_TO_SEE, PICTURE_PAGE, Pdf
from functions.documents.pdf.reading import Page, bookmarks_of
from functions.documents.reading.sections import Section
from ontology.errors import InvalidValue, brief, counted

_BOOKMARKS = "bookmarks"
_PAGES = re.compile(r"(?:pages? )?(\d{1,9})(?:(?: to |-)(\d{1,9}))?", re.IGNORECASE)


def pdf_sections(pdf: Pdf, address: str, room: int) -> list[Section]:
    """Return a section for each page at an address, as far as they fit in `room` characters.

    With no address, a file that does not fit starts with its bookmarks.
    """
    if address.casefold() == _BOOKMARKS:
        return [Section(_BOOKMARKS, _bookmarks(pdf).lines or ["(It has none.)"], _BOOKMARKS)]
    is_whole = address in ("", str(WHOLE_FILE))
    if is_whole and pdf.is_scan and not any(each.fields for each in pdf.pages):
        line = f"(It has no text: its pages are pictures, as in a scan. {HOW_TO_SEE})"
        return [Section(str(Numbered("page", 1, len(pdf.pages))), [line], "page 1")]
    pages = pdf.pages if is_whole else _pages_at(pdf, address)
    sections = [_section(each) for each in pages]
    opening = []
    if is_whole and _count_within(sections, room) < len(sections):
        bookmarks = _bookmarks(pdf)
        opening = [bookmarks] if bookmarks.lines else []
        room -= min(bookmarks.length, room // 2)
    count = _count_within(sections, room)
    return [*opening, *sections[:count], *_pointer_to(pages[count:])]


def _pages_at(pdf: Pdf, address: str) -> list[Page]:
    wanted = _PAGES.fullmatch(address)
    if wanted and (first := int(wanted[1])):
        pages = pdf.pages[first - 1 : int(wanted[2] or first)]
        if pages:
            return pages
    raise InvalidValue(
        f"{pdf.label} has no part {brief(address)}. It has {counted(len(pdf.pages), 'page')}. Ask "
        f"for 'page 1', a range such as 'page 1 to 3', or {_BOOKMARKS!r}."
    )


def _section(page: Page) -> Section:
    lines = [*page.lines, f"({PICTURE_PAGE})"] if page.is_picture else list(page.lines)
    lines += [f"⟦{each}⟧" for each in page.fields]
    return Section(str(page.address), lines or ["(This page has no text.)"], str(page.address))


def _bookmarks(pdf: Pdf) -> Section:
    entries = bookmarks_of(pdf.data) if pdf.pages else []
    lines = [f"{'  ' * x.level}- {' '.join(x.title.split())} (page {x.page})" for x in entries]
    return Section(_BOOKMARKS, lines, _BOOKMARKS)


def _count_within(sections: list[Section], room: int) -> int:
    """Return how many of the first sections fit, and at least 1."""
    totals = accumulate(len(each.title) + each.length for each in sections)
    return max(1, sum(each <= room for each in totals))


def _pointer_to(pages: list[Page]) -> list[Section]:
    """Return a section that says how to ask for the pages that were left out, if any were."""
    if not pages:
        return []
    address = str(Numbered("page", pages[0].number, pages[-1].number))
    return [Section(address, [f"({counted(len(pages), 'more page')}: part={address!r})"], address)]
