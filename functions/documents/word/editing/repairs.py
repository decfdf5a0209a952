"""Mends a story of a Word document after blocks of it were repeated or left out."""

from collections.abc import Iterator

from lxml import etree

from functions.documents.drawing.repairs import Repairs
from functions.documents.editing.identifiers import Copy
from functions.documents.opc.xml import (
    WRAPPERS,
    Element,
    namespace_of,
    qualified,
    remove,
    tag_of,
    word_attribute,
)
from functions.documents.paragraphs.story import Story
from functions.documents.word.editing import notes
from functions.documents.word.editing.cuts import RANGES
from functions.documents.word.editing.renumbering import Renumbering
from functions.documents.word.editing.revisions import annotation_ids
from functions.documents.word.fields.editing import unlink_cut_fields
from functions.documents.word.fields.field import Fields

_END_IN_A_PARAGRAPH = ("tc", "txbxContent", "hdr", "ftr", "footnote", "endnote", "comment", "body")


class DocumentRepairs(Repairs):
    def __init__(self, story: Story) -> None:
        super().__init__(story)
        kinds = ("footnote", "endnote", "comment")
        self._referenced = {kind: notes.referenced(story.root, kind) for kind in kinds}
        self._had_whole_fields = not Fields(story.root).strays
        self._ids = story.package.view(annotation_ids)

    def apply(self, copies: list[Copy]) -> Iterator[str]:
        yield from super().apply(copies)
        package, root = self.story.package, self.story.root
        for kind in ("footnote", "endnote"):
            if notes.referenced(root, kind) != self._referenced[kind]:
                copies = copies + notes.rebuild_notes(package, root, kind, copies)
        if copies:
            copies = copies + notes.copy_comments(package, copies, self._ids)
            notes.copy_threads(package, package, Renumbering(package, copies).apply(self._ids))
        self._remove_lost_comments()
        for kind in RANGES:
            _pair_ends(root, kind)
        _end_in_paragraphs(root, namespace_of(package.xml(package.main)))
        if (cut := unlink_cut_fields(root)) and self._had_whole_fields:
            yield (
                f"A block left out or repeated only a part of the field at "
                f"{self.story.address_of(cut[0])}, so its result is now plain text. To keep the "
                "field, put the block's tags outside it."
            )

    def _remove_lost_comments(self) -> None:
        root = self.story.root
        kept = set(notes.referenced(root, "comment"))
        for anchor in list(root.iter("{*}commentRangeStart", "{*}commentRangeEnd")):
            if word_attribute(anchor, "id") not in kept:
                remove(anchor)
        if lost := set(self._referenced["comment"]) - kept:
            notes.remove_comments(self.story.package, lost)


def _pair_ends(root: Element, kind: str) -> None:
    """Remove the end of a range that has lost its start, and close at once one that has no end."""
    starts: dict[str | None, Element] = {}
    for each in list(root.iter(f"{{*}}{kind}Start", f"{{*}}{kind}End")):
        if tag_of(each).endswith("Start"):
            starts[word_attribute(each, "id")] = each
        elif starts.pop(word_attribute(each, "id"), None) is None:
            remove(each)
    for id, start in starts.items():
        attributes = {qualified(start, "id"): id or ""}
        start.addnext(start.makeelement(qualified(start, f"{kind}End"), attributes))


def _end_in_paragraphs(root: Element, namespace: str) -> None:
    """Word cannot open a cell that is empty or ends in a table, and the same goes for a story."""
    for holder in list(root.iter(*(f"{{{namespace}}}{name}" for name in _END_IN_A_PARAGRAPH))):
        last = _last_block(holder)
        if last is None or (tag_of(last) == "tbl" and tag_of(holder) != "body"):
            etree.SubElement(holder, qualified(holder, "p"))
            holder.extend(holder.findall("{*}sectPr"))


def _last_block(holder: Element) -> Element | None:
    for child in reversed(holder):
        if tag_of(child) in ("p", "tbl"):
            return child
        if tag_of(child) in WRAPPERS and (inner := _last_block(child)) is not None:
            return inner
    return None
