"""Finds a project's folder. It imports little, as importing `functions` needs it."""

import os
from pathlib import Path

from ontology.errors import ProjectError

FILENAME = "ontofn.toml"


def find_project() -> Path:
    """The folder that `ONTOFN_PROJECT` names, or else the nearest one with an `ontofn.toml`."""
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
    """Where its modules are imported from: itself, and the `python` of a Foundry repository."""
    candidates = folder / "python", *sorted(folder.glob("[!.]*/python"))
    return [folder, *(x for x in candidates if x.is_dir() and not (x / "__init__.py").exists())]
