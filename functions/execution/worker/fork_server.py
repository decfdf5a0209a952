"""The fork server: a process that loads the project once, and forks a worker for each job."""

import gc
import io
import os
import shutil
import signal
import socket
import sys
import traceback
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NoReturn

from functions.execution.protocol.fork_commands import COMMAND, FORK, LOAD_ENGINE, REPLY
from functions.execution.protocol.setup import Setup, setups
from functions.execution.sandbox.probes import CANARY, check_enforced
from functions.execution.sandbox.processes import release_free_memory, report_failure
from functions.execution.worker.jobs import prepare_process, serve_jobs
from functions.execution.worker.startup import import_libraries, load_project, readable_paths
from functions.execution.worker.warm_up import WarmUp, load_engine
from ontology.errors import OntologyError

_CHANNEL = 3  # The descriptor of a worker's connection to the host.


def main() -> NoReturn:
    """Read the setup from standard input, load the project, and serve the host's commands.

    The working directory is the server's scratch folder, which holds its workers' folders.
    """
    control = socket.socket(fileno=int(sys.stdin.buffer.readline()))
    setup = setups.validate_json(sys.stdin.buffer.read())
    try:
        with ExitStack() as resources:
            server = _Server(setup, Path.cwd(), resources)
            _compact_memory()
            control.sendall(REPLY.pack(0))
            server.serve(control)
    except OntologyError as error:
        report_failure(error)
    os._exit(0)


def _compact_memory() -> None:
    """Collect garbage and tidy the heap now, so that no worker copies many pages to do so."""
    gc.collect()
    gc.freeze()
    release_free_memory()
    for _ in range(10):  # A large request has glibc sort up to 10,000 of its freed blocks.
        bytearray(100_000)


class _Server:
    """Confines itself, loads the project, and then forks and kills workers on command."""

    def __init__(self, setup: Setup, scratch: Path, resources: ExitStack) -> None:
        self._scratch = scratch
        self._workers: set[int] = set()
        self._confine_worker: Callable[[Path], None] = lambda _folder: None
        self._measure: Callable[[], None] = lambda: None
        import_libraries(setup)
        if not setup.confined:
            self._load(setup, resources)
            return
        from functions.execution.sandbox.linux.confinement import Confinement

        confinement = Confinement(
            readable_paths(setup), setup.limits.memory_mb, setup.limits.uploads_mb
        )
        self._confine_worker = confinement.confine_worker
        self._measure = confinement.measure_server
        with confinement.confining_server(scratch):
            self._load(setup, resources)
        self._probe()

    def serve(self, control: socket.socket) -> None:
        """Carry out the host's commands until it disconnects, and then kill every worker."""
        try:
            while True:
                command, descriptors, _, _ = socket.recv_fds(control, COMMAND.size, 2)
                if not command:
                    break
                verb, text = COMMAND.unpack(command)
                if verb == FORK:
                    reply = self._fork(self._scratch / text.decode(), *descriptors)
                elif verb == LOAD_ENGINE:
                    reply = self._load_engine(self._scratch / text.decode())
                else:
                    reply = self._end(int(text))
                control.sendall(REPLY.pack(reply))
        except ConnectionError:
            pass
        for pid in list(self._workers):
            self._end(pid)
        shutil.rmtree(self._scratch, ignore_errors=True)

    def _load(self, setup: Setup, resources: ExitStack) -> None:
        self._catalog = load_project(setup, resources)
        self._warm_up = WarmUp(self._catalog)

    def _load_engine(self, code: Path) -> int:
        """Load the calculation engine, for the workers that are forked from now on."""
        with suppress(Exception):  # Each worker then tries for itself, and reports what fails.
            load_engine(code)
        _compact_memory()
        self._measure()
        return 0

    def _probe(self) -> None:
        """Fork a worker that only tries each guard, and exit if any guard does not hold."""
        (self._scratch / CANARY).write_bytes(b"")
        folder = self._scratch / "probe"
        folder.mkdir()
        if (pid := os.fork()) == 0:
            try:
                self._confine_worker(folder)
                os.chdir(folder)
                check_enforced(self._scratch)
                os._exit(0)
            except Exception as error:
                report_failure(error)
            finally:
                os._exit(1)
        if os.waitpid(pid, 0)[1]:
            os._exit(1)

    def _fork(self, folder: Path, channel: int, output: int) -> int:
        """Start a worker with these two descriptors, and return its process id."""
        if (pid := os.fork()) == 0:
            self._become_worker(folder, channel, output)
        self._workers.add(pid)
        os.close(channel)
        os.close(output)
        return pid

    def _end(self, pid: int) -> int:
        """Kill a worker, and return its exit code.

        Workers are waited for only here, so the process id cannot have been reused.
        """
        self._workers.remove(pid)
        os.kill(pid, signal.SIGKILL)
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])

    def _become_worker(self, folder: Path, channel: int, output: int) -> NoReturn:
        """In a new child, close the server's descriptors, confine the process, and take jobs."""
        try:
            for source, target in ((output, 1), (output, 2), (channel, _CHANNEL)):
                os.dup2(source, target)
            os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
            os.closerange(_CHANNEL + 1, os.sysconf("SC_OPEN_MAX"))
            self._confine_worker(folder)
            connection = socket.socket(fileno=_CHANNEL)
            prepare_process(folder, io.FileIO(1, "w", closefd=False))
            self._warm_up.run_unless_job_waits(connection)
            serve_jobs(self._catalog, connection, folder)
            os._exit(0)
        except BaseException as error:
            os.write(2, "".join(traceback.format_exception_only(error)).encode(errors="replace"))
        finally:
            os._exit(1)
