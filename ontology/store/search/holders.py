"""Finds the objects that hold given contents in a media property."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, NamedTuple

import sqlalchemy as sa
from pydantic_core import from_json

from ontology.schema.model import Schema
from ontology.schema.properties import Property
from ontology.store.db.dialect import Clause, Dialect, raw
from ontology.store.db.digest_indexes import digest_in

_NAMED_AS_A_DOCUMENT = re.compile(r"\.(pdf|(doc|xls|ppt)[xm]?)$", re.IGNORECASE)


class Holder(NamedTuple):
    """An object that has a file in the property."""

    key: Any
    """Its primary key, as the driver gives it."""
    digest: str
    value: str
    """The property's value, as JSON."""

    @property
    def filename(self) -> str:
        """The file's name, or an empty one if another program has written a malformed value."""
        try:
            return str(from_json(self.value)["filename"])
        except (ValueError, TypeError, KeyError):
            return ""

    @property
    def is_named_as_a_document(self) -> bool:
        return _NAMED_AS_A_DOCUMENT.search(self.filename) is not None


@dataclass(frozen=True)
class Holders:
    """Looks up the holders that one transaction sees."""

    schema: Schema
    dialect: Dialect
    connection: sa.Connection

    def of(
        self,
        digests: Collection[str] | None,
        subject: Property,
        *conditions: Clause,
        limit: int | None = None,
    ) -> list[Holder]:
        """Return the objects that meet the conditions and hold one of these contents.

        None stands for every content.
        """
        if digests is not None and not digests:
            return []
        column, key = raw(subject.column), self.schema.types[subject.owner].key
        digest = digest_in(column, self.connection)
        query = sa.select(self.dialect.loaded(key), digest, sa.cast(column, sa.Text)).where(
            column.is_not(None) if digests is None else self.dialect.is_among(digest, [*digests])
        )
        rows = self.connection.execute(query.where(*conditions).limit(limit))
        return [*map(Holder._make, rows)]

    def in_any_property(self, digests: Collection[str] | None) -> list[Holder]:
        """Return the objects of every type that hold one of these contents, hidden or not."""
        subjects = (each for type_schema in self.schema for each in type_schema.media)
        return [holder for subject in subjects for holder in self.of(digests, subject)]
