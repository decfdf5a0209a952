"""The line in which a person reads a change."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import Protocol, TypeVar

QUOTED_KINDS = ("text", "value", "formula", "result")
_LONGEST_SHOWN = 240
_CONTEXT = 40
_PLAIN_LABEL = re.compile(r"[\w ,.%&/+*#?'()$£€¥…-]+")


class Shown(Protocol):
    """A change that can be put in a line: a `Difference`, or the copy of it that a plan holds."""

    @property
    def address(self) -> str: ...
    @property
    def kind(self) -> str: ...
    @property
    def before(self) -> str | None: ...
    @property
    def after(self) -> str | None: ...
    @property
    def label(self) -> str | None: ...
    @property
    def displayed(self) -> tuple[str, str] | None: ...
    @property
    def calculated_by(self) -> str | None: ...
    @property
    def follows(self) -> str | None: ...


S = TypeVar("S", bound=Shown)


def change_line(change: Shown) -> str:
    """Return a change as one line, with long texts cut to where they differ."""
    where, before, after = labelled(change.address, change.label), change.before, change.after
    if change.displayed and change.kind == "formula":
        before, after = (each or None for each in change.displayed)
    elif change.displayed:
        return f"{where}: {on_one_line(' -> '.join(change.displayed))}"
    is_long = max(len(before or ""), len(after or "")) > _LONGEST_SHOWN
    start = first_shown(before or "", after or "") if is_long else 0
    old, new = (each and cut(each, start, _LONGEST_SHOWN) for each in (before, after))
    return f"{where}: {wording(change.kind, old, new)}{placement(change)}"


def placement(change: Shown) -> str:
    """Return the words that end an insertion's line, to say what it comes after."""
    return f" (after {on_one_line(change.follows)})" if change.follows else ""


def labelled(address: str, label: str | None) -> str:
    """Return an address after its label. A label that could pose as an address is in quotes."""
    if label is None:
        return address
    return f"{label if _PLAIN_LABEL.fullmatch(label) else repr(label)} ({address})"


def heading_of(change: Shown) -> str | None:
    """Return the words that say whose calculation a result is, or None for any other change."""
    if change.kind != "result":
        return None
    if change.after is None:
        return "Results that the file no longer stores"
    if change.calculated_by:
        return "Results, as calculated by ontofn and not by Excel"
    return "Results, as stored in the file"


def lines_with_headings(
    changes: Iterable[S], line_of: Callable[[S], str] = change_line
) -> Iterator[str]:
    """Yield a line for each change, with the results indented under their heading."""
    for heading, group in groupby(changes, heading_of):
        if heading:
            yield f"{heading}:"
        yield from (f"  {line_of(each)}" if heading else line_of(each) for each in group)


def wording(kind: str, before: str | None, after: str | None) -> str:
    """Return a change's two sides, whole and on one line."""
    if kind in QUOTED_KINDS:
        return " -> ".join("nothing" if each is None else repr(each) for each in (before, after))
    if before is None:
        return on_one_line(after or "nothing")
    return f"{on_one_line(before)} -> {on_one_line(after or 'nothing')}"


def first_shown(before: str, after: str) -> int:
    """Return the position a little before the first character in which two texts differ."""
    pairs = enumerate(zip(before, after, strict=False))
    shared = next((index for index, (a, b) in pairs if a != b), min(len(before), len(after)))
    return max(0, shared - _CONTEXT)


def cut(text: str, start: int, longest: int) -> str:
    """Return a part of a text, with an ellipsis at each end where it goes on."""
    opening = "…" if start else ""
    closing = "…" if len(text) > start + longest else ""
    return opening + text[start : start + longest] + closing


def on_one_line(phrase: str) -> str:
    """Escape line breaks and control codes, so that a file's text cannot pose as another line."""
    return "".join(each if each.isprintable() else repr(each)[1:-1] for each in phrase)
