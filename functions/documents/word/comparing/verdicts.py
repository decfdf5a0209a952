"""Tells from the new version of a document whether a tracked change was accepted or rejected."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, parent_of, tag_of
from functions.documents.paragraphs.runs import is_properties
from functions.documents.word.revisions.changes import Change, text_in
from functions.documents.word.revisions.marks import MARKS, word_stories
from functions.documents.word.revisions.properties import current_and_former, tracked_properties

Verdicts = dict[Change, bool]
"""Whether each change was accepted. One for which there is no sign is left out."""

_LANDMARK = 24
_SHORT_LANDMARK = 4
_MOST_READINGS = 50


class _Segment(NamedTuple):
    """A stretch of the old text, and the changes that add it (True) or remove it (False)."""

    text: str
    changes: dict[tuple[Change, bool], int]


_Reading = tuple[tuple[_Segment, bool], ...]
"""Some segments, each with whether it is still there."""


def by_text(changes: list[Change], old: str, new: str, *, in_doubt: bool) -> Verdicts:
    """Judge changes by whether their text is still in its place. `in_doubt` decides a tie."""
    scores: Counter[Change] = Counter()
    doubted: Verdicts = {}
    for segment, is_kept in _matched(list(_segments(changes, old)), new, in_doubt):
        for change, adds in segment.changes:
            if is_kept or len(segment.changes) == 1:
                scores[change] += len(segment.text) * (1 if adds == is_kept else -1)
            else:  # Any one of several changes could have removed it.
                doubted[change] = in_doubt
    return doubted | {change: score > 0 for change, score in scores.items() if score}


def _segments(changes: list[Change], text: str) -> Iterator[_Segment]:
    steps: dict[int, Counter[tuple[Change, bool]]] = defaultdict(Counter)
    for change in changes:
        for span in (each for each in change.spans if each.adds or each.removes):
            steps[span.start][change, span.adds] += 1
            steps[span.end][change, span.adds] -= 1
    start, current = 0, Counter[tuple[Change, bool]]()
    for position in sorted(steps):
        following = current + steps[position]
        if following.keys() != current.keys():
            yield _Segment(text[start:position], current)
            start = position
        current = following
    yield _Segment(text[start:], current)


def _matched(segments: list[_Segment], new: str, in_doubt: bool) -> Iterator[tuple[_Segment, bool]]:
    """Yield the changed segments, each with whether the new text still has it.

    Every reading that fits so far is followed, until the unchanged text leaves only one.
    """
    readings: dict[int, _Reading] = {0: ()}
    for segment in (each for each in segments if each.text):
        fitting = {
            position + len(segment.text): reading
            for position, reading in readings.items()
            if new.startswith(segment.text, position)
        }
        if segment.changes:
            kept = {at: (*reading, (segment, True)) for at, reading in fitting.items()}
            gone = {at: (*reading, (segment, False)) for at, reading in readings.items()}
            is_likely_kept = all(adds == in_doubt for _, adds in segment.changes)
            both = gone | kept if is_likely_kept else kept | gone
            readings = {at: both[at] for at in sorted(both)[-_MOST_READINGS:]}
        elif len(fitting) > 1:
            readings = fitting
        else:
            position, reading = fitting.popitem() if fitting else _past_edit(segment, readings, new)
            yield from reading
            readings = {position: ()}
    yield from readings[max(readings)]


def _past_edit(segment: _Segment, readings: dict[int, _Reading], new: str) -> tuple[int, _Reading]:
    """Return where a segment that was edited ends in the new text, and the reading up to it."""
    text = segment.text
    head, tail = text[:_LANDMARK], text[-_LANDMARK:]
    # The mark of a cell's last paragraph stays, even when its deletion is accepted.
    readings = {at + 1: x for at, x in readings.items() if new.startswith("\n", at)} | readings
    heads = [head[:length] for length in range(len(head) + 1)]
    fitting = ((len(x), at) for at in readings for x in heads if new.startswith(x, at))
    matched, start = max(fitting, default=(0, max(readings)))  # The new text may have ended.
    reading = readings[start]
    if matched < min(len(head), _SHORT_LANDMARK):  # What seems gone may only have been edited.
        reading = tuple(each for each in reading if each[1])
    expected = start + len(text)
    for landmark in (tail, tail[-_SHORT_LANDMARK:]):
        found = new.rfind(landmark, 0, expected), new.find(landmark, expected - len(landmark))
        if ends := [each + len(landmark) for each in found if each >= 0]:
            return min(ends, key=lambda end: abs(end - expected)), reading
    return expected, reading


def by_properties(changes: list[Change], old: Package, new: Package) -> Verdicts:
    """Judge changes of format by whether the new version has the text with either format."""
    records = [(x, span.mark) for x in changes for span in x.spans if span.subject == "properties"]
    paths = {_owner_and_path(record)[1] for _, record in records}
    surplus = _formats_in(new, paths)
    surplus.subtract(_formats_in(old, paths))
    options = []
    for change, record in records:
        owner, path = _owner_and_path(record)
        current, former = (_format(owner, path, each) for each in current_and_former(record))
        if current != former:
            surplus[current] += 1
            options.append((change, current, former))
    scores: Counter[Change] = Counter()
    for change, current, former in options:
        if found := next((each for each in (current, former) if surplus[each] > 0), None):
            surplus[found] -= 1
            scores[change] += 1 if found == current else -1
    return {change: score > 0 for change, score in scores.items() if score}


def _owner_and_path(record: Element) -> tuple[Element, tuple[str, ...]]:
    """Return a record's run, paragraph or the like, and the names from that to its properties."""
    owner = parent_of(record)
    path = [tag_of(owner)]
    while (is_properties(owner) or tag_of(owner) == "tblGrid") and owner.getparent() is not None:
        path.insert(0, tag_of(owner := parent_of(owner)))
    return owner, tuple(path)


def _formats_in(package: Package, paths: set[tuple[str, ...]]) -> Counter[Hashable]:
    found: Counter[Hashable] = Counter()
    for path in paths:
        inner = "/".join(f"{{*}}{name}" for name in path[1:])
        for story in word_stories(package):
            for owner in story.root.iter(f"{{*}}{path[0]}"):
                holder = owner.find(inner or ".")
                properties = [] if holder is None else tracked_properties(holder)
                found[_format(owner, path, properties)] += 1
    return found


def _format(owner: Element, path: tuple[str, ...], properties: list[Element]) -> Hashable:
    elements = (x for each in properties for x in each.iter("{*}*") if tag_of(x) not in MARKS)
    return path, text_in(owner), frozenset((each.tag, *sorted(each.items())) for each in elements)
