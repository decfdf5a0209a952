"""Finds a project's folder. This module imports little, because `functions` imports it."""

import os
from pathlib import Path

from ontology.errors import ProjectError

FILENAME = "ontofn.toml"


def find_project() -> Path:
    """Return the folder that `ONTOFN_PROJECT` names, or else the nearest with an `ontofn.toml`."""
    if named := os.environ.get("ONTOFN_PROJECT"):
        return Path(named).resolve()
    here = Path.cwd().resolve()
    for folder in (here, *here.parents):
        if (folder / FILENAME).is_file():
            return folder
    raise ProjectError(
        f"There is no {FILENAME} in {here} or above it. Name a project with -C or "
        "ONTOFN_PROJECT, or make one with `ontofn init`."
    )


def source_roots(folder: Path) -> list[Path]:
    """Return the folders that a project's modules are imported from.

    They are the project's folder, and each `python` folder of a Foundry repository in it.
    """
    candidates = [folder / "python", *sorted(folder.glob("[!.]*/python"))]
    inner = [path for path in candidates if path.is_dir() and not (path / "__init__.py").exists()]
    return [folder, *inner]
