"""Finds Jinja's tags in text, and groups the tags that make one block."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ontology.errors import InvalidValue, brief

TAG_START = re.compile(r"\{(?:[{#]|%(?![0-9A-F]{2}|\d))|\{_[{%]|[%}]_\}")
"""It passes over a brace before a percent escape, as in the address `?q={%22id%22:1}`.

It also finds docxtpl's escapes, such as `{_{` for two braces that are no tag.
"""
WHOLE_TAG = re.compile(r"\{\{[^{].{0,500}?\}\}|\{%.{1,500}?%\}", re.DOTALL)
"""Outside a file's running text, only a tag that is closed is taken for one."""

_STRAIGHT = str.maketrans("\u2018\u2019\u201c\u201d\u201e\u00a0", '\'\'""" ')
_STRING_OR_BRACE = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|%\}|[{}]""", re.DOTALL)
_END_OF_RAW = re.compile(r"\{%[-+]?\s*(?:p\s+)?endraw\s*[-+]?%\}")
_UNIT = re.compile(r"(p|tr|tc|r)\s+(?!(?:if|in|is|and|or|not)\b)(?=[\w'\"])")
"""In `{{r name }}`. It is no unit in `{{r if r else 0}}`, where `r` is a variable."""
_UNIT_OF_STATEMENT = re.compile(r"(p|tr|tc|r)\s+")
_CELL_TAG = re.compile(r"(colspan|cellbg)\b\s*(.*)|(vm|hm)", re.DOTALL)
_SPACE = " \t\n"
"""What a tag's dashes remove. A non-breaking space is the way to keep one."""
_OPENERS = {"for", "if", "with", "filter", "macro", "call", "block", "autoescape"}


@dataclass(frozen=True, eq=False)
class Tag:
    """A placeholder, a statement or a comment."""

    source: str
    """What Jinja is to read, without the delimiters. It is empty for a comment."""
    is_value: bool
    place: str
    """Its address in the template, for errors."""
    unit: str = ""
    """What docxtpl's prefix says that it stands for: "p", "tr", "tc" or "r"."""
    cell_tag: str = ""
    """For one that sets something of its cell, what was typed, such as "colspan n"."""
    joins_previous: bool = False
    joins_next: bool = False

    @property
    def keyword(self) -> str:
        """A statement's first word, such as "for" or "endif"."""
        word = None if self.is_value else re.match(r"\w+", self.source)
        return word[0] if word else ""

    @property
    def is_for_cell(self) -> bool:
        """Whether it only means something in a cell of a Word table."""
        return bool(self.cell_tag) or self.unit == "tc"

    @property
    def opens_block(self) -> bool:
        is_set_block = self.keyword == "set" and "=" not in self.source.partition("|")[0]
        return is_set_block or self.keyword in _OPENERS

    def __str__(self) -> str:
        if self.is_value and not self.cell_tag:
            return f"{{{{ {self.source} }}}}"
        prefix = "tc" if self.unit == "tc" else ""
        return f"{{%{prefix} {self.cell_tag or self.source} %}}"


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
                found = _with_trimmed_space(found, self._texts[index], position)
                yield found
            position = found.end if found else mark.end()

    def _read(self, mark: re.Match[str], index: int, place: str) -> Found | None:
        if self._awaited:
            source = "" if self._awaited is _END_OF_RAW else "endif"
            self._awaited = None
            return Found(*mark.span(), Tag(source, False, place))
        if mark[0] == "{#":
            return self._comment(mark, index, place)
        if "_" in mark[0]:
            return Found(*mark.span(), Tag(repr(mark[0].replace("_", "")), True, place))
        end = _end_of_tag(mark, place)
        inside = mark.string[mark.end() : end - 2]
        tag = _placeholder(inside, place) if mark[0] == "{{" else _statement(inside, place)
        if tag.keyword == "raw":
            self._awaited, tag = _END_OF_RAW, Tag("", False, place)
        return Found(mark.start(), end, tag)

    def _comment(self, mark: re.Match[str], index: int, place: str) -> Found | None:
        """A comment that ends in a later text becomes a block that is left out."""
        if (end := mark.string.find("#}", mark.end())) >= 0:
            unit = _UNIT_OF_STATEMENT.match(mark.string, mark.end())
            return Found(mark.start(), end + 2, Tag("", False, place, unit[1] if unit else ""))
        if index >= self._last_comment_end:
            return None
        self._awaited = re.compile(r"#\}")
        return Found(*mark.span(), Tag("if false", False, place))


def tags_in(text: str, place: str) -> list[Found]:
    """Return the tags of a text that stands alone, so that every block must end in it."""
    found = list(Scanner([text]).tags_in(0, place))
    blocks_of(each.tag for each in found)
    if tag := next((x.tag for x in found if x.tag.is_for_cell), None):
        raise outside_table(tag)
    return found


def outside_table(tag: Tag) -> InvalidValue:
    """Return the error for one of docxtpl's tags for a cell that is in no cell of a Word table."""
    return InvalidValue(
        f"{tag} at {tag.place} only works in a cell of a Word table. Move it into one, or remove "
        "it. Elsewhere, insert_columns and delete_columns change a table's or a sheet's columns."
    )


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


def _placeholder(inside: str, place: str) -> Tag:
    """docxtpl's `{{r x }}` and `{{p x }}` are for its own objects, so here they are plain."""
    source = inside.strip("-+").strip()
    if not (unit := _UNIT.match(source)):
        return Tag(source, True, place)
    if unit[1] in ("tr", "tc"):
        raise InvalidValue(
            f"{{{{{source} }}}} at {place} would write raw XML, which fill never does. Repeat "
            f"rows or cells between {{%{unit[1]} for x in xs %}} and {{%{unit[1]} endfor %}}."
        )
    return Tag(source[unit.end() :], True, place)


def _statement(inside: str, place: str) -> Tag:
    source = inside.strip("-+").strip()
    if cell := _CELL_TAG.fullmatch(source):
        given = "loop|default(none)" if cell[3] else cell[2]
        if not given:
            raise InvalidValue(f"{{% {source} %}} at {place} needs a value after its name.")
        return Tag(f"({given})|cell_setting({cell[1] or cell[3]!r})", True, place, cell_tag=source)
    unit = _UNIT_OF_STATEMENT.match(source)
    tag = Tag(source[unit.end() :], False, place, unit[1]) if unit else Tag(source, False, place)
    return replace(tag, joins_previous=inside.startswith("-"), joins_next=inside.endswith("-"))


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
    """Widen a tag such as `{%- if x -%}` over the spaces that its dashes remove.

    Spaces on another line stay, as they do in another paragraph.
    """
    start, end, tag = found
    if end - start > 4 and text[start + 2] == "-":
        space = earliest + len(text[earliest:start].rstrip(_SPACE))
        start = max(text.find("\n", space, start), space)
    if found.end - found.start > 4 and text[end - 3] == "-":
        space = len(text) - len(text[end:].lstrip(_SPACE))
        end = text.rfind("\n", end, space) + 1 or space
    return Found(start, end, tag)
