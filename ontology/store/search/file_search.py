"""What all the searches of one database's files share."""

import re
from collections.abc import Callable, Collection, Sequence
from copy import copy
from itertools import takewhile
from typing import Self

from ontology.progress import Track, untracked
from ontology.query import words
from ontology.schema.model import Schema
from ontology.store.db.database import Database
from ontology.store.search.file_text import Extractor, Snippet, composed, snippet_of
from ontology.store.search.holders import Holders
from ontology.store.search.parts import first_with_part
from ontology.store.search.text_index import TextIndex

INDEXING = "Indexing files"


class FileSearch:
    """The index of a database's files, and the ways to fill it. It knows nothing of grants."""

    def __init__(self, schema: Schema, database: Database, extractor: Extractor) -> None:
        self.index = TextIndex(schema, database, extractor)
        self.track: Track = untracked
        """Shows the progress of a search that has to index files first."""
        self._schema = schema

    def through(self, database: Database) -> Self:
        """Return the same state, reached through another view of its database."""
        other = copy(self)
        other.index = self.index.through(database)
        return other

    def index_ahead(self, track: Track, should_stop: Callable[[], bool]) -> int:
        """Index each content that an object holds and the index lacks. Return how many it read."""
        self.index.save()
        database, unread = self.index.stored.database, self.index.stored.unread()
        with database.reading() as connection:
            holders = Holders(self._schema, database.dialect, connection).in_any_property(unread)
        held = dict.fromkeys(each.digest for each in holders)
        known = self.index.problems(held)
        if not (missing := [each for each in held if each not in known]):
            return 0
        added = track(self.index.add(missing, may_save=True), len(missing), INDEXING)
        return sum(1 for _ in takewhile(lambda _each: not should_stop(), added))

    def snippets(self, digests: Collection[str], terms: Sequence[str]) -> dict[str, Snippet]:
        """Return where each of these contents first has the terms as a phrase, or else one."""
        wanted = words.words_in(map(composed, terms))
        phrase = words.patterns_for("prefix", wanted, fuzzy=False)
        any_word = words.patterns_for("any", wanted, fuzzy=False)
        snippets = {}
        for digest, text in self.index.texts(digests):
            matches = (re.search(pattern, text) for pattern in (*phrase, *any_word))
            if match := next(filter(None, matches), None) or first_with_part(text, terms):
                snippets[digest] = snippet_of(text, match)
        return snippets
