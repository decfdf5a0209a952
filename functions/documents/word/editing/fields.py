"""Finds the fields whose results an edit has changed, and mends fields that were cut in two."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

from functions.documents.opc.xml import (
    Element,
    ancestor_of,
    is_true,
    parent_of,
    qualified,
    remove,
    tag_of,
    word_attribute,
)
from functions.documents.paragraphs.markup import markup_of

_KEEP_THEIR_RESULT = {"", "HYPERLINK", "FORMTEXT", "MACROBUTTON", "GOTOBUTTON", "CONTROL"}
_QUOTE_THE_DOCUMENT = {"REF", "TOC", "STYLEREF"}
_MARKS = ("{*}fldChar", "{*}instrText", "{*}delInstrText", "{*}fldSimple")
_ASKS_FOR_A_NUMBER = re.compile(r"\\[nrwp]\b")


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

    @property
    def opening(self) -> list[Element]:
        """The elements before its result."""
        return [self.start, *self.code_nodes, *self.other_nodes]

    @property
    def separator(self) -> Element | None:
        """Its `fldSimple`, or the `fldChar` before its result."""
        if self.start is self.end:
            return self.start
        return next((each for each in self.other_nodes if tag_of(each) == "fldChar"), None)

    @property
    def code(self) -> str:
        own = word_attribute(self.start, "instr")
        return own or "".join(each.text or "" for each in self.code_nodes)

    @property
    def kind(self) -> str:
        """The first word of its code, such as "REF"."""
        return next(iter(self.code.split()), "").upper()

    @property
    def is_updated(self) -> bool:
        """Whether Word works out its result anew when it updates fields."""
        is_locked = is_true(word_attribute(self.start, "fldLock"))
        return not is_locked and self.kind not in _KEEP_THEIR_RESULT

    @property
    def quotes_the_document(self) -> bool:
        """Whether its result is a copy of other text in the document, such as a heading."""
        is_number = self.kind != "TOC" and _ASKS_FOR_A_NUMBER.search(self.code)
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
            simple = map(Field, node.iterancestors("{*}fldSimple"))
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
        fields: tuple[Field, ...] = ()
        for element in root.iter("{*}p", *_MARKS):
            if (name := tag_of(element)) == "p":
                self._open_at_paragraph[element] = fields
            elif name == "fldSimple":
                self._add(Field(element, end=element), fields)
            else:
                fields = self._open_after[element] = self._after(element, fields)
        for each in fields:
            self.strays += each.opening

    def _add(self, new: Field, around: tuple[Field, ...]) -> None:
        self.all.append(new)
        if around and around[-1].separator is None:
            around[-1].is_computed = True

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


def flag_for_update(start: Element) -> None:
    """Ask Word to update, when it opens the file, the field that starts with this element."""
    start.set(qualified(start, "dirty"), "true")


def unlink(whole: Field) -> None:
    """Turn a field into its result, as plain text."""
    if whole.start is whole.end:
        unwrap(whole.start)
    elif whole.end is not None:
        for mark in (*whole.opening, whole.end):
            markup_of(mark).remove(mark)


def unwrap(element: Element) -> None:
    """Replace a simple field or a link by its content."""
    for each in list(element):
        if tag_of(each) != "fldData":
            element.addprevious(each)
    remove(element)


def unlink_cut_fields(root: Element) -> list[Element]:
    """Turn each field that lacks a beginning or an end into its result, as plain text.

    Return what held the elements that were removed.
    """
    holders = []
    for element in Fields(root).strays:
        holders.append(parent_of(parent_of(element)))
        markup_of(element).remove(element)
    return holders
