"""The class of the pytest fixture `ontofn`."""

from pathlib import Path
from typing import Any

from functions.actions.operations import Seed
from functions.project import Project
from ontology.errors import InvalidValue
from ontology.media import Media
from ontology.schema.object_type import ObjectType
from ontology.store.read.reader import Reader
from ontology.transfer.edit_source import BuiltEdits
from ontology_sdk import FoundryClient


class ScratchProject(Project):
    """A project on a database of its own. `with ontofn.as_user("ana"):` acts as that user."""

    def add(self, type: type[ObjectType] | str, key: object = None, /, **values: object) -> Any:
        """Store an object, whatever the grants and approvers, and return it.

        A `Path` stands for its file.
        """
        type_schema = self.type_schema(type)
        owner = self.as_user(None)
        given = {name: owner._uploaded(value) for name, value in values.items()}

        def build(snapshot: Reader) -> BuiltEdits:
            edits = FoundryClient.on(snapshot).ontology.edits()
            getattr(edits.objects, type_schema.name).create(key, **given)
            return BuiltEdits(edits.get_edits())

        changes = owner.submit(Seed(build)).changes
        made = next(x.key for x in changes if (x.kind, x.type) == ("create", type_schema.name))
        return owner.store.live.load(type_schema, made)

    def file(self, content: Path | bytes, filename: str | None = None) -> Media:
        """Upload a file and return it, for `add` or for an action's parameter."""
        if isinstance(content, Path):
            return self.file(content.read_bytes(), filename or content.name)
        if filename is None:
            raise InvalidValue('Bytes need a name, as in file(b"...", "notes.txt").')
        return self.store.stage(content, filename)

    def _uploaded(self, value: object) -> object:
        """Return the value, with a file uploaded anew, since only its uploader may assign it."""
        if isinstance(value, Media):
            return self.file(value.get_media_content().read(), value.file.filename)
        return self.file(value) if isinstance(value, Path) else value
