"""Presents a folder of documents as a table with one row for each file, ready to import."""

import os
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NoReturn

from ontology.errors import BadInput, listing
from ontology.schema.model import TypeSchema
from ontology.transfer.reading.table import Column, Table
from ontology.transfer.skipped_names import is_system_name, is_temporary_file

# A project may be created inside the folder that it imports, and must not import its own files.
_PROJECT_FILES = {"objects.py", "tools.py", "test_tools.py"}


def folder_table(folder: Path, type_schema: TypeSchema) -> Table:
    """Return a table with a row for each file in `folder` and its subfolders.

    The key is the file's path inside the folder. A text property called `name` gets the filename.
    """
    target = document_property(type_schema)
    if target is None:
        raise BadInput(
            f"To hold a folder, {type_schema.name} needs a str key for the paths, and either a "
            "single Media property or one called `file`. Make such a type with `ontofn init --from "
            "FOLDER`, or import a table whose media column holds paths."
        )
    notes: list[str] = []
    paths = _documents_in(folder, notes)
    cells = {type_schema.key.name: paths, target: list(paths)}
    name = type_schema.properties.get("name")
    if name and name.kind.family == "text":
        cells.setdefault("name", [path.rpartition("/")[2] for path in paths])
    columns = [Column(header, each) for header, each in cells.items()]
    return Table(folder.resolve().name, str(folder), columns, range(1, len(paths) + 1), notes=notes)


def document_property(type_schema: TypeSchema) -> str | None:
    """Return the name of the property for a folder's files, or None if the type has none.

    The type needs a text key, and either a single media property or one called `file`.
    """
    media = [each.name for each in type_schema.media]
    target = media[0] if len(media) == 1 else "file"
    return target if type_schema.key.kind.family == "text" and target in media else None


def _documents_in(folder: Path, notes: list[str]) -> list[str]:
    """Return the sorted relative paths of a folder's files. Add a note about any skipped."""
    root = folder.resolve()
    found: list[str] = []
    skipped: defaultdict[str, list[str]] = defaultdict(list)
    for path in _walk(folder):
        relative = path.relative_to(folder).as_posix()
        if is_temporary_file(path.name):
            skipped["temporary files"].append(relative)
        elif path.is_file() and path.resolve().is_relative_to(root):
            found.append(relative)
        else:
            skipped["links or special files"].append(relative)
    notes += [f"{folder}: skipped {listing(paths)} ({kind})." for kind, paths in skipped.items()]
    return sorted(found)


def _walk(folder: Path) -> Iterator[Path]:
    """Yield the files under a folder, and the links to folders, which are not followed."""
    for parent, folders, files in os.walk(folder, onerror=_raise_unreadable):
        folders[:] = [name for name in folders if not is_system_name(name)]
        if "ontofn.toml" in files:
            files = [x for x in files if x not in _PROJECT_FILES]
        yield from (Path(parent, name) for name in files if not is_system_name(name))
        subfolders = (Path(parent, name) for name in folders)
        yield from (path for path in subfolders if path.is_symlink())


def _raise_unreadable(error: OSError) -> NoReturn:
    raise BadInput(f"{error.filename} cannot be read: {error.strerror}. Nothing was imported.")
