"""The MCP SDK's own client, over stdio or HTTP, and a bare endpoint to point it at."""

import socket
import threading
from contextlib import asynccontextmanager, contextmanager
from types import SimpleNamespace

import httpx2
import pytest
import uvicorn
from anyio.from_thread import start_blocking_portal
from anyio.to_thread import run_sync
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from starlette.applications import Starlette
from starlette.routing import Route

from functions.serve.mcp.http import McpEndpoint
from functions.tools import ToolOptions

both_protocols = pytest.mark.parametrize("mode", ["auto", "legacy"])


@contextmanager
def talking_to(server, **settings):
    """Connect the SDK's client, and yield an object with its `tools` and a blocking `call`."""
    client = Client(server, **settings)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):

        def call(name, /, **arguments):
            result = portal.call(client.call_tool, name, arguments)
            return SimpleNamespace(failed=result.is_error, texts=[e.text for e in result.content])

        tools = {tool.name: tool for tool in portal.call(client.list_tools).tools}
        yield SimpleNamespace(call=call, tools=tools, portal=portal, client=client)


def connected(command, args, **settings):
    """Start an MCP server as a command, and talk to it over stdio."""
    return talking_to(StdioServerParameters(command=command, args=args), **settings)


def over_http(server, user, **settings):
    """Talk to a server's /mcp route, with a user's token."""

    @asynccontextmanager
    async def transport():
        headers = {"Authorization": f"Bearer {server.token(user)}"}
        async with (
            httpx2.AsyncClient(headers=headers, timeout=60, trust_env=False) as http,
            streamable_http_client(f"{server.url}/mcp", http_client=http) as streams,
        ):
            yield streams

    return talking_to(transport(), **settings)


@contextmanager
def endpoint(project, run=run_sync, **options):
    """Serve a bare `McpEndpoint`, for settings that `ontofn serve` has no option for.

    A user's token is simply their name.
    """
    mcp = McpEndpoint(ToolOptions(**options), run)
    routes = Starlette(routes=[Route("/mcp", mcp)], lifespan=lambda _app: mcp.running())

    async def app(scope, receive, send):
        if token := dict(scope.get("headers", ())).get(b"authorization"):
            scope["state"]["project"] = project.as_user(token.decode().removeprefix("Bearer "))
        await routes(scope, receive, send)

    server = uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=2))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            yield SimpleNamespace(url=f"http://127.0.0.1:{listener.getsockname()[1]}", token=str)
        finally:
            server.should_exit = True
            thread.join()
