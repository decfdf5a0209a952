"""The MCP server on standard input and output."""

import sys
import threading
from contextlib import closing, redirect_stdout
from functools import partial
from importlib.metadata import version

import anyio
from anyio.to_thread import run_sync
from mcp import types
from mcp.server import Server
from mcp.server.stdio import stdio_server

from functions.serve.mcp.toolbox import Toolbox

_INSTRUCTIONS = (
    "Call get_code_executor_docs first. execute_code is a dry run; execute_code_with_edits and "
    "the other actions really change data."
)


def serve_stdio(toolbox: Toolbox) -> None:
    with closing(toolbox):
        anyio.run(_serve, toolbox)


async def _serve(toolbox: Toolbox) -> None:
    server = _server(toolbox)
    async with stdio_server() as (reading, writing), anyio.create_task_group() as tasks:
        with redirect_stdout(sys.stderr):  # A project's module may print while it is imported.
            tasks.start_soon(run_sync, toolbox.warm_up)
            await server.run(reading, writing, server.create_initialization_options())


def _server(toolbox: Toolbox) -> Server[object]:
    async def list_tools(_context: object, _request: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=await run_sync(toolbox.tools))

    async def call_tool(
        _context: object, request: types.CallToolRequestParams
    ) -> types.CallToolResult:
        given_up = threading.Event()
        call = partial(toolbox.call, request.name, request.arguments or {}, given_up.is_set)
        try:
            return await run_sync(call, abandon_on_cancel=True)
        finally:
            given_up.set()

    return Server(
        "ontofn",
        version=version("ontofn"),
        instructions=_INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
