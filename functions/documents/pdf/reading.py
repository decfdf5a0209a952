"""Reads the text of a PDF's pages."""

import threading
from contextlib import closing

from functions.documents.errors import UnreadableFile

MOST_PAGES = 5_000
_SIGNATURE = b"%PDF-"
_LATEST_SIGNATURE = 1024

Page = tuple[str, ...]
"""A page's lines of text."""

_pdfium_lock = threading.Lock()  # PDFium crashes if two threads call it at once.


def is_pdf(data: bytes, filename: str) -> bool:
    """Return whether a file is a PDF. One that is named so may have bytes before its signature."""
    if filename.lower().endswith(".pdf"):
        return _SIGNATURE in data[:_LATEST_SIGNATURE]
    return data.startswith(_SIGNATURE)


def pages_of(data: bytes, label: str) -> list[Page]:
    """Return the text of each page.

    Raise `UnreadableFile` if the PDF needs a password, is damaged or has too many pages. The
    message is a clause that starts with `label`.
    """
    import pypdfium2

    try:
        with _pdfium_lock, closing(pypdfium2.PdfDocument(data)) as document:
            if len(document) > MOST_PAGES:
                raise UnreadableFile(f"{label} has over {MOST_PAGES:,} pages")
            pages = []
            for page in document:
                with closing(page):
                    pages.append(_lines_in(page.get_textpage().get_text_range()))
            return pages
    except pypdfium2.PdfiumError as error:
        is_encrypted = "password" in str(error) or "security" in str(error)
        raise UnreadableFile(f"{label} is {'encrypted' if is_encrypted else 'damaged'}") from None


def _lines_in(text: str) -> Page:
    # PDFium joins the lines around a hyphen that it takes for a word break, and marks the place.
    text = text.replace("\ufffe", "-\n").replace("\x02", "-\n")
    return tuple(line.strip() for line in text.splitlines() if line.strip())
