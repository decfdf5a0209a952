"""Each database's own full-text index, which narrows a search to the texts that may match.

An index may name too many texts, but never too few.
"""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain

import sqlalchemy as sa

from ontology.query.predicates import WordMatch
from ontology.store.db.database import Database
from ontology.store.db.dialect import Clause, raw
from ontology.store.db.sqlite import Sqlite
from ontology.store.db.tables import texts, texts_index
from ontology.store.search.terms import terms_in

# PostgreSQL's limits on a tsvector, each with a margin.
_MOST_POSITIONS = 16_000
_MOST_POSITIONS_OF_A_TERM = 250
_MOST_BYTES = 900_000
# No term has an underscore.
_UNORDERED = "_unordered"
_UNINDEXED = "_unindexed"


class FullTextIndex(ABC):
    """The index of `ontofn_texts`, whose entries have the ids of that table's rows."""

    @abstractmethod
    def entry_for(self, text: str) -> str:
        """Return what to store in the index for a text."""

    @abstractmethod
    def may_match(
        self, connection: sa.Connection, match: WordMatch, terms: Sequence[str]
    ) -> Clause:
        """Return the condition, for use on this connection, that a text may have the terms."""

    def prefer_indexes(self, connection: sa.Connection) -> None:  # noqa: B027
        """Have this transaction's queries use an index, even if the statistics are out of date."""

    def drop_unused(self, connection: sa.Connection) -> None:  # noqa: B027
        """Remove every trace of the texts that have been deleted."""


def full_text_index(database: Database) -> FullTextIndex:
    """Return the index for this kind of database."""
    return _Fts5() if isinstance(database.dialect, Sqlite) else _TsVectors()


class _Fts5(FullTextIndex):
    """SQLite's FTS5. Its `ascii` tokenizer splits our entries at their spaces, and nowhere else."""

    def entry_for(self, text: str) -> str:
        return " ".join(" ".join(terms) for terms in terms_in(text))

    def may_match(
        self, connection: sa.Connection, match: WordMatch, terms: Sequence[str]
    ) -> Clause:
        operator = {"any": " OR ", "all": " AND "}.get(match, " + ")
        query = operator.join(f'"{each}"' for each in terms) + ("*" if match == "prefix" else "")
        matches = texts_index.c.terms.op("MATCH")(raw(query))
        return texts.c.id.in_(sa.select(texts_index.c.rowid).where(matches))

    def drop_unused(self, connection: sa.Connection) -> None:
        unused = texts_index.delete().where(texts_index.c.rowid.not_in(sa.select(texts.c.id)))
        if connection.execute(unused).rowcount:
            # Until its segments are merged, FTS5 keeps the terms of deleted rows.
            name = texts_index.name
            connection.exec_driver_sql(f"INSERT INTO {name} ({name}) VALUES ('optimize')")


class _TsVectors(FullTextIndex):
    """PostgreSQL's tsvector, written out in full so that its own parser plays no part.

    A text with too many positions is indexed without any, and is a candidate for every phrase whose
    words it has. One with too many distinct terms is a candidate for every search.
    """

    def entry_for(self, text: str) -> str:
        positions: dict[str, list[int]] = defaultdict(list)
        for position, term in enumerate(chain.from_iterable(terms_in(text)), 1):
            positions[term].append(position)
            if position > _MOST_POSITIONS or len(positions[term]) > _MOST_POSITIONS_OF_A_TERM:
                return _without_positions(text)
        entry = " ".join(f"'{term}':{','.join(map(str, at))}" for term, at in positions.items())
        return entry if len(entry.encode()) <= _MOST_BYTES else _UNINDEXED

    def may_match(
        self, connection: sa.Connection, match: WordMatch, terms: Sequence[str]
    ) -> Clause:
        quoted = [f"'{each}'" for each in terms]
        if match == "prefix":
            quoted[-1] += ":*"
        if match in ("any", "all"):
            query = (" | " if match == "any" else " & ").join(quoted)
        else:
            query = f"{' <-> '.join(quoted)} | {' & '.join([_UNORDERED, *quoted])}"
        matches = texts_index.c.terms.op("@@")(raw(f"{query} | {_UNINDEXED}"))
        # The planner would often test every entry, as it does not count the cost of fetching them.
        # With no scan allowed, and no join to order the rows for, only the GIN index is left.
        connection.exec_driver_sql("SET LOCAL enable_seqscan = off")
        ids = sa.select(texts_index.c.rowid).where(matches).scalar_subquery()
        return texts.c.id == sa.any_(sa.func.array(ids))

    def prefer_indexes(self, connection: sa.Connection) -> None:
        # Unlike a bitmap scan, a plain index scan has later ones skip the deleted rows that it met.
        connection.exec_driver_sql(
            "SELECT set_config('enable_seqscan', 'off', true), "
            "set_config('enable_bitmapscan', 'off', true)"
        )


def _without_positions(text: str) -> str:
    """Return a tsvector of a text's distinct terms, or one that stands for any term."""
    distinct: set[str] = set()
    size = 0
    for terms in terms_in(text):
        new = set(terms) - distinct
        distinct |= new
        size += sum(len(each.encode()) for each in new)
        if size > _MOST_BYTES:
            return _UNINDEXED
    return " ".join(f"'{each}'" for each in (_UNORDERED, *distinct))
