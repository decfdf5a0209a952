"""Finds Jinja's tags in text, and groups the tags that make one block."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ontology.errors import InvalidValue, brief

TAG_START = re.compile(r"\{(?:[{#]|%(?![0-9A-F]{2}|\d))")
"""It passes over a brace before a percent escape, as in the address `?q={%22id%22:1}`."""
WHOLE_TAG = re.compile(r"\{\{[^{].{0,500}?\}\}|\{%.{1,500}?%\}", re.DOTALL)
"""Outside a file's running text, only a tag that is closed is taken for one."""

_STRAIGHT = str.maketrans("\u2018\u2019\u201c\u201d\u201e\u00a0", '\'\'""" ')
_STRING_OR_BRACE = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|%\}|[{}]""", re.DOTALL)
_END_OF_RAW = re.compile(r"\{%[-+]?\s*(?:p\s+)?endraw\s*[-+]?%\}")
_UNIT = re.compile(r"^(?:p|tr|r)\s+(?=\w)")
_OPENERS = {"for", "if", "with", "filter", "macro", "call", "block", "autoescape"}


@dataclass(frozen=True, eq=False)
class Tag:
    """A placeholder, a statement or a comment."""

    source: str
    """What Jinja is to read, without the delimiters. It is empty for a comment."""
    is_value: bool
    place: str
    """Its address in the template, for errors."""

    @property
    def keyword(self) -> str:
        """A statement's first word, such as "for" or "endif"."""
        word = None if self.is_value else re.match(r"\w+", self.source)
        return word[0] if word else ""

    @property
    def opens_block(self) -> bool:
        is_set_block = self.keyword == "set" and "=" not in self.source.partition("|")[0]
        return is_set_block or self.keyword in _OPENERS

    def __str__(self) -> str:
        return f"{{{{ {self.source} }}}}" if self.is_value else f"{{% {self.source} %}}"


class Found(NamedTuple):
    start: int
    end: int
    tag: Tag


class Scanner:
    """Reads texts in order, since a comment or a raw block can run from one into another."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._last_comment_end = max((n for n, x in enumerate(texts) if "#}" in x), default=-1)
        self._texts = texts
        self._awaited: re.Pattern[str] | None = None

    def may_have_tags(self, index: int) -> bool:
        """Return whether `tags_in` needs to be called for the text at this index."""
        return bool((self._awaited or TAG_START).search(self._texts[index]))

    def tags_in(self, index: int, place: str) -> Iterator[Found]:
        """Yield the tags of the text at this index. Raise `InvalidValue` if one is not closed."""
        text, position = self._texts[index].translate(_STRAIGHT), 0
        while mark := (self._awaited or TAG_START).search(text, position):
            if found := self._read(mark, index, place):
                found = _with_trimmed_space(found, text, position)
                yield found
            position = found.end if found else mark.end()

    def _read(self, mark: re.Match[str], index: int, place: str) -> Found | None:
        if self._awaited:
            source = "" if self._awaited is _END_OF_RAW else "endif"
            self._awaited = None
            return Found(*mark.span(), Tag(source, False, place))
        if mark[0] == "{#":
            return self._comment(mark, index, place)
        end = _end_of_tag(mark, place)
        source = mark.string[mark.end() : end - 2].strip("-+").strip()
        if mark[0] == "{%" and (source := _UNIT.sub("", source)) == "raw":
            self._awaited, source = _END_OF_RAW, ""
        return Found(mark.start(), end, Tag(source, mark[0] == "{{", place))

    def _comment(self, mark: re.Match[str], index: int, place: str) -> Found | None:
        """A comment that ends in a later text becomes a block that is left out."""
        if (end := mark.string.find("#}", mark.end())) >= 0:
            return Found(mark.start(), end + 2, Tag("", False, place))
        if index >= self._last_comment_end:
            return None
        self._awaited = re.compile(r"#\}")
        return Found(*mark.span(), Tag("if false", False, place))


def tags_in(text: str, place: str) -> list[Found]:
    """Return the tags of a text that stands alone, so that every block must end in it."""
    found = list(Scanner([text]).tags_in(0, place))
    blocks_of(each.tag for each in found)
    return found


def blocks_of(tags: Iterable[Tag]) -> list[list[Tag]]:
    """Group statements into blocks, such as `if`, `else` and `endif`, the outer ones first.

    A statement that needs no end is a block of one.
    """
    blocks: list[list[Tag]] = []
    unclosed: list[list[Tag]] = []
    for tag in (each for each in tags if not each.is_value):
        if tag.keyword in ("else", "elif") or tag.keyword.startswith("end"):
            _continue(unclosed, tag)
        else:
            blocks.append([tag])
            if tag.opens_block:
                unclosed.append(blocks[-1])
    if unclosed:
        tag = unclosed[-1][0]
        raise InvalidValue(f"{tag} at {tag.place} is never closed. Add {{% end{tag.keyword} %}}.")
    return blocks


def straightened(text: str) -> str:
    """Return a text with plain quotes and spaces, which Office curls and hardens as one types."""
    return text.translate(_STRAIGHT)


def _continue(unclosed: list[list[Tag]], tag: Tag) -> None:
    if not unclosed:
        raise InvalidValue(f"{tag} at {tag.place} belongs to no block. Open one, or remove it.")
    opener = unclosed[-1][0]
    unclosed[-1].append(tag)
    if tag.keyword == f"end{opener.keyword}":
        unclosed.pop()
    elif tag.keyword.startswith("end"):
        raise InvalidValue(
            f"{opener} at {opener.place} is still open at {tag} at {tag.place}. "
            f"Close it first, with {{% end{opener.keyword} %}}."
        )


def _end_of_tag(start: re.Match[str], place: str) -> int:
    """Return where a tag ends. Braces in its strings and its dicts do not end it."""
    text, closing, depth = start.string, "}}" if start[0] == "{{" else "%}", 0
    for token in _STRING_OR_BRACE.finditer(text, start.end()):
        if depth == 0 and text.startswith(closing, token.start()):
            return token.start() + 2
        depth += {"{": 1, "}": -1}.get(token[0], 0)
    raise InvalidValue(
        f"The tag {brief(text[start.start() :][:60])} at {place} has no {closing} in its "
        "paragraph. Close it or, if it is meant as text, put it between {% raw %} and {% endraw %}."
    )


def _with_trimmed_space(found: Found, text: str, earliest: int) -> Found:
    """Widen a tag such as `{%- if x -%}` over the spaces that its dashes remove."""
    start, end, tag = found
    if end - start > 4 and text[start + 2] == "-":
        start = earliest + len(text[earliest:start].rstrip())
    if found.end - found.start > 4 and text[end - 3] == "-":
        end = len(text) - len(text[end:].lstrip())
    return Found(start, end, tag)
