"""Finds and moves markers, the nodes that stand for a template's statements between elements."""

from collections.abc import Iterator

from lxml import etree

from functions.documents.opc.xml import Element, ancestor_of, parent_of, remove, tag_of
from functions.documents.paragraphs.runs import is_properties, split_before
from functions.documents.templates.marks import MARK

_INSIDE_THEIR_OWNER = {"tc", "txBody", "sdtContent", "graphicData", "graphic"}


def markers_in(element: Element) -> Iterator[Element]:
    """Yield the markers under an element, in order."""
    return (x for x in element.iter(etree.ProcessingInstruction) if MARK.fullmatch(x.text or ""))


def holder_of(marker: Element) -> Element:
    """Return the smallest thing round a marker that a block can repeat or leave out."""
    holder = parent_of(marker)
    while tag_of(holder) in _INSIDE_THEIR_OWNER or _is_among_cells(holder):
        holder = parent_of(holder)
    frame = ancestor_of(holder, "graphicFrame") if tag_of(holder) == "tbl" else None
    return holder if frame is None else frame


def _is_among_cells(element: Element) -> bool:
    return tag_of(element) in ("sdt", "customXml") and tag_of(parent_of(element)) == "tr"


def before(marker: Element, holder: Element) -> Iterator[Element]:
    """Yield the elements that come before a marker, inside one of its ancestors."""
    return _beside(marker, holder, preceding=True)


def after(marker: Element, holder: Element) -> Iterator[Element]:
    """Yield the elements that come after a marker, inside one of its ancestors."""
    return _beside(marker, holder, preceding=False)


def _beside(element: Element, holder: Element, *, preceding: bool) -> Iterator[Element]:
    while element is not holder:
        yield from element.itersiblings(preceding=preceding)
        element = parent_of(element)


def put_at_start(block: Element, markers: list[Element]) -> None:
    """Put markers first in a paragraph, or before a table."""
    if tag_of(block) == "p":
        first = len(block.findall("{*}pPr"))
        block[first:first] = markers
    else:
        for each in markers:
            block.addprevious(each)


def put_at_end(block: Element, marker: Element) -> None:
    """Put a marker last in a paragraph, or after a table."""
    if tag_of(block) == "p":
        block.append(marker)
    else:
        block.addnext(marker)


def split_at(marker: Element) -> None:
    """Cut a marker's parent in two, such as a run or a link, and put the marker between them."""
    parent = parent_of(marker)
    if (following := marker.getnext()) is not None:
        split_before(following)
    parent.addnext(marker)
    remove_if_empty(parent)


def remove_if_empty(element: Element) -> None:
    """Remove an element that has nothing but its properties."""
    if all(map(is_properties, element)):
        remove(element)


def replace_by_markers(holder: Element) -> None:
    """Remove an element, but for its markers and the ends of bookmarks."""
    for each in list(
        holder.iter(etree.ProcessingInstruction, "{*}bookmarkStart", "{*}bookmarkEnd")
    ):
        holder.addprevious(each)
    remove(holder)
