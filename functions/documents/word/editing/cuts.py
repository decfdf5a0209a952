"""Keeps fields, bookmarks and other ranges whole when a part of them is about to be removed."""

from collections.abc import Iterator
from copy import deepcopy
from typing import NamedTuple

from functions.documents.opc.xml import (
    Element,
    ancestor_of,
    parent_of,
    qualified,
    tag_of,
    word_attribute,
)
from functions.documents.paragraphs.markup import markup_of
from functions.documents.word.fields.field import Field, Fields

RANGES = (
    *("bookmark", "perm", "commentRange", "moveFromRange", "moveToRange"),
    *("customXmlInsRange", "customXmlDelRange", "customXmlMoveFromRange", "customXmlMoveToRange"),
)
_ENDS = [f"{{*}}{kind}{end}" for kind in RANGES for end in ("Start", "End")]
_CONTENT = ("{*}t", "{*}delText", "{*}drawing", "{*}pict", "{*}object")


class _Range(NamedTuple):
    start: Element
    end: Element
    kept: tuple[Element, Element] | None
    """The first and the last of its content that stays."""
    loses_content: bool


def keep_fields_whole(root: Element, going: set[Element]) -> None:
    """Move the beginning or the end of a field out of what goes, to what is left of its result.

    A field with nothing left of its result goes altogether.
    """
    for field in Fields(root).all:
        if field.end is not None and not field.is_simple:
            ends = [_removed_with(each, going) for each in (field.start, field.end)]
            if ends[0] is not ends[1]:
                _keep_field(field, field.end, going)


def _keep_field(field: Field, end: Element, going: set[Element]) -> None:
    left = _paragraphs_left(field, going)
    if not left:
        for mark in (*field.opening, end):
            if not _goes(mark, going):
                markup_of(mark).remove(mark)
        return
    if _goes(field.start, going):
        move_opening(field, left[0])
    if _goes(end, going):
        move_end(end, left[-1])


def move_opening(field: Field, paragraph: Element) -> None:
    """Make a field begin at the start of a paragraph."""
    at = len(paragraph.findall("{*}pPr"))
    paragraph[at:at] = [_in_own_run(mark) for mark in field.opening]


def move_end(end: Element, paragraph: Element) -> None:
    """Make a field end at the end of a paragraph."""
    paragraph.append(_in_own_run(end))


def keep_ranges_whole(root: Element, going: set[Element]) -> None:
    """Shorten each range to the content that stays, and remove one whose content all goes.

    Otherwise a bookmark around a removed clause would come to mark the next one.
    """
    if next(root.iter(*_ENDS), None) is None:
        return
    lost = {inner for each in going for inner in each.iter("{*}*")}
    references = {word_attribute(each, "id"): each for each in root.iter("{*}commentReference")}
    for start, end, kept, loses_content in list(_ranges(root, lost)):
        closing = [end]
        if tag_of(end) == "commentRangeEnd" and word_attribute(end, "id") in references:
            closing.append(references[word_attribute(end, "id")])
        if kept:
            _shorten(start, closing, *kept, lost)
        elif loses_content or paragraph_marked_by(start) in lost:
            for mark in {start, *closing} - lost:
                markup_of(mark).remove(mark)


def _ranges(root: Element, lost: set[Element]) -> Iterator[_Range]:
    starts: dict[tuple[str, str | None], tuple[Element, int, int]] = {}
    kept: list[Element] = []
    lost_count = 0
    for element in root.iter(*_ENDS, *_CONTENT):
        name, id = tag_of(element), word_attribute(element, "id")
        if name.endswith("Start"):
            starts[name.removesuffix("Start"), id] = element, len(kept), lost_count
        elif name.endswith("End"):
            if opened := starts.pop((name.removesuffix("End"), id), None):
                start, kept_before, lost_before = opened
                bounds = (kept[kept_before], kept[-1]) if len(kept) > kept_before else None
                yield _Range(start, element, bounds, lost_count > lost_before)
        elif element in lost:
            lost_count += 1
        else:
            kept.append(element)


def _shorten(
    start: Element, closing: list[Element], first: Element, last: Element, lost: set[Element]
) -> None:
    """Move the marks of a range that would be lost to the first and last content that stays."""
    if start in lost:
        _outermost_run(first).addprevious(start)
    if not lost.isdisjoint(closing):
        end, *references = closing
        for mark in (*map(_in_own_run, references), end):
            _outermost_run(last).addnext(mark)


def paragraph_marked_by(start: Element) -> Element | None:
    """Return the paragraph that a range starts in, or that it starts just before."""
    if (paragraph := ancestor_of(start, "p")) is not None:
        return paragraph
    return next((x for sibling in start.itersiblings() for x in sibling.iter("{*}p")), None)


def _outermost_run(content: Element) -> Element:
    """Return the child of its paragraph that holds some content."""
    paragraph = ancestor_of(content, "p")
    return next(x for x in (content, *content.iterancestors()) if x.getparent() is paragraph)


def _goes(element: Element, going: set[Element]) -> bool:
    return _removed_with(element, going) is not None


def _removed_with(element: Element, going: set[Element]) -> Element | None:
    return next((each for each in (element, *element.iterancestors()) if each in going), None)


def _paragraphs_left(field: Field, going: set[Element]) -> list[Element]:
    """Return the paragraphs that hold what stays of a field's result."""
    kept = (each for each in _content_of(field) if not _goes(each, going))
    return [x for each in kept if (x := ancestor_of(each, "p")) is not None]


def _content_of(field: Field) -> Iterator[Element]:
    is_inside = False
    for each in field.start.getroottree().iter("{*}fldChar", *_CONTENT):
        if each is field.end:
            return
        if is_inside and tag_of(each) != "fldChar":
            yield each
        is_inside = is_inside or each is field.start


def _in_own_run(mark: Element) -> Element:
    """Take a mark out of its run, and return a new run of the same format that holds it."""
    run = mark.makeelement(qualified(mark, "r"))
    run.extend(map(deepcopy, parent_of(mark).iterfind("{*}rPr")))
    markup_of(mark).remove(mark)
    run.append(mark)
    return run
