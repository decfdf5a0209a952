"""`to_pdf`: an Office file as LibreOffice prints it, with notes on what differs from the file."""

from collections.abc import Iterator
from pathlib import PurePath

from functions.documents.editing.notes import Routine
from functions.documents.files import Edited, File, content_of, result_of_conversion
from functions.documents.formats import kind_by_name
from functions.documents.opc.package import Package
from functions.documents.opc.xml import qualified
from functions.documents.pdf.document import Pdf, open_office_or_pdf
from functions.documents.pdf.fonts import font_notes
from functions.documents.pdf.reading import fonts_of
from functions.documents.rendering import name_for_converter
from functions.documents.run_context import current_run_context
from functions.documents.slides.deck import slides_of
from functions.documents.stories import stories_of
from ontology.errors import counted, listing

_REVISIONS = ("ins", "del", "moveFrom", "moveTo")


def to_pdf(file: File) -> Edited:
    """Return a Word file, deck or workbook as a PDF, named like it with ".pdf".

    It needs LibreOffice. The notes say if fonts were replaced, or if tracked changes show.
    """
    opened = open_office_or_pdf(file)
    if isinstance(opened, Pdf):
        notes: list[str] = [Routine("It is a PDF already.")]
        return result_of_conversion(file, opened.data, opened.data, opened.filename, notes)
    original = content_of(file)[0]
    data = current_run_context.get().converter.to_pdf(original, name_for_converter(opened))
    stem = PurePath(opened.filename).stem if kind_by_name(opened.filename) else opened.filename
    pdf = Pdf(data, f"{stem.removesuffix('.pdf')}.pdf")
    return result_of_conversion(file, original, data, pdf.filename, list(_notes(opened, pdf)))


def _notes(package: Package, pdf: Pdf) -> Iterator[str]:
    yield Routine(f"Converted to a PDF of {counted(len(pdf.pages), 'page')}.")
    if package.kind == "document" and _has_revisions(package):
        yield (
            "The file has pending tracked changes, and the PDF shows them as markup, with the "
            "deleted text. For a clean PDF, convert documents.accept(file) or "
            "documents.reject(file)."
        )
    if package.kind == "deck" and (hidden := _hidden_slides(package)):
        yield f"The PDF leaves out the hidden {listing(hidden)}."
    yield from font_notes(package, fonts_of(pdf.data))


def _has_revisions(package: Package) -> bool:
    tags = [qualified(package.xml(package.main), each) for each in _REVISIONS]
    return any(next(x.root.iter(*tags), None) is not None for x in package.view(stories_of))


def _hidden_slides(package: Package) -> list[str]:
    slides = enumerate(map(package.xml, slides_of(package)), 1)
    return [f"slide {number}" for number, each in slides if each.get("show") in ("0", "false")]
