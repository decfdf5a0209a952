"""Tells a reviewer what a PDF holds, when there is no earlier PDF to compare it with."""

from functions.documents.addresses import WHOLE_FILE
from functions.documents.compare.changes import Alert, Diff, Difference
from functions.documents.errors import UnreadableFile
from functions.documents.pdf.document import Pdf
from ontology.errors import counted

_OPENING_LENGTH = 200


def described(pdf: Pdf) -> Diff:
    """Return a PDF's number of pages and its first words, or an alert if it does not open."""
    try:
        pages = pdf.pages
    except UnreadableFile as error:
        return Diff([], alerts=[Alert(WHOLE_FILE, error.message)])
    phrase = f"a new PDF of {counted(len(pages), 'page')}"
    first = next((each for each in pages if each.lines), None)
    if first is None:
        return Diff([Difference(WHOLE_FILE, "structure", None, f"{phrase}, with no text")])
    opening = " ".join(first.lines)
    if len(opening) > _OPENING_LENGTH:
        opening = f"{opening[:_OPENING_LENGTH]}…"
    return Diff(
        [
            Difference(WHOLE_FILE, "structure", None, phrase),
            Difference(first.address, "text", None, opening),
        ]
    )
