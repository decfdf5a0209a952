"""Moves the tags of each block to one level of the XML, so that the block holds whole elements.

A tag at the edge of a paragraph, a row or a shape moves out of it, and one that is alone in it
takes its place. Only a block that starts or ends in the middle of a paragraph joins two paragraphs.
"""

from collections.abc import Iterable
from dataclasses import replace

from functions.documents.errors import CannotEdit
from functions.documents.opc.xml import Element, ancestor_of, parent_of, remove, tag_of
from functions.documents.paragraphs.runs import is_properties
from functions.documents.templates.markers import (
    after,
    before,
    holder_of,
    markers_in,
    put_at_end,
    put_at_start,
    remove_if_empty,
    replace_by_markers,
    split_at,
)
from functions.documents.templates.marks import MARK, Marks
from functions.documents.templates.tags import Tag, blocks_of

_CAN_BE_SPLIT = {"r", "fld", "hyperlink", "ins", "moveTo", "smartTag", "dir", "bdo"}
_CAN_BE_LEFT = {"p", "tr", "tbl", "sdt", "customXml", "fldSimple", "sp", "grpSp", "graphicFrame"}
_CONTENT = {
    *("br", "sym", "fldChar", "del", "footnoteReference", "endnoteReference", "oMath", "tr"),
    *("drawing", "pict", "object", "pic", "sp", "cxnSp", "graphicFrame", "altChunk"),
}


def arrange_blocks(root: Element, marks: Marks) -> None:
    """Put the statements of a marked tree where they give well-formed XML, or refuse."""
    _Blocks(root, marks).arrange()


