"""Writes the files of a new project."""

from pathlib import Path

import ontofn_demo
from functions.project import Project
from ontology.errors import ProjectError, listing

_TEMPLATES = Path(ontofn_demo.__file__).parent
_IGNORED = "ontofn.db\nontofn.db-*\n__pycache__/\n"


def create_starter(folder: Path) -> None:
    _copy(_TEMPLATES / "starter", folder)
    Project.open(folder).close()


def create_demo(folder: Path) -> None:
    from ontofn_demo.seed import seed

    _copy(_TEMPLATES / "project", folder)
    with Project.open(folder) as project:
        project.apply_built_in("seed", seed)


def _copy(template: Path, folder: Path) -> None:
    files = {path.name: path.read_bytes() for path in template.iterdir() if path.is_file()}
    if present := sorted(name for name in (*files, "ontofn.db") if (folder / name).exists()):
        raise ProjectError(
            f"{folder.resolve()} already holds {listing(present)}, so nothing was written. "
            "Name another folder."
        )
    if not (folder / ".gitignore").exists():
        files[".gitignore"] = _IGNORED.encode()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            (folder / name).write_bytes(content)
    except OSError as error:
        raise ProjectError(f"{folder} cannot be written: {error.strerror}.") from None
