"""Starts a fork server, and has it fork and kill workers."""

import socket
import subprocess
import tempfile
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from functions.execution.protocol.fork_commands import COMMAND, END, FORK, LOAD_ENGINE, REPLY
from functions.execution.protocol.setup import Setup, setups
from functions.execution.sandbox import processes

_REPLY_SECONDS = 30
_ENGINE_FILE = "engine"


class ForkedWorkers:
    """A `WorkerSource` that forks each worker from a server which has the project loaded."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._server: ServerProcess | None = None

    @property
    def is_running(self) -> bool:
        return self._server is not None and self._server.alive

    def start(self) -> None:
        self._server = ServerProcess(self._setup)

    def new_worker(self) -> "ForkedWorker":
        if self._server is None:
            raise ConnectionResetError
        return ForkedWorker(self._server)

    def engine_loader(self, code: bytes) -> Callable[[], None] | None:
        if self._server is None or self._server.was_given_engine:
            return None
        self._server.was_given_engine = True
        return partial(self._server.load_engine, code)

    def stop(self) -> None:
        if self._server is not None:
            self._server.close()
            self._server = None


class ServerProcess:
    """The host's handle on a running fork server. Creating it waits until the server is ready."""

    def __init__(self, setup: Setup) -> None:
        self.scratch = processes.new_folder()
        self.was_given_engine = False
        self._lock = threading.Lock()
        self._control, theirs = socket.socketpair()
        with theirs, tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as log:
            given.write(b"%d\n%s" % (theirs.fileno(), setups.dump_json(setup)))
            given.seek(0)
            self._process = subprocess.Popen(
                processes.python_command("functions.execution.worker.fork_server", setup.private),
                stdin=given,
                stdout=log,
                stderr=log,
                pass_fds=[theirs.fileno()],
                cwd=self.scratch.name,
                env=processes.ENVIRONMENT,
                start_new_session=True,
            )
            theirs.close()
            try:
                self._reply(processes.START_SECONDS)
            except OSError:
                self.close()
                log.seek(0)
                raise processes.failure_to_start(log.read()) from None
            except BaseException:
                self.close()
                raise

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def command(self, verb: bytes, text: str, descriptors: Sequence[int] = ()) -> int:
        """Send a command, and return the server's reply. Raise `OSError` if the server is gone."""
        with self._lock:
            try:
                socket.send_fds(self._control, [COMMAND.pack(verb, text.encode())], descriptors)
                return self._reply(_REPLY_SECONDS)
            except BaseException:
                self._kill()  # A reply that came late would be taken for the next command's.
                raise

    def load_engine(self, code: bytes) -> None:
        """Have the server load the engine's machine code. If that fails, workers go on fetching it.

        The file is in the server's own folder, which its workers can neither read nor write.
        """
        with suppress(OSError):
            Path(self.scratch.name, _ENGINE_FILE).write_bytes(code)
            self.command(LOAD_ENGINE, _ENGINE_FILE)

    def close(self) -> None:
        """Kill the server, and delete its folder and its workers' folders."""
        self._kill()
        self._control.close()
        processes.remove(self.scratch)

    def _reply(self, seconds: float) -> int:
        self._control.settimeout(seconds)
        if not (reply := self._control.recv(REPLY.size)):
            raise ConnectionResetError
        return int(REPLY.unpack(reply)[0])

    def _kill(self) -> None:
        self._process.kill()
        self._process.wait()


class ForkedWorker:
    """The host's handle on one `Worker` that a fork server started."""

    def __init__(self, server: ServerProcess) -> None:
        self._server = server
        self._folder = processes.new_folder(server.scratch.name)
        self.folder = Path(self._folder.name)
        self._lock = threading.Lock()
        self._is_running = False
        self.connection, their_connection = socket.socketpair()
        self.output, their_output = socket.socketpair()
        with their_connection, their_output:
            try:
                descriptors = [their_connection.fileno(), their_output.fileno()]
                self.pid = server.command(FORK, self.folder.name, descriptors)
                self._is_running = True
            except BaseException:
                self.close()
                raise

    def memory(self) -> int:
        """Return 0, because the kernel limits a forked worker's memory."""
        return 0

    def end(self) -> int | None:
        with self._lock, suppress(OSError):
            if self._is_running:
                self._is_running = False
                return self._server.command(END, str(self.pid))
        return None

    def close(self) -> None:
        self.end()
        self.connection.close()
        self.output.close()
        processes.remove(self._folder)
