"""Reads and replaces what a field of `w:fldChar`s shows: all between its separator and its end."""

from copy import deepcopy
from dataclasses import dataclass, field

from functions.documents.opc.xml import (
    Element,
    ancestor_of,
    parent_of,
    qualified,
    tag_of,
    word_attribute,
)
from functions.documents.paragraphs.joining import join_paragraphs
from functions.documents.paragraphs.paragraph import is_deleted, text_of
from functions.documents.paragraphs.runs import is_properties, split_before
from functions.documents.word.forms.typing_in import TYPED, erase, new_run


@dataclass
class FieldResult:
    begin: Element
    end: Element
    separator: Element | None = None
    nodes: list[Element] = field(default_factory=list)
    """The text nodes and the characters in it, and each paragraph that starts in it."""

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


def field_results(root: Element) -> dict[Element, FieldResult]:
    """Return the result of each of a story's whole fields, by the field's first `w:fldChar`."""
    found: dict[Element, FieldResult] = {}
    unclosed: list[FieldResult] = []
    for node in root.iter(*(qualified(root, name) for name in ("p", *TYPED))):
        stage = word_attribute(node, "fldCharType") if tag_of(node) == "fldChar" else None
        if not (unclosed or stage) or not _is_shown(node):
            continue
        if stage == "end" and unclosed:
            closed = unclosed.pop()
            closed.end, found[closed.begin] = node, closed
        for result in unclosed:
            if result.separator is not None:
                result.nodes.append(node)
        if stage == "begin":
            unclosed.append(FieldResult(node, node))
        elif stage == "separate" and unclosed:
            unclosed[-1].separator = node
    return found


def _is_shown(node: Element) -> bool:
    """A `w:tab` can also be a tab stop, among a paragraph's properties."""
    return (tag_of(node) == "p" or tag_of(parent_of(node)) == "r") and not is_deleted(node)


def _text_in(node: Element) -> str:
    if tag_of(node) == "p":
        return "\n"
    run = node.makeelement(qualified(node, "r"))
    run.append(deepcopy(node))
    return text_of(run)
