"""A relationship that no element refers to, with the keys that pair it."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass

from functions.documents.compare.alignment import LAST_RESORT
from functions.documents.compare.versions import Version
from functions.documents.opc.relationships import Relationship


@dataclass(frozen=True)
class Unreferenced:
    """Such as the relationship from a document to its styles."""

    version: Version
    relationship: Relationship

    @property
    def type(self) -> str:
        return self.relationship.type

    @property
    def is_owned(self) -> bool:
        return self.version.is_owned(self.relationship)

    @property
    def is_dangling(self) -> bool:
        is_there = self.relationship.is_external or self.relationship.target in self.version.package
        return not is_there

    @property
    def is_reported(self) -> bool:
        """Whether it leads to a part, such as a slide, that was reported as come or gone."""
        return self.version.meaning_of(self.relationship) in self.version.unpaired

    def link(self) -> str | None:
        """Return where it leads, in words, unless that is a part which it owns."""
        if self.is_owned:
            return None
        term = self.version.markup.parts.get(self.type)
        return f"{term.label if term else self.type}: {self.version.meaning_of(self.relationship)}"

    def content(self) -> Hashable:
        """Return a key by which one of several parts of a type is known after renumbering."""
        if self.is_owned and self.type in ("customXml", "image"):
            return self.type, self.version.package.read(self.relationship.target)
        return self.link()

    def target(self) -> Hashable:
        return self.type, self.relationship.target

    def similarity(self, other: Unreferenced) -> float:
        return LAST_RESORT if self.type == other.type else 0
