"""`render`: pictures of a file's pages."""

from pathlib import PurePath

from functions.documents.files import File, content_of
from functions.documents.formats import kind_by_name
from functions.documents.opc.package import Package
from functions.documents.run_context import current_run_context


def render(file: File) -> list[bytes]:
    """Return a PNG of each page, as LibreOffice draws it."""
    data, filename = content_of(file)
    package = Package(data, filename)
    is_named = kind_by_name(package.filename)
    suffix = PurePath(package.filename).suffix.lower() if is_named else package.suffix
    return current_run_context.get().render(data, suffix)
