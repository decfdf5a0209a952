"""`render`: pictures of a file's pages."""

from pathlib import PurePath

from functions.documents.files import File, current_run_context
from functions.documents.formats import SUFFIXES, kind_by_name
from functions.documents.opc.package import Package


def render(file: File) -> list[bytes]:
    """A PNG of each page, as LibreOffice draws it."""
    package = Package(file)
    is_named = kind_by_name(package.filename)
    suffix = PurePath(package.filename).suffix.lower() if is_named else SUFFIXES[package.kind][0]
    return current_run_context.get().render(package.data, suffix)
