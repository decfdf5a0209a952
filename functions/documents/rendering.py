"""`render`: pictures of a file's pages."""

from functions.documents.files import File, content_of
from functions.documents.formats import is_named_pdf, kind_by_name
from functions.documents.opc.package import Package
from functions.documents.pdf.document import Pdf, open_office_or_pdf
from functions.documents.run_context import current_run_context


def render(file: File) -> list[bytes]:
    """Return a PNG of each page of a PDF, or of an Office file as LibreOffice draws it."""
    opened = open_office_or_pdf(file)
    converter = current_run_context.get().converter
    if isinstance(opened, Pdf):
        name = opened.filename
        return converter.render(opened.data, name if is_named_pdf(name) else f"{name}.pdf")
    return converter.render(content_of(file)[0], name_for_converter(opened))


def name_for_converter(package: Package) -> str:
    """Return an Office file's name, with a suffix that tells its format."""
    name = package.filename
    return name if kind_by_name(name) else name + package.suffix
