"""A mark of a tracked change, with the stretch of the document's text that it is about."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Literal

from functions.documents.opc.xml import Element, ancestor_of, parent_of, tag_of
from functions.documents.paragraphs.story import Story
from functions.documents.word.revisions.marks import (
    ADDING,
    REMOVING,
    Subject,
    author_of,
)

Kind = Literal["insertion", "deletion", "move", "merge", "format"]

_TABLE_PROPERTIES = ("tblPr", "tblPrEx", "tblGrid", "trPr", "tcPr")


@dataclass(eq=False)
class Span:
    """A mark, and where in the document's text it starts and ends."""

    story: Story
    mark: Element
    subject: Subject
    start: int
    end: int
    ties: list[Hashable] = field(default_factory=list)
    """What else it belongs to, such as a move or a field. Spans with a tie in common are one."""
    followers: list[Element] = field(default_factory=list)
    """The marks that only repeat it for older programs, or end its range."""

    @property
    def marks(self) -> tuple[Element, ...]:
        return self.mark, *self.followers

    @property
    def author(self) -> str:
        return author_of(self.mark)

    @property
    def adds(self) -> bool:
        return tag_of(self.mark) in ADDING and self.subject != "numbering"

    @property
    def removes(self) -> bool:
        return tag_of(self.mark) in REMOVING

    @property
    def kind(self) -> Kind:
        if "move" in tag_of(self.mark).lower():
            return "move"
        if self.adds or self.removes:
            return "insertion" if self.adds else "deletion"
        return "merge" if self.subject == "merge" else "format"

    @property
    def table(self) -> Element | None:
        """The table whose layout it changes, if it does."""
        is_layout = tag_of(parent_of(self.mark)) in _TABLE_PROPERTIES and self.subject != "row"
        return ancestor_of(self.mark, "tbl") if is_layout else None
