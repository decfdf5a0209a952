"""Writes and reads the texts in the database, which has one for each SHA-256."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from ontology.query.predicates import WordMatch
from ontology.store.db.chunks import chunks
from ontology.store.db.database import Database
from ontology.store.db.dialect import Rows
from ontology.store.db.tables import blobs, texts, texts_index
from ontology.store.search.file_text import FileText, unpack
from ontology.store.search.full_text import full_text_index

_TEXTS_PER_QUERY = 50
_IS_WANTED = texts.c.sha256.in_(sa.bindparam("digests"))

Problems = dict[str, str | None]
"""For each content that has been read, by its digest, why it could not be read in full, or None."""


@dataclass(frozen=True)
class StoredTexts:
    """The stored texts, as they are now. Those from before the extractor's `version` do not count.

    A text depends on its content alone, so even an older snapshot may rely on it.
    """

    database: Database
    version: int

    def problems(self, digests: Collection[str]) -> Problems:
        """Return the problem, or None, with each of these contents that is indexed."""
        if self.database.lacks(texts) or not digests:
            return {}
        query = sa.select(texts.c.sha256, texts.c.problem).where(
            self.database.dialect.is_among(texts.c.sha256, [*digests]),
            texts.c.extractor >= self.version,
        )
        with self.database.reading() as connection:
            return dict(connection.execute(query).all())

    def unread(self) -> list[str] | None:
        """Return the digests of the contents that are not indexed, or None if none is indexed."""
        if self.database.lacks(texts):
            return None
        return [digest for (digest,) in self._few(_digests_where(texts.c.extractor < self.version))]

    def unreadable(self) -> Problems:
        """Return the problem with each indexed content that could not be read in full."""
        if self.database.lacks(texts):
            return {}
        query = sa.select(texts.c.sha256, texts.c.problem, texts.c.extractor)
        rows = self._few(query.where(texts.c.problem.is_not(None)))
        # Testing the version in SQL could lead the planner to the index that lists every text.
        return {digest: problem for digest, problem, version in rows if version >= self.version}

    def _few(self, query: sa.Select[*tuple[Any, ...]]) -> Rows:
        """Return the rows of a query that usually selects few of the texts."""
        with self.database.reading() as connection:
            full_text_index(self.database).prefer_indexes(connection)
            return connection.execute(query).all()

    def candidates(self, match: WordMatch, terms: Sequence[str]) -> Sequence[str]:
        """Return the digests of the texts that the index says may match."""
        if self.database.lacks(texts):
            return []
        with self.database.reading() as connection:
            may_match = full_text_index(self.database).may_match(connection, match, terms)
            return connection.scalars(_digests_where(may_match)).all()

    def packed_size(self, digests: Collection[str]) -> int:
        """Return the number of bytes in these contents' packed texts, without loading any."""
        if self.database.lacks(texts) or not digests:
            return 0
        is_wanted = self.database.dialect.is_among(texts.c.sha256, [*digests])
        query = sa.select(sa.func.sum(sa.func.length(texts.c.text))).where(is_wanted)
        with self.database.reading() as connection:
            return connection.scalar(query) or 0

    def load(self, digests: Collection[str]) -> Iterator[tuple[str, bytes]]:
        """Yield the digest and the packed text of each of these contents that has a text."""
        if self.database.lacks(texts):
            return
        query = sa.select(texts.c.sha256, texts.c.text).where(
            _IS_WANTED, texts.c.extractor >= self.version, texts.c.text.is_not(None)
        )
        for some in chunks(digests, _TEXTS_PER_QUERY):
            with self.database.reading() as connection:
                rows = connection.execute(query, {"digests": some}).all()
            yield from ((digest, packed) for digest, packed in rows)

    def save(self, new: Mapping[str, FileText]) -> None:
        """Store and index these texts, in one transaction. A pruned content's is left out."""
        index = full_text_index(self.database)
        # Made before the transaction, so that other writers do not wait for it.
        entries = {key: index.entry_for(unpack(x.packed)) for key, x in new.items() if x.packed}
        with self.database.writing() as connection:
            _delete(connection, list(new))
            kept = sa.select(blobs.c.sha256).where(blobs.c.sha256.in_(list(new)))
            if rows := [self._row(each, new[each]) for each in connection.scalars(kept)]:
                ids = connection.execute(texts.insert().returning(texts.c.id, texts.c.sha256), rows)
                if indexed := [{"rowid": id, "terms": entries[x]} for id, x in ids if x in entries]:
                    connection.execute(texts_index.insert(), indexed)
            self.database.commit(connection)

    def _row(self, digest: str, text: FileText) -> dict[str, object]:
        return {
            "sha256": digest,
            "extractor": self.version,
            "problem": text.problem,
            "text": text.packed,
        }


def drop_unused_texts(connection: sa.Connection, database: Database) -> None:
    """Clear the index after blobs have been deleted. A foreign key has deleted their texts."""
    full_text_index(database).drop_unused(connection)


def _digests_where(condition: sa.ColumnElement[bool]) -> sa.Select[str]:
    return sa.select(texts.c.sha256).where(condition)


def _delete(connection: sa.Connection, digests: list[str]) -> None:
    """Delete the rows of these contents, whether they are unread or have a text already."""
    if ids := connection.scalars(sa.select(texts.c.id).where(texts.c.sha256.in_(digests))).all():
        connection.execute(texts_index.delete().where(texts_index.c.rowid.in_(ids)))
        connection.execute(texts.delete().where(texts.c.id.in_(ids)))
