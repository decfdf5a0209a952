"""Works out what `ontofn init --from FOLDER --sync` adds to a project."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from functions.folders import FILENAME
from functions.project import Project
from functions.sync.disk.folder import MARKER
from ontology.errors import ProjectError
from ontology.schema.model import TypeSchema
from ontology.transfer.codegen.from_files import folder_type
from ontology.transfer.codegen.origin import Origin
from ontology.transfer.folders import document_property
from ontology.transfer.naming import class_names


def live_origin(project_folder: Path, source: Path, taken: list[str]) -> Origin:
    """Return what makes `source` a live folder: its setting and, unless it has one, a type."""
    if not (project_folder / FILENAME).exists():
        return _with_new_type(project_folder, source, taken)
    with Project.open(project_folder) as project:
        for live in project.runtime.live_folders.values():
            if live.folder.root == source.resolve():
                return Origin([], notes=[f"{source} is the live folder of {live.type} already."])
        [usual_name] = class_names([source.resolve().name])
        if (existing := project.catalog.schema.types.get(usual_name)) is None:
            return _with_new_type(project_folder, source, taken)
        _check_imported_from(project, existing, source)
    return Origin([], live_folders={usual_name: _setting(project_folder, source)})


@contextmanager
def unbound_on_failure(sources: Sequence[Path]) -> Iterator[None]:
    """After a failure, remove the markers that the block wrote into these folders."""
    new = [each / MARKER for each in sources if not os.path.lexists(each / MARKER)]
    try:
        yield
    except BaseException:
        for marker in new:
            with suppress(OSError):
                marker.unlink()
        raise


def _with_new_type(project_folder: Path, source: Path, taken: list[str]) -> Origin:
    declared = folder_type(source, taken)
    return Origin([declared], live_folders={declared.name: _setting(project_folder, source)})


def _setting(project_folder: Path, source: Path) -> str:
    """Return the `path` for a folder's settings. Raise `ProjectError` if it cannot be bound."""
    if not os.access(source, os.R_OK | os.W_OK | os.X_OK):
        raise ProjectError(
            f"A live folder must be readable and writable, and {source} is not, so nothing was "
            "written. To take a copy of its files, leave out --sync."
        )
    if os.path.lexists(source / MARKER):
        raise ProjectError(
            f"{source} is already the live folder of another project than the one that you named, "
            f"{project_folder.resolve()}, so nothing was written. If that other project is gone, "
            f"delete {source / MARKER}, and run this again."
        )
    if source.is_absolute() and not source.resolve().is_relative_to(project_folder.resolve()):
        return str(source)
    return os.path.relpath(source.resolve(), project_folder.resolve())


def _check_imported_from(project: Project, existing: TypeSchema, source: Path) -> None:
    """Raise `ProjectError` unless the type is empty, or has a file that the folder has too.

    A type that merely has the folder's name must not have its files written to that folder.
    """
    name = existing.name
    if name in project.runtime.live_folders:
        problem = f"has the live folder {project.runtime.live_folders[name].folder.root}"
    elif document_property(existing) is None:
        problem = "has no str key and Media property to hold a folder's files"
    else:
        objects = getattr(project.client.ontology.objects, name).iterate(properties=[])
        keys = [each.get_primary_key() for each in objects]
        if not keys or any(os.path.lexists(f"{source}/{key}") for key in keys):
            return
        problem = f"has none of the files in {source}"
    raise ProjectError(
        f"The project already has a type {name}, which {problem}, so nothing was written. To "
        f'choose the type yourself, add [folders.TYPE] and path = "..." to {FILENAME}, and run '
        "`ontofn sync`."
    )
