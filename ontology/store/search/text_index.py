"""Has each content's text extracted once, keeps it, and finds the contents that may have words."""

import logging
import threading
import time
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from copy import copy
from dataclasses import replace
from typing import Self

from ontology.errors import OntologyError
from ontology.media import File
from ontology.query.predicates import WordMatch
from ontology.schema.model import Schema
from ontology.store.db.chunks import chunks
from ontology.store.db.database import Database, retry_on_contention
from ontology.store.db.tables import texts
from ontology.store.media.blobs import fetch_blob, locate_blob
from ontology.store.search.file_text import MISNAMED, Extractor, FileText, Postponed, unpack
from ontology.store.search.holders import Holders
from ontology.store.search.stored_texts import Problems, StoredTexts
from ontology.store.search.terms import term_for

_FILES_PER_STEP = 200
_PACKED_BYTES_PER_TRANSACTION = 2**20
_ATTEMPTS_BEFORE_A_PAUSE = 2
_PAUSE_SECONDS = 600


class TextIndex:
    """The texts of a database's files. All of a process's threads and users share one.

    A text that cannot be saved, as in a read-only database, is kept in memory and searched there.
    """

    def __init__(self, schema: Schema, database: Database, extractor: Extractor) -> None:
        self._schema = schema
        self.stored = StoredTexts(database, extractor.version)
        self._extractor = extractor
        self._unsaved: dict[str, FileText] = {}
        self._lost_workers = _LostWorkers()
        self._extracting = threading.Lock()
        self._saving = threading.Lock()

    def through(self, database: Database) -> Self:
        """Return the same index, reached through another view of its database."""
        other = copy(self)
        other.stored = StoredTexts(database, self.stored.version)
        return other

    def problems(self, digests: Collection[str]) -> Problems:
        """Return the problem, or None, with each of these contents that has been read."""
        # Memory comes first here and below, since a text leaves it only once it has been saved.
        in_memory = {each: x.problem for each in digests if (x := self._unsaved.get(each))}
        return in_memory | self.stored.problems([x for x in digests if x not in in_memory])

    def add(self, digests: Sequence[str], *, may_save: bool) -> Iterator[tuple[str, str | None]]:
        """Extract the texts that are missing, and yield each content's digest and problem.

        The work is saved as it goes. A caller inside a write transaction cannot allow that.
        """
        for some in chunks(digests, _FILES_PER_STEP):
            with self._extracting:
                problems = self.problems(some)
                problems |= self._extract([each for each in some if each not in problems])
            if may_save:
                self.save()
            yield from problems.items()

    def save(self) -> None:
        """Move the texts in memory to the database, if that can be written."""
        if self.stored.database.lacks(texts) or not self._unsaved:
            return
        with self._saving:
            try:
                for group in _groups(self._unsaved.copy()):
                    retry_on_contention(lambda group=group: self.stored.save(group))  # type: ignore[misc]
                    for digest in group:
                        del self._unsaved[digest]
            except OntologyError as error:
                logging.getLogger("ontofn").info("The text of files was not saved: %s", error)

    def candidates(self, match: WordMatch, words: Sequence[str]) -> set[str]:
        """Return the digests of all the texts that have these words, and perhaps of others."""
        in_memory = set(self._unsaved.copy())
        return in_memory.union(self.stored.candidates(match, [term_for(x) for x in words]))

    def packed_size(self, digests: Collection[str]) -> int:
        """Return the number of bytes in these contents' packed texts."""
        in_memory = (text.packed for each in digests if (text := self._unsaved.get(each)))
        return sum(map(len, filter(None, in_memory))) + self.stored.packed_size(digests)

    def texts(self, digests: Collection[str]) -> Iterator[tuple[str, str]]:
        """Yield the digest and the text of each of these contents that has a text."""
        in_memory = {each: text for each in digests if (text := self._unsaved.get(each))}
        yield from ((digest, unpack(x.packed)) for digest, x in in_memory.items() if x.packed)
        for digest, packed in self.stored.load([x for x in digests if x not in in_memory]):
            yield digest, unpack(packed)

    def _extract(self, digests: list[str]) -> Problems:
        """Extract these contents' texts into memory. A failure that may pass is only reported."""
        results: dict[str, FileText | Postponed] = {
            each: failure for each in digests if (failure := self._lost_workers.pause(each))
        }
        # They go without their names, as all who hold a content share what is said about it.
        due = [File(each, "", 0, "") for each in digests if each not in results]
        documents = self._named_as_documents([each.sha256 for each in due])
        for file, result in zip(due, self._extractor.extract(due, self._read), strict=True):
            if isinstance(result, FileText):
                if result.is_plain and file.sha256 in documents:
                    result = replace(result, problem=MISNAMED)
                self._unsaved[file.sha256] = result
            elif result.is_worker_lost:
                self._lost_workers.add(file.sha256, result)
            results[file.sha256] = result
        return {digest: _problem_of(result) for digest, result in results.items()}

    def _named_as_documents(self, digests: list[str]) -> set[str]:
        """Return those of the contents that some object holds under an Office or PDF name."""
        database = self.stored.database
        with database.reading() as connection:
            holders = Holders(self._schema, database.dialect, connection).in_any_property(digests)
        return {each.digest for each in holders if each.is_named_as_a_document}

    def _read(self, file: File) -> bytes:
        database = self.stored.database
        with database.reading() as connection:
            found = locate_blob(connection, file)
        return found if isinstance(found, bytes) else fetch_blob(database, file, found)


class _LostWorkers:
    """Spaces out the attempts at a file that keeps killing its worker, as each may take minutes."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._latest: dict[str, tuple[float, Postponed]] = {}

    def add(self, digest: str, failure: Postponed) -> None:
        self._counts[digest] += 1
        self._latest[digest] = time.monotonic(), failure

    def pause(self, digest: str) -> Postponed | None:
        """Return the content's latest failure if it is too soon to try again, or else None."""
        if self._counts[digest] < _ATTEMPTS_BEFORE_A_PAUSE:
            return None
        at, failure = self._latest[digest]
        return failure if time.monotonic() < at + _PAUSE_SECONDS else None


def _problem_of(result: FileText | Postponed) -> str | None:
    if isinstance(result, Postponed):
        return f"{result.reason} A later search will try it again."
    return result.problem


def _groups(texts: dict[str, FileText]) -> Iterator[dict[str, FileText]]:
    """Split texts into groups so small that saving one does not hold up other writers."""
    group: dict[str, FileText] = {}
    size = 0
    for digest, text in texts.items():
        group[digest] = text
        size += len(text.packed or b"")
        if size > _PACKED_BYTES_PER_TRANSACTION or len(group) == _FILES_PER_STEP:
            yield group
            group, size = {}, 0
    if group:
        yield group
