"""Reads and replaces what a field of `w:fldChar`s shows: all between its separator and its end."""

from copy import deepcopy
from functools import cached_property

from functions.documents.opc.xml import (
    Element,
    ancestor_of,
    parent_of,
    qualified,
    tag_of,
)
from functions.documents.paragraphs.joining import join_paragraphs
from functions.documents.paragraphs.paragraph import is_deleted, text_of
from functions.documents.paragraphs.runs import is_properties, split_before
from functions.documents.word.editing.overwriting import TYPED, erase, new_run, write_line
from functions.documents.word.fields.field import Field
from functions.documents.word.fields.text import elements_between


class FieldResult:
    """The result of a field that has an end, as it was when first read."""

    def __init__(self, field: Field, end: Element) -> None:
        self.begin, self.separator, self.end = field.start, field.separator, end

    @cached_property
    def nodes(self) -> list[Element]:
        """The text nodes and the characters in it, and each paragraph that starts in it."""
        inside = () if self.separator is None else elements_between(self.separator, self.end)
        return list(filter(_is_shown, inside))

    @property
    def text(self) -> str:
        return "".join(map(_text_in, self.nodes))

    @property
    def runs(self) -> list[Element]:
        """The runs of its field's characters, and those with its text."""
        nodes = (x for x in (self.begin, *self.nodes, self.end) if tag_of(x) != "p")
        return list(dict.fromkeys(map(parent_of, nodes)))

    def write(self, text: str) -> None:
        """Replace it by a text in the format of its first run."""
        typed = [each for each in self.nodes if tag_of(each) != "p"]
        like = next((each for each in typed if tag_of(each) == "t"), self.begin)
        run = new_run(self.begin, text, parent_of(like).find("{*}rPr"))
        if not all(map(is_properties, self.end.itersiblings(preceding=True))):
            split_before(self.end)
        parent_of(self.end).addprevious(run)
        if self.separator is None:
            separator = run.makeelement(self.end.tag, {qualified(run, "fldCharType"): "separate"})
            run.addprevious(own := run.makeelement(run.tag))
            own.append(separator)
        erase(typed)
        first = ancestor_of(self.begin, "p")
        for paragraph in (each for each in self.nodes if tag_of(each) == "p"):
            if first is not None and first.getparent() is paragraph.getparent():
                join_paragraphs(first, paragraph)


def write_result(field: Field, text: str) -> None:
    """Replace all that a field shows by a text, which may have line breaks."""
    if field.is_simple:
        write_line(field.start, text, field.start.find("{*}r/{*}rPr"))
    elif field.end is not None:
        FieldResult(field, field.end).write(text)


def _is_shown(node: Element) -> bool:
    """Return whether a node is a paragraph or typed content. A `w:tab` can also be a tab stop."""
    is_typed = tag_of(node) in TYPED and tag_of(parent_of(node)) == "r"
    return (is_typed or node.tag == qualified(parent_of(node), "p")) and not is_deleted(node)


def _text_in(node: Element) -> str:
    if tag_of(node) == "p":
        return "\n"
    run = node.makeelement(qualified(node, "r"))
    run.append(deepcopy(node))
    return text_of(run)
