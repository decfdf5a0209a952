"""Takes content out of a story, and leaves its ranges, wrappers and paragraphs well formed."""

from collections import Counter
from collections.abc import Iterator

from functions.documents.opc.xml import (
    WRAPPERS,
    Element,
    ancestor_of,
    parent_of,
    remove,
    tag_of,
    word_attribute,
)
from functions.documents.paragraphs.runs import is_properties
from functions.documents.word.editing.removal import holder_of, share_headers
from functions.documents.word.revisions.marks import marks_in

_RANGES = (
    *("bookmark", "perm", "commentRange", "moveFromRange", "moveToRange"),
    *("customXmlInsRange", "customXmlDelRange", "customXmlMoveFromRange", "customXmlMoveToRange"),
)
_RANGE_ENDS = tuple(f"{{*}}{name}{end}" for name in _RANGES for end in ("Start", "End"))
_MARKERS = {*(each.removeprefix("{*}") for each in _RANGE_ENDS), "proofErr"}
_GO_WHEN_EMPTY = {
    *("ins", "del", "moveFrom", "moveTo", "hyperlink", "fldSimple", "smartTag", "dir", "bdo"),
    *("r", "oMath", "oMathPara", "customXml", "tr", "tbl"),
}
_BLOCKS = ("p", "tbl", "altChunk", "sdt", "customXml")
_HEADERS = ("{*}headerReference", "{*}footerReference")


class Remover:
    """Removes elements from one story. Call `finish` after the last."""

    def __init__(self, root: Element) -> None:
        self._root = root
        self._displaced: list[Element] = []
        """The ends of ranges that were in something that is gone."""
        self.unjoined: list[Element] = []
        """The paragraphs whose marks were to go, but that no paragraph follows."""
        self._points = {_range_of(x) for x in root.iter("{*}bookmarkStart") if _is_point(x)}

    def has(self, element: Element) -> bool:
        """Return whether an element is still in the story."""
        return self._root in element.iterancestors()

    def remove(self, element: Element) -> None:
        """Remove an element, and whatever is then left empty and has no use of its own."""
        holder = parent_of(element)
        self._discard(element)
        if _has_content(holder):
            return
        if tag_of(holder) in _GO_WHEN_EMPTY:
            self.remove(holder)
        elif tag_of(holder) == "sdtContent" and not _is_in_paragraph(holder):
            self.remove(parent_of(holder))

    def remove_paragraph_mark(self, paragraph: Element) -> None:
        """Join a paragraph to the next, whose format both then have.

        One with nothing in it needs no next paragraph, unless its cell or story would be invalid.
        """
        following = next(_blocks(paragraph.itersiblings()), None)
        is_empty = _is_empty(paragraph)
        can_join = following is not None and tag_of(following) == "p"
        if not can_join and (not is_empty or _is_needed(paragraph)):
            # The last one is worth a word only if settling the rest of it may leave it empty.
            if not _is_last(paragraph) or marks_in(paragraph):
                self.unjoined.append(paragraph)
            return
        self._hand_down_headers(paragraph)
        if following is not None and can_join:
            content = [each for each in paragraph if tag_of(each) != "pPr"]
            if is_empty:
                content = [x for x in paragraph.iter(_RANGE_ENDS) if _range_of(x) in self._points]
            start = int(len(following) > 0 and tag_of(following[0]) == "pPr")
            following[start:start] = content
        self.remove(paragraph)

    def finish(self) -> None:
        """Remove the ranges that have lost both ends."""
        for end in _of_whole_ranges(self._displaced):
            if end.getparent() is not None:
                remove(end)

    def _discard(self, element: Element) -> None:
        """Remove an element, but leave in its place the ends of ranges that reach outside it."""
        ends = list(element.iter(_RANGE_ENDS))
        inside = set(_of_whole_ranges(ends))
        for end in ends:
            if end not in inside:
                element.addprevious(end)
                self._displaced.append(end)
        remove(element)

    def _hand_down_headers(self, paragraph: Element) -> None:
        """Give the next section the headers and footers that it took from one that ends here."""
        section = paragraph.find("{*}pPr/{*}sectPr")
        if section is not None and next(section.iterchildren(_HEADERS), None) is not None:
            for heir in section.xpath("following::*[local-name() = 'sectPr'][1]"):
                share_headers(section, heir)


def unwrap(wrapper: Element, content: list[Element] | None = None) -> None:
    """Put an element's children, or some other content of it, in its place."""
    for each in list(wrapper) if content is None else content:
        wrapper.addprevious(each)
    remove(wrapper)


def _has_content(holder: Element) -> bool:
    names = (tag_of(each) for each in holder if not is_properties(each))
    return any(name not in _MARKERS and name != "tblGrid" for name in names)


def _is_empty(holder: Element) -> bool:
    """Return whether a paragraph holds only markers, and runs and controls with nothing in them."""
    return all(
        is_properties(each)
        or tag_of(each) in (*_MARKERS, "lastRenderedPageBreak")
        or (tag_of(each) in ("r", "t", *WRAPPERS) and not _text_in(each) and _is_empty(each))
        for each in holder
    )


def _text_in(element: Element) -> str | None:
    return element.text if tag_of(element) == "t" else None


def _is_in_paragraph(element: Element) -> bool:
    holder = ancestor_of(element, "p", "txbxContent")
    return holder is not None and tag_of(holder) == "p"


def _blocks(siblings: Iterator[Element]) -> Iterator[Element]:
    return (each for each in siblings if tag_of(each) in _BLOCKS)


def _is_last(paragraph: Element) -> bool:
    return _neighbour(paragraph, preceding=False) is None


def _is_needed(paragraph: Element) -> bool:
    """Return whether a cell, a note or the like would be empty without it, or end in a table."""
    if not _is_last(paragraph) or tag_of(holder_of(paragraph)) == "body":
        return False
    previous = _neighbour(paragraph, preceding=True)
    return previous is None or tag_of(previous) == "tbl"


def _neighbour(block: Element, *, preceding: bool) -> Element | None:
    """Return the block before or after another, or beside the control that it starts or ends."""
    found = next(_blocks(block.itersiblings(preceding=preceding)), None)
    if found is None and tag_of(parent_of(block)) in WRAPPERS:
        return _neighbour(parent_of(block), preceding=preceding)
    return found


def _range_of(end: Element) -> tuple[str, str | None]:
    return tag_of(end).removesuffix("Start").removesuffix("End"), word_attribute(end, "id")


def _of_whole_ranges(ends: list[Element]) -> list[Element]:
    """Return those of some ends whose range has its other end among them too."""
    counts = Counter(map(_range_of, distinct := list(dict.fromkeys(ends))))
    return [each for each in distinct if counts[_range_of(each)] > 1]


def _is_point(start: Element) -> bool:
    """Return whether a bookmark marks a place, and so does not go with any text."""
    for each in start.itersiblings():
        if tag_of(each) not in _MARKERS:
            break
        if _range_of(each) == _range_of(start):
            return True
    return False
