"""Times the REST server against bare FastAPI, and checks it under fifty concurrent clients."""

import itertools
import json
import os
import random
import socket
import statistics
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection

from benchmarks.harness import medians, project_with
from helpers import ONTOFN
from serving import API, served

ROWS = 20_000
CONNECTIONS = 4


class Client:
    """A minimal HTTP client on one connection.

    It shares the cores with the server, so it uses `http.client`, which costs a tenth of httpx's
    CPU.
    """

    def __init__(self, url, token=""):
        self._connection = HTTPConnection(url.removeprefix("http://"), timeout=120)
        self._headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        self.close = self._connection.close

    def request(self, path, parameters=None):
        """POST `parameters` to `path`, or GET it if there are none. Return the status code."""
        body = json.dumps({"parameters": parameters}).encode() if parameters else None
        self._connection.request("POST" if body else "GET", path, body, self._headers)
        response = self._connection.getresponse()
        response.read()
        return response.status


def throughput(database, rounds):
    """Yield the seconds per request for ontofn and the peer.

    The target ratio of 1.43 in time is 0.7 times the peer's throughput.
    """
    with (
        project_with(ROWS, database) as (project, engine),
        served(project.folder, program=ONTOFN) as ours,
        _peer_server(engine) as peer,
    ):
        jobs = {
            ("get an object", 1.43, 200): (f"{API}/objects/Item/7", "/items/7"),
            ("a page of 1,000", 1.0, 15): (f"{API}/objects/Item?pageSize=1000", "/items"),
        }
        for (job, target, count), (our_path, peer_path) in jobs.items():
            contenders = (
                _requester(ours.url, ours.token(), our_path, count),
                _requester(peer, "", peer_path, count),
            )
            times = (each / count / CONNECTIONS for each in medians(contenders, rounds))
            yield job, "FastAPI and ORM", target, *times


def crowd(name, database, clients=50, seconds=60):
    """Run many clients on the same 100 objects, and print their statuses and any lost edits.

    Each client makes four reads for each action.
    """
    with (
        project_with(100, database) as (project, _),
        served(project.folder, program=ONTOFN) as server,
    ):
        token = server.token()
        read = _timed_read_beside_a_slow_call(server.url, token)
        print(f"\n{name}: a read takes {read * 1000:.1f} ms beside a slow function")
        before = project.call("iterate")
        end = time.monotonic() + seconds
        with ThreadPoolExecutor(clients) as threads:
            runs = [
                threads.submit(_read_and_act, server.url, token, end, n) for n in range(clients)
            ]
        seen = sum((each.result() for each in runs), Counter())
        lost = seen["action", 200] - (project.call("iterate") - before)
        print(f"{clients} clients: {dict(seen)}, {lost} edits lost")


def _read_and_act(url, token, end, seed):
    """Send reads and actions until the time `end`. Return their counts by kind and status."""
    seen = Counter()
    keys = random.Random(seed)
    with closing(Client(url, token)) as client:
        for number in itertools.takewhile(lambda _: time.monotonic() < end, itertools.count()):
            key = keys.randrange(100)
            if number % 5:
                seen["read", client.request(f"{API}/objects/Item/{key}")] += 1
            else:
                seen["action", client.request(f"{API}/actions/bump/apply", {"item": key})] += 1
    return seen


def _timed_read_beside_a_slow_call(url, token):
    """Return the median seconds for a read while a function keeps one core busy."""
    with (
        closing(Client(url, token)) as caller,
        closing(Client(url, token)) as reader,
        ThreadPoolExecutor() as threads,
    ):
        spin = {"code": "import time\nend = time.time() + 3\nwhile time.time() < end: pass"}
        call = threads.submit(caller.request, f"{API}/queries/executeCode/execute", spin)
        times = []
        while not call.done():
            start = time.perf_counter()
            assert reader.request(f"{API}/objects/Item/7") == 200
            times.append(time.perf_counter() - start)
        assert call.result() == 200
    return statistics.median(times)


def _requester(url, token, path, count):
    """Return a function that GETs `path` `count` times on each of several connections at once."""

    def on_one_connection(_):
        with closing(Client(url, token)) as client:
            assert all(client.request(path) == 200 for _ in range(count))

    def contender():
        with ThreadPoolExecutor(CONNECTIONS) as threads:
            return len(list(threads.map(on_one_connection, range(CONNECTIONS))))

    return contender


@contextmanager
def _peer_server(engine):
    """Run the peer's FastAPI server on the same database, and yield its URL."""
    environment = os.environ | {"DATABASE": engine.url.render_as_string(hide_password=False)}
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        command = [sys.executable, "-m", "uvicorn", "benchmarks.peer_server:app"]
        command += ["--fd", str(listener.fileno()), "--log-level", "warning"]
        with subprocess.Popen(command, env=environment, pass_fds=[listener.fileno()]) as process:
            try:
                yield f"http://127.0.0.1:{listener.getsockname()[1]}"
            finally:
                process.terminate()
