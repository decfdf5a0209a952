"""Ports on loopback, and a relay that fails on demand."""

import select
import socket
import socketserver
import threading
import time
from contextlib import ExitStack, contextmanager, suppress


def free_ports(count):
    with ExitStack() as held:
        probes = [held.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in probes]


def eventually(attempt, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := attempt()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


class Relay(socketserver.ThreadingTCPServer):
    """Asks `fate(request)` about each: "drop" it, pass it on and go "deaf", or None."""

    daemon_threads = True

    def __init__(self, port):
        super().__init__(("127.0.0.1", 0), None)
        self.port, self.target, self.fate = self.server_address[1], port, lambda request: None

    def finish_request(self, client, _address):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.target)) as server:
            for each in (client, server):
                each.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            while data := (ready := select.select([client, server], [], [])[0][0]).recv(2**16):
                if (fate := self.fate(data) if ready is client else None) == "drop":
                    return
                (server if ready is client else client).sendall(data)
                if fate == "deaf":
                    server.recv(1)
                    return


@contextmanager
def relay_to(port):
    with Relay(port) as relay:
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        try:
            yield relay
        finally:
            relay.shutdown()
