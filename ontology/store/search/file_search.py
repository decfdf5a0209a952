"""What a store needs to search files: the index of their texts, and the latest inventories."""

import re
from collections.abc import Callable, Collection, Iterator
from copy import copy
from itertools import takewhile
from typing import Self

import sqlalchemy as sa

from ontology.progress import Track
from ontology.query import words
from ontology.schema.model import Schema
from ontology.schema.properties import Property
from ontology.store.db.database import Database
from ontology.store.search.file_text import Extractor, Snippet, snippet_of
from ontology.store.search.inventory import Inventory, take_inventory
from ontology.store.search.text_index import TextIndex


class FileSearch:
    """The state that all searches of one database share. It knows nothing of grants."""

    def __init__(self, schema: Schema, database: Database, extractor: Extractor) -> None:
        self.index = TextIndex(database, extractor)
        self._schema = schema
        self._database = database
        self._inventories: dict[Property, tuple[object, Inventory]] = {}

    def through(self, database: Database) -> Self:
        """Return the same state, reached through another view of its database."""
        other = copy(self)
        other.index = self.index.through(database)
        other._database = database
        return other

    def state_of(self, connection: sa.Connection, version: object) -> object:
        """Return a marker that two transactions share only if they see the same commits.

        `version` is the dialect's, from just before the transaction began, or None.
        """
        dialect = self._database.dialect
        if marker := dialect.snapshot_marker(connection):
            return marker
        return object() if dialect.may_have_changed(version) else version

    def inventory(self, subject: Property, connection: sa.Connection, state: object) -> Inventory:
        """Return a media property's inventory, as a transaction in this state sees it."""
        known_state, inventory = self._inventories.get(subject, (None, None))
        if inventory is None or known_state != state:
            key = self._database.dialect.loaded(self._schema.types[subject.owner].key)
            inventory = take_inventory(connection, key, subject, self.index.stored.statuses())
            self._inventories[subject] = state, inventory
        return inventory

    def index_ahead(self, track: Track, should_stop: Callable[[], bool]) -> int:
        """Index each content that an object holds and the index lacks. Return how many it read."""
        self.index.save()
        unindexed = list(dict.fromkeys(self._unindexed()))
        known = self.index.statuses(unindexed)
        missing = [each for each in unindexed if each not in known]
        if not missing:
            return 0
        statuses = track(self.index.add(missing, may_save=True), len(missing), "Indexing files")
        return sum(1 for _ in takewhile(lambda _status: not should_stop(), statuses))

    def snippets(self, digests: Collection[str], typed: str) -> dict[str, Snippet]:
        """Return where each of these contents first has the typed phrase, or else a word of it."""
        wanted = words.words_in([typed])
        phrase = words.patterns_for("prefix", wanted, fuzzy=False)
        any_word = words.patterns_for("any", wanted, fuzzy=False)
        snippets = {}
        for digest, text in self.index.texts(digests):
            matches = (re.search(pattern, text) for pattern in (*phrase, *any_word))
            if match := next(filter(None, matches), None):
                snippets[digest] = snippet_of(text, match)
        return snippets

    def _unindexed(self) -> Iterator[str]:
        for subject in (each for type_schema in self._schema for each in type_schema.media):
            version = self._database.dialect.version()
            with self._database.reading() as connection:
                inventory = self.inventory(subject, connection, self.state_of(connection, version))
            yield from inventory.unindexed
