"""The web application: its routes, and what a request passes on the way to them."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware
from fastapi_offline import FastAPIOffline

from functions.serve.gate import Gate
from functions.serve.logs import RequestLog
from functions.serve.mcp.http import McpEndpoint
from functions.serve.rest import routes
from functions.serve.site import Site


def application(site: Site) -> FastAPI:
    mcp = McpEndpoint(site.settings.tools, site.running.run)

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
    routes.install(app)
    app.add_api_route("/health", health)
    app.router.add_route("/mcp", mcp, include_in_schema=False)  # type: ignore[arg-type]
    # The last that is added is the first that a request meets.
    app.add_middleware(Gate, site)
    if origins := site.settings.origins:
        app.add_middleware(CORSMiddleware, origins, allow_methods=["*"], allow_headers=["*"])
    app.add_middleware(RequestLog)
    return app


async def health() -> dict[str, str]:
    """Answers while the server is up. It needs no token, and asks nothing of the database."""
    return {"status": "ok"}
