"""Runs the confined program that converts and draws files, and keeps it within its limits."""

import atexit
import importlib.util
import socket
import sys
import sysconfig
import threading
import time
import weakref
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from functions.execution.host.libreoffice import Installation
from functions.execution.protocol.channel import LARGEST_BODY, Channel
from functions.execution.protocol.conversion import (
    ConversionReply,
    ConversionRequest,
    conversion_replies,
)
from functions.execution.sandbox.backend import Program, SandboxBackend
from functions.execution.sandbox.processes import new_folder
from functions.loading.server_paths import without_absolute_paths
from ontology.errors import LimitExceeded, OntologyError

_IDLE_SECONDS = 10
_LIFE_SECONDS = 3600
_MEMORY_MB = 4096
_SCRIPT = Path(__file__).parents[1] / "worker" / "converter.py"
# Settings and data that LibreOffice and fontconfig open by name, with no link leading there.
_SETTINGS_PATHS = (
    "/etc/libreoffice",
    "/usr/share/libreoffice",
    "/var/lib/libreoffice",
    "/usr/share/liblangtag",
    "/etc/fonts",
    "/usr/share/fontconfig",
    "/var/cache/fontconfig",
)


class ProcessLost(Exception):
    """The program ended before it answered. The message says why, as a clause."""


class ConverterProcess:
    """One run of `worker/converter.py`. Without an installation, it takes only PDFs.

    A thread watches it from start to end, and kills it once it is late or has been idle too long.
    """

    def __init__(self, sandbox: SandboxBackend, office: Installation | None) -> None:
        self.has_office = office is not None
        self._deadline = time.monotonic() + _IDLE_SECONDS
        self._ending: Exception = ProcessLost("it gave no reason")
        self._socket, theirs = socket.socketpair()
        self._close_socket = weakref.finalize(self, self._socket.close)  # A script never closes.
        self._reader = self._socket.makefile("rb")
        self._channel = Channel(self._reader, self._socket.sendall, LARGEST_BODY)
        self._watcher = threading.Thread(
            target=self._run, args=(sandbox, office, theirs), name="ontofn-converter", daemon=True
        )
        self._watcher.start()
        _started.add(self)

    def ask(
        self, request: ConversionRequest, data: bytes, deadline: float
    ) -> tuple[ConversionReply, bytes]:
        """Return the reply to a request, and its body. Raise `ProcessLost` if none comes in time.

        `deadline` is a `time.monotonic()` value.
        """
        self._deadline = deadline
        try:
            self._channel.send(request, data)
            answer = self._channel.receive(conversion_replies)
        except (ValidationError, LimitExceeded):
            self.close()
            raise ProcessLost("the converter's reply is too large, or cannot be read") from None
        except (OSError, EOFError):
            self.close()
            raise self._ending from None
        except BaseException:  # After an interrupt, the next request would get this one's reply.
            self.close()
            raise
        self._deadline = time.monotonic() + _IDLE_SECONDS
        return answer

    def close(self) -> None:
        """End the program, and wait until it is gone and its folder is deleted."""
        self._deadline = 0
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        self._watcher.join()
        self._reader.close()
        self._close_socket()

    def _run(
        self, sandbox: SandboxBackend, office: Installation | None, connection: socket.socket
    ) -> None:
        """Run the program to its end, and record why it ended."""
        with connection:
            try:
                with new_folder() as folder:
                    program = _program(folder, office, sandbox)
                    done = sandbox.run_program(program, connection, self._check_deadline)
                last_line = done.output.strip().rpartition("\n")[2]
                reason = without_absolute_paths(last_line)[:300] or "the converter crashed"
                self._ending = ProcessLost(reason)
            except LimitExceeded:
                self._ending = ProcessLost("the converter passed a limit on disk, threads or time")
            except (ProcessLost, OntologyError) as error:
                self._ending = error
            except OSError as error:
                self._ending = ProcessLost(f"the converter could not start ({error.strerror})")

    def _check_deadline(self) -> None:
        if time.monotonic() > self._deadline:
            raise ProcessLost("the converter stopped answering")


_started: weakref.WeakSet[ConverterProcess] = weakref.WeakSet()


@atexit.register
def _close_all() -> None:
    """End a script's converters before Python deletes the folders that they write in."""
    for each in list(_started):
        each.close()


def _program(folder: str, office: Installation | None, sandbox: SandboxBackend) -> Program:
    """Return the command that runs the converter, with the paths that it may read."""
    spec = importlib.util.find_spec("pypdfium2")
    packages = str(Path(spec.origin or "").parents[1]) if spec else ""
    python = Path(sys.executable).resolve()
    command = [str(python), "-I", "-S", str(_SCRIPT), packages]
    readable = [
        python,
        Path(sys.base_prefix, "lib"),
        sysconfig.get_path("stdlib"),
        packages,
        _SCRIPT,
    ]
    if office:
        command.append(str(office.library))
        readable += [office.root, *office.link_targets(sandbox.private).granted, *_SETTINGS_PATHS]
    return Program(
        command,
        folder,
        [str(path) for path in readable],
        {"HOME": folder, "TMPDIR": folder, "LANG": "C.UTF-8", "MALLOC_ARENA_MAX": "2"},
        timeout_seconds=_LIFE_SECONDS,
        memory_mb=_MEMORY_MB,
    )
