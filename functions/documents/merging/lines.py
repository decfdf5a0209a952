"""Merges three versions of a text's lines. diff-match-patch finds what each side changed."""

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from functions.documents.addresses import Numbered
from functions.documents.merging.conflicts import Conflict, MergeConflict
from functions.documents.merging.three_way import BOTH_CHANGED

_SECONDS_TO_SEARCH = 10  # After that, what is left counts as one change, which may conflict.


class _Hunk(NamedTuple):
    """A side's replacement for the base's lines from `start` up to `end`."""

    start: int
    end: int
    lines: tuple[str, ...]

    @property
    def is_line_for_line(self) -> bool:
        return len(self.lines) == self.end - self.start


def merge_lines(base: Sequence[str], ours: Sequence[str], theirs: Sequence[str]) -> list[str]:
    """Return the lines with both sides' changes, or raise `MergeConflict`."""
    own, other = set(_hunks(base, ours)), set(_hunks(base, theirs))
    hunks = sorted(own | other)
    conflicts = [_conflict(base, group, own, other) for group in _clashing(hunks) if len(group) > 1]
    if conflicts:
        raise MergeConflict(conflicts)
    return _applied(base, hunks, 0, len(base))


def _hunks(old: Sequence[str], new: Sequence[str]) -> Iterator[_Hunk]:
    """Yield what turns the old lines into the new. Each line that was edited in place is a hunk."""
    for (a, b), (end, last) in pairwise([(-1, -1), *_matches(old, new), (len(old), len(new))]):
        hunk = _Hunk(a + 1, end, tuple(new[b + 1 : last]))
        if hunk.is_line_for_line:
            yield from (_Hunk(at, at + 1, (x,)) for at, x in enumerate(hunk.lines, hunk.start))
        else:
            yield hunk


def _matches(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Yield the old and the new position of each line that stayed.

    The library compares characters, so each line is given one. Lines that only one version has are
    left out first, since the search slows down with every difference.
    """
    from diff_match_patch import diff_match_patch

    in_new = set(new)
    shared = dict.fromkeys(each for each in old if each in in_new)
    codes = {line: chr(code) for code, line in enumerate(shared)}
    positions = [(at for at, line in enumerate(each) if line in codes) for each in (old, new)]
    texts = ("".join(codes.get(line, "") for line in each) for each in (old, new))
    matcher = diff_match_patch()
    matcher.Diff_Timeout = _SECONDS_TO_SEARCH
    for operation, text in matcher.diff_main(*texts, checklines=False):
        in_old = [] if operation == matcher.DIFF_INSERT else list(islice(positions[0], len(text)))
        now = [] if operation == matcher.DIFF_DELETE else list(islice(positions[1], len(text)))
        yield from zip(in_old, now, strict=False)


def _clashing(hunks: list[_Hunk]) -> list[list[_Hunk]]:
    """Group the hunks that overlap, or that touch and both add or remove lines."""
    groups: list[list[_Hunk]] = []
    furthest = None
    for hunk in hunks:
        if furthest and _clash(furthest, hunk):
            groups[-1].append(hunk)
        else:
            groups.append([hunk])
        if furthest is None or hunk.end >= furthest.end:
            furthest = hunk
    return groups


def _clash(first: _Hunk, second: _Hunk) -> bool:
    if first.end == second.start:
        return not (first.is_line_for_line or second.is_line_for_line)
    return first.end > second.start


def _conflict(
    base: Sequence[str], group: list[_Hunk], own: set[_Hunk], other: set[_Hunk]
) -> Conflict:
    start, end = group[0].start, max(each.end for each in group)
    sides = (_applied(base, [x for x in group if x in side], start, end) for side in (own, other))
    ours, theirs = ("".join(lines).rstrip("\r\n") if lines else None for lines in sides)
    reason = BOTH_CHANGED if end > start else "both added lines here"
    return Conflict(str(Numbered("line", start + 1, max(end, start + 1))), ours, theirs, reason)


def _applied(base: Sequence[str], hunks: list[_Hunk], start: int, end: int) -> list[str]:
    """Return the base's lines from `start` up to `end`, with these hunks in place."""
    lines: list[str] = []
    for hunk in hunks:
        lines += [*base[start : hunk.start], *hunk.lines]
        start = hunk.end
    return [*lines, *base[start:end]]
