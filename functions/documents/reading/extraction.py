"""Extracts all the text of a file of any type, for the index that searches use."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from functions.documents.errors import UnreadableFile
from functions.documents.formats import looks_like_office
from functions.documents.labels.catalogue import Labels
from functions.documents.opc.package import Package
from functions.documents.other_files.text_file import read_text
from functions.documents.pdf.document import Pdf
from functions.documents.pdf.page_numbers import listed_pages
from functions.documents.pdf.reading import comments_of, is_pdf
from functions.documents.pdf.searching import running_texts
from functions.documents.stories import paragraphs_of
from functions.documents.workbook.book import Book
from functions.documents.workbook.strings import text_of

_ZIP = b"PK\x03\x04"
_RTF = b"{\\rtf"
_BLANK_LINE = re.compile(r"\n[ \t\r]*\n|\r[ \t]*\r")


@dataclass(frozen=True)
class Extraction:
    """The text of a file."""

    passages: list[str]
    """Its paragraphs, cells, labels or pages. A phrase may not run from one into the next."""
    omission: str | None = None
    """A sentence about the parts of it that could not be read."""
    is_plain: bool = False
    """Whether it is a plain text file."""


def extract(data: bytes) -> Extraction:
    """Return a file's text, or raise `UnreadableFile`. The type is told from the content alone."""
    if data.startswith(_ZIP) or looks_like_office(data):
        return Extraction(list(dict.fromkeys(filter(None, _office_passages(Package(data))))))
    if data.startswith(_RTF):
        raise UnreadableFile("The file is an RTF document. Save it from Word as .docx.")
    text = None if is_pdf(data, "") else read_text(data)
    if text is not None:
        return Extraction(_BLANK_LINE.split(text.text), is_plain=True)
    if is_pdf(data, "any.pdf"):  # A PDF may have some bytes before its signature.
        return _from_pdf(Pdf(data, ""))
    raise UnreadableFile("The file is no Word, PowerPoint, Excel, PDF or text file.")


def _office_passages(package: Package) -> Iterator[str]:
    if package.kind == "workbook":
        book = package.view(Book)
        yield from book.sheets
        yield from (each.text for each in book.all_cells())
    yield from (each.text for each in paragraphs_of(package) if not each.is_copy)
    yield from (text_of(each.string) for each in package.view(Labels).all)


def _from_pdf(pdf: Pdf) -> Extraction:
    if pdf.is_scan:
        raise UnreadableFile("The file has no text: its pages are pictures, as in a scan.")
    passages = [*running_texts([each for each in pdf.pages if each.lines]), *comments_of(pdf.data)]
    if pictures := [each.number for each in pdf.pages if each.is_picture]:
        omission = f"Pictures, such as scans, were not read: {listed_pages(pictures)}."
        return Extraction(passages, omission)
    return Extraction(passages)
