"""Paragraphs as a list of tokens, which no longer depends on how they are split into runs."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from typing import Literal, NamedTuple

from functions.documents.compare.nodes import Node

Kind = Literal["word", "punctuation", "space", "object", "anchor", "open", "close", "mark"]
"""An anchor, such as a bookmark's end, is no part of the wording. A link or a content control
lies between an "open" and a "close". A mark ends a paragraph, and has its properties."""

# Chinese and Japanese have no spaces, so each of their characters counts as a word.
_TOKEN = re.compile(
    r"(?P<word>[\u3040-\u9fff]|[^\W\u3040-\u9fff]+(?:[.,'\u2019-][^\W\u3040-\u9fff]+)*)"
    r"|(?P<space>\s+)|."
)
_NO_WORDING = ("anchor", "open", "close")


@dataclass(frozen=True, eq=False, slots=True)
class Look:
    """The run that some content is in, with its format and the tracked changes around it."""

    run: Node | None = None
    format: Node | None = None
    insertion: Node | None = None
    deletion: Node | None = None


@dataclass(frozen=True, eq=False, slots=True)
class Token:
    kind: Kind
    key: Hashable
    """What is equal for a token and its other version, whatever their formats."""
    looks: tuple[Look, ...]
    """The look of each character, or the one look of a token that is no text."""
    text: str = ""
    node: Node | None = None
    """Its element, if it is no text. That of a mark is the paragraph, with only its properties."""
    can_change: bool = False
    """Whether it stays the same thing when its key changes, as a picture that is resized does."""
    is_boundary: bool = False
    """Whether the text on its two sides is independent, as that of two sentences is."""
    is_computed: bool = False
    """Whether it is part of a result that the program works out, such as a page number."""

    @property
    def is_wording(self) -> bool:
        """Whether a reader has it once every tracked change is accepted."""
        return self.kind not in _NO_WORDING and self.looks[0].deletion is None

    @property
    def is_visible(self) -> bool:
        return self.is_wording and self.kind != "space"

    @property
    def starts_a_range(self) -> bool:
        return self.kind == "open" or bool(self.node and self.node.name.endswith("Start"))


class Piece(NamedTuple):
    """Text that has one look, or else a token that is no text."""

    look: Look
    content: str | Token


def tokens_of_text(
    pieces: list[tuple[str, Look]], context: Hashable = None, *, is_computed: bool = False
) -> Iterator[Token]:
    """Yield the words, spaces and punctuation of some runs. `context` is added to each key."""
    looks = [look for text, look in pieces for _ in text]
    for match in _TOKEN.finditer("".join(text for text, _ in pieces)):
        kind: Kind = "word" if match["word"] else "space" if match["space"] else "punctuation"
        own = tuple(looks[match.start() : match.end()])
        text = match[0]
        yield Token(
            kind, (text, context), own, text, is_boundary="\t" in text, is_computed=is_computed
        )


def pieces_of(tokens: Iterable[Token], key: Callable[[Look], Hashable]) -> Iterator[Piece]:
    """Yield tokens as they are written, with the characters whose looks share a key together."""
    key = cache(key)
    for is_text, group in groupby(tokens, lambda token: token.node is None):
        if not is_text:
            yield from (Piece(each.looks[0], each) for each in group)
            continue
        characters = (pair for each in group for pair in zip(each.looks, each.text, strict=True))
        for _, same in groupby(characters, lambda pair: key(pair[0])):
            looks, text = zip(*same, strict=True)
            yield Piece(looks[0], "".join(text))


def wording_of(tokens: Iterable[Token]) -> str:
    """Return the text that a reader has, with a line for each paragraph."""
    return "".join(each.text for each in tokens if each.is_wording).removesuffix("\n")
