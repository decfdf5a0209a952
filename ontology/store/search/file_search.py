"""What a store needs to search files: the index of their texts, and the latest inventories."""

import re
from collections.abc import Callable, Collection, Iterator
from copy import copy
from itertools import takewhile
from typing import NamedTuple, Self

import sqlalchemy as sa

from ontology.progress import Track, untracked
from ontology.query import words
from ontology.schema.model import Schema
from ontology.schema.properties import Property
from ontology.store.db.database import Database
from ontology.store.db.dialect import Rows
from ontology.store.search.file_text import Extractor, Snippet, snippet_of
from ontology.store.search.inventory import Inventory, inventory_of, stored_files
from ontology.store.search.text_index import TextIndex

INDEXING = "Indexing files"


class _Known(NamedTuple):
    """An inventory, with what it was made from."""

    inventory: Inventory
    state: object
    files: Rows
    texts: object


class FileSearch:
    """The state that all searches of one database share. It knows nothing of grants."""

    def __init__(self, schema: Schema, database: Database, extractor: Extractor) -> None:
        self.index = TextIndex(database, extractor)
        self.track: Track = untracked
        """Shows the progress of a search that has to index files first."""
        self._schema = schema
        self._database = database
        self._inventories: dict[Property, _Known] = {}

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
        known = self._inventories.get(subject)
        if known and known.state == state:
            return known.inventory
        key = self._database.dialect.loaded(self._schema.types[subject.owner].key)
        files = stored_files(connection, key, subject)
        texts = self.index.stored.fingerprint()
        if known and known.texts == texts and known.files == files:  # Most commits touch neither.
            inventory = known.inventory
        else:
            inventory = inventory_of(files, self.index.stored.statuses())
        self._inventories[subject] = _Known(inventory, state, files, texts)
        return inventory

    def index_ahead(self, track: Track, should_stop: Callable[[], bool]) -> int:
        """Index each content that an object holds and the index lacks. Return how many it read."""
        self.index.save()
        unindexed = list(dict.fromkeys(self._unindexed()))
        known = self.index.statuses(unindexed)
        missing = [each for each in unindexed if each not in known]
        if not missing:
            return 0
        statuses = track(self.index.add(missing, may_save=True), len(missing), INDEXING)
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
