"""A project's types from a table's file, or from a folder of documents."""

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


def from_folder(folder: Path, taken: list[str], track: Track) -> Origin:
    [name] = _names([folder.resolve().name], taken, folder)
    declared = TypeSource(name, _DOCUMENT, doc="A file, by its path inside the imported folder.")

    def load(snapshot: Reader) -> BuiltEdits:
        return import_path(snapshot, snapshot.schema.types[name], folder, ReadingOptions(), track)

    return Origin([declared], loads=[load])


def from_file(path: Path, taken: list[str], options: ReadingOptions, track: Track) -> Origin:
    """A type for each sheet."""
    tables, notes = _tables_in(path, options)
    names = _names([name_for(each, path, alone=len(tables) == 1) for each in tables], taken, path)

    def loader(name: str, table: Table) -> EditSource:
        return lambda snapshot: import_table(
            snapshot, snapshot.schema.types[name], table, path.parent, options, track
        )

    declarations = [
        type_for(name, table, options) for name, table in zip(names, tables, strict=True)
    ]
    return Origin(declarations, notes=notes, loads=[*map(loader, names, tables)])


def _tables_in(path: Path, options: ReadingOptions) -> tuple[list[Table], list[str]]:
    sheets, tables, notes = read_sheets(path, options), [], []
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
    """Running `init` again on the same data must not quietly make a second copy of it."""
    names = class_names(wanted, taken)
    if (usual := class_names(wanted)) != names and not {*usual} & {*names}:
        raise BadInput(
            f"The project already has {', '.join(usual)}. To update its objects, run `ontofn "
            f"import {usual[0]} {path}`; for a new type, rename {path.name}."
        )
    return names
