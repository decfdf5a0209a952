"""Puts a paragraph's runs, links and objects in the order of a draft, with new runs as needed."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from functions.documents.editing.new_paragraphs import append_run, usual_format
from functions.documents.opc.xml import Element, remove
from functions.documents.paragraphs.differences import changes_between
from functions.documents.paragraphs.marks import Draft, Words
from functions.documents.paragraphs.markup import markup_of
from functions.documents.paragraphs.paragraph import pieces_in
from functions.documents.paragraphs.runs import Runs, is_properties
from functions.documents.paragraphs.segments import Group, Kind, Segment

_STAND_IN = " "
"""What a new run holds until its text is written, in the way that all other text is."""


class Arrangement:
    """Rearranges a paragraph, and lists the text that must then be written."""

    def __init__(self, paragraph: Element, draft: Draft) -> None:
        self._paragraph = paragraph
        self.texts: list[tuple[list[Element], str]] = []
        """Some neighbouring elements, and the text that they are to have."""
        self._arrange(draft)

    def _arrange(self, draft: Draft) -> None:
        children = draft.group.children
        placed: list[tuple[Segment | Group | None, list[Element]]] = []
        for source, item in _with_sources(draft):
            if isinstance(item, Draft):
                self._arrange(item)
                placed.append((source, item.group.elements))
            else:
                own = source if isinstance(source, Segment) else Segment()
                placed.append((source, self._elements_for(item, own, draft.group.usual)))
        left = self._left_out(children, {source for source, _ in placed})
        new = [*left[None]]
        for source, elements in placed:
            new += elements if source is None else [*elements, *left[source]]
        _put_in_order(children, new)

    def _left_out(
        self, children: list[Segment | Group], used: set[Segment | Group | None]
    ) -> dict[Segment | Group | None, list[Element]]:
        """Empty what the draft lacks. Return its elements, by the used thing that they follow."""
        left: dict[Segment | Group | None, list[Element]] = defaultdict(list)
        previous = None
        for each in children:
            if each in used:
                previous = each
                continue
            if isinstance(each, Group):
                self._arrange(Draft(each))
            elif each.text:
                self.texts.append((each.elements, ""))
            left[previous] += each.elements
        return left

    def _elements_for(self, words: Words, own: Segment, usual: Segment) -> list[Element]:
        """Return the elements for some words: their own old ones, and a new run if need be."""
        if own.text == words.text:
            return own.elements
        # A space between two marks may have the format of either.
        is_blank = own.is_usual and not own.text.strip(" ") and words.text.strip(" ")
        if _puts_words_in_symbols(own, words.text):
            run = self._new_run(usual, without=("rFonts", "latin"))
        elif is_blank or not own.text:
            run = self._new_run(words.segment or usual)
        else:
            self.texts.append((own.elements, words.text))
            return own.elements
        self.texts += [(own.elements, ""), ([run], words.text)]
        return [*own.elements, run]

    def _new_run(self, like: Segment, without: tuple[str, ...] = ()) -> Element:
        """Return a run, not yet placed, with the format of a segment but for some properties."""
        if like.model is None:
            properties = usual_format(self._paragraph)
        else:
            properties = markup_of(like.model).properties_of(like.model)
        remove(run := append_run(self._paragraph, _STAND_IN, properties))
        for name in ("rPrChange", *without):
            for each in run.findall(f"*/{{*}}{name}"):
                remove(each)
        return run


def _with_sources(draft: Draft) -> Iterator[tuple[Segment | Group | None, Words | Draft]]:
    """Yield each item with the old child whose elements it takes, or None if it needs its own.

    Words in the usual format take the usual segment that followed the same mark.
    """
    children = draft.group.children
    unused: set[Segment | Group | None] = set(children)
    usual_after = {
        previous: each
        for previous, each in pairwise([None, *children])
        if isinstance(each, Segment) and each.is_usual
    }
    source: Segment | Group | None = None
    for item in draft.items:
        source = item.group if isinstance(item, Draft) else item.segment or usual_after.get(source)
        yield source if source in unused else None, item
        unused.discard(source)


def _puts_words_in_symbols(segment: Segment, text: str) -> bool:
    """Return whether a change would write letters in a font that draws them as symbols."""
    if all(each.role != "symbols" for each in pieces_in(segment.elements)):
        return False
    runs = Runs(segment.elements)
    return any(
        new and all(span.role == "symbols" for span in runs.spans(start, end))
        for start, end, new in changes_between(segment.text, text)
    )


def _put_in_order(children: list[Segment | Group], new: list[Element]) -> None:
    """Put elements in the place of a group's old ones. Anchors keep their own order."""
    old = [element for each in children for element in each.elements]
    if new == old:
        return
    segments = (each for each in children if isinstance(each, Segment))
    anchors = [x for each in segments for x in each.elements if not pieces_in([x])]
    in_order, is_anchor = iter(anchors), set(anchors)
    old[0].addprevious(place := old[0].makeelement("place"))
    for each in new:
        place.addprevious(next(in_order) if each in is_anchor else each)
    remove(place)


def remove_emptied(group: Group) -> None:
    """Remove a link, a field or a tracked insertion that has lost its text. Its content stays."""
    if group.first.getparent() is None or group.kind not in (Kind.LINK, Kind.FIELD, Kind.WRAPPER):
        return
    if group.first is group.last:
        for each in group.first.iterchildren("{*}*"):
            if not is_properties(each):
                group.first.addprevious(each)
        remove(group.first)
        return
    for element in group.elements:
        for each in list(element.iter("{*}fldChar", "{*}instrText")):
            markup_of(each).remove(each)
