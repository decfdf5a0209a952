"""Turns the rows of a table into edits. Each row creates an object or updates a stored one."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ontology.client.object_set import object_set_class
from ontology.edits import AddObject, ModifyObject, ObjectLocator, OntologyEdit
from ontology.errors import BadInput, InvalidValue, LimitExceeded, brief, counted, listing
from ontology.progress import Track
from ontology.query.predicates import Compare
from ontology.schema.model import TypeSchema
from ontology.schema.properties import Property
from ontology.store.read.reader import Reader
from ontology.transfer.edit_source import BuiltEdits
from ontology.transfer.folders import folder_table
from ontology.transfer.matching import properties_for, table_for
from ontology.transfer.reading.cells import values_in
from ontology.transfer.reading.table import ABSENT, Column, ReadingOptions, Table
from ontology.transfer.uploading import Uploader, digest_of


def import_path(
    snapshot: Reader, type_schema: TypeSchema, path: Path, options: ReadingOptions, track: Track
) -> BuiltEdits:
    """Return the edits that import a table file, or a folder of documents, into one type."""
    table, files = _table_at(type_schema, path, options)
    if not table.columns:
        return BuiltEdits([], [f"{table.label} is empty."])
    return import_table(snapshot, type_schema, table, files, options, track)


def input_digests(
    type_schema: TypeSchema, path: Path, options: ReadingOptions
) -> dict[str, str | None]:
    """Return the SHA-256 of each file that an import would read: its table, and those it names."""
    table, files = _table_at(type_schema, path, options)
    digests = {} if path.is_dir() else {"": digest_of(path.resolve().parent, path.resolve().name)}
    if not table.columns:
        return digests
    columns = properties_for(type_schema, table).items()
    kinds = {column: each.kind for column, each in columns if each.kind.family == "media"}
    for names in values_in(table, kinds, options).values():
        digests |= {name: digest_of(files, name) for name in names if isinstance(name, str)}
    return digests


def _table_at(type_schema: TypeSchema, path: Path, options: ReadingOptions) -> tuple[Table, Path]:
    """Return the table that a path stands for, and the folder of the files that it names."""
    if path.is_dir():
        return folder_table(path, type_schema), path
    return table_for(type_schema, path, options), options.files_in or path.parent


def import_table(
    snapshot: Reader,
    type_schema: TypeSchema,
    table: Table,
    files: Path,
    options: ReadingOptions,
    track: Track,
) -> BuiltEdits:
    """Return the edits that import a table. Raise `BadInput` with every problem found in it.

    The paths in media columns are relative to the folder `files`.
    """
    properties = properties_for(type_schema, table)
    values = values_in(table, {column: each.kind for column, each in properties.items()}, options)
    upsert = _Upsert(snapshot, type_schema, table, Uploader(snapshot, files), track, [])
    edits = upsert.edits({each: (column, values[column]) for column, each in properties.items()})
    return BuiltEdits(
        track(edits, len(table.row_numbers), f"Planning {type_schema.name}"), table.notes
    )


@dataclass(frozen=True)
class _Upsert:
    """Checks a table's values against a type, and turns each row into a create or an edit."""

    snapshot: Reader
    type_schema: TypeSchema
    table: Table
    uploader: Uploader
    track: Track
    problems: list[str]

    def edits(self, given: dict[Property, tuple[Column, list[Any]]]) -> Iterator[OntologyEdit]:
        """Return an iterator of one edit for each row, given each property's column and values.

        Every cell is checked before this returns, so a problem raises here and not during
        iteration.
        """
        key_column, key_values = given.pop(self.type_schema.key, (None, []))
        keys = self._checked_keys(key_column, key_values)
        stored = self.snapshot.existing(self.type_schema, (key for key in keys if key is not None))
        is_new = [key not in stored for key in keys]
        fields = {
            subject.api_name: self._checked_values(subject, column, values, keys, is_new)
            for subject, (column, values) in given.items()
        }
        self._check_required_columns(set(given), is_new)
        if self.problems:
            raise self.table.refusal(self.problems)
        self.table.columns.clear()  # Free what may be millions of cells before planning starts.
        return _as_edits(self.type_schema.name, keys, is_new, fields)

    def _checked_keys(self, column: Column | None, values: list[Any]) -> list[Any]:
        """Return each row's key, or None where the key is to be generated.

        Raise `BadInput` for keys that are invalid, repeated, or blank where they are required.
        """
        key = self.type_schema.key
        table = self.table
        if column is None:
            table.notes.append(f"{table.label} has no column for {key}, so every row is new.")
            return [None] * len(table.row_numbers)
        if key.kind.family == "text":
            values = self._trimmed(values)
        first_rows: dict[Any, int] = {}
        for index, value in enumerate(values):
            if value is None or value is ABSENT:
                values[index] = None
                if not self.type_schema.generates_keys:
                    problem = "the key is blank. Fill it in, or remove the row."
                    self._add_problem(index, column, problem)
                continue
            value = self._accepted(key, column, index, value)
            if value is None:
                continue
            values[index] = value
            first = first_rows.setdefault(value, index)
            if first != index:
                row = table.row_numbers[first]
                problem = f"{brief(value)} is a duplicate of the key in row {row}. Remove one."
                self._add_problem(index, column, problem)
        if self.problems:
            raise table.refusal(self.problems)
        return values

    def _trimmed(self, keys: list[Any]) -> list[Any]:
        """Strip the spaces around text keys, so that a stray one does not create a second object.

        A key is left as it is if a stored object has exactly that key.
        """
        padded = {key for key in keys if isinstance(key, str) and key != key.strip()}
        with suppress(InvalidValue):
            padded -= self.snapshot.existing(self.type_schema, padded)
        return [(key.strip() or None) if key in padded else key for key in keys]

    def _checked_values(
        self, subject: Property, column: Column, values: list[Any], keys: list[Any], new: list[bool]
    ) -> list[Any]:
        """Check one column's values in place, upload the files that it names, and return it.

        A value becomes `ABSENT` where the property should keep its stored value or take its
        default.
        """
        stay_empty = self._keys_with_empty_text(subject) if None in values else set()
        cells: Iterable[tuple[int, Any]] = enumerate(values)
        is_media = subject.kind.family == "media"
        if is_media:
            cells = self.track(cells, len(values), "Reading files")
        for index, value in cells:
            if value is None:
                if keys[index] in stay_empty or (subject.has_default and not subject.nullable):
                    value = ABSENT
                elif not subject.nullable:
                    self._add_problem(index, column, f"it is blank, and {subject} is required.")
            elif value is ABSENT:
                if new[index] and not (subject.nullable or subject.has_default):
                    self._add_problem(index, column, f"it is missing, and {subject} is required.")
            elif is_media:
                stored_key = None if new[index] else keys[index]
                value = self._uploaded(subject, column, index, value, stored_key)
            else:
                value = self._accepted(subject, column, index, value)
            values[index] = value
        return values

    def _keys_with_empty_text(self, subject: Property) -> set[Any]:
        """Return the keys of the stored objects whose value for this property is the empty string.

        The empty string is exported as a blank cell, so importing that blank must not change it to
        None.
        """
        if subject.kind.family != "text" or self.table.is_typed:
            return set()
        objects = object_set_class(self.type_schema)(self.snapshot)
        empty = objects.where(Compare(subject.owner, subject.name, "eq", ""))
        return {each.get_primary_key() for each in empty.iterate(properties=[])}

    def _accepted(self, subject: Property, column: Column, index: int, value: object) -> Any:
        """Return the value to store for a cell, or record the problem and return None."""
        try:
            return subject.accept(value)
        except InvalidValue as error:
            self._add_problem(index, column, error.message)
            return None

    def _uploaded(self, subject: Property, column: Column, index: int, path: str, key: Any) -> Any:
        """Upload and return the file that a cell names, or record the problem and return None."""
        holder = None if key is None else self.snapshot.load(self.type_schema, key)
        try:
            return self.uploader.upload(path, current=getattr(holder, subject.name, None))
        except (BadInput, InvalidValue, LimitExceeded) as error:
            self._add_problem(index, column, error.message)
            return None

    def _check_required_columns(self, given: set[Property], is_new: Sequence[bool]) -> None:
        """Record a problem if the table creates objects but lacks a required property's column."""
        missing = [
            each.name
            for each in self.type_schema.properties.values()
            if each not in given and each is not self.type_schema.key
            if not (each.nullable or each.has_default)
        ]
        if missing and any(is_new):
            self.problems.append(
                f"It would create {counted(sum(is_new), 'object')}, the first from row "
                f"{self.table.row_numbers[is_new.index(True)]}, and has no column for the required "
                f"{listing(missing, 20)}. Add the missing columns, or correct the keys."
            )

    def _add_problem(self, index: int, column: Column, text: str) -> None:
        self.problems.append(f"{self.table.place(index, column)}: {text}")


def _as_edits(
    type_name: str, keys: list[Any], is_new: list[bool], fields: dict[str, list[Any]]
) -> Iterator[OntologyEdit]:
    for key, new, *row in zip(keys, is_new, *fields.values(), strict=True):
        values = {name: each for name, each in zip(fields, row, strict=True) if each is not ABSENT}
        locator = ObjectLocator(type_name, key)
        yield AddObject(locator, values) if new else ModifyObject(locator, values)
