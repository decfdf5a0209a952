"""Identifies who is looking at a page, and checks that a form came from one of our pages."""

import hmac
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any

from fastapi import Depends, Request, Response
from starlette.datastructures import FormData
from starlette.types import Message

from functions.serve.bodies import body_of
from functions.serve.caller import Caller
from functions.serve.console.templating import page
from functions.serve.failures import HttpError
from functions.serve.site import Site

_MOST_FIELDS = 100_000


@dataclass(frozen=True)
class Visitor(Caller):
    """A caller who is signed in to the console. `name` is None for the owner."""

    request: Request
    name: str | None

    @property
    def csrf(self) -> str:
        return csrf_for(cookie_of(self.request))

    def page(self, template: str, status: int = 200, /, **context: Any) -> Response:
        return page(self.request, template, status, **context)


def cookie_name(request: Request) -> str:
    """Return the session cookie's name.

    It holds the port, since browsers share cookies between ports, and two projects would
    otherwise sign each other out.
    """
    return f"ontofn_{request.url.port or 0}"


def cookie_of(request: Request) -> str:
    return request.cookies.get(cookie_name(request), "")


def csrf_for(cookie: str) -> str:
    """Return the token that the forms of this session must carry."""
    return hmac.new(cookie.encode(), b"csrf", "sha256").hexdigest()


async def checked_form(request: Request, limit: str = "request_mb") -> FormData:
    """Read the request's form, up to the limit of this name, and check its CSRF token."""
    body = await body_of(request, limit)

    async def again() -> Message:
        return {"type": "http.request", "body": body}

    form = await Request(request.scope, again).form(max_files=1, max_fields=_MOST_FIELDS)
    cookie, given = cookie_of(request), field(form, "csrf")
    if not (cookie and hmac.compare_digest(csrf_for(cookie).encode(), given.encode())):
        message = "This form is out of date, so nothing was done. Reload its page, and try again."
        raise HttpError(403, "InvalidForm", message)
    return form


def field(form: FormData, name: str) -> str:
    """Return a text field of the form, or an empty text if it is missing or is a file."""
    return value if isinstance(value := form.get(name), str) else ""


async def _signed_in(request: Request) -> Visitor:
    site: Site = request.state.site
    session = await site.sign_in_pool.run(partial(site.session_for, cookie_of(request)))
    if session is None:
        raise HttpError(401, "Unauthorized", "Sign in first.")
    visitor = Visitor(site, site.project_of(session.user), request, session.user)
    request.state.token, request.state.visitor = session, visitor
    return visitor


Visiting = Annotated[Visitor, Depends(_signed_in)]


async def _form(visitor: Visiting) -> FormData:
    return await checked_form(visitor.request)


async def _form_with_file(visitor: Visiting) -> FormData:
    return await checked_form(visitor.request, "media_mb")


Form = Annotated[FormData, Depends(_form)]
FormWithFile = Annotated[FormData, Depends(_form_with_file)]
