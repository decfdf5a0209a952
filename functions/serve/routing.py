"""What all routes share: reading a JSON body within limits, and running in a thread pool."""

from collections.abc import Awaitable, Callable, Coroutine
from functools import partial, wraps
from typing import Annotated, Any, Literal
from urllib.parse import quote, unquote

from fastapi import APIRouter, Request, Response
from fastapi.routing import APIRoute
from pydantic import AfterValidator, BaseModel, ConfigDict
from pydantic.alias_generators import to_camel
from pydantic_core import from_json, to_json

from functions.serve.bodies import body_of
from functions.serve.failures import HttpError
from ontology.notices import collecting_notices

ONTOLOGY_PATH = "/api/v2/ontologies/{ontology}"
_DEEPEST_JSON = 200  # The limit of `from_json`.
NOTICE_HEADER = "Ontofn-Notice"
Json = dict[str, Any]
Segment = Annotated[str, AfterValidator(unquote)]
"""A path parameter. It is decoded only after routing, since a key may hold an encoded slash."""


class Message(BaseModel):
    """The base class of request bodies, whose fields are spelled in camelCase.

    Unknown fields are ignored, since each version of a client sends some of its own.
    """

    model_config = ConfigDict(alias_generator=to_camel, frozen=True, allow_inf_nan=False)


class _BoundedRequest(Request):
    """A request whose body is limited in size and in depth."""

    async def body(self) -> bytes:
        if not hasattr(self, "_body"):
            self._body = await body_of(self, "request_mb")
        return self._body

    async def json(self) -> Any:
        try:  # Unlike the standard library, this bounds nesting and refuses what is not Unicode.
            return from_json(await self.body(), allow_inf_nan=False)
        except ValueError as error:
            message = f"The body is not JSON: {error}."
            if "recursion limit" in str(error):
                message = f"The body is nested over {_DEEPEST_JSON} levels deep. Flatten it."
            raise HttpError(400, "InvalidRequest", message) from None


class _Route(APIRoute):
    """A route that reads its request as a `_BoundedRequest`."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def bounded(request: Request) -> Response:
            return await handle(_BoundedRequest(request.scope, request.receive))

        return bounded


def router_for(tag: str, prefix: str = "") -> APIRouter:
    """Return a router for JSON routes, which the OpenAPI page lists under `tag`."""
    return APIRouter(prefix=prefix, tags=[tag], route_class=_Route)


def _as_response(result: object) -> Response:
    """Return a handler's result as it is if it is a response, and otherwise as JSON."""
    if isinstance(result, Response):
        return result
    return Response(to_json(result, inf_nan_mode="strings"), media_type="application/json")


def _in_thread(
    pool_name: Literal["read_pool", "run_pool", "render_pool"], handler: Callable[..., object]
) -> Callable[..., Awaitable[Response]]:
    """Return an async route that runs a blocking handler in one of the site's thread pools.

    The handler must take a `caller`. Its errors list only names that the caller may see, and
    notices of missing grants become response headers.
    """

    def respond(arguments: Json) -> Response:
        with arguments["caller"].project.catalog.as_current(), collecting_notices() as notices:
            response = _as_response(handler(**arguments))
        for notice in notices:
            response.headers.append(NOTICE_HEADER, quote(notice, safe=" ,.'"))
        return response

    @wraps(handler)
    async def route(**arguments: Any) -> Response:
        pool = getattr(arguments["caller"].site, pool_name)
        return await pool.run(partial(respond, arguments))  # type: ignore[no-any-return]

    return route


in_read_pool = partial(_in_thread, "read_pool")
"""Decorates a route that only reads."""
in_run_pool = partial(_in_thread, "run_pool")
"""Decorates a route that runs code or writes."""
in_render_pool = partial(_in_thread, "render_pool")
"""Decorates a route that waits for LibreOffice."""
