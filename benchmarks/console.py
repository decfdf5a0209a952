"""Times pages of the console at two sizes: a list of objects, and a proposal's first page."""

import re
import time
from contextlib import ExitStack
from functools import partial

import httpx

from benchmarks.harness import medians, project_with
from firms import Firm
from helpers import ONTOFN
from serving import served

SIZES = (1000, 1_000_000)
EDITS = (100, 10_000)
_REVIEWERS = """
[users]
agent = { roles = ["staff"] }
role = { roles = ["staff"] }  # This approver's grant covers every item.
where = { roles = ["local"] }  # This one's has a condition, which every item meets.
[actions.restock]
approvers = ["staff", "local"]
[actions.bump]
approvers = ["staff", "local"]
"""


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


def first_page(new_database, rounds):
    """Yield the milliseconds that a proposal's and a batch's pages take at each number of edits.

    This process proposes, and servers that start afterwards show the pages. The batches are not
    approved, since 10,000 more commits would double the time that this takes.
    """
    for kind, propose in (("proposal", _propose_one), ("batch", _propose_batch)):
        with ExitStack() as stack:
            opened = (project_with(size, new_database(), _REVIEWERS) for size in EDITS)
            projects = [stack.enter_context(each)[0] for each in opened]
            ids = [*map(propose, (each.as_user("agent") for each in projects), EDITS)]
            servers = [stack.enter_context(served(x.folder, program=ONTOFN)) for x in projects]
            firms, pages = [*map(Firm, projects, servers)], [f"/proposals/{id}" for id in ids]
            yield from _timed_pages(kind, firms, pages, "/proposals", rounds)
            if kind == "proposal":
                for project, id in zip(projects, ids, strict=True):
                    project.approve(id)
                yield from _timed_pages("applied", firms, pages, "/history", rounds)


def _propose_one(project, size):
    return project.apply("restock", {"below": size}).id


def _propose_batch(project, _size):
    return project.apply_each("bump", "item", project.client.ontology.objects.Item).id


def _timed_pages(kind, firms, pages, listing, rounds):
    """Yield the times of each user's first request for the pages, and of later ones."""
    for user in (None, "role", "where"):
        clients = [each.http(user) for each in firms]
        name = f"{kind}, {user or 'owner'}"
        yield f"{name}, first", *map(_milliseconds, clients, pages)
        for label, paths in (("again", pages), ("list", [listing] * len(pages))):
            contenders = [partial(_fetch, *each) for each in zip(clients, paths, strict=True)]
            yield f"{name}, {label}", *(each * 1000 for each in medians(contenders, rounds))


def _fetch(client, path):
    client.get(path).raise_for_status()


def _milliseconds(client, path):
    start = time.perf_counter()
    _fetch(client, path)
    return (time.perf_counter() - start) * 1000
