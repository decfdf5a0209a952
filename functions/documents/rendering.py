"""`render`: pictures of a file's pages."""

from functools import partial
from importlib import import_module
from pathlib import PurePath

from functions.documents.files import File, Renderer, current_run_context
from functions.documents.formats import SUFFIXES, kind_by_name
from functions.documents.package import Package


def render(file: File) -> list[bytes]:
    """A PNG of each page, as LibreOffice draws it."""
    package = Package(file)
    is_named = kind_by_name(package.filename)
    suffix = PurePath(package.filename).suffix.lower() if is_named else SUFFIXES[package.kind][0]
    return (current_run_context.get().render or _outside_a_run())(package.data, suffix)


def _outside_a_run() -> Renderer:
    """By name, since the sandbox is a layer above this one."""
    limits = import_module("functions.loading.config").Limits()
    sandbox = import_module("functions.execution.host.backends").shared_sandbox(limits)
    return partial(import_module("functions.execution.host.rendering").render_pages, sandbox)
