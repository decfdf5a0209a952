"""Writes a paragraph as text with marks such as `<1>…</1>`, and reads such text back."""

from __future__ import annotations

import re
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from functions.documents.opc.xml import Element
from functions.documents.paragraphs.inline import splits_for_objects
from functions.documents.paragraphs.runs import split_before
from functions.documents.paragraphs.segments import Group, Kind, Segment, structure_of

_MARK = re.compile(r"<(/?)([0-9]{1,6})(/?)>")


class BadMarks(ValueError):
    """The marks in a new text are wrong. The message completes "The text for ..."."""


class Words(NamedTuple):
    """New text, and the old segment whose format it is to have. None means the usual format."""

    segment: Segment | None
    text: str


@dataclass
class Draft:
    """What a paragraph, or a group in it, is to hold."""

    group: Group
    items: list[Words | Draft] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(each.text for each in self.items)

    def sources(self) -> Iterator[Segment | Group]:
        """Yield each old segment and group that keeps some text, and each object that is placed."""
        for each in self.items:
            if isinstance(each, Draft):
                if each.text or each.group.kind is Kind.OBJECT:
                    yield each.group
                yield from each.sources()
            elif each.segment and each.text:
                yield each.segment


def marked_text(paragraph: Element) -> str:
    """Return the text of a paragraph or a cell's string, with its marks."""
    if splits_for_objects(paragraph):
        paragraph = deepcopy(paragraph)
        for each in splits_for_objects(paragraph):
            split_before(each)
    return str(Marks(structure_of(paragraph)))


class Marks:
    """The marks of one paragraph. A number that its own text has in a mark's form is not used."""

    def __init__(self, root: Group) -> None:
        self._root = root
        self._literal = {each[2] for each in _MARK.finditer(root.text)}
        numbers = (each for each in map(str, count(1)) if each not in self._literal)
        marked = (x for x, _ in root.descendants() if isinstance(x, Group) or not x.is_usual)
        self.numbers = dict(zip(marked, numbers, strict=False))
        """The number of each segment and group that has a mark."""
        self._by_number = {number: each for each, number in self.numbers.items()}

    def __str__(self) -> str:
        return self._spelled(self._root)

    def are_in(self, text: str) -> bool:
        """Return whether a text has any of these marks."""
        return any(each[2] in self._by_number for each in _MARK.finditer(text))

    def read(self, text: str) -> Draft:
        """Return what a marked text asks for. Raise `BadMarks` if its marks are wrong."""
        drafts = [Draft(self._root)]
        opened: list[Segment | Group] = []
        unplaced = self._parents()
        for token in self._tokens(text):
            if isinstance(token, str):
                _add_words(drafts, opened, token)
                continue
            is_closing, source = token
            if is_closing:
                self._check_closes(source, opened)
                if isinstance(opened.pop(), Group):
                    drafts.pop()
                continue
            self._check_place(source, drafts[-1].group, unplaced)
            opened.append(source)
            if isinstance(source, Group):
                del unplaced[source]
                drafts[-1].items.append(inner := Draft(source))
                drafts.append(inner)
        if opened:
            number = self.numbers[opened[-1]]
            raise BadMarks(f"opens <{number}> and has no </{number}>")
        return drafts[0]

    def _spelled(self, source: Segment | Group) -> str:
        if isinstance(source, Group):
            text = "".join(map(self._spelled, source.children))
        else:
            text = source.text
        number = self.numbers.get(source)
        return f"<{number}>{text}</{number}>" if number else text

    def _tokens(self, text: str) -> Iterator[str | tuple[bool, Segment | Group]]:
        """Yield the text between marks, and for each mark whether it closes, and what it marks."""
        position = 0
        for mark in _MARK.finditer(text):
            if mark[2] in self._literal:
                continue
            if (source := self._by_number.get(mark[2])) is None:
                raise BadMarks(f"has the unknown mark {mark[0]}")
            if mark.start() > position:
                yield text[position : mark.start()]
            yield bool(mark[1]), source
            if mark[3]:
                yield True, source
            position = mark.end()
        if text[position:]:
            yield text[position:]

    def _parents(self) -> dict[Group, Group]:
        groups = [self._root, *(x for x in self.numbers if isinstance(x, Group))]
        return {x: group for group in groups for x in group.children if isinstance(x, Group)}

    def _check_closes(self, source: Segment | Group, opened: list[Segment | Group]) -> None:
        number = self.numbers[source]
        if source not in opened:
            raise BadMarks(f"has </{number}> with no <{number}> before it")
        if opened[-1] is not source:
            raise BadMarks(f"has </{number}> before </{self.numbers[opened[-1]]}>")

    def _check_place(
        self, source: Segment | Group, around: Group, unplaced: dict[Group, Group]
    ) -> None:
        """A format may be anywhere, and repeat. All else is there once, in its own group."""
        number = self.numbers[source]
        is_closed = around.is_indivisible or around.kind is Kind.OBJECT
        if isinstance(source, Group) and source not in unplaced:
            raise BadMarks(f"has <{number}> twice, but that {source.kind} cannot repeat")
        parent = unplaced[source] if isinstance(source, Group) else around
        if parent is not around and parent is not self._root:
            raise BadMarks(f"must have <{number}> directly inside <{self.numbers[parent]}>")
        if parent is not around or is_closed:
            raise BadMarks(f"must have <{number}> outside <{self.numbers[around]}>")


def _add_words(drafts: list[Draft], opened: list[Segment | Group], text: str) -> None:
    if drafts[-1].group.kind is Kind.OBJECT:  # It has no text, so the words go before it.
        drafts[-2].items.insert(-1, Words(None, text))
    else:
        segment = opened[-1] if opened and isinstance(opened[-1], Segment) else None
        drafts[-1].items.append(Words(segment, text))
