"""Mends the shapes and tables of a story after blocks of it were repeated or left out."""

import uuid
from collections.abc import Iterator

from lxml import etree

from functions.documents.editing.copying import (
    drop_unused,
    give_copies_their_parts,
    relationships_in_use,
)
from functions.documents.editing.identifiers import (
    Copy,
    attribute_values,
    follow,
    named,
    renumber,
    unused_numbers,
)
from functions.documents.opc.xml import Element, ancestor_of, is_true, qualified, remove
from functions.documents.paragraphs.story import Story


class Repairs:
    """Is made before a story is changed, to see what it had. Each format has a subclass."""

    def __init__(self, story: Story) -> None:
        self.story = story
        self._relationships = relationships_in_use(story.package, story.part)

    def apply(self, copies: list[Copy]) -> Iterator[str]:
        """Make the story one that Office opens, and yield notes on what that cost."""
        package, root = self.story.package, self.story.root
        _remove_empty_tables(root)
        recount_merged_rows(root)
        for body in root.iter("{*}txBody", "{*}rich", "{*}t"):
            if (like := body.find("{*}bodyPr")) is not None and body.find("{*}p") is None:
                etree.SubElement(body, qualified(like, "p"))
        _renumber_shapes(root, copies)
        give_copies_their_parts(package, self.story.part, copies)
        drop_unused(package, self.story.part, self._relationships)
        yield from ()


def _remove_empty_tables(root: Element) -> None:
    for table in [each for each in root.iter("{*}tbl") if each.find(".//{*}tr") is None]:
        frame = ancestor_of(table, "graphicFrame")
        remove(table if frame is None else frame)


def recount_merged_rows(root: Element) -> None:
    """Make each `rowSpan` count the merged cells that are now below it."""
    for table in root.iter("{*}tbl"):
        if table.find("{*}tr/{*}tc[@rowSpan]") is None and table.find("*/*[@vMerge]") is None:
            continue
        below: dict[int, int] = {}
        rows = table.findall("{*}tr")
        for row in reversed(rows):
            for column, cell in enumerate(row.iterfind("{*}tc")):
                height = below.pop(column, 0) + 1
                if is_true(cell.get("vMerge")) and row is not rows[0]:
                    below[column] = height
                    continue
                cell.attrib.pop("vMerge", "")
                if height > 1 or cell.get("rowSpan"):
                    cell.set("rowSpan", str(height))


def _renumber_shapes(root: Element, copies: list[Copy]) -> None:
    if shapes := named(copies, {"cNvPr"}):
        numbers = unused_numbers(attribute_values(root, "id"))
        new_ids = renumber(shapes, "id", lambda _: str(next(numbers)))
        follow(named(copies, {"stCxn", "endCxn"}), "id", new_ids)
    renumber(named(copies, {"creationId"}), "id", lambda _: f"{{{uuid.uuid4()}}}".upper())
    if rows := named(copies, {"rowId", "colId"}):
        numbers = unused_numbers(attribute_values(root, "val"))
        renumber(rows, "val", lambda _: str(next(numbers)))
    present = {each.get("id") for each in root.iter("{*}cNvPr", "{*}docPr")}
    for end in list(root.iter("{*}stCxn", "{*}endCxn")):
        if end.get("id") not in present:
            remove(end)
