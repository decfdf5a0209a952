"""Replaces all the text of a field, and keeps the bookmarks, comments, notes and pictures in it."""

from collections.abc import Iterable
from copy import deepcopy

from functions.documents.opc.xml import (
    Element,
    ancestor_of,
    append_child,
    parent_of,
    qualified,
    remove,
    tag_of,
)
from functions.documents.paragraphs.joining import join_paragraphs
from functions.documents.paragraphs.markup import markup_of
from functions.documents.paragraphs.paragraph import is_deleted, text_of
from functions.documents.paragraphs.runs import is_properties
from functions.documents.word.reading.numbering import has_deleted_mark

TYPED = (
    *("t", "tab", "ptab", "br", "cr", "sym", "noBreakHyphen", "softHyphen"),
    *("fldChar", "instrText"),
)
"""What a run holds that new text replaces."""
_WRAPPERS = ("r", "hyperlink", "fldSimple", "smartTag", "ins", "moveTo", "sdtContent", "sdt")
_NOT_COPIED = ("sectPr", "pPrChange", "rPrChange", "ins", "del", "moveFrom", "moveTo")


def new_run(like: Element, text: str, properties: Element | None) -> Element:
    """Return a run in the namespace of another element, with a copy of these properties."""
    run = like.makeelement(qualified(like, "r"))
    if properties is not None and len(own := _copy_of(properties)):
        run.append(own)
    markup_of(node := append_child(run, "t")).write(node, text)
    return run


def erase(nodes: Iterable[Element], within: Element | None = None) -> None:
    """Remove nodes, with the runs and links that they leave empty, but never `within`."""
    for node in nodes:
        parent = parent_of(node)
        remove(node)
        if parent is not within and tag_of(parent) in _WRAPPERS and all(map(is_properties, parent)):
            erase([parent], within)


def typed_in(holder: Element) -> list[Element]:
    """Return the nodes with the text of a paragraph, or of a control that is inside one."""
    own = holder if tag_of(holder) == "p" else ancestor_of(holder, "p")
    nodes = holder.iter(*(qualified(holder, name) for name in TYPED))
    in_runs = (each for each in nodes if tag_of(parent_of(each)) == "r")
    return [each for each in in_runs if ancestor_of(each, "p") is own and not is_deleted(each)]


def write_line(holder: Element, text: str, properties: Element | None) -> None:
    """Replace the text of a paragraph, or of a control that is inside one."""
    old = [*typed_in(holder), *holder.iterchildren("{*}proofErr", "{*}oMath", "{*}oMathPara")]
    if text and old:
        first = next(x for x in (old[0], *old[0].iterancestors()) if x.getparent() is holder)
        first.addprevious(new_run(holder, text, properties))
    elif text:
        holder.append(new_run(holder, text, properties))
    erase(old, within=holder)


def write_paragraphs(
    holder: Element, lines: list[str], properties: Element | None, *, keeps_same: bool
) -> None:
    """Replace the blocks in a cell or a control by a paragraph for each line.

    With `keeps_same`, a paragraph that already has its line keeps its formats.
    """
    for block in list(holder.iterchildren("{*}tbl", "{*}sdt", "{*}customXml")):
        remove(block)
    for paragraph in filter(has_deleted_mark, holder.findall("{*}p")):
        write_line(paragraph, "", None)  # It stays, for someone to accept or reject.
    paragraphs = [each for each in holder.iterfind("{*}p") if not has_deleted_mark(each)]
    paragraphs = paragraphs or [append_child(holder, "p")]
    while len(paragraphs) < len(lines):
        paragraphs[-1].addnext(new := holder.makeelement(qualified(holder, "p")))
        new.extend(map(_copy_of, paragraphs[-1].iterfind("{*}pPr")))
        paragraphs.append(new)
    for paragraph, line in zip(paragraphs, lines, strict=False):
        if not (keeps_same and text_of(paragraph) == line):
            write_line(paragraph, line, properties)
    for paragraph in paragraphs[len(lines) :]:
        write_line(paragraph, "", None)
        join_paragraphs(paragraphs[len(lines) - 1], paragraph)


def _copy_of(properties: Element) -> Element:
    """Return a copy of a format, without any tracked change or end of a section."""
    copy = deepcopy(properties)
    for each in list(copy.iter(*(f"{{*}}{name}" for name in _NOT_COPIED))):
        remove(each)
    return copy
