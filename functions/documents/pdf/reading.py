"""Reads a PDF: the text of its pages, its bookmarks and its fonts."""

import ctypes
import math
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from statistics import mode
from typing import Any, NamedTuple

from functions.documents.addresses import Address, Numbered
from functions.documents.formats import is_named_pdf
from functions.documents.pdf.forms import PdfField, fields_on, string_from

MOST_PAGES = 5_000
DAMAGED, ENCRYPTED, TOO_LONG = "is damaged", "is encrypted", f"has over {MOST_PAGES:,} pages"
_SIGNATURE = b"%PDF-"
_LATEST_SIGNATURE = 1024
# A scanner may add a line of real text, such as a stamp or a page number, to its picture.
_MOST_STAMPED_CHARACTERS = 80
_LEAST_SCANNED_SHARE = 0.8
_ANGLES_SAMPLED = 15
# PDFium joins the lines around a hyphen that it takes for a word break, and marks the place.
_AS_PRINTED = str.maketrans(
    {"\ufffe": "-\n", "\x02": "-\n", "\xad": "-"}
    | dict(zip("\ufb00\ufb01\ufb02\ufb03\ufb04", ("ff", "fi", "fl", "ffi", "ffl"), strict=True))
)

_pdfium_lock = threading.RLock()  # PDFium crashes if two threads call it at once.


class Page(NamedTuple):
    """The text of one page."""

    number: int
    lines: tuple[str, ...]
    is_picture: bool
    """Whether it shows something, and has no text or hardly any, as a scanned page does."""
    rotation: int = 0
    """The degrees by which a viewer turns it clockwise."""
    fields: tuple[PdfField, ...] = ()

    @property
    def address(self) -> Address:
        return Address.of(Numbered("page", self.number))

    @property
    def text(self) -> str:
        return "\n".join(self.lines)


class Bookmark(NamedTuple):
    """An entry in the contents that a viewer shows beside the pages."""

    level: int
    title: str
    page: int


class UnreadablePdf(Exception):
    """A PDF does not open. `fault` is `DAMAGED`, `ENCRYPTED` or `TOO_LONG`."""

    def __init__(self, fault: str) -> None:
        self.fault = fault


def is_pdf(data: bytes, filename: str) -> bool:
    """Return whether a file is a PDF. One that is named so may have bytes before its signature."""
    if is_named_pdf(filename):
        return _SIGNATURE in data[:_LATEST_SIGNATURE]
    return data.startswith(_SIGNATURE)


def pages_of(data: bytes) -> list[Page]:
    """Return the text of each page, with what was typed on it or into the fields of a form.

    Raise `UnreadablePdf` if the PDF needs a password, is damaged or has too many pages.
    """
    with open_pdf(data) as document:
        return [_page(document, index) for index in range(len(document))]


def bookmarks_of(data: bytes) -> list[Bookmark]:
    """Return the bookmarks that lead to a page, in order."""
    with open_pdf(data) as document:
        return [
            Bookmark(each.level, each.get_title(), index + 1)
            for each in document.get_toc()
            if (target := each.get_dest()) and (index := target.get_index()) is not None
        ]


def comments_of(data: bytes) -> list[str]:
    """Return the text of each comment, such as a sticky note or a remark on a highlight."""
    with open_pdf(data) as document:
        return [text for page in document for text in _comments_on(page) if text]


def fonts_of(data: bytes) -> set[str]:
    """Return the PostScript name of each font in which a page has text."""
    from pypdfium2 import raw

    names = set()
    name = ctypes.create_string_buffer(256)
    with open_pdf(data) as document:
        for page in document:
            with closing(page):
                for text in page.get_objects([raw.FPDF_PAGEOBJ_TEXT]):
                    raw.FPDFFont_GetBaseFontName(raw.FPDFTextObj_GetFont(text), name, len(name))
                    names.add(name.value)
    # The name of a font of which only some letters are embedded starts with a tag and a plus.
    return {each.decode(errors="replace").rpartition("+")[2] for each in names if each}


