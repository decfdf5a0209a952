"""Takes bookmarks and comments back with the text of a move that is rejected."""

from collections.abc import Iterator

from functions.documents.opc.xml import Element, ancestor_of, tag_of, word_attribute

_ANCHORS = ("{*}bookmarkStart", "{*}bookmarkEnd", "{*}commentRangeStart", "{*}commentRangeEnd")
_TEXTS = ("{*}t", "{*}delText")


def return_anchors(ranges: list[Element]) -> None:
    """Move the anchors in each move's new place to its old one, given the ends of their ranges.

    An anchor can be in only one of the two places, and would else go with the rejected text.
    """
    ends = {word_attribute(x, "id"): x for x in ranges if tag_of(x).endswith("End")}
    places = {
        (tag_of(start), word_attribute(start, "name")): list(_paragraphs(start, ends[id]))
        for start in ranges
        if tag_of(start).startswith("move") and tag_of(start).endswith("Start")
        if (id := word_attribute(start, "id")) in ends
    }
    for (tag, name), moved in places.items():
        former = places.get(("moveFromRangeStart", name), [])
        if tag == "moveToRangeStart" and [*map(_text, moved)] == [*map(_text, former)]:
            for source, target in zip(moved, former, strict=True):
                _transfer(source, target)


def _paragraphs(start: Element, end: Element) -> Iterator[Element]:
    """Yield the whole paragraphs that a range covers."""
    paragraph = ancestor_of(start, "p")
    while paragraph is not None and _has_moved(paragraph) and paragraph is not end.getparent():
        yield paragraph
        paragraph = paragraph.getnext()


def _has_moved(paragraph: Element) -> bool:
    return next(paragraph.iter("{*}moveFrom", "{*}moveTo"), None) is not None


def _text(element: Element) -> str:
    return "".join(each.text or "" for each in element.iter(_TEXTS))


def _transfer(source: Element, target: Element) -> None:
    """Put each anchor of a paragraph before the run that starts at the same place in another."""
    runs: dict[int, Element] = {}
    offset = 0
    for run in target.iter("{*}r"):
        runs.setdefault(offset, run)
        offset += len(_text(run))
    offset = 0
    for each in list(source.iter(*_ANCHORS, "{*}r")):
        if tag_of(each) == "r" and each.find("{*}commentReference") is None:
            offset += len(_text(each))
        elif offset in runs:
            runs[offset].addprevious(each)
        else:
            target.append(each)
