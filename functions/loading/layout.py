"""Finds the modules that a project's folder holds."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from functions.sdk_names import OUR_PACKAGES, is_free_module_name
from ontology.errors import ProjectError, no_such


def expand_modules(roots: Sequence[Path], listed: Sequence[str]) -> list[str]:
    """Return the listed modules, with each package followed by every module in it."""
    _check_none_hides_ours(roots)
    return list(dict.fromkeys(each for name in listed for each in _named(roots, name)))


def top_level_names(roots: Sequence[Path]) -> set[str]:
    """Return the names of the modules and packages directly under these import roots."""
    files = {path.stem for root in roots for path in root.glob("*.py")}
    return files | {path.parent.name for root in roots for path in root.glob("*/__init__.py")}


def _named(roots: Sequence[Path], name: str) -> list[str]:
    """Return the modules that one entry of `modules` stands for. Raise `ProjectError` if none."""
    if not is_free_module_name(name.partition(".")[0]):
        raise ProjectError(
            f"The module {name} would hide one of Python's or ontofn's. Rename it, in the folder "
            "and in ontofn.toml."
        )
    for home in (root.joinpath(*name.split(".")) for root in roots):
        # The innermost root wins: `python.rates` is imported as `rates`, as its siblings import it.
        root = max(
            (each for each in roots if home.is_relative_to(each)), key=lambda x: len(x.parts)
        )
        own = ".".join(home.relative_to(root).parts)
        if home.with_suffix(".py").is_file() and not (home / "__init__.py").exists():
            return [own]
        if home.is_dir():
            members = list(_modules_under(home, root))
            return [own, *members] if own else members
    message = no_such("The project's folder", "module", name, sorted(top_level_names(roots)))
    raise ProjectError(f"{message} Correct `modules` in ontofn.toml.")


def _modules_under(package: Path, root: Path) -> Iterator[str]:
    """Yield the dotted name of each module in a package, apart from scripts and tests."""
    for path in sorted(package.rglob("*.py")):
        parts = path.relative_to(root).with_suffix("").parts
        if all(part.isidentifier() for part in parts) and not _is_script_or_test(path, parts):
            yield ".".join(parts).removesuffix(".__init__")


def _is_script_or_test(path: Path, parts: Sequence[str]) -> bool:
    """Return whether a file is a script or a test, which would run or need pytest if imported.

    A file that looks like a test and publishes a function is not counted as one.
    """
    if parts[-1] in ("__main__", "conftest") or parts == ("setup",):
        return True
    is_test = parts[-1].startswith("test_") or {"test", "tests"} & {*parts[:-1]}
    return bool(is_test) and b"@function" not in path.read_bytes()


def _check_none_hides_ours(roots: Sequence[Path]) -> None:
    if clashing := top_level_names(roots) & OUR_PACKAGES:
        name = min(clashing)
        raise ProjectError(
            f"The project's {name}.py, or its package {name}, would hide ontofn's own `{name}`. "
            f"Rename it (to my_{name}, say), and change the imports that mean it."
        )
