"""Ports on loopback, and a relay that fails on demand."""

import select
import socket
import socketserver
import threading
import time
from contextlib import ExitStack, contextmanager, suppress


def free_ports(count):
    """Return that many different ports on loopback that are free now."""
    with ExitStack() as held:
        probes = [held.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in probes]


def eventually(attempt, seconds=120):
    """Call `attempt` until its result is true, and return that result."""
    deadline = time.monotonic() + seconds
    while not (result := attempt()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


class Relay(socketserver.ThreadingTCPServer):
    """Passes TCP traffic on to the `target` port, and asks `fate(request)` about each request.

    The answer "drop" closes the connection with the request unsent. "deaf" sends the request, and
    closes the connection in place of the reply. None lets both through.
    """

    daemon_threads = True

    def __init__(self, port):
        super().__init__(("127.0.0.1", 0), None)
        self.port = self.server_address[1]
        self.target = port
        self.fate = lambda request: None

    def finish_request(self, client, _address):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.target)) as server:
            for each in (client, server):
                each.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            while True:
                sender = select.select([client, server], [], [])[0][0]
                data = sender.recv(2**16)
                if not data:
                    return
                if sender is server:
                    client.sendall(data)
                    continue
                fate = self.fate(data)
                if fate == "drop":
                    return
                server.sendall(data)
                if fate == "deaf":
                    server.recv(1)
                    return


@contextmanager
def relay_to(port):
    """Run a `Relay` to a port on loopback."""
    with Relay(port) as relay:
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        try:
            yield relay
        finally:
            relay.shutdown()
