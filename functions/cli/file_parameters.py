"""Reads `NAME=@path`, which passes a file to a parameter that takes files."""

import json
import typing
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any

from ontology.errors import BadInput, brief
from ontology.media import Media
from ontology.uploads import UploadLimits

Keeper = Callable[[bytes, str], Media]
"""Keeps a file's content under a name, and returns what an action takes for it."""


def takes_files(hint: Any) -> bool:
    """Return whether a parameter takes a file or a collection of files, and no text."""
    return _is_file(hint) or takes_many_files(hint)


def takes_many_files(hint: Any) -> bool:
    hint = _unwrapped(hint)
    origin, items = typing.get_origin(hint), [x for x in typing.get_args(hint) if x is not ...]
    is_collection = isinstance(origin, type) and issubclass(origin, Iterable)
    return is_collection and len(items) == 1 and _is_file(items[0])


def files_from(texts: list[str], hint: Any, limits: UploadLimits, keep: Keeper) -> object:
    """Return the value of a parameter that `takes_files`, with a file for each `@path`.

    A collection is given by repeating the parameter, or as a JSON list. A rid, or the base64
    of bytes, is passed on as it is.
    """

    def value_of(given: object, item: Any) -> object:
        if not isinstance(given, str):
            return given
        if not given.startswith("@"):
            if _unwrapped(item) is not bytes and not given.startswith("ri."):
                raise BadInput(f"To pass a file, put @ before its path: {brief('@' + given)}.")
            return given
        path = Path(given[1:])
        content = _content_of(path, limits)
        return content if _unwrapped(item) is bytes else keep(content, path.name)

    if texts == ["null"] and _unwrapped(hint) is not bytes:
        return None
    if not takes_many_files(hint):
        return value_of(texts[0], hint)
    items = texts
    with suppress(ValueError, RecursionError):
        if isinstance(listed := json.loads(texts[0]), list):
            items = listed
    return [value_of(each, typing.get_args(_unwrapped(hint))[0]) for each in items]


def _content_of(path: Path, limits: UploadLimits) -> bytes:
    shown = brief(str(path))
    try:
        with suppress(RuntimeError):  # Not every name that starts with ~ is a home folder.
            path = path.expanduser()
        if not path.exists():
            raise BadInput(f"There is no file {shown}. Check the path after the @.")
        if not path.is_file():
            raise BadInput(f"{shown} is not a file. Put the path of one file after the @.")
        limits.check_file(path.name, path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise BadInput(f"The file {shown} cannot be read: {error.strerror}.") from None


def _is_file(hint: Any) -> bool:
    hint = _unwrapped(hint)
    return (
        typing.get_origin(hint) is None
        and isinstance(hint, type)
        and issubclass(hint, Media | bytes)
    )


def _unwrapped(hint: Any) -> Any:
    """Return an annotation without `Annotated` and `| None`."""
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    members = [each for each in arguments if each is not NoneType]
    is_optional = origin in (typing.Union, UnionType) and len(members) == 1
    return _unwrapped(members[0]) if is_optional or origin is Annotated else hint
