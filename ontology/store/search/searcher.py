"""Answers one user's searches of files, with the keys of the objects that match."""

import heapq
import re
import threading
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any, TypeVar

import sqlalchemy as sa

from ontology.errors import Cancelled
from ontology.notices import unsearched_files_notice
from ontology.query import words
from ontology.query.predicates import EVERYTHING, And, IsNull, Not
from ontology.schema.properties import Property
from ontology.store.db.chunks import chunks
from ontology.store.db.dialect import Dialect
from ontology.store.read.compiler import Compiler, FoundKeys, word_patterns
from ontology.store.search.file_search import INDEXING, FileSearch
from ontology.store.search.inventory import Holder, Inventory, problem_with
from ontology.store.search.searches import Search

T = TypeVar("T")
_KEYS_PER_QUERY = 20_000
_MOST_FILES_NAMED = 10


@dataclass
class Searcher:
    """Searches the files that a transaction sees, and reads none that is hidden from its user."""

    files: FileSearch
    compiler: Compiler
    dialect: Dialect
    connection: sa.Connection
    state: object
    """The transaction's marker, from `FileSearch.state_of`."""
    may_save: bool
    """Whether new texts may be written, through another connection."""
    while_indexing: Callable[[], AbstractContextManager[object]]
    interrupted: threading.Event
    notices: list[str] = field(default_factory=list)
    """A notice for each search that could not read all its files."""

    def found_keys(self, searches: Iterable[Search]) -> FoundKeys:
        """Return the keys that each test matches, among the objects for which that matters."""
        found: FoundKeys = {}
        for search in searches:
            found.setdefault(search.test, []).extend(self._matching_keys(search))
        return found

    def _matching_keys(self, search: Search) -> list[Any]:
        test, type_schema = search.test, search.type_schema
        patterns = word_patterns(test, self.compiler.subject(test, type_schema))
        if not patterns:
            return []
        subject = type_schema.properties[test.property]
        inventory = self.files.inventory(subject, self.connection, self.state)
        problems = self._within(search, inventory.problems) | self._index(search, inventory)
        if problems:
            self.notices.append(_notice(search, subject, problems))
        candidates = self._within(search, inventory.holders_of(self._candidates(search, inventory)))
        confirmed = self._confirmed(set(candidates.values()), patterns)
        decode = type_schema.key.kind.decode
        return [decode(holder.key) for holder, digest in candidates.items() if digest in confirmed]

    def _index(self, search: Search, inventory: Inventory) -> dict[Holder, str]:
        """Read the search's files that are not indexed. Return the problem with each, if any."""
        index = self.files.index
        holders = self._within(search, inventory.holders_of(inventory.unindexed))
        if not holders:
            return {}
        digests = dict.fromkeys(holders.values())
        statuses = index.statuses(digests)
        if missing := [each for each in digests if each not in statuses]:
            with self.while_indexing():
                added = index.add(missing, may_save=self.may_save)
                tracked = self.files.track(added, len(missing), INDEXING)
                statuses.update(self._until_interrupted(tracked))
        problems = {each: problem_with(each, statuses[digest]) for each, digest in holders.items()}
        return {holder: problem for holder, problem in problems.items() if problem}

    def _candidates(self, search: Search, inventory: Inventory) -> Collection[str]:
        """Return the contents that may match. No index finds a word with a wrong letter."""
        if search.test.fuzzy and search.test.match in ("any", "all"):
            return inventory.holders
        return self.files.index.candidates(search.test.match, words.words_in(search.test.terms))

    def _confirmed(self, digests: Collection[str], patterns: list[str]) -> set[str]:
        """Return those of the contents whose text matches every pattern."""
        compiled = [re.compile(each) for each in patterns]
        texts = self._until_interrupted(self.files.index.texts(digests))
        return {digest for digest, text in texts if all(each.search(text) for each in compiled)}

    def _within(self, search: Search, values: Mapping[Holder, T]) -> dict[Holder, T]:
        """Return the entries for the objects in the search's scope whose file the user may read."""
        type_schema, name = search.type_schema, search.test.property
        is_unrestricted = self.compiler.access.readable(type_schema, name) is EVERYTHING
        if not values or (is_unrestricted and not search.scope):
            return dict(values)
        key = type_schema.key
        where = And((*search.scope, Not(IsNull(type_schema.name, name))))
        statement = self.compiler.rows(type_schema, [key.name]).where(
            self.compiler.matching(where, type_schema)
        )
        kept: set[Any] = set()
        for holders in chunks(values, _KEYS_PER_QUERY):
            is_wanted = self.dialect.is_in(key, [key.kind.decode(each.key) for each in holders])
            kept.update(self.connection.scalars(statement.where(is_wanted)))
        return {holder: value for holder, value in values.items() if holder.key in kept}

    def _until_interrupted(self, items: Iterable[T]) -> Iterator[T]:
        for each in items:
            if self.interrupted.is_set():
                raise Cancelled("The search was stopped.")
            yield each


def _notice(search: Search, subject: Property, problems: Mapping[Holder, str]) -> str:
    label, decode = search.type_schema.label, search.type_schema.key.kind.decode
    files = [
        f"{label(decode(each.key))} ({each.filename!r}): {problems[each]}"
        for each in heapq.nsmallest(_MOST_FILES_NAMED, problems)
    ]
    return unsearched_files_notice(str(subject), files, len(problems))
