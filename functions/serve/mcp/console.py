"""Serves the console beside an agent's MCP server, for `ontofn mcp --console`."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from functions.project import Project
from functions.serve.server import Listener, Server
from functions.serve.site import Settings
from functions.tools import ToolOptions


@contextmanager
def console_beside(listener: Listener, options: ToolOptions, project: Project) -> Iterator[None]:
    """Serve the console for the length of the block, and open it in a browser."""
    server = Server(project, listener, Settings(tools=options))
    link = listener.url + server.site.console_path()
    print(f"Open the console: {link}", file=sys.stderr, flush=True)
    # In a process of its own, since a browser would inherit the streams that carry MCP.
    nowhere = subprocess.DEVNULL
    command = [sys.executable, "-m", "webbrowser", "-t", link]
    opening = subprocess.Popen(command, stdin=nowhere, stdout=nowhere, stderr=nowhere)
    with server.in_background():
        yield
    opening.poll()
