"""Has `parent.py` run some code as `python -c` would, and stands in for that process until it ends.

Usage: python proxy.py SOCKET CODE [ARGUMENT ...]

The signals that ask a process to stop are passed on. Killing the proxy kills the process too.
"""

import json
import os
import signal
import socket
import sys


def is_open(descriptor):
    try:
        os.fstat(descriptor)
    except OSError:
        return False
    return True


def main():
    listed = [int(name) for name in os.listdir("/proc/self/fd")]
    descriptors = [each for each in listed if is_open(each)]  # Listing them opened one more.
    request = {
        "arguments": sys.argv[2:],
        "descriptors": descriptors,
        "environment": dict(os.environ),
        "folder": os.getcwd(),
    }
    body = json.dumps(request).encode()
    connection = socket.socket(socket.AF_UNIX)
    connection.connect(sys.argv[1])
    socket.send_fds(connection, [len(body).to_bytes(8)], descriptors)
    connection.sendall(body)
    for descriptor in descriptors:
        if descriptor != sys.stderr.fileno():
            os.close(descriptor)  # Its other end must see when the real process closes it.

    for number in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda number, _frame: connection.send(bytes([number])))
    reply = connection.recv(2)
    if not reply:
        sys.exit("The preloaded parent ended without running the code.")
    status = int.from_bytes(reply, signed=True)
    os._exit(status if status >= 0 else 128 - status)  # As a shell reports a signal.


if __name__ == "__main__":
    main()
