"""Runs the application on uvicorn."""

import logging
import signal
import socket
from dataclasses import replace
from typing import Self

import uvicorn

from functions.project import Project
from functions.serve.app import application
from functions.serve.logs import log_as_json
from functions.serve.site import Settings, Site
from ontology.errors import Refused

_EVERY_ADDRESS = ("0.0.0.0", "::", "")
_COMMIT_SECONDS = 30


class Host:
    """Its port is open from the start, so its `url` can be given out before it runs."""

    def __init__(self, project: Project, address: str, port: int, settings: Settings) -> None:
        project.runtime.sandbox.start()
        self._socket = _listening(address, port)
        name = f"[{address}]" if ":" in address else address
        name = "localhost" if address in _EVERY_ADDRESS else name
        self.url = f"http://{name}:{self._socket.getsockname()[1]}"
        self.site = Site(project, replace(settings, hosts=(name, *settings.hosts)))
        config = uvicorn.Config(
            application(self.site),
            log_config=None,
            access_log=False,
            server_header=False,
            ws="none",
            timeout_graceful_shutdown=int(self.site.config.limits.timeout_seconds)
            + _COMMIT_SECONDS,
        )
        self._server = uvicorn.Server(config)

    def run(self) -> None:
        """Until a signal, and then until the requests under way have their answers."""
        log_as_json(logging.INFO)
        # uvicorn raises the signal again once it has stopped, which would skip our own cleaning up.
        for each in (signal.SIGINT, signal.SIGTERM):
            signal.signal(each, self._server.handle_exit)
        self._server.run([self._socket])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self._socket.close()


def _listening(address: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    try:
        listener = socket.create_server((address, port), family=family, backlog=2048)
    except OSError as error:
        raise Refused(
            f"The server cannot listen on {address}, port {port}: "
            f"{str(error.strerror).partition(' (')[0]}. Give another --port or --host."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener
