"""Turns the `[folders.TYPE]` tables into live folders, and refuses settings that are unsafe."""

import itertools
import sys
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from functions.folders import FILENAME
from functions.loading.config import Config, FolderSettings, database_url, media_location
from functions.sync.disk.exclusions import Exclusions
from functions.sync.disk.folder import Folder
from functions.sync.disk.guard import Guard
from functions.sync.disk.overlaps import overlap, path_inside, resolved, root_of
from ontology.errors import ProjectError, UnknownName, no_such
from ontology.history.pulled_files import pulled_digests
from ontology.schema.model import Schema, TypeSchema
from ontology.store.read.reader import Reader
from ontology.transfer.folders import document_property

# What pytest, uv, pip and coding agents read in a project's folder, or in one above it.
_TOOL_SETTINGS = """
    pyproject.toml pytest.ini pytest.toml setup.cfg tox.ini uv.toml uv.lock requirements.txt
    conftest.py AGENTS.md CLAUDE.md CLAUDE.local.md
"""


@dataclass(frozen=True)
class LiveFolder:
    """An object type whose files are kept in step with a folder."""

    type: str
    property: str
    """The name of the Media property that holds each file."""
    folder: Folder


def live_folders(
    project: Path,
    config: Config,
    schema: Schema,
    modules: Collection[Path],
    reader: Callable[[], Reader],
) -> dict[str, LiveFolder]:
    """Return the live folders by their type's name. They need not exist yet.

    `modules` holds the files of the project's modules. `reader` is not called until a write.
    """
    found = {}
    for name, settings in config.folders.items():
        try:
            target = _file_property(schema.type_named(name), settings)
            root = root_of(project, settings)
            exclusions = _exclusions(root, settings, project, config, modules)
        except (ProjectError, UnknownName) as error:
            raise ProjectError(f"{FILENAME}, [folders.{name}]: {error}") from None
        allowed = {each.lower().removeprefix(".") for each in settings.allow_executable}
        guard = Guard(allowed, partial(_pulled_digests, reader, name, target))
        folder = Folder(root, exclusions, guard, max_bytes=int(config.limits.media_mb * 2**20))
        found[name] = LiveFolder(name, target, folder)
    for first, second in itertools.combinations(found.values(), 2):
        if overlap(first.folder.root, second.folder.root):
            raise ProjectError(
                f"{FILENAME}: [folders.{first.type}] and [folders.{second.type}] overlap, so a "
                "file that is written for one would come into the other unapproved. Give them "
                "folders of which neither is inside the other."
            )
    return found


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


def _pulled_digests(reader: Callable[[], Reader], name: str, target: str, path: str) -> set[str]:
    return pulled_digests(reader(), name, target, path)


def _exclusions(
    root: Path, settings: FolderSettings, project: Path, config: Config, modules: Collection[Path]
) -> Exclusions:
    own = {path_inside(each, root) for each in _own_paths(project, config, root)}
    if "." in own or any(path_inside(root, each) for each in _media_folders(project, config)):
        raise ProjectError(
            "That folder holds the project's own data or libraries. Choose another `path`."
        )
    own.add(path_inside(project, root))
    holds_code = path_inside(root, project) or any(
        path_inside(each, root) for each in modules if not path_inside(each, project)
    )
    return Exclusions(settings.ignore, list(filter(None, own)), bool(holds_code))


def _own_paths(project: Path, config: Config, root: Path) -> Iterator[Path]:
    """Yield the files and folders that the project reads, other than its modules."""
    yield project / FILENAME
    for folder in (project, *project.parents):
        if path_inside(folder, root):
            yield from (folder / name for name in _TOOL_SETTINGS.split())
    yield from (each.parent for each in project.glob("*/pyvenv.cfg"))
    yield Path(sys.prefix)
    yield from _media_folders(project, config)
    for url in (database_url(config.database, project), config.database_url(project)):
        if url.database and url.get_backend_name() == "sqlite":
            file = resolved(url.database)
            yield from (Path(f"{file}{suffix}") for suffix in ("", "-wal", "-shm", "-journal"))
    for written in config.sandbox.read:
        path = project / Path(written).expanduser()
        is_the_projects = path_inside(project, root) and path_inside(path, project)
        if path_inside(path, root) and not is_the_projects:
            raise ProjectError(
                f"{written!r}, in `read` under [sandbox], is in this folder, so code could read "
                "its files whatever the grants. Move it out of the folder."
            )
        yield path


def _media_folders(project: Path, config: Config) -> list[Path]:
    """Return the media folder that the settings name, and any that `ONTOFN_MEDIA` names."""
    places = (media_location(config.media, project), config.media_location(project))
    return [each for each in places if isinstance(each, Path)]
