"""Does some imports once, and then forks a child to run the code that each proxy sends.

Usage: python parent.py LISTENING_DESCRIPTOR IMPORTS

It runs in a temporary folder. When its input ends, it removes that folder and exits.
"""

import ctypes
import fcntl
import gc
import json
import os
import select
import shutil
import signal
import socket
import sys
import threading
from contextlib import suppress
from pathlib import Path
from types import ModuleType


def main():
    listener = socket.socket(fileno=int(sys.argv[1]))
    gc.disable()
    exec(sys.argv[2], {})
    never_free_the_imports()
    gc.freeze()  # Otherwise each child's collector would touch, and so copy, every page.
    gc.enable()

    connection = fork_for_each_proxy(listener)
    request, descriptors = receive_request(connection)
    child = os.fork()
    if child:
        for descriptor in descriptors:
            os.close(descriptor)
        supervise(child, connection)
        os._exit(0)
    connection.close()
    run(request, descriptors)


def never_free_the_imports():
    """Spare each child from freeing every imported object as it exits, which copies their pages."""
    contents = [dict(vars(module)) for module in list(sys.modules.values())]
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(contents))


def fork_for_each_proxy(listener):
    """Return a proxy's connection, in a new process. The calling process never returns."""
    while listener in select.select([listener, sys.stdin], [], [])[0]:
        connection, _ = listener.accept()
        if os.fork() == 0:
            listener.close()
            return connection
        connection.close()
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
    shutil.rmtree(Path.cwd())
    os._exit(0)


def receive_request(connection):
    """Return the proxy's request, and copies of its open descriptors."""
    size, descriptors, _, _ = socket.recv_fds(connection, 8, 64)
    request = connection.recv(int.from_bytes(size), socket.MSG_WAITALL)
    return json.loads(request), descriptors


def supervise(child, connection):
    """Pass the proxy's signals to the child, and the child's exit status to the proxy."""
    threading.Thread(target=pass_signals, args=(child, connection), daemon=True).start()
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    with suppress(OSError):
        connection.sendall(status.to_bytes(2, signed=True))


def pass_signals(child, connection):
    with suppress(OSError):
        while number := connection.recv(1):
            os.kill(child, number[0])
        os.kill(child, signal.SIGKILL)  # The proxy was killed.


def run(request, descriptors):
    """Take on the proxy's descriptors, folder and environment, and run its code as `-c` would."""
    numbers = request["descriptors"]
    # They are first moved out of the way, since one may have arrived under another's number.
    moved = [fcntl.fcntl(each, fcntl.F_DUPFD, max(numbers) + 1) for each in descriptors]
    for descriptor in descriptors:
        os.close(descriptor)
    for descriptor, number in zip(moved, numbers, strict=True):
        os.dup2(descriptor, number)
        os.close(descriptor)
    os.setsid()
    os.chdir(request["folder"])
    os.environ.clear()
    os.environ.update(request["environment"])
    code, *arguments = request["arguments"]
    sys.argv = ["-c", *arguments]
    script = sys.modules["__main__"] = ModuleType("__main__")
    exec(code, vars(script))


if __name__ == "__main__":
    main()
