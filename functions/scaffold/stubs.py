"""`ontofn stubs`: the project's own `ontology_sdk`, as editors and mypy should see it.

The stubs go in the project's folder, where both look first. Python itself passes over a folder
that has no `__init__.py`, and so still finds the real package.
"""

import keyword
import re
from collections.abc import Iterator
from pathlib import Path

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
    config = read_config(folder)
    loaded = load_folder(folder, config.code)
    functions = agent_tools() | loaded.functions()
    modules = dict(_modules(Catalog(loaded.code.schema(), functions, config.limits, [])))
    packages = {"ontology_sdk": modules} | {name: _alias(modules) for name in config.sdk_names}
    try:
        for name, files in packages.items():
            _replace_package(folder / name, files)
        return [*map(Path, packages), *_mypy_settings(folder, loaded.roots)]
    except OSError as error:
        raise ProjectError(f"{error.filename} cannot be written: {error.strerror}.") from None


def _modules(catalog: Catalog) -> Iterator[tuple[str, str]]:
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
    if kind.element:
        return f"list[{_hint(kind.element)}]"
    if kind.family == "enum" and kind.classes:
        return kind.classes[0].__name__
    return re.sub(r"^(\w+) ?\(.*", r"\1", kind.label)  # A struct's label lists its fields.


def _alias(modules: dict[str, str]) -> dict[str, str]:
    dotted = {path: f"ontology_sdk/{path}".removesuffix("/__init__") for path in modules}
    return {path: f"from {name.replace('/', '.')} import *\n" for path, name in dotted.items()}


def _replace_package(home: Path, files: dict[str, str]) -> None:
    present = [path for path in home.rglob("*") if path.suffix in (".py", ".pyi")]
    if any(not path.read_bytes().startswith(_HEADER.strip().encode()) for path in present):
        raise ProjectError(f"{home} holds code that is not ours, and was left. Move it away.")
    for path in present:
        path.unlink()
    for name, text in files.items():
        (path := home / f"{name}.pyi").parent.mkdir(parents=True, exist_ok=True)
        path.write_text(_HEADER + text, encoding="utf-8")


def _mypy_settings(folder: Path, roots: list[Path]) -> Iterator[Path]:
    """So that a bare `mypy` knows what to check. The project's own settings are left alone."""
    if not any((folder / name).exists() for name in _MYPY_SETTINGS):
        paths = ", ".join(each.relative_to(folder).as_posix() for each in roots)
        settings = f"[mypy]\nfiles = .\nmypy_path = {paths}\nexplicit_package_bases = true\n"
        (folder / "mypy.ini").write_text(settings, encoding="utf-8")
        yield Path("mypy.ini")
