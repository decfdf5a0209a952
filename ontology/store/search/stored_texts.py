"""Writes and reads the texts in the database, which has one for each SHA-256."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import sqlalchemy as sa

from ontology.query.predicates import WordMatch
from ontology.store.db.chunks import MOST_PARAMETERS, chunks
from ontology.store.db.database import Database
from ontology.store.db.tables import blobs, texts, texts_index
from ontology.store.search.file_text import FileText, unpack
from ontology.store.search.full_text import full_text_index

_TEXTS_PER_QUERY = 50
_IS_WANTED = texts.c.sha256.in_(sa.bindparam("digests"))


class TextStatus(NamedTuple):
    """What is known of a content, apart from its text."""

    problem: str | None
    is_plain: bool


@dataclass(frozen=True)
class StoredTexts:
    """The stored texts, as they are now. Those from before the extractor's `version` do not count.

    A text depends on its content alone, so even an older snapshot may rely on it.
    """

    database: Database
    version: int

    def statuses(self, digests: Collection[str] | None = None) -> dict[str, TextStatus]:
        """Return the status of those of these contents that are indexed, or of all that are."""
        if self.database.is_outdated:
            return {}
        query = sa.select(texts.c.sha256, texts.c.problem, texts.c.is_plain).where(
            texts.c.extractor >= self.version
        )
        with self.database.reading() as connection:
            if digests is None:
                rows = connection.execute(query).all()
            else:
                rows = [
                    row
                    for some in chunks(digests, MOST_PARAMETERS)
                    for row in connection.execute(query.where(_IS_WANTED), {"digests": some})
                ]
        return {digest: TextStatus(problem, is_plain) for digest, problem, is_plain in rows}

    def fingerprint(self) -> object:
        """Return a value that changes when texts are added or dropped, as no id is used twice."""
        if self.database.is_outdated:
            return None
        query = sa.select(sa.func.count(), sa.func.sum(texts.c.id), sa.func.max(texts.c.id))
        with self.database.reading() as connection:
            return connection.execute(query.where(texts.c.extractor >= self.version)).one()

    def candidates(self, match: WordMatch, terms: Sequence[str]) -> Sequence[str]:
        """Return the digests of the texts that the index says may match."""
        if self.database.is_outdated:
            return []
        with self.database.reading() as connection:
            may_match = full_text_index(self.database).may_match(connection, match, terms)
            return connection.scalars(sa.select(texts.c.sha256).where(may_match)).all()

    def load(self, digests: Collection[str]) -> Iterator[tuple[str, bytes]]:
        """Yield the digest and the packed text of each of these contents that has a text."""
        if self.database.is_outdated:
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
            "is_plain": text.is_plain,
            "problem": text.problem,
            "text": text.packed,
        }


def drop_unused_texts(connection: sa.Connection, database: Database) -> None:
    """Clear the index after blobs have been deleted. A foreign key has deleted their texts."""
    full_text_index(database).drop_unused(connection)


def _delete(connection: sa.Connection, digests: list[str]) -> None:
    """Delete any texts of these contents, as an older extractor or another process leaves."""
    if ids := connection.scalars(sa.select(texts.c.id).where(texts.c.sha256.in_(digests))).all():
        connection.execute(texts_index.delete().where(texts_index.c.rowid.in_(ids)))
        connection.execute(texts.delete().where(texts.c.id.in_(ids)))
