"""A real `ontofn serve`, on loopback."""

import re
import subprocess
import threading
import time
from contextlib import contextmanager
from functools import cache

import httpx

from helpers import command
from preloading import preloaded_ontofn

API = "/api/v2/ontologies/ontofn"
OWN = "/api/ontofn/v1"
_COMMAND_LOCK = threading.Lock()  # A command in this process takes over standard output.


class Server:
    """A running server. `token(user)` and `http(user)` are made once for each user."""

    def __init__(self, folder, process, log):
        self.folder = folder
        self.process = process
        self.log = log
        self.token = cache(self.new_token)
        self.http = cache(self._new_client)
        self.url = self.wait_for(r"at (http://\S+)")[1]

    def new_token(self, user=None):
        """Return a new token for a user, or for the owner."""
        arguments = ["token", user] if user else ["token"]
        with _COMMAND_LOCK:
            return command("-C", self.folder, *arguments).stdout.strip()

    def wait_for(self, pattern):
        """Wait until the server's log matches a regular expression, and return the match."""
        deadline = time.monotonic() + 60
        while not (found := re.search(pattern, self.log.read_text())):
            assert self.process.poll() is None, self.log.read_text()
            assert time.monotonic() < deadline, self.log.read_text()
            time.sleep(0.05)
        return found

    def _new_client(self, user=None):
        headers = {"Authorization": f"Bearer {self.token(user)}"}
        return httpx.Client(base_url=self.url, headers=headers, timeout=120, trust_env=False)


@contextmanager
def served(folder, *options, name="server", program=None):
    """Serve a project on a free port, and yield the `Server`. Its log is `NAME.log` in the folder.

    The server is forked with its imports done, unless `program` is the path of a real `ontofn`.
    """
    log = folder / f"{name}.log"
    arguments = [program or preloaded_ontofn(), "-C", folder, "serve", "--port", "0"]
    arguments += map(str, options)
    with log.open("w") as file, subprocess.Popen(arguments, stdout=file, stderr=file) as process:
        try:
            yield Server(folder, process, log)
        finally:
            process.terminate()
