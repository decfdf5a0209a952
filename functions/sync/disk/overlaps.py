"""Tells whether folders overlap, and keeps exports and imports out of live folders."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from functions.loading.config import Config, FolderSettings
from ontology.errors import ProjectError, Refused

if TYPE_CHECKING:
    from functions.sync.disk.live_folders import LiveFolder


def root_of(project: Path, settings: FolderSettings) -> Path:
    """Return a live folder's absolute path, with its links resolved."""
    if not settings.path.strip() or "://" in settings.path or "\0" in settings.path:
        raise ProjectError("`path` must name a folder on this host. Mount a network drive first.")
    try:
        return resolved(project / Path(settings.path).expanduser())
    except RuntimeError:
        raise ProjectError(f"No home folder matches {settings.path!r}. Write it out.") from None


def check_outbox(outbox: Path, project: Path, config: Config) -> None:
    """Raise `Refused` if an outbox overlaps a live folder."""
    for name, settings in config.folders.items():
        if overlap(outbox, root_of(project, settings)):
            raise Refused(
                f"The outbox {outbox} overlaps the live folder of {name}, so an exported file "
                "could come back in unapproved. Choose an outbox that is neither inside that "
                "folder nor around it."
            )


def check_export(live_folders: Mapping[str, "LiveFolder"], files: Iterable[Path]) -> None:
    """Raise `Refused` if any of these files would be pulled from a live folder, once written."""
    for file in files:
        for name, live in live_folders.items():
            inner = path_inside(file, live.folder.root)
            if inner == "." or (inner and not live.folder.ignores(inner)):
                raise Refused(
                    f"{file} is in the live folder of {name}, from which it would come back in "
                    "unapproved, so nothing was written. Choose another place. To bring that "
                    "folder up to date, run `ontofn sync`."
                )


def check_import(live: "LiveFolder", source: Path) -> None:
    """Raise `Refused` if importing a folder would bring in a live folder's own files again."""
    inner = path_inside(source, live.folder.root)
    is_ignored = inner is not None and inner != "." and live.folder.ignores(inner)
    if source.is_dir() and overlap(source, live.folder.root) and not is_ignored:
        raise Refused(
            f"{source} overlaps the live folder of {live.type}, whose files need no import, so "
            "nothing was changed. To bring in what people have saved there, run `ontofn sync`."
        )


def overlap(first: Path, second: Path) -> bool:
    """Return whether two folders are the same, or one is inside the other."""
    return path_inside(first, second) is not None or path_inside(second, first) is not None


def path_inside(path: Path, folder: Path) -> str | None:
    """Return a path relative to a folder, "." for the folder itself, or None if it is outside.

    Folders are compared by identity too, which sees through bind mounts and differences of case.
    """
    path, folder = resolved(path), resolved(folder)
    for ancestor in (path, *path.parents):
        if ancestor == folder or _is_same(ancestor, folder):
            return path.relative_to(ancestor).as_posix()
    return None


def resolved(path: Path | str) -> Path:
    """Return a path with its links resolved. Unlike `Path.resolve`, this accepts a loop."""
    return Path(os.path.realpath(path))


def _is_same(first: Path, second: Path) -> bool:
    try:
        return first.samefile(second)
    except OSError:
        return False
