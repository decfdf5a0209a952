"""Answers one user's searches of files, with the keys of the objects that match."""

import heapq
import re
import threading
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from ontology.errors import Cancelled
from ontology.notices import too_many_files_notice, unsearched_files_notice
from ontology.query import words
from ontology.query.folding import folded
from ontology.query.predicates import And, HasParts, HasWords, IsNull, Not
from ontology.store.db.tables import sync_conflicts
from ontology.store.read.compiler import Compiler, FoundKeys, word_patterns
from ontology.store.records.sync_conflicts import read_conflicts
from ontology.store.search import parts
from ontology.store.search.file_search import INDEXING, FileSearch
from ontology.store.search.file_text import MISNAMED, composed
from ontology.store.search.holders import Holder, Holders
from ontology.store.search.searches import Search

T = TypeVar("T")
_MOST_FILES_NAMED = 10
_IN_CONFLICT = (
    "It is in conflict with its live folder, and only the project's version was searched."
)


@dataclass
class Searcher:
    """Searches the files that a transaction sees, and reads none that is hidden from its user."""

    files: FileSearch
    compiler: Compiler
    holders: Holders
    may_save: bool
    """Whether new texts may be written, through another connection."""
    while_indexing: Callable[[], AbstractContextManager[object]]
    interrupted: threading.Event
    notices: list[str] = field(default_factory=list)
    """A notice for each search that could not read all its files."""
    _folded_words: dict[str, str] = field(default_factory=dict)
    """The words of each content that has been read through, by its digest."""

    def found_keys(self, searches: Iterable[Search]) -> FoundKeys:
        """Return the keys that each test matches, among the objects for which that matters."""
        found: FoundKeys = {}
        for search in searches:
            found.setdefault(search.test, []).extend(self._matching_keys(search))
        return found

    def index(self, search: Search) -> dict[Holder, str]:
        """Read the search's files that are not indexed. Return the problems with its files."""
        index = self.files.index
        unread, problems = index.stored.unread(), index.stored.unreadable()
        holders = self._holders_of(None if unread is None else {*unread, *problems}, search)
        digests = dict.fromkeys(each.digest for each in holders if each.digest not in problems)
        problems |= index.problems(digests)
        if missing := [each for each in digests if each not in problems]:
            with self.while_indexing():
                added = index.add(missing, may_save=self.may_save)
                tracked = self.files.track(added, len(missing), INDEXING)
                problems.update(self._until_interrupted(tracked))
        return {
            each: problem
            for each in holders
            if (problem := problems[each.digest])
            and (problem != MISNAMED or each.is_named_as_a_document)
        }

    def _matching_keys(self, search: Search) -> list[Any]:
        terms = tuple(map(composed, search.subject.search_terms(search.test.terms)))
        test, type_schema = replace(search.test, terms=terms), search.type_schema
        patterns = word_patterns(test, self.compiler.subject(test, type_schema))
        if not patterns:
            return []
        if problems := self._in_conflict(search) | self.index(search):
            self.notices.append(_notice(search, problems))
        candidates = self._holders_of(self._candidates(test), search)
        confirmed = self._confirmed({each.digest for each in candidates}, patterns)
        found = [each for each in candidates if each.digest in confirmed]
        if isinstance(test, HasParts):
            found += self._holders_with_parts(search)
        return [type_schema.key.kind.decode(each.key) for each in found]

    def _holders_with_parts(self, search: Search) -> list[Holder]:
        """Return the holders that have each term in their file's name or text, if they are few."""
        index, known = self.files.index, self._folded_words
        holders = self._holders_of(None, search, limit=parts.MOST_FILES + 1)
        digests = {each.digest for each in holders}
        if len(holders) > parts.MOST_FILES or index.packed_size(digests) > parts.MOST_PACKED_BYTES:
            self.notices.append(too_many_files_notice(str(search.subject)))
            return []
        for digest, text in self._until_interrupted(index.texts(digests - known.keys())):
            known[digest] = parts.folded_words(text)
        terms = [folded(each) for each in search.test.terms]

        def has_terms(holder: Holder) -> bool:
            name, text = folded(holder.filename), known.get(holder.digest, "")
            return all(term in name or term in text for term in terms)

        return [*filter(has_terms, holders)]

    def _in_conflict(self, search: Search) -> dict[Holder, str]:
        """Return the search's files of which a live folder has a version that clashes."""
        if self.files.index.stored.database.lacks(sync_conflicts):
            return {}
        conflicts = read_conflicts(self.holders.connection, search.type_schema.name)
        held = {
            (path, each.in_project.sha256)
            for path, each in conflicts.items()
            if each.in_project and each.in_folder
        }
        holders = self._holders_of({digest for _, digest in held}, search) if held else []
        return {each: _IN_CONFLICT for each in holders if (each.key, each.digest) in held}

    def _candidates(self, test: HasWords) -> Collection[str] | None:
        """Return the contents that may match, or None if all may: no index finds a misspelling."""
        if test.fuzzy and test.match in ("any", "all"):
            return None
        return self.files.index.candidates(test.match, words.words_in(test.terms))

    def _confirmed(self, digests: Collection[str], patterns: list[str]) -> set[str]:
        """Return those of the contents whose text matches every pattern."""
        compiled = [re.compile(each) for each in patterns]
        texts = self._until_interrupted(self.files.index.texts(digests))
        return {digest for digest, text in texts if all(each.search(text) for each in compiled)}

    def _holders_of(
        self, digests: Collection[str] | None, search: Search, limit: int | None = None
    ) -> list[Holder]:
        """Return these contents' holders in the search's scope, if the user may read their file."""
        type_schema = search.type_schema
        is_readable = Not(IsNull(type_schema.name, search.test.property))
        where = self.compiler.matching(And((*search.scope, is_readable)), type_schema)
        return self.holders.of(digests, search.subject, where, limit=limit)

    def _until_interrupted(self, items: Iterable[T]) -> Iterator[T]:
        for each in items:
            if self.interrupted.is_set():
                raise Cancelled("The search was stopped.")
            yield each


def _notice(search: Search, problems: Mapping[Holder, str]) -> str:
    label, decode = search.type_schema.label, search.type_schema.key.kind.decode
    files = [
        f"{label(decode(each.key))} ({each.filename!r}): {problems[each]}"
        for each in heapq.nsmallest(_MOST_FILES_NAMED, problems)
    ]
    return unsearched_files_notice(str(search.subject), files, len(problems))
