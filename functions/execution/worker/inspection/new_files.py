"""Tells a reviewer what a file holds, when there is no earlier version to compare it with."""

from itertools import islice

from functions.documents.addresses import WHOLE_FILE, Address, Only
from functions.documents.compare.changes import Alert, Diff, Difference
from functions.documents.compare.lines import cut
from functions.documents.errors import UnreadableFile
from functions.documents.opc.package import Package
from functions.documents.pdf.document import Pdf
from functions.documents.reading.searching import addressed_texts
from ontology.errors import counted

_LONGEST_TEXT = 200
_MOST_TEXTS = 8


def opening_of_pdf(pdf: Pdf) -> Diff:
    """Return a PDF's number of pages and its first words, or an alert if it does not open."""
    try:
        pages = pdf.pages
    except UnreadableFile as error:
        return Diff([], alerts=[Alert(WHOLE_FILE, error.message)])
    phrase = f"a new PDF of {counted(len(pages), 'page')}"
    first = next((each for each in pages if each.lines), None)
    if first is None:
        return _opening(f"{phrase}, with no text", [])
    return _opening(phrase, [(first.address, " ".join(first.lines))])


def opening_of_office_file(package: Package) -> Diff:
    """Return the first few paragraphs or cells of an Office file."""
    phrase = f"a new {package.kind}"
    texts = ((Address.of(Only(at)), text) for at, text in addressed_texts(package) if text.strip())
    first = list(islice(texts, _MOST_TEXTS + 1))
    if not first:
        phrase += ", with no text"
    elif len(first) > _MOST_TEXTS:
        phrase += ", of which only the start is shown"
    return _opening(phrase, first[:_MOST_TEXTS])


def _opening(phrase: str, texts: list[tuple[Address, str]]) -> Diff:
    changes = (Difference(at, "text", None, cut(text, 0, _LONGEST_TEXT)) for at, text in texts)
    return Diff([Difference(WHOLE_FILE, "structure", None, phrase), *changes])
