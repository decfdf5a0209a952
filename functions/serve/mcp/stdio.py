"""MCP on standard input and output, for one user."""

import sys
import threading
from collections.abc import Callable
from contextlib import closing, redirect_stdout, suppress
from functools import partial

import anyio
from anyio.to_thread import run_sync
from mcp.server.stdio import stdio_server

from functions.project import Project
from functions.serve.mcp.server import mcp_server
from functions.tools import ToolOptions
from ontology.errors import OntologyError


def serve_stdio(open_project: Callable[[], Project], options: ToolOptions) -> None:
    with closing(_Opener(open_project)) as opener:
        anyio.run(_serve, opener, options)


class _Opener:
    """Until the project opens, every call tries again, so a mended file needs no restart."""

    def __init__(self, open_project: Callable[[], Project]) -> None:
        self._open_project = open_project
        self._project: Project | None = None
        self._lock = threading.Lock()

    def opened(self) -> Project:
        with self._lock:
            if self._project is None:
                self._project = self._open_project()
            return self._project

    def warm_up(self) -> None:
        with suppress(OntologyError):  # Each call will report it.
            self.opened().runtime.sandbox.start()

    def close(self) -> None:
        with self._lock:
            if self._project is not None:
                self._project.close()


async def _serve(opener: _Opener, options: ToolOptions) -> None:
    run = partial(run_sync, abandon_on_cancel=True)
    server = mcp_server(lambda _context: run(opener.opened), options, run)
    async with stdio_server() as (reading, writing), anyio.create_task_group() as tasks:
        with redirect_stdout(sys.stderr):  # A project's module may print while it is imported.
            tasks.start_soon(run_sync, opener.warm_up)
            await server.run(reading, writing, server.create_initialization_options())