@contextmanager
def open_pdf(data: bytes) -> Iterator[Any]:
    """Open a pypdfium2 document with its form, for this thread alone, or raise `UnreadablePdf`."""
    import pypdfium2

    try:
        with _pdfium_lock, closing(pypdfium2.PdfDocument(data)) as document:
            if len(document) > MOST_PAGES:
                raise UnreadablePdf(TOO_LONG)
            document.init_forms()
            yield document
    except pypdfium2.PdfiumError as error:
        is_encrypted = "password" in str(error) or "security" in str(error)
        raise UnreadablePdf(ENCRYPTED if is_encrypted else DAMAGED) from None


def _comments_on(page: Any) -> Iterator[str]:
    from pypdfium2 import raw

    with closing(page):
        for index in range(raw.FPDFPage_GetAnnotCount(page)):
            annotation = raw.FPDFPage_GetAnnot(page, index)
            text = string_from(raw.FPDFAnnot_GetStringValue, annotation, b"Contents")
            raw.FPDFPage_CloseAnnot(annotation)
            yield text


def _page(document: Any, index: int) -> Page:
    fields = fields_on(document, index)
    with closing(document[index]) as page:
        if not _flatten(page):
            return _read(page, index + 1)
    with closing(document[index]) as page:  # It has the new text only once it is loaded again.
        return _read(page, index + 1)._replace(fields=fields)


def annotation_kinds(page: Any) -> set[int]:
    """Return PDFium's number for each kind of annotation that a pypdfium2 page has."""
    from pypdfium2 import raw

    kinds = set()
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        kinds.add(raw.FPDFAnnot_GetSubtype(annotation))
        raw.FPDFPage_CloseAnnot(annotation)
    return kinds


def _flatten(page: Any) -> bool:
    """Merge a page's fields, typed notes and stamps into it. Return whether it has any."""
    from pypdfium2 import raw

    shown = raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_STAMP
    if annotation_kinds(page).isdisjoint(shown):
        return False
    raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
    return True


def _read(page: Any, number: int) -> Page:
    rotation = page.get_rotation()  # Reading the text may turn the page.
    text = _upright_text(page).get_text_range().translate(_AS_PRINTED)
    lines = tuple(line.strip() for line in text.splitlines() if line.strip())
    return Page(number, lines, _is_picture(page, sum(map(len, lines))), rotation)


def _upright_text(page: Any) -> Any:
    """Return a page's text. If it runs sideways the page is turned, or its lines come reversed."""
    from pypdfium2 import raw

    text = page.get_textpage()
    if count := text.count_chars():
        sample = range(0, count, count // _ANGLES_SAMPLED + 1)
        angles = (math.degrees(raw.FPDFText_GetCharAngle(text, each)) for each in sample)
        rotation = mode(-round(each / 90) * 90 % 360 for each in angles)
        if rotation != page.get_rotation():
            page.set_rotation(rotation)
            return page.get_textpage()
    return text


def _is_picture(page: Any, characters: int) -> bool:
    from pypdfium2 import raw

    if characters > _MOST_STAMPED_CHARACTERS:
        return False
    if not characters:  # Letters may have been drawn as shapes, but one shape is a background.
        kinds = [each.type for each in page.get_objects()]
        return raw.FPDF_PAGEOBJ_IMAGE in kinds or kinds.count(raw.FPDF_PAGEOBJ_PATH) > 2
    area = sum(map(_area_of, page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])))
    return bool(area > _LEAST_SCANNED_SHARE * page.get_width() * page.get_height())


def _area_of(picture: Any) -> float:
    """Return a picture's area on its page. Stamping a scan often puts it in a scaled group."""
    area, each = 1.0, picture
    while each:
        matrix = each.get_matrix()
        area *= abs(matrix.a * matrix.d - matrix.b * matrix.c)
        each = each.container
    return area
