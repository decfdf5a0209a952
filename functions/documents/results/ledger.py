"""Follows each result of a helper through a run, to learn which stored file it ends in."""

import hashlib
import threading
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from functions.documents.editing.notes import noteworthy
from functions.documents.formats import kind_by_name
from functions.documents.results.openpyxl_hooks import install_openpyxl_hooks
from functions.documents.results.origins import Origins
from functions.documents.results.result import Result
from functions.documents.results.taken import TakenResults
from ontology.media import Media

_MOST_NOTES = 20


class Ledger:
    """The results of the helpers in one run.

    A result is followed exactly while it stays an `Edited` or its bytes stay the same. Once the
    code has taken its bytes, a plain library may have changed them, so it is known by its words.
    """

    def __init__(self, *, follows_origins: bool = False) -> None:
        self.origins = Origins() if follows_origins else None
        """Where each Office file came from, if the action has `on_loss = "repair"`."""
        if follows_origins:
            install_openpyxl_hooks()
        self.notes: dict[str, list[str]] = {}
        """The noteworthy notes of each uploaded file that has any, by the file's SHA-256."""
        self._results: list[Result] = []
        self._by_digest: dict[str, Result] = {}
        self._sizes: set[int] = set()
        self._taken = TakenResults()
        self._taken_pdfs: dict[Result, None] = {}
        self._lock = threading.Lock()

    def add(
        self, filename: str, notes: Iterable[str], sources: Sequence[Result], is_changed: bool
    ) -> Result:
        """Record a helper's result. `sources` are the earlier results that it was made from."""
        is_changed = is_changed or any(each.is_changed for each in sources)
        result = Result(filename, _gathered(sources, notes), is_changed)
        with self._lock:
            _mark_used(sources)
            self._results.append(result)
        return result

    def add_pdf(self, filename: str, notes: Iterable[str], sources: list[Result]) -> Result:
        """Record a PDF that was made from `sources`. Storing it counts as storing them."""
        result = Result(filename, _gathered(sources, notes), True, converted_from=sources)
        with self._lock:
            self._results.append(result)
        return result

    def record_bytes(self, result: Result, data: bytes) -> None:
        """Record the bytes that were made for a result."""
        if result.digest is None:
            result.digest = hashlib.sha256(data).hexdigest()
            self._by_digest[result.digest] = result
            self._sizes.add(len(data))
            if self.origins and result.origin:
                self.origins.record_result(result.digest, result.origin)

    def record_taken(self, result: Result, original: bytes, data: bytes) -> None:
        """Record that the code has taken a result's bytes, which were made from `original`."""
        with self._lock:
            if result.converted_from is not None:
                self._taken_pdfs[result] = None
            elif result.is_changed:
                self._taken.add(result, original, data)

    def sources_of(self, data: bytes, filename: str) -> list[Result]:
        """Return the results that a file is, or was made from."""
        may_be_known = len(data) in self._sizes
        with self._lock:
            if may_be_known and (same := self._by_digest.get(hashlib.sha256(data).hexdigest())):
                self._taken.discard(same)
                return [same]
            return self._taken.leading_to(data, filename)

    def record_upload(self, data: bytes, media: Media) -> None:
        """Record that a file was uploaded, and keep the notes of the results that it came from."""
        if self.origins:
            self.origins.record_upload(data, media)
        with self._lock:
            if same := self._by_digest.get(media.file.sha256):
                self._taken.discard(same)
                sources = [same, *self._taken.carried_into(same, data)]
            else:
                sources = self._taken.leading_to(data, media.file.filename)
                if not kind_by_name(media.file.filename):  # PDFs may have been merged or zipped.
                    sources += [each for each in self._taken_pdfs if not each.is_used]
                    self._taken_pdfs.clear()
            _mark_used(sources)
            if notes := _gathered(sources):
                self.notes[media.file.sha256] = notes

    def has_made(self, digest: str) -> bool:
        """Return whether a helper returned the file with this SHA-256."""
        return digest in self._by_digest

    def dropped(self, known_digests: Collection[str]) -> list[str]:
        """Return the name of each changed file that was neither uploaded nor edited further.

        `known_digests` are those of the files that the run read or uploaded. Several versions of
        one file that were each read are what-if trials, which nobody meant to keep. Nor did
        anyone mean to keep a PDF that was read.
        """
        used = {each.digest for each in self._results if each.is_used and each.digest}
        unused = [each for each in self._results if each.is_changed and not each.is_used]
        trials = Counter(each.filename for each in unused if each.is_read)
        lost = (
            each
            for each in unused
            if not (each.is_read and (trials[each.filename] > 1 or each.converted_from is not None))
        )
        return [x.filename for x in lost if x.digest not in used and x.digest not in known_digests]


def _mark_used(results: Iterable[Result]) -> None:
    for each in results:
        each.is_used = True
        _mark_used(each.converted_from or ())


def _gathered(sources: Iterable[Result], notes: Iterable[str] = ()) -> list[str]:
    """Return the sources' notes and then these. Of very many, the last stands for the rest."""
    found = noteworthy([*(note for each in sources for note in each.notes), *notes])
    if len(found) <= _MOST_NOTES:
        return found
    return [*found[:_MOST_NOTES], "The helpers left more notes. Print `.notes` to see them all."]
