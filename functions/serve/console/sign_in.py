"""Exchanges a token, or a one-time link, for a cookie."""

import re
import secrets
from functools import partial

from fastapi import APIRouter, Request, Response

from functions.serve.console.templating import page, see
from functions.serve.console.visitor import (
    Form,
    Visiting,
    checked_form,
    cookie_name,
    cookie_of,
    csrf_for,
    field,
)
from functions.serve.routing import in_read_pool
from functions.serve.site import Site
from ontology.store.records.tokens import SESSION_LIFETIME, Token

router = APIRouter()

_OWN_PAGE = re.compile(r"/(proposals|history|objects|edit|actions|previews|conflicts)\b[!-~]*")


@router.get("/sign-in")
async def ask_for_a_token(request: Request, next: str = "") -> Response:
    return _form(request, next)


@router.post("/sign-in")
async def sign_in(request: Request) -> Response:
    site: Site = request.state.site
    form = await checked_form(request)
    token = await site.sign_in_pool.run(partial(site.token_for, field(form, "token").strip()))
    if token is None:
        problem = "That token is unknown, has expired or was revoked."
        return _form(request, field(form, "next"), problem)
    return await _start_session(request, token, field(form, "next"))


@router.get("/enter")
async def enter_by_link(request: Request, once: str = "") -> Response:
    site: Site = request.state.site
    if once in site.sign_in_links:
        site.sign_in_links.remove(once)
        return await _start_session(request, None, "")
    if await site.sign_in_pool.run(partial(site.session_for, cookie_of(request))):
        return see("/")
    return _form(
        request, "", "That link has been used. Sign in with a token, or restart the server."
    )


@router.post("/sign-out")
@in_read_pool
def sign_out(caller: Visiting, form: Form) -> Response:
    caller.site.sessions.close(cookie_of(caller.request))
    return see("/sign-in")


def _form(request: Request, next: str, problem: str | None = None) -> Response:
    """Render the sign-in form. A new visitor gets an anonymous cookie, for its CSRF token."""
    cookie = cookie_of(request) or secrets.token_urlsafe(32)
    context = {"next": next, "problem": problem, "csrf": csrf_for(cookie)}
    return _with_cookie(
        page(request, "sign-in", 403 if problem else 200, **context), request, cookie
    )


async def _start_session(request: Request, token: Token | None, next: str) -> Response:
    """Open a session, for the owner if there is no token, and redirect to the page wanted."""
    site: Site = request.state.site
    cookie = await site.sign_in_pool.run(partial(site.sessions.open, token))
    return _with_cookie(see(next if _OWN_PAGE.fullmatch(next) else "/"), request, cookie)


def _with_cookie(response: Response, request: Request, cookie: str) -> Response:
    """Set the session cookie. It is Lax, so that a link from a chat needs no new sign-in."""
    response.set_cookie(
        cookie_name(request),
        cookie,
        max_age=int(SESSION_LIFETIME.total_seconds()),
        httponly=True,
        samesite="lax",
        secure=request.headers.get("origin", request.url.scheme).startswith("https"),
    )
    return response
