"""Finds the fields of a story, and the elements that each is made of."""

from collections.abc import Collection
from dataclasses import dataclass, field

from functions.documents.opc.xml import (
    Element,
    ancestor_of,
    is_true,
    tag_of,
    word_attribute,
)
from functions.documents.paragraphs.paragraph import Piece
from functions.documents.word.fields.codes import Code, parsed
from functions.documents.word.fields.text import pieces_between

_KEEP_THEIR_RESULT = {"", "HYPERLINK", "FORMTEXT", "MACROBUTTON", "GOTOBUTTON", "CONTROL"}
_QUOTE_THE_DOCUMENT = {"REF", "TOC", "STYLEREF"}
_MARKS = ("{*}fldChar", "{*}instrText", "{*}delInstrText", "{*}fldSimple")
_OWN_FLOWS = ("{*}txbxContent", "{*}footnote", "{*}endnote", "{*}comment")
"""No field can begin inside one of these and end outside it."""


@dataclass(eq=False)
class Field:
    """A field, with the elements that have been read of it so far."""

    start: Element
    """Its `fldSimple`, or its first `fldChar`."""
    code_nodes: list[Element] = field(default_factory=list)
    other_nodes: list[Element] = field(default_factory=list)
    """The `fldChar` before its result, and any code that a tracked change has deleted."""
    end: Element | None = None
    """Its `fldSimple`, or its last `fldChar`."""
    is_computed: bool = False
    """Whether its code holds another field, so that it cannot be read from the file."""
    is_in_code: bool = False
    """Whether it is part of another field's code."""

    @property
    def is_simple(self) -> bool:
        """Whether it is one `fldSimple`, which holds its result."""
        return self.start is self.end

    @property
    def opening(self) -> list[Element]:
        """The elements before its result."""
        return [self.start, *self.code_nodes, *self.other_nodes]

    @property
    def separator(self) -> Element | None:
        """Its `fldSimple`, or the `fldChar` before its result."""
        if self.is_simple:
            return self.start
        return next((each for each in self.other_nodes if tag_of(each) == "fldChar"), None)

    @property
    def instruction(self) -> str:
        """The text of its code."""
        if self.is_simple:
            return word_attribute(self.start, "instr") or ""
        return "".join(each.text or "" for each in self.code_nodes)

    @property
    def code(self) -> Code:
        return parsed(self.instruction)

    @property
    def kind(self) -> str:
        """The first word of its code, such as "REF"."""
        return self.code.kind

    @property
    def result(self) -> list[list[Piece]]:
        """The text that it shows, by paragraph."""
        first, last = self.separator, self.end
        return [] if first is None or last is None else pieces_between(first, last)

    @property
    def is_locked(self) -> bool:
        return is_true(word_attribute(self.start, "fldLock"))

    @property
    def is_updated(self) -> bool:
        """Whether Word works out its result anew when it updates fields."""
        return not self.is_locked and self.kind not in _KEEP_THEIR_RESULT

    @property
    def quotes_the_document(self) -> bool:
        """Whether its result is a copy of other text in the document, such as a heading."""
        is_number = self.kind != "TOC" and not self.code.switches.keys().isdisjoint("nrwp")
        return self.kind in _QUOTE_THE_DOCUMENT and not is_number


class Fields:
    """The fields of a story. The `fldChar`s of one need not share a paragraph."""

    def __init__(self, root: Element) -> None:
        self.all: list[Field] = []
        self.strays: list[Element] = []
        """The characters and code of fields that lack a beginning or an end."""
        self._open_at_paragraph: dict[Element, tuple[Field, ...]] = {}
        self._open_after: dict[Element, tuple[Field, ...]] = {}
        if next(root.iter("{*}fldChar", "{*}instrText", "{*}fldSimple"), None) is not None:
            self._read(root)

    def updated_around(self, nodes: Collection[Element]) -> dict[Element, Field]:
        """Return the innermost field whose result Word updates, for each node that is in one."""
        open_at: dict[Element, tuple[Field, ...]] = {}
        for paragraph in {ancestor_of(each, "p") for each in nodes}:
            if self.all and paragraph is not None:
                open_at |= self._open_in(paragraph)
        found = {}
        for node in nodes:
            simple = (Field(each, end=each) for each in node.iterancestors("{*}fldSimple"))
            around = [*simple, *reversed(open_at.get(node, ()))]
            if innermost := next((each for each in around if each.is_updated), None):
                found[node] = innermost
        return found

    def around(self, block: Element, before: bool) -> tuple[Field, ...]:
        """Return the fields that are open just after a paragraph or a table, or just before it."""
        paragraphs = list(block.iter("{*}p"))
        fields = self._open_at_paragraph.get(paragraphs[0], ()) if paragraphs else ()
        if not before:
            for each in block.iter("{*}fldChar"):
                fields = self._open_after.get(each, fields)
        return tuple(each for each in fields if each.end is not None)

    def _open_in(self, paragraph: Element) -> dict[Element, tuple[Field, ...]]:
        """Return the fields that are open at each of a paragraph's text nodes."""
        fields, open_at = self._open_at_paragraph.get(paragraph, ()), {}
        for each in paragraph.iter("{*}fldChar", "{*}t", "{*}delText"):
            fields = open_at[each] = self._open_after.get(each, fields)
        return open_at

    def _read(self, root: Element) -> None:
        open_in: dict[Element | None, tuple[Field, ...]] = {}  # Only the flows that have any.
        for element in root.iter("{*}p", *_MARKS):
            if (name := tag_of(element)) == "p" and not open_in:
                continue
            flow = next(element.iterancestors(_OWN_FLOWS), None)
            fields = open_in.pop(flow, ())
            if name == "p":
                self._open_at_paragraph[element] = fields
            elif name == "fldSimple":
                self._add(Field(element, end=element), fields)
            else:
                fields = self._open_after[element] = self._after(element, fields)
            if fields:
                open_in[flow] = fields
        self.strays += (x for fields in open_in.values() for each in fields for x in each.opening)

    def _add(self, new: Field, around: tuple[Field, ...]) -> None:
        self.all.append(new)
        if around and around[-1].separator is None:
            around[-1].is_computed = new.is_in_code = True

    def _after(self, element: Element, fields: tuple[Field, ...]) -> tuple[Field, ...]:
        """Return the fields that are open after a `fldChar` or an `instrText`."""
        kind = word_attribute(element, "fldCharType")
        if kind == "begin":
            self._add(Field(element), fields)
            return (*fields, self.all[-1])
        if fields and kind == "end":
            fields[-1].end = element
            return fields[:-1]
        if not fields or (kind == "separate" and fields[-1].separator is not None):
            self.strays.append(element)
        elif tag_of(element) == "instrText":
            fields[-1].code_nodes.append(element)
        else:
            fields[-1].other_nodes.append(element)
        return fields
