"""Times reading and editing through the sandbox, against the ORM and pandas in this process."""

import random

from benchmarks import peers
from benchmarks.harness import medians, project_with

ROWS = 200_000


def compare(database, rounds):
    """Yield (job, peer, target ratio, our seconds, the peer's seconds) for each job."""
    keys = random.Random(0).sample(range(ROWS), 2000)
    with project_with(ROWS, database) as (project, engine):
        jobs = {
            ("iterate all", "ORM, yield_per", 0.35): (
                lambda: project.call("iterate"),
                lambda: peers.iterate(engine),
            ),
            ("to_dataframe()", "pandas.read_sql", 0.9): (
                lambda: project.call("dataframe"),
                lambda: peers.dataframe(engine),
            ),
            ("2,000 gets", "Session.get", 0.8): (
                lambda: project.call("gets", {"keys": keys}),
                lambda: peers.gets(engine, keys),
            ),
            ("edit 10,000", "ORM load and flush", 1.0): (
                lambda: len(project.apply("restock", {"below": 10_000}).changes),
                lambda: peers.restock(engine, 10_000),
            ),
        }
        for job, contenders in jobs.items():
            yield *job, *medians(contenders, rounds)
