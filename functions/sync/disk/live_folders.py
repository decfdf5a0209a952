"""Turns the `[folders.TYPE]` tables into live folders, and refuses settings that are unsafe."""

import itertools
import os
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from functions.folders import FILENAME
from functions.loading.config import Config, FolderSettings, database_url, media_location
from functions.sync.disk.exclusions import Exclusions
from functions.sync.disk.folder import Folder
from ontology.errors import ProjectError, UnknownName, no_such
from ontology.schema.model import Schema, TypeSchema
from ontology.transfer.folders import document_property

# What pytest, uv, pip and coding agents read when they are started in a project's folder.
_TOOL_SETTINGS = """
    pyproject.toml pytest.ini pytest.toml setup.cfg tox.ini uv.toml uv.lock requirements.txt
    pyvenv.cfg AGENTS.md CLAUDE.md CLAUDE.local.md
"""


@dataclass(frozen=True)
class LiveFolder:
    """An object type whose files are kept in step with a folder."""

    type: str
    property: str
    """The name of the Media property that holds each file."""
    folder: Folder


def live_folders(project: Path, config: Config, schema: Schema) -> dict[str, LiveFolder]:
    """Return the live folders by their type's name. They need not exist yet."""
    found = {}
    for name, settings in config.folders.items():
        try:
            target = _file_property(schema.type_named(name), settings)
            found[name] = LiveFolder(name, target, _folder(project, config, settings))
        except (ProjectError, UnknownName) as error:
            raise ProjectError(f"{FILENAME}, [folders.{name}]: {error}") from None
    for first, second in itertools.combinations(found.values(), 2):
        if overlap(first.folder.root, second.folder.root):
            raise ProjectError(
                f"{FILENAME}: [folders.{first.type}] and [folders.{second.type}] overlap, so a "
                "file that is written for one would come into the other unapproved. Give them "
                "folders of which neither is inside the other."
            )
    return found


def overlap(first: Path, second: Path) -> bool:
    """Return whether two folders are the same, or one is inside the other."""
    return path_inside(first, second) is not None or path_inside(second, first) is not None


def path_inside(path: Path, folder: Path) -> str | None:
    """Return a path relative to a folder, "." for the folder itself, or None if it is outside.

    Folders are compared by identity too, which sees through bind mounts and differences of case.
    """
    path, folder = _resolved(path), _resolved(folder)
    for ancestor in (path, *path.parents):
        if ancestor == folder or _is_same(ancestor, folder):
            return path.relative_to(ancestor).as_posix()
    return None


def _file_property(type_schema: TypeSchema, settings: FolderSettings) -> str:
    name, media = type_schema.name, [each.name for each in type_schema.media]
    if type_schema.key.kind.family != "text":
        raise ProjectError(f"{name} needs a str key, which holds each file's path.")
    if not media:
        raise ProjectError(f"{name} needs a Media property for the files. Add `file: Media`.")
    target = settings.property or document_property(type_schema)
    if target is None:
        raise ProjectError(
            f'{name} has several Media properties. Name one, as in property = "{media[0]}".'
        )
    if target not in media:
        raise ProjectError(no_such(name, "Media property", target, media))
    return target


def _folder(project: Path, config: Config, settings: FolderSettings) -> Folder:
    if not settings.path.strip() or "://" in settings.path or "\0" in settings.path:
        raise ProjectError("`path` must name a folder on this host. Mount a network drive first.")
    root = _resolved(project / os.path.expanduser(settings.path))  # noqa: PTH111 - It never raises.
    own = set()
    for path in _own_paths(project, config):
        if path_inside(root, path) is not None:
            raise ProjectError(
                f"The folder is within {path}, which holds the project's data or libraries. "
                "Choose another `path`."
            )
        own.add(path_inside(path, root))
    own.add(path_inside(project, root))
    holds_code = path_inside(root, project) is not None
    exclusions = Exclusions(settings.ignore, list(filter(None, own)), holds_code)
    return Folder(root, exclusions, int(config.limits.media_mb * 2**20))


def _own_paths(project: Path, config: Config) -> Iterator[Path]:
    """Yield the files and folders that the project reads, other than its modules."""
    yield from (project / name for name in (FILENAME, *_TOOL_SETTINGS.split()))
    yield from (each.parent for each in project.glob("*/pyvenv.cfg"))
    yield Path(sys.prefix)
    # Both what the settings name, and what the environment puts in its place.
    for url in (database_url(config.database, project), config.database_url(project)):
        if url.database and url.get_backend_name() == "sqlite":
            yield from _with_suffixes(
                _resolved(Path(url.database)), ["", "-wal", "-shm", "-journal"]
            )
    for media in (media_location(config.media, project), config.media_location(project)):
        if isinstance(media, Path):
            yield media


def _with_suffixes(path: Path, suffixes: Iterable[str]) -> Iterator[Path]:
    return (Path(f"{path}{suffix}") for suffix in suffixes)


def _resolved(path: Path) -> Path:
    """Return a path with its links resolved. Unlike `Path.resolve`, this accepts a loop."""
    return Path(os.path.realpath(path))


def _is_same(first: Path, second: Path) -> bool:
    try:
        return first.samefile(second)
    except OSError:
        return False
