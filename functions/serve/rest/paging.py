"""Writes objects as Foundry's JSON, a page at a time."""

import hashlib
import re
from collections.abc import Callable, Sequence
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from functions.serve.caller import Caller
from functions.serve.failures import HttpError
from functions.serve.rest.annotations import stored_shape
from functions.serve.rest.object_sets import PropertyIdentifier
from functions.serve.routing import Json, Message
from ontology.client import paging
from ontology.client.object_set import ObjectSet
from ontology.errors import InvalidValue
from ontology.query.select import Ordering
from ontology.schema.model import TypeSchema
from ontology.schema.object_type import ObjectType
from ontology.schema.properties import Property
from ontology.values import to_wire

DEFAULT_PAGE_SIZE = 1000
PageSize = Annotated[int, Field(gt=0)] | None
# The JSON encoder already spells these as Foundry does.
_SENT_AS_THEY_ARE = ("text", "float", "boolean", "date", "timestamp", "uuid")


def _lower_case(value: object) -> object:
    return value.lower() if isinstance(value, str) else value


class OrderField(Message):
    """A property to sort by, and the direction, which by default is ascending."""

    field: str
    direction: Annotated[Literal["asc", "desc"] | None, BeforeValidator(_lower_case)] = None


class OrderBy(Message):
    """The properties to sort by, the first foremost."""

    order_type: Literal["fields"] | None = None
    fields: Annotated[list[OrderField], Field(max_length=20)] = []


class Loading(Message):
    """Which properties to return. If none are named, all are returned."""

    select: list[str] = []
    select_v2: list[PropertyIdentifier] | None = None
    exclude_rid: bool | None = None


class Paging(Loading):
    """Which properties to return, in which order, and which page."""

    order_by: OrderBy | None = None
    page_size: PageSize = None
    page_token: str | None = None


class ObjectEncoder:
    """Turns objects of one type into Foundry's JSON, with the properties that were selected."""

    def __init__(self, caller: Caller, type_schema: TypeSchema, loading: Loading) -> None:
        names = [*loading.select, *(each.api_name for each in loading.select_v2 or ())]
        shown = caller.properties(type_schema)
        chosen = [caller.property_named(type_schema, name) for name in dict.fromkeys(names)]
        self._type = type_schema
        self._with_rid = not loading.exclude_rid
        self._fields = [(x.name, x.api_name, _sender(x)) for x in chosen or shown.values()]
        self._key = type_schema.key
        self._title = caller.visible.title(type_schema)
        self._send_key = stored_shape(type_schema.key.kind).sent
        self.loaded = [x.name for x in (*chosen, self._title)] if chosen else None
        """The properties that must be loaded, or None for all."""

    def __call__(self, loaded: ObjectType) -> Json:
        values = vars(loaded)
        sent = {
            api_name: send(value) if send else value
            for name, api_name, send in self._fields
            if (value := values[name]) is not None
        }
        sent["__apiName"] = self._type.name
        sent["__primaryKey"] = key = self._send_key(values[self._key.name])
        title = str(key) if self._title is self._key else values[self._title.name]
        if title is not None:
            sent["__title"] = title
        if self._with_rid:
            sent["__rid"] = loaded.rid
        return sent


def page_of(caller: Caller, objects: ObjectSet, asked: Paging) -> Json:
    """Return Foundry's JSON for one page of an object set.

    A page token carries the first page's count, so that the set is counted only once.
    """
    encode = ObjectEncoder(caller, objects._type, asked)
    order = _order(caller, objects._type, asked)
    total, place = _token_parts(asked.page_token, objects, order)
    size = asked.page_size or DEFAULT_PAGE_SIZE
    page = objects.order_by(*order).page(size, place, encode.loaded)
    if total is None:
        total = int(objects.count().compute()) if page.next_page_token else len(page.data)
    sent = {"data": list(map(encode, page.data)), "totalCount": str(total)}
    if page.next_page_token:
        sent["nextPageToken"] = f"{total}.{_checksum(objects, total)}.{page.next_page_token}"
    return sent


def page_of_list(items: Sequence[Json], size: int | None, token: str | None) -> Json:
    """Return one page of a list that is in memory. Its token is the index of the next item."""
    if token and not (re.fullmatch(r"[0-9]{1,9}", token) and int(token) < len(items)):
        raise _invalid_token()
    start = int(token or 0)
    end = start + (size or DEFAULT_PAGE_SIZE)
    page: Json = {"data": items[start:end]}
    if end < len(items):
        page["nextPageToken"] = str(end)
    return page


def _sender(subject: Property) -> Callable[[Any], Any] | None:
    """Return the function that converts a property's values for JSON, or None if none need it."""
    if subject.kind.family == "integer":
        return str
    return None if subject.kind.family in _SENT_AS_THEY_ARE else stored_shape(subject.kind).sent


def _order(caller: Caller, type_schema: TypeSchema, asked: Paging) -> tuple[Ordering, ...]:
    if asked.order_by is None:
        return ()
    return tuple(
        Ordering(
            type_schema.name,
            caller.property_named(type_schema, each.field).name,
            each.direction == "desc",
        )
        for each in asked.order_by.fields
    )


def _token_parts(
    token: str | None, objects: ObjectSet, order: tuple[Ordering, ...]
) -> tuple[int | None, str | None]:
    """Return the total count and the client's own page token from inside a REST page token.

    Both are None for the first page. A token from another request fails with a 400.
    """
    if not token:
        return None, None
    try:
        total, check, place = token.split(".", 2)
        paging.after_token(place, objects._type, paging.total_order(objects._type, order))
        if check == _checksum(objects, int(total)):
            return int(total), place
    except (InvalidValue, ValueError):
        pass
    raise _invalid_token()


def _checksum(objects: ObjectSet, total: int) -> str:
    """Return the checksum that ties a token to its set.

    It need not be secret, since a token gives no access.
    """
    return hashlib.sha256(to_wire([objects._as_wire(), total])).hexdigest()[:8]


def _invalid_token() -> HttpError:
    message = "This page token is not from this request. Pass the last page's nextPageToken."
    return HttpError(400, "InvalidPageToken", message)