class _Blocks:
    def __init__(self, root: Element, marks: Marks) -> None:
        self._root = root
        self._marks = marks
        self._joining: set[Element] = set()
        """The markers that must stay inside their paragraphs."""

    def arrange(self) -> None:
        for node in self._nodes_to_split():
            self._turn_into_markers(node)
        for block in self._blocks():
            if self._is_for_cells(block):
                self._put_between_cells(block)
            elif (tag := self._tag(block[0])).unit and not tag.source:
                _remove_commented(block[0], tag.unit)
        for block in reversed(self._blocks()):
            if self._is_condition_across_cells(block):
                self._repeat_in_each_cell(block)
        for block in self._blocks():
            self._level(block)
        for block in self._blocks():
            if not self._is_for_cells(block):
                self._drop_empty_holders(block)

    def _nodes_to_split(self) -> list[Element]:
        """Return the text nodes with statements, but for those whose blocks are all within them."""
        nodes = self._root.iter("{*}t", "{*}text")
        homes = {tag: node for node in nodes for tag in self._marks.tags_in(node.text)}
        found: list[Element] = []
        for block in blocks_of(homes):
            own = list(dict.fromkeys(homes[tag] for tag in block))
            if len(own) > 1 and (block[0].keyword == "call" or any(map(_is_outside_runs, own))):
                raise _misplaced(block[0], block[-1])
            has_unit = block[0].unit == "tc" or (block[0].unit and not block[0].source)
            if len(own) > 1 or self._is_only_statements(own[0]) or has_unit:
                found += own
        return list(dict.fromkeys(found))

    def _is_only_statements(self, node: Element) -> bool:
        text = MARK.sub("", node.text or "")
        has_values = any(tag.is_value for tag in self._marks.tags_in(node.text))
        return not (text.strip() or has_values or _is_outside_runs(node))

    def _turn_into_markers(self, node: Element) -> None:
        """Cut a text node and its run at each statement, which becomes a marker between runs."""
        text = node.text or ""
        for mark in reversed(list(MARK.finditer(text))):
            if not (tag := self._marks.tags[int(mark[1])]).is_value:
                if text[mark.end() :]:
                    node.addnext(tail := node.makeelement(node.tag, node.attrib))
                    tail.text = text[mark.end() :]
                node.addnext(marker := self._marks.marker_for(tag))
                node.text = text = text[: mark.start()]
                split_at(marker)
        if not text:
            run = parent_of(node)
            remove(node)
            remove_if_empty(run)

    def _blocks(self) -> list[list[Element]]:
        markers = {self._tag(each): each for each in markers_in(self._root)}
        return [[markers[tag] for tag in block] for block in blocks_of(markers)]

    def _tag(self, marker: Element) -> Tag:
        return self._marks.tags_in(marker.text)[0]

    # A `{%tc` block holds whole cells, so the table's columns change.

    def _is_for_cells(self, block: list[Element]) -> bool:
        return any(self._tag(each).unit == "tc" for each in block)

    def _put_between_cells(self, block: list[Element]) -> None:
        row = ancestor_of(block[0], "tr")
        if any(ancestor_of(each, "tr") is not row for each in block):
            raise _misplaced_among_cells(self._tag(block[0]))
        for marker in block:
            cell, tag = ancestor_of(marker, "tc", "tr"), self._tag(marker)
            if cell is None or cell is row:  # It has left its cell with another marker.
                continue
            if not (tag.source and self._has_content(cell)):
                replace_by_markers(cell)
            elif tag.opens_block and not self._has_content(before(marker, cell)):
                cell.addprevious(marker)
            elif tag.keyword.startswith("end") and not self._has_content(after(marker, cell)):
                cell.addnext(marker)
            else:
                raise _misplaced_among_cells(tag)

    # A condition that covers some of a row's cells empties them, since the columns must stay.

    def _is_condition_across_cells(self, block: list[Element]) -> bool:
        row = ancestor_of(block[0], "tr")
        if row is None or self._tag(block[0]).keyword != "if":
            return False
        if any(ancestor_of(each, "tr") is not row for each in block):
            return False
        is_whole_row = len(block) == 2 and not (
            self._has_content(before(block[0], row)) or self._has_content(after(block[1], row))
        )
        return not is_whole_row and ancestor_of(block[0], "tc") is not ancestor_of(block[-1], "tc")

    def _repeat_in_each_cell(self, block: list[Element]) -> None:
        row = ancestor_of(block[0], "tr")
        cells = [] if row is None else [x for x in row.iter("{*}tc") if ancestor_of(x, "tr") is row]
        passed: list[Tag] = []
        for cell in cells:
            own = [x for x in cell.iter("{*}p", "{*}tbl") if ancestor_of(x, "tc", "p") is cell]
            if not own:
                continue
            put_at_start(own[0], [self._marks.marker_for(replace(each)) for each in passed])
            passed += [self._tag(each) for each in block if ancestor_of(each, "tc") is cell]
            if len(passed) == len(block):
                return
            if passed:
                put_at_end(own[-1], self._marks.marker_for(replace(self._tag(block[-1]))))

    # Bringing a block's markers under one parent

    def _level(self, block: list[Element]) -> None:
        while len({parent_of(each) for each in block}) > 1:
            if self._joins_paragraphs(block):
                self._joining.update(block)
                return
            deepest = max(block, key=lambda marker: sum(1 for _ in marker.iterancestors()))
            if not self._lift(deepest):
                raise _misplaced(self._tag(block[0]), self._tag(block[-1]))

    def _joins_paragraphs(self, block: list[Element]) -> bool:
        paragraphs = [parent_of(each) for each in block]
        if {tag_of(each) for each in paragraphs} != {"p"}:
            return False
        return len({parent_of(each) for each in paragraphs}) == 1 and any(
            self._has_content(before(marker, paragraph))
            and self._has_content(after(marker, paragraph))
            for marker, paragraph in zip(block, paragraphs, strict=True)
        )

    def _lift(self, marker: Element) -> bool:
        """Move a marker out of what holds it. Return False if it is in the middle of that."""
        if tag_of(parent_of(marker)) in _CAN_BE_SPLIT:
            split_at(marker)
            return True
        if tag_of(holder := holder_of(marker)) not in _CAN_BE_LEFT:
            return False
        is_first = not self._has_content(before(marker, holder))
        is_last = not self._has_content(after(marker, holder))
        markers = list(markers_in(holder))
        if is_first and is_last and holder.find(".//{*}sectPr") is None:
            replace_by_markers(holder)
        elif is_last and (not is_first or self._tag(marker).opens_block):
            for each in reversed(markers[markers.index(marker) :]):
                holder.addnext(each)
        elif is_first:
            for each in markers[: markers.index(marker) + 1]:
                holder.addprevious(each)
        return is_first or is_last

    def _drop_empty_holders(self, block: list[Element]) -> None:
        """Remove the paragraph, and the row, that hold nothing but this block's tags."""
        for name in ("p", "tr"):
            holder = ancestor_of(block[0], name)
            if holder is None or any(ancestor_of(each, name) is not holder for each in block):
                return
            if self._has_content(holder) or holder.find(".//{*}sectPr") is not None:
                return
            replace_by_markers(holder)

    def _has_content(self, elements: Iterable[Element]) -> bool:
        for element in (each for top in elements if not is_properties(top) for each in top.iter()):
            name = tag_of(element)
            is_text = name == "t" and (element.text or "").strip()
            if is_text or name in _CONTENT or element in self._joining:
                return True
        return False


def _is_outside_runs(node: Element) -> bool:
    return tag_of(parent_of(node)) not in ("r", "fld")


def _remove_commented(marker: Element, unit: str) -> None:
    """Remove the paragraph or the row of a `{#p` or a `{#tr` comment, with all that is in it."""
    holder = ancestor_of(marker, unit)
    if unit != "r" and holder is not None and holder.find(".//{*}sectPr") is None:
        replace_by_markers(holder)


def _misplaced_among_cells(tag: Tag) -> CannotEdit:
    return CannotEdit(
        f"The block of {tag} at {tag.place} must hold whole cells of one row. Give each of its "
        "tags a cell of its own in that row."
    )


def _misplaced(opener: Tag, closer: Tag) -> CannotEdit:
    return CannotEdit(
        f"{opener} at {opener.place} and {closer} at {closer.place} are at different levels, so "
        "the block would hold only a part of a table, a text box or a shape. Put both in one cell "
        "or box, or give each a paragraph or a table row of its own, at the same level."
    )
