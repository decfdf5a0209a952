"""Tells which results a file was made from, once a plain library has changed their bytes."""

from functions.documents.results.result import Result
from functions.documents.results.wording import Wording, words_in

_MOST_HELD_WHOLE = 4
# These bound the work of matching one file.
_MOST_UNUSED = 500
_MOST_USED = 20


class TakenResults:
    """The latest results whose bytes the code has taken, and has not handed back unchanged."""

    def __init__(self) -> None:
        # Most are handed back at once, so the words of the newest are read only when needed.
        self._whole: dict[Result, tuple[bytes, bytes]] = {}
        self._wordings: dict[Result, Wording] = {}

    def add(self, result: Result, original: bytes, data: bytes) -> None:
        """Remember a result, with its bytes and those that its edits started from."""
        if result not in self._wordings:
            self._whole[result] = original, data
            self._read_words(sparing=_MOST_HELD_WHOLE)

    def discard(self, result: Result) -> None:
        """Forget a result that was handed back, unless its words have been read already."""
        self._whole.pop(result, None)

    def leading_to(self, data: bytes, filename: str) -> list[Result]:
        """Return the likeliest source of a file, and any others that were merged into it."""
        if not self._whole and not self._wordings:
            return []
        words = self._words_to_match(data)
        possible = {x: each for x, each in self._wordings.items() if each.may_lead_to(words)}
        ranked = sorted(
            possible,
            key=lambda x: (x.is_used, x.filename != filename, -possible[x].likeness_to(words)),
        )
        # One edit that was made in many files points to only one of them.
        by_edit: dict[frozenset[str], Result] = {}
        for each in ranked:
            if not by_edit or (not each.is_used and possible[each].is_added_to(words)):
                by_edit.setdefault(possible[each].added, each)
        for each in by_edit.values():  # It counts as the newest, since it may be a template.
            self._wordings[each] = self._wordings.pop(each)
        return list(by_edit.values())

    def carried_into(self, result: Result, data: bytes) -> list[Result]:
        """Return the unused results whose edit is in another result for the same file.

        `reapply` makes such a result, from the original and a workbook loaded from the edited file.
        """
        taken = (*self._whole, *self._wordings)
        unused = {x for x in taken if not x.is_used and x.filename == result.filename} - {result}
        if not unused:
            return []
        words = self._words_to_match(data)
        return [x for x, each in self._wordings.items() if x in unused and each.is_added_to(words)]

    def _words_to_match(self, data: bytes) -> set[str]:
        """Read the words of every result that is still held whole, and return those of `data`."""
        self._read_words(sparing=0)
        return words_in(data)

    def _read_words(self, sparing: int) -> None:
        """Keep only the wording of each result that is held whole, but for the newest few."""
        while len(self._whole) > sparing:
            oldest = next(iter(self._whole))
            self._wordings[oldest] = Wording.of_edit(*self._whole.pop(oldest))
        self._forget_oldest()

    def _forget_oldest(self) -> None:
        used = [each for each in self._wordings if each.is_used]
        unused = [each for each in self._wordings if not each.is_used]
        for each in (*used[:-_MOST_USED], *unused[:-_MOST_UNUSED]):
            del self._wordings[each]
