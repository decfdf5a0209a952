"""A PDF as the reading helpers see it, with what they must say about pages that are scans."""

import warnings
from functools import cached_property

from functions.documents.errors import UnreadableFile
from functions.documents.files import File, record_reading, source_of
from functions.documents.formats import kind_by_name
from functions.documents.opc.package import Package
from functions.documents.pdf.page_numbers import listed_pages
from functions.documents.pdf.reading import (
    DAMAGED,
    ENCRYPTED,
    TOO_LONG,
    Page,
    UnreadablePdf,
    is_pdf,
    pages_of,
)

PICTURE_PAGE = "This page is a picture, such as a scan. Words in the picture cannot be read."
HOW_TO_SEE = "ontofn has no OCR. The tool render_media, or documents.render, draws the pages."
_ADVICE = {
    DAMAGED: ": it is a PDF that does not open. Get another copy of it.",
    ENCRYPTED: ": it is a PDF that opens only with a password. Ask for a copy without one.",
    TOO_LONG: ". Read it with pypdfium2, a page at a time.",
}


class Pdf:
    """An open PDF. Its pages are read when they are first needed."""

    def __init__(self, data: bytes, filename: str) -> None:
        self.data = data
        self.filename = filename or "edited.pdf"
        self.label = repr(filename) if filename else "The file"
        """What to call the file at the start of a sentence."""

    @cached_property
    def pages(self) -> list[Page]:
        """Every page. This raises `UnreadableFile`, with advice, if the file does not open."""
        try:
            return pages_of(self.data)
        except UnreadablePdf as error:
            raise UnreadableFile(f"{self.label} {error.fault}{_ADVICE[error.fault]}") from error

    @property
    def is_scan(self) -> bool:
        """Whether it has pages that are pictures, and no text at all."""
        return any(x.is_picture for x in self.pages) and not any(x.lines for x in self.pages)

    def text(self) -> str:
        """Return the lines of all the pages, with one in brackets for a page that is a picture."""
        self._refuse_scan()
        lines: list[str] = []
        for page in self.pages:
            lines += page.lines
            if page.is_picture:
                lines.append(f"[{page.address}: {PICTURE_PAGE}]")
        return "\n".join(lines)

    def pages_with_text(self) -> list[Page]:
        """Return the pages that have text, and warn of any whose words are in a picture."""
        self._refuse_scan()
        if pictures := [each.number for each in self.pages if each.is_picture]:
            warnings.warn(
                f"{self.label} has pictures, such as scans, whose words were not read: "
                f"{listed_pages(pictures)}. {HOW_TO_SEE}",
                stacklevel=3,
            )
        return [each for each in self.pages if each.lines]

    def _refuse_scan(self) -> None:
        if self.is_scan:
            raise UnreadableFile(
                f"{self.label} has no text: its pages are pictures, as in a scan. {HOW_TO_SEE}"
            )


def open_office_or_pdf(file: File) -> Package | Pdf:
    """Open an Office file or a PDF for reading. One that is named as an Office file must be one."""
    record_reading(file)
    source, filename = source_of(file)
    if isinstance(source, bytes) and is_pdf(source, filename) and not kind_by_name(filename):
        return Pdf(source, filename)
    return Package(source, filename)
