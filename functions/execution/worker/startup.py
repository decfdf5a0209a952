"""What a sandbox process does before it takes a job: import libraries, and load the project."""

import gc
import importlib
import mimetypes
import sys
import sysconfig
import zoneinfo
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import NoReturn

from functions.code_executor.tools import agent_tools
from functions.documents.results.openpyxl_hooks import install_openpyxl_hooks
from functions.execution.invocation.libraries import LIBRARIES
from functions.execution.protocol.setup import Setup
from functions.execution.sandbox.backend import SYSTEM_PATHS
from functions.execution.worker.source_importer import SourceImporter
from functions.loading.catalog import Catalog
from functions.loading.code import ProjectCode
from ontology.context import current_backend
from ontology.errors import OntologyError, SandboxError
from ontology.schema.registry import Registry


def import_libraries(setup: Setup) -> None:
    """Import the standard set of libraries and `[sandbox] preload`, before confinement."""
    gc.disable()  # Imports leave little garbage, and looking for it takes a fifth of their time.
    for name in (*LIBRARIES, *setup.preload):
        try:
            importlib.import_module(name)
        except Exception as error:
            raise SandboxError(
                f"The library {name} cannot be imported: {error}. Install it, or take it out "
                "of `preload` under [sandbox]."
            ) from None
    install_openpyxl_hooks()  # Here, so that no worker has to.
    gc.freeze()
    gc.enable()
    mimetypes.knownfiles.clear()  # Once confined, mimetypes.init() could not read these files.
    current_backend.default = _no_data_yet


def readable_paths(setup: Setup) -> list[Path]:
    """Return the paths that workers may read. Call this after `import_libraries`.

    Raise `SandboxError` if a path in `[sandbox] read` is missing, or if a private path would be
    readable.
    """
    for path in setup.read:
        if not path.exists():
            raise SandboxError(f"{_shown(path, setup)}, in `read` under [sandbox], does not exist.")
    roots = sorted({path.resolve() for path in (*_libraries(), *setup.read) if path.exists()})
    for path in setup.private:
        for root in roots:
            if path.resolve().is_relative_to(root):
                raise SandboxError(
                    f"Sandboxed code could read {_shown(path, setup)}, because it may read "
                    f"{_shown(root, setup)}. Move it, or narrow `read` under [sandbox]."
                )
    return roots


def _shown(path: Path, setup: Setup) -> str:
    """Name a path in a message without saying where on the server it is."""
    if path == setup.folder:
        return "the project's folder"
    if setup.folder and path.is_relative_to(setup.folder):
        return repr(str(path.relative_to(setup.folder)))
    return repr(f".../{path.name}")


def load_project(setup: Setup, resources: ExitStack) -> Catalog:
    """Import the project's modules from their sources, and return the owner's catalog.

    The project stays the current one until `resources` is closed.
    """
    sys.meta_path.insert(0, SourceImporter(setup.sources))
    code = ProjectCode(setup.code, Registry(), setup.folder)
    try:
        functions = agent_tools() | code.functions()
    except OntologyError as error:
        raise SandboxError(
            "The project loads in the host but not in the sandbox, where its modules have no "
            f"files, network or environment variables. {error}"
        ) from None
    resources.enter_context(code.as_current(shared=True))
    return Catalog(code.schema(), functions, setup.limits, setup.preload, setup.live_folders)


def _libraries() -> Iterator[Path]:
    """Yield the paths of Python, its installed packages and the system's libraries.

    This is not all of `sys.path`, which can hold a folder of the user's own.
    """
    yield from map(Path, (*SYSTEM_PATHS, *zoneinfo.TZPATH))
    yield Path(sys.base_prefix, "lib")
    yield from (Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib", "platlib"))
    installed = [p for p in map(Path, sys.path) if p.name in {"site-packages", "dist-packages"}]
    yield from installed
    for name, module in list(sys.modules.items()):
        if "." not in name:  # Packages that are installed elsewhere, as editable ones are.
            for path in map(Path, vars(module).get("__path__", ())):
                if path.parent not in installed and name not in sys.stdlib_module_names:
                    yield path


def _no_data_yet() -> NoReturn:
    raise SandboxError("Data can be read only inside a project's function, not while importing.")
