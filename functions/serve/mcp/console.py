"""The console that `ontofn mcp --console` keeps beside its agent."""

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
    host = Server(project, listener, Settings(tools=options))
    link = listener.url + host.site.console_path()
    print(f"Open the console: {link}", file=sys.stderr, flush=True)
    # In a process of its own, since a browser would inherit the streams that carry MCP.
    nowhere = subprocess.DEVNULL
    command = [sys.executable, "-m", "webbrowser", "-t", link]
    opening = subprocess.Popen(command, stdin=nowhere, stdout=nowhere, stderr=nowhere)
    with host.in_background():
        yield
    opening.poll()
