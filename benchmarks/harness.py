"""What the benchmarks share: a project filled with items, and fair timing of contenders."""

import shutil
import statistics
import tempfile
import time
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

import sqlalchemy as sa

from benchmarks import peers
from functions import Project
from functions.loading.config import read_config


def item(number):
    """Return the property values of the item with this key."""
    added = datetime(2026, 1, 1, tzinfo=UTC) + timedelta(seconds=number * 7)
    values = {"name": f"Item number {number}", "quantity": number % 100, "price": number % 9973 / 4}
    return {"id": number, **values, "added": added}


@contextmanager
def project_with(rows, database, settings=""):
    """Yield a temporary project with `rows` items, and an engine on its database for the peer."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(
            shutil.copytree(Path(__file__).with_name("project"), name, dirs_exist_ok=True)
        )
        with (folder / "ontofn.toml").open("a") as file:
            file.write(f'database = "{database}"\n[limits]\ntimeout_seconds = 600\n{settings}')
        engine = sa.create_engine(read_config(folder).database_url(folder))
        with Project.open(folder) as project:
            with engine.begin() as connection:
                for start in range(0, rows, 50_000):
                    numbers = range(start, min(start + 50_000, rows))
                    connection.execute(sa.insert(peers.Item), [item(n) for n in numbers])
                connection.exec_driver_sql("ANALYZE")
            yield project, engine
        engine.dispose()


def medians(contenders, rounds):
    """Return the median seconds that each contender takes.

    The contenders run alternately, after one round to warm up, and must return the same answer.
    """
    times = [[] for _ in contenders]
    for _ in range(rounds + 1):
        answers = set()
        for contender, taken in zip(contenders, times, strict=True):
            time.sleep(0.05)  # Lets the sandbox replace its worker outside the timed part.
            start = time.perf_counter()
            answers.add(contender())
            taken.append(time.perf_counter() - start)
        assert len(answers) == 1, answers
    return [statistics.median(taken[1:]) for taken in times]
