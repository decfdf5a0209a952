"""MCP on standard input and output, for one user."""

import logging
import sys
import threading
from collections.abc import Callable
from contextlib import (
    AbstractContextManager,
    ExitStack,
    closing,
    nullcontext,
    redirect_stdout,
    suppress,
)
from dataclasses import replace
from functools import partial

import anyio
from anyio.to_thread import run_sync
from mcp.server.stdio import stdio_server

from functions.project import Project
from functions.serve.live_folders import kept_in_step
from functions.serve.logs import log_as_json
from functions.serve.mcp.server import mcp_server
from functions.tools import ToolOptions
from ontology.errors import OntologyError

Open = Callable[[], Project]


def serve_stdio(open_project: Open, options: ToolOptions, *, with_console: bool) -> None:
    """Serve MCP until standard input closes. With `with_console`, serve the console too."""
    log_as_json(logging.WARNING)
    with ExitStack() as resources:
        opener = _Opener(open_project, resources)
        if with_console:
            from functions.serve.mcp.console import console_beside
            from functions.serve.server import listening

            listener = resources.enter_context(listening("127.0.0.1", 0))
            options = replace(options, console_url=listener.url)
            opener.run_alongside = partial(console_beside, listener, options)
        anyio.run(_serve, opener, options)


class _Opener:
    """Opens the project when it is first needed.

    Until that succeeds, every call tries again, so a mended file needs no restart.
    """

    def __init__(self, open_project: Open, resources: ExitStack) -> None:
        self.run_alongside: Callable[[Project], AbstractContextManager[object]] = nullcontext
        """Entered once the project opens, and left when the server stops."""
        self._open_project = open_project
        self._resources = resources
        self._project: Project | None = None
        self._lock = threading.Lock()

    def opened(self) -> Project:
        """Return the project, opening it if need be."""
        with self._lock:
            if self._project is None:
                self._project = self._resources.enter_context(closing(self._open_project()))
                self._resources.enter_context(self.run_alongside(self._project))
                self._resources.enter_context(kept_in_step(self._project))
            return self._project

    def warm_up(self) -> None:
        """Open the project and start its sandbox, so that the first call need not wait."""
        with suppress(OntologyError):  # Each call will report the error.
            self.opened().runtime.sandbox.start()


async def _serve(opener: _Opener, options: ToolOptions) -> None:
    run = partial(run_sync, abandon_on_cancel=True)
    server = mcp_server(lambda _context: run(opener.opened), options, run)
    async with stdio_server() as (incoming, outgoing), anyio.create_task_group() as tasks:
        with redirect_stdout(sys.stderr):  # A project's module may print while it is imported.
            tasks.start_soon(run_sync, opener.warm_up)
            await server.run(incoming, outgoing, server.create_initialization_options())
