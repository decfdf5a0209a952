"""The entry point of a worker that is started as a new process, and not forked."""

import os
import socket
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import NoReturn

from functions.execution.protocol.setup import Setup, setups
from functions.execution.sandbox.probes import check_enforced
from functions.execution.sandbox.processes import report_failure
from functions.execution.worker.jobs import prepare_process, serve_jobs
from functions.execution.worker.startup import import_libraries, load_project, readable_paths
from ontology.errors import OntologyError

READY = b"R"


def main() -> NoReturn:
    """Read the sockets and the setup from standard input, confine this process, and take jobs.

    The working directory is the worker's folder, whose parent holds the canary for the probes.
    """
    folder = Path.cwd()
    connection, output = map(_inherited_socket, sys.stdin.buffer.readline().split())
    setup = setups.validate_json(sys.stdin.buffer.read())
    with ExitStack() as resources:
        try:
            import_libraries(setup)
            if setup.confined:
                _confine(setup, folder)
            catalog = load_project(setup, resources)
        except OntologyError as error:
            report_failure(error)
            os._exit(1)
        if sys.platform != "win32":  # On Windows, a socket is not a file descriptor.
            os.dup2(output.fileno(), 1)
            os.dup2(output.fileno(), 2)
        prepare_process(folder, socket.SocketIO(output, "w"))
        connection.sendall(READY)
        serve_jobs(catalog, connection, folder)
    os._exit(0)


def _inherited_socket(word: bytes) -> socket.socket:
    """Return the socket that the host passed: a descriptor's number, or on Windows shared data."""
    if sys.platform == "win32":
        return socket.fromshare(bytes.fromhex(word.decode()))
    return socket.socket(fileno=int(word))


def _confine(setup: Setup, folder: Path) -> None:
    from functions.execution.sandbox.nono import confine
    from functions.execution.sandbox.resources import limit_resources

    limit_resources(setup.limits.uploads_mb, None)  # The host watches its memory.
    confine(readable_paths(setup), folder, may_execute=False, may_spawn=False)
    check_enforced(folder.parent)
