"""A real `ontofn serve`, on loopback."""

import re
import subprocess
import threading
import time
from contextlib import contextmanager
from functools import cache

import httpx

from helpers import ONTOFN, command

API = "/api/v2/ontologies/ontofn"
OWN = "/api/ontofn/v1"
_ONE_COMMAND = threading.Lock()  # Each takes over standard output.


class Server:
    def __init__(self, folder, process, log):
        self.folder, self.process, self.log = folder, process, log
        self.token, self.http = cache(self.new_token), cache(self._http)
        self.url = self.wait_for(r"at (http://\S+)")[1]

    def new_token(self, user=None):
        with _ONE_COMMAND:
            return command("-C", self.folder, "token", *[user] * bool(user)).stdout.strip()

    def wait_for(self, pattern):
        deadline = time.monotonic() + 60
        while not (found := re.search(pattern, self.log.read_text())):
            assert self.process.poll() is None, self.log.read_text()
            assert time.monotonic() < deadline, self.log.read_text()
            time.sleep(0.05)
        return found

    def _http(self, user=None):
        headers = {"Authorization": f"Bearer {self.token(user)}"}
        return httpx.Client(base_url=self.url, headers=headers, timeout=120, trust_env=False)


@contextmanager
def served(folder, *options, name="server"):
    log = folder / f"{name}.log"
    arguments = [ONTOFN, "-C", folder, "serve", "--port", "0", *map(str, options)]
    with log.open("w") as file, subprocess.Popen(arguments, stdout=file, stderr=file) as process:
        try:
            yield Server(folder, process, log)
        finally:
            process.terminate()
