"""Merges three versions of a text's lines."""

from collections.abc import Iterator, Sequence
from itertools import cycle, islice, product, takewhile

from functions.documents.addresses import Numbered
from functions.documents.merging.conflicts import Conflict, MergeConflict
from functions.documents.merging.hunks import Hunk, are_alike, hunks_between
from functions.documents.merging.records import share_an_id
from functions.documents.merging.three_way import BOTH_CHANGED, LIKE_ANOTHER

_MOST_PAIRS = 100
_BOTH_APPENDED = "Both versions added rows at the end. All are kept, so check their order."
_MOVED = "one moved it, and the other deleted it or moved it elsewhere"


def merge_lines(
    base: Sequence[str], ours: Sequence[str], theirs: Sequence[str], *, has_records: bool
) -> tuple[list[str], list[str]]:
    """Return the lines with both sides' changes, and the notes, or raise `MergeConflict`.

    If the lines are records, those that both sides appended are all kept.
    """
    merger = _LineMerger(base, ours, theirs)
    merger.join_insertions(has_records=has_records)
    if conflicts := merger.conflicts():
        raise MergeConflict(conflicts)
    return _applied(base, sorted(merger.own | merger.other), 0, len(base)), merger.notes


class _LineMerger:
    def __init__(self, base: Sequence[str], ours: Sequence[str], theirs: Sequence[str]) -> None:
        self._base = base
        self.own, self.other = set(hunks_between(base, ours)), set(hunks_between(base, theirs))
        self.notes: list[str] = []

    def join_insertions(self, *, has_records: bool) -> None:
        """Give both sides one hunk for what they inserted at one place, where that is certain."""
        own, other = ({x.start: x for x in side if x.is_insertion} for side in self._sides)
        for at in own.keys() & other.keys():
            lines = _containing(own[at].lines, other[at].lines)
            if not lines and has_records and at == len(self._base) > 0:
                lines = self._appended(own[at].lines, other[at].lines)
            if lines:
                for side, hunk in ((self.own, own[at]), (self.other, other[at])):
                    side.remove(hunk)
                    side.add(Hunk(at, at, lines))

    def conflicts(self) -> list[Conflict]:
        groups = _clashing(sorted(self.own | self.other))
        found = [self._conflict(each, _reason_for(each)) for each in groups if len(each) > 1]
        return found or [*self._over_moves(), *self._among_equal_lines()]

    @property
    def _sides(self) -> tuple[set[Hunk], set[Hunk]]:
        return self.own, self.other

    def _appended(self, ours: tuple[str, ...], theirs: tuple[str, ...]) -> tuple[str, ...]:
        """Return the records that the two appended, or nothing if they have an id in common."""
        pairs = zip(ours, theirs, strict=False)
        shared = len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
        ours, rest = ours[shared:], theirs[shared:]
        if share_an_id(self._base, ours, rest) or not set(ours).isdisjoint(rest):
            return ()
        self.notes.append(_BOTH_APPENDED)
        return *theirs, *ours

    def _over_moves(self) -> Iterator[Conflict]:
        """Yield the lines that both sides removed, and that one of them has somewhere else."""
        alone = sorted(self.own ^ self.other)
        added = {line for each in alone for line in each.lines if _has_words(line)}
        inserted = [line for each in alone if each.growth > 0 for line in each.lines]
        for hunk in sorted(self.own & self.other):
            removed = self._base[hunk.start : hunk.end]
            pairs = islice(product(removed, inserted[:_MOST_PAIRS]), _MOST_PAIRS)
            is_edited = hunk.growth < 0 and any(_has_words(a) and are_alike(a, b) for a, b in pairs)
            if is_edited or not added.isdisjoint(removed):
                yield self._conflict([hunk], _MOVED)

    def _among_equal_lines(self) -> Iterator[Conflict]:
        """Yield the changes to a line beside which the other side added or removed an equal one."""
        for side, rest in ((self.own, self.other), (self.other, self.own)):
            doubted = {at: x for x in side - rest for at in _equal_neighbours(self._base, x)}
            for hunk in sorted(rest - side):
                rivals = (doubted[at] for at in range(hunk.start, hunk.end) if at in doubted)
                if rival := next(rivals, None):
                    yield self._conflict(sorted([hunk, rival]), LIKE_ANOTHER)

    def _conflict(self, group: list[Hunk], reason: str) -> Conflict:
        start, end = group[0].start, max(each.end for each in group)
        hunks = ([each for each in group if each in side] for side in self._sides)
        sides = (_applied(self._base, each, start, end) for each in hunks)
        ours, theirs = ("".join(lines).rstrip("\r\n") if lines else None for lines in sides)
        address = Numbered("line", start + 1, max(end, start + 1))
        return Conflict(str(address), ours, theirs, reason)


def _containing(one: tuple[str, ...], other: tuple[str, ...]) -> tuple[str, ...]:
    """Return the lines that have all the others among them, in order, or nothing."""
    shorter, longer = sorted((one, other), key=len)
    rest = iter(longer)
    return longer if all(line in rest for line in shorter) else ()


def _equal_neighbours(base: Sequence[str], hunk: Hunk) -> Iterator[int]:
    """Yield the positions of the lines that might as well be those that a hunk adds or removes."""
    lines = hunk.lines if hunk.is_insertion else base[hunk.start : hunk.end]
    if hunk.growth == 0 or not any(map(_has_words, lines)):
        return
    for positions, wanted in (
        (range(hunk.end, len(base)), lines),
        (range(hunk.start - 1, -1, -1), lines[::-1]),
    ):
        for at, line in zip(positions, cycle(wanted)):
            if base[at] != line:
                break
            yield at


def _has_words(line: str) -> bool:
    return any(map(str.isalnum, line))


def _clashing(hunks: list[Hunk]) -> list[list[Hunk]]:
    """Group the hunks that overlap, or that add lines at one place."""
    groups: list[list[Hunk]] = []
    furthest = None
    for hunk in hunks:
        if furthest and _clash(furthest, hunk):
            groups[-1].append(hunk)
        else:
            groups.append([hunk])
        if furthest is None or hunk.end >= furthest.end:
            furthest = hunk
    return groups


def _clash(first: Hunk, second: Hunk) -> bool:
    if first.end == second.start:
        return first.growth > 0 and second.growth > 0
    return first.end > second.start


def _reason_for(group: list[Hunk]) -> str:
    return "both added lines here" if all(x.is_insertion for x in group) else BOTH_CHANGED


def _applied(base: Sequence[str], hunks: list[Hunk], start: int, end: int) -> list[str]:
    """Return the base's lines from `start` up to `end`, with these hunks in place."""
    lines: list[str] = []
    for hunk in hunks:
        lines += [*base[start : hunk.start], *hunk.lines]
        start = hunk.end
    return [*lines, *base[start:end]]
