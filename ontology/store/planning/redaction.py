"""Keeps the names of hidden types and properties out of what a user is told."""

from functools import cached_property

from ontology.schema.model import TypeSchema
from ontology.store.read.reader import Reader
from ontology.visible_names import VisibleNames


class Redactor:
    """Decides which types and properties a message to the reader's user may name.

    A property that is hidden on only some objects may be named.
    """

    def __init__(self, reader: Reader) -> None:
        self._schema = reader.schema
        self._access = reader.access

    def shows_type(self, type_name: str) -> bool:
        """Return whether the user may be told of this type."""
        return bool(self._visible.types([type_name]))

    def shows(self, type_name: str, name: str) -> bool:
        """Return whether the user may be told of this property or link."""
        return self._access.user is None or name in self._names_by_type.get(type_name, ())

    def label(self, type_schema: TypeSchema, key: object) -> str:
        """Return how a message names one object."""
        if self.shows_type(type_schema.name):
            return type_schema.label(key)
        return "an object of a hidden type"

    def mentions_hidden_column(self, type_schema: TypeSchema, text: str) -> bool:
        """Return whether text from the database, such as a constraint, names a hidden column."""
        return any(
            each.column.name.lower() in text.lower()
            for each in type_schema.properties.values()
            if not self.shows(type_schema.name, each.name)
        )

    @cached_property
    def _visible(self) -> VisibleNames:
        return VisibleNames(self._access.view(self._schema) if self._access.user else None)

    @cached_property
    def _names_by_type(self) -> dict[str, set[str]]:
        visible = self._visible
        return {x.name: {*visible.properties(x), *visible.links(x)} for x in self._schema}
