"""Imports a folder's modules once per process, without letting two folders see each other."""

import importlib
import importlib.util
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

from functions.folders import find_project, source_roots
from functions.loading.code import ProjectCode, Source
from functions.loading.config import CodeSettings, read_config
from functions.loading.function import Function
from functions.loading.layout import expand_modules, top_level_names
from functions.loading.tracebacks import is_library_file
from functions.sdk_names import is_free_module_name
from ontology.schema.registry import Registry, discard_declarations, fallback_registry

_lock = threading.RLock()
_folders: dict[Path, "FolderCode"] = {}


class FolderCode:
    """The modules of one project's folder, and their source text.

    They stay in `sys.modules` until another folder's modules are loaded.
    """

    def __init__(self, folder: Path, settings: CodeSettings, registry: Registry) -> None:
        self.folder = folder
        self.settings = settings
        self.roots = source_roots(folder)
        whole = settings.model_copy(
            update={"modules": expand_modules(self.roots, settings.modules)}
        )
        self.code = ProjectCode(whole, registry, folder, self._importing)
        self.modules: dict[str, ModuleType] = {}
        self.sources: dict[str, Source] = {}
        self._functions: dict[str, Function] | None = None

    def functions(self) -> dict[str, Function]:
        """Return the published functions by name, and put the modules in `sys.modules`."""
        with _lock:
            if self._functions is None:
                self._functions = self.code.functions()
            with self._importing():  # From now on, `import tools` means this folder's.
                return self._functions

    def is_current(self, settings: CodeSettings) -> bool:
        """Return whether the settings, the list of modules and their text are all unchanged."""
        return (
            self.settings == settings
            and self.code.modules == expand_modules(source_roots(self.folder), settings.modules)
            and all(_source_of(self.modules[name]) == old for name, old in self.sources.items())
        )

    def forget(self) -> None:
        """Drop this folder's modules and types, so that the next load imports them afresh."""
        _folders.pop(self.folder, None)
        discard_declarations(self.code.registry)
        for name, module in self.modules.items():
            if sys.modules.get(name) is module:
                del sys.modules[name]

    @contextmanager
    def _importing(self) -> Iterator[None]:
        """Make imports find this folder's modules inside the block, and record those imported.

        If the block fails, the folder is forgotten.
        """
        with _lock:
            displaced = self._remove_clashing_modules()
            sys.modules.update(self.modules)
            try:
                with _first_on_path(self.roots):
                    yield
            except BaseException:
                self._collect()
                self.forget()
                raise
            else:
                self._collect()
            finally:
                sys.modules.update(displaced)

    def _remove_clashing_modules(self) -> dict[str, ModuleType]:
        """Take out of `sys.modules` the modules that would hide this folder's.

        Return the modules to put back afterwards. Other projects' modules are not among them.
        """
        others = {
            id(m) for each in _folders.values() if each is not self for m in each.modules.values()
        }
        names = _own_names(self.roots) | {name.partition(".")[0] for name in self.code.modules}
        displaced = {}
        for name, module in list(sys.modules.items()):
            if id(module) in others:
                del sys.modules[name]
            elif name.partition(".")[0] in names and not self._owns(name, module):
                displaced[name] = sys.modules.pop(name)
        return displaced

    def _collect(self) -> None:
        """Record each module in `sys.modules` that comes from this folder, with its source."""
        names = {path.stem for root in self.roots for path in root.iterdir()}
        for name, module in list(sys.modules.items()):
            if name.partition(".")[0] in names and self._owns(name, module):
                self.modules[name] = module
                if name not in self.sources and (source := _source_of(module)):
                    self.sources[name] = source

    def _owns(self, name: str, module: ModuleType) -> bool:
        """Return whether a module was imported from this folder under this name."""
        homes = (root.joinpath(*name.split(".")) for root in self.roots)
        return any({home, home.with_suffix(".py")} & {*_locations(module)} for home in homes)


def load_folder(folder: Path, settings: CodeSettings, *, for_script: bool = False) -> FolderCode:
    """Return a folder's code, which is loaded again only if it has changed.

    A script may import a project's modules itself, before or after this call. The types that they
    declare are then in the fallback registry, which becomes the project's.
    """
    with _lock:
        if (known := _folders.get(folder)) and not known.is_current(settings):
            known.forget()
        if folder not in _folders:
            loose = fallback_registry()
            taken = any(each.code.registry is loose for each in _folders.values())
            adopt = not taken and (for_script or _declares_in(loose, folder))
            _folders[folder] = FolderCode(folder, settings, loose if adopt else Registry())
        return _folders[folder]


def nearest_registry() -> Registry:
    """Return the types of the nearest project, for a script that has opened none."""
    folder = find_project()
    return load_folder(folder, read_config(folder).code, for_script=True).code.registry


def _declares_in(registry: Registry, folder: Path) -> bool:
    """Return whether any type in a registry was declared by a module in this folder."""
    modules = [sys.modules.get(each.cls.__module__) for each in registry.types.values()]
    return any(place.is_relative_to(folder) for each in modules for place in _locations(each))


def _locations(module: ModuleType | None) -> list[Path]:
    """Return a module's file, or a package's folders."""
    attributes = getattr(module, "__dict__", {})
    places = attributes.get("__path__") or filter(None, [attributes.get("__file__")])
    return [Path(place).parent.resolve() / Path(place).name for place in places]


def _own_names(roots: Sequence[Path]) -> set[str]:
    """Return the folder's top-level module names, apart from those of Python and of libraries."""
    return {
        name
        for name in filter(is_free_module_name, top_level_names(roots) - {"__main__"})
        if not any(map(is_library_file, _locations(sys.modules.get(name))))
    }


def _source_of(module: ModuleType) -> Source | None:
    """Return a module's source as it is on disk now, or None if it cannot be read."""
    file = vars(module).get("__file__")
    if file is None:
        return Source(module.__name__, "", "", is_package=True)
    try:
        text = importlib.util.decode_source(Path(file).read_bytes())
    except (OSError, SyntaxError, UnicodeDecodeError):
        return None
    return Source(module.__name__, file, text, "__path__" in vars(module))


@contextmanager
def _first_on_path(roots: Sequence[Path]) -> Iterator[None]:
    """Put these roots first on `sys.path` inside the block, and write no bytecode."""
    # Cached bytecode misses an edit made within the same second, which the sandbox would see.
    no_bytecode = sys.dont_write_bytecode
    sys.dont_write_bytecode = True
    sys.path[:0] = map(str, roots)
    importlib.invalidate_caches()
    try:
        yield
    finally:
        for root in roots:
            sys.path.remove(str(root))
        sys.dont_write_bytecode = no_bytecode
