"""The fields that refer to objects and to files."""

import json
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from pydantic_core import from_json

from functions.present.json_data import to_json_data
from functions.present.values import text_of
from functions.serve.console.forms.draft import Draft
from functions.serve.console.forms.field import Field
from functions.serve.console.tables.searching import searched
from ontology.errors import InvalidValue, LimitExceeded
from ontology.history.diffs import is_held
from ontology.media import Media
from ontology.query.references import PropertyReference
from ontology.schema.model import TypeSchema
from ontology.schema.object_type import ObjectType
from ontology.values import as_text

_MOST_FOUND = 6


@dataclass(frozen=True)
class Option:
    """An object that can be picked."""

    sent: str
    """What the form sends for it, which is its key as JSON."""
    key: str
    title: str = ""


@dataclass(frozen=True)
class Options:
    """The objects that a picker shows."""

    picked: list[Option]
    found: list[Option]
    """The first few that the search finds, other than those picked."""
    has_more: bool


@dataclass(frozen=True, kw_only=True)
class Picker(Field):
    """One object or several, picked among those that the search in `name~search` finds."""

    widget = "picker"
    type: TypeSchema
    many: bool = False

    def write(self, draft: Draft, name: str, value: Any) -> None:
        keys = value if isinstance(value, list) else [] if value is None else [value]
        draft.put(name, *map(json.dumps, keys))
        if self.many:
            self._write_emptiness(draft, name, value)

    def read(self, draft: Draft, name: str) -> Any:
        keys = self._picked(draft, name)
        if not keys and (typed := draft.text(f"{name}~search").strip()):
            # A key that was typed in the search box counts as picked, unless none was needed.
            exact = [] if self.nullable or self.many else self._load(draft, [typed])
            keys = [to_json_data(each.get_primary_key()) for each in exact]
            self.write(draft, name, keys or None)
            if not keys:
                draft.complain(name, "Pick from what the search has found, or clear the search.")
        if self.many:
            return self._unless_blank(draft, name, keys)
        return keys[-1] if keys else self._missing(draft, name, "Pick one.")

    def options(self, draft: Draft, name: str) -> Options:
        """Return what is picked and what the search finds, within the visitor's grants."""
        keys = self._picked(draft, name)
        loaded = (self._option(each) for each in self._load(draft, [*map(as_text, keys)]))
        known = {each.sent: each for each in loaded}
        picked = [known.get(json.dumps(x)) or Option(json.dumps(x), as_text(x)) for x in keys]
        search = draft.text(f"{name}~search")
        if picked and not (self.many or search.strip()):
            return Options(picked, [], has_more=False)
        others = [*self._found(draft, search, _MOST_FOUND + 1 + len(known))]
        found = [each for each in map(self._option, others) if each.sent not in known]
        return Options(picked, found[:_MOST_FOUND], len(found) > _MOST_FOUND)

    def _picked(self, draft: Draft, name: str) -> list[Any]:
        with suppress(ValueError):
            return [from_json(each) for each in draft.texts(name)]
        return []

    def _found(self, draft: Draft, search: str, most: int) -> list[ObjectType]:
        """Return the objects that a search finds, starting with one whose key it is."""
        if self.type.name not in draft.visitor.types:
            return []
        exact = self._load(draft, [search.strip()] if search.strip() else [])
        keys = [each.get_primary_key() for each in exact]
        with suppress(LimitExceeded):  # So long a search finds nothing.
            page = searched(draft.visitor, draft.visitor.all_of(self.type), search).page(most)
            return exact + [each for each in page.data if each.get_primary_key() not in keys]
        return exact

    def _load(self, draft: Draft, texts: list[str]) -> list[ObjectType]:
        """Return the visible objects whose keys these texts spell."""
        keys = []
        for text in texts:
            with suppress(InvalidValue):
                keys.append(self.type.key.parse_text(text))
        if not keys or self.type.name not in draft.visitor.types:
            return []
        return [*draft.visitor.all_of(self.type).where(PropertyReference(self.type.key).in_(keys))]

    def _option(self, found: ObjectType) -> Option:
        key = found.get_primary_key()
        title = None if self.type.title is self.type.key else getattr(found, self.type.title.name)
        return Option(json.dumps(to_json_data(key)), text_of(key), title or "")


@dataclass(frozen=True, kw_only=True)
class Files(Field):
    """One file or several. The draft holds the rids of those that have been sent."""

    widget = "files"
    many: bool = False
    as_bytes: bool = False
    """Whether the value is the file's content."""

    def kept(self, draft: Draft, name: str) -> list[Media]:
        """Return the files that were sent. A new file replaces the old one, unless `many`."""
        files = []
        for rid in draft.texts(name):
            with suppress(ValueError):
                files.append(Media.parse(rid, draft.visitor.project.store.live))
        return files if self.many else files[-1:]

    def write(self, draft: Draft, name: str, value: Any) -> None:
        if self.many:
            self._write_emptiness(draft, name, value)

    def read(self, draft: Draft, name: str) -> Any:
        draft.keep_files()
        files = self.kept(draft, name)
        held = [each for each in files if is_held(draft.visitor.project.store.live, each)]
        draft.put(name, *(each.rid for each in held))
        if len(held) < len(files):
            draft.complain(name, "A file is kept for only an hour. Choose it again.")
        values = [each.get_media_content().read() if self.as_bytes else each for each in held]
        if self.many:
            return self._unless_blank(draft, name, values)
        return values[0] if values else self._missing(draft, name, "Choose a file.")
