"""The fields that hold other fields: structs, lists and maps."""

import secrets
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from functions.serve.console.forms.draft import Draft
from functions.serve.console.forms.field import Field, Member
from ontology.values import as_text


@dataclass(frozen=True, kw_only=True)
class Struct(Field):
    """Named fields, whose values make a dict."""

    widget = "struct"
    find_members: Callable[[], Sequence[Member]]
    """Called on first use, since a struct may contain itself."""

    @cached_property
    def members(self) -> Sequence[Member]:
        return self.find_members()

    def write(self, draft: Draft, name: str, value: Any) -> None:
        given = value if isinstance(value, dict) else {}
        for each in self.members:
            each.field.write(draft, f"{name}.{each.name}", given.get(each.name, each.default))
            if each.name in given and each.takes_none:
                draft.put(f"{name}.{each.name}~given", "yes")

    def read(self, draft: Draft, name: str) -> Any:
        """Return the members' values. A blank one is left to its default, unless it was given."""
        values = {}
        for each in self.members:
            value = each.field.read(draft, f"{name}.{each.name}")
            is_given = each.default is not None or draft.text(f"{name}.{each.name}~given")
            if value is not None or is_given or not each.has_default:
                values[each.name] = value
        return values

    def walk(self, draft: Draft, name: str) -> Iterator[tuple[str, Field]]:
        yield name, self
        for each in self.members:
            yield from each.field.walk(draft, f"{name}.{each.name}")


class Tuple(Struct):
    """A fixed number of fields, whose values make a list."""

    def write(self, draft: Draft, name: str, value: Any) -> None:
        names = (each.name for each in self.members)
        given = dict(zip(names, value, strict=False)) if isinstance(value, list) else value
        super().write(draft, name, given)

    def read(self, draft: Draft, name: str) -> Any:
        values = super().read(draft, name)
        # With a gap, a list would shift the later values. Only a named tuple can have one.
        return [*values.values()] if len(values) == len(self.members) else values


@dataclass(frozen=True, kw_only=True)
class Rows(Field):
    """A list, with a row for each item and buttons that add and remove rows."""

    widget = "rows"
    item: Field

    def rows(self, draft: Draft, name: str) -> dict[str, str]:
        """Return the name of each row's field, by the row's id."""
        return {id: f"{name}.{id}" for id in draft.texts(f"{name}~row") if id.isalnum()}

    def write(self, draft: Draft, name: str, value: Any) -> None:
        items = value if isinstance(value, list) else []
        draft.put(f"{name}~row", *map(str, range(len(items))))
        for position, each in enumerate(items):
            self.item.write(draft, f"{name}.{position}", each)
        self._write_emptiness(draft, name, value)

    def read(self, draft: Draft, name: str) -> Any:
        items = [self.item.read(draft, row) for row in self.rows(draft, name).values()]
        return self._unless_blank(draft, name, items)

    def walk(self, draft: Draft, name: str) -> Iterator[tuple[str, Field]]:
        yield name, self
        for row in self.rows(draft, name).values():
            yield from self.item.walk(draft, row)

    def press(self, draft: Draft, name: str, button: str) -> None:
        """Add a row for "add". Any other button is the id of the row to remove."""
        ids = [each for each in self.rows(draft, name) if each != button]
        if button == "add":
            ids.append(secrets.token_hex(4))
            self.item.write(draft, f"{name}.{ids[-1]}", None)
        draft.put(f"{name}~row", *ids)


class OptionalStruct(Rows):
    """A struct that may be None. It is a list of at most one row."""

    widget = "optional"

    def write(self, draft: Draft, name: str, value: Any) -> None:
        super().write(draft, name, None if value is None else [value])

    def read(self, draft: Draft, name: str) -> Any:
        return (super().read(draft, name) or [None])[0]


class Map(Rows):
    """A dict. Its `item` is a `Tuple` of a key and a value."""

    def write(self, draft: Draft, name: str, value: Any) -> None:
        pairs = [[*each] for each in value.items()] if isinstance(value, dict) else None
        super().write(draft, name, pairs)

    def read(self, draft: Draft, name: str) -> Any:
        values = {}
        for row in self.rows(draft, name).values():
            key, value = self.item.read(draft, row)
            if as_text(key) in values:
                draft.complain(f"{row}.name", "This is in the list twice. Remove one of them.")
            values[as_text(key)] = value
        return self._unless_blank(draft, name, values)
