"""Runs the application on uvicorn."""

import logging
import signal
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import uvicorn

from functions.project import Project
from functions.serve.app import application
from functions.serve.live_folders import kept_in_step
from functions.serve.logs import log_as_json
from functions.serve.site import Settings, Site
from ontology.errors import Refused

_EVERY_ADDRESS = ("0.0.0.0", "::", "")
_COMMIT_SECONDS = 30


@dataclass(frozen=True)
class Listener:
    """An open port, whose `url` can be given out before anything answers there."""

    socket: socket.socket
    name: str

    @property
    def url(self) -> str:
        """The URL at which this machine reaches the port."""
        return f"http://{self.name}:{self.socket.getsockname()[1]}"


@contextmanager
def listening(address: str, port: int) -> Iterator[Listener]:
    """Open a port for the length of the block, or raise `Refused`. Port 0 picks a free one."""
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    try:
        opened = socket.create_server((address, port), family=family, backlog=2048)
    except OSError as error:
        raise Refused(
            f"The server cannot listen on {address}, port {port}: "
            f"{str(error.strerror).partition(' (')[0]}. Give another --port or --host."
        ) from None
    with opened:
        opened.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        name = f"[{address}]" if ":" in address else address
        yield Listener(opened, "localhost" if address in _EVERY_ADDRESS else name)


class Server:
    """Serves one project on a port that is already open."""

    def __init__(self, project: Project, listener: Listener, settings: Settings) -> None:
        self.site = Site(project, replace(settings, hosts=(listener.name, *settings.hosts)))
        self._sockets = [listener.socket]
        longest_call = int(self.site.config.limits.timeout_seconds) + _COMMIT_SECONDS
        config = uvicorn.Config(
            application(self.site),
            log_config=None,
            access_log=False,
            server_header=False,
            ws="none",
            timeout_graceful_shutdown=longest_call,
        )
        self._server = uvicorn.Server(config)

    def run(self) -> None:
        """Serve until SIGINT or SIGTERM, and then answer the requests that are under way.

        Meanwhile, keep any live folders in step.
        """
        log_as_json(logging.INFO)
        # uvicorn raises the signal again once it has stopped, which would skip our own cleaning up.
        for each in (signal.SIGINT, signal.SIGTERM):
            signal.signal(each, self._server.handle_exit)
        with kept_in_step(self.site.project_of(None)):
            self._server.run(self._sockets)

    @contextmanager
    def in_background(self) -> Iterator[None]:
        """Serve from another thread for the length of the block."""
        thread = threading.Thread(target=self._server.run, args=[self._sockets], daemon=True)
        thread.start()
        try:
            yield
        finally:
            self._server.should_exit = True
            thread.join()
