"""Turns changes in a folder into the edits that make the same changes to the objects."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from functions.sync.rounds import upload
from functions.sync.steps import FileState, filename_in
from ontology.edits import EditRecord
from ontology.errors import Conflict
from ontology.history.log import Log
from ontology.media import Media
from ontology.plan import Values
from ontology.schema.model import TypeSchema
from ontology.store.read.reader import Reader


class Pull(NamedTuple):
    """A file to bring into the project, with its upload, or None if it was deleted."""

    state: FileState
    new: Media | None


@dataclass(frozen=True)
class FolderEdits:
    """Makes the edits of a folder's objects, on one snapshot."""

    snapshot: Reader
    type_schema: TypeSchema
    property: str

    def of_pulls(self, pulls: Sequence[Pull]) -> Iterator[EditRecord]:
        """Yield the edits. Raise `Conflict` if a file has changed in the project meanwhile."""
        rows = self._rows([each.state.path for each in pulls], [self.property])
        name = self.type_schema.name
        for state, new in pulls:
            row = rows.get(state.path)
            if (row[self.property] if row else None) != state.held:
                raise Conflict(f"{state.path} has changed.")
            if new is None:
                yield "delete", name, state.path, {}
            elif row:
                yield "edit", name, state.path, {self.property: new}
            else:
                yield "create", name, state.path, self._new_values(state) | {self.property: new}

    def of_renames(self, new_paths: Mapping[str, str]) -> Iterator[EditRecord]:
        """Yield the edits that give objects new keys, and keep their values and their links."""
        rows = self._rows(list(new_paths))
        if len(rows) < len(new_paths):
            raise Conflict("A renamed file's object has been deleted.")
        for old, new in new_paths.items():
            yield "delete", self.type_schema.name, old, {}
            yield "create", self.type_schema.name, new, self._moved(rows[old], old, new_paths)
        yield from self._foreign_keys(new_paths)
        yield from self._links(new_paths)

    def _new_values(self, state: FileState) -> Values:
        """Return a new object's values: its name or, if it is being brought back, all it had."""
        if state.base and (values := self._values_when_deleted(state.path)):
            return values
        return {"name": state.filename} if self._has_name() else {}

    def _values_when_deleted(self, path: str) -> Values:
        entries = Log(self.snapshot).timeline(self.type_schema.name, path)
        deletes = (change for each in entries for change in each.changes if change.kind == "delete")
        before = next((each.before for each in deletes), None) or {}
        values = {name: before[name] for name in self.type_schema.properties if name in before}
        for reference in self.type_schema.references:
            name = reference.property.name
            if values.get(name) and not self.snapshot.existing(reference.target, [values[name]]):
                del values[name]
        return values

    def _moved(self, row: Values, old: str, new_paths: Mapping[str, str]) -> Values:
        """Return an object's values as they are to be under its new key."""
        values = {name: each for name, each in row.items() if name != self.type_schema.key.name}
        filename = filename_in(new_paths[old])
        file = values[self.property]
        if file and file.file.filename != filename:
            content = self.snapshot.stored(file.file).read()
            values[self.property] = upload(self.snapshot, content, filename)
        if self._has_name() and values["name"] == filename_in(old):
            values["name"] = filename
        for reference in self.type_schema.references:
            name = reference.property.name
            if reference.target is self.type_schema and values.get(name) in new_paths:
                values[name] = new_paths[values[name]]
        return values

    def _foreign_keys(self, new_paths: Mapping[str, str]) -> Iterator[EditRecord]:
        for reference in self.type_schema.referrers:
            holder, name = reference.holder, reference.property.name
            for row in self.snapshot.rows_with_value(reference.property, new_paths, [name]):
                key = row[holder.key.name]
                if not (holder is self.type_schema and key in new_paths):
                    yield "edit", holder.name, key, {name: new_paths[row[name]]}

    def _links(self, new_paths: Mapping[str, str]) -> Iterator[EditRecord]:
        """Yield the many-to-many links of the new keys. Those of the old ones go with them."""
        for link in self.snapshot.schema.many_to_many:
            sources: Mapping[Any, str] = new_paths if link.source is self.type_schema else {}
            targets: Mapping[Any, str] = new_paths if link.target is self.type_schema else {}
            for source, target in self.snapshot.link_keys(link, sources, targets):
                far_end = link.target.name, targets.get(target, target)
                yield "link", link.source.name, sources.get(source, source), {link.name: far_end}

    def _has_name(self) -> bool:
        """Return whether the type has the text property `name`, which holds the filename."""
        name = self.type_schema.properties.get("name")
        return bool(name and name.kind.family == "text" and name is not self.type_schema.key)

    def _rows(self, paths: list[str], wanted: list[str] | None = None) -> dict[str, Values]:
        key = self.type_schema.key
        return {row[key.name]: row for row in self.snapshot.rows_with_value(key, paths, wanted)}
