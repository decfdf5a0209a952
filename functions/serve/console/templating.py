"""Renders templates as responses. Every value is escaped, so that none is read as HTML."""

import json
import secrets
from functools import partial
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, urlencode

import jinja2
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from functions.present.digests import digest_of
from functions.present.refreshes import in_order, verdict
from functions.present.text import effect_of, folder_note, parameters_to_show, source_of
from functions.present.titles import action_label, title_of
from functions.present.values import legible, text_of
from functions.present.word_diff import word_spans
from functions.serve.console import formatting
from functions.serve.console.forms.verbatim import verbatim
from functions.serve.failures import status_of
from ontology.errors import OntologyError, counted, listing
from ontology.media import Media
from ontology.store.records.summaries import LONGEST_SUMMARY
from ontology.values import as_text

if TYPE_CHECKING:
    from functions.sync.reports import SyncConflict

PAGE_SIZE = 50
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
}


def page(request: Request, template: str, status: int = 200, /, **context: Any) -> Response:
    def here(**changed: object) -> str:
        return url(request.scope["path"], **{**request.query_params, **changed})

    visitor = getattr(request.state, "visitor", None)
    text = _templates.get_template(f"{template}.html").render(
        path=request.scope["path"], here=here, visitor=visitor, **context
    )
    return HTMLResponse(text, status, _HEADERS)


def error_page(request: Request, error: OntologyError) -> Response:
    status, _ = status_of(error)
    if status == 401:
        wanted = f"{request.scope['path']}?{request.url.query}".rstrip("?")
        return see(url("/sign-in", next=wanted if request.method == "GET" else None))
    return page(request, "error", status, status=status, message=str(error))


def see(location: str) -> Response:
    return RedirectResponse(location, 303)


def url(path: str, /, **query: object) -> str:
    given = {name: value for name, value in query.items() if value not in (None, "")}
    return f"{path}?{urlencode(given)}" if given else path


def object_url(type_name: str, key: object) -> str:
    """Return the address of an object's page."""
    return f"/objects/{_type_and_key(type_name, key)}"


def conflict_url(conflict: "SyncConflict") -> str:
    """Return the address of a conflict's page."""
    return f"/conflicts/{_type_and_key(conflict.type, conflict.path)}"


def _type_and_key(type_name: str, key: object) -> str:
    text = as_text(key)
    mark = "" if text.strip(".") else "!"  # A browser would drop a last part that is only dots.
    return f"{quote(type_name)}/{quote(text, safe='')}{mark}"


def entry_url(id: str, *, is_proposal: bool) -> str:
    """Return the address of an entry's page, in the section of proposals or of history."""
    return f"/proposals/{id}" if is_proposal else f"/history/{id}"


_templates = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    finalize=legible,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.globals |= {
    "url": url,
    "object_url": object_url,
    "conflict_url": conflict_url,
    "entry_url": entry_url,
    "counted": counted,
    "word_spans": word_spans,
    "listing": listing,
    "LONGEST_SUMMARY": LONGEST_SUMMARY,
    "form_key": partial(secrets.token_hex, 8),
}
_templates.tests |= {
    "media": lambda value: isinstance(value, Media),
    "picture": formatting.is_picture,
    "in_a_grid": formatting.has_grid,
    "drawable": formatting.is_drawable,
}
_templates.filters |= {
    "action_label": action_label,
    "title_text": title_of,
    "effect": lambda entry: effect_of(entry) if entry.counts else "changes that you may not see",
    "source": source_of,
    "text": text_of,
    "digest": digest_of,
    "parameters": parameters_to_show,
    "folder_note": folder_note,
    "in_order": in_order,
    "verdict": verdict,
    "key_text": as_text,
    "verbatim": verbatim,
    "python": formatting.as_python,
    "json": partial(json.dumps, indent=2, ensure_ascii=False),
}
