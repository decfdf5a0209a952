"""Identifies who is looking at a page, and checks that a form came from one of our pages."""

import hmac
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Annotated, Any

from fastapi import Depends, Request, Response
from starlette.datastructures import FormData
from starlette.types import Message

from functions.serve.bodies import body_of
from functions.serve.caller import Caller
from functions.serve.console.templating import page
from functions.serve.failures import HttpError
from functions.serve.site import Site
from functions.sync.reports import FolderStatus, SyncConflict, SyncedFile
from ontology.plan import Target

_MOST_FIELDS = 100_000


@dataclass(frozen=True)
class Visitor(Caller):
    """A caller who is signed in to the console. `name` is None for the owner."""

    request: Request
    name: str | None

    @property
    def csrf(self) -> str:
        return csrf_for(cookie_of(self.request))

    @property
    def sees_live_folders(self) -> bool:
        return bool(self.project.catalog.live_folders)

    @cached_property
    def conflicts(self) -> list[SyncConflict]:
        """The live folders' open conflicts that the visitor may see."""
        return self.project.conflicts() if self.sees_live_folders else []

    @cached_property
    def folder_statuses(self) -> list[FolderStatus]:
        """How each live folder's last sync ended. Only the owner is told."""
        return self.project.sync_status() if self.name is None and self.sees_live_folders else []

    @cached_property
    def linked_types(self) -> dict[tuple[str, str], str]:
        """The type that each visible link or foreign key leads to, by its own type and name."""
        found = {}
        for link in (x for each in self.types.values() for x in self.links(each).values()):
            found[link.source.name, link.name] = link.target.name
            if link.reference and link.source_holds_key:
                found[link.source.name, link.reference.property.name] = link.target.name
        return found

    def conflict_on(self, type_name: str, key: object) -> SyncConflict | None:
        """Return the open conflict on this object, or None if the visitor sees none."""
        return next((x for x in self.conflicts if (x.type, x.path) == (type_name, key)), None)

    def out_of_step(self, targets: Iterable[Target]) -> tuple[list[SyncConflict], list[SyncedFile]]:
        """Return the open conflicts and the waiting files among these objects."""
        wanted = {each for each in targets if each[0] in self.project.catalog.live_folders}
        waiting = (file for folder in self.folder_statuses for file in folder.waiting)
        return (
            [each for each in self.conflicts if (each.type, each.path) in wanted],
            [each for each in waiting if (each.type, each.path) in wanted],
        )

    def page(self, template: str, status: int = 200, /, **context: Any) -> Response:
        """Render a page. Unlike an error's page, it reads the live folders' state for its bar."""
        return page(
            self.request,
            template,
            status,
            conflict_count=len(self.conflicts),
            is_sync_stopped=any(each.stopped for each in self.folder_statuses),
            **context,
        )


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


async def checked_form(request: Request) -> FormData:
    """Read the request's form, up to `request_mb`, and check its CSRF token."""
    body = await body_of(request, "request_mb")

    async def again() -> Message:
        return {"type": "http.request", "body": body}

    form = await Request(request.scope, again).form(max_files=1, max_fields=_MOST_FIELDS)
    check_csrf(request, form)
    return form


def check_csrf(request: Request, form: FormData) -> None:
    """Fail with a 403 unless the form carries the token of the request's session."""
    cookie, given = cookie_of(request), field(form, "csrf")
    if not (cookie and hmac.compare_digest(csrf_for(cookie).encode(), given.encode())):
        message = "This form is out of date, so nothing was done. Reload its page, and try again."
        raise HttpError(403, "InvalidForm", message)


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


Form = Annotated[FormData, Depends(_form)]
