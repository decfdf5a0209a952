"""Keeps an action's calls exactly as its code got them, and gives them back for a refresh.

`Plan.parameters` is for people to read. It lists an object set's members in place of its query,
and describes a file without saying where it came from.
"""

import json
import re
import typing
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from functions.loading.function import Function
from ontology.client.calls import Arguments
from ontology.client.object_set import ObjectSet, object_set_class, select_in
from ontology.errors import OntologyError, Refused, listing
from ontology.media import Attachment, Media, UploadSource
from ontology.plan import Plan
from ontology.schema.object_type import ObjectType
from ontology.store.read.reader import Reader
from ontology.uploads import Upload

_FILE_RID = re.compile(r"ri\.(?:mio\.main\.media-item|attachments\.main\.attachment)\.[\w-]+")
_SEVERAL = "requests"


def uploads_in(calls: Sequence[str], reader: Reader) -> list[Upload]:
    """Return the user's uploads that these encoded calls refer to."""
    uploads = []
    for rid in dict.fromkeys(rid for call in calls for rid in _FILE_RID.findall(call)):
        with suppress(ValueError):  # Text may look like a reference, and lead to no file.
            media = Media.parse(rid)
            if isinstance(media.source, UploadSource) and (upload := reader.check_source(media)):
                uploads.append(upload)
    return uploads


def calls_of(plan: Plan, function: Function, reader: Reader) -> list[Arguments]:
    """Return the parameters of each call that made a stored plan. `reader` can then read its files.

    Raise `Refused` if they cannot be known exactly.
    """
    if plan.calls is None:
        return _from_parameters(plan.parameters, function)
    if not plan.calls:
        raise Refused("Its plan was put together by a program, and not by running its action.")
    for each in plan.given_files:
        reader.adopt(each.file, each.source)
    return [_with_references(json.loads(call), reader) for call in plan.calls]


def _with_references(value: Any, reader: Reader) -> Any:
    """Return JSON data with files and object sets in place of their rids, for a readable record."""
    if isinstance(value, dict):
        return {name: _with_references(each, reader) for name, each in value.items()}
    if isinstance(value, list):
        return [_with_references(each, reader) for each in value]
    if isinstance(value, str) and value.startswith("ri."):
        return next((x for x in _meanings(value, reader) if x._as_wire() == value), value)
    return value


def _meanings(rid: str, reader: Reader) -> Iterator[Media | ObjectSet]:
    """Yield the files and object sets that a rid can be read as."""
    with suppress(ValueError):
        yield from (Media.parse(rid, reader), Attachment.parse(rid, reader))
    with suppress(OntologyError):
        select = select_in(rid)
        yield object_set_class(reader.schema.type_named(select.type))(reader, select)


def _from_parameters(parameters: dict[str, Any], function: Function) -> list[Arguments]:
    """Return the calls of a proposal that an earlier version stored, with only its parameters."""
    calls = [parameters]
    if list(parameters) == [_SEVERAL] and _SEVERAL not in function.parameters:
        calls = parameters[_SEVERAL]
    inexact = {
        name
        for call in calls
        for name, value in call.items()
        if isinstance(value, list | dict) and _may_hold_references(function.hints.get(name), set())
    }
    if inexact:
        raise Refused(
            "An earlier version of ontofn stored it, and did not keep the exact value of "
            f"{listing(sorted(inexact))}."
        )
    return [*calls]


def _may_hold_references(hint: Any, seen: set[type]) -> bool:
    """Return whether a value with this annotation may be, or may hold, a file or an object set."""
    inner = typing.get_args(hint)
    if hint in (Any, object, list, dict, tuple):
        return True
    if isinstance(hint, type) and hint not in seen:
        seen.add(hint)
        if issubclass(hint, Media | ObjectSet):
            return True
        if not issubclass(hint, ObjectType):
            inner = tuple(typing.get_type_hints(hint).values())
    return any(_may_hold_references(each, seen) for each in inner)
