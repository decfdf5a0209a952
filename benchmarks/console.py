"""Times a list page of the console, for a type with few objects and one with many."""

import re
from contextlib import ExitStack

import httpx

from benchmarks.harness import medians, project_with
from helpers import ONTOFN
from serving import served

SIZES = (1000, 1_000_000)


def list_page(new_database, rounds):
    """Yield the milliseconds that the first and the second page take at each size."""
    with ExitStack() as stack:
        clients = [_signed_in(stack, size, new_database()) for size in SIZES]
        first = "/objects/Item"
        second = re.search(r'rel="next" href="([^"]+)', clients[0].get(first).text)[1]
        for name, path in (("first page, ms", first), ("second page, ms", second)):
            contenders = [lambda c=c, p=path: c.get(p).text.count("<tr>") for c in clients]
            yield name, *(each * 1000 for each in medians(contenders, rounds * 3))


def _signed_in(stack, size, database):
    """Serve a project of `size` objects, and return an HTTP client signed in to its console."""
    project, _ = stack.enter_context(project_with(size, database))
    server = stack.enter_context(served(project.folder, program=ONTOFN))
    client = stack.enter_context(httpx.Client(base_url=server.url, trust_env=False))
    client.get(server.wait_for(r"console: (\S+)")[1])
    return client
