"""Assembles the web application from its routes, middleware and error handlers."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException

from functions.serve.authentication import FOR_PROGRAMS, Authentication
from functions.serve.console import routes as console
from functions.serve.console.templating import error_page
from functions.serve.failures import as_ontology_error, error_response, for_caller
from functions.serve.logs import RequestLog
from functions.serve.mcp.http import McpEndpoint
from functions.serve.rest import routes as rest
from functions.serve.routing import NOTICE_HEADER
from functions.serve.site import Site
from ontology.errors import OntologyError


def application(site: Site) -> FastAPI:
    """Return the application that serves the console, the REST API and MCP."""
    mcp = McpEndpoint(site.settings.tools, site.run_pool.run)

    @asynccontextmanager
    async def lifespan(_app: FastAPI) -> AsyncIterator[None]:
        async with mcp.running():
            yield

    app: FastAPI = FastAPIOffline(
        title="ontofn",
        version=version("ontofn"),
        redoc_url=None,
        lifespan=lifespan,
        redirect_slashes=False,
        swagger_ui_parameters={"validatorUrl": None},
    )
    rest.install(app)
    console.install(app)
    for kind in (OntologyError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, _on_failure)
    app.add_api_route("/health", health)
    app.router.add_route("/mcp", mcp, include_in_schema=False)  # type: ignore[arg-type]
    # A request passes the middleware in the reverse of the order in which it is added.
    app.add_middleware(Authentication, site)
    if origins := site.settings.origins:
        app.add_middleware(
            CORSMiddleware,
            origins,
            allow_methods=["*"],
            allow_headers=["*"],
            expose_headers=[NOTICE_HEADER],
        )
    app.add_middleware(RequestLog)
    return app


async def health() -> dict[str, str]:
    """Answer while the server is up. This needs no token, and does not query the database."""
    return {"status": "ok"}


async def _on_failure(request: Request, error: Exception) -> Response:
    """Answer an error: with a page in the console, and with Foundry's JSON anywhere else."""
    reported = for_caller(as_ontology_error(error, request), request.scope["state"])
    if not request.scope["path"].startswith(FOR_PROGRAMS):
        return error_page(request, reported)
    response = error_response(reported, request.state.id)
    if isinstance(error, HTTPException):
        response.headers.update(error.headers or {})
    return response
