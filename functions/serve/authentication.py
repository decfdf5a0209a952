"""Checks a request's host, origin and token, before any route sees it or its body is read."""

from dataclasses import dataclass
from functools import partial

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from functions.serve.failures import HttpError, error_response, for_caller
from functions.serve.site import Site
from ontology.errors import OntologyError, brief

_LOOPBACK = ("localhost", "127.0.0.1", "[::1]")
FOR_PROGRAMS = ("/api/", "/mcp")
"""Paths that start with these need a bearer token. The console's pages check a cookie instead."""
_SAFETY_HEADERS = [(b"x-content-type-options", b"nosniff"), (b"x-frame-options", b"DENY")]


@dataclass(frozen=True)
class Authentication:
    """Middleware that refuses a request, or puts its token and project in its state."""

    app: ASGIApp
    site: Site

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        scope["path"] = scope["raw_path"].decode("latin-1")  # A key may hold an encoded slash.
        scope["state"]["site"] = self.site
        headers = Headers(scope=scope)
        respond = self.app
        try:
            self._check_host(headers.get("host", "").lower(), scope["path"])
            self._check_origin(headers)
            if scope["path"].startswith(FOR_PROGRAMS):
                await self._authenticate(headers.get("authorization", ""), scope)
        except OntologyError as error:
            respond = error_response(for_caller(error, scope["state"]), scope["state"]["id"])
        await respond(scope, receive, partial(_send_with_safety_headers, send))

    def _check_host(self, host: str, path: str) -> None:
        """Refuse a `Host` that is not one of this server's names.

        This stops DNS rebinding: a web page can point its own name at this machine, but cannot make
        the browser send another name.
        """
        name = host if host.endswith("]") else host.rsplit(":", 1)[0]
        is_known = name in _LOOPBACK or name in map(str.lower, self.site.settings.hosts)
        if not is_known and path != "/health":  # A load balancer checks health by address.
            message = f"{brief(name)} is not a name of this server. To allow it, pass --allow-host."
            raise HttpError(403, "InvalidHost", message)

    def _check_origin(self, headers: Headers) -> None:
        """Refuse a request from a web page that is neither this server's nor an allowed app's."""
        own = (f"{scheme}://{headers.get('host')}" for scheme in ("http", "https"))
        origin = headers.get("origin")
        if origin not in (None, *own, *self.site.settings.origins):
            message = (
                f"Pages of {brief(origin)} may not call this. To allow it, use --allow-origin."
            )
            raise HttpError(403, "InvalidOrigin", message)

    async def _authenticate(self, authorization: str, scope: Scope) -> None:
        """Note the bearer token and its user's project in the state, or fail with a 401."""
        scheme, _, secret = authorization.partition(" ")
        token = None
        if scheme.lower() == "bearer":
            token = await self.site.sign_in_pool.run(partial(self.site.token_for, secret.strip()))
        if token is None:
            raise HttpError(
                401,
                "Unauthorized",
                "Send `Authorization: Bearer TOKEN`, with a token that has neither expired nor "
                "been revoked. The project's owner makes one with `ontofn token USER`.",
            )
        scope["state"]["token"] = token
        scope["state"]["project"] = self.site.project_of(token.user)


async def _send_with_safety_headers(send: Send, message: Message) -> None:
    """Send a message, adding headers that stop a browser sniffing, framing or caching it."""
    if message["type"] == "http.response.start":
        headers = [*message.get("headers", ()), *_SAFETY_HEADERS]
        if all(name.lower() != b"cache-control" for name, _ in headers):
            headers.append((b"cache-control", b"no-store"))
        message["headers"] = headers
    await send(message)
