"""`to_pdf`: an Office file as LibreOffice prints it, with notes on what differs from the file."""

from collections.abc import Iterator
from pathlib import PurePath

from functions.documents.commenting.word_threads import anchors_in
from functions.documents.editing.notes import Routine
from functions.documents.files import Edited, File, result_of_conversion
from functions.documents.formats import kind_by_name
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, qualified, remove
from functions.documents.pdf.document import Pdf, open_office_or_pdf
from functions.documents.pdf.fonts import missing_script_notes, replaced_font_notes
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
        return result_of_conversion(file, opened.data, opened.filename, notes)
    data = current_run_context.get().converter.to_pdf(
        _printable(opened), name_for_converter(opened)
    )
    stem = PurePath(opened.filename).stem if kind_by_name(opened.filename) else opened.filename
    pdf = Pdf(data, f"{stem.removesuffix('.pdf')}.pdf")
    return result_of_conversion(file, data, pdf.filename, list(_notes(opened, pdf)))


def _printable(package: Package) -> bytes:
    """Return the file without what LibreOffice would print wrongly."""
    if package.kind == "document":
        for story in package.view(stories_of):
            for each in list(_misleading_in(story.root)):
                remove(each)
                package.changed(story.part)
    return package.snapshot().zipped()


def _misleading_in(root: Element) -> Iterator[Element]:
    # Comments are not printed, and one whose id is 0 gives later footnotes the wrong text.
    yield from anchors_in(root)
    for control in root.iter("{*}sdt"):  # It drops the line breaks of a plain-text control.
        settings = control.findall("{*}sdtPr/{*}text")
        if settings and control.find(".//{*}br") is not None:
            yield from (*settings, *control.findall("{*}sdtPr/{*}dataBinding"))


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
    yield from missing_script_notes(pdf)
    yield from replaced_font_notes(package, pdf)


def _has_revisions(package: Package) -> bool:
    tags = [qualified(package.xml(package.main), each) for each in _REVISIONS]
    return any(next(x.root.iter(*tags), None) is not None for x in package.view(stories_of))


def _hidden_slides(package: Package) -> list[str]:
    slides = enumerate(map(package.xml, slides_of(package)), 1)
    return [f"slide {number}" for number, each in slides if each.get("show") in ("0", "false")]
