"""A folder of documents as a table, with a row for each."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NoReturn

from ontology.errors import BadInput, listing
from ontology.schema.model import TypeSchema
from ontology.transfer.reading.table import Column, Table

_SYSTEM_FILES = {"thumbs.db", "desktop.ini", "__macosx", "__pycache__"}
# A project may be made inside the very folder that it takes its documents from.
_PROJECT_FILES = {"ontofn.toml", "objects.py", "tools.py"}


def folder_table(folder: Path, type_schema: TypeSchema) -> Table:
    """The key is each file's path inside the folder, and `name`, if there is one, its name."""
    if (target := document_property(type_schema)) is None:
        raise BadInput(
            f"To hold a folder, {type_schema.name} needs a str key for each path, and one Media "
            "property, or one called `file`. Make such a type with `ontofn init --from FOLDER`, or "
            "import a table whose media column holds paths."
        )
    notes: list[str] = []
    paths = _documents_in(folder, notes)
    cells = {type_schema.key.name: paths, target: list(paths)}
    if (name := type_schema.properties.get("name")) and name.kind.family == "text":
        cells.setdefault("name", [path.rpartition("/")[2] for path in paths])
    columns = [Column(header, each) for header, each in cells.items()]
    return Table(folder.resolve().name, str(folder), columns, range(1, len(paths) + 1), notes=notes)


def document_property(type_schema: TypeSchema) -> str | None:
    """The property for the files, if the type can hold a folder."""
    media = [each.name for each in type_schema.media]
    target = media[0] if len(media) == 1 else "file"
    return target if type_schema.key.kind.family == "text" and target in media else None


def _documents_in(folder: Path, notes: list[str]) -> list[str]:
    root = folder.resolve()
    found: list[str] = []
    skipped: list[str] = []
    for path in _walk(folder):
        is_inside = path.is_file() and path.resolve().is_relative_to(root)
        (found if is_inside else skipped).append(path.relative_to(folder).as_posix())
    if skipped:
        notes.append(f"{folder}: skipped {listing(skipped)}, being links or special files.")
    return sorted(found)


def _walk(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder, onerror=_raise_unreadable):
        folders[:] = filter(_is_wanted, folders)
        if "ontofn.toml" in files:
            files = [x for x in files if x not in _PROJECT_FILES and not x.startswith("ontofn.db")]
        yield from (Path(parent, name) for name in files if _is_wanted(name))
        yield from (path for name in folders if (path := Path(parent, name)).is_symlink())


def _is_wanted(name: str) -> bool:
    return not name.startswith((".", "~$")) and name.lower() not in _SYSTEM_FILES


def _raise_unreadable(error: OSError) -> NoReturn:
    raise BadInput(f"{error.filename} cannot be read: {error.strerror}. Nothing was imported.")
