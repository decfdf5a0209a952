"""The host's handles on a fork server and on its workers."""

import os
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from functions.execution.forkserver.protocol import COMMAND, END, FORK, REPLY, Setup, setups
from ontology.errors import SandboxError

_START_SECONDS = 120
_REPLY_SECONDS = 30
_ENVIRONMENT = {
    "LANG": "C.UTF-8",
    "TZ": "UTC",  # A naive datetime is stored as UTC, so datetime.now() has to be in UTC.
    "MALLOC_ARENA_MAX": "1",  # Each further arena would take 64 MB of the memory limit.
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
}
_BOOTSTRAP = """\
import pathlib, sys
control, scratch, *paths = sys.argv[1:]
sys.path += [path for path in paths if path not in sys.path]
from functions.execution.forkserver.server import main
main(int(control), pathlib.Path(scratch))
"""


class ServerProcess:
    def __init__(self, setup: Setup) -> None:
        self.scratch = tempfile.TemporaryDirectory(prefix="ontofn-", ignore_cleanup_errors=True)
        self._turn = threading.Lock()
        self._control, theirs = socket.socketpair()
        paths = [path for path in sys.path if path and Path(path) not in setup.private]
        arguments = [str(theirs.fileno()), self.scratch.name, *paths]
        with theirs, tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as log:
            given.write(setups.dump_json(setup))
            given.seek(0)
            self._process = subprocess.Popen(
                [sys.executable, "-I", "-u", "-X", "utf8", "-c", _BOOTSTRAP, *arguments],
                stdin=given,
                stdout=log,
                stderr=log,
                pass_fds=[theirs.fileno()],
                cwd=self.scratch.name,
                env=_ENVIRONMENT,
                start_new_session=True,
            )
            theirs.close()
            try:
                self._reply(_START_SECONDS)
            except OSError:
                self.close()
                log.seek(0)
                raise _failure_to_start(log.read().decode(errors="replace")) from None
            except BaseException:
                self.close()
                raise

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def command(self, verb: bytes, text: str, descriptors: Sequence[int] = ()) -> int:
        """Raises OSError if the server is gone."""
        with self._turn:
            try:
                socket.send_fds(self._control, [COMMAND.pack(verb, text.encode())], descriptors)
                return self._reply(_REPLY_SECONDS)
            except BaseException:
                self._kill()  # A reply that came late would be taken for the next command's.
                raise

    def close(self) -> None:
        self._kill()
        self._control.close()
        self.scratch.cleanup()

    def _reply(self, seconds: float) -> int:
        self._control.settimeout(seconds)
        if not (reply := self._control.recv(REPLY.size)):
            raise ConnectionResetError
        return int(REPLY.unpack(reply)[0])

    def _kill(self) -> None:
        self._process.kill()
        self._process.wait()


class ForkedWorker:
    def __init__(self, server: ServerProcess) -> None:
        self.server = server
        self._folder = tempfile.TemporaryDirectory(
            dir=server.scratch.name, ignore_cleanup_errors=True
        )
        self._pid: int | None = None
        self.connection, theirs = socket.socketpair()
        self.output, their_output = os.pipe()
        try:
            name = Path(self._folder.name).name
            self._pid = server.command(FORK, name, [theirs.fileno(), their_output])
        except BaseException:
            self.close()
            raise
        finally:
            theirs.close()
            os.close(their_output)

    def end(self) -> int | None:
        pid, self._pid = self._pid, None
        with suppress(OSError):
            return None if pid is None else self.server.command(END, str(pid))
        return None

    def close(self) -> None:
        self.end()
        self.connection.close()
        os.close(self.output)
        with suppress(RecursionError):  # The code chose how deep its folders go.
            self._folder.cleanup()


def _failure_to_start(log: str) -> SandboxError:
    printed, _, explanation = log.partition("\0")
    last_line = printed.strip().rpartition("\n")[2] or "it ended or hung without a word"
    return SandboxError(explanation.strip() or f"The sandbox failed to start: {last_line}")
