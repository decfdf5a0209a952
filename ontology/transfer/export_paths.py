"""Chooses safe paths for exported files. Their names come from the data, so none is trusted."""

import itertools
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path, PurePosixPath

from ontology.errors import Refused

_LONGEST_BYTES = 240


def safe_path(stored: str) -> PurePosixPath:
    """Return a stored filename as a relative path that stays inside any folder, on any system."""
    parts = [_safe_name(part) for part in re.split(r"[/\\]", stored) if part.strip(". ")]
    return PurePosixPath(*parts or ["unnamed"])


def _safe_name(name: str) -> str:
    """Return one part of a path without control characters or a drive, and short enough to write.

    It never starts with a dot, since a file such as .git/config or .envrc can make a program run
    commands.
    """
    name = re.sub(r"^\.|(?<=^[A-Za-z]):|[\x00-\x1f]", "_", name)
    if len(name.encode()) <= _LONGEST_BYTES:
        return name
    return name.encode()[: _LONGEST_BYTES - 40].decode(errors="ignore") + name[-10:]


def distinct_paths(wanted: Sequence[tuple[str, str]]) -> Iterator[PurePosixPath]:
    """Yield a different safe path for each stored filename, given with the key of its object.

    Files that would collide each go in a folder that is named after that key.
    """
    paths = [safe_path(stored) for stored, _ in wanted]
    uses = Counter(_comparable(path) for path in paths)
    uses.update({_comparable(folder) for path in paths for folder in path.parents})
    for path, (_, owner) in zip(paths, wanted, strict=True):
        if uses[_comparable(path)] > 1:
            name = _safe_name("_".join(safe_path(owner).parts))
            folders = (f"{name}-{n}" if n > 1 else name for n in itertools.count(1))
            folder = next(each for each in folders if _comparable(each) not in uses)
            uses[_comparable(folder)] = 1
            path = folder / path
        yield path


def _comparable(path: object) -> str:
    """Return a path in a form that is equal for the same file. Only Linux is taken to mind case."""
    return str(path) if sys.platform == "linux" else str(path).casefold()


def check_inside(folder: Path, paths: Iterable[PurePosixPath]) -> None:
    """Raise `Refused` if a path follows a link out of the folder."""
    root = folder.resolve()
    for path in paths:
        if not (folder / path).resolve().is_relative_to(root):
            raise Refused(f"{folder / path} is a link out of {folder}. Nothing was written.")
