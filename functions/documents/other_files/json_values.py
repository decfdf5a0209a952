"""Compares JSON by its values, for files whose lines are too long to tell where a change is."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from functions.documents.addresses import Address, Only
from functions.documents.compare.alignment import align, text_similarity
from functions.documents.compare.changes import Difference

_DEEPEST = 50


class _Number(str):
    """A number as it is spelled. A float would hide a change in its later digits."""


@dataclass(frozen=True)
class _Object:
    """An object's members in order. A dict would hide a name that occurs twice."""

    members: list[tuple[str, "_Value"]]


_Value: TypeAlias = "_Object | list[_Value] | str | bool | None"
_Path = tuple[str | int, ...]


@dataclass(frozen=True)
class _Node:
    """A value, with the names and indexes that lead to it."""

    path: _Path
    value: _Value

    @cached_property
    def text(self) -> str:
        return _written(self.value)

    def children(self) -> list["_Node"]:
        if isinstance(self.value, _Object):
            return [_Node((*self.path, name), each) for name, each in self.value.members]
        if isinstance(self.value, list):
            return [_Node((*self.path, index), each) for index, each in enumerate(self.value)]
        return []

    def address(self, start: Address) -> Address:
        return start.inner(Only("$" + "".join(map(_step, self.path))))


def value_changes(before: str, after: str, start: Address) -> list[Difference] | None:
    """Return the values that differ, at paths such as "$.items[3].price" inside `start`.

    Return None unless both texts are JSON objects or arrays.
    """
    try:
        old, new = _Node((), _parsed(before)), _Node((), _parsed(after))
        return list(_changes(old, new, start)) if _are_like_containers(old, new) else None
    except (ValueError, RecursionError):
        return None


def _parsed(text: str) -> _Value:
    value: _Value = json.loads(
        text,
        object_pairs_hook=_Object,
        parse_int=_Number,
        parse_float=_Number,
        parse_constant=_Number,
    )
    return value


def _changes(old: _Node, new: _Node, start: Address) -> Iterator[Difference]:
    if old.text == new.text:
        return
    if not _are_like_containers(old, new) or len(new.path) >= _DEEPEST:
        yield Difference(new.address(start), "text", old.text, new.text)
        return
    if isinstance(new.value, _Object):
        pairs = align(old.children(), new.children(), [lambda x: x.path[-1]], _has_same_name)
    else:
        pairs = align(old.children(), new.children(), [lambda x: x.text], _text_similarity)
    for was, now, is_moved in pairs:
        if was and now:
            if is_moved:
                phrase = "moved" if was.path == now.path else f"moved from {was.address(Address())}"
                yield Difference(now.address(start), "structure", None, phrase)
            yield from _changes(was, now, start)
        elif was:
            yield Difference(was.address(start), "text", was.text, None)
        elif now:
            yield Difference(now.address(start), "text", None, now.text)


def _are_like_containers(old: _Node, new: _Node) -> bool:
    return isinstance(old.value, _Object | list) and type(old.value) is type(new.value)


def _has_same_name(old: _Node, new: _Node) -> float:
    return float(old.path[-1] == new.path[-1])


def _text_similarity(old: _Node, new: _Node) -> float:
    return text_similarity(old.text, new.text)


def _written(value: _Value) -> str:
    """Return a value as JSON on one line."""
    match value:
        case _Number():
            return str(value)
        case _Object(members):
            pairs = (f"{_written(name)}: {_written(each)}" for name, each in members)
            return "{" + ", ".join(pairs) + "}"
        case list():
            return "[" + ", ".join(map(_written, value)) + "]"
    # JSON can spell half of a surrogate pair, which no encoding can store.
    return json.dumps(value, ensure_ascii=False).encode(errors="backslashreplace").decode()


def _step(step: str | int) -> str:
    if isinstance(step, int):
        return f"[{step}]"
    return f".{step}" if step.isidentifier() else f"[{json.dumps(step)}]"
