"""Starts sandboxes and `ontofn` commands by forking a Python that has already done their imports.

Imports are most of what such a process costs: over a second each time, hundreds of times in a run.
Everything after the imports is real. The forked process has its own arguments, folder, environment
and descriptors, and a sandbox confines and probes itself as usual.

`parent.py` is the process that imports and forks. `proxy.py` is the small program that a test
starts in place of the real one. This works on Linux; elsewhere every process starts afresh.
"""

import atexit
import os
import shlex
import socket
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

from functions.execution.sandbox import processes

_HERE = Path(__file__).parent
_FORK_SERVER = "functions.execution.worker.fork_server"
_fresh_command = processes.python_command

_SANDBOX_IMPORTS = f"""
import importlib, PIL.Image, {_FORK_SERVER}
import functions.execution.sandbox.linux.confinement, sqlalchemy.dialects.sqlite
from functions.execution.invocation.libraries import LIBRARIES
for name in LIBRARIES:
    importlib.import_module(name)
PIL.Image.init()
"""
_COMMAND_IMPORTS = """
import functions.cli, functions.project, functions.serve.server, functions.serve.mcp.stdio
import functions.cli.printing, functions.execution.host.backends
import alembic.autogenerate, psycopg, sys
sys.path.append({support!r})
import preloading
sys.path.pop()
from functions.execution.sandbox import processes
processes.python_command = lambda *arguments: preloading.sandbox_command(*arguments, proxy={proxy})
"""
_ONTOFN = "from functions.cli import main; main(prog_name='ontofn')"


def sandbox_command(module, private=(), *, proxy=None):
    """Return what `processes.python_command` does, but with a fork server started by a proxy."""
    command = _fresh_command(module, private)
    if module != _FORK_SERVER or sys.platform != "linux":
        return command
    return [*(proxy or _sandbox_proxy()), *command[command.index("-c") + 1 :]]


@cache
def preloaded_ontofn():
    """Return the path of a program that behaves as `ontofn`, and is alone in its folder.

    The process that does the work is not the caller's child. So use the real program in a test
    that looks at process ids, or that sets resource limits or a user for the command.
    """
    if sys.platform != "linux":
        return str(Path(sys.executable).with_name("ontofn"))
    folder, proxy = _command_parent()
    program = folder / "bin/ontofn"
    program.parent.mkdir()
    program.write_text(f'#!/bin/sh\nexec {shlex.join([*proxy, _ONTOFN])} "$@"\n')
    program.chmod(0o700)
    return str(program)


def preloaded_python(code):
    """Return a command like `python -c CODE`, for a Python that has already imported ontofn."""
    if sys.platform != "linux":
        return [sys.executable, "-c", code]
    _, proxy = _command_parent()
    return [*proxy, f"import sys; sys.path.insert(0, ''); exec({code!r})"]


@cache
def _command_parent():
    """Start the parent of commands and scripts, whose sandboxes are preloaded too."""
    imports = _COMMAND_IMPORTS.format(support=str(_HERE.parent), proxy=_sandbox_proxy())
    return _start_parent([sys.executable, "-I"], imports, os.environ)


@cache
def _sandbox_proxy():
    """Start the parent of fork servers, with the flags and environment of a real one."""
    command = _fresh_command(_FORK_SERVER)
    interpreter = command[: command.index("-c")]
    _, proxy = _start_parent(interpreter, _SANDBOX_IMPORTS, processes.ENVIRONMENT)
    return proxy


def _start_parent(interpreter, imports, environment):
    """Start a parent that lasts as long as this process. Return its folder and proxy command."""
    folder = Path(tempfile.mkdtemp(prefix="ontofn-preloaded-"))
    address = str(folder / "socket")
    # Listening begins here, so that a proxy can connect while the parent is still importing.
    with socket.create_server(address, family=socket.AF_UNIX) as listener:
        parent = subprocess.Popen(
            [*interpreter, _HERE / "parent.py", str(listener.fileno()), imports],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,  # Children inherit its stream object, which must not seek.
            pass_fds=[listener.fileno()],
            cwd=folder,
            env=environment,
            start_new_session=True,
        )
    atexit.register(_stop, parent)
    return folder, [sys.executable, "-I", "-S", str(_HERE / "proxy.py"), address]


def _stop(parent):
    parent.stdin.close()
    parent.wait()
    parent.stdout.close()
