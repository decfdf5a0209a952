"""Generates object types from a table file, or from a folder of documents."""

from pathlib import Path

from ontology.errors import BadInput
from ontology.progress import Track
from ontology.store.read.reader import Reader
from ontology.transfer.codegen.inference import type_for
from ontology.transfer.codegen.origin import Origin
from ontology.transfer.codegen.source import PropertySource, TypeSource
from ontology.transfer.edit_source import BuiltEdits, EditSource
from ontology.transfer.importing import import_path, import_table
from ontology.transfer.naming import class_names
from ontology.transfer.reading.files import as_table, name_for, read_sheets
from ontology.transfer.reading.table import ReadingOptions, Table

_DOCUMENT = [
    PropertySource("path", "str", key=True),
    PropertySource("name", "str"),
    PropertySource("file", "Media"),
]


def folder_type(folder: Path, taken: list[str]) -> TypeSource:
    """Return a type with one object for each file in a folder."""
    [name] = _names([folder.resolve().name], taken, folder)
    return TypeSource(name, _DOCUMENT, doc="A file, by its path inside its folder.")


def from_folder(folder: Path, taken: list[str], track: Track) -> Origin:
    """Return the type for a folder, and the import that fills it."""
    declared = folder_type(folder, taken)
    name = declared.name

    def load(snapshot: Reader) -> BuiltEdits:
        return import_path(snapshot, snapshot.schema.types[name], folder, ReadingOptions(), track)

    return Origin([declared], loads=[load])


def from_file(path: Path, taken: list[str], options: ReadingOptions, track: Track) -> Origin:
    """Return a type for each table in a file, and the imports that fill those types."""
    tables, notes = _tables_in(path, options)
    names = _names([name_for(each, path, alone=len(tables) == 1) for each in tables], taken, path)

    def loader(name: str, table: Table) -> EditSource:
        return lambda snapshot: import_table(
            snapshot, snapshot.schema.types[name], table, path.parent, options, track
        )

    declarations = [
        type_for(name, table, options) for name, table in zip(names, tables, strict=True)
    ]
    return Origin(declarations, notes=notes, loads=list(map(loader, names, tables)))


def _tables_in(path: Path, options: ReadingOptions) -> tuple[list[Table], list[str]]:
    """Return the tables in a file, and notes about the sheets that were skipped."""
    sheets = read_sheets(path, options)
    tables = []
    notes = []
    for sheet in sheets:
        try:
            table = as_table(sheet, options)
        except BadInput as error:
            if len(sheets) == 1:
                raise
            notes.append(f"Skipped a sheet. {error} Add it on its own with --sheet.")
            continue
        if table.columns:
            tables.append(table)
        else:
            notes.append(f"Skipped {table.label}, which is empty.")
    if not tables:
        raise BadInput(" ".join([f"{path} holds no table, so nothing was written.", *notes]))
    return tables, notes


def _names(wanted: list[str], taken: list[str], path: Path) -> list[str]:
    """Return class names for new types. Raise `BadInput` if the project has all of them already.

    This keeps a second `init` on the same data from silently making a second copy of it.
    """
    names = class_names(wanted, taken)
    usual = class_names(wanted)
    if usual != names and set(usual).isdisjoint(names):
        raise BadInput(
            f"The project already has {', '.join(usual)}. To update its objects, run `ontofn "
            f"import {usual[0]} {path}`; for a new type, rename {path.name}."
        )
    return names
