"""Finds what would keep someone from reading a PDF."""

from functions.documents.addresses import WHOLE_FILE, Address
from functions.documents.errors import UnreadableFile
from functions.documents.pdf.document import Pdf
from functions.documents.pdf.page_numbers import page_ranges
from functions.documents.pdf.reading import DAMAGED, UnreadablePdf
from functions.documents.problems import Problem

_LATEST_END = 1024


def pdf_problems(pdf: Pdf) -> list[Problem]:
    """Return a PDF's damage, and its pages that are pictures. Raise if it needs a password."""
    try:
        pages = pdf.pages
    except UnreadableFile as error:
        if isinstance(cause := error.__cause__, UnreadablePdf) and cause.fault == DAMAGED:
            return [Problem(WHOLE_FILE, error.message, "damage")]
        raise
    problems = []
    if b"%%EOF" not in pdf.data.rstrip(b"\0")[-_LATEST_END:]:
        message = "Its end is missing, so it may be truncated. Get another copy of it."
        problems.append(Problem(WHOLE_FILE, message, "damage"))
    for each in page_ranges(page.number for page in pages if page.is_picture):
        message = "This is a picture, such as a scan, so words in it cannot be searched."
        problems.append(Problem(Address.of(each), message, "warning"))
    return problems
