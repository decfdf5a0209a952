"""Starts each worker as a new Python process, for the backends that do not fork."""

import socket
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile

from functions.execution.protocol.setup import Setup, setups
from functions.execution.sandbox import processes
from functions.execution.sandbox.probes import CANARY

# A shell that kills the worker when its input closes, which happens however the host dies.
# Only Linux can send a process a signal when its parent ends.
_KILL_WHEN_HOST_ENDS = ["/bin/sh", "-c", 'read -r _; kill -9 "$0"']


class SpawnedWorkers:
    """A `WorkerSource` that starts each worker as a new process, and needs no server."""

    is_running = False

    def __init__(self, setup: Setup) -> None:
        self._setup = setup

    def start(self) -> None:
        self.is_running = True

    def new_worker(self) -> "SpawnedWorker":
        return SpawnedWorker(self._setup)

    def engine_loader(self, code: bytes) -> None:
        """Return None: a new process inherits nothing, so each worker fetches the engine."""

    def stop(self) -> None:
        self.is_running = False


class SpawnedWorker:
    """The host's handle on one spawned `Worker`. Creating it waits until the worker is ready."""

    def __init__(self, setup: Setup) -> None:
        self._outside = processes.new_folder()
        self.folder = Path(self._outside.name, "work")
        self.folder.mkdir()
        Path(self._outside.name, CANARY).touch()
        self.connection, their_connection = socket.socketpair()
        self.output, their_output = socket.socketpair()
        self._children: list[subprocess.Popen[bytes]] = []
        self._lock = threading.Lock()
        with TemporaryFile() as log:
            try:
                with their_connection, their_output:
                    self._spawn(setup, [their_connection, their_output], log.fileno())
                self.connection.settimeout(processes.START_SECONDS)
                if not self.connection.recv(1):
                    raise ConnectionResetError
            except OSError:
                self.close()
                log.seek(0)
                raise processes.failure_to_start(log.read()) from None
        self._idle_memory = self._resident() if setup.confined else None

    def memory(self) -> int:
        """Return the bytes gained since the worker was idle, or 0 if it is unconfined."""
        return 0 if self._idle_memory is None else self._resident() - self._idle_memory

    def end(self) -> int | None:
        with self._lock:
            # Kill the watching shell first, so that it cannot kill a reused process id.
            for child in reversed(self._children):
                child.kill()
                with child:  # Closes its input, and waits.
                    pass
            return self._children[0].returncode if self._children else None

    def close(self) -> None:
        self.end()
        self.connection.close()
        self.output.close()
        processes.remove(self._outside)

    def _spawn(self, setup: Setup, sockets: list[socket.socket], log: int) -> None:
        """Start the worker's process, and send it its sockets and the setup on standard input."""
        process = subprocess.Popen(
            processes.python_command("functions.execution.worker.spawned", setup.private),
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
            pass_fds=[] if sys.platform == "win32" else [each.fileno() for each in sockets],
            cwd=self.folder,
            env=processes.ENVIRONMENT,
            start_new_session=True,
        )
        self.pid = process.pid
        self._children.append(process)
        if sys.platform == "win32":
            words = [each.share(self.pid).hex() for each in sockets]
        else:
            words = [str(each.fileno()) for each in sockets]
            killer = [*_KILL_WHEN_HOST_ENDS, str(self.pid)]
            self._children.append(
                subprocess.Popen(killer, stdin=subprocess.PIPE, start_new_session=True, env={})
            )
        given = process.stdin
        process.stdin = None  # The pipe is closed below, so `end` must not close it.
        assert given
        with given:
            given.write(" ".join(words).encode() + b"\n" + setups.dump_json(setup))

    def _resident(self) -> int:
        import psutil

        with suppress(psutil.Error):
            return int(psutil.Process(self.pid).memory_info().rss)
        return 0
