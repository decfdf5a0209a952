"""Reports the pictures, links, fields and other markers that came, went, moved or changed."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from functions.documents.compare import phrases
from functions.documents.compare.pairs import Pair, align_nodes, one_sided
from functions.documents.compare.report import Subject
from functions.documents.compare.units import excerpt
from functions.documents.paragraphs.comparing.content import Content, Marker, Stretch

_NEARBY = 12
_QUOTED = 30


def compare_markers(pair: Pair, old: Content, new: Content, common: Sequence[Stretch]) -> None:
    """Compare the markers of two versions of a paragraph."""
    markers = {each.node: each for each in (*old.markers, *new.markers)}
    positions = _Positions(old.text, new.text, common)
    for each in align_nodes([x.node for x in old.markers], [x.node for x in new.markers]):
        had, has = (node and markers[node] for node in (each.old, each.new))
        if had and has:
            if each.is_moved or positions.has_moved(had, has):
                _report_move(pair, _place(old, had), _place(new, has), has)
            about = _about(pair, new, has)
            about.compare_child(had.node, has.node)
            _compare_formats(about, had, has)
        elif had:
            report_marker(pair, old, had, is_added=False)
        elif has:
            report_marker(pair, new, has, is_added=True)


def report_marker(pair: Pair, content: Content, marker: Marker, *, is_added: bool) -> None:
    """Report a marker that only one version has."""
    with pair.comparison.report.tracked(is_added and marker.is_tracked):
        _about(pair, content, marker).compare_child(*one_sided(marker.node, is_added=is_added))


def _compare_formats(pair: Pair, old: Marker, new: Marker) -> None:
    count = 1 + max(len(old.later_formats), len(new.later_formats))
    had, has = ([x.format, *x.later_formats, *[x.format] * count][:count] for x in (old, new))
    for before, after in zip(had, has, strict=True):
        pair.compare_child(before and before.copy(), after and after.copy())


def _about(pair: Pair, content: Content, marker: Marker) -> Pair:
    """Return the paragraph's pair, with the marker's text as the subject of its changes."""
    return pair.about(replace(pair.topic, subject=Subject(content.text_in(marker), is_whole=False)))


def _report_move(pair: Pair, before: str, after: str, marker: Marker) -> None:
    name = phrases.describe(marker.node)
    pair.report("structure", f"{name} {before}", f"{name} {after if after != before else 'moved'}")


def _place(content: Content, marker: Marker) -> str:
    if marker.end > marker.start:
        return f"on {excerpt(content.text_in(marker))}"
    earlier = _ending_at(content.text, marker.start, _QUOTED)
    return f"after {earlier!r}" if earlier else "at the start"


def _ending_at(text: str, position: int, length: int) -> str:
    return text[max(0, position - length) : position]


class _Positions:
    """Tells whether positions in two versions of a text are the same place."""

    def __init__(self, old: str, new: str, common: Sequence[Stretch]) -> None:
        self._texts = old, new
        self._common = common
        self._shared_before = [0, *accumulate(each.length for each in common)]

    def has_moved(self, old: Marker, new: Marker) -> bool:
        return not (self._is_same(old.start, new.start) and self._is_same(old.end, new.end))

    def _is_same(self, old: int, new: int) -> bool:
        old_text, new_text = self._texts
        if old_text == new_text:
            return old == new
        distance = abs(self._shared_up_to(old, 0) - self._shared_up_to(new, 1))
        if distance == 0 or distance > _QUOTED:
            return distance == 0
        # A word that is repeated can be paired with either of its copies.
        if _ending_at(old_text, old, _NEARBY) == _ending_at(new_text, new, _NEARBY):
            return True
        return old_text[old : old + _NEARBY] == new_text[new : new + _NEARBY]

    def _shared_up_to(self, position: int, side: int) -> int:
        """Return how many characters before a position are in both texts."""
        index = bisect_right(self._common, position, key=lambda each: each[side]) - 1
        if index < 0:
            return 0
        stretch = self._common[index]
        return self._shared_before[index] + min(position - stretch[side], stretch.length)
