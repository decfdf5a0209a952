"""The fork server's own process."""

import gc
import importlib
import mimetypes
import os
import shutil
import signal
import socket
import sys
import traceback
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import NoReturn

from functions.execution.forkserver.protocol import COMMAND, FORK, REPLY, Setup, setups
from functions.execution.sources import SourceImporter
from functions.execution.worker import work
from functions.loading.catalog import Catalog, current_catalog
from functions.loading.code import AGENT_TOOLS_MODULE, ProjectCode
from ontology.errors import OntologyError, SandboxError
from ontology.schema.registry import Registry
from ontology.slot import current_backend

_CHANNEL = 3


def main(control_descriptor: int, scratch: Path) -> NoReturn:
    control = socket.socket(fileno=control_descriptor)
    setup = setups.validate_json(sys.stdin.buffer.read())
    try:
        with ExitStack() as lasting:
            server = _Server(setup, scratch, lasting)
            gc.freeze()  # Or each worker's collector would touch, and so copy, every page.
            control.sendall(REPLY.pack(0))
            server.serve(control)
    except OntologyError as error:
        print(f"\0{error}", flush=True)
    os._exit(0)


class _Server:
    def __init__(self, setup: Setup, scratch: Path, lasting: ExitStack) -> None:
        self._setup = setup
        self._scratch = scratch
        self._lasting = lasting
        self._workers: set[int] = set()
        self._confine_worker: Callable[[Path], None] = lambda _folder: None
        for name in (*setup.libraries, "ontology_sdk", AGENT_TOOLS_MODULE):
            importlib.import_module(name)
        mimetypes.knownfiles.clear()  # A later init() would fail on reading them.
        current_backend.default = _no_data_yet
        if setup.confined:
            from functions.execution.linux.confinement import Confinement

            confinement = Confinement(setup.limits, setup.private)
            confinement.confine_server(scratch, self._load_project)
            self._confine_worker = confinement.confine_worker
        else:
            self._load_project()

    def serve(self, control: socket.socket) -> None:
        """Obey the host until it is gone."""
        try:
            while True:
                command, descriptors, _, _ = socket.recv_fds(control, COMMAND.size, 2)
                if not command:
                    break
                verb, text = COMMAND.unpack(command)
                if verb == FORK:
                    reply = self._fork(self._scratch / text.decode(), *descriptors)
                else:
                    reply = self._end(int(text))
                control.sendall(REPLY.pack(reply))
        except ConnectionError:
            pass
        for pid in list(self._workers):
            self._end(pid)
        shutil.rmtree(self._scratch, ignore_errors=True)

    def _load_project(self) -> None:
        sys.meta_path.insert(0, SourceImporter(self._setup.sources))
        code = ProjectCode(self._setup.code, Registry())
        try:
            functions = code.functions()
        except OntologyError as error:
            raise SandboxError(
                "The project loads in the host but not in the sandbox, where its modules have no "
                f"files, network or environment variables. {error}"
            ) from None
        offered = {name: functions[name] for name in self._setup.offered}
        self._catalog = Catalog(code.schema(), offered, self._setup.limits)
        self._lasting.enter_context(code.as_current(shared=True))
        self._lasting.enter_context(current_catalog.filled(self._catalog, shared=True))

    def _fork(self, folder: Path, channel: int, output: int) -> int:
        if (pid := os.fork()) == 0:
            self._become_worker(folder, channel, output)
        self._workers.add(pid)
        os.close(channel)
        os.close(output)
        return pid

    def _end(self, pid: int) -> int:
        """A worker is waited for only here, so until now its id cannot have been reused."""
        self._workers.remove(pid)
        os.kill(pid, signal.SIGKILL)
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])

    def _become_worker(self, folder: Path, channel: int, output: int) -> NoReturn:
        try:
            for source, target in ((output, 1), (output, 2), (channel, _CHANNEL)):
                os.dup2(source, target)
            os.closerange(_CHANNEL + 1, os.sysconf("SC_OPEN_MAX"))
            self._confine_worker(folder)
            work(self._catalog, socket.socket(fileno=_CHANNEL), folder)
            os._exit(0)
        except BaseException as error:
            os.write(2, "".join(traceback.format_exception_only(error)).encode(errors="replace"))
        finally:
            os._exit(1)


def _no_data_yet() -> NoReturn:
    raise SandboxError("Data cannot be read while a module is imported. Do that in a function.")
