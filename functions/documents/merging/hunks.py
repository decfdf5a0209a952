"""What one side did to the lines of a text. diff-match-patch finds the lines that stayed."""

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from functions.documents.compare.alignment import text_similarity

_SECONDS_TO_SEARCH = 10  # After that, what is left counts as one change, which may conflict.
_MOST_UNSHARED = 500
_ALIKE = 0.5


class Hunk(NamedTuple):
    """A side's replacement for the base's lines from `start` up to `end`."""

    start: int
    end: int
    lines: tuple[str, ...]

    @property
    def is_insertion(self) -> bool:
        return self.start == self.end

    @property
    def growth(self) -> int:
        """How many more lines there are afterwards."""
        return len(self.lines) - (self.end - self.start)


def hunks_between(old: Sequence[str], new: Sequence[str]) -> Iterator[Hunk]:
    """Yield what turns the old lines into the new. Each line that was edited in place is a hunk."""
    for (a, b), (end, last) in pairwise([(-1, -1), *_matches(old, new), (len(old), len(new))]):
        start, lines = a + 1, tuple(new[b + 1 : last])
        edited = _count_edited(old[start:end], lines)
        yield from (Hunk(at, at + 1, (x,)) for at, x in enumerate(lines[:edited], start))
        if start + edited < end or lines[edited:]:
            yield Hunk(start + edited, end, lines[edited:])


def are_alike(one: str, other: str) -> bool:
    """Return whether one line may be the other after an edit."""
    return text_similarity(one, other) >= _ALIKE


def _count_edited(old: Sequence[str], new: Sequence[str]) -> int:
    """Return how many of the first lines of a changed stretch were edited in place."""
    if len(old) == len(new):
        return len(old)
    unlike = (at for at, x in enumerate(map(are_alike, old, new)) if not x)
    return next(unlike, min(len(old), len(new)))


def _matches(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Yield the old and the new position of each line that stayed.

    The library compares characters, so each line is given one. If many lines are in only one
    version, they are left out, since the search slows down with every difference. Otherwise they
    stay, since they show which of two equal lines was edited.
    """
    from diff_match_patch import diff_match_patch

    unshared = set(old) ^ set(new)
    left_out = unshared if len(unshared) > _MOST_UNSHARED else set()
    compared = dict.fromkeys(each for each in (*old, *new) if each not in left_out)
    codes = {line: chr(code) for code, line in enumerate(compared)}
    positions = [(at for at, line in enumerate(each) if line in codes) for each in (old, new)]
    texts = ("".join(codes.get(line, "") for line in each) for each in (old, new))
    matcher = diff_match_patch()
    matcher.Diff_Timeout = _SECONDS_TO_SEARCH
    for operation, text in matcher.diff_main(*texts, checklines=False):
        in_old = [] if operation == matcher.DIFF_INSERT else list(islice(positions[0], len(text)))
        now = [] if operation == matcher.DIFF_DELETE else list(islice(positions[1], len(text)))
        yield from zip(in_old, now, strict=False)
