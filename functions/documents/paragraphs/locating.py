"""Works out the steps to an element inside a part, such as "table 1, row 2, cell 3"."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from functions.documents.addresses import Named, Numbered, Step
from functions.documents.opc.xml import (
    Element,
    ancestor_of,
    namespace_of,
    tag_of,
    word_attribute,
)
from functions.documents.paragraphs.table_grid import cells_of

# In these, a comment's text is an element named `text`. In Word, that is a kind of content control.
_COMMENT_NAMESPACES = (
    "http://schemas.openxmlformats.org/spreadsheetml/2006/main",
    "http://schemas.openxmlformats.org/presentationml/2006/main",
    "http://purl.oclc.org/ooxml/spreadsheetml/main",
    "http://purl.oclc.org/ooxml/presentationml/main",
    "http://schemas.microsoft.com/office/spreadsheetml/2018/threadedcomments",
)
PARAGRAPH_TAGS = ("{*}p", *(f"{{{namespace}}}text" for namespace in _COMMENT_NAMESPACES))

_SHAPES = {"sp", "grpSp", "graphicFrame", "cxnSp", "pic"}
_NOUNS = {
    "tbl": "table",
    "tr": "row",
    "tc": "cell",
    "txbxContent": "text box",
    "comment": "comment",
    "threadedComment": "comment",
    "cm": "comment",
    "footnote": "footnote",
    "endnote": "endnote",
}
_CONTAINER_TAGS = [f"{{*}}{name}" for name in (*_SHAPES, *_NOUNS)]


@dataclass(frozen=True, slots=True)
class CommentedCell:
    """The step to a comment on a sheet, which is known by its cell."""

    name: str
    occurrence: int = 1
    """Which comment of its thread it is."""
    noun = "comment"

    def __str__(self) -> str:
        return f"{self.name} #{self.occurrence}" if self.occurrence > 1 else self.name


def is_separator(note: Element) -> bool:
    """Return whether a footnote or an endnote is a line above the notes, which has no number."""
    return word_attribute(note, "type") not in (None, "normal")


def is_fallback(element: Element) -> bool:
    """Return whether an element is in content that only older programs read."""
    return ancestor_of(element, "Fallback") is not None


def heading_bookmark_of(block: Element) -> str | None:
    """Return the bookmark that an entry of a table of contents leads to, or None for other blocks.

    An entry is known by it, since its number passes to its neighbour when a clause is added.
    """
    anchor = word_attribute(block.find("{*}hyperlink"), "anchor") or ""
    return anchor if anchor.startswith("_Toc") else None


class Locator:
    """Numbers all of a part's containers and paragraphs in one pass, when first asked."""

    def __init__(self, root: Element) -> None:
        self._steps: dict[Element, tuple[Step, ...]] = {}
        self._counts: Counter[object] = Counter()
        self._columns: dict[Element, int] = {}
        """The first column of each cell whose row has been reached, which is the cell's number."""
        for element in root.iter(*_CONTAINER_TAGS, *PARAGRAPH_TAGS):
            self._add(element)

    def __iter__(self) -> Iterator[tuple[Element, tuple[Step, ...]]]:
        """Yield each container and paragraph with the steps to it, in reading order."""
        return iter(self._steps.items())

    def steps_to(self, element: Element) -> tuple[Step, ...]:
        """Return the steps to the nearest paragraph or container that is or holds an element."""
        for each in (element, *element.iterancestors()):
            if each in self._steps:
                return self._steps[each]
            if tag_of(each) == "sdt" and (first := each.find("{*}sdtContent/{*}p")) is not None:
                return self._steps.get(first, ())  # A content control goes by its first paragraph.
        return ()

    def _add(self, element: Element) -> None:
        containers = element.iterancestors(*_CONTAINER_TAGS)
        container = next((each for each in containers if each in self._steps), None)
        outer = () if container is None else self._steps[container]
        if tag_of(element) in ("p", "text"):
            number = self._count("paragraph", container, is_fallback(element))
            is_implied = container is not None and number == 1
            self._steps[element] = outer if is_implied else (*outer, Numbered("paragraph", number))
        elif step := self._step_to(element, container):
            self._steps[element] = (*outer, step)

    def _step_to(self, element: Element, container: Element | None) -> Step | None:
        tag = tag_of(element)
        if tag in _SHAPES:
            return self._shape(element, container)
        if cell := element.get("ref"):
            return CommentedCell(cell, self._count("comment", cell))
        if tag in ("footnote", "endnote") and is_separator(element):
            return Numbered("separator", self._count("separator"))
        if tag == "txbxContent":
            return Numbered("text box", self._count(tag, is_fallback(element)))
        if tag == "tr":
            self._columns |= {each.element: each.columns.start + 1 for each in cells_of(element)}
        if element in self._columns:
            return Numbered("cell", self._columns.pop(element))
        return Numbered(_NOUNS[tag], self._count(tag, container))

    def _shape(self, shape: Element, container: Element | None) -> Step | None:
        """Return the step to a shape. A picture in Word has none, since its paragraph has one."""
        properties = shape.find("*/{*}cNvPr")
        if properties is None or namespace_of(shape).endswith("/picture"):
            return None
        name = properties.get("name", "")
        return Named("shape", name, self._count("shape", container, name, is_fallback(shape)))

    def _count(self, *among: object) -> int:
        self._counts[among] += 1
        return self._counts[among]
