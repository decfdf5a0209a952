"""Writes type stubs that show editors and mypy the project's own `ontology_sdk`.

The stubs go in the project's folder, where both look first. Python itself skips a folder that has
no `__init__.py`, and so still finds the real package.
"""

import keyword
import re
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import jinja2

from functions.code_executor.tools import agent_tools
from functions.loading.catalog import Catalog, queries_in
from functions.loading.config import read_config
from functions.loading.folder import load_folder
from ontology.errors import ProjectError
from ontology.schema.kinds import Kind
from ontology.schema.names import snake_case

_HEADER = "# Written by `ontofn stubs`.\n"
_MYPY_SETTINGS = ("mypy.ini", ".mypy.ini", "pyproject.toml", "setup.cfg")
# For each family of property, what may be assigned to it besides its own type.
_ALSO_TAKES = {
    "decimal": "int | float | str",
    "date": "str",
    "timestamp": "date | str",
    "uuid": "str",
    "enum": "str",
    "struct": "dict[str, Any]",
    "array": "Sequence[Any]",
    "media": "Media | MediaReference | Edited",
}


def write_stubs(folder: Path) -> list[Path]:
    """Write the stubs, and return the packages and files written, relative to `folder`.

    Raise `ProjectError`, leaving the earlier stubs as they were, if the new ones cannot be written.
    """
    config = read_config(folder)
    loaded = load_folder(folder, config.code)
    functions = agent_tools() | loaded.functions()
    modules = dict(_modules(Catalog(loaded.code.schema(), functions, config.limits, [])))
    packages = {"ontology_sdk": modules} | {name: _alias(modules) for name in config.sdk_names}
    stubs = {
        Path(package, f"{name}.pyi"): _HEADER + text
        for package, texts in packages.items()
        for name, text in texts.items()
    }
    try:
        settings = _mypy_settings(folder, loaded.roots)
        earlier = [path for package in packages for path in _earlier_stubs(folder / package)]
        _write_together(folder, stubs | settings)
        for path in earlier:
            if path.relative_to(folder) not in stubs:
                path.unlink()
    except OSError as error:
        raise ProjectError(
            f"The stubs cannot be written in {folder}: {error.strerror}. Check that the folder is "
            "writable and that its disk has space."
        ) from None
    return [*map(Path, packages), *settings]


def _modules(catalog: Catalog) -> Iterator[tuple[str, str]]:
    """Yield each stub's path in the package, without its suffix, and its text."""

    def exporting(*names: str, source: str = "ontology_sdk._types") -> str:
        return "".join(f"from {source} import {name} as {name}\n" for name in names)

    names = [each.name for each in catalog.types]
    logins = exporting(
        "ConfidentialClientAuth", "Config", "UserTokenAuth", source="foundry_sdk_runtime.auth"
    )
    parts = "action_types", "object_sets", "objects", "search"
    yield "_types", _types(catalog)
    yield "__init__", exporting("FoundryClient") + exporting("ontology", source=".") + logins
    yield "types", "from foundry_sdk_runtime.types import *\n"
    yield "ontology/__init__", exporting(*parts, source=".")
    yield (
        "ontology/action_types",
        "from typing import Any\n\ndef __getattr__(name: str) -> Any: ...\n",
    )
    yield "ontology/object_sets", exporting(*(f"{name}ObjectSet" for name in names))
    yield "ontology/objects/__init__", exporting(*names)
    yield "ontology/search/__init__", exporting(*(f"{name}ObjectType" for name in names))
    for each in catalog.types:
        classes = (x.__name__ for p in each.properties.values() for x in p.kind.classes)
        own = exporting(each.name, f"{each.name}ObjectType", *dict.fromkeys(classes))
        yield f"ontology/objects/{snake_case(each.name)}", own
        yield f"ontology/search/_{snake_case(each.name)}_object_type", own


def _types(catalog: Catalog) -> str:
    """Return the text of `_types.pyi`, which declares everything that the other stubs export."""
    template = Path(__file__).with_name("sdk.pyi.jinja").read_text()
    properties = [each for type_schema in catalog.types for each in type_schema.properties.values()]
    queries = {snake_case(name): catalog.functions[x] for name, x in queries_in(catalog).items()}
    return (
        jinja2.Environment(trim_blocks=True, lstrip_blocks=True)
        .from_string(template)
        .render(
            types=catalog.types,
            classes=dict.fromkeys(cls for each in properties for cls in each.kind.classes),
            actions=catalog.actions,
            queries={name: each for name, each in queries.items() if not keyword.iskeyword(name)},
            hint=_hint,
            also_takes=_ALSO_TAKES,
        )
    )


def _hint(kind: Kind) -> str:
    """Return the annotation for a property of this kind, as source code."""
    if kind.element:
        return f"list[{_hint(kind.element)}]"
    if kind.family == "enum" and kind.classes:
        return kind.classes[0].__name__
    return re.sub(r"^(\w+) ?\(.*", r"\1", kind.label)  # A struct's label lists its fields.


def _alias(modules: dict[str, str]) -> dict[str, str]:
    """Return the stubs of a package in `sdk_names`, each of which re-exports `ontology_sdk`'s."""
    dotted = {path: f"ontology_sdk/{path}".removesuffix("/__init__") for path in modules}
    return {path: f"from {name.replace('/', '.')} import *\n" for path, name in dotted.items()}


def _earlier_stubs(home: Path) -> list[Path]:
    """Return the stubs in a package's folder. Raise `ProjectError` if it holds other code."""
    present = [path for path in home.rglob("*") if path.suffix in (".py", ".pyi")]
    if any(not path.read_bytes().startswith(_HEADER.strip().encode()) for path in present):
        raise ProjectError(
            f"{home} holds code that `ontofn stubs` did not write, so nothing was changed. "
            "Move it away."
        )
    return present


def _write_together(folder: Path, files: dict[Path, str]) -> None:
    """Write files under a folder, replacing none until all are on disk, in case it is full."""
    with TemporaryDirectory(prefix=".ontofn-stubs-", dir=folder) as staging:
        drafts = {path: Path(staging, str(number)) for number, path in enumerate(files)}
        for path, draft in drafts.items():
            draft.write_text(files[path], encoding="utf-8")
        for path in files:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
        for path, draft in drafts.items():
            draft.replace(folder / path)


def _mypy_settings(folder: Path, roots: list[Path]) -> dict[Path, str]:
    """Return a `mypy.ini` for a bare `mypy`, by its path, unless the project has settings."""
    if any((folder / name).exists() for name in _MYPY_SETTINGS):
        return {}
    paths = ", ".join(each.relative_to(folder).as_posix() for each in roots)
    text = f"[mypy]\nfiles = .\nmypy_path = {paths}\nexplicit_package_bases = true\n"
    return {Path("mypy.ini"): text}
