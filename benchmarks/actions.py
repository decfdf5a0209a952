"""Times small actions with one and with several writers, and with a short and a long history."""

import itertools
import statistics
import time
from concurrent.futures import ThreadPoolExecutor

import sqlalchemy as sa

from benchmarks import peers
from benchmarks.harness import project_with
from ontology.store.db import tables

ACTIONS = 240


def throughput(database):
    """Yield the seconds per action for ontofn and the ORM. Writers edit different objects."""
    with project_with(1000, database) as (project, engine):
        contenders = (
            lambda key: project.apply("bump", {"item": key}),
            lambda key: peers.bump(engine, key),
        )
        for writers in (1, 8):
            times = [
                statistics.median(_seconds_per_action(c, writers) for _ in range(3))
                for c in contenders
            ]
            yield f"small action, {writers} at once", "ORM transaction", None, *times


def with_history(database):
    """Yield the milliseconds that each command takes after 1,000 actions and after 100,000."""
    with project_with(1000, database) as (project, _):
        readings = []
        for size in (1000, 100_000):
            _grow_history(project, size)
            readings.append(_timings(project))
        yield from (
            (f"{name}, ms", *(each[name] * 1000 for each in readings)) for name in readings[0]
        )


def _seconds_per_action(act, writers):
    with ThreadPoolExecutor(writers) as threads:
        start = time.perf_counter()
        list(threads.map(act, range(ACTIONS)))
        return (time.perf_counter() - start) / ACTIONS


def _timings(project):
    """Return the median seconds for applying, reading the log and undoing."""
    ids = []
    keys = itertools.count()
    work = {
        "apply": lambda: ids.append(project.apply("bump", {"item": next(keys)}).id),
        "log": lambda: project.log.entries(50),
        "log of an object": lambda: project.log.entries(1, target=("Item", 0)),
        "undo": lambda: project.undo(ids.pop()),
    }
    return {name: statistics.median(_seconds(act) for _ in range(50)) for name, act in work.items()}


def _seconds(act):
    time.sleep(0.03)
    start = time.perf_counter()
    act()
    return time.perf_counter() - start


def _grow_history(project, size):
    """Grow the history to `size` actions, with copies of a real one spread over the objects."""
    project.apply("bump", {"item": 0})
    with project.store.database.writing() as connection:
        action, change = (
            dict(connection.execute(sa.select(t).limit(1)).mappings().one())
            for t in (tables.actions, tables.changes)
        )
        del action["number"]
        count = connection.scalar(sa.select(sa.func.count()).select_from(tables.actions))
        copies = [action | {"id": f"{n:012x}"} for n in range(count, size)]
        numbers = connection.scalars(
            tables.actions.insert().returning(tables.actions.c.number), copies
        )
        changes = [change | {"action_number": n, "key": str(n % 1000)} for n in numbers.all()]
        connection.execute(tables.changes.insert(), changes)
        connection.exec_driver_sql("ANALYZE")
        connection.commit()
